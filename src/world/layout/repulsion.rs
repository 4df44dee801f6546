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

    /// The sum of the pushes on one of the points, each as strong as one over its distance, and how fast that
    /// can change as the point moves.
    pub fn on(&self, [x, y]: Point) -> (Point, f64) {
        let mut push = [0.0; 2];
        let mut stiffness = 0.0;
        let mut index = 0;
        while let Some(Square { centre, count, far, next }) = self.0.get(index) {
            let away = [x - centre[0], y - centre[1]];
            let square = away[0] * away[0] + away[1] * away[1];
            if square < *far {
                index += 1;
                continue;
            } else if square > NEAREST_SQUARE {
                let strength = count / square;
                push = [push[0] + strength * away[0], push[1] + strength * away[1]];
                stiffness += strength;
            }
            index = *next;
        }
        (push, stiffness)
    }
}

#[cfg(test)]
#[test]
fn a_disc_pushes_its_points_outward_as_gauss_says() {
    // Within an even disc of n points and radius 1, the push at a radius r is n r.
    let point = |index: u32| {
        crate::world::ahead([0.0; 2], 137.508 * f64::from(index), (f64::from(index) / 4000.0).sqrt())
    };
    let points: Vec<Point> = (0..4000).map(point).collect();
    let repulsion = Repulsion::new(&points);
    for &point in points[400..3600].iter().step_by(97) {
        let (push, _) = repulsion.on(point);
        assert!(
            [0, 1].iter().all(|&axis| (push[axis] / 4000.0 - point[axis]).abs() < 0.02),
            "{point:?} {push:?}"
        );
    }
}
