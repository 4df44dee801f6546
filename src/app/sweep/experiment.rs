//! A design with its program checked, and the making of one run's rows.

use super::Design;
use super::design::UNTIL;
use super::journal::Record;
use crate::app::files::{csv_cell, csv_text};
use crate::limits::SWEEP_RUN_BYTES;
use crate::simulation::{Control, Probe};
use crate::{Error, Halt, Options, Simulation};

/// A design that is ready to run.
pub(crate) struct Experiment {
    pub design: Design,
    program: Simulation,
    until: Option<Probe>,
    /// One for each of the design's labels.
    probes: Vec<Probe>,
}

impl Experiment {
    /// Checks the program and every expression, and runs nothing.
    pub fn new(design: Design, index: bool, halt: Halt) -> Result<Experiment, Error> {
        let options = Options { world: design.world, index, halt, ..Options::default() };
        let mut program = Simulation::load(&design.sources(), options)?;
        let until = design.until.as_ref().map(|code| program.probe(UNTIL, code)).transpose()?;
        let monitor = |control: &Control| match control {
            Control::Monitor { probe, .. } => Some(probe.clone()),
            _ => None,
        };
        let mut probes: Vec<Probe> = program.controls().iter().filter_map(monitor).collect();
        for measure in &design.measures {
            probes.push(program.probe(&measure.name(), &measure.code)?);
        }
        Ok(Experiment { design, program, until, probes })
    }

    pub fn halt(&self) -> &Halt {
        &self.program.options().halt
    }

    /// Makes a run. Its mistakes go into its rows, so the only error is a halt.
    pub(super) fn run(&self, run: u64, parallel: bool) -> Result<Record, Error> {
        let mut rows = Rows::new(&self.design, run);
        if let Err(error) = self.simulate(run, parallel, &mut rows) {
            if error.is_halt() {
                return Err(error);
            }
            rows.write(vec![String::new(); self.probes.len()], Some(error.summary()));
        }
        Ok(Record { run, failed: rows.first_failure.is_some(), rows: rows.bytes })
    }

    fn simulate(&self, run: u64, parallel: bool, rows: &mut Rows) -> Result<(), Error> {
        let mut options = self.program.options().clone();
        options.seed = self.design.seed_of(run);
        options.settings = self.design.assignments(run).map(|(name, level)| (name, level.value())).collect();
        options.parallel = parallel;
        let mut simulation = self.program.fresh(options)?;
        simulation.start()?;
        while !self.is_over(&simulation)? && Some(rows.step) != self.design.steps {
            if self.design.every.is_some_and(|every| rows.step.is_multiple_of(every)) {
                self.measure(&simulation, rows)?;
            }
            // Counted beforehand, so that an error's row names the step that failed.
            rows.step += 1;
            if !simulation.step()? {
                rows.step -= 1;
                break;
            }
        }
        simulation.stop();
        self.measure(&simulation, rows)
    }

    fn is_over(&self, simulation: &Simulation) -> Result<bool, Error> {
        let Some(until) = &self.until else { return Ok(false) };
        let value = simulation.read(until)?;
        value.as_bool().ok_or_else(|| {
            Error::plain(format!("{UNTIL}: the test must be true or false, not {}", value.described()))
        })
    }

    /// Writes a row. A measure that fails, such as a mean of nobody, costs only its own cell.
    fn measure(&self, simulation: &Simulation, rows: &mut Rows) -> Result<(), Error> {
        let mut failure = None;
        let mut cells = Vec::with_capacity(self.probes.len());
        for probe in &self.probes {
            cells.push(match simulation.read(probe) {
                Ok(value) => csv_cell(&value),
                Err(error) if error.is_halt() => return Err(error),
                Err(error) => {
                    failure.get_or_insert_with(|| error.summary());
                    String::new()
                }
            });
        }
        rows.write(cells, failure);
        if rows.bytes.len() > SWEEP_RUN_BYTES {
            let megabytes = SWEEP_RUN_BYTES >> 20;
            return Err(Error::plain(format!("the rows of this run exceed {megabytes} MiB: raise --every")));
        }
        Ok(())
    }
}

/// One run's part of the CSV.
struct Rows {
    /// The cells before `step`.
    lead: Vec<String>,
    step: u64,
    bytes: Vec<u8>,
    /// The step of the latest row, and where in `bytes` it starts.
    latest: Option<(u64, usize)>,
    /// The step of the first row that holds an error.
    first_failure: Option<u64>,
}

impl Rows {
    fn new(design: &Design, run: u64) -> Rows {
        let mut lead = vec![run.to_string(), design.seed_of(run).to_string()];
        lead.extend(design.levels(design.setting_of(run)).iter().map(ToString::to_string));
        Rows { lead, step: 0, bytes: Vec::new(), latest: None, first_failure: None }
    }

    /// Writes the row of the present step. It replaces an earlier one of that step, since the pass in
    /// which a model stops is no step but may still change the world.
    fn write(&mut self, cells: Vec<String>, error: Option<String>) {
        if let Some((_, start)) = self.latest.take_if(|(step, _)| *step == self.step) {
            self.bytes.truncate(start);
            self.first_failure.take_if(|step| *step == self.step);
        }
        if error.is_some() {
            self.first_failure.get_or_insert(self.step);
        }
        let (step, error) = (self.step.to_string(), csv_text(&error.unwrap_or_default()).into_owned());
        let start = self.bytes.len();
        append_row(&mut self.bytes, self.lead.iter().chain([&step]).chain(&cells).chain([&error]));
        self.latest = Some((self.step, start));
    }
}

pub(super) fn append_row(bytes: &mut Vec<u8>, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(bytes);
    writer.write_record(cells).expect("writing to memory cannot fail");
}
