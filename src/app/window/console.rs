//! What the program prints, and the command line under it.

use super::egui::text::{CCursor, CCursorRange};
use super::egui::{
    self, Align, Event, Id, Key, Label, Layout, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2,
};
use super::{report, theme};
use crate::app::live::Live;
use crate::live::transcript::{Entry, Kind, Transcript};
use crate::live::{Request, typing};

/// Tab lists this many of the words that it found.
const MOST_OFFERED: usize = 30;

#[derive(Default)]
pub(super) struct Console {
    transcript: Transcript,
    line: String,
    history: Vec<String>,
    /// How many lines back in the history the line came from.
    recalled: usize,
    /// Keys that came too fast for one frame.
    put_off: Vec<Event>,
    pub wants_focus: bool,
}

impl Console {
    pub(super) fn show(&mut self, ui: &mut Ui, live: &Live) {
        live.update(&mut self.transcript);
        let rows = self.line.split('\n').count().min(6) as f32;
        let entry = egui::TopBottomPanel::bottom("command line").frame(egui::Frame::new());
        let entry = entry.show_separator_line(false).exact_height(rows * 15.0 + 22.0);
        entry.show_inside(ui, |ui| {
            ui.add_space(8.0);
            ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| self.show_line(ui, live));
        });
        self.show_transcript(ui, live);
    }

    fn show_transcript(&self, ui: &mut Ui, live: &Live) {
        let pane = ui.available_rect_before_wrap();
        let scroll = ScrollArea::vertical().id_salt("transcript").auto_shrink(false).min_scrolled_height(0.0);
        scroll.stick_to_bottom(true).drag_to_scroll(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if self.transcript.entries.is_empty() {
                let welcome = "What the program prints shows here.\nClick a turtle to look inside it, and to ask it why.";
                ui.label(theme::quiet(welcome).small());
            }
            for entry in &self.transcript.entries {
                let text = match entry {
                    Entry::Line(Kind::Typed, line) => {
                        RichText::new(line.as_str()).monospace().color(theme::LINK)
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
        if !self.transcript.entries.is_empty() && ui.rect_contains_pointer(pane) {
            let corner = egui::UiBuilder::new().max_rect(pane.shrink2(vec2(12.0, 0.0)));
            let mut corner = ui.new_child(corner.layout(Layout::right_to_left(Align::Min)));
            if corner.button(RichText::new("Clear").small()).clicked() {
                live.clear_transcript();
            }
        }
    }

    fn show_line(&mut self, ui: &mut Ui, live: &Live) {
        let id = Id::new("line");
        if !ui.memory(|memory| memory.has_focus(id)) {
            self.put_off.clear();
        } else if self.take_keys(ui, live) {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let edit =
            TextEdit::multiline(&mut self.line).id(id).code_editor().desired_rows(1).margin(vec2(8.0, 6.0));
        let output =
            edit.desired_width(f32::INFINITY).hint_text(theme::quiet("Type a command, or help")).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            output.response.request_focus();
        }
        if let Some(hint) = typing::hint(&self.line, &live.vocabulary()) {
            let end = output.galley_pos + output.galley.pos_from_cursor(&output.galley.end()).min.to_vec2();
            let font = egui::TextStyle::Monospace.resolve(ui.style());
            ui.painter().text(end, egui::Align2::LEFT_TOP, hint, font, theme::QUIET.gamma_multiply(0.7));
        }
    }

    /// Takes the keys that mean more here than in a text field. Reports whether the line was replaced.
    fn take_keys(&mut self, ui: &Ui, live: &Live) -> bool {
        // Each gets a frame to itself, so that it acts on what was typed before it and on nothing after.
        ui.input_mut(|input| {
            input.events.splice(..0, self.put_off.drain(..));
            let is_ours = |event: &Event| {
                matches!(
                    event,
                    Event::Key {
                        key: Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown,
                        pressed: true,
                        ..
                    }
                )
            };
            if let Some(place) = input.events.iter().position(is_ours) {
                self.put_off = input.events.split_off(place.max(1));
            }
        });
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
