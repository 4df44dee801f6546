//! Sharing one pass over a long column among threads. Each item is worked out by itself, so the result is the
//! same however it is cut.

use super::vector::{has_vector_instructions, with_vector_instructions};
use rayon::prelude::*;
use std::cell::Cell;

/// Items in a piece of work, where each is a number: about 20 µs.
pub const PIECE: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    Unused,
    Used,
    /// This is one of the threads, their work is being done again without them, or they are turned off.
    Barred,
}

thread_local! {
    /// That of the simulation which this thread is running. Too many small loops ask for it to be passed.
    static STATE: Cell<Threads> = const { Cell::new(Threads::Barred) };
}

/// Does some work whose long passes may use threads, or not, and tells whether any did.
pub fn with_threads<T>(allowed: bool, work: impl FnOnce() -> T) -> (T, bool) {
    let outer = STATE.replace(if allowed { Threads::Unused } else { Threads::Barred });
    let result = work();
    (result, STATE.replace(outer) == Threads::Used)
}

/// Has `work` do all items, given each piece with the index of its first. Few are one piece.
#[inline(always)]
pub fn in_pieces<T: Send>(items: &mut [T], piece: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    if items.len() < 4 * piece { work(0, items) } else { on_threads(items, piece, &work) }
}

#[inline(never)]
fn on_threads<T: Send>(items: &mut [T], piece: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    if STATE.get() == Threads::Barred || rayon::current_num_threads() == 1 {
        return items.chunks_mut(piece).enumerate().for_each(|(number, items)| work(number * piece, items));
    }
    STATE.set(Threads::Used);
    let vectors = has_vector_instructions();
    let pieces = items.par_chunks_mut(piece).enumerate();
    pieces.for_each(|(number, items)| with_vector_instructions(vectors, || work(number * piece, items)));
}
