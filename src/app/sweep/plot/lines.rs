//! A measure against one varied name: means joined by lines, with their intervals.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::panel::{
    Area, Drawn, INK, LABEL, LEGEND_HEIGHT, LETTER, PANEL, Panel, TITLE, ascending, fitted, font, named,
    place, text,
};
use super::scale::Scale;
use crate::app::sweep::axis::Axis;
use crate::app::sweep::statistics::Estimate;
use crate::app::sweep::summary::estimates;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
/// Corners of markers, so that lines differ in black and white too.
const MARKERS: [&[(i32, i32)]; 4] = [
    &[(-8, -3), (-3, -8), (3, -8), (8, -3), (8, 3), (3, 8), (-3, 8), (-8, 3)],
    &[(0, -11), (10, 7), (-10, 7)],
    &[(-7, -7), (7, -7), (7, 7), (-7, 7)],
    &[(0, -11), (9, 0), (0, 11), (-9, 0)],
];
/// With more points than this, a band takes the place of the bars, and only a few get a marker.
const MOST_BARS: usize = 30;

fn color(line: usize) -> RGBColor {
    COLORS[line % COLORS.len()]
}

fn marker(line: usize, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
    let corners: Vec<_> = MARKERS[line % MARKERS.len()].iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    Polygon::new(corners, color(line).filled())
}

pub(super) fn draw(panel: &Panel, one_for_each: Option<usize>) -> Drawn {
    let axis = &panel.design.vary[panel.across];
    let ends = |estimate: Estimate| estimate.interval.unwrap_or([estimate.mean; 2]);
    let whole_share = panel.is_share().then_some([0.0, 1.0]);
    let y = Scale::round(estimates(panel.settings, panel.measure).map(ends).chain(whole_share).flatten())
        .padded(0.025);
    let left = y.label_width() + 76;
    let x = Scale::through(&ascending(axis), PANEL.0 as i32 - left - 64);
    let x_label = fitted(&axis.name, 36) + if x.is_logarithmic { " (log scale)" } else { "" };

    let mut chart = ChartBuilder::on(&panel.area)
        .margin(24)
        .margin_right(40)
        .x_label_area_size(96)
        .y_label_area_size(left)
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .bold_line_style(RGBColor(226, 226, 226).stroke_width(2))
        .axis_style(INK.stroke_width(2))
        .set_all_tick_mark_size(8)
        .label_style(font(LABEL, INK))
        .axis_desc_style(font(TITLE, INK))
        .x_desc(x_label)
        .y_desc(panel.label())
        .draw()?;

    let (left, top) = panel.area.get_base_pixel();
    let locate = |x: f64, y: f64| {
        let (x, y) = chart.backend_coord(&(x, y));
        (x - left, y - top)
    };
    let lines: Vec<_> = match one_for_each {
        Some(second) => panel.design.vary[second].levels().map(|level| Some((second, level))).collect(),
        None => vec![None],
    };
    for (line, condition) in lines.into_iter().enumerate() {
        let mut points: Vec<Point> = (panel.settings.iter())
            .filter(|setting| {
                condition.as_ref().is_none_or(|(second, level)| setting.levels[*second] == *level)
            })
            .filter_map(|setting| {
                let (x, estimate) = (place(&setting.levels[panel.across]), setting.estimates[panel.measure]?);
                Some(Point {
                    mean: locate(x, estimate.mean),
                    interval: ends(estimate).map(|end| locate(x, end)),
                })
            })
            .collect();
        points.sort_by_key(|point| point.mean.0);
        draw_line(&panel.area, line, &points, !axis.is_categorical())?;
    }
    Ok(())
}

/// An estimate's place on the panel.
struct Point {
    mean: (i32, i32),
    interval: [(i32, i32); 2],
}

fn draw_line(area: &Area, line: usize, points: &[Point], is_joined: bool) -> Drawn {
    if points.len() > MOST_BARS {
        let outline = points
            .iter()
            .map(|point| point.interval[0])
            .chain(points.iter().rev().map(|point| point.interval[1]));
        area.draw(&Polygon::new(outline.collect::<Vec<_>>(), color(line).mix(0.2).filled()))?;
        for point in points.iter().step_by(points.len() / 6) {
            area.draw(&marker(line, point.mean))?;
        }
    } else {
        for Point { mean, interval: [(x, low), (_, high)] } in points {
            if low != high {
                let bar =
                    [(x - 8, *low), (x + 8, *low), (*x, *low), (*x, *high), (x - 8, *high), (x + 8, *high)];
                area.draw(&PathElement::new(bar, color(line).stroke_width(3)))?;
            }
            area.draw(&marker(line, *mean))?;
        }
    }
    if is_joined {
        let means: Vec<_> = points.iter().map(|point| point.mean).collect();
        area.draw(&PathElement::new(means, color(line).stroke_width(4)))?;
    }
    Ok(())
}

/// The key to the lines, above all panels.
#[derive(Default)]
pub(super) struct Legend {
    entries: Vec<(String, (i32, i32))>,
}

impl Legend {
    pub fn new(axis: &Axis, width: u32) -> Legend {
        const LEFT: i32 = 140;
        let (mut x, mut y) = (LEFT, LEGEND_HEIGHT as i32 - 20);
        let mut entries = Vec::new();
        for level in axis.levels() {
            let label = format!("{} = {}", fitted(&axis.name, 24), named(&level));
            let length = 96 + label.chars().count() as i32 * LETTER;
            if x > LEFT && x + length > width as i32 {
                (x, y) = (LEFT, y + 40);
            }
            entries.push((label, (x, y)));
            x += length;
        }
        Legend { entries }
    }

    pub fn height(&self) -> u32 {
        self.entries.last().map_or(0, |(_, (_, y))| *y as u32 + 20)
    }

    pub fn draw(&self, page: &Area) -> Drawn {
        for (line, (label, (x, y))) in self.entries.iter().enumerate() {
            page.draw(&PathElement::new([(*x, *y), (x + 56, *y)], color(line).stroke_width(4)))?;
            page.draw(&marker(line, (x + 28, *y)))?;
            page.draw_text(label, &text(LABEL + 2, INK, HPos::Left), (x + 68, *y))?;
        }
        Ok(())
    }
}
