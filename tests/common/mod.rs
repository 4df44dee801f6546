//! Running the binary and the library as tests need them.
#![allow(dead_code)]

mod printed;

pub use printed::Printed;
use starling::{Error, Options, Simulation, Source};
use std::process::{Command, Output};
use std::sync::Arc;

/// The binary, with no display and no colours.
pub fn starling() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_starling"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("NO_COLOR", "1");
    command
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

pub fn run(args: &[&str]) -> Ran {
    starling().args(args).output().unwrap().into()
}

/// What a program prints in loading and setting up.
pub fn output_of(program: &str) -> Result<String, Error> {
    let (printed, mut options) = (Arc::new(Printed::default()), Options::default());
    options.host = printed.clone();
    Simulation::load(&[Source::new("test.logo", program)], options)?.start()?;
    Ok(printed.0.lock().unwrap().clone())
}
