//! Tags, by which other modules know a word. No meaning hangs on a spelling.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    Die,
    Kill,
}
