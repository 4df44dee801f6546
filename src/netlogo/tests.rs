//! NetLogo's meaning, piece by piece. Each expected value is worked out by hand from NetLogo's manual.

use super::*;
use crate::{Host, Options, Simulation};
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct Printed(Mutex<String>);

impl Host for Printed {
    fn print(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}

/// A model of 11 by 11 patches round the origin.
fn model(code: &str, wraps: bool) -> String {
    let edges = format!(r#"wrappingAllowedX="{wraps}" wrappingAllowedY="{wraps}""#);
    let view = format!(r#"<view minPxcor="-5" maxPxcor="5" minPycor="-5" maxPycor="5" {edges}/>"#);
    format!("<model><code><![CDATA[{code}]]></code><widgets>{view}</widgets></model>")
}

fn translated(model: &str) -> Result<Source, Error> {
    let files =
        |file: &str| if file == "values.txt" { Ok("3 [1 true] \"x\"".into()) } else { no_files(file) };
    Ok(translate("m.nlogox", model, &files, None)?.source)
}

/// What `setup` prints, with a space for each line break. The plain walk must print the same.
fn printed_in(wraps: bool, declarations: &str, setup: &str) -> String {
    let source = translated(&model(&format!("{declarations}\nto setup {setup} end"), wraps)).unwrap();
    let [fast, plain] = [false, true].map(|plain| {
        let printed = Arc::new(Printed::default());
        let options = Options { plain, host: printed.clone(), ..Options::default() };
        let ran = Simulation::load(std::slice::from_ref(&source), options).and_then(|mut run| run.start());
        ran.unwrap_or_else(|error| panic!("{}\n{error}", source.text()));
        printed.0.lock().unwrap().trim().replace('\n', " ")
    });
    assert_eq!(fast, plain);
    fast
}

fn printed(declarations: &str, setup: &str) -> String {
    printed_in(true, declarations, setup)
}

fn check_values(rows: &[(&str, &str)]) {
    for (reporter, expected) in rows {
        assert_eq!(
            printed("to-report twice [n] report 2 * n end", &format!("print {reporter}")),
            *expected,
            "{reporter}"
        );
    }
}

fn refusal(code: &str) -> String {
    translated(&model(code, true)).unwrap_err().to_string()
}

#[test]
fn operators_bind_as_in_netlogo() {
    check_values(&[
        ("2 ^ 3 ^ 2", "64"),
        ("true or true and false", "false"),
        ("sqrt 9 + 7", "10"),
        ("twice 3 + 1", "7"),
        ("1 + abs -2 * 3", "7"),
        ("-2 ^ 2", "4"),
        ("10 - (4 - 3) - (- 2)", "11"),
        ("12 / (2 * 3) mod 5", "2"),
        ("not true = false", "true"),
        ("1 < 2 = true", "true"),
        ("remainder -7 2", "-1"),
        ("(ifelse-value 1 > 2 [1] 2 > 1 [2] [3])", "2"),
        (r#""apple" < "fig""#, "true"),
        ("white", "9.9"),
        ("scale-color red 5 10 0", "15"),
        ("extract-rgb red", "[215 50 41]"),
    ]);
}

#[test]
fn lists_count_from_zero_and_hold_constants() {
    check_values(&[
        ("item 1 [4 5 6]", "5"),
        ("item 1.9 [4 5 6]", "5"),
        ("sublist [4 5 6 7] 1 3", "[5 6]"),
        (r#"substring "flock" 0 2"#, "fl"),
        ("list position 6 [4 5 6] position 9 [4]", "[2 false]"),
        ("insert-item 0 (remove-item 1 (replace-item 2 [4 5 6] 0)) 9", "[9 4 0]"),
        ("first [red] + 1", "16"),
        ("not first [false]", "true"),
        ("(range 10 0 -4)", "[10 6 2]"),
        ("modes [1 2 2 3 3]", "[2 3]"),
        ("max [1 \"a\" 3]", "3"),
        ("variance [1 3 5]", "4"),
        ("length sentence patch 0 0 [1 2]", "3"),
    ]);
}

#[test]
fn anonymous_procedures_work_in_all_three_spellings() {
    check_values(&[
        ("map [x -> x * x] [1 2]", "[1 4]"),
        ("map [? * ?] [1 2]", "[1 4]"),
        ("map twice [1 2]", "[2 4]"),
        ("(map [[a b] -> a - b] [5 7] [1 2])", "[4 5]"),
        ("reduce - [10 1 2]", "7"),
        ("reduce [?1 * 10 + ?2] [1 2 3]", "123"),
        ("n-values 3 [i -> i + 1]", "[1 2 3]"),
        ("sort-by > [1 3 2]", "[3 2 1]"),
        ("sort-by [[a b] -> first a > first b] [[1 0] [2 0] [1 1]]", "[[2 0] [1 0] [1 1]]"),
        ("sort-by [[a b] -> a - b < 0] [3 1 2]", "[1 2 3]"),
        (r#"runresult word "twice " "4""#, "8"),
    ]);
    let adder = "to-report adder [n] report [x -> x + n] end";
    assert_eq!(printed(adder, "foreach (list adder 1 adder 10) [f -> print (runresult f 5)]"), "6 15");
    let reading = r#"let a 2 foreach ["+" "-"] [sign -> print runresult (word "a " sign " 5")]"#;
    assert_eq!(printed("", reading), "7 -3");
    let stopping = "globals [task] to try run task print 2 end";
    assert_eq!(printed(stopping, "set task [-> print 1 stop] try print 3"), "1 3");
}

#[test]
fn a_set_includes_the_caller_unless_it_is_other() {
    let setup = "cro 3 [set xcor who] ask turtle 0 [
        print count turtles in-radius 1
        print count other turtles in-radius 1
        print count other turtles with [who < 2]
        print [who] of min-one-of turtles [distance myself]
        print [who] of min-one-of other turtles [distance myself]
        print sort remove-duplicates n-values 200 [[who] of one-of turtles]
        print [who] of one-of turtles-here
      ]
      ask patch 0 0 [print count patches in-radius 1  print count other patches]";
    assert_eq!(printed("", setup), "2 1 1 0 1 [0 1 2] 0 5 120");
}

#[test]
fn the_dead_are_nobody_and_leave_stored_sets() {
    let setup = "crt 3  set one turtle 1  set some turtles with [who > 0]  set all sort turtles  ask one [die]
        print (list (one = nobody) (is-turtle? one) (count some) (length remove nobody all) (turtle 7 = nobody))";
    assert_eq!(printed("globals [one some all]", setup), "[true false 1 2 true]");
}

#[test]
fn a_stored_breed_grows_and_a_stored_set_does_not() {
    let setup = "create-mice 1  let live mice  let fixed mice with [true]  create-mice 1  crt 1
        print (list count live count fixed (live = mice) (word [breed] of turtle 0))";
    assert_eq!(printed("breed [mice mouse]", setup), "[2 1 true mice]");
}

#[test]
fn a_variable_starts_as_zero_and_not_as_false_or_turtle_zero() {
    let setup = "crt 1  print (list (flag = false) (friend = 0) (is-turtle? friend))  set flag true  set friend one-of turtles
        print friend = 0";
    assert_eq!(printed("globals [flag friend]", setup), "[false true false] false");
}

#[test]
fn a_wall_stands_at_the_outer_side_of_the_last_patch() {
    let setup = "cro 1 [fd 5.25 print ycor  fd 1 print ycor  jump -20 print ycor  bk 20 print ycor  print patch-ahead -1 = nobody]";
    assert_eq!(printed_in(false, "", setup), "5.25 5.25 5.25 -4.75 true");
}

#[test]
fn a_long_cone_sees_round_the_world() {
    let setup = "cro 2 [set heading 0  set ycor (- who)]  ask turtle 0 [print count turtles in-cone 10 1  print count turtles in-cone 5 1]";
    assert_eq!(printed("", setup), "2 1");
}

#[test]
fn myself_may_be_a_patch_or_a_link() {
    let setup = "ask patch 5 0 [set wet 7  ask neighbors4 with [pxcor = -5] [print [wet] of myself]  sprout 1 [fd 2 print [pxcor] of myself]]
        crt 1 [create-link-with turtle 0 [set toll 3]]
        ask links [ask end1 [print [toll] of myself  print [who] of other-end]]
        print [[[toll] of myself] of end2] of links";
    assert_eq!(printed("patches-own [wet] links-own [toll]", setup), "7 5 3 1 [3]");
}

#[test]
fn a_child_sets_its_parents_local_and_takes_its_new_breed_afresh() {
    let declarations = "breed [eggs egg] breed [hens hen] hens-own [laid]";
    let setup = "create-hens 1 [set laid 4  let child nobody  hatch-eggs 1 [set child self]
        ask child [set breed hens  print list who laid]]";
    assert_eq!(printed(declarations, setup), "[1 0]");
}

#[test]
fn ticks_go_by_the_models_own_calls() {
    assert_eq!(
        printed("", "ca reset-ticks repeat 3 [tick] tick-advance 0.5 print ticks reset-ticks print ticks"),
        "3.5 0"
    );
}

#[test]
fn the_values_of_a_set_come_in_a_random_order() {
    assert_eq!(printed("", "crt 3  print length remove-duplicates n-values 200 [[who] of turtles]"), "6");
}

#[test]
fn a_block_for_others_may_call_a_reporter_that_asks() {
    let crowd = "to-report crowd let n 0 ask turtles-here [set n n + 1] report n end";
    let setup =
        "crt 2  crt 1 [set xcor 3]  print sort [crowd] of turtles  print count turtles with [crowd = 2]
        print map [t -> [crowd] of t] sort turtles";
    assert_eq!(printed(crowd, setup), "[1 2 2] 2 [2 2 1]");
}

#[test]
fn links_of_all_breeds_count_where_none_is_named() {
    let declarations =
        "directed-link-breed [loans loan] undirected-link-breed [ties tie-to] ties-own [age] loans-own [age]";
    let setup = "crt 4  ask turtle 0 [create-loan-to turtle 1  create-loan-from turtle 2 [set age [who] of myself + 9]  create-tie-to-with turtle 3
        print (list sort [who] of link-neighbors  sort [who] of out-link-neighbors  count my-in-links  in-link-neighbor? turtle 1)]
        ask loan 2 0 [set breed ties  set age age + 1]  print list [age] of tie-to 0 2 count loans";
    assert_eq!(printed(declarations, setup), "[[1 2 3] [1 3] 2 false] [10 1]");
}

#[test]
fn a_tie_takes_its_leaf_along_and_swings_it() {
    let setup = "cro 2 [set heading 0  set ycor 2 * who]  ask turtle 0 [create-link-to turtle 1 [tie]  set xcor 1  rt 90]
        ask turtle 1 [print (list xcor ycor heading)  fd 1]  print [xcor] of turtle 0";
    assert_eq!(printed("", setup), "[3 0 90] 1");
}

#[test]
fn carefully_foresees_the_usual_errors() {
    let setup = r#"let none []  carefully [print mean none] [print "empty"]  carefully [print ticks] [print "early"]
        crt 1 [carefully [setxy 9 0] [print "outside"]  carefully [print 6 / size] [print "zero"]]"#;
    assert_eq!(printed_in(false, "", setup), "empty early outside 6");
}

#[test]
fn a_colour_may_be_a_list_of_lights() {
    assert_eq!(
        printed(
            "",
            "crt 1 [set color [1 2 3] print color set color lput 9 color print color set color 145 print color]"
        ),
        "[1 2 3] [1 2 3 9] 5"
    );
}

#[test]
fn extensions_and_files_use_our_own_words() {
    let declarations = "extensions [table array rnd csv nw] globals [book]";
    let setup = r#"set book table:make  table:put book "a" 1  table:put book "a" 2  table:put book "b" 3  table:remove book "b"
        print (list table:get book "a" table:length book table:get-or-default book "b" 7)
        let cells array:from-list [1 2 3]  array:set cells 0 9  print array:to-list cells
        print rnd:weighted-n-of-list 2 [0 4 0 5] [w -> w]
        print csv:from-row csv:to-row ["a,\"b\"" -1.5 true] = ["a,\"b\"" -1.5 true]
        crt 4 [if who > 0 [create-link-with turtle (who - 1)]]  print list [nw:distance-to turtle 3] of turtle 0 (3 * nw:mean-path-length)
        file-open "values.txt"  while [not file-at-end?] [print file-read]"#;
    assert_eq!(printed(declarations, setup), "[2 1 7] [9 2 3] [4 5] true [3 5] 3 [1 true] x");
}

#[test]
fn names_that_starling_needs_or_forbids_are_changed_and_others_stay() {
    let declarations =
        "globals [%sick alive? a/b] to-report count-turtles report 5 end to-report shade report 1 end";
    let setup = "set %sick 1 set alive? 2 set a/b 3 crt 1 print (list %sick alive? a/b count-turtles count turtles shade scale-color red 1 0 2)";
    assert_eq!(printed(declarations, setup), "[1 2 3 5 1 1 15]");
    let source = translated(&model(&format!("{declarations} to setup {setup} end"), true)).unwrap();
    assert!(
        source.text().contains("globals [percent-sick my-alive? a-per-b]")
            && source.text().contains("to shade\n")
    );
}

#[test]
fn comments_and_blank_lines_keep_their_places() {
    let code = "globals [\n  n  ;; how many\n]\n\n;; Begins.\nto setup  ; the observer's\n  if n = 0 [  ;; at first\n    crt 1\n\n    ; then\n    set n 1 ; once\n  ]\nend";
    let text = translated(&model(code, true)).unwrap().text().to_owned();
    assert!(text.contains("globals [\n  n  ; how many\n]\n\n; Begins.\nto setup  ; the observer's\n  if n = 0 [  ; at first\n"), "{text}");
    assert!(text.contains("]\n\n    ; then\n    set n 1  ; once\n  ]\nend\n"), "{text}");
}

#[test]
fn a_comment_stays_with_the_command_that_it_is_about() {
    let code = "to go\n  ifelse true\n  [ crt 1 ] ; one\n            ; more\n  [ crt 2 ] ; two\nend";
    let text = translated(&model(code, true)).unwrap().text().to_owned();
    let lines: Vec<_> = text.lines().skip_while(|line| *line != "to go").collect();
    let place = |comment: &str| lines.iter().position(|line| line.ends_with(comment)).unwrap();
    assert!(place("; one") < place("] [") && place("] [") < place("; two"), "{text}");
    assert_eq!(lines[place("; more")].find(';'), lines[place("; more") - 1].find(';'), "{text}");
}

#[test]
fn all_that_cannot_be_translated_is_listed_at_once_with_its_line() {
    let error = refusal(
        "extensions [gis]\nto setup\n  hubnet-reset\n  if user-yes-or-no? \"?\" [\n    import-world \"w\"\n  ]\n  hubnet-reset\nend",
    );
    for expected in [
        "translate GIS\n --> m.nlogox:1:",
        "HubNet\n --> m.nlogox:3:",
        "on line 7",
        "user\n --> m.nlogox:4:",
        "`import-world`\n --> m.nlogox:5:",
    ] {
        assert!(error.contains(expected), "{expected}\n{error}");
    }
}

#[test]
fn what_would_change_results_in_silence_is_refused() {
    let refused = [
        (
            "extensions [table] globals [a b] to setup set a table:make set b a table:put b 1 2 end",
            "a table or an array",
        ),
        (
            "extensions [table] to fill [t] table:put t 1 2 end to setup fill table:make end",
            "a table or an array",
        ),
        (
            "extensions [table] to setup let a table:make let all (list a) table:put a 1 2 end",
            "a table or an array",
        ),
        (
            "extensions [table] turtles-own [a] to setup crt 1 [set a table:make hatch 1 table:put a 1 2] end",
            "a table or an array",
        ),
        ("globals [f] to setup let n 0 set f [-> set n n + 1] run f end", "shares a changing local"),
        ("to setup run word random 3 \"\" end", "puts together"),
    ];
    for (code, cause) in refused {
        assert!(refusal(code).contains(cause), "{code}");
    }
}

#[test]
fn what_no_run_needs_is_a_note_and_fails_only_when_it_is_used() {
    let source = translated(&model("to setup end\nto load\nimport-world \"w\" end", true)).unwrap();
    assert!(
        source.original().unwrap().notes[0]
            .starts_with("m.nlogox:3:1: Starling cannot translate `import-world`")
    );
    let error = Simulation::load(&[source], Options::default()).unwrap().run("load").unwrap_err();
    assert_eq!(error.summary(), "m.nlogox:3:1: Starling cannot translate `import-world`");
}

#[test]
fn an_error_in_a_run_names_the_place_in_the_model_or_says_where_it_comes_from() {
    let source = translated(&model("to setup\n  let n 0\n  print 1 +\n    item n []\nend", true)).unwrap();
    let failure =
        |source| Simulation::load(&[source], Options::default()).unwrap().start().unwrap_err().to_string();
    assert!(failure(source.clone()).contains("--> m.nlogox:4:5\n  |\n4 |     item n []"));
    let shown = failure(source.shown());
    assert!(
        shown.contains("--> m.nlogox (translated):") && shown.contains("this comes from m.nlogox:4:5"),
        "{shown}"
    );
}

#[test]
fn no_text_can_leave_its_string_or_comment() {
    let widgets = r#"<note x="0" y="0">a&#10;crt 9</note><monitor x="0" y="0" display="b&quot; [1] crt 9 ;">"c\" crt 9&#1;x&#2;"</monitor>"#;
    let text = format!("<model><code>; d</code><info>e&#13;crt 9</info><widgets>{widgets}</widgets></model>");
    let mut run = Simulation::load(&[translated(&text).unwrap()], Options::default()).unwrap();
    run.start().unwrap();
    assert_eq!(run.evaluate("count-turtles").unwrap(), 0.0.into());
    assert_eq!(run.monitors().unwrap(), [("b\" [1] crt 9 ;".to_owned(), "c\" crt 9 x ".into())]);
}

#[test]
fn the_translator_is_bounded() {
    let nested =
        |open: &str, close: &str| format!("to setup print {}1{} end", open.repeat(5000), close.repeat(5000));
    assert!(refusal(&nested("(", ")")).contains("nested at most"));
    assert!(refusal(&nested("abs ", "")).contains("stack up at most"));
    assert!(refusal(&nested("1 + ", "")).contains("stack up at most"));
    let entity = translated("<!DOCTYPE m [<!ENTITY a \"b\">]><model><code>&a;</code></model>").unwrap_err();
    assert!(entity.summary().contains("entities"));
    assert!(
        translated(&format!("<model>{}", "<a>".repeat(100_000)))
            .unwrap_err()
            .summary()
            .contains("nested too deeply")
    );
}

proptest::proptest! {
    /// Words in any order give a program that Starling can read, or an error, and never a panic.
    #[test]
    fn any_words_are_translated_or_refused(picks in proptest::collection::vec((0..1000_usize, 0..12_usize), 0..14)) {
        let word = |&(pick, kind): &(usize, usize)| match kind {
            0..=5 => primitives::PRIMITIVES[pick % primitives::PRIMITIVES.len()].name(),
            _ => ["1", "g", "\"s\"", "[1]", "[]", "turtles", "[fd 1]", "[x -> x]", "(list)", "color", "self", "[g]"][pick % 12],
        };
        let words = picks.iter().map(word).collect::<Vec<_>>().join(" ");
        for code in [format!("ask turtles [{words}]"), format!("print ({words})"), format!("({words})")] {
            if let Ok(source) = translated(&model(&format!("globals [g] to setup {code} end"), true)) {
                assert!(crate::syntax::parse(0, source.text()).is_ok(), "{}", source.text());
            }
        }
    }
}

#[test]
fn a_map_over_several_lists_keeps_the_lists_that_it_was_given() {
    let declarations = "globals [g] turtles-own [own] to-report spoil set g [0 0] report 0 end";
    let setup = "set g [10 20] crt 2 [set own (list who who)] ask turtle 1 [
        print (map [[a b] -> a + b] own g)
        print (map [[a b] -> [a + b] of turtle 0] own g)
        print (map [[a b] -> spoil + a + b] own g)]";
    assert_eq!(printed_in(true, declarations, setup), "[11 21] [11 21] [11 21]");
}

#[test]
fn turtles_on_some_patches_are_counted_once_each() {
    let setup = "crt 5 [setxy (who mod 3) 0] ask turtle 0 [
        let ground patches with [pxcor < 2]
        print count turtles-on ground
        print count (turtles-on ground) with [who > 0]
        print count other turtles-on ground
        print count turtles-on turtles with [xcor = 1]]";
    assert_eq!(printed_in(true, "", setup), "4 3 3 2");
    let asker = "crt 3 ask turtle 1 [print count (turtles-on patches) with [who > [who] of myself]]";
    assert_eq!(printed_in(true, "", asker), "1");
}
