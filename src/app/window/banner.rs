//! What must not be missed: an error, or code that does not come back.

use std::time::Duration;

use super::egui::{self, Align, Align2, Context, Label, Layout, Rect, RichText, ScrollArea, vec2};
use super::report;
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::Request;
use crate::live::board::{Alert, Cause};

/// A round that lasts longer is worth a word.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);

/// It takes its room from the world, so that it never hides the turtle that it speaks of.
/// Reports whether the user wants to see its place. `is_told` means that the Rules pane shows the file's mistakes.
pub(super) fn show_alert(
    context: &Context,
    alert: &Alert,
    has_place: bool,
    is_told: bool,
    live: &Live,
) -> bool {
    let is_told = is_told && matches!(alert.cause, Cause::Reload(_) | Cause::Opening);
    let mut is_wanted = false;
    let height = context.available_rect().height() * 0.45;
    let panel = egui::TopBottomPanel::bottom("alert").frame(theme::panel().fill(colors().alert));
    panel.min_height(0.0).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("×").on_hover_text("Dismiss (Esc)").clicked() {
                    live.send(Request::DismissAlert);
                }
                is_wanted =
                    has_place && !is_told && ui.button("Show").on_hover_text("In the Rules pane").clicked();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(alert.headline()).size(17.0)).wrap());
                });
            });
        });
        if !is_told {
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                alert.error.diagnostics().iter().for_each(|diagnostic| report::show(ui, diagnostic, 15.0));
            });
        }
    });
    is_wanted
}

/// A way back for someone who does not know the key, while the pointer moves. Reports whether it was taken.
pub(super) fn offer_panels(context: &Context) -> bool {
    let area = egui::Area::new("panels".into()).fixed_pos([12.0, 8.0]);
    context.input(|input| input.pointer.time_since_last_movement()) < PATIENCE.as_secs_f32()
        && area.show(context, |ui| ui.button("Show the panels (F4)").clicked()).inner
}

pub(super) fn show_if_busy(context: &Context, world: Rect, is_saving: bool, live: &Live) {
    let busy_for = live.busy_for();
    if busy_for < PATIENCE {
        return;
    }
    let area = egui::Area::new("busy".into()).pivot(Align2::CENTER_TOP);
    area.fixed_pos(world.center_top() + vec2(0.0, 20.0)).show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add(egui::Spinner::new().size(18.0));
                let waiting = if is_saving { "\nSaving waits for it" } else { "" };
                let told = format!("The program has been busy for {} s{waiting}", busy_for.as_secs());
                ui.add(Label::new(told).extend());
                if ui.button("Stop it").clicked() {
                    live.send(Request::StopAll);
                }
            });
        });
    });
}
