//! Dictionaries, which are lists of `[key value]` pairs in the order of their keys.

use super::code::{Outcome, pure};
use super::lists::items;
use super::*;
use crate::value::Dictionary;

const LOOKUP: &[Parameter] = &[any("key"), list("dictionary")];

fn dictionary<'a>(word: &str, list: &'a Value) -> Result<Dictionary<'a>, Message> {
    Dictionary::new(items(list)).map_err(|item| {
        Message::new(format!("`{word}` needs a dictionary, but this list holds {}", item.described()))
            .hint("a dictionary is a list of `[key value]` pairs, and `[]` is an empty one")
    })
}

fn get(inputs: &[Value]) -> Outcome {
    dictionary("get", &inputs[1])?.get(&inputs[0]).cloned().ok_or_else(|| {
        Message::new(format!("{} is not a key in this dictionary", inputs[0].described()))
            .hint("test it with `has?` first")
    })
}

pub const WORDS: &[Word] = &[
    word(&["put"], &[any("key"), any("value"), list("dictionary")], pure(|inputs| {
        dictionary("put", &inputs[2])?.with(&inputs[0], &inputs[1]).map(Value::List)
    }))
        .ours()
        .gives(Reports::WithEntry)
        .help("A copy of the dictionary, with this value stored under the key. A dictionary is a list of `[key value]` pairs, sorted by key. Start with `[]`, the empty dictionary.")
        .example("print put 7 \"bo\" put 9 \"cy\" []", "[[7 bo] [9 cy]]"),
    word(&["get"], LOOKUP, pure(get))
        .ours()
        .gives(Reports::EntryValue)
        .help("The key's value in the dictionary. It is an error if the key is not there.")
        .example("print get \"figs\" [[eggs 3] [figs 5]]", "5"),
    word(&["has?"], LOOKUP, pure(|inputs| Ok(dictionary("has?", &inputs[1])?.get(&inputs[0]).is_some().into())))
        .ours()
        .gives(Reports::Truth)
        .help("Whether the dictionary has the key.")
        .example("print has? \"nuts\" [[eggs 3] [figs 5]]", "false"),
    word(&["without"], LOOKUP, pure(|inputs| Ok(Value::List(dictionary("without", &inputs[1])?.without(&inputs[0])))))
        .ours()
        .gives(Reports::Part)
        .help("A copy of the dictionary, with this key and its value removed if they were there.")
        .example("print without \"eggs\" [[eggs 3] [figs 5]]", "[[figs 5]]"),
];
