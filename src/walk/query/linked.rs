//! Queries of linked turtles that need no pairs.

use super::verbs::one_linked;
use super::{Asking, HEAVY, Region};
use crate::value::Column;
use crate::walk::{Evaluator, Flow};
use crate::words::families::Verb;
use crate::world::{EVERY_BREED, EVERY_KIND, Kind, Set};

/// Askers in one piece of work.
const PIECE: usize = 4096;

impl Evaluator<'_, '_> {
    pub(super) fn along_links(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let Region::Linked(routes) = region else { return Ok(None) };
        let world = self.world;
        let name = asking.query.name;
        let linked = |asker| world.linked(asking.slots.get(asker), routes.get(asker));
        let askers = 0..asking.len();
        let is_bare = !name.has_test && name.set == Set::Turtles(EVERY_BREED);
        Ok(Some(match name.verb {
            Verb::Count if is_bare => {
                Column::Numbers(askers.map(|asker| linked(asker).len() as f64).collect())
            }
            Verb::OneOf if is_bare => {
                let one = |asker| {
                    one_linked(world, asking.slots.get(asker), routes.get(asker), asking.stream(world, asker))
                };
                world.names(Kind::Turtle, &askers.map(one).collect::<Vec<_>>())
            }
            Verb::Count if let Some(passes) = self.test_of_all(asking)? => {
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
                Column::joined(counts?)
            }
            _ => return Ok(None),
        }))
    }

    /// Who passes, by slot. None unless that is the same for every asker, and they would test as many anyway.
    fn test_of_all(&mut self, asking: &Asking) -> Flow<Option<Vec<bool>>> {
        let world = self.world;
        let slots = world.turtles.slots();
        let pairs = asking.len() * world.links.count(EVERY_KIND) / world.turtles.count(EVERY_BREED);
        if 2 * pairs < slots || !asking.has_same_blocks_for_all() {
            return Ok(None);
        }
        // It may fail for a turtle that nobody is linked to.
        self.speculate(|evaluator| evaluator.passes(asking))
    }
}
