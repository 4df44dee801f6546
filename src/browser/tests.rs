//! A session with no page, and a clock that stands still unless a test turns it.

use std::cell::Cell;

use serde_json::{Value as Json, json};

use super::Session;
use crate::Halt;

thread_local! {
    static MILLISECONDS: Cell<f64> = const { Cell::new(0.0) };
    /// What each reading of the clock adds.
    static TICK: Cell<f64> = const { Cell::new(0.0) };
}

struct Page {
    session: Session,
    board: Json,
    transcript: Json,
}

impl Page {
    fn open(text: &str, settings: Json) -> Page {
        let session = Session::new(|| MILLISECONDS.replace(MILLISECONDS.get() + TICK.get()), Halt::default());
        let mut page = Page { session, board: Json::Null, transcript: Json::Null };
        let files = json!([{"name": "m", "text": text}]);
        page.send(json!({"kind": "open", "files": files, "seed": "1", "settings": settings, "ticket": ""}));
        page
    }

    fn send(&mut self, order: Json) {
        self.give(order, b"");
    }

    fn give(&mut self, order: Json, bytes: &[u8]) {
        self.session.answer(order.to_string().as_bytes(), bytes.into());
        for event in self.session.answer(br#"{"kind": "show"}"#, Vec::new()) {
            let event: Json = serde_json::from_str(&event.json).unwrap();
            match event["kind"].as_str() {
                Some("board") => self.board = event,
                Some("transcript") => self.transcript = event,
                _ => {}
            }
        }
    }

