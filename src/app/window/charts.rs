//! A live chart, with its legend above it, and a histogram.

use egui_plot::{
    AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot, PlotPoints, PlotUi, Points, VLine,
};

use super::egui::{Color32, Label, Rect, Sense, Ui, UiBuilder, vec2};
use super::theme;
use crate::app::live::Live;
use crate::live::chart::{Chart, Curve};
use crate::live::histogram::Histogram;
use crate::live::wording::short_number;
use crate::live::{Destination, Request};

const TITLE_ROOM: f32 = 16.0;

fn color(place: usize, curve: &Curve) -> Color32 {
    match curve.color {
        // A black pen, as on StarLogo's white plot, would not show here.
        Some(rgb) if rgb.iter().all(|&part| part < 70) => theme::TEXT,
        Some([red, green, blue]) => Color32::from_rgb(red, green, blue),
        None => theme::SERIES[place % theme::SERIES.len()],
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

fn titled(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    theme::well().show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.add(Label::new(title).truncate());
        content(ui);
    });
}

/// An empty plot as wide as the panel, and where to show it.
fn axes(ui: &mut Ui) -> (Plot<'static>, Ui) {
    ui.add_space(4.0);
    ui.style_mut().text_styles.insert(super::egui::TextStyle::Body, theme::small());
    ui.visuals_mut().override_text_color = Some(theme::QUIET);
    let width = ui.available_width();
    let height = (width * 0.55).clamp(110.0, 260.0);
    // Each axis keeps room for a title that it does not have, so the plot is let overhang its space.
    let (room, _) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    let room = Rect::from_min_max(room.min - vec2(TITLE_ROOM, 0.0), room.max + vec2(0.0, TITLE_ROOM));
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
        .x_grid_spacer(move |input| marks(input, width / 48.0))
        .y_grid_spacer(move |input| marks(input, height / 22.0))
        .custom_x_axes(axis(AxisHints::new_x(), ""))
        .custom_y_axes(axis(AxisHints::new_y(), " "));
    (plot, ui)
}

pub(super) fn show_histogram(ui: &mut Ui, title: &str, bars: &Result<Histogram, String>) {
    titled(ui, title, |ui| {
        let (plot, mut room) = axes(ui);
        let Histogram { low, width, counts } = match bars {
            Ok(bars) => bars,
            Err(reason) => return drop(room.centered_and_justified(|ui| ui.label(reason))),
        };
        let bar = |(place, &count): (usize, &usize)| {
            Bar::new(low + (place as f64 + 0.5) * width, count as f64)
                .width(0.9 * width)
                .fill(theme::SERIES[0])
        };
        let half = width / 2.0;
        let told = move |bar: &Bar, _: &BarChart| {
            let [from, to] = [bar.argument - half, bar.argument + half].map(short_number);
            format!("{} from {from} to {to}", bar.value)
        };
        let chart =
            BarChart::new(counts.iter().enumerate().map(bar).collect()).element_formatter(Box::new(told));
        plot.label_formatter(|_, _| String::new()).show(&mut room, |plot| plot.bar_chart(chart));
    });
}

/// Its future is dimmed.
fn draw(plot: &mut PlotUi, curve: &Curve, color: Color32, present: f64) {
    let split = curve.points.iter().position(|point| point[0] > present).unwrap_or(curve.points.len());
    if split < curve.points.len() {
        let future = PlotPoints::new(curve.points[split.saturating_sub(1)..].to_vec());
        plot.line(Line::new(future).name(&curve.name).color(color.gamma_multiply(0.3)).width(1.5));
        plot.vline(VLine::new(present).color(theme::CHOSEN).width(1.0));
    }
    let past = PlotPoints::new(curve.points[..split].to_vec());
    if split == 1 {
        plot.points(Points::new(past).color(color).radius(2.0));
    } else {
        plot.line(Line::new(past).name(&curve.name).color(color).width(1.5));
    }
}

/// A click goes to that step, if the chart is one of steps.
pub(super) fn show(ui: &mut Ui, chart: &Chart, live: &Live) {
    titled(ui, &chart.title, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (place, curve) in chart.curves.iter().enumerate() {
                let name = ui.painter().layout_no_wrap(curve.name.clone(), theme::small(), theme::QUIET);
                let (entry, _) = ui.allocate_exact_size(name.size() + vec2(19.0, 0.0), Sense::hover());
                ui.painter().circle_filled(entry.left_center() + vec2(4.0, 0.0), 4.0, color(place, curve));
                ui.painter().galley(entry.min + vec2(13.0, 0.0), name, theme::QUIET);
            }
        });
        let (plot, mut room) = axes(ui);
        let mut plot = plot.label_formatter(|name, point| {
            format!("{name}\n{} at {}", short_number(point.y), short_number(point.x))
        });
        plot = chart.x_range.into_iter().flatten().fold(plot, Plot::include_x);
        plot = chart.y_range.into_iter().flatten().fold(plot, Plot::include_y);
        plot.show(&mut room, |plot| {
            for (place, curve) in chart.curves.iter().enumerate() {
                draw(plot, curve, color(place, curve), chart.step.map_or(f64::INFINITY, |step| step as f64));
            }
            if let Some(point) = plot.pointer_coordinate()
                && chart.step.is_some()
                && plot.response().clicked()
            {
                live.send(Request::GoTo(Destination::Step(point.x.round() as u64)));
            }
        });
    });
}
