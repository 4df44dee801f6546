//! Loops over columns, compiled both with and without vector instructions and chosen at run time.

use super::threads::{PIECE, in_pieces};
use std::cell::Cell;
use std::ops::Range;

thread_local! {
    /// The choice of the simulation that this thread is running. Too many small loops ask for it to be passed.
    static ALLOWED: Cell<bool> = const { Cell::new(true) };
}

/// Does some work with the wider instructions on or off. Results are the same either way.
#[inline]
pub fn with_vector_instructions<T>(allowed: bool, work: impl FnOnce() -> T) -> T {
    let outer = ALLOWED.replace(allowed);
    let result = work();
    ALLOWED.set(outer);
    result
}

#[inline(always)]
pub fn has_vector_instructions() -> bool {
    ALLOWED.get()
}

/// A number for each of some rows.
#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    Same(f64),
    Each(&'a [f64]),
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

/// The items of a piece, where each takes so many bytes to read and write.
const fn piece(bytes: usize) -> usize {
    if bytes <= 2 { 8 * PIECE } else { PIECE }
}

/// A column from the items that `inputs` gives for any stretch of it. An iterator's own `map` and `collect` would be
/// left outside the vector code, and filling a zeroed column writes everything twice.
#[inline(always)]
fn collect<T, U: Send, I: Iterator<Item = T>>(
    len: usize,
    inputs: impl Fn(Range<usize>) -> I + Sync,
    code: impl Fn(T) -> U + Copy + Sync,
) -> Vec<U> {
    let mut outputs = Vec::with_capacity(len);
    in_pieces(
        &mut outputs.spare_capacity_mut()[..len],
        piece(size_of::<T>() + size_of::<U>()),
        |first, outputs| {
            wide(
                #[inline(always)]
                || {
                    // What a copy has captured stays in registers, where no store could change it.
                    let copy = code;
                    let mut written = 0;
                    for (input, output) in inputs(first..first + outputs.len()).zip(outputs.iter_mut()) {
                        output.write(copy(input));
                        written += 1;
                    }
                    assert!(written == outputs.len());
                },
            )
        },
    );
    // SAFETY: the pieces cover the first `len` items, which lie within the capacity, and each has written all its own.
    #[allow(unsafe_code)]
    unsafe {
        outputs.set_len(len)
    };
    outputs
}

#[inline(always)]
pub fn map<T: Copy + Sync, U: Send>(inputs: &[T], code: impl Fn(T) -> U + Copy + Sync) -> Vec<U> {
    collect(inputs.len(), |stretch| inputs[stretch].iter().copied(), code)
}

#[inline(always)]
pub fn zip<U: Copy + Send>(
    len: usize,
    a: Numbers,
    b: Numbers,
    code: impl Fn(f64, f64) -> U + Copy + Sync,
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
        (Numbers::Each(a), Numbers::Each(b)) => zip_columns(a, b, code),
    }
}

#[inline(always)]
pub fn zip_columns<T: Copy + Sync, U: Send>(
    a: &[T],
    b: &[T],
    code: impl Fn(T, T) -> U + Copy + Sync,
) -> Vec<U> {
    collect(
        a.len().min(b.len()),
        |stretch| a[stretch.clone()].iter().zip(&b[stretch]),
        #[inline(always)]
        move |(&a, &b)| code(a, b),
    )
}

#[inline(always)]
pub fn count_true(marks: &[bool]) -> usize {
    // Counting in bytes takes the most marks at a time, and 128 of them cannot overflow one.
    let count = |marks: &[bool]| usize::from(marks.iter().map(|&mark| u8::from(mark)).sum::<u8>());
    let (blocks, rest) = marks.as_chunks::<128>();
    blocks.iter().fold(count(rest), |total, block| total + count(block))
}

/// Changes each item by the one beside it in another column.
#[inline(always)]
pub fn update<T: Send, U: Copy + Sync>(
    items: &mut [T],
    others: &[U],
    change: impl Fn(&mut T, U) + Copy + Sync,
) {
    in_pieces(items, piece(size_of::<T>() + size_of::<U>()), |first, items| {
        wide(
            #[inline(always)]
            || items.iter_mut().zip(&others[first..]).for_each(move |(item, &other)| change(item, other)),
        )
    })
}

pub fn fill_where(numbers: &mut [f64], marks: &[bool], number: f64) {
    update(
        numbers,
        marks,
        #[inline(always)]
        move |old, mark| {
            let change = (old.to_bits() ^ number.to_bits()) & u64::from(mark).wrapping_neg();
            *old = f64::from_bits(old.to_bits() ^ change);
        },
    );
}

pub fn fill_bytes_where(bytes: &mut [u8], marks: &[bool], byte: u8) {
    update(
        bytes,
        marks,
        #[inline(always)]
        move |old, mark| *old ^= (*old ^ byte) & u8::from(mark).wrapping_neg(),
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
