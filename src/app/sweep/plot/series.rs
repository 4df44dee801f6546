//! The means of a sweep's measures over time.

use crate::Error;
use crate::app::sweep::journal::Record;
use crate::app::sweep::row::rows;
use crate::app::sweep::shard::Shard;
use crate::app::sweep::statistics::Tally;
use crate::app::sweep::store::Store;

/// A figure has no room for more points along a line, so of more rows only every second, third, … is drawn.
const MOST_POINTS: u64 = 1000;

pub(super) struct Series {
    pub steps: Vec<u64>,
    /// By setting, step and measure.
    pub tallies: Vec<Vec<Vec<Tally>>>,
    /// Whether some run ended before the last step, without failing.
    pub has_short_runs: bool,
}

/// The step and the measures of each of a run's rows.
fn readings(record: &Record, step_column: usize) -> impl Iterator<Item = (u64, Vec<&str>)> {
    rows(&record.rows).filter_map(move |cells| {
        let mut cells = cells.skip(step_column);
        Some((cells.next()?.parse().ok()?, cells.collect()))
    })
}

impl Series {
    /// A run that has ended keeps its last values. If it dropped out, the later means would be of the survivors alone.
    pub fn read(store: &Store, every: u64) -> Result<Series, Error> {
        let design = &store.design;
        let (first, column) = (design.first_step(), design.step_column());
        let mut last = first;
        for record in store.records(Shard::WHOLE)? {
            last = readings(&record?, column).map(|(step, _)| step).fold(last, u64::max);
        }
        let stride = every.saturating_mul(((last - first) / every).div_ceil(MOST_POINTS).max(1));
        let multiples = (first.div_ceil(stride)..=last / stride).map(|multiple| multiple * stride);
        let steps: Vec<u64> = multiples.filter(|&step| step < last).chain([last]).collect();

        let blank = vec![vec![Tally::default(); design.labels().len()]; steps.len()];
        let (mut tallies, mut has_short_runs) = (vec![blank; design.settings() as usize], false);
        for record in store.records(Shard::WHOLE)? {
            let record = record?;
            let (mut due, mut latest) = (readings(&record, column).peekable(), (first, Vec::new()));
            for (&step, tallies) in steps.iter().zip(&mut tallies[design.setting_of(record.run) as usize]) {
                while let Some(reading) = due.next_if(|reading| reading.0 <= step) {
                    latest = reading;
                }
                tallies.iter_mut().zip(&latest.1).for_each(|(tally, cell)| tally.add(cell));
            }
            has_short_runs |= latest.0 < last && !record.failed;
        }
        Ok(Series { steps, tallies, has_short_runs })
    }
}
