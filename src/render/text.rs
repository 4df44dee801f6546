//! Writes the text of `draw-text` and of labels, with a rim so that it can be read on any ground.

use std::collections::HashMap;

use ab_glyph::{Font, ScaleFont};

use super::fonts::{BUILT_IN, FindFont};
use super::picture::{Picture, Stencil};
use super::view::View;
use crate::scene::Rgb;

/// The height of a line, in points.
pub(super) const HEIGHT: f32 = 15.0;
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

    /// Where a line begins and ends, and its baseline: at `at`, or as near to that as keeps it in the picture.
    pub(super) fn place(&mut self, text: &str, at: [f64; 2], anchor: Anchor, view: &View) -> ([f64; 2], f64) {
        if self.density != view.density {
            *self = Letters { density: view.density, ..Letters::new(self.find_font) };
        }
        let height = HEIGHT * view.density;
        let advance = |character| {
            let letter =
                self.known.entry(character).or_insert_with(|| Letter::new(character, height, self.find_font));
            f64::from(letter.advance)
        };
        let width: f64 = characters(text).map(advance).sum();
        let at = match anchor {
            Anchor::Start => at,
            Anchor::Middle => [at[0] - width / 2.0, at[1] + f64::from(height) / 3.0],
        };
        let left = at[0].min(f64::from(view.width) - width - 2.0).max(2.0);
        ([left, left + width], at[1].max(f64::from(height)))
    }

    pub(super) fn write(
        &mut self,
        picture: &mut Picture,
        text: &str,
        at: [f64; 2],
        anchor: Anchor,
        view: &View,
        color: Rgb,
    ) {
        let ([left, _], base) = self.place(text, at, anchor, view);
        let rim = rim_for(color);
        for (shift, color) in [([-1, 0], rim), ([1, 0], rim), ([0, -1], rim), ([0, 1], rim), ([0, 0], color)]
        {
            let mut x = left as i64;
            for letter in characters(text).map(|character| &self.known[&character]) {
                picture.stamp(&letter.stencil, [x + shift[0], base as i64 + shift[1]], color, u8::MAX);
                x += letter.advance as i64;
            }
        }
    }
}

/// A text as it is shown, on one line. What has no picture, and what XML cannot hold, is a space.
pub(super) fn characters(text: &str) -> impl Iterator<Item = char> {
    let is_blank =
        |each: char| each.is_whitespace() || each.is_control() || matches!(each, '\u{fffe}' | '\u{ffff}');
    text.chars().take(LONGEST).map(move |each| if is_blank(each) { ' ' } else { each })
}

pub(super) fn rim_for(color: Rgb) -> Rgb {
    if color.iter().all(|&part| part < 90) { [255; 3] } else { [0; 3] }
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
