//! A first look through all parts of a workbook, for what its reader would believe or does not tell.

use super::page::damaged;
use crate::diagnostic::Message;
use crate::limits::{LIST_ITEMS, UNPACKED_BYTES, spelled};
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufReader, Cursor, Read};

#[derive(Default)]
pub struct Archive {
    pub is_open_document: bool,
    /// Whether its writer asks for all formulas to be worked out on opening, as one that cannot calculate does.
    pub wants_calculation: bool,
}

/// The value of an attribute, whatever its namespace.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|each| each.key.local_name().as_ref() == name.as_bytes())?;
    let text = String::from_utf8_lossy(&found.value);
    Some(quick_xml::escape::unescape(&text).map_or_else(|_| text.to_string(), String::from))
}

/// The sizes and counts that an archive states need not be true, and calamine reserves memory by them.
pub fn check_archive(file: &str, bytes: &[u8]) -> Result<Archive, Message> {
    let too_large = |limit: String| Err(Message::new(format!("{file} is too large: a workbook may {limit}")));
    let mut parts = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let mut archive =
        Archive { is_open_document: parts.index_for_name("content.xml").is_some(), ..Archive::default() };
    let (mut room, mut strings, mut buffer) = (UNPACKED_BYTES as u64 + 1, 0, Vec::new());
    for part in 0..parts.len() {
        let mut part = parts.by_index(part).map_err(|error| damaged(file, error))?.take(room);
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(&mut part));
        xml.config_mut().check_end_names = false;
        loop {
            buffer.clear();
            let tag = match xml.read_event_into(&mut buffer) {
                Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
                // A picture is no XML, and the reader of any other part will say what is wrong with it.
                Ok(Event::Eof) | Err(_) => break,
                Ok(_) => continue,
            };
            let claimed = match tag.local_name().as_ref() {
                b"sst" => attribute(&tag, "uniqueCount"),
                b"f" => attribute(&tag, "si"),
                b"si" => {
                    strings += 1;
                    None
                }
                b"calcPr" => {
                    archive.wants_calculation =
                        matches!(attribute(&tag, "fullCalcOnLoad").as_deref(), Some("1" | "true"));
                    None
                }
                _ => None,
            };
            if strings > LIST_ITEMS
                || claimed
                    .and_then(|count| count.parse().ok())
                    .is_some_and(|count: f64| count > LIST_ITEMS as f64)
            {
                return too_large(format!("have at most {} shared strings or formulas", spelled(LIST_ITEMS)));
            }
        }
        io::copy(&mut part, &mut io::sink()).map_err(|error| damaged(file, error))?;
        room = part.limit();
    }
    if room == 0 {
        too_large(format!("unpack to at most {} bytes", spelled(UNPACKED_BYTES)))
    } else {
        Ok(archive)
    }
}
