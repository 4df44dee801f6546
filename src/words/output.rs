//! Printing.

use super::code::alone;
use super::*;

pub(super) const fn output(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).effects(&[WRITES_OUTPUT])
}

/// Hands the host a long text in pieces, since a list of long strings can print as more than memory holds.
fn write(actor: &Actor, value: &Value, ending: &str) -> Result<(), Message> {
    use std::fmt::{self, Write};
    struct Pieces<'a>(String, &'a Actor<'a>);
    impl Write for Pieces<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            if self.0.len() > 1 << 16 {
                self.1.host.print(&std::mem::take(&mut self.0));
            }
            if self.1.halt.is_raised() { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut pieces = Pieces(String::new(), actor);
    if write!(pieces, "{value}{ending}").is_ok() {
        actor.host.print(&pieces.0);
    }
    Ok(())
}

pub const WORDS: &[Word] = &[
    output(&["print", "show"], &[any("value")], alone(|actor, inputs| write(actor, &inputs[0], "\n")))
        .tag(Tag::Print)
        .help("Writes a value and ends the line. Agents that act together print one after another, in who order.")
        .example("print [1 two [3.50]]", "[1 two [3.5]]"),
    output(&["type"], &[any("value")], alone(|actor, inputs| write(actor, &inputs[0], "")))
        .help("Writes a value without ending the line.")
        .example("type \"n = \" print 3", "n = 3"),
];
