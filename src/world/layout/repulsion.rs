//! How all points push one away, by the method of Barnes and Hut: a far square of points counts as one.

use crate::world::Point;

/// A square counts as one point from this many times its side away.
const FAR: f64 = 1.2;

/// Squares are halved at most this often.
const LEVELS: u32 = 24;

/// Keeps the push of a point that is all but the same finite.
const NEAREST_SQUARE: f64 = 1e-14;

/// A square of points. Those inside it follow it in the list.
struct Square {
    centre: Point,
    count: f64,
    /// From what squared distance on it counts as one point.
    far: f64,
    /// The index of the next that is not inside it.
    next: usize,
}

/// Sums over the other points.
#[derive(Clone, Copy, Default)]
pub struct Push {
    /// Each pushes by one over its squared distance.
    pub force: Point,
    /// How fast that can change as the point moves.
    pub stiffness: f64,
    pub potential: f64,
}

pub struct Repulsion(Vec<Square>);

/// The bits of both coordinates in turn, so that the points of any square lie together once sorted.
pub fn z_order(point: Point) -> u64 {
    let [x, y] = point.map(|coordinate| ((coordinate + 2.0) / 4.0 * f64::from(1 << LEVELS)) as u64);
    (0..LEVELS).fold(0, |code, bit| code | (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1))
}

impl Repulsion {
    /// The points lie between -2 and 2, and there is at least one.
    pub fn new(points: &[Point]) -> Repulsion {
        let mut sorted: Vec<(u64, Point)> = points.iter().map(|&point| (z_order(point), point)).collect();
        sorted.sort_by_key(|each| each.0);
        let mut repulsion = Repulsion(Vec::new());
        repulsion.add(&sorted);
        repulsion
    }

    fn add(&mut self, points: &[(u64, Point)]) {
        let count = points.len() as f64;
        let centre = [0, 1].map(|axis| points.iter().map(|each| each.1[axis]).sum::<f64>() / count);
        let index = self.0.len();
        self.0.push(Square { centre, count, far: 0.0, next: 0 });
        if let Some(bit) = (points[0].0 ^ points[points.len() - 1].0).checked_ilog2() {
            let level = bit / 2;
            let far = FAR * 4.0 / f64::from(1 << (LEVELS - 1 - level));
            self.0[index].far = far * far;
            points
                .chunk_by(|a, b| a.0 >> (2 * level) == b.0 >> (2 * level))
                .for_each(|quarter| self.add(quarter));
        }
        self.0[index].next = self.0.len();
    }

    /// What the others do to one of the points.
    pub fn on(&self, [x, y]: Point) -> Push {
        let mut push = Push::default();
        let mut index = 0;
        while let Some(Square { centre, count, far, next }) = self.0.get(index) {
            let away = [x - centre[0], y - centre[1]];
            let square = away[0] * away[0] + away[1] * away[1];
            if square < *far {
                index += 1;
                continue;
            } else if square > NEAREST_SQUARE {
                let potential = count / square.sqrt();
                let strength = potential / square;
                push.force = [0, 1].map(|axis| push.force[axis] + strength * away[axis]);
                push.stiffness += 2.0 * strength;
                push.potential += potential;
            }
            index = *next;
        }
        push
    }
}

#[cfg(test)]
#[test]
fn squares_push_nearly_as_their_points_would() {
    let point =
        |index: u32| crate::world::ahead([0.0; 2], 137.508 * f64::from(index), f64::from(index) / 1000.0);
    let points: Vec<Point> = (0..1000).map(point).collect();
    let repulsion = Repulsion::new(&points);
    for &[x, y] in points[500..].iter().step_by(37) {
        let others =
            points.iter().filter(|other| **other != [x, y]).map(|other| [x - other[0], y - other[1]]);
        let force = others.fold([0.0; 2], |sum, [x, y]| {
            let cube = libm::pow(x * x + y * y, 1.5);
            [sum[0] + x / cube, sum[1] + y / cube]
        });
        let found = repulsion.on([x, y]).force;
        let error = libm::hypot(found[0] - force[0], found[1] - force[1]);
        assert!(error < 0.15 * libm::hypot(force[0], force[1]), "{found:?} against {force:?}");
    }
}
