//! `starling check`.

use super::CommandError;
use crate::app::{console, files};
use crate::simulation::{Options, Simulation};
use crate::syntax::Source;
use crate::turns::Turns;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Program files, or the name of a bundled model, checked as one program
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    data: files::DataArgs,
    /// Also say, by line, what takes turns, where the order decides a contest, and what uses the index
    #[arg(long)]
    explain: bool,
    /// Check for this order in place of the declared one: one-by-one, together or by-who
    #[arg(long, value_name = "MODE")]
    turns: Option<Turns>,
}

/// Says where the translation of a NetLogo model differs from it.
pub fn tell_notes(source: &Source) {
    source
        .original()
        .iter()
        .flat_map(|original| &original.notes)
        .for_each(|note| console::tell(&format!("note: {note}")));
}

pub fn tell_warnings(simulation: &Simulation) {
    (0..simulation.sources().next()).for_each(|source| tell_notes(simulation.sources().get(source)));
    for warning in simulation.warnings() {
        console::report(|color| format!("{}\n", warning.render(color)));
    }
}

pub fn run(args: Args) -> Result<(), CommandError> {
    args.data.adopt();
    let sources = args.files.iter().map(|path| files::find_source(path)).collect::<Result<Vec<_>, _>>()?;
    args.data.check(&sources).map_err(CommandError::Usage)?;
    let simulation = Simulation::load(&sources, Options { turns: args.turns, ..Options::default() })?;
    tell_warnings(&simulation);
    if args.explain {
        for (span, remark) in simulation.review().remarks {
            console::print(&format!("{}: {}\n", simulation.sources().place(span), remark.text));
        }
    }
    Ok(())
}
