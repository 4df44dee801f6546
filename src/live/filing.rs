//! Which files a program came from, what they held when last read or saved, and what is in none of them.

use std::sync::Arc;

use super::board::{Rules, RulesFile};
use super::opening::{Launch, UNTITLED};
use super::platform::Files;
use crate::advice::document::Surroundings;
use crate::advice::merging::{home_of, with_definitions};
use crate::simulation::{Options, Simulation};
use crate::syntax::Source;

struct Stored {
    source: Source,
    is_on_disk: bool,
    /// Whether the program has since been given another text for it.
    is_outdated: bool,
    is_lost: bool,
}

/// A file that all of the program was saved in. Saving must not disturb the run, so the program's old parts make
/// way for it only when it next changes.
struct Whole {
    name: String,
    /// It holds the sources with lower numbers.
    files_before: u32,
    typed_before: u32,
}

pub(super) struct Filing {
    stored: Vec<Stored>,
    whole: Option<Whole>,
    /// The typed lines that a saved run holds. A new future may use a number again, so their texts count too.
    in_saved_run: Vec<(u32, Source)>,
    /// The files and options of a model that a mistake keeps from starting.
    pub unstarted: Option<(Vec<Source>, Options)>,
    pub model: u64,
    pub changes: u64,
    pub rules: Arc<Rules>,
    /// The typed definitions that the drafts have yet to hear of.
    pub just_typed: Option<String>,
}

/// The typed lines that are part of a program, with their numbers.
fn typed(simulation: &Simulation) -> impl Iterator<Item = (u32, &Source)> {
    let numbers = simulation.parts().iter().filter(|part| part.is_typed).map(|part| part.file.source);
    numbers.map(|number| (number, simulation.sources().get(number)))
}

fn with_data_of(source: Source, line: &Source) -> Source {
    let lacks = line.data().iter().filter(|(name, _)| source.data_named(name).is_err());
    lacks.fold(source.clone(), |source, (name, data)| source.holding(name, data.clone()))
}

impl Filing {
    pub fn new(launch: &Launch, model: u64, files: &mut dyn Files) -> Filing {
        let unstarted = launch.mistake.as_ref().map(|(options, _)| (launch.sources.clone(), options.clone()));
        let mut filing = Filing {
            stored: Vec::new(),
            whole: None,
            in_saved_run: Vec::new(),
            unstarted,
            model,
            changes: 0,
            rules: Arc::default(),
            just_typed: None,
        };
        // A saved run has files of its own.
        let program = &launch.program;
        for part in program.parts().iter().filter(|part| !part.is_typed) {
            filing.store(program.sources().get(part.file.source), false);
        }
        filing.store_run(program);
        files.forget();
        launch.sources.iter().for_each(|source| filing.store(source, files.watch(source)));
        filing
    }

    pub fn store(&mut self, source: &Source, is_on_disk: bool) {
        self.stored.retain(|stored| stored.source.name() != source.name());
        self.stored.push(Stored { source: source.clone(), is_on_disk, is_outdated: false, is_lost: false });
    }

    pub fn store_whole(&mut self, source: &Source, files_before: u32, typed_before: u32) {
        self.stored.iter_mut().for_each(|stored| (stored.is_outdated, stored.is_lost) = (false, false));
        self.store(source, true);
        self.whole = Some(Whole { name: source.name().to_owned(), files_before, typed_before });
    }

    /// Notes that a saved run holds all that has been typed.
    pub fn store_run(&mut self, simulation: &Simulation) {
        self.in_saved_run = typed(simulation).map(|(number, line)| (number, line.clone())).collect();
    }

    /// Notes a text that the program was given for a file.
    pub fn give(&mut self, source: &Source) {
        if self.find(source.name()).is_none() {
            self.store(&Source::new(source.name(), ""), false);
        }
        let namesakes = self.stored.iter_mut().filter(|stored| stored.source.name() == source.name());
        namesakes.for_each(|stored| stored.is_outdated = stored.source.text() != source.text());
    }

    /// Notes that a file can no longer be read.
    pub fn lose(&mut self, name: &str) {
        self.stored.iter_mut().for_each(|stored| stored.is_lost |= stored.source.name() == name);
    }

    fn find(&self, name: &str) -> Option<&Stored> {
        self.stored.iter().find(|stored| stored.source.name() == name)
    }

