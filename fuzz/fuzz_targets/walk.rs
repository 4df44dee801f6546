//! Generated programs through the walker, with and without all that must make no difference.
#![no_main]

#[path = "../../tests/generated/generator.rs"]
mod generator;
#[path = "../../tests/common/printed.rs"]
mod printed;
#[path = "../../tests/generated/runner.rs"]
mod runner;

use printed::Printed;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    runner::check_agreement(&generator::Generator::new(bytes).program(), std::time::Duration::from_millis(100));
});
