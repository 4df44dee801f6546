//! What the pane says about the text: help on a word, the inputs that are due, and problems.

use super::editor::Editor;
use crate::advice::Document;
use crate::advice::document::{Call, Problem, WordHelp};
use crate::app::window::egui::text::{LayoutJob, TextFormat};
use crate::app::window::egui::{Color32, CursorIcon, Label, RichText, Sense, Ui};
use crate::app::window::theme::{self, colors};
use crate::diagnostic::Mend;

/// A tooltip shows this many lines of a procedure.
const MOST_LINES: usize = 12;

pub(super) fn color_of(problem: &Problem) -> Color32 {
    if problem.is_warning { colors().warning } else { colors().fault }
}

pub(super) fn show_word(ui: &mut Ui, help: &WordHelp) {
    ui.label(RichText::new(&help.form).monospace().color(colors().link));
    ui.label(theme::prose(&help.explanation, 14.0, colors().text));
    let mut lines: Vec<_> = help.code.lines().take(MOST_LINES + 1).collect();
    lines.iter_mut().skip(MOST_LINES).for_each(|line| *line = "…");
    if !lines.is_empty() {
        theme::well().show(ui, |ui| ui.label(theme::quiet(lines.join("\n")).monospace()));
    }
}

/// `head` stands before its message.
pub(super) fn show_problem(ui: &mut Ui, head: &str, problem: &Problem) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(theme::prose(&format!("{head}{}", problem.message), 14.0, color_of(problem)));
    for line in problem.notes.iter().cloned().chain(problem.hint.iter().map(|hint| format!("Hint: {hint}"))) {
        ui.label(theme::prose(&line, 13.0, colors().text));
    }
}

/// The problem on the cursor's line or else the first, and a line on the word at the cursor. Gives the mend that was
/// clicked, if any was.
pub(super) fn show_foot(ui: &mut Ui, document: &Document, editor: &mut Editor) -> Option<Mend> {
    let mut chosen = None;
    let at = document.text().floor_char_boundary(editor.cursor());
    let line = |at: usize| document.source().line_of(at as u32).0;
    let problems: Vec<_> = document.problems().iter().filter(|each| !editor.is_being_typed(each)).collect();
    let here = problems.iter().position(|problem| line(problem.range.start) == line(at));
    let place = here.or(problems.iter().position(|problem| !problem.is_warning)).unwrap_or(0);
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.y = 6.0;
    if let Some(problem) = problems.get(place) {
        let count = if problems.len() > 1 {
            format!(" ({} of {})", place + 1, problems.len())
        } else {
            String::new()
        };
        let shown = theme::well().fill(color_of(problem).gamma_multiply(0.1)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            show_problem(ui, &format!("Line {}{count}: ", line(problem.range.start)), problem);
        });
        if shown.response.interact(Sense::click()).on_hover_cursor(CursorIcon::PointingHand).clicked() {
            let later =
                problems.iter().find(|each| line(each.range.start) > line(at)).unwrap_or(&problems[0]);
            let start = if here.is_some() { later } else { problem }.range.start;
            editor.go_to(start..start);
        }
        if !problem.mends.is_empty() {
            ui.horizontal_wrapped(|ui| {
                for mend in &problem.mends {
                    if ui.button(&mend.title).clicked() {
                        chosen = Some(mend.clone());
                    }
                }
            });
        }
    }
    let text = match (document.call_at(at), document.hover(at)) {
        (Some(call), help) if help.as_ref().is_none_or(|(word, _)| word.start == call.start) => {
            let explanation = document.help(&call.name).unwrap_or_default().explanation;
            with_explanation(inputs_due(&call), &explanation)
        }
        (_, Some((_, help))) => {
            let form = LayoutJob::single_section(help.form, TextFormat::simple(theme::code(), colors().link));
            with_explanation(form, &help.explanation)
        }
        _ => {
            with_explanation(LayoutJob::default(), "Rest the pointer on a word for help. Ctrl Enter applies.")
        }
    };
    ui.add(Label::new(text).truncate());
    chosen
}

fn inputs_due(call: &Call) -> LayoutJob {
    let mut form =
        LayoutJob::single_section(call.name.clone(), TextFormat::simple(theme::code(), colors().link));
    for (place, input) in call.inputs.iter().enumerate() {
        let mut format = TextFormat::simple(theme::code(), colors().link);
        if place == call.due {
            (format.color, format.background) = (colors().text, colors().raised);
        }
        form.append(input, 8.0, format);
    }
    form
}

fn with_explanation(mut form: LayoutJob, explanation: &str) -> LayoutJob {
    let gap = if form.is_empty() { 0.0 } else { 12.0 };
    form.append(
        &explanation.replace('`', "").replace('\n', " "),
        gap,
        TextFormat::simple(theme::small(), colors().quiet),
    );
    form
}
