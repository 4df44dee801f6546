//! A model as it is on the screen: the text in the Rules pane, the seed and the settings on the panel.
//!
//! It is read off the engine whenever it is wanted, and never kept beside it, so it cannot drift from what is shown.
//! The page stores and shares it, with the model's tables. `docs/browser.md` has that format.

use serde::{Deserialize, Serialize};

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

/// A draft as it is kept in case its window does not close in order.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recovered {
    pub name: String,
    pub text: String,
    /// The file's text that the user knew of.
    pub known: String,
}

impl Text {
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
