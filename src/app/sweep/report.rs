//! The end of a sweep: the CSV, the plot, the summary and a word on the runs that failed.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::experiment::append_row;
use super::store::{Census, cannot};
use super::summary::{Settings, tables};
use super::{Design, Plot, Shard, Store, counted, shell_word};
use crate::Error;
use crate::app::console::tell;
use crate::app::files::{Draft, csv_text, reason, write_whole};
use crate::limits::SWEEP_PLOT_SETTINGS;

/// What to make of the finished runs.
pub(crate) struct Report {
    pub out: PathBuf,
    pub plot: Option<(PathBuf, Plot)>,
}

impl Report {
    /// Writes the files first, so that a closed standard output costs nothing.
    pub fn deliver(&self, store: &Store) -> Result<(), Error> {
        let design = &store.design;
        let runs = self.write_csv(store)?;
        tell(&format!("wrote {} to {}", counted(runs, "run"), self.out.display()));
        if let Some((path, plot)) = &self.plot {
            match plot.draw(design, &Settings::open(design, &self.out)?.read(SWEEP_PLOT_SETTINGS)?)? {
                Some(svg) => write_whole(path, svg.as_bytes())?,
                None => {
                    return Err(Error::plain(format!(
                        "cannot draw {}: no run measured a number",
                        path.display()
                    )));
                }
            }
        }
        self.print_summary(store)
    }

    fn write_csv(&self, store: &Store) -> Result<u64, Error> {
        let mut header = Vec::new();
        append_row(&mut header, store.design.columns().into_iter().map(|name| csv_text(name).into_owned()));
        let mut draft = Draft::create(&self.out)?;
        draft.write_all(&header).map_err(cannot("write", &self.out))?;
        let mut runs = 0;
        for record in store.records(Shard::WHOLE)? {
            draft.write_all(&record?.rows).map_err(cannot("write", &self.out))?;
            runs += 1;
        }
        draft.keep()?;
        Ok(runs)
    }

    fn print_summary(&self, store: &Store) -> Result<(), Error> {
        /// Tables start afresh after so many settings, which keeps memory flat.
        const PAGE: usize = 10_000;
        let mut settings = Settings::open(&store.design, &self.out)?;
        let mut output = std::io::stdout().lock();
        loop {
            let page = settings.read(PAGE)?;
            if page.is_empty() {
                return Ok(());
            }
            if store.halt.is_raised() {
                return Err(Error::halted());
            }
            match output.write_all(tables(&store.design, &page).as_bytes()) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
                result => result
                    .map_err(|error| Error::plain(format!("cannot print the summary: {}", reason(&error))))?,
            }
        }
    }
}

/// Tells how many runs failed, and how to see the first of them again from the program's `files`.
pub(crate) fn tell_failures(design: &Design, census: &Census, files: &[&str]) {
    let Some(record) = &census.first_failure else { return };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&record.rows[..]);
    let error_of = |row: &csv::StringRecord| row.iter().next_back().unwrap_or_default().to_owned();
    let Some(row) = reader.records().flatten().find(|row| !error_of(row).is_empty()) else { return };

    let mut command = [&["starling", "run"], files].concat().into_iter().map(shell_word).collect::<Vec<_>>();
    command.push(format!("--seed {}", design.seed_of(record.run)));
    command.extend(design.world.map(|(width, height)| format!("--world {width}x{height}")));
    for (name, level) in design.assignments(record.run) {
        command.push(format!("--set {}", shell_word(&format!("{name}={level}"))));
    }
    // A model that stops by itself does so in one more pass, which is no step and has to be run too.
    let whole_run = design.steps.filter(|_| design.until.is_none() && reader.records().next().is_none());
    let steps = whole_run.or_else(|| row.get(design.step_column())?.parse().ok());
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
