//! An axis of a plot: its ends, and its ticks with their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::app::sweep::axis::Level;
use crate::maths::axis;

pub(super) const LETTER: i32 = 15;

/// The most gaps between round ticks.
const GAPS: f64 = 6.0;

#[derive(Clone)]
pub(super) struct Scale {
    ends: [f64; 2],
    pub is_logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Reaches from a round number below the values to one above, and from zero if they come near it.
    pub fn round(values: impl Iterator<Item = f64>) -> Scale {
        let ends = axis::near_zero(axis::extent(values));
        let step = axis::round_step(ends, GAPS);
        let ends = axis::round_ends(ends, step);
        Scale { ends, is_logarithmic: false, ticks: axis::ticks(ends, step) }
    }

    /// Reaches exactly from the least value to the greatest.
    pub fn tight(values: impl Iterator<Item = f64>) -> Scale {
        let ends = axis::extent(values);
        Scale { ends, is_logarithmic: false, ticks: axis::ticks(ends, axis::round_step(ends, GAPS)) }
    }

    /// For the ascending values of a varied name, over `length` units. It is logarithmic if they
    /// grow by factors.
    pub fn through(levels: &[Level], length: i32) -> Scale {
        let places: Vec<f64> = levels.iter().map(place).collect();
        let logarithms: Vec<f64> = places.iter().copied().map(libm::log).collect();
        let is_logarithmic = places[0] > 0.0
            && places[places.len() - 1] >= 8.0 * places[0]
            && unevenness(&logarithms) < unevenness(&places) / 2.0;
        let mut scale = Scale { is_logarithmic, ..Scale::tight(places.iter().copied()) };
        if is_logarithmic
            || levels[0].is_choice()
            || (levels.len() <= 12 && unevenness(&places) < 1.01)
            || levels.len() <= 3
        {
            scale.ticks = levels.iter().map(|level| (place(level), named(level))).collect();
        }
        let needs_room = levels.len() == 2 || levels[0].turns().is_some() || levels[0].is_choice();
        scale.padded(if needs_room { 0.3 } else { 0.04 }).thinned(length, true)
    }

    /// One unit for each value, whose cell is centred on its index.
    pub fn cells(levels: &[Level], length: i32, is_across: bool) -> Scale {
        let ticks = levels.iter().enumerate().map(|(index, level)| (index as f64, named(level))).collect();
        Scale { ends: [-0.5, levels.len() as f64 - 0.5], is_logarithmic: false, ticks }
            .thinned(length, is_across)
    }

    /// Widens both ends by a share of the whole.
    pub fn padded(mut self, share: f64) -> Scale {
        let [low, high] = self.ends.map(|end| self.warp(end));
        let ends = [low - (high - low) * share, high + (high - low) * share];
        self.ends = if self.is_logarithmic { ends.map(libm::exp) } else { ends };
        self
    }

    /// Keeps every second, third, … tick, until the labels stand clear of each other.
    pub fn thinned(mut self, length: i32, is_across: bool) -> Scale {
        let room = if is_across { self.label_width() + LETTER } else { 3 * LETTER };
        let places: Vec<i32> = self.ticks.iter().map(|(tick, _)| self.map(tick, (0, length))).collect();
        let is_clear =
            |stride: &usize| places.windows(stride + 1).all(|pair| pair[*stride] - pair[0] >= room);
        let least = (1..).find(is_clear).unwrap_or(1);
        // Of the choices that fit, the one with the fewest digits to a label has the roundest values.
        // A last 5 counts as half a digit.
        let chosen = |(stride, first): (usize, usize)| self.ticks.iter().skip(first).step_by(stride);
        let digits = |(_, label): &(f64, String)| {
            2 * label.trim_end_matches('0').len() - usize::from(label.ends_with('5'))
        };
        let choices = (least..2 * least)
            .filter(is_clear)
            .flat_map(|stride| (0..stride.min(places.len())).map(move |first| (stride, first)));
        let best = choices
            .min_by_key(|&choice| 100 * chosen(choice).map(digits).sum::<usize>() / chosen(choice).len());
        self.ticks = chosen(best.unwrap_or((1, 0))).cloned().collect();
        self
    }

    pub fn label_width(&self) -> i32 {
        self.ticks.iter().map(|(_, label)| label.chars().count() as i32 * LETTER).max().unwrap_or(0)
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let [low, high] = self.ends.map(|end| self.warp(end));
        ((self.warp(value) - low) / (high - low)).clamp(0.0, 1.0)
    }

    fn warp(&self, value: f64) -> f64 {
        if self.is_logarithmic { libm::log(value) } else { value }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.iter().map(|(tick, _)| *tick).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        self.ends[0]..self.ends[1]
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(tick, _)| tick == value).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// The widest gap between neighbours, over the narrowest.
fn unevenness(places: &[f64]) -> f64 {
    let gaps = || places.windows(2).map(|pair| pair[1] - pair[0]);
    gaps().fold(0.0, f64::max) / gaps().fold(f64::MAX, f64::min)
}

/// Where a value lies along an axis.
pub(super) fn place(level: &Level) -> f64 {
    match *level {
        Level::Number(number) => number,
        Level::Switch(on) => f64::from(u8::from(on)),
        Level::Turns(turns) => f64::from(turns as u8),
        Level::Choice { rank, .. } => rank as f64,
    }
}

/// A value as an axis or a legend shows it.
pub(super) fn named(level: &Level) -> String {
    fitted(&level.to_string(), 28)
}

/// Cuts a text to so many characters, and blanks those that XML cannot hold. Plotters escapes the rest.
pub(super) fn fitted(text: &str, room: usize) -> String {
    let shown =
        text.chars().map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c });
    if text.chars().count() <= room { shown.collect() } else { shown.take(room - 1).chain(['…']).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: &Scale) -> String {
        scale.ticks.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&Scale::round([0.07, 0.95].into_iter())), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Scale::round([-0.002, 0.86].into_iter())), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Scale::round([-12.0, 31.0].into_iter())), "−20 −10 0 10 20 30 40");
        assert_eq!(labels(&Scale::round([50.0].into_iter())), "44 46 48 50 52 54 56");
    }

    #[test]
    fn any_numbers_give_a_few_ticks() {
        for ends in [[0.0, 0.0], [f64::MIN, f64::MAX], [0.0, 5e-324], [1.0, 1.0 + 1e-15], [1e300, 1e308]] {
            assert!((2..=9).contains(&Scale::round(ends.into_iter()).ticks.len()), "{ends:?}");
        }
    }

    #[test]
    fn only_values_that_grow_by_factors_get_a_logarithmic_scale() {
        let scale = |values: &[f64]| {
            Scale::through(&values.iter().copied().map(Level::Number).collect::<Vec<_>>(), 800)
        };
        assert!(scale(&[1.0, 2.0, 5.0, 10.0, 20.0]).is_logarithmic);
        assert!(!scale(&[1.0, 4.0, 7.0, 10.0]).is_logarithmic);
        assert!(!scale(&[0.0, 1.0, 10.0, 100.0]).is_logarithmic);
    }
}
