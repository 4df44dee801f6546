//! The summary as an SVG figure, with a panel for each measure.

mod factor;
mod heat_map;
mod lines;
mod panel;
mod scale;
mod series;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Level;
use super::design::Design;
use super::statistics::Tally;
use super::store::Store;
use super::summary::{SettingSummary, estimates};
use crate::Error;
use crate::limits::{SWEEP_PLOT_LINES, SWEEP_PLOT_SETTINGS};
use factor::{Factor, are_crossed, factors, is_each_distinct};
use lines::Style;
use panel::{Drawn, GREY, PANEL, Panel, text};
use scale::fitted;
use series::Series;

/// Plotters rounds to whole units, so the figure is drawn this many times too large.
const FINENESS: u32 = 2;
const CAPTION_LINE: u32 = 36;
/// The most rows that a panel has room to name.
const MOST_ROWS: u64 = 18;
const STEP: &str = "step";

/// A figure's layout.
pub(crate) struct Plot {
    /// The first runs across, except in a scatter.
    factors: Vec<Factor>,
    kind: Kind,
    /// Places among the design's labels.
    measures: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A line for each level of the second factor, if there is one.
    Lines,
    HeatMap,
    /// A line for each level of the one factor, from rows that are so many steps apart.
    TimeSeries {
        every: u64,
    },
    /// A row for each level of the one factor.
    Rows,
    /// A panel for each factor.
    Scatter,
}

/// Chooses the figure that suits a design.
fn layout(design: &Design, against: Option<&str>, lines: bool) -> Result<(Vec<Factor>, Kind), String> {
    let settings = design.settings();
    let has_few_rows = design.plan.as_ref().is_some_and(|plan| plan.rows.len() as u64 <= MOST_ROWS);
    let mut factors = factors(design, has_few_rows && against.is_none_or(|name| name == STEP));
    match (design.every, against) {
        (Some(every), None | Some(STEP)) if settings <= SWEEP_PLOT_LINES && !(lines && against.is_none()) => {
            if !is_each_distinct(&factors, settings) {
                let numbers = (1..=settings).map(|number| Level::Number(number as f64));
                factors.push(Factor::new("setting", numbers));
            }
            return Ok((vec![Factor::combined(&factors, settings)], Kind::TimeSeries { every }));
        }
        (Some(_), Some(STEP)) => {
            return Err(format!(
                "--plot draws at most {SWEEP_PLOT_LINES} lines against the step, not {settings}"
            ));
        }
        (None, Some(STEP)) => {
            return Err("--plot-against step needs a sweep that is made with --every".into());
        }
        _ => {}
    }
    factors.sort_by_key(Factor::is_categorical);
    if let Some(name) = against {
        let Some(place) = factors.iter().position(|factor| factor.name.eq_ignore_ascii_case(name)) else {
            let names = factors.iter().map(|factor| &*factor.name).chain(design.every.map(|_| STEP));
            return Err(format!(
                "--plot-against {name}: what varies is {}",
                names.collect::<Vec<_>>().join(", ")
            ));
        };
        factors[..=place].rotate_right(1);
    }
    let is_grid = are_crossed(&factors, settings);
    let kind = match &factors[..] {
        [only] if is_grid && only.name.is_empty() => Kind::Rows,
        [_] if is_grid => Kind::Lines,
        [across, second] if is_grid && (lines || across.is_categorical() || second.is_categorical()) => {
            if second.levels.len() as u64 > SWEEP_PLOT_LINES {
                return Err(format!(
                    "--lines draws at most {SWEEP_PLOT_LINES} lines, one for each value of the second varied name"
                ));
            }
            Kind::Lines
        }
        [_, _] if is_grid => Kind::HeatMap,
        [_, ..] if against.is_some() => {
            factors.truncate(1);
            Kind::Scatter
        }
        [_, ..] if design.plan.is_some() && settings <= MOST_ROWS && is_each_distinct(&factors, settings) => {
            factors = vec![Factor::combined(&factors, settings)];
            Kind::Rows
        }
        [_, ..] if design.plan.is_some() => Kind::Scatter,
        _ => return Err(format!("--plot needs --every, or one or two varied names, not {}", factors.len())),
    };
    Ok((factors, kind))
}

