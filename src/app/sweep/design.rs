//! All that decides a sweep's rows, as plain data.

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::axis::{Axis, Level};
use crate::limits::SWEEP_RUNS;
use crate::{Source, Turns};

/// An experiment in full. It holds the program's text, so that a task that waited in a queue runs what
/// was submitted, whatever has become of the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    /// The version of Starling that began the sweep. Another may go on with it, if it gives the same runs.
    pub starling: String,
    pub seed: u64,
    pub world: Option<(u32, u32)>,
    /// What is the same in all runs: sliders, switches, choosers and the order of turns.
    pub set: Vec<(String, Level)>,
    pub vary: Vec<Axis>,
    pub repeats: u64,
    pub steps: Option<u64>,
    pub until: Option<String>,
    pub every: Option<u64>,
    /// The columns that the program's monitors fill.
    pub monitors: Vec<String>,
    pub measures: Vec<Measure>,
    pub files: Vec<File>,
}

/// A column of the user's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measure {
    pub label: String,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    pub name: String,
    pub text: String,
}

/// What stands for the file in an error of `--until`.
pub(super) const UNTIL: &str = "until";

impl Measure {
    /// The refusal of a comparison whose own `=` was taken for the one after a label.
    pub fn unlabelled(text: &str) -> String {
        format!("`{text}` is a comparison with no label; write LABEL=CODE, as in `test={text}`")
    }

    /// What stands for the file in its errors.
    pub(super) fn name(&self) -> String {
        format!("measure {}", self.label)
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Measure, String> {
        match text.split_once('=').map(|(label, code)| (label.trim(), code.trim())) {
            Some((label, _)) if label.ends_with(['<', '>', '!']) || label.ends_with(" not") => {
                Err(Measure::unlabelled(text))
            }
            Some((label, code)) if !label.is_empty() && !code.is_empty() => {
                Ok(Measure { label: label.to_owned(), code: code.to_owned() })
            }
            _ => Err("write LABEL=CODE, as in 'alive=count-turtles'".to_owned()),
        }
    }
}

/// Seeds are this short so that R reads them as integers and a spreadsheet shows every digit.
const SEED_BITS: u32 = 31;
const _: () = assert!(SWEEP_RUNS < 1 << SEED_BITS, "every run needs a seed of its own");

impl Design {
    /// Keeps the files without their folders: an error in a row names its file, and rows must not
    /// depend on where the program lay.
    pub fn files_of(sources: &[Source]) -> Vec<File> {
        let short = |source: &Source| {
            let name = Path::new(source.name()).file_name().and_then(|name| name.to_str());
            name.unwrap_or(source.name()).to_owned()
        };
        let file = |source: &Source| {
            let is_unique = sources.iter().filter(|other| short(other) == short(source)).count() == 1;
            let name = if is_unique { short(source) } else { source.name().to_owned() };
            File { name, text: source.text().to_owned() }
        };
        sources.iter().map(file).collect()
    }

    pub fn sources(&self) -> Vec<Source> {
        self.files.iter().map(|file| Source::new(&file.name, &file.text)).collect()
    }

    pub fn file_names(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.name.as_str()).collect()
    }

    pub fn settings(&self) -> u64 {
        self.vary.iter().map(Axis::count).fold(1, u64::saturating_mul)
    }

    pub fn runs(&self) -> u64 {
        self.settings().saturating_mul(self.repeats)
    }

    /// The setting of a run. Settings count from 0 and runs from 1; a setting's repeats are neighbours.
    pub fn setting_of(&self, run: u64) -> u64 {
        (run - 1) / self.repeats
    }

    /// The value of each varied name in a setting. The last name changes fastest.
    pub fn levels(&self, mut setting: u64) -> Vec<Level> {
        let mut levels = Vec::with_capacity(self.vary.len());
        for axis in self.vary.iter().rev() {
            levels.push(axis.level(setting % axis.count()));
            setting /= axis.count();
        }
        levels.reverse();
        levels
    }

