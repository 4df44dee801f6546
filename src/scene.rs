//! What there is to draw: a copy of the world as plain data, shared by the window, PNG and GIF.
//!
//! Lengths are in patches, x grows to the east, y to the north and z upward. Headings are degrees clockwise from north.

use std::sync::Arc;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// x, y and z. In a flat world z is 0.
pub type Place = [f32; 3];

/// One moment of a world, in drawing order: patches, strokes, stamps, links, sprites, marks.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub width: u32,
    pub height: u32,
    /// The left edge of the leftmost patch.
    pub left: f64,
    /// The top edge of the top row of patches.
    pub top: f64,
    /// Whether what crosses an edge shows again at the opposite one: along x, and along y.
    pub wraps: [bool; 2],
    /// The colour of the plane beyond the patches.
    pub background: Rgb,
    /// Rows from the top, left to right.
    pub patches: Vec<Rgb>,
    /// Pen lines, oldest first, already cut at wrapped edges. A batch that two scenes share is unchanged.
    pub strokes: Vec<Arc<Vec<Stroke>>>,
    /// The pictures of themselves that turtles have left, oldest first.
    pub stamps: Vec<Sprite>,
    /// The links that show, in their order.
    pub links: Vec<Connector>,
    /// The turtles that show, in who order.
    pub sprites: Vec<Sprite>,
    pub marks: Vec<Mark>,
    pub shapes: Arc<[Shape]>,
    /// Where the turtle stands that the program wants in the middle of the view.
    pub followed: Option<[f64; 3]>,
    /// None for a flat world, which is seen from straight above.
    pub air: Option<Air>,
}

/// The space above the patches, in a world with a height.
#[derive(Clone, Copy, Debug)]
pub struct Air {
    pub height: f64,
    /// Whether turtles may leave it.
    pub is_open: bool,
    /// Where the program wants the camera.
    pub orbit: Orbit,
}

/// Where the camera stands, in relation to the place that it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The heading along which the camera looks.
    pub heading: f64,
    /// Degrees by which it looks down, from -90 to 90.
    pub tilt: f64,
    /// At 1 the whole world is in the picture. At 2 the camera is half as far away.
    pub zoom: f64,
}

impl Orbit {
    pub const USUAL: Orbit = Orbit { heading: 335.0, tilt: 22.0, zoom: 1.0 };

    /// An orbit that a user has asked for, or what is wrong with it.
    pub fn checked(heading: f64, tilt: f64, zoom: f64) -> Result<Orbit, &'static str> {
        if !heading.is_finite() {
            Err("the camera's heading must be a number")
        } else if !(-90.0..=90.0).contains(&tilt) {
            Err("the camera's tilt must be from -90 to 90 degrees")
        } else if !(0.01..=1000.0).contains(&zoom) {
            Err("the camera's zoom must be from 0.01 to 1000")
        } else {
            Ok(Orbit { heading: heading.rem_euclid(360.0), tilt, zoom })
        }
    }
}

/// A turtle as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub at: Place,
    pub heading: f32,
    pub pitch: f32,
    pub size: f32,
    pub color: Rgb,
    /// From 0, which lets everything through, to 255.
    pub opacity: u8,
    /// A place in [`Scene::shapes`].
    pub shape: u16,
}

/// How a turtle of size 1 looks with its nose up.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub name: String,
    /// Later parts lie over earlier ones.
    pub parts: Vec<ShapePart>,
    /// Whether it is seen from the side, and so does not turn with its turtle.
    pub is_upright: bool,
}

/// A filled polygon, which may be concave, or a hairline through some points.
#[derive(Clone, Debug, PartialEq)]
pub struct ShapePart {
    pub points: Vec<[f32; 2]>,
    pub is_line: bool,
    /// None takes the turtle's colour.
    pub color: Option<Rgb>,
}

impl Shape {
    /// A shape of polygons in the turtle's colour.
    pub fn plain(name: &str, polygons: Vec<Vec<[f32; 2]>>, is_upright: bool) -> Shape {
        let parts = polygons.into_iter().map(|points| ShapePart { points, is_line: false, color: None });
        Shape { name: name.into(), parts: parts.collect(), is_upright }
    }
}

/// A link as it is drawn. It may reach over a wrapped edge.
#[derive(Clone, Copy, Debug)]
pub struct Connector {
    pub stroke: Stroke,
    /// If it has an arrowhead, how far before its end, where the turtle would hide it.
    pub arrow_gap: Option<f32>,
}

/// A line left by a pen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub from: Place,
    pub to: Place,
    pub pen: Pen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub color: Rgb,
    /// In hairlines.
    pub size: f32,
}

impl Pen {
    pub const fn fine(color: Rgb) -> Pen {
        Pen { color, size: 1.0 }
    }
}

/// What a drawing word made, or a label. It may reach over a wrapped edge.
#[derive(Clone, Debug)]
pub struct Mark {
    pub at: Place,
    pub color: Rgb,
    pub figure: Figure,
}

/// The outline or text of a [`Mark`].
#[derive(Clone, Debug)]
pub enum Figure {
    Circle {
        radius: f32,
    },
    /// `angle` is the full opening, about `heading`.
    Cone {
        radius: f32,
        angle: f32,
        heading: f32,
    },
    Line {
        to: Place,
    },
    /// Beside its point.
    Text(String),
    /// Centred on its point.
    Inscription(String),
}
