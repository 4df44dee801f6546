//! A measure against one factor: means with their intervals, as lines, bands or a scatter.

use plotters::chart::MeshStyle;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::factor::Factor;
use super::panel::{
    Area, Drawn, INK, LABEL, LEGEND_HEIGHT, PANEL, Panel, TITLE, ascending, ends, font, text,
};
use super::scale::{LETTER, Scale, fitted, place};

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
const GRID: RGBColor = RGBColor(226, 226, 226);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Means,
    /// Always a band, however few the points.
    TimeSeries,
    /// Points that other factors move too, so that a line through them would mean nothing.
    Scatter,
}

fn color(line: usize) -> RGBColor {
    COLORS[line % COLORS.len()]
}

fn marker(line: usize, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
    let corners: Vec<_> = MARKERS[line % MARKERS.len()].iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    Polygon::new(corners, color(line).filled())
}

type Mesh<'chart, 'area, 'svg, Y> = MeshStyle<'chart, 'area, Scale, Y, SVGBackend<'svg>>;

fn styled<'mesh, 'chart, 'area, 'svg, Y: Ranged>(
    mesh: &'mesh mut Mesh<'chart, 'area, 'svg, Y>,
) -> &'mesh mut Mesh<'chart, 'area, 'svg, Y> {
    mesh.bold_line_style(GRID.stroke_width(2))
        .axis_style(INK.stroke_width(2))
        .set_all_tick_mark_size(8)
        .label_style(font(LABEL, INK))
        .axis_desc_style(font(TITLE, INK))
}

pub(super) fn draw(panel: &Panel, one_for_each: Option<usize>, style: Style) -> Drawn {
    let axis = &panel.factors[panel.across];
    let y = panel.scale();
    let left = y.label_width() + 76;
    let x = Scale::through(&ascending(axis), PANEL.0 as i32 - left - 64);
    let x_label = fitted(&axis.name, 36) + if x.is_logarithmic { " (log scale)" } else { "" };

    let mut chart = ChartBuilder::on(&panel.area)
        .margin(24)
        .margin_right(40)
        .x_label_area_size(96)
        .y_label_area_size(left)
        .build_cartesian_2d(x, y)?;
    styled(&mut chart.configure_mesh()).disable_x_mesh().x_desc(x_label).y_desc(panel.label()).draw()?;

    let (left, top) = panel.area.get_base_pixel();
    let locate = |x: f64, y: f64| {
        let (x, y) = chart.backend_coord(&(x, y));
        (x - left, y - top)
    };
    let lines: Vec<_> = match one_for_each {
        Some(second) => panel.factors[second].levels.iter().map(|level| Some((second, level))).collect(),
        None => vec![None],
    };
    for (line, condition) in lines.into_iter().enumerate() {
        let mut points: Vec<Point> = (panel.settings.iter())
            .filter(|setting| {
                condition.as_ref().is_none_or(|(second, level)| setting.levels[*second] == **level)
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
        let is_banded = style == Style::TimeSeries || points.len() > MOST_BARS;
        if style == Style::Scatter {
            draw_scatter(&panel.area, &points)?;
        } else if is_banded && points.len() > 1 && !axis.is_categorical() {
            draw_band(&panel.area, line, &points, one_for_each.is_some() || style == Style::Means)?;
        } else {
            draw_bars(&panel.area, line, &points)?;
        }
        if style != Style::Scatter && !axis.is_categorical() {
            let means: Vec<_> = points.iter().map(|point| point.mean).collect();
            panel.area.draw(&PathElement::new(means, color(line).stroke_width(4)))?;
        }
    }
    Ok(())
}

/// A row for each level, from the top, so that long names have room.
pub(super) fn draw_rows(panel: &Panel) -> Drawn {
    let names: Vec<String> =
        panel.factors[panel.across].levels.iter().map(|level| fitted(&level.to_string(), 36)).collect();
    let longest = names.iter().map(|name| name.chars().count() as i32).max().unwrap_or(0);
    let left = 32 + longest * LETTER;
    let mut chart = ChartBuilder::on(&panel.area)
        .margin(24)
        .margin_left(24 + left)
        .margin_right(40)
        .x_label_area_size(96)
        .build_cartesian_2d(
            panel.scale().thinned(PANEL.0 as i32 - left - 64, true),
            names.len() as f64 - 0.5..-0.5,
        )?;
    styled(&mut chart.configure_mesh()).disable_y_mesh().x_desc(panel.label()).draw()?;
    let (origin_x, origin_y) = panel.area.get_base_pixel();
    let locate = |value: f64, row: f64| {
        let (x, y) = chart.backend_coord(&(value, row));
        (x - origin_x, y - origin_y)
    };
    for setting in panel.settings {
        let row = place(&setting.levels[panel.across]);
        panel.area.draw_text(
            &names[row as usize],
            &text(LABEL, INK, HPos::Right),
            (8 + left, locate(0.0, row).1),
        )?;
        let Some(estimate) = setting.estimates[panel.measure] else { continue };
        let [(low, y), (high, _)] = ends(estimate).map(|end| locate(end, row));
        if low != high {
            let bar = [(low, y - 8), (low, y + 8), (low, y), (high, y), (high, y - 8), (high, y + 8)];
            panel.area.draw(&PathElement::new(bar, color(0).stroke_width(3)))?;
        }
        panel.area.draw(&marker(0, locate(estimate.mean, row)))?;
    }
    Ok(())
}

/// An estimate's place on the panel.
struct Point {
    mean: (i32, i32),
    interval: [(i32, i32); 2],
}

fn draw_band(area: &Area, line: usize, points: &[Point], has_markers: bool) -> Drawn {
    let outline = points
        .iter()
        .map(|point| point.interval[0])
        .chain(points.iter().rev().map(|point| point.interval[1]));
    area.draw(&Polygon::new(outline.collect::<Vec<_>>(), color(line).mix(0.2).filled()))?;
    let mut marked = points.iter().step_by((points.len() / 6).max(1)).filter(|_| has_markers);
    marked.try_for_each(|point| area.draw(&marker(line, point.mean)))
}

fn draw_bars(area: &Area, line: usize, points: &[Point]) -> Drawn {
    for Point { mean, interval: [(x, low), (_, high)] } in points {
        if low != high {
            let bar = [(x - 8, *low), (x + 8, *low), (*x, *low), (*x, *high), (x - 8, *high), (x + 8, *high)];
            area.draw(&PathElement::new(bar, color(line).stroke_width(3)))?;
        }
        area.draw(&marker(line, *mean))?;
    }
    Ok(())
}

fn draw_scatter(area: &Area, points: &[Point]) -> Drawn {
    let radius = if points.len() > 500 { 4 } else { 7 };
    for Point { mean, interval } in points {
        if interval[0] != interval[1] {
            area.draw(&PathElement::new(*interval, color(0).mix(0.3).stroke_width(2)))?;
        }
        area.draw(&Circle::new(*mean, radius, color(0).mix(0.6).filled()))?;
    }
    Ok(())
}

/// The key to the lines, above all panels.
#[derive(Default)]
pub(super) struct Legend {
    entries: Vec<(String, (i32, i32))>,
}

impl Legend {
    pub fn new(factor: &Factor, width: u32) -> Legend {
        const LEFT: i32 = 140;
        let (mut x, mut y) = (LEFT, LEGEND_HEIGHT as i32 - 20);
        let mut entries = Vec::new();
        for level in &factor.levels {
            let label = fitted(&factor.label(level), 52);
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
