//! Anonymous procedures, which Starling lacks.
//!
//! One that stands right in `map` or `foreach` becomes a block. One that is stored becomes a procedure with a name,
//! and its value is the list of that name and the locals that it takes along. `run` chooses by that name, among the
//! procedures and the strings that the types allow there.

use super::code::*;
use super::facts::{Holder, Lambda, Routine};
use super::types::*;
use super::{Local, Writer};
use crate::diagnostic::Span;
use crate::netlogo::parse::Parser;
use crate::netlogo::tokens::tokenize;
use crate::netlogo::tree::{Kind, Node};
use crate::syntax::{Token, TokenKind};

/// Gives all tokens one place, which is that of the `run` whose string they were read from.
fn place_at(tokens: &mut [Token], span: Span) {
    for token in tokens {
        token.span = span;
        if let TokenKind::Block(inner) | TokenKind::Group(inner) = &mut token.kind {
            place_at(inner, span);
        }
    }
}

/// Whether two expressions are the same, but that the second has one local where the first has another.
fn is_mirrored(first: &Node, second: &Node, [a, b]: [&str; 2]) -> bool {
    let is_same = match (&first.kind, &second.kind) {
        (Kind::Local(one), Kind::Local(other)) => {
            (one == a && other == b) || (one == other && one != a && one != b)
        }
        (Kind::Number(one), Kind::Number(other)) => one == other,
        (Kind::Variable(one), Kind::Variable(other)) | (Kind::Call(one), Kind::Call(other)) => one == other,
        (Kind::Primitive(..), Kind::Primitive(..)) => {
            first.name() == second.name() && first.breed() == second.breed()
        }
        (Kind::Reporter, Kind::Reporter) => true,
        _ => false,
    };
    let inputs = first.inputs.iter().zip(&second.inputs);
    is_same
        && first.inputs.len() == second.inputs.len()
        && inputs.clone().all(|(one, other)| is_mirrored(one, other, [a, b]))
}

/// The locals that some code sets.
pub fn reassigned_in(code: &Node) -> std::collections::BTreeSet<String> {
    let sets = code.parts().filter(|part| {
        matches!(part.name(), "set" | "table:put" | "table:remove" | "table:clear" | "array:set")
    });
    sets.filter_map(|set| set.inputs[0].local().map(String::from)).collect()
}

/// All of a block that its own agent runs.
fn own_commands(block: &Node) -> impl Iterator<Item = &Node> {
    let mut due = vec![block];
    std::iter::from_fn(move || due.pop().inspect(|node| due.extend(node.own_inputs())))
}

