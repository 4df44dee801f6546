//! Typed lines, and changing the program while its world lives.

use super::{Control, JobId, Simulation, size};
use crate::diagnostic::Error;
use crate::resolve::{Compiled, Findings, Listing, Part, Setting};
use crate::syntax::{self, File, Source, SourceMap};
use crate::value::Value;
use crate::walk::with_room;
use std::sync::Arc;

pub(crate) struct Submitted {
    pub defined: Vec<String>,
    pub job: Option<JobId>,
}

impl Simulation {
    /// Runs a line to its end as the prompt would, while other jobs stand still. It may hold definitions and
    /// commands, or be one expression, whose value is returned.
    ///
    /// # Errors
    ///
    /// If the line has a mistake, which changes nothing, or if it fails or is halted.
    pub fn run(&mut self, code: &str) -> Result<Option<Value>, Error> {
        self.run_named("line", code)
    }

    /// `name` stands for the file in errors.
    pub(crate) fn run_named(&mut self, name: &str, code: &str) -> Result<Option<Value>, Error> {
        self.submit(name, code)?.job.map_or(Ok(None), |job| self.finish(job))
    }

    /// Takes a typed line. Its definitions take effect now, and the rest becomes a job.
    pub(crate) fn submit(&mut self, name: &str, code: &str) -> Result<Submitted, Error> {
        let (sources, file) = self.parsed(Source::new(name, code))?;
        let mut edition = None;
        if !file.definitions.is_empty() {
            let mut listing = self.listing.clone();
            listing.parts.push(Part { file: file.clone(), is_typed: true });
            edition = Some((self.checked(&mut listing, &sources)?, listing));
        }
        let (compiled, mut findings) =
            (edition.as_ref().map_or(&*self.compiled, |edition| &edition.0), Findings::default());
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
        Ok(Submitted { defined, job: line.map(|line| self.begin(line)).transpose()? })
    }

    /// Replaces the file of this name, or adds it. On an error the old program stays.
    pub(crate) fn reload(&mut self, source: Source, run_commands: bool) -> Result<Option<JobId>, Error> {
        let ((sources, file), mut listing) = (self.parsed(source)?, self.listing.clone());
        listing.put_file(file.clone(), &sources);
        let compiled = self.checked(&mut listing, &sources)?;
        self.sources = sources;
        self.adopt(compiled, listing);
        let commands =
            self.compiled.commands.iter().find(|commands| run_commands && commands.0 == file.source);
        commands.map(|commands| commands.1.clone()).map(|line| self.begin(line)).transpose()
    }

    fn parsed(&self, source: Source) -> Result<(SourceMap, Arc<File>), Error> {
        let mut sources = self.sources.clone();
        let file = with_room(|| syntax::parse(sources.add(source.clone()), source.text()))
            .map_err(|errors| sources.error(errors))?;
        Ok((sources, Arc::new(file)))
    }

    fn checked(&self, listing: &mut Listing, sources: &SourceMap) -> Result<Compiled, Error> {
        let size = size(&self.options)?;
        with_room(|| Compiled::new(listing, sources, Some(&self.compiled.schema), size))
            .map_err(|errors| sources.error(errors))
    }

    /// Paused work points into the old program, so it is dropped, and what was running starts again.
    fn adopt(&mut self, compiled: Compiled, listing: Listing) {
        let (pressed, opening) = (self.pressed_labels(), self.opening_state());
        self.stop();
        self.world.adopt(compiled.schema.clone());
        (self.compiled, self.listing) = (Arc::new(compiled), listing);
        self.edition += 1;
        for pressed in pressed {
            let button = self
                .controls()
                .iter()
                .position(|control| matches!(control, Control::Button { label, .. } if *label == pressed));
            button.and_then(|button| self.press(button));
        }
        if let Some(press_run) = opening {
            self.open(press_run);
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
