//! `starling upgrade`. The runs of older programs are in `released.rs`.

use crate::folder::Folder;
use std::fs;

/// The upgraded text, which a second upgrade must leave alone.
fn upgraded(old: &str) -> String {
    let folder = Folder::with(old);
    let ran = folder.run("upgrade m.logo");
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{old}");
    let new = folder.read("m.logo");
    assert_eq!(folder.run("upgrade m.logo").out, "Nothing needed to change.\n");
    assert_eq!(folder.read("m.logo"), new);
    new
}

fn printed(old: &str, arguments: &str) -> String {
    let ran = Folder::with(&upgraded(old)).run(&format!("run m.logo --seed 1 {arguments}"));
    assert_eq!(ran.status, Some(0), "{old}\n{}", ran.err);
    ran.out
}

#[test]
fn it_adds_the_old_order_and_parentheses_and_says_so() {
    let folder = Folder::with("; Roots.\nprint sqrt 9 + ; seven\n  sqrt 7 * 7  ; four\n");
    let said = folder.run("upgrade m.logo").out;
    assert_eq!(
        folder.read("m.logo"),
        "; Roots.\nprint sqrt (9 + ; seven\n  sqrt (7 * 7))  ; four\nturns by-who\n"
    );
    assert_eq!(
        said,
        "m.logo:2: put `9 + sqrt 7 * 7` in parentheses, as it was read before\n\
         m.logo:3: put `7 * 7` in parentheses, as it was read before\n\
         m.logo:4: added `turns by-who`, which was the default\n"
    );
    assert_eq!(upgraded("turns shuffled print abs 1 - 2"), "turns shuffled print abs (1 - 2)");
    assert_eq!(upgraded("print abs 1 - 2 ; one"), "print abs (1 - 2) ; one\nturns by-who");
}

#[test]
fn every_byte_of_the_file_stays() {
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let shift_jis = |text: &str| {
        // Both 81 e0 and 87 90 are ≒, and an encoder writes only the first.
        [b"; \x87\x90\n", &encoding_rs::SHIFT_JIS.encode(text).0[..]].concat()
    };
    let latin = |text: &str| text.replace("とりがとぶ", "é").chars().map(|letter| letter as u8).collect();
    let marked = |text: &str| format!("\u{feff}{text}\u{1a}").into_bytes();
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [(&str, Encoder); 4] =
        [("utf-8", &utf_16), ("shift_jis", &shift_jis), ("windows-1252", &latin), ("utf-8", &marked)];
    for (encoding, encode) in forms {
        for end in ["\n", "\r\n", "\r"].into_iter().filter(|end| encoding != "shift_jis" || *end == "\n") {
            let old = format!("; とりがとぶ{end}print \"とりがとぶ\"\nprint sqrt 9 + 7{end}");
            let new =
                format!("; とりがとぶ{end}print \"とりがとぶ\"\nprint sqrt (9 + 7){end}turns by-who{end}");
            let folder = Folder::with("");
            let file = folder.0.path().join("m.logo");
            fs::write(&file, encode(&old)).unwrap();
            let ran = folder.run(&format!("upgrade m.logo --encoding {encoding}"));
            assert_eq!(fs::read(&file).unwrap(), encode(&new), "{encoding} {end:?}: {}", ran.err);
        }
    }
}

#[test]
fn the_files_of_a_program_are_upgraded_as_one() {
    let folder = Folder::with("to root :n output sqrt :n + 7 end\n");
    fs::write(folder.0.path().join("more.logo"), "to root :n output ln :n * 2 end\nprint root 1 / 2\n")
        .unwrap();
    assert_eq!(folder.run("upgrade m.logo more.logo").status, Some(0));
    assert_eq!(folder.read("m.logo"), "to root :n output sqrt (:n + 7) end\nturns by-who\n");
    assert_eq!(folder.read("more.logo"), "to root :n output ln (:n * 2) end\nprint root 1 / 2\n");

    let folder = Folder::with("to gap output abs closest-dist - 4 end\n");
    assert_eq!(folder.run("upgrade boid m.logo").status, Some(0));
    assert_eq!(folder.read("m.logo"), "to gap output abs (closest-dist - 4) end\n");
    assert_eq!(folder.run("upgrade boid").status, Some(2));
}

#[test]
fn nothing_is_written_if_a_file_does_not_parse() {
    let folder = Folder::with("print abs 1 - 2\n");
    fs::write(folder.0.path().join("more.logo"), "; Open.\nrepeat 2 [print 1\n").unwrap();
    let ran = folder.run("upgrade m.logo more.logo");
    assert!(ran.status == Some(1) && ran.err.contains("more.logo:2:10"), "{}", ran.err);
    assert_eq!((folder.read("m.logo"), folder.names().len()), ("print abs 1 - 2\n".into(), 2));
}

#[test]
fn a_mistake_that_is_left_is_shown() {
    let folder = Folder::with("to go if color = \"red\" [fd abs xcor - 1] end\n");
    let ran = folder.run("upgrade m.logo");
    assert!(ran.status == Some(0) && ran.err.contains("write `red`, without quotes"), "{}", ran.err);
    assert!(folder.read("m.logo").contains("abs (xcor - 1)"));
}

#[test]
fn code_that_now_has_the_form_of_a_declaration_stays_code() {
    for (old, expected) in [
        ("globals [data] setdata 3 print data print \"done\"", "3\ndone\n"),
        ("globals [links] set links [1 2] if [1 2] = links [print links]", "[1 2]\n"),
        ("to histogram :a :b :c print (list :a :b :c) end histogram \"a\" 1 [x]", "[a 1 [x]]\n"),
        ("to turns print 1 end to shuffled print 2 end turns shuffled", "1\n2\n"),
        ("breeds [wolves] to wolves-own :list print :list end wolves-own [a 1]", "[a 1]\n"),
        ("to wrap-x print 1 end world 3 3 wrap-x crt 1 fd 2 print ycor-of 0", "1\n-1\n"),
        ("patches-own [h] crt 1 seth-of 0 90 print heading-of 0", "90\n"),
    ] {
        assert_eq!(printed(old, "--steps 0"), expected, "{old}");
    }
}

#[test]
fn a_program_that_knows_an_unset_variable_by_its_0_still_can() {
    let old = "turtles-own [nest] crt 1 ask-turtles [if nest = 0 [setnest patch 2 3] print nest]";
    assert_eq!(printed(old, "--steps 0"), "[2 3]\n");
}

#[test]
fn an_endless_loop_that_ran_within_a_turn_still_does() {
    // Each turtle ran three passes, up to its first `wait`.
    for passes in
        ["while [true] [fd 1  if ycor mod 3 = 0 [wait 1]]", "fd 1  if ycor mod 3 = 0 [wait 1]  walk"]
    {
        let old = format!(
            "turns one-by-one to walk {passes} end  button \"go\" [ask-turtles [walk]]  create-and-do 2 [seth 0]"
        );
        assert_eq!(printed(&old, "--steps 2 -e 'values-of-turtles [ycor]'"), "[3 3]\n", "{old}");
    }
    let sure = "turns one-by-one to walk fd 1  wait 0.1  walk end";
    assert_eq!(upgraded(sure), sure);
}
