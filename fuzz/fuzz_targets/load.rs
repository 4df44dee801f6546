//! Any bytes through the decoder, the parser and the resolver, and any error through its report.
#![no_main]

use starling::{Options, Simulation, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Source::decode("fuzzed", bytes).and_then(|source| Simulation::load(&[source], Options::default())) {
        assert!(error.to_string().starts_with("error: "));
    }
});
