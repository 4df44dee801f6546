//! `starling repl`.

use super::CommandError;
use super::model::ModelArgs;
use crate::app::live::Live;
use crate::app::repl::{self, Output};
use crate::live::Audience;
use std::io::{self, IsTerminal};
use std::sync::Arc;

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Open no window, even where there is a display
    #[arg(long)]
    headless: bool,
}

pub fn run(args: Args) -> Result<(), CommandError> {
    let sources = args.model.sources_to_open()?;
    let program = args.model.open(&sources)?;
    let ctrl_c = program.options().halt.clone();
    if !io::stdin().is_terminal() {
        let output = Arc::new(Output::new(false));
        let live = Live::start(&program, &sources, Audience::Pipe, output.clone())?;
        repl::read_pipe(&live, &*output, &ctrl_c)?;
        return if output.has_failed() { Err(CommandError::Reported) } else { Ok(()) };
    }
    #[cfg(feature = "window")]
    if !args.headless && repl::converse_beside_window(&program, &sources, &ctrl_c)? {
        return Ok(());
    }
    let output = Arc::new(Output::new(true));
    let live = Live::start(&program, &sources, Audience::Terminal, output.clone())?;
    Ok(repl::converse(&live, &output, &ctrl_c)?)
}
