//! Reading and setting variables. Most built-in ones only change their names.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder, Place};
use super::types::*;
use crate::netlogo::tree::{Kind, Node};

/// A link's `thickness` is in patches, and its `size` in hairlines.
const THINNEST: f64 = 1.0;

fn is_color(name: &str) -> bool {
    matches!(name, "color" | "pcolor" | "label-color" | "plabel-color")
}

/// Starling's name for a built-in variable that means just the same there.
fn plain_name(name: &str) -> Option<&str> {
    match name {
        "pcolor" => Some("pc"),
        "who" | "heading" | "xcor" | "ycor" | "size" | "pen-size" | "color" | "label" | "plabel"
        | "label-color" | "plabel-color" => Some(name),
        _ => None,
    }
}

impl Writer<'_> {
    pub fn local(&self, name: &str) -> Code {
        let Some(local) = self.pass.locals.iter().rfind(|local| local.name == name) else {
            return Code::unknown();
        };
        Code::phrase(
            &local.text,
            local.holder.map_or_else(|| local.value_type.clone(), |holder| self.facts.read(holder)),
        )
    }

    /// The name of a built-in variable, or else the empty string.
    pub fn built_in(&self, node: &Node) -> &str {
        let variable = node.variable().map(|variable| &self.names.variables[variable]);
        variable.filter(|variable| variable.is_built_in).map_or("", |variable| &variable.name)
    }

    /// Reads a variable of the agent at hand, or with `of` that of another turtle or patch. None if Starling has no
    /// word for it.
    pub fn variable(&mut self, number: usize, of: Option<&Code>) -> Option<Code> {
        self.facts.learn(Fact::IsRead(number));
        let variable = &self.names.variables[number];
        let (stored, name) = (self.facts.read(Holder::Variable(number)), variable.name.as_str());
        let kinds = of.map_or(self.pass.runner.agent.kinds, |agent| agent.value_type.kinds & AGENT);
        if of.is_some() && (kinds & Kinds::from(variable.owners) == 0 || !matches!(kinds, TURTLE | PATCH)) {
            return None;
        }
        let read = |name: &str, value_type: Type| match of {
            Some(agent) => Code::call(&format!("{name}-of"), std::slice::from_ref(agent), value_type),
            None => Code::atom(name, value_type),
        };
        if !variable.is_built_in {
            return Some(read(&authors(name), stored));
        }
        Some(match name {
            // A label's colour is blank until it is set.
            "label-color" | "plabel-color" => Code::call("color-or-white", &[read(name, 0.into())], FRACTION),
            _ if is_color(name) && stored.may_be(LIST) => Code::call(
                "color-or-lights",
                &[read(plain_name(name)?, 0.into())],
                Type::from(FRACTION).listed().or(&FRACTION.into()),
            ),
            "who" => read(name, WHOLE.into()),
            "label" | "plabel" => read(name, stored.or(&Type::text(""))),
            "pxcor" | "pycor" if kinds == PATCH => read(&name[1..], WHOLE.into()),
            "pxcor" | "pycor" => Code::call("round", &[read(&name[1..], 0.into())], WHOLE),
            "hidden?" => read("shown?", 0.into()).not(),
            "pen-mode" => {
                Code::choice(&read("pendown?", 0.into()), &Code::string("down"), &Code::string("up"))
            }
            "end1" | "end2" => read(name, Type::agents(TURTLE, self.breeds_of_kind(TURTLE))),
            "tie-mode" => Code::choice(
                &Code::atom("tie-mode = 0", 0),
                &Code::string("none"),
                &Code::atom("tie-mode", TEXT),
            ),
            "breed" | "shape" if kinds == LINK => return None,
            "breed" => read(name, Type::agents(BREED, self.breeds_of_kind(TURTLE))),
            "shape" => {
                self.facts.learn(Fact::Uses("shape-name"));
                Code::call(
                    "shape-name",
                    &[read(name, 0.into())],
                    self.facts.read(Holder::Shapes).or(&Type::text("default")),
                )
            }
            _ => read(plain_name(name).unwrap_or(name), FRACTION.into()),
        })
    }

    /// The Starling name of a variable that `diffuse` or `uphill` is given.
    pub fn patch_variable(&mut self, node: &Node) -> String {
        match node.variable().filter(|&variable| Kinds::from(self.names.variables[variable].owners) == PATCH)
        {
            Some(variable) => {
                self.facts.store(Holder::Variable(variable), &FRACTION.into());
                self.facts.learn(Fact::IsRead(variable));
                plain_name(self.built_in(node))
                    .map_or_else(|| authors(&self.names.variables[variable].name), String::from)
            }
            None => self.refuse(node.word, "the name of a patch variable is needed here").text,
        }
    }

    pub fn set(&mut self, target: &Node, value: &Node) -> String {
        let name = self.built_in(target).to_owned();
        if !name.is_empty() {
            self.pass.changes = true;
            self.check_runner(target, self.callers_of(target));
            return self.set_built_in(target, &name, value);
        }
        let code = self.value(value);
        self.check_copy(value, self.place_of(target));
        self.assign(target, code)
    }

    /// Sets a local or a declared variable.
    pub fn assign(&mut self, target: &Node, value: Code) -> String {
        let local = self.pass.locals.iter().rfind(|local| Some(local.name.as_str()) == target.local());
        let (name, holder) = match (&target.kind, local.map(|local| (local.text.clone(), local.holder))) {
            (&Kind::Variable(variable), _) => {
                self.pass.changes = true;
                self.check_runner(target, self.callers_of(target));
                (authors(&self.names.variables[variable].name), Holder::Variable(variable))
            }
            (_, Some((name, Some(holder)))) => (name, holder),
            _ => return self.refuse(target.word, "the name of a variable or a local is needed here").text,
        };
        format!("set {name} {}", self.stored(holder, value).text)
    }

    /// The variable or the `let` that a name stands for.
    pub fn place_of(&self, node: &Node) -> Option<Place> {
        let local = self.pass.locals.iter().rfind(|local| Some(local.name.as_str()) == node.local());
        match (node.variable(), local.and_then(|local| local.holder)) {
            (Some(variable), _) => Some(Place::Variable(variable)),
            (_, Some(Holder::Local(span, 0))) => Some(Place::Local(span)),
            _ => None,
        }
    }

    fn set_built_in(&mut self, target: &Node, name: &str, value: &Node) -> String {
        let is_link = self.pass.runner.agent.kinds == LINK;
        let variable = target.variable().unwrap_or_default();
        match name {
            _ if is_color(name) => self.set_color(variable, plain_name(name).unwrap_or(name), value),
            "shape" if is_link => {
                self.leave_out(target.word, "the shapes of links");
                String::new()
            }
            "shape" => format!("set shape {}", self.shape(value).text),
            "breed" if is_link => {
                self.cannot_translate(
                    target,
                    "a link that changes its breed, except near the end of what it is asked to do",
                )
                .text
            }
            "breed" => self.set_breed(value),
            "hidden?" => {
                let shown = match value.name() {
                    "true" => "false".into(),
                    "false" => "true".into(),
                    _ => self.value(value).not().text,
                };
                format!("set shown? {shown}")
            }
            "pen-mode" => {
                format!("set pendown? {}", self.value(value).infix("=", &Code::string("down")).text)
            }
            "pen-size" if value.number().is_none_or(|size| !(0.0..=100.0).contains(&size)) => {
                format!("set pen-size max 0 min 100 {}", self.value(value).closed())
            }
            "thickness" => {
                let size =
                    Code::atom("thickness", 0).infix("*", &Code::number(self.model.view.patch_size.round()));
                format!(
                    "set thickness {}\nset size {}",
                    self.value(value).text,
                    command("max", &[Code::number(THINNEST), size])
                )
            }
            "tie-mode" => {
                let mode = self.value(value);
                self.tie(&mode)
            }
            "who" | "pxcor" | "pycor" | "end1" | "end2" => {
                self.refuse(target.word, format!("`{name}` cannot be set")).text
            }
            _ => {
                let value = if name.ends_with("label") { self.printed(value) } else { self.value(value) };
                self.facts.store(Holder::Variable(variable), &value.value_type);
                if name == "label" && !is_link && value.text != "\"\"" {
                    self.facts.learn(Fact::Uses("label"));
                }
                format!("set {name} {}", value.text)
            }
        }
    }

    fn set_color(&mut self, variable: usize, name: &str, value: &Node) -> String {
        // Starling's own shades end a little earlier, which only a model that reads its colours could tell.
        if value.name() == "scale-color"
            && matches!(name, "color" | "pc")
            && !self.facts.holds(Fact::IsRead(variable))
        {
            return command(&format!("scale-{name}"), &self.values(&value.inputs));
        }
        let (color, value_type) = self.color(value);
        self.facts.store(Holder::Variable(variable), &value_type);
        format!("set {name} {}", color.text)
    }

    /// A colour as a number, and the type that NetLogo has for it. That is a list for a mix of lights.
    pub fn color(&mut self, node: &Node) -> (Code, Type) {
        if matches!((&node.kind, node.name()), (Kind::List, _) | (_, "rgb" | "list"))
            && matches!(node.inputs.len(), 3 | 4)
        {
            let mut lights = self.values(&node.inputs);
            lights.resize(4, Code::number(255.0));
            let is_written_out = lights.iter().all(|light| light.number.is_some());
            let color = if is_written_out {
                Code::call("rgba", &lights, 0)
            } else {
                Code::call("color-number", &[Code::list(&lights)], 0)
            };
            return (color, Type::from(FRACTION).listed());
        }
        let color = self.value(node);
        let value_type = color.value_type.clone();
        (if value_type.may_be(LIST) { Code::call("color-number", &[color], 0) } else { color }, value_type)
    }

    /// What a variable starts as in Starling.
    pub fn unset_value(&self, variable: usize) -> &'static str {
        match self.facts.read(Holder::Variable(variable)) {
            stored if stored.is_agent_or_unset() || stored.kinds == NOBODY => "nobody",
            stored if stored.kinds == TRUTH && !self.facts.holds(Fact::IsTestedUnset(variable)) => "false",
            _ => "0",
        }
    }

    pub fn clear_globals(&self) -> String {
        let declared = self.names.items.iter().flat_map(|item| match &item.1 {
            crate::netlogo::names::Item::Variables { word, names, .. } if word == "globals" => &names[..],
            _ => &[],
        });
        lines(declared.map(|&(variable, _)| {
            format!("set {} {}", authors(&self.names.variables[variable].name), self.unset_value(variable))
        }))
    }

    /// Starling starts a variable as `false` if the program sets it only to truth values. One `set` to 0 prevents that.
    pub fn unset_flags(&self) -> String {
        let tested = self
            .facts
            .all()
            .filter_map(|fact| if let Fact::IsTestedUnset(variable) = fact { Some(*variable) } else { None });
        let flags = tested.filter(|&variable| {
            self.facts.read(Holder::Variable(variable)).kinds == TRUTH && !self.is_setting(variable)
        });
        let settings = lines(flags.map(|variable| {
            let variable = &self.names.variables[variable];
            let set = format!("set {} 0", authors(&variable.name));
            match (Kinds::from(variable.owners), variable.breeds.first()) {
                (TURTLE, Some(&breed)) => format!("ask-{} [{set}]", authors(&self.names.breeds[breed].name)),
                (TURTLE, _) => format!("ask-turtles [{set}]"),
                (PATCH, _) => format!("ask-patches [{set}]"),
                (LINK, _) => format!("ask-links [{set}]"),
                _ => set,
            }
        }));
        if settings.is_empty() {
            return settings;
        }
        format!(
            "; Nothing calls this. It makes these start as 0 and not as false, which the model can tell apart.\nto unset-flags\n{settings}\nend"
        )
    }
}
