//! `link-from`: from a table or a bare edge list to links.

use super::cells::{as_list, cells_of, fillable, is_blank, matched, placed};
use crate::data::{RowError, Table, column_key, even_rows};
use crate::diagnostic::Message;
use crate::value::{List, Value};
use crate::words::{Actor, n};
use crate::world::variables::{LINK_VARIABLES, WHO};
use crate::world::{EVERY_BREED, Kind, LinkKind, NONE, Schema, Variable, World};
use foldhash::fast::RandomState;
use std::collections::HashMap;

/// A value by which a table can name a turtle.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Number(u64),
    Truth(bool),
    Text(&'a str),
    List(String),
}

impl Key<'_> {
    fn number(number: f64) -> Key<'static> {
        // Adding zero turns -0 into 0.
        Key::Number((number + 0.0).to_bits())
    }

    fn of(value: &Value) -> Key<'_> {
        match value {
            Value::Number(number) => Key::number(*number),
            Value::Bool(truth) => Key::Truth(*truth),
            Value::Text(text) => Key::Text(text),
            Value::List(_) => Key::List(value.shortened(crate::limits::MESSAGE_BYTES)),
        }
    }
}

/// The number that a string spells.
fn number_in(value: &Value) -> Option<f64> {
    if let Value::Text(text) = value { text.parse().ok() } else { None }
}

/// Finds turtles by their values of a variable. A column has one type, so `7` may be a number in the table of links
/// and text among the turtles, or the other way round.
struct Directory<'a> {
    world: &'a World,
    key: Variable,
    /// [`NONE`] stands for several turtles.
    slots: HashMap<Key<'a>, u32, RandomState>,
    /// The same for the numbers that the turtles' strings spell.
    spelled: HashMap<Key<'a>, u32, RandomState>,
}

impl<'a> Directory<'a> {
    fn new(world: &'a World, key: Variable, keys: &'a [(u32, Value)]) -> Directory<'a> {
        let mut slots = HashMap::with_capacity_and_hasher(keys.len(), RandomState::default());
        let mut spelled = HashMap::default();
        for (slot, value) in keys {
            slots.entry(Key::of(value)).and_modify(|shared| *shared = NONE).or_insert(*slot);
            if let Some(number) = number_in(value) {
                spelled.entry(Key::number(number)).and_modify(|shared| *shared = NONE).or_insert(*slot);
            }
        }
        Directory { world, key, slots, spelled }
    }

    fn turtle(&self, cell: &Value) -> Result<u32, Message> {
        let number = || cell.as_number().or_else(|| number_in(cell));
        let slot = if self.key == Variable::Turtle(WHO) {
            number().and_then(|who| self.world.turtles.slot_of(who))
        } else {
            let others = if cell.as_number().is_some() { &self.spelled } else { &self.slots };
            self.slots.get(&Key::of(cell)).or_else(|| others.get(&Key::number(number()?))).copied()
        };
        let name = self.world.schema.name(self.key);
        match slot {
            _ if is_blank(cell) => Err(Message::new("an end of this link is missing")),
            None => Err(Message::new(format!("no turtle's `{name}` is {}", cell.described()))),
            Some(NONE) => {
                Err(Message::new(format!("several turtles have {} for their `{name}`", cell.described())))
            }
            Some(slot) => Ok(slot),
        }
    }
}

/// Which columns of a list hold the ends of links, and which their kind.
struct Columns {
    ends: [usize; 2],
    kind: Option<usize>,
    has_header: bool,
}

/// A first row is a link like the others if it has a number or a turtle's name where the ends are.
fn link_columns(first_row: &List, directory: &Directory) -> Result<Columns, RowError> {
    let headings: Vec<String> = first_row.iter().map(|heading| column_key(&heading.to_string())).collect();
    let place = |name: &str| headings.iter().position(|heading| heading == name);
    // Row numbers with no heading come first in what pandas and R write.
    let first = usize::from(headings[0].is_empty() && headings.len() > 2);
    let pair = |from: &str, to: &str| Some([place(from)?, place(to)?]);
    if let Some(ends) = pair("end1", "end2") {
        return Ok(Columns {
            ends,
            kind: place("kind").filter(|kind| kind + 1 == ends[0]),
            has_header: true,
        });
    } else if headings.len() < 2 {
        return Err((0, Message::new("a table of links needs two columns, for their ends")));
    }
    // After two other columns, these may well be dates.
    let from_and_to = pair("from", "to").filter(|[from, to]| *from.min(to) < first + 2);
    let named = from_and_to.or(pair("source", "target"));
    let is_end = |cell: &Value| cell.as_number().is_some() || directory.turtle(cell).is_ok();
    let has_header = named.is_some() || !first_row.iter().skip(first).take(2).any(is_end);
    Ok(Columns { ends: named.unwrap_or([first, first + 1]), kind: None, has_header })
}

