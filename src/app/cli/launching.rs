//! Opening the model that the command line names, for a window that can also open on a mistake in it.

use super::CommandError;
use super::model::ModelArgs;
use crate::diagnostic::Error;
use crate::live::Launch;
use crate::syntax::Source;

/// An error at no place in the program comes from the options, and is a wrong call.
pub fn read(args: &ModelArgs, sources: &[Source]) -> Result<Launch, CommandError> {
    if args.saved_run().is_some() {
        return Ok(Launch { program: args.open(sources)?, sources: sources.to_vec(), mistake: None });
    }
    Launch::load(sources, args.options()?).map_err(CommandError::Usage)
}

/// Reports false, with nothing run, if there is no display.
#[cfg(feature = "window")]
pub fn show_in_window(launch: &Launch) -> Result<bool, Error> {
    use crate::app::live::Live;
    use crate::app::repl::Output;
    use crate::app::window::{self, Outcome};
    use crate::live::Audience;
    use std::io::{IsTerminal, stdout};

    let ctrl_c = launch.program.options().halt.clone();
    let launch = launch.clone();
    let output = std::sync::Arc::new(Output::new(stdout().is_terminal()));
    match window::show(ctrl_c.clone(), move || Live::start(&launch, Audience::Window, output))? {
        Outcome::Closed if ctrl_c.is_raised() => Err(Error::halted()),
        outcome => Ok(matches!(outcome, Outcome::Closed)),
    }
}

#[cfg(not(feature = "window"))]
pub fn show_in_window(_: &Launch) -> Result<bool, Error> {
    Ok(false)
}
