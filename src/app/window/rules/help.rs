//! What the pane says about the text: help on a word, the inputs that are due, and problems.

use crate::advice::document::{Problem, WordHelp};
use crate::app::window::egui::{Color32, RichText, Ui};
use crate::app::window::theme::{self, colors};

/// A tooltip shows this many lines of a procedure.
pub(super) const MOST_LINES: usize = 12;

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
