//! A world as a scene.

use super::variables::{PC, SHAPE, SHOWN, SIZE};
use super::{EVERY_BREED, Layer, Variable, World, color::rgb, drawing::narrow};
use crate::scene::{Scene, Sprite};
use crate::value::{Column, Value};

impl World {
    pub fn scene(&self) -> Scene {
        let (x, y) = (self.topology.x, self.topology.y);
        let number = |variable, slot| self.get(variable, slot).as_number().unwrap_or_default();
        let patches = match &self.patches.layers[usize::from(PC)] {
            Layer::Bytes(colors) => colors.iter().map(|&color| rgb(color.into())).collect(),
            Layer::Wide(Column::Numbers(colors)) => colors.iter().map(|&color| rgb(color)).collect(),
            _ => vec![rgb(number(Variable::Patch(PC), 0)); self.topology.patch_count()],
        };
        let sprite = |slot: u32| {
            let [x, y] = narrow(self.turtles.point(slot));
            Sprite {
                x,
                y,
                heading: self.turtles.headings[slot as usize] as f32,
                size: number(Variable::Turtle(SIZE), slot).min(1e9) as f32,
                color: self.color_of(slot),
                shape: number(Variable::Turtle(SHAPE), slot) as u16,
            }
        };
        let living = self.turtles.members(EVERY_BREED);
        let shown =
            living.all().iter().filter(|&slot| self.get(Variable::Turtle(SHOWN), slot) == Value::Bool(true));
        Scene {
            width: x.patches,
            height: y.patches,
            left: x.low,
            top: y.low + y.length,
            wraps: self.topology.wraps(),
            background: rgb(self.background),
            patches,
            strokes: self.drawing.strokes(),
            sprites: shown.map(sprite).collect(),
            marks: self.drawing.marks.clone(),
            shapes: self.schema.shapes.clone(),
        }
    }
}
