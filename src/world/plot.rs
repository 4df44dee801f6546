//! The plot that `plot` and `plotxy` draw on.

use super::color;
use crate::diagnostic::Message;
use crate::limits::{PLOT_PENS, PLOT_POINTS};
use crate::scene::Rgb;
use std::collections::VecDeque;

#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub title: String,
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    pub pens: Vec<Pen>,
    /// The place in `pens` of the one in use.
    pub(super) current: usize,
}

#[derive(Clone, Debug)]
pub struct Pen {
    pub number: f64,
    pub color: Rgb,
    pub points: VecDeque<[f64; 2]>,
}

impl Plot {
    pub fn choose(&mut self, number: f64) -> Result<(), Message> {
        let place = self.pens.iter().position(|pen| pen.number == number).unwrap_or(self.pens.len());
        if place == PLOT_PENS {
            return Err(Message::new(format!("the plot has at most {PLOT_PENS} pens")));
        } else if place == self.pens.len() {
            self.add_pen(number);
        }
        self.current = place;
        Ok(())
    }

    fn add_pen(&mut self, number: f64) {
        // A step of four bands keeps the first few pens far apart in hue.
        let color = color::rgb(color::in_turn(self.pens.len() * 4 % 13));
        self.pens.push(Pen { number, color, points: VecDeque::new() });
    }

    pub fn pen(&mut self) -> &mut Pen {
        if self.pens.is_empty() {
            self.add_pen(1.0);
        }
        &mut self.pens[self.current]
    }

    /// Adds a point, one to the right of the pen's last unless `x` is given.
    pub fn add(&mut self, x: Option<f64>, y: f64) {
        let points = &mut self.pen().points;
        let x = x.unwrap_or_else(|| points.back().map_or(0.0, |last| last[0] + 1.0));
        if points.len() == PLOT_POINTS {
            points.pop_front();
        }
        points.push_back([x, y]);
    }
}
