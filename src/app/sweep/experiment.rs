//! A design with its program checked, and the making of one run's rows.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::bulk::Spool;
use super::design::{Design, UNTIL};
use super::disk::cannot;
use super::journal::Record;
use super::row::{Cell, append_row};
use crate::app::files::AgentRows;
use crate::host::Silent;
use crate::limits::SWEEP_RUN_BYTES;
use crate::simulation::{Control, Probe};
use crate::{Error, Options, Simulation, Turns};

/// A design that is ready to run.
pub(crate) struct Experiment {
    pub design: Design,
    /// One for each order of turns.
    models: Vec<Model>,
}

/// A loaded program, with what is read from its runs.
struct Model {
    /// What replaces the program's own order.
    turns: Option<Turns>,
    program: Simulation,
    until: Option<Probe>,
    /// One for each of the design's labels.
    probes: Vec<Probe>,
}

/// Why a run ends early.
enum Ending {
    Run(Error),
    Disk(io::Error),
}

impl From<Error> for Ending {
    fn from(error: Error) -> Ending {
        Ending::Run(error)
    }
}

impl Experiment {
    /// Checks the program and every expression, and runs nothing. Of `options`, only what leaves the runs the
    /// same is used: the short cuts and the halt.
    pub fn new(design: Design, options: &Options) -> Result<Experiment, Error> {
        let mut orders: Vec<_> = design.turns().into_iter().map(Some).collect();
        if orders.is_empty() {
            orders.push(None);
        }
        let load = |turns| {
            let host = Arc::new(Silent);
            let options =
                Options { world: design.world, turns, settings: Vec::new(), host, ..options.clone() };
            Model::load(&design, options)
        };
        let models = orders.into_iter().map(load).collect::<Result<_, _>>()?;
        Ok(Experiment { design, models })
    }

    pub fn options(&self) -> &Options {
        self.models[0].program.options()
    }

    /// Makes a run. Its mistakes go into its rows, so the only errors are a halt and a full `folder`,
    /// in which its rows of agents wait.
    pub(super) fn run(&self, run: u64, parallel: bool, folder: &Path) -> Result<Record, Error> {
        let mut rows = Rows::new(&self.design, run, folder);
        let turns = self.design.assignments(run).find_map(|(_, level)| level.turns());
        let model = self.models.iter().find(|model| model.turns == turns);
        let model = model.expect("each of the design's orders is loaded");
        let simulation = match model.simulate(&self.design, run, parallel, &mut rows) {
            Ok(simulation) => Some(simulation),
            Err(Ending::Disk(error)) => return Err(cannot("write in", folder)(error)),
            Err(Ending::Run(error)) if error.is_halt() => return Err(error),
            Err(Ending::Run(error)) => {
                rows.write(vec![Cell::default(); model.probes.len()], Some(error.summary()));
                None
            }
        };
        let end = simulation.as_ref().map(|simulation| (simulation, rows.step));
        let agents = rows.agents.into_iter().map(|table| Ok(table.finish(end)?.bulk));
        let agents = agents.collect::<io::Result<_>>().map_err(cannot("write in", folder))?;
        Ok(Record { run, failed: rows.first_failure.is_some(), rows: rows.bytes, agents })
    }
}

impl Model {
    fn load(design: &Design, options: Options) -> Result<Model, Error> {
        let turns = options.turns;
        let mut program = match design.start.as_ref().and_then(|start| start.saved.data.as_ref()) {
            Some(saved) => Simulation::open(saved.file(), saved.bytes(), &design.sources(), options, false)?,
            None => Simulation::load(&design.sources(), options)?,
        };
        let until = design.until.as_ref().map(|code| program.probe(UNTIL, code)).transpose()?;
        let monitor = |control: &Control| match control {
            Control::Monitor { probe, .. } => Some(probe.clone()),
            _ => None,
        };
        let mut probes: Vec<Probe> = program.controls().iter().filter_map(monitor).collect();
        for measure in &design.measures {
            probes.push(program.probe(&measure.name(), &measure.code)?);
        }
        Ok(Model { turns, program, until, probes })
    }

    fn simulate(
        &self,
        design: &Design,
        run: u64,
        parallel: bool,
        rows: &mut Rows,
    ) -> Result<Simulation, Ending> {
        let mut options = self.program.options().clone();
        options.seed = design.seed_of(run);
        options.settings =
            design.assignments(run).filter_map(|(name, level)| Some((name, level.value()?))).collect();
        options.parallel = parallel;
        let mut simulation = if design.start.is_some() {
            self.program.branch(options, true)?
        } else {
            self.program.fresh(options)?
        };
        simulation.start()?;
        while !self.is_over(&simulation)? && Some(rows.step - design.first_step()) != design.steps {
            if design.every.is_some_and(|every| rows.step.is_multiple_of(every)) {
                self.measure(&simulation, rows)?;
                let step = rows.step;
                rows.agents
                    .iter_mut()
                    .try_for_each(|table| table.take(&simulation, step))
                    .map_err(Ending::Disk)?;
            }
            // Counted beforehand, so that an error's row names the step that failed.
            rows.step += 1;
            if !simulation.step()? {
                rows.step -= 1;
                break;
            }
        }
        simulation.stop();
        self.measure(&simulation, rows)?;
        Ok(simulation)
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
                Ok(value) => Cell::of(&value, rows.has_exact_cells),
                Err(error) if error.is_halt() => return Err(error),
                Err(error) => {
                    failure.get_or_insert_with(|| error.summary());
                    Cell::default()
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

/// One run's part of the CSV, and of the tables of agents.
struct Rows<'a> {
    /// The cells before `step`.
    lead: Vec<Cell>,
    has_exact_cells: bool,
    step: u64,
    bytes: Vec<u8>,
    /// The step of the latest row, and where in `bytes` it starts.
    latest: Option<(u64, usize)>,
    /// The step of the first row that holds an error.
    first_failure: Option<u64>,
    agents: Vec<AgentRows<Spool<'a>>>,
}

impl<'a> Rows<'a> {
    fn new(design: &Design, run: u64, folder: &'a Path) -> Rows<'a> {
        let mut lead = vec![Cell::plain(run), Cell::plain(design.seed_of(run))];
        lead.extend(
            design
                .levels(design.setting_of(run))
                .iter()
                .map(|level| Cell::level(level, design.has_exact_cells)),
        );
        let agents =
            design.agents.iter().map(|table| AgentRows::new(table.clone(), Some(run), Spool::new(folder)));
        Rows {
            lead,
            has_exact_cells: design.has_exact_cells,
            step: design.first_step(),
            bytes: Vec::new(),
            latest: None,
            first_failure: None,
            agents: agents.collect(),
        }
    }

    /// Writes the row of the present step. It replaces an earlier one of that step, since the pass in
    /// which a model stops is no step but may still change the world.
    fn write(&mut self, cells: Vec<Cell>, error: Option<String>) {
        if let Some((_, start)) = self.latest.take_if(|(step, _)| *step == self.step) {
            self.bytes.truncate(start);
            self.first_failure.take_if(|step| *step == self.step);
        }
        if error.is_some() {
            self.first_failure.get_or_insert(self.step);
        }
        let step = Cell::plain(self.step);
        let error = Cell::text(&error.unwrap_or_default());
        let start = self.bytes.len();
        append_row(&mut self.bytes, self.lead.iter().chain([&step]).chain(&cells).chain([&error]));
        self.latest = Some((self.step, start));
    }
}