/// The variable that the third column of an edge list with no header fills.
pub fn weight(schema: &Schema) -> Option<Variable> {
    fillable(schema, Kind::Link).into_iter().find(|&variable| schema.name(variable) == "weight")
}

/// What the other columns of such a list fill. Where links have variables, none may go unused for lack of a name.
fn unnamed_columns(
    schema: &Schema,
    list: &List,
    ends: [usize; 2],
) -> Result<Vec<(usize, Variable)>, RowError> {
    let cells = |column: usize| {
        list.iter().filter_map(move |row| as_list(row).get(column)).filter(|cell| !is_blank(cell))
    };
    let width = list.get(0).map_or(0, |row| as_list(row).len());
    let others: Vec<usize> = (ends[1] + 1..width).filter(|&column| cells(column).next().is_some()).collect();
    match (&others[..], weight(schema)) {
        (&[column], Some(weight)) if cells(column).all(|cell| cell.as_number().is_some()) => {
            Ok(vec![(column, weight)])
        }
        (&[column, ..], _) if let Some(own) = schema.link_variables.get(LINK_VARIABLES.len()) => {
            let message =
                Message::new(format!("column {} has no name, so it would fill no variable", column + 1));
            Err((0, message.hint(format!("put a row of names above the links, such as `from to {own}`"))))
        }
        _ => Ok(Vec::new()),
    }
}

/// The links that a table asks for: their ends, and the values of their variables.
struct Wanted {
    ends: Vec<[u32; 2]>,
    columns: Vec<(Variable, Vec<Option<Value>>)>,
}

fn wanted_links(world: &World, kind: LinkKind, list: &List, key: Variable) -> Result<Wanted, RowError> {
    let living = world.turtles.members(EVERY_BREED);
    let owners = living.all().iter().filter(|&slot| key != Variable::Turtle(WHO) && world.has(key, slot));
    let keys: Vec<(u32, Value)> = owners.map(|slot| (slot, world.get(key, slot))).collect();
    let directory = Directory::new(world, key, &keys);
    let turtle = |cell: &Value| directory.turtle(cell);

    let first_row = even_rows(list, "a table")?;
    // A file of numbers alone keeps its empty rows, since it may be a grid.
    let filled_rows = || list.iter().map(as_list).enumerate().filter(|(_, row)| !row.iter().all(is_blank));
    let Columns { ends, kind: kind_column, has_header } =
        link_columns(filled_rows().next().map_or(first_row, |(_, row)| row), &directory)?;
    let is_other_kind = |cell: &Value| {
        let mut kinds = (1..).zip(&world.schema.link_kinds);
        matches!(cell, Value::Text(name) if kinds.any(|(other, declared)| other != kind && declared.name == **name))
    };
    let rows = || {
        let rows = filled_rows().skip(usize::from(has_header));
        rows.filter(|(_, row)| !kind_column.and_then(|kind| row.get(kind)).is_some_and(is_other_kind))
    };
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
    let mut links = Vec::with_capacity(list.len());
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
    let columns = if has_header {
        matched(&world.schema, Kind::Link, &Table::new(list)?, is_free)?
    } else {
        unnamed_columns(&world.schema, list, ends)?
    };
    let sorted = |column: (usize, Variable)| {
        let mut cells = cells_of(world, rows(), column)?;
        Ok((column.1, links.iter().map(|&(_, row)| cells[row].take()).collect()))
    };
    Ok(Wanted {
        ends: links.iter().map(|&(ends, _)| [(ends >> 32) as u32, ends as u32]).collect(),
        columns: columns.into_iter().map(sorted).collect::<Result<_, RowError>>()?,
    })
}

pub fn link_from(Actor { world, .. }: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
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
