//! Typed lines, and changing the program while its world lives.

use super::Simulation;
use super::schedule::JobId;
use crate::diagnostic::Error;
use crate::program::Line;
use crate::resolve::{Compiled, Findings, Listing, Part, Setting};
use crate::syntax::{self, File, Source, SourceMap};
use crate::walk::with_room;
use std::sync::Arc;

impl Simulation {
    /// Reports the line's job and the names that it defined.
    pub(super) fn submit(&mut self, line: Source) -> Result<(Option<JobId>, Vec<String>), Error> {
        let (sources, file) = self.parsed(line, false)?;
        let mut edition = None;
        if !file.definitions.is_empty() {
            let mut listing = self.listing.clone();
            listing.parts.push(Part { file: file.clone(), is_typed: true });
            edition = Some((self.checked(&mut listing, &sources)?, listing));
        }
        let compiled = edition.as_ref().map_or(&*self.compiled, |edition| &edition.0);
        let mut findings = Findings::default();
        let line = (!file.commands.is_empty())
            .then(|| with_room(|| compiled.line(&file.commands, Setting::Typed, &sources, &mut findings)));
        if !findings.errors.is_empty() {
            return Err(sources.error(findings.errors));
        }
        self.sources = sources;
        if let Some((compiled, listing)) = edition {
            self.adopt(compiled, listing);
        }
        let defined = file.definitions.iter().map(|definition| definition.name.clone()).collect();
        Ok((line.map(|line| self.begin(line)).transpose()?, defined))
    }

    /// Reports the file's commands outside procedures.
    pub(super) fn reload(&mut self, source: Source) -> Result<Option<Line>, Error> {
        let (sources, file) = self.parsed(source, true)?;
        let mut listing = self.listing.clone();
        listing.put_file(file.clone(), &sources);
        let compiled = self.checked(&mut listing, &sources)?;
        self.sources = sources;
        self.adopt(compiled, listing);
        let commands = self.compiled.commands.iter().find(|(source, _)| *source == file.source);
        Ok(commands.map(|(_, line)| line.clone()))
    }

    /// `replaces` tells that it takes the place of the file of its name.
    fn parsed(&self, source: Source, replaces: bool) -> Result<(SourceMap, Arc<File>), Error> {
        let mut sources = self.sources.clone();
        let mut others = self.listing.files();
        if replaces {
            others.retain(|file| sources.get(file.source).name() != source.name());
        }
        let file = with_room(|| syntax::parse(sources.add(source.clone()), source.text(), &others))
            .map_err(|errors| sources.error(errors))?;
        Ok((sources, Arc::new(file)))
    }

    pub(super) fn checked(&self, listing: &mut Listing, sources: &SourceMap) -> Result<Compiled, Error> {
        let overrides = self.options.overrides()?;
        with_room(|| Compiled::new(listing, sources, Some(&self.compiled.schema), overrides))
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

    /// The definitions in force that were typed, and are in no file.
    pub(crate) fn typed_names(&self) -> Vec<String> {
        let typed = self.listing.current(&mut Vec::new()).into_iter().filter(|each| each.is_typed);
        typed.map(|each| each.definition.name.clone()).collect()
    }

    /// The program as it now stands, as one file.
    pub(crate) fn program_text(&self) -> String {
        self.listing.text(&self.sources)
    }
}
