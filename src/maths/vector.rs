//! Loops over columns, compiled both with and without vector instructions and chosen at run time.

use crate::value::Numbers;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static ALLOWED: AtomicBool = AtomicBool::new(true);

/// Turns the wider instructions on or off for the whole process. Results are the same either way.
pub fn set_vector_instructions(allowed: bool) {
    ALLOWED.store(allowed, Relaxed);
}

#[inline(always)]
pub fn has_vector_instructions() -> bool {
    ALLOWED.load(Relaxed)
}

/// Runs `work` with AVX2 where the processor has it. The closure must be `#[inline(always)]` to gain.
#[inline(always)]
pub fn wide<T>(work: impl FnOnce() -> T) -> T {
    #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
    fn widest<T, Work: FnOnce() -> T>(work: Work) -> T {
        work()
    }
    if has_vector_instructions() { widest(work) } else { work() }
}

/// Collects in blocks of a fixed size. `collect` itself would be left outside the vector code, and
/// filling a zeroed column writes everything twice.
#[inline(always)]
fn collect<U: Copy + Default>(len: usize, fill: impl Fn(usize, &mut [U])) -> Vec<U> {
    const BLOCK: usize = 32;
    wide(
        #[inline(always)]
        move || {
            let mut outputs = Vec::with_capacity(len);
            for start in (0..len / BLOCK).map(|block| block * BLOCK) {
                let mut block = [U::default(); BLOCK];
                fill(start, &mut block);
                outputs.extend_from_slice(&block);
            }
            let start = outputs.len();
            outputs.resize(len, U::default());
            fill(start, &mut outputs[start..]);
            outputs
        },
    )
}

#[inline(always)]
pub fn map<T: Copy, U: Copy + Default>(inputs: &[T], code: impl Fn(T) -> U) -> Vec<U> {
    collect(
        inputs.len(),
        #[inline(always)]
        move |start, outputs: &mut [U]| {
            let inputs = &inputs[start..][..outputs.len()];
            for place in 0..outputs.len() {
                outputs[place] = code(inputs[place]);
            }
        },
    )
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
        (Numbers::Same(a), Numbers::Each(b)) => map(
            b,
            #[inline(always)]
            move |b| code(a, b),
        ),
        (Numbers::Each(a), Numbers::Same(b)) => map(
            a,
            #[inline(always)]
            move |a| code(a, b),
        ),
        (Numbers::Each(a), Numbers::Each(b)) => collect(
            len,
            #[inline(always)]
            move |start, outputs: &mut [U]| {
                let (a, b) = (&a[start..][..outputs.len()], &b[start..][..outputs.len()]);
                for place in 0..outputs.len() {
                    outputs[place] = code(a[place], b[place]);
                }
            },
        ),
    }
}

#[inline(always)]
pub fn count_true(marks: &[bool]) -> usize {
    // Counting in bytes takes the most marks at a time, and 224 of them cannot overflow one.
    marks.chunks(224).map(|marks| usize::from(marks.iter().map(|&mark| u8::from(mark)).sum::<u8>())).sum()
}

pub fn fill_where(numbers: &mut [f64], marks: &[bool], number: f64) {
    wide(
        #[inline(always)]
        move || {
            for (old, &mark) in numbers.iter_mut().zip(marks) {
                let change = (old.to_bits() ^ number.to_bits()) & u64::from(mark).wrapping_neg();
                *old = f64::from_bits(old.to_bits() ^ change);
            }
        },
    );
}

pub fn fill_bytes_where(bytes: &mut [u8], marks: &[bool], byte: u8) {
    wide(
        #[inline(always)]
        move || {
            for (old, &mark) in bytes.iter_mut().zip(marks) {
                *old ^= (*old ^ byte) & u8::from(mark).wrapping_neg();
            }
        },
    );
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
