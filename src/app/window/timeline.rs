//! The strip under the world, along which the run can be dragged back and forth.

use super::egui::{self, Align, Button, Context, Layout, Margin, Slider, Ui, vec2};
use super::theme;
use crate::app::live::Live;
use crate::live::board::Board;
use crate::live::{Destination, Request};

#[derive(Default)]
pub(super) struct Timeline {
    /// A moment that the board does not show yet, with its request's number.
    asked: Option<(u64, u64)>,
}

impl Timeline {
    pub(super) fn show(&mut self, context: &Context, board: &Board, live: &Live) {
        let frame = theme::panel().inner_margin(Margin::symmetric(12, 6));
        egui::TopBottomPanel::bottom("timeline").frame(frame).show(context, |ui| {
            ui.horizontal(|ui| self.show_strip(ui, board, live));
        });
    }

    fn show_strip(&mut self, ui: &mut Ui, board: &Board, live: &Live) {
        let timeline = board.timeline;
        self.asked.take_if(|(number, _)| *number <= board.answered);
        let shown = self.asked.map_or(timeline.present, |(_, moment)| moment);
        let button = |sign: &str| Button::new(sign).min_size(vec2(34.0, 24.0));

        let back = ui.add_enabled(shown > timeline.first, button("⏮"));
        if back.on_hover_text("Go back one step (F9)").clicked() {
            live.send(Request::GoTo(Destination::Back(1)));
        }
        ui.label(theme::quiet(timeline.ticks[0].to_string()).small());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let latest = ui.add_enabled(shown < timeline.last, button("Latest"));
            if latest.on_hover_text("Go to the end of the timeline (End)").clicked() {
                live.send(Request::GoTo(Destination::LATEST));
            }
            // The rail keeps its length while the number grows.
            let size = vec2(52.0, 24.0);
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                ui.label(theme::quiet(timeline.ticks[1].to_string()).small());
            });
            ui.spacing_mut().slider_width = ui.available_width().max(20.0);
            let mut moment = shown;
            let rail = Slider::new(&mut moment, timeline.first..=timeline.last).smart_aim(false);
            let rail = ui.add_enabled(timeline.first < timeline.last, theme::rail(rail));
            if moment != shown && rail.changed() {
                self.asked = Some((live.send(Request::GoTo(Destination::Moment(moment))), moment));
            }
        });
    }
}
