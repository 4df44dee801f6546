//! Code that may fail. Starling cannot go on after an error, so `carefully` becomes a test for the errors that can be
//! foreseen. Any other stops the run, which is never a wrong result in silence.

use super::Writer;
use super::code::*;
use super::facts::Fact;
use crate::netlogo::tree::{Kind, Node};

/// The primitives that fail for some inputs of the right type.
const FALLIBLE: [&str; 20] = [
    "/",
    "mod",
    "^",
    "sqrt",
    "ln",
    "log",
    "mean",
    "median",
    "min",
    "max",
    "variance",
    "standard-deviation",
    "first",
    "last",
    "item",
    "of",
    "asin",
    "acos",
    "runresult",
    "length",
];

/// Whether a monitor's code might fail at some moment of a run, where NetLogo shows N/A.
pub fn may_fail(reporter: &Node) -> bool {
    let is_safe_division =
        |part: &Node| part.name() == "/" && part.inputs[1].number().is_some_and(|divisor| divisor != 0.0);
    let is_sum_of_set = |part: &Node| {
        part.name() == "of" && matches!(part.inputs[1].name(), "turtles" | "patches" | "links" | "with")
    };
    reporter.parts().any(|part| match part.kind {
        Kind::Call(_) => true,
        // A set that is stored may not have been set yet.
        _ if matches!(part.name(), "count" | "with" | "sum") => part.inputs[0].variable().is_some(),
        _ => FALLIBLE.contains(&part.name()) && !is_safe_division(part) && !is_sum_of_set(part),
    })
}

impl Writer<'_> {
    pub fn carefully(&mut self, node: &Node, tried: &Node, otherwise: &Node) -> String {
        let mut guards = Vec::new();
        if let Some(first) = tried.inputs.first() {
            self.add_guards(first, &mut guards);
        }
        let is_foreseen = |command: &Node| {
            !command.parts().any(|part| matches!(part.kind, Kind::Call(_)) || part.name().starts_with("run"))
        };
        if guards.is_empty() || !matches!(&tried.inputs[..], [only] if is_foreseen(only)) {
            self.note(
                node.word,
                "an error inside this `carefully` may stop the run, where NetLogo would go on",
            );
        }
        let tried = self.commands(tried);
        match (Code::joined("and", guards), self.commands(otherwise)) {
            (None, _) => format!("repeat 1 {}", block(&tried)),
            (Some(test), otherwise) if otherwise.is_empty() => format!("if {} {}", test.text, block(&tried)),
            (Some(test), otherwise) => format!("ifelse {} [\n{tried}\n] [\n{otherwise}\n]", test.text),
        }
    }

    /// Adds the tests that must hold for some code not to fail, in the order in which it would.
    fn add_guards(&mut self, node: &Node, guards: &mut Vec<Code>) {
        // A test works a value out a second time, which must then be the same.
        let is_repeatable = |input: &Node| {
            input.parts().all(|part| {
                !matches!(part.kind, Kind::Call(_))
                    && !["random", "one-of", "n-of", "shuffle", "file-"]
                        .iter()
                        .any(|draw| part.name().contains(draw))
            })
        };
        let always_run =
            if matches!(node.name(), "and" | "or" | "ifelse-value" | "ifelse") { 1 } else { usize::MAX };
        for input in node
            .own_inputs()
            .take(always_run)
            .filter(|input| !matches!(input.kind, Kind::Commands | Kind::Lambda(_) | Kind::Reporter))
        {
            self.add_guards(input, guards);
        }
        if !node.inputs.iter().all(is_repeatable) {
            return;
        }
        let (zero, nobody) = (Code::number(0.0), Code::atom("nobody", 0));
        guards.push(match (node.name(), &node.inputs[..]) {
            ("ticks", _) => {
                self.facts.learn(Fact::Uses("ticking?"));
                Code::atom("ticking?", 0).infix("=", &Code::atom("true", 0))
            }
            ("/" | "mod", [_, divisor]) if divisor.number().is_none() => {
                self.value(divisor).infix("!=", &zero)
            }
            ("sqrt", [number]) => self.value(number).infix(">=", &zero),
            ("ln", [number]) => self.value(number).infix(">", &zero),
            ("mean" | "median" | "min" | "max" | "first" | "last", [list]) => {
                Code::call("empty?", &[self.any_order(list)], 0).not()
            }
            ("item", [place, list]) => {
                let (place, length) = (self.value(place), Code::call("length", &[self.value(list)], 0));
                place.infix(">=", &zero).infix("and", &place.infix("<", &length))
            }
            ("setxy", point) => Code::call("patch", &self.values(point), 0).infix("!=", &nobody),
            ("towardsxy", point) => Code::call("distance", &self.values(point), 0).infix(">", &zero),
            ("atan", [x, y]) => {
                self.value(x).infix("!=", &zero).infix("or", &self.value(y).infix("!=", &zero))
            }
            ("move-to" | "face" | "ask" | "distance" | "towards", [agent, ..]) | ("of", [_, agent]) => {
                let agent = self.value(agent);
                if !agent.value_type.is_agent_or_unset() {
                    return;
                }
                self.is_nobody(agent, false)
            }
            _ => return,
        });
    }
}
