//! A world as a scene.

use super::color::{self, WHITE, rgb};
use super::variables::*;
use super::{Agent, EVERY_BREED, EVERY_KIND, Edges, Kind, Layer, Location, World, drawing::narrow};
use crate::limits::{LABEL_BYTES, LABELS, WIDEST_PEN};
use crate::scene::{Air, Connector, Figure, Mark, Pen, Scene, Sprite, Stroke};
use crate::value::{Column, Ids, Selection, Value};

impl World {
    /// A turtle as it looks now, but with the number of its shape where a scene has the shape's place.
    #[inline]
    pub fn likeness(&self, slot: u32) -> Sprite {
        let number = |variable| self.number(Variable::Turtle(variable), slot).unwrap_or_default();
        Sprite {
            at: narrow(self.turtles.location(slot)),
            pitch: self.pitch(slot) as f32,
            heading: self.turtles.headings[slot as usize] as f32,
            size: number(SIZE).clamp(0.0, 1e9) as f32,
            color: rgb(number(COLOR)),
            opacity: color::opacity(number(COLOR)),
            shape: number(SHAPE) as u16,
        }
    }

    pub fn scene(&self) -> Scene {
        let (x, y) = (self.topology.x, self.topology.y);
        let background = rgb(self.background);
        let ground = |color| color::over(color, background);
        let patches = match &self.patches.layers[usize::from(PC)] {
            Layer::Bytes(colors) => colors.iter().map(|&color| rgb(color.into())).collect(),
            Layer::Wide(Column::Numbers(colors)) => colors.iter().map(|&color| ground(color)).collect(),
            _ => vec![
                ground(self.number(Variable::Patch(PC), 0).unwrap_or_default());
                self.topology.patch_count()
            ],
        };
        let sprite = |likeness: Sprite| {
            let place = self.schema.shape(likeness.shape.into()).unwrap_or_default();
            let heading = if self.schema.shapes[place].is_upright { 0.0 } else { likeness.heading };
            Sprite { heading, shape: place as u16, ..likeness }
        };
        let shown = self.shown_turtles();
        let links = self.shown_links();
        Scene {
            width: x.patches,
            height: y.patches,
            left: x.low,
            top: y.low + y.length,
            wraps: [x.wraps(), y.wraps()],
            background,
            patches,
            strokes: self.drawing.strokes(),
            stamps: self.drawing.stamps.iter().copied().map(sprite).collect(),
            links: links.all().iter().map(|slot| self.connector(slot)).collect(),
            sprites: shown.all().iter().map(|slot| sprite(self.likeness(slot))).collect(),
            marks: self.labels(shown.all(), links.all()).chain(self.drawing.marks.iter().cloned()).collect(),
            shapes: self.schema.shapes.clone(),
            followed: self.turtles.slot_of(self.followed).map(|slot| self.turtles.location(slot)),
            air: self.height().map(|height| Air {
                height,
                is_open: self.topology.edges()[0] == Edges::Open,
                orbit: self.orbit,
            }),
        }
    }

    pub fn shown_turtles(&self) -> Ids {
        let living = self.turtles.members(EVERY_BREED);
        living.all().filter(|slot| self.get(Variable::Turtle(SHOWN), slot) == Value::Bool(true))
    }

    pub fn shown_links(&self) -> Ids {
        let shown = &self.links.columns[usize::from(LINK_SHOWN)];
        self.links.members(EVERY_KIND).all().filter(|slot| shown.truth(slot as usize) == Some(true))
    }

    /// Where a link begins, and the shortest way to its other end.
    pub fn link_in_air(&self, slot: u32) -> [Location; 2] {
        let [from, to] = self.links.ends(slot).map(|end| self.turtles.location(end));
        [from, self.topology.air_offset(from, to)]
    }

    /// Where an agent is drawn. For a link that is its middle.
    pub fn drawn_at(&self, agent: Agent) -> Location {
        if agent.kind != Kind::Link {
            return self.location(agent);
        }
        let ([x, y], [from, way]) = (self.middle_of_link(agent.slot), self.link_in_air(agent.slot));
        [x, y, from[2] + way[2] / 2.0]
    }

    fn connector(&self, slot: u32) -> Connector {
        let number = |variable, slot| self.number(variable, slot).unwrap_or_default();
        let [from, way] = self.link_in_air(slot);
        let size = number(Variable::Link(LINK_SIZE), slot).clamp(0.0, WIDEST_PEN) as f32;
        let pen =
            Pen { color: color::over(number(Variable::Link(LINK_COLOR), slot), rgb(self.background)), size };
        let radius =
            || (number(Variable::Turtle(SIZE), self.links.ends(slot)[1]) / 2.0).clamp(0.0, 1e9) as f32;
        Connector {
            stroke: Stroke {
                from: narrow(from),
                to: narrow([0, 1, 2].map(|axis| from[axis] + way[axis])),
                pen,
            },
            arrow_gap: self.links.network(self.links.kind(slot)).is_directed.then(radius),
        }
    }

    fn labels(&self, turtles: Selection, links: Selection) -> impl Iterator<Item = Mark> {
        let is_blank = |value: &Value| matches!(value, Value::Text(text) if text.is_empty());
        let label = move |variable, slot| {
            Some(self.get(variable, slot))
                .filter(|value| !is_blank(value))
                .map(|value| value.shortened(LABEL_BYTES))
        };
        let ink = move |variable, slot, usual| {
            self.number(variable, slot).map_or(usual, |ink| rgb(color::wrap(ink)))
        };
        // Most worlds have none, and need not be searched.
        let unless_unused = |column: &Column, count| match column {
            Column::One(value) if is_blank(value) => 0,
            _ => count,
        };
        let patches = match &self.patches.layers[usize::from(PLABEL)] {
            Layer::Wide(column) => unless_unused(column, self.topology.patch_count()),
            Layer::Bytes(bytes) | Layer::Coded(bytes, _) => bytes.len(),
        };
        let of_patches = (0..patches as u32).filter_map(move |slot| {
            let figure = Figure::Inscription(label(Variable::Patch(PLABEL), slot)?);
            Some(Mark {
                at: narrow(self.drawn_at(Agent { kind: Kind::Patch, slot })),
                color: ink(Variable::Patch(PLABEL_COLOR), slot, rgb(WHITE)),
                figure,
            })
        });
        let count = unless_unused(&self.turtles.columns[usize::from(LABEL)], turtles.len());
        let of_turtles = turtles.iter().take(count).filter_map(move |slot| {
            let figure = Figure::Text(label(Variable::Turtle(LABEL), slot)?);
            Some(Mark {
                at: narrow(self.turtles.location(slot)),
                color: ink(Variable::Turtle(LABEL_COLOR), slot, self.color_of(slot)),
                figure,
            })
        });
        let count = unless_unused(&self.links.columns[usize::from(LINK_LABEL)], links.len());
        let of_links = links.iter().take(count).filter_map(move |slot| {
            let figure = Figure::Inscription(label(Variable::Link(LINK_LABEL), slot)?);
            Some(Mark {
                at: narrow(self.drawn_at(Agent { kind: Kind::Link, slot })),
                color: ink(Variable::Link(LINK_LABEL_COLOR), slot, rgb(WHITE)),
                figure,
            })
        });
        of_patches.chain(of_links).chain(of_turtles).take(LABELS)
    }
}
