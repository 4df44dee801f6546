//! Reads the program's monitors and charts, and keeps what they showed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use super::chart::{Axis, Chart, ChartView, Pen};
use super::platform::Clock;
use super::view::{ControlView, Widget};
use crate::limits::CHARTED_RUNS;
use crate::program::Control;
use crate::simulation::{Charts, Moment, Probe, Series, Simulation};
use crate::value::Value;

/// A reading that had taken this long when the user stopped it is taken to be endless.
const STUCK: Duration = Duration::from_secs(1);

const UNREAD: &str = "Not read yet.";

/// A monitor's value, or why it has none.
type Reading = Result<Value, String>;

/// All is kept by label, so that it outlasts a reload.
pub(super) struct Gauges {
    clock: Arc<dyn Clock>,
    readings: HashMap<String, Reading>,
    histograms: HashMap<String, Arc<ChartView>>,
    /// Why a chart lacks a sample of the last step.
    failures: HashMap<String, String>,
    /// By the number of `ca`s before them.
    charts: BTreeMap<u64, Charts>,
    plots: Vec<Arc<ChartView>>,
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
            failures: HashMap::new(),
            charts: simulation
                .saved_charts()
                .map(|charts| (simulation.clearings(), charts.clone()))
                .into_iter()
                .collect(),
            plots: Vec::new(),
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
        let mut failures = None;
        charts.sample(simulation, |label, probe| {
            let failures = failures.get_or_insert_with(HashMap::new);
            let number = |value: Value| match value {
                Value::Number(_) | Value::Bool(_) => Ok(value),
                _ => Err(format!("A chart needs a number, not {}.", value.described())),
            };
            let sample = self.read(simulation, label, probe).and_then(number);
            sample.map_err(|reason| failures.insert(label.to_owned(), reason)).ok()
        });
        if let Some(failures) = failures {
            self.failures = failures;
        }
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
                let chart = Chart::histogram(label, self.read(simulation, label, probe), *bars);
                self.histograms.insert(label.clone(), Arc::new(ChartView::new(chart)));
            }
        }
        self.plots =
            simulation.plots().iter().filter_map(Chart::of_plot).map(ChartView::new).map(Arc::new).collect();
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

    pub(super) fn controls(&self, simulation: &Simulation) -> Vec<ControlView> {
        let declared = simulation.controls().iter().zip(simulation.captions()).enumerate();
        let declared = declared.map(|(place, (control, caption))| {
            let (label, widget) = self.widget(simulation, place, control);
            ControlView { label: label.clone(), caption: caption.clone(), widget }
        });
        let plots = self.plots.iter().cloned().map(|chart| ControlView {
            label: chart.data.title.clone(),
            caption: String::new(),
            widget: Widget::Chart { chart },
        });
        declared.chain(plots).collect()
    }

    /// With its label.
    fn widget<'c>(
        &self,
        simulation: &Simulation,
        place: usize,
        control: &'c Control,
    ) -> (&'c String, Widget) {
        match control {
            &Control::Slider { ref name, first, least, most, step } => {
                let value = simulation.setting(name).and_then(|value| value.as_number()).unwrap_or(first);
                (name, Widget::slider(value, [least, most, step]))
            }
            Control::Switch { name, first } => {
                let is_on = simulation.setting(name).and_then(|value| value.as_bool()).unwrap_or(*first);
                (name, Widget::Switch { is_on })
            }
            Control::Chooser { name, choices } => (name, Widget::chooser(simulation.setting(name), choices)),
            Control::Input { name } => (
                name,
                Widget::Input {
                    text: simulation.setting(name).map(|value| value.to_string()).unwrap_or_default(),
                },
            ),
            Control::Button { label, forever, .. } => {
                (label, Widget::Button { is_forever: *forever, is_on: simulation.is_pressed(place) })
            }
            Control::Key { key, code, .. } => (key, Widget::key(code)),
            Control::Monitor { label, .. } => {
                let reading = self.readings.get(label).map(|it| it.as_ref().map_err(String::as_str));
                (label, Widget::monitor(reading.unwrap_or(Err(UNREAD))))
            }
            Control::Chart { label, series } => (
                label,
                Widget::Chart { chart: Arc::new(ChartView::new(self.chart(simulation, label, series))) },
            ),
            Control::Histogram { label, .. } => {
                let unread = || Arc::new(ChartView::new(Chart { title: label.clone(), ..Chart::default() }));
                (label, Widget::Chart { chart: self.histograms.get(label).cloned().unwrap_or_else(unread) })
            }
        }
    }

    fn chart(&self, simulation: &Simulation, label: &str, series: &[(String, Probe)]) -> Chart {
        let charts = self.charts.get(&simulation.clearings());
        let pen = |(name, _): &(String, Probe)| {
            let series = charts.and_then(|charts| charts.series(label, name));
            Pen::of_series(name.clone(), None, series.unwrap_or(&Series::default()))
        };
        Chart {
            title: label.to_owned(),
            x: Axis { range: Some([0.0, 10.0]), ..Axis::default() },
            y: Axis::default(),
            pens: series.iter().map(pen).collect(),
            step: Some(simulation.ticks()),
            failure: self.failures.get(label).cloned(),
        }
    }
}
