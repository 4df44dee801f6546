//! Obeys the page's orders.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::order::Order;
use super::run::{Page, Run};
use super::shelf::{self, Transfers};
use super::stage::Stage;
use super::{Event, parsed};
use crate::data::{self, Data};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::document::seed_of;
use crate::live::view::ControlView;
use crate::live::{Clock, Destination, Engine, Model, Request, is_model};
use crate::simulation::declared_data;
use crate::syntax::Decoded;

/// How long a line or a press waits for a `setup` of many rounds, which may have no end.
const PATIENCE: Duration = Duration::from_secs(2);

/// A running model, for the page's worker.
pub struct Session {
    page: Arc<Page>,
    halt: Halt,
    run: Run,
    stage: Stage,
    transfers: Transfers,
    /// The files that wait for [`Order::Receive`], by name.
    brought: Vec<(String, Vec<u8>)>,
}

impl Session {
    /// One with an empty program. When `halt` has struck, the next order should be the reason for it.
    pub fn new(milliseconds: fn() -> f64, halt: Halt) -> Session {
        let page = Arc::new(Page { milliseconds });
        let run = Run::new(&page, &halt).expect("the empty program loads");
        let (stage, transfers) = Default::default();
        Session { page, halt, run, stage, transfers, brought: Vec::new() }
    }

    /// Obeys an order, which may come with the bytes of a file. The last event tells when work is next due.
    pub fn answer(&mut self, json: &[u8], bytes: Vec<u8>) -> Vec<Event> {
        self.halt.lower();
        match self.obey(parsed(json), bytes) {
            Ok(None) => {}
            Ok(request) => _ = self.take(request),
            Err(error) => self.run.outlet.remark(Err(error)),
        }
        let wait =
            self.run.engine.due().map(|due| due.saturating_sub(self.page.now()).as_secs_f64() * 1000.0);
        self.transfers.tell(json!({"kind": "due", "wait": wait}));
        std::mem::take(&mut self.transfers.events)
    }

    /// Tells whether the model is now another.
    fn take(&mut self, request: Option<Request>) -> bool {
        if matches!(request, Some(Request::Line(..) | Request::Press(_) | Request::Key(_))) {
            self.work(PATIENCE, Engine::is_setting_up);
        }
        let is_new = self.run.take(request, &mut self.transfers);
        if is_new {
            self.stage.reset();
        }
        is_new
    }

