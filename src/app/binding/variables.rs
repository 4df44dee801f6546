//! Variables as whole columns.

use crate::simulation::{Batch, Control, Input, key_columns};
use crate::value::Column;
use crate::world::Kind;
use crate::{Error, Simulation, Value};

pub use crate::app::files::Agents;

/// A value for each agent, in the form that an array takes without a look at each.
pub enum Cells {
    /// One value for so many agents.
    Same(Value, usize),
    /// NaN stands for `""`, which is what an empty cell gives, and a variable that a turtle's breed lacks.
    Numbers(Vec<f64>),
    /// True or false for each.
    Truths(Vec<bool>),
    /// Any other mix.
    Values(Vec<Value>),
}

impl Cells {
    fn of(column: Column, len: usize) -> Cells {
        let is_blank = |value: &Value| matches!(value, Value::Text(text) if text.is_empty());
        match column {
            Column::Numbers(numbers) => Cells::Numbers(numbers),
            Column::Bools(truths) => Cells::Truths(truths),
            Column::One(_) | Column::Unset => Cells::Same(column.get(0), len),
            Column::Pairs(_) | Column::Vectors(_) => {
                Cells::Values((0..len).map(|row| column.get(row)).collect())
            }
            Column::Values(values) if values.iter().all(is_blank) => Cells::Same("".into(), len),
            Column::Values(values) => {
                let number = |value: &Value| value.as_number().or(is_blank(value).then_some(f64::NAN));
                let numbers = values.iter().map(number).collect::<Option<_>>().map(Cells::Numbers);
                let truths = || values.iter().map(Value::as_bool).collect::<Option<_>>().map(Cells::Truths);
                numbers.or_else(truths).unwrap_or(Cells::Values(values))
            }
        }
    }

    fn all(Batch { len, columns }: Batch) -> impl Iterator<Item = Cells> {
        columns.into_iter().map(move |column| Cells::of(column, len))
    }
}

/// In all of these, no agents means the observer, whose variables are the globals.
fn kind(agents: Option<Agents>) -> Kind {
    agents.map_or(Kind::Observer, Agents::kind)
}

/// Whose variable a name is.
pub fn owner_of(simulation: &Simulation, name: &str) -> Result<Option<Agents>, Error> {
    let owner = simulation.owner_of(name)?;
    Ok([Agents::Turtles, Agents::Patches, Agents::Links].into_iter().find(|agents| agents.kind() == owner))
}

/// The names of the variables that rows of agents hold beside their keys.
pub fn variables(simulation: &Simulation, agents: Option<Agents>) -> Vec<String> {
    simulation.variables_of(kind(agents))
}

/// The columns that tell which agent a row is about, with their names.
pub fn keys(simulation: &Simulation, agents: Option<Agents>) -> Vec<(&'static str, Cells)> {
    key_columns(kind(agents)).iter().copied().zip(Cells::all(simulation.all_keys(kind(agents)))).collect()
}

/// Some variables of the same rows.
pub fn values(
    simulation: &Simulation,
    agents: Option<Agents>,
    names: &[String],
) -> Result<Vec<Cells>, Error> {
    Ok(Cells::all(simulation.all_values(kind(agents), names)?).collect())
}

/// Sets a variable in each of those rows that gets a value. After an error none is set.
pub fn assign(
    simulation: &mut Simulation,
    agents: Option<Agents>,
    name: &str,
    values: Vec<Option<Value>>,
) -> Result<(), Error> {
    let input = Input::Assign { kind: kind(agents), variable: name.to_owned(), values: values.into() };
    simulation.apply(input).map(drop)
}

/// The names and values of the sliders, switches and choosers.
pub fn settings(simulation: &Simulation) -> Vec<(String, Value)> {
    let names = simulation.controls().iter().filter_map(Control::setting);
    names.filter_map(|name| Some((name.to_owned(), simulation.setting(name)?))).collect()
}

/// The world's width and height in patches.
pub fn size(simulation: &Simulation) -> [u32; 2] {
    simulation.size()
}

/// The columns of a sweep's CSV with their headings, as the values that they were written from.
pub fn sweep_columns(csv: &[u8]) -> Vec<(String, Cells)> {
    let column = |mut values: Vec<Value>| {
        let (heading, len) = (values.remove(0).to_string(), values.len());
        (heading, Cells::of(Column::Values(values), len))
    };
    crate::app::sweep::read_columns(csv).into_iter().map(column).collect()
}
