//! A plot that code has drawn, as a chart.

use super::{Axis, Chart, Pen, Style};
use crate::scene::Rgb;
use crate::world::plot::{self, Plot};

/// Of a pen that is often lifted or changes its colour, so many of the latest pieces are shown.
const PIECES: usize = 500;

/// What a pen has drawn, as pieces of one colour each. A line's pieces follow each other, and end where the pen was up.
fn pieces(pen: &plot::Pen) -> Vec<(Rgb, Vec<[f64; 2]>)> {
    let mut pieces: Vec<(Rgb, Vec<[f64; 2]>)> = Vec::new();
    let mut before: Option<&plot::Point> = None;
    for point in &pen.points {
        let earlier = before.replace(point);
        let Some(ink) = point.ink else { continue };
        let piece = match pen.style {
            plot::Style::Lines => {
                pieces.last_mut().filter(|_| earlier.is_some_and(|earlier| earlier.ink == point.ink))
            }
            _ => pieces.iter_mut().rev().take(PIECES).find(|piece| piece.0 == ink),
        };
        match piece {
            Some(piece) => piece.1.push(point.at),
            None => {
                let start = earlier.filter(|_| pen.style == plot::Style::Lines).map(|earlier| earlier.at);
                pieces.push((ink, start.into_iter().chain([point.at]).collect()));
            }
        }
    }
    pieces.split_off(pieces.len().saturating_sub(PIECES))
}

impl Chart {
    /// A plot with no title shows only once something is plotted.
    pub(in crate::live) fn of_plot(plot: &Plot) -> Option<Chart> {
        let mut pens = Vec::new();
        for pen in &plot.pens {
            let style = match pen.style {
                plot::Style::Lines => Style::Line,
                plot::Style::Bars => Style::Bars { width: pen.step },
                plot::Style::Points => Style::Points,
            };
            // The latest piece stands for the pen in the legend.
            let pieces = pieces(pen);
            let name =
                |place: usize| if place + 1 == pieces.len() { pen.name.clone() } else { String::new() };
            let shown = |(place, (ink, points)): (usize, &(Rgb, Vec<_>))| {
                Pen::new(name(place), Some(*ink), style, points.iter().copied())
            };
            pens.extend(pieces.iter().enumerate().map(shown));
        }
        let title = if plot.title.is_empty() { "plot" } else { &plot.title }.to_owned();
        let [x, y] = [0, 1].map(|axis| Axis {
            label: plot.labels[axis].clone(),
            range: plot.ranges[axis],
            ..Axis::default()
        });
        (!pens.is_empty() || !plot.title.is_empty()).then(|| Chart { title, x, y, pens, ..Chart::default() })
    }
}

#[test]
fn a_line_breaks_where_its_pen_was_up_and_where_its_colour_changes() {
    let mut plot = Plot::default();
    let pen = plot.pen();
    for (y, is_down, gray) in
        [(1.0, true, 0), (2.0, true, 0), (3.0, false, 0), (4.0, true, 0), (5.0, true, 9)]
    {
        (pen.is_down, pen.color) = (is_down, [gray; 3]);
        pen.add(None, y);
    }
    let heights: Vec<(u8, Vec<f64>)> = pieces(pen)
        .iter()
        .map(|(ink, points)| (ink[0], points.iter().map(|point| point[1]).collect()))
        .collect();
    assert_eq!(heights, [(0, vec![1.0, 2.0]), (0, vec![3.0, 4.0]), (9, vec![4.0, 5.0])]);
}
