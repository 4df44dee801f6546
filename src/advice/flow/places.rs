//! Warns where agents find a place empty together, and then all move or are born there.

use super::census::may_overlap;
use super::facts::{Fact, Facts, Role, Spot, Subject, Usage};
use super::path::Holder;
use super::state::FlowAnalysis;
use crate::advice::tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind};
use crate::value::Value;
use crate::words::Tag;
use crate::world::{Breed, EVERY_BREED, Kind, Variable};

impl FlowAnalysis<'_> {
    /// Which turtles a reading looked for, and where.
    fn counted(&self, reading: usize) -> Option<(Breed, Spot)> {
        if let Subject::Turtles(breed, spot) = self.readings[reading].subject {
            Some((breed, spot))
        } else {
            None
        }
    }

    /// Whether a reading would find the agents at hand.
    pub fn counts_kin(&self, reading: usize) -> bool {
        self.counted(reading).is_some_and(|(breed, _)| may_overlap(breed, self.agents.breed))
    }

    /// The readings that found room at one of these spots on the way here.
    pub fn rooms(&self, spots: &[Spot]) -> Vec<usize> {
        let found = self.path.guards.iter().filter(|guard| guard.found_room() == Some(true));
        let is_at_spot =
            |reading: &usize| self.counted(*reading).is_some_and(|(_, spot)| spots.contains(&spot));
        found.map(|guard| guard.fact.reading).filter(is_at_spot).collect()
    }

    /// A local that the test at hand has found free stays so, where the other block chooses another.
    pub fn mark_free_locals(&mut self) {
        for reading in self.rooms(&[Spot::Patch]) {
            if self.readings[reading].moment.command == self.moment.command {
                let free = Facts::from_iter([Fact { reading, role: self.free() }]);
                for &local in &self.readings[reading].place {
                    let holder = Holder::Local(local);
                    self.path.set(holder, self.path.get(holder).and(&free));
                }
            }
        }
    }

    /// What is set where a patch was found free is taken to name that patch.
    pub fn found_places(&self) -> Facts {
        let found = self.rooms(&[Spot::Patch]).into_iter().map(|reading| Fact { reading, role: self.free() });
        let offered =
            self.rooms(&[Spot::OwnPatch]).into_iter().map(|reading| Fact { reading, role: Role::Places });
        found.chain(offered).collect()
    }

    /// Adds to a value's facts what the tests on the way to it say. It goes into `holder`, or is reported.
    pub fn decided(&self, value: &Expr, facts: &Facts, holder: Option<Holder>) -> Facts {
        let tests = self.path.guards.iter();
        let carries_tests = match holder {
            Some(Holder::Variable(Variable::Global(_))) => false,
            Some(Holder::Variable(_)) => matches!(value.kind, ExprKind::Constant(_)),
            _ => true,
        };
        let mut all: Vec<Fact> = tests
            .clone()
            .map(|guard| guard.fact)
            .filter(|fact| carries_tests && fact.role == Role::Derived)
            .collect();
        if let ExprKind::Constant(Value::Bool(truth)) = value.kind {
            all.extend(tests.filter_map(|guard| {
                Some(Fact { role: Role::RoomIf(truth == guard.found_room()?), ..guard.fact })
            }));
        } else if !matches!(holder, Some(Holder::Variable(Variable::Patch(_)))) && !is_count(value) {
            all.extend(self.found_places().iter());
        }
        all.into_iter().chain(facts.iter()).collect()
    }

    /// Agents that strike their choice off a common list, in their turn, never choose the same.
    pub fn settle_if_struck_off(&mut self, holder: Holder) {
        let is_in_turn = self
            .moment
            .groups
            .first()
            .and_then(|group| group.turn)
            .is_some_and(|turn| turn != self.moment.command);
        for reading in self.path.get(holder).readings(Role::Places) {
            self.readings[reading].is_settled |=
                is_in_turn && !self.moment.is_in_ask_of(&self.readings[reading].moment);
        }
    }

    pub fn check_move(&mut self, span: Span, goal: &Facts) {
        // A step after a leap only tidies up.
        if !self.path.has_leapt {
            let mut rooms = self.rooms(&[Spot::Patch, Spot::OwnPatch]);
            rooms.extend(goal.readings(Role::Free));
            // Sheep that avoid wolves do not mind each other.
            rooms.retain(|room| self.counts_kin(*room));
            let other = "; or move with `leap` or `leap-to`, which never put two on a patch";
            self.suspect_room(span, &rooms, "end up on one patch", other);
        }
    }

    pub fn check_birth(&mut self, span: Span) {
        // A parent that counts its own kind underfoot finds itself, and so no empty patch.
        let own_kinds = [EVERY_BREED, self.agents.breed];
        let is_other_kind =
            |room: &usize| self.counted(*room).is_some_and(|(breed, _)| !own_kinds.contains(&breed));
        let mut rooms = self.rooms(&[Spot::Patch, Spot::Area]);
        rooms.extend(self.rooms(&[Spot::Underfoot]).into_iter().filter(is_other_kind));
        if self.agents.kind == Kind::Turtle {
            rooms.extend(self.rooms(&[Spot::OwnPatch]));
        }
        self.suspect_room(
            span,
            &rooms,
            "be born where there was room for one",
            ", or in one `if` that counts the turtles there",
        );
    }

    fn suspect_room(&mut self, act: Span, rooms: &[usize], outcome: &str, other_cure: &str) {
        // One look in the agent's own turn is enough.
        let Some(&reading) = rooms.last().filter(|_| rooms.iter().all(|room| self.is_stale(*room))) else {
            return;
        };
        let look = self.readings[reading].span;
        let message = format!(
            "all look for room before any of them runs this `{}`, so several may {outcome}",
            self.word(act)
        );
        let warning = Diagnostic::new(act, message)
            .note(format!("they look together, with `{}`", self.word(look)), look)
            .hint(self.cure(reading, other_cure));
        self.suspect(reading, Usage::Unused, warning);
    }
}

/// Whether a value goes up or down by a fixed step, as a tally does.
fn is_count(value: &Expr) -> bool {
    matches!(value.tag(), Some(Tag::Add | Tag::Subtract))
        && value.kind.inputs().iter().any(|side| tree::number(side).is_some())
}
