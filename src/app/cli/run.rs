//! `starling run`.

use super::CommandError;
use super::launching;
use super::model::{self, ModelArgs};
use super::profile::Profiler;
use super::recording::{Recording, RecordingArgs};
use super::saving::{Saving, SavingArgs};
use crate::app::console;
use crate::app::files::{self, AgentTable};
use crate::diagnostic::Error;
use crate::simulation::Simulation;
use crate::syntax::Source;
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

/// Steps to run where a window is due and there is no display.
const STEPS_WITHOUT_DISPLAY: u64 = 1000;

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(700);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Run this many steps, or until the program stops, without a window
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Run this code after the steps, without a window. It may be given several times
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<String>,
    /// Run without a window until the program stops
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    saving: SavingArgs,
    /// After the steps, tell what a turtle or the patch [X Y] did in the last one, or what last changed a variable or a global
    #[arg(long, value_name = "WHO [VARIABLE]")]
    why: Vec<String>,
    /// Show on standard error where the time went, by procedure and by line
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    recording: RecordingArgs,
}

pub fn run(args: Args) -> Result<(), CommandError> {
    if args.model.files.is_empty() && args.code.is_empty() {
        return Err(CommandError::usage(
            "name a program to run, as in `starling run boid`, or give code with -e",
        ));
    }
    let sources = args.model.sources_to_open()?;
    let lines: Vec<Source> = args.code.iter().map(|code| Source::new("-e", code)).collect();
    let launch = launching::read(&args.model, &sources)?;
    let outputs = args.recording.outputs();
    let mut data: Vec<_> = sources.iter().chain(&lines).flat_map(files::declared_paths).collect();
    data.extend(args.model.originals_of_saved_run(&launch.program, &outputs));
    args.recording.check(&args.model.files, &data)?;
    args.saving.check(&outputs)?;
    args.saving.check_checkpoint(args.model.saved_run(), launch.program.ticks())?;
    let steps = match args.steps {
        Some(steps) => Some(steps),
        None if !args.code.is_empty() => Some(0),
        None if args.headless => None,
        None if args.recording.is_wanted()
            || args.saving.save.is_some()
            || !args.why.is_empty()
            || args.profile =>
        {
            console::tell(&format!(
                "This runs {STEPS_WITHOUT_DISPLAY} steps without a window; --steps N changes that."
            ));
            Some(STEPS_WITHOUT_DISPLAY)
        }
        None => {
            if launching::show_in_window(&launch)? {
                return Ok(());
            }
            launch.check()?;
            let lack = if cfg!(feature = "window") {
                "There is no display for a window"
            } else {
                "This build has no window"
            };
            console::tell(&format!("{lack}, so this runs {STEPS_WITHOUT_DISPLAY} steps without one."));
            Some(STEPS_WITHOUT_DISPLAY)
        }
    };
    launch.check()?;
    let mut simulation = launch.program;
    let tables = args.recording.agent_tables(&simulation)?;
    let profiler = args.profile.then(|| Profiler::start(&mut simulation));
    let result = run_headless(&mut simulation, &args, tables, steps);
    if let Some(profiler) = profiler {
        console::tell(&profiler.report(&simulation));
    }
    // The process is about to end, and freeing a large table row by row would take a tenth of its loading.
    std::mem::forget(sources);
    if let Err(error) = &result {
        tell_where_halted(error);
    }
    Ok(result?)
}

/// A run that seems to hang is most often in a loop that its author did not mean.
fn tell_where_halted(error: &Error) {
    if error.is_halt() && error.diagnostics()[0].place.is_some() && console::is_sound() {
        console::report(|color| error.render(color));
    }
}

