//! One variable of all agents of a kind at once, out and in.

use super::{Batch, Simulation, key_columns};
use crate::diagnostic::{Error, Message};
use crate::resolve::nearest;
use crate::syntax::normal_name;
use crate::value::{Selection, Value};
use crate::words::put_cells;
use crate::world::variables::{ALIVE, WHO};
use crate::world::{Kind, Variable};
use std::collections::BTreeSet;

fn kind_of(variable: Variable) -> Kind {
    match variable {
        Variable::Global(_) => Kind::Observer,
        Variable::Turtle(_) => Kind::Turtle,
        Variable::Patch(_) => Kind::Patch,
        Variable::Link(_) => Kind::Link,
    }
}

impl Simulation {
    /// Whose variable a name is. One that both turtles and links have is the turtles'.
    pub(crate) fn owner_of(&self, name: &str) -> Result<Kind, Error> {
        let name = normal_name(name);
        let unknown = || self.unknown(format!("there is no variable `{name}`"), &name, &Kind::ALL);
        self.compiled.variable(&name).map(kind_of).ok_or_else(unknown)
    }

    /// The keys of all living agents of a kind, in the order of their lists.
    pub(crate) fn all_keys(&self, kind: Kind) -> Batch {
        let slots = self.slots(kind);
        Batch { len: slots.len(), columns: self.keys(kind, slots.all()) }
    }

    /// Some variables of the same agents. A key counts as one.
    pub(crate) fn all_values(&self, kind: Kind, names: &[String]) -> Result<Batch, Error> {
        let slots = self.slots(kind);
        let column = |name: &String| {
            let name = normal_name(name);
            match (self.variable_in(kind, &name), key_columns(kind).iter().position(|key| *key == name)) {
                (Ok(variable), _) => Ok(self.column(variable, slots.all())),
                (_, Some(key)) => Ok(self.keys(kind, slots.all()).swap_remove(key)),
                (Err(error), None) => Err(error),
            }
        };
        Ok(Batch { len: slots.len(), columns: names.iter().map(column).collect::<Result<_, _>>()? })
    }

    /// The world's width and height in patches.
    pub(crate) fn size(&self) -> [u32; 2] {
        [self.world.topology.x.patches, self.world.topology.y.patches]
    }

    pub(super) fn assign(&mut self, kind: Kind, name: &str, values: &[Option<Value>]) -> Result<(), Error> {
        let name = normal_name(name);
        let variable = self.variable_in(kind, &name)?;
        let slots = self.slots(kind);
        if matches!(variable, Variable::Turtle(WHO | ALIVE)) {
            return Err(Error::plain(format!("`{name}` cannot be set")));
        } else if values.len() != slots.len() {
            let (due, given) = (slots.len(), values.len());
            return Err(Error::plain(format!(
                "`{name}` needs {due} values, one for each agent, not {given}"
            )));
        } else if let ([Some(value)], Kind::Observer, Some(_)) = (values, kind, self.setting(&name)) {
            return self.set_control(&name, value.clone());
        }
        put_cells(&mut self.world, variable, slots.all(), values)
            .map_err(|(place, message)| self.about(kind, slots.all().get(place), message))
    }

    /// Names the agent by its keys.
    fn about(&self, kind: Kind, slot: u32, message: Message) -> Error {
        let keys = self.keys(kind, Selection::one(slot));
        let keys: Vec<String> = keys.iter().map(|key| key.get(0).to_string()).collect();
        message.after(&format!("{} {}: ", kind.described().trim_start_matches("a "), keys.join(" "))).into()
    }

    fn variable_in(&self, kind: Kind, name: &str) -> Result<Variable, Error> {
        let unknown =
            || self.unknown(format!("{} has no variable `{name}`", kind.described()), name, &[kind]);
        self.variable_of(kind, name).filter(|&variable| kind_of(variable) == kind).ok_or_else(unknown)
    }

    fn unknown(&self, message: String, name: &str, kinds: &[Kind]) -> Error {
        let known: BTreeSet<String> = kinds.iter().flat_map(|&kind| self.variables_of(kind)).collect();
        Error::plain(message).with_hint(match nearest(name, known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("there are: {}", Vec::from_iter(known).join(", ")),
        })
    }
}
