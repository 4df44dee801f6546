//! What must not be missed, laid over the world: an error, or code that does not come back.

use std::time::Duration;

use super::egui::{self, Align, Align2, Context, Label, Layout, Rect, RichText, ScrollArea, Ui, vec2};
use super::theme;
use crate::live::board::{Board, Cause, Trouble};
use crate::live::{Live, Request};

/// A round that lasts longer is worth a word.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn show(context: &Context, stage: Rect, board: &Board, live: &Live) {
    if let Some(trouble) = &board.trouble {
        let area = egui::Area::new("trouble".into()).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(stage.center_bottom() - vec2(0.0, 16.0)).show(context, |ui| {
            theme::card().stroke((1.5, theme::FAULT)).show(ui, |ui| {
                ui.set_width((stage.width() - 60.0).clamp(200.0, 860.0));
                show_trouble(ui, trouble, stage.height() * 0.4, live);
            });
        });
    }
    let busy_for = live.busy_for();
    if busy_for > PATIENCE {
        let area = egui::Area::new("busy".into()).pivot(Align2::CENTER_TOP);
        area.fixed_pos(stage.center_top() + vec2(0.0, 20.0)).show(context, |ui| {
            theme::card().show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.add(egui::Spinner::new().size(18.0));
                    ui.add(
                        Label::new(format!("The program has been busy for {} s", busy_for.as_secs()))
                            .extend(),
                    );
                    if ui.button("Stop it").clicked() {
                        live.send(Request::StopAll);
                    }
                });
            });
        });
    }
}

fn show_trouble(ui: &mut Ui, trouble: &Trouble, height: f32, live: &Live) {
    let headline = match trouble.cause {
        Cause::Reload(_) => "The file has a mistake, so the old rules go on",
        Cause::Run { .. } => "An error has paused the run",
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("×").on_hover_text("Dismiss (Esc)").clicked() {
                live.send(Request::DismissTrouble);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(headline).size(16.0)).truncate());
            });
        });
    });
    ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let width = ui.clip_rect().width() - 12.0;
        for line in trouble.report.trim_end().lines() {
            let after_margin = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
            let source = after_margin.strip_prefix('|');
            let color = match source {
                Some(_) if !line.trim_start().starts_with('|') => theme::TEXT,
                Some(marks) if marks.contains('^') => theme::FAULT,
                None if line.starts_with("error") => theme::FAULT,
                _ => theme::QUIET,
            };
            // A line of source must stay straight, for the marks under it to point at the right place.
            let text = RichText::new(line).monospace().color(color);
            ui.set_max_width(width);
            ui.add(
                if source.is_some() { Label::new(text).extend() } else { Label::new(text).wrap() }
                    .selectable(true),
            );
        }
    });
}
