//! A typed line: one of the prompt's own words, or else Logo.

use super::draft::Draft;
use super::opening::Model;
use super::platform::{Audience, Files};
use super::prompt_words::{Action, INTRODUCTION, PROMPT_WORDS, PromptWord, explain_prompt_word};
use super::request::{Destination, Waiter};
use super::runner::Runner;
use super::transcript::Kind;
use crate::diagnostic::Error;
use crate::host::Host;
use crate::simulation::{Input, JobId};
use crate::syntax::{DefinitionKind, PieceKind, Source, pieces};

const DRAWING_ROOM: &str = "resize-world 601 451";
const FIRST_TURTLE: &str = "create-and-do 1 [setsize screen-height / 25  setc lime  setpen-size 2  pd]";

/// A line that is being obeyed.
pub(super) struct TypedLine<'a> {
    pub runner: &'a mut Runner,
    pub files: &'a mut dyn Files,
    /// Handed on if the work outlasts [`TypedLine::obey`].
    pub waiter: Waiter,
}

fn whole_number(word: &str, text: &str) -> Result<u64, Error> {
    let whole = text.parse::<f64>().ok().filter(|count| *count >= 0.0 && count.fract() == 0.0);
    whole.map(|count| count as u64).ok_or_else(|| {
        Error::plain(format!("`{word}` needs a whole number, not `{text}`"))
            .with_hint(format!("write {word} 100"))
    })
}

