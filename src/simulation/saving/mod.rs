//! A simulation to and from a saved run.

mod migration;
mod sources;
#[cfg(test)]
mod tests;

pub(crate) use migration::files_of_run;

use super::schedule::{MarksState, StepState};
use super::{Charts, Control, Input, Options, Simulation};
use crate::data::{Data, last_name};
use crate::diagnostic::{Error, Message};
use crate::resolve::{Compiled, Part};
use crate::saved::{self, Checked, Packer, Unpacker, ensure, format};
use crate::scene::Shape;
use crate::syntax::Source;
use crate::upgrade::LANGUAGE;
use crate::walk::{Surroundings, with_room};
use crate::world::{LinkDeclaration, Schema, shapes};
use sources::read_files;
use std::sync::{Arc, atomic::Ordering::Relaxed};

/// A schema in which breeds, kinds of link and shapes have the numbers that they had.
fn numbered(mut schema: Schema, saved: &format::Program) -> Schema {
    let kind =
        |kind: &format::LinkKind| LinkDeclaration { name: kind.name.clone(), is_directed: kind.is_directed };
    // The program declares its shapes again. Only one that a reload has dropped stays like this.
    let shape = |shape: &format::Shape| Shape::plain(&shape.name, shape.polygons.clone(), false);
    schema.breeds.clone_from(&saved.breeds);
    schema.link_kinds = saved.link_kinds.iter().map(kind).collect();
    schema.shapes =
        shapes::built_in().into_iter().chain(saved.shapes.iter().map(shape)).chain(shapes::later()).collect();
    schema
}

impl Simulation {
    /// The whole run as the bytes of a file. It must be between rounds, with only buttons running.
    pub(crate) fn save(&self, charts: &Charts) -> Result<Vec<u8>, Error> {
        let mut packer = Packer::default();
        // A run that has not used the clock leaves it out, so that its file is the same every time.
        let now = if self.outside.was_clock_read.load(Relaxed) {
            self.options.host.seconds()
        } else {
            self.world.timer_start
        };
        let run = format::Run {
            program: self.save_program(),
            world: self.world.save(now, &mut packer)?,
            schedule: self.save_schedule(&mut packer)?,
            charts: charts.save(),
            held: packer.finish(),
        };
        saved::encode(&run)
    }

    /// The source of each file of the program.
    fn file_sources(&self) -> Vec<u32> {
        self.listing.parts.iter().map(|part| part.file.source).collect()
    }

    /// A file's name without its folders, which are the user's own affair. Two of one name get numbers.
    fn saved_name(&self, part: &Part) -> String {
        let name = |part: &Part| last_name(self.sources.get(part.file.source).name());
        let namesakes =
            || self.listing.parts.iter().filter(|other| !other.is_typed && name(other) == name(part));
        match namesakes().position(|other| other.file.source == part.file.source) {
            Some(place) if namesakes().count() > 1 => format!("{} ({})", name(part), place + 1),
            _ => name(part).to_owned(),
        }
    }

    fn save_program(&self) -> format::Program {
        let sources = self.file_sources();
        let data = |(name, data): &(String, Data)| {
            let (name, file) = (name.clone(), last_name(data.file()).to_owned());
            Some(format::Data { name, file, bytes: data.to_store()?.into() })
        };
        let file = |part: &Part| {
            let source = self.sources.get(part.file.source);
            format::File {
                name: self.saved_name(part),
                text: source.text().to_owned(),
                is_typed: part.is_typed,
                is_migrated: source.is_migrated(),
                read_after: sources.iter().filter(|&&other| other < part.file.source).count() as u32,
                data: source.data().iter().filter_map(data).collect(),
            }
        };
        let schema = &self.compiled.schema;
        let declared = &schema.shapes[shapes::built_in().len()..schema.shapes.len() - shapes::LATER];
        let polygons = |shape: &Shape| {
            shape.parts.iter().filter(|part| !part.is_line).map(|part| part.points.clone()).collect()
        };
        let shape = |shape: &Shape| format::Shape { name: shape.name.clone(), polygons: polygons(shape) };
        let kind = |kind: &LinkDeclaration| format::LinkKind {
            name: kind.name.clone(),
            is_directed: kind.is_directed,
        };
        format::Program {
            language: LANGUAGE,
            has_short_names: true,
            files: self.listing.parts.iter().map(file).collect(),
            seed: self.options.seed,
            world: self.options.world,
            turns: self.options.turns.map(|turns| turns.to_string()),
            breeds: schema.breeds.clone(),
            link_kinds: schema.link_kinds.iter().map(kind).collect(),
            shapes: declared.iter().map(shape).collect(),
        }
    }

    fn save_schedule(&self, packer: &mut Packer) -> Checked<format::Schedule> {
        let busy = || {
            Message::new("a run cannot be saved while `setup`, a key or a typed line is still running")
                .hint("let it end, or stop it")
        };
        let schedule = &self.schedule;
        let sources = self.file_sources();
        let around = Surroundings { program: &self.compiled.program, world: &self.world, sources: &sources };
        let mut jobs = Vec::new();
        for each in &schedule.jobs {
            let label = each.button.and_then(|button| self.label_of(button)).ok_or_else(busy)?;
            jobs.push(with_room(|| each.job.save(label, around, packer))?);
        }
        if self.is_opening() {
            return Err(busy());
        }
        let grab = |[holder, partner, id]: [u64; 3]| {
            let job = schedule.jobs.iter().position(|each| each.job.id == id)? as u32;
            Some(format::Grab { holder, partner, job })
        };
        Ok(format::Schedule {
            jobs,
            jobs_done: schedule.next as u32,
            is_mid_step: schedule.step != StepState::Due,
            are_marks_stale: schedule.marks == MarksState::Stale,
            grabs: self.world.grabs.all().filter_map(grab).collect(),
        })
    }

