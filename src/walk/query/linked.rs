//! Queries of linked turtles that need no pairs.

use super::verbs::one_linked;
use super::{Asking, Batch, HEAVY, Region};
use crate::value::{Column, Ids};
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
                    let pieces = linked(asker).0.iter();
                    let in_piece =
                        pieces.map(|piece| piece.iter().filter(|each| passes[each.turtle as usize]).count());
                    f64::from(in_piece.sum::<usize>() as u32)
                };
                let counts = self.in_pieces(asking.len(), PIECE, asking.len() >= 10 * HEAVY, |_, askers| {
                    Ok((askers.len(), Column::Numbers(askers.map(count).collect())))
                });
                Column::joined(counts?)
            }
            _ => return Ok(None),
        }))
    }

    /// By slot, whether each turtle is of the set and passes the test. None unless that is the same for every
    /// asker, and they would test as many anyway.
    fn test_of_all(&mut self, asking: &Asking) -> Flow<Option<Vec<bool>>> {
        let world = self.world;
        let slots = world.turtles.slots();
        let pairs = asking.len() * world.links.count(EVERY_KIND) / world.turtles.count(EVERY_BREED);
        if 2 * pairs < slots || !asking.has_same_blocks_for_all() {
            return Ok(None);
        }
        let all = Batch::of_one(0, world.everyone(asking.query.name.set));
        // It may fail for a turtle that nobody is linked to.
        let passing = self.speculate(|evaluator| evaluator.run_blocks(asking, all))?;
        Ok(passing.map(|(batch, _)| marked(&batch.members, slots)))
    }
}

fn marked(members: &Ids, slots: usize) -> Vec<bool> {
    let mut marks = vec![false; slots];
    members.all().fill(true, &mut marks);
    marks
}
