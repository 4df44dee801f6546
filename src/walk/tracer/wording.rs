//! Values as an explanation shows them: short, but never so short that two different ones look alike.

use crate::value::Value;
use crate::world::{Variable, World};

const LONGEST: usize = 60;

/// A difference that needs more digits than these beyond the usual three is easier to read as a sum.
const MOST_EXTRA_DIGITS: usize = 4;

/// To three digits, or one after the point if that is more, and then so many more.
fn rounded(number: f64, more: usize) -> String {
    let digits = (libm::log10(number.abs()).floor() + 1.0).max(2.0) as usize + more;
    Value::Number(format!("{number:.digits$e}").parse().unwrap_or(number)).to_string()
}

pub fn brief(value: &Value) -> String {
    match value {
        Value::Number(number) => rounded(*number, 0),
        Value::List(list) if list.len() <= 8 && list.iter().all(|item| item.as_number().is_some()) => {
            format!("[{}]", list.iter().map(brief).collect::<Vec<_>>().join(" "))
        }
        Value::Text(_) => Value::from(value.shortened(LONGEST).as_str()).literal(),
        _ => value.shortened(LONGEST).replace('\n', "\\n"),
    }
}

pub fn distinctly(first: &Value, second: &Value) -> [String; 2] {
    let Some((first, second)) = first.as_number().zip(second.as_number()).filter(|(a, b)| a != b) else {
        return [first, second].map(brief);
    };
    let mut spellings = (0..=MOST_EXTRA_DIGITS).map(|more| [rounded(first, more), rounded(second, more)]);
    spellings.find(|texts| texts[0] != texts[1]).unwrap_or_else(|| {
        let base = rounded(second, 0);
        let beside =
            |gap: f64| format!("{base} {} {}", if gap < 0.0 { '-' } else { '+' }, rounded(gap.abs(), 0));
        // A round number is shown as it is.
        if base.parse() == Ok(second) {
            [beside(first - second), base]
        } else {
            [base.clone(), beside(second - first)]
        }
    })
}

/// The value of a variable, with breeds and shapes by name.
pub fn shown(world: &World, variable: Variable, value: &Value) -> String {
    world.schema.name_of_value(variable, value).map_or_else(|| brief(value), String::from)
}

pub fn change(world: &World, variable: Variable, old: &Value, new: &Value) -> String {
    let is_named = [old, new].iter().any(|value| world.schema.name_of_value(variable, value).is_some());
    let [old, new] =
        if is_named { [old, new].map(|value| shown(world, variable, value)) } else { distinctly(old, new) };
    format!("{}: {old} → {new}", world.schema.name(variable))
}

#[test]
fn numbers_are_short_unless_that_would_hide_a_difference() {
    let shown = [229.7312, 43.84, 2.4149, 0.012_345, 1234.56, 5.0, 2.5].map(|number| brief(&number.into()));
    assert_eq!(shown, ["229.7", "43.8", "2.41", "0.0123", "1234.6", "5", "2.5"]);
    assert_eq!(distinctly(&2.9999.into(), &3.0.into()), ["2.9999", "3"]);
    assert_eq!(distinctly(&11.272_68.into(), &11.343_42.into()), ["11.27", "11.34"]);
    assert_eq!(distinctly(&3.01333.into(), &3.01334.into()), ["3.01333", "3.01334"]);
    // Neighbouring numbers are 2^-54 apart near 0.3, and 2^-51 near 3.
    assert_eq!(distinctly(&(0.1 + 0.2).into(), &0.3.into()), ["0.3 + 5.55e-17", "0.3"]);
    assert_eq!(distinctly(&3.01333.into(), &3.01333f64.next_down().into()), ["3.01", "3.01 - 4.44e-16"]);
}
