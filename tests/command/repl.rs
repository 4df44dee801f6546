//! The prompt, through a pipe and through a real terminal.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

fn starling(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_starling"));
    command.current_dir(folder).args(arguments).env("XDG_STATE_HOME", folder).env("TERM", "xterm");
    command.env_remove("NO_COLOR");
    command
}

/// Standard output, standard error and the exit status.
fn piped(folder: &Path, arguments: &[&str], input: &str) -> (String, String, Option<i32>) {
    let mut command = starling(folder, arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
        output.status.code(),
    )
}

fn prints(input: &str) -> String {
    let (out, errors, status) = piped(tempfile::tempdir().unwrap().path(), &["repl", "--seed", "1"], input);
    assert_eq!((errors.as_str(), status), ("", Some(0)));
    out
}

#[test]
fn a_pipe_gets_values_and_nothing_else() {
    assert_eq!(prints("crt 3\nfd 2\nprint count-turtles\n1 + 2\n"), "3\n3\n");
}

#[test]
fn code_may_run_over_lines_and_the_last_needs_no_newline() {
    assert_eq!(
        prints("to twice :n\r\n  output 2 * :n\r\nend\r\n\n; nothing\nrepeat 2 [\nprint twice 4\n]"),
        "8\n8\n"
    );
}

#[test]
fn a_pipe_goes_on_after_an_error_or_a_limit_with_its_world() {
    let input = "crt 3\nfrward 1\nprint 1 / 0\ncrt 1e12\nworld 1e6 1e6\nto f output 1 + f end\nf\ncount-turtles\nrepeat 2 [";
    let (out, errors, status) = piped(tempfile::tempdir().unwrap().path(), &["repl"], input);
    assert_eq!((out.as_str(), status), ("3\n", Some(1)));
    assert_eq!(errors.lines().filter(|line| line.starts_with("error")).count(), 6, "{errors}");
    assert!(errors.contains("forward") && !errors.contains('\x1b'), "{errors}");
}

#[test]
fn the_prompt_goes_back_pauses_at_a_test_and_inspects() {
    let start = "turtles-own [energy]\nto go ask-turtles [fd 1 setenergy ticks] end\ncrt 1\nsteps 10\n";
    let lines =
        "/back 3\nycor\nrewind 2\nticks\npause-when [(ycor-of 0) > 7]\nsteps 99\nticks\nback 3\ninspect 0\n";
    let out = prints(&format!("{start}{lines}"));
    assert!(out.starts_with("7\n5\n8\nwho: 0\nxcor: 0\nycor: 5\n") && out.ends_with("energy: 7\n"), "{out}");
}

#[test]
fn the_prompt_tells_why_and_saves_a_run_that_it_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    let start = "to go ask-turtles [if ticks < 2 [fd 1]] end\ncrt 1\nsteps 5\n";
    let (told, ..) = piped(folder.path(), &["repl"], &format!("{start}why 0 ycor\nsave \"a.starling\"\n"));
    assert!(
        told.starts_with("turtle 0, step 2: since then ycor is 2\n") && told.ends_with("ycor: 1 → 2\n"),
        "{told}"
    );
    let opened =
        piped(folder.path(), &["repl", "a.starling"], "steps 2\nlist ticks ycor-of 0\nrewind 2\nticks\n");
    assert_eq!(opened, ("[7 2]\n5\n".into(), String::new(), Some(0)));
}

#[test]
fn steps_at_the_prompt_are_the_steps_of_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let places = "print values-of-turtles [list xcor heading]";
    let run = piped(folder.path(), &["run", "boid", "--seed", "4", "--steps", "30", "-e", places], "");
    let typed =
        piped(folder.path(), &["repl", "boid", "--seed", "4"], &format!("steps 10\nsteps 20\n{places}"));
    assert!(run.0.len() > 1000);
    assert_eq!(typed, run);
}

