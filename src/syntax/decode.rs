//! Working out what a file is, and its encoding if it is text.

use crate::diagnostic::Error;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_JP, Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// First bytes that give a file away.
const SIGNATURES: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive, such as a Word document"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"{\\rtf", "a rich text document"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"GIF8", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
];

pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let refuse = |what: &str, hint: &str| {
        Err(Error::plain(format!("{name} is {what}, not a Starling program")).with_hint(hint))
    };
    let as_text = "a program is plain text; in a word processor, save it as \"Plain Text\"";
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return refuse(what, as_text);
    }
    let (text, ..) = encoding_of(bytes).decode(bytes);
    let controls =
        text.chars().filter(|each| each.is_ascii_control() && !"\t\n\r\x0b\x0c\x1a".contains(*each));
    if text.contains('\0') || controls.count() * 20 > text.len() {
        return refuse("a binary file", as_text);
    }
    let has_line = |start: &str| text.split(['\n', '\r']).any(|line| line.trim_start().starts_with(start));
    if has_line("@#$#@#$#@") || has_line("<model version=\"NetLogo") {
        return refuse(
            "a NetLogo model",
            "copy its code into a new file; `starling check` then shows how to spell it here",
        );
    }
    if has_line("`turtle`") || has_line("`observer`") {
        let hint = "copy its two panes into a new file, under the lines `turtle-procedures` and `observer-procedures`";
        return refuse("a StarLogo project", hint);
    }
    Ok(text.into_owned())
}

pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    // In UTF-16, the ASCII that programs are mostly made of has a zero in every other byte.
    let zeros = |parity: usize| bytes.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) * 8 > bytes.len() && even.max(odd) > 4 * even.min(odd) {
        return if odd > even { UTF_16LE } else { UTF_16BE };
    }
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    legacy_encoding_of(bytes)
}

/// A program has too little prose for the detector to be sure: it takes a lone `£` for Polish.
fn legacy_encoding_of(bytes: &[u8]) -> &'static Encoding {
    const ENOUGH_TO_DETECT: usize = 100;
    let reads = |encoding: &'static Encoding, fits: fn(&str) -> bool| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some_and(|text| fits(&text))
    };
    if let Some(encoding) = [EUC_JP, SHIFT_JIS].into_iter().find(|encoding| reads(encoding, has_kana)) {
        return encoding;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let closes_quote =
        |three: &[u8]| three[0].is_ascii() && three[1] == 0x94 && b" ])\r\n".contains(&three[2]);
    match guess {
        _ if bytes.iter().filter(|byte| !byte.is_ascii()).count() >= ENOUGH_TO_DETECT => guess,
        _ if bytes.windows(3).any(closes_quote) => WINDOWS_1252,
        _ if guess == EUC_JP || guess == SHIFT_JIS => guess,
        _ if reads(EUC_JP, has_words_of_kanji) => EUC_JP,
        _ if guess != WINDOWS_1252 && reads(SHIFT_JIS, has_words_of_kanji) => SHIFT_JIS,
        _ => WINDOWS_1252,
    }
}

/// Or the wide spaces, digits and brackets of a Japanese keyboard.
fn has_kana(text: &str) -> bool {
    text.contains(|each| matches!(each, '\u{3000}' | 'ぁ'..='ヶ' | '（'..='９' | '［' | '］'))
}

/// An accent and the letter after it can pass for a kanji, but that then touches a word.
fn has_words_of_kanji(text: &str) -> bool {
    let is_kanji = |each: char| ('一'..='鿿').contains(&each);
    text.chars().all(|each| each.is_ascii() || is_kanji(each))
        && text
            .split(|each: char| !each.is_alphabetic())
            .any(|word| !word.is_empty() && word.chars().all(is_kanji))
}
