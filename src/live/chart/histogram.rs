//! A list of numbers as a chart of bars.

use super::{Axis, Chart, Pen, Style};
use crate::value::Value;

impl Chart {
    /// `list` is the value to count, or why there is none.
    pub(in crate::live) fn histogram(title: &str, list: Result<Value, String>, bars: usize) -> Chart {
        let empty = Chart { title: title.to_owned(), ..Chart::default() };
        let Histogram { low, width, counts, is_whole } =
            match list.and_then(|list| Histogram::of(&list, bars)) {
                Ok(histogram) => histogram,
                Err(reason) => return Chart { failure: Some(reason), ..empty },
            };
        let points = (0..).zip(counts).map(|(bar, count)| [low + f64::from(bar) * width, count as f64]);
        let pens = vec![Pen::new(String::new(), None, Style::Bars { width }, points)];
        Chart { x: Axis { is_whole, ..Axis::default() }, pens, ..empty }
    }
}

pub(crate) struct Histogram {
    /// The left edge of the first bar.
    pub low: f64,
    pub width: f64,
    pub counts: Vec<usize>,
    /// Whether all the numbers are.
    pub is_whole: bool,
}

impl Histogram {
    /// The bars reach from the least number to the greatest. Whole numbers get bars of a whole width, so that each
    /// stands for equally many, and may then fill fewer.
    pub(crate) fn of(value: &Value, bars: usize) -> Result<Histogram, String> {
        let refusal =
            |value: &Value| format!("A histogram needs a list of numbers, not {}.", value.described());
        let Value::List(list) = value else { return Err(refusal(value)) };
        let numbers: Vec<f64> = list
            .iter()
            .map(|item| item.as_number().ok_or_else(|| refusal(item)))
            .collect::<Result<_, _>>()?;
        let least = numbers.iter().copied().reduce(f64::min).ok_or("The list is empty.")?;
        let span = numbers.iter().copied().fold(least, f64::max) - least;
        let is_whole = numbers.iter().all(|number| number.fract() == 0.0);
        let (low, width) = if span == 0.0 || is_whole {
            (least - 0.5, ((span + 1.0) / bars as f64).ceil())
        } else {
            (least, span / bars as f64)
        };
        if !width.is_normal() || least.abs() + span > 1e300 {
            return Err("The numbers are too large or too small to draw.".into());
        }
        let mut counts = vec![0; bars];
        numbers.iter().for_each(|number| counts[(((number - low) / width) as usize).min(bars - 1)] += 1);
        Ok(Histogram { low, width, counts, is_whole })
    }
}
