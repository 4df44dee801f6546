//! Puts definitions into the text of a program, which may be in the middle of an edit, and follows lines through edits.

use std::sync::Arc;

use super::document::Surroundings;
use crate::resolve::Part;
use crate::syntax::{self, File, Source};
use crate::walk::with_room;

fn parsed(number: u32, text: &str) -> Option<File> {
    with_room(|| syntax::parse(number, text)).ok()
}

/// One text from files and typed lines, where later definitions replace earlier ones. None if one does not parse.
fn merged<'a>(parts: impl IntoIterator<Item = (&'a str, bool)>) -> Option<String> {
    let Surroundings { mut listing, mut sources } = Surroundings::default();
    for (text, is_typed) in parts {
        let source = Source::new("", text);
        let file = Arc::new(parsed(sources.add(source.clone()), source.text())?);
        listing.parts.push(Part { file, is_typed });
    }
    Some(listing.text(&sources))
}

/// Each definition of the line takes the place of its namesake, or else goes at the end. In a text that does not
/// parse, all go at the end.
pub fn with_definitions(text: &str, line: &str) -> String {
    let file = (!text.trim().is_empty()).then_some((text, false));
    merged(file.into_iter().chain([(line, true)]))
        .unwrap_or_else(|| format!("{}\n\n{}", text.trim_end(), merged([(line, true)]).unwrap_or_default()))
}

/// Several files as one.
pub fn joined(texts: &[&str]) -> String {
    match texts {
        [only] => (*only).to_owned(),
        _ => merged(texts.iter().map(|&text| (text, false))).unwrap_or_else(|| texts.join("\n")),
    }
}

/// There are none in a text that does not parse.
pub fn defined_names(text: &str) -> Vec<String> {
    parsed(0, text).into_iter().flat_map(|file| file.definitions).map(|definition| definition.name).collect()
}

/// The place of the file in which a typed line belongs: the last that defines one of its names, or else the last.
pub fn home_of(line: &str, texts: &[&str]) -> usize {
    let names = defined_names(line);
    let has_one = |text: &&str| defined_names(text).iter().any(|name| names.contains(name));
    texts.iter().rposition(has_one).unwrap_or(texts.len().saturating_sub(1))
}

/// For each line of an old text, the place of the same line in a new one, if it is still there.
pub fn moved_lines(old: &str, new: &str) -> Vec<Option<usize>> {
    let [old, new] = [old, new].map(|text| text.split('\n').map(str::trim).collect::<Vec<_>>());
    let mut moved = vec![None; old.len()];
    for operation in similar::capture_diff_slices(similar::Algorithm::Patience, &old, &new) {
        if let similar::DiffOp::Equal { old_index, new_index, len } = operation {
            (0..len).for_each(|line| moved[old_index + line] = Some(new_index + line));
        }
    }
    moved
}

#[test]
fn a_definition_replaces_its_namesake_or_follows_a_broken_text() {
    assert_eq!(
        with_definitions("to a end ; one\nto b end\n", "to a fd 1 end"),
        "to a fd 1 end ; one\nto b end\n"
    );
    assert_eq!(with_definitions("to a [\n", "to b end print 1"), "to a [\n\nto b end\n");
}

#[test]
fn a_line_is_followed_past_its_doubles() {
    let moved =
        moved_lines("to a\nfd 1\nend\nto b\nfd 1\nend", ";\n;\n;\nto a\nfd 1\nend\nto b\n  fd 1\nrt 1");
    assert_eq!(moved, [Some(3), Some(4), Some(5), Some(6), Some(7), None]);
}
