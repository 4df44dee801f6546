//! Loops over columns, compiled both with and without vector instructions and chosen at run time.

use super::instructions::wide;
use super::threads::{PIECE, all_stretches, in_pieces, is_shared};
use std::borrow::Cow;
use std::mem::{MaybeUninit, replace};
use std::ops::Range;

/// A number for each of some rows.
#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    Same(f64),
    Each(&'a [f64]),
}

/// As [`std::array::from_fn`], for hot loops. That one and `map` are often left as a call for each item.
#[inline(always)]
pub fn array_of<T: Copy + Default, const N: usize>(item: impl Fn(usize) -> T) -> [T; N] {
    let (mut items, mut index) = ([T::default(); N], 0);
    while index < N {
        items[index] = item(index);
        index += 1;
    }
    items
}

/// The items of a piece, where each takes so many bytes to read and write.
const fn piece(bytes: usize) -> usize {
    if bytes <= 3 { 16 * PIECE } else { PIECE }
}

/// What is still to be written of a piece of a new column.
struct Blanks<'a, T>(&'a mut [MaybeUninit<T>]);

impl<T> Blanks<'_, T> {
    /// As far as there is room.
    #[inline(always)]
    fn fill<I>(&mut self, inputs: impl Iterator<Item = I>, code: impl Fn(I) -> T) {
        let blanks = std::mem::take(&mut self.0);
        let mut written = 0;
        for (input, blank) in inputs.zip(blanks.iter_mut()) {
            blank.write(code(input));
            written += 1;
        }
        self.0 = &mut blanks[written..];
    }
}

/// A column that `write` fills piece by piece, given the index of each one's first. Filling a zeroed column would
/// write everything twice.
#[inline(always)]
fn new_column<T: Send>(len: usize, piece: usize, write: impl Fn(usize, &mut Blanks<T>) + Sync) -> Vec<T> {
    let mut column = Vec::with_capacity(len);
    in_pieces(&mut column.spare_capacity_mut()[..len], piece, |first, blanks| {
        wide(
            #[inline(always)]
            || {
                let mut blanks = Blanks(blanks);
                write(first, &mut blanks);
                assert!(blanks.0.is_empty());
            },
        )
    });
    // SAFETY: the pieces cover the first `len` items, which lie within the capacity, and none has a blank left.
    #[allow(unsafe_code)]
    unsafe {
        column.set_len(len)
    };
    column
}

/// A column from the items that `inputs` gives for any stretch of it. An iterator's own `map` and `collect` would be
/// left outside the vector code.
#[inline(always)]
fn collect<T, U: Send, I: Iterator<Item = T>>(
    len: usize,
    input_bytes: usize,
    inputs: impl Fn(Range<usize>) -> I + Sync,
    code: impl Fn(T) -> U + Copy + Sync,
) -> Vec<U> {
    new_column(
        len,
        piece(input_bytes + size_of::<U>()),
        // What a copy of the code has captured stays in registers, where no store could change it.
        #[inline(always)]
        |first, blanks| blanks.fill(inputs(first..first + blanks.0.len()), code),
    )
}

/// The same as the standard library's, with threads for a long result.
pub fn concat<T: Clone + Send + Sync>(parts: &[impl AsRef<[T]>]) -> Vec<T> {
    concat_slices(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn concat_slices<T: Clone + Send + Sync>(parts: &[&[T]]) -> Vec<T> {
    let (len, piece) = (parts.iter().map(|part| part.len()).sum(), piece(2 * size_of::<T>()));
    if !is_shared(len, piece) {
        return parts.concat();
    }
    let starts: Vec<usize> =
        parts.iter().scan(0, |end, part| Some(replace(end, *end + part.len()))).collect();
    new_column(
        len,
        piece,
        #[inline(always)]
        |first, blanks| {
            let mut part = starts.partition_point(|&start| start <= first) - 1;
            while !blanks.0.is_empty() {
                blanks.fill(parts[part][first.saturating_sub(starts[part])..].iter(), T::clone);
                part += 1;
            }
        },
    )
}

#[inline(always)]
pub fn copy<T: Clone + Send + Sync>(items: &[T]) -> Vec<T> {
    if is_shared(items.len(), piece(2 * size_of::<T>())) { concat_slices(&[items]) } else { items.to_vec() }
}

/// As [`Cow::into_owned`], with that way to copy.
pub fn owned(numbers: Cow<[f64]>) -> Vec<f64> {
    if let Cow::Borrowed(numbers) = numbers { copy(numbers) } else { numbers.into_owned() }
}

#[inline(always)]
pub fn map<T: Copy + Sync, U: Send>(inputs: &[T], code: impl Fn(T) -> U + Copy + Sync) -> Vec<U> {
    collect(inputs.len(), size_of::<T>(), |stretch| inputs[stretch].iter().copied(), code)
}

/// The same for items that are too large to be worth copying.
#[inline(always)]
pub fn map_refs<T: Sync, U: Send>(inputs: &[T], code: impl Fn(&T) -> U + Copy + Sync) -> Vec<U> {
    collect(inputs.len(), size_of::<T>(), |stretch| inputs[stretch].iter(), code)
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
pub fn zip_columns<A: Copy + Sync, B: Copy + Sync, U: Send>(
    a: &[A],
    b: &[B],
    code: impl Fn(A, B) -> U + Copy + Sync,
) -> Vec<U> {
    collect(
        a.len().min(b.len()),
        size_of::<A>() + size_of::<B>(),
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
    all_stretches(numbers, |numbers| {
        wide(
            #[inline(always)]
            || numbers.iter().fold(0, |any, &number| any | finite_carry(number)) >> 63 == 0,
        )
    })
}
