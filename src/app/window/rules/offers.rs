//! The list of words that could finish the one being typed.

use std::ops::Range;

use crate::advice::Document;
use crate::advice::document::Completion;
use crate::app::window::egui::text::{LayoutJob, TextFormat};
use crate::app::window::egui::{self, Align2, Context, Label, Rect, Sense, vec2};
use crate::app::window::theme::{self, colors};

const ROWS: usize = 7;
const ROW: f32 = 20.0;
const WIDTH: f32 = 330.0;

pub(super) struct Offers {
    /// The bytes that a choice replaces.
    pub range: Range<usize>,
    words: Vec<Completion>,
    chosen: usize,
    /// Until then Enter begins a new line, as it would without the list.
    pub was_moved: bool,
    /// Where it was last shown.
    pub place: Rect,
}

impl Offers {
    /// None if there is nothing to add.
    pub(super) fn at(document: &Document, at: usize) -> Option<Offers> {
        let (range, words) = document.completions(at);
        let has_news = words.iter().any(|each| each.word != document.text()[range.clone()]);
        has_news.then_some(Offers { range, words, chosen: 0, was_moved: false, place: Rect::NOTHING })
    }

    pub(super) fn word(&self) -> &str {
        &self.words[self.chosen].word
    }

    pub(super) fn step(&mut self, is_down: bool) {
        self.chosen = (self.chosen + if is_down { 1 } else { self.words.len() - 1 }) % self.words.len();
        self.was_moved = true;
    }

    /// Under the word, or over it where there is no room. Reports whether one was pressed.
    pub(super) fn show(&mut self, context: &Context, word: Rect, document: &Document) -> bool {
        let is_below = word.bottom() + ROW * ROWS as f32 + 70.0 < context.screen_rect().bottom();
        let (pivot, corner) = if is_below {
            (Align2::LEFT_TOP, word.left_bottom())
        } else {
            (Align2::LEFT_BOTTOM, word.left_top())
        };
        let area = egui::Area::new("offers".into()).order(egui::Order::Foreground).fade_in(false);
        let mut is_pressed = false;
        let shown = area.pivot(pivot).fixed_pos(corner - vec2(11.0, 0.0)).show(context, |ui| {
            theme::card().inner_margin(4).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 0.0;
                let first = self.chosen.saturating_sub(ROWS - 2).min(self.words.len().saturating_sub(ROWS));
                for (place, Completion { word, role, inputs }) in
                    self.words.iter().enumerate().skip(first).take(ROWS)
                {
                    let (row, response) = ui.allocate_exact_size(vec2(WIDTH, ROW), Sense::click());
                    if response.is_pointer_button_down_on() || response.clicked() {
                        (self.chosen, is_pressed) = (place, true);
                    }
                    if place == self.chosen || response.hovered() {
                        ui.painter().rect_filled(row, 4.0, colors().raised);
                    }
                    let mut text = LayoutJob::default();
                    text.append(word, 0.0, TextFormat::simple(theme::code(), colors().of(*role)));
                    text.append(inputs, 8.0, TextFormat::simple(theme::code(), colors().quiet));
                    let text = ui.painter().layout_job(text);
                    ui.painter_at(row).galley(row.min + vec2(6.0, 2.5), text, colors().text);
                }
                if let Some(help) = document.help(self.word()) {
                    let mut text = theme::prose(&help.explanation, 13.0, colors().quiet);
                    text.wrap =
                        egui::text::TextWrapping { max_width: WIDTH - 12.0, max_rows: 4, ..text.wrap };
                    let text = ui.painter().layout_job(text);
                    ui.separator();
                    egui::Frame::new().inner_margin(6).show(ui, |ui| ui.add(Label::new(text)));
                }
            });
        });
        self.place = shown.response.rect;
        is_pressed
    }
}
