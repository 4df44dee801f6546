use std::sync::Arc;

use super::*;
use crate::scene::{Connector, Figure, Mark, Pen, Rgb, Scene, Shape, ShapePart, Sprite, Stroke};

pub(super) const BLACK: Rgb = [0; 3];
pub(super) const WHITE: Rgb = [255; 3];
pub(super) const RED: Rgb = [255, 0, 0];
pub(super) const SQUARE: u16 = 0;
pub(super) const NEEDLE: u16 = 1;

/// A black world of an odd side. The needle reaches from its turtle to one size ahead.
pub(super) fn world(side: u32, wraps: bool) -> Scene {
    let shape = |corners: [[f32; 2]; 4]| Shape::plain("", vec![corners.to_vec()], false);
    Scene {
        width: side,
        height: side,
        left: -f64::from(side) / 2.0,
        top: f64::from(side) / 2.0,
        wraps: [wraps; 2],
        patches: vec![BLACK; (side * side) as usize],
        shapes: Arc::from([
            shape([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]),
            shape([[-0.1, 0.0], [0.1, 0.0], [0.1, 1.0], [-0.1, 1.0]]),
        ]),
        ..Scene::default()
    }
}

pub(super) fn turtle(shape: u16, x: f32, y: f32, heading: f32, size: f32) -> Sprite {
    Sprite { at: [x, y, 0.0], heading, pitch: 0.0, size, color: WHITE, opacity: 255, shape }
}

pub(super) fn paint(scene: &Scene, side: u32) -> Picture {
    Painter::default().paint(scene, &View::whole(scene, side)).unwrap()
}

pub(super) fn at(picture: &Picture, x: u32, y: u32) -> Rgb {
    let [red, green, blue, _] = picture.pixels[(y * picture.width + x) as usize];
    [red, green, blue]
}

/// The area in pixels that white or red covers.
pub(super) fn area(picture: &Picture) -> f64 {
    picture.pixels.iter().map(|pixel| f64::from(pixel[0]) / 255.0).sum()
}

#[test]
fn patches_run_in_rows_from_the_top() {
    let mut scene = world(3, false);
    scene.patches[2] = RED;
    let picture = paint(&scene, 30);
    assert_eq!([at(&picture, 20, 9), at(&picture, 19, 9), at(&picture, 20, 10)], [RED, BLACK, BLACK]);
    assert_eq!(area(&picture), 100.0);
}

#[test]
fn patches_smaller_than_a_pixel_are_averaged() {
    let mut scene = world(9, false);
    scene.patches[0] = [90, 180, 9];
    assert_eq!(at(&paint(&scene, 3), 0, 0), [10, 20, 1]);
}

#[test]
fn a_turtle_points_along_its_heading_at_any_size() {
    for side in [55, 550] {
        for (heading, [x, y]) in [(0.0, [5, 3]), (90.0, [7, 5]), (180.0, [5, 7]), (270.0, [3, 5])] {
            let mut scene = world(11, false);
            scene.sprites.push(turtle(NEEDLE, 0.0, 0.0, heading, 3.0));
            let picture = paint(&scene, side);
            let patch = |x: u32, y: u32| at(&picture, (2 * x + 1) * side / 22, (2 * y + 1) * side / 22);
            assert_eq!([patch(x, y), patch(10 - x, 10 - y)], [WHITE, BLACK], "{heading} at {side}");
        }
    }
}

#[test]
fn a_turtle_on_a_corner_is_whole_only_where_the_world_wraps() {
    for (wraps, expected) in [(true, 100.0), (false, 25.0)] {
        let mut scene = world(11, wraps);
        scene.sprites.push(turtle(SQUARE, -5.5, -5.5, 0.0, 1.0));
        assert_eq!(area(&paint(&scene, 110)), expected);
    }
}

#[test]
fn a_thin_turtle_shows_where_patches_are_smaller_than_pixels() {
    let mut scene = world(1001, true);
    scene.sprites.push(turtle(NEEDLE, 3.3, 7.7, 33.0, 1.0));
    assert!(area(&paint(&scene, 300)) >= 3.0);
}

#[test]
fn a_rolled_view_of_a_wrapped_world_loses_nothing() {
    let mut scene = world(11, true);
    scene.patches[0] = RED;
    scene.sprites.push(turtle(SQUARE, -2.0, 1.0, 0.0, 1.0));
    let view = View { centre: [3.5, -4.5], ..View::whole(&scene, 110) };
    assert_eq!(area(&Painter::default().paint(&scene, &view).unwrap()), 200.0);
}

