//! New turtles, and changes of breed. NetLogo gives a new turtle a random heading and colour, and its breed's shape.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder};
use super::types::*;
use crate::netlogo::names::{PLAIN_ARROWS, PLAIN_TURTLES};
use crate::netlogo::tree::{Kind, Node};

impl Writer<'_> {
    pub fn breed_name(&self, breed: usize) -> String {
        let name = &self.names.breeds[breed].name;
        if breed > PLAIN_ARROWS { authors(name) } else { name.clone() }
    }

    pub fn birth(&mut self, node: &Node) -> Option<String> {
        let word = node.name();
        let [count, commands] = &node.inputs[..] else { return None };
        if word == "set-default-shape" {
            return Some(self.set_default_shape(count, commands));
        } else if !matches!(word, "create-turtles" | "create-ordered-turtles" | "hatch" | "sprout") {
            return None;
        }
        let (count, breed) = (self.value(count), node.breed().unwrap_or(PLAIN_TURTLES));
        let inherits = word == "hatch" && node.breed().is_none();
        let child = if inherits {
            self.pass.runner.agent.clone().without(!TURTLE)
        } else {
            Type::agents(TURTLE, 1 << breed)
        };
        let start = match word {
            "hatch" if inherits => String::new(),
            "hatch"
                if self.pass.runner.agent.breeds | self.facts.read(Holder::NewBreeds).breeds
                    == 1 << breed =>
            {
                String::new()
            }
            "hatch" => self.become_breed(breed),
            _ => self.newborn(node, commands),
        };
        let own = self.as_others(child, false, |writer| writer.commands(commands)).0;
        let is_short = visible(&own).len() + visible(&start).len() < 60 && !own.contains(['\n', ';']);
        let body = if is_short { [start, own].join("  ").trim().to_owned() } else { lines([start, own]) };
        if word.starts_with("create") {
            let word = node
                .breed()
                .map_or("create-and-do".into(), |breed| format!("create-{}-and-do", self.breed_name(breed)));
            return Some(format!("{word} {} {}", count.text, block(&body)));
        }
        // A child has its own copy of the locals, and only one that is asked can set its parent's.
        let sets_parents_local = commands.parts().any(|part| {
            let target = part
                .inputs
                .first()
                .filter(|_| part.name() == "set" || part.name().contains(':'))
                .and_then(Node::local);
            target.is_some_and(|name| self.pass.locals.iter().any(|local| local.name == name))
        });
        let birth = match sets_parents_local {
            true => format!("{word} [set newborn who]\nask-turtle newborn {}", block(&body)),
            false => format!("{word} {}", block(&body)),
        };
        Some(if count.number == Some(1.0) {
            birth
        } else {
            format!("repeat {} {}", count.text, block(&birth))
        })
    }

    /// The commands that give a turtle from nowhere what NetLogo does, but for what its block sets at once.
    fn newborn(&mut self, node: &Node, commands: &Node) -> String {
        let mut overwritten: Vec<&str> = Vec::new();
        let mut read: Vec<&str> = Vec::new();
        for command in &commands.inputs {
            let is_plain = |part: &Node| {
                !matches!(part.kind, Kind::Call(_))
                    && !matches!(part.name(), "dx" | "dy" | "runresult" | "self" | "of")
                    && !part.name().contains("ahead")
            };
            if !matches!(command.name(), "set" | "setxy" | "move-to" | "hide-turtle" | "pen-down")
                || !command.parts().all(is_plain)
            {
                break;
            }
            let target = usize::from(command.name() == "set");
            read.extend(
                command.inputs[target..].iter().flat_map(Node::parts).map(|part| self.built_in(part)),
            );
            overwritten.extend(
                command.inputs[..target]
                    .iter()
                    .map(|target| self.built_in(target))
                    .filter(|name| !read.contains(name)),
            );
        }
        let is_wanted = |name: &str| !overwritten.contains(&name);
        let [heading, color, shape, label] = ["heading", "color", "shape", "label-color"].map(is_wanted);
        let is_ordered = node.name() == "create-ordered-turtles";
        let breed = node.breed().unwrap_or(PLAIN_TURTLES);
        let settings = [
            (node.name() == "sprout" && breed != PLAIN_TURTLES)
                .then(|| format!("set breed {}", self.breed_name(breed))),
            (heading && !is_ordered).then(|| "set heading random 360".into()),
            // Starling's colours in turn begin one band later.
            color.then(|| {
                if is_ordered { "set color color - 10" } else { "set color pick base-colors" }.into()
            }),
            self.default_shape(breed).filter(|_| shape).map(|shape| format!("set shape {shape}")),
            (label && self.uses("label")).then(|| "set label-color white".into()),
        ];
        settings.into_iter().flatten().collect::<Vec<_>>().join("  ")
    }

    fn set_default_shape(&mut self, breed: &Node, shape: &Node) -> String {
        match (breed.name(), breed.breed().unwrap_or(PLAIN_TURTLES)) {
            ("turtles", number) => {
                let code = self.shape(shape);
                self.facts.learn(Fact::DefaultShape(number, shape.text().map(|_| code.text.clone())));
                self.shape_variable(number)
                    .map(|variable| format!("set {variable} {}", code.text))
                    .unwrap_or_default()
            }
            _ => {
                self.leave_out(breed.word, "the shapes of links, and of a breed that code chooses");
                String::new()
            }
        }
    }

    fn default_shapes(&self, wanted: usize) -> Vec<Option<&str>> {
        let shapes = self.facts.all().filter_map(|fact| match fact {
            Fact::DefaultShape(breed, shape) if *breed == wanted => Some(shape.as_deref()),
            _ => None,
        });
        shapes.collect()
    }

    /// The global that holds a breed's default shape, if that is not always the same.
    pub fn shape_variable(&self, breed: usize) -> Option<String> {
        (!matches!(self.default_shapes(breed)[..], [] | [Some(_)]))
            .then(|| format!("shape-for-{}", self.breed_name(breed)))
    }

    /// A breed with no default shape of its own has that of `turtles`.
    fn default_shape(&self, breed: usize) -> Option<String> {
        let own = |breed| {
            self.shape_variable(breed).or_else(|| self.default_shapes(breed).first()?.map(String::from))
        };
        own(breed).or_else(|| own(PLAIN_TURTLES))
    }

    pub fn set_breed(&mut self, value: &Node) -> String {
        if value.name() == "turtles" {
            let breed = value.breed().unwrap_or(PLAIN_TURTLES);
            self.facts.store(Holder::NewBreeds, &Type::agents(BREED, 1 << breed));
            return self.become_breed(breed);
        }
        let value = self.value(value);
        self.facts.store(Holder::NewBreeds, &value.value_type);
        let breeds = (0..self.names.breeds.len())
            .filter(|breed| value.value_type.breeds & self.breeds_of_kind(TURTLE) & (1 << breed) != 0);
        let cases = lines(
            breeds
                .collect::<Vec<_>>()
                .into_iter()
                .map(|breed| format!("{} [{}]", self.breed_number(breed), self.become_breed(breed))),
        );
        format!("case {} {}", value.text, block(&cases))
    }

    fn breed_number(&self, breed: usize) -> String {
        if breed == PLAIN_TURTLES { "0".into() } else { self.breed_name(breed) }
    }

    /// A turtle that takes a new breed gets its shape, and starts afresh with the variables that only this breed has.
    fn become_breed(&mut self, breed: usize) -> String {
        let number = self.breed_number(breed);
        let has_shapes = self.facts.read(Holder::Shapes).kinds != 0;
        let shape = self.default_shape(breed).or_else(|| has_shapes.then(|| "turtle-shape".into()));
        let own = self.names.variables.iter().enumerate().filter(|each| each.1.breeds == [breed]);
        let resets =
            own.map(|(variable, own)| format!("set {} {}", authors(&own.name), self.unset_value(variable)));
        let changes = lines(shape.map(|shape| format!("set shape {shape}")).into_iter().chain(resets));
        if changes.is_empty() {
            return format!("set breed {number}");
        }
        let name = format!("become-{}", self.breed_name(breed));
        let procedure = format!("to {name}\nif breed = {number} [stop]\nset breed {number}\n{changes}\nend");
        self.pass.extras.insert(name.clone(), procedure);
        name
    }
}
