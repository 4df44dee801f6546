//! The face of the core: load a program, run it, and look at its world.

mod agents;
mod applying;
mod buttons;
mod charts;
mod data;
mod editing;
mod explanation;
mod history;
mod input;
mod inspecting;
mod invariants;
mod looking;
mod outside;
mod rounds;
mod sampling;
mod saving;
mod schedule;
mod settings;
mod subject;
mod variables;

#[cfg(test)]
mod tests;

pub(crate) use agents::{Batch, key_columns};
pub(crate) use charts::{Charts, Samples, Series};
pub(crate) use data::declared_data;
pub(crate) use explanation::{ExplainedLine, Explanation, Question};
pub(crate) use history::{Moment, Timeline};
pub(crate) use input::{Applied, Input};
pub(crate) use inspecting::Field;
pub(crate) use saving::files_of_run;
pub(crate) use schedule::JobId;

pub(crate) use crate::advice::Vocabulary;
pub(crate) use crate::program::{Control, Probe};
pub(crate) use settings::typed_setting;
pub(crate) use subject::Subject;

use crate::advice::{self, Review};
use crate::diagnostic::{Diagnostic, Error, LocatedDiagnostic, Span};
use crate::host::{Halt, Host, Silent};
use crate::resolve::{Compiled, Listing, Overrides, Part};
use crate::scene::Scene;
use crate::shortcuts::Shortcuts;
use crate::syntax::{self, Source, SourceMap};
use crate::turns::Turns;
use crate::value::Value;
use crate::walk::{self, Context, Tracer, Unwind, with_room};
use crate::world::{Edges, Topology, World, plot::Plot};
use outside::Outside;
use std::sync::{Arc, Mutex, atomic::AtomicU64};

/// How to run a program. Start from [`Options::default`] and change what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The same seed gives the same run. The default is 0.
    pub seed: u64,
    /// A width and height in place of those that the program declares.
    pub world: Option<(u32, u32)>,
    /// Values for sliders, switches and choosers, by name, in place of their first values.
    pub settings: Vec<(String, Value)>,
    /// An order of turns in place of the one that the program declares.
    pub turns: Option<Turns>,
    /// Whether to take no short cut at all, whatever the fields below say. Results are the same.
    pub plain: bool,
    /// The single switches, for `--no-simd` and the tests. They are no part of the library's interface.
    #[doc(hidden)]
    pub shortcuts: Shortcuts,
    /// Whether queries use the spatial index, as by default, or scan everyone. Results are the same.
    pub index: bool,
    /// Whether a step may use the threads of rayon's pool, as by default. Results are the same.
    pub parallel: bool,
    /// Takes what the program prints. By default that is dropped.
    pub host: Arc<dyn Host>,
    /// Stops running code when raised.
    pub halt: Halt,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            seed: 0,
            world: None,
            settings: Vec::new(),
            turns: None,
            plain: false,
            shortcuts: Shortcuts::all(true),
            index: true,
            parallel: true,
            host: Arc::new(Silent),
            halt: Halt::default(),
        }
    }
}

/// A program and its living world. A clone goes on from the same moment, by itself.
#[derive(Clone)]
pub struct Simulation {
    options: Options,
    sources: SourceMap,
    listing: Listing,
    pub(crate) compiled: Arc<Compiled>,
    world: World,
    schedule: schedule::Schedule,
    outside: Outside,
    past: history::Past,
    edition: u64,
    cursor: Option<Arc<AtomicU64>>,
    tracer: Option<Arc<Mutex<Tracer>>>,
    /// Only a run that was opened from a file has these.
    saved_charts: Option<Arc<Charts>>,
    /// Whether `setup` has ended within the latest input.
    has_set_up: bool,
    /// The agent for which an `always` was false after the latest input.
    offender: Option<Subject>,
}

impl Options {
    fn overrides(&self) -> Result<Overrides, Error> {
        let size = self.world.map(|(width, height)| Topology::new(width.into(), height.into(), Edges::Wrap));
        Ok(Overrides { size: size.transpose()?, turns: self.turns })
    }

    fn shortcuts(&self) -> Shortcuts {
        if self.plain {
            return Shortcuts::all(false);
        }
        let allowed = self.shortcuts;
        Shortcuts { index: allowed.index && self.index, threads: allowed.threads && self.parallel, ..allowed }
    }
}

