//! Charts, and the history of a series in bounded memory.

use crate::limits::CHART_POINTS;
use crate::scene::Rgb;
use crate::world::plot::Plot;

pub(crate) struct Chart {
    pub title: String,
    /// What the axes show at the least.
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    pub curves: Vec<Curve>,
}

pub(crate) struct Curve {
    pub name: String,
    /// None leaves the choice to the window.
    pub color: Option<Rgb>,
    pub points: Vec<[f64; 2]>,
}

impl Chart {
    /// StarLogo's own plot, once something is plotted.
    pub(super) fn of_plot(plot: &Plot) -> Option<Chart> {
        let curves: Vec<Curve> = (plot.pens.iter().filter(|pen| !pen.points.is_empty()))
            .map(|pen| {
                let mut history = History::default();
                pen.points.iter().for_each(|&point| history.add(point));
                Curve {
                    name: format!("pen {}", pen.number),
                    color: Some(pen.color),
                    points: history.points(),
                }
            })
            .collect();
        let title = if plot.title.is_empty() { "plot" } else { &plot.title }.to_owned();
        (!curves.is_empty()).then_some(Chart { title, x_range: plot.x_range, y_range: plot.y_range, curves })
    }
}

/// A whole run's samples. As they grow too many, each stretch is stood for by its lowest and its highest,
/// so that a peak is never lost.
#[derive(Default)]
pub(super) struct History {
    stretches: Vec<Stretch>,
    /// A full stretch has 2 to this power samples.
    halvings: u32,
    samples: u64,
    latest: Option<[f64; 2]>,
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

impl History {
    pub(super) fn add(&mut self, point: [f64; 2]) {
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
    }

    pub(super) fn points(&self) -> Vec<[f64; 2]> {
        let mut points = self.stretches.as_flattened().to_vec();
        points.extend(self.latest);
        points.dedup();
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(samples: usize, height: impl Fn(usize) -> f64) -> Vec<[f64; 2]> {
        let mut history = History::default();
        (0..samples).for_each(|step| history.add([step as f64, height(step)]));
        history.points()
    }

    #[test]
    fn a_run_up_to_the_limit_keeps_every_sample() {
        let expected: Vec<_> = (0..CHART_POINTS).map(|step| [step as f64, (step % 7) as f64]).collect();
        assert_eq!(history(CHART_POINTS, |step| (step % 7) as f64), expected);
    }

    #[test]
    fn a_long_run_keeps_its_peaks_its_order_and_its_end() {
        let points = history(1_000_000, |step| match step {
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
