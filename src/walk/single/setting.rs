//! An asked block that only sets one declared variable of the members' own, which needs no turns and no frame.

use super::blocks::Amount;
use super::datum::Typed;
use super::members::Members;
use super::node::Builder;
use super::truths::may_be_number;
use crate::program::{Body, Command, CommandKind, ExprKind, Pace, Query};
use crate::value::{Column, Selection, Value};
use crate::walk::Machine;
use crate::walk::query::{ASK_SITE, Variables};
use crate::words::families::Suffix;
use crate::world::{Kind, Variable, World};

/// From more members than this, the group walker's columns are the quicker.
const MOST_MEMBERS: usize = 400;

enum Given {
    Constant(Value),
    Numbers(Box<Amount>),
}

pub struct Setting {
    variable: Variable,
    given: Given,
    /// Whether the members would have gone in a random order, which has to be drawn even so.
    is_one_by_one: bool,
}

impl Setting {
    /// Rule 1: all work out the value, and then all store it. None if it has declined.
    #[inline(never)]
    pub fn run(&self, members: &mut Members, world: &mut World, machine: &mut Machine) -> Option<()> {
        if !(1..=MOST_MEMBERS).contains(&members.len()) {
            return None;
        }
        match (&self.given, self.variable) {
            (&Given::Constant(Value::Bool(truth)), Variable::Turtle(own)) => {
                members.slots().iter().for_each(|&slot| world.turtles.set_truth(own, slot, truth))
            }
            (Given::Constant(value), variable) => {
                members.slots().iter().for_each(|&slot| world.set(variable, slot, value.clone()))
            }
            (Given::Numbers(amount), variable) => {
                let numbers = amount.list(members, world, machine)?;
                store(variable, members.slots(), &numbers, world);
                machine.turn.pool.put_back_column(numbers);
            }
        }
        if self.is_one_by_one && members.len() > 1 {
            world.next_order();
        }
        machine.memory.changed.add(Variables::one(self.variable));
        Some(())
    }
}

fn store(variable: Variable, slots: &[u32], numbers: &[f64], world: &mut World) {
    if let Variable::Turtle(own) = variable
        && let Column::Numbers(all) = &mut world.turtles.columns[usize::from(own)]
    {
        return Selection::List(slots).scatter(numbers, all);
    }
    slots.iter().zip(numbers).for_each(|(&slot, &number)| world.set(variable, slot, number.into()));
}

impl Builder<'_> {
    pub fn setting(&mut self, query: &Query, body: &Body) -> Option<Setting> {
        let [only @ Command { kind: CommandKind::Set { access, value }, draws: false, .. }] =
            &body.commands[..]
        else {
            return None;
        };
        let variable = access.variable;
        let kind = query.member_kind();
        let is_own = access.suffix == Suffix::Own
            && matches!(
                (variable, kind),
                (Variable::Turtle(_), Kind::Turtle) | (Variable::Patch(_), Kind::Patch)
            );
        let is_together =
            only.pace[kind] == Pace::Together && (!body.is_one_by_one() || body.unseen_order.is_some());
        if !is_own || !is_together || variable.is_built_in() {
            return None;
        }
        let given = match &value.kind {
            ExprKind::Constant(value) => Given::Constant(value.clone()),
            _ if may_be_number(value) => {
                // The value is worked out as that of a query would be, above the block's own locals.
                let query = Query { uses_asker: true, draws: false, ..query.clone() };
                let top = self.nesting.frame + usize::from(body.locals);
                let amount = |builder: &mut Self| {
                    builder.member_block((&query, ASK_SITE), value, f64::node, Builder::operand)
                };
                Given::Numbers(Box::new(self.up_to(top, amount)))
            }
            _ => return None,
        };
        Some(Setting { variable, given, is_one_by_one: body.is_one_by_one() })
    }
}
