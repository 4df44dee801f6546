//! The table, array, rnd, csv and nw extensions, on Starling's own words.
//!
//! A table becomes a dictionary and an array a list. Those are values, where NetLogo's are shared and changed in
//! place. So a change becomes a `set` of the variable that holds one, and a copy that could go stale is refused.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder, Place};
use super::links::Way;
use super::types::*;
use crate::netlogo::tree::Node;

const SHARED: &str =
    "a table or an array that is changed while another variable, an input or a list also holds it";

fn mutable(items: Type) -> Type {
    Type { kinds: MUTABLE, ..items.listed() }
}

fn cell(table: &Code) -> Type {
    table.value_type.item().item()
}

impl Writer<'_> {
    /// Refuses to store a table or an array under a second name, if it is changed under either.
    pub fn check_copy(&mut self, value: &Node, target: Option<Place>) {
        let source = if value.name() == "of" { &value.inputs[0].inputs[0] } else { value };
        let is_changed = |place: Option<Place>| {
            place.is_some_and(|place| self.facts.is_changed_after(place, value.span.start))
        };
        let is_new =
            !matches!(source.name(), "" | "item" | "first" | "last" | "table:get" | "array:item" | "one-of")
                || matches!(source.kind, crate::netlogo::tree::Kind::Call(_));
        // A local that has been filled is handed on to a variable, and is then out of use.
        let is_handed_on =
            matches!((self.place_of(source), target), (Some(Place::Local(_)), Some(Place::Variable(_))));
        let is_shared = is_changed(self.place_of(source)) || (is_changed(target) && !is_handed_on);
        if is_shared && !is_new && source.number().is_none() {
            self.cannot_translate(source, SHARED);
        }
    }

    /// Refuses to put a table or an array that is changed into a list, into another table or into a child.
    pub fn check_sharing(&mut self, node: &Node) {
        let is_changed = |place| self.facts.is_changed_after(place, node.span.start);
        let held = match node.name() {
            "list" | "sentence" | "fput" | "lput" => &node.inputs[..],
            "table:put" | "array:set" | "replace-item" | "insert-item" => &node.inputs[2..],
            "hatch" => {
                let is_set_anew = |variable| {
                    node.inputs[1]
                        .inputs
                        .iter()
                        .any(|set| set.name() == "set" && set.inputs[0].variable() == Some(variable))
                };
                let is_inherited = |variable: usize| {
                    Kinds::from(self.names.variables[variable].owners) == TURTLE && !is_set_anew(variable)
                };
                if (0..self.names.variables.len())
                    .any(|variable| is_changed(Place::Variable(variable)) && is_inherited(variable))
                {
                    self.cannot_translate(node, "a table or an array that a child shares with its parent; `set` it anew in the block of `hatch`");
                }
                return;
            }
            _ => return,
        };
        if let Some(shared) = held.iter().find(|input| self.place_of(input).is_some_and(is_changed)) {
            self.cannot_translate(shared, SHARED);
        }
    }

    pub fn extension_command(&mut self, node: &Node) -> Option<String> {
        if let ("nw:set-context", [turtles, links]) = (node.name(), &node.inputs[..]) {
            if turtles.name() != "turtles" || links.name() != "links" {
                return Some(self.cannot_translate(node, "a network that is not made of whole breeds").text);
            }
            self.facts.store(Holder::Network, &self.everyone(LINK, links.breed()).member());
            return Some(String::new());
        }
        let [target, rest @ ..] = &node.inputs[..] else { return None };
        let held = self.value(target);
        let changed = match (node.name(), rest) {
            ("table:put", [key, value]) => {
                let [key, value] = [self.value(key), self.value(value)];
                let value_type = mutable(key.value_type.clone().or(&value.value_type).listed());
                Code::call("put", &[key, value, held], value_type)
            }
            ("table:remove", [key]) => Code::call("without", &[self.value(key), held], MUTABLE),
            ("table:clear", _) => Code::atom("[]", MUTABLE),
            ("array:set", [place, value]) => {
                let [place, value] = [self.place(place), self.value(value)];
                let value_type = mutable(value.value_type.clone());
                Code::call("replace-item", &[place, held, value], value_type)
            }
            _ => return None,
        };
        let Some(place) = self.place_of(target) else {
            return Some(self.cannot_translate(target, SHARED).text);
        };
        self.facts.learn(Fact::ChangesInPlace(place, node.word.start));
        Some(self.assign(target, changed))
    }

    pub fn extension_reporter(&mut self, node: &Node) -> Option<Code> {
        let word = node.name();
        if word.starts_with("rnd:") {
            return self.weighted(node);
        } else if word.starts_with("nw:") {
            return self.network_reporter(node);
        } else if let ("csv:from-file", [name]) = (word, &node.inputs[..]) {
            return Some(self.data(name));
        } else if let ("array:item", [array, place]) = (word, &node.inputs[..]) {
            let array = self.value(array);
            return Some(Code::call("item", &[self.place(place), array.clone()], array.value_type.item()));
        } else if matches!(word, "table:keys" | "table:values" | "table:to-list") {
            self.note(node.word, "a table lists its entries in the order of their keys, and not in the order in which they were put");
        }
        Some(match (word, &self.values(&node.inputs)[..]) {
            ("table:make", _) => Code::atom("[]", MUTABLE),
            ("table:from-list", [pairs]) => {
                Code::call("dictionary-of", std::slice::from_ref(pairs), mutable(pairs.value_type.item()))
            }
            ("table:counts", [list]) => Code::call(
                "counts-of",
                std::slice::from_ref(list),
                mutable(list.value_type.item().or(&WHOLE.into()).listed()),
            ),
            ("table:get", [table, key]) => Code::call("get", &[key.clone(), table.clone()], cell(table)),
            ("table:get-or-default", inputs @ [table, _, default]) => {
                Code::call("get-or-default", inputs, cell(table).or(&default.value_type))
            }
            ("table:keys", [table]) => {
                Code::each("map", ":entry", table, &Code::phrase("first :entry", 0), cell(table).listed())
            }
            ("table:values", [table]) => {
                Code::each("map", ":entry", table, &Code::phrase("last :entry", 0), cell(table).listed())
            }
            ("table:to-list" | "array:to-list", [held]) => {
                held.clone().typed(held.value_type.item().listed())
            }
            ("array:from-list", [list]) => list.clone().typed(mutable(list.value_type.item())),
            ("csv:from-row", row) => {
                Code::call("csv-cells", row, Type::from(FRACTION | TEXT | TRUTH).listed())
            }
            _ => return None,
        })
    }

    fn weighted(&mut self, node: &Node) -> Option<Code> {
        let [count @ .., from, weight] = &node.inputs[..] else { return None };
        let count = self.values(count);
        let is_list = node.name().contains("-list");
        let (weighed, item) = if is_list {
            let list = self.value(from);
            if count.is_empty() {
                return Some(self.over("pick-by", weight, vec![list], false));
            }
            let item = list.value_type.item();
            let local = self.scoped(|writer| writer.new_local("items", list.value_type.clone()));
            let weights = self.over("map", weight, vec![local.clone()], false);
            let body = format!("output rows-of (list {} {})", weights.closed(), local.text);
            (self.lift("weights", &[(&local, &list)], &body, 0), item)
        } else {
            let Some(set) = self.set_of(from, Some(weight)) else { return Some(Code::unknown()) };
            let (item, (weight, changes)) =
                (set.member(), self.as_others(set.member(), true, |writer| writer.value(weight)));
            (self.ranked(set, weight, changes), item)
        };
        let inputs = [count, vec![weighed]].concat();
        Some(match inputs.len() {
            1 => Code::call("weighted-one-of", &inputs, item.or(&NOBODY.into())),
            _ if node.name().ends_with("repeats") => {
                Code::call("weighted-n-of-with-repeats", &inputs, item.listed())
            }
            _ if is_list => Code::call("weighted-n-of", &inputs, item.listed()),
            _ => Code::call("weighted-n-of", &inputs, Type::set_of(item.kinds, item.breeds)),
        })
    }

    fn network_reporter(&mut self, node: &Node) -> Option<Code> {
        let chosen = self.facts.read(Holder::Network).breeds;
        let kinds: Vec<usize> = self
            .link_kinds(None)
            .into_iter()
            .filter(|kind| chosen == 0 || chosen & (1 << kind) != 0)
            .collect();
        let [kind] = kinds[..] else {
            return Some(self.cannot_translate(node, "a network that has not just one breed of links"));
        };
        let (name, turtle) = (Code::atom(self.breed_name(kind), 0), self.everyone(TURTLE, None).member());
        let turtles = Type::set_of(TURTLE, turtle.breeds);
        if let ("nw:turtles-on-weighted-path-to", [goal, weight]) = (node.name(), &node.inputs[..]) {
            let weight =
                weight.variable().or_else(|| self.names.variable_named(&weight.text()?.to_lowercase()))?;
            let weight = Code::atom(authors(&self.names.variables[weight].name), 0);
            return Some(Code::call("path-by", &[name, weight, self.value(goal)], turtle.listed()));
        }
        let inputs = [vec![name], self.values(&node.inputs)].concat();
        Some(match node.name() {
            "nw:distance-to" => Code::call("links-to", &inputs, WHOLE | TRUTH),
            "nw:turtles-on-path-to" => Code::call("path-to", &inputs, turtle.listed()),
            "nw:path-to" => Code::call("links-on-path-to", &inputs, Type::agents(LINK, 1 << kind).listed()),
            "nw:turtles-in-radius" => {
                Code::phrase(format!("sort fput who {}", Code::call("reachable", &inputs, 0).text), turtles)
            }
            "nw:closeness-centrality" => Code::call("closeness-centrality", &inputs, FRACTION),
            "nw:mean-path-length" => Code::call("mean-path-length", &inputs, FRACTION | TRUTH),
            _ if self.names.breeds[kind].is_directed => return None,
            "nw:clustering-coefficient" => {
                let neighbours = self.neighbours(&kinds, Way::Both);
                Code::call("clustering-among", &[inputs[0].clone(), self.members(neighbours)], FRACTION)
            }
            _ => Code::call("components-of", &inputs, turtles.listed()),
        })
    }
}
