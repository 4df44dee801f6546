//! A list seen as a table: rows of one length, of which the first names the columns.

use crate::diagnostic::Message;
use crate::value::{List, Value};
use unicode_normalization::UnicodeNormalization;

pub struct Table<'a> {
    header: &'a List,
    all: &'a List,
}

/// The place of a row in its list, from 0, and what is wrong with it.
pub type RowError = (usize, Message);

/// The first row of a list whose rows are lists of one length. `what` is the list's part, as a message names it.
pub fn even_rows<'a>(list: &'a List, what: &str) -> Result<&'a List, RowError> {
    let mut first: Option<&List> = None;
    for (place, row) in list.iter().enumerate() {
        let cause = match row {
            Value::List(row) if row.len() == first.get_or_insert(row).len() => continue,
            Value::List(row) => {
                let cells = if row.len() == 1 { "cell" } else { "cells" };
                format!(
                    "this has {} {cells}, but the first row has {}",
                    row.len(),
                    first.map_or(0, List::len)
                )
            }
            _ => format!("{what} is a list of lists, but this is {}", row.described()),
        };
        return Err((place, Message::new(cause)));
    }
    first
        .filter(|first| !first.is_empty())
        .ok_or_else(|| (0, Message::new(format!("{what} needs some cells"))))
}

/// A heading as it is compared: case is ignored, and a space, `_` or `.` reads as `-`. R writes a dot for a
/// space, and also for the `?` at the end of a name.
pub fn column_key(heading: &str) -> String {
    let letters = heading.trim().nfkc().flat_map(char::to_lowercase);
    let plain: String = letters.map(|each| if each == 'ς' { 'σ' } else { each }).collect();
    let plain = plain.strip_suffix('.').map_or(plain.clone(), |stem| format!("{stem}?"));
    plain.split_whitespace().collect::<Vec<_>>().join("-").replace(['_', '.'], "-")
}

/// The one of some names that a heading means. Its own spelling comes first, where two are alike.
pub fn name_in<'a>(heading: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let (lower, key) = (heading.to_lowercase(), column_key(heading));
    names.clone().find(|name| *name == lower).or_else(|| names.clone().find(|name| column_key(name) == key))
}

impl<'a> Table<'a> {
    pub fn new(list: &'a List) -> Result<Table<'a>, RowError> {
        let header = even_rows(list, "a table")?;
        if header.iter().all(|name| name.as_number().is_some()) {
            let message = Message::new("the first row must name the columns, but holds only numbers");
            return Err((0, message.hint("put a row of names above it")));
        }
        Ok(Table { header, all: list })
    }

    pub fn headings(&self) -> impl Iterator<Item = &'a Value> {
        self.header.iter()
    }

    /// Without the header.
    pub fn len(&self) -> usize {
        self.all.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Those under the header, each with its place in the list.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &'a List)> {
        let cells = |(place, row): (usize, &'a Value)| {
            if let Value::List(row) = row { Some((place, row)) } else { None }
        };
        self.all.iter().enumerate().skip(1).filter_map(cells)
    }
}
