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

// The core has parts that only the window uses.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod advice;
mod app;
mod bundled;
mod diagnostic;
mod host;
mod limits;
mod live;
mod maths;
mod program;
mod render;
mod resolve;
mod scene;
mod simulation;
mod syntax;
mod turns;
mod value;
mod walk;
mod words;
mod world;

#[doc(hidden)]
pub use app::cli::main;
pub use diagnostic::Error;
pub use host::{Halt, Host, Mouse};
pub use simulation::{Options, Simulation};
pub use syntax::Source;
pub use turns::Turns;
pub use value::{List, Text, Value};