impl TypedLine<'_> {
    pub(super) fn obey(mut self, line: &str) {
        self.runner.outlet.record(Kind::Typed, line);
        self.runner.lines += 1;
        let outcome = match self.prompt_word(line) {
            Some((word, input)) => word.check(&input).and_then(|()| self.act(word.action, &input)),
            None => self.submit(line),
        };
        match outcome {
            Err(error) if error.is_halt() => self.runner.is_halt_spent = true,
            Err(error) => self.runner.outlet.error(&error, self.waiter.is_some()),
            Ok(()) => {}
        }
    }

    /// The prompt's word that a line begins with, and its input. A program's own word of the same name
    /// wins, unless the line begins with a slash.
    fn prompt_word(&self, line: &str) -> Option<(&'static PromptWord, String)> {
        let mut pieces = pieces(line).into_iter().filter(|piece| piece.kind != PieceKind::Comment);
        let first = pieces.next()?.range;
        let input = &line[first.end..pieces.next_back().map_or(first.end, |last| last.range.end)];
        let first = line[first].to_lowercase();
        let word = PROMPT_WORDS.iter().find(|word| word.name == first.strip_prefix('/').unwrap_or(&first))?;
        if self.runner.simulation.vocabulary().describe(&first).is_some() {
            return None;
        }
        Some((word, input.trim().trim_matches(['"', '“', '”']).to_owned()))
    }

    fn act(&mut self, action: Action, input: &str) -> Result<(), Error> {
        match action {
            Action::Help => self.help(input)?,
            Action::Open if self.may_lose_work("open", input) => self.open(input)?,
            Action::Quit if self.may_lose_work("quit", input) => self.quit(),
            Action::Open | Action::Quit => {}
            Action::Load => self.load(input)?,
            Action::Save if crate::saved::has_its_ending(input) => self.save_run(input)?,
            Action::Why => self.why(input)?,
            Action::Save => self.save(input)?,
            Action::Steps => self.steps(input)?,
            Action::Back => self.back(input)?,
            Action::PauseWhen => self.pause_when(input)?,
            Action::Inspect => self.inspect(input)?,
            Action::Press => self.press(input)?,
            Action::Pause => self.runner.pause(),
            Action::Resume if self.runner.has_window() => self.runner.resume(),
            Action::Resume => {
                let error = Error::plain("without a window, the model runs only when you tell it to");
                return Err(error.with_hint("write steps 100"));
            }
        }
        Ok(())
    }

    fn note(&self, text: &str) {
        self.runner.outlet.note(text, self.waiter.is_some());
    }

    /// Asks first, and takes the same line again for a yes. Nobody is there to ask in a pipe.
    fn may_lose_work(&mut self, word: &str, input: &str) -> bool {
        let runner = &mut *self.runner;
        let unsaved = runner.unsaved().join(", ");
        let line = format!("{word} {input}");
        let is_repeated =
            runner.doubted.replace((runner.lines, line.clone())) == Some((runner.lines - 1, line));
        let has_draft = runner.outlet.drafts().all.iter().any(Draft::is_unsaved);
        let advice = match has_draft {
            _ if is_repeated || runner.outlet.audience == Audience::Pipe => return true,
            _ if runner.waiting.names().next().is_some() => {
                format!("{unsaved}. Define the missing words and save \"FILE\"")
            }
            _ if !unsaved.is_empty() => format!("{unsaved}. Keep it with save \"FILE\""),
            true => "the Rules pane. Keep it with save \"FILE\"".to_owned(),
            false => return true,
        };
        self.note(&format!("not saved: {advice}, or {word} again to lose it"));
        false
    }

    fn quit(&mut self) {
        // A script has had its last chance to define what is missing.
        if self.runner.outlet.audience == Audience::Pipe {
            self.runner.waiting.errors().for_each(|error| self.runner.outlet.error(error, true));
        }
        self.runner.outlet.close();
    }

    fn open(&mut self, name: &str) -> Result<(), Error> {
        let launch = Model::Named(name.into()).launch(self.runner.simulation.options(), self.files)?;
        launch.check()?;
        self.runner.launch(&launch, self.files);
        self.note(&format!("opened {name}"));
        self.runner.await_setup(self.waiter.take());
        Ok(())
    }

    fn submit(&mut self, line: &str) -> Result<(), Error> {
        let source = self.files.with_data(Source::new("prompt", line));
        if let Some(names) = self.runner.simulation.only_defines(&source) {
            self.runner.waiting.add(names, line);
            self.define_waiting();
            return Ok(());
        }
        let simulation = &mut self.runner.simulation;
        if simulation.has_future() && simulation.look(source.clone())? {
            return Ok(());
        }
        let parts = simulation.parts().len();
        let applied = simulation.apply(Input::Line(source.clone()));
        let mut applied = applied.map_err(|error| self.runner.waiting.explain(error))?;
        if let Some(job) = applied.job.filter(|&job| self.wants_first_turtle(job, line)) {
            self.runner.simulation.tell(Input::End(job));
            self.make_first_turtle()?;
            applied = self.runner.simulation.apply(Input::Line(source.clone()))?;
        }
        self.warn_about(&source);
        let simulation = &self.runner.simulation;
        if simulation.ticks() > 0
            && line.trim().strip_prefix("back ").is_some_and(|rest| rest.parse::<u64>().is_ok())
        {
            self.note(&format!("that is a command for turtles; to go back in time, write /{}", line.trim()));
        } else if applied.job.is_some_and(|job| simulation.asks_nobody(job)) {
            self.note("there are no turtles to do that; `crt 10` makes some");
        }
        if !applied.defined.is_empty() {
            self.note(&format!("defined {}", applied.defined.join(", ")));
            self.runner.filing.just_typed = Some(line.to_owned());
            self.runner.program_changed();
        } else if simulation.parts().len() > parts {
            // It was a comment, which the text keeps.
            self.runner.filing.just_typed = Some(line.to_owned());
            self.runner.filing.changes += 1;
            self.runner.show_program();
        }
        self.runner.add_typed(applied.job, self.waiter.take());
        Ok(())
    }

    /// Whether a person has told a turtle to do something, where there is none and no model that would make one.
    fn wants_first_turtle(&self, job: JobId, line: &str) -> bool {
        let simulation = &self.runner.simulation;
        let has_model = !simulation.controls().is_empty() || self.runner.filing.unstarted.is_some();
        let is_attended = self.runner.outlet.audience != Audience::Pipe;
        is_attended && !has_model && !line.trim_start().starts_with("ask") && simulation.asks_nobody(job)
    }

    /// It gets room too, unless the world has a declared size or holds anything that resizing would lose.
    fn make_first_turtle(&mut self) -> Result<(), Error> {
        let simulation = &mut self.runner.simulation;
        let is_bare = simulation
            .parts()
            .iter()
            .flat_map(|part| &part.file.definitions)
            .all(|definition| matches!(definition.kind, DefinitionKind::Procedure { .. }));
        let scene = simulation.scene();
        let is_usual = simulation.options().world.is_none() && scene.patches.iter().all(|rgb| *rgb == [0; 3]);
        if is_bare && is_usual {
            simulation.run_source(Source::new("prompt", DRAWING_ROOM))?;
        }
        simulation.run_source(Source::new("prompt", FIRST_TURTLE))?;
        self.note("made a turtle, with its pen down; `cs` wipes its drawing");
        Ok(())
    }

    /// Nobody reads warnings in a pipe, and finding them takes a reading of the whole program.
    fn warn_about(&self, line: &Source) {
        if self.runner.outlet.audience != Audience::Pipe {
            let warnings = self.runner.simulation.warnings_about(line);
            warnings.into_iter().for_each(|warning| self.runner.outlet.warn(warning, self.waiter.is_some()));
        }
    }

    /// Defines as much as can be of what has been typed, and says what has to wait.
    fn define_waiting(&mut self) {
        let Runner { waiting, simulation, filing, .. } = &mut *self.runner;
        let outcome = waiting.define(|text| {
            let applied = simulation.apply(Input::Line(self.files.with_data(Source::new("prompt", text))))?;
            filing.just_typed = Some(text.to_owned());
            Ok(applied.defined)
        });
        outcome.errors.iter().for_each(|error| self.runner.outlet.error(error, self.waiter.is_some()));
        if outcome.defined.is_empty() {
            self.runner.show_program();
        } else {
            self.note(&format!("defined {}", outcome.defined.join(", ")));
            let text = self.runner.filing.just_typed.as_deref().unwrap_or_default();
            self.warn_about(&self.files.with_data(Source::new("prompt", text)));
            self.runner.program_changed();
        }
        self.runner.waiting.summary().inspect(|summary| self.note(summary));
    }

    fn help(&self, topic: &str) -> Result<(), Error> {
        let vocabulary = self.runner.simulation.vocabulary();
        let page = if topic.is_empty() {
            let in_columns = self.waiter.is_some();
            let words: String = PROMPT_WORDS.iter().map(|word| word.explanation(in_columns)).collect();
            format!("{INTRODUCTION}\n{words}")
        } else if let Some(help) = vocabulary.describe(topic) {
            let own = self.runner.simulation.surroundings().own_lines(&vocabulary, topic);
            format!("{}\n{}", help.trim_end(), own.map_or(String::new(), |own| format!("\n{own}\n")))
        } else if let Some(explanation) = explain_prompt_word(topic) {
            explanation
        } else {
            let near = vocabulary.nearest(topic).map(|near| format!("did you mean `{near}`?"));
            let hint = near.unwrap_or_else(|| "`starling doc` lists all words".into());
            return Err(Error::plain(format!("there is no word `{topic}`")).with_hint(hint));
        };
        match self.waiter {
            Some(_) => self.runner.outlet.print(&page),
            None => self.note(&page),
        }
        Ok(())
    }

    fn load(&mut self, file: &str) -> Result<(), Error> {
        let source = self.files.read(file)?;
        let simulation = &mut self.runner.simulation;
        let mut replaced = simulation.definitions();
        replaced.retain(|&(_, from)| simulation.sources().get(from).name() != source.name());
        let job = simulation.apply(Input::Load(source.clone()))?.job;
        let kept = simulation.definitions();
        let mut replaced: Vec<_> =
            replaced.into_iter().filter(|old| !kept.contains(old)).map(|old| old.0).collect();
        replaced.sort();
        replaced.dedup();
        let is_unstarted = simulation.ticks() == 0 && simulation.vocabulary().describe("setup").is_some();
        let advice = if is_unstarted { "; type setup to start it" } else { "" };
        let replaced = match replaced.join(", ") {
            names if names.is_empty() => names,
            names => format!(", which replaces {names} (`open` replaces the whole model)"),
        };
        self.note(&format!("loaded {}{replaced}{advice}", source.name()));
        self.runner.filing.store(&source, self.files.watch(&source));
        self.runner.program_changed();
        self.runner.add_typed(job, self.waiter.take());
        Ok(())
    }

    fn save(&mut self, file: &str) -> Result<(), Error> {
        let text = match self.runner.has_window() {
            true => self.runner.outlet.drafts().whole_text(),
            false => self.runner.simulation.program_text(),
        };
        let saved = self.files.save(file, &text, None)?;
        match &saved.backup {
            Some(backup) => self.note(&format!("saved {file}; what it held is now in {backup}")),
            None => self.note(&format!("saved {file}")),
        }
        let next = self.runner.next_source();
        self.runner.filing.store_whole(&saved.source, next, next);
        self.runner
            .filing
            .unstarted
            .iter_mut()
            .for_each(|(sources, _)| *sources = vec![saved.source.clone()]);
        self.runner.show_program();
        if let Some(summary) = self.runner.waiting.summary() {
            self.note(&format!("not in it: {summary}"));
        }
        Ok(())
    }

    fn save_run(&mut self, file: &str) -> Result<(), Error> {
        self.runner.sample();
        let mut run = self.runner.run_as_shown(self.files)?;
        // Without a window, the run button waits for the first `steps`.
        if run.ticks() == 0 {
            run.set_run_pressed(true);
        }
        self.files.save_run(file, &run.save(&self.runner.gauges.charts(&self.runner.simulation))?)?;
        self.runner.filing.store_run(&self.runner.simulation);
        self.runner.show_program();
        self.note(&format!("saved the run at step {} in {file}", run.ticks()));
        Ok(())
    }

    /// The window has a panel for the answer, which is too wide for its pane.
    fn why(&mut self, question: &str) -> Result<(), Error> {
        let answer = self.runner.answer(self.runner.simulation.question(question)?)?;
        self.runner.outlet.print_aloud(&answer.to_string());
        Ok(())
    }

    fn steps(&mut self, count: &str) -> Result<(), Error> {
        self.runner.make_steps(whole_number("steps", count)?, self.waiter.take());
        Ok(())
    }

    fn back(&mut self, count: &str) -> Result<(), Error> {
        let count = whole_number("rewind", count)?;
        let timeline = self.runner.simulation.timeline();
        let most = timeline.present - timeline.first;
        if count > most {
            let error =
                Error::plain(format!("the run can go back at most {most} steps from here, not {count}"));
            return Err(if most > 0 { error.with_hint(format!("write rewind {most}")) } else { error });
        }
        self.runner.go_to(Destination::Back(count))?;
        self.note(&format!("back at step {}", self.runner.simulation.ticks()));
        Ok(())
    }

    fn pause_when(&mut self, block: &str) -> Result<(), Error> {
        let test = block.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or_else(|| {
            Error::plain("`pause-when` needs its test in brackets")
                .with_hint("write pause-when [count-turtles < 10]")
        })?;
        self.runner.pause_when(Some(test.trim()).filter(|test| !test.is_empty()))
    }

    fn inspect(&mut self, who: &str) -> Result<(), Error> {
        let simulation = &self.runner.simulation;
        let subject = simulation.subject(who)?;
        let fields =
            simulation.inspect(subject).ok_or_else(|| Error::plain(format!("{subject} has died")))?;
        let lines: String = fields.iter().map(|field| format!("{}: {}\n", field.name, field.text)).collect();
        self.runner.outlet.print(&lines);
        self.runner.inspect(Some(subject));
        Ok(())
    }

    fn press(&mut self, wanted: &str) -> Result<(), Error> {
        let simulation = &self.runner.simulation;
        let button = simulation.button(wanted).ok_or_else(|| {
            let labels = (0..simulation.controls().len()).filter_map(|control| simulation.label_of(control));
            let labels: Vec<_> = labels.map(|label| format!("\"{label}\"")).collect();
            let known = if labels.is_empty() { "none".to_owned() } else { labels.join(", ") };
            Error::plain(format!("there is no button \"{wanted}\""))
                .with_hint(format!("the program has {known}"))
        })?;
        self.runner.press(button, self.waiter.take());
        Ok(())
    }
}
