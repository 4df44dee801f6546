//! Writing a program over an older version, in that one's encoding and with its line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::encoding::reading_of;
use crate::syntax::Source;

/// The program's text, if every byte can be read.
pub fn text_of(bytes: &[u8]) -> Option<String> {
    let (text, _, has_losses) = reading_of(bytes).0.decode(bytes);
    (!has_losses).then(|| Source::new("", &text).text().to_owned())
}

/// None if that would be read as another text, as when the old encoding lacks a letter.
pub fn encoded_like(old: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, _) = reading_of(old);
    let mark = if Encoding::for_bom(old).is_some() { "\u{feff}" } else { "" };
    let line_end = if encoding.decode(old).0.contains("\r\n") { "\r\n" } else { "\n" };
    let whole = mark.to_owned() + &text.replace('\n', line_end);
    // encoding_rs writes no UTF-16.
    let bytes = match encoding {
        _ if encoding == UTF_16LE => whole.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => whole.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(&whole).0.into_owned(),
    };
    (encoding == UTF_8 || text_of(&bytes)? == text).then_some(bytes)
}
