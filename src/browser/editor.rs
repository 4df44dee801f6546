//! Answers about a program's text. Places are in UTF-16 units, as JavaScript counts.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Event, manual, parsed, shelf};
use crate::advice::Document;
use crate::advice::document::Surroundings;
use crate::bundled::{MODELS, NEW_MODEL};
use crate::data::Data;
use crate::diagnostic::Mend;
use crate::live::document::Text;
use crate::live::{about, typing};
use crate::syntax::Source;
use crate::upgrade::upgrade;

/// A search of the reference adds this many words that are made from parts, such as queries.
const MOST_WORDS: usize = 8;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Question {
    Models,
    /// Comes with the bytes.
    Data {
        name: String,
    },
    Forget,
    /// The questions with a place are about the file that was last read.
    Read {
        files: Vec<Text>,
        shown: usize,
    },
    Complete {
        at: usize,
    },
    Hover {
        at: usize,
    },
    Indent {
        at: usize,
    },
    Call {
        at: usize,
    },
    /// About a line that is being typed.
    Line {
        line: String,
    },
    /// The files of a model that an older page stored.
    Upgrade {
        files: Vec<Text>,
    },
    /// The colours of a listing in the manual.
    Colors {
        text: String,
    },
    /// A program with the last of the tutorial's listings added.
    Continue {
        program: String,
        listings: Vec<String>,
    },
    /// Runs an example of the reference.
    Example {
        code: String,
    },
    /// The built-in words that begin so, with their help.
    Words {
        prefix: String,
    },
}

/// The analysis behind the page's editor.
pub struct Editor {
    document: Document,
}

impl Default for Editor {
    fn default() -> Editor {
        Editor { document: alone("") }
    }
}

fn source_of(text: &Text) -> Source {
    shelf::with_data(text.source())
}

fn alone(text: &str) -> Document {
    Document::new(Source::new("", text), Surroundings::default(), &shelf::with_data)
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn colors(document: &Document) -> Vec<Json> {
    let (mut byte, mut unit) = (0, 0);
    let mut advance = |to: usize| {
        unit += units(&document.text()[std::mem::replace(&mut byte, to)..to]);
        unit
    };
    let color = |(range, role): (Range<usize>, _)| {
        json!([advance(range.start), advance(range.end), format!("{role:?}").to_lowercase()])
    };
    document.colors().map(color).collect()
}

impl Editor {
    /// Answers a question, which may come with the bytes of a file.
    pub fn answer(&mut self, json: &[u8], bytes: Vec<u8>) -> Event {
        Event::new(match parsed(json) {
            Question::Models => {
                let models = MODELS.iter();
                let models =
                    models.map(|it| json!({"name": it.name, "summary": it.summary(), "text": it.text}));
                json!({"models": models.collect::<Json>(), "blank": NEW_MODEL})
            }
            Question::Data { name } => {
                shelf::keep(&name, Data::new(&name, bytes));
                Json::Null
            }
            Question::Forget => {
                shelf::replace(Default::default());
                Json::Null
            }
            Question::Read { files, shown } => self.read(&files, shown),
            Question::Complete { at } => {
                let (range, offers) = self.document.completions(self.byte(at));
                let offers = offers.iter().map(|offer| json!({"label": offer.word, "detail": offer.inputs}));
                json!({"range": self.range(range), "offers": offers.collect::<Json>()})
            }
            Question::Hover { at } => self.hover(at),
            Question::Indent { at } => json!(self.document.indentation(self.byte(at)).1.chars().count()),
            Question::Call { at } => {
                let call = self.document.call_at(self.byte(at));
                json!(call.map(|call| json!({"name": call.name, "inputs": call.inputs, "due": call.due})))
            }
            Question::Line { line } => {
                let vocabulary = self.document.vocabulary();
                let (start, words) = typing::completions(&line, vocabulary);
                let hint = typing::hint(&line, vocabulary);
                json!({"start": units(&line[..start]), "words": words, "hint": hint, "awaited": typing::awaited(&line)})
            }
            Question::Upgrade { files } => {
                let upgraded = upgrade(&files.iter().map(source_of).collect::<Vec<_>>());
                upgraded
                    .iter()
                    .map(|it| json!({"name": it.name(), "text": it.text(), "isMigrated": true}))
                    .collect()
            }
            Question::Colors { text } => colors(&alone(&text)).into(),
            Question::Continue { program, listings } => manual::continued(&program, &listings).into(),
            Question::Example { code } => return manual::example(&code),
            Question::Words { prefix } => words(&prefix),
        })
    }

    fn read(&mut self, files: &[Text], shown: usize) -> Json {
        let sources: Vec<_> = files.iter().map(source_of).collect();
        let surroundings =
            if sources.len() > 1 { Surroundings::of(&sources) } else { Surroundings::default() };
        self.document = Document::new(sources[shown].clone(), surroundings, &shelf::with_data);
        let problems = self.document.problems().iter().map(|problem| {
            let lines = [&problem.message].into_iter().chain(&problem.notes).chain(&problem.hint);
            let mend = |mend: &Mend| {
                let edits = mend.edits.iter().map(|edit| {
                    let [from, to] = self.range(edit.span.range());
                    json!({"from": from, "to": to, "insert": edit.text})
                });
                json!({"title": mend.title, "edits": edits.collect::<Json>()})
            };
            json!({
                "mends": problem.mends.iter().map(mend).collect::<Json>(),
                "range": self.range(problem.range.clone()),
                "severity": if problem.is_warning { "warning" } else { "error" },
                "message": lines.map(String::as_str).collect::<Vec<_>>().join("\n"),
            })
        });
        let about = about::paragraphs(sources[0].text());
        json!({
            "colors": colors(&self.document),
            "aboutLines": if shown == 0 { about::length(sources[0].text()) } else { 0 },
            "problems": problems.collect::<Json>(),
            "about": about.iter().map(|it| json!({"text": it.text, "isItem": it.is_item})).collect::<Json>(),
        })
    }

    fn hover(&self, at: usize) -> Json {
        let Some((range, help)) = self.document.hover(self.byte(at)) else { return Json::Null };
        json!({"range": self.range(range), "form": help.form, "explanation": help.explanation, "code": help.code})
    }

    fn byte(&self, unit: usize) -> usize {
        let text = self.document.text();
        let mut passed = 0;
        let reached = text.char_indices().find(|(_, character)| {
            passed += character.len_utf16();
            passed > unit
        });
        reached.map_or(text.len(), |(byte, _)| byte)
    }

    fn range(&self, bytes: Range<usize>) -> [usize; 2] {
        let text = self.document.text();
        [bytes.start, bytes.end].map(|byte| units(&text[..text.floor_char_boundary(byte)]))
    }
}

fn words(prefix: &str) -> Json {
    let document = alone("");
    let mut names = document.vocabulary().completions(prefix);
    names.extend(document.help(prefix).map(|_| prefix.to_owned()));
    names.sort_by_key(|name| (name.len(), name.clone()));
    names.dedup();
    let entry = |name: &String| {
        let help = document.help(name)?;
        Some(json!({"name": name, "form": help.form, "explanation": help.explanation, "code": help.code}))
    };
    names.iter().filter_map(entry).take(MOST_WORDS).collect()
}
