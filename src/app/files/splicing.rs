//! Inserting text in a program's file, so that every byte which was there stays.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::syntax::Source;
use crate::upgrade::{Insertion, Insertions};

pub(super) fn encoded(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    // encoding_rs writes no UTF-16.
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

/// Each character of a file, with the number of bytes up to its end.
fn characters(encoding: &'static Encoding, bytes: &[u8]) -> Vec<(char, usize)> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut all, mut decoded) = (Vec::new(), String::with_capacity(32));
    for end in 1..=bytes.len() {
        _ = decoder.decode_to_string(&bytes[end - 1..end], &mut decoded, end == bytes.len());
        all.extend(decoded.drain(..).map(|character| (character, end)));
    }
    all
}

/// `text` is the file as a source holds it. New lines end as the file's first line does. It is none if the result
/// would not read as the text with its insertions.
pub fn spliced(old: &[u8], text: &str, insertions: &Insertions) -> Option<Vec<u8>> {
    let encoding = super::encoding::decoded(old).encoding;
    let characters = characters(encoding, old);
    let whole: String = characters.iter().map(|each| each.0).collect();
    let first_break = &whole[whole.find(['\r', '\n']).unwrap_or(whole.len())..];
    let line_end = ["\r\n", "\r"].into_iter().find(|end| first_break.starts_with(end)).unwrap_or("\n");

    // A source has no byte order mark, and one character for each line end.
    let mut rest = characters.into_iter().peekable();
    let mut end =
        std::iter::from_fn(|| rest.next_if(|each| each.0 == '\u{feff}')).last().map_or(0, |each| each.1);
    let (mut new, mut copied, mut passed) = (Vec::new(), 0, 0);
    for Insertion { at, text: inserted, .. } in &insertions.0 {
        for _ in text[std::mem::replace(&mut passed, *at)..*at].chars() {
            let (character, own_end) = rest.next()?;
            end = rest.next_if(|next| character == '\r' && next.0 == '\n').map_or(own_end, |next| next.1);
        }
        new.extend(&old[std::mem::replace(&mut copied, end)..end]);
        new.extend(encoded(encoding, &inserted.replace('\n', line_end)));
    }
    new.extend(&old[copied..]);
    (Source::new("", &encoding.decode(&new).0).text() == insertions.applied(text)).then_some(new)
}
