//! `one-of-patches-with`, which tries some patches at random before it looks at all.

use super::shared::among;
use super::verbs::{one_other, tries};
use super::{Asking, Region};
use crate::value::{Column, Ids};
use crate::walk::{Evaluator, Flow};
use crate::world::{Kind, NONE};

/// A try by itself costs as much as testing this many patches in a column.
const COST_OF_A_TRY: usize = 64;

impl Evaluator<'_, '_> {
    /// The first of one asker's tries that passes the test. It tests more at a time, up to `widest`, as more have failed.
    pub(super) fn sample(&mut self, asking: &Asking, widest: usize) -> Flow<Option<u32>> {
        let mut tries =
            tries(self.world.topology.patch_count(), asking.own_slot(0), asking.stream(self.world, 0));
        let mut width = 1;
        loop {
            self.machine.check_halt()?;
            let tried: Vec<u32> = tries.by_ref().take(width).collect();
            if tried.is_empty() {
                return Ok(None);
            }
            let passing = self.run_blocks(asking, Ids::List(tried))?.0;
            if let Some(first) = passing.all().iter().next() {
                return Ok(Some(first));
            }
            width = widest.min(4 * width);
        }
    }

    /// Tests every patch once for all the askers, where the test allows it and they would try as many.
    pub(super) fn sample_for_all(&mut self, asking: &Asking, region: &Region) -> Flow<Column> {
        let world = self.world;
        let patches = world.topology.patch_count();
        let is_shared = asking.has_same_blocks_for_all();
        let mut chosen = Vec::with_capacity(asking.len());
        while chosen.len() < asking.len() && !(is_shared && asking.len() * COST_OF_A_TRY >= patches) {
            let asker = &asking.only(chosen.len());
            match self.sample(asker, 1024)? {
                Some(patch) => chosen.push(patch),
                None if is_shared => break,
                None => {
                    let passing = self.run_blocks(asker, region.members(world, asker, asker.skipped(0))?)?.0;
                    chosen.push(one_other(passing.len(), NONE, asker.stream(world, 0), |rank| {
                        passing.all().get(rank)
                    }));
                }
            }
        }
        if chosen.len() < asking.len() {
            let passing = self.run_blocks(asking, region.members(world, asking, NONE)?)?.0;
            let passing = passing.all();
            let mut passes = vec![false; patches];
            passing.fill(true, &mut passes);
            for asker in chosen.len()..asking.len() {
                self.machine.check_halt()?;
                let own = asking.own_slot(asker);
                let stream = asking.stream(world, asker);
                let tried = tries(patches, own, stream)
                    .take_while(|_| !passing.is_empty())
                    .find(|&patch| passes[patch as usize]);
                chosen.push(tried.unwrap_or_else(|| {
                    one_other(passing.len(), among(passing, own), stream, |rank| passing.get(rank))
                }));
            }
        }
        Ok(world.names(Kind::Patch, &chosen))
    }
}
