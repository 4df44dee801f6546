//! Each limit, at it and past it. The figures are those of `docs/limits.md`. The ignored tests need seconds
//! or gigabytes, and run with `cargo test --release --test command -- --ignored`.
#![cfg(target_os = "linux")]

use crate::common::Ran;
use std::process::Command;

/// Runs a program with at most 6 GB of address space and so much processor time that only a hang uses it up.
fn capped(program: &str) -> Ran {
    capped_at(6_000_000, program)
}

fn capped_at(kilobytes: usize, program: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.logo"), program).unwrap();
    let line = format!(
        "ulimit -v {kilobytes} && ulimit -t 300 && exec \"$0\" run m.logo --seed 1 --threads 2 --steps 0"
    );
    Command::new("sh")
        .current_dir(folder.path())
        .args(["-c", &line, env!("CARGO_BIN_EXE_starling")])
        .output()
        .unwrap()
        .into()
}

fn refused(program: &str, cause: &str) {
    let ran = capped(program);
    assert!(ran.status == Some(1) && ran.err.contains(cause) && ran.err.contains("m.logo"), "{ran:?}");
}

/// The program passes at the limit, and fails with the cause one above it.
fn holds(limit: usize, cause: &str, program: impl Fn(usize) -> String) {
    assert_eq!(capped(&program(limit)), Ran { status: Some(0), out: String::new(), err: String::new() });
    refused(&program(limit + 1), cause);
}

fn numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| part(number) + " ").collect()
}

#[test]
fn file_size() {
    holds(10_000_000, "at most 10,000,000 bytes", |bytes| ";".repeat(bytes));
}

#[test]
fn nesting() {
    holds(100, "at most 100 deep", |depth| format!("{}{}", "if true [".repeat(depth), "]".repeat(depth)));
    holds(100, "at most 100 deep", |depth| {
        format!("crt 3 fd {}who{}", "(1 + ".repeat(depth), ")".repeat(depth))
    });
    refused(&"[".repeat(1_000_000), "at most 100 deep");
}

#[test]
fn operator_chain() {
    holds(500, "at most 500 words", |words| format!("crt 3 fd who{}", " + 1".repeat(words - 1)));
    holds(500, "at most 500 words", |words| format!("ignore {}1", "abs ".repeat(words - 1)));
    refused(&format!("ignore 1{}", " ^ 1".repeat(100_000)), "at most 500 words");
}

#[test]
fn declarations() {
    holds(1000, "at most 1,000 variables", |count| {
        format!("globals [{}]", numbered(count, |n| format!("v{n}")))
    });
    holds(250, "at most 250 breeds", |count| {
        format!("breeds [{}] create-b249 1", numbered(count, |n| format!("b{n}")))
    });
    holds(250, "at most 250 kinds of link", |count| {
        format!("links [{}] crt 2 link k249 0", numbered(count, |n| format!("k{n}")))
    });
    holds(1000, "at most 1,000 shapes", |count| {
        numbered(count, |n| format!("shape s{n} [[0 0] [0 1] [1 0]]"))
    });
    holds(1000, "at most 1,000 inputs and locals", |count| {
        format!("let [{}]", numbered(count, |n| format!(":v{n} 0")))
    });
}

#[test]
fn call_depth() {
    holds(10_000, "at most 10,000 deep", |depth| {
        format!("to f :n if :n = 1 [output 1] output 1 + f :n - 1 end ignore f {depth}")
    });
    refused("to grow hatch [grow] end crt 1 grow", "at most 10,000 deep");
}

#[test]
fn patches() {
    holds(100_000_000, "at most 100,000,000 patches", |count| format!("world {count} 1"));
    refused("world 1e6 1e6", "at most 100,000,000 patches");
}

#[test]
fn list_depth() {
    holds(200, "at most 200 deep", |depth| {
        format!("let [:l []] repeat {} [set :l (list :l)] ignore to-string :l", depth - 1)
    });
}

#[test]
fn things_that_double() {
    refused("let [:l [1]] loop [set :l se :l :l]", "at most 10,000,000 items");
    refused("let [:l [1]] loop [set :l list :l :l]", "at most 10,000,000 items");
    refused("let [:s \"a\"] loop [set :s word :s :s]", "at most 10,000,000 bytes");
    refused("crt 1e12", "at most 10,000,000 turtles");
    refused("ignore make-list 1e300 0", "at most 10,000,000 items");
}

