use std::sync::Arc;

use super::tests::{BLACK, NEEDLE, RED, SQUARE, WHITE, area, at, turtle, world};
use super::*;
use crate::scene::{Air, Orbit, Pen, Rgb, Scene, Sprite, Stroke};

const GREEN: Rgb = [0, 200, 0];
const BLUE: Rgb = [0, 0, 255];

/// A cube of side 41, whose middle is 20.5 above the origin. One blue patch in the middle keeps the grid away.
fn air(heading: f64, tilt: f64, wraps: bool) -> Scene {
    let air = Air { height: 41.0, is_open: false, orbit: Orbit { heading, tilt, zoom: 1.0 } };
    let mut scene = Scene { air: Some(air), ..world(41, wraps) };
    scene.patches[41 * 20 + 20] = BLUE;
    scene
}

fn flying(shape: u16, at: [f32; 3], color: Rgb) -> Sprite {
    Sprite { at, color, ..turtle(shape, 0.0, 0.0, 0.0, 4.0) }
}

fn paint(scene: &Scene) -> Picture {
    super::tests::paint(scene, 800)
}

/// The middle of the pixels in which one of red, green and blue is strong and the others are weak.
fn middle_of(picture: &Picture, part: usize) -> Option<[f64; 2]> {
    let is_pure = |pixel: &[u8; 4]| (0..3).all(|each| (pixel[each] > 100) == (each == part));
    let found: Vec<u32> =
        (0..).zip(&picture.pixels).filter(|(_, pixel)| is_pure(pixel)).map(|(at, _)| at).collect();
    let mean = |of: &dyn Fn(u32) -> u32| {
        found.iter().map(|&at| f64::from(of(at)) + 0.5).sum::<f64>() / found.len() as f64
    };
    (!found.is_empty()).then(|| [mean(&|at| at % picture.width), mean(&|at| at / picture.width)])
}

#[test]
fn east_is_to_the_right_when_the_camera_looks_north_and_up_is_up() {
    let seen = |heading, at| {
        let scene = Scene { sprites: vec![flying(SQUARE, at, RED)], ..air(heading, 0.0, false) };
        let [x, y] = middle_of(&paint(&scene), 0).unwrap();
        [x - 400.0, 250.0 - y].map(|pixels| if pixels.abs() < 1.0 { 0.0 } else { pixels.signum() })
    };
    assert_eq!(seen(0.0, [0.0, 0.0, 20.5]), [0.0, 0.0]);
    assert_eq!(seen(0.0, [10.0, 0.0, 30.0]), [1.0, 1.0]);
    assert_eq!(seen(180.0, [10.0, 0.0, 10.0]), [-1.0, -1.0]);
    assert_eq!(seen(90.0, [10.0, 10.0, 20.5]), [-1.0, 0.0]);
}

#[test]
fn the_nearer_turtle_is_larger_and_hides_the_farther_whatever_their_who_numbers() {
    let [near, far] = [flying(SQUARE, [0.0, -15.0, 20.5], RED), flying(SQUARE, [0.0, 15.0, 20.5], GREEN)];
    for sprites in [vec![near, far], vec![far, near]] {
        let scene = Scene { sprites, ..air(0.0, 0.0, false) };
        assert_eq!(middle_of(&paint(&scene), 1), None);
    }
    let width = |sprite| {
        let picture =
            paint(&Scene { sprites: vec![Sprite { color: WHITE, ..sprite }], ..air(0.0, 0.0, false) });
        (0..800).filter(|&x| at(&picture, x, 250)[0] > 100).count() as f64
    };
    let scene = air(0.0, 0.0, false);
    let distance = View::whole(&scene, 800).projection.unwrap().distance;
    let expected = (distance + 15.0) / (distance - 15.0);
    assert!(
        (width(near) / width(far) / expected - 1.0).abs() < 0.06,
        "{} {} {expected}",
        width(near),
        width(far)
    );
}

