//! The least distance, straight from the index.

use super::{Asking, HEAVY, PIECE, everyone};
use crate::program::{NearestFilter, Plan};
use crate::value::{Column, NOBODY};
use crate::walk::frame::{Frame, Locals};
use crate::walk::{Flow, Walker};
use crate::words::families::{Set, Verb};
use crate::world::index::Index;
use crate::world::{Agent, Kind, NONE};

/// Askers enough to pay for an index of just the members that pass a test.
const WORTH_AN_INDEX: usize = 8;

impl Walker<'_> {
    /// None where the index does not serve, or where there is an error to report, which the scan then finds.
    pub(super) fn nearest(&mut self, asking: &Asking) -> Flow<Option<Column>> {
        let (query, len) = (asking.query, asking.rows.len());
        let (Plan::Nearest { centre, filter }, Set::Turtles(breed), true) =
            (&query.plan, query.name.set, self.world().indexed)
        else {
            return Ok(None);
        };
        let Some(centres) = self.centres(centre, &self.askers_frame(asking)) else { return Ok(None) };
        let mut own_index = None;
        if let (NearestFilter::SameForAll, Some(test)) = (filter, &query.test) {
            let all = Frame::new(Kind::Turtle, everyone(self.world(), query.name.set), Locals::new());
            let marks = (len >= WORTH_AN_INDEX && all.len() > 0)
                .then(|| self.truths("", test, &all, all.rows()).ok());
            let (Some(marks), world) = (marks.flatten(), self.world()) else { return Ok(None) };
            own_index = Some(Index::new(
                &world.topology,
                &world.turtles.xs,
                &world.turtles.ys,
                all.agents.all().where_is(&marks, true).all(),
            ));
        }

        let skips = (query.name.verb == Verb::WhoMin || *filter == NearestFilter::NotAsker)
            && asking.frame.kind == Kind::Turtle;
        let turtles = &self.world().turtles;
        let is_whole_flock = skips
            && centres.is_none()
            && own_index.is_none()
            && 2 * len > turtles.slots()
            && (turtles.count(breed) == turtles.slots()
                || asking.slots.iter().all(|slot| turtles.is_of(slot, breed)));
        let mut found = if is_whole_flock {
            let by_slot =
                turtles.index(breed).nearest_to_each(turtles.slots(), self.context.parallel && len >= HEAVY);
            if asking.slots == crate::value::Selection::first_n(by_slot.len()) {
                by_slot
            } else {
                asking.slots.gather(&by_slot)
            }
        } else {
            let pieces = self.in_pieces(len, PIECE, len >= HEAVY, |walker, places| {
                let world = walker.world();
                let index = own_index.as_ref().unwrap_or_else(|| world.turtles.index(breed));
                let one = |place: usize| {
                    let slot = asking.slots.get(place);
                    let centre = centres.as_ref().map_or_else(
                        || world.point(Agent { kind: asking.frame.kind, slot }),
                        |centres| centres[place],
                    );
                    index
                        .nearest(centre, if skips { slot } else { NONE })
                        .map_or([NOBODY, f64::MAX], |(slot, distance)| [slot.into(), distance])
                };
                Ok(places.map(one).collect::<Vec<_>>())
            })?;
            pieces.concat()
        };

        if query.name.verb == Verb::Min {
            return Ok(found
                .iter()
                .all(|found| found[0] != NOBODY)
                .then(|| Column::Numbers(found.iter().map(|found| found[1]).collect())));
        }
        let whos = &self.world().turtles.whos;
        if whos.last().is_some_and(|last| *last + 1.0 != whos.len() as f64) {
            found
                .iter_mut()
                .filter(|found| found[0] != NOBODY)
                .for_each(|found| found[0] = whos[found[0] as usize]);
        }
        Ok(Some(Column::Pairs(found)))
    }
}
