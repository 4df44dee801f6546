//! Bounds the module's memory, so that a greedy program fails before a Chromebook ends the whole tab.

const MEMORY_BYTES: u64 = 1 << 30;

#[allow(clippy::disallowed_methods, reason = "this runs on the machine that builds")]
fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=--max-memory={MEMORY_BYTES}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
