//! The files that a run without a window writes.

use super::Failure;
use crate::diagnostic::Error;
use crate::files::{self, Draft};
use crate::render;
use crate::simulation::{Control, Simulation};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct RecordingArgs {
    /// Save a picture of the world at the end
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save the monitors at every step, from step 0
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl RecordingArgs {
    pub fn check(&self, programs: &[PathBuf]) -> Result<(), Failure> {
        let outputs: Vec<_> = [&self.png, &self.csv].into_iter().flatten().collect();
        for (place, path) in outputs.iter().enumerate() {
            files::check_output(path, programs)?;
            if outputs[..place].iter().any(|other| files::is_same_file(other, path)) {
                return Err(Failure::Usage(format!("{} is named for two outputs", path.display())));
            }
        }
        Ok(())
    }
}

pub struct Recording<'a> {
    args: &'a RecordingArgs,
    table: Option<Table<'a>>,
}

impl<'a> Recording<'a> {
    pub fn new(args: &'a RecordingArgs, simulation: &Simulation) -> Result<Recording<'a>, Error> {
        Ok(Recording {
            args,
            table: args.csv.as_deref().map(|path| Table::new(path, simulation)).transpose()?,
        })
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        if let Some(table) = &mut self.table {
            let values = simulation.monitors()?;
            table.add(
                [step.to_string()].into_iter().chain(values.iter().map(|(_, value)| files::csv_cell(value))),
            )?;
        }
        Ok(())
    }

    /// `is_sound` tells whether the run came to no error, so that its world is worth a picture.
    pub fn finish(self, simulation: &Simulation, is_sound: bool) -> Result<(), Error> {
        self.table.map_or(Ok(()), Table::keep)?;
        match &self.args.png {
            Some(path) if is_sound => {
                files::write_whole(path, &render::png(&simulation.scene(), None).map_err(Error::plain)?)
            }
            _ => Ok(()),
        }
    }
}

struct Table<'a> {
    path: &'a Path,
    writer: csv::Writer<Draft>,
    rows: u64,
    has_failed: bool,
}

impl<'a> Table<'a> {
    fn new(path: &'a Path, simulation: &Simulation) -> Result<Table<'a>, Error> {
        let mut table = Table {
            path,
            writer: csv::Writer::from_writer(Draft::create(path)?),
            rows: 0,
            has_failed: false,
        };
        let label = |control: &Control| {
            if let Control::Monitor { label, .. } = control {
                Some(files::csv_text(label).into_owned())
            } else {
                None
            }
        };
        table.add(["step".to_owned()].into_iter().chain(simulation.controls().iter().filter_map(label)))?;
        Ok(table)
    }

    fn add(&mut self, cells: impl Iterator<Item = String>) -> Result<(), Error> {
        let written = self.writer.write_record(cells);
        (self.rows, self.has_failed) = (self.rows + 1, written.is_err());
        written.map_err(|error| files::cannot_write(self.path, &error.into()))
    }

    /// A table with a broken row, or only its heading, does not replace an older file.
    fn keep(self) -> Result<(), Error> {
        if self.has_failed || self.rows < 2 {
            return Ok(());
        }
        self.writer.into_inner().map_err(|error| files::cannot_write(self.path, error.error()))?.keep()
    }
}
