//! Turning the bytes of a file into text, and telling a program from other files.

use crate::data::Signature;
use crate::diagnostic::Error;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    is_guess: bool,
    /// Whether some bytes did not fit the encoding.
    pub has_losses: bool,
}

impl Decoded<'_> {
    /// UTF-8, and text with a byte order mark, is read as it is. Any other is in the `named` encoding, or in the
    /// one that chardetng guesses.
    pub fn new<'a>(bytes: &'a [u8], named: Option<&'static Encoding>) -> Decoded<'a> {
        // UTF-16 with no mark would pass for UTF-8 that is full of zeros.
        let is_utf8 = str::from_utf8(bytes).is_ok() && !bytes.contains(&0);
        let is_certain = is_utf8 || Encoding::for_bom(bytes).is_some();
        let known = if is_certain { Some(UTF_8) } else { named };
        let guess = || {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        };
        // A byte order mark overrules the encoding that is given here.
        let (text, encoding, has_losses) = known.unwrap_or_else(guess).decode(bytes);
        Decoded { text, encoding, is_guess: known.is_none(), has_losses }
    }

    /// What the user should know of the reading, if it may be wrong. `cure` tells how to replace a guess.
    pub fn note(&self, name: &str, cure: &str) -> Option<String> {
        let encoding = self.encoding.name();
        if self.is_guess {
            return Some(format!("{name} is not UTF-8, and is read as {encoding}; {cure} changes that."));
        }
        self.has_losses
            .then(|| format!("{name} has bytes that are not {encoding}, and they are read as \u{fffd}."))
    }
}

/// Fails if the bytes are those of any other file than a program.
pub fn decode_program<'a>(
    name: &str,
    bytes: &'a [u8],
    named: Option<&'static Encoding>,
) -> Result<Decoded<'a>, Error> {
    let refuse = |what: &str, hint: &str| {
        Err(Error::plain(format!("{name} is {what}, not a Starling program")).with_hint(hint))
    };
    let as_text = "a program is plain text; in a word processor, save it as \"Plain Text\"";
    if let Some(signature) = Signature::of(bytes) {
        return refuse(signature.what, as_text);
    }
    let decoded = Decoded::new(bytes, named);
    let text = &decoded.text;
    let controls =
        text.chars().filter(|each| each.is_ascii_control() && !"\t\n\r\x0b\x0c\x1a".contains(*each));
    if text.contains('\0') || controls.count() * 20 > text.len() {
        return refuse(
            "a binary file",
            &format!("{as_text}; for UTF-16 with no byte order mark, give `--encoding utf-16le`"),
        );
    }
    let has_line = |start: &str| text.split(['\n', '\r']).any(|line| line.trim_start().starts_with(start));
    if has_line("`turtle`") || has_line("`observer`") {
        let hint = "copy its two panes into a new file, under the lines `turtle-procedures` and `observer-procedures`";
        return refuse("a StarLogo project", hint);
    }
    Ok(decoded)
}
