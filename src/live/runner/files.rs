//! Opening another model, and taking new rules from a file or from the Rules pane.

use super::{Mode, Runner};
use crate::diagnostic::Error;
use crate::live::board::{Alert, Cause};
use crate::live::filing::Filing;
use crate::live::opening::{Launch, Model, load_leniently};
use crate::live::platform::Files;
use crate::live::request::Rewriting;
use crate::simulation::{Input, Options, Simulation};
use crate::syntax::Source;

impl Runner {
    /// What closing would lose, by name.
    pub(in crate::live) fn unsaved(&self) -> Vec<String> {
        let typed = self.filing.typed_names(&self.simulation);
        let mut names: Vec<_> =
            self.filing.outdated_files().chain(typed).chain(self.waiting.names()).collect();
        names.sort();
        names.dedup();
        names
    }

    pub(in crate::live) fn open_in_window(&mut self, model: &Model, files: &mut dyn Files) {
        match model.launch(self.simulation.options(), files) {
            Ok(launch) => self.launch(&launch, files),
            Err(error) => {
                self.raise(error, Cause::Unreadable);
                return self.recover();
            }
        }
        if let Model::Recovered(copies) = model {
            self.outlet.drafts().all.iter_mut().zip(copies).for_each(|(draft, copy)| draft.recover(copy));
            self.run_again(self.simulation.options().seed, files);
        }
    }

    /// Begins again from `setup`, with the rules and the settings as they are shown.
    pub(in crate::live) fn run_again(&mut self, seed: u64, files: &dyn Files) {
        self.filing.unstarted.iter_mut().for_each(|(_, options)| options.seed = seed);
        let unapplied = self.outlet.drafts().unapplied();
        unapplied.into_iter().for_each(|rules| self.apply_draft(rules, files));
        let options = Options { seed, settings: self.settings(), ..self.simulation.options().clone() };
        match self.simulation.fresh(options) {
            Ok(fresh) => {
                // An answer about the earlier run would stay on the screen while this one goes on.
                self.ask(None);
                self.restart(fresh);
                self.outlet.note(&format!("started again with seed {seed}"), false);
            }
            Err(error) => self.outlet.error(&error, false),
        }
    }

    pub(in crate::live) fn apply_draft(&mut self, rules: Rewriting, files: &dyn Files) {
        self.take_rules(Rewriting { source: files.with_latest_data(rules.source), ..rules });
    }

    /// A copy of the run with the rules as they are shown, which leaves the run itself and its future alone.
    pub(in crate::live) fn run_as_shown(&self, files: &dyn Files) -> Result<Simulation, Error> {
        let refusal = || {
            Error::plain("the run is not saved, since its rules have a mistake")
                .with_hint("fix it first, or save just the rules")
        };
        if self.filing.unstarted.is_some() {
            let error =
                Error::plain("the run is not saved, since a mistake has kept the model from starting");
            return Err(error.with_hint("fix it and apply the rules, or save just the rules"));
        }
        let mut run = self.simulation.clone();
        let unapplied = self.outlet.drafts().unapplied();
        for Rewriting { source, typed_before } in unapplied {
            let gone = self.filing.replaced_by(source.name(), typed_before, &run);
            run.apply(Input::Rewrite { source: files.with_latest_data(source), gone })
                .map_err(|_| refusal())?;
        }
        Ok(run)
    }

    pub(in crate::live) fn launch(&mut self, launch: &Launch, files: &mut dyn Files) {
        self.filing = Filing::new(launch, self.filing.model + 1, files);
        self.waiting = Default::default();
        self.outlet.clear_transcript();
        self.start(launch.program.clone());
        self.show_mistake(launch);
    }

    fn start(&mut self, simulation: Simulation) {
        self.alert = None;
        self.pause_test = None;
        self.inspect(None);
        self.mode = if self.has_window() { Mode::Running } else { Mode::Paused };
        self.restart(simulation);
        self.has_lost_edits = false;
    }

    pub(in crate::live) fn show_mistake(&mut self, launch: &Launch) {
        if let Err(error) = launch.check() {
            self.raise(error, Cause::Opening);
        }
    }

