//! Writes the text of `draw-text` and of labels, with a rim so that it can be read on any ground.

use std::collections::HashMap;

use ab_glyph::{Font, ScaleFont};

use super::fonts::{BUILT_IN, FindFont};
use super::picture::{Picture, Stencil};
use crate::scene::Rgb;

/// The height of a line, in points.
const HEIGHT: f32 = 15.0;
/// A label is cut after this many characters: no picture has room for more.
const LONGEST: usize = 1000;

/// The point of a line by which it is placed.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
}

/// The letters met so far.
pub(super) struct Letters {
    find_font: FindFont,
    density: f32,
    known: HashMap<char, Letter>,
}

struct Letter {
    stencil: Stencil,
    advance: f32,
}

impl Letters {
    pub(super) fn new(find_font: FindFont) -> Letters {
        Letters { find_font, density: 0.0, known: HashMap::new() }
    }

    /// Writes one line at `at`, or as near to it as keeps the line in the picture.
    pub(super) fn write(
        &mut self,
        picture: &mut Picture,
        text: &str,
        at: [f64; 2],
        anchor: Anchor,
        density: f32,
        color: Rgb,
    ) {
        if self.density != density {
            *self = Letters { density, ..Letters::new(self.find_font) };
        }
        let characters = || text.chars().take(LONGEST).map(|c| if c.is_whitespace() { ' ' } else { c });
        let height = HEIGHT * density;
        let mut width = 0.0;
        for character in characters() {
            width += self
                .known
                .entry(character)
                .or_insert_with(|| Letter::new(character, height, self.find_font))
                .advance;
        }
        let at = match anchor {
            Anchor::Start => at,
            Anchor::Middle => [at[0] - f64::from(width) / 2.0, at[1] + f64::from(height) / 3.0],
        };
        let left = at[0].min(f64::from(picture.width as f32 - width - 2.0)).max(2.0) as i64;
        let base = at[1].max(f64::from(height)) as i64;
        let is_dark = color.iter().all(|&part| part < 90);
        let rim = if is_dark { [255; 3] } else { [0; 3] };
        for (shift, color) in [([-1, 0], rim), ([1, 0], rim), ([0, -1], rim), ([0, 1], rim), ([0, 0], color)]
        {
            let mut x = left;
            for letter in characters().map(|character| &self.known[&character]) {
                picture.stamp(&letter.stencil, [x + shift[0], base + shift[1]], color);
                x += letter.advance as i64;
            }
        }
    }
}

impl Letter {
    fn new(character: char, height: f32, find_font: FindFont) -> Letter {
        let font = find_font(character).unwrap_or(&BUILT_IN).as_scaled(height);
        let glyph = font.scaled_glyph(character);
        let advance = font.h_advance(glyph.id).round();
        let Some(outline) = font.outline_glyph(glyph) else {
            return Letter { stencil: Stencil::default(), advance };
        };
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let mut cover = vec![0; width * bounds.height() as usize];
        // The square root thickens the thin strokes of small type.
        outline.draw(|x, y, share| cover[y as usize * width + x as usize] = (share.sqrt() * 255.0) as u8);
        Letter {
            stencil: Stencil { corner: [bounds.min.x as i64, bounds.min.y as i64], width, cover },
            advance,
        }
    }
}
