//! Sets of agents. Starling has none, but names the members in a query: `VERB-SET[-PLACE][-with]`. A set that is
//! stored becomes the list of its members.

use super::code::*;
use super::facts::Holder;
use super::types::*;
use super::{Runner, Writer};
use crate::netlogo::model::View;
use crate::netlogo::tree::Node;

#[derive(Clone)]
pub struct Set {
    pub kind: Kinds,
    /// As a query spells it.
    name: String,
    pub breeds: u64,
    place: &'static str,
    inputs: Vec<Code>,
    pub tests: Vec<Code>,
    /// Whether it is `other` than the caller.
    is_without_caller: bool,
    /// For the turtles on some patches, the list of those patches.
    ground: Option<Code>,
}

impl Set {
    pub fn at(self, place: &'static str, inputs: Vec<Code>) -> Set {
        Set { place, inputs, ..self }
    }

    pub fn with(mut self, test: Code) -> Set {
        self.tests.push(test);
        self
    }

    pub fn member(&self) -> Type {
        Type::agents(self.kind, self.breeds)
    }

    fn is_everyone(&self) -> bool {
        self.place.is_empty() && self.tests.is_empty() && !self.is_without_caller
    }

    fn is_whole_list(&self) -> bool {
        self.place == "-among" && self.tests.is_empty() && !self.is_without_caller
    }

    fn query(&self, verb: &str) -> Code {
        let word =
            format!("{verb}-{}{}{}", self.name, self.place, if self.tests.is_empty() { "" } else { "-with" });
        let query = Code::call(&word, &self.inputs, 0);
        Code::joined("and", self.tests.clone()).map_or(query.clone(), |test| query.with_block(&test.text, 0))
    }
}

/// A set of agents stays a description until it is known what is wanted of it.
pub enum Operand {
    Set(Set),
    Value(Code),
}

impl From<Code> for Operand {
    fn from(value: Code) -> Operand {
        Operand::Value(value)
    }
}

