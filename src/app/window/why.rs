//! The answer to `why`, under the world: the lines that ran, with their values.

use super::egui::text::{LayoutJob, TextFormat};
use super::egui::{self, Align, Context, Label, Layout, Margin, ScrollArea, TextStyle, Ui};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::board::Board;
use crate::live::draft::{Drafts, Place};
use crate::live::{Destination, Request};
use crate::simulation::{ExplainedLine, Explanation};

const ROW: f32 = 17.0;
/// A narrower panel, as beside the Rules pane, has no room for a column of values.
const NARROW: f32 = 420.0;

/// Reports the place of a line that was clicked.
pub(super) fn show(context: &Context, board: &Board, drafts: &Drafts, live: &Live) -> Option<Place> {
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
        let scroll = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).drag_to_scroll(false);
        // Each agent has its own place, so the answer for a new one begins at its top.
        scroll.id_salt(board.inspection.as_ref().map(|it| it.subject.to_string())).show(ui, |ui| {
            for (line, place) in explanation.lines.iter().zip(drafts.places(explanation)) {
                if show_line(ui, line, place) {
                    clicked = place;
                }
            }
            show_remark(ui, explanation);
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

/// Its number is the one that it now has in the Rules pane. Reports a click.
fn show_line(ui: &mut Ui, line: &ExplainedLine, place: Option<Place>) -> bool {
    let format = |color| TextFormat {
        line_height: Some(ROW),
        ..TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), color)
    };
    let number = place.map_or(String::new(), |place| place.line.to_string());
    let (indent, column) = if ui.available_width() < NARROW { (" ", 0) } else { ("  ", 36) };
    let code = format!("{}{}", indent.repeat(line.depth), line.code);
    let mut text = LayoutJob::default();
    text.append(&format!("{code:<column$}  "), 0.0, format(colors().text));
    text.append(&line.detail, 0.0, format(colors().link));
    let number = LayoutJob::single_section(format!("{number:>3}"), format(colors().quiet));
    let row = ui.horizontal_top(|ui| {
        ui.label(number);
        ui.add(Label::new(text).wrap().sense(egui::Sense::click()))
    });
    row.inner.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
