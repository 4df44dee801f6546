//! `starling repl`.

use super::CommandError;
use super::launching;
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
    /// Whether no command was named.
    #[arg(skip)]
    is_plain: bool,
}

impl Args {
    pub fn plain() -> Args {
        Args { is_plain: true, ..clap::Parser::parse_from(["starling"]) }
    }
}

/// A desktop starts a program with the null device for its input.
fn is_started_by_desktop() -> bool {
    #[cfg(unix)]
    {
        use std::os::{fd::AsFd, unix::fs::FileTypeExt};
        let input =
            io::stdin().as_fd().try_clone_to_owned().and_then(|input| std::fs::File::from(input).metadata());
        input.is_ok_and(|input| input.file_type().is_char_device())
    }
    #[cfg(not(unix))]
    false
}

pub fn run(args: Args) -> Result<(), CommandError> {
    let launch = launching::read(&args.model, &args.model.sources_to_open()?)?;
    let ctrl_c = launch.program.options().halt.clone();
    if !io::stdin().is_terminal() {
        if args.is_plain && is_started_by_desktop() && launching::show_in_window(&launch)? {
            return Ok(());
        }
        launch.check()?;
        let output = Arc::new(Output::new(false));
        let live = Live::start(&launch, Audience::Pipe, output.clone())?;
        repl::read_pipe(&live, &*output, &ctrl_c)?;
        return if output.has_failed() { Err(CommandError::Reported) } else { Ok(()) };
    }
    #[cfg(feature = "window")]
    if !args.headless && repl::converse_beside_window(&launch, &ctrl_c)? {
        return Ok(());
    }
    launch.check()?;
    let output = Arc::new(Output::new(true));
    let live = Live::start(&launch, Audience::Terminal, output.clone())?;
    Ok(repl::converse(&live, &output, &ctrl_c)?)
}
