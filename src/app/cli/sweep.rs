//! `starling sweep`: runs a program over crossed settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::value_parser;

use super::CommandError;
use super::agents::ColumnArgs;
use super::check::tell_warnings;
use super::merge::{ReportArgs, verdict};
use super::model::{self, ModelArgs};
use crate::app::console::{tell, warn};
use crate::app::files;
use crate::app::sweep::{
    self, Axis, Design, Experiment, Level, Measure, Plan, Shard, Start, Store, TURNS, counted, slurm,
};
use crate::limits::{SWEEP_RUNS, spelled};
use crate::netlogo;
use crate::shortcuts::Shortcuts;
use crate::simulation::Control;
use crate::syntax::{normal_name, setting_value};
use crate::upgrade::LANGUAGE;
use crate::value::Value;
use crate::{Error, Halt, Options, Simulation, Source, Turns};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  starling sweep fire --vary density=0.55:0.65:0.01 --repeats 50 --steps 1000 \\\n    \
                        --out fire.csv --plot fire.svg"
)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Give a slider, switch or chooser each value of a,b,c or of FROM:TO:STEP, or `turns` each order; several are crossed
    #[arg(long, value_name = "NAME=VALUES", help_heading = "Design")]
    vary: Vec<Axis>,
    /// Run the setting in each row of a table, whose columns have the names of sliders, switches and choosers
    #[arg(long, value_name = "FILE", help_heading = "Design")]
    design: Option<PathBuf>,
    /// Run a NetLogo model's BehaviorSpace experiment. The options below replace those of the experiment
    #[arg(long, value_name = "NAME", conflicts_with = "design", help_heading = "Design")]
    experiment: Option<String>,
    #[arg(skip)]
    experiment_design: Option<netlogo::Design>,
    /// Runs of each setting, each with a seed of its own [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=SWEEP_RUNS))]
    #[arg(help_heading = "Design")]
    repeats: Option<u64>,
    /// Give the first, second, … repeat the same seed in every setting
    #[arg(long, help_heading = "Design")]
    same_seeds: bool,
    /// End a run after N steps
    #[arg(long, value_name = "N", help_heading = "Design")]
    steps: Option<u64>,
    /// End a run as soon as this is true
    #[arg(long, value_name = "CODE", allow_hyphen_values = true, help_heading = "Design")]
    until: Option<String>,
    /// Add a column beside the monitors
    #[arg(long, value_name = "LABEL=CODE", help_heading = "Design")]
    measure: Vec<String>,
    /// Write rows at step 0 and at every Nth step, as well as at the end
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..u64::MAX), help_heading = "Design")]
    every: Option<u64>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    columns: ColumnArgs,
    /// Throw away what an earlier sweep to this --out has done, instead of going on with it
    #[arg(long, conflicts_with = "shard", help_heading = "Results")]
    restart: bool,
    /// Make only the Ith of N shares of the runs, for `starling merge` to gather
    #[arg(long, value_name = "I/N", conflicts_with_all = ["slurm", "plot"], help_heading = "Clusters")]
    shard: Option<Shard>,
    /// Make the runs as a Slurm job array, follow it and gather the results
    #[arg(long, help_heading = "Clusters")]
    slurm: bool,
    /// Tasks in the job array, if the cluster allows as many; with %M only M run at once [default: 100]
    #[arg(long, value_name = "N[%M]", requires = "slurm", help_heading = "Clusters")]
    tasks: Option<slurm::Tasks>,
    /// Options for sbatch, such as --partition=short --time=30
    #[arg(last = true, value_name = "SBATCH-OPTION", requires = "slurm", help_heading = "Clusters")]
    sbatch: Vec<String>,
}

