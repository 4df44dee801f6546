//! Who is near whom in a crowd that asks within one radius.
//!
//! A flocking rule asks six or seven queries of one neighbourhood, and the search should be paid for once. So it is kept
//! until a turtle moves. Askers are taken in the order of the search, in which those that follow each other share their
//! members, so that what is read of those is in the cache.

use super::{Asking, HEAVY, Region};
use crate::program::Expr;
use crate::value::{Column, Ids, NumberColumn, Selection};
use crate::walk::single::Sought;
use crate::walk::{Evaluator, Flow};
use crate::words::families::Place;
use crate::world::index::{Lineup, Placed, Sightings, Tiles};
use crate::world::{Kind, Radius, Set, World, square_limit};
use std::ops::Range;
use std::sync::Arc;

/// Askers in one piece of a search.
pub const PIECE: usize = 512;

/// The searches that are kept, and the most candidates that one may test.
const KEPT: usize = 4;
const MOST_TESTS: usize = 256_000_000;

/// Fewer askers than this search faster than they can look up.
pub const FEWEST_ASKERS: usize = 8;

/// Askers that are fewer than one in this many of a crowd should not pay for a pass over all of it.
const MINORITY: usize = 16;

/// The neighbours of a crowd of askers.
#[derive(Clone)]
pub struct Sight {
    pub pieces: Arc<Vec<Sightings>>,
    pub lineup: Arc<Lineup>,
    radius: f64,
}

/// All that the neighbours depend on but the radius and the askers.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    sought: Sought,
    layout: u64,
    /// A cone's radius and angle, and the world's count of turns.
    cone: Option<([f64; 2], u64)>,
}

/// The newest is last.
#[derive(Default)]
pub struct Sights(Vec<(Key, Ids, Sight)>);

fn sought(asking: &Asking) -> Sought {
    Sought::new(asking.group.kind(), asking.query.name.set, asking.skips())
}

fn tiles_for(world: &World, asking: &Asking, radius: f64) -> Option<Tiles> {
    let Set::Turtles(breed) = asking.query.name.set else { return None };
    let kind = asking.group.kind();
    let is_in_air = world.is_in_air(kind, asking.query.name.set);
    // In the block of a `map` an agent has many rows.
    let are_all_different =
        !matches!(asking.slots, Selection::List(slots) if !slots.is_sorted_by(|a, b| a < b));
    if asking.len() * MINORITY < world.turtles.count(breed)
        || (is_in_air && kind != Kind::Turtle)
        || !are_all_different
    {
        return None;
    }
    let members = world.turtles.members(breed);
    let placed = |kind, slots| {
        let [xs, ys] = [0, 1].map(|axis| world.coordinates(kind, slots, axis));
        Placed {
            slots,
            points: [xs, ys, if is_in_air { slots.view(&world.turtles.zs) } else { Default::default() }],
        }
    };
    let askers = (kind != Kind::Turtle || asking.slots != members.all()).then(|| placed(kind, asking.slots));
    Tiles::new(&world.topology, &placed(Kind::Turtle, members.all()), askers.as_ref(), radius)
        .filter(|tiles| tiles.tests <= MOST_TESTS)
}

impl Evaluator<'_, '_> {
    /// None unless enough agents each look round their own point, all as far. For a cone it has the whole circle.
    pub(super) fn sight(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Sight>> {
        let world = self.world;
        let Region::Placed(Place::Within | Place::Cone, [radii, _]) = region else { return Ok(None) };
        let Some(radius) = radii.only_value() else { return Ok(None) };
        if asking.len() < FEWEST_ASKERS || !world.shortcuts.index || !world.shortcuts.tiles {
            return Ok(None);
        }
        let key = Key { sought: sought(asking), layout: world.turtles.layout, cone: None };
        let kept = &mut self.machine.sights.0;
        kept.retain(|(kept, ..)| kept.layout == key.layout);
        let wider = kept
            .iter()
            .filter(|(kept, askers, sight)| {
                *kept == key && sight.radius >= radius && askers.all() == asking.slots
            })
            .map(|(.., sight)| sight);
        let is_heavy = asking.len() >= HEAVY;
        let found = match wider.min_by(|a, b| a.radius.total_cmp(&b.radius)).cloned() {
            Some(sight) if sight.radius == radius => return Ok(Some(sight)),
            Some(Sight { pieces, lineup, .. }) => {
                let limit = square_limit(radius);
                let narrowed =
                    |_: &mut Evaluator, piece: Range<usize>| Ok(pieces[piece.start].narrowed(world, limit));
                Sight { pieces: self.in_pieces(pieces.len(), 1, is_heavy, narrowed)?.into(), lineup, radius }
            }
            None => {
                let Some(tiles) = tiles_for(world, asking, radius) else { return Ok(None) };
                let sight = |_: &mut Evaluator, stretch| Ok(tiles.sight(world, stretch, asking.skips()));
                let pieces = self.in_pieces(asking.len(), PIECE, is_heavy, sight)?;
                Sight { pieces: pieces.into(), lineup: tiles.lineup, radius }
            }
        };
        Ok(Some(self.keep(key, asking, found)))
    }

    /// Those in a `circle` whom the askers see, if the region is one cone for all. Other regions are the circle itself.
    pub(super) fn sight_of_region(
        &mut self,
        asking: &Asking,
        region: &Region,
        circle: &Sight,
    ) -> Flow<Option<Sight>> {
        let (world, set) = (self.world, asking.query.name.set);
        let inputs = match region {
            Region::Placed(Place::Cone, [_, NumberColumn::Same(angle)]) => [circle.radius, *angle],
            Region::Placed(Place::Cone, _) => return Ok(None),
            _ => return Ok(Some(circle.clone())),
        };
        let key = Key {
            sought: sought(asking),
            layout: world.turtles.layout,
            cone: Some((inputs, world.turtles.turns)),
        };
        let mut kept = self.machine.sights.0.iter();
        if let Some((.., sight)) = kept.find(|(kept, askers, _)| *kept == key && askers.all() == asking.slots)
        {
            return Ok(Some(sight.clone()));
        }
        let radius = { Radius::NONE }.change_to(circle.radius);
        let cone = |asker| Place::Cone.area(world, asking.agent(asker), set, inputs, &mut { radius });
        let sift =
            |_: &mut Evaluator, piece: Range<usize>| Ok(circle.pieces[piece.start].in_cones(world, cone));
        let pieces = self.in_pieces(circle.pieces.len(), 1, asking.len() >= HEAVY, sift)?.into();
        Ok(Some(self.keep(key, asking, Sight { pieces, ..circle.clone() })))
    }

    fn keep(&mut self, key: Key, asking: &Asking, sight: Sight) -> Sight {
        let kept = &mut self.machine.sights.0;
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((key, asking.slots.to_ids(), sight.clone()));
        sight
    }

    /// Runs the query's plan for each asker, which is handed its circle and need not search.
    pub(super) fn by_sight(&mut self, expr: &Expr, asking: &Asking, sight: &Sight) -> Flow<Column> {
        let (world, sought) = (self.world, sought(asking));
        let pieces = self.in_pieces(sight.pieces.len(), 1, asking.len() >= HEAVY, |evaluator, piece| {
            let askers = sight.pieces[piece.start].askers(&world.turtles);
            evaluator.run_rows(expr, asking.group, askers, |pool, asker, seen| {
                pool.offer_circle(world, asker, &sought, sight.radius, seen)
            })
        })?;
        Ok(Column::joined(pieces).gather(Selection::List(&sight.lineup.places)))
    }
}