#[test]
fn string_size() {
    holds(10_000_000, "at most 10,000,000 bytes", |bytes| {
        format!(
            "let [:s \"a\"] repeat 7 [set :s (word {})] ignore word :s \"{}\"",
            ":s ".repeat(10),
            "a".repeat(bytes - 10_000_000)
        )
    });
}

#[test]
fn marks_and_pens() {
    holds(1_000_000, "at most 1,000,000 things", |count| format!("repeat {count} [draw-circle 1]"));
    holds(100, "at most 100 pens", |count| format!("dotimes [:i {count}] [pp :i]"));
}

#[test]
fn errors_shown() {
    let shown = |mistakes: usize| capped(&"print nonsense\n".repeat(mistakes)).err;
    assert_eq!(
        [20, 21].map(|count| (shown(count).matches("error: ").count(), shown(count).contains("more errors"))),
        [(20, false), (20, true)]
    );
}

#[test]
fn distance_in_an_open_world() {
    assert_eq!(capped("world 1 1 open crt 1 fd 1e100 print ycor fd maxnum print ycor").out, "1e100\n1e100\n");
}

#[test]
#[ignore = "needs gigabytes"]
fn turtles() {
    holds(10_000_000, "at most 10,000,000 turtles", |count| format!("crt {count}"));
    holds(19_999, "born and have died", |passes| {
        format!("crt 1000 ask-turtles [repeat {passes} [hatch [die]]]")
    });
    refused("crt 10 loop [hatch []]", "at most 10,000,000 turtles");
    refused("crt 1 ask-turtles [loop [hatch [loop [hatch []]]]]", "at most 10,000,000 turtles");
}

#[test]
#[ignore = "needs gigabytes"]
fn list_size() {
    holds(10_000_000, "at most 10,000,000 items", |count| format!("ignore make-list {count} 0"));
}

#[test]
#[ignore = "needs gigabytes"]
fn memory_of_lists_and_calls() {
    let lists = |turtles: usize| format!("turtles-own [l] crt {turtles} setl make-list 1000000 who");
    // A million items take 16 MB, and a quarter more at most for the tree that holds them.
    assert_eq!(capped(&lists(95)).status, Some(0));
    refused(&lists(126), "more than 2,000 MB");
    let calls = |depth: usize| {
        format!("turns together to f :n if :n > 1 + who [f :n - 1] fd 0 end crt 1000000 f who + {depth}")
    };
    holds(100, "at most 200,000,000 values", calls);
}

#[test]
#[ignore = "needs gigabytes"]
fn the_count_of_short_lists_is_true() {
    let lists = |items: usize| format!("turtles-own [l] crt 1000000 setl make-list {items} who");
    assert_eq!(capped_at(2_500_000, &lists(70)).status, Some(0));
    let ran = capped_at(3_200_000, &lists(200));
    assert!(ran.status == Some(1) && ran.err.contains("more than 2,000 MB"), "{ran:?}");
}

#[test]
#[ignore = "needs gigabytes"]
fn memory_of_variables() {
    let filled = |count: usize| {
        format!(
            "world 10000 1000 patches-own [{}] {}",
            numbered(count, |n| format!("v{n}")),
            numbered(count, |n| format!("setv{n}-at 0 0 1"))
        )
    };
    holds(30, "at most 300,000,000 values", filled);
    holds(1_000_000, "at most 300,000,000 values", |count| {
        format!("turtles-own [{}] crt {count}", numbered(300, |n| format!("v{n}")))
    });
}

#[test]
fn values_of_links() {
    // Each link has 1,000 values, and each turtle 8 for each of 250 directed kinds: 299 million for these.
    let names = |count, letter| numbered(count, |n| format!("{letter}{n}"));
    let declared = format!("directed-links [{}] links-own [{}]", names(250, 'k'), names(996, 'v'));
    holds(1000, "all links may hold at most 300,000,000 values", |count| {
        format!("{declared} crt 149500 ask-turtles-with [who > 0 and who <= {count}] [link k0 0]")
    });
}

#[test]
#[ignore = "needs seconds and gigabytes"]
fn links() {
    // That is 20,005,975 links.
    let program =
        "links [k] crt 6326 dotimes [:each 6326] [ask-turtle :each [dotimes [:other who] [link k :other]]]";
    refused(program, "at most 20,000,000 links");
}
