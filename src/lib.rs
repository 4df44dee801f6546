//! Starling: a Logo for crowds of turtles on a grid of patches.
//!
//! A [`Simulation`] is a program with its living world. It touches no file, terminal or clock of its own.
//!
//! ```
//! use starling::{Options, Simulation, Source, Value};
//!
//! let program = "to setup crt 100 end  to go ask-turtles [fd 1] end";
//! let mut simulation = Simulation::load(&[Source::new("ring", program)], Options::default())?;
//! simulation.start()?;
//! for _ in 0..10 {
//!     simulation.step()?;
//! }
//! assert_eq!(simulation.evaluate("ycor-of 0")?, Value::Number(10.0));
//! # Ok::<(), starling::Error>(())
//! ```

#[cfg(not(target_family = "wasm"))]
mod app;

#[doc(hidden)]
pub mod browser;

// These have parts for front ends, which a build may lack.
#[cfg_attr(any(target_family = "wasm", not(feature = "window")), allow(dead_code, unused_imports))]
mod advice;
#[cfg_attr(target_family = "wasm", allow(dead_code))]
mod bundled;
#[cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]
mod data;
#[cfg_attr(target_family = "wasm", allow(dead_code))]
mod limits;
#[cfg_attr(any(target_family = "wasm", not(feature = "window")), allow(dead_code, unused_imports))]
mod live;
#[cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]
mod netlogo;
#[cfg_attr(any(target_family = "wasm", not(feature = "window")), allow(dead_code, unused_imports))]
mod render;
#[cfg_attr(target_family = "wasm", allow(dead_code))]
mod saved;
#[cfg_attr(any(target_family = "wasm", not(feature = "window")), allow(dead_code, unused_imports))]
mod simulation;
#[cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]
mod syntax;
#[cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]
mod upgrade;

mod diagnostic;
mod host;
mod maths;
mod plan;
mod program;
mod resolve;
mod scene;
mod shortcuts;
mod turns;
mod value;
mod walk;
mod words;
mod world;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use app::{binding, cli::main};
pub use diagnostic::Error;
pub use host::{Halt, Host, Mouse};
#[doc(hidden)]
pub use shortcuts::Shortcuts;
pub use simulation::{Options, Simulation};
pub use syntax::Source;
pub use turns::Turns;
pub use upgrade::upgrade;
pub use value::{List, Text, Value};