#[test]
fn kept_ink_equals_fresh_ink() {
    let batch =
        |y: f32| Arc::new(vec![Stroke { from: [-4.0, y, 0.0], to: [4.0, y, 0.0], pen: Pen::fine(RED) }]);
    let batches = [batch(-2.0), batch(0.0), batch(2.0), batch(4.0)];
    let mut painter = Painter::default();
    for range in [0..2, 0..3, 1..4, 1..3, 3..4, 0..0] {
        let scene = Scene { strokes: batches[range.clone()].to_vec(), ..world(11, true) };
        let picture = painter.paint(&scene, &View::whole(&scene, 110)).unwrap();
        assert!(picture.pixels == paint(&scene, 110).pixels);
        assert!((area(&picture) - 80.0 * range.len() as f64).abs() <= 2.0 * range.len() as f64);
    }
}

#[test]
fn lines_drawn_newest_first_look_like_lines_drawn_in_order() {
    let stroke = |number: u32| {
        let part = |factor: u32| (number * factor % 1009) as f32 / 1009.0 * 11.0 - 5.5;
        let color = [(number * 37) as u8, (number * 101) as u8, (number * 13) as u8];
        Stroke { from: [part(389), part(617), 0.0], to: [part(83), part(271), 0.0], pen: Pen::fine(color) }
    };
    for count in [20, 300, 5000] {
        let strokes = Arc::new((0..count).map(stroke).collect::<Vec<_>>());
        // Only the last batch is drawn in order. The side is no whole number of tiles.
        let in_order = paint(&Scene { strokes: vec![strokes.clone()], ..world(11, true) }, 99);
        let kept = paint(&Scene { strokes: vec![strokes, Arc::default()], ..world(11, true) }, 99);
        let parts = in_order.pixels.as_flattened().iter().zip(kept.pixels.as_flattened());
        let worst = parts.map(|(one, other)| one.abs_diff(*other)).max();
        // Each of the few lines that show in a pixel is rounded by itself.
        assert!(area(&kept) > 100.0 && worst <= Some(6), "{count} lines differ by {worst:?}");
    }
}

#[test]
fn a_halted_painter_gives_no_picture_and_spoils_no_later_one() {
    let line = Arc::new(vec![Stroke { from: [-4.0, 0.0, 0.0], to: [4.0, 0.0, 0.0], pen: Pen::fine(RED) }]);
    let scene = Scene { strokes: vec![line, Arc::default()], ..world(11, true) };
    let halt = crate::Halt::default();
    let mut painter = Painter::new(|_| None, halt.clone());
    halt.raise();
    assert!(painter.png(&scene, None).is_err_and(|error| error.is_halt()));
    assert!(painter.paint(&scene, &View::whole(&scene, 110)).is_none());
    halt.lower();
    assert!((area(&painter.paint(&scene, &View::whole(&scene, 110)).unwrap()) - 80.0).abs() <= 2.0);
}

#[test]
fn a_circle_keeps_its_length_across_a_wrapped_edge() {
    let mut scene = world(21, true);
    scene.marks.push(Mark { at: [10.0, 10.0, 0.0], color: RED, figure: Figure::Circle { radius: 5.0 } });
    let length = area(&paint(&scene, 210)) / std::f64::consts::TAU;
    assert!((49.0..56.0).contains(&length), "{length}");
}

#[test]
fn a_cone_tints_what_is_ahead() {
    let mut scene = world(21, false);
    let figure = Figure::Cone { radius: 8.0, angle: 90.0, heading: 90.0 };
    scene.marks.push(Mark { at: [0.0, 0.0, 0.0], color: RED, figure });
    let picture = paint(&scene, 210);
    assert!(at(&picture, 150, 105)[0] > 0);
    assert_eq!([at(&picture, 60, 105), at(&picture, 110, 60), at(&picture, 195, 105)], [BLACK; 3]);
}

#[test]
fn text_at_an_edge_stays_whole() {
    let written = |[x, y]: [f32; 2]| {
        let marks = vec![Mark { at: [x, y, 0.0], color: WHITE, figure: Figure::Text("pursue".into()) }];
        area(&paint(&Scene { marks, ..world(21, false) }, 210))
    };
    assert!(written([0.0, 0.0]) > 50.0);
    assert!((written([10.0, 10.0]) - written([0.0, 0.0])).abs() < 1e-6);
}

#[test]
fn absurd_sizes_and_places_are_drawn_or_left_out() {
    for wraps in [true, false] {
        for huge in [1e5, 1e9, 1e30, f32::INFINITY, -1e30] {
            let mut scene = world(11, wraps);
            scene.sprites = vec![turtle(SQUARE, huge, 0.0, 0.0, 1.0), turtle(SQUARE, 0.0, 0.0, 10.0, huge)];
            scene.strokes = vec![Arc::new(vec![Stroke {
                from: [huge, 0.0, 0.0],
                to: [-huge, huge, 0.0],
                pen: Pen::fine(RED),
            }])];
            let figures = [
                Figure::Circle { radius: huge },
                Figure::Cone { radius: huge, angle: 100.0, heading: 0.0 },
                Figure::Line { to: [huge, huge, 0.0] },
            ];
            scene.marks = figures.map(|figure| Mark { at: [0.0; 3], color: RED, figure }).to_vec();
            assert_eq!(at(&paint(&scene, 55), 5, 50)[0] == 255, huge > 0.0, "{huge}");
        }
    }
}

