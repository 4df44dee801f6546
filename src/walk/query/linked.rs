//! A crowd's counts of linked turtles that pass a test which is the same for every asker. Each turtle is tested once,
//! and not once for each of its links.

use super::{Asking, HEAVY, Region};
use crate::value::Column;
use crate::walk::{Evaluator, Flow};
use crate::words::families::Verb;
use crate::world::{EVERY_BREED, EVERY_KIND};

/// Askers in one piece of work.
const PIECE: usize = 4096;

impl Evaluator<'_, '_> {
    /// None for any other query, or if the askers would test fewer turtles by themselves.
    pub(super) fn count_linked(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let (world, name) = (self.world, asking.query.name);
        let (Region::Linked(routes), Verb::Count, true) = (region, name.verb, name.has_test) else {
            return Ok(None);
        };
        let pairs = asking.len() * world.links.count(EVERY_KIND) / world.turtles.count(EVERY_BREED);
        if 2 * pairs < world.turtles.slots() || !asking.has_same_blocks_for_all() {
            return Ok(None);
        }
        // The test may fail for a turtle that nobody is linked to.
        let Some(passes) = self.speculate(|evaluator| evaluator.passes(asking))? else { return Ok(None) };
        let count = |asker| {
            let mut count = 0;
            world.visit_linked(asking.slots.get(asker), routes.get(asker), |other| {
                count += u32::from(passes[other as usize])
            });
            f64::from(count)
        };
        let counts = self.in_pieces(asking.len(), PIECE, asking.len() >= 10 * HEAVY, |_, askers| {
            Ok((askers.len(), Column::Numbers(askers.map(count).collect())))
        });
        Ok(Some(Column::joined(counts?)))
    }
}
