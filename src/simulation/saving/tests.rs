//! A run that is saved and opened, or gone back in, must give the bytes of one that never was.

#[path = "../../../tests/generated/generator.rs"]
#[allow(dead_code)]
mod generator;

use super::*;
use crate::bundled::MODELS;
use crate::simulation::Subject;
use crate::world::Stream;
use crate::{Halt, Host, Turns};
use std::sync::Mutex;

#[derive(Default)]
struct Printed(Mutex<String>);

impl Host for Printed {
    fn print(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}

fn started(program: &str, options: Options) -> Result<Simulation, Error> {
    let tables = MODELS.iter().filter(|model| model.text == program).flat_map(|model| model.tables());
    let source = Source::new("m.logo", program);
    let declared = crate::simulation::declared_data(&source);
    let source = declared.iter().zip(tables).fold(source, |source, ((name, _), table)| {
        source.holding(name, Data::new(table.file, table.text.into()))
    });
    // The generator knows no types. An upgraded source runs in spite of the mistakes that they show.
    let sources = [source];
    let loaded = Simulation::load(&sources, options.clone());
    let mut simulation = loaded.or_else(|_| Simulation::load(&crate::upgrade(&sources), options)).unwrap();
    simulation.keep_history();
    simulation.start().map(|()| simulation)
}

fn bytes(simulation: &Simulation) -> Vec<u8> {
    simulation.save(&Charts::default()).unwrap()
}

fn open(bytes: &[u8]) -> Result<Simulation, Error> {
    Simulation::open("m.starling", bytes, &[], Options::default(), false)
}

/// What the bytes could not show if they left it out: the picture, and every agent's next draw.
fn looks(simulation: &Simulation) -> String {
    let mut copy = simulation.clone();
    let draws = "let [:sum random-float 1]  ask-turtles [set :sum :sum + random-float 1]
        ask-patch [0 0] [set :sum :sum + random-float 1]  ask-links [set :sum :sum + random-float 1]
        create-and-do 1 [set :sum :sum + who + random-float 1]  error :sum";
    format!("{:?} {}", simulation.scene(), copy.run(draws).unwrap_err().summary())
}

/// Breaks a run at one of its steps in each way, and tells whether it got that far.
fn check_breaks(program: &str, options: Options, [before, after]: [usize; 2]) -> bool {
    let printed = [(); 2].map(|()| Arc::new(Printed::default()));
    let with_host = |host: &Arc<Printed>| Options { host: host.clone(), ..options.clone() };
    let Ok(mut unbroken) = started(program, with_host(&printed[0])) else { return false };
    if (0..before).any(|_| !matches!(unbroken.step(), Ok(true))) {
        return false;
    }
    let saved = bytes(&unbroken);
    let moment = unbroken.timeline().present;
    let opened = Simulation::open("m.starling", &saved, &[], with_host(&printed[1]), false);
    let mut opened = opened.unwrap_or_else(|error| panic!("{program}\n{error}"));
    assert!(bytes(&opened) == saved, "{program}");
    printed[0].0.lock().unwrap().clear();
    let mut outcomes = Vec::new();
    for _ in 0..after {
        let [first, second] =
            [&mut unbroken, &mut opened].map(|each| each.step().map_err(|error| error.to_string()));
        assert_eq!(first, second, "{program}");
        outcomes.push(first);
    }
    let end = bytes(&unbroken);
    assert!(bytes(&opened) == end && looks(&opened) == looks(&unbroken), "{program}");

    for subject in [Subject::Turtle(0.0), Subject::Patch(0, 0)] {
        unbroken.why(&crate::simulation::Question { subject, variable: None }).unwrap();
    }
    unbroken.go_to(moment).unwrap();
    // The pass in which a model stops is no step, and belongs to the moment before it.
    assert!(&bytes(&unbroken) == if outcomes[0] == Ok(false) { &end } else { &saved }, "{program}");
    unbroken.go_to(0).unwrap();
    unbroken.go_to(u64::MAX).unwrap();
    assert!(bytes(&unbroken) == end, "{program}");
    assert_eq!(*printed[0].0.lock().unwrap(), *printed[1].0.lock().unwrap(), "{program}");
    true
}

#[test]
fn every_bundled_model_goes_on_to_the_same_bytes() {
    // The drawing has no steps.
    for (seed, model) in (1..).zip(MODELS).filter(|(_, model)| model.name != "drawing") {
        let before = 1 + Stream::from_seed(seed).below(4);
        let world = (model.name != "murmuration").then_some((41, 41));
        let settings = if world.is_none() { vec![("number".into(), 300.0.into())] } else { Vec::new() };
        let options = Options { seed, world, settings, ..Options::default() };
        assert!(check_breaks(model.text, options, [before, 2]), "{}", model.name);
    }
}

/// Whether its first steps end soon, which those of a generated program need not.
fn is_brief(program: &str, options: Options, steps: usize) -> bool {
    let halt = Halt::default();
    let (done, waiting) = std::sync::mpsc::channel::<()>();
    let flag = halt.clone();
    std::thread::spawn(move || {
        if waiting.recv_timeout(std::time::Duration::from_millis(300)).is_err() {
            flag.raise();
        }
    });
    if let Ok(mut simulation) = started(program, Options { halt: halt.clone(), ..options }) {
        (0..steps).for_each(|_| drop(simulation.step()));
    }
    done.send(()).is_ok() && !halt.is_raised()
}

#[test]
fn generated_programs_go_on_to_the_same_bytes() {
    let count = std::env::var("STARLING_PROGRAMS").map_or(25, |count| count.parse().unwrap());
    let is_checked = |&seed: &u64| {
        let stream = Stream::from_seed(seed);
        let choices: Vec<u8> = (0..600).map(|place| stream.branch(place).below(256) as u8).collect();
        let program = generator::Generator::new(&choices).program();
        let options = Options { seed, ..Options::default() };
        is_brief(&program, options.clone(), 6) && check_breaks(&program, options, [stream.below(4), 3])
    };
    assert_eq!((0..20 * count as u64).filter(is_checked).take(count).count(), count);
}

const PAUSES: &str = include_str!("../../../tests/saved/pauses.logo");

#[test]
fn agents_paused_in_every_construct_go_on_under_every_order_of_turns() {
    for turns in Turns::ALL {
        for before in 0..14 {
            assert!(check_breaks(PAUSES, Options { turns: Some(turns), ..Options::default() }, [before, 9]));
        }
    }
}

#[test]
fn typed_definitions_and_what_a_reload_left_are_kept() {
    let mut first =
        started("breeds [ants bees] create-bees 2 to go ask-bees [fd 1] end", Options::default()).unwrap();
    first.run("to hop fd 5 end").unwrap();
    let edited = "breeds [cats bees] globals [n] to hop fd 7 end to go ask-bees [hop] end";
    first.apply(Input::Reload(Source::new("m.logo", edited))).unwrap();
    first.run("to twice :n output 2 * :n end").unwrap();
    let mut second = open(&bytes(&first)).unwrap();
    second.step().unwrap();
    assert_eq!(
        second.evaluate("(list bees cats count-bees twice ycor-of 0)").unwrap().to_string(),
        "[2 3 2 14]"
    );
}

#[test]
fn a_list_that_many_hold_is_written_once() {
    let program = "globals [l] turtles-own [m] setl range 0 20000 create-and-do 5000 [setm list who l]";
    let saved = bytes(&started(program, Options::default()).unwrap());
    assert!(saved.len() < 300_000, "{}", saved.len());
    let opened = open(&saved).unwrap();
    assert!(opened.world.budget.used() < 2_000_000);
    assert_eq!(opened.evaluate("list (first m-of 7) last last m-of 7").unwrap().to_string(), "[7 19999]");
}

#[test]
fn a_cut_changed_or_newer_file_is_named_as_such() {
    let saved = bytes(&started("crt 3", Options::default()).unwrap());
    let fault = |bytes: &[u8]| open(bytes).err().unwrap().summary();
    for length in 0..saved.len() {
        assert!(fault(&saved[..length]).starts_with("m.starling is cut short"), "{length}");
    }
    for place in (0..12).chain(24..saved.len()) {
        let mut changed = saved.clone();
        changed[place] ^= 4;
        assert!(fault(&changed).starts_with("m.starling is damaged"), "{place}");
    }
    let newer = [&saved[..12], &[3], &saved[13..]].concat();
    assert_eq!(fault(&newer), "m.starling is a saved run of format 3, and this Starling reads up to 2");
}

#[test]
fn contents_that_do_not_fit_their_program_are_refused_or_run() {
    let mut simulation = started(PAUSES, Options::default()).unwrap();
    (0..6).for_each(|_| _ = simulation.step().unwrap());
    let mut contents = Vec::new();
    ciborium::into_writer(&saved::decode("", &bytes(&simulation)).unwrap(), &mut contents).unwrap();
    let text_ends = contents.windows(10).position(|bytes| bytes == b"read_after").unwrap();
    let mut refusals = 0;
    for trial in 0..250 {
        let stream = Stream::from_seed(trial);
        let mut changed = contents.clone();
        changed[text_ends + stream.below(contents.len() - text_ends)] ^= 1 << stream.branch(0).below(3);
        let Ok(run) = ciborium::from_reader::<format::Run, _>(&changed[..]) else { continue };
        match open(&saved::encode(&run).unwrap()) {
            Ok(mut opened) => (0..3).for_each(|_| _ = (opened.step(), opened.scene())),
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > 5, "{refusals}");
}
