//! Pixels, and the two ways of marking them: through a stencil and along a line.

use crate::diagnostic::Error;
use crate::scene::Rgb;

/// Rows of red, green, blue and alpha from the top. The colours are already multiplied by alpha.
#[derive(Clone, Default)]
pub(crate) struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

/// How much of each pixel of a rectangle is covered, from 0 to 255.
#[derive(Default)]
pub(super) struct Stencil {
    /// The top left corner, from the point at which the stencil is laid.
    pub corner: [i64; 2],
    pub width: usize,
    pub cover: Vec<u8>,
}

pub(super) fn opaque([red, green, blue]: Rgb) -> [u8; 4] {
    [red, green, blue, 255]
}

#[inline]
fn blend(pixel: &mut [u8; 4], color: [u8; 4], cover: u8) {
    let cover = u16::from(cover);
    for (old, new) in pixel.iter_mut().zip(color) {
        *old = ((u16::from(new) * cover + u16::from(*old) * (255 - cover) + 127) / 255) as u8;
    }
}

impl Picture {
    pub(super) fn clear(width: u32, height: u32) -> Picture {
        Picture { width, height, pixels: vec![[0; 4]; width as usize * height as usize] }
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>, Error> {
        let failed = |error: png::EncodingError| Error::plain(format!("cannot make the picture: {error}"));
        let colors: Vec<Rgb> = self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(failed)?;
        writer.write_image_data(colors.as_flattened()).map_err(failed)?;
        writer.finish().map_err(failed)?;
        Ok(file)
    }

    /// Lays a picture of the same size over this one.
    pub(super) fn overlay(&mut self, layer: &Picture) {
        for (pixel, over) in self.pixels.iter_mut().zip(&layer.pixels).filter(|(_, over)| over[3] != 0) {
            let rest = u16::from(255 - over[3]);
            for (old, new) in pixel.iter_mut().zip(over) {
                *old = new.saturating_add(((u16::from(*old) * rest + 127) / 255) as u8);
            }
        }
    }

    #[inline]
    pub(super) fn stamp(&mut self, stencil: &Stencil, at: [i64; 2], color: Rgb) {
        let left = at[0] + stencil.corner[0];
        let top = at[1] + stencil.corner[1];
        let (from, to) = (left.max(0), (left + stencil.width as i64).min(i64::from(self.width)));
        if from >= to {
            return;
        }
        for (y, row) in (top..i64::from(self.height)).zip(stencil.cover.chunks_exact(stencil.width)) {
            if y < 0 {
                continue;
            }
            let start = y as usize * self.width as usize;
            let pixels = &mut self.pixels[start + from as usize..start + to as usize];
            for (pixel, &cover) in pixels.iter_mut().zip(&row[(from - left) as usize..]) {
                if cover != 0 {
                    blend(pixel, opaque(color), cover);
                }
            }
        }
    }

    /// A smooth line with round ends. Pens leave millions, each of its own colour, so this avoids the
    /// cost of a path; and it visits only pixels of the picture, however long the line.
    pub(super) fn line(&mut self, from: [f64; 2], to: [f64; 2], width: f64, color: Rgb) {
        let run = [to[0] - from[0], to[1] - from[1]];
        let squared = (run[0] * run[0] + run[1] * run[1]).max(1e-12);
        let reach = width / 2.0 + 0.5;
        let sides = [f64::from(self.width), f64::from(self.height)];
        let (along, across) = if run[0].abs() >= run[1].abs() { (0, 1) } else { (1, 0) };
        let slope = if run[along] == 0.0 { 0.0 } else { run[across] / run[along] };
        let spread = reach * (1.0 + slope * slope).sqrt();
        let between =
            |low: f64, high: f64, side: f64| (low + 0.5).max(0.0) as usize..(high + 0.5).min(side) as usize;
        let least = from[along].min(to[along]);
        let most = from[along].max(to[along]);
        for step in between(least - reach, most + reach, sides[along]) {
            let mut offset = [0.0; 2];
            offset[along] = step as f64 + 0.5 - from[along];
            let middle = from[across] + offset[along] * slope;
            for side in between(middle - spread, middle + spread, sides[across]) {
                offset[across] = side as f64 + 0.5 - from[across];
                let share = ((offset[0] * run[0] + offset[1] * run[1]) / squared).clamp(0.0, 1.0);
                let gap = [offset[0] - share * run[0], offset[1] - share * run[1]];
                let cover = (reach - (gap[0] * gap[0] + gap[1] * gap[1]).sqrt()).clamp(0.0, 1.0);
                let (x, y) = if along == 0 { (step, side) } else { (side, step) };
                blend(&mut self.pixels[y * self.width as usize + x], opaque(color), (cover * 255.0) as u8);
            }
        }
    }
}