impl Writer<'_> {
    /// Brings into sight a local for a lambda's input, or one of the translator's where it has no such input.
    fn parameter(&mut self, lambda: &Node, place: usize, value_type: Type) -> Code {
        let Some(name) = (if let Kind::Lambda(names) = &lambda.kind { names.get(place) } else { None })
        else {
            return self.new_local("item", value_type);
        };
        let holder = Holder::Local(lambda.span, place + 1);
        self.facts.store(holder, &value_type);
        Code::atom(self.add_local(name, holder), value_type)
    }

    /// What a lambda reports or does, once its inputs are in sight.
    fn applied(&mut self, lambda: &Node, inputs: &[Code], reports: bool) -> Code {
        match &lambda.kind {
            Kind::Lambda(_) if reports => self.value(&lambda.inputs[0]),
            Kind::Lambda(_) => Code::atom(self.commands(&lambda.inputs[0]), 0),
            _ => self.run(lambda, inputs.to_vec(), reports),
        }
    }

    /// Whether a lambda may read some lists by their names at every item. That needs names whose values stay the same
    /// throughout, so the lambda must run no code but its own, and must not have other agents work anything out.
    pub fn can_read_in_place(lambda: &Node, lists: &[Node]) -> bool {
        let is_plain = |part: &Node| {
            !matches!(part.kind, Kind::Call(_))
                && part.name() != "runresult"
                && part.own_inputs().count() == part.inputs.len()
        };
        matches!(lambda.kind, Kind::Lambda(_))
            && lambda.parts().all(is_plain)
            && lists.iter().all(|list| matches!(list.kind, Kind::Local(_) | Kind::Variable(_)))
    }

    /// The list that a loop goes through, its local, and the lambda's inputs. Several lists are gone through by
    /// the places of their items if `is_in_place`, and else as rows, which costs a list for each.
    fn loop_over(
        &mut self,
        lambda: &Node,
        mut lists: Vec<Code>,
        is_in_place: bool,
    ) -> (Code, Code, Vec<Code>) {
        if lists.len() == 1 {
            let item = self.parameter(lambda, 0, lists[0].value_type.item());
            return (lists.remove(0), item.clone(), vec![item]);
        }
        if is_in_place {
            let place = self.new_local("i", WHOLE.into());
            let item =
                |list: &Code| Code::call("item", &[place.clone(), list.clone()], list.value_type.item());
            let items = lists.iter().map(item).collect();
            return (Code::call("places-in", &[Code::list(&lists)], 0), place, items);
        }
        let row = self.new_local("row", Type::default());
        let item = |(place, list): (u32, &Code)| {
            Code::call("item", &[Code::number(place.into()), row.clone()], list.value_type.item())
        };
        let items = (1..).zip(&lists).map(item).collect();
        (Code::call("rows-of", &[Code::list(&lists)], 0), row, items)
    }

    pub fn foreach(&mut self, lists: &[Node], lambda: &Node) -> String {
        let lists = self.values(lists);
        self.scoped(|writer| {
            let (list, local, items) = writer.loop_over(lambda, lists, false);
            let mut bindings = String::new();
            if items.len() > 1 {
                let mut bind = |(place, item): (usize, &Code)| {
                    format!("{} {}", writer.parameter(lambda, place, item.value_type.clone()).text, item.text)
                };
                bindings = format!(
                    "let [{}]",
                    items.iter().enumerate().map(&mut bind).collect::<Vec<_>>().join("  ")
                );
            }
            let commands = writer.applied(lambda, &items, false).text;
            format!("dolist [{} {}] {}", local.text, list.text, block(&lines([bindings, commands])))
        })
    }

    /// Tells whether some code changes anything.
    fn watching<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = std::mem::take(&mut self.pass.changes);
        let written = write(self);
        let changes = self.pass.changes;
        self.pass.changes |= before;
        (written, changes)
    }

    /// `map`, `filter` or `pick-by`.
    pub fn over(&mut self, word: &str, lambda: &Node, lists: Vec<Code>, is_in_place: bool) -> Code {
        let items = lists[0].value_type.item();
        let (list, local, (value, changes), all, kept) = self.scoped(|writer| {
            let (list, local, inputs) = writer.loop_over(lambda, lists, is_in_place);
            if let (Kind::Lambda(names), 2..) = (&lambda.kind, inputs.len()) {
                let stand_in = |(name, input): (&String, &Code)| Local {
                    name: name.clone(),
                    text: input.text.clone(),
                    holder: None,
                    value_type: input.value_type.clone(),
                };
                writer.pass.locals.extend(names.iter().zip(&inputs).map(stand_in));
            }
            let value = writer.watching(|writer| writer.applied(lambda, &inputs, true));
            (
                list,
                local,
                value,
                writer.new_local("items", Type::default()),
                writer.new_local("results", Type::default()).text,
            )
        });
        let value_type = match word {
            "map" => value.value_type.clone().listed(),
            "filter" => items.listed(),
            _ => items,
        };
        if !changes || word == "pick-by" {
            return Code::each(word, &local.text, &list, &value, value_type);
        }
        let step = match word {
            "map" => format!("set {kept} lput {} {kept}", value.closed()),
            _ => format!("if {} [set {kept} lput {} {kept}]", value.text, local.text),
        };
        let body =
            format!("let [{kept} []]\ndolist [{} {}] {}\noutput {kept}", local.text, all.text, block(&step));
        self.lift(word, &[(&all, &list)], &body, value_type)
    }

    pub fn reduce(&mut self, lambda: &Node, list: &Node) -> Code {
        let list = self.value(list);
        let (items, so_far) = (list.value_type.item(), Holder::Local(lambda.span, 0));
        self.facts.store(so_far, &items);
        let (all, body) = self.scoped(|writer| {
            let all = writer.new_local("items", Type::default());
            let inputs =
                [writer.parameter(lambda, 0, writer.facts.read(so_far)), writer.parameter(lambda, 1, items)];
            let value = writer.applied(lambda, &inputs, true);
            writer.facts.store(so_far, &value.value_type);
            let [total, item] = inputs.map(|input| input.text);
            let step = block(&format!("set {total} {}", value.text));
            let body =
                format!("let [{total} first {0}]\ndolist [{item} bf {0}] {step}\noutput {total}", all.text);
            (all, body)
        });
        self.lift("reduce", &[(&all, &list)], &body, self.facts.read(so_far))
    }

    /// NetLogo sorts by a test of two items. Where that compares one key of each, Starling sorts by the key.
    pub fn sort_by(&mut self, lambda: &Node, list: &Node) -> Code {
        let operand = self.operand(list);
        let is_set = !matches!(&operand, super::sets::Operand::Value(list) if !list.value_type.may_be(SET));
        let mut list = self.list_or_members(list, operand);
        let value_type = list.value_type.part();
        if is_set {
            list = Code::call("shuffle", &[list], 0);
        }
        if let (Kind::Lambda(names), Some(test)) =
            (&lambda.kind, lambda.inputs.first().and_then(|body| body.inputs.first()))
            && let ([a, b], "<" | ">", [left, right]) = (&names[..], test.name(), &test.inputs[..])
            && is_mirrored(left, right, [a, b])
        {
            let (item, (key, changes)) = self.scoped(|writer| {
                (writer.parameter(lambda, 0, value_type.item()), writer.watching(|writer| writer.value(left)))
            });
            let is_number = key.value_type.is_only(NUMBER | TURTLE);
            if !changes && (is_number || (test.name() == "<" && key.value_type.is_only(TEXT))) {
                let key = if test.name() == "<" { key } else { Code::number(0.0).infix("-", &key) };
                return Code::each("sort-by", &item.text, &list, &key, value_type);
            }
        }
        let (all, body) = self.scoped(|writer| {
            let [all, sorted, place] =
                ["items", "sorted", "place"].map(|stem| writer.new_local(stem, Type::default()));
            let inputs = [0, 1].map(|place| writer.parameter(lambda, place, value_type.item()));
            let test = writer.applied(lambda, &inputs, true).text;
            let [new, old, sorted, place] =
                [&inputs[0], &inputs[1], &sorted, &place].map(|local| &local.text);
            let body = format!(
                "let [{sorted} []]\ndolist [{new} {}] [\nlet [{place} 1 + length {sorted}]\n\
                 dolist [{old} {sorted}] [if {test} [set {place} {place} - 1]]\n\
                 set {sorted} insert-item {place} {sorted} {new}\n]\noutput {sorted}",
                all.text
            );
            (all, body)
        });
        self.lift("sort", &[(&all, &list)], &body, value_type)
    }

    pub fn stored_lambda(&mut self, node: &Node) -> Code {
        let (Kind::Lambda(inputs), body) = (&node.kind, &node.inputs[0]) else { return Code::unknown() };
        let is_used = |local: &&Local| {
            !inputs.contains(&local.name) && body.parts().any(|part| part.local() == Some(&local.name))
        };
        let captured: Vec<Local> = self.pass.locals.iter().filter(is_used).cloned().collect();
        let set_inside = reassigned_in(body);
        if captured
            .iter()
            .any(|local| self.pass.reassigned.contains(&local.name) || set_inside.contains(&local.name))
        {
            return self.cannot_translate(node, "a stored anonymous procedure that shares a changing local");
        }
        let (routine, reports) = (Routine::Anonymous(node.span), matches!(body.kind, Kind::Reporter));
        if own_commands(body).any(|command| command.name() == "report") {
            return self.cannot_translate(node, "a `report` in a stored anonymous command");
        }
        let name = self.new_name("task");
        let lambda = Lambda {
            name: name.clone(),
            captures: captured.len(),
            inputs: inputs.len(),
            reports,
            stops: own_commands(body).any(|command| command.name() == "stop"),
            callers: self.callers_of(body),
        };
        self.facts.has_grown |=
            self.facts.lambdas.insert(node.span, lambda).is_none_or(|known| known.name != name);
        let values: Vec<Code> = captured.iter().map(|local| self.local(&local.name)).collect();

        let (outer, stem, runner) = (self.pass.routine, self.pass.stem.clone(), self.pass.runner.clone());
        let (locals, changes, refusal) =
            (std::mem::take(&mut self.pass.locals), self.pass.changes, self.pass.refusal.take());
        let reassigned = self.pass.reassigned.clone();
        self.begin(routine, &stem);
        let mut title = format!("to {name}");
        for (place, (local, value)) in captured.iter().zip(&values).enumerate() {
            self.facts.store(Holder::Input(routine, inputs.len() + place), &value.value_type);
            title = title + " " + &self.add_local(&local.name, Holder::Input(routine, inputs.len() + place));
        }
        for (place, input) in inputs.iter().enumerate() {
            title = title + " " + &self.add_local(input, Holder::Input(routine, place));
        }
        let report = Kind::Primitive(crate::netlogo::primitives::Primitive::named("report"), None);
        let reported =
            Node::new(body.span, Kind::Commands, vec![Node::new(body.span, report, body.inputs.clone())]);
        let commands = self.body(routine, if reports { &reported } else { body }, reports);
        self.pass.lifted.push(lines([&title, &commands, "end"]));
        (self.pass.routine, self.pass.runner, self.pass.locals) = (outer, runner, locals);
        (self.pass.changes, self.pass.refusal, self.pass.reassigned) = (changes, refusal, reassigned);

        let value_type = Type { lambdas: [node.span].into(), ..LAMBDA.into() };
        Code::list(&[vec![Code::string(&name)], values].concat()).typed(value_type)
    }

    /// A `stop` in an anonymous command also ends the procedure that runs it.
    pub fn stop(&self) -> &'static str {
        let is_in_task = matches!(self.routine(), Routine::Anonymous(_)) && !self.pass.runner.is_asked;
        if is_in_task { "set task-stopped? true  stop" } else { "stop" }
    }

    /// Reads a string as code, if it is code that the agent at hand can run.
    fn code_in(&self, text: &str, at: Span, reports: bool) -> Option<Node> {
        let mut tokens = tokenize(0, text).ok()?.tokens;
        place_at(&mut tokens, Span { end: at.start, ..at });
        let locals = self.pass.locals.iter().map(|local| local.name.clone());
        let mut parser = Parser::new(self.names, locals.collect());
        let node = match reports {
            true => parser.whole_reporter(&tokens, at).ok()?,
            false => Node::new(Span { end: at.start, ..at }, Kind::Commands, parser.commands(&tokens)),
        };
        // A string that runs strings could lead back to itself.
        let is_sound = node.parts().all(|part| {
            !matches!(part.kind, Kind::Refused(_)) && !matches!(part.name(), "run" | "runresult")
        });
        (is_sound && self.callers_of(&node) & self.pass.runner.agent.callers() != 0).then_some(node)
    }

    /// The strings that a value may be. One that is known only by its beginning is taken for the name of a procedure.
    fn strings(&self, value_type: &Type) -> Vec<String> {
        let whole =
            value_type.texts.iter().filter(|pattern| pattern.is_whole).map(|pattern| pattern.text.clone());
        let begins = |name: &&String| {
            value_type
                .texts
                .iter()
                .any(|pattern| !pattern.is_whole && !pattern.text.is_empty() && pattern.admits(name))
        };
        let named = self.names.procedures.iter().map(|procedure| &procedure.name).filter(begins).cloned();
        whole.chain(named).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub fn run(&mut self, task: &Node, inputs: Vec<Code>, reports: bool) -> Code {
        if let Some(code) = task.text().and_then(|text| self.code_in(text, task.span, reports)) {
            return if reports { self.value(&code) } else { Code::atom(self.commands(&code), 0) };
        }
        let value = self.value(task);
        let strings = self.strings(&value.value_type);
        if value.value_type.texts.iter().any(|pattern| {
            !pattern.is_whole && !strings.iter().any(|text| !pattern.text.is_empty() && pattern.admits(text))
        }) {
            return self.cannot_translate(task, "code that the model puts together while it runs");
        }
        let mut result = Type::default();
        let (locals, body) = self.scoped(|writer| {
            let chosen = writer.new_local("task", Type::default());
            let locals: Vec<Code> =
                inputs.iter().map(|input| writer.new_local("input", input.value_type.clone())).collect();
            let mut case = |name: &str, code: Code| {
                result = std::mem::take(&mut result).or(&code.value_type);
                format!(
                    "{} {}",
                    quoted(name),
                    block(&if reports {
                        format!("output {}", code.text)
                    } else {
                        format!("{}  stop", code.text)
                    })
                )
            };
            let mut named = Vec::new();
            for span in &value.value_type.lambdas {
                let Some(lambda) = writer.facts.lambdas.get(span).cloned() else { continue };
                if lambda.reports == reports
                    && lambda.inputs <= locals.len()
                    && lambda.callers & writer.pass.runner.agent.callers() != 0
                {
                    let routine = Routine::Anonymous(*span);
                    let captured = (0..lambda.captures).map(|place| {
                        Code::call("item", &[Code::number(place as f64 + 2.0), chosen.clone()], 0)
                    });
                    let given: Vec<Code> = captured
                        .chain(writer.enter(routine, lambda.callers, locals[..lambda.inputs].to_vec()))
                        .collect();
                    named.push(case(
                        &lambda.name,
                        Code::call(&lambda.name, &given, writer.facts.read(Holder::Output(routine))),
                    ));
                }
            }
            for text in &strings {
                if let Some(code) = writer.code_in(text, task.span, reports) {
                    named.push(case(
                        text,
                        if reports { writer.value(&code) } else { Code::atom(writer.commands(&code), 0) },
                    ));
                }
            }
            let key = match (value.value_type.may_be(LAMBDA), value.value_type.may_be(TEXT)) {
                (true, true) => format!("first se {} []", chosen.text),
                (true, false) => format!("first {}", chosen.text),
                _ => chosen.text.clone(),
            };
            let cases =
                if named.is_empty() { String::new() } else { format!("case {key} [\n{}\n]", lines(&named)) };
            let failure = format!("error word \"the translation cannot run \" {}", chosen.text);
            let body =
                lines([cases.as_str(), &failure, if reports && named.is_empty() { "output 0" } else { "" }]);
            ([vec![chosen], locals].concat(), body)
        });
        let values = [vec![value], inputs].concat();
        let given: Vec<_> = locals.iter().zip(&values).collect();
        let mut call = self.lift(if reports { "result" } else { "run" }, &given, &body, result);
        if values[0]
            .value_type
            .lambdas
            .iter()
            .any(|span| self.facts.lambdas.get(span).is_some_and(|lambda| lambda.stops))
        {
            call.text += &format!("\nif task-stopped? [set task-stopped? false  {}]", self.stop());
        }
        call
    }
}
