//! `--csv`: a row for each step.

use crate::app::console;
use crate::app::files::{self, Draft};
use crate::diagnostic::Error;
use crate::simulation::{Control, Probe, Simulation};
use std::path::Path;

const STEP: &str = "step";

pub struct Table<'a> {
    path: &'a Path,
    writer: csv::Writer<Draft>,
    /// For each column after the first, whether its failure has been told.
    has_failed: Vec<bool>,
    /// Held back, since it may yet be replaced. None before the first row, and after a failure.
    latest: Option<Vec<String>>,
}

struct Column<'a> {
    /// What the program calls it: a monitor or a series.
    kind: &'static str,
    label: String,
    probe: &'a Probe,
}

/// The monitors; or if there are none, the series of the charts.
fn columns(simulation: &Simulation) -> Vec<Column<'_>> {
    let mut monitors = Vec::new();
    let mut charted = Vec::new();
    for control in simulation.controls() {
        match control {
            Control::Monitor { label, probe } => {
                monitors.push(Column { kind: "monitor", label: label.clone(), probe })
            }
            Control::Chart { label, series } => charted.extend(series.iter().map(|(name, probe)| Column {
                kind: "series",
                label: format!("{label}: {name}"),
                probe,
            })),
            _ => {}
        }
    }
    if monitors.is_empty() { charted } else { monitors }
}

/// A label that is taken gets a number, since readers of CSV find columns by name.
fn headings(columns: &[Column]) -> Vec<String> {
    let labels: Vec<_> = columns.iter().map(|column| files::csv_text(&column.label).into_owned()).collect();
    let mut headings = vec![STEP.to_owned()];
    for label in &labels {
        let mut heading = label.clone();
        let mut copy = 1;
        while headings.contains(&heading) || (copy > 1 && labels.contains(&heading)) {
            copy += 1;
            heading = format!("{label} ({copy})");
        }
        headings.push(heading);
    }
    headings
}

impl<'a> Table<'a> {
    pub fn new(path: &'a Path, simulation: &Simulation) -> Result<Table<'a>, Error> {
        let columns = columns(simulation);
        if columns.is_empty() {
            console::tell("The table holds only steps: the program has no `monitor` or `chart`.");
        }
        let writer = csv::Writer::from_writer(Draft::create(path)?);
        let mut table = Table { path, writer, has_failed: vec![false; columns.len()], latest: None };
        table.write(headings(&columns))?;
        Ok(table)
    }

    /// A second row for one step replaces the first.
    pub fn add(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        let mut cells = vec![step.to_string()];
        // Recording must not change a run, so a monitor that fails leaves only its cell empty.
        for (Column { kind, label, probe }, has_failed) in
            columns(simulation).iter().zip(&mut self.has_failed)
        {
            let value = simulation.read(probe);
            match &value {
                Err(error) if error.is_halt() => return value.map(drop),
                Err(error) if !std::mem::replace(has_failed, true) => {
                    let cause = error.summary();
                    console::tell(&format!(
                        "The {kind} \"{label}\" has empty cells, from step {step}: {cause}"
                    ));
                }
                _ => {}
            }
            cells.push(value.as_ref().map(files::csv_cell).unwrap_or_default());
        }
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
    pub fn keep(mut self) -> Result<(), Error> {
        let Some(last) = self.latest.take() else { return Ok(()) };
        self.write(last)?;
        self.writer.into_inner().map_err(|error| files::cannot_write(self.path, error.error()))?.keep()
    }
}
