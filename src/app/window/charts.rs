//! A live chart, with its legend above it, and a histogram.

use egui_plot::{
    AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot, PlotPoints, PlotUi, Points, VLine,
};

use super::egui::{
    self, Align, Button, Color32, FontId, Label, Layout, Rect, RichText, Sense, TextStyle, Ui, UiBuilder,
    vec2,
};
use super::theme::{self, colors};
use crate::app::live::Live;
use crate::live::board::Widget;
use crate::live::chart::{Chart, Curve};
use crate::live::histogram::Histogram;
use crate::live::wording::{reading, short_number};
use crate::live::{Destination, Request};

const TITLE_ROOM: f32 = 16.0;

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

fn color(place: usize, curve: &Curve) -> Color32 {
    match curve.color {
        // A black pen would not show in the dark theme, nor a white one in the light.
        Some(rgb) if rgb.iter().all(|&part| part < 70) || rgb.iter().all(|&part| part > 200) => colors().text,
        Some([red, green, blue]) => Color32::from_rgb(red, green, blue),
        None => colors().series[place % colors().series.len()],
    }
}

/// An axis's number, as short as can be.
fn tick(value: f64) -> String {
    let rounded: f64 = format!("{value:.9e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e9).contains(&size) => format!("{rounded:e}"),
        size if size >= 1e6 && size % 1e5 == 0.0 => format!("{}M", rounded / 1e6),
        size if size >= 1e4 && size % 1e3 == 0.0 => format!("{}k", rounded / 1e3),
        _ => rounded.to_string(),
    }
}

/// Grid lines at 1, 2 or 5 times a power of ten: the closest that leave at most `most` gaps.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, most: f32) -> Vec<GridMark> {
    let least = (high - low) / f64::from(most.max(2.0));
    let power = libm::exp10(libm::log10(least).floor());
    let step_size = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least).unwrap_or(10.0) * power;
    let mark =
        |count: u32| GridMark { value: ((low / step_size).ceil() + f64::from(count)) * step_size, step_size };
    (0..most as u32 + 3).map(mark).filter(|mark| mark.value <= high).collect()
}

pub(super) fn is_chart(widget: &Widget) -> bool {
    matches!(widget, Widget::Chart(_) | Widget::Histogram { .. })
}

/// A large one fills its room, with larger type and thicker lines.
pub(super) fn show(ui: &mut Ui, widget: &Widget, is_large: bool, live: &Live) -> Option<Wish> {
    let scale = if is_large { 1.35 } else { 1.0 };
    let edge = (if is_large { 1.0 } else { 0.0 }, colors().rule);
    let shown = theme::well().stroke(edge).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        ui.spacing_mut().interact_size.y = 18.0;
        let small = FontId::proportional(theme::small().size * scale);
        ui.style_mut().text_styles.insert(TextStyle::Small, small);
        let mut wish = None;
        if let Widget::Chart(chart) = widget {
            wish = show_title(ui, &chart.title, scale, || Some((chart.csv(), chart.csv_remark())));
            show_curves(ui, chart, scale, live);
        } else if let Widget::Histogram { label, bars } = widget {
            wish = show_title(ui, label, scale, || Some((bars.as_ref().ok()?.csv(), "")));
            show_bars(ui, bars, scale);
        }
        wish
    });
    shown.inner
}

fn show_title(
    ui: &mut Ui,
    title: &str,
    scale: f32,
    csv: impl Fn() -> Option<(Vec<u8>, &'static str)>,
) -> Option<Wish> {
    let mut wish = None;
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
            wish = csv().map(|(csv, caveat)| Wish::Save(Table { label: title.into(), csv, caveat }));
        }
        let title = Label::new(RichText::new(title).size(15.0 * scale)).truncate();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
    });
    wish
}

/// An empty plot as wide as the panel, and where to show it.
fn axes(ui: &mut Ui, scale: f32) -> (Plot<'static>, Ui) {
    ui.add_space(4.0);
    let small = TextStyle::Small.resolve(ui.style());
    ui.style_mut().text_styles.insert(TextStyle::Body, small);
    ui.visuals_mut().override_text_color = Some(colors().quiet);
    let width = ui.available_width();
    let height =
        if scale > 1.0 { ui.available_height().max(20.0) } else { (width * 0.55).clamp(110.0, 260.0) };
    // Each axis keeps room for a title that it does not have, so the plot is let overhang its space.
    let (room, _) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    let room = Rect::from_min_max(
        room.min - vec2(TITLE_ROOM * scale, 0.0),
        room.max + vec2(0.0, TITLE_ROOM * scale),
    );
    let ui = ui.new_child(UiBuilder::new().max_rect(room));
    let axis = |hints: AxisHints<'static>, gap: &'static str| {
        vec![hints.label_spacing(0.0..=1.0).formatter(move |mark, _| tick(mark.value) + gap)]
    };
    let plot = Plot::new("plot")
        .height(room.height())
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_background(false)
        .grid_spacing(1.0..=6000.0)
        .x_grid_spacer(move |input| marks(input, width / (48.0 * scale * scale)))
        .y_grid_spacer(move |input| marks(input, height / (22.0 * scale * scale)))
        .custom_x_axes(axis(AxisHints::new_x(), ""))
        .custom_y_axes(axis(AxisHints::new_y(), " "));
    (plot, ui)
}

