//! An index of only some turtles, such as those that pass a test. The world does not know of it, so it catches up
//! with their moves from the world's journal whenever it is asked.

use super::Index;
use crate::value::Selection;
use crate::world::{Breed, World};

#[derive(Default)]
pub struct Subindex {
    index: Option<Index>,
    /// Which journal it follows, and how much of that it has read.
    journal: u64,
    read: usize,
}

impl Subindex {
    /// The index as of now. `members` are of the breed, and the same at every call.
    pub fn current(&mut self, world: &World, breed: Breed, members: Selection) -> &Index {
        let turtles = &world.turtles;
        let journal = turtles.journal(breed);
        let is_current = self.journal == journal.began
            && self.index.as_mut().is_some_and(|index| {
                let mut moved = journal.moved[self.read..].iter().filter(|&&slot| members.holds(slot));
                moved.all(|&slot| index.update(slot, Some(turtles.point(slot))))
            });
        self.index.take_if(|_| !is_current);
        self.journal = journal.began;
        self.read = journal.moved.len();
        let build = || Index::new(&world.topology, &turtles.xs, &turtles.ys, members);
        self.index.get_or_insert_with(build)
    }
}
