//! Summaries of numbers, for queries and for lists.

/// From the first to the last, which decides the bits.
#[inline(always)]
pub fn sum(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value)
}

pub fn variance(values: &[f64]) -> f64 {
    let mean = sum(values) / values.len() as f64;
    values.iter().fold(0.0, |sum, value| sum + (value - mean) * (value - mean)) / (values.len() as f64 - 1.0)
}

pub fn median(values: &[f64]) -> f64 {
    let is_even = values.len().is_multiple_of(2);
    let mut copy = values.to_vec();
    let (below, upper, _) = copy.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if is_even { upper.midpoint(below.iter().copied().fold(f64::MIN, f64::max)) } else { *upper }
}
