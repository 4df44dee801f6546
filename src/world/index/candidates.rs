//! What a search of one tile works on, with vector instructions or without.

use super::Point;

/// Candidates are tested this many at a time.
pub const LANES: usize = 8;

/// One tile's candidates, padded to whole lanes with some that are nowhere.
#[derive(Default)]
pub struct Candidates {
    pub xs: Vec<[f64; LANES]>,
    pub ys: Vec<[f64; LANES]>,
    pub slots: Vec<[u32; LANES]>,
}

/// Who is wanted among the candidates.
#[derive(Clone, Copy)]
pub struct Reach {
    pub point: Point,
    /// The greatest squared distance.
    pub limit: f64,
    pub skipped: u32,
    /// The world's width and height, if anything within reach may lie across a wrapped edge.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the vector code reads it"))]
    pub laps: Option<Point>,
}

/// The turtles that a search has found, with the shortest way to each along x and y.
pub struct Neighbours<'a> {
    pub slots: &'a mut [u32],
    pub offsets: [&'a mut [f64]; 2],
    pub len: usize,
    /// No squared distance among them is less.
    pub least_square: f64,
}

impl Neighbours<'_> {
    /// Places that a search may write to beyond one for each candidate.
    pub const SPARE: usize = 4;
}
