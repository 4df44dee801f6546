//! An index of only some turtles, such as those that pass a test. The world does not know of it, so it catches up
//! with their moves from the world's journal whenever it is asked.

use super::{Index, Tree};
use crate::value::Selection;
use crate::world::{Breed, World};

#[derive(Default)]
pub struct Subindex {
    index: Option<Index>,
    tree: Option<Tree>,
    /// Which journal it follows, and how much of that it has read.
    journal: u64,
    read: usize,
}

impl Subindex {
    /// Follows the moves since the last call, and drops an index that cannot. `members` are of the breed, and the same at every call.
    pub fn catch_up(&mut self, world: &World, breed: Breed, members: Selection) {
        let turtles = &world.turtles;
        let journal = turtles.journal(breed);
        let is_same = self.journal == journal.began;
        let moved = || journal.moved[self.read..].iter().copied().filter(|&slot| members.holds(slot));
        self.index
            .take_if(|index| !(is_same && moved().all(|slot| index.update(slot, Some(turtles.point(slot))))));
        self.tree.take_if(|tree| {
            !(is_same && moved().all(|slot| tree.update(slot, Some(turtles.location(slot)))))
        });
        self.journal = journal.began;
        self.read = journal.moved.len();
    }

    pub fn index(&mut self, world: &World, members: Selection) -> &Index {
        self.index
            .get_or_insert_with(|| Index::new(&world.topology, &world.turtles.xs, &world.turtles.ys, members))
    }

    pub fn tree(&mut self, world: &World, members: Selection) -> &Tree {
        self.tree.get_or_insert_with(|| world.turtles.tree_of(members))
    }
}
