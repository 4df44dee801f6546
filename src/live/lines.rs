//! A typed line: one of the prompt's own words, or else Logo.

use std::path::Path;
use std::sync::atomic::Ordering;

use super::Waiter;
use super::engine::Engine;
use super::transcript::Kind;
use super::typing::{Piece, pieces};
use crate::app::files;
use crate::diagnostic::Error;
use crate::host::Host;
use crate::program::Control;
use crate::syntax::Source;

/// A word that only a person can use, since a program may reach no file and has no say over its pace.
pub(super) struct PromptWord {
    pub name: &'static str,
    pub input: Option<&'static str>,
    purpose: &'static str,
    /// Takes the waiter if the work goes on after it returns.
    obey: fn(&mut Engine, &str, &mut Waiter) -> Result<(), Error>,
}

const fn word(
    name: &'static str,
    input: Option<&'static str>,
    purpose: &'static str,
    obey: fn(&mut Engine, &str, &mut Waiter) -> Result<(), Error>,
) -> PromptWord {
    PromptWord { name, input, purpose, obey }
}

pub(super) const PROMPT_WORDS: [PromptWord; 8] = [
    word("help", Some("WORD"), "explain a word", Engine::help),
    word("load", Some("\"FILE\""), "add a file to the program", Engine::load),
    word("save", Some("\"FILE\""), "write the program as it now stands", Engine::save),
    word("steps", Some("N"), "advance the run N steps, and pause", Engine::steps),
    word("press", Some("\"LABEL\""), "press one of the program's buttons", Engine::press_labelled),
    word("pause", None, "hold the window's run still", |engine, _, _| engine.hold(true)),
    word("resume", None, "let it go on", |engine, _, _| engine.hold(false)),
    word("quit", None, "leave", |engine, _, _| {
        engine.shared.ended.store(true, Ordering::Relaxed);
        Ok(())
    }),
];

const INTRODUCTION: &str = "\
Type Logo: `crt 10` makes turtles, `fd 5` moves them all, `count-turtles` shows a value.
`to … end` defines a procedure in the living world. Tab completes a word.
";

impl PromptWord {
    fn form(&self) -> String {
        self.input.map_or(self.name.to_owned(), |input| format!("{} {input}", self.name))
    }

    /// The window's pane is too narrow for columns.
    fn explanation(&self, in_columns: bool) -> String {
        let form = if in_columns { format!("  {:<14}", self.form()) } else { format!("{} –", self.form()) };
        format!("{form} {}\n", self.purpose)
    }
}

pub(crate) fn explain_prompt_word(name: &str) -> Option<String> {
    PROMPT_WORDS.iter().find(|word| word.name.eq_ignore_ascii_case(name)).map(|word| word.explanation(false))
}

impl Engine {
    pub(super) fn obey(&mut self, line: &str, mut waiter: Waiter) {
        self.shared.record(Kind::Typed, line);
        let outcome = match self.prompt_word(line) {
            Some((word, input)) if word.name != "help" && input.is_empty() == word.input.is_some() => {
                let inputs = if word.input.is_some() { "one input" } else { "no input" };
                Err(Error::plain(format!("`{}` takes {inputs}", word.name))
                    .with_hint(format!("write {}", word.form())))
            }
            Some((word, input)) => (word.obey)(self, &input, &mut waiter),
            None => self.submit(line, &mut waiter),
        };
        if let Err(error) = outcome {
            self.shared.error(&error, waiter.is_some());
        }
    }

    /// The prompt's word that a line begins with, and its input. A program's own word of the same name
    /// wins, unless the line begins with a slash.
    fn prompt_word(&self, line: &str) -> Option<(&'static PromptWord, String)> {
        let mut pieces = pieces(line.trim()).filter(|(piece, _)| *piece != Piece::Comment);
        let first = pieces.next()?.1.to_lowercase();
        let word = PROMPT_WORDS.iter().find(|word| word.name == first.strip_prefix('/').unwrap_or(&first))?;
        if self.simulation.vocabulary().describe(&first).is_some() {
            return None;
        }
        let input: String = pieces.map(|(_, text)| text).collect();
        Some((word, input.trim().trim_matches(['"', '“', '”']).to_owned()))
    }

