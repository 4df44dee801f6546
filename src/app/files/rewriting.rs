//! Writing a program over an older version, in that one's encoding and with its line ends.

use encoding_rs::{Encoding, UTF_8};

use super::encoding::reading_of;
use super::splicing::encoded;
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
    let bytes = encoded(encoding, &whole);
    (encoding == UTF_8 || text_of(&bytes)? == text).then_some(bytes)
}
