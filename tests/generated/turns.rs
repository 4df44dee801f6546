//! Short cuts for turns that only larger crowds reach, against the plain walk.

use super::config;
use super::runner::{Ending, check_agreement};
use proptest::prelude::*;
use proptest::sample::select;
use std::time::Duration;

const NAMES: &str = "globals [g] turtles-own [a b] patches-own [p q] links-own [w] breeds [cats]";

/// Each changes something that one of the queries reads.
const CHANGES: [&str; 14] = [
    "seta a + 1",
    "seta-of 7 who",
    "setg g + 1",
    "setp p + 1",
    "ask-patches-around 1 [setp 2]",
    "ask-turtles-within 3 [seta 1  setb 2]",
    "fd 1.5",
    "rt 40",
    "hatch [setb count-turtles-with [a = 1]]",
    "kill who + 1",
    "setbreed cats",
    "setc red",
    "scale-color red who 0 500",
    "ht",
];

const OF_EVERYONE: [&str; 17] = [
    "sum-of-turtles [a]",
    "sum-of-turtles [a * g]",
    "sum-of-turtles [twice]",
    "sum-of-turtles [p]",
    "sum-of-patches [p]",
    "sum-of-turtles [xcor]",
    "sum-of-turtles [dx]",
    "sum-of-turtles [count-cats-here]",
    "sum-of-cats [who]",
    "count-turtles-with [a = :mine]",
    "count-turtles-with [shown? and color != red]",
    "pick list-of-turtles",
    "one-of-turtles-with [a = 1]",
    "max-one-of-turtles [a]",
    "first who-min-of-turtles [a + ycor]",
    "first who-min-of-turtles-with [a = 1] [offset-length]",
    "first who-min-of-turtles-with [who mod 3 > 0 and color != red] [distance 2 :mine]",
];

fn agrees(program: &str) -> bool {
    check_agreement(program, Duration::from_secs(60)) == Ending::Sound
}

#[test]
fn a_query_of_everyone_sees_each_change_of_an_earlier_turn() {
    let sums = OF_EVERYONE.map(|query| format!("print {query}")).join("\n");
    for change in CHANGES {
        let program = format!(
            "world 23 19 turns one-by-one {NAMES}
             to twice output 2 * a end
             create-and-do 520 [setxy random-xcor random-ycor  seta who mod 4]
             create-cats 1
             ask-patches [setp random 3]
             ask-turtles-with [who < 12] [let [:mine a] {sums} if who mod 3 = 0 [{change}] {sums}]"
        );
        assert!(agrees(&program), "{program}");
    }
}

#[test]
fn a_loop_pauses_for_one_who_sleeps_meanwhile() {
    assert!(agrees(&format!(
        "turns together {NAMES} crt 1
         ask-turtles [hatch [wait 0.1 setg 1] while [a < 1000 and g = 0] [seta a + 1] print a]"
    )));
}

#[test]
fn a_random_walk_on_patches_is_that_of_the_plain_walk() {
    for (edges, steps) in [("wrap", 1), ("walls", 1), ("walls", 2), ("open", 3)] {
        let program = format!(
            "world 11 9 {edges} turns one-by-one {NAMES} crt 5
             ask-turtles [repeat 20 [move-to one-of-patches-around {steps}  setp p + 1  print (list xcor ycor p)]]"
        );
        assert!(agrees(&program), "{program}");
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn turtles_around_are_counted_as_by_a_scan(
        edges in select(vec!["wrap", "walls", "open"]),
        steps in 1..4,
        sides in select(vec![["a", ":mine"], [":mine", "a"], ["xcor", "g"]]),
        comparison in select(vec!["=", "!=", "<", "<=", ">", ">="]),
    ) {
        let test = sides.join(&format!(" {comparison} "));
        let program = format!(
            "world 9 8 {edges} turns one-by-one {NAMES}
             to move move-to one-of-patches-with [count-turtles-here = 0] end
             create-and-do 40 [seta random 3 move]
             ask-turtles [let [:mine a] print count-turtles-around-with {steps} [{test}] move if who mod 10 = 5 [hatch []]]"
        );
        prop_assert!(agrees(&program));
    }

    #[test]
    fn one_of_a_crowd_is_drawn_as_by_a_scan(
        side in select(vec![3, 150]),
        turtles in 50..200,
        change in select(vec!["die", "hatch []", "fd 1", "setxy 1 0", "kill one-of-turtles-here"]),
    ) {
        let program = format!(
            "world {side} 150 turns one-by-one {NAMES}
             create-and-do {turtles} [seta who]
             ask-turtles [print (list count-turtles-here one-of-turtles-here one-of-turtles-on [1 0] a-at 0 0) if who mod 5 > 0 [{change}]]"
        );
        prop_assert!(agrees(&program));
    }
}
