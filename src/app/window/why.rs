//! The answer to `why`, under the world: the lines that ran, with their values.

use super::egui::text::{LayoutJob, TextFormat};
use super::egui::{self, Align, Context, Label, Layout, Margin, ScrollArea, TextStyle, Ui, vec2};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::diagnostic::Location;
use crate::live::board::Board;
use crate::live::{Destination, Request};
use crate::simulation::{ExplainedLine, Explanation};

const ROW: f32 = 17.0;
/// A narrower panel, as beside the Rules pane, has room only for the values.
const NARROW: f32 = 420.0;

/// Reports the place of a line that was clicked.
pub(super) fn show<'a>(context: &Context, board: &'a Board, live: &Live) -> Option<&'a Location> {
    let explanation = board.explanation.as_ref()?;
    let room = context.available_rect().height();
    let frame = theme::panel().inner_margin(Margin::symmetric(12, 6));
    if explanation.lines.is_empty() {
        egui::TopBottomPanel::bottom("why not").frame(frame).show(context, |ui| {
            ui.horizontal(|ui| show_title(ui, explanation, board, live));
            show_remark(ui, explanation);
        });
        return None;
    }
    let mut clicked = None;
    let panel = egui::TopBottomPanel::bottom("why").frame(frame);
    let panel = panel.resizable(true).default_height(room * 0.38).height_range(70.0..=(room * 0.7).max(70.0));
    panel.show(context, |ui| {
        ui.horizontal(|ui| show_title(ui, explanation, board, live));
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        let rows = explanation.lines.len() + usize::from(explanation.remark.is_some());
        let scroll = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).drag_to_scroll(false);
        scroll.show_rows(ui, ROW, rows, |ui, shown| {
            for row in shown {
                match explanation.lines.get(row) {
                    Some(line) => clicked = clicked.or(show_line(ui, line).then_some(&line.location)),
                    None => show_remark(ui, explanation),
                }
            }
        });
    });
    clicked
}

fn show_remark(ui: &mut Ui, explanation: &Explanation) {
    if let Some(remark) = &explanation.remark {
        ui.label(theme::quiet(remark).small());
    }
}

fn show_title(ui: &mut Ui, explanation: &Explanation, board: &Board, live: &Live) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.button("×").on_hover_text("Close").clicked() {
            live.send(Request::CloseWhy);
        }
        if explanation.moment != board.timeline.present && ui.button("Go to that step").clicked() {
            live.send(Request::GoTo(Destination::Moment(explanation.moment)));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(&explanation.title).truncate())
        });
    });
}

/// Only the number of the line is shown, and what does not fit is in the tooltip. Reports a click.
fn show_line(ui: &mut Ui, line: &ExplainedLine) -> bool {
    let format = |color| TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), color);
    let number = line.place.rsplit(':').next().unwrap_or_default();
    let code = format!("{}{}", "  ".repeat(line.depth), line.code);
    let mut text = LayoutJob::default();
    text.append(&format!("{number:>3}  "), 0.0, format(colors().quiet));
    if line.detail.is_empty() {
        text.append(&code, 0.0, format(colors().text));
    } else if ui.available_width() >= NARROW {
        text.append(&format!("{code:<36}  "), 0.0, format(colors().text));
    }
    text.append(&line.detail, 0.0, format(colors().link));
    let size = vec2(ui.available_width(), ROW);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_height(ROW);
        let label = ui.add(Label::new(text).truncate().sense(egui::Sense::click()));
        label.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(&line.place).clicked()
    })
    .inner
}
