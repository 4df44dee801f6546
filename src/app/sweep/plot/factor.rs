//! What tells a sweep's settings apart, in the form that a figure needs.

use std::collections::HashMap;

use crate::app::sweep::axis::Level;
use crate::app::sweep::design::Design;
use crate::app::sweep::plan::Plan;

/// A varied name, a column of `--design`, or the step.
#[derive(Clone)]
pub(super) struct Factor {
    /// It is empty where each level is a whole label.
    pub name: String,
    /// Each is here once, in the order of the sweep.
    pub levels: Vec<Level>,
    /// For each setting, its place among those.
    places: Vec<usize>,
}

impl Factor {
    /// From its level in each setting.
    pub fn new(name: &str, column: impl Iterator<Item = Level>) -> Factor {
        let (mut levels, mut known) = (Vec::new(), HashMap::new());
        let place = |level: Level| {
            *known.entry(format!("{level:?}")).or_insert_with(|| {
                levels.push(level);
                levels.len() - 1
            })
        };
        let places = column.map(place).collect();
        Factor { name: name.to_owned(), levels, places }
    }

    /// One whose levels are labels, which lie along an axis in the order in which they first come.
    fn of_labels(name: &str, labels: impl Iterator<Item = String>) -> Factor {
        let mut factor =
            Factor::new(name, labels.map(|choice| Level::Choice { choice, literal: None, rank: 0 }));
        for (place, level) in factor.levels.iter_mut().enumerate() {
            if let Level::Choice { rank, .. } = level {
                *rank = place;
            }
        }
        factor
    }

    /// One level for each setting, which names the levels of all the factors.
    pub fn combined(factors: &[Factor], settings: u64) -> Factor {
        let label = |setting: u64| {
            let parts: Vec<_> = factors.iter().map(|factor| factor.label(factor.level(setting))).collect();
            parts.join(", ")
        };
        Factor::of_labels("", (0..settings).map(label))
    }

    pub fn level(&self, setting: u64) -> &Level {
        &self.levels[self.places[setting as usize]]
    }

    pub fn label(&self, level: &Level) -> String {
        if self.name.is_empty() { level.to_string() } else { format!("{} = {level}", self.name) }
    }

    pub fn is_categorical(&self) -> bool {
        !self.levels.iter().all(|level| matches!(level, Level::Number(_)))
    }
}

/// Whether each combination of levels is exactly one setting.
pub(super) fn are_crossed(factors: &[Factor], settings: u64) -> bool {
    let combinations = factors.iter().map(|factor| factor.levels.len() as u64).fold(1, u64::saturating_mul);
    combinations == settings && is_each_distinct(factors, settings)
}

/// Whether no two settings have all the same levels.
pub(super) fn is_each_distinct(factors: &[Factor], settings: u64) -> bool {
    Factor::combined(factors, settings).levels.len() as u64 == settings
}

/// The column that gives each row a name of its own, and sets nothing.
fn column_of_names(plan: &Plan) -> Option<usize> {
    (0..plan.columns.len()).find(|&column| {
        let names = Factor::new("", plan.rows.iter().map(|row| row[column].clone()));
        plan.columns[column].sets.is_none() && names.is_categorical() && names.levels.len() == plan.rows.len()
    })
}

/// The factors that have several levels. If `by_name`, a column that names the rows of `--design` stands for all its others.
pub(super) fn factors(design: &Design, by_name: bool) -> Vec<Factor> {
    let settings: Vec<Vec<Level>> = (0..design.settings()).map(|setting| design.levels(setting)).collect();
    let planned = design.plan.as_ref().map_or(&[][..], |plan| &plan.columns);
    let names = design.plan.as_ref().filter(|_| by_name).and_then(column_of_names);
    let factor = |(column, name): (usize, &str)| {
        let levels = || settings.iter().map(move |levels| levels[column].clone());
        let labelled = |name| Factor::of_labels(name, levels().map(|level| level.to_string()));
        match planned.get(column) {
            None => Some(Factor::new(name, levels())),
            Some(_) if names == Some(column) => Some(labelled("")),
            Some(planned) if names.is_some() || planned.sets.is_none() => None,
            Some(_) if levels().all(|level| matches!(level, Level::Number(_))) => {
                Some(Factor::new(name, levels()))
            }
            Some(_) => Some(labelled(name)),
        }
    };
    design.varied().enumerate().filter_map(factor).filter(|factor| factor.levels.len() > 1).collect()
}
