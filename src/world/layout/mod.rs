//! Arranging all turtles, so that a network can be seen.
//!
//! In the force layout a link is a spring, at rest below the mean length of all, and any two turtles push by one
//! over their squared distance. It needs no settings: the push is made as strong as holds the largest connected
//! part at its size, and that size is brought toward its share of the world. It keeps nothing from step to step,
//! and works on a world that reaches from -1 to 1.

mod repulsion;

use super::{EVERY_BREED, LinkKind, Point, World, ahead};
use crate::value::Selection;
use petgraph::unionfind::UnionFind;
use repulsion::{Push, Repulsion, z_order};
use std::f64::consts::PI;

/// How far toward the edge the turtles spread.
const REACH: f64 = 0.94;

/// The share of the way to its balance that a turtle goes in a step. The whole would make a tree tremble.
const PACE: f64 = 0.8;

/// The length of a spring at rest, over the mean. With less the leaves of a tree huddle, and with more it tangles.
const REST: f64 = 0.4;

const GOLDEN_ANGLE: f64 = 137.507_764;

fn length([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

/// Moves points that are the same a little apart, since they would push each other nowhere.
fn scatter_twins(points: &mut [Point]) {
    let mut order: Vec<(u64, usize)> = points.iter().map(|&point| z_order(point)).zip(0..).collect();
    order.sort_unstable();
    let spacing = 0.1 / (points.len() as f64).sqrt();
    for twins in order.chunk_by(|a, b| a.0 == b.0) {
        for (rank, &(_, index)) in twins.iter().enumerate().skip(1) {
            let heading = (GOLDEN_ANGLE * index as f64) % 360.0;
            points[index] = ahead(points[index], heading, spacing * (rank as f64).sqrt());
        }
    }
}

/// Moves the points of the largest part a little if they all lie on one line, since no force would lead off it.
fn leave_line(points: &mut [Point], parts: &Parts) {
    let largest = || (0..points.len()).filter(|&index| parts.is_in_largest(index));
    // Lone turtles make no part to speak of, and are taken together.
    let members: Vec<usize> =
        if parts.sizes[parts.largest] > 2.0 { largest().collect() } else { (0..points.len()).collect() };
    let ways = || members.iter().map(|&index| between(points[members[0]], points[index]));
    let along = ways().max_by(|a, b| length(*a).total_cmp(&length(*b))).unwrap_or_default();
    let is_on_line = |way: Point| (way[0] * along[1] - way[1] * along[0]).abs() <= 1e-9 * length(along);
    if members.len() > 2 && ways().all(is_on_line) {
        let distance = 0.1 * length(along) / members.len() as f64;
        for index in members {
            points[index] = ahead(points[index], (GOLDEN_ANGLE * index as f64) % 360.0, distance);
        }
    }
}

/// The connected parts of a network.
struct Parts {
    /// For each point, the first of its part. The other lists go by that.
    first: Vec<usize>,
    sizes: Vec<f64>,
    centres: Vec<Point>,
    largest: usize,
}

impl Parts {
    fn new(points: &[Point], links: &[[usize; 2]]) -> Parts {
        let mut joined = UnionFind::new(points.len());
        links.iter().for_each(|&[a, b]| _ = joined.union(a, b));
        let mut firsts = vec![None; points.len()];
        let first: Vec<usize> =
            (0..points.len()).map(|index| *firsts[joined.find_mut(index)].get_or_insert(index)).collect();
        let mut sizes = vec![0.0; points.len()];
        let mut centres = vec![[0.0; 2]; points.len()];
        for (&part, &point) in first.iter().zip(points) {
            sizes[part] += 1.0;
            let way = between(centres[part], point);
            centres[part] = [0, 1].map(|axis| centres[part][axis] + way[axis] / sizes[part]);
        }
        let largest =
            (0..sizes.len()).fold(0, |best, part| if sizes[part] > sizes[best] { part } else { best });
        Parts { first, sizes, centres, largest }
    }

    fn is_in_largest(&self, index: usize) -> bool {
        self.first[index] == self.largest
    }
}

/// For each point, the pull of its links and their number; and the virial of those in the largest part.
fn springs(points: &[Point], links: &[[usize; 2]], parts: &Parts) -> (Vec<(Point, f64)>, f64) {
    let way = |&[a, b]: &[usize; 2]| between(points[a], points[b]);
    let inner = || links.iter().filter(|link| parts.is_in_largest(link[0])).map(|link| length(way(link)));
    let rest = REST * inner().sum::<f64>() / inner().count() as f64;
    let mut pulls = vec![([0.0; 2], 0.0); points.len()];
    for link in links {
        let way = way(link);
        let share = 1.0 - rest / length(way).max(1e-12);
        for (end, share) in [(link[0], share), (link[1], -share)] {
            let (pull, degree) = pulls[end];
            pulls[end] = ([0, 1].map(|axis| pull[axis] + share * way[axis]), degree + 1.0);
        }
    }
    (pulls, inner().map(|length| (length - rest) * length).sum())
}

/// The share by which every part is to grow in this step.
fn growth(points: &[Point], parts: &Parts) -> f64 {
    let share = parts.sizes[parts.largest] / points.len() as f64;
    let largest = (0..points.len()).filter(|&index| parts.is_in_largest(index));
    let radius =
        largest.map(|index| length(between(parts.centres[parts.largest], points[index]))).fold(0.0, f64::max);
    (0.5 * (REACH * share.sqrt() / radius - 1.0)).clamp(-0.2, 0.3)
}

/// One step of the force layout.
fn relax(points: &mut [Point], links: &[[usize; 2]]) {
    scatter_twins(points);
    let count = points.len() as f64;
    let parts = Parts::new(points, links);
    leave_line(points, &parts);
    let repulsion = Repulsion::new(points);
    let pushes: Vec<Push> = points.iter().map(|&point| repulsion.on(point)).collect();
    let (pulls, tension) = springs(points, links, &parts);

    // By the virial theorem. Without links any strength will do.
    let largest = (0..points.len()).filter(|&index| parts.is_in_largest(index));
    let energy =
        largest.map(|index| pushes[index].potential).sum::<f64>() / 2.0 * parts.sizes[parts.largest] / count;
    let has_springs = tension > 0.0 && energy > 0.0;
    let (strength, growth) =
        if has_springs { (tension / energy, growth(points, &parts)) } else { (1.0, 0.0) };
    // Each part is drawn inward as a whole, by as much as holds a cloud of lone points within the reach.
    let gravity = 0.75 * PI * strength * count / (REACH * REACH * REACH);

    for (index, point) in points.iter_mut().enumerate() {
        let (pull, degree) = pulls[index];
        let push = pushes[index];
        let centre = parts.centres[parts.first[index]];
        let stiffness = degree + strength * push.stiffness + gravity;
        *point = [0, 1].map(|axis| {
            let force = pull[axis] + strength * push.force[axis] - gravity * centre[axis];
            (point[axis] + PACE * force / stiffness + growth * (point[axis] - centre[axis])).clamp(-1.0, 1.0)
        });
    }
}

impl World {
    /// Puts the turtles on a circle round the origin, in who order and clockwise from the top.
    pub fn lay_out_circle(&mut self, radius: f64) {
        let slots = self.turtles.members(EVERY_BREED);
        let count = slots.len() as f64;
        let points = (0..slots.len()).map(|rank| ahead([0.0; 2], 360.0 * rank as f64 / count, radius));
        self.place_each(slots.all(), points);
    }

    /// Moves the turtles one step of a force layout, with the links of a kind as its springs.
    pub fn lay_out_springs(&mut self, kind: LinkKind) {
        let slots = self.turtles.members(EVERY_BREED);
        let slots = slots.all();
        if slots.is_empty() {
            return;
        }
        let axes = [self.topology.x, self.topology.y];
        let middle = axes.map(|axis| axis.first_patch().midpoint(axis.last_patch()));
        let half = axes.map(|axis| ((axis.last_patch() - axis.first_patch()) / 2.0).max(0.25));
        let inward =
            |point: Point| [0, 1].map(|axis| ((point[axis] - middle[axis]) / half[axis]).clamp(-1.0, 1.0));
        let mut points: Vec<Point> = slots.iter().map(|slot| inward(self.turtles.point(slot))).collect();

        let mut indices = vec![0; self.turtles.slots()];
        slots.iter().enumerate().for_each(|(index, slot)| indices[slot as usize] = index);
        let links = self.links.members(kind);
        let ends = |link| self.links.ends(link).map(|end| indices[end as usize]);
        relax(&mut points, &links.all().iter().map(ends).collect::<Vec<_>>());

        let outward = |point: Point| [0, 1].map(|axis| middle[axis] + half[axis] * point[axis]);
        self.place_each(slots, points.into_iter().map(outward));
    }

    fn place_each(&mut self, slots: Selection, points: impl Iterator<Item = Point>) {
        let (xs, ys) = points.map(<(f64, f64)>::from).unzip();
        self.place_all(slots, xs, ys);
    }
}
