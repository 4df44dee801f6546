//! Format 2, as it is written in CBOR. Every name here is part of it, and none may change. A field with a default is
//! one that format 1 lacks.
//!
//! No type of the interpreter's appears, so that those can change freely.

use super::bounded::{MANY, at_most};
use crate::limits::{BREEDS, JOBS, LINK_KINDS, MARKS, PLOT_PENS, PLOTS, SHAPES};
use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf as Bytes;
use std::collections::BTreeMap;

fn first_language() -> u32 {
    1
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub program: Program,
    pub world: World,
    pub schedule: Schedule,
    pub charts: Charts,
    pub held: Held,
}

#[derive(Serialize, Deserialize)]
pub struct Program {
    /// The version of the language in which the files are written.
    #[serde(default = "first_language")]
    pub language: u32,
    /// Whether the files are named without their folders.
    #[serde(default)]
    pub has_short_names: bool,
    /// In the order in which they replace each other's definitions.
    #[serde(deserialize_with = "at_most::<MANY, _, _>")]
    pub files: Vec<File>,
    pub seed: u64,
    /// What `--world` and `--turns` put in place of the declarations.
    pub world: Option<(u32, u32)>,
    pub turns: Option<String>,
    /// In the order of their numbers, which variables may hold. A reload leaves those that it no longer declares.
    #[serde(deserialize_with = "at_most::<BREEDS, _, _>")]
    pub breeds: Vec<String>,
    #[serde(deserialize_with = "at_most::<LINK_KINDS, _, _>")]
    pub link_kinds: Vec<LinkKind>,
    #[serde(deserialize_with = "at_most::<SHAPES, _, _>")]
    pub shapes: Vec<Shape>,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
    pub is_typed: bool,
    /// Whether it comes from an older language, so that it runs even if its types show a mistake.
    #[serde(default)]
    pub is_migrated: bool,
    /// How many of the files were last read before it.
    pub read_after: u32,
    pub data: Vec<Data>,
}

/// The file of a `data` declaration.
#[derive(Serialize, Deserialize)]
pub struct Data {
    pub name: String,
    pub file: String,
    pub bytes: Bytes,
}

#[derive(Serialize, Deserialize)]
pub struct LinkKind {
    pub name: String,
    pub is_directed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Shape {
    pub name: String,
    #[serde(deserialize_with = "at_most::<MANY, _, _>")]
    pub polygons: Vec<Vec<[f32; 2]>>,
}

/// A value for each of some agents, or one value for them all. Numbers are little-endian 64-bit floats.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    /// Whole numbers from 0 to 255.
    Bytes(Bytes),
    Numbers(Bytes),
    /// A byte each: 0 for false and 1 for true.
    Truths(Bytes),
    /// Lists of two numbers.
    Pairs(Bytes),
    /// For each value a byte for its kind, and a number: itself, 0 or 1, or a place among the strings or the lists.
    Mixed {
        kinds: Bytes,
        numbers: Bytes,
    },
}

pub const NUMBER: u8 = 0;
pub const TRUTH: u8 = 1;
pub const STRING: u8 = 2;
pub const LIST: u8 = 3;

/// Every string and list, once. A list holds only lists that come before it.
#[derive(Serialize, Deserialize)]
pub struct Held {
    /// One after another, and the bytes of each as numbers.
    pub strings: String,
    pub string_lengths: Bytes,
    /// The items of all lists, as in a mixed column, and how many each list has.
    pub kinds: Bytes,
    pub numbers: Bytes,
    pub list_lengths: Bytes,
}

pub type Columns = BTreeMap<String, Column>;

/// A program may declare a variable with the name of a built-in one.
#[derive(Serialize, Deserialize)]
pub struct Variables {
    pub built_in: Columns,
    pub declared: Columns,
}

#[derive(Serialize, Deserialize)]
pub struct World {
    pub size: [u32; 2],
    /// The least x and y of a patch. Without them the origin is in the middle.
    #[serde(default)]
    pub corner: Option<[f64; 2]>,
    pub ticks: u64,
    /// What `timer` showed, or 0 if the run had not used it.
    pub timer: f64,
    pub background: f64,
    pub is_displayed: bool,
    /// The who number that `follow` was given.
    #[serde(default)]
    pub followed: Option<u64>,
    /// The heading, tilt and zoom of `setview`.
    #[serde(default)]
    pub orbit: Option<[f64; 3]>,
    pub globals: Columns,
    pub streams: Streams,
    pub turtles: Turtles,
    pub patches: Patches,
    pub links: Links,
    pub strokes: Strokes,
    #[serde(deserialize_with = "at_most::<MARKS, _, _>")]
    pub marks: Vec<Mark>,
    /// Eleven numbers each: x, y, z, heading, pitch, size, shape, red, green, blue and opacity.
    #[serde(default)]
    pub stamps: Bytes,
    /// The first plot.
    pub plot: Plot,
    #[serde(default, deserialize_with = "at_most::<PLOTS, _, _>")]
    pub later_plots: Vec<Plot>,
    /// The place among all plots of the one in use.
    #[serde(default)]
    pub current_plot: u32,
}

/// A random stream is 64 bits. Those of agents lie with the agents, little-endian.
#[derive(Serialize, Deserialize)]
pub struct Streams {
    pub seed: u64,
    /// How often who numbers have started again since the seed was set.
    pub restarts: u64,
    pub observer: u64,
    pub order: u64,
    /// What the streams of new agents branch from.
    pub turtles: u64,
    pub patches: u64,
    pub links: u64,
}

