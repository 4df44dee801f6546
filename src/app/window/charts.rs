//! Paints a chart, with its title and legend above it.

use super::egui::{
    self, Align, Align2, Button, Color32, FontId, Label, Layout, Painter, Pos2, Rect, RichText, Sense, Shape,
    TextStyle, Ui, pos2, vec2,
};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::chart::{ChartView, PenView, Readout, SIDE, Style};
use crate::live::{Destination, Request};

pub(super) enum Wish {
    /// To enlarge it, or to put it back.
    Resize,
    Save(Table),
}

pub(super) struct Table {
    pub label: String,
    pub csv: Vec<u8>,
    /// It follows the word that the file was saved.
    pub caveat: &'static str,
}

fn color(pen: &PenView) -> Color32 {
    let [red, green, blue] = pen.colors[usize::from(!theme::is_light())];
    Color32::from_rgb(red, green, blue)
}

/// A large one fills its room, with larger type and thicker lines.
pub(super) fn show(ui: &mut Ui, chart: &ChartView, is_large: bool, live: &Live) -> Option<Wish> {
    let scale = if is_large { 1.35 } else { 1.0 };
    let edge = (if is_large { 1.0 } else { 0.0 }, colors().rule);
    let shown = theme::well().stroke(edge).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        ui.spacing_mut().interact_size.y = 18.0;
        let small = FontId::proportional(theme::small().size * scale);
        ui.style_mut().text_styles.insert(TextStyle::Small, small);
        let wish = show_title(ui, chart, scale);
        if chart.pens.iter().any(|pen| !pen.name.is_empty()) {
            ui.horizontal_wrapped(|ui| chart.pens.iter().for_each(|pen| show_key(ui, pen, "")));
        }
        if let Some(failure) = &chart.failure {
            ui.add(Label::new(RichText::new(failure).small().color(colors().warning)).wrap());
        }
        show_plot(ui, chart, scale, live);
        wish
    });
    shown.inner
}

fn show_title(ui: &mut Ui, chart: &ChartView, scale: f32) -> Option<Wish> {
    let (data, mut wish) = (&chart.data, None);
    let row = vec2(ui.available_width(), 20.0 * scale);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        let mut is_clicked = |sign: &str, purpose: &str| {
            ui.add(Button::new(theme::quiet(sign).size(14.0 * scale))).on_hover_text(purpose).clicked()
        };
        if if scale > 1.0 { is_clicked("×", "Close (Esc)") } else { is_clicked("⛶", "Enlarge") } {
            wish = Some(Wish::Resize);
        }
        if is_clicked("csv", "Save its data as a CSV file") {
            let table = Table { label: data.title.clone(), csv: data.csv(), caveat: data.csv_remark() };
            wish = Some(Wish::Save(table));
        }
        let title = Label::new(RichText::new(&data.title).size(15.0 * scale)).truncate();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
    });
    wish
}

fn show_key(ui: &mut Ui, pen: &PenView, value: &str) {
    if pen.name.is_empty() {
        return;
    }
    let text = if value.is_empty() { pen.name.clone() } else { format!("{}: {value}", pen.name) };
    let text = ui.painter().layout_no_wrap(text, TextStyle::Small.resolve(ui.style()), colors().quiet);
    let (entry, _) = ui.allocate_exact_size(text.size() + vec2(19.0, 0.0), Sense::hover());
    ui.painter().circle_filled(entry.left_center() + vec2(4.0, 0.0), 4.0, color(pen));
    ui.painter().galley(entry.min + vec2(13.0, 0.0), text, colors().quiet);
}

/// Where a place of the chart's square is on the screen.
fn at(plot: Rect, place: [i32; 2]) -> Pos2 {
    plot.lerp_inside(place.map(|part| part as f32 / SIDE as f32).into())
}

