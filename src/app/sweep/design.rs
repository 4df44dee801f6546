//! All that decides a sweep's rows, as plain data.

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::axis::{Axis, Level};
use super::copies::DataCopy;
use super::plan::{Plan, PlanColumn};
use crate::app::files::{AgentTable, given_data};
use crate::data::Data;
use crate::limits::SWEEP_RUNS;
use crate::{Source, Turns};

/// An experiment in full. It holds the program's text and data, so that a task that waited in a queue runs what
/// was submitted, whatever has become of the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    /// The version of Starling that began the sweep. Another may go on with it, if it gives the same runs.
    pub starling: String,
    /// The version of the language in which the program and the measures are written. Formats 1 to 4 have none.
    #[serde(default)]
    pub language: u32,
    /// Whether its cells can be read back as the values that they were. Formats 1 to 4 wrote lists as `print` does.
    #[serde(default)]
    pub has_exact_cells: bool,
    pub seed: u64,
    pub world: Option<(u32, u32)>,
    /// What is the same in all runs: sliders, switches, choosers and the order of turns.
    pub set: Vec<(String, Level)>,
    /// Its rows are crossed with the varied names, and change slowest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    pub vary: Vec<Axis>,
    pub repeats: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_seeds: bool,
    pub steps: Option<u64>,
    pub until: Option<String>,
    pub every: Option<u64>,
    /// The columns that the program's monitors fill.
    pub monitors: Vec<String>,
    pub measures: Vec<Measure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<AgentTable>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    pub files: Vec<File>,
}

/// The saved run from which every run goes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub step: u64,
    pub(super) saved: DataCopy,
}

impl Start {
    pub fn new(path: &Path, bytes: Vec<u8>, step: u64) -> Start {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        Start { step, saved: DataCopy::new("", Data::new(&file, bytes)) }
    }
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
    /// Whether it comes from an older language, so that it runs even if its types show a mistake.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_migrated: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<DataCopy>,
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
    /// depend on where the program lay. After a saved run the folders stay, since a file's whole name tells which of
    /// that run's files it replaces.
    pub fn files_of(sources: &[Source], follow_saved_run: bool) -> Vec<File> {
        let short = |source: &Source| {
            let name = Path::new(source.name()).file_name().and_then(|name| name.to_str());
            name.unwrap_or(source.name()).to_owned()
        };
        let copy = |(name, data): &(String, Data)| {
            let given = given_data(name).and_then(|path| path.file_name()?.to_str());
            DataCopy::of_values(name, given.unwrap_or(data.file()), data)
        };
        let file = |source: &Source| {
            let is_unique = sources.iter().filter(|other| short(other) == short(source)).count() == 1;
            let name = if is_unique && !follow_saved_run { short(source) } else { source.name().to_owned() };
            File {
                name,
                text: source.text().to_owned(),
                is_migrated: source.is_migrated(),
                data: source.data().iter().map(copy).collect(),
            }
        };
        sources.iter().map(file).collect()
    }

    pub fn sources(&self) -> Vec<Source> {
        let source = |file: &File| {
            let data = file.data.iter().filter_map(|copy| Some((&copy.name, copy.data.clone()?)));
            data.fold(
                Source::new(&file.name, &file.text).migrated(file.is_migrated),
                |source, (name, data)| source.holding(name, data),
            )
        };
        self.files.iter().map(source).collect()
    }

    pub(super) fn copies(&self) -> impl Iterator<Item = &DataCopy> {
        self.data().chain(self.start.iter().map(|start| &start.saved))
    }

    pub(super) fn copies_mut(&mut self) -> impl Iterator<Item = &mut DataCopy> {
        let data = self.files.iter_mut().flat_map(|file| &mut file.data);
        data.chain(self.start.iter_mut().map(|start| &mut start.saved))
    }

    fn data(&self) -> impl Iterator<Item = &DataCopy> {
        self.files.iter().flat_map(|file| &file.data)
    }

    pub fn first_step(&self) -> u64 {
        self.start.as_ref().map_or(0, |start| start.step)
    }

    pub fn file_names(&self) -> Vec<&str> {
        let saved = self.start.iter().map(|start| start.saved.file.as_str());
        saved.chain(self.files.iter().map(|file| file.name.as_str())).collect()
    }

    pub fn settings(&self) -> u64 {
        let rows = self.plan.as_ref().map_or(1, |plan| plan.rows.len() as u64);
        self.vary.iter().map(Axis::count).fold(rows, u64::saturating_mul)
    }

    pub fn runs(&self) -> u64 {
        self.settings().saturating_mul(self.repeats)
    }

