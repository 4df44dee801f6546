//! Links. In Starling each has a kind, and most words name it, where NetLogo's may mean the links of all breeds.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder};
use super::sets::{Operand, Set};
use super::types::*;
use crate::netlogo::names::{PLAIN_ARROWS, PLAIN_LINKS};
use crate::netlogo::tree::{Kind, Node};

/// Which of a turtle's directed links a word means. Those that lead both ways always count.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Out,
    In,
    Both,
}

impl Way {
    fn of(word: &str) -> Way {
        match word {
            _ if word.contains("out-") => Way::Out,
            _ if word.contains("in-") => Way::In,
            _ => Way::Both,
        }
    }
}

impl Writer<'_> {
    /// The kinds of link that a word means: that of its breed, or all that the model makes.
    pub fn link_kinds(&self, breed: Option<usize>) -> Vec<usize> {
        let made = breed.map_or_else(|| self.breeds_of_kind(LINK), |breed| 1 << breed);
        (0..self.names.breeds.len()).filter(|kind| made & (1 << kind) != 0).collect()
    }

    pub fn plain_link_kinds(&self) -> String {
        let made = self.link_kinds(None);
        let declared = [(PLAIN_LINKS, "links"), (PLAIN_ARROWS, "directed-links")]
            .into_iter()
            .filter(|each| made.contains(&each.0));
        lines(declared.map(|(kind, word)| {
            format!("{word} [{}]  ; the links that have no breed", self.breed_name(kind))
        }))
    }

    pub fn is_link_of(&self, link: &Code, breed: Option<usize>) -> Code {
        let name = breed.map_or("links".into(), |breed| self.breed_name(breed));
        Code::call(&format!("count-{name}-among"), &[Code::list(std::slice::from_ref(link))], 0)
            .infix(">", &Code::number(0.0))
    }

    fn plain_kinds(&self) -> Vec<usize> {
        self.link_kinds(None).into_iter().filter(|&kind| kind <= PLAIN_ARROWS).collect()
    }

    /// A link that has no breed has `links` for one.
    pub fn has_link_breed(&self, link: &Code, breed: Option<usize>) -> Code {
        let kinds = breed.map_or_else(|| self.plain_kinds(), |breed| vec![breed]);
        let tests = kinds.into_iter().map(|kind| self.is_link_of(link, Some(kind)));
        Code::joined("or", tests).unwrap_or_else(|| Code::atom("false", TRUTH))
    }

    pub fn tie(&mut self, mode: &Code) -> String {
        self.facts.learn(Fact::Uses("tie"));
        let is_mutual = |kind: &usize| {
            self.pass.runner.agent.breeds & (1 << kind) != 0 && !self.names.breeds[*kind].is_directed
        };
        let is_mutual = self.link_kinds(None).iter().any(is_mutual);
        format!("set tie-mode {}  set tied-both-ways? {is_mutual}", mode.text)
    }

    pub fn link_command(&mut self, node: &Node) -> Option<String> {
        Some(match (node.name(), &node.inputs[..]) {
            ("tie", _) => self.tie(&Code::string("fixed")),
            ("untie", _) => "set tie-mode 0".into(),
            ("layout-circle", [turtles, radius]) => {
                let turtles = match self.operand(turtles) {
                    Operand::Value(list) if !list.value_type.may_be(SET) => list,
                    operand => self
                        .set_from(turtles, operand, None)
                        .map_or_else(Code::unknown, |set| Code::call("shuffle", &[self.members(set)], 0)),
                };
                command("lay-out-circle", &[turtles, self.value(radius)])
            }
            ("layout-spring", [turtles, links, constants @ ..]) => {
                let sets = [turtles, links]
                    .map(|set| self.set_of(set, None).map_or_else(Code::unknown, |set| self.members(set)));
                command("lay-out-springs", &[&sets[..], &self.values(constants)].concat())
            }
            (word, [other, commands]) if word.starts_with("create-link") => {
                self.create_links(node, other, commands)
            }
            _ => return None,
        })
    }

    fn create_links(&mut self, node: &Node, others: &Node, commands: &Node) -> String {
        let word = node.name();
        let kind = node.breed().unwrap_or(if word.ends_with("with") { PLAIN_LINKS } else { PLAIN_ARROWS });
        let link = Type::agents(LINK, 1 << kind);
        self.facts.store(Holder::LinkKinds, &link);
        let (name, is_several) = (self.breed_name(kind), word.starts_with("create-links"));
        let others = match is_several {
            true => self.set_of(others, None).map_or_else(Code::unknown, |set| self.members(set)),
            false => self.value(others),
        };
        self.scoped(|writer| {
            let needs_creator = word.ends_with("from") && commands.parts().any(|part| matches!(part.name(), "myself" | "other-end") || matches!(part.kind, Kind::Call(_)));
            let local = (is_several || needs_creator).then(|| writer.new_local("other", Type::default()));
            let other = local.as_ref().unwrap_or(&others).closed();
            let commands = writer.as_others(link, false, |writer| writer.commands(commands)).0;
            let making = |to: &str| match commands.as_str() {
                "" => format!("link {name} {to}"),
                _ => format!("link-and-do {name} {to} {}", block(&commands)),
            };
            let one = match word.ends_with("from") {
                // The new link is asked afterwards, so that `myself` is the turtle that made it.
                true if needs_creator => format!(
                    "if not value-of-turtle {other} [linked? {name} myself] [\nask-turtle {other} [link {name} myself]\n\
                     ask-{name}-among (list (list {other} who)) {}\n]",
                    block(&commands)
                ),
                true => format!("ask-turtle {other} {}", block(&making("myself"))),
                false => making(&other),
            };
            match local {
                Some(_) if is_several => format!("dolist [{other} {}] {}", others.text, block(&one)),
                Some(_) => format!("let [{other} {}]\n{one}", others.text),
                None => one,
            }
        })
    }

    /// A link cannot change its kind. So if a block sets its breed at a place, a link of the new kind takes over its
    /// variables and runs the rest of the block, and the old one dies.
    pub fn change_of_link_breed(&mut self, commands: &Node, place: usize) -> Option<String> {
        let set = &commands.inputs[place];
        let ("set", [target, breed], LINK) = (set.name(), &set.inputs[..], self.pass.runner.agent.kinds)
        else {
            return None;
        };
        let kind = breed.breed().filter(|_| self.built_in(target) == "breed" && breed.name() == "links")?;
        let link = Type::agents(LINK, 1 << kind);
        self.facts.store(Holder::LinkKinds, &link);
        self.pass.changes = true;
        let declared =
            self.names.variables.iter().filter(|own| Kinds::from(own.owners) == LINK && !own.is_built_in);
        let variables: Vec<String> = ["color", "size", "shown?", "label"]
            .map(String::from)
            .into_iter()
            .chain(declared.map(|own| authors(&own.name)))
            .collect();
        let rest = Node::new(set.span, Kind::Commands, commands.inputs[place + 1..].to_vec());
        Some(self.scoped(|writer| {
            let [goal, kept] = ["goal", "kept"].map(|stem| writer.new_local(stem, Type::default()).text);
            let taken_over = lines((1..).zip(&variables).map(|(place, name)| format!("set {name} item {place} {kept}")));
            let rest = writer.as_others(link, false, |writer| writer.commands(&rest)).0;
            let (name, variables) = (writer.breed_name(kind), variables.join(" "));
            let is_already = writer.is_link_of(&Code::atom("(list end1 end2)", 0), Some(kind)).text;
            let made = format!("ask-turtle end1 [link-and-do {name} {goal} {}]", block(&lines([&taken_over, &rest])));
            format!("ifelse {is_already} [\n{rest}\n] [\nlet [{goal} end2  {kept} (list {variables})]\n{made}\ndie\n]")
        }))
    }

    /// The turtles at the other ends of some kinds of link.
    pub fn neighbours(&mut self, kinds: &[usize], way: Way) -> Set {
        let mut sets = Vec::new();
        for &kind in kinds {
            let places: &[&str] = match way {
                _ if !self.names.breeds[kind].is_directed => &["-linked"],
                Way::Out => &["-linked"],
                Way::In => &["-linking"],
                Way::Both => &["-linked", "-linking"],
            };
            sets.extend(places.iter().map(|place| {
                self.everyone(TURTLE, None).at(place, vec![Code::atom(self.breed_name(kind), 0)])
            }));
        }
        if sets.len() == 1 {
            return sets.remove(0);
        }
        let lists: Vec<Code> = sets.into_iter().map(|set| self.members(set)).collect();
        self.among(TURTLE, u64::MAX, Code::variadic("se", &lists, 0))
    }

    fn own_links(&mut self, breed: Option<usize>, way: Way) -> Set {
        let (directed, mutual): (Vec<usize>, Vec<usize>) =
            self.link_kinds(breed).iter().partition(|&&kind| self.names.breeds[kind].is_directed);
        let here = |breed| self.everyone(LINK, breed).at("-here", Vec::new());
        let leads_right =
            Code::atom(if way == Way::Out { "end1" } else { "end2" }, 0).infix("=", &Code::atom("myself", 0));
        if way == Way::Both || directed.is_empty() {
            return here(breed);
        } else if mutual.is_empty() {
            return here(breed).with(leads_right);
        }
        let mutual =
            mutual.into_iter().map(|kind| self.is_link_of(&Code::atom("(list end1 end2)", 0), Some(kind)));
        here(breed).with(mutual.fold(leads_right, |test, is_mutual| test.infix("or", &is_mutual)))
    }

    /// The link of a set that has a pair of ends, or `nobody`.
    fn link_between(&mut self, breed: Option<usize>, ends: [Code; 2], way: Way) -> Code {
        let set = self.everyone(LINK, breed);
        let is_directed = self.link_kinds(breed).iter().any(|&kind| self.names.breeds[kind].is_directed);
        let names = match way {
            Way::Both if is_directed => Code::call("both-ways", &ends, 0),
            Way::In => Code::list(&[Code::list(&[ends[1].clone(), ends[0].clone()])]),
            _ => Code::list(&[Code::list(&ends)]),
        };
        self.one_of(set.at("-among", vec![names]))
    }

    pub fn link_reporter(&mut self, node: &Node) -> Option<Operand> {
        let (word, way, breed) = (node.name(), Way::of(node.name()), node.breed());
        let turtle = self.everyone(TURTLE, None).member();
        Some(match (word, &node.inputs[..]) {
            (_, []) if word.ends_with("link-neighbors") => {
                Operand::Set(self.neighbours(&self.link_kinds(breed), way))
            }
            (_, []) if word.starts_with("my-") => Operand::Set(self.own_links(breed, way)),
            ("both-ends", _) => Operand::Set(self.among(TURTLE, u64::MAX, Code::atom("(list end1 end2)", 0))),
            ("other-end", _) if self.pass.runner.agent.kinds == TURTLE => {
                let link = self.myself(node);
                Code::call("sum-of-list", &[link], 0).infix("-", &Code::atom("who", 0)).typed(turtle).into()
            }
            ("other-end", _) => Code::atom("other-end", turtle).into(),
            (_, [other]) if word.ends_with("link-neighbor?") => {
                let other = self.value(other);
                match self.link_kinds(breed)[..] {
                    [kind] if way == Way::Out || !self.names.breeds[kind].is_directed => {
                        Code::call("linked?", &[Code::atom(self.breed_name(kind), 0), other], TRUTH).into()
                    }
                    _ => self
                        .link_between(breed, [Code::atom("who", 0), other], way)
                        .infix("!=", &Code::atom("nobody", 0))
                        .into(),
                }
            }
            ("link-with" | "out-link-to" | "in-link-from", [other]) => {
                let other = self.value(other);
                self.link_between(breed, [Code::atom("who", 0), other], way).into()
            }
            ("link", [from, to]) => {
                let ends = [self.value(from), self.value(to)];
                // Without a breed this word finds only the links that have none.
                match (breed, &self.plain_kinds()[..]) {
                    (None, []) => Code::atom("nobody", NOBODY).into(),
                    (None, &[only]) => self.link_between(Some(only), ends, Way::Out).into(),
                    _ => self.link_between(breed, ends, Way::Out).into(),
                }
            }
            _ => return None,
        })
    }
}
