//! What the value of an expression says about readings.

use super::facts::{Facts, Role, Spot, Subject, Whose};
use super::path::Holder;
use super::state::{Agents, FlowAnalysis};
use crate::advice::tree::number;
use crate::diagnostic::Span;
use crate::program::{AskerPart, Expr, ExprKind, Query, Reference};
use crate::value::Value;
use crate::words::families::{Place, Set, Suffix, Verb};
use crate::words::{Effect, State, Tag, Word};
use crate::world::{EVERY_BREED, Kind, Variable, variables::BREED};

/// A path is copied at each branch, so it forgets the oldest of its readings.
const MOST_OPEN: usize = 100;

impl FlowAnalysis<'_> {
    pub fn value(&mut self, expr: &Expr) -> Facts {
        if !self.spend(1) {
            return Facts::default();
        }
        let inputs: Vec<Facts> = expr.kind.inputs().iter().map(|input| self.value(input)).collect();
        let all = union(&inputs);
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Asker(_) | ExprKind::Logic { .. } | ExprKind::Guard(_) => all,
            ExprKind::Choice(_) => all,
            ExprKind::Each(each) => all.recast(|role| self.applied(each.word, &each.parts, role)),
            ExprKind::Local(local) => self.path.get(Holder::Local(*local)),
            ExprKind::Get(access) if access.variable.axis().is_some() => {
                self.get(access, expr.span).and(&all.recast(places_only))
            }
            ExprKind::Get(access) => self.get(access, expr.span),
            ExprKind::Call(call) => self.call(call.procedure.0, inputs),
            ExprKind::Query(query) if query.name.place == Place::Among && query.name.verb != Verb::Count => {
                let chosen = all.recast(|role| {
                    places_only(role).map(|role| if query.name.verb.chooses() { self.free() } else { role })
                });
                self.query(query, expr.span).and(&chosen)
            }
            ExprKind::Query(query) => self.query(query, expr.span),
            ExprKind::Apply { word, inputs: exprs, .. } => {
                if let (Some(Tag::Divide), [amount, divisor]) = (word.tag, &inputs[..]) {
                    self.settle_if_shared_out(amount, divisor);
                }
                let mut facts = all.recast(|role| self.applied(word, exprs, role));
                for effect in word.effects {
                    if let Effect::Reads(State::Variable(variable @ Variable::Patch(_))) = effect {
                        facts = facts.and(&self.read_variable(expr.span, *variable, Whose::Other));
                    }
                }
                facts
            }
        }
    }

    /// What becomes of an input's role in a word's result.
    fn applied(&self, word: &Word, inputs: &[Expr], role: Role) -> Option<Role> {
        let is_false = |input: &Expr| matches!(input.kind, ExprKind::Constant(Value::Bool(false)));
        match (role, word.tag) {
            (Role::Occupants, Some(Tag::Add | Tag::Length)) => Some(role),
            (Role::Occupants, Some(Tag::IsEmpty)) => Some(Role::RoomIf(true)),
            (Role::Occupants, tag) => {
                Some(tag.and_then(|tag| means_room(tag, inputs)).map_or(Role::Derived, Role::RoomIf))
            }
            (Role::RoomIf(truth), Some(Tag::Not)) => Some(Role::RoomIf(!truth)),
            (Role::RoomIf(truth), Some(tag @ (Tag::Equal | Tag::Unequal))) => {
                Some(Role::RoomIf(truth ^ inputs.iter().any(is_false) ^ (tag == Tag::Unequal)))
            }
            // Agents that deal a list out among themselves take different places, but those that draw may not.
            (Role::Places, _) if word.effects.contains(&Effect::Draws) => Some(self.free()),
            _ => Some(role),
        }
    }

    /// The role of a place that the agents at hand find free.
    pub fn free(&self) -> Role {
        if self.moment.groups.is_empty() { Role::Places } else { Role::Free }
    }

    /// Whose variable an access reaches.
    pub fn whose(&self, access: &Reference) -> Whose {
        let is_asker = |input: &Expr| matches!(input.kind, ExprKind::Asker(AskerPart::Who));
        let is_own = is_callers_patch(access.suffix == Suffix::At, &access.inputs);
        match access.variable {
            Variable::Global(_) => Whose::Global,
            Variable::Turtle(_) if access.inputs.iter().any(is_asker) => Whose::Own,
            Variable::Turtle(_) if access.suffix != Suffix::Own => Whose::Other,
            Variable::Patch(_) if !is_own => Whose::Other,
            Variable::Patch(_) if self.agents.kind == Kind::Turtle && self.agents.whose == Whose::Own => {
                Whose::Underfoot
            }
            _ => self.agents.whose,
        }
    }

    fn get(&mut self, access: &Reference, span: Span) -> Facts {
        let whose = self.whose(access);
        let held = match access.variable {
            Variable::Turtle(_) if whose != Whose::Own => Facts::default(),
            variable => self.path.get(Holder::Variable(variable)),
        };
        if whose == Whose::Own {
            return held;
        }
        let read = self.read_variable(span, access.variable, whose);
        // Those whom an agent asks do not race each other for their own variables.
        let is_theirs = matches!(
            (access.variable, self.agents.kind),
            (Variable::Turtle(_), _) | (Variable::Patch(_), Kind::Patch)
        );
        if is_theirs && access.suffix == Suffix::Own {
            read.iter().for_each(|fact| self.readings[fact.reading].moment.groups.truncate(1));
        }
        held.and(&read)
    }

    fn read_variable(&mut self, span: Span, variable: Variable, whose: Whose) -> Facts {
        if self.moment.groups.is_empty() {
            return Facts::default();
        }
        let facts = self.read(span, Subject::Variable(variable, whose), Role::Derived);
        self.path.open.extend(facts.readings(Role::Derived));
        if self.path.open.len() > MOST_OPEN {
            self.path.open.pop_first();
        }
        facts
    }

    pub fn query(&mut self, query: &Query, span: Span) -> Facts {
        let asker = std::mem::replace(&mut self.agents, Agents::new(query.member_kind(), Whose::Members));
        let [test, value] = [&query.test, &query.value]
            .map(|block| block.as_ref().map(|block| self.value(block)).unwrap_or_default());
        self.agents = asker;

        let name = query.name;
        let finds_places = name.set == Set::Patches && name.verb != Verb::Count;
        let facts = test.recast(|role| match role {
            Role::RoomIf(true) if finds_places => Some(self.free()),
            Role::Derived => Some(role),
            _ => None,
        });
        let mut facts = facts.and(&value.recast(|role| (role == Role::Derived).then_some(role)));
        if let Set::Turtles(breed) = name.set
            && let Some(spot) = self.spot(query)
        {
            if matches!(name.verb, Verb::Count | Verb::OneOf | Verb::ListOf) {
                let found = self.read(span, Subject::Turtles(breed, spot), Role::Occupants);
                let local =
                    |input: &Expr| if let ExprKind::Local(local) = input.kind { Some(local) } else { None };
                for fact in found.iter() {
                    self.readings[fact.reading].place = query.place_inputs.iter().filter_map(local).collect();
                }
                facts = facts.and(&found);
            }
            if breed != EVERY_BREED && breed != self.agents.breed {
                facts = facts.and(&self.read_variable(span, Variable::Turtle(BREED), Whose::Members));
            }
        }
        facts
    }

    fn spot(&self, query: &Query) -> Option<Spot> {
        let place = query.name.place;
        Some(match (self.agents.kind, self.agents.whose) {
            _ if matches!(place, Place::Anywhere | Place::Among | Place::Nearest)
                || query.name.reads_links() =>
            {
                return None;
            }
            (Kind::Turtle, _) | (_, Whose::Underfoot) if is_here(query) => Spot::Underfoot,
            (Kind::Patch, Whose::Own) if is_here(query) => Spot::OwnPatch,
            _ if place.is_one_patch() => Spot::Patch,
            _ => Spot::Area,
        })
    }
}

