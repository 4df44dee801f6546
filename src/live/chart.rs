//! A chart as the window shows it.

use crate::scene::Rgb;
use crate::simulation::Series;
use crate::world::plot::Plot;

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
    pub points: Vec<[f64; 2]>,
}

impl Chart {
    /// StarLogo's own plot, once something is plotted.
    pub(super) fn of_plot(plot: &Plot) -> Option<Chart> {
        let curves: Vec<Curve> = (plot.pens.iter().filter(|pen| !pen.points.is_empty()))
            .map(|pen| {
                let series: Series = pen.points.iter().copied().collect();
                Curve { name: format!("pen {}", pen.number), color: Some(pen.color), points: series.points() }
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
