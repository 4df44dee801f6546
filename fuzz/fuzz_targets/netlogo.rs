//! Any text as the Code tab of a NetLogo model, through the translator and then the resolver. The target `load` tries
//! the two formats of the file.
#![no_main]

use starling::{Options, Simulation, Source};

libfuzzer_sys::fuzz_target!(|code: &str| {
    let model = format!("<model><code><![CDATA[{code}]]></code></model>");
    let loaded = Source::decode("fuzzed", model.as_bytes()).and_then(|source| Simulation::load(&[source], Options::default()));
    if let Err(error) = loaded {
        assert!(error.to_string().starts_with("error: "));
    }
});