    /// Goes on from a saved run. `later` files replace definitions as in a reload, and then `options` apply as they do
    /// in [`Simulation::branch`]. Starting it does nothing.
    pub(crate) fn open(
        name: &str,
        bytes: &[u8],
        later: &[Source],
        options: Options,
        reseeds: bool,
    ) -> Result<Simulation, Error> {
        let damaged = |fault: Message| saved::damaged(name, Error::from(fault).summary());
        let mut run = migration::decode(name, bytes)?;
        // A later file replaces the one of its name, in whatever folder it now lies.
        for file in run.program.files.iter_mut().filter(|_| run.program.has_short_names) {
            if let Some(source) = later.iter().find(|source| last_name(source.name()) == file.name) {
                source.name().clone_into(&mut file.name);
            }
        }
        let program = &run.program;
        let turns = program
            .turns
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|fault| saved::damaged(name, fault))?;
        let as_saved = Options {
            seed: program.seed,
            world: program.world,
            turns,
            settings: Vec::new(),
            ..options.clone()
        };
        let overrides = as_saved.overrides().map_err(|error| saved::damaged(name, error.summary()))?;

        let (sources, mut listing) = read_files(&program.files)?;
        let mut compile = |earlier: Option<&Schema>| {
            with_room(|| Compiled::new(&mut listing, &sources, earlier, overrides))
                .map_err(|errors| sources.error(errors))
        };
        let earlier = numbered(Schema::clone(&compile(None)?.schema), program);
        let compiled = Arc::new(compile(Some(&earlier))?);
        let mut simulation = Simulation::new(sources, listing, compiled, as_saved)?;
        simulation.restore(&run).map_err(damaged)?;
        drop(run);

        for source in later {
            simulation.apply(Input::Reload(source.clone()))?;
        }
        simulation.take_options(options, reseeds)?;
        Ok(simulation)
    }

    fn restore(&mut self, run: &format::Run) -> Checked {
        let unpacker = Unpacker::new(&run.held, &self.world.budget)?;
        self.world.restore(&run.world, self.options.host.seconds(), &unpacker)?;
        self.outside.was_clock_read = (run.world.timer != 0.0).into();
        self.saved_charts = Some(Arc::new(Charts::restore(&run.charts)?));

        let saved = &run.schedule;
        ensure(saved.jobs_done as usize <= saved.jobs.len(), "it has too many jobs")?;
        let sources = self.file_sources();
        let around = Surroundings { program: &self.compiled.program, world: &self.world, sources: &sources };
        for (place, job) in saved.jobs.iter().enumerate() {
            let button = self.button(&job.button).filter(|&button| !self.is_pressed(button));
            let Some(Control::Button { line, .. }) = button.map(|button| &self.compiled.controls[button])
            else {
                return Err(Message::new(format!("its program has no button \"{}\"", job.button)));
            };
            self.schedule.add(line.clone(), button);
            with_room(|| self.schedule.jobs[place].job.restore(job, around, &unpacker))?;
        }
        for &format::Grab { holder, partner, job } in &saved.grabs {
            let job =
                self.schedule.jobs.get(job as usize).ok_or_else(|| Message::new("a `grab` lacks its job"))?;
            self.world.grabs.hold(holder, partner, job.job.id);
        }
        self.schedule.next = saved.jobs_done as usize;
        self.schedule.step = if saved.is_mid_step { StepState::Unfinished } else { StepState::Due };
        self.schedule.marks = if saved.are_marks_stale { MarksState::Stale } else { MarksState::Current };
        Ok(())
    }

    /// What the charts had sampled, if this was opened from a saved run.
    pub(crate) fn saved_charts(&self) -> Option<&Charts> {
        self.saved_charts.as_deref()
    }

    /// A copy of an opened run with other options. Settings are set. Another size of world or order of turns is
    /// taken as in a reload. The seed counts only if it `reseeds`, and then restarts the random streams.
    pub(crate) fn branch(&self, options: Options, reseeds: bool) -> Result<Simulation, Error> {
        let mut branch = self.clone();
        branch.take_options(options, reseeds)?;
        Ok(branch)
    }

    fn take_options(&mut self, options: Options, reseeds: bool) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.options, options);
        let options = &mut self.options;
        options.world = options.world.or(old.world);
        options.turns = options.turns.or(old.turns);
        self.outside = self.outside.with_host(options.host.clone());
        self.world.timer_start += options.host.seconds() - old.host.seconds();
        self.world.shortcuts.threads = options.shortcuts().threads;
        if reseeds {
            self.world.reseed(options.seed);
        } else {
            options.seed = old.seed;
        }
        let is_reordered =
            options.turns.is_some_and(|turns| turns.canonical() != self.compiled.program.turns);
        if options.world != old.world || is_reordered {
            let mut listing = self.listing.clone();
            let compiled = self.checked(&mut listing, &self.sources)?;
            self.adopt(compiled, listing);
        }
        self.options.settings.clone().into_iter().try_for_each(|(name, value)| self.set(&name, value))
    }
}
