//! The files that a run without a window writes.

use super::CommandError;
use super::table::Table;
use crate::app::console;
use crate::app::files::{self, Draft};
use crate::app::fonts;
use crate::diagnostic::Error;
use crate::limits::PICTURE_SIDE;
use crate::render::{Gif, Painter};
use crate::simulation::Simulation;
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
}

impl RecordingArgs {
    fn outputs(&self) -> Vec<&Path> {
        [&self.png, &self.gif, &self.csv].into_iter().filter_map(Option::as_deref).collect()
    }

    pub fn is_wanted(&self) -> bool {
        !self.outputs().is_empty()
    }

    pub fn check(&self, programs: &[PathBuf]) -> Result<(), CommandError> {
        if self.size.is_some() && self.png.is_none() && self.gif.is_none() {
            return Err(CommandError::usage(
                "--size is for --png or --gif; --world sets the size of the world",
            ));
        }
        let outputs = self.outputs();
        for (place, path) in outputs.iter().enumerate() {
            files::check_output(path, programs)?;
            if outputs[..place].iter().any(|other| files::is_same_file(other, path)) {
                return Err(CommandError::usage(format!("{} is named for two outputs", path.display())));
            }
        }
        Ok(())
    }
}

pub struct Recording<'a> {
    pub args: &'a RecordingArgs,
    table: Option<Table<'a>>,
    /// None before the first frame and after a failure, so that neither replaces an older file.
    film: Option<Gif<Draft>>,
}

fn painter(simulation: &Simulation) -> Painter {
    Painter::new(fonts::find, simulation.options().halt.clone())
}

impl<'a> Recording<'a> {
    pub fn new(args: &'a RecordingArgs, simulation: &Simulation) -> Result<Recording<'a>, Error> {
        if args.outputs().into_iter().any(files::is_standard_output) {
            console::divert();
        }
        let table = args.csv.as_deref().map(|path| Table::new(path, simulation)).transpose()?;
        Ok(Recording { args, table, film: None })
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        self.take_row(simulation, step)?;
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
