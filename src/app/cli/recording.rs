//! The files that a run without a window writes.

use super::Failure;
use crate::app::console;
use crate::app::files::{self, Draft};
use crate::app::fonts;
use crate::diagnostic::Error;
use crate::limits::PICTURE_SIDE;
use crate::render::{Gif, Painter};
use crate::simulation::{Control, Simulation};
use std::collections::BTreeSet;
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
    /// Save the monitors at every step, from step 0
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl RecordingArgs {
    pub fn is_wanted(&self) -> bool {
        self.png.is_some() || self.gif.is_some() || self.csv.is_some()
    }

    pub fn check(&self, programs: &[PathBuf]) -> Result<(), Failure> {
        if self.size.is_some() && self.png.is_none() && self.gif.is_none() {
            return Err(Failure::usage("--size is for --png or --gif; --world sets the size of the world"));
        }
        let outputs: Vec<_> = [&self.png, &self.gif, &self.csv].into_iter().flatten().collect();
        for (place, path) in outputs.iter().enumerate() {
            files::check_output(path, programs)?;
            if outputs[..place].iter().any(|other| files::is_same_file(other, path)) {
                return Err(Failure::usage(format!("{} is named for two outputs", path.display())));
            }
        }
        Ok(())
    }
}

pub struct Recording<'a> {
    pub args: &'a RecordingArgs,
    table: Option<Table<'a>>,
    /// The monitors whose failure has been told.
    failed: BTreeSet<String>,
    /// None before the first frame and after a failure, so that neither replaces an older file.
    film: Option<Gif<Draft>>,
}

impl<'a> Recording<'a> {
    pub fn new(args: &'a RecordingArgs, simulation: &Simulation) -> Result<Recording<'a>, Error> {
        Ok(Recording {
            args,
            film: None,
            failed: BTreeSet::new(),
            table: args.csv.as_deref().map(|path| Table::new(path, simulation)).transpose()?,
        })
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        if let Some(path) = self.args.gif.as_ref().filter(|_| step.is_multiple_of(self.args.gif_every.into()))
        {
            let scene = simulation.scene();
            let failed = |error| files::cannot_write(path, &error);
            let mut film = match self.film.take() {
                Some(film) => film,
                None => {
                    Gif::new(Draft::create(path)?, painter(), &scene, self.args.size, self.args.gif_every)
                        .map_err(failed)?
                }
            };
            film.add(&scene).map_err(failed)?;
            self.film = Some(film);
        }
        self.take_row(simulation, step)
    }

    /// A second row for one step replaces the first.
    pub fn take_row(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        if let Some(table) = &mut self.table {
            let mut cells = vec![step.to_string()];
            // Recording must not change a run, so a monitor that fails leaves only its cell empty.
            for (label, value) in simulation.readings() {
                match &value {
                    Err(error) if error.is_halt() => return value.map(drop),
                    Err(error) if self.failed.insert(label.to_owned()) => {
                        console::tell(&format!(
                            "The monitor \"{label}\" has empty cells, from step {step}: {}",
                            error.summary()
                        ));
                    }
                    _ => {}
                }
                cells.push(value.as_ref().map(files::csv_cell).unwrap_or_default());
            }
            table.add(cells)?;
        }
        Ok(())
    }

    /// `is_sound` tells whether the run came to no error, so that its world is worth a picture.
    pub fn finish(self, simulation: &Simulation, is_sound: bool) -> Result<(), Error> {
        self.table.map_or(Ok(()), Table::keep)?;
        if let (Some(film), Some(path)) = (self.film, &self.args.gif) {
            film.finish().map_err(|error| files::cannot_write(path, &error))?.keep()?;
        }
        match &self.args.png {
            Some(path) if is_sound => {
                files::write_whole(path, &painter().png(&simulation.scene(), self.args.size)?)
            }
            _ => Ok(()),
        }
    }
}

fn painter() -> Painter {
    Painter::new(fonts::find, Default::default())
}

struct Table<'a> {
    path: &'a Path,
    writer: csv::Writer<Draft>,
    /// Held back, since it may yet be replaced. None before the first row, and after a failure.
    latest: Option<Vec<String>>,
}

impl<'a> Table<'a> {
    fn new(path: &'a Path, simulation: &Simulation) -> Result<Table<'a>, Error> {
        let mut table = Table { path, writer: csv::Writer::from_writer(Draft::create(path)?), latest: None };
        let label = |control: &Control| match control {
            Control::Monitor { label, .. } => Some(files::csv_text(label).into_owned()),
            _ => None,
        };
        table.write(["step".to_owned()].into_iter().chain(simulation.controls().iter().filter_map(label)))?;
        Ok(table)
    }

    /// The first cell is the step.
    fn add(&mut self, cells: Vec<String>) -> Result<(), Error> {
        if let Some(earlier) = self.latest.take().filter(|earlier| earlier[0] != cells[0]) {
            self.write(earlier)?;
        }
        self.latest = Some(cells);
        Ok(())
    }

    fn write(&mut self, cells: impl IntoIterator<Item = String>) -> Result<(), Error> {
        self.writer.write_record(cells).map_err(|error| files::cannot_write(self.path, &error.into()))
    }

    /// A table with a broken row, or only its heading, does not replace an older file.
    fn keep(mut self) -> Result<(), Error> {
        let Some(last) = self.latest.take() else { return Ok(()) };
        self.write(last)?;
        self.writer.into_inner().map_err(|error| files::cannot_write(self.path, error.error()))?.keep()
    }
}
