//! The foot of the pane: the problem or the call at the cursor.

use super::editor::Editor;
use super::help::{color_of, show_problem};
use crate::advice::Document;
use crate::advice::document::Call;
use crate::app::window::egui::text::{LayoutJob, TextFormat};
use crate::app::window::egui::{CursorIcon, Label, Sense, Ui};
use crate::app::window::theme;
use crate::app::window::theme::colors;
use crate::diagnostic::Mend;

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