    fn raise(&mut self, error: Error, cause: Cause) {
        self.outlet.alert(&error);
        self.alert = Some(Alert { error, cause });
    }

    /// Takes a file of the program that was saved, or the reason why it can no longer be read.
    pub(in crate::live) fn reload(&mut self, name: String, source: Result<Source, Error>) {
        let source = match source {
            Ok(source) => source,
            Err(error) => {
                self.filing.lose(&name);
                self.show_program();
                return self.raise(error, Cause::Reload(name));
            }
        };
        let mut typed = self.filing.typed_names(&self.simulation);
        self.filing.store(&source, self.filing.is_on_disk(&name));
        if self.take_rules(Rewriting { source, typed_before: 0 }) {
            let kept = self.filing.typed_names(&self.simulation);
            typed.retain(|name| !kept.contains(name));
            let lost = if typed.is_empty() { "" } else { ", which replaces what was typed for " };
            self.outlet.note(&format!("reloaded {name}{lost}{}", typed.join(", ")), true);
        }
    }

    /// Tells whether they are now in force.
    pub(in crate::live) fn take_rules(&mut self, Rewriting { source, typed_before }: Rewriting) -> bool {
        let name = source.name().to_owned();
        if let Some((mut sources, options)) = self.filing.unstarted.take() {
            self.filing.give(&source);
            sources.iter_mut().filter(|old| old.name() == name).for_each(|old| *old = source.clone());
            self.filing.changes += 1;
            let Options { host, halt, .. } = self.simulation.options().clone();
            match load_leniently(&sources, Options { host, halt, ..options.clone() }) {
                Ok(simulation) => self.start(simulation),
                Err(error) => {
                    self.filing.unstarted = Some((sources, options));
                    self.raise(error, Cause::Opening);
                    self.show_program();
                }
            }
            return self.filing.unstarted.is_none();
        }
        let gone = self.filing.replaced_by(&name, typed_before, &self.simulation);
        if let Err(error) = self.simulation.apply(Input::Rewrite { source: source.clone(), gone }) {
            self.raise(error, Cause::Reload(name));
            self.show_program();
            return false;
        }
        self.filing.give(&source);
        self.notice_fork();
        self.has_lost_edits = false;
        self.alert.take_if(|alert| alert.cause == Cause::Reload(name));
        self.retry_failed_setup();
        self.program_changed();
        true
    }

    pub(in crate::live) fn save_rules(
        &mut self,
        rules: Rewriting,
        to: &str,
        replaces: &str,
        files: &mut dyn Files,
    ) {
        let saved = match files.save(to, rules.source.text(), Some(replaces)) {
            Ok(saved) => saved,
            Err(error) => return self.raise(error, Cause::Saving),
        };
        self.alert.take_if(|alert| alert.cause == Cause::Saving);
        let backup =
            saved.backup.map_or(String::new(), |backup| format!("; what it held is now in {backup}"));
        self.outlet.note(&format!("saved {to}{backup}"), false);
        let (old_name, source) = (rules.source.name(), saved.source);
        let shown = self.filing.rules.clone();
        if shown.files.len() == 1 {
            files.forget();
            files.watch(&source);
            self.filing.store_whole(&source, self.next_source(), rules.typed_before);
            self.filing.unstarted.iter_mut().for_each(|(sources, _)| *sources = vec![source.clone()]);
        } else if source.name() == old_name {
            self.filing.store(&source, true);
        } else {
            // One of several files keeps its name in the program, and this is a copy of it.
            files.forget();
            shown.files.iter().for_each(|file| _ = files.watch(&file.stored));
            return;
        }
        let is_in_force = |name| {
            shown
                .files
                .iter()
                .any(|file| file.in_force.name() == name && file.in_force.text() == source.text())
        };
        if is_in_force(old_name) {
            self.alert.take_if(|alert| alert.cause == Cause::Reload(old_name.to_owned()));
            self.show_program();
        } else if self.simulation.has_future() {
            self.outlet.note("the run is in the past, and keeps its future until you apply the rules", false);
            self.show_program();
        } else {
            self.take_rules(Rewriting { source, ..rules });
        }
    }
}
