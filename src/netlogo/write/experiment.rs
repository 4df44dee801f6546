//! A BehaviorSpace experiment: its commands and metrics in place of the buttons and monitors, and its settings.

use super::code::*;
use super::facts::Routine;
use super::finish::legal_name;
use super::{Design, Writer};
use crate::limits::NETLOGO_SETTINGS;
use crate::netlogo::model::{Experiment, Varied};
use crate::netlogo::tree::{Kind, Node};
use crate::value::Value;
use std::collections::BTreeSet;

const SEED: &str = "random-seed";
const BOUNDS: [&str; 4] = ["min-pxcor", "max-pxcor", "min-pycor", "max-pycor"];

fn constant(node: &Node) -> Option<Value> {
    match (&node.kind, node.name()) {
        (Kind::Number(number), _) => Some((*number).into()),
        (Kind::Text(text), _) => Some(text.as_str().into()),
        (_, truth) => truth.parse::<bool>().ok().map(Value::from),
    }
}

/// The name of the input that stands for one of the values which NetLogo lets only an experiment set.
fn stand_in(name: &str) -> Option<String> {
    (name == SEED || BOUNDS.contains(&name) || matches!(name, "world-width" | "world-height"))
        .then(|| format!("chosen-{name}"))
}

impl Writer<'_> {
    pub fn experiment_code(&mut self, experiment: &Experiment, labels: &mut BTreeSet<String>) -> String {
        let varied: BTreeSet<&str> =
            experiment.parts.iter().flatten().map(|varied| varied.name.as_str()).collect();
        let mut parts: Vec<String> =
            varied.iter().filter_map(|name| stand_in(name)).map(|name| format!("input {name} 0")).collect();
        for &metric in &experiment.metrics {
            parts.push(self.monitor(self.model.text(metric), metric, labels));
        }
        self.begin(Routine::Run, "experiment");
        let [setup, go] =
            [experiment.setup, experiment.go].map(|code| self.commands(&self.parsed(code, true)));
        let bound = |name: &'static str| {
            let side = if name.contains('x') { "world-width" } else { "world-height" };
            match () {
                () if varied.contains(name) => format!("chosen-{name}"),
                () if varied.contains(side) => {
                    format!("({}floor (chosen-{side} / 2))", if name.starts_with("min") { "- " } else { "" })
                }
                () => name.into(),
            }
        };
        let resizes = varied.iter().any(|name| *name != SEED && stand_in(name).is_some());
        let before = [
            self.uses("behaviorspace-run-number").then(|| "set run-number 1 + random 1000000000".into()),
            resizes.then(|| format!("setworld-ranges {}", BOUNDS.map(bound).join(" "))),
            varied.contains(SEED).then(|| "set-random-seed chosen-random-seed".into()),
        ];
        let setup = lines(before.into_iter().flatten().chain([setup]));
        parts.push(format!("button \"go\" forever {}", block(&go)));
        if visible(&setup) != authors("setup") {
            parts.push(format!("\nto setup\n{setup}\nend"));
        }
        if !self.model.text(experiment.exit_test).trim().is_empty() {
            parts.push(format!(
                "\nto experiment-done?\noutput {}\nend",
                self.value(&self.parsed(experiment.exit_test, false)).text
            ));
        }
        for code in
            experiment.other_commands.into_iter().filter(|&code| !self.model.text(code).trim().is_empty())
        {
            self.leave_out(
                self.model.span_of(code),
                "the commands after a run, and those before and after the experiment",
            );
        }
        lines(parts)
    }

    /// The values of one variable, which must have a widget, since only those outlast `clear-all`.
    fn levels(&mut self, varied: &Varied) -> Vec<Value> {
        let span = self.model.span_of(varied.values);
        if stand_in(&varied.name).is_none()
            && !self.names.variable_named(&varied.name).is_some_and(|variable| self.is_setting(variable))
        {
            self.refuse(
                span,
                format!(
                    "the experiment sets `{}`, which has no slider, switch, chooser or input box",
                    printable(&varied.name)
                ),
            );
        }
        let levels = self
            .parsed_values(varied.values)
            .ok()
            .and_then(|values| values.iter().map(constant).collect::<Option<Vec<_>>>());
        levels.unwrap_or_else(|| {
            self.refuse(span, "an experiment's values must be numbers, strings or truth values");
            Vec::new()
        })
    }

    pub fn design(&mut self, experiment: &Experiment) -> Design {
        self.begin(Routine::Run, "experiment");
        let mut names: Vec<&str> = Vec::new();
        for varied in experiment.parts.iter().flatten() {
            names.extend((!names.contains(&varied.name.as_str())).then_some(varied.name.as_str()));
        }
        let mut rows = Vec::new();
        for part in &experiment.parts {
            let mut crossed = vec![vec![None; names.len()]];
            for varied in part {
                let (column, levels) =
                    (names.iter().position(|name| *name == varied.name).unwrap_or(0), self.levels(varied));
                if rows.len() + crossed.len() * levels.len() > NETLOGO_SETTINGS {
                    self.refuse(
                        self.model.span_of(varied.values),
                        format!("an experiment may have at most {NETLOGO_SETTINGS} settings"),
                    );
                    return Design::default();
                }
                let with = |row: &[Option<Value>], level: &Value| {
                    [&row[..column], &[Some(level.clone())], &row[column + 1..]].concat()
                };
                crossed =
                    crossed.iter().flat_map(|row| levels.iter().map(|level| with(row, level))).collect();
            }
            rows.extend(crossed);
        }
        Design {
            names: names.into_iter().map(|name| stand_in(name).unwrap_or_else(|| legal_name(name))).collect(),
            rows,
            repeats: experiment.repetitions,
            steps: experiment.steps,
            until: (!self.model.text(experiment.exit_test).trim().is_empty())
                .then(|| "experiment-done?".into()),
            every: self.measuring_period(experiment),
        }
    }

    fn measuring_period(&mut self, experiment: &Experiment) -> Option<u64> {
        if experiment.measures_every_step || self.model.text(experiment.measuring_test).trim().is_empty() {
            return experiment.measures_every_step.then_some(1);
        }
        let test = self.parsed(experiment.measuring_test, false);
        if let ("=", [rest, zero]) = (test.name(), &test.inputs[..])
            && let ("mod", [ticks, period], Some(0.0)) = (rest.name(), &rest.inputs[..], zero.number())
            && let ("ticks", Some(period @ 1.0..)) = (ticks.name(), period.number())
        {
            return Some(period as u64);
        }
        self.note(test.span, "the sweep measures at every step, and not only where this test holds");
        Some(1)
    }
}