    /// Works until all that is left has to wait for the clock, and gives the last line of the transcript.
    fn last_line(&mut self) -> &str {
        self.send(json!({"kind": "work", "time": 1}));
        self.transcript["entries"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap()
    }

    fn answer(&mut self, line: &str) -> &str {
        self.send(json!({"kind": "line", "line": line}));
        self.last_line()
    }

    fn write(&mut self, text: &str) {
        self.send(json!({"kind": "write", "file": 0, "text": text}));
    }
}

#[test]
fn a_line_comes_after_setup_unless_that_plays_on() {
    let mut page = Page::open("crt 1 to setup while [count-turtles < 5] [crt 1] end", json!([]));
    assert_eq!(page.answer("print count-turtles"), "5");
    let mut page = Page::open("to setup crt 2 loop [wait 1] end", json!([]));
    assert_eq!(page.answer("print count-turtles"), "2");
    TICK.set(1.0);
    let mut page = Page::open("to setup crt 3 while [1 = 1] [] end", json!([]));
    page.send(json!({"kind": "line", "line": "print count-turtles"}));
    assert!(MILLISECONDS.get() > 2000.0);
    page.send(json!({"kind": "work", "time": 500}));
    assert_eq!(page.last_line(), "3");
}

#[test]
fn a_new_start_takes_the_rules_as_they_are_written() {
    let mut page = Page::open("to setup crt 1 end", json!([]));
    page.write("world 11 11 to setup crt 2 end");
    page.send(json!({"kind": "restart", "seed": "1"}));
    assert_eq!(page.answer("print list count-turtles count-patches"), "[2 121]");
}

#[test]
fn settings_outlast_a_mistake_and_come_before_setup() {
    let rules =
        r#"slider n 1 [0 9 1] slider m 1 [0 9 1] switch on? false chooser pick "a" ["a" "3"] to setup crt n"#;
    let kept = json!([["n", "7"], ["m", "true"], ["gone", "1"], ["on?", "true"], ["pick", "3"]]);
    let mut page = Page::open(rules, kept.clone());
    assert_eq!(page.board["settings"], kept);
    page.write(&format!("{rules} end"));
    page.send(json!({"kind": "apply"}));
    assert_eq!(page.board["settings"], json!([["n", "7"], ["on?", "true"], ["pick", "3"]]));
    assert_eq!(page.answer("print count-turtles"), "7");
}

#[test]
fn settings_are_what_the_user_chose_until_an_edit_overrules_that() {
    let rules = |first: u8| {
        format!(
            r#"slider n {first} [0 9 1] slider food 9 [0 9 1] switch on? false chooser pick "a" ["a" "b"]
               button "go" forever [setfood food - 1]"#
        )
    };
    let mut page = Page::open(&rules(1), json!([]));
    page.answer("steps 3");
    assert_eq!(page.board["settings"], json!([]));
    page.send(json!({"kind": "slide", "name": "n", "value": 6}));
    page.send(json!({"kind": "switch", "name": "on?", "on": true}));
    page.send(json!({"kind": "slide", "name": "n", "value": 7}));
    page.answer("steps 3");
    page.answer("rewind 5");
    assert_eq!(page.answer("print n"), "1");
    assert_eq!(page.board["settings"], json!([["n", "7"], ["on?", "true"]]));
    page.write(&rules(2));
    page.send(json!({"kind": "apply"}));
    assert_eq!(page.board["settings"], json!([["on?", "true"]]));
}

#[test]
fn a_file_is_a_program_or_data_or_is_refused() {
    let mut page = Page::open("", json!([]));
    let file = |name: &str| json!({"kind": "file", "name": name});
    page.give(file("m.logo.txt"), b"\xef\xbb\xbfdata rows \"r.csv\"\r\n");
    page.give(file("r.csv"), b"\xff\xfen\0\n\0\xe9\0");
    assert_eq!(page.answer("print last last rows"), "é");
    page.give(file("r.csv"), b"%PDF-1.7");
    assert!(page.last_line().contains("r.csv is a PDF document"));
    page.give(file("essay.odd"), b"words");
    assert!(page.last_line().contains("essay.odd is no kind of data file"));
    page.send(json!({"kind": "apply"}));
    assert_eq!(page.answer("print last last rows"), "é");
}

#[test]
fn a_chart_gives_the_sample_or_bar_under_the_pointer() {
    let rules = r#"chart "c" ["square" [ticks * ticks]] histogram "h" 2 [[1 1 1 2]] button "go" forever []"#;
    let mut page = Page::open(rules, json!([]));
    page.answer("steps 20");
    MILLISECONDS.set(5000.0);
    page.last_line();
    page.send(json!({"kind": "pointAtChart", "place": 0, "share": 0.26}));
    let drawing = &page.board["widgets"][0]["drawing"];
    assert_eq!(drawing["readout"], json!({"at": 250.0, "text": "step 5"}));
    assert_eq!(drawing["curves"][0]["value"], "25");
    page.send(json!({"kind": "pointAtChart", "place": 1, "share": 0.26}));
    assert_eq!(page.board["widgets"][0]["drawing"]["curves"][0]["value"], "400");
    assert_eq!(page.board["widgets"][1]["drawing"]["readout"]["text"], "3 from 0.5 to 1.5");
}

#[test]
fn the_table_of_a_thinned_chart_says_so() {
    let mut page = Page::open(r#"chart "c" ["one" [1]] button "go" forever []"#, json!([]));
    page.answer("steps 3");
    page.send(json!({"kind": "saveChart", "place": 0}));
    assert_eq!(page.last_line(), "saved c.csv");
    // The charts of a run are thinned once another has begun.
    page.answer("steps 5000");
    page.answer("ca");
    page.answer("steps 1");
    page.answer("rewind 9");
    page.send(json!({"kind": "saveChart", "place": 0}));
    assert!(page.last_line().starts_with("saved c.csv. It has only the lowest and highest"));
}

#[test]
fn a_guessed_encoding_is_named() {
    for (name, text) in [("t.csv", "город\nМосква\nКазань\n"), ("m.logo", "; Птицы летят над городом")]
    {
        let mut page = Page::open("", json!([]));
        page.give(json!({"kind": "file", "name": name}), &encoding_rs::WINDOWS_1251.encode(text).0);
        let note =
            format!("{name} is not UTF-8, and is read as windows-1251; saving it as UTF-8 changes that.");
        assert_eq!(page.last_line(), note);
    }
}
