//! Every mend that is offered gives a sound program, which does what the mend says.

use super::*;
use crate::{Options, Simulation};
use std::sync::Mutex;

fn document(text: &str) -> Document {
    Document::new(Source::new("m.logo", text), Surroundings::default(), &|source| source)
}

/// The text after each mend of a program's only problem.
fn mended(text: &str) -> Vec<String> {
    let wrong = document(text);
    let errors: Vec<_> =
        wrong.problems().iter().filter(|problem| wrong.is_sound() || !problem.is_warning).collect();
    assert_eq!(errors.len(), 1, "{text}: {errors:?}");
    let texts: Vec<String> =
        errors[0].mends.iter().map(|mend| Edit::apply_all(&mend.edits, text, 0)).collect();
    texts.iter().for_each(|text| {
        assert!(document(text).problems().is_empty(), "{text}: {:?}", document(text).problems())
    });
    texts
}

fn printed(text: String) -> String {
    let host = Arc::new(Mutex::new(String::new()));
    let options = Options { host: host.clone(), ..Options::default() };
    let mut simulation = Simulation::load(&[Source::new("m.logo", &text)], options).unwrap();
    simulation.start().and_then(|()| simulation.step()).unwrap();
    host.lock().unwrap().trim_end().to_owned()
}

fn check(table: &[(&str, &[&str])]) {
    for (text, outputs) in table {
        assert_eq!(mended(text).into_iter().map(printed).collect::<Vec<_>>(), *outputs, "{text}");
    }
}

#[test]
fn arithmetic_gets_each_reading_that_can_work() {
    check(&[
        ("print sqrt 9 + 7", &["10", "4"]),
        ("print sqrt 4 * ; four\n 4 + 9", &["17", "5"]),
        ("print max 1 2 * 3 - 7", &["-1", "1"]),
        ("print abs - 3 ^ 2", &["9", "9"]),
        ("print abs floor 2.5 - 5", &["3", "-3", "3"]),
        ("let [:xs [a b]] print length :xs - 1", &["1"]),
        ("let [:xs [5 6]] print first :xs * 2", &["10"]),
        ("print sum-of-list range 0 3 + 1", &["4", "6"]),
        ("to twice :n output 2 * :n end print sqrt twice 2 + 6", &["8", "4"]),
        ("create-and-do 3 [setx 10 * who] print xcor-of 2 - 1", &["19", "10"]),
        ("patches-own [v] setv-at 0 1 5 print v-at 0 1 + 1", &["6", "0"]),
        ("patches-own [v] setv-at 0 1 5 print v-of patch 0 1 + 1", &["6", "0"]),
        ("print count-patches-around 1 + 1", &["9", "24"]),
    ]);
}

#[test]
fn a_value_of_the_wrong_type_gets_what_was_meant() {
    const TWO: &str = "turtles-own [t] create-and-do 2 [setx 3 * who  sett 5 - who  setc red]";
    let table: [(&str, &[&str]); 13] = [
        ("ask-turtle 0 [face who-min-of-turtles [t]  print heading]", &["90"]),
        ("ask-turtle 0 [print pc-of who-min-of-turtles [t]]", &["0"]),
        ("ask-turtles-among who-min-of-turtles [t] [print who]", &["1"]),
        ("ask-turtle (MIN-OF-turtles [t]) [print who]", &["1"]),
        ("ask-turtle 0 [move-to max-of-patches [ycor - abs xcor]  print ycor]", &["25"]),
        ("print count-turtles-with [member? color [red blue]]", &["2"]),
        ("print position 15 [\"blue\" \"red\"]", &["2"]),
        ("print count-turtles-with [\"red\" = color]", &["2"]),
        ("print count-turtles-with [shape != \"turtle\"]", &["0"]),
        ("print count-turtles-with [shown? = 1]", &["2"]),
        ("print (position 9 [1 2]) = false", &["true"]),
        ("print who-min-of-turtles [t] = 1", &["true", "false"]),
        ("case color-of 0 [\"red\" [print 1]]", &["1"]),
    ];
    table.into_iter().for_each(|(code, outputs)| check(&[(&format!("{TWO} {code}"), outputs)]));
    check(&[
        ("globals [nest] to pick-one setnest one-of-patches end print nest = 0", &["true"]),
        ("to grow :size fd size + size print ycor end crt 1 grow 3", &["6"]),
    ]);
}

#[test]
fn the_question_of_order_gets_both_answers() {
    const HEAD: &str = "; Two who swap.\n\nturtles-own [coat] create-and-do 2 [setcoat who]";
    const SUM: &str = "print (coat-of 0) != coat-of 1";
    for swap in [
        format!("ask-turtles [setcoat coat-of (1 - who)] {SUM}"),
        format!("setcoat coat-of (1 - who) {SUM}"),
        format!("ask-turtles ［setcoat coat-of (1 - who) ; swap\n］ {SUM}"),
    ] {
        check(&[(&format!("{HEAD} {swap}"), &["true", "false"])]);
        assert!(mended(&format!("{HEAD} {swap}"))[1].starts_with("; Two who swap.\n\nturns one-by-one\n"));
    }
}

#[test]
fn a_misplaced_together_is_moved() {
    for swap in [
        "together [ask-turtles [seth heading-of (1 - who)]]",
        "ask-turtles [rt 0  together [seth heading-of (1 - who)]]",
        "to swap together [seth heading-of (1 - who)] end  ask-turtles [swap]",
    ] {
        check(&[(&format!("crt 2 {swap} print values-of-turtles [heading]"), &["[180 0]"])]);
    }
}

#[test]
fn undeclared_names_get_the_declarations_that_their_use_implies() {
    let text = "; Printed with no interface.\n\
        to setup ca create-and-do herd [setenergy 1] ask-patches [setgrass 2] diffuse scent 1 settotal 0 end\n\
        to graze if hungry? and grass > 0 [setenergy energy + bite * age-of who  settotal total + 1] end\n\
        to roam fd 1 graze end\n";
    let head = "; Printed with no interface.\nglobals [total]\nturtles-own [age energy]\npatches-own [grass scent]\n\
        slider bite 1 [0 10 0.1]\nslider herd 50 [1 500 1]\nswitch hungry? true\nbutton \"go\" forever turtles [roam]\n\nto setup";
    assert_eq!(mended(text)[0][..head.len()], *head);
    check(&[("turtle-own [a] crt 1 print a-of 0", &["0"]), ("foxes-own [a] print 1", &["1"])]);
}

#[test]
fn a_turtles_go_that_nobody_calls_gets_its_ask() {
    let text = "turtle-procedures to go fd 1 print ycor end observer-procedures to setup crt 1 end to go print ticks end";
    check(&[(text, &["0\n1"])]);
}
