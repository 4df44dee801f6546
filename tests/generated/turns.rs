//! Short cuts for turns that only larger crowds reach, against the plain walk.

use super::config;
use super::runner::{Ending, check_agreement};
use proptest::prelude::*;
use proptest::sample::select;
use std::time::Duration;

const NAMES: &str = "globals [g] turtles-own [a b] patches-own [p q] links-own [w] breeds [cats]";

/// Each changes something that one of the queries reads.
const CHANGES: [&str; 15] = [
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
    "grab 520 [print count-cats-with [partner = nobody]]",
];

const OF_EVERYONE: [&str; 26] = [
    "sum-of-turtles [a]",
    "sum-of-turtles [a * g]",
    "sum-of-turtles [twice]",
    "sum-of-turtles [p]",
    "sum-of-patches [p]",
    "sum-of-turtles [xcor]",
    "sum-of-turtles [dx]",
    "sum-of-turtles [count-cats-here]",
    "sum-of-cats [who]",
    "sum-of-cats [pc-ahead]",
    "sum-of-cats [p-at 1 0]",
    "sum-of-cats [p-towards 0 2]",
    "sum-of-cats [underfoot]",
    "sum-of-cats [first pos]",
    "sum-of-cats [count-color red]",
    "count-cats-with [partner = nobody]",
    "count-patches-with [alive?-of 4]",
    "count-turtles-with [a > ticks]",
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
             to underfoot output p end
             create-and-do 520 [setxy random-xcor random-ycor  seta who mod 4]
             create-cats 1  ask-turtles-with [who = 6 or who = 9] [setbreed cats]
             ask-patches [setp random 3  setpc random 9]
             ask-turtles-with [who < 12] [let [:mine a] {sums} if who mod 3 = 0 [{change}] {sums}]"
        );
        assert!(agrees(&program), "{program}");
    }
}

#[test]
fn a_remembered_answer_does_not_outlast_its_step_or_its_world() {
    let ask = "ask-turtles-with [who < 3] [print count-patches-with [xcor > ticks] print sum-of-patches [screen-width]]";
    assert!(agrees(&format!(
        "world 31 31 turns one-by-one {NAMES} crt 3
         to go repeat 2 [{ask} if ticks = 2 [resize-world 41 31 crt 3]] end"
    )));
}

#[test]
fn a_crowd_goes_together_only_where_no_query_sees_its_moves() {
    let values = "p|underfoot|pc-ahead|p-at 1 0|p-towards 0 2|a-towards 0 0|dx|offset-z|last direction|count-turtles-here|who";
    for change in ["fd 2", "rt 70", "setx xcor + 3", "setz zcor + 1", "setpitch 30"] {
        let asks: String = values
            .split('|')
            .map(|value| {
                format!("ask-turtles [setb sum-of-turtles [{value}] {change}] print values-of-turtles [b]\n")
            })
            .collect();
        let program = format!(
            "world 15 15 20 turns one-by-one {NAMES}
             to underfoot output p end
             create-and-do 50 [setxy random-xcor random-ycor  seta who]
             ask-patches [setp random 9  setpc random 9]
             {asks}"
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
