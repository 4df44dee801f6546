//! What a search of one tile works on, with vector instructions or without. `D` is the number of dimensions.

/// Candidates are tested this many at a time.
pub const LANES: usize = 8;

/// The slots that a roster tests at a time.
pub type Four = [u32; 4];

/// One tile's candidates, padded to whole lanes with some that are nowhere.
pub struct Candidates<const D: usize> {
    /// By axis.
    pub points: [Vec<[f64; LANES]>; D],
    pub slots: Vec<[u32; LANES]>,
}

/// Who is wanted among the candidates.
#[derive(Clone, Copy)]
pub struct Reach<const D: usize> {
    pub point: [f64; D],
    /// The greatest squared distance.
    pub limit: f64,
    pub skipped: u32,
    /// The way round the world along each axis, if anything within reach may lie across a wrapped edge.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the vector code reads it"))]
    pub laps: Option<[f64; D]>,
}

/// The turtles that a search has found, with the shortest way to each along x and y.
pub struct Neighbours<'a> {
    pub slots: &'a mut [u32],
    pub offsets: [&'a mut [f64]; 2],
    pub len: usize,
    /// No squared distance among them is less.
    pub least_square: f64,
}

/// Askers that look at the same candidates side by side.
#[derive(Clone, Copy)]
pub struct Watchers<const D: usize> {
    /// By axis.
    pub points: [[f64; WATCHERS]; D],
    pub skipped: [u32; WATCHERS],
    /// As in [`Reach`].
    pub limit: f64,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the vector code reads it"))]
    pub laps: Option<[f64; D]>,
}

/// How many those are.
pub const WATCHERS: usize = 4;

/// A member that some watchers may see.
#[derive(Clone, Copy)]
pub struct Candidate<const D: usize> {
    pub sighting: Sighting,
    pub slot: u32,
    pub point: [f64; D],
}

/// A member's entry, and in the low bits the lanes of the watchers who see it.
#[derive(Clone, Copy, Default)]
pub struct Sighting(u32);

impl Sighting {
    const ALL: u32 = (1 << WATCHERS) - 1;

    #[inline(always)]
    pub fn new(entry: u32, lanes: u32) -> Sighting {
        Sighting(entry << WATCHERS | lanes)
    }

    #[inline(always)]
    pub fn entry(self) -> u32 {
        self.0 >> WATCHERS
    }

    #[inline(always)]
    pub fn lanes(self) -> u32 {
        self.0 & Sighting::ALL
    }
}
