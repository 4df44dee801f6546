//! The engine with a clock that the test turns, and no thread or file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::board::Cause;
use super::*;
use crate::{Error, Halt, Mouse, Options, Simulation, Source};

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

    fn watch(&mut self, _: &Source) {}

    fn save(&mut self, name: &str, text: &str) -> Result<Option<String>, Error> {
        self.insert(name.into(), text.into());
        Ok(None)
    }
}

struct Window {
    engine: Engine,
    outlet: Arc<Outlet>,
    room: Arc<Room>,
    files: HashMap<String, String>,
}

impl Window {
    /// At ten steps a second.
    fn open(program: &str) -> Window {
        let room = Arc::new(Room::default());
        let outlet = Arc::new(Outlet::new(Audience::Window, room.clone(), room.clone()));
        let program = Simulation::load(&[Source::new("m.logo", program)], Options::default()).unwrap();
        let engine = Engine::new(&program, outlet.clone(), Halt::default()).unwrap();
        let mut window = Window { engine, outlet, room, files: HashMap::new() };
        window.ask(Request::Pace(10.0));
        window
    }

    fn ask(&mut self, request: Request) {
        self.engine.take([request], &mut self.files);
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
    window.outlet.move_mouse(Some(Mouse { x: 7.0, y: 0.0, down: true }));
    window.outlet.move_mouse(None);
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
