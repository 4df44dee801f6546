//! `--film`, `--svg`, `--follow`, `--view` and `--histograms`. The films need ffmpeg, so those tests run only when asked for.

use crate::folder::Folder;
use std::process::Command;

/// A white square that goes one patch to the right in each step, past a red patch.
const WALKER: &str = "world 11 5
    to setup create-and-do 1 [setshape square-shape setc white setxy -5 0 seth 90]  setpc-at 0 0 red end
    to go ask-turtles [fd 1] end";

/// For each frame of a film or a picture at 10 pixels to a patch, the middle row: `o` is white, `r` red and `.` black.
fn rows(folder: &Folder, file: &str) -> Vec<String> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.current_dir(&folder.0).args(["-v", "error", "-i", &format!("file:{file}")]);
    let decoded = ffmpeg.args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]).output().unwrap();
    assert!(decoded.status.success() && decoded.stderr.is_empty());
    let letter = |frame: &[u8], column: usize| match frame[3 * (25 * 110 + 10 * column + 5)..] {
        [200..=255, 200..=255, ..] => 'o',
        [150..=255, ..] => 'r',
        _ => '.',
    };
    decoded
        .stdout
        .chunks(110 * 50 * 3)
        .map(|frame| (0..11).map(|column| letter(frame, column)).collect())
        .collect()
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_film_has_every_nth_step_whatever_its_name() {
    let folder = Folder::with(WALKER);
    let name = "-i a:b%d $(x).mp4";
    let ran =
        folder.run(&format!("run m.logo --seed 1 --steps 13 '--film={name}' --film-every 4 --size 110"));
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
    assert_eq!(rows(&folder, name), ["o....r.....", "....or.....", ".....r..o..", ".o...r....."]);
    assert_eq!(folder.names(), [name, "m.logo"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_followed_turtle_stays_in_the_middle_while_the_ground_wraps() {
    let folder = Folder::with(&WALKER.replace("[fd 1]", "[fd 4  if ticks = 2 [die]]"));
    let ran = folder.run("run m.logo --seed 1 --steps 3 --film a.mp4 --png a.png --follow 0 --size 110");
    assert!(ran.status == Some(0) && ran.err.contains("nobody at step 3"), "{}", ran.err);
    assert_eq!(rows(&folder, "a.mp4"), [".....o....r", ".....or....", "..r..o.....", "..r........"]);
    assert_eq!(rows(&folder, "a.png"), ["..r........"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs ffmpeg"]
fn a_film_is_whole_after_ctrl_c() {
    let folder = Folder::with(&WALKER.replace("to go", "to go if ticks = 30 [print 111 * 5]"));
    let command = folder.command("run m.logo --headless --film a.mp4 --size 110");
    let mut terminal = rexpect::session::spawn_command(command, Some(20_000)).unwrap();
    terminal.exp_string("555").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    let frames = rows(&folder, "a.mp4");
    assert!(
        frames.len() > 30 && frames.iter().enumerate().all(|(step, row)| row.find('o') == Some(step % 11))
    );
}

#[cfg(unix)]
#[test]
fn without_a_working_ffmpeg_an_older_film_stays() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, tools) = (Folder::with(&format!("print 1 {WALKER}")), tempfile::tempdir().unwrap());
    std::fs::write(folder.0.path().join("a.mp4"), "older").unwrap();
    let run = || -> crate::common::Ran {
        let mut command = folder.command("run m.logo --seed 1 --steps 3 --film a.mp4 --size 110");
        command.env("PATH", tools.path()).output().unwrap().into()
    };
    let ran = run();
    assert!(ran.status == Some(1) && ran.out.is_empty() && ran.err.contains("install ffmpeg"), "{}", ran.err);

    // One fails at once, and the other after it has read all frames and written a part of the film.
    for work in ["", "/bin/cat >/dev/null; for last; do :; done; echo part >\"${last#file:}\";"] {
        let script = format!("#!/bin/sh\n[ $1 = -version ] && exit\n{work} echo 'disk full' >&2; exit 1\n");
        std::fs::write(tools.path().join("ffmpeg"), script).unwrap();
        std::fs::set_permissions(tools.path().join("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        let ran = run();
        assert!(ran.status == Some(1) && ran.err.contains("a.mp4 is not written: disk full"), "{}", ran.err);
        assert_eq!(
            (folder.names(), folder.read("a.mp4")),
            (vec!["a.mp4".into(), "m.logo".into()], "older".into())
        );
    }
}

#[test]
fn an_svg_has_each_layer_in_its_place_and_labels_as_text() {
    let folder = Folder::with(
        "world 11 5 directed-links [likes] shape box [[-0.5 -0.5] [-0.5 0.5] [0.5 0.5] [0.5 -0.5]]
        create-and-do 2 [setshape box  setc white  seth 0  setxy (3 * who) 1]
        ask-turtle 0 [link likes 1  setlabel \"</text><script>&\u{1}\"  pd  sety -1]
        ask-patches-with [ycor = 2 and xcor > 3] [setpc white]",
    );
    assert_eq!(folder.run("run m.logo --seed 1 --steps 0 --svg a.svg --size 110").status, Some(0));
    let svg = folder.read("a.svg");
    let layer =
        |name: &str| svg.split_once(&format!("<g id=\"{name}\"")).unwrap().1.split_once("</g>").unwrap().0;
    assert!(layer("patches").contains("scale(10)") && layer("patches").contains("\"M9 0h2v1h-2z\""));
    assert!(layer("pen").contains("\"M55 15L55 35\""));
    assert_eq!(layer("links").matches("<path").count(), 2);
    for corner in ["50 30", "60 40", "80 10", "90 20"] {
        assert!(layer("turtles").contains(corner), "{corner} in {svg}");
    }
    assert!(layer("marks").contains(">&lt;/text&gt;&lt;script&gt;&amp; </text>"), "{svg}");
}

#[test]
fn a_histogram_has_a_row_for_each_bar() {
    let folder = Folder::with(
        "histogram \"=x\" 2 [values-of-turtles [xcor]]  histogram \"none\" 2 [[]]
        to setup create-and-do 3 [setx who * who] end
        to go ask-turtle 1 [setx xcor + 1] end",
    );
    let ran = folder.run("run m.logo --seed 1 --steps 3 --every 2 --histograms a.csv");
    assert_eq!(ran.err.matches("\"none\" has no bars").count(), 1);
    let rows = [
        "0,'=x,-0.5,2.5,2",
        "0,'=x,2.5,5.5,1",
        "2,'=x,-0.5,2.5,1",
        "2,'=x,2.5,5.5,2",
        "3,'=x,-0.5,2.5,1",
        "3,'=x,2.5,5.5,2",
    ];
    assert_eq!(folder.read("a.csv"), format!("step,histogram,from,to,count\n{}\n", rows.join("\n")));
}

/// A spiral of pen lines and stamps, with a link, a label and a mark in the air.
const SPIRAL: &str = "world 21 21 12 walls  links [strings]
    to setup create-and-do 2 [pd setpitch 10 + 20 * who setlabel who]  ask-turtle 0 [link strings 1] end
    to go ask-turtles [fd 1 rt 20 stamp-shape draw-circle 2] end";

#[test]
fn a_view_on_the_command_line_is_that_of_setview_and_a_saved_run_keeps_it_and_the_drawing() {
    let folder = Folder::with(&SPIRAL.replace("to setup", "to setup setview 300 40 1.5"));
    let picture = |command: &str| {
        let ran = folder.run(&format!("{command} --png a.png --size 200"));
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        std::fs::read(folder.0.path().join("a.png")).unwrap()
    };
    let own = picture("run m.logo --seed 1 --steps 9 --save a.starling");
    assert!(own == picture("run m.logo --seed 1 --steps 9 --view -60,40,1.5"));
    assert!(own != picture("run m.logo --seed 1 --steps 9 --view 300,40"));
    assert!(own == picture("run a.starling --steps 0"));
}

#[test]
fn a_wrong_view_is_refused_with_its_cause() {
    for (model, view, cause) in [
        (SPIRAL, "90", "two or three numbers"),
        (SPIRAL, "0,91", "tilt must be from -90 to 90"),
        (SPIRAL, "0,0,0", "zoom must be from"),
        (SPIRAL, "nan,0", "heading must be a number"),
        (WALKER, "0,20", "this one is flat"),
    ] {
        let ran = Folder::with(model).run(&format!("run m.logo --steps 0 --png a.png --view {view}"));
        assert!(ran.status != Some(0) && ran.err.contains(cause), "{}", ran.err);
    }
}
