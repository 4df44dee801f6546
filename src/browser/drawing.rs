//! Charts and histograms as SVG paths in a square, with the numbers for their axes.

use std::fmt::Write;

use serde_json::{Value as Json, json};

use super::css;
use crate::live::chart::Chart;
use crate::live::histogram::Histogram;
use crate::live::wording::{reading, short_number};

/// The side of the square.
const SIDE: f64 = 1000.0;

/// A range that is never empty.
#[derive(Clone, Copy)]
struct Axis([f64; 2]);

impl Axis {
    fn round(numbers: impl Iterator<Item = f64>) -> Axis {
        let widen = |[low, high]: [f64; 2], number: f64| [low.min(number), high.max(number)];
        Axis(match numbers.filter(|number| number.is_finite()).fold([f64::MAX, f64::MIN], widen) {
            [low, high] if low > high => [0.0, 1.0],
            [low, high] if low == high => [low, low + low.abs().max(1.0)],
            range => range,
        })
    }

    /// Reaches out to round numbers, so that it does not tremble with every step.
    fn steadied(self) -> Axis {
        let [low, high] = self.0;
        let unit = libm::exp10(libm::log10((high - low) / 2.0).floor());
        Axis([(low / unit).floor() * unit, (high / unit).ceil() * unit])
    }

    fn place(self, number: f64) -> f64 {
        ((number - self.0[0]) / (self.0[1] - self.0[0]) * SIDE).round()
    }

    fn ends(self) -> [String; 2] {
        self.0.map(plain)
    }
}

/// With no zeros at the end of its fraction.
fn plain(number: f64) -> String {
    match short_number(number) {
        text if text.contains('.') && !text.contains('e') => {
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        text => text,
    }
}

/// With a pointer at some share of its width, the legend gives the sample there.
pub(super) fn chart(chart: &Chart, pointer: Option<f64>) -> Json {
    let along = |axis: usize, least: Option<[f64; 2]>| {
        let points = chart.curves.iter().flat_map(|curve| &curve.points);
        Axis::round(points.map(|point| point[axis]).chain(least.into_iter().flatten()))
    };
    let (x, y) = (along(0, chart.x_range), along(1, chart.y_range).steadied());
    let present = chart.step.map_or(f64::INFINITY, |step| step as f64);
    let sample = pointer.and_then(|share| chart.sample_near(x.0[0] + share * (x.0[1] - x.0[0])));
    let curves = chart.curves.iter().enumerate().map(|(place, curve)| {
        let mut path = String::new();
        for point in curve.points.iter().filter(|point| point.iter().all(|part| part.is_finite())) {
            let verb = if path.is_empty() { 'M' } else { 'L' };
            _ = write!(path, "{verb}{} {}", x.place(point[0]), SIDE - y.place(point[1]));
        }
        let latest = curve.points.iter().rfind(|point| point[0] <= present).map(|point| point[1]);
        let value =
            sample.as_ref().map_or(latest, |(_, values)| values[place]).map_or(String::new(), reading);
        json!({"name": curve.name, "color": curve.color.map(css), "path": path, "value": value})
    });
    let readout = sample.as_ref().map(|&(at, _)| {
        let axis = if chart.step.is_some() { "step" } else { "x" };
        json!({"at": x.place(at), "text": format!("{axis} {}", plain(at))})
    });
    json!({
        "readout": readout,
        "x": x.ends(),
        "y": y.ends(),
        "curves": curves.collect::<Json>(),
        "isFilled": false,
        "steps": chart.step.map(|_| x.0),
        "present": x.place(present).clamp(0.0, SIDE),
    })
}

pub(super) fn histogram(bars: &Histogram, pointer: Option<f64>) -> Json {
    let count = bars.counts.len() as f64;
    let x = Axis::round([bars.low, bars.low + bars.width * count].into_iter());
    let y = Axis::round(bars.counts.iter().map(|&count| count as f64).chain([0.0, 2.0])).steadied();
    let width = SIDE / count;
    let bar = |(place, &count): (usize, &usize)| {
        let left = (place as f64 + 0.05) * width;
        format!("M{left:.1} {SIDE}v-{}h{:.1}V{SIDE}z", y.place(count as f64), width * 0.9)
    };
    let path: String = bars.counts.iter().enumerate().map(bar).collect();
    let readout = pointer.map(|share| {
        let bar = (share * count).floor().clamp(0.0, count - 1.0);
        let [from, to] = [bar, bar + 1.0].map(|edge| plain(bars.low + edge * bars.width));
        json!({"at": (bar + 0.5) * width, "text": format!("{} from {from} to {to}", bars.counts[bar as usize])})
    });
    json!({
        "readout": readout,
        "x": x.ends(),
        "y": y.ends(),
        "curves": [{"name": "", "color": null, "path": path, "value": ""}],
        "isFilled": true,
        "steps": null,
        "present": SIDE,
    })
}
