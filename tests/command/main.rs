//! The `starling` command, run as a user would. These are one test binary, since each costs a link.

#[path = "../common/mod.rs"]
mod common;

mod agents;
mod command_line;
mod data;
mod files;
mod films;
mod folder;
mod limits;
mod lsp;
mod netlogo;
mod outputs;
mod overwriting;
mod recording;
mod released;
mod repl;
mod saved;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(unix)]
mod terminal;
mod upgrade;
