//! Reads the program's monitors and charts, and keeps what they showed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use super::board::{Reading, Widget};
use super::chart::{Chart, Curve};
use super::histogram::Histogram;
use super::platform::Clock;
use crate::limits::CHARTED_RUNS;
use crate::program::Control;
use crate::simulation::{Charts, Moment, Probe, Series, Simulation};
use crate::value::Value;

/// A reading that had taken this long when the user stopped it is taken to be endless.
const STUCK: Duration = Duration::from_secs(1);

const UNREAD: &str = "Not read yet.";

/// All is kept by label, so that it outlasts a reload.
pub(super) struct Gauges {
    clock: Arc<dyn Clock>,
    readings: HashMap<String, Reading>,
    histograms: HashMap<String, Result<Histogram, String>>,
    /// By the number of `ca`s before them.
    charts: BTreeMap<u64, Charts>,
    plot: Option<Arc<Chart>>,
    /// The labels not to be read again until the program changes.
    stuck: Vec<String>,
    edition: u64,
}

impl Gauges {
    pub(super) fn new(clock: Arc<dyn Clock>, simulation: &Simulation) -> Gauges {
        Gauges {
            clock,
            readings: HashMap::new(),
            histograms: HashMap::new(),
            charts: simulation
                .saved_charts()
                .map(|charts| (simulation.clearings(), charts.clone()))
                .into_iter()
                .collect(),
            plot: None,
            stuck: Vec::new(),
            edition: 0,
        }
    }

    /// Adds the present values to the charts, once for each step.
    pub(super) fn sample(&mut self, simulation: &Simulation) {
        self.keep_up(simulation);
        let mut charts = self.charts.remove(&simulation.clearings()).unwrap_or_else(|| {
            self.charts.values_mut().for_each(Charts::thin);
            Charts::default()
        });
        charts.sample(simulation, |label, probe| self.read(simulation, label, probe).ok());
        self.charts.insert(simulation.clearings(), charts);
        if self.charts.len() > CHARTED_RUNS {
            self.charts.pop_first();
        }
    }

    /// Those that lead up to the present.
    pub(super) fn charts(&self, simulation: &Simulation) -> Charts {
        let mut charts = self.charts.get(&simulation.clearings()).cloned().unwrap_or_default();
        if simulation.has_future() {
            charts.forget_after(simulation.ticks());
        }
        charts
    }

    pub(super) fn forget_after(&mut self, moment: Moment) {
        self.charts.retain(|&clearings, _| clearings <= moment.clearings);
        self.charts.entry(moment.clearings).or_default().forget_after(moment.ticks);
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
            Control::Chart { label, series } => {
                Widget::Chart(Arc::new(self.chart(simulation, label, series)))
            }
            Control::Histogram { label, .. } => {
                let bars = self.histograms.get(label).cloned().unwrap_or(Err(UNREAD.into()));
                Widget::Histogram { label: label.clone(), bars }
            }
        };
        let declared = simulation.controls().iter().enumerate().map(widget);
        declared.chain(self.plot.clone().map(Widget::Chart)).collect()
    }

    fn chart(&self, simulation: &Simulation, label: &str, series: &[(String, Probe)]) -> Chart {
        let charts = self.charts.get(&simulation.clearings());
        let curve = |(name, _): &(String, Probe)| {
            let series = charts.and_then(|charts| charts.series(label, name));
            Curve::new(name.clone(), None, series.unwrap_or(&Series::default()))
        };
        Chart {
            title: label.to_owned(),
            x_range: Some([0.0, 10.0]),
            y_range: None,
            step: Some(simulation.ticks()),
            curves: series.iter().map(curve).collect(),
        }
    }
}
