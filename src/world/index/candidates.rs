//! What a search of one tile works on, with vector instructions or without. `D` is the number of dimensions.

/// The slots that a roster tests at a time.
pub type Four = [u32; 4];

/// Who is wanted among the candidates.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Reach {
    pub point: [f64; 2],
    /// The greatest squared distance.
    pub limit: f64,
    pub skipped: u32,
    /// The way round the world along each axis.
    pub laps: [f64; 2],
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
    /// The greatest squared distance.
    pub limit: f64,
    /// The way round the world along each axis, if anything within reach may lie across a wrapped edge.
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

/// For each set of lanes, all bits in those and none in the others.
pub static MASKS: [[u64; WATCHERS]; 1 << WATCHERS] = {
    let mut masks = [[0; WATCHERS]; 1 << WATCHERS];
    let mut place = 0;
    while place < WATCHERS << WATCHERS {
        masks[place / WATCHERS][place % WATCHERS] =
            (((place / WATCHERS) >> (place % WATCHERS)) as u64 & 1).wrapping_neg();
        place += 1;
    }
    masks
};

/// A term of a sum for some watchers: each one's weight, times the way from its origin to a number of the member's.
#[derive(Clone, Copy)]
pub struct Weighted<'a, const ITEMS: usize> {
    pub weights: [f64; WATCHERS],
    /// These three have an entry for each item of a vector. A number that is no coordinate has the origin 0, and no lap.
    pub origins: [[f64; WATCHERS]; ITEMS],
    pub laps: [f64; ITEMS],
    pub numbers: [&'a [f64]; ITEMS],
    /// How far apart the numbers of two entries lie.
    pub stride: usize,
}
