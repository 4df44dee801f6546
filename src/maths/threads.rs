//! Sharing one pass over a long column among threads. Each item is worked out by itself, so the result is the
//! same however it is cut.
//!
//! Even a plain copy is worth sharing. A pass that one thread makes alone pulls the column out of the others'
//! caches, and leaves them time to fall asleep.

use super::{has_vector_instructions, with_vector_instructions};
use rayon::prelude::*;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;

/// Items in a piece of work, where each is a number: a few µs.
pub const PIECE: usize = 1 << 12;

/// Fewer pieces than this stay on one thread.
const FEWEST_PIECES: usize = 4;

/// The same from outside the pool, where each pass puts this thread to sleep and wakes the others.
const FEWEST_FROM_OUTSIDE: usize = 64;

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

/// Does a piece of shared work, whose own passes are not shared again. A thread that waited for those would take up
/// another piece meanwhile, and if both wanted a table that is built once, it would wait for itself.
#[inline]
pub fn as_piece<T>(vectors: bool, work: impl FnOnce() -> T) -> T {
    with_threads(false, || with_vector_instructions(vectors, work)).0
}

/// Whether a pass over so many items would go to threads.
#[inline(always)]
pub fn is_shared(len: usize, piece: usize) -> bool {
    #[inline(never)]
    fn has_threads(pieces: usize) -> bool {
        STATE.get() != Threads::Barred
            && (pieces >= FEWEST_FROM_OUTSIDE || rayon::current_thread_index().is_some())
            && rayon::current_num_threads() > 1
    }
    len >= FEWEST_PIECES * piece && has_threads(len / piece)
}

/// Does some work on a thread of the pool if it `may_share` its passes, which costs little from there.
///
/// Only one simulation at a time does. A thread that waited in one could take up all the work of another.
pub fn in_pool<T: Send>(may_share: bool, work: impl FnOnce() -> T + Send) -> T {
    static GUEST: Mutex<()> = Mutex::new(());
    let is_wanted = may_share && rayon::current_thread_index().is_none() && rayon::current_num_threads() > 1;
    match is_wanted.then(|| GUEST.try_lock()) {
        Some(Ok(_place)) => rayon::scope(|_| work()),
        _ => work(),
    }
}

/// Has `work` do all items, given each piece with the index of its first. Few are one piece.
#[inline(always)]
pub fn in_pieces<T: Send>(items: &mut [T], piece: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    if items.len() < FEWEST_PIECES * piece { work(0, items) } else { in_many_pieces(items, piece, &work) }
}

#[inline(never)]
fn in_many_pieces<T: Send>(items: &mut [T], piece: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    if !is_shared(items.len(), piece) {
        return items.chunks_mut(piece).enumerate().for_each(|(number, items)| work(number * piece, items));
    }
    let vectors = begin_sharing();
    let pieces = items.par_chunks_mut(piece).enumerate();
    pieces.for_each(|(number, items)| as_piece(vectors, || work(number * piece, items)));
}

/// Gives the choice of vector instructions, for the other threads to follow.
fn begin_sharing() -> bool {
    STATE.set(Threads::Used);
    has_vector_instructions()
}

/// Among how many threads such a pass would be shared.
pub fn share_count(len: usize, piece: usize) -> usize {
    if is_shared(len, piece) { rayon::current_num_threads() } else { 1 }
}

/// What `work` makes of each of some numbers, in order.
#[inline(never)]
pub fn of_each<T: Send>(count: usize, is_shared: bool, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    if !is_shared {
        return (0..count).map(work).collect();
    }
    let vectors = begin_sharing();
    (0..count).into_par_iter().map(|number| as_piece(vectors, || work(number))).collect()
}

/// The same for each piece of some indices, in a pass that [`is_shared`].
pub fn of_pieces<T: Send>(len: usize, piece: usize, work: &(dyn Fn(Range<usize>) -> T + Sync)) -> Vec<T> {
    of_each(len.div_ceil(piece), true, &|number| work(number * piece..len.min((number + 1) * piece)))
}

/// Whether every stretch of some items passes a test.
#[inline(always)]
pub fn all_stretches<T: Sync>(items: &[T], test: impl Fn(&[T]) -> bool + Sync) -> bool {
    if !is_shared(items.len(), PIECE) {
        return test(items);
    }
    !of_pieces(items.len(), PIECE, &|stretch| test(&items[stretch])).contains(&false)
}

/// Makes two passes, neither of which can be cut, side by side if they are over many items. They may share passes of
/// their own, and so must not both want one table: see [`as_piece`].
pub fn side_by_side<A: Send, B: Send>(
    len: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !is_shared(len, PIECE) {
        return (first(), second());
    }
    let vectors = begin_sharing();
    rayon::join(|| with_vector_instructions(vectors, first), || with_vector_instructions(vectors, second))
}

/// For tests of work that must have been shared.
#[cfg(test)]
pub fn on_three_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let (result, has_used) = pool.install(|| with_threads(true, work));
    assert!(has_used);
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_piece_shares_a_pass_of_its_own() {
        let mut could_share = vec![true; 64 * PIECE];
        let may_share = || is_shared(1 << 30, PIECE);
        on_three_threads(|| {
            in_pieces(&mut could_share, PIECE, |_, piece| piece.fill(may_share()));
            could_share.extend(of_each(64, true, &|_| may_share()));
            assert!(may_share());
        });
        assert!(!could_share.contains(&true));
    }

    #[test]
    fn a_second_simulation_stays_outside_the_pool() {
        let is_in_pool = || rayon::current_thread_index().is_some();
        let second = || std::thread::spawn(move || in_pool(true, is_in_pool)).join().unwrap();
        assert_ne!(in_pool(true, || [is_in_pool(), second()]), [true, true]);
    }
}
