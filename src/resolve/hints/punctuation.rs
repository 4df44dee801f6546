//! Signs that other languages and everyday writing have, and Logo has not.

pub fn punctuation(name: &str) -> Option<String> {
    let is_decimal = name.matches(',').count() == 1
        && !name.ends_with(',')
        && name.replace(',', ".").parse::<f64>().is_ok();
    let is_thousands = name.split(',').skip(1).all(|part| part.len() == 3)
        && name.contains(',')
        && !name.starts_with('0')
        && name.replace(',', "").parse::<u64>().is_ok();
    let number = name.trim_end_matches(|last: char| !last.is_ascii_digit());
    let unit = number.parse::<f64>().ok().map(|_| &name[number.len()..]);
    Some(match name {
        _ if is_thousands => {
            format!("a number has no comma: write `{}`, or for a fraction use a point", name.replace(',', ""))
        }
        _ if is_decimal => format!(
            "a comma is ambiguous here: write `{}` for one number, or `{}` for two",
            name.replace(',', "."),
            name.replace(',', " ")
        ),
        _ if name.contains(',') => "leave out the comma: put only spaces between inputs".into(),
        _ if name.starts_with('#') || name.starts_with("//") => "a comment starts with `;`".into(),
        _ if name.contains(['{', '}']) => "blocks are written with `[` and `]`".into(),
        _ if name.starts_with(['\'', '‘', '’']) => "a string has double quotes: \"hello\"".into(),
        _ if name.contains(['×', '÷']) => "write `*` to multiply and `/` to divide".into(),
        _ if name.contains('\u{fffd}') => {
            "the file has bytes here that are not text; save it again as UTF-8".into()
        }
        // `º`, which many keyboards have for the degree sign, reads as `o`.
        _ if name == "°" || matches!(unit, Some("°" | "o" | "deg" | "degrees")) => {
            "angles are always in degrees, so write just the number, as in `rt 90`".into()
        }
        _ if unit == Some("%") => format!("write a percentage as `{number} / 100`"),
        _ if matches!(unit, Some("px" | "s" | "ms" | "cm" | "m")) => {
            format!("a number has no unit: write `{number}`")
        }
        _ => return None,
    })
}
