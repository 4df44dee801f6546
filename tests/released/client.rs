//! A client of the released library. It names every public item, and every trait that they have.

use starling::{Error, Halt, Host, List, Mouse, Options, Simulation, Source, Text, Value};
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};

const COUNTER: &str = "globals [n] slider rate 1 [0 9 1] switch down? false monitor \"n\" [n]
    to setup crt 3 end
    to go if ticks = 4 [stop] ifelse down? [setn n - rate] [setn n + rate] end";

fn load(text: &str, options: Options) -> Result<Simulation, Error> {
    Simulation::load(&[Source::new("m.logo", text)], options)
}

#[derive(Default)]
struct Desk(Mutex<String>);

impl Host for Desk {
    fn print(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }

    fn seconds(&self) -> f64 {
        self.0.lock().unwrap().len() as f64
    }

    fn mouse(&self) -> Mouse {
        Mouse { x: 3.0, y: -4.0, down: true }
    }
}

struct Nobody;

impl Host for Nobody {}

#[test]
fn a_simulation_is_loaded_run_and_read() -> Result<(), Error> {
    let mut options = Options::default();
    assert_eq!((options.seed, options.world, options.index, options.parallel), (0, None, true, true));
    options.seed = 7u64;
    options.world = Some((11u32, 5u32));
    options.settings = vec![(String::from("rate"), Value::from(2.0))];
    options.index = false;
    options.parallel = false;
    let mut simulation = load(COUNTER, options.clone())?;
    let (): () = simulation.start()?;
    let has_stepped: bool = simulation.step()?;
    assert!(has_stepped);

    let mut copy: Simulation = simulation.clone();
    let (): () = copy.set("down?", Value::from(true))?;
    while copy.step()? {}
    let ticks: u64 = copy.ticks();
    let monitors: Vec<(String, Value)> = copy.monitors()?;
    assert_eq!((ticks, monitors), (4, vec![("n".to_owned(), Value::Number(2.0 - 3.0 * 2.0))]));

    let (): () = simulation.stop();
    assert!(!simulation.step()?);
    assert_eq!(simulation.run("setn n * 10")?, None);
    assert_eq!(simulation.run("n + 1")?, Some(Value::Number(21.0)));
    assert_eq!(simulation.evaluate("screen-width * screen-height")?, Value::Number(55.0));
    Ok(())
}

#[test]
fn a_host_is_printed_to_and_asked() -> Result<(), Error> {
    let desk = Arc::new(Desk::default());
    let mut options = Options::default();
    options.host = desk.clone();
    load("print (list mouse-xcor mouse-ycor mouse-down?) print timer", options)?.start()?;
    assert_eq!(*desk.0.lock().unwrap(), "[3 -4 true]\n12\n");

    let host: Arc<dyn Host> = Arc::new(Nobody);
    host.print("dropped");
    let Mouse { x, y, down } = host.mouse();
    assert_eq!((host.seconds(), x, y, down), (0.0, 0.0, 0.0, false));
    Ok(())
}

#[test]
fn a_halt_stops_code_until_it_is_lowered() -> Result<(), Error> {
    let halt = Halt::default();
    let mut options = Options::default();
    options.halt = halt.clone();
    let mut simulation = load("", options)?;
    let other = halt.clone();
    let raiser = std::thread::spawn(move || other.raise());
    assert!(simulation.run("loop []").unwrap_err().is_halt());
    raiser.join().unwrap();
    assert!(halt.is_raised());
    halt.lower();
    assert_eq!(simulation.run("1 + 1")?, Some(2.0.into()));
    Ok(())
}

#[test]
fn an_error_says_where_it_is() {
    let error: Error = load("\nprint 1 / 0", Options::default()).unwrap().start().unwrap_err();
    let summary: String = error.summary();
    assert!(summary.starts_with("m.logo:2:7: ") && !error.is_halt(), "{summary}");
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.to_string().contains("print 1 / 0"));
}

#[test]
fn a_source_is_decoded() -> Result<(), Error> {
    let source = Source::decode("saved.logo", b"\xff\xfeo\0k\0\r\0\n\0")?;
    assert_eq!((source.name(), source.text()), ("saved.logo", "ok\n"));
    assert!(Source::decode("picture", b"\x89PNG").is_err());
    Ok(())
}

#[test]
fn values_are_taken_apart() -> Result<(), Error> {
    // With no wildcard, since a client could leave it out.
    fn kind(value: &Value) -> &'static str {
        match value {
            Value::Number(_) => "number",
            Value::Bool(_) => "bool",
            Value::Text(_) => "text",
            Value::List(_) => "list",
        }
    }
    let value = load("", Options::default())?.evaluate("(list 1.5 true \"bird\" [])")?;
    assert_eq!(value.to_string(), "[1.5 true bird []]");
    let Value::List(list) = value else { panic!("no list") };
    let list: List = list;
    assert_eq!((list.len(), list.is_empty(), list.get(4)), (4usize, false, None));
    assert_eq!(list.iter().rev().map(kind).collect::<Vec<_>>(), ["list", "text", "bool", "number"]);
    assert_eq!(list.get(0).and_then(Value::as_number), Some(1.5));
    assert_eq!(list.get(1).and_then(Value::as_bool), Some(true));
    assert_eq!(list.get(2), Some(&Value::from("bird")));
    let Some(Value::Text(text)) = list.get(2) else { panic!("no text") };
    let text: &Text = text;
    let text: &str = text;
    assert_eq!(text, "bird");
    Ok(())
}

/// Checked by the compiler.
const _: () = {
    const fn shared<T: Clone + Send + Sync + Unpin + 'static>() {}
    const fn data<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    const fn compared<T: PartialEq + Debug>() {}
    const fn shown<T: Display>() {}
    const fn has_default<T: Default>() {}
    const fn copied<T: Copy>() {}
    shared::<Simulation>();
    shared::<Options>();
    data::<(Error, Halt, Mouse, Source, Text, List, Value)>();
    compared::<(Value, List, Text)>();
    shown::<Value>();
    shown::<Error>();
    has_default::<(Options, Halt, Mouse)>();
    copied::<Mouse>();
    let _: fn() -> std::process::ExitCode = starling::main;
};