pub fn union(all: &[Facts]) -> Facts {
    all.iter().flat_map(Facts::iter).collect()
}

fn places_only(role: Role) -> Option<Role> {
    matches!(role, Role::Places | Role::Free).then_some(role)
}

/// Whether inputs name the caller's own patch, as an offset or as a patch.
fn is_callers_patch(is_offset: bool, inputs: &[Expr]) -> bool {
    inputs
        .iter()
        .all(|input| if is_offset { number(input) == Some(0.0) } else { input.tag() == Some(Tag::PatchHere) })
}

pub fn is_here(query: &Query) -> bool {
    query.name.place.is_one_patch() && is_callers_patch(query.name.place == Place::At, &query.place_inputs)
}

/// The truth value that a comparison of the turtles found has when there is room.
fn means_room(comparison: Tag, sides: &[Expr]) -> Option<bool> {
    let is_none = |side: &Expr| match &side.kind {
        ExprKind::Constant(Value::List(list)) => list.is_empty(),
        _ => number(side).is_some_and(|number| number <= 0.0),
    };
    let is_limit = |side: &Expr| matches!(side.unguarded().kind, ExprKind::Constant(_) | ExprKind::Get(_));
    let found_is_left = sides.last().is_some_and(is_limit);
    match comparison {
        Tag::Equal | Tag::Unequal => sides.iter().any(is_none).then_some(comparison == Tag::Equal),
        _ if !sides.iter().any(is_limit) => None,
        Tag::Less | Tag::LessOrEqual => Some(found_is_left),
        Tag::Greater | Tag::GreaterOrEqual => Some(!found_is_left),
        _ => None,
    }
}
