//! The files that a run without a window writes.

use super::CommandError;
use super::agents::{AGENT_OPTIONS, AgentArgs, ColumnArgs};
use super::table::Table;
use crate::app::console;
use crate::app::files::{self, AgentRows, AgentTable, Draft};
use crate::app::fonts;
use crate::diagnostic::Error;
use crate::limits::PICTURE_SIDE;
use crate::render::{Gif, Painter};
use crate::simulation::Simulation;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct RecordingArgs {
    /// Save a picture of the world at the end
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Record the run as an animated picture
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Record one frame for every N steps
    #[arg(long, value_name = "N", default_value_t = 1, requires = "gif", value_parser = clap::value_parser!(u32).range(1..))]
    gif_every: u32,
    /// The longer side of the PNG and the GIF
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=PICTURE_SIDE as i64))]
    size: Option<u32>,
    /// Save the monitors at every step, from step 0; or if there are none, the charts
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    agents: AgentArgs,
    #[command(flatten)]
    columns: ColumnArgs,
    /// Write those rows at step 0 and at every Nth step, as well as at the end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..u64::MAX))]
    every: Option<u64>,
}

impl RecordingArgs {
    pub fn outputs(&self) -> Vec<&Path> {
        let agents = self.agents.files().into_iter().map(|(_, path)| path);
        [&self.png, &self.gif, &self.csv].into_iter().filter_map(Option::as_deref).chain(agents).collect()
    }

    pub fn is_wanted(&self) -> bool {
        !self.outputs().is_empty()
    }

    pub fn check(&self, programs: &[PathBuf], data: &[PathBuf]) -> Result<(), CommandError> {
        if self.size.is_some() && self.png.is_none() && self.gif.is_none() {
            return Err(CommandError::usage(
                "--size is for --png or --gif; --world sets the size of the world",
            ));
        }
        if self.every.is_some() && self.agents.files().is_empty() {
            return Err(CommandError::usage(format!(
                "--every is for {AGENT_OPTIONS}; --csv has every step, and --gif has --gif-every"
            )));
        }
        super::check_outputs(&self.outputs(), programs, data)?;
        for (path, format) in [(&self.png, "png"), (&self.gif, "gif"), (&self.csv, "csv")] {
            let check = |path: &PathBuf| files::check_ending(path, &format!("--{format}"), format);
            path.iter().try_for_each(check).map_err(CommandError::Usage)?;
        }
        self.agents.check_endings()
    }

    pub fn agent_tables(&self, program: &Simulation) -> Result<Vec<AgentTable>, CommandError> {
        self.agents.tables(&self.columns, program)
    }
}

pub struct Recording<'a> {
    pub args: &'a RecordingArgs,
    table: Option<Table<'a>>,
    /// None before the first frame and after a failure, so that neither replaces an older file.
    film: Option<Gif<Draft>>,
    agents: Vec<(&'a Path, AgentRows<Draft>)>,
    /// The latest that was taken.
    step: Option<u64>,
}

fn painter(simulation: &Simulation) -> Painter {
    Painter::new(fonts::find, simulation.options().halt.clone())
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
        let mut agents = Vec::new();
        for ((_, path), table) in args.agents.files().into_iter().zip(tables) {
            let mut draft = Draft::create(path)?;
            draft.write_all(&table.header(false)).map_err(|error| files::cannot_write(path, &error))?;
            agents.push((path, AgentRows::new(table, None, draft)));
        }
        Ok(Recording { args, table, film: None, agents, step: None })
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        self.step = Some(step);
        self.take_row(simulation, step)?;
        if self.args.every.is_some_and(|every| step.is_multiple_of(every)) {
            self.take_agents(simulation, step)?;
        }
        match &self.args.gif {
            Some(path) if step.is_multiple_of(self.args.gif_every.into()) => {
                self.take_frame(simulation, path)
            }
            _ => Ok(()),
        }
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

    fn take_frame(&mut self, simulation: &Simulation, path: &Path) -> Result<(), Error> {
        let RecordingArgs { size, gif_every, .. } = *self.args;
        let scene = simulation.scene();
        let failed = |error| files::cannot_write(path, &error);
        let has_frames = self.film.is_some();
        let mut film = match self.film.take() {
            Some(film) => film,
            None => Gif::new(Draft::create(path)?, painter(simulation), &scene, size, gif_every)
                .map_err(failed)?,
        };
        let is_added = film.add(&scene).map_err(failed)?;
        self.film = (has_frames || is_added).then_some(film);
        if is_added { Ok(()) } else { Err(Error::halted()) }
    }

    /// `outcome` is the run's. A world is worth a picture after a halt, but not after an error.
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
        if let (Some(film), Some(path)) = (self.film, &self.args.gif) {
            film.finish().map_err(|error| files::cannot_write(path, &error))?.keep()?;
        }
        let Some(path) = &self.args.png else { return Ok(()) };
        match outcome {
            Ok(()) => {}
            // That signal was for the run. Another gives up the picture.
            Err(error) if error.is_halt() => simulation.options().halt.lower(),
            Err(_) => return Ok(()),
        }
        let picture = painter(simulation).png(&simulation.scene(), self.args.size);
        if picture.as_ref().is_err_and(Error::is_halt) {
            console::tell(&format!("The drawing was stopped, so {} is not written.", path.display()));
        }
        files::write_whole(path, &picture?)
    }
}
