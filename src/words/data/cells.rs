//! Matches a table's columns with variables, and checks its cells.

use crate::data::{RowError, Table, name_in};
use crate::value::List;
use crate::words::*;
use crate::world::variables::{ALIVE, BREED, COLOR, LINK_COLOR, LINK_VARIABLES, SHAPE, WHO};
use crate::world::{Schema, World};

pub(super) fn as_list(value: &Value) -> &List {
    let Value::List(list) = value else { unreachable!("the table has checked that this is a list") };
    list
}

/// Names the row, in its file if the list is a file's.
pub(super) fn placed(schema: &Schema, list: &List, (place, message): RowError) -> Message {
    message.after(&match schema.origins.iter().find(|origin| origin.rows == *list) {
        Some(origin) => format!("{}, row {}: ", origin.file, origin.row_numbers[place]),
        None => format!("row {} of the list: ", place + 1),
    })
}

pub(super) fn is_blank(cell: &Value) -> bool {
    matches!(cell, Value::Text(text) if text.is_empty())
}

/// The variables of turtles or links that a column can fill, those that the program declares first.
pub(super) fn fillable(schema: &Schema, kind: Kind) -> Vec<Variable> {
    let turtles = (0..schema.turtle_variables.len() as u16).map(Variable::Turtle);
    let all: Vec<Variable> = match kind {
        Kind::Link => (0..schema.link_variables.len() as u16).map(Variable::Link).collect(),
        _ => turtles.filter(|variable| !matches!(variable, Variable::Turtle(WHO | ALIVE))).collect(),
    };
    let declared = [
        &schema.globals[..],
        &schema.turtle_variables[variables::TURTLE_VARIABLES.len()..],
        &schema.patch_variables[variables::PATCH_VARIABLES.len()..],
        &schema.link_variables[LINK_VARIABLES.len()..],
    ];
    // A built-in variable is out of reach once the program has taken its name.
    let is_hidden = |&variable: &Variable| {
        named_like(variable).place_among_named().is_some()
            && declared.iter().any(|names| names.iter().any(|name| name == schema.name(variable)))
    };
    all.into_iter()
        .rev()
        .filter(|variable| !is_hidden(variable) && variable.exists_in(&schema.topology))
        .collect()
}

/// The turtles' variable whose name and rules a link's built-in one has.
fn named_like(variable: Variable) -> Variable {
    match variable {
        Variable::Link(number) if let Some(&named) = LINK_VARIABLES.get(usize::from(number)) => {
            Variable::Turtle(named)
        }
        _ => variable,
    }
}

/// The place of each column that fills a variable, with that variable.
pub(super) fn matched(
    schema: &Schema,
    kind: Kind,
    table: &Table,
    is_free: impl Fn(usize) -> bool,
) -> Result<Vec<(usize, Variable)>, RowError> {
    let variables = fillable(schema, kind);
    let headings: Vec<String> = table.headings().map(Value::to_string).collect();
    let mut found: Vec<(usize, Variable)> = Vec::new();
    for (place, heading) in headings.iter().enumerate().filter(|&(place, _)| is_free(place)) {
        // Rows of agents begin with columns such as `step`, and a variable of that name is then `step (2)`.
        if headings.contains(&format!("{heading} (2)")) {
            continue;
        }
        let own = heading.strip_suffix(" (2)").filter(|first| headings.iter().any(|other| other == first));
        let name = name_in(own.unwrap_or(heading), variables.iter().map(|&variable| schema.name(variable)));
        let Some(&variable) = variables.iter().find(|&&variable| Some(schema.name(variable)) == name) else {
            continue;
        };
        if let Some((other, _)) = found.iter().find(|other| other.1 == variable) {
            let (other, name) = (&headings[*other], schema.name(variable));
            return Err((
                0,
                Message::new(format!("the columns `{other}` and `{heading}` would both fill `{name}`")),
            ));
        }
        found.push((place, variable));
    }
    Ok(found)
}

/// What a cell puts in a variable, if anything. Colours, breeds and shapes may go by name.
pub(super) fn stored(world: &World, variable: Variable, cell: &Value) -> Result<Option<Value>, Message> {
    let rules = named_like(variable);
    if !rules.is_built_in() {
        return Ok(Some(cell.clone()));
    }
    let schema = &world.schema;
    let named = |name: &str| match variable {
        Variable::Turtle(BREED) => {
            let breed = name_in(name, schema.breeds.iter().map(String::as_str))?;
            Some(schema.breeds.iter().position(|known| known == breed)? as f64 + 1.0)
        }
        Variable::Turtle(SHAPE) => schema.shape_named(&name.to_lowercase()),
        Variable::Turtle(COLOR) | Variable::Link(LINK_COLOR) | Variable::Patch(variables::PC) => {
            let word = colors::WORDS
                .iter()
                .find(|word| word.names.iter().any(|known| known.eq_ignore_ascii_case(name)))?;
            if let Code::Number(color) = word.code { Some(color) } else { None }
        }
        _ => None,
    };
    let value = match cell {
        Value::Text(text) if text.is_empty() => return Ok(None),
        Value::Text(text) if let Some(number) = named(text) => number.into(),
        _ => cell.clone(),
    };
    world.admits(rules, &value).map_err(Message::without_hint).map(|()| Some(value))
}

/// The values of a column, for some rows.
pub(super) fn cells_of<'a>(
    world: &World,
    rows: impl Iterator<Item = (usize, &'a List)>,
    (column, variable): (usize, Variable),
) -> Result<Vec<Option<Value>>, RowError> {
    let cell = |(place, row): (usize, &List)| {
        row.get(column)
            .map_or(Ok(None), |cell| stored(world, variable, cell))
            .map_err(|message| (place, message))
    };
    rows.map(cell).collect()
}
