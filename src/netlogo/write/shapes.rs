//! The shapes that a model uses. NetLogo names a shape by a string, and Starling by a number.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder};
use super::finish::legal_name;
use crate::netlogo::model::{Figure, Shape, ShapePart};
use crate::netlogo::tree::Node;
use crate::scene::Rgb;
use crate::world::color;

/// The side of the canvas on which NetLogo's shapes are drawn.
const CANVAS: f64 = 300.0;

const NAMED_COLORS: [(&str, Rgb); 16] = [
    ("black", [0, 0, 0]),
    ("white", [255, 255, 255]),
    ("gray", [141, 141, 141]),
    ("red", [215, 50, 41]),
    ("orange", [241, 106, 21]),
    ("brown", [157, 110, 72]),
    ("yellow", [237, 237, 49]),
    ("green", [89, 176, 60]),
    ("lime", [44, 209, 59]),
    ("turquoise", [29, 159, 120]),
    ("cyan", [84, 196, 196]),
    ("sky", [45, 141, 190]),
    ("blue", [52, 93, 169]),
    ("violet", [124, 80, 164]),
    ("magenta", [167, 27, 106]),
    ("pink", [224, 127, 150]),
];

/// The name of one of NetLogo's named colours, or else the number that looks most like it.
pub fn color_name(lights: Rgb) -> String {
    let is_near =
        |named: &&(&str, Rgb)| named.1.iter().zip(lights).all(|(one, other)| one.abs_diff(other) <= 4);
    NAMED_COLORS.iter().find(is_near).map_or_else(|| spelled(color::nearest(lights)), |named| named.0.into())
}

/// A new turtle has `turtle-shape`, so declaring NetLogo's default under that name spares every birth a command.
fn starling_name(shape: &str) -> String {
    match shape {
        "default" => "turtle-shape".into(),
        "turtle" => "real-turtle-shape".into(),
        _ => legal_name(&format!("{}-shape", shape.replace('-', "_").replace(' ', "-"))),
    }
}

fn part(ShapePart { figure, is_filled, color }: &ShapePart) -> Option<String> {
    let length = |length: f64| spelled((length.clamp(-1e5, 1e5) / CANVAS * 1000.0).round() / 1000.0 + 0.0);
    let point = |[x, y]: [f64; 2]| format!("{} {}", length(x - CANVAS / 2.0), length(CANVAS / 2.0 - y));
    let points = |points: &[[f64; 2]]| {
        points.iter().map(|&at| format!("[{}]", point(at))).collect::<Vec<_>>().join(" ")
    };
    let figure = match figure {
        Figure::Circle([x, y], diameter) => {
            let radius = diameter / 2.0;
            format!(
                "{} [{} {}]",
                if *is_filled { "circle" } else { "ring" },
                point([x + radius, y + radius]),
                length(radius)
            )
        }
        Figure::Line(ends) => format!("line [{}]", points(ends)),
        Figure::Polygon(corners) if *is_filled && corners.len() >= 3 => format!("[{}]", points(corners)),
        Figure::Polygon(corners) => format!("line [{} {}]", points(corners), points(corners.get(..1)?)),
    };
    Some(color.map_or(figure.clone(), |lights| format!("{} {figure}", color_name(lights))))
}

fn declaration(shape: &Shape) -> String {
    let parts = lines(shape.parts.iter().filter_map(part));
    let parts = if parts.is_empty() { "line [[0 0] [0 0]]" } else { &parts };
    format!(
        "shape {}{} {}",
        starling_name(&shape.name),
        if shape.turns { "" } else { " upright" },
        block(parts)
    )
}

impl Writer<'_> {
    /// The number of the shape that a string names.
    pub fn shape(&mut self, node: &Node) -> Code {
        if self.built_in(node) == "shape" {
            return Code::atom("shape", 0);
        }
        let name = self.value(node);
        self.facts.store(Holder::Shapes, &name.value_type);
        match node.text().map(str::to_lowercase) {
            Some(name) if self.model.shapes.iter().any(|shape| shape.name == name) => {
                Code::atom(starling_name(&name), 0)
            }
            Some(name) => {
                if name != "default" {
                    self.leave_out(node.word, &format!("the shape {}, which the model lacks", quoted(&name)));
                }
                Code::atom("turtle-shape", 0)
            }
            None => {
                self.facts.learn(Fact::Uses("shape-named"));
                Code::call("shape-named", &[name], 0)
            }
        }
    }

    pub fn shapes(&self) -> String {
        let names = self.facts.read(Holder::Shapes).texts;
        let has_turtles =
            ["create-turtles", "create-ordered-turtles", "sprout"].iter().any(|word| self.uses(word));
        let is_used = |shape: &&Shape| {
            (shape.name == "default" && has_turtles) || names.iter().any(|name| name.admits(&shape.name))
        };
        let mut used: Vec<&Shape> = self.model.shapes.iter().filter(is_used).collect();
        used.sort_by_key(|shape| starling_name(&shape.name));
        used.dedup_by_key(|shape| starling_name(&shape.name));
        let mut parts = Vec::new();
        if self.uses("shape-named") {
            // NetLogo finds a shape whatever the case of the letters in its name.
            let written = names.iter().filter(|name| name.is_whole).map(|name| &name.text);
            let spellings: std::collections::BTreeSet<&String> =
                used.iter().map(|shape| &shape.name).chain(written).collect();
            let case = |name: &String| {
                let shape = used.iter().find(|shape| shape.name == name.to_lowercase())?;
                Some(format!("{} [output {}]", quoted(name), starling_name(&shape.name)))
            };
            let cases = lines(spellings.into_iter().filter_map(case));
            parts.push(format!("to shape-named :name\ncase :name [\n{cases}\n]\noutput turtle-shape\nend"));
        }
        if self.uses("shape-name") {
            let cases = lines(
                used.iter()
                    .map(|shape| format!("{} [output {}]", starling_name(&shape.name), quoted(&shape.name))),
            );
            parts.push(format!("to shape-name :shape\ncase :shape [\n{cases}\n]\noutput \"default\"\nend"));
        }
        parts.extend(used.into_iter().map(declaration));
        parts.join("\n\n")
    }
}
