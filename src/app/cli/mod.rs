//! The command line.

mod agents;
mod check;
mod doc;
mod error;
mod ffmpeg;
mod histograms;
mod launching;
mod merge;
mod model;
mod models;
mod pictures;
mod profile;
mod recording;
mod repl;
mod run;
mod saving;
mod sweep;
mod table;
mod translate;
mod upgrade;

use crate::app::{console, files, lsp};
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
pub(crate) use error::CommandError;
use std::ffi::OsString;
use std::process::ExitCode;

/// A Logo for crowds of turtles on a grid of patches
#[derive(Parser)]
#[command(name = "starling", version, after_help = "Try: starling run boid")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    encoding: files::EncodingArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program, in a window or without one
    Run(Box<run::Args>),
    /// Type Logo at a prompt, with a window where there is a display. This is the default
    Repl(repl::Args),
    /// Find a program's errors and warnings without running it
    Check(check::Args),
    /// Write a NetLogo model as a Starling program. The other commands also take such a model as it is
    Translate(translate::Args),
    /// Rewrite the files of a program for Starling 0.1, so that it keeps its run
    Upgrade(upgrade::Args),
    /// Run a program many times over crossed settings, into one CSV file
    Sweep(Box<sweep::Args>),
    /// Gather the runs of a sweep's shards, or draw a finished sweep again
    Merge(merge::Args),
    #[command(hide = true)]
    SweepTask(sweep::TaskArgs),
    /// Explain a word, or print the whole reference
    Doc(doc::Args),
    /// List the bundled models, or write one out to edit
    Models(models::Args),
    /// Serve an editor with errors, completion and help, by the Language Server Protocol
    Lsp {
        /// Some editors add this. It changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

/// Ends the process on a wrong call. A program's name in the place of a command is the commonest.
fn arguments(words: Vec<OsString>) -> Arguments {
    Arguments::try_parse_from(words).unwrap_or_else(|mut error| {
        if let Some(ContextValue::String(name)) = error.get(ContextKind::InvalidSubcommand)
            && files::find_source(name.as_ref()).is_ok()
        {
            let tip = format!("to run it, write 'starling run {name}'");
            error.remove(ContextKind::SuggestedSubcommand);
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

/// The whole of the `starling` command. It is no part of the library's interface.
pub fn main() -> ExitCode {
    status_of(std::env::args_os().collect()).into()
}

/// Runs a command line, whose first word names the program.
pub(super) fn status_of(words: Vec<OsString>) -> u8 {
    // glibc keeps freed blocks up to the largest that it has seen freed. Without this it gives every column
    // back to the system, and page faults take a sixth of a run.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    let Arguments { command, encoding } = arguments(words);
    encoding.adopt();
    let result = match command.unwrap_or_else(|| Command::Repl(repl::Args::plain())) {
        Command::Run(args) => run::run(*args),
        Command::Repl(args) => repl::run(args),
        Command::Check(args) => check::run(args),
        Command::Translate(args) => translate::run(args),
        Command::Upgrade(args) => upgrade::run(args),
        Command::Sweep(args) => sweep::run(*args),
        Command::Merge(args) => merge::run(args),
        Command::SweepTask(args) => sweep::run_task(args),
        Command::Doc(args) => doc::run(args),
        Command::Models(args) => models::run(args),
        Command::Lsp { .. } => lsp::serve().map_err(CommandError::Failed),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "starling", &mut script);
            console::print(&String::from_utf8_lossy(&script));
            Ok(())
        }
    };
    let (status, error) = match (console::finish(), result) {
        (console::Ending::Failed(error), _) => (1, Some(error)),
        (_, Ok(())) => (0, None),
        (console::Ending::Closed, Err(CommandError::Failed(error))) if error.is_halt() => (0, None),
        (_, Err(CommandError::Failed(error))) if error.is_halt() => (130, None),
        (_, Err(CommandError::Failed(error))) => (1, Some(error)),
        (_, Err(CommandError::Usage(error))) => (2, Some(error)),
        (_, Err(CommandError::Reported)) => (1, None),
    };
    if let Some(error) = error {
        console::report(|color| error.render(color));
    }
    status
}
