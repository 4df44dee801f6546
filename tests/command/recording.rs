//! `--gif` and `--size`.

use std::path::Path;
use std::process::{Command, Output};

/// A white square that goes one patch to the right in each step.
const WALKER: &str = "world 11 5
    to setup create-and-do 1 [setshape square-shape setc white setxy -5 0 seth 90] end
    to go ask-turtles [fd 1] end";

fn starling(folder: &Path, program: &str, arguments: &str) -> Command {
    std::fs::write(folder.join("a.logo"), program).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_starling"));
    command.current_dir(folder).args(["run", "a.logo", "--seed", "1"]).args(arguments.split(' '));
    command
}

fn run(folder: &Path, program: &str, arguments: &str) -> Output {
    starling(folder, program, arguments).output().unwrap()
}

/// For each frame of a recording of the walker at 10 pixels to a patch, the columns that are white.
fn white_columns(file: &Path) -> Vec<Vec<usize>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(std::fs::File::open(file).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (110, 50));
    let (mut is_white, mut frames) = ([false; 11], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (column, is_white) in is_white.iter_mut().enumerate() {
            let pixel = &frame.buffer[4 * (25 * 110 + 10 * column + 5)..];
            if pixel[3] != 0 {
                *is_white = pixel[0] > 200;
            }
        }
        frames.push((0..11).filter(|&column| is_white[column]).collect());
    }
    frames
}

#[test]
fn a_gif_has_every_nth_step_from_step_0() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run(folder.path(), WALKER, "--steps 13 --gif a.gif --gif-every 4 --size 110").status.success());
    assert_eq!(white_columns(&folder.path().join("a.gif")), [[0], [4], [8], [1]]);
}

#[test]
fn a_gif_keeps_the_steps_before_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let program = WALKER.replace("[fd 1]", "[fd 1 ignore 1 / (xcor + 2)]");
    assert_eq!(run(folder.path(), &program, "--steps 9 --gif a.gif --size 110").status.code(), Some(1));
    assert_eq!(white_columns(&folder.path().join("a.gif")), [[0], [1], [2]]);
}

#[cfg(unix)]
#[test]
fn a_gif_is_whole_after_ctrl_c() {
    let folder = tempfile::tempdir().unwrap();
    let program = WALKER.replace("to go", "to go if ticks = 30 [print 111 * 5]");
    let command = starling(folder.path(), &program, "--headless --gif a.gif --size 110");
    let mut terminal = rexpect::session::spawn_command(command, Some(20_000)).unwrap();
    terminal.exp_string("555").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    assert!(matches!(terminal.process().wait().unwrap(), rexpect::process::WaitStatus::Exited(_, 130)));
    let frames = white_columns(&folder.path().join("a.gif"));
    assert!(frames.len() > 30 && frames.iter().enumerate().all(|(step, white)| *white == [step % 11]));
    assert_eq!(std::fs::read(folder.path().join("a.gif")).unwrap().last(), Some(&b';'));
}

#[test]
fn a_picture_may_be_as_large_as_the_limit_and_no_larger() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        run(folder.path(), "world 100 1", "--steps 0 --png a.png --gif a.gif --size 8192").status.success()
    );
    let file = std::io::Cursor::new(std::fs::read(folder.path().join("a.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (8192, 82));
    let past = run(folder.path(), "world 100 1", "--steps 0 --png b.png --size 8193");
    assert!(past.status.code() == Some(2) && String::from_utf8_lossy(&past.stderr).contains("8192"));
}

#[test]
fn a_gif_that_cannot_be_written_is_refused_before_the_run() {
    let folder = tempfile::tempdir().unwrap();
    for path in ["missing/a.gif", "a.logo"] {
        let output = run(folder.path(), "print 1", &format!("--steps 1 --gif {path}"));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    }
}
