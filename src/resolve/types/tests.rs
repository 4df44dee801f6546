use crate::{Options, Simulation, Source};

const NAMES: &str =
    "globals [v u] turtles-own [t] patches-own [p] breeds [cats] links [ties] slider n 1 [0 9 1]";

fn load(code: &str) -> Result<Simulation, String> {
    let source = Source::new("m.logo", &format!("{NAMES} {code}")).with_data("rows", "t.csv", b"t\n7\n");
    Simulation::load(&[source], Options::default()).map_err(|error| error.summary())
}

#[test]
fn a_variable_starts_as_its_uses_imply() {
    let nobody = [
        "setv one-of-cats",
        "setv nobody",
        "setv patch 0 0  setv myself",
        "setv first who-min-of-turtles [t]",
        "setv item 1 who-max-of-turtles [t]",
        "setv min-of-turtles [who]",
        "setv pick list-of-patches",
        "setv last lput who bf sort list-of-cats",
        "setv first se list-of-cats partner",
        "setv first first list list-of-cats []",
        "setv pick-by [:x filter [:y path-to ties 0] [true]] [1]",
        "setv first map [:x range 0 3] [patch :x 0]",
        "dolist [:x list-of-turtles] [setv :x]",
        "setv ifelse-report n > 1 [who] [nobody]",
        "setv u  setu t  sett who",
        "let [:a 1] print :a  if true [let [:b who] setv :b]  if true [let [:c 2] print :c]",
        "keep who end  to keep :x setv same :x end  to same :x if n > 1 [output same :x] output :x",
        "setv first one-of-ties",
    ];
    let untrue =
        ["setv true", "setv n > 1 or n < 0", "setv not v", "setv alive?-of 3", "setv first list true false"];
    let zero = [
        "print v",
        "setv 3",
        "setv -1",
        "setv who + 1",
        "setv who  setv true",
        "setv one-of-ties",
        "setv list xcor ycor",
        "setv who-min-of-turtles [t]",
        "setv last who-min-of-turtles [xcor]",
        "setv who  setv u",
        "let [:a who]  ask-turtles [set :a 2]  setv :a",
        "setv who end  to never-called :x setv :x",
        "setv who end  button \"b\" [setv 1]  to other",
    ];
    for (all, start) in [(&nobody[..], "-1"), (&untrue, "false"), (&zero, "0")] {
        for code in all {
            let mut simulation = load(&format!("to code {code} end")).unwrap();
            assert_eq!(simulation.evaluate("v").unwrap().to_string(), start, "{code}");
            assert_eq!(
                simulation.run("setv 5 ca").and_then(|_| simulation.evaluate("v")).unwrap().to_string(),
                start
            );
        }
    }
}

#[test]
fn words_that_name_a_variable_set_it_too() {
    for (code, expected) in [
        ("", "[false -1]"),
        ("diffuse p 1", "[false 0]"),
        ("end data rows \"t.csv\" to other create-from rows []", "[0 -1]"),
        ("create-from [[heading] [9]] []", "[false -1]"),
    ] {
        let mut simulation = load(&format!("to a sett true setp who end to b {code} end")).unwrap();
        simulation.run("crt 1").unwrap();
        assert_eq!(simulation.evaluate("list t-of 0 p-at 0 0").unwrap().to_string(), expected, "{code}");
    }
}

#[test]
fn a_value_that_may_be_right_is_left_to_the_run() {
    for code in [
        "ask-turtle min-of-turtles [who] [fd 1]",
        "ask-turtle max-of-list list-of-cats [fd 1]",
        "ask-turtle min-of-list [3 5] [fd 1]",
        "ask-turtle (max-of-turtles [xcor]) + 1 [fd 1]",
        "ask-turtle max 0 (n - 1) [fd 1]",
        "kill min-of-turtles [t]",
        "face first who-min-of-turtles [t]",
        "setv who-min-of-turtles [t]  setv patch-here  face v",
        "print patch-here = [0 0]  print patch 99 0 = -1  print one-of-patches != nobody",
        "print one-of-cats = 3  print who = nobody  print one-of-ties = nobody",
        "print who-min-of-turtles [t] = [0 1]",
        "print v = \"set from outside\"",
        "setv \"grown\"  print v = 0",
        "print label = 1  print plabel = \"a\"",
        "print member? 3 \"123\"  print member? 3 []  print member? 3 [a 3]  print member? 0 patch-here",
        "print member? patch-here [[0 0]]  print member? who list-of-cats",
        "case n [\"a\" [] 1 []]",
        "end world 3 3 walls to other setp true  print (p-at 5 0) = 0",
        "end chooser mode \"a\" [\"a\" 2] to other print mode = 2",
        "end to shade :color setcolor :color + color",
        "end to say :size print [size]",
    ] {
        assert_eq!(load(&format!("to code {code} end")).err(), None, "{code}");
    }
}

#[test]
fn a_value_that_cannot_be_right_is_an_error_wherever_it_comes_from() {
    for (code, cause) in [
        ("setv who-min-of-turtles [t]  move-to v", "a `[who value]` pair"),
        ("print xcor-of nearest end  to nearest output who-max-of-cats [t]", "a `[who value]` pair"),
        ("let [:pair who-min-of-turtles [t]]  print count-turtles-on :pair", "a `[who value]` pair"),
        ("kill last who-min-of-turtles [offset-length]", "an amount"),
        ("sett 1  link ties sum-of-turtles [t]", "an amount"),
        ("sett-of (average-of-list values-of-turtles [xcor]) 1", "an amount"),
        ("print patch-here = one-of-turtles", "a patch with a turtle"),
        ("print patch-here != one-of-ties", "a patch with a link"),
        ("setv \"a\"  print v = true", "a string with a truth value"),
        ("print n = \"1\"", "a number with a string"),
        ("print list-of-cats = nobody", "a list with `nobody`"),
        ("setv [red blue]  print member? color v", "never finds anything"),
        ("print position patch-here list-of-cats", "never finds anything"),
        ("case shown? [0 [] 1 []]", "never taken"),
        ("end chooser mode \"a\" [\"a\" \"b\"] to other print mode = 2", "a string with a number"),
    ] {
        let error = load(&format!("to code {code} end")).err().unwrap_or_default();
        assert!(error.contains(cause), "{code}: {error}");
    }
}

#[test]
fn code_from_outside_may_store_and_meet_any_value() {
    let mut simulation = load("to code setv true end").unwrap();
    simulation.run("setv \"a\"").unwrap();
    assert_eq!(simulation.evaluate("v = \"a\"").unwrap(), true.into());
    assert!(simulation.evaluate("ticks = \"a\"").is_err());
}

#[test]
fn a_new_definition_gives_a_start_only_to_a_variable_that_nothing_has_set() {
    let mut simulation = load("to code setu 0 end").unwrap();
    simulation.run("crt 1").unwrap();
    simulation.run("to code setu who  setv who  sett true end").unwrap();
    assert_eq!(simulation.evaluate("(list u v t-of 0)").unwrap().to_string(), "[0 -1 false]");
}
