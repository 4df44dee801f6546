//! The engine with a clock that the test turns, and no thread or file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::board::Cause;
use super::draft::{Draft, Drafts};
use super::*;
use crate::scene::Scene;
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
        let outlet = Arc::new(Outlet::new(Audience::Window, room.clone(), room.clone()));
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
    assert_eq!(board.captions, ["", "its caption", ""]);
    assert!(
        matches!(&board.widgets[2], board::Widget::Histogram { bars: Ok(bars), .. } if bars.counts == [2, 2])
    );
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
        let chart = board.widgets.iter().find_map(|widget| match widget {
            board::Widget::Chart(chart) => Some(chart),
            _ => None,
        });
        chart.unwrap().curves[0].points.iter().map(|point| point[0]).collect()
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
    assert_eq!(told(&mut window), ("turtle 1, step 3".into(), vec![[0.0, 0.0]]));
    window.wait(500);
    assert_eq!(told(&mut window), ("turtle 1, step 3".into(), vec![]));
    window.go(Destination::Step(6));
    assert_eq!(told(&mut window), ("turtle 1, step 6".into(), vec![[0.0, 0.0]]));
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
    /// The first draft, once it has seen the board.
    fn draft<'a>(&mut self, drafts: &'a mut Drafts) -> &'a mut Draft {
        self.wait(50);
        drafts.follow(&self.outlet.board().rules);
        &mut drafts.all[0]
    }
}

#[test]
fn a_draft_follows_the_program_until_it_is_changed() {
    let mut window = Window::open("to rule output 1 end\n");
    let drafts = &mut Drafts::new(|source| source);
    window.draft(drafts);
    window.save("to rule output 2 end\n");
    assert_eq!(window.draft(drafts).text(), "to rule output 2 end\n");
    assert!(drafts.unsaved().is_empty());
    window.answer("to rule output 3 end");
    assert_eq!(window.draft(drafts).text(), "to rule output 3 end\n");
    assert_eq!(drafts.unsaved(), ["m.logo"]);

    window.draft(drafts).edit("to rule output 4 end\n");
    window.save("to rule output 5 end\n");
    let draft = window.draft(drafts);
    assert_eq!((draft.text(), draft.has_conflict), ("to rule output 4 end\n", true));
    assert_eq!(window.answer("rule"), "5");
    draft.take_stored();
    assert!(draft.is_applied() && !draft.is_unsaved());
}

#[test]
fn a_draft_is_applied_to_the_living_world_and_saved_under_a_new_name() {
    let mut window = Window::open("crt 3 to rule output 1 end\n");
    let drafts = &mut Drafts::new(|source| source);
    window.answer("to typed end");
    let draft = window.draft(drafts);
    draft.edit("crt 9 to rule output 2 end\n");
    window.ask(draft.apply());
    assert_eq!(window.answer("list rule count-turtles"), "[2 3]");
    let draft = window.draft(drafts);
    assert_eq!((draft.text(), draft.is_applied()), ("crt 9 to rule output 2 end\n", true));

    window.ask(draft.save("n.logo"));
    assert_eq!(window.draft(drafts).name(), "n.logo");
    assert!(drafts.unsaved().is_empty());
    assert_eq!(window.files["n.logo"], "crt 9 to rule output 2 end\n");
    assert_eq!(window.files["m.logo"], "crt 3 to rule output 1 end\n");
    let draft = window.draft(drafts);
    draft.edit("to other output 7 end\n");
    window.ask(draft.apply());
    assert_eq!((window.answer("other"), window.answer("rule")), ("7".into(), String::new()));
}

#[test]
fn a_model_with_a_mistake_starts_when_it_is_mended() {
    let mut window = Window::open("to setup crt 4 oops end");
    let drafts = &mut Drafts::new(|source| source);
    let draft = window.draft(drafts);
    assert!(window.outlet.board().alert.as_ref().unwrap().cause == Cause::Opening);
    draft.edit("to setup crt 4 end");
    window.ask(draft.apply());
    window.wait(200);
    assert_eq!(window.answer("count-turtles"), "4");
    assert!(window.outlet.board().alert.is_none());
}

#[test]
fn a_file_that_has_gone_is_unsaved_until_it_is_saved_again() {
    let mut window = Window::open("to go end");
    let mut drafts = Drafts::new(|source| source);
    window.engine.reload("m.logo".into(), Err(Error::plain("gone")));
    let draft = window.draft(&mut drafts);
    assert!(draft.is_unsaved() && draft.text() == "to go end");
    let saving = draft.save("m.logo");
    window.ask(saving);
    assert!(!window.draft(&mut drafts).is_unsaved());
    assert!(drafts.unsaved().is_empty() && window.outlet.board().alert.is_none());
}
