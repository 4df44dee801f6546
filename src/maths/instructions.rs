//! Whether this thread may use the processor's wider vector instructions.

use std::cell::Cell;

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

/// Runs `work` with AVX2 where the processor has it. The closure must be `#[inline(always)]` to gain.
#[inline(always)]
pub fn wide<T>(work: impl FnOnce() -> T) -> T {
    #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
    fn widest<T, Work: FnOnce() -> T>(work: Work) -> T {
        work()
    }
    if has_vector_instructions() { widest(work) } else { work() }
}
