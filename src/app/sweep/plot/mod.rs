//! The summary as an SVG figure, with a panel for each measure.

mod heat_map;
mod lines;
mod panel;
mod scale;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::design::Design;
use super::summary::{Setting, estimates};
use crate::Error;
use crate::limits::{SWEEP_PLOT_LINES, SWEEP_PLOT_SETTINGS};
use panel::{Drawn, GREY, PANEL, Panel, fitted, text};

/// Plotters rounds to whole units, so the figure is drawn this many times too large.
const FINENESS: u32 = 2;
const CAPTION_HEIGHT: u32 = 88;

/// A figure's layout. Its numbers are places in the design's varied names and labels.
pub(crate) struct Plot {
    across: usize,
    kind: Kind,
    measures: Vec<usize>,
}

enum Kind {
    Lines { one_for_each: Option<usize> },
    HeatMap { up: usize },
}

impl Plot {
    /// Lays out a figure of the measures named in `only`, or of all, or says why the design has none.
    pub fn new(design: &Design, only: &[String], lines: bool) -> Result<Plot, String> {
        if design.plan.is_some() {
            return Err(
                "--plot draws over the names of --vary, and the rows of --design lie on no axis".to_owned()
            );
        }
        let mut varied: Vec<usize> =
            (0..design.vary.len()).filter(|&axis| design.vary[axis].count() > 1).collect();
        varied.sort_by_key(|&axis| design.vary[axis].is_categorical());
        let (across, kind) = match varied[..] {
            [across] => (across, Kind::Lines { one_for_each: None }),
            [across, second] if lines || design.vary[second].is_categorical() => {
                if design.vary[second].count() > SWEEP_PLOT_LINES {
                    return Err(format!(
                        "--lines draws at most {SWEEP_PLOT_LINES} lines, one for each value of the second --vary"
                    ));
                }
                (across, Kind::Lines { one_for_each: Some(second) })
            }
            [across, up] => (across, Kind::HeatMap { up }),
            _ => return Err(format!("--plot needs one or two varied names, not {}", varied.len())),
        };
        if design.settings() > SWEEP_PLOT_SETTINGS as u64 {
            return Err(format!(
                "--plot draws at most {SWEEP_PLOT_SETTINGS} settings, not {}",
                design.settings()
            ));
        }
        let labels = design.labels();
        if labels.is_empty() {
            return Err("--plot has nothing to draw: the program has no monitor, and there is no --measure"
                .to_owned());
        }
        let place = |label: &String| {
            let place = labels.iter().position(|known| known == label);
            place.ok_or_else(|| format!("--plot-only {label}: the measures are {}", labels.join(", ")))
        };
        let measures = if only.is_empty() {
            (0..labels.len()).collect()
        } else {
            only.iter().map(place).collect::<Result<_, _>>()?
        };
        Ok(Plot { across, kind, measures })
    }

    /// The SVG, or `None` if no measure gave a number.
    pub(super) fn draw(&self, design: &Design, settings: &[Setting]) -> Result<Option<String>, Error> {
        let mut measures = self.measures.clone();
        measures.retain(|&measure| estimates(settings, measure).next().is_some());
        let columns = match measures.len() {
            0 => return Ok(None),
            1 => 1,
            2..=4 => 2,
            _ => 3,
        };
        let grid = (measures.len().div_ceil(columns), columns);
        let legend = match self.kind {
            Kind::Lines { one_for_each: Some(axis) } => {
                lines::Legend::new(&design.vary[axis], PANEL.0 * columns as u32)
            }
            _ => lines::Legend::default(),
        };
        let (width, panels_height) = (PANEL.0 * columns as u32, PANEL.1 * grid.0 as u32);
        let height = legend.height() + panels_height + CAPTION_HEIGHT;

        let mut svg = String::new();
        let mut draw = || -> Drawn {
            let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
            page.fill(&WHITE)?;
            legend.draw(&page)?;
            let (panels, foot) = page.margin(legend.height(), 0, 0, 0).split_vertically(panels_height);
            let mut has_intervals = matches!(self.kind, Kind::Lines { .. });
            for (panel, &measure) in panels.split_evenly(grid).iter().zip(&measures) {
                let panel = Panel { area: panel.clone(), design, settings, measure, across: self.across };
                match self.kind {
                    Kind::Lines { one_for_each } => lines::draw(&panel, one_for_each)?,
                    Kind::HeatMap { up } => has_intervals |= heat_map::draw(&panel, up)?,
                }
            }
            for (line, y) in [(method(settings, &measures, has_intervals), 22), (origin(design), 58)] {
                foot.draw_text(&fitted(&line, 92 * columns), &text(26, GREY, HPos::Left), (24, y))?;
            }
            page.present()
        };
        draw().map_err(|error| Error::plain(format!("cannot draw the plot: {error}")))?;
        let size = |shrink: u32| format!(r#"width="{}" height="{}""#, width / shrink, height / shrink);
        // Smoothed edges would leave pale seams between the cells of a heat map.
        let svg = svg.replace("<rect ", r#"<rect shape-rendering="crispEdges" "#);
        Ok(Some(svg.replacen(&size(1), &size(FINENESS), 1)))
    }
}

/// The caption's line on what is drawn.
fn method(settings: &[Setting], measures: &[usize], has_intervals: bool) -> String {
    let counts =
        measures.iter().flat_map(|&measure| estimates(settings, measure)).map(|estimate| estimate.count);
    let intervals = if has_intervals { ", with 95 % confidence intervals" } else { "" };
    match counts.fold((u64::MAX, 0), |(least, most), count| (least.min(count), most.max(count))) {
        (_, 1) => "One run a setting.".to_owned(),
        (least, most) if least == most => format!("Means of {most} runs a setting{intervals}."),
        (least, most) => format!("Means of {least} to {most} runs a setting{intervals}."),
    }
}

/// The caption's line on what it was made from.
fn origin(design: &Design) -> String {
    let mut parts = vec![design.file_names().join(" + ")];
    let single =
        design.vary.iter().filter(|axis| axis.count() == 1).map(|axis| (axis.name.clone(), axis.level(0)));
    parts.extend(design.set.iter().cloned().chain(single).map(|(name, level)| format!("{name} = {level}")));
    parts.extend(design.world.map(|(width, height)| format!("world {width} × {height}")));
    parts.extend(design.until.as_ref().map(|code| format!("until {}", fitted(code, 30))));
    parts.extend(design.steps.map(|steps| format!("step limit {steps}")));
    format!("{}, seed {}.", parts.join(", "), design.seed)
}
