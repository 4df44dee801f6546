//! The files that a run without a window writes.

use super::CommandError;
use super::agents::{AGENT_OPTIONS, AgentArgs, ColumnArgs};
use super::histograms::Histograms;
use super::pictures::{PictureArgs, Pictures};
use super::table::Table;
use crate::app::console;
use crate::app::files::{self, AgentRows, AgentTable, Draft};
use crate::diagnostic::Error;
use crate::simulation::Simulation;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct RecordingArgs {
    #[command(flatten)]
    pictures: PictureArgs,
    /// Save the monitors at every step, from step 0; or if there are none, the charts
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save a row for each bar of the histograms, at the end
    #[arg(long, alias = "histogram", value_name = "FILE")]
    histograms: Option<PathBuf>,
    #[command(flatten)]
    agents: AgentArgs,
    #[command(flatten)]
    columns: ColumnArgs,
    /// Write those rows at step 0 and at every Nth step, as well as at the end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..u64::MAX))]
    every: Option<u64>,
}

impl RecordingArgs {
    /// The pictures and the tables, but not those of agents. Each is given with its option and its format.
    fn files(&self) -> impl Iterator<Item = (&Path, &'static str, &'static str)> {
        let tables = [(&self.csv, "--csv"), (&self.histograms, "--histograms")];
        let tables = tables.into_iter().filter_map(|(path, option)| Some((path.as_deref()?, option, "csv")));
        self.pictures.files().chain(tables)
    }

    pub fn outputs(&self) -> Vec<&Path> {
        let agents = self.agents.files().into_iter().map(|(_, path)| path);
        self.files().map(|(path, ..)| path).chain(agents).collect()
    }

    pub fn is_wanted(&self) -> bool {
        !self.outputs().is_empty()
    }

    pub fn check(&self, programs: &[PathBuf], data: &[PathBuf]) -> Result<(), CommandError> {
        if self.every.is_some() && self.agents.files().is_empty() && self.histograms.is_none() {
            return Err(CommandError::usage(format!(
                "--every is for {AGENT_OPTIONS}, and for --histograms; --csv has every step, and --gif and --film have --gif-every and --film-every"
            )));
        }
        check_outputs(&self.outputs(), programs, data)?;
        for (path, option, format) in self.files() {
            files::check_ending(path, option, format).map_err(CommandError::Usage)?;
        }
        self.agents.check_endings()?;
        self.pictures.check()
    }

    pub fn agent_tables(&self, program: &Simulation) -> Result<Vec<AgentTable>, CommandError> {
        self.agents.tables(&self.columns, program)
    }
}

pub struct Recording<'a> {
    pub args: &'a RecordingArgs,
    table: Option<Table<'a>>,
    histograms: Option<Histograms<'a>>,
    pictures: Pictures<'a>,
    agents: Vec<(&'a Path, AgentRows<Draft>)>,
    /// The latest that was taken.
    step: Option<u64>,
}

impl<'a> Recording<'a> {
    pub fn new(
        args: &'a RecordingArgs,
        tables: Vec<AgentTable>,
        simulation: &Simulation,
    ) -> Result<Recording<'a>, Error> {
        if args.outputs().into_iter().any(files::is_standard_output) {
            console::divert();
        }
        let table = args.csv.as_deref().map(|path| Table::new(path, simulation)).transpose()?;
        let histograms =
            args.histograms.as_deref().map(|path| Histograms::new(path, simulation)).transpose()?;
        let pictures = Pictures::new(&args.pictures, simulation)?;
        let mut agents = Vec::new();
        for ((_, path), table) in args.agents.files().into_iter().zip(tables) {
            let mut draft = Draft::create(path)?;
            draft.write_all(&table.header(false)).map_err(|error| files::cannot_write(path, &error))?;
            agents.push((path, AgentRows::new(table, None, draft)));
        }
        Ok(Recording { args, table, histograms, pictures, agents, step: None })
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        self.step = Some(step);
        self.take_row(simulation, step)?;
        if self.args.every.is_some_and(|every| step.is_multiple_of(every)) {
            self.take_agents(simulation, step)?;
            self.histograms.iter_mut().try_for_each(|table| table.add(simulation, step))?;
        }
        self.pictures.take(simulation, step)
    }

    /// A second row for one step replaces the first.
    pub fn take_row(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        self.table.as_mut().map_or(Ok(()), |table| table.add(simulation, step))
    }

    /// After a failure no table is kept, so that none with a broken row replaces an older file.
    fn take_agents(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        let result = self.agents.iter_mut().try_for_each(|(path, rows)| {
            rows.take(simulation, step).map_err(|error| files::cannot_write(path, &error))
        });
        result.inspect_err(|_| self.agents.clear())
    }

    /// `outcome` is the run's.
    pub fn finish(self, simulation: &Simulation, outcome: &Result<(), Error>) -> Result<(), Error> {
        self.table.map_or(Ok(()), Table::keep)?;
        for (path, rows) in self.agents {
            // A halt may have come in mid-step, so rows of the last whole step are the better ones.
            let end = self.step.filter(|&step| match outcome {
                Ok(()) => true,
                Err(error) => error.is_halt() && rows.latest() != Some(step),
            });
            if end.or(rows.latest()).is_some() {
                let draft = rows.finish(end.map(|step| (simulation, step)));
                draft.map_err(|error| files::cannot_write(path, &error))?.keep()?;
            }
        }
        if let Some(mut histograms) = self.histograms {
            if let (Some(step), Ok(())) = (self.step, outcome) {
                histograms.add(simulation, step)?;
            }
            histograms.keep()?;
        }
        self.pictures.finish(simulation, outcome)
    }
}

/// Checks the files that a command is to write, against each other and against those that it reads.
pub(super) fn check_outputs(
    outputs: &[&Path],
    programs: &[PathBuf],
    data: &[PathBuf],
) -> Result<(), CommandError> {
    for (place, path) in outputs.iter().enumerate() {
        files::check_output(path, programs, data)?;
        if outputs[..place].iter().any(|other| files::is_same_file(other, path)) {
            return Err(CommandError::usage(format!("{} is named for two outputs", path.display())));
        }
    }
    Ok(())
}
