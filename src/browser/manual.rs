//! Runs the examples of the word reference, and joins the tutorial's listings to a pupil's rules.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::{Event, shelf};
use crate::advice::merging::{defined_names, with_definitions};
use crate::host::Host;
use crate::live::lock;
use crate::render::Painter;
use crate::simulation::{Options, Simulation};
use crate::syntax::Source;

/// The side of an example's picture, in pixels.
const PICTURE: u32 = 408;

#[derive(Default)]
struct Printed(Mutex<String>);

impl Host for Printed {
    fn print(&self, text: &str) {
        lock(&self.0).push_str(text);
    }
}

/// Runs in a world of its own, so the open model is left alone. A PNG comes with the answer if there is anything to see.
pub(super) fn example(code: &str) -> Event {
    let printed = Arc::new(Printed::default());
    let options = Options { host: printed.clone(), ..Options::default() };
    let run =
        Simulation::load(&[shelf::with_data(Source::new("example", code))], options).and_then(|mut run| {
            let picture = |run: &Simulation| Painter::default().png(&run.scene(), Some(PICTURE));
            let empty = picture(&run)?;
            run.start()?;
            Ok(Some(picture(&run)?).filter(|png| *png != empty))
        });
    let error = run.as_ref().err().map(ToString::to_string).unwrap_or_default();
    let text = format!("{}{error}", lock(&printed.0));
    Event::carrying(json!(text.trim_end()), run.ok().flatten().unwrap_or_default())
}

/// Adds the last of some listings to a program that began as the first. Those between are added too if they were
/// skipped, which shows in a name that the program lacks.
pub(super) fn continued(program: &str, listings: &[String]) -> String {
    let names = defined_names(program);
    let is_skipped = |text: &String| defined_names(text).iter().any(|name| !names.contains(name));
    let later = listings.get(1..).unwrap_or_default();
    let first = later.iter().position(is_skipped).filter(|_| !names.is_empty());
    let due = &later[first.unwrap_or(later.len().saturating_sub(1))..];
    // A procedure that replaces another leaves a gap where it stood in its listing.
    let add =
        |program: String, listing: &String| with_definitions(&program, listing).replace("\n\n\n\n", "\n\n");
    due.iter().fold(program.to_owned(), add)
}

#[test]
fn a_listing_keeps_the_pupils_changes_and_brings_those_that_were_skipped() {
    let listings = ["to a end to go end", "to b end", "to go b end to c end", "to d end"].map(String::from);
    let mine = "to a fd 9 end\nto go end\nto b rt 9 end\n";
    assert_eq!(defined_names(&continued(mine, &listings)), ["a", "go", "b", "c", "d"]);
    assert!(continued(mine, &listings).starts_with("to a fd 9 end\nto go b end\nto b rt 9 end\n"));
}
