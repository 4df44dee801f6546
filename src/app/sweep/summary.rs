//! The mean and interval of each measure in each setting, laid out as tables.

use super::axis::Level;
use super::design::Design;
use super::journal::Record;
use super::row::last_row;
use super::statistics::{Estimate, Tally};
use crate::limits::SWEEP_PLOT_SETTINGS;

/// What the last rows of one setting's runs say.
pub(super) struct SettingSummary {
    pub number: u64,
    pub levels: Vec<Level>,
    /// One for each of the design's labels.
    pub estimates: Vec<Option<Estimate>>,
}

/// Gathers the first settings, as many as a plot can show, from runs that come in order.
pub(super) struct Summary<'a> {
    design: &'a Design,
    /// By setting, one for each of the design's labels.
    tallies: Vec<(u64, Vec<Tally>)>,
}

impl<'a> Summary<'a> {
    pub fn new(design: &'a Design) -> Summary<'a> {
        Summary { design, tallies: Vec::new() }
    }

    pub fn add(&mut self, record: &Record) {
        let setting = self.design.setting_of(record.run);
        let is_new = self.tallies.last().is_none_or(|(latest, _)| *latest != setting);
        if is_new && self.tallies.len() < SWEEP_PLOT_SETTINGS {
            self.tallies.push((setting, vec![Tally::default(); self.design.labels().len()]));
        }
        if let Some((_, tallies)) = self.tallies.last_mut().filter(|(latest, _)| *latest == setting) {
            let cells = last_row(&record.rows).skip(self.design.step_column() + 1);
            tallies.iter_mut().zip(cells).for_each(|(tally, cell)| tally.add(cell));
        }
    }

    pub fn settings(&self) -> Vec<SettingSummary> {
        let setting = |(setting, tallies): &(u64, Vec<Tally>)| SettingSummary {
            number: *setting,
            levels: self.design.levels(*setting),
            estimates: tallies.iter().map(Tally::estimate).collect(),
        };
        self.tallies.iter().map(setting).collect()
    }
}

/// The estimates of one measure, in the settings that have one.
pub(super) fn estimates(
    settings: &[SettingSummary],
    measure: usize,
) -> impl Iterator<Item = Estimate> + Clone {
    settings.iter().filter_map(move |setting| setting.estimates[measure])
}

/// Writes the numbers of one measure alike, with no more digits than its intervals justify.
#[derive(Clone, Copy)]
pub(super) enum Notation {
    Decimals(usize),
    Scientific,
}

impl Notation {
    pub fn fitting(estimates: impl Iterator<Item = Estimate> + Clone) -> Notation {
        let largest = estimates.clone().map(|estimate| estimate.mean.abs()).fold(0.0, f64::max);
        let mut halves: Vec<f64> = estimates
            .clone()
            .filter_map(|estimate| estimate.interval)
            .map(|[low, high]| (high - low) / 2.0)
            .collect();
        // Anything narrower is the noise of rounding.
        halves.retain(|half| *half > largest * 1e-9);
        halves.sort_by(f64::total_cmp);
        let decimals = match halves.get(halves.len() / 2) {
            Some(typical) => 1.0 - libm::log10(*typical).floor(),
            None if estimates.clone().all(|estimate| estimate.mean.fract() == 0.0) => 0.0,
            None => 3.0 - libm::log10(largest).floor(),
        };
        if decimals > 9.0 || largest >= 1e12 {
            Notation::Scientific
        } else {
            Notation::Decimals(decimals as usize)
        }
    }

    pub fn write(self, number: f64) -> String {
        let text = match self {
            Notation::Decimals(decimals) => format!("{number:.decimals$}"),
            Notation::Scientific => format!("{number:.3e}"),
        };
        if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
    }
}

/// A table for each measure that gave numbers, each with an empty line before it.
pub(super) fn tables(design: &Design, settings: &[SettingSummary]) -> String {
    let mut text = String::new();
    for (measure, label) in design.labels().into_iter().enumerate() {
        if estimates(settings, measure).next().is_none() {
            continue;
        }
        let notation = Notation::fitting(estimates(settings, measure));
        let mut rows: Vec<Vec<String>> =
            vec![design.varied().chain(["runs", "mean", "95 % interval"]).map(str::to_owned).collect()];
        for setting in settings {
            let estimate = setting.estimates[measure];
            let interval = estimate.and_then(|estimate| estimate.interval);
            let mut row: Vec<String> = setting.levels.iter().map(Level::to_string).collect();
            row.push(estimate.map_or(0, |estimate| estimate.count).to_string());
            row.push(estimate.map_or("-".to_owned(), |estimate| notation.write(estimate.mean)));
            row.push(
                interval.map_or("-".to_owned(), |ends| ends.map(|end| notation.write(end)).join(" to ")),
            );
            rows.push(row);
        }
        text += &format!("\n{label}\n{}", aligned(&rows));
    }
    text
}

fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}")).collect::<String>() + "\n"
    };
    rows.iter().map(line).collect()
}
