//! The built-in shapes. A shape's number is its place in this list; declared shapes come after.

use crate::maths::sin_cos;
use crate::scene::Shape;

/// A polygon from its right half, listed from nose to tail.
fn mirrored(right: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let left = right.iter().rev().filter(|[x, _]| *x != 0.0).map(|&[x, y]| [-x, y]);
    right.iter().copied().chain(left).collect()
}

fn circle(centre: [f32; 2], radius: f32, corners: u16) -> Vec<[f32; 2]> {
    let corner = |step| {
        let (x, y) = sin_cos(360.0 * f64::from(step) / f64::from(corners));
        [centre[0] + radius * x as f32, centre[1] + radius * y as f32]
    };
    (0..corners).map(corner).collect()
}

/// A gull's head and tail, with a wing between them.
fn gull(wing: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let head = [[0.0, 0.52], [0.07, 0.36], [0.09, 0.2]];
    let tail = [[0.09, -0.1], [0.06, -0.3], [0.16, -0.52], [0.0, -0.47]];
    mirrored(&[&head, wing, &tail].concat())
}

pub fn built_in() -> Vec<Shape> {
    #[rustfmt::skip]
    let shapes = [
        ("turtle-shape", mirrored(&[
            [0.0, 0.56], [0.08, 0.52], [0.11, 0.42], [0.08, 0.31], [0.18, 0.26], [0.33, 0.36], [0.46, 0.24],
            [0.28, 0.14], [0.32, -0.02], [0.28, -0.18], [0.4, -0.32], [0.3, -0.43], [0.18, -0.31], [0.05, -0.37],
            [0.0, -0.52],
        ])),
        ("arrow-shape", mirrored(&[[0.0, 0.5], [0.38, -0.45], [0.0, -0.22]])),
        ("circle-shape", circle([0.0, 0.0], 0.5, 32)),
        ("square-shape", mirrored(&[[0.5, 0.5], [0.5, -0.5]])),
        ("fish-shape", mirrored(&[
            [0.0, 0.5], [0.1, 0.42], [0.17, 0.26], [0.18, 0.1], [0.13, -0.08], [0.04, -0.26], [0.2, -0.5],
            [0.0, -0.42],
        ])),
        ("bird1-shape", gull(&[[0.42, 0.36], [0.7, 0.24], [0.98, -0.06], [0.64, 0.06], [0.4, 0.08]])),
        ("bird2-shape", gull(&[[0.34, 0.2], [0.56, -0.04], [0.7, -0.46], [0.44, -0.18], [0.28, -0.08]])),
    ];
    shapes.into_iter().map(|(name, polygon)| Shape { name: name.into(), polygons: vec![polygon] }).collect()
}
