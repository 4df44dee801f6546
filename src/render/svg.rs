//! A scene as vector graphics. Each layer is a named group, so that it can be edited in a drawing program.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use super::landscape::Landscape;
use super::primitive::Primitive;
use super::text::{self, Anchor, Letters};
use super::view::View;
use super::{ink, links, marks, sprites};
use crate::host::Halt;
use crate::scene::{Rgb, Scene};

/// A font's size as a share of the height of its line.
const FONT_SIZE: f64 = 0.87;

/// The sky and the haze are a gradient with this many steps.
const VEIL_STOPS: u32 = 100;

struct Hex(Rgb);

impl Display for Hex {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Pixels, to a hundredth.
fn rounded(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0 + 0.0
}

/// Points as the data of a path.
struct Path<'a>(&'a [[f64; 2]]);

impl Display for Path<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, &[x, y])| {
            write!(out, "{}{} {}", if index == 0 { 'M' } else { 'L' }, rounded(x), rounded(y))
        })
    }
}

struct Writer<'a> {
    file: String,
    view: &'a View,
    letters: &'a mut Letters,
}

impl Writer<'_> {
    fn line(&mut self, line: fmt::Arguments) {
        writeln!(self.file, "{line}").expect("a string takes any text");
    }

    fn layer(&mut self, name: &str, draw: impl FnOnce(&mut Self)) {
        self.line(format_args!(r#"<g id="{name}">"#));
        draw(self);
        self.line(format_args!("</g>"));
    }

    fn primitive(&mut self, primitive: Primitive, rgb: Rgb) {
        if !primitive.may_show(self.view) {
            return;
        }
        let color = Hex(rgb);
        match primitive {
            Primitive::Lines { points, width } => {
                let (path, width) = (Path(points), rounded(width));
                self.line(format_args!(
                    r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}"/>"#
                ));
            }
            Primitive::Arrowhead { tip, base: [left, right], width } => {
                let (path, width) = (Path(&[tip, left, right]), rounded(width));
                self.line(format_args!(
                    r#"<path d="{path}Z" fill="{color}" stroke="{color}" stroke-width="{width}"/>"#
                ));
            }
            Primitive::Area { polygons, opacity } => {
                let path: String = polygons.iter().map(|corners| format!("{}Z", Path(corners))).collect();
                let opacity = match opacity {
                    u8::MAX => String::new(),
                    _ => format!(r#" fill-opacity="{:.3}""#, f64::from(opacity) / 255.0),
                };
                self.line(format_args!(r#"<path d="{path}" fill="{color}"{opacity}/>"#));
            }
            Primitive::Text { text, at, anchor } => {
                let ([left, right], base) = self.letters.place(text, at, anchor, self.view);
                let (x, anchor) = match anchor {
                    Anchor::Start => (rounded(left), "start"),
                    Anchor::Middle => (rounded(left.midpoint(right)), "middle"),
                };
                let (y, rim) = (rounded(base), Hex(text::rim_for(rgb)));
                let text = quick_xml::escape::escape(text::characters(text).collect::<String>());
                self.line(format_args!(
                    r#"<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}" stroke="{rim}" stroke-width="2" paint-order="stroke" xml:space="preserve">{text}</text>"#
                ));
            }
        }
    }

    /// The ground in perspective, with one path for each colour, and the haze and the sky over it.
    fn landscape(&mut self, landscape: &Landscape) {
        let View { width, height, .. } = *self.view;
        let mut paths = BTreeMap::<Rgb, String>::new();
        landscape.each_run(|corners, color| {
            if !corners.is_empty() {
                *paths.entry(color).or_default() += &format!("{}Z", Path(&corners));
            }
        });
        self.line(format_args!(r#"<g id="patches" shape-rendering="crispEdges">"#));
        self.line(format_args!(
            r#"<rect width="{width}" height="{height}" fill="{}"/>"#,
            Hex(landscape.land)
        ));
        for (color, path) in paths {
            self.line(format_args!(r#"<path d="{path}" fill="{}"/>"#, Hex(color)));
        }
        self.line(format_args!(r#"</g><linearGradient id="veil" x2="0" y2="1">"#));
        for share in (0..=VEIL_STOPS).map(|stop| f64::from(stop) / f64::from(VEIL_STOPS)) {
            let (color, thickness) = landscape.veil(share * f64::from(height));
            self.line(format_args!(
                r#"<stop offset="{share}" stop-color="{}" stop-opacity="{thickness:.3}"/>"#,
                Hex(color)
            ));
        }
        self.line(format_args!(
            r#"</linearGradient><rect id="sky" width="{width}" height="{height}" fill="url(#veil)"/>"#
        ));
        self.layer("frame", |svg| {
            landscape.frame(svg.view, |primitive, color| svg.primitive(primitive, color))
        });
    }

    /// One path for each colour but the background's, with a rectangle for each run of patches in a row.
    fn patches(&mut self, scene: &Scene, halt: &Halt) {
        let view = self.view;
        let [left, top] = view.place([0.0; 2]);
        // The patches in sight along one side, counted from the world's edge and on past it if it wraps.
        let in_sight = |start: f64, pixels: u32, patches: u32, wraps: bool| {
            let (first, end) = (start.floor() as i64, (start + f64::from(pixels) / view.scale).ceil() as i64);
            if wraps { first..end } else { first.max(0)..end.min(patches.into()) }
        };
        let columns = in_sight(left - scene.left, view.width, scene.width, scene.wraps[0]);
        let rows = in_sight(scene.top - top, view.height, scene.height, scene.wraps[1]);
        let mut paths = BTreeMap::<Rgb, String>::new();
        for row in rows.take_while(|_| !halt.is_raised()) {
            let all = &scene.patches[row.rem_euclid(scene.height.into()) as usize * scene.width as usize..];
            let colors: Vec<Rgb> =
                columns.clone().map(|x| all[x.rem_euclid(scene.width.into()) as usize]).collect();
            let mut column = columns.start;
            for run in colors.chunk_by(PartialEq::eq) {
                if run[0] != scene.background {
                    *paths.entry(run[0]).or_default() += &format!("M{column} {row}h{0}v1h-{0}z", run.len());
                }
                column += run.len() as i64;
            }
        }
        let ([x, y], scale) = (view.pixel([scene.left, scene.top]).map(rounded), view.scale);
        // Smoothed edges would leave seams between the patches.
        self.line(format_args!(
            r#"<g id="patches" transform="translate({x} {y}) scale({scale})" shape-rendering="crispEdges">"#
        ));
        for (color, path) in paths {
            self.line(format_args!(r#"<path d="{path}" fill="{}"/>"#, Hex(color)));
        }
        self.line(format_args!("</g>"));
    }
}

/// The file is cut short if it is halted.
pub(super) fn draw(scene: &Scene, view: &View, letters: &mut Letters, halt: &Halt) -> String {
    let mut svg = Writer { file: String::new(), view, letters };
    let View { width, height, density, .. } = *view;
    let size = rounded(FONT_SIZE * f64::from(text::HEIGHT * density));
    svg.line(format_args!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round" font-family="Helvetica, Arial, sans-serif" font-size="{size}">"#
    ));
    svg.line(format_args!(r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Hex(scene.background)));
    let landscape = Landscape::of(scene, view);
    match &landscape {
        Some(landscape) => svg.landscape(landscape),
        None => svg.patches(scene, halt),
    }
    svg.layer("pen", |svg| {
        for stroke in scene.strokes.iter().flat_map(|batch| batch.iter()).take_while(|_| !halt.is_raised()) {
            ink::primitives(stroke, scene, view, |primitive, color| svg.primitive(primitive, color));
        }
    });
    svg.layer("stamps", |svg| {
        sprites::primitives(scene, &scene.stamps, view, landscape.as_ref(), halt, |primitive, color| {
            svg.primitive(primitive, color)
        })
    });
    svg.layer("links", |svg| {
        for link in scene.links.iter().take_while(|_| !halt.is_raised()) {
            links::primitives(link, scene, view, |primitive, color| svg.primitive(primitive, color));
        }
    });
    svg.layer("turtles", |svg| {
        sprites::primitives(scene, &scene.sprites, view, landscape.as_ref(), halt, |primitive, color| {
            svg.primitive(primitive, color)
        })
    });
    svg.layer("marks", |svg| {
        marks::primitives(scene, view, halt, |primitive, color| svg.primitive(primitive, color))
    });
    svg.line(format_args!("</svg>"));
    svg.file
}
