//! Text that is not UTF-8 and has no byte order mark. The guess at its encoding can be wrong, so the user is
//! told of it and may replace it.

use crate::app::console;
use crate::diagnostic::Error;
use crate::syntax::{Source, encoding_of};
use encoding_rs::{Encoding, UTF_8};
use std::sync::OnceLock;

/// It holds for the process: also for a file that is loaded at the prompt, or saved while it runs.
static NAMED: OnceLock<&'static Encoding> = OnceLock::new();

#[derive(clap::Args)]
pub struct EncodingArgs {
    /// The encoding of programs and tables that are not UTF-8, such as windows-1251 or gbk [default: a guess]
    #[arg(long, global = true, value_name = "NAME", value_parser = named, display_order = 900)]
    encoding: Option<&'static Encoding>,
}

impl EncodingArgs {
    pub fn adopt(self) {
        if let Some(encoding) = self.encoding {
            NAMED.get_or_init(|| encoding);
        }
    }
}

fn named(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or(
        "write a name such as utf-8, windows-1252, windows-1251, koi8-r, gbk, big5, shift_jis or euc-kr",
    )
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<Source, Error> {
    let guess = encoding_of(bytes);
    if guess == UTF_8 || Encoding::for_bom(bytes).is_some() {
        return Source::decode(name, bytes);
    }
    let Some(named) = NAMED.get() else {
        let source = Source::decode(name, bytes)?;
        tell_guess(name, guess);
        return Ok(source);
    };
    let (text, has_losses) = named.decode_without_bom_handling(bytes);
    let source = Source::decode(name, text.as_bytes())?;
    if has_losses {
        tell_losses(name, named);
    }
    Ok(source)
}

/// The encoding that bytes are read in, and whether that is a guess.
pub(super) fn reading_of(bytes: &[u8]) -> (&'static Encoding, bool) {
    let guess = encoding_of(bytes);
    let is_sure = guess == UTF_8 || Encoding::for_bom(bytes).is_some();
    NAMED.get().filter(|_| !is_sure).map_or((guess, !is_sure), |&named| (named, false))
}

/// The same as [`decode`], for the text of a data file.
pub fn in_utf8(name: &str, bytes: Vec<u8>) -> Vec<u8> {
    let (encoding, is_guess) = reading_of(&bytes);
    let (text, _, has_losses) = encoding.decode(&bytes);
    if has_losses {
        tell_losses(name, encoding);
    } else if is_guess {
        tell_guess(name, encoding);
    }
    text.into_owned().into_bytes()
}

fn tell_guess(name: &str, guess: &'static Encoding) {
    console::warn(&format!(
        "{name} is not UTF-8, and is read as {}; --encoding NAME changes that.",
        guess.name()
    ));
}

fn tell_losses(name: &str, encoding: &'static Encoding) {
    console::warn(&format!(
        "{name} has bytes that are not {}, and they are read as \u{fffd}.",
        encoding.name()
    ));
}
