//! All that needs an operating system: the command line, the prompt, the window, sweeps, files and signals.

pub mod binding;
pub mod cli;
pub mod console;
pub mod files;
pub mod fonts;
mod io_error;
pub mod live;
pub mod lsp;
pub mod repl;
mod state;
pub mod sweep;
#[cfg(feature = "window")]
pub mod window;
