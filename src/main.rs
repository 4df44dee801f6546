//! The `starling` command.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    // A large group makes and frees columns of megabytes at every step. The GNU allocator hands those back to the system, at a
    // tenth of a step's time, until it has once seen a larger block freed. This one is never touched, so it takes no memory.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
    starling::main()
}

/// Only the library is of use without an operating system, but Cargo cannot leave a binary out by target.
#[cfg(target_family = "wasm")]
fn main() {}
