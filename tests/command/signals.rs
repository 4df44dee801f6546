//! Signals at awkward moments.

use crate::common::Ran;
use crate::folder::Folder;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

/// The long line gets past the gathering of output, and so tells that the endless loop has been reached.
const STUCK: &str = "monitor \"t\" [ticks]
to go if ticks = 2 [print make-list 20000 0 spin] end
to spin
  repeat 1e300 []
end";

/// Ends its one step at once, and then takes many seconds to draw.
const GIANTS: &str = "monitor \"t\" [ticks] to go crt 5000 ask-turtles [setsize 45] end";

fn spawn(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn stuck(command: Command) -> Child {
    let mut child = spawn(command);
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

fn send(signal: &str, child: &Child) {
    let line = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

fn end(signal: &str, child: Child) -> Ran {
    send(signal, &child);
    child.wait_with_output().unwrap().into()
}

fn await_file(folder: &Folder, name: &str) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !folder.0.path().join(name).exists() {
        assert!(Instant::now() < deadline, "{name} never came");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn ctrl_c_says_where_the_program_was() {
    // The signal may come at any moment after the long line, so all that can then be running is in `spin`.
    let folder = Folder::with("to go spin end\nto spin print make-list 20000 0 repeat 1e300 [] end");
    let ran = end("INT", stuck(folder.command("run m.logo --headless --seed 1")));
    assert_eq!(ran.status, Some(130));
    for part in ["the program was stopped", "--> m.logo:2:", "in `spin`, called at m.logo:1:7"] {
        assert!(ran.err.contains(part), "no `{part}` in:\n{}", ran.err);
    }
}

#[test]
fn ctrl_c_says_after_which_step_the_run_was_stopped() {
    let folder = Folder::with(STUCK);
    let ran = end("INT", stuck(folder.command("run m.logo --headless --seed 1")));
    assert!(ran.err.contains("The run was stopped after step 2."), "{ran:?}");

    // These steps are so short that the signal most often comes between two of them.
    let folder = Folder::with("to go if ticks = 2 [print make-list 20000 0] end");
    let ran = end("INT", stuck(folder.command("run m.logo --headless --seed 1")));
    assert!(ran.status == Some(130) && ran.err.contains("The run was stopped after step "), "{ran:?}");
}

#[test]
fn a_hang_up_keeps_the_table_and_the_picture_and_leaves_no_draft() {
    // A child would inherit it if the tests ran under `nohup`, but it inherits no handler.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let folder = Folder::with(STUCK);
    let ran = end("HUP", stuck(folder.command("run m.logo --headless --csv t.csv --png p.png")));
    assert_eq!((ran.status, folder.read("t.csv").as_str()), (Some(130), "step,t\n0,0\n1,1\n2,2\n"));
    assert_eq!(folder.names(), ["m.logo", "p.png", "t.csv"]);
}

#[test]
fn a_run_under_nohup_still_ignores_a_hang_up() {
    let folder = Folder::with(STUCK);
    let mut command = Command::new("nohup");
    command.current_dir(&folder.0).arg(env!("CARGO_BIN_EXE_starling"));
    command.args(["run", "m.logo", "--headless", "--csv", "t.csv"]);
    let child = stuck(command);
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert_eq!(end("TERM", child).status, Some(130));
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    assert_eq!(u128::from_str_radix(ignored.trim(), 16).unwrap() & 1, 1);
}

#[test]
fn the_draft_of_a_killed_run_is_cleared_by_a_later_one() {
    let folder = Folder::with(STUCK);
    let child = stuck(folder.command("run m.logo --headless --csv t.csv"));
    let draft = File::options().write(true).open(folder.0.path().join(&folder.names()[0])).unwrap();
    draft.set_modified(SystemTime::now() - Duration::from_secs(120)).unwrap();
    folder.run("run m.logo --steps 0 --csv t.csv");
    let while_alive = folder.names();
    end("KILL", child);
    assert!(while_alive[0].ends_with(".part"), "{while_alive:?}");
    folder.run("run m.logo --steps 0 --csv t.csv");
    assert_eq!(folder.names(), ["m.logo", "t.csv"]);
}

#[test]
fn a_signal_ends_the_drawing_of_a_picture() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::with(GIANTS);
        let child = spawn(folder.command("run m.logo --steps 1 --csv t.csv --png p.png"));
        // The table is finished just before the picture is begun.
        await_file(&folder, "t.csv");
        let ran = end(signal, child);
        assert!(ran.status == Some(130) && ran.err.contains("p.png is not written"), "{ran:?}");
        assert_eq!(folder.names(), ["m.logo", "t.csv"]);
    }
}

#[test]
fn a_signal_in_the_last_frame_of_a_recording_leaves_the_frames_before() {
    let folder = Folder::with(&GIANTS.replace(" end", " print make-list 20000 0 end"));
    let ran = end("INT", stuck(folder.command("run m.logo --steps 1 --gif a.gif --size 800")));
    assert_eq!(ran.status, Some(130));
    let mut film = gif::Decoder::new(File::open(folder.0.path().join("a.gif")).unwrap()).unwrap();
    assert!(film.read_next_frame().unwrap().is_some() && film.read_next_frame().unwrap().is_none());
}