    pub fn is_on_disk(&self, name: &str) -> bool {
        self.find(name).is_some_and(|stored| stored.is_on_disk)
    }

    /// The parts of the program that make way for a new text of a file.
    pub fn replaced_by(&self, name: &str, typed_before: u32, simulation: &Simulation) -> Vec<u32> {
        let whole = self.whole.as_ref().filter(|whole| whole.name == name);
        let files_before = whole.map_or(0, |whole| whole.files_before);
        let typed_before = whole.map_or(0, |whole| whole.typed_before).max(typed_before);
        let parts = simulation.parts().iter().map(|part| (part.file.source, part.is_typed));
        let replaced =
            parts.filter(|&(number, is_typed)| number < if is_typed { typed_before } else { files_before });
        replaced.map(|(number, _)| number).collect()
    }

    /// The typed definitions in force that are in no file.
    pub fn typed_names(&self, simulation: &Simulation) -> Vec<String> {
        let saved_before = self.whole.as_ref().map_or(0, |whole| whole.typed_before);
        let is_saved = |&(number, line): &(u32, &Source)| {
            number < saved_before
                || self.in_saved_run.iter().any(|saved| saved.0 == number && saved.1.text() == line.text())
        };
        let lines: Vec<u32> = typed(simulation).filter(|line| !is_saved(line)).map(|line| line.0).collect();
        let unsaved = simulation.definitions().into_iter().filter(|(_, from)| lines.contains(from));
        unsaved.map(|(name, _)| name).collect()
    }

    pub fn outdated_files(&self) -> impl Iterator<Item = String> {
        self.stored
            .iter()
            .filter(|stored| stored.is_outdated || stored.is_lost)
            .map(|stored| stored.source.name().to_owned())
    }

    pub fn publish(&mut self, simulation: &Simulation, unsaved: Vec<String>) {
        let files = match &self.unstarted {
            Some((sources, _)) => {
                let file = |source| RulesFile {
                    has_started: false,
                    surroundings: Surroundings::of(sources),
                    ..self.file(source)
                };
                sources.iter().map(file).collect()
            }
            None => self.files_in_force(simulation),
        };
        self.rules = Arc::new(Rules { model: self.model, changes: self.changes, files, unsaved });
    }

    fn file(&self, given: &Source) -> RulesFile {
        RulesFile {
            in_force: given.clone(),
            given: given.clone(),
            stored: self.find(given.name()).map_or(given, |stored| &stored.source).clone(),
            is_on_disk: self.is_on_disk(given.name()),
            is_lost: self.find(given.name()).is_some_and(|stored| stored.is_lost),
            has_started: true,
            typed_before: 0,
            surroundings: Surroundings::default(),
        }
    }

    fn files_in_force(&self, simulation: &Simulation) -> Vec<RulesFile> {
        let files_before = self.whole.as_ref().map_or(0, |whole| whole.files_before);
        let parts =
            simulation.parts().iter().filter(|part| !part.is_typed && part.file.source >= files_before);
        let mut given: Vec<&Source> = parts.map(|part| simulation.sources().get(part.file.source)).collect();
        if let Some(whole) = self.whole.as_ref().and_then(|whole| self.find(&whole.name))
            && given.iter().all(|source| source.name() != whole.source.name())
        {
            given.insert(0, &whole.source);
        }
        if given.len() > 1 {
            let file = |given| RulesFile { surroundings: simulation.surroundings(), ..self.file(given) };
            let mut files: Vec<_> = given.into_iter().map(file).collect();
            let in_force = simulation.definitions();
            for (_, line) in typed(simulation).filter(|line| in_force.iter().any(|(_, from)| *from == line.0))
            {
                let home =
                    home_of(line.text(), &files.iter().map(|it| it.in_force.text()).collect::<Vec<_>>());
                let old = &mut files[home].in_force;
                *old = with_data_of(
                    old.rewritten(&with_definitions(old.text(), line.text()), |_, _| true),
                    line,
                );
            }
            return files;
        }
        let mut file = self.file(given.first().copied().unwrap_or(&Source::new(UNTITLED, "")));
        let text = match simulation.parts() {
            [only] if !only.is_typed => simulation.sources().get(only.file.source).text().to_owned(),
            _ => simulation.program_text(),
        };
        file.in_force =
            typed(simulation).map(|line| line.1).fold(file.given.rewritten(&text, |_, _| true), with_data_of);
        file.typed_before = simulation.sources().next();
        vec![file]
    }
}
