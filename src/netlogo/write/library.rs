//! The procedures of `library.logo`, which stand in for NetLogo's primitives. A translation gets those that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// The paragraphs of the library after its head. Each is one procedure or one declaration of variables.
static ENTRIES: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("library.logo").trim().split("\n\n").skip(1).collect());

fn words(entry: &str) -> impl Iterator<Item = &str> {
    entry
        .lines()
        .flat_map(|line| line.split(';').next())
        .flat_map(|code| code.split([' ', '[', ']', '(', ')']))
        .filter(|word| !word.is_empty())
}

/// The place of the entry that defines each name.
static DEFINED: LazyLock<BTreeMap<&str, usize>> = LazyLock::new(|| {
    let names = |(place, entry): (usize, &&'static str)| {
        let count = if words(entry).next() == Some("to") { 1 } else { usize::MAX };
        words(entry).skip(1).take(count).map(move |name| (name, place))
    };
    ENTRIES.iter().enumerate().flat_map(names).collect()
});

pub fn defines(name: &str) -> bool {
    DEFINED.contains_key(name)
}

/// The entries that some words need, directly or through others.
pub fn needed_by<'a>(used: impl Iterator<Item = &'a str>) -> String {
    let mut due: Vec<usize> = used.filter_map(|word| DEFINED.get(word).copied()).collect();
    let mut needed = BTreeSet::new();
    while let Some(place) = due.pop() {
        if needed.insert(place) {
            // A variable is also named inside words such as `pull-of`.
            due.extend(
                words(ENTRIES[place])
                    .filter_map(|word| DEFINED.get(word).or_else(|| DEFINED.get(word.strip_suffix("-of")?))),
            );
        }
    }
    needed.into_iter().map(|place| ENTRIES[place]).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn the_whole_library_loads() {
    let program = format!("links [edges]\n{}", ENTRIES.join("\n\n"));
    crate::Simulation::load(&[crate::Source::new("library", &program)], crate::Options::default()).unwrap();
}
