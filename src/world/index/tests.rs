//! The index against a plain scan, over crowds of every awkward kind.

use super::*;
use crate::maths::with_vector_instructions;
use crate::world::{Edges, Radius, square_limit};
use proptest::prelude::*;

/// Scales a point of the unit square into a lattice of ties or near ties, a clump, a pile, a line or the whole world.
fn arrange(topology: &Topology, style: u8, [u, v]: Point) -> Point {
    let spread = [(u - 0.5) * topology.x.length * 1.2, (v - 0.5) * topology.y.length * 1.2];
    topology.confine(match style {
        0 => spread,
        1 => spread.map(f64::round),
        2 => [topology.x.low + u * 0.01 - 0.005, v * 0.01],
        3 => [0.25, -0.25],
        4 => [spread[0], 0.0],
        5 => [u * 1e-13, 0.3 + v * 1e-15],
        6 => [spread[0].round() + v * 1e-5, spread[1].round() + u * 1e-5],
        _ => [u * 1e9, v * 1e30],
    })
}

fn spot() -> impl Strategy<Value = (usize, Point)> {
    (0..20usize, [0.0..1.0, 0.0..1.0])
}

proptest! {
    #[test]
    fn answers_equal_a_plain_scan(
        edges in prop::sample::select(vec![[Edges::Wrap; 2], [Edges::Walls; 2], [Edges::Open; 2], [Edges::Wrap, Edges::Walls], [Edges::Walls, Edges::Wrap]]),
        sides in [prop_oneof![1..4u32, 4..80u32], prop_oneof![1..4u32, 4..80u32]],
        styles in [0..8u8, 0..8u8, 0..8u8],
        spots in prop::collection::vec(spot(), 0..400),
        events in prop::collection::vec((0..450usize, prop::option::weighted(0.7, spot())), 0..40),
        radius in prop_oneof![Just(0.0), Just(1.0), Just(5.0), 0.0..60.0],
        wanted in 1..40usize,
    ) {
        let topology = Topology::new(sides[0].into(), sides[1].into(), edges).unwrap();
        let place = |(mix, unit): (usize, Point)| arrange(&topology, styles[usize::from(mix > 13) + usize::from(mix > 18)], unit);
        let mut points: Vec<_> = spots.into_iter().map(|spot| Some(place(spot))).collect();
        let (xs, ys): (Vec<_>, Vec<_>) = points.iter().flatten().map(|&[x, y]| (x, y)).unzip();
        let mut index = Index::new(&topology, &xs, &ys, Selection::first_n(xs.len()));
        let patch_under = |point: Option<Point>| point.and_then(|point| topology.patch_at(point)).unwrap_or(NONE);
        let members = || points.iter().enumerate().map(|(slot, point)| (slot as u32, point.unwrap()));
        let under: Vec<_> = points.iter().map(|&point| patch_under(point)).collect();
        let mut occupancy = Occupancy::new(topology.patch_count(), points.len(), Selection::first_n(points.len()), &under);
        let mut roster = Roster::new(&topology, members(), radius);

        let check = |index: &Index, occupancy: &Occupancy, roster: &Roster, points: &[Option<Point>], from: Point, skipped: u32| {
            let living = || (0u32..).zip(points).filter_map(|(slot, point)| Some((slot, (*point)?)));
            let others = || living().filter(|other| other.0 != skipped).map(|(slot, to)| (slot, topology.square(from, to).sqrt()));
            let nearest = others().min_by(|a, b| a.1.total_cmp(&b.1));
            for is_wide in [false, true] {
                assert_eq!(with_vector_instructions(is_wide, || index.nearest(from, skipped)), nearest);
            }
            let mut found = Vec::new();
            index.closest(from, skipped, &mut found);
            assert!(found.drain(..).eq(others().filter(|other| nearest.is_some_and(|least| least.1 == other.1)).map(|other| other.0)));
            index.within(from, square_limit(radius), skipped, &mut found);
            assert_eq!(found, others().filter(|other| other.1 <= radius).map(|other| other.0).collect::<Vec<_>>());
            if let Some(candidates) = roster.candidates(from) {
                let room = candidates.as_flattened().len();
                let (mut slots, mut xs, mut ys) = (vec![0; room], vec![0.0; room], vec![0.0; room]);
                let mut near = Neighbours { slots: &mut slots, offsets: [&mut xs, &mut ys], len: 0, least_square: f64::MAX };
                roster.sift(candidates, from, { Radius::NONE }.change_to(radius), skipped, &mut near);
                let (len, least_square) = (near.len, near.least_square);
                let kept: Vec<_> = (0..len).map(|place| (slots[place], [xs[place], ys[place]])).collect();
                assert!(kept.iter().all(|(_, [x, y])| x * x + y * y >= least_square));
                assert!(roster.near(candidates, from, { Radius::NONE }.change_to(radius), skipped).eq(kept.clone()));
                let offset = |&slot: &u32| (slot, topology.offset(from, points[slot as usize].unwrap()));
                assert_eq!(kept, found.iter().map(offset).collect::<Vec<_>>());
            }
            let mut ranked: Vec<_> = others().collect();
            ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
            let mut several: Vec<_> = ranked.iter().take(wanted).map(|other| other.0).collect();
            several.sort();
            found.clear();
            index.nearest_several(from, wanted, skipped, &mut found);
            assert_eq!(found, several);
            if let Some(patch) = topology.patch_at(from) {
                let here = living().filter(|other| topology.patch_at(other.1) == Some(patch)).map(|other| other.0);
                let mut on: Vec<_> = occupancy.on(patch).collect();
                on.sort();
                assert_eq!(occupancy.count(patch), on.len());
                assert!(on.iter().enumerate().step_by(7).all(|(rank, &slot)| occupancy.nth(patch, rank) == slot));
                assert_eq!(on, here.collect::<Vec<_>>());
            }
            nearest.map_or([-1.0, f64::MAX], |(slot, distance)| [slot.into(), distance])
        };
        let each = index.nearest_to_each(Selection::first_n(points.len()), points.len(), false);
        for (slot, point) in (0..).zip(&points) {
            assert_eq!(each[slot as usize], check(&index, &occupancy, &roster, &points, point.unwrap(), slot));
        }
        for (slot, spot) in events {
            let (slot, point) = (slot.min(points.len()), spot.map(place));
            points.resize(points.len().max(slot + 1), None);
            points[slot] = point;
            index.update(slot as u32, point);
            if !occupancy.update(slot as u32, patch_under(point)) {
                let under: Vec<_> = points.iter().map(|&point| patch_under(point)).collect();
                occupancy = Occupancy::new(topology.patch_count(), points.len(), Selection::first_n(points.len()), &under);
            }
            roster.update(slot as u32, point);
            check(&index, &occupancy, &roster, &points, point.unwrap_or([0.0; 2]), slot as u32);
            check(&index, &occupancy, &roster, &points, topology.wrap([slot as f64 - 99.5, 3.0]), NONE);
        }
    }
}

#[test]
fn squares_on_both_sides_of_a_round_number_may_tie() {
    let (below, above) = ([1.0, 1f64.next_down()], [1.0, 1.0]);
    let topology = Topology::new(99.0, 99.0, [Edges::Open; 2]).unwrap();
    let [less, more] = [below, above].map(|point| topology.square([0.0; 2], point));
    assert!(less < 2.0 && more == 2.0);
    let entries = |points: [Point; 2]| {
        let padded =
            |axis: usize| points.iter().map(|point| point[axis]).chain([f64::NAN; PADDING]).collect();
        Entries { xs: padded(0), ys: padded(1), slots: (0..).take(2 + PADDING).collect() }
    };
    let least = |points| least::least(&entries(points), [[0, 2], [2, 2], [2, 2]], [0.0; 2], NONE);
    assert_eq!(least([above, below]), None);
    assert_eq!(least([above, [1.0, 0.99]]), Some(1));
}
