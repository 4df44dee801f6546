//! Expressions: constants, calls, operators and tests of equality.

use super::Writer;
use super::code::*;
use super::commands::filled;
use super::facts::{Fact, Holder, Routine};
use super::sets::Operand;
use super::types::*;
use crate::netlogo::primitives::Primitive;
use crate::netlogo::tree::{Kind, Node};

fn truth(holds: bool) -> Code {
    Code::atom(holds.to_string(), TRUTH)
}

impl Writer<'_> {
    pub fn value(&mut self, node: &Node) -> Code {
        if self.pass.runner.agent.kinds != LINK || self.pass.runner.own_link.is_some() {
            return self.bare_value(node);
        }
        // Those whom a link has work out a value know it by a local, and `map` can make one inside an expression.
        self.scoped(|writer| {
            let link = writer.new_local("this-link", Type::default()).text;
            writer.pass.runner.own_link = Some(link.clone());
            let value = writer.bare_value(node);
            writer.pass.runner.own_link = None;
            if !mentions(&value.text, &link) {
                return value;
            }
            let values = Code::each("map", &link, &Code::list(&[writer.own_name(LINK)]), &value, 0);
            Code::call("first", &[values], value.value_type)
        })
    }

    fn bare_value(&mut self, node: &Node) -> Code {
        let operand = self.operand(node);
        let mut value = self.value_of(operand);
        if value.binding != Binding::Atom {
            value.text = from(node.span, &value.text);
        }
        value
    }

    pub fn value_of(&mut self, operand: Operand) -> Code {
        match operand {
            Operand::Value(value) => value,
            Operand::Set(set) => self.breed_value(&set).unwrap_or_else(|| self.members(set)),
        }
    }

    pub fn values(&mut self, nodes: &[Node]) -> Vec<Code> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    pub fn operand(&mut self, node: &Node) -> Operand {
        self.work += 1;
        Operand::Value(match &node.kind {
            _ if self.is_exhausted() => Code::unknown(),
            Kind::Number(number) => Code::number(*number),
            Kind::Text(text) => Code::string(text),
            Kind::List => self.written_list(&node.inputs),
            Kind::Local(name) => self.local(name),
            Kind::Variable(variable) => {
                self.check_runner(node, self.callers_of(node));
                self.variable(*variable, None)
                    .unwrap_or_else(|| self.cannot_translate(node, "a link's breed or shape as a value"))
            }
            Kind::Call(procedure) => {
                let inputs = self.inputs_of_call(*procedure, node);
                let name = authors(&self.names.procedures[*procedure].name);
                Code::call(&name, &inputs, self.facts.read(Holder::Output(Routine::Named(*procedure))))
            }
            Kind::Reporter => self.value(&node.inputs[0]),
            Kind::Lambda(_) => self.stored_lambda(node),
            Kind::Commands => self.refuse(node.word, "a reporter is needed here"),
            Kind::Refused(_) => {
                for part in node.parts() {
                    match &part.kind {
                        Kind::Refused(message) => _ = self.refuse(part.word, message),
                        Kind::Primitive(word, _) if let Some(feature) = word.starling.strip_prefix('!') => {
                            _ = self.cannot_translate(part, feature)
                        }
                        _ => {}
                    }
                }
                Code::unknown()
            }
            Kind::Primitive(primitive, _) => return self.primitive(node, primitive),
        })
    }

    pub fn inputs_of_call(&mut self, procedure: usize, call: &Node) -> Vec<Code> {
        let inputs = self.values(&call.inputs);
        self.check_runner(call, self.callers[procedure]);
        self.enter(Routine::Named(procedure), self.callers[procedure], inputs)
    }

    /// In Starling's brackets, words such as `true` and `red` would be strings.
    pub fn written_list(&mut self, items: &[Node]) -> Code {
        let codes = self.values(items);
        if items.iter().flat_map(Node::parts).any(|part| matches!(part.kind, Kind::Primitive(..))) {
            return Code::list(&codes);
        }
        let value_type = Code::list(&codes).value_type;
        Code::atom(
            format!("[{}]", codes.into_iter().map(|item| item.text).collect::<Vec<_>>().join(" ")),
            value_type,
        )
    }

    fn primitive(&mut self, node: &Node, primitive: &'static Primitive) -> Operand {
        self.facts.learn(Fact::Uses(primitive.name()));
        self.check_runner(node, primitive.callers);
        self.check_sharing(node);
        if let Some(feature) = primitive.starling.strip_prefix('!') {
            return self.cannot_translate(node, feature).into();
        } else if primitive.starling.is_empty() {
            return (self.plain_reporter(node).map(Operand::from))
                .or_else(|| self.set_reporter(node))
                .or_else(|| self.agent_reporter(node).map(Operand::from))
                .or_else(|| self.link_reporter(node))
                .or_else(|| self.list_reporter(node).map(Operand::from))
                .or_else(|| self.file_reporter(node).map(Operand::from))
                .or_else(|| self.extension_reporter(node).map(Operand::from))
                .unwrap_or_else(|| {
                    self.cannot_translate(node, &format!("`{}` with these inputs", primitive.name())).into()
                });
        }
        let inputs = self.values(&node.inputs);
        let value_type = match primitive.result {
            "w" => WHOLE.into(),
            "+" if inputs.iter().all(|input| !input.value_type.may_be(FRACTION)) => WHOLE.into(),
            "b" => TRUTH.into(),
            "s" => TEXT.into(),
            "p" => (PATCH | NOBODY).into(),
            "N" => Type::from(FRACTION).listed(),
            "W" => Type::from(WHOLE).listed(),
            "1" => inputs[0].value_type.part(),
            "2" => inputs[1].value_type.part(),
            "i" if primitive.name() == "first" => inputs[0].value_type.item_at(0),
            "i" => inputs[0].value_type.item(),
            _ => FRACTION.into(),
        };
        Operand::Value(match primitive.starling {
            template if template.contains('$') => Code::phrase(filled(template, &inputs), value_type),
            word => Code::call(word, &inputs, value_type),
        })
    }

    /// The reporters that concern neither agents nor lists.
    fn plain_reporter(&mut self, node: &Node) -> Option<Code> {
        Some(match (node.name(), &node.inputs[..]) {
            ("nobody", _) => Code::atom("nobody", NOBODY),
            ("=" | "!=", [left, right]) => self.equality(left, right, node.name() == "="),
            ("<" | ">" | "<=" | ">=", [left, right]) => {
                let [left, right] = [self.value(left), self.value(right)];
                let order = match left.value_type.kinds & right.value_type.kinds & !NOBODY {
                    TEXT | LINK => Code::call("order-of", &[left, right], WHOLE),
                    PATCH => Code::call("patch-rank", &[left], 0)
                        .infix("-", &Code::call("patch-rank", &[right], 0)),
                    _ => return Some(left.infix(node.name(), &right)),
                };
                order.infix(node.name(), &Code::number(0.0))
            }
            ("+" | "-" | "*" | "/" | "^" | "mod" | "and" | "or" | "xor", [left, right]) => {
                self.value(left).infix(node.name(), &self.value(right))
            }
            ("not", [test]) if test.name() == "any?" => {
                self.count(&test.inputs[0]).infix("=", &Code::number(0.0))
            }
            ("not", [test]) => self.value(test).not(),
            ("__negate", [number]) => match self.value(number) {
                Code { number: Some(number), .. } => Code::number(0.0 - number),
                number => Code::atom(format!("(- {})", number.closed()), number.value_type),
            },
            ("ifelse-value", branches) => self.choices(branches),
            ("random-normal", [mean, deviation]) => {
                let (mean, draw) =
                    (self.value(mean), Code::call("random-gaussian", &[self.value(deviation)], FRACTION));
                if mean.number == Some(0.0) { draw } else { mean.infix("+", &draw) }
            }
            ("runresult", [task, inputs @ ..]) => {
                let inputs = self.values(inputs);
                self.run(task, inputs, true)
            }
            ("shapes", _) => {
                let names: std::collections::BTreeSet<_> =
                    self.model.shapes.iter().map(|shape| &shape.name).collect();
                Code::list(&names.into_iter().map(|name| Code::string(name)).collect::<Vec<_>>())
            }
            ("is-directed-link?" | "is-undirected-link?", [link]) => {
                let link = self.value(link);
                let is_meant = |kind: &usize| {
                    self.names.breeds[*kind].is_directed == (node.name() == "is-directed-link?")
                };
                let kinds = self
                    .link_kinds(None)
                    .into_iter()
                    .filter(|kind| link.value_type.may_be(LINK) && link.value_type.breeds & (1 << kind) != 0)
                    .filter(is_meant);
                Code::joined("or", kinds.map(|kind| self.is_link_of(&link, Some(kind))))
                    .unwrap_or_else(|| truth(false))
            }
            (word @ ("approximate-rgb" | "approximate-hsb"), parts) => {
                self.note(node.word, format!("`{word}` gives the nearest of Starling's colours, which differ a little from NetLogo's"));
                Code::call(word, &self.values(parts), FRACTION)
            }
            ("task", [task]) => self.value(task),
            ("patch-size", _) => Code::number(self.model.view.patch_size),
            ("plot-pen-exists?", [name]) => {
                truth(name.text().is_some_and(|name| self.pen_named(name).is_some()))
            }
            ("behaviorspace-experiment-name", _) => {
                Code::string(self.experiment.map_or("", |experiment| self.model.text(experiment.name)))
            }
            ("behaviorspace-run-number", _) => {
                if self.experiment.is_some() {
                    self.note(node.word, "`behaviorspace-run-number` is a random number for each run, and not its place in the sweep");
                    return Some(Code::atom("run-number", WHOLE));
                }
                Code::number(0.0).typed(WHOLE)
            }
            (name, [value]) if name.starts_with("is-") => self.test_of_type(node, value),
            _ => return None,
        })
    }

    fn choices(&mut self, branches: &[Node]) -> Code {
        match branches {
            [test, yes, rest @ ..] => {
                let (test, yes, no) = (self.value(test), self.value(yes), self.choices(rest));
                Code::choice(&test, &yes, &no)
            }
            [last] => self.value(last),
            [] => Code::atom("no-choice", 0),
        }
    }

    fn equality(&mut self, left: &Node, right: &Node, is_equal: bool) -> Code {
        let operator = if is_equal { "=" } else { "!=" };
        for (side, other) in [(left, right), (right, left)] {
            if other.name() == "nobody" {
                let value = self.value(side);
                return self.is_nobody(value, is_equal);
            } else if other.name() == "false" || other.number() == Some(0.0) {
                self.learn_tested_unset(side);
            }
            let test = match self.built_in(side) {
                "shape" if other.text().is_some() && self.pass.runner.agent.kinds == TURTLE => {
                    return Code::atom("shape", 0).infix(operator, &self.shape(other));
                }
                "breed" if other.name() == "links" => {
                    self.has_link_breed(&self.own_name(LINK), other.breed())
                }
                _ if other.name() == "links"
                    && side.name() == "of"
                    && self.built_in(&side.inputs[0].inputs[0]) == "breed" =>
                {
                    let link = self.value(&side.inputs[1]);
                    self.has_link_breed(&link, other.breed())
                }
                _ => continue,
            };
            return if is_equal { test } else { test.not() };
        }
        let [left, right] = [self.value(left), self.value(right)];
        for (side, other) in [(&left, &right), (&right, &left)] {
            if other.number == Some(0.0) && side.value_type.is_agent_or_unset() {
                return side.infix(operator, &Code::atom("nobody", 0));
            }
        }
        // Empty sets of two kinds are one list in Starling.
        let [own, theirs] = [&left, &right].map(|side| side.value_type.member_kinds());
        if left.value_type.is_only(SET) && right.value_type.is_only(SET) && own & theirs == 0 {
            return truth(!is_equal);
        }
        let is_breed_beside_set = (left.value_type.kinds ^ right.value_type.kinds) & (SET & !BREED) != 0;
        let [left, right] =
            [left, right].map(|side| match side.value_type.is_only(BREED) && is_breed_beside_set {
                true => Code::call("members-of", &[side], TURTLES),
                false => side,
            });
        // Starling refuses a comparison that can never hold, unless it is one of lists.
        if left.value_type.never_equals(&right.value_type) && right.number != Some(0.0) {
            return Code::list(&[left]).infix(operator, &Code::list(&[right]));
        }
        left.infix(operator, &right)
    }

    /// A value as NetLogo prints it, where Starling's number or list for it would read differently.
    pub fn printed(&mut self, node: &Node) -> Code {
        let value = self.value(node);
        if value.value_type.kinds == BREED {
            let breeds = (0..self.names.breeds.len())
                .filter(|&breed| Kinds::from(self.names.breeds[breed].kind) == TURTLE);
            let names: Vec<Code> = breeds.map(|breed| Code::string(&self.names.breeds[breed].name)).collect();
            let listed = Code::list(&names);
            return Code::call("item", &[value.plus(1.0), listed.clone()], listed.value_type.item());
        }
        let is_turtle = value.value_type.may_be(TURTLE) && !value.value_type.may_be(!(TURTLE | NOBODY));
        if is_turtle { Code::call("turtle-text", &[value], TEXT) } else { value }
    }

    fn learn_tested_unset(&mut self, node: &Node) {
        let read = if node.name() == "of" { &node.inputs[0].inputs[0] } else { node };
        if let Some(variable) = read.variable().filter(|_| self.built_in(read).is_empty()) {
            self.facts.learn(Fact::IsTestedUnset(variable));
        }
    }

    /// An agent that has died equals `nobody`.
    pub fn is_nobody(&mut self, value: Code, is_equal: bool) -> Code {
        let value_type = value.value_type.clone();
        let is_there = if value_type.may_be(TURTLE) && value_type.is_only(TURTLE | NOBODY) {
            Code::call("alive?-of", &[value], TRUTH)
        } else if value_type.may_be(TURTLE) {
            Code::call("somebody?", &[value], TRUTH)
        } else if value_type.may_be(LINK) && value_type.is_only(LINK | NOBODY) {
            self.is_link_of(&value, None)
        } else if value_type.may_be(AGENT | NOBODY) || value_type.kinds == 0 {
            return value.infix(if is_equal { "=" } else { "!=" }, &Code::atom("nobody", 0));
        } else {
            return truth(!is_equal);
        };
        if is_equal { is_there.not() } else { is_there }
    }

    /// Starling's four kinds of value cannot tell all of NetLogo's apart, so the types must.
    fn test_of_type(&mut self, node: &Node, input: &Node) -> Code {
        self.learn_tested_unset(input);
        let value = self.value(input);
        let wanted = match node.name() {
            "is-number?" => NUMBER,
            "is-boolean?" => TRUTH,
            "is-list?" => LIST,
            "is-agent?" => AGENT,
            "is-agentset?" => SET,
            "is-turtle?" => TURTLE,
            "is-patch?" => PATCH,
            "is-link?" => LINK,
            "is-turtle-set?" => TURTLES | BREED,
            "is-patch-set?" => PATCHES,
            "is-link-set?" => LINKS,
            _ => LAMBDA,
        };
        let is_unset_nobody = value.value_type.is_agent_or_unset();
        // A variable that has not been set is 0, whatever the model stores there later.
        let kinds =
            value.value_type.kinds | if input.variable().is_some() && !is_unset_nobody { ZERO } else { 0 };
        let (yes, no) = (kinds & wanted, kinds & !wanted);
        let (numbers, lists) =
            (NUMBER | TURTLE | NOBODY | BREED, LIST | PATCH | LINK | (SET & !BREED) | MUTABLE | LAMBDA);
        let call = |word: &str| Code::call(word, std::slice::from_ref(&value), TRUTH);
        match (yes, node.breed()) {
            (0, _) => truth(false),
            (TURTLE, Some(breed)) if no & (WHOLE | FRACTION | BREED) == 0 => Code::call(
                "is-of-breed?",
                &[value, Code::atom(authors(&self.names.breeds[breed].name), 0)],
                TRUTH,
            ),
            (TURTLE, _) if no & !(NOBODY | ZERO) == 0 => call("alive?-of"),
            (TURTLE, _) if no & (WHOLE | FRACTION | BREED) == 0 => call("is-turtle?"),
            (LINK, Some(breed)) if value.value_type.breeds & (1 << breed) == 0 => truth(false),
            (LINK, breed) if no & !(NOBODY | ZERO) == 0 => self.is_link_of(&value, breed),
            _ if no == 0 => truth(true),
            (TRUTH, _) => call("is-boolean?"),
            (ZERO, _) if is_unset_nobody => value.infix("=", &Code::atom("nobody", 0)),
            _ if yes & !AGENT == 0 && is_unset_nobody && no & AGENT == 0 => call("somebody?"),
            _ if yes & !numbers == 0 && no & numbers == 0 => call("number?"),
            _ if yes & !lists == 0 && no & lists == 0 => call("list?"),
            _ => self
                .cannot_translate(node, &format!("`{}` of a value that can be so many things", node.name())),
        }
    }
}
