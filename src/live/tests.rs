//! The engine with a clock that the test turns, and no thread or file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::board::Cause;
use super::draft::Draft;
use super::*;
use crate::scene::Scene;
use crate::simulation::Subject;
use crate::{Error, Halt, Mouse, Options, Source};

#[derive(Default)]
struct Room {
    time: Mutex<Duration>,
    printed: Mutex<String>,
}

impl Clock for Room {
    fn now(&self) -> Duration {
        *lock(&self.time)
    }
}

impl Listener for Room {
    fn print(&self, text: &str) {
        lock(&self.printed).push_str(text);
    }

    fn note(&self, _: &str) {}

    fn error(&self, _: &Error) {}
}

impl Files for HashMap<String, String> {
    fn read(&self, name: &str) -> Result<Source, Error> {
        self.get(name).map(|text| Source::new(name, text)).ok_or_else(|| Error::plain("no such file"))
    }

    fn watch(&mut self, source: &Source) -> bool {
        self.contains_key(source.name())
    }

    fn save_run(&mut self, _: &str, _: &[u8]) -> Result<(), Error> {
        Err(Error::plain("these files hold only text"))
    }

    fn save(&mut self, name: &str, text: &str, _: Option<&str>) -> Result<Saved, Error> {
        self.insert(name.into(), text.into());
        Ok(Saved { source: Source::new(name, text), backup: None })
    }
}

struct Window {
    engine: Engine,
    outlet: Arc<Outlet>,
    room: Arc<Room>,
    halt: Halt,
    files: HashMap<String, String>,
}

impl Window {
    /// At ten steps a second.
    fn open(program: &str) -> Window {
        let room = Arc::new(Room::default());
        let outlet = Arc::new(Outlet::new(Audience::Window, room.clone(), room.clone(), |source| source));
        let mut files = HashMap::from([("m.logo".to_owned(), program.to_owned())]);
        let launch = Launch::load(&[Source::new("m.logo", program)], Options::default()).unwrap();
        let halt = Halt::default();
        let engine = Engine::new(&launch, outlet.clone(), halt.clone(), &mut files).unwrap();
        let mut window = Window { engine, outlet, room, halt, files };
        window.ask(Request::Pace(10.0));
        window
    }

    fn ask(&mut self, request: Request) {
        self.engine.take([request], &mut self.files);
    }

    fn point(&mut self, mouse: Option<Mouse>) {
        if self.outlet.move_mouse(mouse, &Scene::default()) {
            self.ask(Request::Draw);
        }
    }

    fn wait(&mut self, milliseconds: u64) {
        let end = self.room.now() + Duration::from_millis(milliseconds);
        while let Some(due) = self.engine.due().filter(|&due| due <= end) {
            *lock(&self.room.time) = due.max(self.room.now());
            self.engine.work();
        }
        *lock(&self.room.time) = end;
    }

    /// What a line prints at once.
    fn answer(&mut self, line: &str) -> String {
        self.ask(Request::Line(line.into(), None));
        self.wait(0);
        std::mem::take(&mut *lock(&self.room.printed)).trim().to_owned()
    }

    fn save(&mut self, program: &str) {
        self.engine.reload("m.logo".into(), Ok(Source::new("m.logo", program)));
    }
}

#[test]
fn steps_keep_the_pace_of_the_clock_that_is_lent() {
    let mut window = Window::open("to go end");
    // At 0, 100, … and 900 milliseconds.
    window.wait(950);
    assert_eq!(window.outlet.board().ticks, 10);
    assert_eq!(window.answer("timer"), "0.95");
}

#[test]
fn a_pause_holds_the_run_but_not_a_line_or_a_step() {
    let mut window = Window::open("to go end");
    window.wait(250);
    window.ask(Request::Pause(true));
    window.wait(5000);
    assert_eq!(window.answer("ticks"), "3");
    assert_eq!(window.engine.due().filter(|&due| due <= window.room.now()), None);
    window.ask(Request::Step);
    window.ask(Request::Step);
    window.wait(5000);
    assert_eq!((window.outlet.board().ticks, window.outlet.board().paused), (5, true));
}

