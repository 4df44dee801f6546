//! A chart as the window shows it.

use crate::data::spelled_cell;
use crate::scene::Rgb;
use crate::simulation::{Samples, Series};
use crate::value::Value;
use crate::world::plot::Plot;

const THINNED: &str = ". It has only the lowest and highest sample of each stretch; \
                       `starling run --csv` writes every step of a monitor";

pub(crate) struct Chart {
    pub title: String,
    /// What the axes show at the least.
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    pub curves: Vec<Curve>,
    /// The present, where x counts steps. What lies beyond it is a future that was gone back from.
    pub step: Option<u64>,
}

pub(crate) struct Curve {
    pub name: String,
    /// None leaves the choice to the window.
    pub color: Option<Rgb>,
    /// Those that are drawn.
    pub points: Vec<[f64; 2]>,
    all: Option<Samples>,
}

impl Curve {
    pub(super) fn new(name: String, color: Option<Rgb>, series: &Series) -> Curve {
        Curve { name, color, points: series.points(), all: series.all.clone() }
    }

    fn samples(&self) -> Samples {
        self.all.clone().unwrap_or_else(|| self.points.iter().copied().collect())
    }
}

impl Chart {
    /// What follows the news that its table was saved, which is nothing unless that lacks some samples.
    pub(crate) fn csv_remark(&self) -> &'static str {
        if self.curves.iter().any(|curve| curve.all.is_none()) { THINNED } else { "" }
    }

    /// The sample that is nearest to an x, as its own x and the value of each curve that has one there.
    pub(crate) fn sample_near(&self, x: f64) -> Option<(f64, Vec<Option<f64>>)> {
        let all = self.curves.iter().flat_map(|curve| &curve.points).map(|point| point[0]);
        let x = all.min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()))?;
        let value = |curve: &Curve| curve.points.iter().rfind(|point| point[0] == x).map(|point| point[1]);
        Some((x, self.curves.iter().map(value).collect()))
    }

    /// A column for each curve, and a row for each step. A pen may come to one x twice, so each of its points has a row.
    pub(crate) fn csv(&self) -> Vec<u8> {
        let mut points: Vec<_> = (0..)
            .zip(&self.curves)
            .flat_map(|(column, curve)| curve.samples().into_iter().map(move |point| (column, point)))
            .collect();
        if self.step.is_some() {
            points.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
        }
        let rows = points.chunk_by(|a, b| self.step.is_some() && a.1[0] == b.1[0]).map(|row| {
            let mut cells = vec![None; self.curves.len() + 1];
            cells[0] = Some(row[0].1[0]);
            row.iter().for_each(|&(column, [_, y]): &(usize, _)| cells[column + 1] = Some(y));
            cells
        });
        let names = self.curves.iter().map(|curve| curve.name.as_str());
        csv([if self.step.is_some() { "step" } else { "x" }].into_iter().chain(names), rows)
    }

    /// StarLogo's own plot, once something is plotted.
    pub(super) fn of_plot(plot: &Plot) -> Option<Chart> {
        let curves: Vec<Curve> = (plot.pens.iter().filter(|pen| !pen.points.is_empty()))
            .map(|pen| {
                let series: Series = pen.points.iter().copied().collect();
                Curve::new(format!("pen {}", pen.number), Some(pen.color), &series)
            })
            .collect();
        let title = if plot.title.is_empty() { "plot" } else { &plot.title }.to_owned();
        (!curves.is_empty()).then_some(Chart {
            title,
            x_range: plot.x_range,
            y_range: plot.y_range,
            curves,
            step: None,
        })
    }
}

pub(super) fn csv<'a>(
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

#[test]
fn a_chart_gives_its_samples_and_not_the_pointers_place() {
    let curve =
        |name: &str, points: &[[f64; 2]]| Curve::new(name.into(), None, &points.iter().copied().collect());
    let curves = vec![curve("=a, b", &[[0.0, 5.0], [1.0, 0.25]]), curve("c", &[[1.0, 7.0]])];
    let chart = Chart { title: String::new(), x_range: None, y_range: None, curves, step: Some(1) };
    assert_eq!(chart.sample_near(0.7), Some((1.0, vec![Some(0.25), Some(7.0)])));
    assert_eq!(chart.csv(), b"step,\"'=a, b\",c\n0,5,\n1,0.25,7\n");
}

#[test]
fn a_table_has_the_samples_that_are_too_many_to_draw() {
    let curve =
        Curve::new("y".into(), None, &(0..5000).map(|step| [step, step % 7].map(f64::from)).collect());
    let chart =
        Chart { title: String::new(), x_range: None, y_range: None, curves: vec![curve], step: Some(4999) };
    let rows: String = (0..5000).map(|step| format!("{step},{}\n", step % 7)).collect();
    assert!(chart.csv_remark().is_empty() && chart.csv() == format!("step,y\n{rows}").as_bytes());
}
