//! What there is to draw: a copy of the world as plain data, shared by the window, PNG and GIF.
//!
//! Lengths are in patches, x grows to the right and y upward, and headings are degrees clockwise from up.

use std::sync::Arc;

/// Red, green and blue.
pub type Rgb = [u8; 3];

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
    pub followed: Option<[f64; 2]>,
}

/// A turtle as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub x: f32,
    pub y: f32,
    pub heading: f32,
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
    pub from: [f32; 2],
    pub to: [f32; 2],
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
    pub at: [f32; 2],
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
        to: [f32; 2],
    },
    /// Beside its point.
    Text(String),
    /// Centred on its point.
    Inscription(String),
}