#[test]
fn steps_begin_again_after_setup_and_end_with_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let (out, ..) = piped(folder.path(), &["repl", "boid"], "steps 5\npress \"setup\"\nsteps 7\nticks\n");
    assert_eq!(out, "7\n");
    assert_eq!(prints("globals [n]\nto go if n = 4 [stop] setn n + 1 end\nsteps 100\nn\n"), "4\n");
}

#[test]
fn a_new_rule_changes_the_flying_flock_and_loses_no_bird() {
    let input =
        "steps 20\nto move\n  seth 90\nend\nsteps 2\ncount-turtles\ncount-turtles-with [heading = 90]\n";
    let (out, _, status) = piped(tempfile::tempdir().unwrap().path(), &["repl", "boid"], input);
    assert_eq!((out.as_str(), status), ("50\n50\n", Some(0)));
}

#[test]
fn a_saved_program_runs_and_keeps_its_comments_and_what_it_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let original =
        "; counts\nglobals [n]\nto go\n  setn n + 1 ; by one\nend\nto size-of-n output n ; plain\nend\n";
    std::fs::write(folder.path().join("a b.logo"), original).unwrap();
    let input = "load \"a b.logo\"\nto go\n  setn n + 10 ; by ten\nend\nsave \"a b.logo\"\n";
    assert_eq!(piped(folder.path(), &["repl"], input).2, Some(0));
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(["; counts", "; by ten", "; plain"].iter().all(|comment| read("a b.logo").contains(comment)));
    assert_eq!(read("a b.logo~"), original);
    assert_eq!(piped(folder.path(), &["run", "a b.logo", "--steps", "3", "-e", "print n"], "").0, "30\n");
}

#[test]
fn open_replaces_the_model() {
    let input = "to extra end\nopen \"fire\"\nopen \"boid\"\ncount-turtles\ndensity\nextra\n";
    let (out, errors, _) = piped(tempfile::tempdir().unwrap().path(), &["repl"], input);
    assert_eq!(out, "50\n");
    assert!(errors.contains("word `density`") && errors.contains("word `extra`"), "{errors}");
}

#[test]
fn a_definition_waits_for_those_that_it_calls() {
    assert_eq!(prints("to a output b + 1 end\nto b output c * 2 end\nto c output 5 end\na\n"), "11\n");
    let (_, errors, status) = piped(tempfile::tempdir().unwrap().path(), &["repl"], "to a frward 1 end\n");
    assert!(errors.contains("forward") && status == Some(1), "{errors}");
}

#[test]
fn help_shows_the_programs_own_rules() {
    assert!(
        prints("to spin\n  rt 37 ; a little\nend\nhelp spin\n").contains("to spin\n  rt 37 ; a little\nend")
    );
}

#[test]
fn save_keeps_comments_that_were_typed_alone() {
    let folder = tempfile::tempdir().unwrap();
    piped(folder.path(), &["repl"], "; Mine.\n; It spins.\nto spin rt 1 end\nsave \"a.logo\"\n");
    let saved = std::fs::read_to_string(folder.path().join("a.logo")).unwrap();
    assert_eq!(saved, "; Mine.\n; It spins.\nto spin rt 1 end\n");
}

#[test]
fn a_programs_own_word_wins_over_the_prompts() {
    assert_eq!(prints("globals [steps]\nto go setsteps steps + 1 end\n/steps 3\nsteps\n"), "3\n");
}

#[test]
fn the_prompts_words_explain_their_mistakes() {
    for (line, cause) in [
        ("steps", "takes one input"),
        ("steps -1", "whole number"),
        ("steps 3", "makes no steps"),
        ("quit now", "takes no input"),
        ("press \"go\"", "no button"),
        ("load \"missing.logo\"", "missing.logo"),
        ("save \"missing/a.logo\"", "missing"),
        ("help frward", "forward"),
    ] {
        let (_, errors, status) = piped(tempfile::tempdir().unwrap().path(), &["repl"], line);
        assert!(errors.contains(cause) && status == Some(1), "{line}: {errors}");
    }
    assert!(prints("help setxy").contains("setxy x y"));
    assert_eq!(prints("print 1\nquit\nprint 2\n"), "1\n");
}