/// A click goes to that step, if the chart is one of steps.
fn show_plot(ui: &mut Ui, chart: &ChartView, scale: f32, live: &Live) {
    let width = ui.available_width();
    let height =
        if scale > 1.0 { ui.available_height().max(20.0) } else { (width * 0.55).clamp(110.0, 260.0) };
    let (room, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    if !ui.is_rect_visible(room) {
        return;
    }
    let plot = paint_axes(ui.painter(), chart, room, &FontId::proportional(12.0 * scale));
    let painter = ui.painter_at(plot.expand(3.0 * scale));
    chart.pens.iter().for_each(|pen| paint_pen(&painter, pen, plot, chart.ground, scale));
    if let Some(future) = chart.future {
        let x = at(plot, [future, 0]).x;
        painter.rect_filled(room.with_min_x(x), 0.0, colors().well.gamma_multiply(0.7));
        painter.vline(x, plot.y_range(), (1.0, colors().warning));
    }
    let Some(pointer) = response.hover_pos() else { return };
    let share = f64::from((pointer.x - plot.left()) / plot.width());
    if let Some(step) = chart.step_at(share).filter(|_| response.clicked()) {
        live.send(Request::GoTo(Destination::Step(step)));
    }
    let Some(Readout { at: place, text, values }) = chart.readout(share) else { return };
    painter.vline(at(plot, [place, 0]).x, plot.y_range(), (1.0, colors().quiet));
    egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), ui.id().with("sample"), |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.add(Label::new(text).extend());
        let pens = chart.pens.iter().zip(values).filter(|(_, value)| !value.is_empty());
        pens.for_each(|(pen, value)| show_key(ui, pen, &value));
    });
}

/// Reports the room that they leave for the pens.
fn paint_axes(painter: &Painter, chart: &ChartView, room: Rect, font: &FontId) -> Rect {
    let write = |at, anchor, text: &str| painter.text(at, anchor, text, font.clone(), colors().quiet);
    let width = |(_, text): &(i32, String)| {
        painter.layout_no_wrap(text.clone(), font.clone(), colors().quiet).size().x
    };
    let line = font.size + 3.0;
    let [foot, head] = [&chart.x, &chart.y].map(|axis| if axis.label.is_empty() { 0.0 } else { line });
    let left = chart.y.ticks.iter().map(width).fold(0.0, f32::max) + 6.0;
    let right = chart.x.ticks.last().map_or(0.0, width) / 2.0;
    let plot = Rect::from_min_max(
        room.min + vec2(left, head + line / 2.0),
        room.max - vec2(right, foot + line + 3.0),
    );
    for (place, text) in &chart.y.ticks {
        let y = at(plot, [0, *place]).y;
        painter.hline(plot.x_range(), y, (1.0, colors().rule));
        write(pos2(plot.left() - 6.0, y), Align2::RIGHT_CENTER, text);
    }
    for (place, text) in &chart.x.ticks {
        let x = at(plot, [*place, 0]).x;
        painter.vline(x, plot.top()..=plot.bottom() + 3.0, (1.0, colors().rule));
        write(pos2(x, plot.bottom() + 4.0), Align2::CENTER_TOP, text);
    }
    write(room.min, Align2::LEFT_TOP, &chart.y.label);
    write(pos2(plot.center().x, room.bottom()), Align2::CENTER_BOTTOM, &chart.x.label);
    plot
}

fn paint_pen(painter: &Painter, pen: &PenView, plot: Rect, ground: i32, scale: f32) {
    let points = pen.points.iter().map(|&place| at(plot, place));
    match pen.style {
        Style::Line => {
            // Separate strokes have no mitred corners, which would overshoot at every sharp peak.
            let points: Vec<_> = points.collect();
            let stroke = |ends: &[Pos2]| Shape::line_segment([ends[0], ends[1]], (1.5 * scale, color(pen)));
            painter.extend(points.windows(2).map(stroke));
        }
        Style::Points => {
            painter.extend(points.map(|point| Shape::circle_filled(point, 2.0 * scale, color(pen))))
        }
        Style::Bars { width } => {
            let (width, ground) = ((width / SIDE) as f32 * plot.width(), at(plot, [0, ground]).y);
            let bar = |top: Pos2| {
                Rect::from_two_pos(top + vec2(0.05 * width, 0.0), pos2(top.x + 0.95 * width, ground))
            };
            painter.extend(points.map(|top| Shape::rect_filled(bar(top), 0.0, color(pen))));
        }
    }
}