#[test]
fn an_error_pauses_the_run_until_the_file_is_mended() {
    let mut window = Window::open("crt 3 to go ask-turtles [if ticks = 2 [fd 1 / (who - 1)]] end");
    window.wait(1000);
    let board = window.outlet.board();
    assert!(board.paused && board.alert.as_ref().unwrap().cause == Cause::Run { turtle: Some(1.0) });
    window.save("crt 3 to go end");
    window.wait(250);
    let board = window.outlet.board();
    assert!(!board.paused && board.alert.is_none());
    assert_eq!(window.answer("list ticks count-turtles"), "[5 3]");
}

#[test]
fn a_broken_rule_pauses_the_run_at_the_agent_and_names_the_line() {
    let model = "patches-own [p] turtles-own [m] crt 3
        to go if ticks = 2 [setm-of 1 5  setp-at 2 3 1] end";
    for (test, subject) in [
        ("m = 0", Subject::Turtle(1.0)),
        ("sum-of-turtles [m] = 0", Subject::Turtle(1.0)),
        ("p = 0", Subject::Patch(2, 3)),
    ] {
        let mut window = Window::open(&format!("{model} always \"none\" [{test}]"));
        window.wait(1000);
        let board = window.outlet.board();
        assert!(board.paused && board.inspection.as_ref().unwrap().subject == subject, "{test}");
        assert!(board.alert.as_ref().unwrap().error.to_string().contains(":2 last changed"), "{test}");
        assert_eq!(window.answer("ticks"), "3");
        window.save(model);
        window.wait(250);
        assert_eq!(window.answer("ticks > 3"), "true");
    }
}

#[test]
fn a_failed_setup_runs_again_when_it_is_mended() {
    let mut window = Window::open("to setup crt 1 / 0 end to go end");
    window.wait(1000);
    assert_eq!(window.answer("list ticks count-turtles"), "[0 0]");
    window.save("to setup crt 4 end to go end");
    window.wait(1000);
    assert_eq!(window.answer("list (ticks > 0) count-turtles"), "[true 4]");
}

#[test]
fn a_click_between_two_rounds_is_seen_once() {
    let mut window = Window::open("globals [n] to go if mouse-down? [setn n + mouse-xcor] end");
    window.wait(250);
    assert!(window.outlet.reads_mouse());
    window.point(Some(Mouse { x: 7.0, y: 0.0, down: true }));
    window.point(None);
    window.wait(1000);
    assert_eq!(window.answer("n"), "7");
}

#[test]
fn save_and_load_use_the_files_that_are_lent() {
    let mut window = Window::open("to answer output 42 end");
    for line in ["save \"kept\"", "to answer output 0 end", "load \"kept\""] {
        window.answer(line);
    }
    assert_eq!(window.answer("answer"), "42");
}

