//! What a page has in place of a disk: the files that it was given, and those that it is to hand out.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::Event;
use crate::bundled;
use crate::data::{Data, last_name};
use crate::diagnostic::{Error, Message};
use crate::limits::{FILE_BYTES, spelled};
use crate::live::{Files, Saved};
use crate::simulation::declared_data;
use crate::syntax::Source;

/// The tables of the open model, whether or not its rules name them just now. One that came in a saved run is under
/// the path that the rules give. Any other is under its own name, since a browser tells no file's folder.
pub(super) type Tables = BTreeMap<String, Data>;

thread_local! {
    static TABLES: RefCell<Tables> = RefCell::default();
}

pub(super) fn keep(name: &str, data: Data) {
    TABLES.with_borrow_mut(|tables| tables.insert(name.to_owned(), data));
}

pub(super) fn all() -> Tables {
    TABLES.with_borrow(Tables::clone)
}

pub(super) fn replace(tables: Tables) -> Tables {
    TABLES.replace(tables)
}

/// The name under which the only table with the same last name is kept.
pub(super) fn namesake(file: &str) -> Option<String> {
    TABLES.with_borrow(|tables| {
        let mut alike = tables.keys().filter(|name| last_name(name) == last_name(file));
        alike.next().filter(|_| alike.next().is_none()).cloned()
    })
}

/// Refuses a file if the declared paths have several with its last name.
pub(super) fn check_distinct<'a>(
    file: &str,
    declared: impl Iterator<Item = &'a String>,
) -> Result<(), Message> {
    let alike: BTreeSet<_> =
        declared.map(String::as_str).filter(|it| last_name(it) == last_name(file)).collect();
    if alike.len() < 2 {
        return Ok(());
    }
    let cause =
        format!("a page sees no folders, so it cannot tell {} apart", Vec::from_iter(alike).join(" and "));
    Err(Message::new(cause).hint("give the files different names, in the rules too"))
}

pub(super) fn with_data(source: Source) -> Source {
    let model = bundled::find(source.name());
    let declared = declared_data(&source);
    let find = |file: &str| {
        let kept = |name: &str| TABLES.with_borrow(|tables| tables.get(name).cloned());
        if let Some(data) = kept(file) {
            return Ok(data);
        }
        check_distinct(file, declared.iter().map(|(_, file)| file))?;
        let of_model = || Some(Data::new(file, model?.tables().find(|it| it.file == file)?.text.into()));
        namesake(file).and_then(|name| kept(&name)).or_else(of_model).ok_or_else(|| {
            Message::new(format!("the page has not been given {file}"))
                .hint("drop it on the page, or choose it with Open")
        })
    };
    declared.iter().fold(source, |source, (name, file)| match find(file) {
        Ok(data) => source.holding(name, data),
        Err(cause) => source.lacking(name, cause),
    })
}

#[derive(Default)]
pub(super) struct Transfers {
    /// The model that is being opened from a file, by name.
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

    /// Has the page keep a table too, for its editor and for the next visit. `is_given` means by the user, just now.
    pub(super) fn share(&mut self, name: &str, data: &Data, is_given: bool) {
        let json = json!({"kind": "data", "name": name, "isGiven": is_given});
        self.events.push(Event::carrying(json, data.bytes().to_vec()));
    }

    fn bytes_of(&self, name: &str) -> Option<&[u8]> {
        self.given.as_ref().filter(|given| given.0 == name).map(|given| given.1.as_slice())
    }
}

impl Files for Transfers {
    fn read(&self, name: &str) -> Result<Source, Error> {
        match (self.bytes_of(name), bundled::find(name)) {
            (Some(bytes), _) if bytes.len() > FILE_BYTES => {
                let most = spelled(FILE_BYTES);
                Err(Error::plain(format!("{name} is too large: a program may have at most {most} bytes")))
            }
            (Some(bytes), _) => Ok(with_data(Source::decode(name, bytes)?)),
            (None, Some(model)) => {
                // The tables that are here belong to another model.
                let others = replace(Tables::new());
                let source = with_data(Source::new(model.name, model.text));
                replace(others);
                Ok(source)
            }
            (None, None) => {
                let error = Error::plain(format!("a page cannot read {name} by its name"));
                Err(error.with_hint("drop it on the page, or choose it with Open"))
            }
        }
    }

    fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.bytes_of(name).map(Vec::from))
    }

    fn with_data(&self, source: Source) -> Source {
        with_data(source)
    }

    fn with_latest_data(&self, source: Source) -> Source {
        with_data(source.rewritten(source.text(), |_, _| false))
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