fn show_bars(ui: &mut Ui, bars: &Result<Histogram, String>, scale: f32) {
    let (plot, mut room) = axes(ui, scale);
    let Histogram { low, width, counts } = match bars {
        Ok(bars) => bars,
        Err(reason) => return drop(room.centered_and_justified(|ui| ui.label(reason))),
    };
    let bar = |(place, &count): (usize, &usize)| {
        Bar::new(low + (place as f64 + 0.5) * width, count as f64).width(0.9 * width).fill(colors().series[0])
    };
    let half = width / 2.0;
    let told = move |bar: &Bar, _: &BarChart| {
        let [from, to] = [bar.argument - half, bar.argument + half].map(short_number);
        format!("{} from {from} to {to}", bar.value)
    };
    let chart = BarChart::new(counts.iter().enumerate().map(bar).collect()).element_formatter(Box::new(told));
    plot.label_formatter(|_, _| String::new()).show(&mut room, |plot| plot.bar_chart(chart));
}

/// Its future is dimmed.
fn draw(plot: &mut PlotUi, curve: &Curve, color: Color32, present: f64, width: f32) {
    let split = curve.points.iter().position(|point| point[0] > present).unwrap_or(curve.points.len());
    if split < curve.points.len() {
        let future = PlotPoints::new(curve.points[split.saturating_sub(1)..].to_vec());
        plot.line(Line::new(future).name(&curve.name).color(color.gamma_multiply(0.3)).width(width));
        plot.vline(VLine::new(present).color(colors().warning).width(1.0));
    }
    let past = PlotPoints::new(curve.points[..split].to_vec());
    if split == 1 {
        plot.points(Points::new(past).color(color).radius(2.0));
    } else {
        plot.line(Line::new(past).name(&curve.name).color(color).width(width));
    }
}

fn show_key(ui: &mut Ui, text: String, color: Color32) {
    let text = ui.painter().layout_no_wrap(text, TextStyle::Small.resolve(ui.style()), colors().quiet);
    let (entry, _) = ui.allocate_exact_size(text.size() + vec2(19.0, 0.0), Sense::hover());
    ui.painter().circle_filled(entry.left_center() + vec2(4.0, 0.0), 4.0, color);
    ui.painter().galley(entry.min + vec2(13.0, 0.0), text, colors().quiet);
}

/// A click goes to that step, if the chart is one of steps.
fn show_curves(ui: &mut Ui, chart: &Chart, scale: f32, live: &Live) {
    let curves = || chart.curves.iter().enumerate().map(|(place, curve)| (curve, color(place, curve)));
    ui.horizontal_wrapped(|ui| curves().for_each(|(curve, color)| show_key(ui, curve.name.clone(), color)));
    let (plot, mut room) = axes(ui, scale);
    let mut plot = plot.show_x(false).show_y(false).allow_double_click_reset(false);
    plot = chart.x_range.into_iter().flatten().fold(plot, Plot::include_x);
    plot = chart.y_range.into_iter().flatten().fold(plot, Plot::include_y);
    let present = chart.step.map_or(f64::INFINITY, |step| step as f64);
    let shown = plot.show(&mut room, |plot| {
        curves().for_each(|(curve, color)| draw(plot, curve, color, present, 1.5 * scale));
        let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
        if chart.step.is_some() && plot.response().clicked() {
            live.send(Request::GoTo(Destination::Step(pointer.x.round() as u64)));
        }
        let (x, values) = chart.sample_near(pointer.x)?;
        plot.vline(VLine::new(x).color(colors().quiet).width(1.0));
        let values: Vec<_> =
            curves().zip(values).filter_map(|(curve, value)| Some((curve, value?))).collect();
        for &((_, color), y) in &values {
            plot.points(Points::new([x, y]).color(color).radius(3.5 * scale));
        }
        Some((x, values))
    });
    if let Some((x, values)) = shown.inner {
        egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), ui.id().with("sample"), |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(format!("{} {}", if chart.step.is_some() { "step" } else { "x" }, short_number(x)));
            for ((curve, color), y) in values {
                show_key(ui, format!("{}: {}", curve.name, reading(y)), color);
            }
        });
    }
}