#[test]
fn a_chooser_keeps_its_choice_for_as_long_as_that_is_one() {
    let mut window = Window::open(r#"chooser way "a" ["a" "b"]"#);
    window.ask(Request::Set("way".into(), "b".into()));
    window.save(r#"chooser way "a" ["c" "b" "a"]"#);
    assert_eq!(window.answer("way"), "b");
    window.save(r#"chooser way "a" ["c" "a"]"#);
    assert_eq!(window.answer("way"), "a");
}

#[test]
fn the_board_has_captions_and_bars() {
    let program =
        "to setup crt 4 end\nswitch on? true ;; its caption \nhistogram \"h\" 2 [list-of-turtles]\n; none";
    let mut window = Window::open(program);
    window.wait(500);
    let board = window.outlet.board();
    let captions: Vec<_> = board.controls.iter().map(|control| &control.caption).collect();
    assert_eq!(captions, ["", "its caption", ""]);
    assert_eq!(board.controls[2].chart().unwrap().data.pens[0].points, [[-0.5, 2.0], [1.5, 2.0]]);
}

#[test]
fn the_board_tells_of_a_failing_chart_a_slider_out_of_range_and_an_ended_run() {
    let mut window = Window::open(
        r#"slider n 1 [1 9 1] chart "c" ["share" [1 / (ticks - 3)]] to go if ticks = 3 [stop] end"#,
    );
    window.wait(150);
    let failure = |board: &board::Board| board.controls.last().unwrap().chart().unwrap().failure.clone();
    assert_eq!((failure(&window.outlet.board()), window.outlet.board().has_ended), (None, false));
    window.ask(Request::Set("n".into(), (-5.0).into()));
    window.wait(1000);
    let board = window.outlet.board();
    assert!(failure(&board).unwrap().contains("divide") && board.has_ended);
    let slider = serde_json::to_value(board.controls.iter().find(|control| control.label == "n")).unwrap();
    assert_eq!(slider["warning"], "-5 is outside 1 to 9");
    let mut stopped = Window::open("to go end");
    stopped.wait(500);
    stopped.ask(Request::StopAll);
    assert!(!stopped.outlet.board().has_ended);
}

#[test]
fn paused_patches_end_with_their_world() {
    let mut window =
        Window::open("patches-own [v] button \"go\" [ask-patches [loop [setv v + 1]] print \"ended\"]");
    window.wait(250);
    assert_eq!(window.answer("resize-world 2 2"), "");
    window.wait(250);
    assert_eq!(window.answer("sum-of-patches [v]"), "ended\n0");
}

const WANDERING: &str = "globals [n] slider rate 1 [0 9 1] key \"k\" [setn n * 2] chart \"c\" [\"n\" [n]]
    to setup ca crt 5 end
    to go setn n + rate  if mouse-down? [setn n + mouse-xcor]  ask-turtles [rt timer + random 90  fd rate] end";

const STATE: &str = "(list ticks n rate values-of-turtles [(list xcor ycor heading color)])";

impl Window {
    fn go(&mut self, destination: Destination) {
        self.ask(Request::GoTo(destination));
    }

    fn step(&mut self) {
        self.ask(Request::Step);
        self.wait(70);
    }

    /// The steps of the first chart's samples.
    fn charted(&mut self) -> Vec<f64> {
        self.wait(200);
        let board = self.outlet.board();
        let chart = board.controls.iter().find_map(view::ControlView::chart);
        chart.unwrap().data.pens[0].points.iter().map(|point| point[0]).collect()
    }
}

#[test]
fn sliders_keys_lines_edits_the_mouse_and_the_clock_replay_as_they_happened() {
    let mut window = Window::open(WANDERING);
    window.ask(Request::Pause(true));
    let mut states = Vec::new();
    for step in 0..12 {
        match step {
            2 => window.ask(Request::Set("rate".into(), 3.0.into())),
            3 => window.point(Some(Mouse { x: 100.0, y: 0.0, down: true })),
            5 => window.point(None),
            6 => window.ask(Request::Key("k".into())),
            7 => window.save(&WANDERING.replace("n + rate", "n + 1000")),
            9 => drop(window.answer("setc random 140")),
            _ => {}
        }
        window.wait(0);
        states.push(window.answer(STATE));
        window.step();
    }
    states.push(window.answer(STATE));
    // 2 steps of 1, 4 of 3 and 2 of the mouse's 100 are 214. That is doubled, and 3 and 5 × 1,000 follow.
    assert!(states[12].starts_with("[12 5431 3 "), "{}", states[12]);

    for moment in [4, 11, 0, 8, 12, 7, 0] {
        window.go(Destination::Moment(moment));
        assert_eq!(window.answer(STATE), states[moment as usize]);
    }
    window.point(Some(Mouse { x: -9.0, y: 0.0, down: false }));
    for state in &states[1..] {
        window.step();
        assert_eq!(&window.answer(STATE), state);
    }
    assert_eq!(window.outlet.board().timeline.last, 12);
}

#[test]
fn a_change_in_the_past_begins_a_new_future_and_a_look_or_a_slip_does_not() {
    let mut window = Window::open(WANDERING);
    window.wait(950);
    window.go(Destination::Step(4));
    for line in ["xcor", "ask-turtle 0 [if n > 0 [print random 9]]", "nonsense", "; nothing", "inspect 0"] {
        window.answer(line);
    }
    assert_eq!((window.charted().len(), window.outlet.board().timeline.last), (11, 10));
    window.ask(Request::Set("rate".into(), 5.0.into()));
    window.step();
    assert_eq!(window.answer("list ticks n"), "[5 9]");
    assert_eq!((window.charted().len(), window.outlet.board().timeline.last), (6, 5));
}

#[test]
fn a_step_back_from_an_error_is_the_world_just_before_it() {
    let broken = "globals [n] to go setn n + 1  ignore 1 / (4 - n) end";
    let mut window = Window::open(broken);
    window.wait(1000);
    assert_eq!(window.answer("list ticks n"), "[3 4]");
    window.go(Destination::Back(1));
    assert_eq!(
        (window.answer("list ticks n").as_str(), window.outlet.board().alert.is_some()),
        ("[3 3]", false)
    );
    window.ask(Request::Pause(false));
    window.wait(1000);
    assert!(window.outlet.board().alert.is_some() && window.outlet.board().paused);
    window.go(Destination::Back(1));
    window.save(&broken.replace("4 - n", "n"));
    window.step();
    assert_eq!(window.answer("list ticks n"), "[4 4]");
}

#[test]
fn going_back_passes_a_setup_and_finds_its_charts() {
    let mut window = Window::open(WANDERING);
    window.wait(450);
    window.ask(Request::Pause(true));
    window.ask(Request::Press("setup".into()));
    window.step();
    assert_eq!(window.charted(), [0.0, 1.0]);
    window.go(Destination::Back(2));
    assert_eq!((window.answer("ticks").as_str(), window.charted().len()), ("5", 6));
}

#[test]
fn a_test_pauses_the_run_once() {
    let mut window = Window::open("to go end");
    window.answer("pause-when [ticks mod 7 = 0]");
    window.wait(5000);
    assert_eq!(window.answer("ticks"), "7");
    window.ask(Request::Pause(false));
    window.wait(950);
    assert_eq!(window.answer("ticks"), "17");
}

#[test]
fn a_click_is_answered_and_the_answer_follows_a_paused_run() {
    let mut window = Window::open(
        "to setup create-and-do 2 [setx 3 * who] end to go ask-turtles [if (count-turtles-within 3) > 0 [rt 1]] end",
    );
    window.wait(250);
    window.ask(Request::Pick { at: [3.0, 0.0], reach: Some(1.0) });
    let told = |window: &mut Window| {
        window.wait(40);
        let board = window.outlet.board();
        (
            board.explanation.as_ref().unwrap().title.clone(),
            board.marks.iter().map(|mark| mark.at).collect::<Vec<_>>(),
        )
    };
    assert_eq!(told(&mut window), ("turtle 1, step 3".into(), vec![[0.0; 3]]));
    window.wait(500);
    assert_eq!(told(&mut window), ("turtle 1, step 3".into(), vec![]));
    window.go(Destination::Step(6));
    assert_eq!(told(&mut window), ("turtle 1, step 6".into(), vec![[0.0; 3]]));
    window.ask(Request::Why(Some("xcor".into())));
    assert_eq!(told(&mut window).0, "turtle 1, step 0: since then xcor is 3");
}

#[test]
fn giving_up_a_question_or_a_journey_keeps_the_run_and_its_future() {
    let mut window = Window::open(WANDERING);
    window.wait(950);
    window.go(Destination::Step(4));
    for line in ["why 0 color", "rewind 1", "repeat 9 [print n]"] {
        window.halt.raise();
        window.ask(Request::Line(line.into(), None));
        window.halt.lower();
        window.ask(Request::Interrupt);
        let board = window.outlet.board();
        assert_eq!((board.ticks, board.running, board.timeline.last), (4, true, 10), "{line}");
    }
}

#[test]
fn a_drag_draws_without_gaps_in_a_pause() {
    let mut window = Window::open(
        "to go end button \"draw\" forever [if mouse-down? [setpc-at mouse-xcor mouse-ycor red]]",
    );
    window.wait(250);
    window.ask(Request::Press("draw".into()));
    window.ask(Request::Pause(true));
    for (x, y, down) in [(-10.0, 0.0, true), (10.0, 4.0, true), (10.0, 4.0, false), (0.0, 20.0, false)] {
        window.point(Some(Mouse { x, y, down }));
    }
    assert_eq!(window.answer("list ticks count-patches-with [pc = red]"), "[3 21]");
}

impl Window {
    fn draft<T>(&self, look: impl FnOnce(&mut Draft) -> T) -> T {
        look(&mut self.outlet.drafts().all[0])
    }

    fn text(&self) -> String {
        self.draft(|draft| draft.text().to_owned())
    }

    fn write(&self, text: &str) {
        self.draft(|draft| draft.edit(text));
    }

    fn apply(&mut self) {
        self.ask(self.draft(|draft| draft.apply()));
    }

    fn save_as(&mut self, name: &str) {
        self.ask(self.draft(|draft| draft.save(name)));
    }

    fn unsaved(&self) -> String {
        self.outlet.drafts().unsaved().join(" ")
    }
}

#[test]
fn a_draft_follows_the_program_until_it_is_changed() {
    let mut window = Window::open("to rule output 1 end\n");
    window.save("to rule output 2 end\n");
    assert_eq!([window.text(), window.unsaved()], ["to rule output 2 end\n", ""]);
    window.answer("to rule output 3 end");
    assert_eq!([window.text(), window.unsaved()], ["to rule output 3 end\n", "m.logo"]);

    window.write("to rule output 4 end\n");
    window.save("to rule output 5 end\n");
    assert!(window.text() == "to rule output 4 end\n" && window.draft(|draft| draft.has_conflict));
    assert_eq!(window.answer("rule"), "5");
    window.draft(Draft::take_stored);
    assert!(window.draft(|draft| draft.is_applied() && !draft.is_unsaved()));
}

#[test]
fn a_draft_is_applied_to_the_living_world_and_saved_under_a_new_name() {
    let mut window = Window::open("crt 3 to rule output 1 end\n");
    window.answer("to typed end");
    window.write("crt 9 to rule output 2 end\n");
    window.apply();
    assert_eq!(window.answer("list rule count-turtles"), "[2 3]");
    assert!(window.text() == "crt 9 to rule output 2 end\n" && window.outlet.drafts().are_applied());

    window.save_as("n.logo");
    assert!(window.draft(|draft| draft.name() == "n.logo") && window.unsaved().is_empty());
    assert_eq!(window.files["n.logo"], "crt 9 to rule output 2 end\n");
    assert_eq!(window.files["m.logo"], "crt 3 to rule output 1 end\n");
    window.write("to other output 7 end\n");
    window.apply();
    assert_eq!((window.answer("other"), window.answer("rule")), ("7".into(), String::new()));
}

#[test]
fn a_model_with_a_mistake_starts_when_it_is_mended_and_keeps_what_was_typed() {
    let mut window = Window::open("to setup crt 4 oops end");
    window.answer("to typed output 7 end");
    assert!(window.outlet.board().alert.as_ref().unwrap().cause == Cause::Opening);
    window.write(&window.text().replace("oops", ""));
    window.apply();
    window.wait(200);
    assert_eq!(window.answer("list count-turtles typed"), "[4 7]");
    assert!(window.outlet.board().alert.is_none());
}

#[test]
fn a_file_that_has_gone_is_unsaved_until_it_is_saved_again() {
    let mut window = Window::open("to go end");
    window.engine.reload("m.logo".into(), Err(Error::plain("gone")));
    assert_eq!([window.text(), window.unsaved()], ["to go end", "m.logo"]);
    window.save_as("m.logo");
    assert!(window.unsaved().is_empty() && window.outlet.board().alert.is_none());
}

#[test]
fn saving_in_the_past_keeps_the_future_and_one_file() {
    let mut window = Window::open("to go end to rule output 1 end\n");
    window.wait(450);
    window.write("to go end to rule output 2 end\n");
    window.apply();
    window.wait(500);
    window.go(Destination::Step(2));
    window.save_as("n.logo");
    assert_eq!(window.files["n.logo"], "to go end to rule output 2 end\n");
    assert_eq!((window.answer("rule"), window.outlet.board().timeline.last), ("1".into(), 10));
    window.go(Destination::LATEST);
    assert!(window.outlet.drafts().all.len() == 1 && window.outlet.drafts().are_applied());
    assert_eq!(window.unsaved(), "");
}

#[test]
fn running_again_and_a_typed_save_take_the_rules_as_they_are_written() {
    let mut window = Window::open("to setup crt 1 end\n");
    window.write("to setup crt 2 end\n");
    window.answer("save \"n.logo\"");
    assert_eq!([&window.files["n.logo"], &window.unsaved()], ["to setup crt 2 end\n", ""]);
    window.answer("to typed output 7 end");
    window.ask(Request::Restart(5));
    window.wait(100);
    assert_eq!(window.answer("list count-turtles typed"), "[2 7]");
}

#[test]
fn a_typed_definition_joins_the_file_that_had_it() {
    let mut window = Window::open("to rule output 1 end\n");
    window.files.insert("n.logo".into(), "to other end\n".into());
    for line in ["load \"n.logo\"", "to rule output 2 end", "to new end"] {
        window.answer(line);
    }
    let texts: Vec<_> = window.outlet.drafts().all.iter().map(|draft| draft.text().to_owned()).collect();
    assert_eq!(texts, ["to rule output 2 end\n", "to other end\n\nto new end\n"]);
}

#[test]
fn recovered_rules_run_and_are_still_unsaved() {
    let mut window = Window::open("to setup crt 1 end\n");
    window.write("to setup crt 2 end\n");
    let copy = window.draft(|draft| draft.to_recover());
    window.ask(Request::Open(Model::New));
    window.ask(Request::Open(Model::Recovered(vec![copy])));
    window.wait(100);
    assert_eq!([window.answer("count-turtles"), window.unsaved()], ["2", "m.logo"]);
}

#[test]
fn an_answer_points_at_its_lines_after_an_edit() {
    let rules = "to setup crt 1 end\nto a\nfd 1\nend\nto b\nfd 1\nend\nto go ask-turtles [a] end\n";
    let mut window = Window::open(rules);
    window.wait(250);
    window.answer("why 0");
    window.write(&format!(";\n;\n;\n{rules}"));
    let places = window.outlet.drafts().places(window.outlet.board().explanation.as_ref().unwrap());
    assert_eq!(places.iter().map(|place| place.unwrap().line).collect::<Vec<_>>(), [11, 11, 6]);
}

#[test]
fn a_turtle_that_dies_under_inspection_tells_why() {
    let mut window = Window::open("to setup crt 1 end to go if ticks = 5 [kill 0] end");
    window.wait(250);
    window.ask(Request::Pick { at: [0.0, 0.0], reach: Some(1.0) });
    window.wait(1000);
    for _ in 0..2 {
        let answer = window.outlet.board().explanation.clone().unwrap();
        assert_eq!(answer.title, "turtle 0, step 6: since then it is dead");
        assert_eq!(answer.lines.last().unwrap().code, "kill 0");
        window.ask(Request::Why(None));
        window.wait(100);
    }
}

#[test]
fn running_again_takes_away_the_answer_about_the_earlier_run() {
    let mut window = Window::open("to setup crt 1 end to go ask-turtles [rt 1] end");
    window.wait(250);
    window.ask(Request::Pick { at: [0.0, 0.0], reach: Some(1.0) });
    window.wait(100);
    assert!(window.outlet.board().explanation.is_some());
    window.ask(Request::Restart(5));
    window.wait(100);
    assert!(window.outlet.board().explanation.is_none());
}

impl Window {
    fn transcript(&self) -> String {
        let mut transcript = transcript::Transcript::default();
        self.outlet.update(&mut transcript);
        let text = |entry: &transcript::Entry| match entry {
            transcript::Entry::Line(_, line) => format!("{line}\n"),
            transcript::Entry::Error(error) => error.render(false),
        };
        transcript.entries.iter().map(text).collect()
    }
}

#[test]
fn the_first_command_of_a_lesson_finds_a_turtle_a_pen_and_room() {
    let mut window = Window::open("");
    window.answer("to side fd 100 rt 90 end");
    window.answer("repeat 2 [side]");
    assert_eq!(window.answer("(list count-turtles pendown? pos)"), "[1 true [100 100]]");
    let mut model = Window::open("to setup end");
    model.answer("fd 1");
    assert_eq!(model.answer("count-turtles"), "0");
}

#[test]
fn a_typed_definition_gets_the_hints_and_warnings_of_check() {
    let mut window = Window::open("");
    window.answer("to side fd100 end");
    assert!(window.transcript().contains("put spaces between the parts: `fd 100`"));
    let doubtful = "to paint setc pick [red blue] end";
    let checked = crate::Simulation::load(&[Source::new("m", doubtful)], Options::default());
    window.answer(doubtful);
    assert!(window.transcript().contains(&checked.unwrap().warnings()[0].message));
}
