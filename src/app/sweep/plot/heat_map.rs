//! A measure against two varied names: a coloured cell for each setting.

use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::panel::{Area, Drawn, INK, LABEL, PANEL, Panel, TITLE, ascending, font, text};
use super::scale::{LETTER, Scale, fitted, place};
use crate::app::sweep::axis::Level;
use crate::app::sweep::statistics::Estimate;
use crate::app::sweep::summary::{Notation, estimates};

const TOP: i32 = 76;
const BOTTOM: i32 = 120;
const BAR_WIDTH: i32 = 28;
const INTERVAL: u32 = 22;

fn shade(share: f64) -> RGBColor {
    ViridisRGB::get_color(share)
}

/// Tells whether the cells had room for their intervals.
pub(super) fn draw(panel: &Panel, up: usize) -> Drawn<bool> {
    let (across_axis, up_axis) = (&panel.factors[panel.across], &panel.factors[up]);
    let (columns, rows) = (ascending(across_axis), ascending(up_axis));
    let means = estimates(panel.settings, panel.measure).map(|estimate| estimate.mean);
    let colors = Scale::tight(means.chain(panel.is_share().then_some([0.0, 1.0]).into_iter().flatten()));

    let height = PANEL.1 as i32 - TOP - BOTTOM;
    let y = Scale::cells(&rows, height, false);
    let (left, right) = (y.label_width() + 76, colors.label_width() + BAR_WIDTH + 64);
    let width = PANEL.0 as i32 - 24 - left - right;
    let mut chart = ChartBuilder::on(&panel.area)
        .margin(24)
        .margin_top(TOP)
        .margin_right(right)
        .x_label_area_size(BOTTOM - 24)
        .y_label_area_size(left)
        .build_cartesian_2d(Scale::cells(&columns, width, true), y)?;

    let notation = Notation::fitting(estimates(panel.settings, panel.measure));
    let write = |number: f64| notation.write(number).replace('-', "−");
    let spread = |estimate: Estimate| {
        let [low, high] = estimate.interval?;
        // A share's interval is lopsided.
        Some(if estimate.is_share {
            format!("{}–{}", write(low), write(high))
        } else {
            format!("± {}", write(high - estimate.mean))
        })
    };
    let widest = |texts: &mut dyn Iterator<Item = String>| {
        texts.map(|text| text.chars().count() as i32).max().unwrap_or(0)
    };
    let all = estimates(panel.settings, panel.measure);
    let (cell_width, cell_height) = (width / columns.len() as i32, height / rows.len() as i32);
    let shows_means =
        cell_height >= 32 && widest(&mut all.clone().map(|one| write(one.mean))) * LETTER + 4 <= cell_width;
    let shows_intervals =
        shows_means && cell_height >= 68 && widest(&mut all.filter_map(spread)) * 10 + 4 <= cell_width;

    let index =
        |levels: &[Level], level: &Level| levels.partition_point(|other| place(other) < place(level)) as f64;
    let (origin_x, origin_y) = panel.area.get_base_pixel();
    for setting in panel.settings {
        let Some(estimate) = setting.estimates[panel.measure] else { continue };
        let (column, row) =
            (index(&columns, &setting.levels[panel.across]), index(&rows, &setting.levels[up]));
        let share = colors.share(estimate.mean);
        let corners = [(column - 0.5, row + 0.5), (column + 0.5, row - 0.5)];
        chart.draw_series([Rectangle::new(corners, shade(share).filled())])?;
        if shows_means {
            let (x, y) = chart.backend_coord(&(column, row));
            let (x, y, ink) = (x - origin_x, y - origin_y, if share < 0.55 { WHITE } else { INK });
            let interval = spread(estimate).filter(|_| shows_intervals);
            let lift = if interval.is_some() { 13 } else { 0 };
            panel.area.draw_text(
                &write(estimate.mean),
                &text(LABEL - 2, ink, HPos::Center),
                (x, y - lift),
            )?;
            if let Some(interval) = interval {
                panel.area.draw_text(&interval, &text(INTERVAL, ink, HPos::Center), (x, y + 15))?;
            }
        }
    }
    chart
        .configure_mesh()
        .disable_mesh()
        .axis_style(INK.stroke_width(2))
        .set_all_tick_mark_size(8)
        .label_style(font(LABEL, INK))
        .axis_desc_style(font(TITLE, INK))
        .x_desc(fitted(&across_axis.name, 36))
        .y_desc(fitted(&up_axis.name, 30))
        .draw()?;
    panel.area.draw_text(
        &panel.label(),
        &text(TITLE, INK, HPos::Center),
        (24 + left + width / 2, TOP / 2 + 4),
    )?;
    draw_color_bar(&panel.area, &colors, PANEL.0 as i32 - right + 24, height)?;
    Ok(shows_intervals)
}

fn draw_color_bar(area: &Area, colors: &Scale, x: i32, height: i32) -> Drawn {
    const SLICES: i32 = 64;
    let bottom = TOP + height;
    for slice in 0..SLICES {
        let [low, high] = [slice, slice + 1].map(|edge| bottom - edge * height / SLICES);
        let color = shade(f64::from(slice) / f64::from(SLICES - 1));
        area.draw(&Rectangle::new([(x, high), (x + BAR_WIDTH, low)], color.filled()))?;
    }
    for (tick, label) in &colors.ticks {
        let y = colors.map(tick, (bottom, TOP));
        area.draw(&PathElement::new([(x + BAR_WIDTH, y), (x + BAR_WIDTH + 8, y)], INK.stroke_width(2)))?;
        area.draw_text(label, &text(LABEL, INK, HPos::Left), (x + BAR_WIDTH + 14, y))?;
    }
    Ok(())
}
