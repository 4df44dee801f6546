//! Writing a program over an older version, in that one's encoding and with its line ends.

use encoding_rs::{Encoding, UTF_8};

use super::encoding::decoded;
use super::splicing::encoded;
use crate::syntax::{Decoded, Source};

/// The program's text, if every byte can be read.
pub fn text_of(bytes: &[u8]) -> Option<String> {
    let Decoded { text, has_losses, .. } = decoded(bytes);
    (!has_losses).then(|| Source::new("", &text).text().to_owned())
}

/// None if that would be read as another text, as when the old encoding lacks a letter.
pub fn encoded_like(old: &[u8], text: &str) -> Option<Vec<u8>> {
    let Decoded { text: old_text, encoding, .. } = decoded(old);
    let mark = if Encoding::for_bom(old).is_some() { "\u{feff}" } else { "" };
    let line_end = if old_text.contains("\r\n") { "\r\n" } else { "\n" };
    let whole = mark.to_owned() + &text.replace('\n', line_end);
    let bytes = encoded(encoding, &whole);
    (encoding == UTF_8 || text_of(&bytes)? == text).then_some(bytes)
}
