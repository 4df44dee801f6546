//! The engine, and what the page has been shown of it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::board;
use super::shelf::{self, Transfers};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::board::Board;
use crate::live::document::{Document, Text};
use crate::live::transcript::Transcript;
use crate::live::{Audience, Clock, Engine, Launch, Listener, Outlet, Request};
use crate::simulation::{Options, declared_data};
use crate::syntax::Source;

/// A page has a clock, and no terminal.
pub(super) struct Page {
    pub milliseconds: fn() -> f64,
}

impl Clock for Page {
    fn now(&self) -> Duration {
        Duration::from_secs_f64((self.milliseconds)() / 1000.0)
    }
}

impl Listener for Page {
    fn print(&self, _text: &str) {}
    fn note(&self, _text: &str) {}
    fn error(&self, _error: &Error) {}
}

pub(super) struct Run {
    pub engine: Engine,
    pub outlet: Arc<Outlet>,
    /// It goes back to the page when the model that it came with has opened.
    pub ticket: Option<String>,
    /// The place of the chart that the pointer is on, and the share of its width.
    pub pointer: Option<(usize, f64)>,
    /// The number of the model whose text the page has.
    model: u64,
    /// The texts that the page has, as far as is known here.
    files: Vec<Text>,
    /// Whether those have changed since the page was told the lines of an answer to `why`.
    have_lines_moved: bool,
    board: Option<Arc<Board>>,
    transcript: Transcript,
}

fn texts(outlet: &Outlet) -> Vec<Text> {
    outlet.drafts().all.iter().map(Text::of).collect()
}

impl Run {
    /// One with an empty program.
    pub(super) fn new(page: &Arc<Page>, halt: &Halt) -> Result<Run, Error> {
        let outlet = Arc::new(Outlet::new(Audience::Window, page.clone(), page.clone(), shelf::with_data));
        let launch = Launch::load(&[], Options::default())?;
        Ok(Run {
            engine: Engine::new(&launch, outlet.clone(), halt.clone(), &mut Transfers::default())?,
            files: texts(&outlet),
            outlet,
            ticket: None,
            pointer: None,
            model: 0,
            have_lines_moved: false,
            board: None,
            transcript: Transcript::default(),
        })
    }

    pub(super) fn write(&mut self, file: usize, text: String, typed_seen: usize) {
        self.outlet.drafts().write(file, &text, typed_seen);
        if let Some(known) = self.files.get_mut(file) {
            *known = Text { name: known.name.clone(), text, is_migrated: false };
        }
        self.have_lines_moved = true;
    }

    /// Gives a new board, also without a request. Tells whether the model is now another.
    pub(super) fn take(&mut self, request: Option<Request>, transfers: &mut Transfers) -> bool {
        self.engine.take(request, transfers);
        let (model, typed) = {
            let drafts = self.outlet.drafts();
            (drafts.rules.model, drafts.typed.len())
        };
        let before = std::mem::replace(&mut self.files, texts(&self.outlet));
        let is_new = std::mem::replace(&mut self.model, model) != model;
        if is_new {
            self.announce(transfers);
        } else if self.files != before {
            self.have_lines_moved = true;
            transfers
                .tell(json!({"kind": "rewritten", "before": before, "files": self.files, "typed": typed}));
        }
        is_new
    }

    /// Tells the page of another model and its tables.
    fn announce(&mut self, transfers: &mut Transfers) {
        let (ticket, file) = (self.ticket.take(), transfers.given.as_ref().map(|given| given.0.clone()));
        let is_typed = ticket.is_none() && file.is_none();
        let known = if ticket.is_some() { shelf::all() } else { Default::default() };
        if is_typed {
            shelf::replace(Default::default());
        }
        // A saved run and a bundled model bring tables of their own.
        for source in self.outlet.drafts().all.iter().map(|draft| &draft.file.in_force) {
            let given = shelf::with_data(Source::new("", source.text()));
            for (name, path) in declared_data(source) {
                if let Some(data) =
                    source.data_named(&name).ok().filter(|&data| given.data_named(&name).ok() != Some(data))
                {
                    shelf::keep(&path, data.clone());
                }
            }
        }
        let document = Document { files: self.files.clone(), tuning: self.engine.tuning() };
        transfers.tell(json!({"kind": "opened", "ticket": ticket, "file": file, "document": document}));
        let tables = shelf::all();
        let unknown = tables.iter().filter(|(name, _)| !known.contains_key(*name));
        unknown.for_each(|(name, data)| transfers.share(name, data, false));
    }

    /// Tells the page what has changed, but for the picture. Reports whether the rings in that may have.
    pub(super) fn show(&mut self, transfers: &mut Transfers) -> bool {
        let version = self.transcript.version;
        self.outlet.update(&mut self.transcript);
        if self.transcript.version != version {
            transfers.tell(board::transcript(&self.transcript));
        }
        let board = self.outlet.board();
        let old = self.board.replace(board.clone());
        if old.as_ref().is_some_and(|old| Arc::ptr_eq(old, &board)) {
            return false;
        }
        let tuning = self.engine.tuning();
        let drafts = self.outlet.drafts();
        transfers.tell(board::board(&board, &tuning, &drafts, self.pointer));
        let answer = |board: &Board| board.explanation.as_ref().map(Arc::as_ptr);
        if std::mem::take(&mut self.have_lines_moved) || old.as_deref().map(answer) != Some(answer(&board)) {
            let answer = board.explanation.as_ref().map(|it| board::explanation(it, &drafts));
            transfers.tell(json!({"kind": "why", "answer": answer}));
        }
        old.is_some_and(|old| old.marks.len() + board.marks.len() > 0)
    }
}
