//! Numbers as spreadsheets write them in any country.
//!
//! `1,234` alone may be a thousand or about one. Other cells of its column, or failing that of its file, tell
//! which; where nothing does, it is an error.

use super::file::{fault, quoted};
use super::sheet::Sheet;
use crate::diagnostic::Message;
use unicode_normalization::UnicodeNormalization;

/// What stands before the decimals. The other sign may group thousands.
#[derive(Clone, Copy, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', ' '];

/// Digits that a number always holds exactly.
const EXACT_DIGITS: usize = 15;

pub fn is_number(cell: &str) -> bool {
    read(cell, Decimal::Point).or_else(|| read(cell, Decimal::Comma)).is_some()
}

pub fn read(cell: &str, mark: Decimal) -> Option<f64> {
    if cell.as_bytes().first()?.is_ascii_alphabetic() {
        return None;
    }
    let is_plain =
        |byte: u8| byte.is_ascii_digit() || byte == b'-' || (byte == b'.' && mark != Decimal::Comma);
    if cell.bytes().all(is_plain) && !cell.ends_with('-') { parse(cell) } else { parse(&plain(cell, mark)?) }
}

/// Whether a cell is a whole number with more digits than a number holds.
pub fn is_long_identifier(cell: &str) -> bool {
    cell.len() > EXACT_DIGITS && cell.bytes().all(|byte| byte.is_ascii_digit()) && parse(cell).is_none()
}

/// A whole number too long to hold is someone's identifier, and stays text so that no two become one.
fn parse(plain: &str) -> Option<f64> {
    let number = plain.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let digits = plain.trim_start_matches(['-', '0']);
    let is_long = digits.len() > EXACT_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit());
    // Adding zero turns -0 into 0.
    (!is_long || number.abs().to_string() == digits).then_some(number + 0.0)
}

/// The cell as Rust would spell it.
fn plain(cell: &str, mark: Decimal) -> Option<String> {
    let wide = |each: char| match each {
        '−' | '–' => '-',
        '’' => '\'',
        '\u{a0}' | '\u{202f}' | '\u{2009}' => ' ',
        '！'..='～' => [each].into_iter().nfkc().next().unwrap_or(each),
        _ => each,
    };
    let cell: String = cell.chars().map(wide).collect();
    // Accountants have two more ways to write a debt. A bare `85-` is rather an open class of ages.
    let debt = cell
        .strip_suffix('-')
        .filter(|amount| amount.contains(['.', ',']))
        .or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    let cell = debt.map(|amount| format!("-{amount}")).unwrap_or(cell);
    let signed = cell.trim_start_matches(CURRENCIES);
    let sign = if signed.starts_with('-') { "-" } else { "" };
    let unsigned = signed.strip_prefix(['-', '+']).unwrap_or(signed).trim_matches(CURRENCIES);
    let (digits, exponent) = match unsigned.strip_suffix('%') {
        Some(share) => (share.trim_end(), Some("-2")),
        None => unsigned.split_once(['e', 'E']).map_or((unsigned, None), |parts| (parts.0, Some(parts.1))),
    };
    let (point, groupers): (char, &[char]) = match mark {
        Decimal::Point => ('.', &[',', ' ', '\'']),
        Decimal::Comma => (',', &['.', ' ', '\'']),
    };
    let (whole, decimals) = digits.split_once(point).unwrap_or((digits, ""));
    let mut groups = whole.split(groupers);
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0');
    if !groups.all(|group| is_grouped && group.len() == 3) {
        return None;
    }
    let whole = whole.replace(groupers, "");
    whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit()).then(|| {
        let point = if decimals.is_empty() { "" } else { "." };
        let exponent = exponent.map(|exponent| format!("e{exponent}")).unwrap_or_default();
        format!("{sign}{whole}{point}{decimals}{exponent}")
    })
}

/// The first cell of each sort in a column, with its row.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    point: Option<(u32, &'a str)>,
    comma: Option<(u32, &'a str)>,
    /// A number either way.
    doubt: Option<(u32, &'a str)>,
}

impl<'a> Evidence<'a> {
    /// Takes in a cell, and tells whether it is a number in some country.
    pub fn add(&mut self, row: u32, cell: &'a str) -> bool {
        let has_comma = cell.as_bytes().contains(&b',');
        let with_point = read(cell, Decimal::Point).is_some();
        if !has_comma && (!cell.as_bytes().contains(&b'.') || (with_point && self.point.is_some())) {
            return with_point;
        }
        let sort = match (with_point, read(cell, Decimal::Comma).is_some()) {
            (true, true) => &mut self.doubt,
            (true, false) => &mut self.point,
            (false, true) if has_comma => &mut self.comma,
            // Points alone may as well be those of an address or a version, so they decide nothing.
            (false, with_comma) => return with_comma,
        };
        sort.get_or_insert((row, cell));
        true
    }
}

/// The mark of each column. One that holds no numbers has no evidence.
pub fn marks(sheet: &Sheet, evidence: &[Evidence]) -> Result<Vec<Decimal>, Message> {
    let has_points = evidence.iter().any(|seen| seen.point.is_some());
    let has_commas = evidence.iter().any(|seen| seen.comma.is_some());
    let mark = |seen: &Evidence| match (seen.point, seen.comma, seen.doubt) {
        (Some(point), Some(comma), _) => {
            let ((first_row, first), (row, cell)) = (point.min(comma), point.max(comma));
            let cause = format!(
                "{} has another decimal mark than {} in row {first_row}",
                quoted(cell),
                quoted(first)
            );
            Err(fault(sheet.file, row, cause)
                .hint("write all numbers of a column with a point, or all with a comma"))
        }
        (None, Some(_), _) => Ok(Decimal::Comma),
        (None, None, Some((row, cell))) => {
            match (has_points, has_commas, sheet.separator, cell.contains(',')) {
                (true, false, ..) => Ok(Decimal::Point),
                (false, _, Some(b';'), true) | (false, true, _, true) => Ok(Decimal::Comma),
                (false, true, Some(b';'), false) => Ok(Decimal::Comma),
                (false, false, separator, false) if separator != Some(b';') => Ok(Decimal::Point),
                (true, true, Some(b','), false) => Ok(Decimal::Point),
                _ => Err(ambiguous(sheet.file, row, cell)),
            }
        }
        (None, None, None) if has_commas && !has_points && sheet.separator == Some(b';') => {
            Ok(Decimal::Comma)
        }
        _ => Ok(Decimal::Point),
    };
    evidence.iter().map(mark).collect()
}

fn ambiguous(file: &str, row: u32, cell: &str) -> Message {
    let [point, comma] = [Decimal::Point, Decimal::Comma].map(|mark| read(cell, mark).unwrap_or_default());
    fault(file, row, format!("{} may be {point} or {comma}", quoted(cell)))
        .hint("save the table with no marks between thousands, or with more or fewer than three decimals")
}
