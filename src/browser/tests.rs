//! A session with no page, and a clock that stands still unless a test turns it.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::{Event, Session};
use crate::{Halt, Options, Simulation, Source};

thread_local! {
    static MILLISECONDS: Cell<f64> = const { Cell::new(0.0) };
    /// What each reading of the clock adds.
    static TICK: Cell<f64> = const { Cell::new(0.0) };
}

/// It keeps what `web/page/desk.ts` keeps, by the same events.
pub(super) struct Page {
    session: Session,
    pub board: Json,
    transcript: Json,
    files: Json,
    typed: Json,
    tables: BTreeMap<String, Vec<u8>>,
    pub download: Option<Vec<u8>>,
}

impl Page {
    fn new() -> Page {
        let session = Session::new(|| MILLISECONDS.replace(MILLISECONDS.get() + TICK.get()), Halt::default());
        let [board, transcript, files, typed] = Default::default();
        Page { session, board, transcript, files, typed, tables: BTreeMap::new(), download: None }
    }

    pub fn open(text: &str, settings: Json) -> Page {
        let mut page = Page::new();
        page.files = json!([{"name": "m", "text": text}]);
        page.board = json!({"tuning": {"seed": "1", "settings": settings}});
        page.reload();
        page
    }

    /// Opens what it would have stored, in a new session.
    pub fn reload(&mut self) {
        let old = std::mem::replace(self, Page::new());
        self.send(json!({"kind": "forget"}));
        for (name, bytes) in &old.tables {
            self.carry(json!({"kind": "data", "name": name}), bytes);
        }
        let mut document = old.board["tuning"].clone();
        document["files"] = old.files;
        self.tables = old.tables;
        self.send(json!({"kind": "open", "document": document, "ticket": ""}));
    }

    pub fn send(&mut self, order: Json) {
        self.carry(order, b"");
    }

    pub fn give(&mut self, files: &[(&str, &[u8])]) {
        files.iter().for_each(|(name, bytes)| self.carry(json!({"kind": "file", "name": name}), bytes));
        self.send(json!({"kind": "receive"}));
    }

