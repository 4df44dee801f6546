//! Colours: fourteen bands of ten, each from dark to light. Far above them lie the exact colours, which are any
//! mix of lights with an opacity.

use crate::maths::Cycle;
use crate::scene::Rgb;
use std::sync::{LazyLock, OnceLock};

const COLORS: Cycle = Cycle { low: 0.0, period: 140.0 };
pub const WHITE: f64 = 9.0;

/// An exact colour is this plus its red, green, blue and opacity, with three decimal digits for each.
const EXACT: f64 = 1e12;

pub fn exact(parts: [u8; 4]) -> f64 {
    parts.iter().fold(1.0, |color, &part| color * 1000.0 + f64::from(part))
}

#[inline(always)]
fn is_exact(color: f64) -> bool {
    (EXACT..2.0 * EXACT).contains(&color)
}

#[cold]
fn exact_parts(color: f64) -> [u8; 4] {
    [1e9, 1e6, 1e3, 1.0].map(|unit| ((color / unit).floor() % 1000.0) as u8)
}

/// The number that a variable holds when it is given a colour.
#[inline]
pub fn wrap(color: f64) -> f64 {
    if is_exact(color) { color } else { COLORS.wrap(color) }
}

pub fn wrap_all(colors: &mut [f64]) {
    if colors.iter().fold(false, |any, &color| any | is_exact(color)) {
        colors.iter_mut().for_each(|color| *color = wrap(*color));
    } else {
        COLORS.wrap_all(colors);
    }
}

/// How much a wrapped colour hides of what is under it, from 0 to 255.
#[inline]
pub fn opacity(color: f64) -> u8 {
    if is_exact(color) { exact_parts(color)[3] } else { u8::MAX }
}

/// A wrapped colour as it looks over another.
#[inline]
pub fn over(color: f64, ground: Rgb) -> Rgb {
    match (rgb(color), u16::from(opacity(color))) {
        (lights, 255) => lights,
        (lights, opacity) => [0, 1, 2].map(|part| {
            ((u16::from(lights[part]) * opacity + u16::from(ground[part]) * (255 - opacity)) / 255) as u8
        }),
    }
}

/// The middle of each band after the grays.
const HUES: [Rgb; 13] = [
    [222, 48, 44],
    [244, 122, 28],
    [158, 108, 66],
    [242, 226, 48],
    [76, 174, 62],
    [60, 216, 64],
    [30, 168, 128],
    [72, 200, 208],
    [52, 148, 216],
    [48, 100, 226],
    [130, 80, 190],
    [196, 40, 140],
    [236, 130, 160],
];

/// Shades told apart within one unit of colour.
const FINENESS: f64 = 32.0;

fn shade(color: f64) -> Rgb {
    let (band, level) = ((color / 10.0) as usize, color % 10.0);
    let Some(hue) = band.checked_sub(1).map(|band| HUES[band]) else {
        return [(level / WHITE * 255.0).round() as u8; 3];
    };
    hue.map(|full| {
        let full = f64::from(full);
        let value = if level < 5.0 {
            full * (0.1 + 0.9 * libm::pow(level / 5.0, 0.75))
        } else {
            full + (255.0 - full) * (level - 5.0) / 5.2
        };
        value.round() as u8
    })
}

/// The red, green and blue of a wrapped colour.
#[inline]
pub fn rgb(color: f64) -> Rgb {
    static SHADES: LazyLock<Vec<Rgb>> = LazyLock::new(|| {
        (0..(COLORS.period * FINENESS) as u32).map(|step| shade(f64::from(step) / FINENESS)).collect()
    });
    SHADES.get((color * FINENESS) as usize).copied().unwrap_or_else(|| {
        let [red, green, blue, _] = exact_parts(color);
        [red, green, blue]
    })
}

/// The lights of each colour, in tenths.
static TENTHS: LazyLock<Vec<Rgb>> = LazyLock::new(|| {
    (0..(COLORS.period * 10.0) as u32).map(|tenths| rgb(f64::from(tenths) / 10.0)).collect()
});

/// The side of the cubes that all mixes of lights are divided into.
const CUBE: u8 = 16;

/// The colours that may be nearest to some mix in the cube with a lowest corner.
fn candidates(corner: Rgb) -> Vec<u16> {
    let reach = |shade: &Rgb, gap: fn(u8, [u8; 2]) -> u8| -> u32 {
        (0..3).map(|part| u32::from(gap(shade[part], [corner[part], corner[part] + (CUBE - 1)])).pow(2)).sum()
    };
    let farthest = |shade| reach(shade, |light, [low, high]| light.abs_diff(low).max(light.abs_diff(high)));
    let enough = TENTHS.iter().map(farthest).min().unwrap_or(0);
    let may_win = |shade| reach(shade, |light, [low, high]| light.abs_diff(light.clamp(low, high))) <= enough;
    (0..).zip(TENTHS.iter()).filter(|(_, shade)| may_win(shade)).map(|(tenths, _)| tenths).collect()
}

/// The lowest colour, in tenths, of those that are nearest to a mix of lights.
pub fn nearest(mix: Rgb) -> f64 {
    const ACROSS: usize = 256 / CUBE as usize;
    static CUBES: LazyLock<Vec<OnceLock<Vec<u16>>>> = LazyLock::new(|| vec![OnceLock::new(); ACROSS.pow(3)]);
    let cube = mix.iter().fold(0, |cube, light| cube * ACROSS + usize::from(light / CUBE));
    let candidates = CUBES[cube].get_or_init(|| candidates(mix.map(|light| light / CUBE * CUBE)));
    let best = candidates.iter().min_by_key(|&&tenths| squared_gap(TENTHS[usize::from(tenths)], mix));
    best.map_or(0.0, |&tenths| f64::from(tenths) / 10.0)
}

fn squared_gap(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|part| u32::from(a[part].abs_diff(b[part])).pow(2)).sum()
}

/// The shade of a colour's band that shows where `value` lies between `low` and `high`.
#[inline]
pub fn scale(color: f64, value: f64, low: f64, high: f64) -> f64 {
    darkest(color) + level(value, low, high)
}

/// The start of a colour's band.
#[inline]
pub fn darkest(color: f64) -> f64 {
    (COLORS.wrap(color) / 10.0).floor() * 10.0
}

/// How far into a band `value` lies.
#[inline(always)]
pub fn level(value: f64, low: f64, high: f64) -> f64 {
    let level = (value - low) * 10.0 / (high - low);
    if level >= 0.0 { level.min(9.9) } else { 0.0 }
}

/// The colour of the nth turtle of a batch: the middle of each band in turn.
pub fn in_turn(place: usize) -> f64 {
    ((place + 1) % 14 * 10 + 5) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_nearest_colour_is_that_of_a_look_at_all(mix: [u8; 3]) {
            let best = (0..1400).min_by_key(|&tenths| squared_gap(rgb(f64::from(tenths) / 10.0), mix));
            assert_eq!(nearest(mix), f64::from(best.unwrap()) / 10.0);
        }
    }
}