impl Writer<'_> {
    /// A bit for each breed of a kind of agent.
    pub fn breeds_of_kind(&self, kind: Kinds) -> u64 {
        match kind {
            LINK => self.facts.read(Holder::LinkKinds).breeds,
            _ => (0..)
                .zip(&self.names.breeds)
                .filter(|each| Kinds::from(each.1.kind) == kind)
                .map(|each| 1 << each.0)
                .sum(),
        }
    }

    /// All agents of a kind, or of one of its breeds.
    pub fn everyone(&self, kind: Kinds, breed: Option<usize>) -> Set {
        let all = match kind {
            TURTLE => "turtles",
            PATCH => "patches",
            _ => "links",
        };
        Set {
            kind,
            name: breed.map_or_else(|| all.into(), |breed| self.breed_name(breed)),
            breeds: breed.map_or_else(|| self.breeds_of_kind(kind), |breed| 1 << breed),
            place: "",
            inputs: Vec::new(),
            tests: Vec::new(),
            is_without_caller: false,
            ground: None,
        }
    }

    /// The living agents that a list names. Two links of different kinds have one name, so a known kind is given.
    pub fn among(&self, kind: Kinds, breeds: u64, list: Code) -> Set {
        let breeds = breeds & self.breeds_of_kind(kind);
        let only =
            Some(breeds.trailing_zeros() as usize).filter(|_| kind == LINK && breeds.is_power_of_two());
        Set { breeds, ..self.everyone(kind, only).at("-among", vec![list]) }
    }

    /// Writes code that the members of a set run or work out, and tells whether it changes anything.
    pub fn as_others<T>(
        &mut self,
        agent: Type,
        is_query: bool,
        write: impl FnOnce(&mut Self) -> T,
    ) -> (T, bool) {
        let own = self.pass.runner.clone();
        let asking_link = own.own_link.clone();
        self.pass.runner = Runner {
            agent,
            asker: own.agent.clone(),
            asking_link,
            own_link: None,
            is_at_end: !is_query,
            is_asked: true,
        };
        let before = std::mem::take(&mut self.pass.changes);
        let written = write(self);
        self.pass.runner = own;
        let changes = self.pass.changes;
        self.pass.changes |= before;
        (written, changes)
    }

    /// Whether the agent at hand may be among the members, if nothing left it out.
    fn may_hold_caller(&self, set: &Set) -> bool {
        let caller = &self.pass.runner.agent;
        let breeds = caller.breeds | self.facts.read(Holder::NewBreeds).breeds;
        caller.may_be(set.kind)
            && (set.kind == PATCH || breeds & set.breeds != 0)
            && !matches!(set.place, "-around" | "-beside" | "-linked" | "-linking")
    }

    /// Whether a verb that chooses one member could choose wrongly, since Starling's leave out the caller.
    pub fn choice_needs_caller(&self, set: &Set) -> bool {
        !set.is_without_caller && self.may_hold_caller(set)
    }

    /// A query up to its verb's block, with just the members that NetLogo's set has.
    pub fn query(&mut self, verb: &str, mut set: Set) -> Code {
        // Counting patch by patch makes no list, but a patch then asks the test, so `myself` would be lost.
        let needs_asker = set.is_without_caller || (!set.tests.is_empty() && self.uses("myself"));
        if let Some(ground) = set.ground.take().filter(|_| verb == "count" && !needs_asker) {
            let patches = self.everyone(PATCH, None).at("-among", vec![ground]);
            return patches.query("sum-of").with_block(&set.at("-here", Vec::new()).query(verb).text, 0);
        }
        let is_near = matches!(set.place, "-within" | "-in-cone");
        if !self.may_hold_caller(&set) || verb.ends_with("one-of") {
            return set.query(verb);
        } else if is_near && !set.is_without_caller {
            let others = Set { tests: Vec::new(), ..set.clone() }.query("list-of");
            let own = if set.kind == PATCH { "patch-here" } else { "who" };
            if self.pass.runner.agent.kinds != set.kind && set.kind == TURTLE {
                // Only a turtle is a member of its own circle, but a patch runs this too.
                let own = Code::phrase("list-of-turtles-here-with [who = myself]", 0);
                return set.at("-among", vec![Code::variadic("se", &[own, others], 0)]).query(verb);
            }
            if verb == "count" && set.tests.is_empty() && set.name == "turtles" {
                return set.query(verb).plus(1.0);
            } else if set.kind == PATCH && self.pass.runner.agent.kinds != PATCH {
                let is_near = Code::atom("offset-length", 0).infix("<=", &set.inputs[0]);
                return Set { tests: [vec![is_near], set.tests.clone()].concat(), ..set.at("", Vec::new()) }
                    .query(verb);
            }
            set = set.at("-among", vec![Code::call("fput", &[Code::atom(own, 0), others], 0)]);
        } else if set.is_without_caller && !is_near {
            let is_surely_member = set.name == "turtles" && self.pass.runner.agent.kinds == TURTLE;
            match set.kind {
                TURTLE
                    if verb == "count"
                        && is_surely_member
                        && set.tests.is_empty()
                        && matches!(set.place, "" | "-here") =>
                {
                    return set.query(verb).plus(-1.0);
                }
                TURTLE => set.tests.insert(0, Code::atom("who", 0).infix("!=", &Code::atom("myself", 0))),
                PATCH => set.tests.insert(0, Code::atom("offset-length", 0).infix(">", &Code::number(0.0))),
                _ => {
                    let others =
                        Code::call("remove", &[Code::atom("(list end1 end2)", 0), set.query("list-of")], 0);
                    set = self.among(LINK, set.breeds, others);
                }
            }
        }
        set.query(verb)
    }

    /// The members as a list, which is how a set is stored.
    pub fn members(&mut self, set: Set) -> Code {
        let value_type = Type::set_of(set.kind, set.breeds);
        match &set.inputs[..] {
            [list] if set.place == "-among" && list.text == "[]" => list.clone().typed(value_type),
            // Patches never die, so a set of them that was stored is still the list of its members.
            [list] if set.kind == PATCH && set.is_whole_list() && list.value_type.is_only(SET) => {
                list.clone().typed(value_type)
            }
            _ => self.query("list-of", set).typed(value_type),
        }
    }

    /// A whole breed is stored as its number, and so grows and shrinks as it does in NetLogo.
    pub fn breed_value(&self, set: &Set) -> Option<Code> {
        let text = if set.name == "turtles" { "0" } else { &set.name };
        (set.kind == TURTLE && set.is_everyone()).then(|| Code::atom(text, Type::agents(BREED, set.breeds)))
    }

    /// The one kind among some that a block suits, if there is just one. Without any, it is guessed in the end.
    pub fn kind_for(&self, kinds: Kinds, block: Option<&Node>) -> Option<Kinds> {
        let suited = block.map_or(AGENT, |block| Kinds::from(self.callers_of(block)) & AGENT);
        let guess = (kinds == 0 && self.may_guess && suited != 0).then(|| 1 << suited.trailing_zeros());
        [kinds, kinds & suited].into_iter().find(|kinds| kinds.is_power_of_two()).or(guess)
    }

    /// A stored set, or a single agent, as a set.
    pub fn set_from(&mut self, node: &Node, operand: Operand, block: Option<&Node>) -> Option<Set> {
        let value = match operand {
            Operand::Set(set) => return Some(set),
            Operand::Value(value) => value,
        };
        let value_type = value.value_type.clone();
        let kinds = value_type.member_kinds() | (value_type.kinds & AGENT);
        let Some(kind) = self.kind_for(kinds, block) else {
            if kinds != 0 {
                self.cannot_translate(node, "a set that can hold several kinds of agent");
            }
            return None;
        };
        let list = match (kind, value_type.may_be(BREED), value_type.may_be(kind)) {
            (TURTLE, true, _) => Code::call("members-of", &[value], 0),
            (_, _, true) if !value_type.may_be(SET) => Code::list(&[value]),
            (TURTLE, _, true) => Code::variadic("se", &[value], 0),
            (_, _, true) => Code::call("pairs-in", &[value], 0),
            _ => value,
        };
        Some(self.among(kind, if kinds == 0 { u64::MAX } else { value_type.breeds }, list))
    }

    pub fn set_of(&mut self, node: &Node, block: Option<&Node>) -> Option<Set> {
        let operand = self.operand(node);
        self.set_from(node, operand, block)
    }

    pub fn count(&mut self, node: &Node) -> Code {
        let set = self.set_of(node, None);
        set.map_or_else(Code::unknown, |set| self.query("count", set)).typed(WHOLE)
    }

    /// The value of a block for each member, in a list. A block that changes anything has to be asked for.
    pub fn values_over(&mut self, set: Set, value: Code, changes: bool) -> Code {
        let value_type = value.value_type.clone().listed();
        if !changes {
            return self.query("values-of", set).with_block(&value.text, value_type);
        }
        let (asked, values) =
            (self.query("ask", set).text, self.scoped(|writer| writer.new_local("values", Type::default())));
        let add = Code::call("lput", &[value, values.clone()], 0).text;
        self.lift(
            "values",
            &[],
            &format!("let [{0} []]\n{asked} [set {0} {add}]\noutput {0}", values.text),
            value_type,
        )
    }

    /// `[value member]` for each member.
    pub fn ranked(&mut self, set: Set, value: Code, changes: bool) -> Code {
        let member = self.own_name(set.kind).typed(set.member());
        self.values_over(set, Code::list(&[value, member]), changes)
    }

    pub fn set_reporter(&mut self, node: &Node) -> Option<Operand> {
        let turtles = self.everyone(TURTLE, node.breed().filter(|_| node.name().starts_with("turtles")));
        let patches = self.everyone(PATCH, None);
        let nothing = || Code::atom("[]", 0);
        let set = match (node.name(), &node.inputs[..]) {
            ("turtles", _) => Some(turtles),
            ("patches", _) => Some(patches),
            ("links", _) => Some(self.everyone(LINK, node.breed())),
            ("turtles-here", _) => Some(turtles.at("-here", Vec::new())),
            ("turtles-at", offset) => Some(turtles.at("-at", self.values(offset))),
            ("turtles-on", [ground]) => self.turtles_on(turtles, ground),
            ("neighbors", _) => Some(patches.at("-around", vec![Code::number(1.0)])),
            ("neighbors4", _) => Some(patches.at("-beside", Vec::new())),
            ("no-turtles", _) => Some(self.among(TURTLE, 0, nothing())),
            ("no-patches", _) => Some(self.among(PATCH, 0, nothing())),
            ("no-links", _) => Some(self.among(LINK, 0, nothing())),
            ("turtle-set", parts) => Some(self.gathered(TURTLE, parts)),
            ("patch-set", parts) => Some(self.gathered(PATCH, parts)),
            ("link-set", parts) => Some(self.gathered(LINK, parts)),
            ("other", [set]) => self.set_of(set, None).map(|set| Set { is_without_caller: true, ..set }),
            ("with", [set, test]) => self.set_of(set, Some(test)).map(|set| self.passing(set, test)),
            ("in-radius" | "in-cone", [set, reach @ ..]) => {
                self.set_of(set, None).map(|set| self.near(set, reach))
            }
            ("at-points", [set, points]) => self.set_of(set, None).map(|set| {
                let mut ground = Code::call("patches-at-points", &[self.value(points)], 0);
                if set.kind == TURTLE {
                    ground = Code::call("turtles-on-all", &[ground], 0);
                }
                self.narrowed(set, ground)
            }),
            ("who-are-not", [set, others]) => {
                self.set_of(set, None).zip(self.set_of(others, None)).map(|(set, others)| {
                    let (kind, breeds, both) =
                        (set.kind, set.breeds, [self.members(set), self.members(others)]);
                    self.among(kind, breeds, Code::call("all-but", &both, 0))
                })
            }
            ("with-max" | "with-min", [set, value]) => self.best(node.name(), None, set, value),
            ("min-n-of" | "max-n-of", [count, set, value]) => self.best(node.name(), Some(count), set, value),
            ("n-of", [count, from]) => {
                let count = self.value(count);
                match self.operand(from) {
                    Operand::Value(list) if !list.value_type.may_be(SET) => {
                        return Some(
                            Code::call("n-of", &[count, list.clone()], list.value_type.part()).into(),
                        );
                    }
                    operand => self.set_from(from, operand, None).map(|set| {
                        let (kind, breeds, all) = (set.kind, set.breeds, self.members(set));
                        self.among(kind, breeds, Code::call("n-of", &[count, all], 0))
                    }),
                }
            }
            _ => return None,
        };
        Some(set.map_or_else(|| Code::unknown().into(), Operand::Set))
    }

    fn passing(&mut self, set: Set, test: &Node) -> Set {
        let (test, changes) = self.as_others(set.member(), true, |writer| writer.value(test));
        if !changes {
            return set.with(test);
        }
        let (kind, breeds, tested) = (set.kind, set.breeds, self.ranked(set, test, true));
        self.among(kind, breeds, Code::call("those-that-pass", &[tested], 0))
    }

    /// Those of a set that a list names too.
    fn narrowed(&mut self, set: Set, list: Code) -> Set {
        if set.place.is_empty() {
            return set.at("-among", vec![list]);
        }
        let (kind, breeds, members) = (set.kind, set.breeds, self.members(set));
        self.among(kind, breeds, Code::call("in-both", &[members, list], 0))
    }

    fn near(&mut self, set: Set, reach: &[Node]) -> Set {
        let View { ranges, wraps, .. } = self.model.view;
        let half_world =
            ranges.map(|[least, most]| (most - least + 1.0) / 2.0).into_iter().fold(f64::MAX, f64::min);
        let is_short = || {
            !self.uses("resize-world") && self.bounds(&reach[0], 1).is_some_and(|[_, most]| most < half_world)
        };
        if reach.len() == 2 && wraps.contains(&true) && !is_short() {
            let laps = Code::atom(format!("[{} {}]", u8::from(wraps[0]), u8::from(wraps[1])), 0);
            let word = if set.kind == PATCH { "patches-in-long-cone" } else { "turtles-in-long-cone" };
            let seen = Code::call(word, &[self.values(reach), vec![laps]].concat(), 0);
            return self.narrowed(set, seen);
        }
        let (place, reach) = (if reach.len() == 1 { "-within" } else { "-in-cone" }, self.values(reach));
        if set.place.is_empty() {
            return set.at(place, reach);
        }
        let near = self.members(self.everyone(set.kind, None).at(place, reach));
        self.narrowed(set, near)
    }

    fn turtles_on(&mut self, turtles: Set, ground: &Node) -> Option<Set> {
        let ground = match self.operand(ground) {
            Operand::Set(patches)
                if matches!(patches.place, "-around" | "-beside") && patches.tests.is_empty() =>
            {
                return Some(turtles.at(patches.place, patches.inputs));
            }
            Operand::Value(patch) if patch.value_type.is_only(PATCH | NOBODY) => {
                return Some(turtles.at("-on", vec![patch]));
            }
            operand => self.set_from(ground, operand, None)?,
        };
        let patches = match ground.kind {
            PATCH => self.members(ground),
            _ => self.query("values-of", ground).with_block("patch-here", 0),
        };
        let listed = Code::call("turtles-on-all", std::slice::from_ref(&patches), 0);
        Some(Set { ground: Some(patches), ..turtles.at("-among", vec![listed]) })
    }

    /// `turtle-set` and its like take agents, sets, and lists of those to any depth.
    fn gathered(&mut self, kind: Kinds, parts: &[Node]) -> Set {
        let (mut lists, mut breeds) = (Vec::new(), 0);
        for part in parts {
            let value = match self.operand(part) {
                Operand::Set(set) => self.members(set),
                Operand::Value(value) => value,
            };
            let levels = std::iter::successors(Some(value.value_type.clone()), |level| {
                level.may_be(LIST).then(|| level.item())
            });
            let levels: Vec<Type> = levels.take(5).collect();
            breeds |= Type::union(&levels).breeds;
            lists.push(match &levels[..] {
                [one] if one.may_be(BREED) => Code::call("members-of", &[value], 0),
                [one] if !one.may_be(SET) && kind != TURTLE => Code::list(&[value]),
                [one] if kind == TURTLE || !one.may_be(AGENT) => value,
                [outer, inner] if outer.is_only(LIST) && !inner.may_be(SET) => value,
                _ => Code::call(if kind == TURTLE { "numbers-in" } else { "pairs-in" }, &[value], 0),
            });
        }
        let is_one_list = matches!(&lists[..], [only] if !only.value_type.may_be(AGENT | NOBODY));
        let list = if is_one_list { lists.remove(0) } else { Code::variadic("se", &lists, 0) };
        self.among(kind, breeds, list)
    }

    /// The members with the least or the greatest values: so many of them, or all that tie for the first place.
    fn best(&mut self, word: &str, count: Option<&Node>, set: &Node, value: &Node) -> Option<Set> {
        let count = count.map(|count| self.value(count));
        let set = self.set_of(set, Some(value))?;
        let (value, changes) = self.as_others(set.member(), true, |writer| writer.value(value));
        let (kind, breeds, ranked) = (set.kind, set.breeds, self.ranked(set, value, changes));
        Some(self.among(
            kind,
            breeds,
            Code::call(word, &count.into_iter().chain([ranked]).collect::<Vec<_>>(), 0),
        ))
    }

    /// One member at random. Starling's own word would never choose the caller.
    pub fn one_of(&mut self, set: Set) -> Code {
        let value_type = set.member().or(&NOBODY.into());
        if !self.choice_needs_caller(&set) {
            return self.query("one-of", set).typed(value_type);
        } else if set.is_everyone() && set.name == "turtles" && self.pass.runner.agent.kinds == TURTLE {
            // This draws without listing all turtles.
            return Code::atom("any-turtle", value_type);
        }
        Code::call("pick-or-nobody", &[self.members(set)], value_type)
    }
}
