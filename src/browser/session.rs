//! An engine with the page's orders in, and events out.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::shelf::{self, Transfers};
use super::stage::{Gesture, Stage};
use super::{Event, Text, board, parsed};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::limits::{FILE_BYTES, spelled};
use crate::live::board::{Board, Widget};
use crate::live::draft::Drafts;
use crate::live::transcript::Transcript;
use crate::live::{
    Audience, Clock, Destination, Engine, Launch, Listener, Model, Outlet, Request, USUAL_PACE,
};
use crate::simulation::{Options, declared_data};
use crate::syntax::Source;
use crate::value::Value;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Order {
    /// Works for so many milliseconds at most, but finishes a round.
    Work {
        time: f64,
    },
    /// Asks for all that has changed.
    Show,
    /// The ticket comes back with the rules.
    Open {
        files: Vec<Text>,
        seed: String,
        ticket: String,
    },
    /// A program, a saved run or data, with its bytes.
    File {
        name: String,
    },
    /// Data of a model that is about to be opened, with the bytes.
    Data {
        name: String,
    },
    Forget,
    Write {
        file: usize,
        text: String,
    },
    Apply,
    Line {
        line: String,
    },
    Press {
        label: String,
    },
    BreakOff {
        label: String,
    },
    Key {
        key: String,
    },
    Slide {
        name: String,
        value: f64,
    },
    Switch {
        name: String,
        on: bool,
    },
    Choose {
        name: String,
        choice: usize,
    },
    Pause {
        on: bool,
    },
    Step,
    Back,
    GoTo {
        moment: u64,
    },
    GoToStep {
        step: u64,
    },
    /// None for no limit.
    Pace {
        pace: Option<f64>,
    },
    Restart {
        seed: String,
    },
    Stop,
    Note {
        text: String,
    },
    View {
        gesture: Gesture,
    },
    Why {
        variable: Option<String>,
    },
    CloseWhy,
    Edit {
        variable: String,
        code: String,
    },
    CloseInspector,
    Dismiss,
    SavePicture {
        name: String,
    },
    SaveChart {
        place: usize,
    },
}

/// A page has a clock, and no terminal.
struct Page {
    milliseconds: fn() -> f64,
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

/// An engine, and what the page has been shown of it.
struct Run {
    engine: Engine,
    outlet: Arc<Outlet>,
    drafts: Drafts,
    /// The number of the model whose text the page has.
    model: Option<u64>,
    board: Option<Arc<Board>>,
    transcript: Transcript,
}

impl Run {
    fn new(sources: &[Source], seed: u64, page: &Arc<Page>, halt: &Halt) -> Result<Run, Error> {
        let outlet = Arc::new(Outlet::new(Audience::Window, page.clone(), page.clone()));
        let launch = Launch::load(sources, Options { seed, ..Options::default() })?;
        let engine = Engine::new(&launch, outlet.clone(), halt.clone(), &mut Transfers::default())?;
        // The page must drop the lines of the last run.
        outlet.clear_transcript();
        let drafts = Drafts::new(shelf::with_data);
        Ok(Run { engine, outlet, drafts, model: None, board: None, transcript: Transcript::default() })
    }
}

/// A running model, for the page's worker.
pub struct Session {
    page: Arc<Page>,
    halt: Halt,
    run: Run,
    stage: Stage,
    transfers: Transfers,
    pace: f64,
    ticket: Option<String>,
}

fn seed_of(text: &str) -> Result<u64, Error> {
    let refusal = |_| Error::plain(format!("a seed is a whole number from 0 to {}, not `{text}`", u64::MAX));
    text.trim().parse().map_err(refusal)
}

impl Session {
    /// One with an empty program. When `halt` has struck, the next order should be the reason for it.
    pub fn new(milliseconds: fn() -> f64, halt: Halt) -> Session {
        let page = Arc::new(Page { milliseconds });
        let empty = Run::new(&[], 0, &page, &halt).expect("the empty program loads");
        // The page is not to take this for a model that was opened.
        let run = Run { model: Some(0), ..empty };
        let (stage, transfers) = Default::default();
        Session { page, halt, run, stage, transfers, pace: USUAL_PACE, ticket: None }
    }