    /// The orders of turns that replace the program's own, if any do.
    pub fn turns(&self) -> Vec<Turns> {
        let varied = self.vary.iter().filter(|axis| axis.is_categorical()).flat_map(Axis::levels);
        self.set
            .iter()
            .map(|(_, level)| level.clone())
            .chain(varied)
            .filter_map(|level| level.turns())
            .collect()
    }

    /// Whether it sets or varies a chooser to anything but a number or a truth value.
    pub fn has_choices(&self) -> bool {
        let firsts = self.vary.iter().map(|axis| axis.level(0));
        self.set.iter().map(|(_, level)| level.clone()).chain(firsts).any(|level| level.is_choice())
    }

    /// All that a run sets, fixed or varied.
    pub fn assignments(&self, run: u64) -> impl Iterator<Item = (String, Level)> {
        let varied = self.vary.iter().map(|axis| axis.name.clone()).zip(self.levels(self.setting_of(run)));
        self.set.iter().cloned().chain(varied)
    }

    /// A run's seed: its number, shuffled by the sweep's seed. Each operation on `seed` can be undone,
    /// so no two runs share one.
    pub fn seed_of(&self, run: u64) -> u64 {
        const MASK: u64 = (1 << SEED_BITS) - 1;
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let (mut key, mut seed) = (self.seed, run);
        for _ in 0..4 {
            key = (key ^ (key >> 29)).wrapping_add(1).wrapping_mul(ODD);
            seed = seed.wrapping_add(key >> (64 - SEED_BITS)).wrapping_mul(ODD) & MASK;
            seed ^= seed >> 15;
        }
        seed
    }

    /// The expression of the command line at which an error's summary points, if any.
    pub(super) fn code_at_fault(&self, summary: &str) -> Option<&str> {
        let is_in = |name: &str| summary.strip_prefix(name).is_some_and(|rest| rest.starts_with(':'));
        let measure = self.measures.iter().find(|measure| is_in(&measure.name()));
        measure.map(|measure| measure.code.as_str()).or(self.until.as_deref().filter(|_| is_in(UNTIL)))
    }

    /// The measured columns.
    pub fn labels(&self) -> Vec<&str> {
        let measures = self.measures.iter().map(|measure| &measure.label);
        self.monitors.iter().chain(measures).map(String::as_str).collect()
    }

    pub fn columns(&self) -> Vec<&str> {
        let varied = self.vary.iter().map(|axis| axis.name.as_str());
        ["run", "seed"]
            .into_iter()
            .chain(varied)
            .chain(["step"])
            .chain(self.labels())
            .chain(["error"])
            .collect()
    }

    pub fn step_column(&self) -> usize {
        2 + self.vary.len()
    }

    /// Names what keeps the results of two designs from being mixed, if anything does.
    pub fn difference(&self, other: &Design) -> Option<String> {
        let Design {
            starling: _,
            seed,
            world,
            set,
            vary,
            repeats,
            steps,
            until,
            every,
            monitors,
            measures,
            files,
        } = self;
        let spelled = |axes: &[Axis]| axes.iter().map(Axis::to_string).collect::<Vec<_>>();
        let fixed = |set: &[(String, Level)]| -> (Vec<_>, Vec<_>) {
            set.iter().cloned().partition(|(_, level)| level.turns().is_some())
        };
        let (turns, controls) = fixed(set);
        let (other_turns, other_controls) = fixed(&other.set);
        let parts = [
            ("the program", *files != other.files),
            ("--seed", *seed != other.seed),
            ("--world", *world != other.world),
            ("--set", controls != other_controls),
            ("--turns", turns != other_turns),
            ("--vary", spelled(vary) != spelled(&other.vary)),
            ("--repeats", *repeats != other.repeats),
            ("--steps", *steps != other.steps),
            ("--until", *until != other.until),
            ("--every", *every != other.every),
            ("--measure", *measures != other.measures),
        ];
        let changed: Vec<&str> =
            parts.iter().filter(|(_, differs)| *differs).map(|(name, _)| *name).collect();
        if changed.is_empty() {
            return (*monitors != other.monitors).then(|| "the monitors".to_owned());
        }
        Some(changed.join(" and "))
    }
}
