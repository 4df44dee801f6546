//! The Rules pane: the program's text, with its buttons above and its problems below.

mod editor;
mod foot;
mod help;
mod offers;
mod page;
mod search;

use std::collections::HashMap;

use super::desk::Desk;
use super::egui::{self, Align, Button, ComboBox, Frame, Label, Layout, Margin, Ui, vec2};
use super::theme::{self, colors};
use super::titles::file_name;
use crate::live::board::Board;
use crate::live::draft::Draft;
use editor::Editor;
use search::Search;

#[derive(Default)]
pub(super) struct RulesPane {
    /// By the draft's place.
    editors: HashMap<usize, Editor>,
    search: Search,
}

impl RulesPane {
    fn editor(&mut self, desk: &Desk) -> &mut Editor {
        self.editors.entry(desk.shown).or_default()
    }

    pub(super) fn focus(&mut self, desk: &Desk) {
        self.editor(desk).wants_focus = true;
    }

    pub(super) fn find(&mut self) {
        self.search.open();
    }

    /// Whether the arrow keys are choosing a word.
    pub(super) fn is_offering(&self) -> bool {
        self.editors.values().any(|editor| editor.offers.is_some())
    }

    /// Puts the cursor on a byte of the draft at a place.
    pub(super) fn go_to(&mut self, (shown, at): (usize, usize), desk: &mut Desk) {
        desk.shown = shown;
        self.editor(desk).go_to(at..at);
    }

    /// Goes to the first error if there is one.
    pub(super) fn apply(&mut self, desk: &Desk) {
        let mut problems = desk.draft().into_iter().flat_map(|draft| draft.document.problems());
        match problems.find(|problem| !problem.is_warning) {
            Some(error) => self.editor(desk).go_to(error.range.start..error.range.start),
            None => desk.apply(),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk, board: &Board) {
        self.show_buttons(ui, desk);
        let ran = board.explanation.iter().flat_map(|explanation| desk.drafts.places(explanation)).flatten();
        let ran: Vec<_> = ran.filter(|place| place.file == desk.shown).map(|place| place.line).collect();
        let Some(draft) = desk.drafts.all.get_mut(desk.shown) else { return };
        let editor = self.editors.entry(desk.shown).or_default();
        editor.lines_that_ran = ran;
        if draft.has_conflict {
            show_conflict(ui, draft);
        }
        let found = self.search.show(ui, draft.text(), editor);
        let foot = egui::TopBottomPanel::bottom("advice").frame(Frame::new()).show_separator_line(false);
        let foot = foot.min_height(0.0).show_inside(ui, |ui| foot::show_foot(ui, &draft.document, editor));
        if let Some(mend) = foot.inner {
            editor.mend(draft, &mend);
        }
        egui::CentralPanel::default()
            .frame(theme::well().inner_margin(Margin::symmetric(0, 2)))
            .show_inside(ui, |ui| editor.show(ui, desk.shown, draft, board, &found));
    }

    fn show_buttons(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(draft) = desk.draft() else { return };
        let is_applied = draft.is_applied();
        let may_apply = !is_applied && draft.document.is_sound();
        let may_save = draft.is_unsaved() || !draft.file.is_on_disk;
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 26.0),
            Layout::right_to_left(Align::Center),
            |ui| {
                ui.spacing_mut().item_spacing.x = 5.0;
                let apply = ui.add_enabled(!is_applied, theme::lit("Apply", may_apply));
                let apply = apply.on_disabled_hover_text("The world runs by these rules");
                if apply.on_hover_text("Give the living world these rules (Ctrl Enter)").clicked() {
                    self.apply(desk);
                }
                if ui.button("Save as…").on_hover_text("Ctrl Shift S").clicked() {
                    desk.save_as();
                }
                if ui
                    .add_enabled(may_save, Button::new("Save"))
                    .on_hover_text("Save and apply (Ctrl S)")
                    .clicked()
                {
                    desk.save();
                }
                ui.spacing_mut().button_padding.x = 7.0;
                if ui.button("🔍").on_hover_text("Find (Ctrl F)").clicked() {
                    self.find();
                }
                if ui.button("⮪").on_hover_text("Undo (Ctrl Z). Ctrl Y does it again").clicked()
                    && let Some(draft) = desk.drafts.all.get_mut(desk.shown)
                {
                    self.editors.entry(desk.shown).or_default().undo(draft);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| show_name(ui, desk));
            },
        );
    }
}

/// A program of several files has a menu of them.
fn show_name(ui: &mut Ui, desk: &mut Desk) {
    let name =
        |draft: &Draft| format!("{}{}", if draft.is_unsaved() { "• " } else { "" }, file_name(draft.name()));
    let drafts = &desk.drafts.all;
    if let [only] = &drafts[..] {
        let state = if only.is_unsaved() { " has changes that are not saved" } else { "" };
        ui.add(Label::new(name(only)).truncate()).on_hover_text(format!("{}{state}", only.name()));
    } else {
        let menu = ComboBox::from_id_salt("files").width(ui.available_width().min(200.0)).truncate();
        menu.show_index(ui, &mut desk.shown, drafts.len(), |place| name(&drafts[place]));
    }
}

fn show_conflict(ui: &mut Ui, draft: &mut Draft) {
    theme::well().fill(colors().alert).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label("Another editor has saved this file while you were changing it here.");
        ui.horizontal(|ui| {
            if ui.button("Show that version").on_hover_text("Undo brings this one back").clicked() {
                draft.take_stored();
            }
            if ui.button("Keep this one").on_hover_text("Saving keeps the other as FILE~").clicked() {
                draft.has_conflict = false;
            }
        });
    });
}
