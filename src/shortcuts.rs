//! The one set of switches for every short cut.
//!
//! A short cut changes the time that a run takes and nothing else: not a bit of its world, nor a letter of
//! an error. With all of them off, what is left is the plain walk, which follows the manual rule by rule and
//! is the judge of the others. A new short cut gets a switch here, so that the tests hold it to that.

/// Names each switch once, so that the tests cannot miss a new one.
macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Which short cuts a run may take.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Shortcuts {
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Shortcuts {
            /// All on, or all off.
            pub const fn all(on: bool) -> Shortcuts {
                Shortcuts { $($name: on,)* }
            }

            /// For each switch, its name and these short cuts with that one switch flipped.
            pub fn each_flipped(self) -> Vec<(&'static str, Shortcuts)> {
                vec![$((stringify!($name), Shortcuts { $name: !self.$name, ..self }),)*]
            }
        }
    };
}

switches! {
    /// Neighbours come from the spatial index, and not from a scan of everyone.
    index,
    /// Many searches within one radius go through tiles, and are kept until a turtle moves.
    tiles,
    /// A crowd's sums within a radius go four askers at a time.
    sums,
    /// A group's query is worked out once for all, or by the planner's plan for each asker.
    batches,
    /// A query of everyone is remembered from turn to turn, until what it reads has changed.
    memory,
    /// Words use their code for whole columns.
    columns,
    /// Branches that only set variables run through a mask.
    masks,
    /// Turtles that touch only the patch under them take their turns in groups.
    waves,
    /// A patch variable of small whole numbers takes a byte a patch.
    byte_layers,
    /// Loops use the processor's wider vector instructions.
    vectors,
    /// Large groups are shared among threads.
    threads,
    /// One agent alone runs a tree of typed nodes.
    single,
    /// Agents that go one by one run as a group where the order cannot show.
    unseen_order,
    /// A group that has a job to itself does not pause between the passes of a loop.
    lone_loops,
}

impl Shortcuts {
    /// Without those that run a command anywhere but in the group walker's `execute`, or run it twice.
    pub(crate) fn showing_every_command(self) -> Shortcuts {
        Shortcuts { masks: false, waves: false, single: false, unseen_order: false, ..self }
    }
}
