//! Draws lines from the newest to the oldest, each under those before.
//!
//! A million lines cover a picture many times over, and only the last few at each pixel show. In this order
//! a pixel is settled once it is opaque, and a line passes over a tile of settled pixels at almost no cost.

use super::line::Line;
use super::picture::{Picture, opaque};
use crate::scene::Rgb;

/// The side of a tile, in pixels.
const TILE: usize = 8;

pub(super) struct Underlay {
    pub picture: Picture,
    /// For each tile, in rows, how many of its pixels still let something through.
    unsettled: Vec<u8>,
    tiles_in_row: usize,
}

impl Underlay {
    pub(super) fn new(width: u32, height: u32) -> Underlay {
        let tiles =
            |side: u32| (0..side as usize).step_by(TILE).map(move |start| TILE.min(side as usize - start));
        let unsettled = tiles(height).flat_map(|high| tiles(width).map(move |wide| (wide * high) as u8));
        Underlay {
            picture: Picture::clear(width, height),
            unsettled: unsettled.collect(),
            tiles_in_row: tiles(width).len(),
        }
    }

    pub(super) fn draw(&mut self, line: &Line, color: Rgb) {
        let Underlay { picture, unsettled, tiles_in_row } = self;
        let mut left = line.steps();
        while !left.is_empty() {
            let along = left.start / TILE;
            let steps = left.start..left.end.min((along + 1) * TILE);
            left.start = steps.end;
            let across = line.across(&steps);
            let is_open = |across| {
                let [column, row] = line.pixel(along, across);
                unsettled[row * *tiles_in_row + column] != 0
            };
            if !(across.start / TILE..across.end.div_ceil(TILE)).any(is_open) {
                continue;
            }
            line.trace(steps, |[x, y], cover| {
                let pixel = &mut picture.pixels[y * picture.width as usize + x];
                if pixel[3] != 255 {
                    lay_under(pixel, color, cover);
                    unsettled[y / TILE * *tiles_in_row + x / TILE] -= u8::from(pixel[3] == 255);
                }
            });
        }
    }
}

#[inline]
fn lay_under(pixel: &mut [u8; 4], color: Rgb, cover: u8) {
    let showing = (u16::from(cover) * u16::from(255 - pixel[3]) + 127) / 255;
    for (old, new) in pixel.iter_mut().zip(opaque(color)) {
        *old += ((u16::from(new) * showing + 127) / 255) as u8;
    }
}
