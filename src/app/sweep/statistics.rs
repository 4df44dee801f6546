//! A mean and its 95 % confidence interval, from values seen one at a time.

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// Welford's running mean and sum of squared deviations.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    count: u64,
    /// How many of the values were true or false.
    truths: u64,
    mean: f64,
    squares: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub count: u64,
    pub mean: f64,
    /// One number alone gives none.
    pub interval: Option<[f64; 2]>,
    /// Whether the mean is the share of runs in which the measure was true.
    pub is_share: bool,
}

impl Tally {
    /// Takes in a cell of the CSV, unless it is empty or text.
    pub fn add(&mut self, cell: &str) {
        let value = match (cell.parse::<bool>(), cell.parse::<f64>()) {
            (Ok(truth), _) => {
                self.truths += 1;
                f64::from(u8::from(truth))
            }
            (_, Ok(number)) if number.is_finite() => number,
            _ => return,
        };
        self.count += 1;
        let before = value - self.mean;
        self.mean += before / self.count as f64;
        self.squares += before * (value - self.mean);
    }

    pub fn estimate(&self) -> Option<Estimate> {
        let (n, is_share) = (self.count as f64, self.truths == self.count);
        let interval = match self.count {
            0 => return None,
            _ if is_share => Some(wilson(self.mean, n)),
            1 => None,
            count => {
                let half = student(count - 1) * (self.squares / (n - 1.0) / n).sqrt();
                Some([self.mean - half, self.mean + half])
                    .filter(|ends| ends.iter().all(|end| end.is_finite()))
            }
        };
        self.mean.is_finite().then_some(Estimate { count: self.count, mean: self.mean, interval, is_share })
    }
}

/// Wilson's interval for a share, which stays within 0 to 1 and keeps a width when all runs agree.
fn wilson(share: f64, n: f64) -> [f64; 2] {
    let centre = (n * share + Z * Z / 2.0) / (n + Z * Z);
    let half = Z * (n * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (n + Z * Z);
    [(centre - half).max(0.0), (centre + half).min(1.0)]
}

/// The 97.5th percentile of Student's t: a table, then the Cornish-Fisher series, good to five digits.
fn student(freedom: u64) -> f64 {
    const TABLE: [f64; 8] = [12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004];
    if let Some(t) = TABLE.get(freedom as usize - 1) {
        return *t;
    }
    let (n, s) = (freedom as f64, Z * Z);
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    Z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / n))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(cells: &[&str]) -> Option<Estimate> {
        let mut tally = Tally::default();
        cells.iter().for_each(|cell| tally.add(cell));
        tally.estimate()
    }

    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        assert!((found[0] - expected[0]).abs() < 1e-4 && (found[1] - expected[1]).abs() < 1e-4, "{found:?}");
    }

    #[test]
    fn students_t_matches_the_printed_tables() {
        for (freedom, t) in
            [(1, 12.7062), (8, 2.3060), (9, 2.2622), (19, 2.0930), (30, 2.0423), (120, 1.9799)]
        {
            assert!((student(freedom) - t).abs() < 1e-4, "{freedom}: {}", student(freedom));
        }
    }

    #[test]
    fn numbers_get_students_interval() {
        // The variance is 2.5, so the half width is 2.7764 times the root of 2.5 / 5.
        let found = estimate(&["1", "2", "", "3", "text", "inf", "4", "5"]).unwrap();
        assert_eq!((found.count, found.mean), (5, 3.0));
        assert_near(found.interval.unwrap(), [1.0368, 4.9632]);
        assert!(estimate(&["7"]).unwrap().interval.is_none());
        assert!(estimate(&["", "text"]).is_none());
    }

    #[test]
    fn truths_get_wilsons_interval() {
        // With none of n true, the upper end is z² / (n + z²).
        assert_near(estimate(&["false"; 10]).unwrap().interval.unwrap(), [0.0, 0.2775]);
        assert_near(estimate(&["true", "false"].repeat(5)).unwrap().interval.unwrap(), [0.2366, 0.7634]);
    }
}
