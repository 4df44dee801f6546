//! Pixels, and the two ways of marking them: through a stencil and along a line.

use std::io::Write;

use super::line::Line;
use crate::diagnostic::Error;
use crate::host::Halt;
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

/// A share of one colour, to be laid over many others. Two bytes of a pixel are mixed by each multiplication.
pub(super) struct Veil {
    /// Red and blue, and then green and alpha, in 256ths.
    own: [u32; 2],
    /// How many 256ths of the colour underneath show through.
    rest: u32,
}

const EVEN_BYTES: u32 = 0x00ff_00ff;

impl Veil {
    #[inline]
    pub(super) fn new(color: Rgb, share: f64) -> Veil {
        let (color, share) = (u32::from_le_bytes(opaque(color)), (share * 256.0 + 0.5) as u32);
        Veil {
            own: [color, color >> 8].map(|bytes| (bytes & EVEN_BYTES) * share + 0x0080_0080),
            rest: 256 - share,
        }
    }

    #[inline]
    pub(super) fn over(&self, color: Rgb) -> [u8; 4] {
        let color = u32::from_le_bytes(opaque(color));
        let even = ((color & EVEN_BYTES) * self.rest + self.own[0]) >> 8;
        let odd = (color >> 8 & EVEN_BYTES) * self.rest + self.own[1];
        (even & EVEN_BYTES | odd & !EVEN_BYTES).to_le_bytes()
    }
}

/// A colour with a share of another in it.
#[inline]
pub(super) fn mix(color: Rgb, other: Rgb, share: f64) -> Rgb {
    let [red, green, blue, _] = Veil::new(other, share).over(color);
    [red, green, blue]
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

    pub(crate) fn png(&self, halt: &Halt) -> Result<Vec<u8>, Error> {
        let failed = |error: png::EncodingError| Error::plain(format!("cannot make the picture: {error}"));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(failed)?;
        let mut rows = writer.stream_writer_with_size(1 << 20).map_err(failed)?;
        for row in self.pixels.chunks(self.width as usize) {
            if halt.is_raised() {
                return Err(Error::halted());
            }
            let colors: Vec<Rgb> = row.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
            rows.write_all(colors.as_flattened()).map_err(|error| failed(error.into()))?;
        }
        rows.finish().map_err(failed)?;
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
    pub(super) fn stamp(&mut self, stencil: &Stencil, at: [i64; 2], color: Rgb, opacity: u8) {
        let left = at[0] + stencil.corner[0];
        let top = at[1] + stencil.corner[1];
        let from = left.max(0);
        let to = (left + stencil.width as i64).min(i64::from(self.width));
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
                    blend(pixel, opaque(color), ((u16::from(cover) * (u16::from(opacity) + 1)) >> 8) as u8);
                }
            }
        }
    }

    pub(super) fn draw(&mut self, line: &Line, color: Rgb) {
        line.trace(line.steps(), |[x, y], cover| {
            blend(&mut self.pixels[y * self.width as usize + x], opaque(color), cover);
        });
    }
}
