//! The one spelling of a name.

use unicode_normalization::UnicodeNormalization;

/// The one spelling of all that look like the same word: in lower case, with accents composed and with
/// plain digits and minus signs.
pub fn normal_name(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let plain = |each| if matches!(each, '−' | '‐'..='—') { '-' } else { each };
    let letters = word.nfkc().filter(|&each| each != '\u{ad}').map(plain).flat_map(char::to_lowercase);
    with_final_sigmas(&letters.collect::<Vec<_>>())
}

/// `Σ` is both `σ` and `ς`, so its place decides. Only Greek neighbours count: `setσ` must still set `σ`.
fn with_final_sigmas(letters: &[char]) -> String {
    let is_greek = |place: usize| matches!(letters.get(place), Some('ΐ'..='ώ' | 'ἀ'..='ῷ'));
    let spelled = |(place, &letter): (usize, &char)| match letter {
        'σ' | 'ς' if place > 0 && is_greek(place - 1) && is_greek(place + 1) => 'σ',
        'σ' | 'ς' if place > 0 && is_greek(place - 1) => 'ς',
        _ => letter,
    };
    letters.iter().enumerate().map(spelled).collect()
}
