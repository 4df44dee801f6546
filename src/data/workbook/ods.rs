//! A sheet of an OpenDocument workbook.
//!
//! calamine's reader lays out every repeated cell before any limit can apply, does not tell of merged cells, and
//! never returns from a file that ends within a table. So the XML is read here.

use super::archive::attribute;
use super::page::{Page, clock, damaged, uncalculated};
use crate::data::cell::is_spreadsheet_error;
use crate::data::check_size;
use crate::data::file::check_cells;
use crate::data::sheet::{Kind, trimmed};
use crate::diagnostic::Message;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashSet;
use std::io::{BufRead, BufReader, Cursor};
use std::ops::Range;

struct Xml<'a, R> {
    file: &'a str,
    reader: quick_xml::Reader<R>,
    buffer: Vec<u8>,
}

impl<R: BufRead> Xml<'_, R> {
    fn next(&mut self) -> Result<Event<'static>, Message> {
        self.buffer.clear();
        self.reader
            .read_event_into(&mut self.buffer)
            .map(Event::into_owned)
            .map_err(|error| damaged(self.file, error))
    }

    /// The next event before the end of an element.
    fn next_within(&mut self, element: &BytesStart) -> Result<Option<Event<'static>>, Message> {
        match self.next()? {
            Event::End(end) if end.name() == element.name() => Ok(None),
            Event::Eof => Err(damaged(self.file, "it ends within a sheet")),
            event => Ok(Some(event)),
        }
    }

    /// The text that a cell shows, without any comment on it. None if it has no paragraph, not even an empty one.
    fn shown_text(&mut self, cell: &BytesStart) -> Result<Option<String>, Message> {
        let (mut text, mut is_in_paragraph, mut has_paragraph) = (String::new(), false, false);
        while let Some(event) = self.next_within(cell)? {
            match event {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    b"p" => {
                        text.extend(has_paragraph.then_some('\n'));
                        (is_in_paragraph, has_paragraph) = (true, true);
                    }
                    b"line-break" => text.push('\n'),
                    b"tab" => text.push('\t'),
                    b"s" => {
                        check_size(self.file, text.len().saturating_add(count(&tag, "c") as usize))?;
                        text += &" ".repeat(count(&tag, "c") as usize);
                    }
                    _ if is_in_paragraph => {}
                    _ => while self.next_within(&tag)?.is_some() {},
                },
                Event::End(tag) if tag.local_name().as_ref() == b"p" => is_in_paragraph = false,
                Event::Text(part) if is_in_paragraph => text += &String::from_utf8_lossy(&part),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", String::from_utf8_lossy(&name));
                    text +=
                        &quick_xml::escape::unescape(&entity).map_err(|error| damaged(self.file, error))?;
                }
                _ => {}
            }
        }
        Ok(has_paragraph.then_some(text))
    }

    fn read_table(&mut self, table: &BytesStart, page: &mut Page) -> Result<(), Message> {
        let mut row = 1u32;
        while let Some(event) = self.next_within(table)? {
            let Event::Start(tag) = event else { continue };
            if tag.local_name().as_ref() == b"table-row" {
                let rows = row..row.saturating_add(count(&tag, "number-rows-repeated"));
                let cells = self.read_row(&tag, row, page)?;
                // A sheet ends with a million repeats of an empty row.
                for number in rows.clone().take_while(|_| !cells.is_empty()) {
                    for (columns, text, kind) in &cells {
                        columns.clone().try_for_each(|column| page.put(number, column, text, *kind))?;
                    }
                }
                row = rows.end;
            }
        }
        Ok(())
    }

    /// The cells that hold anything, each with the columns that it is repeated over.
    fn read_row(
        &mut self,
        element: &BytesStart,
        row: u32,
        page: &mut Page,
    ) -> Result<Vec<(Range<usize>, String, Kind)>, Message> {
        let (mut cells, mut column) = (Vec::new(), 0usize);
        while let Some(event) = self.next_within(element)? {
            let Event::Start(cell) = event else { continue };
            let columns = column..column.saturating_add(count(&cell, "number-columns-repeated") as usize);
            let [down, across] =
                ["number-rows-spanned", "number-columns-spanned"].map(|name| count(&cell, name) - 1);
            if down > 0 || across > 0 {
                page.merged
                    .push((row..=row.saturating_add(down), column..=column.saturating_add(across as usize)));
            }
            let has_formula = attribute(&cell, "formula").is_some();
            let shown = self.shown_text(&cell)?;
            if has_formula && shown.is_none() && attribute(&cell, "value-type").is_none() {
                return Err(uncalculated(self.file, row));
            }
            let (text, kind) = value(&cell, shown.unwrap_or_default());
            column = columns.end;
            if !trimmed(&text).is_empty() {
                cells.push((columns, text, kind));
            }
            check_cells(self.file, page.merged.len(), cells.len())?;
        }
        Ok(cells)
    }
}

