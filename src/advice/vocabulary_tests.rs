//! Every word has help, and every example prints what it says.

use super::Vocabulary;
use crate::{Host, Options, Simulation, Source};
use std::sync::{Arc, Mutex};

impl Host for Mutex<String> {
    fn print(&self, text: &str) {
        self.lock().unwrap().push_str(text);
    }
}

fn run(program: &str) -> (String, Simulation) {
    run_with_seed(program, 0)
}

fn run_with_seed(program: &str, seed: u64) -> (String, Simulation) {
    let printed = Arc::new(Mutex::new(String::new()));
    let options = Options { host: printed.clone(), seed, ..Options::default() };
    let source = Source::new("example", program).with_data("people", "people.csv", b"name\nann\n");
    let mut simulation = Simulation::load(&[source], options).unwrap();
    simulation.start().unwrap();
    (printed.lock().unwrap().trim_end().to_owned(), simulation)
}

#[test]
fn every_example_prints_what_it_says() {
    let vocabulary = Vocabulary::default();
    let mut wrong = Vec::new();
    for name in vocabulary.completions("") {
        let help = vocabulary.describe(&name).unwrap();
        assert!(help.contains('.'), "`{name}` has no help");
        let Some(meaning) = vocabulary.0.meaning(&name, false) else { continue };
        match vocabulary.example(&name, meaning) {
            // Whoever tries an example has another seed, and so another order of turns.
            Some((program, output)) => {
                wrong.extend((0..4).any(|seed| run_with_seed(&program, seed).0 != output).then_some(program))
            }
            None => assert!(name.ends_with("-shape"), "`{name}` has no example"),
        }
    }
    assert_eq!(wrong, [""; 0]);
    for declaration in crate::words::declarations::DECLARATIONS {
        assert_eq!(run(declaration.example).0, "");
    }
}

#[test]
fn an_example_uses_its_word() {
    for word in crate::words::all() {
        let mut parts = word.example.0.split(|each: char| each.is_whitespace() || "[]()".contains(each));
        assert!(parts.any(|part| part == word.name()), "`{}`", word.name());
    }
}

#[test]
fn the_reference_is_current() {
    let page = include_str!("../../docs/words.md");
    assert!(
        Vocabulary::reference().lines().eq(page.lines()),
        "write it anew: cargo run -- doc > docs/words.md"
    );
}

#[test]
fn plot_words_fill_the_plot() {
    let (_, simulation) = run(
        "plot 9 clearplot setplot-title \"T\" setplot-xrange 0 5 setplot-yrange -1 1 plot 4 plot 6 pp 2 setppc white plotxy 7 8",
    );
    let plot = &simulation.plots()[0];
    assert_eq!((plot.title.as_str(), plot.ranges), ("T", [Some([0.0, 5.0]), Some([-1.0, 1.0])]));
    assert!(plot.pens[0].points.iter().map(|point| point.at).eq([[0.0, 4.0], [1.0, 6.0]]));
    assert_eq!((plot.pens[1].points[0].at, plot.pens[1].color), ([7.0, 8.0], [255; 3]));
}

