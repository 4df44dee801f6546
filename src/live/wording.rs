//! Numbers as a window shows them.

/// What rounding leaves of a sum that should be nothing is smaller than this.
const DUST: f64 = 1e-12;

/// A number short enough to be read while it changes: whole, or to four significant digits.
pub(crate) fn short_number(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e12).contains(&size) => format!("{number:.3e}"),
        size if size.fract() == 0.0 => format!("{number}"),
        size => format!("{number:.*}", (3.0 - libm::log10(size).floor()).max(1.0) as usize),
    }
}

/// The same with no zeros at the end of its fraction.
pub(crate) fn trimmed_number(number: f64) -> String {
    match short_number(number) {
        text if text.contains('.') && !text.contains('e') => {
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        text => text,
    }
}

/// The same for a monitor, which has all the digits in its tooltip.
pub(crate) fn reading(number: f64) -> String {
    if number != 0.0 && number.abs() < DUST { "≈ 0".into() } else { short_number(number) }
}

#[test]
fn numbers_are_shortened_to_four_digits() {
    let numbers = [-0.0, 100_000.0, 3.217_49, -0.012_345_6, 12_345.67, 1.5e-9, 2e30, 1.295e-18];
    assert_eq!(
        numbers.map(reading),
        ["0", "100000", "3.217", "-0.01235", "12345.7", "1.500e-9", "2.000e30", "≈ 0"]
    );
}