    /// The setting of a run. Settings count from 0 and runs from 1; a setting's repeats are neighbours.
    pub fn setting_of(&self, run: u64) -> u64 {
        (run - 1) / self.repeats
    }

    fn planned(&self) -> &[PlanColumn] {
        self.plan.as_ref().map_or(&[], |plan| &plan.columns)
    }

    /// The columns that tell settings apart.
    pub fn varied(&self) -> impl Iterator<Item = &str> {
        let planned = self.planned().iter().map(|column| column.heading.as_str());
        planned.chain(self.vary.iter().map(|axis| axis.name.as_str()))
    }

    /// The value of each of those in a setting. The last changes fastest.
    pub fn levels(&self, mut setting: u64) -> Vec<Level> {
        let mut levels = Vec::with_capacity(self.vary.len());
        for axis in self.vary.iter().rev() {
            levels.push(axis.level(setting % axis.count()));
            setting /= axis.count();
        }
        levels.extend(self.plan.iter().flat_map(|plan| plan.rows[setting as usize].iter().rev().cloned()));
        levels.reverse();
        levels
    }

    /// The orders of turns that replace the program's own, if any do.
    pub fn turns(&self) -> Vec<Turns> {
        let varied = self.vary.iter().filter(|axis| axis.is_categorical()).flat_map(Axis::levels);
        let planned = self.plan.iter().flat_map(|plan| &plan.rows).flatten();
        let levels = self.set.iter().map(|(_, level)| level).chain(planned).cloned().chain(varied);
        let mut orders: Vec<Turns> = levels.filter_map(|level| level.turns()).collect();
        orders.sort_by_key(|turns| *turns as u8);
        orders.dedup();
        orders
    }

    /// All that a run sets, fixed or varied.
    pub fn assignments(&self, run: u64) -> impl Iterator<Item = (String, Level)> {
        let planned = self.planned().iter().map(|column| column.sets.clone());
        let names = planned.chain(self.vary.iter().map(|axis| Some(axis.name.clone())));
        let varied = names.zip(self.levels(self.setting_of(run)));
        self.set.iter().cloned().chain(varied.filter_map(|(name, level)| Some((name?, level))))
    }

    /// A run's seed: its number, or with `same_seeds` that of its repeat, shuffled by the sweep's seed. Each
    /// operation on `seed` can be undone, so no two numbers share one.
    pub fn seed_of(&self, run: u64) -> u64 {
        const MASK: u64 = (1 << SEED_BITS) - 1;
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let number = if self.same_seeds { (run - 1) % self.repeats + 1 } else { run };
        let (mut key, mut seed) = (self.seed, number);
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
        ["run", "seed"]
            .into_iter()
            .chain(self.varied())
            .chain(["step"])
            .chain(self.labels())
            .chain(["error"])
            .collect()
    }

    pub fn step_column(&self) -> usize {
        2 + self.varied().count()
    }

    /// Names what keeps the results of two designs from being mixed, if anything does.
    pub fn difference(&self, other: &Design) -> Option<String> {
        let Design {
            starling: _,
            language: _,
            has_exact_cells: _,
            seed,
            world,
            set,
            plan,
            vary,
            repeats,
            same_seeds,
            steps,
            until,
            every,
            monitors,
            measures,
            agents,
            start,
            files,
        } = self;
        let fixed = |set: &[(String, Level)]| -> (Vec<_>, Vec<_>) {
            set.iter().cloned().partition(|(_, level)| level.turns().is_some())
        };
        let (turns, controls) = fixed(set);
        let (other_turns, other_controls) = fixed(&other.set);
        let text = |file: &File| (file.name.clone(), file.text.clone());
        let parts = [
            ("the program", !files.iter().map(text).eq(other.files.iter().map(text))),
            ("the data", !self.data().eq(other.data())),
            ("the saved run", *start != other.start),
            ("--seed", *seed != other.seed),
            ("--world", *world != other.world),
            ("--set", controls != other_controls),
            ("--turns", turns != other_turns),
            ("--design", *plan != other.plan),
            ("--vary", *vary != other.vary),
            ("--repeats", *repeats != other.repeats),
            ("--same-seeds", *same_seeds != other.same_seeds),
            ("--steps", *steps != other.steps),
            ("--until", *until != other.until),
            ("--every", *every != other.every),
            ("--measure", *measures != other.measures),
            ("the rows of agents", *agents != other.agents),
        ];
        let changed: Vec<&str> =
            parts.iter().filter(|(_, differs)| *differs).map(|(name, _)| *name).collect();
        if changed.is_empty() {
            return (*monitors != other.monitors).then(|| "the monitors".to_owned());
        }
        Some(changed.join(" and "))
    }
}
