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
        if other_outputs.iter().any(|other| files::is_same_file(other, path)) {
            return Err(CommandError::usage(format!("{} is named for two outputs", path.display())));
        }
        Ok(files::check_writable(path)?)
    }

    /// Fails if the first checkpoint of a run would replace a later one, as when a job is started afresh by mistake.
    /// The run begins at the step `first`, perhaps from a `saved` one.
    pub fn check_checkpoint(&self, saved: Option<&PathBuf>, first: u64) -> Result<(), Error> {
        let (Some(path), Some(every)) = (&self.save, self.save_every) else { return Ok(()) };
        let is_empty = !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if is_empty || saved.is_some_and(|saved| files::is_same_file(saved, path)) {
            return Ok(());
        }
        let name = path.display().to_string();
        let way_out = "remove it or choose another name to start afresh";
        let run = crate::saved::decode(&name, &files::read_run(path)?);
        let step = run.map_err(|error| error.with_hint(way_out))?.world.ticks;
        if step <= first.saturating_add(every) {
            return Ok(());
        }
        Err(Error::plain(format!(
            "{name} holds step {step}, and --save-every would replace it with an earlier one"
        ))
        .with_hint(format!("go on from it with `starling run {name}`, or {way_out}")))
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
        files::write_run(path, &simulation.save(&self.charts)?)
    }
}
