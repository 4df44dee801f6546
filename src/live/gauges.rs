//! Reads the program's monitors and charts, and keeps what they showed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::board::{Reading, Widget};
use super::chart::{Chart, Curve, History};
use super::histogram::Histogram;
use super::platform::Clock;
use crate::program::Control;
use crate::simulation::{Probe, Simulation};
use crate::value::Value;

/// A reading that had taken this long when the user stopped it is taken to be endless.
const STUCK: Duration = Duration::from_secs(1);

const UNREAD: &str = "Not read yet.";

/// All is kept by label, so that it outlasts a reload.
pub(super) struct Gauges {
    clock: Arc<dyn Clock>,
    readings: HashMap<String, Reading>,
    histograms: HashMap<String, Result<Histogram, String>>,
    histories: HashMap<(String, String), History>,
    plot: Option<Arc<Chart>>,
    /// The labels not to be read again until the program changes.
    stuck: Vec<String>,
    edition: u64,
    clearings: u64,
    sampled_at: Option<u64>,
}

impl Gauges {
    pub(super) fn new(clock: Arc<dyn Clock>) -> Gauges {
        Gauges {
            clock,
            readings: HashMap::new(),
            histograms: HashMap::new(),
            histories: HashMap::new(),
            plot: None,
            stuck: Vec::new(),
            edition: 0,
            clearings: 0,
            sampled_at: None,
        }
    }

    /// Adds the present values to the charts, once for each step.
    pub(super) fn sample(&mut self, simulation: &Simulation) {
        self.keep_up(simulation);
        let step = simulation.ticks();
        if self.sampled_at.replace(step) == Some(step) {
            return;
        }
        for control in simulation.controls() {
            let Control::Chart { label, series } = control else { continue };
            for (name, probe) in series {
                let value = self.read(simulation, label, probe).ok();
                if let Some(y) = value.and_then(|value| value.as_number().or(value.as_bool().map(f64::from)))
                {
                    self.histories.entry((label.clone(), name.clone())).or_default().add([step as f64, y]);
                }
            }
        }
    }

    pub(super) fn read_monitors(&mut self, simulation: &Simulation) {
        self.keep_up(simulation);
        for control in simulation.controls() {
            if let Control::Monitor { label, probe } = control {
                let reading = self.read(simulation, label, probe);
                self.readings.insert(label.clone(), reading);
            } else if let Control::Histogram { label, bars, probe } = control {
                let bars = self.read(simulation, label, probe).and_then(|list| Histogram::of(&list, *bars));
                self.histograms.insert(label.clone(), bars);
            }
        }
        self.plot = Chart::of_plot(simulation.plot()).map(Arc::new);
    }

    fn keep_up(&mut self, simulation: &Simulation) {
        if std::mem::replace(&mut self.edition, simulation.edition()) != self.edition {
            self.stuck.clear();
        }
        if std::mem::replace(&mut self.clearings, simulation.clearings()) != self.clearings {
            self.histories.clear();
            self.sampled_at = None;
        }
    }

    fn read(&mut self, simulation: &Simulation, label: &str, probe: &Probe) -> Reading {
        if self.stuck.iter().any(|stuck| stuck == label) {
            return Err("Stopped because it took too long. It is read again when the program changes.".into());
        }
        let began = self.clock.now();
        simulation.read(probe).map_err(|error| {
            if error.is_halt() && self.clock.now() > began + STUCK {
                self.stuck.push(label.to_owned());
            }
            error.summary()
        })
    }

    pub(super) fn widgets(&self, simulation: &Simulation) -> Vec<Widget> {
        let widget = |(place, control): (usize, &Control)| match control {
            &Control::Slider { ref name, first, least, most, step } => {
                let value = simulation.setting(name).and_then(|value| value.as_number()).unwrap_or(first);
                Widget::Slider { name: name.clone(), value, least, most, step }
            }
            Control::Switch { name, first } => {
                let on = simulation.setting(name).and_then(|value| value.as_bool()).unwrap_or(*first);
                Widget::Switch { name: name.clone(), on }
            }
            Control::Chooser { name, choices } => {
                let value = simulation.setting(name).unwrap_or(Value::ZERO);
                Widget::Chooser { name: name.clone(), value, choices: choices.clone() }
            }
            Control::Button { label, forever, .. } => Widget::Button {
                label: label.clone(),
                forever: *forever,
                running: simulation.is_pressed(place),
            },
            Control::Key { key, code, .. } => Widget::Key {
                key: key.clone(),
                action: code
                    .strip_prefix('[')
                    .and_then(|code| code.strip_suffix(']'))
                    .unwrap_or(code)
                    .trim()
                    .to_owned(),
            },
            Control::Monitor { label, .. } => {
                let reading = self.readings.get(label).cloned().unwrap_or(Err(UNREAD.into()));
                Widget::Monitor { label: label.clone(), reading }
            }
            Control::Chart { label, series } => Widget::Chart(Arc::new(self.chart(label, series))),
            Control::Histogram { label, .. } => {
                let bars = self.histograms.get(label).cloned().unwrap_or(Err(UNREAD.into()));
                Widget::Histogram { label: label.clone(), bars }
            }
        };
        let declared = simulation.controls().iter().enumerate().map(widget);
        declared.chain(self.plot.clone().map(Widget::Chart)).collect()
    }

    fn chart(&self, label: &str, series: &[(String, Probe)]) -> Chart {
        let curve = |(name, _): &(String, Probe)| {
            let history = self.histories.get(&(label.to_owned(), name.clone()));
            Curve {
                name: name.clone(),
                color: None,
                points: history.map(History::points).unwrap_or_default(),
            }
        };
        Chart {
            title: label.to_owned(),
            x_range: Some([0.0, 10.0]),
            y_range: None,
            curves: series.iter().map(curve).collect(),
        }
    }
}
