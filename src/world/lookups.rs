//! What is worked out from the turtles to find them faster. None of it is state: each table is built when
//! first wanted, kept up as turtles change one at a time, and dropped when that stops paying.

use super::index::{Index, NONE, Occupancy, Roster, Tree};
use super::ranks::Ranks;
use super::{Location, Point, Topology};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// A table that can be built through a shared reference, as queries have.
pub struct Kept<T> {
    table: OnceLock<T>,
    /// Changes since anyone last looked.
    idle: AtomicU32,
}

impl<T> Default for Kept<T> {
    fn default() -> Kept<T> {
        Kept { table: OnceLock::new(), idle: AtomicU32::new(0) }
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Kept<T> {
        Kept::default()
    }
}

impl<T> Kept<T> {
    /// Does not count as a look.
    #[inline(always)]
    pub fn peek(&self) -> Option<&T> {
        self.table.get()
    }

    #[inline(always)]
    pub fn get_or_build(&self, build: impl FnOnce() -> T) -> &T {
        self.note_use();
        self.table.get_or_init(build)
    }

    #[inline(always)]
    pub fn note_use(&self) {
        // Threads that only read the count do not contend for it.
        if self.idle.load(Relaxed) != 0 {
            self.idle.store(0, Relaxed);
        }
    }

    /// Keeps the table up, unless it has gone unused for `patience` changes or `change` gives it up. Tells
    /// whether it is still there.
    #[inline(always)]
    pub fn update(&mut self, patience: u32, change: impl FnOnce(&mut T) -> bool) -> bool {
        // This is the quicker way to ask, and most tables are not there.
        if self.peek().is_none() {
            return false;
        }
        let Some(table) = self.table.get_mut() else { return false };
        let idle = self.idle.get_mut();
        *idle += 1;
        let is_kept = *idle <= patience && change(table);
        if !is_kept {
            self.forget();
        }
        is_kept
    }

    #[inline(never)]
    pub fn forget(&mut self) {
        self.table.take();
    }
}

/// Who has moved, come or gone, for tables that the world does not keep itself.
pub struct Journal {
    /// The layout at which it began, which tells it from others.
    pub began: u64,
    pub moved: Vec<u32>,
}

/// The tables of one breed, or of all turtles.
#[derive(Default)]
pub struct Lookups {
    pub index: Kept<Index>,
    pub tree: Kept<Tree>,
    pub occupancy: Kept<Occupancy>,
    /// For two sizes of radius.
    pub rosters: [Kept<Roster>; 2],
    /// Searches that no roster has served.
    pub misses: AtomicU32,
    pub ranks: Kept<Ranks>,
    pub journal: Kept<Journal>,
}

impl Lookups {
    /// For a turtle that has come (1), gone (-1) or moved (0), and is now at `point`. Tells whether any is left.
    #[inline(always)]
    pub fn update(
        &mut self,
        topology: &Topology,
        patience: u32,
        slot: u32,
        point: impl Fn() -> Point,
        location: impl Fn() -> Location,
        change: i32,
    ) -> bool {
        // Each table loads it for itself: a copy made for one would hold up the others.
        let point = || (change >= 0).then(&point);
        let patch = || point().and_then(|point| topology.patch_at(point)).unwrap_or(NONE);
        // These chains are the quickest to build again.
        let mut any = self.occupancy.update(patience / 2, |occupancy| occupancy.update(slot, patch()));
        any |= self.index.update(patience, |index| index.update(slot, point()));
        any |= self.tree.update(patience, |tree| tree.update(slot, (change >= 0).then(location)));
        for roster in &mut self.rosters {
            any |= roster.update(
                patience,
                #[inline(always)]
                |roster| {
                    roster.update(slot, point());
                    true
                },
            );
        }
        any |= self.journal.update(patience, |journal| {
            journal.moved.push(slot);
            journal.moved.len() <= 4 * patience as usize
        });
        any | if change == 0 {
            self.ranks.peek().is_some()
        } else {
            self.ranks.update(patience, |ranks| ranks.change(slot, change))
        }
    }
}

impl Clone for Lookups {
    fn clone(&self) -> Lookups {
        Lookups::default()
    }
}

/// For each breed, whether it may have any table, so that a change need not ask each.
pub struct Followed([AtomicBool; 256]);

impl Followed {
    #[inline(always)]
    pub fn get(&self, breed: u8) -> bool {
        self.0[usize::from(breed)].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, breed: u8, is_followed: bool) {
        self.0[usize::from(breed)].store(is_followed, Relaxed);
    }
}

impl Default for Followed {
    fn default() -> Followed {
        Followed([const { AtomicBool::new(false) }; 256])
    }
}

impl Clone for Followed {
    fn clone(&self) -> Followed {
        Followed::default()
    }
}
