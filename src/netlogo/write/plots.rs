//! Plots, and the clock that updates them. The translation keeps NetLogo's `tick` and its like as procedures, since
//! Starling's own `ticks` counts the passes of the run button, and a model may tick at other times.

use super::Writer;
use super::code::*;
use super::facts::Routine;
use super::shapes::color_name;
use crate::netlogo::model::{Plot, WidgetKind};
use crate::netlogo::tree::Node;

const STYLES: [&str; 3] = ["lines", "bars", "points"];

fn procedure(name: &str, body: &str) -> String {
    lines([&format!("to {name}"), body.trim(), "end"])
}

impl<'a> Writer<'a> {
    fn plots(&self) -> impl Iterator<Item = (&'a str, &'a Plot)> + use<'a> {
        let model = self.model;
        model.widgets.iter().filter_map(|widget| match &widget.kind {
            WidgetKind::Plot(plot) => Some((model.text(widget.name), plot)),
            _ => None,
        })
    }

    /// NetLogo finds a pen whatever the case of its letters.
    pub fn pen_named(&self, name: &str) -> Option<&'a str> {
        let names = || self.plots().flat_map(|(_, plot)| &plot.pens).map(|pen| pen.name.as_str());
        names()
            .find(|known| *known == name)
            .or_else(|| names().find(|known| known.eq_ignore_ascii_case(name)))
    }

    pub fn plot_command(&mut self, node: &Node) -> Option<String> {
        Some(match (node.name(), &node.inputs[..]) {
            ("histogram", [numbers]) => command("plot-histogram", &[self.any_order(numbers)]),
            ("set-current-plot", [title]) => {
                let known = self
                    .plots()
                    .map(|plot| plot.0)
                    .find(|known| title.text().is_some_and(|title| known.eq_ignore_ascii_case(title)));
                let word = if self.must_restore_plot() { "set-current-plot" } else { "setplot" };
                command(word, &[known.map_or_else(|| self.value(title), Code::string)])
            }
            ("set-current-plot-pen", [name]) => command(
                "pp",
                &[name
                    .text()
                    .and_then(|name| self.pen_named(name))
                    .map_or_else(|| self.value(name), Code::string)],
            ),
            ("set-plot-x-range" | "set-plot-y-range", range) => {
                let is_sure = matches!(range, [low, high] if low.number().zip(high.number()).is_some_and(|(low, high)| low < high));
                let word =
                    if is_sure { &format!("setplot-{}range", &node.name()[9..10]) } else { node.name() };
                command(word, &self.values(range))
            }
            ("set-plot-pen-color", [color]) => command("setppc", &[self.color(color).0]),
            ("set-plot-pen-mode", [mode]) => match mode.number().and_then(|mode| STYLES.get(mode as usize)) {
                Some(style) => format!("setppstyle \"{style}\""),
                None => format!("setppstyle item {} [{}]", self.place(mode).closed(), STYLES.join(" ")),
            },
            _ => return None,
        })
    }

    /// Updating the plots must not change which one the model's own code is drawing on.
    fn must_restore_plot(&self) -> bool {
        let has_code =
            |code: &[u32; 2]| code.iter().any(|&excerpt| !self.model.text(excerpt).trim().is_empty());
        self.uses("plot-name")
            || self.uses("set-current-plot")
                && self
                    .plots()
                    .any(|(_, plot)| has_code(&plot.code) || plot.pens.iter().any(|pen| has_code(&pen.code)))
    }

    fn empty_plot(title: &str, plot: &Plot) -> String {
        let mut settings = vec![format!("setplot {}  clearplot", quoted(title))];
        if plot.labels.iter().any(|label| !label.is_empty()) {
            settings.push(format!("setplot-labels {} {}", quoted(&plot.labels[0]), quoted(&plot.labels[1])));
        }
        let ranges = ["x", "y"].into_iter().zip(plot.ranges).filter(|(_, [low, high])| low < high);
        settings.push(
            ranges
                .map(|(axis, [low, high])| format!("setplot-{axis}range {} {}", spelled(low), spelled(high)))
                .collect::<Vec<_>>()
                .join("  "),
        );
        for pen in &plot.pens {
            let style = STYLES
                .get(pen.mode as usize)
                .filter(|_| pen.mode > 0.0)
                .map(|style| format!("  setppstyle \"{style}\""));
            let step = (pen.interval != 1.0 && pen.interval > 0.0)
                .then(|| format!("  setppstep {}", spelled(pen.interval)));
            settings.push(format!(
                "pp {}  setppc {}{}{}",
                quoted(&pen.name),
                color_name(pen.color),
                style.unwrap_or_default(),
                step.unwrap_or_default()
            ));
        }
        settings.extend(
            plot.pens.first().filter(|_| plot.pens.len() > 1).map(|pen| format!("pp {}", quoted(&pen.name))),
        );
        lines(settings)
    }

    /// The commands that all plots run when they are set up (0) or updated (1).
    fn plot_code(&mut self, moment: usize) -> String {
        let mut plots = Vec::new();
        for (title, plot) in self.plots() {
            self.begin(Routine::Run, "plot");
            let own = self.parsed(plot.code[moment], true);
            let mut commands = vec![self.commands(&own)];
            for pen in &plot.pens {
                let code = self.parsed(pen.code[moment], true);
                let mut text = self.commands(&code);
                if code.parts().any(|part| part.name() == "stop") {
                    text = self.lift("pen", &[], &text, 0).text;
                }
                let choice =
                    format!("pp {}{}", quoted(&pen.name), if text.contains('\n') { "\n" } else { "  " });
                commands.extend((!text.is_empty()).then(|| choice + &text));
            }
            let mut commands = lines(commands);
            // A `stop` in a plot's own code skips its pens, and no other plot.
            if own.parts().any(|part| part.name() == "stop") {
                commands = self.lift("pens", &[], &commands, 0).text;
            }
            plots.extend((!commands.is_empty()).then(|| format!("setplot {}\n{commands}", quoted(title))));
        }
        plots.extend(
            (!plots.is_empty() && self.must_restore_plot())
                .then(|| "if word? current-plot [setplot current-plot]".into()),
        );
        plots.join("\n\n")
    }

    pub fn plots_and_clock(&mut self) -> String {
        let empty = self
            .plots()
            .map(|(title, plot)| Writer::empty_plot(title, plot))
            .collect::<Vec<_>>()
            .join("\n\n");
        let steps = [
            ("clear-all-plots", empty),
            ("setup-plots", self.plot_code(0)),
            ("update-plots", self.plot_code(1)),
        ];
        let [clear, setup, update] =
            steps.each_ref().map(|(name, body)| if body.is_empty() { "" } else { name });
        let ticking =
            |is_on: bool| if self.uses("ticking?") { format!("set ticking? {is_on}") } else { String::new() };
        // Default shapes and the number of a run outlast `clear-all`.
        let shapes: Vec<String> =
            (0..self.names.breeds.len()).filter_map(|breed| self.shape_variable(breed)).collect();
        let is_numbered = self.experiment.is_some() && self.uses("behaviorspace-run-number");
        let lasting: Vec<&str> =
            shapes.iter().map(String::as_str).chain(is_numbered.then_some("run-number")).collect();
        let keep =
            lines(lasting.iter().enumerate().map(|(place, name)| format!("let [:kept-{place} {name}]")));
        let restore =
            lines(lasting.iter().enumerate().map(|(place, name)| format!("set {name} :kept-{place}")));
        let clock = [
            ("clear-all", lines([&keep, "ca", &restore, clear])),
            ("reset-ticks", lines(["set ticks 0", &ticking(true), setup, update])),
            ("clear-ticks", lines(["set ticks 0", &ticking(false)])),
            (
                "tick",
                lines([
                    "set ticks ticks + 1",
                    update,
                    if self.uses("watch") || self.uses("watch-me") { "ring-subject" } else { "" },
                ]),
            ),
            ("tick-advance", "set ticks ticks + :time".into()),
        ];

        let has_clock = ["ticks", "tick", "tick-advance", "reset-ticks", "clear-ticks"]
            .iter()
            .any(|word| self.uses(word));
        let globals = [has_clock.then_some("ticks"), self.uses("ticking?").then_some("ticking?")]
            .into_iter()
            .flatten()
            .chain(lasting);
        let globals = globals.collect::<Vec<_>>().join(" ");
        let mut parts = vec!["; The clock and the plots, as NetLogo has them.".to_owned()];
        parts.extend((!globals.is_empty()).then(|| format!("globals [{globals}]")));
        for (name, body) in clock.iter().filter(|each| self.uses(each.0)) {
            parts.push(procedure(
                &format!("{name}{}", if *name == "tick-advance" { " :time" } else { "" }),
                body,
            ));
        }
        parts.extend(
            steps
                .iter()
                .filter(|(name, body)| !body.is_empty() || self.uses(name))
                .map(|(name, body)| procedure(name, body)),
        );
        parts.extend(std::mem::take(&mut self.pass.lifted));
        parts.extend([clear.to_owned(), self.unset_flags()]);
        parts.retain(|part| !part.is_empty());
        if parts.len() == 1 { String::new() } else { parts.join("\n\n") }
    }
}
