//! All the words by area, and the ways to look one up.

use super::tag::Tag;
use super::{
    Word, air, blocks, chance, colors, control, data, dictionaries, drawing, edits, links, lists, maths,
    observer, operators, others, output, outside, patches, plots, school, space, turtle, vectors,
};
use std::collections::HashMap;
use std::sync::LazyLock;

/// The table, by area.
pub static AREAS: &[(&str, &[Word])] = &[
    ("Control", control::WORDS),
    ("Turtles", turtle::WORDS),
    ("Other agents", others::WORDS),
    ("Patches", patches::WORDS),
    ("Links", links::WORDS),
    ("The observer", observer::WORDS),
    ("Space", space::WORDS),
    ("Vectors", vectors::WORDS),
    ("The air", air::WORDS),
    ("Colours", colors::WORDS),
    ("Operators", operators::WORDS),
    ("Maths", maths::WORDS),
    ("Distributions", chance::WORDS),
    ("Lists and strings", lists::WORDS),
    ("Editing lists and strings", edits::WORDS),
    ("Lists, item by item", blocks::WORDS),
    ("Dictionaries", dictionaries::WORDS),
    ("Tables and grids", data::WORDS),
    ("Output", output::WORDS),
    ("Plots", plots::WORDS),
    ("Drawing", drawing::WORDS),
    ("School Logo", school::WORDS),
    ("The outside", outside::WORDS),
];

pub fn all() -> impl Iterator<Item = &'static Word> {
    AREAS.iter().flat_map(|(_, words)| *words)
}

pub fn find(name: &str) -> Option<&'static Word> {
    static BY_NAME: LazyLock<HashMap<&str, &Word>> =
        LazyLock::new(|| all().flat_map(|word| word.names.iter().map(move |name| (*name, word))).collect());
    BY_NAME.get(name).copied()
}

/// The first word with a tag.
pub fn tagged(tag: Tag) -> Option<&'static Word> {
    all().find(|word| word.tag == Some(tag))
}

impl Word {
    /// Whether it steers a program, as `if` does.
    pub fn is_control(&self) -> bool {
        control::WORDS.iter().any(|word| word.name() == self.name())
    }
}
