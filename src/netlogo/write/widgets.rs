//! The Interface tab as declarations, and which of its buttons a run presses.

use super::Writer;
use super::code::*;
use super::facts::{Holder, Routine};
use super::failures::may_fail;
use super::types::*;
use crate::limits::CHOICES;
use crate::netlogo::model::{Excerpt, Widget, WidgetKind};
use crate::netlogo::tree::{Kind, Node};
use std::collections::BTreeSet;

/// How many sliders deep a bound may depend on others.
const BOUND_DEPTH: usize = 4;

struct Button<'a> {
    widget: &'a Widget,
    code: Node,
    is_forever: bool,
    /// The names of all primitives that it leads to.
    primitives: BTreeSet<&'static str>,
}

fn one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'a> Writer<'a> {
    fn setting(&self, variable: usize) -> Option<&'a Widget> {
        let is_its = |widget: &&Widget| self.variable_of(widget) == Some(variable);
        self.model.widgets.iter().find(is_its)
    }

    pub fn is_setting(&self, variable: usize) -> bool {
        self.setting(variable).is_some()
    }

    fn variable_of(&self, widget: &Widget) -> Option<usize> {
        let has_one = !matches!(
            widget.kind,
            WidgetKind::Button { .. } | WidgetKind::Monitor(_) | WidgetKind::Plot(_) | WidgetKind::Note
        );
        self.names.variable_named(&self.model.text(widget.name).to_lowercase()).filter(|_| has_one)
    }

    pub fn widgets(&mut self) -> String {
        let view = &self.model.view;
        let axis = |axis: usize| {
            let [least, most] = view.ranges[axis].map(spelled);
            format!("[{least} {most} {}]", if view.wraps[axis] { "wrap" } else { "box" })
        };
        let mut declarations = vec![format!("world {} {}\nturns one-by-one\n", axis(0), axis(1))];
        let buttons = self.buttons();
        let run_button = self.run_button(&buttons).filter(|_| self.experiment.is_none());
        let mut labels = BTreeSet::new();
        for widget in &self.model.widgets {
            let (name, span) = (self.model.text(widget.name), self.model.span_of(widget.name));
            let declaration = match &widget.kind {
                WidgetKind::Button { .. } | WidgetKind::Monitor(_) if self.experiment.is_some() => continue,
                WidgetKind::Button { agents, key, .. } => {
                    let Some(button) = buttons.iter().find(|button| std::ptr::eq(button.widget, widget))
                    else {
                        continue;
                    };
                    self.button(
                        button,
                        run_button.is_some_and(|run| std::ptr::eq(run, button)),
                        agents,
                        key.as_deref(),
                        &mut labels,
                    )
                }
                WidgetKind::Monitor(code) => self.monitor(name, *code, &mut labels),
                WidgetKind::Note if !name.is_empty() => format!("; {}", one_line(name)),
                WidgetKind::Note | WidgetKind::Plot(_) => continue,
                _ => self.control(widget),
            };
            declarations.push(if declaration.starts_with(';') || declaration.is_empty() {
                declaration
            } else {
                from(span, &declaration)
            });
        }
        declarations.push(match self.experiment {
            Some(experiment) => self.experiment_code(experiment, &mut labels),
            None => self.opening(&buttons, run_button.is_some()),
        });
        declarations
            .extend(std::mem::take(&mut self.pass.lifted).into_iter().map(|lifted| format!("\n{lifted}")));
        lines(declarations)
    }

    /// A slider, switch, chooser or input box.
    fn control(&mut self, widget: &Widget) -> String {
        let Some(variable) = self.variable_of(widget) else { return String::new() };
        let name = authors(&self.names.variables[variable].name);
        self.begin(Routine::Run, "widget");
        let (declaration, value_type) = match &widget.kind {
            WidgetKind::Slider { first, range, units } => {
                let [least, most, step] = self.slider_range(*first, *range);
                let is_whole = [*first, least, step].iter().all(|number| number.fract() == 0.0)
                    && self.experiment.is_none();
                let caption =
                    if units.trim().is_empty() { String::new() } else { format!("  ; {}", one_line(units)) };
                let range = [least, most, step].map(spelled).join(" ");
                (
                    format!("slider {name} {} [{range}]{caption}", spelled(*first)),
                    if is_whole { WHOLE } else { FRACTION }.into(),
                )
            }
            WidgetKind::Switch(is_on) => (format!("switch {name} {is_on}"), TRUTH.into()),
            WidgetKind::NumberInput(number) => {
                (format!("input {name} {}", spelled(*number)), FRACTION.into())
            }
            WidgetKind::TextInput(text) => {
                (format!("input {name} {}", quoted(text)), Type::text(text).or(&TEXT.into()))
            }
            WidgetKind::Chooser { choices, chosen } => {
                let span = self.model.span_of(*choices);
                let mut choices = self.parsed_values(*choices).unwrap_or_default();
                let is_plain = |choice: &Node| {
                    !matches!(choice.kind, Kind::List) && matches!(choice.name(), "" | "true" | "false")
                };
                if choices.is_empty() || choices.len() > CHOICES || !choices.iter().all(is_plain) {
                    return self.refuse(span, "Starling cannot translate a chooser whose choices are not strings, numbers or truth values").text;
                }
                let first = self.value(&choices[(*chosen).min(choices.len() - 1)]).text;
                let mut seen = BTreeSet::new();
                choices.retain(|choice| seen.insert(self.value(choice).text));
                let choices = self.values(&choices);
                let listed = choices.iter().map(|choice| choice.text.as_str()).collect::<Vec<_>>().join(" ");
                (
                    format!("chooser {name} {first} [{listed}]"),
                    Type::union(choices.iter().map(|choice| &choice.value_type)),
                )
            }
            _ => return String::new(),
        };
        self.facts.store(Holder::Variable(variable), &value_type);
        declaration
    }

    /// Starling's sliders have fixed bounds. One that NetLogo works out gets the widest that other sliders allow.
    fn slider_range(&mut self, first: f64, range: [Excerpt; 3]) -> [f64; 3] {
        let [least, most, step] = range.map(|bound| self.parsed(bound, false));
        for bound in [&least, &most, &step]
            .into_iter()
            .filter(|bound| bound.parts().any(|part| part.variable().is_some()))
        {
            self.note(
                bound.span,
                "a slider's bound that depends on other values is fixed at the widest that it can be",
            );
        }
        let [least, most, step] = [least, most, step].map(|bound| self.bounds(&bound, BOUND_DEPTH));
        let (least, most) = (
            least.map_or(first.min(0.0), |range| range[0]),
            most.map_or(first.abs().max(50.0) * 2.0, |range| range[1]),
        );
        let step = step.map(|range| range[0]).filter(|&step| step > 0.0).unwrap_or(if first.fract() == 0.0 {
            1.0
        } else {
            0.01
        });
        [least.min(most).min(first), most.max(least).max(first), step]
    }

    /// The least and the greatest value of some arithmetic on sliders and the size of the world.
    pub fn bounds(&self, node: &Node, depth: usize) -> Option<[f64; 2]> {
        let [[left, right], [bottom, top]] = self.model.view.ranges;
        let fixed = match (node.name(), &node.inputs[..]) {
            (operator @ ("+" | "-" | "*" | "/"), [a, b]) => {
                let [a, b] = [self.bounds(a, depth)?, self.bounds(b, depth)?];
                let apply = |a: f64, b: f64| [a + b, a - b, a * b, a / b]["+-*/".find(operator).unwrap_or(0)];
                let corners = [apply(a[0], b[0]), apply(a[0], b[1]), apply(a[1], b[0]), apply(a[1], b[1])];
                let range = [
                    corners.into_iter().fold(f64::MAX, f64::min),
                    corners.into_iter().fold(f64::MIN, f64::max),
                ];
                return corners.iter().all(|corner| corner.is_finite()).then_some(range);
            }
            ("pi", _) => std::f64::consts::PI,
            ("min-pxcor", _) => left,
            ("max-pxcor", _) => right,
            ("min-pycor", _) => bottom,
            ("max-pycor", _) => top,
            ("world-width", _) => right - left + 1.0,
            ("world-height", _) => top - bottom + 1.0,
            ("count", [set]) if set.name() == "patches" => (right - left + 1.0) * (top - bottom + 1.0),
            _ if let Some(WidgetKind::Slider { range, .. }) =
                node.variable().and_then(|variable| self.setting(variable)).map(|widget| &widget.kind) =>
            {
                let bound = |end: usize| {
                    Some(self.bounds(&self.parsed(range[end], false), depth.checked_sub(1)?)?[end])
                };
                return Some([bound(0)?, bound(1)?]);
            }
            _ => node.number()?,
        };
        Some([fixed; 2])
    }

    pub fn monitor(&mut self, label: &str, code: Excerpt, labels: &mut BTreeSet<String>) -> String {
        if self.model.text(code).trim().is_empty() {
            return String::new();
        }
        self.begin(Routine::Run, "monitor");
        let reporter = self.parsed(code, false);
        let otherwise = if may_fail(&reporter) { " or \"N/A\"" } else { "" };
        format!("monitor {} [{}]{otherwise}", unique("monitor", label, labels), self.value(&reporter).text)
    }

    fn buttons(&self) -> Vec<Button<'a>> {
        let button = |widget: &'a Widget| {
            let WidgetKind::Button { code, is_forever, .. } = widget.kind else { return None };
            let code = self.parsed(code, true);
            let (mut due, mut called, mut primitives) = (vec![&code], BTreeSet::new(), BTreeSet::new());
            while let Some(body) = due.pop() {
                for part in body.parts() {
                    primitives.insert(part.name());
                    if let Kind::Call(callee) = part.kind
                        && called.insert(callee)
                    {
                        due.push(&self.names.procedures[callee].body);
                    }
                }
            }
            Some(Button { widget, code, is_forever, primitives })
        };
        self.model.widgets.iter().filter_map(button).collect()
    }

    /// The name of the procedure that is all that a button calls.
    fn only_call(&self, button: &Button) -> &str {
        match &button.code.inputs[..] {
            [Node { kind: Kind::Call(procedure), .. }] => &self.names.procedures[*procedure].name,
            _ => "",
        }
    }

    fn is_in_preview(&self, button: &Button) -> bool {
        self.model
            .preview
            .to_lowercase()
            .split([' ', '\n', '[', ']'])
            .any(|word| !word.is_empty() && word == self.only_call(button))
    }

    fn has_plain(&self, name: &str) -> Option<usize> {
        self.names.procedure_named(name).filter(|&number| {
            self.names.procedures[number].inputs.is_empty() && !self.names.procedures[number].reports
        })
    }

    /// The forever button that makes the model's time pass.
    fn run_button<'b>(&self, buttons: &'b [Button<'a>]) -> Option<&'b Button<'a>> {
        let merit = |button: &Button| {
            let is_labelled = self.model.text(button.widget.name).eq_ignore_ascii_case("go");
            let ticks = button.primitives.contains("tick") || button.primitives.contains("tick-advance");
            let is_by_hand = button.primitives.iter().any(|word| word.starts_with("mouse-")) && !ticks;
            (is_labelled, self.only_call(button) == "go", self.is_in_preview(button), ticks, !is_by_hand)
        };
        let best =
            buttons.iter().rev().filter(|button| button.is_forever).max_by_key(|button| merit(button))?;
        let (is_labelled, calls_go, _, ticks, is_automatic) = merit(best);
        (is_labelled || calls_go || ticks || (is_automatic && self.has_plain("go").is_none())).then_some(best)
    }

    fn button(
        &mut self,
        button: &Button,
        is_run: bool,
        agents: &str,
        key: Option<&str>,
        labels: &mut BTreeSet<String>,
    ) -> String {
        let shown = one_line(self.model.text(button.widget.name));
        self.begin(if is_run { Routine::Run } else { Routine::Buttons }, "button");
        let kind = match agents {
            "turtle" => TURTLE,
            "patch" => PATCH,
            "link" => LINK,
            _ => OBSERVER,
        };
        let commands = if kind == OBSERVER {
            self.block(&button.code)
        } else {
            let set = self.everyone(kind, None);
            let commands = self.as_others(set.member(), false, |writer| writer.block(&button.code)).0;
            block(&format!("{} {commands}", self.query("ask", set).text))
        };
        // Starling runs the button that has one of these labels.
        let is_run_label = ["go", "start"].contains(&shown.to_lowercase().as_str());
        let (label, caption) = match (is_run, is_run_label) {
            (true, false) => {
                ("go".into(), if shown.contains("go") { String::new() } else { format!("  ; {shown}") })
            }
            (false, true) => {
                (format!("{shown} {}", if button.is_forever { "on" } else { "once" }), String::new())
            }
            _ => (shown, String::new()),
        };
        let declaration = format!(
            "button {}{} {commands}{caption}",
            unique("button", &label, labels),
            if button.is_forever { " forever" } else { "" }
        );
        let key =
            key.filter(|key| !button.is_forever && labels.insert(format!("key {}", key.to_lowercase())));
        lines([
            declaration,
            key.map(|key| format!("key {} {commands}", quoted(&key.to_lowercase()))).unwrap_or_default(),
        ])
    }

    /// A run calls `startup`, `setup` and, with no run button, `go`. A model without a `setup` gets one for its button.
    fn opening(&mut self, buttons: &[Button], has_run_button: bool) -> String {
        self.begin(Routine::Run, "setup");
        for name in ["startup", "setup"].into_iter().chain((!has_run_button).then_some("go")) {
            if let Some(procedure) =
                self.has_plain(name).filter(|&procedure| Kinds::from(self.callers[procedure]) & OBSERVER != 0)
            {
                self.enter(Routine::Named(procedure), self.callers[procedure], Vec::new());
            }
        }
        let merit = |button: &&Button| {
            let label = self.model.text(button.widget.name).to_lowercase();
            (self.is_in_preview(button), label == "setup", label.contains("random"), label.contains("setup"))
        };
        let clears = |button: &&Button| {
            !button.is_forever
                && ["clear-all", "reset-ticks"].iter().any(|word| button.primitives.contains(word))
        };
        match buttons
            .iter()
            .rev()
            .filter(clears)
            .max_by_key(merit)
            .filter(|_| self.has_plain("setup").is_none())
        {
            Some(button) => {
                format!("\n; A run begins with this.\nto setup\n{}\nend", self.commands(&button.code))
            }
            None => String::new(),
        }
    }
}

/// A label in quotes, with a number after it if another widget of the kind has it.
fn unique(kind: &str, label: &str, labels: &mut BTreeSet<String>) -> String {
    let label = one_line(label);
    let numbered = (2..).map(|number| format!("{label} ({number})"));
    quoted(
        &[label.clone()]
            .into_iter()
            .chain(numbered)
            .find(|label| labels.insert(format!("{kind} {label}")))
            .unwrap_or_default(),
    )
}
