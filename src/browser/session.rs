//! Obeys the page's orders.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::order::Order;
use super::run::{Page, Run};
use super::settings::Settings;
use super::shelf::{self, Transfers};
use super::stage::Stage;
use super::{Event, Text, parsed};
use crate::data::{self, Data};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::limits::{FILE_BYTES, spelled};
use crate::live::board::Widget;
use crate::live::{Clock, Destination, Engine, Model, Request, USUAL_PACE};
use crate::simulation::declared_data;
use crate::syntax::{Decoded, Source};
use crate::value::Value;

/// How long a line or a press waits for a `setup` of many rounds, which may have no end.
const PATIENCE: Duration = Duration::from_secs(2);

/// A running model, for the page's worker.
pub struct Session {
    page: Arc<Page>,
    halt: Halt,
    run: Run,
    stage: Stage,
    transfers: Transfers,
    pace: f64,
}

fn seed_of(text: &str) -> Result<u64, Error> {
    let refusal = |_| Error::plain(format!("a seed is a whole number from 0 to {}, not `{text}`", u64::MAX));
    text.trim().parse().map_err(refusal)
}

impl Session {
    /// One with an empty program. When `halt` has struck, the next order should be the reason for it.
    pub fn new(milliseconds: fn() -> f64, halt: Halt) -> Session {
        let page = Arc::new(Page { milliseconds });
        let mut run = Run::new(&[], 0, &page, &halt).expect("the empty program loads");
        // The page is not to take this for a model that was opened.
        run.model = Some(0);
        let (stage, transfers) = Default::default();
        Session { page, halt, run, stage, transfers, pace: USUAL_PACE }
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
        self.transfers.tell(json!({"kind": "due", "wait": wait}));
        std::mem::take(&mut self.transfers.events)
    }

    fn take(&mut self, request: Option<Request>) {
        if matches!(request, Some(Request::Line(..) | Request::Press(_) | Request::Key(_))) {
            self.work(PATIENCE, Engine::is_setting_up);
        }
        if self.run.take(request, &mut self.transfers) {
            self.stage.reset();
        }
    }

    fn obey(&mut self, order: Order, bytes: Vec<u8>) -> Result<Option<Request>, Error> {
        match order {
            Order::Work { time } => self.work(Duration::from_secs_f64(time / 1000.0), |_| true),
            Order::Show => self.show(),
            Order::Open { files, seed, settings, ticket } => {
                let sources: Vec<_> = files.iter().map(Text::source).collect();
                self.run = Run::new(&sources, seed_of(&seed)?, &self.page, &self.halt)?;
                (self.run.settings, self.run.ticket) = (Settings::due(settings), Some(ticket));
                return Ok(Some(Request::Pace(self.pace)));
            }
            Order::File { name } => self.receive(name, bytes)?,
            Order::Data { name } => shelf::keep(Data::decode(&name, &bytes)),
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
            Order::PointAtChart { place, share } => {
                self.run.pointer = share.map(|share| (place, share));
                self.take(None);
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
            Order::Restart { seed } => {
                let seed = seed_of(&seed)?;
                if !self.run.drafts.all.iter().all(|draft| draft.is_applied()) {
                    self.apply();
                }
                Request::Restart(seed)
            }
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

    fn work(&mut self, time: Duration, goes_on: fn(&Engine) -> bool) {
        let (engine, end) = (&mut self.run.engine, self.page.now() + time);
        while goes_on(engine)
            && !self.halt.is_raised()
            && engine.due().is_some_and(|due| due <= self.page.now())
        {
            engine.work();
            if self.page.now() >= end {
                break;
            }
        }
    }

    fn receive(&mut self, name: String, bytes: Vec<u8>) -> Result<(), Error> {
        let is_program = shelf::is_program(&name);
        if is_program && bytes.len() > FILE_BYTES {
            let most = spelled(FILE_BYTES);
            return Err(Error::plain(format!(
                "{name} is too large: a program may have at most {most} bytes"
            )));
        }
        let is_run = shelf::is_run(&name, &bytes);
        let is_text = !is_run && data::is_text(if is_program { "" } else { &name }, &bytes);
        let note = is_text.then(|| Decoded::new(&bytes, None).note(&name, "saving it as UTF-8")).flatten();
        if is_program || is_run {
            self.transfers.given = Some((name.clone(), bytes));
            self.take(Some(Request::Open(Model::Named(name))));
            self.transfers.given = None;
        } else {
            self.receive_data(&name, &bytes)?;
        }
        // It comes last, since opening a model clears the output.
        note.into_iter().for_each(|note| self.run.outlet.remark(Ok(note)));
        Ok(())
    }

    fn receive_data(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        data::check_size(name, bytes.len())?;
        let data = Data::decode(name, bytes);
        // What cannot be read must not take the place of what can.
        data.contents(false)?;
        self.transfers.share(&data);
        let mut declared =
            self.run.drafts.all.iter().flat_map(|draft| declared_data(draft.document.source()));
        let note = if declared.any(|(_, file)| data::last_name(&file) == name) {
            self.apply();
            format!("read {name}")
        } else {
            format!("to use {name}, give it a name in the rules, as in: data mine \"{name}\"")
        };
        self.run.outlet.remark(Ok(note));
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
        let (title, csv, remark) = match board.widgets.get(place) {
            Some(Widget::Chart(chart)) => (&chart.title, chart.csv(), chart.csv_remark()),
            Some(Widget::Histogram { label, bars: Ok(bars) }) => (label, bars.csv(), ""),
            _ => return,
        };
        self.transfers.download(&format!("{title}.csv"), csv);
        self.run.outlet.remark(Ok(format!("saved {title}.csv{remark}")));
    }

    fn show(&mut self) {
        self.stage.is_stale |= self.run.show(&mut self.transfers);
        self.transfers.events.extend(self.stage.paint(&self.run.outlet, &self.run.outlet.board()));
    }
}