pub(super) fn run(mut args: Args) -> Result<(), CommandError> {
    args.check()?;
    let mut sources = args.sources()?;
    let data: Vec<_> = sources.iter().flat_map(files::declared_paths).chain(args.design.clone()).collect();
    args.report.check_paths(&args.model.files, &data)?;
    let folder = Store::folder_for(&args.report.out);
    let earlier = if args.restart { None } else { Store::find(&folder, &Halt::default())? };
    // A sweep whose seed was drawn goes on under that seed.
    args.model.seed = args.model.seed.or(earlier.as_ref().map(|store| store.design.seed));
    let options = args.model.options()?;
    earlier.iter().try_for_each(|store| store.recognise_program(&mut sources))?;
    earlier.iter().for_each(|store| store.recognise_data(&mut sources));
    let mut design = args.design(&sources, &options)?;
    earlier.iter().for_each(|store| store.recognise_codes(&mut design));
    let experiment = Experiment::new(design, &options)?;
    let design = &experiment.design;
    let report = args.report.report(design)?;

    let is_false_start = match &earlier {
        Some(store) => {
            args.shard.is_none() && store.design.difference(design).is_some() && store.is_empty()?
        }
        None => false,
    };
    if args.restart || is_false_start {
        slurm::check_idle(&folder)?;
        Store::discard(&folder)?;
    }
    let store = Store::claim(&folder, design, &options.halt)?;
    let _hold = store.hold()?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let work = || {
        if args.slurm {
            slurm::run(&store, args.tasks.unwrap_or_default(), &args.sbatch, &options)?;
        } else {
            sweep::run_missing(&experiment, &store, shard)?;
        }
        let census = store.census(shard)?;
        if census.missing > 0 {
            let error =
                Error::plain(format!("{} of {} are missing", census.missing, counted(design.runs(), "run")));
            let logs = format!(
                "a task was cancelled, ran out of time or failed: see the logs in {}",
                folder.display()
            );
            return Err(if args.slurm { error.with_hint(logs) } else { error });
        }
        match args.shard {
            Some(shard) => tell(&format!(
                "shard {shard} is done: {} in {}",
                counted(census.done, "run"),
                folder.display()
            )),
            None => report.deliver(&store)?,
        }
        Ok(census)
    };
    let census = work().inspect_err(|_| {
        tell(&format!(
            "Finished runs are kept in {}: the same command goes on from there.",
            folder.display()
        ));
    })?;
    let saved = args.model.saved_run().map(|path| path.to_string_lossy());
    let given = args.model.data.words();
    let program: Vec<&str> = saved
        .as_deref()
        .into_iter()
        .chain(sources.iter().map(Source::name))
        .chain(given.iter().map(String::as_str))
        .collect();
    verdict(design, &census, &program)
}

impl Args {
    fn check(&self) -> Result<(), CommandError> {
        if self.model.files.is_empty() {
            return Err(CommandError::usage("name a program to sweep, as in `starling sweep boid`"));
        }
        if self.steps.is_none() && self.until.is_none() && self.experiment.is_none() {
            return Err(CommandError::usage("a run needs an end: give --steps N, --until CODE or both"));
        }
        if self.shard.is_some() && self.model.seed.is_none() {
            return Err(CommandError::usage("--shard needs --seed, so that all shards make the same sweep"));
        }
        slurm::check_options(&self.sbatch).map_err(CommandError::usage)
    }

    /// The program's files. An experiment also gives the options that the command leaves out.
    fn sources(&mut self) -> Result<Vec<Source>, CommandError> {
        let Some(name) = &self.experiment else { return self.model.sources_to_open() };
        let [model] = &self.model.files[..] else {
            return Err(CommandError::usage("--experiment takes one NetLogo model, and no other file"));
        };
        self.model.data.adopt();
        let netlogo::Translation { source, design } = files::translate(model, Some(name))?;
        let design = self.experiment_design.insert(design.unwrap_or_default());
        self.repeats = self.repeats.or(Some(design.repeats.min(SWEEP_RUNS)));
        self.steps = self.steps.or(design.steps);
        self.every = self.every.or(design.every);
        self.until = self.until.take().or(design.until.clone());
        Ok(vec![source])
    }

    fn check_varied_turns(&self, program: &Simulation) -> Result<(), CommandError> {
        if program.setting(TURNS).is_some() {
            return Err(CommandError::usage(
                "--vary turns= means this program's own `turns`; make a sweep with each --turns instead",
            ));
        }
        if self.model.turns.is_some() {
            return Err(CommandError::usage("give --turns or --vary turns=, not both"));
        }
        Ok(())
    }

    fn plan(&self, program: &Simulation) -> Result<Option<Plan>, Error> {
        if let Some(design) = &self.experiment_design {
            let given = self.vary.iter().map(|axis| axis.name.clone());
            let given: Vec<String> =
                given.chain(self.model.settings.iter().map(|(name, _)| normal_name(name))).collect();
            return Plan::of_experiment(design, &given, program);
        }
        let Some(path) = &self.design else { return Ok(None) };
        let plan = Plan::read(&files::read_data(path, &path.display().to_string())?, program)?;
        plan.notes(program).iter().for_each(|note| warn(note));
        Ok(Some(plan))
    }

