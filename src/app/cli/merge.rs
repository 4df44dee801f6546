//! `starling merge`: gathers the runs of a sweep's shards, as the end of any sweep does.

use std::path::{Path, PathBuf};

use super::CommandError;
use super::agents::AgentArgs;
use super::recording::check_outputs;
use crate::Error;
use crate::app::console::{self, tell};
use crate::app::files;
use crate::app::sweep::{Census, Design, Plot, Report, Shard, Store, counted, tell_failures};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The .sweep folders that the shards left [default: that of --out]
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Write the runs that are done even if others are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// The table of results; finished runs are kept in the folder FILE.csv.sweep
    #[arg(long, value_name = "FILE.csv", help_heading = "Results")]
    pub out: PathBuf,
    /// Draw the means: over time with --every, or else against what is varied
    #[arg(long, value_name = "FILE.svg", help_heading = "Results")]
    plot: Option<PathBuf>,
    /// Draw this measure, not all; may be given several times
    #[arg(long, value_name = "LABEL", requires = "plot", help_heading = "Results")]
    plot_only: Vec<String>,
    /// Put this along the bottom: `step`, a varied name or a column of --design
    #[arg(long, value_name = "NAME", requires = "plot", help_heading = "Results")]
    plot_against: Option<String>,
    /// Draw a line for each value of the second varied name, not a heat map
    #[arg(long, requires = "plot", help_heading = "Results")]
    lines: bool,
    #[command(flatten)]
    pub agents: AgentArgs,
}

pub(super) fn run(args: Args) -> Result<(), CommandError> {
    let halt = console::halt();
    let mut store = Store::open(args.folders.first().unwrap_or(&args.report.out), &halt)?;
    for folder in args.folders.iter().skip(1) {
        store.join(Store::open(folder, &halt)?)?;
    }
    let design = &store.design;
    let files = design.file_names();
    let data = files::stored_originals(&store.folder, &design.sources(), &args.report.outputs());
    args.report.check_paths(&files.iter().map(PathBuf::from).collect::<Vec<_>>(), &data)?;
    let report = args.report.report(design)?;
    let census = store.census(Shard::WHOLE)?;
    if let Some(first) = store.missing(Shard::WHOLE)?.next().transpose()? {
        let lack = format!(
            "{} of {} are missing, the first being run {first}",
            census.missing,
            counted(design.runs(), "run")
        );
        if !args.partial {
            return Err(Error::plain(lack)
                .with_hint("finish every shard, or add --partial for what is there")
                .into());
        }
        tell(&lack);
    }
    report.deliver(&store)?;
    verdict(design, &census, &files)
}

impl ReportArgs {
    pub fn outputs(&self) -> Vec<&Path> {
        let agents = self.agents.files().into_iter().map(|(_, path)| path);
        [&*self.out].into_iter().chain(self.plot.as_deref()).chain(agents).collect()
    }

    pub fn check_paths(&self, programs: &[PathBuf], data: &[PathBuf]) -> Result<(), CommandError> {
        self.check_kinds()?;
        check_outputs(&self.outputs(), programs, data)?;
        files::check_ending(&self.out, "--out", "csv").map_err(CommandError::Usage)?;
        self.agents.check_endings()
    }

    fn check_kinds(&self) -> Result<(), CommandError> {
        // The store lies beside it.
        if self.out.exists() && !self.out.is_file() && !self.out.is_dir() {
            return Err(CommandError::usage(format!(
                "--out needs an ordinary file, not {}",
                self.out.display()
            )));
        }
        let Some(plot) = &self.plot else { return Ok(()) };
        if !plot.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
            return Err(CommandError::usage(format!(
                "--plot writes SVG, so {} should end in .svg",
                plot.display()
            )));
        }
        Ok(())
    }

    pub fn report(&self, design: &Design) -> Result<Report, CommandError> {
        let plot = |path: &PathBuf| {
            Plot::new(design, &self.plot_only, self.plot_against.as_deref(), self.lines)
                .map(|plot| (path.clone(), plot))
        };
        let mut agents = Vec::new();
        for (wanted, path) in self.agents.files() {
            let place = design.agents.iter().position(|table| table.agents == wanted);
            let lack = || {
                CommandError::usage(format!("this sweep was made without --{wanted}, so it has no such rows"))
            };
            agents.push((place.ok_or_else(lack)?, path.to_owned()));
        }
        Ok(Report {
            agents,
            out: self.out.clone(),
            plot: self.plot.as_ref().map(plot).transpose().map_err(CommandError::usage)?,
        })
    }
}

/// Fails if any run did.
pub(super) fn verdict(design: &Design, census: &Census, files: &[&str]) -> Result<(), CommandError> {
    tell_failures(design, census, files);
    if census.failed > 0 { Err(CommandError::Reported) } else { Ok(()) }
}
