//! The list words that work out a block for each item. The walker does that, and these make the result.

use super::code::Outcome;
pub use super::code::Over;
use super::weights::Weights;
use super::*;
use crate::value::List;
use crate::value::order;
use crate::world::Stream;

impl Over {
    /// What the block must give.
    pub fn block(self) -> Parameter {
        match self {
            Over::Map | Over::SortBy => any("value"),
            Over::Filter => truth("test"),
            Over::PickBy => number("weight"),
        }
    }

    /// The word's result, from what the block has given for each item. Those values have been checked. Their vector
    /// serves as room, and can be used again.
    pub fn finish(self, list: &List, values: &mut Vec<Value>, stream: Stream) -> Outcome {
        match self {
            Over::Map => {}
            Over::Filter => {
                let mut items = list.iter();
                values.retain_mut(|value| {
                    let passing = items.next().filter(|_| matches!(value, Value::Bool(true)));
                    passing.map(|item| *value = item.clone()).is_some()
                });
            }
            Over::SortBy => {
                let mut pairs: Vec<_> = values.drain(..).zip(list.iter()).collect();
                pairs.sort_by(|a, b| order(&a.0, &b.0));
                values.extend(pairs.into_iter().map(|pair| pair.1.clone()));
            }
            Over::PickBy => return Ok(Weights::new(list, values.iter().map(n).collect())?.pick(stream)),
        }
        List::taken_from(values).map(Value::List)
    }
}

const EACH: Parameter = block(":name list");

const fn over(names: &'static [&'static str], inputs: &'static [Parameter], over: Over) -> Word {
    word(names, inputs, Code::Form(Form::Over(over))).ours()
}

pub const WORDS: &[Word] = &[
    over(&["map"], &[EACH, block("value")], Over::Map)
        .help("Makes a new list by calculating the value once for each item, with `:name` set to that item.")
        .example("print map [:x [1 2 3]] [:x * :x]", "[1 4 9]"),
    over(&["filter"], &[EACH, block("test")], Over::Filter)
        .help("A list of the items that pass the test.")
        .example("print filter [:x [1 2 3]] [:x != 2]", "[1 3]"),
    over(&["sort-by"], &[EACH, block("key")], Over::SortBy)
        .help(
            "Calculates a key for each item, and sorts the items by their keys, as `sort` would. Items with equal keys stay in the same order.",
        )
        .example("print sort-by [:w [three one two]] [length :w]", "[one two three]"),
    over(&["pick-by"], &[EACH, block("weight")], Over::PickBy)
        .effects(&[Effect::Draws])
        .help("Picks one item at random. An item with twice the weight is twice as likely.")
        .example("print pick-by [:x [0 7 0]] [:x]", "7"),
];