fn run_headless(
    simulation: &mut Simulation,
    args: &Args,
    tables: Vec<AgentTable>,
    steps: Option<u64>,
) -> Result<(), Error> {
    if args.recording.is_wanted() || args.saving.save.is_some() {
        console::halt_when_terminated();
    }
    let mut recording = Recording::new(&args.recording, tables, simulation)?;
    super::check::tell_warnings(simulation);
    model::warn_if_stepless(simulation, args.steps);
    if !args.why.is_empty() {
        simulation.keep_history();
    }
    simulation.start()?;
    let mut saving = Saving::new(&args.saving, simulation);
    let mut result =
        simulation.stepping(|simulation| make_steps(simulation, steps, &mut recording, &mut saving));
    result = result.and_then(|()| saving.write(simulation));
    // A step that failed is the one most worth asking about.
    if !result.as_ref().is_err_and(Error::is_halt) {
        let answered = args.why.iter().try_for_each(|question| print_why(simulation, question));
        result = result.and(answered);
    }
    simulation.stop();
    for code in &args.code {
        result = result.and_then(|()| {
            simulation
                .run_source(files::with_data(Source::new("-e", code)))
                .map(|value| value.into_iter().for_each(|value| print_line("", &value)))
        });
    }
    // What was recorded before a halt or an error is kept.
    let kept = recording.finish(simulation, &result);
    match result {
        Err(error) if !error.is_halt() => return Err(error),
        Err(halt) => return Err(kept.err().filter(|error| !error.is_halt()).unwrap_or(halt)),
        Ok(()) => kept?,
    }
    if simulation.options().halt.is_raised() {
        // It came while the files were being finished.
        return Err(Error::halted());
    }
    let mut failure = None;
    if args.code.is_empty() && args.why.is_empty() {
        for (label, value) in simulation.readings() {
            match value {
                Ok(value) => print_line(&format!("{label}: "), &value),
                Err(error) => drop(failure.get_or_insert(error)),
            }
        }
    }
    failure.map_or(Ok(()), Err)
}

fn print_why(simulation: &mut Simulation, question: &str) -> Result<(), Error> {
    let question = simulation.question(question)?;
    console::print(&simulation.why(&question)?.to_string());
    Ok(())
}

fn print_line(label: &str, value: &crate::Value) {
    console::print(&format!("{label}{}\n", value.shortened(crate::limits::TEXT_BYTES)));
}

fn make_steps(
    simulation: &mut Simulation,
    steps: Option<u64>,
    recording: &mut Recording,
    saving: &mut Saving,
) -> Result<(), Error> {
    let began = Instant::now();
    let mut bar = None::<ProgressBar>;
    // The rows of a saved run go on from its step.
    let first = simulation.ticks();
    let mut made = 0;
    let mut go_on = || {
        recording.take(simulation, first)?;
        saving.take(simulation, 0)?;
        while steps != Some(made) {
            if !simulation.step()? {
                // The pass in which a model stops is no step, but may still change the world.
                return recording.take_row(simulation, first + made);
            }
            made += 1;
            recording.take(simulation, first + made)?;
            saving.take(simulation, made)?;
            if began.elapsed() > PATIENCE {
                console::flush();
                bar.get_or_insert_with(|| progress_bar(steps, made, began)).set_position(made);
            }
        }
        Ok(())
    };
    let result = go_on();
    console::share_with(None);
    bar.inspect(ProgressBar::finish_and_clear);
    if result.as_ref().is_err_and(Error::is_halt) {
        let step = first + made;
        if recording.args.is_wanted() {
            console::tell(&format!("The run was stopped, so what it recorded ends at step {step}."));
        } else if console::is_sound() {
            console::tell(&format!("The run was stopped after step {step}."));
        }
    }
    result
}

/// It draws only on a terminal.
fn progress_bar(steps: Option<u64>, made: u64, began: Instant) -> ProgressBar {
    let (bar, template) = match steps {
        Some(steps) => (ProgressBar::new(steps), "{wide_bar} step {human_pos} of {human_len}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} step {human_pos}, {elapsed}; Ctrl-C stops"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = bar.with_style(style).with_position(made).with_elapsed(began.elapsed());
    bar.reset_eta();
    console::share_with(Some(bar.clone()));
    bar
}
