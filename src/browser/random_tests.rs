//! After any sequence of a pupil's actions, what the page stores or shares opens as what it shows.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};

use super::tests::Page;
use crate::advice::merging::defined_names;

const RULES: &str = r#"slider n 1 [0 9 1]
switch on? false
chooser pick "a" ["a" "b" "c"]
data rows "t.csv"
key "k" [seton? not on?]
to setup ca crt 2 end
to go ask-turtles [fd n] end
"#;

/// The values on the panel.
fn panel(page: &Page) -> Vec<Json> {
    let controls = page.board["controls"].as_array().unwrap().iter();
    let settings =
        controls.filter(|it| ["slider", "switch", "chooser"].contains(&it["kind"].as_str().unwrap()));
    settings.map(|it| json!([it["label"], it["value"], it["isOn"], it["chosen"]])).collect()
}

/// What the pupil has made, and so expects to find again.
#[derive(Default)]
struct Made {
    procedures: Vec<String>,
    table: usize,
}

fn act(page: &mut Page, made: &mut Made, random: &mut SmallRng, turn: usize) {
    let mut define = |name: String| {
        made.procedures.push(name.clone());
        format!("to {name} end")
    };
    let text = page.text();
    match random.random_range(0..16) {
        0 => page.send(json!({"kind": "slide", "name": "n", "value": random.random_range(0..9)})),
        1 => page.send(json!({"kind": "choose", "name": "pick", "choice": random.random_range(0..3)})),
        2 => page.send(json!({"kind": "key", "key": "k"})),
        3 => page.type_line(&format!("setn {}", random.random_range(0..9))),
        4 | 5 => page.type_line(&define(format!("typed{turn}"))),
        6 => page.write(&format!("{text}{}\n", define(format!("written{turn}")))),
        7 if text.contains("oops") => page.write(&text.replace("oops ", "")),
        7 => page.write(&text.replace("to setup ", "to setup oops ")),
        8 => page.send(json!({"kind": "apply"})),
        9 => page.type_line("steps 3"),
        10 => page.send(json!({"kind": "goTo", "moment": random.random_range(0..9)})),
        11 => page.send(json!({"kind": "restart", "seed": turn.to_string()})),
        12 => {
            made.table = turn;
            page.give(&[("t.csv", format!("v\n{turn}\n").as_bytes())]);
        }
        13 => {
            page.type_line("save \"m\"");
            assert_eq!(page.download.take().unwrap(), text.as_bytes());
        }
        14 => {
            page.type_line("save \"m.starling\"");
            match page.download.take() {
                Some(run) => page.give(&[("m.starling", &run)]),
                None => assert!(text.contains("oops") || panel(page).is_empty(), "{}", page.last_line()),
            }
        }
        _ => page.reload(),
    }
}

#[test]
fn what_is_stored_opens_as_what_is_shown() {
    for seed in 0..60 {
        let random = &mut SmallRng::seed_from_u64(seed);
        let (mut page, mut made) = (Page::open("", json!([])), Made::default());
        page.give(&[("m.logo", RULES.as_bytes()), ("t.csv", b"v\n0\n")]);
        page.send(json!({"kind": "pause", "on": true}));
        for turn in 1..=random.random_range(5..40) {
            act(&mut page, &mut made, random, turn);
            page.work();
            let names = defined_names(&page.text());
            assert!(made.procedures.iter().all(|name| names.contains(name)), "seed {seed}, turn {turn}");
        }
        let (text, shown, run_seed) = (page.text(), panel(&page), page.board["tuning"]["seed"].clone());
        page.reload();
        assert_eq!((page.text(), &page.board["tuning"]["seed"]), (text.clone(), &run_seed), "seed {seed}");
        page.write(&text.replace("oops ", ""));
        page.send(json!({"kind": "apply"}));
        // A model that has yet to start shows no panel.
        assert!(shown.is_empty() || panel(&page) == shown, "seed {seed}: {shown:?} {:?}", panel(&page));
        assert_eq!(page.answer("print last last rows"), made.table.to_string(), "seed {seed}");
    }
}
