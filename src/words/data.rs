//! From tables and grids to agents and their variables.
//!
//! Each word checks all its cells before it changes anything.

use super::code::{Outcome, alone, pure};
use super::observer::{observer, patch_variable};
use super::*;
use crate::data::{RowError, Table, column_key, even_rows, name_in};
use crate::value::{Column, Ids, List, Selection};
use crate::world::variables::{ALIVE, BREED, COLOR, LINK_COLOR, LINK_VARIABLES, PEN_DOWN, SHAPE, WHO};
use crate::world::{Breed, EVERY_BREED, LinkKind, NONE, Schema, World};
use foldhash::fast::RandomState;

fn as_list(value: &Value) -> &List {
    let Value::List(list) = value else { unreachable!("the table has checked that this is a list") };
    list
}

/// Names the row, in its file if the list is a file's.
fn placed(schema: &Schema, list: &List, (place, message): RowError) -> Message {
    message.after(&match schema.origins.iter().find(|origin| origin.rows == *list) {
        Some(origin) => format!("{}, row {}: ", origin.file, origin.row_numbers[place]),
        None => format!("row {} of the list: ", place + 1),
    })
}

fn column(inputs: &[Value]) -> Outcome {
    let at_row = |(place, message): RowError| message.after(&format!("row {} of the list: ", place + 1));
    let table = Table::new(as_list(&inputs[0])).map_err(at_row)?;
    let headings: Vec<String> = table.headings().map(Value::to_string).collect();
    let name = inputs[1].to_string();
    let alike = || headings.iter().position(|heading| column_key(heading) == column_key(&name));
    let place = headings.iter().position(|heading| *heading == name).or_else(alike).ok_or_else(|| {
        Message::new(format!("this table has no column `{}`", inputs[1].shortened(40)))
            .hint(format!("its columns are: {}", Value::from(headings.join(", ").as_str()).shortened(400)))
    })?;
    Ok(Value::List(List::new(table.rows().filter_map(|(_, row)| row.get(place).cloned()).collect())?))
}

fn is_blank(cell: &Value) -> bool {
    matches!(cell, Value::Text(text) if text.is_empty())
}

