//! The one set of switches for every short cut.
//!
//! A short cut changes the time that a run takes and nothing else: not a bit of its world, nor a letter of
//! an error. With all of them off, what is left is the plain walk, which follows the manual rule by rule and
//! is the judge of the others. A new short cut gets a switch here, so that the tests hold it to that.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortcuts {
    /// Neighbours come from the spatial index, and not from a scan of everyone.
    pub index: bool,
    /// Many searches within one radius go through tiles.
    pub tiles: bool,
    /// A search is kept until a turtle moves.
    pub kept_pairs: bool,
    /// A crowd's sums within a radius go four askers at a time, with no frame of pairs.
    pub sums: bool,
    /// A group's query is worked out for many askers at once, or once for all.
    pub batches: bool,
    /// A query of everyone is remembered from turn to turn, until what it reads has changed.
    pub memory: bool,
    /// Words use their code for whole columns.
    pub columns: bool,
    /// Branches that only set variables run through a mask.
    pub masks: bool,
    /// Turtles that touch only the patch under them take their turns in groups.
    pub waves: bool,
    /// A patch variable of small whole numbers takes a byte a patch.
    pub byte_layers: bool,
    /// Loops use the processor's wider vector instructions.
    pub vectors: bool,
    /// Large groups are shared among threads.
    pub threads: bool,
    /// One agent alone runs a tree of typed nodes.
    pub single: bool,
    /// Agents that go one by one run as a group where the order cannot show.
    pub unseen_order: bool,
    /// A group that has a job to itself does not pause between the passes of a loop.
    pub lone_loops: bool,
}

impl Shortcuts {
    /// Without those that run a command anywhere but in the group walker's `execute`, or run it twice.
    pub fn showing_every_command(self) -> Shortcuts {
        Shortcuts { masks: false, waves: false, single: false, unseen_order: false, ..self }
    }

    /// All on, or all off.
    pub const fn all(on: bool) -> Shortcuts {
        Shortcuts {
            index: on,
            tiles: on,
            kept_pairs: on,
            sums: on,
            batches: on,
            memory: on,
            columns: on,
            masks: on,
            waves: on,
            byte_layers: on,
            vectors: on,
            threads: on,
            single: on,
            unseen_order: on,
            lone_loops: on,
        }
    }
}