#[cfg(unix)]
mod terminal {
    use rexpect::process::WaitStatus;
    use rexpect::session::{PtySession, spawn_command};

    use super::*;

    /// Sent by the editor each time that it begins to read.
    const READY: &str = "\x1b[?2004h";

    fn open(folder: &Path, files: &[&str]) -> PtySession {
        let command = starling(folder, &[&["repl", "--headless"], files].concat());
        let mut terminal = spawn_command(command, Some(20_000)).unwrap();
        terminal.exp_string(READY).unwrap();
        terminal
    }

    fn keys(terminal: &mut PtySession, keys: &str) {
        terminal.send(keys).unwrap();
        terminal.flush().unwrap();
    }

    /// Types some keys, and reports what was said between the end of the line and the next prompt.
    fn answer(terminal: &mut PtySession, typed: &str) -> String {
        keys(terminal, typed);
        terminal.exp_string("\x1b[?2004l").unwrap();
        terminal.exp_string(READY).unwrap().trim().to_owned()
    }

    fn leave(mut terminal: PtySession) {
        keys(&mut terminal, "\x04");
        terminal.exp_eof().unwrap();
        assert!(matches!(terminal.process().wait().unwrap(), WaitStatus::Exited(_, 0)));
    }

    #[test]
    fn ctrl_c_stops_the_code_and_keeps_the_world() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        answer(&mut terminal, "crt 7\r");
        for endless in ["loop [ask-turtles [fd 1]]", "repeat 1e15 [ask-turtles [fd 1]]"] {
            keys(&mut terminal, &format!("print 111 * 5 {endless}\r"));
            terminal.exp_string("555").unwrap();
            keys(&mut terminal, "\x03");
            assert!(terminal.exp_string(READY).unwrap().contains("stopped"));
            assert_eq!(answer(&mut terminal, "count-turtles\r"), "7");
        }
        assert!(answer(&mut terminal, "print 1 / 0\r").contains("error"));
        assert_eq!(answer(&mut terminal, "ca\x03"), "");
        assert_eq!(answer(&mut terminal, "count-turtles\r"), "7");
        leave(terminal);
    }

    #[test]
    fn open_code_takes_more_lines_and_its_words_complete() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        assert!(answer(&mut terminal, "to quadruple :n\routput 4 * :n\rend\r").contains("defined quadruple"));
        assert_eq!(answer(&mut terminal, "quadr\t 5\r"), "20");
        answer(&mut terminal, "turtles-own [zeal] crt 1\r");
        assert_eq!(answer(&mut terminal, "zeal-o\t 0\r"), "0");
        assert!(answer(&mut terminal, "\x04").contains("not saved: quadruple, zeal"));
        leave(terminal);
    }

    #[test]
    fn the_prompt_says_what_would_else_pass_unseen() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.logo"), "to one end to two end to setup end").unwrap();
        std::fs::write(folder.path().join("b.logo"), "to two end to three end").unwrap();
        let mut terminal = open(folder.path(), &["a.logo"]);
        assert!(answer(&mut terminal, "fd 10\r").contains("no turtles"));
        assert!(answer(&mut terminal, "load \"b.logo\"\r").contains("which replaces two ("));
        assert!(answer(&mut terminal, "to f\rrepeat 2 [fd 1\rend\r").contains("prompt:2:10"));
        assert!(answer(&mut terminal, "to f later end\r").contains("f waits for you to define `later`"));
        assert!(answer(&mut terminal, "open \"boid\"\r").contains("not saved: f."));
        assert!(answer(&mut terminal, "open \"boid\"\r").contains("opened boid"));
        leave(terminal);
    }

    #[test]
    fn what_a_saved_run_holds_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        answer(&mut terminal, "to one end\r");
        answer(&mut terminal, "save \"a.starling\"\r");
        leave(terminal);
        leave(open(folder.path(), &["a.starling"]));
        let mut terminal = open(folder.path(), &["a.starling"]);
        answer(&mut terminal, "to two end\r");
        assert!(answer(&mut terminal, "quit\r").contains("not saved: two."));
        leave(terminal);
    }

    #[test]
    fn a_file_that_save_wrote_is_watched() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        answer(&mut terminal, "to rule output 1 end\r");
        answer(&mut terminal, "save \"a.logo\"\r");
        std::fs::write(folder.path().join("a.logo"), "to rule output 20 end").unwrap();
        terminal.exp_string("reloaded a.logo").unwrap();
        assert_eq!(answer(&mut terminal, "rule\r"), "20");
        leave(terminal);
    }

    #[test]
    fn a_line_is_coloured_and_hints_at_its_inputs() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        keys(&mut terminal, "setxy 1 ");
        terminal.exp_string("\x1b[36msetxy\x1b[0m \x1b[33m1\x1b[0m \x1b[2my\x1b[0m").unwrap();
        answer(&mut terminal, "2\r");
        leave(terminal);
    }

    #[test]
    fn lines_typed_ahead_are_all_run() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        keys(&mut terminal, "crt 100\rcrt 11\r5 * count-turtles\r");
        terminal.exp_string("555").unwrap();
        terminal.exp_string(READY).unwrap();
        leave(terminal);
    }

    #[test]
    fn history_outlasts_the_process() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        answer(&mut terminal, "6 * 7\r");
        leave(terminal);
        let mut terminal = open(folder.path(), &[]);
        assert_eq!(answer(&mut terminal, "\x1b[A\r"), "42");
        leave(terminal);
    }

    #[test]
    fn saving_again_keeps_what_an_editor_wrote_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = open(folder.path(), &[]);
        keys(&mut terminal, "save \"a.logo\"\r");
        terminal.exp_string("saved a.logo").unwrap();
        std::fs::write(folder.path().join("a.logo"), "precious").unwrap();
        keys(&mut terminal, "save \"a.logo\"\r");
        terminal.exp_string("is now in a.logo~").unwrap();
        assert_eq!(std::fs::read_to_string(folder.path().join("a.logo~")).unwrap(), "precious");
        assert_eq!(answer(&mut terminal, "1 + 1\r"), "2");
        leave(terminal);
    }

    #[test]
    fn a_saved_file_reloads_and_a_broken_one_leaves_the_old_rules() {
        let folder = tempfile::tempdir().unwrap();
        let save_by_rename = |text: &str| {
            std::fs::write(folder.path().join("draft"), text).unwrap();
            std::fs::rename(folder.path().join("draft"), folder.path().join("a.logo")).unwrap();
        };
        save_by_rename("crt 2 to rule output 1 end");
        let mut terminal = open(folder.path(), &["a.logo"]);
        keys(&mut terminal, "to rule output 5 end\r");
        terminal.exp_string("defined rule").unwrap();
        save_by_rename("crt 2 to rule output 20 end");
        terminal.exp_string("reloaded a.logo, which replaces what was typed for rule").unwrap();
        save_by_rename("crt 2 to rule outptu 300 end");
        terminal.exp_string("a.logo:1:15").unwrap();
        assert_eq!(answer(&mut terminal, "rule + count-turtles\r"), "22");
        leave(terminal);
    }

    #[test]
    fn a_changed_table_reloads_and_a_broken_one_leaves_the_old_rows() {
        let folder = tempfile::tempdir().unwrap();
        let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        save("a.logo", "data pay \"pay.csv\" crt 2");
        save("pay.csv", "id,sum\nann,1\n");
        let mut terminal = open(folder.path(), &["a.logo"]);
        save("pay.csv", "id,sum\nann,20\n");
        terminal.exp_string("reloaded a.logo").unwrap();
        save("pay.csv", "id,sum\nann,300,5\n");
        terminal.exp_string("pay.csv, row 2").unwrap();
        assert_eq!(answer(&mut terminal, "count-turtles + last last pay\r"), "22");
        leave(terminal);
    }
}
