//! What the program prints, and the command line under it.

use super::egui::text::{CCursor, CCursorRange};
use super::egui::{
    self, Align, Context, Id, Key, Label, Layout, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2,
};
use super::report;
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::transcript::{Entry, Kind, Transcript};
use crate::live::{Request, typing};

/// Tab lists this many of the words that it found.
const MOST_OFFERED: usize = 30;

const LINE: &str = "line";

#[derive(Default)]
pub(super) struct Console {
    transcript: Transcript,
    line: String,
    history: Vec<String>,
    /// How many lines back in the history the line came from.
    recalled: usize,
    /// The heights of the transcript and of the line's text, when they were last shown.
    heights: [f32; 2],
    pub wants_focus: bool,
}

impl Console {
    /// The height of a rule above it.
    pub(super) const RULE: f32 = 13.0;

    pub(super) fn follow(&mut self, live: &Live) {
        live.update(&mut self.transcript);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.transcript.entries.is_empty()
    }

    pub(super) fn has_focus(&self, context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(Id::new(LINE)))
    }

    pub(super) fn line_height(&self) -> f32 {
        self.heights[1].max(15.0) + 22.0
    }

    /// What it needs, if the transcript gets no more than `most`.
    pub(super) fn height_within(&self, most: f32) -> f32 {
        self.line_height()
            + if self.is_empty() { 0.0 } else { Self::RULE + self.heights[0].max(15.0).min(most) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, live: &Live) {
        let entry = egui::TopBottomPanel::bottom("command line").frame(egui::Frame::new());
        entry
            .show_separator_line(false)
            .exact_height(self.line_height())
            .show_inside(ui, |ui| self.show_line(ui, live));
        if ui.available_height() > 10.0 {
            self.show_transcript(ui, live);
        }
    }

    pub(super) fn show_line(&mut self, ui: &mut Ui, live: &Live) {
        ui.add_space(8.0);
        let scroll = ScrollArea::vertical().id_salt(LINE).min_scrolled_height(0.0).stick_to_bottom(true);
        scroll.show(ui, |ui| self.show_field(ui, live));
    }

    fn show_transcript(&mut self, ui: &mut Ui, live: &Live) {
        let pane = ui.available_rect_before_wrap();
        let scroll = ScrollArea::vertical().id_salt("transcript").auto_shrink(false).min_scrolled_height(0.0);
        let shown = scroll.stick_to_bottom(true).drag_to_scroll(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if self.transcript.entries.is_empty() {
                let welcome = "What the program prints shows here.\nClick a turtle to look inside it, and to ask it why.";
                ui.label(theme::quiet(welcome).small());
            }
            for entry in &self.transcript.entries {
                let text = match entry {
                    Entry::Line(Kind::Typed, line) => {
                        RichText::new(line.as_str()).monospace().color(colors().link)
                    }
                    Entry::Line(Kind::Printed, line) => RichText::new(line.as_str()).monospace(),
                    Entry::Line(Kind::Note, line) => theme::quiet(line.as_str()).small(),
                    Entry::Error(diagnostic) => {
                        report::show(ui, diagnostic, 14.0);
                        ui.add_space(4.0);
                        continue;
                    }
                };
                ui.add(Label::new(text).wrap().selectable(true));
            }
        });
        self.heights[0] = shown.content_size.y;
        if !self.is_empty() && ui.rect_contains_pointer(pane) {
            let corner = egui::UiBuilder::new().max_rect(pane.shrink2(vec2(12.0, 0.0)));
            let mut corner = ui.new_child(corner.layout(Layout::right_to_left(Align::Min)));
            if corner.button(RichText::new("Clear").small()).clicked() {
                live.clear_transcript();
            }
        }
    }

    fn show_field(&mut self, ui: &mut Ui, live: &Live) {
        let id = Id::new(LINE);
        if self.has_focus(ui.ctx()) && self.take_keys(ui, live) {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let edit =
            TextEdit::multiline(&mut self.line).id(id).code_editor().desired_rows(1).margin(vec2(8.0, 6.0));
        let output =
            edit.desired_width(f32::INFINITY).hint_text(theme::quiet("Type a command, or help")).show(ui);
        self.heights[1] = output.galley.size().y.min(ui.ctx().screen_rect().height() * 0.55);
        if std::mem::take(&mut self.wants_focus) {
            output.response.request_focus();
        }
        let awaited = typing::awaited(&self.line).filter(|_| self.line.ends_with('\n')).map(String::from);
        if let Some(hint) = typing::hint(&self.line, &live.vocabulary()).or(awaited) {
            let end = output.galley_pos + output.galley.pos_from_cursor(&output.galley.end()).min.to_vec2();
            let font = egui::TextStyle::Monospace.resolve(ui.style());
            ui.painter().text(end, egui::Align2::LEFT_TOP, hint, font, colors().quiet.gamma_multiply(0.7));
        }
    }

    /// Takes the keys that mean more here than in a text field. Reports whether the line was replaced.
    fn take_keys(&mut self, ui: &Ui, live: &Live) -> bool {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let is_recallable = !self.line.contains('\n') || self.recalled() == Some(&self.line);
        if !typing::goes_on(&self.line) && pressed(Key::Enter) {
            let line = std::mem::take(&mut self.line);
            if !line.trim().is_empty() {
                self.history.retain(|old| *old != line);
                self.history.push(line.clone());
                live.send(Request::Line(line, None));
            }
            self.recalled = 0;
        } else if pressed(Key::Tab) {
            self.complete(live);
        } else if is_recallable && self.recalled < self.history.len() && pressed(Key::ArrowUp) {
            self.recall(self.recalled + 1);
        } else if is_recallable && self.recalled > 0 && pressed(Key::ArrowDown) {
            self.recall(self.recalled - 1);
        } else {
            return false;
        }
        true
    }

    fn recalled(&self) -> Option<&String> {
        self.history.get(self.history.len() - self.recalled)
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back;
        self.line = self.recalled().cloned().unwrap_or_default();
    }

    /// Adds what all the possible words share; if that is nothing, lists them.
    fn complete(&mut self, live: &Live) {
        let (start, words) = typing::completions(&self.line, &live.vocabulary());
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        let shared: String =
            first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
        if shared.len() > self.line.len() - start {
            self.line.replace_range(start.., &shared);
        } else if words.len() > 1 {
            let more = if words.len() > MOST_OFFERED { "  …" } else { "" };
            live.remark(Ok(words[..words.len().min(MOST_OFFERED)].join("  ") + more));
        }
    }
}
