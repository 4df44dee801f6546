//! Driving a simulation for a caller who has no run button to press.

use crate::app::{files, fonts};
use crate::limits::{PICTURE_SIDE, spelled};
use crate::render::Painter;
use crate::{Error, Options, Simulation, Source, Value};
use std::path::Path;

/// Makes a step, unless the model has stopped itself. After an error or a halt it can go on.
pub fn step(simulation: &mut Simulation) -> Result<bool, Error> {
    let has_stepped = simulation.step().inspect_err(|_| simulation.set_run_pressed(true))?;
    simulation.require_run_button().map(|()| has_stepped)
}

/// Runs a line as the prompt would. One that clears the world, or brings the first `go`, begins a run.
pub fn run(simulation: &mut Simulation, code: &str) -> Result<Option<Value>, Error> {
    simulation
        .keeping_run_pressed(|simulation| simulation.run_source(files::with_data(Source::new("line", code))))
}

/// Whether the run button is down.
pub fn is_running(simulation: &Simulation) -> bool {
    simulation.is_run_pressed()
}

/// Puts the run button down or up.
pub fn set_running(simulation: &mut Simulation, is_down: bool) {
    simulation.set_run_pressed(is_down);
}

/// That with which the run began, or was last given a new one from outside.
pub fn seed(simulation: &Simulation) -> u64 {
    simulation.options().seed
}

/// The label and value of each monitor, which may fail by itself.
pub fn monitors(simulation: &Simulation) -> Vec<(String, Result<Value, Error>)> {
    simulation.readings().map(|(label, value)| (label.to_owned(), value)).collect()
}

/// A copy with the host and the halt of `options`. A seed restarts its random streams.
pub fn copy(simulation: &Simulation, options: Options, seed: Option<u64>) -> Result<Simulation, Error> {
    simulation.branch(Options { seed: seed.unwrap_or_default(), ..options }, seed.is_some())
}

/// The bytes of a saved run.
pub fn saved(simulation: &Simulation) -> Result<Vec<u8>, Error> {
    let mut charts = simulation.saved_charts().cloned().unwrap_or_default();
    charts.follow(simulation);
    simulation.save(&charts)
}

/// Writes them to a file, whole or not at all.
pub fn save(simulation: &Simulation, path: &Path) -> Result<(), Error> {
    files::write_run(path, &saved(simulation)?)
}

/// What `--png` would write.
pub fn png(simulation: &Simulation, longest_side: Option<u32>) -> Result<Vec<u8>, Error> {
    if longest_side.is_some_and(|side| !(1..=PICTURE_SIDE).contains(&(side as usize))) {
        return Err(Error::plain(format!("a picture's side has from 1 to {} pixels", spelled(PICTURE_SIDE))));
    }
    Painter::new(fonts::find, simulation.options().halt.clone()).png(&simulation.scene(), longest_side)
}

/// Has this thread do all its simulations' work itself. A forked process lacks the threads of its parent's pool,
/// and would wait for them for ever.
pub fn keep_to_this_thread() {
    if rayon::current_thread_index().is_none() {
        std::mem::forget(rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
}

/// The same for one piece of work on a thread that is about to end, which would leave that pool behind.
pub fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
        Ok(pool) => pool.install(work),
        Err(_) => {
            keep_to_this_thread();
            work()
        }
    }
}
