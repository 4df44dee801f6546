//! Tags, by which other modules know a word. No meaning hangs on a spelling.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Not,
    First,
    Last,
    Item,
    Length,
    List,
    Distance,
    DistanceTo,
    /// `dx` (0) or `dy` (1).
    Stride(usize),
    MoveTo,
    LeapTo,
    Print,
    Die,
    Kill,
}
