//! `--save` and `--save-every`.

use super::CommandError;
use crate::app::{console, files};
use crate::diagnostic::Error;
use crate::simulation::{Charts, Simulation};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct SavingArgs {
    /// Save the whole run after its steps, for `starling run FILE.starling` to go on from
    #[arg(long, value_name = "FILE.starling")]
    pub save: Option<PathBuf>,
    /// Also save it at every Nth step, over the last one
    #[arg(long, value_name = "N", requires = "save", value_parser = clap::value_parser!(u64).range(1..u64::MAX))]
    save_every: Option<u64>,
}

impl SavingArgs {
    /// Finds out before the run whether it can be saved.
    pub fn check(&self, other_outputs: &[&Path]) -> Result<(), CommandError> {
        let Some(path) = &self.save else { return Ok(()) };
        files::check_run_output(path)?;
        if files::is_standard_output(path) {
            console::divert();
        }
        super::check_outputs(&[other_outputs, &[path]].concat(), &[], &[])
    }
}

pub struct Saving<'a> {
    args: &'a SavingArgs,
    charts: Charts,
}

impl<'a> Saving<'a> {
    pub fn new(args: &'a SavingArgs, simulation: &Simulation) -> Saving<'a> {
        Saving { args, charts: simulation.saved_charts().cloned().unwrap_or_default() }
    }

    /// Takes in a run that has made so many steps. Its charts are sampled, for a window that opens it.
    pub fn take(&mut self, simulation: &Simulation, made: u64) -> Result<(), Error> {
        if self.args.save.is_none() {
            return Ok(());
        }
        self.charts.follow(simulation);
        let is_due = made > 0 && self.args.save_every.is_some_and(|every| made.is_multiple_of(every));
        if is_due { self.write(simulation) } else { Ok(()) }
    }

    pub fn write(&self, simulation: &Simulation) -> Result<(), Error> {
        let Some(path) = &self.args.save else { return Ok(()) };
        files::write_whole(path, &simulation.save(&self.charts)?)
    }
}
