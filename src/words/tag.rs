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
    Position,
    IsMember,
    List,
    IsEmpty,
    Pick,
    SumOfList,
    /// Adds an item to a list.
    Append,
    /// A sine, cosine or tangent.
    Circular,
    Distance,
    DistanceTo,
    /// `dx` (0) or `dy` (1).
    Stride(usize),
    /// Moves along the heading.
    Forward,
    RandomFloat,
    PatchHere,
    MoveTo,
    LeapTo,
    Print,
    /// Looks at the mouse.
    Mouse,
    Die,
    Kill,
    Ticks,
    ResizeWorld,
    LinkFrom,
}