impl Simulation {
    /// Reads and checks a program, and runs none of it. A later source's definitions replace an earlier one's.
    ///
    /// # Errors
    ///
    /// With every mistake that can be found without running, or if a setting names no slider, switch or chooser.
    pub fn load(sources: &[Source], options: Options) -> Result<Simulation, Error> {
        let mut map = SourceMap::default();
        let mut listing = Listing::default();
        let mut errors = Vec::new();
        for source in sources {
            match with_room(|| syntax::parse(map.add(source.clone()), source.text())) {
                Ok(file) => listing.parts.push(Part { file: Arc::new(file), is_typed: false }),
                Err(found) => errors.extend(found),
            }
        }
        let overrides = options.overrides()?;
        let compiled = if errors.is_empty() {
            with_room(|| advice::compile(&mut listing, &map, None, overrides))
        } else {
            Err(errors)
        };
        let compiled = Arc::new(compiled.map_err(|errors| map.error(errors))?);
        Simulation::new(map, listing, compiled, options)
    }

    fn new(
        sources: SourceMap,
        listing: Listing,
        compiled: Arc<Compiled>,
        options: Options,
    ) -> Result<Simulation, Error> {
        let mut world = World::new(compiled.schema.clone(), options.seed, options.shortcuts());
        world.timer_start = options.host.seconds();
        let settings = options.settings.clone();
        let mut simulation = Simulation {
            outside: Outside::new(options.host.clone()),
            options,
            sources,
            listing,
            compiled,
            world,
            schedule: Default::default(),
            past: Default::default(),
            edition: 0,
            cursor: None,
            tracer: None,
            saved_charts: None,
            has_set_up: false,
            offender: None,
        };
        settings.into_iter().try_for_each(|(name, value)| simulation.set(&name, value))?;
        Ok(simulation)
    }

    /// The same program as just loaded, with no new reading of it.
    pub(crate) fn fresh(&self, options: Options) -> Result<Simulation, Error> {
        let mut compiled = self.compiled.clone();
        if options.world != self.options.world || options.turns != self.options.turns {
            let overrides = options.overrides()?;
            let resized = with_room(|| {
                Compiled::new(&mut self.listing.clone(), &self.sources, Some(&compiled.schema), overrides)
            });
            compiled = Arc::new(resized.map_err(|errors| self.sources.error(errors))?);
        }
        Simulation::new(self.sources.clone(), self.listing.clone(), compiled, options)
    }

    /// Works out an expression as the observer, without disturbing the run. If it changes anything, it does so on
    /// a copy of the world.
    ///
    /// # Errors
    ///
    /// If the expression has a mistake, or fails.
    pub fn evaluate(&self, code: &str) -> Result<Value, Error> {
        self.evaluate_named("expression", code)
    }

    /// `name` stands for the file in errors.
    pub(crate) fn evaluate_named(&self, name: &str, code: &str) -> Result<Value, Error> {
        let mut sources = self.sources.clone();
        let probe = self.probe_in(&mut sources, name, code)?;
        walk::read(self.context(), &self.world, &probe).map_err(|stop| failure(&sources, *stop))
    }

    /// Checks an expression once, for [`Simulation::read`]. `name` stands for the file in errors.
    pub(crate) fn probe(&mut self, name: &str, code: &str) -> Result<Probe, Error> {
        let mut sources = self.sources.clone();
        let probe = self.probe_in(&mut sources, name, code)?;
        self.sources = sources;
        Ok(probe)
    }

    fn probe_in(&self, sources: &mut SourceMap, name: &str, code: &str) -> Result<Probe, Error> {
        // An older sweep's measures were stored with its program.
        let is_migrated = self.listing.parts.iter().any(|part| sources.get(part.file.source).is_migrated());
        let source = Source::new(name, code).migrated(is_migrated);
        let number = sources.add(source.clone());
        let read = || {
            let file = syntax::parse(number, source.text())?;
            if let Some(definition) = file.definitions.first() {
                return Err(vec![Diagnostic::new(
                    definition.span,
                    "a value is needed here, not a definition",
                )]);
            }
            let whole = Span { source: number, start: 0, end: source.text().len() as u32 };
            let (probe, findings) = self.compiled.outside_probe(&file.commands, whole, sources);
            findings.verdict(sources).map(|_| probe.expect("an expression with no error has been read"))
        };
        with_room(read).map_err(|errors| sources.error(errors))
    }

