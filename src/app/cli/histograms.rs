//! `--histograms`: a row for each bar.

use crate::app::console;
use crate::app::files::{self, Draft};
use crate::diagnostic::Error;
use crate::live::chart::histogram::Histogram;
use crate::simulation::{Control, Simulation};
use crate::value::Value;
use std::collections::HashSet;
use std::path::Path;

pub struct Histograms<'a> {
    path: &'a Path,
    writer: csv::Writer<Draft>,
    /// The rows of the latest step. They are held back, since they may yet be replaced.
    latest: Option<(u64, Vec<[String; 5]>)>,
    /// The labels of those whose failure has been told.
    failed: HashSet<String>,
}

impl<'a> Histograms<'a> {
    pub fn new(path: &'a Path, simulation: &Simulation) -> Result<Histograms<'a>, Error> {
        if !simulation.controls().iter().any(|control| matches!(control, Control::Histogram { .. })) {
            return Err(Error::plain("--histograms has nothing to save: the program has no histogram")
                .with_hint("declare one, as in `histogram \"wealth\" 10 [values-of-turtles [wealth]]`"));
        }
        let writer = csv::Writer::from_writer(Draft::create(path)?);
        let mut table = Histograms { path, writer, latest: None, failed: HashSet::new() };
        table.write(&[["step", "histogram", "from", "to", "count"].map(String::from)])?;
        Ok(table)
    }

    /// A second call for one step replaces the first.
    pub fn add(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        let mut rows = Vec::new();
        for control in simulation.controls() {
            let Control::Histogram { label, bars, probe } = control else { continue };
            let list = match simulation.read(probe) {
                Err(error) if error.is_halt() => return Err(error),
                list => list.map_err(|error| error.summary()),
            };
            // Recording must not change a run, so a histogram that fails only has no rows.
            match list.and_then(|list| Histogram::of(&list, *bars)) {
                Ok(Histogram { low, width, counts, .. }) => {
                    rows.extend((0..).zip(counts).map(|(bar, count)| {
                        let [from, to] =
                            [bar, bar + 1].map(|edge| Value::from(low + f64::from(edge) * width).to_string());
                        [step.to_string(), files::csv_text(label).into_owned(), from, to, count.to_string()]
                    }))
                }
                Err(cause) if self.failed.insert(label.clone()) => {
                    console::tell(&format!("The histogram \"{label}\" has no bars at step {step}: {cause}"));
                }
                Err(_) => {}
            }
        }
        match self.latest.replace((step, rows)) {
            Some((earlier, rows)) if earlier != step => self.write(&rows).inspect_err(|_| self.latest = None),
            _ => Ok(()),
        }
    }

    fn write(&mut self, rows: &[[String; 5]]) -> Result<(), Error> {
        let written = rows.iter().try_for_each(|row| self.writer.write_record(row));
        written.map_err(|error| files::cannot_write(self.path, &error.into()))
    }

    /// A table with a broken row, or of no step, does not replace an older file.
    pub fn keep(mut self) -> Result<(), Error> {
        let Some((_, rows)) = self.latest.take() else { return Ok(()) };
        self.write(&rows)?;
        self.writer.into_inner().map_err(|error| files::cannot_write(self.path, error.error()))?.keep()
    }
}
