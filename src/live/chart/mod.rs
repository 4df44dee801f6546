//! A chart as data: pens with points, and two axes. It does not tell where the points came from.
//!
//! `view.rs` lays a chart out, and the window and the page only paint that.

mod colors;
pub(crate) mod histogram;
mod plot;
#[cfg(test)]
mod tests;
mod view;

#[cfg(test)]
pub(crate) use view::AxisView;
pub(crate) use view::{ChartView, PenView, Readout, SIDE};

use crate::data::spelled_cell;
use crate::scene::Rgb;
use crate::simulation::{Samples, Series};
use crate::value::Value;

const THINNED: &str = ". It has only the lowest and highest sample of each stretch; \
                       `starling run --csv` writes every step of a monitor";

#[derive(Default)]
pub(crate) struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub pens: Vec<Pen>,
    /// The present, where x counts steps. What lies beyond it is a future that was gone back from.
    pub step: Option<u64>,
    /// Why some or all of its points are missing.
    pub failure: Option<String>,
}

#[derive(Default)]
pub(crate) struct Axis {
    /// May be empty.
    pub label: String,
    /// The axis shows at least this, and grows to round numbers that hold the points.
    pub range: Option<[f64; 2]>,
    /// Whether it shows just its range, and cuts off what lies beyond.
    pub is_fixed: bool,
    /// Whether it counts whole things, even where a bar's edges lie between them.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Style {
    Line,
    /// Each bar reaches from its point's x to the right, and from zero to its y.
    Bars {
        width: f64,
    },
    Points,
}

pub(crate) struct Pen {
    pub name: String,
    /// None takes the next of the usual colours.
    pub color: Option<Rgb>,
    pub style: Style,
    /// Those that are drawn.
    pub points: Vec<[f64; 2]>,
    /// Every sample, or None once some are lost.
    all: Option<Samples>,
}

impl Pen {
    /// A long line is drawn by the lowest and highest point of each stretch. Bars and points are all drawn.
    pub(crate) fn new(
        name: String,
        color: Option<Rgb>,
        style: Style,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Pen {
        if style == Style::Line {
            return Pen::of_series(name, color, &points.into_iter().collect());
        }
        let points: Vec<_> = points.into_iter().collect();
        Pen { name, color, style, all: Some(points.iter().copied().collect()), points }
    }

    pub(crate) fn of_series(name: String, color: Option<Rgb>, series: &Series) -> Pen {
        Pen { name, color, style: Style::Line, points: series.points(), all: series.all.clone() }
    }

    fn samples(&self) -> Samples {
        self.all.clone().unwrap_or_else(|| self.points.iter().copied().collect())
    }
}

impl Chart {
    fn x_name(&self) -> &str {
        match self.x.label.as_str() {
            "" if self.step.is_some() => "step",
            "" => "x",
            label => label,
        }
    }

    /// What follows the news that its table was saved, which is nothing unless that lacks some samples.
    pub(crate) fn csv_remark(&self) -> &'static str {
        if self.pens.iter().any(|pen| pen.all.is_none()) { THINNED } else { "" }
    }

    /// A column for each pen, and a row for each step. Where x counts no steps, each point has a row.
    pub(crate) fn csv(&self) -> Vec<u8> {
        if let [Pen { name, style: Style::Bars { width }, points, .. }] = &self.pens[..] {
            let rows = points.iter().map(|&[x, y]| [x, x + width, y].map(Some).into());
            return csv(["from", "to", if name.is_empty() { "count" } else { name }], rows);
        }
        let mut points: Vec<_> = (0..)
            .zip(&self.pens)
            .flat_map(|(column, pen)| pen.samples().into_iter().map(move |point| (column, point)))
            .collect();
        if self.step.is_some() {
            points.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
        }
        let rows = points.chunk_by(|a, b| self.step.is_some() && a.1[0] == b.1[0]).map(|row| {
            let mut cells = vec![None; self.pens.len() + 1];
            cells[0] = Some(row[0].1[0]);
            row.iter().for_each(|&(column, [_, y]): &(usize, _)| cells[column + 1] = Some(y));
            cells
        });
        csv([self.x_name()].into_iter().chain(self.pens.iter().map(|pen| pen.name.as_str())), rows)
    }
}

fn csv<'a>(
    heads: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<Option<f64>>>,
) -> Vec<u8> {
    let heads = heads.into_iter().map(|head| spelled_cell(&head.into()).into_owned()).collect();
    let cell = |number: Option<f64>| number.map_or(String::new(), |number| Value::from(number).to_string());
    let mut table = csv::Writer::from_writer(Vec::new());
    for row in
        std::iter::once::<Vec<String>>(heads).chain(rows.map(|row| row.into_iter().map(cell).collect()))
    {
        table.write_record(row).expect("the rows are equally long");
    }
    table.into_inner().expect("memory takes any bytes")
}
