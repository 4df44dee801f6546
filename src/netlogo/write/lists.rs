//! Lists and strings. NetLogo counts their items from 0, and Starling from 1.

use super::Writer;
use super::code::*;
use super::sets::Operand;
use super::types::*;
use crate::netlogo::tree::Node;

impl Writer<'_> {
    /// A place in a list, counted from 0. NetLogo drops a fraction.
    fn offset(&mut self, node: &Node) -> Code {
        match self.value(node) {
            Code { number: Some(number), .. } => Code::number(number.trunc()),
            offset if offset.value_type.may_be(FRACTION) => Code::call("int", &[offset], WHOLE),
            offset => offset,
        }
    }

    /// The same counted from 1.
    pub fn place(&mut self, node: &Node) -> Code {
        match (node.name(), &node.inputs[..]) {
            ("-", [whole, less]) if less.number() == Some(1.0) => {
                let whole = self.value(whole);
                if whole.value_type.may_be(FRACTION) {
                    Code::call("int", &[whole.plus(-1.0)], WHOLE).plus(1.0)
                } else {
                    whole
                }
            }
            _ => self.offset(node).plus(1.0),
        }
    }

    /// A list, or the members of a set as one.
    pub fn list_or_members(&mut self, node: &Node, operand: Operand) -> Code {
        match operand {
            Operand::Value(list) if !list.value_type.may_be(SET) || list.value_type.may_be(LIST) => list,
            operand => self.set_from(node, operand, None).map_or_else(Code::unknown, |set| {
                let value_type = set.member().listed();
                self.members(set).typed(value_type)
            }),
        }
    }

    pub fn any_order(&mut self, node: &Node) -> Code {
        let operand = self.unordered(node);
        self.list_or_members(node, operand)
    }

    pub fn list_reporter(&mut self, node: &Node) -> Option<Code> {
        let word = node.name();
        Some(match (word, &node.inputs[..]) {
            ("list", items) => Code::list(&self.values(items)),
            ("sentence", parts) => {
                let parts = self.values(parts);
                let spliced = |part: &Code| {
                    part.value_type.clone().without(LIST).or(&part.value_type.clone().without(!LIST).item())
                };
                let value_type = Type::union(&parts.iter().map(spliced).collect::<Vec<_>>()).listed();
                // These are lists only in Starling, and must stay whole.
                let is_one_item = |part: &Code| {
                    part.value_type.may_be(PATCH | LINK | SET | MUTABLE | LAMBDA)
                        && !part.value_type.may_be(LIST)
                };
                let parts: Vec<Code> = parts
                    .into_iter()
                    .map(|part| if is_one_item(&part) { Code::list(&[part]) } else { part })
                    .collect();
                Code::variadic("se", &parts, value_type)
            }
            ("word", parts) => {
                let parts: Vec<Code> = parts.iter().map(|part| self.printed(part)).collect();
                let value_type =
                    parts.iter().map(|part| part.value_type.clone()).reduce(|all, next| all.joined(&next));
                Code::variadic(
                    "word",
                    &parts,
                    Type::text("").joined(&value_type.unwrap_or_else(|| Type::text(""))),
                )
            }
            ("range", ends @ ([_] | [_, _] | [_, _, _])) => {
                let mut ends = self.values(ends);
                let value_type = Type::from(
                    WHOLE | (Type::union(ends.iter().map(|end| &end.value_type)).kinds & FRACTION),
                )
                .listed();
                ends.splice(..0, (ends.len() == 1).then(|| Code::number(0.0)));
                Code::call(if ends.len() == 3 { "range-by" } else { "range" }, &ends, value_type)
            }
            ("item", [place, list]) => {
                let (place, list) = (self.place(place), self.value(list));
                let fixed = place.number.map(|place| list.value_type.item_at((place - 1.0) as usize));
                let value_type = fixed.unwrap_or_else(|| list.value_type.item());
                Code::call("item", &[place, list], value_type)
            }
            ("fput" | "lput", [item, list]) => {
                let [item, list] = [self.value(item), self.value(list)];
                let value_type = list.value_type.clone().or(&item.value_type.clone().listed());
                Code::call(word, &[item, list], value_type)
            }
            ("remove-item" | "replace-item" | "insert-item", [place, rest @ ..]) => {
                let inputs = [vec![self.place(place)], self.values(rest)].concat();
                let added = inputs
                    .get(2)
                    .filter(|_| inputs[1].value_type.may_be(LIST))
                    .map(|item| item.value_type.clone().listed());
                Code::call(word, &inputs, inputs[1].value_type.part().or(&added.unwrap_or_default()))
            }
            ("sublist", [list, start, end]) => {
                let list = self.value(list);
                let value_type = list.value_type.part();
                Code::call(word, &[self.place(start), self.offset(end), list], value_type)
            }
            ("member?" | "remove", [item, list]) => {
                let list = if word == "remove" { self.value(list) } else { self.any_order(list) };
                let (item, items) = (self.value(item), list.value_type.item());
                let value_type = if word == "remove" { list.value_type.part() } else { TRUTH.into() };
                if item.value_type.kinds == NOBODY && items.may_be(TURTLE) {
                    // The dead in a list are `nobody` too.
                    Code::call(
                        if word == "remove" { "without-nobody" } else { "holds-nobody?" },
                        &[list],
                        value_type,
                    )
                } else if word == "member?" && !items.may_be(TEXT) && item.value_type.never_equals(&items) {
                    Code::atom("false", TRUTH)
                } else {
                    Code::call(word, &[item, list], value_type)
                }
            }
            ("position", inputs) => Code::call("position-from-0", &self.values(inputs), WHOLE | TRUTH),
            ("sum" | "mean" | "median" | "min" | "max" | "variance" | "standard-deviation", [list]) => {
                self.summary(word, list)
            }
            ("modes", [list]) => {
                let list = self.any_order(list);
                Code::call(word, std::slice::from_ref(&list), list.value_type.part())
            }
            ("sort", [list]) => match self.unordered(list) {
                Operand::Value(list)
                    if list.value_type.item().is_only(PATCH | NOBODY) && !list.value_type.may_be(SET) =>
                {
                    Code::call("sort-patches", std::slice::from_ref(&list), list.value_type.part())
                }
                Operand::Value(list) if !list.value_type.may_be(SET) => {
                    let items = list.value_type.item();
                    let is_mixed = items.may_be(TRUTH | LIST) || (items.may_be(TEXT) && items.may_be(NUMBER));
                    Code::call(
                        if is_mixed { "sort-mixed" } else { word },
                        std::slice::from_ref(&list),
                        list.value_type.part(),
                    )
                }
                // The members of a set are listed in NetLogo's order for them.
                operand => self.list_or_members(list, operand),
            },
            ("map", [lambda, lists @ ..]) => {
                let (is_in_place, lists) = (Self::can_read_in_place(lambda, lists), self.values(lists));
                self.over("map", lambda, lists, is_in_place)
            }
            ("filter", [lambda, list]) => {
                let list = self.value(list);
                self.over("filter", lambda, vec![list], false)
            }
            ("n-values", [count, lambda]) => {
                let places =
                    Code::call("range", &[Code::number(0.0), self.offset(count)], Type::from(WHOLE).listed());
                self.over("map", lambda, vec![places], false)
            }
            ("reduce", [lambda, list]) => self.reduce(lambda, list),
            ("sort-by", [lambda, list]) => self.sort_by(lambda, list),
            _ => return None,
        })
    }

    fn summary(&mut self, word: &str, list: &Node) -> Code {
        let ours = match word {
            "mean" => "average",
            "standard-deviation" => "sdev",
            same => same,
        };
        let (summary, items) = match (list.name(), &list.inputs[..]) {
            ("list", [a, b]) if matches!(word, "min" | "max") => {
                let both = [self.value(a), self.value(b)];
                (Code::call(word, &both, 0), both[0].value_type.clone().or(&both[1].value_type))
            }
            (name, inputs) => {
                let (values, is_list) = match (name, inputs) {
                    ("of", [block, agents]) => self.of(block, agents, Some(&format!("{ours}-of"))),
                    _ => (self.value(list), Some(LIST)),
                };
                let has_others = is_list.is_some() && values.value_type.item().may_be(TRUTH | TEXT);
                let values = if has_others {
                    Code::call("numbers-among", &[values], Type::from(FRACTION).listed())
                } else {
                    values
                };
                match is_list {
                    Some(_) => (
                        Code::call(&format!("{ours}-of-list"), std::slice::from_ref(&values), 0),
                        values.value_type.item(),
                    ),
                    None => (values.clone(), values.value_type),
                }
            }
        };
        summary.typed(if matches!(word, "sum" | "min" | "max") && !items.may_be(FRACTION) {
            WHOLE
        } else {
            FRACTION
        })
    }
}
