//! What a page has in place of a disk: the files that it was given, and those that it is to hand out.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::json;

use super::Event;
use crate::bundled;
use crate::data::{Data, last_name};
use crate::diagnostic::{Error, Message};
use crate::live::{Files, Saved};
use crate::simulation::declared_data;
use crate::syntax::Source;

thread_local! {
    /// By their last names, since a browser tells no file's folder.
    static DATA: RefCell<BTreeMap<String, Data>> = RefCell::default();
}

pub(super) fn keep(data: Data) {
    DATA.with_borrow_mut(|shelf| shelf.insert(last_name(data.file()).to_owned(), data));
}

pub(super) fn clear() {
    DATA.take();
}

pub(super) fn with_data(source: Source) -> Source {
    let model = bundled::find(source.name());
    declared_data(&source).into_iter().fold(source, |source, (name, file)| {
        let of_model = || {
            let table = model?.tables().find(|table| table.file == file)?;
            Some(Data::new(&file, table.text.into()))
        };
        match DATA.with_borrow(|shelf| shelf.get(last_name(&file)).cloned()).or_else(of_model) {
            Some(data) => source.holding(&name, data),
            None => {
                let cause = Message::new(format!("the page has not been given {file}"));
                source.lacking(&name, cause.hint("drop it on the page, or choose it with Open"))
            }
        }
    })
}

#[derive(Default)]
pub(super) struct Transfers {
    /// The program or saved run that was last given, by name.
    pub given: Option<(String, Vec<u8>)>,
    pub events: Vec<Event>,
}

impl Transfers {
    pub(super) fn tell(&mut self, json: serde_json::Value) {
        self.events.push(Event::new(json));
    }

    pub(super) fn download(&mut self, name: &str, bytes: Vec<u8>) {
        self.events.push(Event::carrying(json!({"kind": "download", "name": name}), bytes));
    }

    /// Has the page keep it too, for its editor and for the next visit.
    pub(super) fn share(&mut self, data: &Data) {
        let json = json!({"kind": "data", "name": last_name(data.file())});
        self.events.push(Event::carrying(json, data.bytes().to_vec()));
        keep(data.clone());
    }

    fn bytes_of(&self, name: &str) -> Option<&[u8]> {
        self.given.as_ref().filter(|given| given.0 == name).map(|given| given.1.as_slice())
    }
}

impl Files for Transfers {
    fn read(&self, name: &str) -> Result<Source, Error> {
        let source = match (self.bytes_of(name), bundled::find(name)) {
            (Some(bytes), _) => Source::decode(name, bytes)?,
            (None, Some(model)) => Source::new(model.name, model.text),
            (None, None) => {
                let error = Error::plain(format!("a page cannot read {name} by its name"));
                return Err(error.with_hint("drop it on the page, or choose it with Open"));
            }
        };
        Ok(with_data(source))
    }

    fn with_data(&self, line: Source) -> Source {
        with_data(line)
    }

    fn read_run(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.bytes_of(name).filter(|bytes| is_run(name, bytes)).map(Vec::from))
    }

    fn watch(&mut self, _source: &Source) -> bool {
        false
    }

    fn save(&mut self, name: &str, text: &str, _replaces: Option<&str>) -> Result<Saved, Error> {
        self.download(name, text.into());
        Ok(Saved { source: with_data(Source::new(name, text)), backup: None })
    }

    fn save_run(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.download(name, bytes.into());
        Ok(())
    }
}

pub(super) fn is_run(name: &str, bytes: &[u8]) -> bool {
    bytes.starts_with(crate::saved::MAGIC) || crate::saved::has_its_ending(name)
}

/// Notepad adds `.txt` to a name unless it is told not to.
pub(super) fn is_program(name: &str) -> bool {
    [".logo", ".logo.txt"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}
