//! What the charts of a run have sampled, in bounded memory.

use crate::limits::{CHART_POINTS, CHART_SAMPLES};
use crate::saved::{Checked, ensure, format, numbers, pack_numbers};
use std::collections::BTreeMap;

/// The samples since one `ca`. They are kept by the labels of chart and series, and so outlast a reload.
#[derive(Clone, Default)]
pub(crate) struct Charts {
    pub(super) series: BTreeMap<(String, String), Series>,
    pub(super) last_step: Option<u64>,
}

impl Charts {
    pub(super) fn save(&self) -> format::Charts {
        let one = |((chart, name), series): (&(String, String), &Series)| format::Series {
            chart: chart.clone(),
            name: name.clone(),
            samples: series.samples,
            points: pack_numbers(
                series.stretches.as_flattened().iter().chain(&series.latest).flatten().copied(),
            ),
        };
        format::Charts { last_step: self.last_step, series: self.series.iter().map(one).collect() }
    }

    pub(super) fn restore(saved: &format::Charts) -> Checked<Charts> {
        let one = |saved: &format::Series| {
            let numbers = numbers(&saved.points)?;
            let (stretches, latest) = numbers.as_chunks::<2>().0.as_chunks::<2>();
            let count = |halvings: u32| saved.samples.div_ceil(1 << halvings);
            let halvings =
                (0..u64::BITS).find(|&halvings| count(halvings) <= CHART_POINTS as u64 / 2).unwrap_or(0);
            ensure(
                stretches.len() as u64 == count(halvings) && saved.samples < 1 << 53,
                "a chart has lost samples",
            )?;
            let mut series = Series {
                stretches: stretches.to_vec(),
                halvings,
                samples: saved.samples,
                latest: latest.first().copied(),
                all: None,
            };
            series.all =
                Some(series.points()).filter(|all| all.len() as u64 == saved.samples).map(Samples::from);
            Ok(((saved.chart.clone(), saved.name.clone()), series))
        };
        Ok(Charts {
            series: saved.series.iter().map(one).collect::<Checked<_>>()?,
            last_step: saved.last_step,
        })
    }

    pub(crate) fn series(&self, label: &str, name: &str) -> Option<&Series> {
        self.series.get(&(label.to_owned(), name.to_owned()))
    }

    /// Keeps only what is drawn.
    pub(crate) fn thin(&mut self) {
        self.series.values_mut().for_each(|series| series.all = None);
    }

    pub(crate) fn forget_after(&mut self, step: u64) {
        self.series.values_mut().for_each(|series| series.cut(step as f64));
        self.last_step = self.last_step.min(Some(step));
    }
}

/// A whole run's samples. As they grow too many, each stretch is stood for by its lowest and its highest,
/// so that a peak is never lost.
#[derive(Clone)]
pub(crate) struct Series {
    stretches: Vec<Stretch>,
    /// A full stretch has 2 to this power samples.
    halvings: u32,
    samples: u64,
    latest: Option<[f64; 2]>,
    /// None once some are lost.
    pub all: Option<Samples>,
}

/// Cheap to copy.
pub(crate) type Samples = imbl::Vector<[f64; 2]>;

impl Default for Series {
    fn default() -> Series {
        Series { stretches: Vec::new(), halvings: 0, samples: 0, latest: None, all: Some(Samples::new()) }
    }
}

/// The lowest and the highest of some samples, in the order they came.
type Stretch = [[f64; 2]; 2];

fn join(first: Stretch, second: Stretch) -> Stretch {
    let points = [first[0], first[1], second[0], second[1]];
    let by_height = |a: &usize, b: &usize| points[*a][1].total_cmp(&points[*b][1]);
    let low = (0..4).min_by(by_height).unwrap_or(0);
    let high = (0..4).max_by(by_height).unwrap_or(0);
    [points[low.min(high)], points[low.max(high)]]
}

impl FromIterator<[f64; 2]> for Series {
    fn from_iter<I: IntoIterator<Item = [f64; 2]>>(points: I) -> Series {
        let mut series = Series::default();
        points.into_iter().for_each(|point| series.add(point));
        series
    }
}

impl Series {
    pub(crate) fn add(&mut self, point: [f64; 2]) {
        if self.samples >> self.halvings == CHART_POINTS as u64 / 2 {
            self.stretches = self.stretches.chunks_exact(2).map(|pair| join(pair[0], pair[1])).collect();
            self.halvings += 1;
        }
        match self.stretches.get_mut((self.samples >> self.halvings) as usize) {
            Some(stretch) => *stretch = join(*stretch, [point; 2]),
            None => self.stretches.push([point; 2]),
        }
        self.samples += 1;
        self.latest = Some(point);
        self.all.take_if(|all| all.len() == CHART_SAMPLES);
        self.all.iter_mut().for_each(|all| all.push_back(point));
    }

    /// Keeps only the samples up to a step.
    fn cut(&mut self, step: f64) {
        let is_past = |point: &[f64; 2]| point[0] <= step;
        *self = match self.all.take() {
            Some(all) => all.into_iter().filter(is_past).collect(),
            None => Series { all: None, ..self.points().into_iter().filter(is_past).collect() },
        };
    }

    pub(crate) fn points(&self) -> Vec<[f64; 2]> {
        let mut points = self.stretches.as_flattened().to_vec();
        points.extend(self.latest);
        points.dedup();
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(samples: usize, height: impl Fn(usize) -> f64) -> Vec<[f64; 2]> {
        let mut series = Series::default();
        (0..samples).for_each(|step| series.add([step as f64, height(step)]));
        series.points()
    }

    #[test]
    fn a_run_up_to_the_limit_keeps_every_sample() {
        let expected: Vec<_> = (0..CHART_POINTS).map(|step| [step as f64, (step % 7) as f64]).collect();
        assert_eq!(series(CHART_POINTS, |step| (step % 7) as f64), expected);
    }

    #[test]
    fn all_samples_are_kept_up_to_their_own_limit_and_after_going_back() {
        let mut series: Series = (0..CHART_SAMPLES).map(|step| [step as f64, 1.0]).collect();
        let mut earlier = series.clone();
        earlier.cut(4999.0);
        assert_eq!(earlier.all.unwrap().len(), 5000);
        series.add([1e6, 1.0]);
        series.cut(4999.0);
        assert!(series.all.is_none());
    }

    #[test]
    fn a_long_run_keeps_its_peaks_its_order_and_its_end() {
        let points = series(1_000_000, |step| match step {
            12_345 => 99.0,
            777_777 => -99.0,
            _ => (step % 7) as f64,
        });
        assert!((CHART_POINTS / 2..=CHART_POINTS + 1).contains(&points.len()));
        assert!(points.contains(&[12_345.0, 99.0]) && points.contains(&[777_777.0, -99.0]));
        assert!(points.is_sorted_by_key(|point| point[0]));
        assert_eq!(points.last(), Some(&[999_999.0, 0.0]));
    }
}
