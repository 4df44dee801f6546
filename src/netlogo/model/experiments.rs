//! BehaviorSpace's experiments, which both formats keep as XML.

use super::element::Element;
use super::{Damage, Experiment, Model, Varied};
use crate::limits::NETLOGO_SETTINGS;

impl Model {
    pub(super) fn read_experiment(&mut self, experiment: &Element) -> Result<(), Damage> {
        let constants = self.varied(experiment.children.iter().chain(experiment.within("constants")))?;
        let mut parts = Vec::new();
        for part in experiment.named("subExperiment").chain(experiment.within("subExperiments")) {
            let own = self.varied(part.children.iter())?;
            let shared =
                constants.iter().filter(|constant| own.iter().all(|varied| varied.name != constant.name));
            parts.push(shared.cloned().chain(own.iter().cloned()).collect());
        }
        let limits = experiment.named("timeLimit").map(|limit| limit.number("steps"));
        let steps = limits.chain([experiment.number("timeLimit")]).flatten().find(|&steps| steps > 0.0);
        let after_run = if experiment.named("final").next().is_some() { "final" } else { "postRun" };
        let metrics = experiment.named("metric").chain(experiment.within("metrics"));
        let read = Experiment {
            name: self.excerpt(experiment.line, experiment.get("name")),
            repetitions: experiment.number("repetitions").unwrap_or(1.0).max(1.0) as u64,
            setup: self.child(experiment, "setup"),
            go: self.child(experiment, "go"),
            other_commands: [after_run, "preExperiment", "postExperiment"]
                .map(|name| self.child(experiment, name)),
            exit_test: self.child(experiment, "exitCondition"),
            measuring_test: self.child(experiment, "runMetricsCondition"),
            measures_every_step: experiment.is("runMetricsEveryStep"),
            steps: steps.map(|steps| steps as u64),
            metrics: metrics.map(|metric| self.excerpt(metric.line, &metric.text)).collect(),
            parts: if parts.is_empty() { vec![constants] } else { parts },
        };
        self.experiments.push(read);
        Ok(())
    }

    fn varied<'a>(&mut self, elements: impl Iterator<Item = &'a Element>) -> Result<Vec<Varied>, Damage> {
        let mut varied = Vec::new();
        for set in elements {
            let values: Vec<String> = match set.name.as_str() {
                "enumeratedValueSet" => {
                    set.children.iter().map(|value| value.get("value").to_owned()).collect()
                }
                "steppedValueSet" => steps(set)?,
                _ => continue,
            };
            let values = self.excerpt(set.line, &values.join(" "));
            varied.push(Varied { name: set.get("variable").to_lowercase(), values });
        }
        Ok(varied)
    }
}

/// NetLogo takes these steps in decimal, so that 0.1 and 0.2 make 0.3.
fn steps(set: &Element) -> Result<Vec<String>, Damage> {
    let [first, step, last] = set.numbers(["first", "step", "last"])?;
    let count = ((last - first) / step + 1e-9).floor() + 1.0;
    if !(1.0..=NETLOGO_SETTINGS as f64).contains(&count) {
        return Err((set.line, format!("these steps must give from 1 to {NETLOGO_SETTINGS} values")));
    }
    let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
    let places = decimals(first).max(decimals(step));
    Ok((0..count as u32).map(|taken| format!("{:.places$}", first + f64::from(taken) * step)).collect())
}