    fn submit(&mut self, line: &str, waiter: &mut Waiter) -> Result<(), Error> {
        let edition = self.simulation.edition();
        let submitted = self.simulation.submit("prompt", line)?;
        if !submitted.defined.is_empty() {
            self.shared.note(&format!("defined {}", submitted.defined.join(", ")), waiter.is_some());
        }
        if self.simulation.edition() != edition {
            self.program_changed();
        }
        self.add_typed(submitted.job, waiter.take());
        Ok(())
    }

    fn help(&mut self, topic: &str, waiter: &mut Waiter) -> Result<(), Error> {
        let vocabulary = self.simulation.vocabulary();
        let page = if topic.is_empty() {
            let words: String = PROMPT_WORDS.iter().map(|word| word.explanation(waiter.is_some())).collect();
            format!("{INTRODUCTION}\n{words}")
        } else if let Some(help) = vocabulary.describe(topic) {
            format!("{}\n", help.text.trim_end())
        } else if let Some(explanation) = explain_prompt_word(topic) {
            explanation
        } else {
            let near = vocabulary.nearest(topic).map(|near| format!("did you mean `{near}`?"));
            let hint = near.unwrap_or_else(|| "`starling doc` lists all words".into());
            return Err(Error::plain(format!("there is no word `{topic}`")).with_hint(hint));
        };
        match waiter {
            Some(_) => self.shared.print(&page),
            None => self.shared.note(&page, false),
        }
        Ok(())
    }

    fn load(&mut self, file: &str, waiter: &mut Waiter) -> Result<(), Error> {
        let name = self.watch.name_of(Path::new(file)).unwrap_or(file);
        let source = files::find_source(Path::new(name))?;
        let job = self.simulation.reload(source.clone(), true)?;
        self.watch.add(&source);
        let is_unstarted =
            self.simulation.ticks() == 0 && self.simulation.vocabulary().describe("setup").is_some();
        let advice = if is_unstarted { "; type setup to start it" } else { "" };
        self.shared.note(&format!("loaded {}{advice}", source.name()), waiter.is_some());
        self.program_changed();
        self.add_typed(job, waiter.take());
        Ok(())
    }

    fn save(&mut self, file: &str, waiter: &mut Waiter) -> Result<(), Error> {
        let (path, text) = (Path::new(file), self.simulation.program_text());
        let mut note = format!("saved {file}");
        let ours = path.canonicalize().ok().and_then(|path| self.saved.get(&path)).map(String::as_bytes);
        if let Some(old) =
            path.is_file().then(|| std::fs::read(path).ok()).flatten().filter(|old| Some(&old[..]) != ours)
        {
            // What was there may be someone's only copy.
            files::write_whole(Path::new(&format!("{file}~")), &old)?;
            note += &format!("; what it held is now in {file}~");
        }
        files::write_whole(path, text.as_bytes())?;
        self.saved.extend(path.canonicalize().map(|path| (path, text.clone())));
        if let Some(name) = self.watch.name_of(path) {
            self.watch.add(&Source::new(name, &text));
        }
        self.shared.note(&note, waiter.is_some());
        Ok(())
    }

    fn steps(&mut self, count: &str, waiter: &mut Waiter) -> Result<(), Error> {
        let whole = count.parse::<f64>().ok().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        let count = whole.ok_or_else(|| {
            Error::plain(format!("`steps` needs a whole number, not `{count}`")).with_hint("write steps 100")
        })?;
        self.owe_steps(count as u64, waiter.take());
        Ok(())
    }

    fn press_labelled(&mut self, wanted: &str, waiter: &mut Waiter) -> Result<(), Error> {
        let button = self.button(wanted).ok_or_else(|| {
            let label = |control: &Control| match control {
                Control::Button { label, .. } => Some(format!("\"{label}\"")),
                _ => None,
            };
            let labels: Vec<_> = self.simulation.controls().iter().filter_map(label).collect();
            let known = if labels.is_empty() { "none".to_owned() } else { labels.join(", ") };
            Error::plain(format!("there is no button \"{wanted}\""))
                .with_hint(format!("the program has {known}"))
        })?;
        self.press(button, waiter.take());
        Ok(())
    }

    fn hold(&mut self, still: bool) -> Result<(), Error> {
        if still {
            self.pause();
        } else if self.has_window() {
            self.resume();
        } else {
            return Err(
                Error::plain("without a window the run goes on only when asked").with_hint("write steps 100")
            );
        }
        Ok(())
    }
}
