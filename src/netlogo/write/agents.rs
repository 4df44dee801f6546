//! Single agents, and asking agents for commands or for values.

use super::Writer;
use super::code::*;
use super::sets::{Operand, Set};
use super::types::*;
use crate::netlogo::tree::Node;

/// Whom some code is asked of.
enum Asked {
    Set(Set),
    Agent(Code, Kinds),
    /// It can be a turtle or a patch, and both can run the code.
    Either(Code),
    Unknown,
}

fn noun(kind: Kinds) -> &'static str {
    match kind {
        TURTLE => "turtle",
        PATCH => "patch",
        _ => "link",
    }
}

impl Writer<'_> {
    /// How an agent of a kind names itself.
    pub fn own_name(&self, kind: Kinds) -> Code {
        let text = match kind {
            TURTLE => "who",
            PATCH => "patch-here",
            _ => "(list end1 end2)",
        };
        Code::atom(text, Type::agents(kind, self.pass.runner.agent.breeds))
    }

    fn asked(&mut self, node: &Node, block: &Node, takes_one_as_set: bool) -> Asked {
        match self.operand(node) {
            Operand::Value(agent)
                if !agent.value_type.may_be(SET) && (agent.value_type.may_be(AGENT) || !takes_one_as_set) =>
            {
                match self.kind_for(agent.value_type.kinds & AGENT, Some(block)) {
                    Some(kind) => Asked::Agent(agent, kind),
                    None if agent.value_type.kinds & AGENT == TURTLE | PATCH => Asked::Either(agent),
                    None if agent.value_type.may_be(AGENT) => {
                        self.cannot_translate(node, "a value that can be a link or another agent");
                        Asked::Unknown
                    }
                    None => Asked::Unknown,
                }
            }
            Operand::Value(agents) if agents.value_type.may_be(AGENT) && !takes_one_as_set => {
                self.cannot_translate(node, "`of` with a value that can be one agent or a set of them");
                Asked::Unknown
            }
            operand => self.set_from(node, operand, Some(block)).map_or(Asked::Unknown, Asked::Set),
        }
    }

    /// The type of an agent as the runner of some code. One of which nothing is known may have any breed.
    fn runner_of(&self, agent: &Code, kind: Kinds) -> Type {
        Type::agents(
            kind,
            if agent.value_type.may_be(kind) { agent.value_type.breeds } else { self.breeds_of_kind(kind) },
        )
    }

    pub fn ask(&mut self, agents: &Node, commands: &Node) -> String {
        match self.asked(agents, commands, true) {
            Asked::Set(set) => self.ask_set(set, commands),
            Asked::Agent(agent, kind) => self.ask_agent(agent, kind, commands),
            Asked::Either(agent) => self.scoped(|writer| {
                let local = writer.new_local("agent", agent.value_type.clone());
                let [turtle, patch] =
                    [TURTLE, PATCH].map(|kind| writer.ask_agent(local.clone(), kind, commands));
                format!(
                    "let [{0} {1}]\nifelse number? {0} [\n{turtle}\n] [\n{patch}\n]",
                    local.text, agent.text
                )
            }),
            Asked::Unknown => String::new(),
        }
    }

    fn ask_set(&mut self, set: Set, commands: &Node) -> String {
        let block = self.as_others(set.member(), false, |writer| writer.block(commands)).0;
        format!("{} {block}", self.query("ask", set).text)
    }

    fn ask_agent(&mut self, agent: Code, kind: Kinds, commands: &Node) -> String {
        let runner = self.runner_of(&agent, kind);
        if kind == LINK {
            return self.ask_set(self.among(LINK, runner.breeds, Code::list(&[agent])), commands);
        }
        let block = self.as_others(runner, false, |writer| writer.block(commands)).0;
        format!("{} {block}", Code::call(&format!("ask-{}", noun(kind)), &[agent], 0).text)
    }

    /// `[block] of agents`. For a set, `verb` stands in for the list of values where it can.
    pub fn of(&mut self, block: &Node, agents: &Node, verb: Option<&str>) -> (Code, Option<Kinds>) {
        match self.asked(agents, block, false) {
            Asked::Set(set) => {
                let (value, changes) = self.as_others(set.member(), true, |writer| writer.value(block));
                match verb.filter(|_| !changes && !value.value_type.may_be(TRUTH | TEXT)) {
                    Some(verb) => (self.query(verb, set).with_block(&value.text, value.value_type), None),
                    None => (self.values_over(set, value, changes), Some(SET)),
                }
            }
            Asked::Agent(agent, kind) => (self.value_of_agent(block, agent, kind), Some(AGENT)),
            Asked::Either(agent) => {
                let (local, choice) = self.scoped(|writer| {
                    let local = writer.new_local("agent", agent.value_type.clone());
                    let [turtle, patch] =
                        [TURTLE, PATCH].map(|kind| writer.value_of_agent(block, local.clone(), kind));
                    let choice = Code::choice(
                        &Code::call("number?", std::slice::from_ref(&local), 0),
                        &turtle,
                        &patch,
                    );
                    (local, choice)
                });
                (
                    self.lift(
                        "value",
                        &[(&local, &agent)],
                        &format!("output {}", choice.text),
                        choice.value_type,
                    ),
                    Some(AGENT),
                )
            }
            Asked::Unknown => (Code::unknown(), Some(AGENT)),
        }
    }

    fn value_of_agent(&mut self, block: &Node, agent: Code, kind: Kinds) -> Code {
        let runner = self.runner_of(&agent, kind);
        let agent = agent.typed(runner.clone());
        if let Some(read) =
            block.inputs[0].variable().and_then(|variable| self.variable(variable, Some(&agent)))
        {
            return read;
        }
        let (value, changes) = self.as_others(runner.clone(), true, |writer| writer.value(block));
        if changes || (kind == LINK && self.breeds_of_kind(LINK).count_ones() > 1) {
            let value_type = value.value_type.clone();
            let set = self.among(kind, runner.breeds, Code::list(&[agent]));
            return Code::call("first", &[self.values_over(set, value, changes)], value_type);
        }
        Code::call(&format!("value-of-{}", noun(kind)), &[agent], 0).with_block(&value.text, value.value_type)
    }

    pub fn myself(&mut self, node: &Node) -> Code {
        let asker = self.pass.runner.asker.clone().without(OBSERVER);
        match (asker.kinds, &self.pass.runner.asking_link) {
            (TURTLE | 0, _) => Code::atom("myself", asker),
            (PATCH, _) => Code::atom("asking-patch", asker),
            (LINK, Some(local)) => Code::atom(local, asker),
            (kinds, _) if kinds & LINK == 0 => Code::atom("asking-agent", asker),
            _ => self.cannot_translate(
                node,
                "`myself` for a link, except in a block that the link itself asks for",
            ),
        }
    }

    pub fn agent_reporter(&mut self, node: &Node) -> Option<Code> {
        Some(match (node.name(), &node.inputs[..]) {
            ("self", _) => match self.pass.runner.agent.kinds & AGENT {
                kind if kind.count_ones() <= 1 => self.own_name(kind),
                _ => self.cannot_translate(node, "`self` in a procedure that several kinds of agent run"),
            },
            ("myself", _) => self.myself(node),
            ("subject", _) => Code::atom("subject", self.everyone(TURTLE, None).member().or(&NOBODY.into())),
            ("turtle", [who]) => {
                let value_type = self.everyone(TURTLE, node.breed()).member().or(&NOBODY.into());
                Code { number: None, ..self.value(who).typed(value_type) }
            }
            ("distance", [other])
                if other.name() == "myself" && self.pass.runner.asker.kinds & AGENT == PATCH =>
            {
                Code::atom("offset-length", FRACTION)
            }
            ("distance", [other]) => Code::call("distance-to", &[self.value(other)], FRACTION),
            // NetLogo lists the values of a set in a random order.
            ("of", [block, agents]) => match self.of(block, agents, None) {
                (values, Some(SET)) => {
                    Code::call("shuffle", std::slice::from_ref(&values), values.value_type.clone())
                }
                (value, _) => value,
            },
            ("count", [set]) => self.count(set),
            ("any?", [set]) => {
                let count = self.count(set);
                match count.text.strip_suffix(" - 1") {
                    Some(with_caller) => Code::atom(with_caller, 0).infix(">", &Code::number(1.0)),
                    None => count.infix(">", &Code::number(0.0)),
                }
            }
            ("all?", [set, test]) => {
                let Some(set) = self.set_of(set, Some(test)) else {
                    return Some(Code::unknown().typed(TRUTH));
                };
                match self.as_others(set.member(), true, |writer| writer.value(test)) {
                    (test, false) => self.query("count", set.with(test.not())).infix("=", &Code::number(0.0)),
                    (test, true) => {
                        Code::call("member?", &[Code::atom("false", 0), self.values_over(set, test, true)], 0)
                            .not()
                    }
                }
            }
            ("one-of", [from]) => match self.unordered(from) {
                Operand::Value(list) if !list.value_type.may_be(SET) => {
                    Code::call("pick", std::slice::from_ref(&list), list.value_type.item())
                }
                Operand::Value(either) if either.value_type.may_be(LIST) => Code::call(
                    "pick-or-nobody",
                    std::slice::from_ref(&either),
                    either.value_type.item().or(&NOBODY.into()),
                ),
                operand => {
                    self.set_from(from, operand, None).map_or_else(Code::unknown, |set| self.one_of(set))
                }
            },
            ("min-one-of" | "max-one-of", [set, value]) => {
                let Some(set) = self.set_of(set, Some(value)) else { return Some(Code::unknown()) };
                let value_type = set.member().or(&NOBODY.into());
                let (value, changes) = self.as_others(set.member(), true, |writer| writer.value(value));
                if changes || value.value_type.may_be(TRUTH | TEXT) || self.choice_needs_caller(&set) {
                    let best = Code::call(
                        &format!("with-{}", &node.name()[..3]),
                        &[self.ranked(set, value, changes)],
                        0,
                    );
                    return Some(Code::call("pick-or-nobody", &[best], value_type));
                }
                self.query(node.name(), set).with_block(&value.text, value_type)
            }
            ("sort-on", [key, set]) => {
                let Some(set) = self.set_of(set, Some(key)) else { return Some(Code::unknown()) };
                let (key, changes) = self.as_others(set.member(), true, |writer| writer.value(key));
                let value_type = set.member().listed();
                Code::call("sort-on", &[self.ranked(set, key, changes)], value_type)
            }
            _ => return None,
        })
    }

    /// An input whose order does not matter, so that the values of a set need not be shuffled.
    pub fn unordered(&mut self, node: &Node) -> Operand {
        match (node.name(), &node.inputs[..]) {
            ("of", [block, agents]) => self.of(block, agents, None).0.into(),
            _ => self.operand(node),
        }
    }
}
