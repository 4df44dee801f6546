//! The colours of pens, in the light theme and in the dark one.

use crate::scene::Rgb;

/// For pens with no colour of their own, in turn. The colour-blind can also tell these apart.
const USUAL: [[u32; 2]; 6] = [
    [0x0072b2, 0x56b4e9],
    [0xcc7a00, 0xf0a528],
    [0x00916a, 0x3cc896],
    [0xbb5592, 0xdc87b9],
    [0x7d7400, 0xf0e45a],
    [0xc8400a, 0xeb6e3c],
];

/// A line shows on white if its luminance is at most the first, and on near black if it is at least the second.
/// Both give a contrast of 3 to 1, which is what the web's accessibility guidelines ask of graphics.
const LUMINANCE: [f64; 2] = [0.3, 0.13];

fn luminance(color: Rgb) -> f64 {
    let [red, green, blue] = color.map(|part| libm::pow((f64::from(part) / 255.0 + 0.055) / 1.055, 2.4));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// Mixes in as little of a gray as makes a colour show.
fn mixed(color: Rgb, gray: f64, shows: impl Fn(f64) -> bool) -> Rgb {
    let mix = |share: u8| {
        color.map(|part| (f64::from(part) + (gray - f64::from(part)) * f64::from(share) / 20.0) as u8)
    };
    (0..20).map(mix).find(|&color| shows(luminance(color))).unwrap_or([gray as u8; 3])
}

/// The colours of the pen at a place in its chart. One that would be lost on a theme's ground is shaded until it shows.
pub(super) fn in_both_themes(place: usize, color: Option<Rgb>) -> [Rgb; 2] {
    let Some(color) = color else {
        return USUAL[place % USUAL.len()].map(|hex| [16, 8, 0].map(|shift| (hex >> shift) as u8));
    };
    [mixed(color, 0.0, |it| it <= LUMINANCE[0]), mixed(color, 255.0, |it| it >= LUMINANCE[1])]
}

#[test]
fn black_and_white_pens_show_in_both_themes_and_a_middle_colour_stays() {
    let [black_on_light, black_on_dark] = in_both_themes(0, Some([0; 3]));
    let [white_on_light, white_on_dark] = in_both_themes(0, Some([255; 3]));
    assert_eq!((black_on_light, white_on_dark), ([0; 3], [255; 3]));
    // The grays with a contrast of 3 are about 0x61 on near black, and 0x95 on white.
    assert!(black_on_dark[0] >= 0x61 && white_on_light[0] <= 0x95);
    assert_eq!(in_both_themes(0, Some([222, 48, 44])), [[222, 48, 44]; 2]);
}
