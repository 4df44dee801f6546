//! What a NetLogo file holds, whichever of the two formats it has.

mod dynamics;
mod element;
mod experiments;
mod nlogo;
mod nlogox;
mod reading;

use crate::diagnostic::Span;
use crate::limits::NETLOGO_WIDGETS;
use crate::scene::Rgb;
use crate::syntax::{Source, SourceMap};

/// A stretch of NetLogo code, by its number among the model's sources.
pub type Excerpt = u32;

#[derive(Default)]
pub struct Model {
    pub file: String,
    pub sources: SourceMap,
    /// The Code tab, and the code that a system dynamics diagram stands for.
    pub code: Vec<Excerpt>,
    /// The Info tab, in Markdown.
    pub info: String,
    pub view: View,
    pub widgets: Vec<Widget>,
    pub shapes: Vec<Shape>,
    /// The commands that make the library's picture of the model.
    pub preview: String,
    pub experiments: Vec<Experiment>,
}

pub struct View {
    /// The least and the greatest x, and the same for y.
    pub ranges: [[f64; 2]; 2],
    pub wraps: [bool; 2],
    /// In pixels.
    pub patch_size: f64,
}

impl Default for View {
    fn default() -> View {
        View { ranges: [[-16.0, 16.0]; 2], wraps: [true; 2], patch_size: 13.0 }
    }
}

pub struct Widget {
    /// Its top left corner in the Interface tab.
    pub corner: [f64; 2],
    /// Its variable, or the text that it shows. An error about the whole widget marks this.
    pub name: Excerpt,
    pub kind: WidgetKind,
}

pub enum WidgetKind {
    /// The range is its least value, its most and its step.
    Slider {
        first: f64,
        range: [Excerpt; 3],
        units: String,
    },
    Switch(bool),
    Chooser {
        choices: Excerpt,
        chosen: usize,
    },
    NumberInput(f64),
    TextInput(String),
    /// `agents` is `observer`, `turtle`, `patch` or `link`.
    Button {
        code: Excerpt,
        is_forever: bool,
        agents: String,
        key: Option<String>,
    },
    Monitor(Excerpt),
    Plot(Plot),
    Note,
}

pub struct Plot {
    pub labels: [String; 2],
    pub ranges: [[f64; 2]; 2],
    /// What runs at `reset-ticks`, and what runs at every `tick`.
    pub code: [Excerpt; 2],
    pub pens: Vec<Pen>,
}

pub struct Pen {
    pub name: String,
    pub interval: f64,
    /// 0 for lines, 1 for bars and 2 for points.
    pub mode: f64,
    pub color: Rgb,
    pub code: [Excerpt; 2],
}

pub struct Shape {
    pub name: String,
    pub turns: bool,
    pub parts: Vec<ShapePart>,
}

/// On a canvas of 300 by 300, with y downward.
pub struct ShapePart {
    pub figure: Figure,
    pub is_filled: bool,
    /// None takes the turtle's colour.
    pub color: Option<Rgb>,
}

pub enum Figure {
    Polygon(Vec<[f64; 2]>),
    Line([[f64; 2]; 2]),
    /// The top left corner of the square round it, and its diameter.
    Circle([f64; 2], f64),
}

impl Figure {
    fn rectangle([left, top, right, bottom]: [f64; 4]) -> Figure {
        Figure::Polygon(vec![[left, top], [right, top], [right, bottom], [left, bottom]])
    }
}

pub struct Experiment {
    pub name: Excerpt,
    pub repetitions: u64,
    /// The commands before a run, and those of a step.
    pub setup: Excerpt,
    pub go: Excerpt,
    /// The commands after a run, and before and after the whole experiment.
    pub other_commands: [Excerpt; 3],
    /// Either of these tests may be empty.
    pub exit_test: Excerpt,
    pub measuring_test: Excerpt,
    pub measures_every_step: bool,
    pub steps: Option<u64>,
    pub metrics: Vec<Excerpt>,
    /// The variables of each part are crossed, and the parts follow each other.
    pub parts: Vec<Vec<Varied>>,
}

#[derive(Clone)]
pub struct Varied {
    pub name: String,
    /// As NetLogo code.
    pub values: Excerpt,
}

const SEPARATOR: &str = "@#$#@#$#@";

/// Whether a file's text is in one of NetLogo's two formats.
pub fn is_model(text: &str) -> bool {
    let is_xml = text.trim_start().starts_with('<') && text.contains("<model");
    is_xml || text.split(['\n', '\r']).any(|line| line.trim_end() == SEPARATOR)
}

/// The lights of a colour that is stored as a 32-bit number, with blue in its lowest byte.
fn lights(packed: f64) -> Rgb {
    let [_, red, green, blue] = (packed as i64 as u32).to_be_bytes();
    [red, green, blue]
}

impl Model {
    /// Keeps some text that begins on a line of the model's file.
    fn excerpt(&mut self, line: usize, text: &str) -> Excerpt {
        self.sources.add(Source::new(&self.file, text).starting_on(line))
    }

    fn add_widget(
        &mut self,
        line: usize,
        corner: [f64; 2],
        name: &str,
        kind: WidgetKind,
    ) -> Result<(), Damage> {
        if self.widgets.len() == NETLOGO_WIDGETS {
            return Err((line, format!("a model may have at most {NETLOGO_WIDGETS} widgets")));
        }
        let name = self.excerpt(line, name.trim());
        self.widgets.push(Widget { corner, name, kind });
        Ok(())
    }

    pub fn text(&self, excerpt: Excerpt) -> &str {
        self.sources.get(excerpt).text()
    }

    pub fn span_of(&self, excerpt: Excerpt) -> Span {
        Span { source: excerpt, start: 0, end: self.text(excerpt).len() as u32 }
    }
}

/// A line of the file, and why it cannot be read.
type Damage = (usize, String);

fn number(line: usize, what: &str, text: &str) -> Result<f64, Damage> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| (line, format!("the model is damaged here: its {what} should be a number")))
}
