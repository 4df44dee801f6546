//! Takes the charts' samples from a simulation.

use super::charts::Charts;
use super::{Control, Probe, Simulation};
use crate::value::Value;

impl Charts {
    /// Adds the present values, once for each step. `read` is given a chart's label and one of its probes.
    pub(crate) fn sample(
        &mut self,
        simulation: &Simulation,
        mut read: impl FnMut(&str, &Probe) -> Option<Value>,
    ) {
        let step = simulation.ticks();
        if self.last_step >= Some(step) {
            return;
        }
        self.last_step = Some(step);
        for control in simulation.controls() {
            let Control::Chart { label, series } = control else { continue };
            for (name, probe) in series {
                let value = read(label, probe);
                if let Some(y) = value.and_then(|value| value.as_number().or(value.as_bool().map(f64::from)))
                {
                    self.series.entry((label.clone(), name.clone())).or_default().add([step as f64, y]);
                }
            }
        }
    }

    /// The same for a run that only goes forward, and so starts its charts again where its steps do.
    pub(crate) fn follow(&mut self, simulation: &Simulation) {
        if self.last_step > Some(simulation.ticks()) {
            *self = Charts::default();
        }
        self.sample(simulation, |_, probe| simulation.read(probe).ok());
    }
}