/// The living, in who order.
#[derive(Serialize, Deserialize)]
pub struct Turtles {
    pub count: u32,
    pub next_who: u64,
    pub variables: Variables,
    pub streams: Bytes,
}

/// In rows from the top.
#[derive(Serialize, Deserialize)]
pub struct Patches {
    pub variables: Variables,
    /// Empty until a patch has drawn.
    pub streams: Bytes,
}

/// In the order of kind, `end1` and `end2`.
#[derive(Serialize, Deserialize)]
pub struct Links {
    /// A byte each, from 1.
    pub kinds: Bytes,
    /// Two who numbers each.
    pub ends: Bytes,
    pub variables: Variables,
    pub streams: Bytes,
}

/// Pen lines, the oldest first.
#[derive(Serialize, Deserialize)]
pub struct Strokes {
    /// Five numbers each: x and y at the start, x and y at the end, and `pen-size`.
    pub numbers: Bytes,
    /// In a world with a height, two numbers each: z at the start and at the end.
    #[serde(default)]
    pub heights: Bytes,
    /// Three bytes each: red, green and blue.
    pub colors: Bytes,
}

#[derive(Serialize, Deserialize)]
pub struct Mark {
    pub at: [f32; 2],
    #[serde(default)]
    pub z: f32,
    pub color: [u8; 3],
    pub figure: Figure,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Circle { radius: f32 },
    Cone { radius: f32, angle: f32, heading: f32 },
    Line { to: [f32; 2] },
    Text(String),
    Inscription(String),
}

#[derive(Serialize, Deserialize)]
pub struct Plot {
    pub title: String,
    #[serde(default)]
    pub labels: [String; 2],
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    #[serde(deserialize_with = "at_most::<PLOT_PENS, _, _>")]
    pub pens: Vec<Pen>,
    /// The number of the pen in use.
    pub pen: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Pen {
    /// A pen with no name is called by this.
    pub number: f64,
    #[serde(default)]
    pub name: Option<String>,
    pub color: [u8; 3],
    /// `lines`, `bars` or `points`.
    #[serde(default)]
    pub style: String,
    #[serde(default)]
    pub step: Option<f64>,
    #[serde(default)]
    pub is_up: bool,
    /// Two numbers each.
    pub points: Bytes,
    /// Four bytes for each point: red, green, blue, and 1 if the pen was down. Without them all have `color`.
    #[serde(default)]
    pub inks: Bytes,
}

#[derive(Serialize, Deserialize)]
pub struct Charts {
    pub last_step: Option<u64>,
    pub series: Vec<Series>,
}

#[derive(Serialize, Deserialize)]
pub struct Series {
    pub chart: String,
    pub name: String,
    pub samples: u64,
    /// Two numbers each: the lowest and highest sample of each stretch in the order they came, and then the latest.
    pub points: Bytes,
}

#[derive(Serialize, Deserialize)]
pub struct Schedule {
    /// In the order in which they began.
    #[serde(deserialize_with = "at_most::<JOBS, _, _>")]
    pub jobs: Vec<Job>,
    /// How many of them have had their share of a round that a step ended in.
    pub jobs_done: u32,
    /// Whether the run button has paused in its pass.
    pub is_mid_step: bool,
    /// Whether the marks go when the next step begins.
    pub are_marks_stale: bool,
    pub grabs: Vec<Grab>,
}

/// A holder's come from its outermost `grab` inward.
#[derive(Serialize, Deserialize)]
pub struct Grab {
    pub holder: u64,
    pub partner: u64,
    /// A place among the jobs.
    pub job: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// Its label.
    pub button: String,
    pub next_pass: NextPass,
    pub paused: Vec<Group>,
}

/// When the observer begins the button's block.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NextPass {
    NextRound,
    ThisRound,
    /// It is paused in the block, or has no more to do.
    NotDue,
}

/// Agents that are paused at one place, reached through the same calls.
#[derive(Serialize, Deserialize)]
pub struct Group {
    pub agents: Agents,
    /// In how many of the job's rounds they go on. The observer has none while it waits for those it asked.
    pub rounds: Option<u64>,
    /// Whether they are children who act together because their parents did, inside `together`.
    #[serde(default)]
    pub is_together: bool,
    /// For children: their parent's who number, and its x and y at their birth.
    pub parents: Option<[Column; 3]>,
    /// And its `zcor`, if it is a turtle in a world with a height.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent_heights: Option<Column>,
    /// The block that they began in, and then each unfinished call.
    pub frames: Vec<Frame>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Agents {
    Observer,
    /// Ascending who numbers.
    Turtles(Bytes),
    /// Ascending numbers, in rows from the top.
    Patches(Bytes),
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// A place among the files, and the byte at which the word of the unfinished command begins. After a tail
    /// call, and for a call that the run makes itself, it is that of the name in the procedure's title.
    pub file: u32,
    pub byte: u32,
    /// The inputs and locals in sight there, in the order in which the text makes them. A counted loop makes the
    /// number of passes begun, then its input, and then its own local if it has one.
    #[serde(deserialize_with = "at_most::<MANY, _, _>")]
    pub locals: Vec<Column>,
}