#[test]
fn a_png_gives_each_patch_whole_pixels() {
    let file = Painter::default().png(&world(51, true), None).unwrap();
    let reader = ::png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    assert_eq!(reader.info().size(), (51 * 16, 51 * 16));
}

#[test]
fn a_gif_plays_back_what_was_painted() {
    let mut scene = world(31, true);
    for (place, patch) in scene.patches.iter_mut().enumerate() {
        *patch = [(place % 31 * 2) as u8, (place / 31 * 2) as u8, 200];
    }
    let mut gif = Gif::new(Vec::new(), [124, 124], 1).unwrap();
    let mut painted = Vec::new();
    for x in [0.0, 1.3, 1.3, 15.2] {
        scene.sprites = vec![turtle(SQUARE, x, 0.0, 30.0, 3.0)];
        gif.add(paint(&scene, 124)).unwrap();
        painted.push(paint(&scene, 124));
    }
    let file = gif.finish().unwrap();
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&file[..]).unwrap();
    let mut screen = vec![[0; 4]; 124 * 124];
    for picture in painted {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        for (shown, new) in screen.iter_mut().zip(frame.buffer.as_chunks().0).filter(|(_, new)| new[3] != 0) {
            *shown = *new;
        }
        let parts = screen.as_flattened().iter().zip(picture.pixels.as_flattened());
        assert!(parts.map(|(shown, painted)| shown.abs_diff(*painted)).max() <= Some(12));
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
}

#[test]
fn a_crowd_is_thinned_only_past_the_limit() {
    assert_eq!([0.0, 4e9, 4e9 + 1.0, 4e10].map(super::cover::one_drawn_in), [1, 1, 2, 10]);
}

#[test]
fn a_link_lies_under_turtles_wraps_and_points_to_its_end() {
    let link = |y: f32, to: f32, arrow_gap| Connector {
        stroke: Stroke { from: [1.0, y, 0.0], to: [to, y, 0.0], pen: Pen { color: RED, size: 2.0 } },
        arrow_gap,
    };
    let scene = Scene {
        links: vec![link(3.0, 7.0, None), link(0.0, -4.0, Some(1.0))],
        sprites: vec![turtle(SQUARE, 1.0, 3.0, 0.0, 1.0)],
        ..world(11, true)
    };
    let picture = paint(&scene, 220);
    // Twenty pixels to a patch, with the origin at 110.
    assert_eq!([130, 200, 20, 60].map(|x| at(&picture, x, 50)), [WHITE, RED, RED, BLACK]);
    let width = |x| (95..125).filter(|&y| at(&picture, x, y)[0] > 128).count();
    assert_eq!((width(40), width(100)), (0, 2));
    assert!(width(62) > 6 && width(53) < width(62));
}

#[test]
fn a_part_with_a_colour_keeps_it_and_a_line_is_a_pixel_wide() {
    for side in [22, 220] {
        let mut scene = world(1, false);
        let mut badge = scene.shapes[usize::from(SQUARE)].clone();
        let right_half = vec![[0.0, -0.5], [0.5, -0.5], [0.5, 0.5], [0.0, 0.5]];
        badge.parts.push(ShapePart { points: right_half, is_line: false, color: Some(RED) });
        badge.parts.push(ShapePart {
            points: vec![[-0.25, -0.5], [-0.25, 0.5]],
            is_line: true,
            color: Some(BLACK),
        });
        scene.shapes = Arc::from([badge]);
        scene.sprites.push(turtle(0, 0.0, 0.0, 0.0, 1.0));
        let picture = paint(&scene, side);
        assert_eq!([at(&picture, 1, side / 2), at(&picture, side - 2, side / 2)], [WHITE, RED]);
        let hidden = f64::from(side * side) - area(&picture);
        assert!((hidden / f64::from(side) - 1.0).abs() < 0.1, "{hidden} pixels at {side}");
    }
}

#[test]
fn a_stamp_lies_under_a_turtle_and_shows_through_a_faint_one() {
    let mut scene = world(3, false);
    scene.stamps.push(Sprite { color: RED, ..turtle(SQUARE, 0.0, 0.0, 0.0, 3.0) });
    scene.sprites.push(Sprite { opacity: 51, ..turtle(SQUARE, 0.0, 0.0, 0.0, 1.0) });
    let picture = paint(&scene, 30);
    assert_eq!([at(&picture, 2, 2), at(&picture, 15, 15)], [RED, [255, 51, 51]]);
}
