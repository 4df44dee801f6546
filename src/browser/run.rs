//! The engine of one model, and what the page has been shown of it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::board;
use super::settings::Settings;
use super::shelf::{self, Transfers};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::board::Board;
use crate::live::draft::Drafts;
use crate::live::transcript::Transcript;
use crate::live::{Audience, Clock, Engine, Launch, Listener, Outlet, Request};
use crate::simulation::Options;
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
    pub drafts: Drafts,
    /// The number of the model whose text the page has.
    pub model: Option<u64>,
    /// It goes back to the page with the text.
    pub ticket: Option<String>,
    pub settings: Settings,
    /// The place of the chart that the pointer is on, and the share of its width.
    pub pointer: Option<(usize, f64)>,
    board: Option<Arc<Board>>,
    transcript: Transcript,
}

impl Run {
    pub(super) fn new(sources: &[Source], seed: u64, page: &Arc<Page>, halt: &Halt) -> Result<Run, Error> {
        let outlet = Arc::new(Outlet::new(Audience::Window, page.clone(), page.clone()));
        let launch = Launch::load(sources, Options { seed, ..Options::default() })?;
        let engine = Engine::new(&launch, outlet.clone(), halt.clone(), &mut Transfers::default())?;
        // The page must drop the lines of the last run.
        outlet.clear_transcript();
        Ok(Run {
            engine,
            outlet,
            drafts: Drafts::new(shelf::with_data),
            model: None,
            ticket: None,
            settings: Settings::default(),
            pointer: None,
            board: None,
            transcript: Transcript::default(),
        })
    }

    /// Gives a new board, also without a request. Tells whether the model is now another.
    pub(super) fn take(&mut self, request: Option<Request>, transfers: &mut Transfers) -> bool {
        let before = matches!(request, Some(Request::Apply(_))).then(|| {
            self.engine.take(None, transfers);
            self.outlet.board()
        });
        if let Some(Request::Set(name, value)) = &request {
            self.settings.choose(name, value);
        }
        self.engine.take(request, transfers);
        let board = self.outlet.board();
        before.iter().for_each(|before| self.settings.follow_edit(before, &board));
        let is_new = self.follow_rules(&board, transfers);
        if let Some(requests) = self.settings.requests(&board) {
            self.engine.take(requests, transfers);
        }
        is_new
    }

    /// Tells the page of another model, or of what typed definitions have made of its text.
    fn follow_rules(&mut self, board: &Board, transfers: &mut Transfers) -> bool {
        if self.drafts.has_followed(&board.rules) {
            return false;
        }
        let texts = |drafts: &Drafts| -> Vec<Json> {
            drafts.all.iter().map(|draft| json!({"name": draft.name(), "text": draft.text()})).collect()
        };
        let before = texts(&self.drafts);
        self.drafts.follow(&board.rules);
        let files = texts(&self.drafts);
        let is_new = self.model.replace(board.rules.model) != Some(board.rules.model);
        if is_new {
            let data = board.rules.files.iter().flat_map(|file| file.in_force.data());
            data.for_each(|(_, data)| transfers.share(data));
            let ticket = self.ticket.take();
            if ticket.is_none() {
                self.settings = Settings::default();
            }
            transfers.tell(
                json!({"kind": "opened", "ticket": ticket, "files": files, "seed": board.seed.to_string()}),
            );
        } else if files != before && !before.is_empty() {
            transfers.tell(json!({"kind": "rewritten", "before": before, "files": files}));
        }
        is_new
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
        self.follow_rules(&board, transfers);
        let mut json = board::board(&board, &self.drafts, self.pointer);
        json["settings"] = json!(self.settings.chosen);
        transfers.tell(json);
        let answer = |board: &Board| board.explanation.as_ref().map(Arc::as_ptr);
        if old.as_deref().map(answer) != Some(answer(&board)) {
            let answer = board.explanation.as_ref().map(|it| board::explanation(it, &self.drafts));
            transfers.tell(json!({"kind": "why", "answer": answer}));
        }
        old.is_some_and(|old| old.marks.len() + board.marks.len() > 0)
    }
}
