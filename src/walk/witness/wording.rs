//! Values as an explanation shows them: short, but never so short that two different ones look alike.

use crate::value::Value;
use crate::world::{Variable, World};

const LONGEST: usize = 60;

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
    let numbers = first.as_number().zip(second.as_number()).filter(|(first, second)| first != second);
    let apart = numbers.and_then(|(first, second)| {
        (0..16).map(|more| [rounded(first, more), rounded(second, more)]).find(|texts| texts[0] != texts[1])
    });
    apart.unwrap_or_else(|| [first, second].map(brief))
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
}
