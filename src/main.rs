//! The `starling` command.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    starling::main()
}

/// Only the library is of use without an operating system, but Cargo cannot leave a binary out by target.
#[cfg(target_family = "wasm")]
fn main() {}
