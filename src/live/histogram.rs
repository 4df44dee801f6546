//! A list of numbers as bars.

use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Histogram {
    /// The left edge of the first bar.
    pub low: f64,
    pub width: f64,
    pub counts: Vec<usize>,
}

impl Histogram {
    pub(crate) fn csv(&self) -> Vec<u8> {
        let edge = |bar: u32| self.low + f64::from(bar) * self.width;
        let row = |(bar, &count): (u32, &usize)| [edge(bar), edge(bar + 1), count as f64].map(Some).into();
        super::chart::csv(["from", "to", "count"], (0..).zip(&self.counts).map(row))
    }

    /// The bars reach from the least number to the greatest. Whole numbers get bars of a whole width, so that
    /// each stands for equally many, and may then fill fewer.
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
        let (low, width) = if span == 0.0 || numbers.iter().all(|number| number.fract() == 0.0) {
            (least - 0.5, ((span + 1.0) / bars as f64).ceil())
        } else {
            (least, span / bars as f64)
        };
        if !width.is_normal() || least.abs() + span > 1e300 {
            return Err("The numbers are too large or too small to draw.".into());
        }
        let mut counts = vec![0; bars];
        numbers.iter().for_each(|number| counts[(((number - low) / width) as usize).min(bars - 1)] += 1);
        Ok(Histogram { low, width, counts })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::List;

    fn of(numbers: &[f64], bars: usize) -> Result<Histogram, String> {
        Histogram::of(
            &Value::List(List::new(numbers.iter().map(|&number| number.into()).collect()).unwrap()),
            bars,
        )
    }

    #[test]
    fn every_number_is_in_one_bar() {
        assert_eq!(of(&[0.5, 1.0, 1.6, 2.5], 2), Ok(Histogram { low: 0.5, width: 1.0, counts: vec![2, 2] }));
        assert_eq!(of(&[0.25, 0.25], 2), Ok(Histogram { low: -0.25, width: 1.0, counts: vec![2, 0] }));
    }

    #[test]
    fn each_bar_stands_for_equally_many_whole_numbers() {
        let faces = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        assert_eq!(of(&faces, 4), Ok(Histogram { low: 0.5, width: 2.0, counts: vec![2, 2, 2, 0] }));
        assert_eq!(of(&faces, 6).unwrap().counts, [1; 6]);
    }

    #[test]
    fn what_cannot_be_drawn_says_why() {
        assert!(of(&[], 3).unwrap_err().contains("empty"));
        assert!(of(&[f64::MIN, f64::MAX], 3).unwrap_err().contains("too large"));
        assert!(Histogram::of(&true.into(), 3).unwrap_err().contains("not true"));
    }
}
