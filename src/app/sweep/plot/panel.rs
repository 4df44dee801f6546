//! What all parts of a figure share: the panel, its sizes and its text.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::factor::Factor;
use super::scale::{Scale, fitted, place};
use crate::app::sweep::axis::Level;
use crate::app::sweep::design::Design;
use crate::app::sweep::statistics::Estimate;
use crate::app::sweep::summary::{SettingSummary, estimates};

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub(super) const PANEL: (u32, u32) = (1000, 720);
pub(super) const LEGEND_HEIGHT: u32 = 64;
/// Sizes of text, and about how wide one of its characters is.
pub(super) const TITLE: u32 = 36;
pub(super) const LABEL: u32 = 30;
pub(super) const INK: RGBColor = RGBColor(34, 34, 34);
pub(super) const GREY: RGBColor = RGBColor(102, 102, 102);

/// The part of a figure that shows one measure.
pub(super) struct Panel<'a, 'svg> {
    pub area: Area<'svg>,
    pub design: &'a Design,
    pub factors: &'a [Factor],
    /// The levels of each are those of the factors.
    pub settings: &'a [SettingSummary],
    pub measure: usize,
    pub across: usize,
}

impl Panel<'_, '_> {
    pub fn is_share(&self) -> bool {
        estimates(self.settings, self.measure).all(|estimate| estimate.is_share)
    }

    /// An axis that holds all the measure's means and intervals.
    pub fn scale(&self) -> Scale {
        let whole_share = self.is_share().then_some([0.0, 1.0]);
        Scale::round(estimates(self.settings, self.measure).map(ends).chain(whole_share).flatten())
            .padded(0.025)
    }

    pub fn label(&self) -> String {
        let label = self.design.labels()[self.measure];
        if self.is_share() { format!("{} (share of runs)", fitted(label, 20)) } else { fitted(label, 36) }
    }
}

pub(super) fn ends(estimate: Estimate) -> [f64; 2] {
    estimate.interval.unwrap_or([estimate.mean; 2])
}

pub(super) fn ascending(factor: &Factor) -> Vec<Level> {
    let mut levels = factor.levels.clone();
    levels.sort_by(|a, b| place(a).total_cmp(&place(b)));
    levels
}

pub(super) fn font(size: u32, color: RGBColor) -> TextStyle<'static> {
    ("Helvetica, Arial, sans-serif", size).into_font().color(&color)
}

pub(super) fn text(size: u32, color: RGBColor, anchor: HPos) -> TextStyle<'static> {
    font(size, color).pos(Pos::new(anchor, VPos::Center))
}
