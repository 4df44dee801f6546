//! The plots that code draws, with `plot`, `plotxy` and their like.

use super::color;
use crate::diagnostic::Message;
use crate::limits::{PLOT_PENS, PLOT_POINTS, PLOTS};
use crate::scene::Rgb;
use std::collections::{BTreeMap, VecDeque};

/// The range of an axis that has been given none, and has no points.
const FIRST_RANGE: [f64; 2] = [0.0, 10.0];

#[derive(Clone, Debug, Default)]
pub struct Plots {
    pub all: Vec<Plot>,
    /// The place in `all` of the one in use.
    pub(super) current: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    pub title: String,
    /// For x and for y.
    pub labels: [String; 2],
    /// What each axis shows at the least.
    pub ranges: [Option<[f64; 2]>; 2],
    pub pens: Vec<Pen>,
    /// The place in `pens` of the one in use.
    pub(super) current: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pen {
    pub name: String,
    pub color: Rgb,
    pub style: Style,
    /// How far `plot` goes to the right, and how wide a bar is.
    pub step: f64,
    pub is_down: bool,
    pub points: VecDeque<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: [f64; 2],
    /// The pen's colour as it came here, or none if it was up.
    pub ink: Option<Rgb>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Lines,
    Bars,
    Points,
}

impl Style {
    const ALL: [Style; 3] = [Style::Lines, Style::Bars, Style::Points];

    pub fn name(self) -> &'static str {
        ["lines", "bars", "points"][self as usize]
    }

    pub fn named(name: &str) -> Option<Style> {
        Style::ALL.into_iter().find(|style| style.name() == name)
    }
}

impl Plots {
    /// Turns to the plot with a title, and makes it if there is none.
    pub fn choose(&mut self, title: String) -> Result<(), Message> {
        self.all.retain(|plot| *plot != Plot::default());
        let place = self.all.iter().position(|plot| plot.title == title).unwrap_or(self.all.len());
        if place == PLOTS {
            return Err(Message::new(format!("a program may draw at most {PLOTS} plots")));
        } else if place == self.all.len() {
            self.all.push(Plot { title, ..Plot::default() });
        }
        self.current = place;
        Ok(())
    }

    pub fn current(&self) -> Option<&Plot> {
        self.all.get(self.current)
    }

    pub fn plot(&mut self) -> &mut Plot {
        if self.all.is_empty() {
            self.all.push(Plot::default());
        }
        &mut self.all[self.current]
    }

    pub fn pen(&mut self) -> &mut Pen {
        self.plot().pen()
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().flat_map(|plot| &plot.pens).map(|pen| pen.points.len() * size_of::<Point>()).sum()
    }
}

impl Plot {
    pub fn choose(&mut self, name: String) -> Result<(), Message> {
        let place = self.pens.iter().position(|pen| pen.name == name).unwrap_or(self.pens.len());
        if place == PLOT_PENS {
            return Err(Message::new(format!("the plot has at most {PLOT_PENS} pens")));
        } else if place == self.pens.len() {
            self.add_pen(name);
        }
        self.current = place;
        Ok(())
    }

    fn add_pen(&mut self, name: String) {
        // A step of four bands keeps the first few pens far apart in hue.
        let color = color::rgb(color::in_turn(self.pens.len() * 4 % 13));
        self.pens.push(Pen {
            name,
            color,
            style: Style::Lines,
            step: 1.0,
            is_down: true,
            points: VecDeque::new(),
        });
    }

    pub fn pen(&mut self) -> &mut Pen {
        if self.pens.is_empty() {
            self.add_pen(numbered_pen(1.0));
        }
        &mut self.pens[self.current]
    }

    /// The range of x (0) or y (1) that was set, widened to hold the points. Bars do not widen that of x, since
    /// they are counted over it.
    pub fn range(&self, axis: usize) -> [f64; 2] {
        let pens = self.pens.iter().filter(|pen| axis == 1 || pen.style != Style::Bars);
        let coordinates = pens.flat_map(|pen| &pen.points).map(|point| point.at[axis]);
        coordinates
            .fold(self.ranges[axis].unwrap_or(FIRST_RANGE), |[low, high], at| [low.min(at), high.max(at)])
    }

    /// Has the pen show how many of some numbers fall in each of its steps along the range of x.
    pub fn histogram(&mut self, numbers: impl Iterator<Item = f64>) {
        self.pen().points.clear();
        let [low, high] = self.range(0);
        let pen = self.pen();
        // The slack keeps a number at the very start of a bar from being rounded into the one before.
        let bar_of = |number: f64| ((number - low) / pen.step + 1e-9).floor();
        let bars = ((high - low) / pen.step - 1e-9).ceil();
        // Only a line has to come down to the bars that are empty.
        let empty = if pen.style == Style::Bars { 0 } else { (bars as u64).min(PLOT_POINTS as u64) };
        let mut counts: BTreeMap<u64, f64> = (0..empty).map(|bar| (bar, 0.0)).collect();
        for bar in numbers.map(bar_of).filter(|bar| (0.0..bars).contains(bar)) {
            *counts.entry(bar as u64).or_default() += 1.0;
        }
        counts.into_iter().for_each(|(bar, count)| pen.add(Some(low + bar as f64 * pen.step), count));
    }
}

/// The name of the pen that `pp` chooses by a number.
pub fn numbered_pen(number: f64) -> String {
    format!("pen {}", number + 0.0)
}

impl Pen {
    /// Adds a point, one step to the right of the last unless `x` is given.
    pub fn add(&mut self, x: Option<f64>, y: f64) {
        let next = |last: &Point| (last.at[0] + self.step).min(f64::MAX);
        let x = x.unwrap_or_else(|| self.points.back().map_or(0.0, next));
        if self.points.len() == PLOT_POINTS {
            self.points.pop_front();
        }
        self.points.push_back(Point { at: [x, y], ink: self.is_down.then_some(self.color) });
    }
}
