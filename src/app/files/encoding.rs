//! Text that is not UTF-8 and has no byte order mark. The guess at its encoding can be wrong, so the user is
//! told of it and may replace it.

use crate::app::console;
use crate::diagnostic::Error;
use crate::syntax::{Decoded, Source, decode_program};
use encoding_rs::Encoding;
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
    Ok(Source::new(name, &program_text(name, bytes)?))
}

pub(super) fn program_text(name: &str, bytes: &[u8]) -> Result<String, Error> {
    Ok(noted(name, decode_program(name, bytes, NAMED.get().copied())?))
}

pub(super) fn decoded(bytes: &[u8]) -> Decoded<'_> {
    Decoded::new(bytes, NAMED.get().copied())
}

/// The text, once the user has been told of any doubt about it.
pub(super) fn noted(name: &str, decoded: Decoded) -> String {
    decoded.note(name, "--encoding NAME").inspect(|note| console::warn(note));
    decoded.text.into_owned()
}
