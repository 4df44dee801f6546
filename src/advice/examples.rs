//! An example for every query word, with what it prints.

use crate::words::families::{Place, QueryName, Set, Verb};

/// A world in which every place finds the same members: three turtles, three links, or one red patch.
pub fn query_example(name: &str, query: QueryName) -> (String, String) {
    let is_patches = query.set == Set::Patches;
    let is_links = matches!(query.set, Set::Links(_));
    let is_next_door = matches!(query.place, Place::Around | Place::Beside);
    let place = match query.place {
        Place::Anywhere | Place::Here | Place::Beside => "",
        Place::At | Place::Towards => " 0 0",
        Place::Within | Place::Around => " 1",
        Place::Cone => " 1 360",
        Place::On => " [0 0]",
        Place::Among if is_patches => " [[0 0]]",
        Place::Among if is_links => " [[0 3] [1 3] [2 3]]",
        Place::Among => " [0 1 2]",
        Place::Linked | Place::Linking => " friends",
        Place::Nearest => " 3",
    };
    let (world, test, value, patch) = match (is_patches, is_next_door) {
        (true, false) => ("world 1 1\nask-patches [setpc red]", " [pc = red]", "pc", "[0 0]"),
        (true, true) => ("world 2 1\nask-patches [setpc red]", " [pc = red]", "pc", "[-1 0]"),
        _ if query.reads_links() => (
            "links [friends]\ncrt 4\nask-turtles [link friends 3]",
            " [shown?]",
            if is_links { "end1" } else { "who" },
            "",
        ),
        (false, false) => ("crt 3", " [shown?]", "who", ""),
        (false, true) => ("create-and-do 3 [setx 1]", " [shown?]", "who", ""),
    };
    let use_of_it = format!("{name}{place}{}", if query.has_test { test } else { "" });
    let valued = format!("print {use_of_it} [{value}]");
    let patches = format!("[{patch}]");
    let (code, outputs) = match query.verb {
        Verb::Count => (format!("print {use_of_it}"), ["3", "1"]),
        Verb::OneOf if is_links => (format!("print last {use_of_it}"), ["3", ""]),
        Verb::ListOf if is_links => (format!("print {use_of_it}"), ["[[0 3] [1 3] [2 3]]", ""]),
        Verb::MinOne if is_links => (valued, ["[0 3]", ""]),
        Verb::MaxOne if is_links => (valued, ["[2 3]", ""]),
        Verb::OneOf if is_patches => (format!("print {use_of_it}"), ["", patch]),
        Verb::OneOf => (format!("print alive?-of {use_of_it}"), ["true", ""]),
        Verb::ListOf => (format!("print {use_of_it}"), ["[0 1 2]", &patches]),
        Verb::Ask => {
            (format!("let [:sum 0]  {use_of_it} [set :sum :sum + {value}]  print :sum"), ["3", "15"])
        }
        Verb::Deviation | Verb::Variance if is_patches => return spread_example(&use_of_it, query.place),
        Verb::Sum => (valued, ["3", "15"]),
        Verb::Min => (valued, ["0", "15"]),
        Verb::Max => (valued, ["2", "15"]),
        Verb::MinOne => (valued, ["0", patch]),
        Verb::MaxOne => (valued, ["2", patch]),
        Verb::WhoMin => (valued, ["[0 0]", ""]),
        Verb::WhoMax => (valued, ["[2 2]", ""]),
        Verb::Values => (valued, ["[0 1 2]", "[15]"]),
        Verb::Average | Verb::Median | Verb::Deviation | Verb::Variance => (valued, ["1", "15"]),
    };
    let code = if query.uses_own_links() { format!("ask-turtle 3 [{code}]") } else { code };
    (format!("{world}\n{code}"), outputs[usize::from(is_patches)].into())
}

/// A spread needs two patches, which some places never have.
fn spread_example(use_of_it: &str, place: Place) -> (String, String) {
    let (code, output) = match place {
        Place::Anywhere | Place::Within | Place::Cone => (format!("print {use_of_it} [xcor]"), "1"),
        Place::Around | Place::Beside => (format!("print {use_of_it} [pc]"), "0"),
        _ => (format!("if count-patches-here > 1 [print {use_of_it} [xcor]]"), ""),
    };
    (format!("world 3 1\nask-patches [setpc red]\n{code}"), output.into())
}