    /// Checks the design against the program.
    fn design(&self, sources: &[Source], options: &Options) -> Result<Design, CommandError> {
        let orders: Vec<_> = self
            .vary
            .iter()
            .filter(|axis| axis.level(0).turns().is_some())
            .flat_map(Axis::levels)
            .filter_map(|level| level.turns())
            .collect();
        // The first order in which agents act together has all the warnings of the others.
        let turns = orders
            .iter()
            .copied()
            .min_by_key(|turns| (*turns == Turns::OneByOne, *turns as u8))
            .or(options.turns);
        let mut program =
            ModelArgs { turns, seed: Some(options.seed), ..self.model.clone() }.open(sources)?;
        let originals = self.model.originals_of_saved_run(&program, &self.report.outputs());
        originals.iter().try_for_each(|path| files::check_spares_data(path, &originals))?;
        let start =
            |path: &PathBuf| files::read_run(path).map(|bytes| Start::new(path, bytes, program.ticks()));
        let start = self.model.saved_run().map(start).transpose()?;
        let mut trial = program.clone();
        let vary = self.vary.iter().map(|axis| axis.admitted(&mut trial)).collect::<Result<_, _>>();
        let vary = vary.map_err(CommandError::Usage)?;
        if !orders.is_empty() {
            self.check_varied_turns(&program)?;
        }
        tell_warnings(&program);
        model::warn_if_stepless(&program, self.steps);
        let set: BTreeMap<String, Level> = options
            .settings
            .iter()
            .filter_map(|(name, _)| Some((normal_name(name), Level::of(&program.setting(name)?))))
            .collect();
        if let Some(axis) = self.vary.iter().find(|axis| set.contains_key(&axis.name)) {
            return Err(CommandError::usage(format!("`{}` has both --set and --vary", axis.name)));
        }
        let mut design = Design {
            starling: env!("CARGO_PKG_VERSION").to_owned(),
            language: LANGUAGE,
            has_exact_cells: true,
            seed: options.seed,
            world: options.world,
            set: set
                .into_iter()
                .chain(options.turns.map(|turns| (TURNS.to_owned(), Level::Turns(turns))))
                .collect(),
            plan: self.plan(&program)?,
            vary,
            repeats: self.repeats.unwrap_or(1),
            same_seeds: self.same_seeds,
            steps: self.steps,
            until: self.until.clone(),
            every: self.every,
            monitors: Vec::new(),
            measures: self
                .measure
                .iter()
                .map(|text| measure(text, &mut program))
                .collect::<Result<_, _>>()?,
            agents: self.report.agents.tables(&self.columns, &program)?,
            files: Design::files_of(sources, start.is_some()),
            start,
        };
        let names: Vec<String> = design.assignments(1).map(|(name, _)| name).collect();
        let mut planned =
            design.plan.iter().flat_map(|plan| &plan.columns).filter_map(|column| column.sets.as_ref());
        if let Some(name) = planned.find(|name| names.iter().filter(|other| other == name).count() > 1) {
            return Err(CommandError::usage(format!(
                "`{name}` has a column in --design, and is set a second time"
            )));
        }
        if design.runs() > SWEEP_RUNS {
            return Err(CommandError::usage(format!(
                "this sweep has more than {} runs, the most that one may have",
                spelled(SWEEP_RUNS as usize)
            )));
        }
        let columns = design.columns();
        if let Some((_, name)) =
            columns.iter().enumerate().find(|(place, name)| columns[..*place].contains(name))
        {
            return Err(CommandError::usage(format!("two columns would be named `{name}`")));
        }
        for control in program.controls() {
            if let Control::Monitor { label, .. } = control {
                // A monitor's label is not the caller's to choose, so it gives way.
                let mut column = label.clone();
                while design.columns().contains(&column.as_str()) {
                    column += " (monitor)";
                }
                design.monitors.push(column);
            }
        }
        Ok(design)
    }
}

/// Reads a `--measure`, whose `=` may have been meant to compare.
fn measure(text: &str, program: &mut Simulation) -> Result<Measure, CommandError> {
    let measure: Measure = text.parse().map_err(|why| CommandError::usage(format!("--measure: {why}")))?;
    if program.probe("label", &measure.label).is_ok() {
        if !matches!(setting_value(&measure.code), Value::Text(_)) {
            return Err(CommandError::usage(format!("--measure: {}", Measure::unlabelled(text))));
        }
        if text.starts_with(&format!("{} = ", measure.label)) && measure.label != measure.code {
            let Measure { label, code } = &measure;
            warn(&format!("The column `{label}` holds `{code}`; to compare the two, write `test={text}`."));
        }
    }
    Ok(measure)
}

/// What a task of a Slurm job runs: one shard of the stored design.
#[derive(clap::Args)]
pub(super) struct TaskArgs {
    folder: PathBuf,
    #[arg(long)]
    shard: Shard,
    #[arg(long)]
    threads: usize,
    #[arg(long)]
    no_index: bool,
    #[arg(long)]
    no_simd: bool,
    #[arg(long)]
    plain: bool,
}

pub(super) fn run_task(args: TaskArgs) -> Result<(), CommandError> {
    let store = Store::open(&args.folder, &Halt::default())?;
    let _hold = store.hold()?;
    super::model::start_threads(args.threads)?;
    let options = Options {
        index: !args.no_index,
        shortcuts: Shortcuts { vectors: !args.no_simd, ..Shortcuts::all(true) },
        plain: args.plain,
        halt: store.halt.clone(),
        ..Options::default()
    };
    let experiment = Experiment::new(store.design.clone(), &options)?;
    sweep::run_missing(&experiment, &store, args.shard)?;
    verdict(&store.design, &store.census(args.shard)?, &store.design.file_names())
}