    pub(crate) fn read(&self, probe: &Probe) -> Result<Value, Error> {
        let read =
            walk::read(self.context(), &self.world, probe).map_err(|stop| failure(&self.sources, *stop));
        read.or_else(|error| probe.1.clone().filter(|_| !error.is_halt()).ok_or(error))
    }

    /// The label and present value of each monitor, in the order declared.
    ///
    /// # Errors
    ///
    /// If one of them fails.
    pub fn monitors(&self) -> Result<Vec<(String, Value)>, Error> {
        self.readings().map(|(label, value)| Ok((label.to_owned(), value?))).collect()
    }

    /// The same, where each monitor may fail by itself.
    pub(crate) fn readings(&self) -> impl Iterator<Item = (&str, Result<Value, Error>)> {
        self.controls().iter().filter_map(|control| match control {
            Control::Monitor { label, probe } => Some((label.as_str(), self.read(probe))),
            _ => None,
        })
    }

    /// The steps that the run button has made since `ca`.
    pub fn ticks(&self) -> u64 {
        self.world.ticks
    }

    fn context(&self) -> Context<'_> {
        context(&self.compiled, &self.options, &self.outside, &self.cursor, &self.tracer)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn controls(&self) -> &[Control] {
        &self.compiled.controls
    }

    /// For each control. Most are empty.
    pub(crate) fn captions(&self) -> &[String] {
        &self.compiled.captions
    }

    pub(crate) fn scene(&self) -> Scene {
        self.world.scene()
    }

    pub(crate) fn has_air(&self) -> bool {
        self.world.topology.has_air()
    }

    pub(crate) fn shows_display(&self) -> bool {
        self.world.displayed
    }

    /// Whether code has looked at the mouse since the last [`Input::Mouse`].
    pub(crate) fn was_mouse_read(&self) -> bool {
        self.outside.was_mouse_read()
    }

    pub(crate) fn plots(&self) -> &[Plot] {
        &self.world.plots.all
    }

    /// How often `ca` has run, so that charts can start again.
    pub(crate) fn clearings(&self) -> u64 {
        self.world.clearings
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary {
        Vocabulary::of(&self.compiled)
    }

    pub(crate) fn review(&self) -> Review {
        with_room(|| self.compiled.review(&self.sources))
    }

    pub(crate) fn warnings(&self) -> Vec<LocatedDiagnostic> {
        // Advice on how to write Starling is of no use for code that was written in another language.
        let is_own = |warning: &&Diagnostic| self.sources.get(warning.span.source).original().is_none();
        self.review()
            .warnings
            .iter()
            .filter(is_own)
            .map(|warning| self.sources.diagnostic(warning, true))
            .collect()
    }

    pub(crate) fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// The name and text of each procedure.
    pub(crate) fn procedures(&self) -> impl Iterator<Item = (&str, Span)> {
        self.compiled.program.procedures.iter().map(|procedure| (procedure.name.as_str(), procedure.span))
    }

    /// From now on, the source and first byte of the running command are kept in the two halves of this.
    pub(crate) fn profile_in(&mut self, cursor: Arc<AtomicU64>) {
        self.cursor = Some(cursor);
    }
}

fn context<'a>(
    compiled: &'a Compiled,
    options: &'a Options,
    outside: &'a Outside,
    cursor: &'a Option<Arc<AtomicU64>>,
    tracer: &'a Option<Arc<Mutex<Tracer>>>,
) -> Context<'a> {
    Context {
        program: &compiled.program,
        host: outside,
        halt: &options.halt,
        cursor: cursor.as_deref(),
        tracer: tracer.as_deref(),
    }
}

fn failure(sources: &SourceMap, stop: Unwind) -> Error {
    match stop {
        Unwind::Error { error, turtle } => Error::new(vec![sources.diagnostic(&error, false)], turtle),
        Unwind::Halt(Some(place)) => Error::halted_at(sources.diagnostic(&place, false)),
        _ => Error::halted(),
    }
}
