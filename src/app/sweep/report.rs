//! The end of a sweep: the CSV, the plot, the summary and a word on the runs that failed.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::design::Design;
use super::disk::cannot;
use super::plot::Plot;
use super::progress::counted;
use super::row::{self, Cell, append_row};
use super::shard::Shard;
use super::shell::shell_word;
use super::store::{Census, Store};
use super::summary::{SettingSummary, Summary, tables};
use crate::Error;
use crate::app::console::{tell, without_controls};
use crate::app::files::{Draft, reason, write_whole};

/// Nobody reads a table of more settings than this, so only the first few of them are shown.
const LONGEST_TABLE: usize = 500;
const FIRST_FEW: usize = 20;

/// What to make of the finished runs.
pub(crate) struct Report {
    pub out: PathBuf,
    pub plot: Option<(PathBuf, Plot)>,
    /// Places among the design's tables of agents, and where each goes.
    pub agents: Vec<(usize, PathBuf)>,
}

impl Report {
    /// Writes the files first, so that a closed standard output costs nothing.
    pub fn deliver(&self, store: &Store) -> Result<(), Error> {
        let design = &store.design;
        let mut summary = Summary::new(design);
        let runs = self.write_csv(store, &mut summary)?;
        let settings = summary.settings();
        tell(&format!("wrote {} to {}", counted(runs, "run"), self.out.display()));
        for (place, path) in &self.agents {
            tell(&format!("wrote their {} to {}", design.agents[*place].agents, path.display()));
        }
        if let Some((path, plot)) = &self.plot {
            match plot.draw(store, &settings)? {
                Some(svg) => write_whole(path, svg.as_bytes())?,
                None => {
                    return Err(Error::plain(format!(
                        "cannot draw {}: no run measured a number",
                        path.display()
                    )));
                }
            }
        }
        self.print_summary(design, &settings)
    }

    fn write_csv(&self, store: &Store, summary: &mut Summary) -> Result<u64, Error> {
        let mut header = Vec::new();
        append_row(&mut header, &store.design.columns().into_iter().map(Cell::text).collect::<Vec<_>>());
        let mut draft = Draft::create(&self.out)?;
        draft.write_all(&header).map_err(cannot("write", &self.out))?;
        let mut tables = Vec::new();
        for (place, path) in &self.agents {
            let mut table = Draft::create(path)?;
            table.write_all(&store.design.agents[*place].header(true)).map_err(cannot("write", path))?;
            tables.push(table);
        }
        let mut runs = 0;
        for record in store.records(Shard::WHOLE)? {
            let record = record?;
            summary.add(&record);
            draft.write_all(&record.rows).map_err(cannot("write", &self.out))?;
            for ((place, path), table) in self.agents.iter().zip(&mut tables) {
                let Some(bulk) = record.agents.get(*place) else { continue };
                bulk.pour(|bytes| table.write_all(bytes)).map_err(cannot("write", path))?;
            }
            runs += 1;
        }
        tables.into_iter().try_for_each(Draft::keep)?;
        draft.keep()?;
        Ok(runs)
    }

    fn print_summary(&self, design: &Design, settings: &[SettingSummary]) -> Result<(), Error> {
        let is_cut = settings.len() > LONGEST_TABLE;
        let text = tables(design, if is_cut { &settings[..FIRST_FEW] } else { settings });
        match std::io::stdout().write_all(without_controls(&text).as_bytes()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            result => result
                .map_err(|error| Error::plain(format!("cannot print the summary: {}", reason(&error))))?,
        }
        if is_cut && !text.is_empty() {
            let all = design.settings();
            let out = self.out.display();
            tell(&format!("\nThese are the first {FIRST_FEW} of {all} settings; {out} has the runs of all."));
        }
        Ok(())
    }
}

/// Tells how many runs failed, and how to see the first of them again from the program's `files`.
pub(crate) fn tell_failures(design: &Design, census: &Census, files: &[&str]) {
    let Some(record) = &census.first_failure else { return };
    let mut rows = row::parsed(&record.rows);
    let error_of = |row: &csv::StringRecord| row.iter().next_back().unwrap_or_default().to_owned();
    let Some(row) = rows.find(|row| !error_of(row).is_empty()) else { return };

    let mut command = [&["starling", "run"], files].concat().into_iter().map(shell_word).collect::<Vec<_>>();
    command.push(format!("--seed {}", design.seed_of(record.run)));
    command.extend(design.world.map(|(width, height)| format!("--world {width}x{height}")));
    for (name, level) in design.assignments(record.run) {
        command.push(match level.turns() {
            Some(turns) => format!("--turns {turns}"),
            None => format!("--set {}", shell_word(&format!("{name}={level}"))),
        });
    }
    // A model that stops by itself does so in one more pass, which is no step and has to be run too.
    let whole_run = design.steps.filter(|_| design.until.is_none() && rows.next().is_none());
    let steps = whole_run
        .or_else(|| row.get(design.step_column())?.parse::<u64>().ok()?.checked_sub(design.first_step()));
    command.push(format!("--steps {}", steps.unwrap_or(0)));
    command.extend(design.code_at_fault(&error_of(&row)).map(|code| format!("-e {}", shell_word(code))));
    tell(&format!(
        "\n{} of {} failed. The first is run {}:",
        census.failed,
        counted(census.done, "run"),
        record.run
    ));
    tell(&format!("  {}\nTo repeat it:\n  {}", error_of(&row).trim_start_matches('\''), command.join(" ")));
}