impl Plot {
    /// Lays out a figure of the measures named in `only`, or of all, or says why the design has none.
    pub fn new(design: &Design, only: &[String], against: Option<&str>, lines: bool) -> Result<Plot, String> {
        if design.settings() > SWEEP_PLOT_SETTINGS as u64 {
            return Err(format!(
                "--plot draws at most {SWEEP_PLOT_SETTINGS} settings, not {}",
                design.settings()
            ));
        }
        let (factors, kind) = layout(design, against, lines)?;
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
        Ok(Plot { factors, kind, measures })
    }

    /// The SVG, or `None` if no measure gave a number. `ends` are the summaries of the runs' last rows.
    pub(super) fn draw(&self, store: &Store, ends: &[SettingSummary]) -> Result<Option<String>, Error> {
        let Kind::TimeSeries { every } = self.kind else {
            let point = |SettingSummary { number, estimates, .. }: &SettingSummary| {
                let levels = self.factors.iter().map(|factor| factor.level(*number).clone()).collect();
                SettingSummary { number: *number, levels, estimates: estimates.clone() }
            };
            return self.draw_points(
                &store.design,
                &self.factors,
                &ends.iter().map(point).collect::<Vec<_>>(),
                None,
            );
        };
        let Series { steps, tallies, has_short_runs } = Series::read(store, every)?;
        let steps = || steps.iter().map(|&step| Level::Number(step as f64));
        let mut points = Vec::new();
        for (number, line) in (0..).zip(&tallies) {
            points.extend(steps().zip(line).map(|(step, tallies)| SettingSummary {
                number,
                levels: vec![step, self.factors[0].level(number).clone()],
                estimates: tallies.iter().map(Tally::estimate).collect(),
            }));
        }
        let factors = [Factor::new(STEP, steps()), self.factors[0].clone()];
        let remark = has_short_runs.then_some("A run that has ended keeps its last values.");
        self.draw_points(&store.design, &factors, &points, remark)
    }

    fn draw_points(
        &self,
        design: &Design,
        factors: &[Factor],
        settings: &[SettingSummary],
        remark: Option<&str>,
    ) -> Result<Option<String>, Error> {
        let mut measures = self.measures.clone();
        measures.retain(|&measure| estimates(settings, measure).next().is_some());
        let each = if self.kind == Kind::Scatter { factors.len() } else { 1 };
        let shown: Vec<_> =
            measures.iter().flat_map(|&measure| (0..each).map(move |across| (measure, across))).collect();
        let columns = match shown.len() {
            0 => return Ok(None),
            _ if (2..=4).contains(&each) => each,
            1 => 1,
            2..=4 => 2,
            _ => 3,
        };
        let grid = (shown.len().div_ceil(columns), columns);
        let has_lines = matches!(self.kind, Kind::Lines | Kind::TimeSeries { .. });
        let second = factors.get(1).filter(|second| has_lines && second.levels.len() > 1);
        let (width, panels_height) = (PANEL.0 * columns as u32, PANEL.1 * grid.0 as u32);
        let legend = second.map(|factor| lines::Legend::new(factor, width)).unwrap_or_default();
        let height = legend.height() + panels_height + 16 + CAPTION_LINE * (2 + u32::from(remark.is_some()));

        let mut svg = String::new();
        let mut draw = || -> Drawn {
            let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
            page.fill(&WHITE)?;
            legend.draw(&page)?;
            let (panels, foot) = page.margin(legend.height(), 0, 0, 0).split_vertically(panels_height);
            let mut has_intervals = self.kind != Kind::HeatMap;
            for (panel, &(measure, across)) in panels.split_evenly(grid).iter().zip(&shown) {
                let panel = Panel { area: panel.clone(), design, factors, settings, measure, across };
                match self.kind {
                    Kind::Lines => lines::draw(&panel, second.map(|_| 1), Style::Means)?,
                    Kind::TimeSeries { .. } => lines::draw(&panel, second.map(|_| 1), Style::TimeSeries)?,
                    Kind::Scatter => lines::draw(&panel, None, Style::Scatter)?,
                    Kind::Rows => lines::draw_rows(&panel)?,
                    Kind::HeatMap => has_intervals |= heat_map::draw(&panel, 1)?,
                }
            }
            let caption = [
                Some(method(settings, &measures, has_intervals)),
                remark.map(String::from),
                Some(origin(design)),
            ];
            for (line, y) in caption.into_iter().flatten().zip((22..).step_by(CAPTION_LINE as usize)) {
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
fn method(settings: &[SettingSummary], measures: &[usize], has_intervals: bool) -> String {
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
