//! The members of some askers, one asker's after another's.

use crate::value::Ids;
use std::ops::Range;

/// A batch ends with the asker that takes it past this many pairs, so that its columns stay in the cache.
pub const PAIRS: usize = 1900;

#[derive(Clone)]
pub struct Batch {
    /// The index of the first asker.
    pub first: usize,
    /// Where each asker's members end.
    pub ends: Vec<u32>,
    pub members: Ids,
}

impl Batch {
    pub fn of_one(asker: usize, members: Ids) -> Batch {
        Batch { first: asker, ends: vec![members.len() as u32], members }
    }

    /// The members of the first of some askers, and of as many more as fit. `find` adds those of one.
    #[inline(always)]
    pub fn fill<E>(
        askers: Range<usize>,
        mut find: impl FnMut(usize, &mut Vec<u32>) -> Result<(), E>,
    ) -> Result<Batch, E> {
        let first = askers.start;
        let mut ends = Vec::with_capacity(askers.len());
        let mut members = Vec::with_capacity((32 * askers.len()).min(PAIRS + 256));
        for asker in askers {
            find(asker, &mut members)?;
            ends.push(members.len() as u32);
            if members.len() >= PAIRS {
                break;
            }
        }
        Ok(Batch { first, ends, members: Ids::List(members) })
    }

    pub fn askers(&self) -> Range<usize> {
        self.first..self.first + self.ends.len()
    }

    /// Each asker's stretch of the members.
    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.ends.iter().map(move |&end| std::mem::replace(&mut start, end as usize)..end as usize)
    }

    /// Moves the ends to where they will be when only the marked pairs are left.
    pub fn count_only(&mut self, marks: &[bool]) {
        let mut start = 0;
        let mut kept = 0;
        for end in &mut self.ends {
            kept += marks[start..*end as usize].iter().map(|&mark| u32::from(mark)).sum::<u32>();
            start = std::mem::replace(end, kept) as usize;
        }
    }

    /// For each pair, which of the batch's askers it belongs to.
    pub fn owners(&self) -> Vec<u32> {
        // Each asker writes a fixed stretch, and the next writes over what was too much.
        const STRETCH: usize = 16;
        let mut owners = vec![0; self.members.len() + STRETCH];
        let mut start = 0;
        for (owner, &end) in (0..).zip(&self.ends) {
            owners[start..][..STRETCH].fill(owner);
            if start + STRETCH < end as usize {
                owners[start + STRETCH..end as usize].fill(owner);
            }
            start = end as usize;
        }
        owners.truncate(start);
        owners
    }
}