#[test]
fn a_turtle_points_along_its_heading_and_pitch() {
    let nose = |heading, pitch| {
        let needle = Sprite { heading, pitch, size: 10.0, ..flying(NEEDLE, [0.0, 0.0, 20.5], RED) };
        let [x, y] = middle_of(&paint(&Scene { sprites: vec![needle], ..air(0.0, 0.0, false) }), 0).unwrap();
        crate::maths::bearing(x - 400.0, 250.0 - y)
    };
    for (heading, pitch, expected) in
        [(90.0, 0.0, 90.0), (90.0, 45.0, 45.0), (270.0, -30.0, 240.0), (10.0, -90.0, 180.0)]
    {
        assert!((nose(heading, pitch) - expected).abs() < 2.0, "{heading} {pitch}: {}", nose(heading, pitch));
    }
}

#[test]
fn a_shadow_lies_on_the_patch_below_and_a_click_there_finds_that_patch() {
    let mut scene = air(40.0, 35.0, false);
    scene.patches.fill(GREEN);
    scene.patches[41 * (20 - 7) + 20 + 12] = BLUE;
    let [x, y] = middle_of(&paint(&scene), 2).unwrap();
    let point = View::whole(&scene, 800).ground_at([x, y]).unwrap();
    assert!((point[0] - 12.0).abs() < 0.2 && (point[1] - 7.0).abs() < 0.2, "{point:?}");
    let lit = at(&paint(&scene), x as u32, y as u32);
    scene.sprites.push(flying(SQUARE, [12.0, 7.0, 30.0], RED));
    assert!(at(&paint(&scene), x as u32, y as u32)[2] < lit[2] - 30);
}

#[test]
fn a_wrapped_world_is_rolled_round_the_turtle_that_is_followed() {
    let mut scene = air(0.0, 30.0, true);
    scene.sprites = vec![flying(SQUARE, [-19.0, 0.0, 20.0], RED)];
    let view = View::whole(&scene, 800).aimed(&scene, Some([19.0, 0.0, 20.0]), None);
    let picture = Painter::default().paint(&scene, &view).unwrap();
    // The turtle is 3 to the east across the edge, and the blue patch is 19 to the west.
    assert!((middle_of(&picture, 0).unwrap()[0] - 400.0 - 3.0 * view.scale).abs() < 1.0);
    assert!(middle_of(&picture, 2).unwrap()[0] < 400.0 - 12.0 * view.scale);
}

#[test]
fn a_line_that_passes_behind_the_camera_is_cut_and_not_mirrored() {
    let mut scene = air(0.0, 0.0, false);
    let stroke =
        Stroke { from: [5.0, 0.0, 20.5], to: [5.0, -1000.0, 20.5], pen: Pen { color: RED, size: 3.0 } };
    scene.strokes = vec![Arc::new(vec![stroke])];
    let picture = paint(&scene);
    assert!(at(&picture, 790, 250)[0] > 200 && (0..400).all(|x| at(&picture, x, 250) == BLACK));
}

#[test]
fn the_camera_stays_above_solid_ground_and_far_things_do_no_harm() {
    let mut scene = air(0.0, -90.0, false);
    assert!(View::whole(&scene, 800).projection.unwrap().altitude() > 0.0);
    scene.air.as_mut().unwrap().is_open = true;
    scene.sprites = [1e12, -1e12, 0.0].map(|far| flying(SQUARE, [far; 3], WHITE)).to_vec();
    assert!(area(&paint(&scene)) > 0.0);
}

#[test]
fn an_svg_in_perspective_has_the_ground_where_the_picture_has_it() {
    let scene = air(40.0, 35.0, true);
    let view = View::whole(&scene, 800).aimed(&scene, Some([7.3, -4.6, 20.0]), None);
    let painted = middle_of(&Painter::default().paint(&scene, &view).unwrap(), 2).unwrap();
    let svg = String::from_utf8(Painter::default().svg_of(&scene, &view).unwrap()).unwrap();
    let path = svg.lines().find(|line| line.contains("#0000ff")).unwrap().split('"').nth(1).unwrap();
    let numbers: Vec<f64> =
        path.split(['M', 'L', 'Z', ' ']).filter_map(|number| number.parse().ok()).collect();
    for axis in 0..2 {
        let drawn = numbers.iter().skip(axis).step_by(2).sum::<f64>() / 4.0;
        assert!((drawn - painted[axis]).abs() < 1.0, "{path} {painted:?}");
    }
}