#[test]
fn each_named_plot_keeps_its_own_pens() {
    let (_, simulation) =
        run(r#"setplot "a" pp "x" plot 1  setplot "b" setplot-xrange 0 1 setppstyle "bars" setppstep 0.1
           plot-histogram [0.3 0.35 0.7 1 -1 no]  setplot "a" ppu plot 2 ppd setppc white plot 3"#);
    let [a, b] = simulation.plots() else { panic!("two plots were drawn") };
    let drawn: Vec<_> =
        a.pens[0].points.iter().map(|point| (point.at, point.ink.map(|ink| ink == [255; 3]))).collect();
    assert_eq!(drawn, [([0.0, 1.0], Some(false)), ([1.0, 2.0], None), ([2.0, 3.0], Some(true))]);
    let bars: Vec<_> =
        b.pens[0].points.iter().map(|point| [(point.at[0] * 10.0).round(), point.at[1]]).collect();
    assert_eq!(bars, [[3.0, 2.0], [7.0, 1.0]]);
}

#[test]
fn marks_last_one_step_and_pen_lines_stay() {
    let go = "to go ask-turtles [fd 4 draw-circle 2 draw-cone 3 90 draw-line 1 1 draw-text ticks] end";
    let (_, mut simulation) = run(&format!("world 11 11 to setup crt 1 ask-turtles [pd] end {go}"));
    for _ in 0..2 {
        simulation.step().unwrap();
    }
    let scene = simulation.scene();
    let figures: Vec<_> = scene.marks.iter().map(|mark| format!("{:?} {:?}", mark.at, mark.figure)).collect();
    let expected = [
        "Circle { radius: 2.0 }",
        "Cone { radius: 3.0, angle: 90.0, heading: 0.0 }",
        "Line { to: [1.0, 1.0, 0.0] }",
        "Text(\"1\")",
    ];
    assert_eq!(figures, expected.map(|figure| format!("[0.0, -3.0, 0.0] {figure}")));
    let strokes: Vec<_> = scene.strokes[0].iter().map(|stroke| [stroke.from[1], stroke.to[1]]).collect();
    assert_eq!(strokes, [[0.0, 4.0], [4.0, 5.5], [-5.5, -3.0]]);
}

#[test]
fn no_display_lasts_until_display() {
    assert!(!run("no-display").1.shows_display() && run("no-display display").1.shows_display());
}

#[test]
fn labels_pens_and_upright_shapes_reach_the_scene() {
    let turtles = "crt 4 ask-turtles [setshape tree-shape setpen-size 4 pd fd 1 if who > 0 [setlabel who]] ask-turtle 2 [ht]";
    let scene = run(&format!("{turtles} kill 3 setplabel-at 2 0 [a]")).1.scene();
    let labels: Vec<_> = scene.marks.iter().map(|mark| format!("{:?} {:?}", mark.at, mark.figure)).collect();
    assert_eq!(labels, ["[2.0, 0.0, 0.0] Inscription(\"[a]\")", "[1.0, 0.0, 0.0] Text(\"1\")"]);
    assert_eq!(scene.strokes[0][0].pen.size, 4.0);
    let tree = scene.sprites[1];
    assert_eq!((scene.shapes[usize::from(tree.shape)].name.as_str(), tree.heading), ("tree-shape", 0.0));
}

#[test]
fn a_pen_in_the_air_passes_through_a_wrapped_ceiling_and_the_camera_goes_where_it_is_put() {
    let scene =
        run("world 11 11 8 wrap create-and-do 1 [setz 5 pd setpitch 90 fd 4 setx 2] setview -90 10 2")
            .1
            .scene();
    let lines: Vec<_> = scene.strokes[0].iter().map(|stroke| [stroke.from, stroke.to]).collect();
    let (top, bottom) = ([[0.0, 0.0, 5.0], [0.0, 0.0, 8.0]], [[0.0; 3], [0.0, 0.0, 1.0]]);
    assert_eq!(lines, [top, bottom, [[0.0, 0.0, 1.0], [2.0, 0.0, 1.0]]]);
    assert_eq!(scene.air.unwrap().orbit, crate::scene::Orbit { heading: 270.0, tilt: 10.0, zoom: 2.0 });
}

#[test]
fn a_pen_on_a_cylinder_crosses_the_seam_and_stops_at_the_wall() {
    let scene = run("world 11 11 wrap-x create-and-do 1 [pd fd 20 rt 90 fd 7]").1.scene();
    let ends: Vec<_> = scene.strokes[0].iter().map(|stroke| stroke.to).collect();
    assert_eq!(
        (ends, scene.wraps),
        (vec![[0.0, 5.0, 0.0], [5.5, 5.0, 0.0], [-4.0, 5.0, 0.0]], [true, false])
    );
}