    /// Obeys an order, which may come with the bytes of a file. The last event tells when work is next due.
    pub fn answer(&mut self, json: &[u8], bytes: Vec<u8>) -> Vec<Event> {
        self.halt.lower();
        match self.obey(parsed(json), bytes) {
            Ok(None) => {}
            Ok(request) => self.take(request),
            Err(error) => self.run.outlet.remark(Err(error)),
        }
        let wait =
            self.run.engine.due().map(|due| due.saturating_sub(self.page.now()).as_secs_f64() * 1000.0);
        self.tell(json!({"kind": "due", "wait": wait}));
        std::mem::take(&mut self.transfers.events)
    }

    fn tell(&mut self, json: Json) {
        self.transfers.events.push(Event::new(json));
    }

    /// Also without a request, this gives a new board.
    fn take(&mut self, request: Option<Request>) {
        self.run.engine.take(request, &mut self.transfers);
        self.follow_rules();
    }

    fn obey(&mut self, order: Order, bytes: Vec<u8>) -> Result<Option<Request>, Error> {
        match order {
            Order::Work { time } => self.work(Duration::from_secs_f64(time / 1000.0)),
            Order::Show => self.show(),
            Order::Open { files, seed, ticket } => self.open(&files, seed_of(&seed)?, ticket)?,
            Order::File { name } => self.receive(name, bytes)?,
            Order::Data { name } => shelf::keep(shelf::decoded(&name, bytes)?),
            Order::Forget => shelf::clear(),
            Order::Write { file, text } => {
                self.run.drafts.all.get_mut(file).into_iter().for_each(|draft| draft.edit(&text));
                self.take(None);
            }
            Order::Apply => self.apply(),
            Order::Note { text } => self.run.outlet.remark(Ok(text)),
            Order::View { gesture } => return Ok(self.stage.obey(gesture, &self.run.outlet)),
            Order::SavePicture { name } => {
                self.stage.png().transpose()?.into_iter().for_each(|png| self.transfers.download(&name, png));
            }
            Order::SaveChart { place } => self.save_chart(place),
            other => return self.request(other),
        }
        Ok(None)
    }

    /// For the orders that are the engine's own.
    fn request(&mut self, order: Order) -> Result<Option<Request>, Error> {
        Ok(Some(match order {
            Order::Line { line } => Request::Line(line, None),
            Order::Press { label } => Request::Press(label),
            Order::BreakOff { label } => Request::BreakOff(label),
            Order::Key { key } => Request::Key(key),
            Order::Slide { name, value } => Request::Set(name, value.into()),
            Order::Switch { name, on } => Request::Set(name, on.into()),
            Order::Choose { name, choice } => {
                return Ok(self.choice(&name, choice).map(|value| Request::Set(name, value)));
            }
            Order::Pause { on } => Request::Pause(on),
            Order::Step => Request::Step,
            Order::Back => Request::GoTo(Destination::Back(1)),
            Order::GoTo { moment } => Request::GoTo(Destination::Moment(moment)),
            Order::GoToStep { step } => Request::GoTo(Destination::Step(step)),
            Order::Pace { pace } => {
                self.pace = pace.unwrap_or(f64::INFINITY);
                Request::Pace(self.pace)
            }
            Order::Restart { seed } => Request::Restart(seed_of(&seed)?),
            Order::Stop => Request::StopAll,
            Order::Why { variable } => Request::Why(variable),
            Order::CloseWhy => Request::CloseWhy,
            Order::Edit { variable, code } => Request::Edit { variable, code },
            Order::CloseInspector => Request::Inspect(None),
            Order::Dismiss => Request::DismissAlert,
            _ => return Ok(None),
        }))
    }

    fn choice(&self, chooser: &str, choice: usize) -> Option<Value> {
        self.run.outlet.board().widgets.iter().find_map(|widget| match widget {
            Widget::Chooser { name, choices, .. } if name == chooser => choices.get(choice).cloned(),
            _ => None,
        })
    }

    fn work(&mut self, time: Duration) {
        let end = self.page.now() + time;
        while !self.halt.is_raised() && self.run.engine.due().is_some_and(|due| due <= self.page.now()) {
            self.run.engine.work();
            if self.page.now() >= end {
                break;
            }
        }
    }

