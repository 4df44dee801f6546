//! The built-in shapes. The first are numbered from 0, and declared shapes after them. The later ones have
//! numbers above any that a declared shape can have. Saved runs hold these numbers in any variable, so none may change.

use crate::limits::SHAPES;
use crate::maths::sin_cos;
use crate::scene::Shape;

const FIRST: usize = 7;
pub const LATER: usize = 9;
pub const FIRST_LATER: u16 = (FIRST + SHAPES) as u16;

type Polygon = Vec<[f32; 2]>;

/// A polygon from its right half, listed from nose to tail.
fn mirrored(right: &[[f32; 2]]) -> Polygon {
    let left = right.iter().rev().filter(|[x, _]| *x != 0.0).map(|&[x, y]| [-x, y]);
    right.iter().copied().chain(left).collect()
}

pub fn circle(centre: [f32; 2], radius: f32, corners: u16) -> Polygon {
    let corner = |step| {
        let (x, y) = sin_cos(360.0 * f64::from(step) / f64::from(corners));
        [centre[0] + radius * x as f32, centre[1] + radius * y as f32]
    };
    (0..corners).map(corner).collect()
}

/// A gull's head and tail, with a wing between them.
fn gull(wing: &[[f32; 2]]) -> Polygon {
    let head = [[0.0, 0.52], [0.07, 0.36], [0.09, 0.2]];
    let tail = [[0.09, -0.1], [0.06, -0.3], [0.16, -0.52], [0.0, -0.47]];
    mirrored(&[&head, wing, &tail].concat())
}

pub fn built_in() -> Vec<Shape> {
    #[rustfmt::skip]
    let shapes: [_; FIRST] = [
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
    // An upright circle stays round in perspective, as a ball does.
    shapes.map(|(name, polygon)| Shape::plain(name, vec![polygon], name == "circle-shape")).into()
}

/// A bar of some width between two points.
fn limb([x, y]: [f32; 2], to: [f32; 2], width: f32) -> Polygon {
    let [dx, dy] = [to[0] - x, to[1] - y];
    let scale = width / 2.0 / (dx * dx + dy * dy).sqrt();
    let [across, up] = [dy * scale, -dx * scale];
    vec![
        [x + across, y + up],
        [to[0] + across, to[1] + up],
        [to[0] - across, to[1] - up],
        [x - across, y - up],
    ]
}

/// Some polygons, each with its mirror image.
fn paired(right: Vec<Polygon>) -> Vec<Polygon> {
    let left = right.iter().map(|polygon| polygon.iter().map(|&[x, y]| [-x, y]).collect());
    left.chain(right.clone()).collect()
}

#[rustfmt::skip]
fn sheep() -> Vec<Polygon> {
    let fleece = [[-0.3, 0.1], [-0.15, 0.17], [0.03, 0.17], [0.14, 0.04], [0.03, -0.06], [-0.14, -0.06], [-0.3, -0.03]];
    let mut parts = fleece.map(|centre| circle(centre, 0.17, 14)).to_vec();
    parts.extend([-0.3, -0.19, 0.03, 0.14].map(|x| limb([x, 0.0], [x, -0.42], 0.06)));
    parts.push(vec![[0.2, 0.12], [0.22, 0.26], [0.17, 0.35], [0.29, 0.32], [0.38, 0.3], [0.52, 0.14], [0.47, 0.06], [0.34, 0.09], [0.26, 0.02]]);
    parts
}

#[rustfmt::skip]
fn ant() -> Vec<Polygon> {
    let joints = [[[0.03, 0.12], [0.2, 0.2], [0.3, 0.34]], [[0.03, 0.08], [0.24, 0.07], [0.38, -0.04]],
        [[0.03, 0.04], [0.22, -0.1], [0.32, -0.38]], [[0.03, 0.34], [0.12, 0.42], [0.1, 0.52]]];
    let mut parts = paired(joints.iter().flat_map(|&[a, b, c]| [limb(a, b, 0.04), limb(b, c, 0.035)]).collect());
    parts.push(circle([0.0, 0.29], 0.095, 14));
    parts.push(mirrored(&[[0.0, 0.22], [0.07, 0.15], [0.07, 0.03], [0.03, -0.06], [0.11, -0.13], [0.145, -0.26], [0.1, -0.41], [0.0, -0.5]]));
    parts
}

fn star() -> Polygon {
    let [points, notches] = [0.54, 0.22].map(|radius| circle([0.0, -0.04], radius, 10));
    (0..10).map(|corner| if corner % 2 == 0 { points[corner] } else { notches[corner] }).collect()
}

pub fn later() -> Vec<Shape> {
    let upright = |name: &str, polygons| Shape::plain(name, polygons, true);
    let turning = |name, polygons| Shape::plain(name, polygons, false);
    #[rustfmt::skip]
    let shapes: [_; LATER] = [
        upright("person-shape", vec![circle([0.0, 0.38], 0.12, 16), mirrored(&[
            [0.0, 0.24], [0.15, 0.22], [0.3, -0.06], [0.22, -0.1], [0.13, 0.06], [0.12, -0.12], [0.19, -0.5],
            [0.07, -0.5], [0.0, -0.18],
        ])]),
        upright("sheep-shape", sheep()),
        upright("wolf-shape", vec![vec![
            [0.56, 0.17], [0.42, 0.25], [0.37, 0.3], [0.33, 0.43], [0.26, 0.3], [0.12, 0.19], [-0.1, 0.15],
            [-0.3, 0.16], [-0.44, 0.08], [-0.56, -0.2], [-0.43, -0.1], [-0.36, 0.02], [-0.35, -0.12], [-0.41, -0.23],
            [-0.39, -0.42], [-0.29, -0.42], [-0.32, -0.24], [-0.18, -0.06], [0.0, -0.1], [0.11, -0.12], [0.13, -0.42],
            [0.24, -0.42], [0.22, -0.12], [0.3, 0.0], [0.36, 0.1], [0.52, 0.1],
        ]]),
        turning("ant-shape", ant()),
        // From above. The gaps between its three parts are the windows.
        turning("car-shape", [paired(vec![limb([0.21, 0.3], [0.21, -0.4], 0.05), limb([0.2, 0.17], [0.3, 0.14], 0.05)]), vec![
            mirrored(&[[0.0, 0.5], [0.15, 0.48], [0.22, 0.41], [0.235, 0.2], [0.0, 0.24]]),
            mirrored(&[[0.0, 0.09], [0.19, 0.05], [0.19, -0.22], [0.0, -0.23]]),
            mirrored(&[[0.0, -0.34], [0.235, -0.31], [0.22, -0.45], [0.16, -0.5]]),
        ]].concat()),
        upright("tree-shape", vec![mirrored(&[
            [0.0, 0.52], [0.22, 0.22], [0.11, 0.22], [0.32, -0.04], [0.18, -0.04], [0.42, -0.32], [0.06, -0.32], [0.06, -0.5],
        ])]),
        upright("house-shape", vec![mirrored(&[
            [0.0, 0.48], [0.5, 0.02], [0.36, 0.02], [0.36, -0.46], [0.1, -0.46], [0.1, -0.12],
        ])]),
        upright("star-shape", vec![star()]),
        upright("cross-shape", paired(vec![limb([-0.38, -0.38], [0.38, 0.38], 0.2)])),
    ];
    shapes.into()
}
