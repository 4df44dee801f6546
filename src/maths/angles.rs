//! Sines and bearings in degrees. They have no branches, so a loop over them becomes vector code, and
//! they reduce the angle in degrees, so right angles are exact.

use super::{HEADINGS, ROUNDER};
use std::f64::consts::{PI, SQRT_2};
use std::hint::select_unpredictable as select;

const RADIAN: f64 = PI / 180.0;
/// π/180 in two parts. The first is short enough for its product with a whole angle to be exact.
const RADIAN_HEAD: f64 = f64::from_bits(RADIAN.to_bits() & !0x7ff_ffff);
const RADIAN_TAIL: f64 = (RADIAN - RADIAN_HEAD) + 2.948_652_270_870_168_7e-19;

/// The Taylor coefficients -1/n!, 1/(n+2)!, … from n = `first`.
const fn taylor<const TERMS: usize>(first: usize) -> [f64; TERMS] {
    let mut terms = [0.0; TERMS];
    let (mut factorial, mut n) = (1.0, 1);
    while n < first + 2 * TERMS {
        factorial *= n as f64;
        if n >= first && (n - first).is_multiple_of(2) {
            let place = (n - first) / 2;
            terms[place] = if place.is_multiple_of(2) { -1.0 } else { 1.0 } / factorial;
        }
        n += 1;
    }
    terms
}

const SINE: [f64; 8] = taylor(3);
const COSINE: [f64; 8] = taylor(2);

/// -1/3, 1/5, -1/7, …: enough terms for tangents up to that of 22.5 degrees.
const ARCTANGENT: [f64; 20] = {
    let mut terms = [0.0; 20];
    let mut place = 0;
    while place < terms.len() {
        terms[place] = if place.is_multiple_of(2) { -1.0 } else { 1.0 } / (2 * place + 3) as f64;
        place += 1;
    }
    terms
};

/// Takes the terms four at a time, which keeps the chain of dependent operations short.
#[inline(always)]
fn polynomial<const TERMS: usize>(terms: &[f64; TERMS], x: f64) -> f64 {
    let square = x * x;
    let four = |at: usize| (terms[at] + terms[at + 1] * x) + (terms[at + 2] + terms[at + 3] * x) * square;
    let mut sum = four(TERMS - 4);
    for group in (0..TERMS / 4 - 1).rev() {
        sum = sum * (square * square) + four(4 * group);
    }
    sum
}

/// The sine and cosine of an angle below [`super::EXACT`].
#[inline(always)]
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let quarter = rounded.to_bits();
    let rest = degrees - 90.0 * (rounded - ROUNDER);
    let radians = rest * RADIAN;
    let square = radians * radians;
    let sine = rest * RADIAN_HEAD + (rest * RADIAN_TAIL + radians * square * polynomial(&SINE, square));
    let cosine = 1.0 + square * polynomial(&COSINE, square);
    let (sine, cosine) = (sine.to_bits(), cosine.to_bits());
    let swap = (sine ^ cosine) & (quarter & 1).wrapping_neg();
    let sign = |quarter: u64| (quarter & 2) << 62;
    (f64::from_bits(sine ^ swap ^ sign(quarter)), f64::from_bits(cosine ^ swap ^ sign(quarter + 1)))
}

/// The heading of an offset, or 0 for no offset.
#[inline(always)]
pub fn bearing(x: f64, y: f64) -> f64 {
    // Each choice is a coin toss.
    let (across, along) = (x.abs(), y.abs());
    let steep = across > along;
    let (small, large) = (select(steep, along, across), select(steep, across, along));
    let border = large * (SQRT_2 - 1.0);
    let diagonal = small > border;
    let top = select(diagonal, 0.5 * (small - large), small);
    // Two choices by one comparison would be compiled as a branch.
    let bottom = select(small <= border, large, 0.5 * small + 0.5 * large);
    let tangent = top / if bottom == 0.0 { 1.0 } else { bottom };
    let square = tangent * tangent;
    let radians = tangent + tangent * square * polynomial(&ARCTANGENT, square);
    let angle = radians * (180.0 / PI) + select(diagonal, 45.0, 0.0);
    let angle = select(steep, 90.0 - angle, angle);
    let angle = select(y < 0.0, 180.0 - angle, angle);
    let angle = select(x < 0.0, 360.0 - angle, angle);
    if angle >= 360.0 { 0.0 } else { angle }
}

/// The smaller turn, in (-180, 180], that leads from the heading `from` to the heading `to`.
#[inline]
pub fn turn_between(to: f64, from: f64) -> f64 {
    let turn = HEADINGS.wrap(to) - HEADINGS.wrap(from);
    let turn = if turn > 180.0 { turn - 360.0 } else { turn };
    if turn <= -180.0 { turn + 360.0 } else { turn }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn school_angles_are_exact() {
        assert_eq!(
            [0.0, 30.0, 90.0, 180.0, 270.0, -90.0].map(|a| sin_cos(a).0),
            [0.0, 0.5, 1.0, 0.0, -1.0, -1.0]
        );
        assert_eq!([0.0, 60.0, 90.0, 180.0, 270.0].map(|a| sin_cos(a).1), [1.0, 0.5, 0.0, -1.0, 0.0]);
        assert_eq!(
            [bearing(0.0, 0.0), bearing(2.0, 2.0), bearing(0.0, -1.0), bearing(-3.0, 3.0)],
            [0.0, 45.0, 180.0, 315.0]
        );
    }

    proptest! {
        #[test]
        fn sines_agree_with_libm(degrees in -360.0..360.0f64) {
            let (sine, cosine) = sin_cos(degrees);
            prop_assert!((sine - libm::sin(degrees.to_radians())).abs() < 1e-15);
            prop_assert!((cosine - libm::cos(degrees.to_radians())).abs() < 1e-15);
        }

        #[test]
        fn bearings_agree_with_libm(x in -9.0..9.0f64, y in -9.0..9.0f64) {
            prop_assert!(turn_between(bearing(x, y), libm::atan2(x, y).to_degrees()).abs() < 2e-13);
        }
    }
}
