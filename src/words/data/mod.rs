//! From tables and grids to agents and their variables.
//!
//! Each word checks all its cells before it changes anything.

mod cells;
mod links;

use super::code::{Outcome, alone, pure};
use super::observer::{observer, patch_variable};
use super::*;
use crate::data::{RowError, Table, column_key, even_rows};
use crate::value::{Column, Ids, List, Selection};
use crate::world::variables::{BREED, PEN_DOWN};
use crate::world::{Breed, Schema, World};
use cells::{as_list, cells_of, fillable, is_blank, matched, placed, stored};
use links::link_from;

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

/// The variables of turtles or links that a table may fill. Without the table, those are all that any could.
pub fn filled_by(schema: &Schema, kind: Kind, list: Option<&List>) -> Vec<Variable> {
    let columns = list.and_then(|list| matched(schema, kind, &Table::new(list).ok()?, |_| true).ok());
    let Some(columns) = columns else { return fillable(schema, kind) };
    // Only the run can tell whether an edge list has a header.
    let weight = links::weight(schema).filter(|_| kind == Kind::Link && columns.is_empty());
    columns.into_iter().map(|column| column.1).chain(weight).collect()
}

/// A who number, and its row with that row's place in the table.
type NumberedRow<'a> = (f64, (usize, &'a List));

/// The who numbers that a table gives its turtles, ascending. Only links need them kept.
fn given_whos<'a>(world: &World, table: &Table<'a>) -> Result<Option<Vec<NumberedRow<'a>>>, RowError> {
    let column = table.headings().position(|heading| column_key(&heading.to_string()) == "who");
    let Some(column) = column.filter(|_| !world.schema.link_kinds.is_empty()) else { return Ok(None) };
    let is_who = |who: &f64| who.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(who);
    let numbered = table.rows().map(|row| Some((row.1.get(column)?.as_number().filter(is_who)?, row)));
    let Some(mut rows) = numbered.collect::<Option<Vec<_>>>() else { return Ok(None) };
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let used = rows.first().filter(|first| world.turtles.was_born(first.0));
    match used.or_else(|| rows.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| &pair[1])) {
        Some((who, (place, _))) => {
            let message =
                Message::new(format!("the who number {who} is taken, so links would join the wrong turtles"));
            Err((
                *place,
                message
                    .hint("make these turtles first, from the rows of one step; or rename the column `who`"),
            ))
        }
        None => Ok(Some(rows)),
    }
}

fn fills_nothing(schema: &Schema, table: &Table) -> RowError {
    let headings: Vec<String> = table.headings().map(Value::to_string).collect();
    let headings = Value::from(headings.join(", ").as_str()).shortened(200);
    let hint = match schema.turtle_variables.get(variables::TURTLE_VARIABLES.len()) {
        Some(own) => format!("the first row must name variables, such as `{own}` or `xcor`"),
        None => "declare the variables with `turtles-own`".to_owned(),
    };
    (0, Message::new(format!("no column has the name of a turtle's variable: {headings}")).hint(hint))
}

/// Makes a turtle for each row, as `crt` would, and fills its variables.
pub fn create_from(world: &mut World, breed: Breed, list: &List) -> Result<Ids, Message> {
    let read = || {
        let table = Table::new(list)?;
        let (whos, rows): (Vec<f64>, Vec<_>) = match given_whos(world, &table)? {
            Some(numbered) => numbered.into_iter().unzip(),
            None => (Vec::new(), table.rows().collect()),
        };
        let columns = matched(&world.schema, Kind::Turtle, &table, |_| true)?;
        if columns.is_empty() && whos.is_empty() {
            return Err(fills_nothing(&world.schema, &table));
        }
        let columns =
            columns.into_iter().map(|column| Ok((column.1, cells_of(world, rows.iter().copied(), column)?)));
        Ok((whos, columns.collect::<Result<Vec<_>, RowError>>()?))
    };
    let (whos, mut columns) = read().map_err(|error| placed(&world.schema, list, error))?;
    // The breed decides which variables a turtle has, and a pen must not draw its turtle's way to its place.
    columns.sort_by_key(|(variable, _)| {
        (*variable != Variable::Turtle(BREED), *variable == Variable::Turtle(PEN_DOWN))
    });
    let born = world.create_evenly(breed, (list.len() - 1) as f64)?;
    world.turtles.renumber_newest(&whos);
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

fn check_grid(grid: &List) -> Result<(), RowError> {
    even_rows(grid, "a grid")?;
    for (place, row) in grid.iter().enumerate() {
        if let Some(cell) = as_list(row).iter().find(|cell| cell.as_number().is_none() && !is_blank(cell)) {
            let message = Message::new(format!("a grid holds numbers, not {}", cell.described()));
            return Err((
                place,
                if place == 0 { message.hint("remove the labels along its top and left") } else { message },
            ));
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
    word(&["column"], &[list("table"), any("name")], pure(|inputs| as_list(&inputs[0]).column_named(&inputs[1], || column(inputs))))
        .ours()
        .gives(Reports::AnyList)
        .help("The values in a table's column, without its name. A table is a list of rows, and its first row names the columns.")
        .example("print column [[name age] [ann 34] [bo 7]] \"age\"", "[34 7]"),
    observer(&["create-from", "create-turtles-from"], &[list("table"), block("commands")], Code::Form(Form::CreateFrom))
        .ours()
        .help("Makes a turtle for each row of a table. Each column sets the variable of the same name, and then the new turtles run the commands. For a breed, write `create-BREED-from`.")
        .example("turtles-own [age]\ncreate-from [[age xcor] [34 1] [7 -2]] []\nprint values-of-turtles [list age xcor]", "[[34 1] [7 -2]]"),
    observer(&["link-from"], &[LINK_KIND, list("table"), KEY], alone(link_from))
        .tag(Tag::LinkFrom)
        .ours()
        .help("Makes a link for each row of a table. The columns `source` and `target`, or else the first two columns, identify its ends by a turtle variable such as `who`. The other columns set the link's variables.")
        .example("links [roads] links-own [toll]\ncrt 3\nlink-from roads [[from to toll] [0 2 5]] who\nprint list list-of-roads sum-of-roads [toll]", "[[[0 2]] 5]"),
    observer(&["fill"], &[patch_variable("variable"), list("grid")], alone(fill))
        .ours()
        .help("Stretches a grid over the world, and sets a patch variable from it. A grid is a list of rows of numbers, with the top row first. A cell that is `\"\"` changes nothing.")
        .example("world 4 1\nfill pc [[15 55]]\nprint values-of-patches [pc]", "[15 15 55 55]"),
];