/// The variables of turtles or links that a column can fill, those that the program declares first.
fn fillable(schema: &Schema, kind: Kind) -> Vec<Variable> {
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
    all.into_iter().rev().filter(|variable| !is_hidden(variable)).collect()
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
fn matched(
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

/// The variables of turtles or links that a table may fill. Without the table, those are all that any could.
pub fn filled_by(schema: &Schema, kind: Kind, list: Option<&List>) -> Vec<Variable> {
    let columns = list.and_then(|list| matched(schema, kind, &Table::new(list).ok()?, |_| true).ok());
    columns.map_or_else(
        || fillable(schema, kind),
        |columns| columns.into_iter().map(|column| column.1).collect(),
    )
}

/// What a cell puts in a variable, if anything. Colours, breeds and shapes may go by name.
fn stored(world: &World, variable: Variable, cell: &Value) -> Result<Option<Value>, Message> {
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
fn cells<'a>(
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

/// Makes a turtle for each row, as `crt` would, and fills its variables.
pub fn create_from(world: &mut World, breed: Breed, list: &List) -> Result<Ids, Message> {
    let read = || {
        let table = Table::new(list)?;
        let columns = matched(&world.schema, Kind::Turtle, &table, |_| true)?.into_iter();
        let columns = columns.map(|column| Ok((column.1, cells(world, table.rows(), column)?)));
        columns.collect::<Result<Vec<_>, RowError>>()
    };
    let mut columns = read().map_err(|error| placed(&world.schema, list, error))?;
    // The breed decides which variables a turtle has, and a pen must not draw its turtle's way to its place.
    columns.sort_by_key(|(variable, _)| {
        (*variable != Variable::Turtle(BREED), *variable == Variable::Turtle(PEN_DOWN))
    });
    let born = world.create_evenly(breed, (list.len() - 1) as f64)?;
    for (variable, cells) in columns {
        let filled = born.all().iter().zip(cells).filter(|&(slot, _)| world.has(variable, slot));
        let (slots, values): (Vec<u32>, Vec<Value>) =
            filled.filter_map(|(slot, cell)| Some((slot, cell?))).unzip();
        if !slots.is_empty() {
            world.scatter(variable, Ids::ascending(slots).all(), Column::of(values));
        }
    }
    Ok(born)
}

/// Gives each of some agents its cell, as a table would, or else tells the place of the first that does not fit.
/// One that has no cell, or whose breed lacks the variable, stays as it is.
pub fn put_cells(
    world: &mut World,
    variable: Variable,
    slots: Selection,
    cells: &[Option<Value>],
) -> Result<(), RowError> {
    let (mut filled, mut values) = (Vec::new(), Vec::new());
    for (place, (slot, cell)) in slots.iter().zip(cells).enumerate() {
        let Some(cell) = cell.as_ref().filter(|_| world.has(variable, slot)) else { continue };
        if let Some(value) = stored(world, variable, cell).map_err(|message| (place, message))? {
            world.budget.charge(&value);
            filled.push(slot);
            values.push(value);
        }
    }
    if !filled.is_empty() {
        world.scatter(variable, Ids::listed(filled).all(), Column::of(values));
    }
    Ok(())
}

/// A value by which a table can name a turtle.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Number(u64),
    Truth(bool),
    Text(&'a str),
    List(String),
}

impl Key<'_> {
    fn of(value: &Value) -> Key<'_> {
        match value {
            // Adding zero turns -0 into 0.
            Value::Number(number) => Key::Number((number + 0.0).to_bits()),
            Value::Bool(truth) => Key::Truth(*truth),
            Value::Text(text) => Key::Text(text),
            Value::List(_) => Key::List(value.shortened(crate::limits::MESSAGE_BYTES)),
        }
    }
}

/// Which columns of a table hold the ends of links, and which their kind.
fn link_columns(table: &Table) -> Result<([usize; 2], Option<usize>), RowError> {
    let headings: Vec<String> = table.headings().map(|heading| column_key(&heading.to_string())).collect();
    let place = |name: &str| headings.iter().position(|heading| heading == name);
    // Row numbers with no heading come first in what pandas and R write.
    let first = usize::from(headings[0].is_empty() && headings.len() > 2);
    let pair = |from: &str, to: &str| Some([place(from)?, place(to)?]);
    if let Some(ends) = pair("end1", "end2") {
        return Ok((ends, place("kind").filter(|kind| kind + 1 == ends[0])));
    } else if headings.len() < 2 {
        return Err((0, Message::new("a table of links needs two columns, for their ends")));
    }
    // After two other columns, these may well be dates, or where a fact came from.
    let named = [pair("from", "to"), pair("source", "target")].into_iter().flatten();
    let mut early = named.filter(|[from, to]| *from.min(to) < first + 2);
    Ok((early.next().unwrap_or([first, first + 1]), None))
}

/// The links that a table asks for: their ends, and the values of their variables.
struct Wanted {
    ends: Vec<[u32; 2]>,
    columns: Vec<(Variable, Vec<Option<Value>>)>,
}

fn wanted_links(world: &World, kind: LinkKind, list: &List, key: Variable) -> Result<Wanted, RowError> {
    let table = Table::new(list)?;
    let (ends, kind_column) = link_columns(&table)?;
    let is_other_kind = |cell: &Value| {
        let mut kinds = (1..).zip(&world.schema.link_kinds);
        matches!(cell, Value::Text(name) if kinds.any(|(other, declared)| other != kind && declared.name == **name))
    };
    let rows = || {
        table.rows().filter(|(_, row)| !kind_column.and_then(|kind| row.get(kind)).is_some_and(is_other_kind))
    };

    let is_who = key == Variable::Turtle(WHO);
    let living = world.turtles.members(EVERY_BREED);
    let owners = living.all().iter().filter(|&slot| !is_who && world.has(key, slot));
    let keys: Vec<(u32, Value)> = owners.map(|slot| (slot, world.get(key, slot))).collect();
    let mut slots = HashMap::with_capacity_and_hasher(keys.len(), RandomState::default());
    for (slot, value) in &keys {
        slots.entry(Key::of(value)).and_modify(|shared| *shared = NONE).or_insert(*slot);
    }
    let name = world.schema.name(key);
    let turtle = |cell: &Value| {
        let slot = match cell.as_number() {
            Some(who) if is_who => world.turtles.slot_of(who),
            _ => slots.get(&Key::of(cell)).copied(),
        };
        match slot {
            _ if is_blank(cell) => Err(Message::new("an end of this link is missing")),
            None => Err(Message::new(format!("no turtle's `{name}` is {}", cell.described()))),
            Some(NONE) => {
                Err(Message::new(format!("several turtles have {} for their `{name}`", cell.described())))
            }
            Some(slot) => Ok(slot),
        }
    };
    if table.headings().enumerate().all(|(place, heading)| !ends.contains(&place) || turtle(heading).is_ok())
    {
        let message = Message::new("the first row must name the columns, but holds the ends of a link");
        return Err((0, message.hint("put a row of names above it")));
    }
    // A file's equal strings are one in memory, and an address is found with no look at its letters.
    let mut by_address = HashMap::with_hasher(RandomState::default());
    let mut known_turtle = |cell: &Value| match cell {
        Value::Text(text) => match by_address.get(&text.address()) {
            Some(&slot) => Ok(slot),
            None => turtle(cell).inspect(|&slot| _ = by_address.insert(text.address(), slot)),
        },
        _ => turtle(cell),
    };
    let is_directed = world.links.network(kind).is_directed;
    let mut links = Vec::with_capacity(table.len());
    for (place, row) in rows() {
        let mut end =
            |end: usize| row.get(end).map_or(Ok(NONE), &mut known_turtle).map_err(|message| (place, message));
        let (from, to) = (end(ends[0])?, end(ends[1])?);
        let [end1, end2] = if is_directed || from < to { [from, to] } else { [to, from] };
        links.push((u64::from(end1) << 32 | u64::from(end2), links.len()));
    }
    // In their own order, links are made and later found without leaps through memory.
    links.sort_unstable();
    let is_free = |place| !ends.contains(&place) && Some(place) != kind_column;
    let columns = matched(&world.schema, Kind::Link, &table, is_free)?.into_iter();
    let sorted = |column: (usize, Variable)| {
        let mut cells = cells(world, rows(), column)?;
        Ok((column.1, links.iter().map(|&(_, row)| cells[row].take()).collect()))
    };
    Ok(Wanted {
        ends: links.iter().map(|&(ends, _)| [(ends >> 32) as u32, ends as u32]).collect(),
        columns: columns.map(sorted).collect::<Result<_, RowError>>()?,
    })
}

fn link_from(Actor { world, .. }: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (kind, list) = (world.link_kind(n(&inputs[0]))?, as_list(&inputs[1]));
    let wanted = wanted_links(world, kind, list, Variable::Turtle(n(&inputs[2]) as u16));
    let Wanted { ends, mut columns } = wanted.map_err(|error| placed(&world.schema, list, error))?;
    for (row, ends) in ends.into_iter().enumerate() {
        let Some(slot) = world.link(kind, ends)? else { continue };
        for (variable, cells) in &mut columns {
            cells[row].take().into_iter().for_each(|value| world.set(*variable, slot, value));
        }
    }
    Ok(())
}

fn check_grid(grid: &List) -> Result<(), RowError> {
    even_rows(grid, "a grid")?;
    for (place, row) in grid.iter().enumerate() {
        if let Some(cell) = as_list(row).iter().find(|cell| cell.as_number().is_none() && !is_blank(cell)) {
            return Err((place, Message::new(format!("a grid holds numbers, not {}", cell.described()))));
        }
    }
    Ok(())
}

fn fill(Actor { world, .. }: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (variable, grid) = (Variable::Patch(n(&inputs[0]) as u16), as_list(&inputs[1]));
    check_grid(grid).map_err(|error| placed(&world.schema, grid, error))?;
    // The cell that holds a patch's centre.
    let nearest = |patch: u32, patches: u32, cells: usize| {
        ((2 * u64::from(patch) + 1) * cells as u64 / (2 * u64::from(patches))) as usize
    };
    let [width, height] = [world.topology.x.patches, world.topology.y.patches];
    for y in 0..height {
        let row = grid.get(nearest(y, height, grid.len())).map(as_list);
        let cells: Vec<Option<f64>> = row.iter().flat_map(|row| row.iter()).map(Value::as_number).collect();
        for x in 0..width {
            if let Some(number) = cells[nearest(x, width, cells.len())] {
                world.set(variable, y * width + x, number.into());
            }
        }
    }
    Ok(())
}

const KEY: Parameter = Parameter { name: "variable", kind: Type::TurtleVariable };

pub const WORDS: &[Word] = &[
    word(&["column"], &[list("table"), any("name")], pure(column))
        .ours()
        .gives(Reports::AnyList)
        .help("The values in a table's column, without its name. A table is a list of rows, whose first names the columns.")
        .example("print column [[name age] [ann 34] [bo 7]] \"age\"", "[34 7]"),
    observer(&["create-from", "create-turtles-from"], &[list("table"), block("commands")], Code::Form(Form::CreateFrom))
        .ours()
        .help("Makes a turtle for each row of a table, fills its variables from the columns of their names, and has all run the commands. `create-BREED-from` makes them of a breed.")
        .example("turtles-own [age]\ncreate-from [[age xcor] [34 1] [7 -2]] []\nprint values-of-turtles [list age xcor]", "[[34 1] [7 -2]]"),
    observer(&["link-from"], &[LINK_KIND, list("table"), KEY], alone(link_from))
        .tag(Tag::LinkFrom)
        .ours()
        .help("Makes a link for each row of a table. The first two columns give its ends, as values of a turtle variable such as `who`, and the others fill its variables.")
        .example("links [roads] links-own [toll]\ncrt 3\nlink-from roads [[from to toll] [0 2 5]] who\nprint list list-of-roads sum-of-roads [toll]", "[[[0 2]] 5]"),
    observer(&["fill"], &[patch_variable("variable"), list("grid")], alone(fill))
        .ours()
        .help("Sets a patch variable from a grid, a list of rows of numbers with the top row first, stretched over the world. A cell that is `\"\"` changes nothing.")
        .example("world 4 1\nfill pc [[15 55]]\nprint values-of-patches [pc]", "[15 15 55 55]"),
];
