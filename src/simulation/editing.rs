//! Typed lines, and changing the program while its world lives.

use super::Simulation;
use super::schedule::JobId;
use crate::advice::{self, document::Surroundings};
use crate::diagnostic::{Error, LocatedDiagnostic};
use crate::program::{Asked, CommandKind, Control, Line};
use crate::resolve::{Compiled, Listing, Part};
use crate::syntax::{self, File, Source, SourceMap};
use crate::walk::with_room;
use crate::world::{EVERY_BREED, Set};
use std::sync::Arc;

impl Simulation {
    /// Reports the line's job and the names that it defined.
    pub(super) fn submit(&mut self, line: Source) -> Result<(Option<JobId>, Vec<String>), Error> {
        let (sources, file) = self.parsed(line)?;
        let mut edition = None;
        if !file.definitions.is_empty() {
            let mut listing = self.listing.clone();
            listing.parts.push(Part { file: file.clone(), is_typed: true });
            edition = Some((self.checked(&mut listing, &sources)?, listing));
        }
        let compiled = edition.as_ref().map_or(&*self.compiled, |edition| &edition.0);
        let line =
            (!file.commands.is_empty()).then(|| with_room(|| compiled.typed_line(&file.commands, &sources)));
        let line = line.transpose().map_err(|errors| sources.error(errors))?;
        let is_comment =
            file.commands.is_empty() && sources.get(file.source).text().trim_start().starts_with([';', '；']);
        self.sources = sources;
        if let Some((compiled, listing)) = edition {
            self.adopt(compiled, listing);
        } else if is_comment {
            self.listing.parts.push(Part { file: file.clone(), is_typed: true });
        }
        let defined = file.definitions.iter().map(|definition| definition.name.clone()).collect();
        Ok((line.map(|line| self.begin(line)).transpose()?, defined))
    }

    /// Reports the file's commands outside procedures. The parts that are `gone` make way for it.
    pub(super) fn reload(&mut self, source: Source, gone: &[u32]) -> Result<Option<Line>, Error> {
        let is_namesake = |file: &File| self.sources.get(file.source).name() == source.name();
        let mut listing = self.listing.clone();
        listing.parts.retain(|part| is_namesake(&part.file) || !gone.contains(&part.file.source));
        let (sources, file) = self.parsed(source)?;
        listing.put_file(file.clone(), &sources);
        let compiled = self.checked(&mut listing, &sources)?;
        self.sources = sources;
        self.adopt(compiled, listing);
        let commands = self.compiled.commands.iter().find(|(source, _)| *source == file.source);
        Ok(commands.map(|(_, line)| line.clone()))
    }

    fn parsed(&self, source: Source) -> Result<(SourceMap, Arc<File>), Error> {
        let mut sources = self.sources.clone();
        let file = with_room(|| syntax::parse(sources.add(source.clone()), source.text()))
            .map_err(|errors| sources.error(errors))?;
        Ok((sources, Arc::new(file)))
    }

    pub(super) fn checked(&self, listing: &mut Listing, sources: &SourceMap) -> Result<Compiled, Error> {
        let overrides = self.options.overrides()?;
        with_room(|| advice::compile(listing, sources, Some(&self.compiled.schema), overrides))
            .map_err(|errors| sources.error(errors))
    }

    /// Paused work points into the old program, so it is dropped, and what was running starts again.
    pub(super) fn adopt(&mut self, compiled: Compiled, listing: Listing) {
        let buttons = self.schedule.jobs.iter().filter_map(|each| each.button);
        let pressed: Vec<String> =
            buttons.filter_map(|button| self.label_of(button)).map(String::from).collect();
        let opening = self.schedule.opening.agenda().map(|agenda| agenda.presses_run);
        self.end_all();
        self.world.adopt(compiled.schema.clone());
        self.compiled = Arc::new(compiled);
        self.listing = listing;
        self.edition += 1;
        for label in pressed {
            if let Some(button) = self.button(&label) {
                self.press(button);
            }
        }
        if let Some(presses_run) = opening {
            self.queue_opening(presses_run);
        }
    }

    /// Grows whenever the program changes.
    pub(crate) fn edition(&self) -> u64 {
        self.edition
    }

    /// The name of each definition in force, and the number of its source.
    pub(crate) fn definitions(&self) -> Vec<(String, u32)> {
        let current = self.listing.current(&mut Vec::new());
        current.iter().map(|each| (each.definition.name.clone(), each.definition.span.source)).collect()
    }

    /// The files and typed lines that the program is made of.
    pub(crate) fn parts(&self) -> &[Part] {
        &self.listing.parts
    }

    pub(crate) fn surroundings(&self) -> Surroundings {
        Surroundings { listing: self.listing.clone(), sources: self.sources.clone() }
    }

    /// The names that a line would define, if it does nothing else.
    pub(crate) fn only_defines(&self, line: &Source) -> Option<Vec<String>> {
        let (_, file) = self.parsed(line.clone()).ok()?;
        let names = file.definitions.iter().map(|definition| definition.name.clone());
        (file.commands.is_empty() && !file.definitions.is_empty()).then(|| names.collect())
    }

    /// What `check` would say of a typed line if it ended the program.
    pub(crate) fn warnings_about(&self, line: &Source) -> Vec<LocatedDiagnostic> {
        let Ok((sources, file)) = self.parsed(line.clone()) else { return Vec::new() };
        let (mut listing, number) = (self.listing.clone(), file.source);
        listing.parts.push(Part { file, is_typed: false });
        let Ok(compiled) = self.checked(&mut listing, &sources) else { return Vec::new() };
        let warnings = with_room(|| compiled.review(&sources)).warnings;
        let own = warnings.iter().filter(|warning| warning.span.source == number);
        own.map(|warning| sources.diagnostic(warning, true)).collect()
    }

    /// Whether a job begins by asking all turtles, and there are none.
    pub(crate) fn asks_nobody(&self, job: JobId) -> bool {
        let line = self.schedule.place_of(job).map(|place| self.schedule.jobs[place].job.line());
        let first = line.and_then(|line| line.body.commands.first()).map(|command| &command.kind);
        let asks_all = matches!(first, Some(CommandKind::Ask { asked: Asked::Members(query), .. }) if query.name.set == Set::Turtles(EVERY_BREED));
        asks_all && self.world.turtles.members(EVERY_BREED).all().is_empty()
    }

    /// The forever buttons that look at the mouse, but for the run button.
    pub(crate) fn drawing_buttons(&self) -> Vec<usize> {
        let draws = |(place, control): &(usize, &Control)| {
            let Control::Button { forever: true, line, .. } = control else { return false };
            Some(*place) != self.run_button() && self.compiled.reads_mouse(&line.body.commands)
        };
        self.controls().iter().enumerate().filter(draws).map(|(place, _)| place).collect()
    }

    pub(crate) fn job_of(&self, button: usize) -> Option<JobId> {
        self.schedule.place_of_button(button).map(|place| self.schedule.jobs[place].id())
    }

    /// The program as it now stands, as one file.
    pub(crate) fn program_text(&self) -> String {
        self.listing.text(&self.sources)
    }
}