    fn open(&mut self, files: &[Text], seed: u64, ticket: String) -> Result<(), Error> {
        let sources: Vec<_> = files.iter().map(Text::source).collect();
        self.run = Run::new(&sources, seed, &self.page, &self.halt)?;
        self.ticket = Some(ticket);
        self.take(Some(Request::Pace(self.pace)));
        Ok(())
    }

    fn receive(&mut self, name: String, bytes: Vec<u8>) -> Result<(), Error> {
        let is_program = name.to_lowercase().ends_with(".logo");
        if is_program && bytes.len() > FILE_BYTES {
            let most = spelled(FILE_BYTES);
            return Err(Error::plain(format!(
                "{name} is too large: a program may have at most {most} bytes"
            )));
        }
        if is_program || shelf::is_run(&name, &bytes) {
            self.transfers.given = Some((name.clone(), bytes));
            self.take(Some(Request::Open(Model::Named(name))));
            self.transfers.given = None;
            return Ok(());
        }
        self.transfers.share(&shelf::decoded(&name, bytes)?);
        let mut declared =
            self.run.drafts.all.iter().flat_map(|draft| declared_data(draft.document.source()));
        if declared.any(|(_, file)| shelf::last_name(&file) == name) {
            self.apply();
            self.run.outlet.remark(Ok(format!("read {name}")));
        } else {
            self.run
                .outlet
                .remark(Ok(format!("to use {name}, declare it in the rules: data table \"{name}\"")));
        }
        Ok(())
    }

    /// Each file gets its data afresh, since they may have been given again.
    fn apply(&mut self) {
        let requests: Vec<_> = self.run.drafts.all.iter().map(|draft| draft.apply()).collect();
        for mut request in requests {
            if let Request::Apply(rules) = &mut request {
                rules.source = shelf::with_data(Source::new(rules.source.name(), rules.source.text()));
            }
            self.take(Some(request));
        }
    }

    fn save_chart(&mut self, place: usize) {
        let board = self.run.outlet.board();
        let (title, csv) = match board.widgets.get(place) {
            Some(Widget::Chart(chart)) => (&chart.title, chart.csv()),
            Some(Widget::Histogram { label, bars: Ok(bars) }) => (label, bars.csv()),
            _ => return,
        };
        self.transfers.download(&format!("{title}.csv"), csv);
    }

    /// Tells the page of another model, or of what typed definitions have made of its text.
    fn follow_rules(&mut self) {
        let board = self.run.outlet.board();
        let texts = |drafts: &Drafts| -> Json {
            drafts.all.iter().map(|draft| json!({"name": draft.name(), "text": draft.text()})).collect()
        };
        let before = texts(&self.run.drafts);
        self.run.drafts.follow(&board.rules);
        let files = texts(&self.run.drafts);
        if self.run.model.replace(board.rules.model) != Some(board.rules.model) {
            self.stage.reset();
            let data = board.rules.files.iter().flat_map(|file| file.in_force.data());
            data.for_each(|(_, data)| self.transfers.share(data));
            let ticket = self.ticket.take();
            self.tell(
                json!({"kind": "opened", "ticket": ticket, "files": files, "seed": board.seed.to_string()}),
            );
        } else if files != before && before != json!([]) {
            self.tell(json!({"kind": "rewritten", "before": before, "files": files}));
        }
    }

    fn show(&mut self) {
        let board = self.run.outlet.board();
        let old = self.run.board.replace(board.clone());
        if !old.as_ref().is_some_and(|old| Arc::ptr_eq(old, &board)) {
            if old.as_ref().is_some_and(|old| !Arc::ptr_eq(&old.rules, &board.rules)) {
                self.follow_rules();
            }
            self.tell(board::board(&board, &self.run.drafts));
            let answer = |board: &Board| board.explanation.as_ref().map(Arc::as_ptr);
            if old.as_deref().map(answer) != Some(answer(&board)) {
                let answer = board.explanation.as_ref().map(|it| board::explanation(it, &self.run.drafts));
                self.tell(json!({"kind": "why", "answer": answer}));
            }
            self.stage.is_stale |= old.is_some_and(|old| old.marks.len() + board.marks.len() > 0);
        }
        let version = self.run.transcript.version;
        self.run.outlet.update(&mut self.run.transcript);
        if self.run.transcript.version != version {
            self.tell(board::transcript(&self.run.transcript));
        }
        self.transfers.events.extend(self.stage.paint(&self.run.outlet, &board));
    }
}
