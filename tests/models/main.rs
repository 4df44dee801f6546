//! The bundled models reproduce known results, and each gives one run for a seed however it is computed.
//!
//! Expected ranges come from published figures and from small independent programs. The ignored tests are
//! the longer studies: `cargo test --release --test models -- --include-ignored --nocapture` prints their figures.

#[path = "../common/mod.rs"]
mod common;

mod checksums;
mod classics;
mod economies;
mod fish;
mod flocks;
mod lesson;
mod library;
mod murmuration;
mod networks;
mod orders;
mod physics;
mod school;
mod solar;
mod threads;

use starling::{Host, Mouse, Options, Simulation, Source, Value};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const TOWN: &str = include_str!("../../programs/town.csv");

fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")
}

/// The names of the models in `programs/`, sorted.
fn names() -> Vec<String> {
    let paths = std::fs::read_dir(programs()).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "logo"));
    let mut names: Vec<_> = paths.map(|path| path.file_stem().unwrap().to_str().unwrap().into()).collect();
    names.sort();
    names
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(programs().join(format!("{name}.logo"))).unwrap()
}

#[derive(Default)]
struct Hand(Mutex<Mouse>);

impl Hand {
    fn put(&self, x: f64, y: f64, down: bool) {
        *self.0.lock().unwrap() = Mouse { x, y, down };
    }
}

impl Host for Hand {
    fn mouse(&self) -> Mouse {
        *self.0.lock().unwrap()
    }
}

struct Model(Simulation);

impl Model {
    /// A model that is set up, with settings such as `"number=10 school?=false"`. A `_` in a choice is a space.
    fn new(name: &str, seed: u64, settings: &str) -> Model {
        Model::with(name, seed, settings, Options::default())
    }

    /// The same in a world of another size.
    fn sized(name: &str, size: (u32, u32), seed: u64, settings: &str) -> Model {
        let mut options = Options::default();
        options.world = Some(size);
        Model::with(name, seed, settings, options)
    }

    /// The same with a mouse that the test moves.
    fn with_mouse(name: &str, settings: &str) -> (Model, Arc<Hand>) {
        let (mut options, hand) = (Options::default(), Arc::new(Hand::default()));
        options.host = hand.clone();
        (Model::with(name, 1, settings, options), hand)
    }

    fn with(name: &str, seed: u64, settings: &str, mut options: Options) -> Model {
        (options.seed, options.parallel) = (seed, false);
        for (name, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
            let value = (value.parse().map(Value::Bool).ok().or(value.parse().map(Value::Number).ok()))
                .unwrap_or_else(|| value.replace('_', " ").as_str().into());
            options.settings.push((name.into(), value));
        }
        let source = Source::new(name, &text_of(name)).with_data("town", "town.csv", TOWN.as_bytes());
        let mut simulation = Simulation::load(&[source], options).unwrap();
        simulation.start().unwrap();
        Model(simulation)
    }

    /// False if the run has stopped by itself.
    fn step(&mut self) -> bool {
        self.0.step().unwrap()
    }

    fn steps(&mut self, count: u32) -> &mut Model {
        assert!((0..count).all(|_| self.step()), "it stopped early");
        self
    }

    /// The mean of an expression over the next steps.
    fn mean_of(&mut self, code: &str, steps: u32) -> f64 {
        (0..steps).map(|_| self.steps(1).number(code)).sum::<f64>() / f64::from(steps)
    }

    fn finish(&mut self, most: u32) -> &mut Model {
        assert!((0..most).any(|_| !self.step()), "it has not stopped after {most} steps");
        self
    }

    /// Ends the run button, and runs a line.
    fn run(&mut self, code: &str) -> &mut Model {
        self.0.stop();
        self.0.run(code).unwrap();
        self
    }

    fn number(&self, code: &str) -> f64 {
        self.0.evaluate(code).unwrap().as_number().unwrap()
    }

    fn numbers(&self, code: &str) -> Vec<f64> {
        let Value::List(list) = self.0.evaluate(code).unwrap() else { panic!("`{code}` is no list") };
        list.iter().map(|item| item.as_number().unwrap()).collect()
    }

    fn monitor(&self, label: &str) -> f64 {
        let monitors = self.0.monitors().unwrap();
        monitors.iter().find(|(each, _)| each == label).unwrap().1.as_number().unwrap()
    }
}

/// The mean of each figure over the seeds.
fn means<const N: usize>(seeds: Range<u64>, figures: impl Fn(u64) -> [f64; N]) -> [f64; N] {
    let runs: Vec<_> = seeds.map(figures).collect();
    std::array::from_fn(|place| runs.iter().map(|run| run[place]).sum::<f64>() / runs.len() as f64)
}

#[track_caller]
fn expect(what: &str, figure: f64, range: RangeInclusive<f64>) {
    println!("{what}: {figure}");
    assert!(range.contains(&figure), "{what} is {figure}, outside {range:?}");
}

fn near(value: f64, tolerance: f64) -> RangeInclusive<f64> {
    value - tolerance..=value + tolerance
}