    fn carry(&mut self, order: Json, bytes: &[u8]) {
        let mut events = self.session.answer(order.to_string().as_bytes(), bytes.into());
        events.extend(self.session.answer(br#"{"kind": "show"}"#, Vec::new()));
        for Event { json, bytes } in events {
            let event: Json = serde_json::from_str(&json).unwrap();
            match event["kind"].as_str().unwrap() {
                "board" => self.board = event,
                "transcript" => self.transcript = event,
                "opened" => {
                    self.tables.retain(|_, _| !event["ticket"].is_null());
                    (self.files, self.typed) = (event["document"]["files"].clone(), json!(0));
                }
                "rewritten" => (self.files, self.typed) = (event["files"].clone(), event["typed"].clone()),
                "data" => drop(self.tables.insert(event["name"].as_str().unwrap().into(), bytes)),
                "download" => self.download = Some(bytes),
                _ => {}
            }
        }
    }

    /// Works until all that is left has to wait for the clock.
    pub fn work(&mut self) {
        self.send(json!({"kind": "work", "time": 1}));
        self.send(json!({"kind": "sync"}));
    }

    pub fn last_line(&mut self) -> &str {
        self.work();
        self.transcript["entries"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap()
    }

    pub fn type_line(&mut self, line: &str) {
        self.send(json!({"kind": "line", "line": line}));
    }

    pub fn answer(&mut self, line: &str) -> &str {
        self.type_line(line);
        self.last_line()
    }

    pub fn text(&self) -> String {
        self.files[0]["text"].as_str().unwrap().to_owned()
    }

    pub fn write(&mut self, text: &str) {
        self.files[0]["text"] = text.into();
        self.send(json!({"kind": "write", "file": 0, "text": text, "typed": self.typed}));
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
    assert_eq!(page.board["tuning"]["settings"], kept);
    page.write(&format!("{rules} end"));
    page.send(json!({"kind": "apply"}));
    assert_eq!(page.board["tuning"]["settings"], json!([["n", "7"], ["on?", "true"], ["pick", "3"]]));
    assert_eq!(page.answer("print count-turtles"), "7");
}

#[test]
fn settings_are_what_the_panel_shows() {
    let mut page = Page::open(r#"slider n 1 [0 9 1] switch on? false button "go" forever []"#, json!([]));
    page.answer("steps 3");
    page.send(json!({"kind": "slide", "name": "n", "value": 7}));
    page.answer("seton? true");
    assert_eq!(page.board["tuning"]["settings"], json!([["n", "7"], ["on?", "true"]]));
    page.answer("steps 3");
    page.answer("rewind 5");
    assert_eq!(page.board["tuning"]["settings"], json!([]));
}

#[test]
fn a_definition_outlasts_an_edit_that_was_made_before_the_page_heard_of_it() {
    let mut page = Page::open("to a end\n", json!([]));
    page.type_line("to typed end");
    page.typed = json!(0);
    page.write("to b end\n");
    assert_eq!(page.text(), "to b end\n\nto typed end\n");
}

#[test]
fn a_saved_run_keeps_its_size_and_its_tables_through_a_reload() {
    let source = Source::new("m.logo", r#"data one "a/t.csv" data two "b/t.csv""#)
        .with_data("one", "other.csv", b"v\n1\n")
        .with_data("two", "b/t.csv", b"v\n2\n");
    let mut run = Simulation::load(&[source], Options { world: Some((5, 3)), ..Options::default() }).unwrap();
    run.start().unwrap();
    let mut page = Page::open("", json!([]));
    page.give(&[("run.starling", &run.save(&Default::default()).unwrap())]);
    page.reload();
    assert_eq!(page.answer("print (list count-patches last last one last last two)"), "[15 1 2]");
    page.give(&[("t.csv", b"v\n3\n")]);
    assert!(page.last_line().contains("cannot tell a/t.csv and b/t.csv apart"));
}

#[test]
fn a_table_belongs_to_its_model_whether_or_not_the_rules_name_it() {
    let rules = r#"data people "people.csv""#;
    let mut page = Page::open("to go end", json!([]));
    page.give(&[("people.csv", b"v\n1\n")]);
    page.reload();
    page.write(rules);
    page.send(json!({"kind": "apply"}));
    assert_eq!(page.answer("print last last people"), "1");
    page.give(&[("second.logo", rules.as_bytes())]);
    assert!(page.board["alert"]["text"].as_str().unwrap().contains("has not been given people.csv"));
    assert!(page.answer("save \"run.starling\"").contains("not saved") && page.download.is_none());
}

#[test]
fn a_file_is_a_program_or_data_or_is_refused() {
    let mut page = Page::open("", json!([]));
    page.give(&[("m.logo.txt", b"\xef\xbb\xbfdata rows \"r.csv\"\r\n")]);
    page.give(&[("r.csv", b"\xff\xfen\0\n\0\xe9\0")]);
    assert_eq!(page.answer("print last last rows"), "é");
    page.give(&[("r.csv", b"%PDF-1.7")]);
    assert!(page.last_line().contains("r.csv is a PDF document"));
    page.give(&[("essay.odd", b"words")]);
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
    assert_eq!(page.board["readout"], json!([0, {"at": 2500, "text": "step 5", "values": ["25"]}]));
    page.send(json!({"kind": "pointAtChart", "place": 1, "share": 0.26}));
    assert_eq!(page.board["controls"][0]["chart"]["pens"][0]["value"], "400");
    assert_eq!(page.board["readout"][1]["text"], "3 at 1");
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
        page.give(&[(name, &encoding_rs::WINDOWS_1251.encode(text).0)]);
        let note =
            format!("{name} is not UTF-8, and is read as windows-1251; saving it as UTF-8 changes that.");
        assert_eq!(page.last_line(), note);
    }
}