    fn obey(&mut self, order: Order, bytes: Vec<u8>) -> Result<Option<Request>, Error> {
        match order {
            Order::Work { time } => self.work(Duration::from_secs_f64(time / 1000.0), |_| true),
            Order::Show => self.show(),
            Order::Sync => {
                self.take(None);
                self.show();
                self.transfers.tell(json!({"kind": "synced"}));
            }
            Order::Open { document, ticket } => {
                self.run.ticket = Some(ticket);
                return Ok(Some(Request::Open(Model::Document(document))));
            }
            Order::File { name } => self.brought.push((name, bytes)),
            Order::Receive => self.receive(),
            Order::Data { name } => shelf::keep(&name, Data::decode(&name, &bytes)),
            Order::Forget => drop(shelf::replace(Default::default())),
            Order::Write { file, text, typed } => {
                self.run.write(file, text, typed);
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
            Order::Fill { name, text } => Request::Set(name, text.as_str().into()),
            Order::Choose { name, choice } => Request::Choose(name, choice),
            Order::Pause { on } => Request::Pause(on),
            Order::Step => Request::Step,
            Order::Back => Request::GoTo(Destination::Back(1)),
            Order::GoTo { moment } => Request::GoTo(Destination::Moment(moment)),
            Order::GoToStep { place, share } => {
                let board = self.run.outlet.board();
                let step = board.controls.get(place).and_then(|control| control.chart()?.step_at(share));
                return Ok(step.map(|step| Request::GoTo(Destination::Step(step))));
            }
            Order::Pace { pace } => Request::Pace(pace.unwrap_or(f64::INFINITY)),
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

    /// A model gets the tables that came with it, and none of the last model's.
    fn receive(&mut self) {
        let brought = std::mem::take(&mut self.brought);
        let guesses: Vec<_> = brought.iter().filter_map(|(name, bytes)| encoding_note(name, bytes)).collect();
        let (models, tables): (Vec<_>, Vec<_>) =
            brought.into_iter().partition(|(name, bytes)| is_model(name, bytes));
        let tables: Vec<_> = tables.iter().map(|(name, bytes)| table(name, bytes)).collect();
        let is_for_open_model = models.is_empty();
        for model in models {
            // Tables that were given to an empty page were given for the model to come.
            let is_blank = self.run.outlet.drafts().all.iter().all(|draft| draft.text().is_empty());
            let old = shelf::replace(if is_blank { shelf::all() } else { Default::default() });
            tables.iter().flatten().for_each(|data| shelf::keep(data.file(), data.clone()));
            let request = Request::Open(Model::Named(model.0.clone()));
            self.transfers.given = Some(model);
            if !self.take(Some(request)) {
                shelf::replace(old);
            }
            self.transfers.given = None;
        }
        // These come last, since opening a model clears the output.
        let mut is_needed = false;
        for table in tables {
            match table.and_then(|data| if is_for_open_model { self.keep_table(&data) } else { Ok(false) }) {
                Ok(is_declared) => is_needed |= is_declared,
                Err(error) => self.run.outlet.remark(Err(error)),
            }
        }
        if is_needed {
            self.apply();
        }
        guesses.into_iter().for_each(|note| self.run.outlet.remark(Ok(note)));
    }

    /// Tells whether the rules declare it.
    fn keep_table(&mut self, data: &Data) -> Result<bool, Error> {
        let name = data.file();
        let declared: Vec<_> = self
            .run
            .outlet
            .drafts()
            .all
            .iter()
            .flat_map(|draft| declared_data(draft.document.source()))
            .collect();
        shelf::check_distinct(name, declared.iter().map(|(_, file)| file))?;
        let kept_as = shelf::namesake(name).unwrap_or_else(|| name.to_owned());
        shelf::keep(&kept_as, data.clone());
        self.transfers.share(&kept_as, data, true);
        let is_declared = declared.iter().any(|(_, file)| data::last_name(file) == name);
        self.run.outlet.remark(Ok(match is_declared {
            true => format!("read {name}"),
            false => format!("to use {name}, give it a name in the rules, as in: data mine \"{name}\""),
        }));
        Ok(is_declared)
    }

    fn apply(&mut self) {
        let requests: Vec<_> = self.run.outlet.drafts().all.iter().map(|draft| draft.apply()).collect();
        requests.into_iter().for_each(|request| _ = self.take(Some(request)));
    }

    fn save_chart(&mut self, place: usize) {
        let board = self.run.outlet.board();
        let Some(chart) = board.controls.get(place).and_then(ControlView::chart) else { return };
        let (title, csv, remark) = (&chart.data.title, chart.data.csv(), chart.data.csv_remark());
        self.transfers.download(&format!("{title}.csv"), csv);
        self.run.outlet.remark(Ok(format!("saved {title}.csv{remark}")));
    }

    fn show(&mut self) {
        self.stage.is_stale |= self.run.show(&mut self.transfers);
        self.transfers.events.extend(self.stage.paint(&self.run.outlet, &self.run.outlet.board()));
    }
}

/// What cannot be read must not take the place of what can.
fn table(name: &str, bytes: &[u8]) -> Result<Data, Error> {
    data::check_size(name, bytes.len())?;
    let data = Data::decode(name, bytes);
    data.contents(false)?;
    Ok(data)
}

fn encoding_note(name: &str, bytes: &[u8]) -> Option<String> {
    let is_text = !crate::saved::is_run(name, bytes)
        && data::is_text(if is_model(name, bytes) { "" } else { name }, bytes);
    is_text.then(|| Decoded::new(bytes, None).note(name, "saving it as UTF-8")).flatten()
}
