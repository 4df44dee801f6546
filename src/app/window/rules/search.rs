//! The search bar.

use std::ops::Range;

use super::editor::{Editor, Found, keep_keys};
use crate::app::window::egui::{Align, Id, Key, Layout, Modifiers, TextEdit, Ui, vec2};
use crate::app::window::theme;

#[derive(Default)]
pub(super) struct Search {
    is_open: bool,
    wants_focus: bool,
    wanted: String,
    current: usize,
}

/// In bytes. Only ASCII's capitals count as small letters, since those keep their length.
fn matches(text: &str, wanted: &str) -> Vec<Range<usize>> {
    let [text, wanted] = [text, wanted].map(str::to_ascii_lowercase);
    let found = text.match_indices(&wanted).take_while(|_| !wanted.is_empty());
    found.map(|(at, found)| at..at + found.len()).collect()
}

impl Search {
    pub(super) fn open(&mut self) {
        *self = Search { is_open: true, wants_focus: true, ..Search::default() };
    }

    /// Closing it leaves the current match selected.
    pub(super) fn show(&mut self, ui: &mut Ui, text: &str, editor: &mut Editor) -> Found {
        if !self.is_open {
            return Found::default();
        }
        let id = Id::new("search");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let pressed = |held, key| has_focus && ui.input_mut(|input| input.consume_key(held, key));
        let mut goes_back = pressed(Modifiers::SHIFT, Key::Enter);
        let mut goes_on = pressed(Modifiers::NONE, Key::Enter);
        let mut closes = pressed(Modifiers::NONE, Key::Escape);
        let count = matches(text, &self.wanted).len();
        let row = vec2(ui.available_width(), 26.0);
        let field = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            closes |= ui.button("×").on_hover_text("Close (Esc)").clicked();
            goes_on |= ui.button("⏷").on_hover_text("Next (Enter)").clicked();
            goes_back |= ui.button("⏶").on_hover_text("Previous (Shift Enter)").clicked();
            ui.label(theme::quiet(format!("{} of {count}", count.min(self.current + 1))).small());
            let field =
                TextEdit::singleline(&mut self.wanted).id(id).font(theme::code()).margin(vec2(8.0, 5.0));
            ui.add(field.hint_text(theme::quiet("Find")).desired_width(f32::INFINITY))
        });
        if std::mem::take(&mut self.wants_focus) {
            field.inner.request_focus();
        }
        keep_keys(ui, id);

        let all = matches(text, &self.wanted);
        if field.inner.changed() {
            self.current = all.iter().position(|found| found.start >= editor.cursor()).unwrap_or(0);
        }
        self.current += usize::from(goes_on) + if goes_back { all.len().saturating_sub(1) } else { 0 };
        self.current %= all.len().max(1);
        let current = all.get(self.current).cloned();
        if closes {
            self.is_open = false;
            editor.go_to(current.clone().unwrap_or(editor.cursor()..editor.cursor()));
        } else if goes_on || goes_back || field.inner.changed() {
            editor.reveal = current.as_ref().map(|found| found.start);
        }
        Found { all, current }
    }
}

#[test]
fn a_search_ignores_capitals_and_finds_nothing_for_nothing() {
    assert_eq!(matches("鳥 FD fd", "Fd"), [4..6, 7..9]);
    assert!(matches("fd", "").is_empty());
}
