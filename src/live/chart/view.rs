//! A chart laid out in a square, with its ticks, legend and readout in words.

use serde::Serialize;

use super::{Axis, Chart, Pen, Style, colors};
use crate::live::wording::{reading, trimmed_number};
use crate::maths::axis;
use crate::scene::Rgb;

/// The side of the square. Places in it count from the left and from the top.
pub(crate) const SIDE: f64 = 10_000.0;

/// The most gaps between ticks, before the ends are rounded. A small chart has room for about this many labels.
const GAPS: f64 = 5.0;

/// Labels along the foot of a small chart run into each other if they have more characters than this in all.
const FOOT_CHARACTERS: usize = 26;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ChartView {
    pub x: AxisView,
    pub y: AxisView,
    pub pens: Vec<PenView>,
    /// Where zero is, from which bars rise.
    pub ground: i32,
    /// Where the future begins, if the run has gone back.
    pub future: Option<i32>,
    pub failure: Option<String>,
    #[serde(skip)]
    pub data: Chart,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct AxisView {
    pub label: String,
    pub ticks: Vec<(i32, String)>,
    /// The values at the places 0 and [`SIDE`].
    #[serde(skip)]
    ends: [f64; 2],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PenView {
    /// A pen without one is not in the legend.
    pub name: String,
    /// In the light theme and in the dark one.
    pub colors: [Rgb; 2],
    /// A bar's width is in the square's units too.
    pub style: Style,
    pub points: Vec<[i32; 2]>,
    /// Its present value, if it is a line.
    pub value: String,
}

/// What is under the pointer.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Readout {
    pub at: i32,
    pub text: String,
    /// For each pen. It is empty for one that has no point there.
    pub values: Vec<String>,
}

impl AxisView {
    /// `is_tight` leaves the ends where the values are, which suits bars.
    fn new(axis: &Axis, values: impl Iterator<Item = f64> + Clone, is_tight: bool) -> AxisView {
        let is_fixed = axis.is_fixed && axis.range.is_some();
        let values = values.filter(move |_| !is_fixed).chain(axis.range.into_iter().flatten());
        let is_whole = axis.is_whole || (!is_fixed && values.clone().all(|value| value.fract() == 0.0));
        let is_tight = is_tight || is_fixed;
        let ends = axis::extent(values);
        let ends = if is_tight { ends } else { axis::near_zero(ends) };
        let step = axis::round_step(ends, if is_tight { GAPS + 2.0 } else { GAPS });
        let step = if is_whole { step.max(1.0) } else { step };
        // Whole values that are all the same lie within the slack of one tick.
        let rounded = Some(axis::round_ends(ends, step)).filter(|[low, high]| low < high);
        let ends = if is_tight { ends } else { rounded.unwrap_or([ends[0].floor(), ends[1].ceil()]) };
        let mut view = AxisView { label: axis.label.clone(), ticks: Vec::new(), ends };
        view.ticks =
            axis::ticks(ends, step).into_iter().map(|(tick, text)| (view.place(tick), text)).collect();
        view
    }

    /// Turns it over, since y grows upwards.
    fn upright(mut self) -> AxisView {
        self.ends.reverse();
        self.ticks.iter_mut().for_each(|(place, _)| *place = SIDE as i32 - *place);
        self
    }

    fn thinned(mut self) -> AxisView {
        let characters: usize = self.ticks.iter().map(|(_, text)| text.chars().count()).sum();
        self.ticks = self.ticks.into_iter().step_by(characters.div_ceil(FOOT_CHARACTERS).max(1)).collect();
        self
    }

    /// A point that is far outside a fixed range is brought nearer, where it is still out of sight.
    fn place(&self, value: f64) -> i32 {
        let [from, to] = self.ends;
        (((value - from) / (to - from)).clamp(-1000.0, 1000.0) * SIDE).round() as i32
    }

    fn value(&self, share: f64) -> f64 {
        self.ends[0] + share * (self.ends[1] - self.ends[0])
    }
}

impl Pen {
    fn width(&self) -> Option<f64> {
        if let Style::Bars { width } = self.style { Some(width) } else { None }
    }

    fn drawn(&self) -> impl DoubleEndedIterator<Item = [f64; 2]> + Clone {
        self.points.iter().copied().filter(|point| point.iter().all(|part| part.is_finite()))
    }

    /// The corners of what it draws.
    fn corners(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let feet = self.drawn().filter_map(|[x, _]| Some([x + self.width()?, 0.0]));
        self.drawn().chain(feet)
    }
}

impl ChartView {
    pub(crate) fn new(chart: Chart) -> ChartView {
        let corners = chart.pens.iter().flat_map(Pen::corners);
        let has_only_bars = !chart.pens.is_empty() && chart.pens.iter().all(|pen| pen.width().is_some());
        let x = AxisView::new(&chart.x, corners.clone().map(|point| point[0]), has_only_bars).thinned();
        let y = AxisView::new(&chart.y, corners.clone().map(|point| point[1]), false).upright();
        let present = chart.step.map_or(f64::INFINITY, |step| step as f64);
        let pen = |(place, pen): (usize, &Pen)| {
            let latest = pen.drawn().rfind(|point| point[0] <= present).filter(|_| pen.style == Style::Line);
            let mut points: Vec<_> =
                pen.drawn().map(|point| [x.place(point[0]), y.place(point[1])]).collect();
            points.dedup();
            let bars = |width| Style::Bars { width: width / (x.ends[1] - x.ends[0]) * SIDE };
            PenView {
                name: pen.name.clone(),
                colors: colors::in_both_themes(place, pen.color),
                // A line of one point would not show.
                style: pen.width().map_or(if points.len() == 1 { Style::Points } else { pen.style }, bars),
                points,
                value: latest.map_or(String::new(), |point| reading(point[1])),
            }
        };
        let pens = chart.pens.iter().enumerate().map(pen).collect();
        let future = { corners }.any(|point| point[0] > present).then(|| x.place(present));
        let ground = y.place(0.0).clamp(0, SIDE as i32);
        ChartView { x, y, pens, ground, future, failure: chart.failure.clone(), data: chart }
    }

    /// The step at a share of the width, if x counts steps.
    pub(crate) fn step_at(&self, share: f64) -> Option<u64> {
        self.data.step.map(|_| self.x.value(share).round() as u64)
    }

    /// The point or bar that is nearest to a share of the width.
    pub(crate) fn readout(&self, share: f64) -> Option<Readout> {
        let (chart, wanted) = (&self.data, self.x.value(share));
        let spans = chart.pens.iter().flat_map(|pen| pen.drawn().map(|[x, _]| (x, pen.width())));
        let middle = |&(x, width): &(f64, Option<f64>)| x + width.unwrap_or(0.0) / 2.0;
        let nearest =
            spans.min_by(|a, b| (middle(a) - wanted).abs().total_cmp(&(middle(b) - wanted).abs()))?;
        let (x, width) = nearest;
        let text = match width
            .map(|width| if chart.x.is_whole { [x + 0.5, x + width - 0.5] } else { [x, x + width] })
        {
            None => format!("{} {}", chart.x_name(), trimmed_number(x)),
            Some([from, to]) if from == to => format!("at {}", trimmed_number(from)),
            Some([from, to]) => format!("from {} to {}", trimmed_number(from), trimmed_number(to)),
        };
        let value = |pen: &Pen| pen.drawn().rfind(|point| point[0] == x).map(|point| reading(point[1]));
        let values: Vec<_> = chart.pens.iter().map(|pen| value(pen).unwrap_or_default()).collect();
        // A pen with no name has no place in the legend for its value.
        let text = match &chart.pens[..] {
            [only] if only.name.is_empty() => format!("{} {text}", values[0]),
            _ => text,
        };
        Some(Readout { at: self.x.place(middle(&nearest)), text, values })
    }
}
