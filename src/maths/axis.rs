//! Round numbers for the axes of charts and plots.

use std::ops::Range;

/// Beyond these sizes, differences and steps leave the range of numbers.
const DRAWABLE: Range<f64> = 1e-300..1e300;

/// The least and the greatest value, moved apart if they are too close to draw between.
pub fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let [low, high] = values
        .map(|value| value.clamp(-DRAWABLE.end, DRAWABLE.end))
        .fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
    let size = low.abs().max(high.abs());
    if low > high || size < DRAWABLE.start {
        [0.0, 1.0]
    } else if high - low <= size * 1e-9 {
        [low - size / 10.0, high + size / 10.0]
    } else {
        [low, high]
    }
}

/// Starts a range at zero if it comes near zero.
pub fn near_zero([low, high]: [f64; 2]) -> [f64; 2] {
    [if low > 0.0 && low < high / 3.0 { 0.0 } else { low }, high]
}

/// The least of 1, 2 and 5 times a power of ten that crosses a range in so many gaps.
pub fn round_step([low, high]: [f64; 2], gaps: f64) -> f64 {
    let least = (high - low) / gaps;
    let power = libm::exp10(libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|step| *step >= least).unwrap_or(10.0 * power)
}

/// Widens a range to multiples of a step. An end that barely passes a multiple stops there, and fits in the padding.
pub fn round_ends([low, high]: [f64; 2], step: f64) -> [f64; 2] {
    const SLACK: f64 = 0.05;
    [(low / step + SLACK).floor() * step, (high / step - SLACK).ceil() * step]
}

/// The multiples of a step within a range, with their labels.
pub fn ticks([low, high]: [f64; 2], step: f64) -> Vec<(f64, String)> {
    let magnitude = |size: f64| (libm::log10(size) + 1e-9).floor();
    let (largest, finest) = (magnitude(low.abs().max(high.abs())), magnitude(step));
    let label = |tick: f64| match tick {
        _ if (-5.0..8.0).contains(&largest) => format!("{tick:.*}", -finest as usize),
        0.0 => "0".to_owned(),
        _ => format!("{tick:.*e}", (largest - finest) as usize),
    };
    let multiples = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
    multiples
        .map(|multiple| multiple as f64 * step)
        .map(|tick| (tick, label(tick).replace('-', "−")))
        .collect()
}