/// An attribute that counts something, and is 1 where it is left out.
fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

fn value(cell: &BytesStart, shown: String) -> (String, Kind) {
    let number = attribute(cell, "value").and_then(|number| number.parse::<f64>().ok());
    if is_spreadsheet_error(&shown) || shown == "#N/A" {
        (shown, Kind::Text)
    } else if let Some(truth) = attribute(cell, "boolean-value") {
        (truth, Kind::Unknown)
    } else if let Some(date) = attribute(cell, "date-value") {
        let whole_seconds = date.split('.').next().unwrap_or_default();
        (whole_seconds.trim_end_matches("T00:00:00").replace('T', " "), Kind::Text)
    } else if let Some(seconds) = attribute(cell, "time-value").as_deref().and_then(seconds) {
        (clock(seconds), Kind::Text)
    } else if let Some(number) = number.filter(|number| number.is_finite()) {
        // Adding zero turns -0 into 0.
        ((number + 0.0).to_string(), Kind::Number)
    } else {
        (attribute(cell, "string-value").filter(|text| !text.is_empty()).unwrap_or(shown), Kind::Text)
    }
}

/// Those of a duration such as `-PT01H30M00S`.
fn seconds(duration: &str) -> Option<f64> {
    let (sign, parts) = duration.split_once('P')?;
    let parts = parts.replace('T', "");
    let part = |part: &str| {
        let units = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        units
            .into_iter()
            .find_map(|(unit, seconds)| Some(part.strip_suffix(unit)?.parse::<f64>().ok()? * seconds))
    };
    let total: f64 = parts.split_inclusive(char::is_alphabetic).map(part).sum::<Option<f64>>()?;
    Some(if sign == "-" { -total } else { total })
}

/// The sheet at a place among those that are shown.
pub fn page<'a>(file: &'a str, bytes: &[u8], mut place: usize) -> Result<Option<Page<'a>>, Message> {
    let mut parts = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let content = parts.by_name("content.xml").map_err(|error| damaged(file, error))?;
    let mut xml =
        Xml { file, reader: quick_xml::Reader::from_reader(BufReader::new(content)), buffer: Vec::new() };
    xml.reader.config_mut().expand_empty_elements = true;
    let (mut style, mut hidden) = (None, HashSet::new());
    let mut is_spreadsheet = false;
    loop {
        let tag = match xml.next()? {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(None),
            _ => continue,
        };
        match tag.local_name().as_ref() {
            b"style" => style = attribute(&tag, "name"),
            b"table-properties" if attribute(&tag, "display").as_deref() == Some("false") => {
                hidden.extend(style.take())
            }
            b"spreadsheet" => is_spreadsheet = true,
            b"table"
                if is_spreadsheet
                    && !attribute(&tag, "style-name").is_some_and(|style| hidden.contains(&style)) =>
            {
                if place == 0 {
                    let mut page = Page::new(file, attribute(&tag, "name").unwrap_or_default());
                    return xml.read_table(&tag, &mut page).map(|()| Some(page));
                }
                place -= 1;
            }
            _ => {}
        }
    }
}
