//! A model as it is on the screen: the text in the Rules pane, the seed and the settings on the panel.
//!
//! It is read off the engine whenever it is wanted, and never kept beside it, so it cannot drift from what is shown.
//! The page stores and shares it, with the model's tables. `docs/browser.md` has that format.

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::runner::Runner;
use crate::diagnostic::Error;
use crate::simulation::Options;
use crate::syntax::Source;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Document {
    pub files: Vec<Text>,
    #[serde(flatten)]
    pub tuning: Tuning,
}

/// A file of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Text {
    pub name: String,
    pub text: String,
    #[serde(default)]
    pub is_migrated: bool,
}

/// All that a run takes from outside its rules.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Tuning {
    /// In digits, since JavaScript's numbers are too short for it.
    pub seed: String,
    /// The names of sliders, switches and choosers, with their values as `print` spells them.
    pub settings: Vec<(String, String)>,
    /// A size in place of the declared one.
    pub world: Option<(u32, u32)>,
    /// An order in place of the declared one.
    pub turns: Option<String>,
}

impl Text {
    pub(crate) fn of(draft: &Draft) -> Text {
        let source = draft.document.source();
        Text { name: source.name().into(), text: source.text().into(), is_migrated: source.is_migrated() }
    }

    /// Without its data.
    pub(crate) fn source(&self) -> Source {
        Source::new(&self.name, &self.text).migrated(self.is_migrated)
    }
}

pub(crate) fn seed_of(text: &str) -> Result<u64, Error> {
    let refusal = |_| Error::plain(format!("a seed is a whole number from 0 to {}, not `{text}`", u64::MAX));
    text.trim().parse().map_err(refusal)
}

impl Tuning {
    pub(super) fn options(&self, others: Options) -> Result<Options, Error> {
        Ok(Options {
            seed: seed_of(&self.seed)?,
            settings: self.settings.iter().map(|(name, text)| (name.clone(), text.as_str().into())).collect(),
            world: self.world,
            turns: self.turns.as_ref().and_then(|turns| turns.parse().ok()),
            ..others
        })
    }
}

impl Runner {
    /// A setting at its declared value is left out, unless the pane's text may declare another.
    pub(super) fn tuning(&self) -> Tuning {
        let simulation = &self.simulation;
        let (options, settings) = match &self.filing.unstarted {
            Some((_, options)) => (options, options.settings.clone()),
            None => {
                let mut settings = self.settings();
                if self.outlet.drafts().are_applied() {
                    let first = |name: &str| simulation.compiled.schema.setting(name).map(|it| &it.first);
                    settings.retain(|(name, value)| first(name) != Some(value));
                }
                (simulation.options(), settings)
            }
        };
        Tuning {
            seed: options.seed.to_string(),
            settings: settings.into_iter().map(|(name, value)| (name, value.to_string())).collect(),
            world: options.world,
            turns: options.turns.map(|turns| turns.to_string()),
        }
    }
}
