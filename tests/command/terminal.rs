//! What a program's text may do to a terminal.

use crate::folder::Folder;

/// This code would set the window's title.
const PROGRAM: &str = "globals [note] monitor \"m\x1b]0;x\x07\" [1] monitor \"n\" [note]
    to setup setnote \"\x1b]0;x\x07\u{9b}2J\" end
    ; It says \x1b]0;x\x07 as well.
    to go print note  setnote word note \"!\" end
    to fails? error note output true end";

/// All that a terminal gets from a command, with these lines typed.
fn on_terminal(folder: &Folder, line: &str, typed: &[&str]) -> String {
    let mut command = folder.command(line);
    command.env("XDG_STATE_HOME", folder.0.path()).env("TERM", "xterm");
    let mut session = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    let mut shown = String::new();
    for line in typed {
        // The prompt sends this each time that it begins to read.
        shown += &session.exp_string("\x1b[?2004h").unwrap();
        session.send_line(line).unwrap();
    }
    shown + &session.exp_eof().unwrap()
}

#[test]
fn a_terminal_is_shown_a_programs_escape_codes_and_a_pipe_gets_them() {
    let folder = Folder::with(PROGRAM);
    for (line, typed) in [
        ("run m.logo --seed 1 --steps 1", &[][..]),
        ("run m.logo --seed 1 --steps 1 --why note", &[]),
        ("sweep m.logo --seed 1 --steps 1 --out a.csv", &[]),
        ("run m.logo --seed 1 -e 'print column (list (list note)) 1'", &[]),
        ("sweep m.logo --seed 1 --steps 1 --until fails? --out b.csv", &[]),
        ("repl m.logo --seed 1 --headless", &["help go", "quit"]),
    ] {
        let shown = on_terminal(&folder, line, typed);
        assert!(
            shown.contains("]0;x") && !shown.contains("\x1b]0") && !shown.contains("\u{9b}2J"),
            "{shown:?}"
        );
    }
    assert_eq!(folder.run("run m.logo -e note").out, "\x1b]0;x\x07\u{9b}2J\n");
}
