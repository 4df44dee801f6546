//! Reads the document off a running engine.

use super::Runner;
use crate::live::document::Tuning;

impl Runner {
    /// A setting at its declared value is left out, unless the pane's text may declare another.
    pub(in crate::live) fn tuning(&self) -> Tuning {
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
