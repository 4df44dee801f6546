//! Loops over columns, compiled both with and without vector instructions and chosen at run time.

use crate::value::Numbers;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static ALLOWED: AtomicBool = AtomicBool::new(true);

/// Turns the wider instructions on or off for the whole process. Results are the same either way.
pub fn set_vector_instructions(allowed: bool) {
    ALLOWED.store(allowed, Relaxed);
}

/// Runs `work` with AVX2 where the processor has it. The closure must be `#[inline(always)]` to gain.
#[inline(always)]
pub fn wide<T>(work: impl FnOnce() -> T) -> T {
    #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
    fn widest<T, Work: FnOnce() -> T>(work: Work) -> T {
        work()
    }
    if ALLOWED.load(Relaxed) { widest(work) } else { work() }
}

#[inline(always)]
pub fn map<T: Copy, U: Copy + Default>(inputs: &[T], code: impl Fn(T) -> U) -> Vec<U> {
    let mut outputs = vec![U::default(); inputs.len()];
    let into = &mut outputs[..];
    wide(
        #[inline(always)]
        move || {
            for (output, &input) in into.iter_mut().zip(inputs) {
                *output = code(input);
            }
        },
    );
    outputs
}

#[inline(always)]
pub fn zip<U: Copy + Default>(
    len: usize,
    a: Numbers,
    b: Numbers,
    code: impl Fn(f64, f64) -> U + Copy,
) -> Vec<U> {
    match (a, b) {
        (Numbers::Same(a), Numbers::Same(b)) => vec![code(a, b); len],
        (Numbers::Same(a), Numbers::Each(b)) => map(b, move |b| code(a, b)),
        (Numbers::Each(a), Numbers::Same(b)) => map(a, move |a| code(a, b)),
        (Numbers::Each(a), Numbers::Each(b)) => {
            let mut outputs = vec![U::default(); len];
            let into = &mut outputs[..];
            wide(
                #[inline(always)]
                move || {
                    for ((output, &a), &b) in into.iter_mut().zip(a).zip(b) {
                        *output = code(a, b);
                    }
                },
            );
            outputs
        }
    }
}

/// A word whose top bit is set only if the number is not finite, for gathering with `|` in a vector loop.
#[inline(always)]
pub fn finite_carry(number: f64) -> u64 {
    // Adding one to an exponent of all ones carries into the sign bit.
    number.abs().to_bits() + (1 << 52)
}

pub fn all_finite(numbers: &[f64]) -> bool {
    wide(
        #[inline(always)]
        || numbers.iter().fold(0, |any, &number| any | finite_carry(number)) >> 63 == 0,
    )
}
