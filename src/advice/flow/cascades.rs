//! Warns of an `if` that takes turns by itself, in which agents catch what their test looks for in others.
//!
//! Each then sees the change of those before it, so an infection runs down the who numbers in one step.

use super::facts::{Facts, Role, Spot, Subject, Usage, Whose};
use super::state::FlowAnalysis;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind};
use crate::syntax::normal_name;
use crate::turns::Turns;
use crate::world::variables::{ALIVE, XCOR, YCOR};
use crate::world::{Kind, Variable};

impl FlowAnalysis<'_> {
    /// The agent sets its own variable.
    pub fn check_cascade(&mut self, variable: Variable, span: Span, value: &Facts) {
        let causes = self.causes(value);
        let reads = |wanted: Variable, reading: usize| {
            [Whose::Other, Whose::Members]
                .map(|whose| Subject::Variable(wanted, whose))
                .contains(&self.readings[reading].subject)
                && !self.is_stale(reading)
        };
        // Who asks whether its prey still lives means to take turns.
        let is_meant = causes.iter().any(|cause| reads(Variable::Turtle(ALIVE), *cause));
        let is_move = matches!(variable, Variable::Turtle(XCOR | YCOR));
        if let Some(&reading) =
            causes.iter().find(|cause| reads(variable, **cause)).filter(|_| !is_meant && !is_move)
        {
            self.suspect_cascade(reading, &format!("what `{}` did to those before it", self.word(span)));
        }
    }

    /// The agent sets another's variable. If the test reads its own, the other may pass the test in its turn.
    pub fn check_passing_on(&mut self, variable: Variable, span: Span, value: &Expr) {
        let Some([_, test, _]) = self.agents.turn_of else { return };
        let is_tested = self.compiled.variable(&normal_name(self.word(test))) == Some(variable);
        if is_tested && matches!((variable, &value.kind), (Variable::Turtle(_), ExprKind::Constant(_))) {
            let facts = self.read(test, Subject::Variable(variable, Whose::Own), Role::Derived);
            for reading in facts.readings(Role::Derived) {
                // The test was the asker's, whichever group sets the variable.
                self.readings[reading].moment.groups.truncate(1);
                self.suspect_cascade(
                    reading,
                    &format!("what those before it did with `{}`", self.word(span)),
                );
            }
        }
    }

    /// The agent dies. If that is for want of neighbours, they may be next.
    pub fn check_death(&mut self) {
        let is_kin = |room: &usize| self.counts_kin(*room);
        if let Some(reading) = self.rooms(&[Spot::Patch, Spot::Area]).into_iter().find(is_kin) {
            self.suspect_cascade(reading, "the deaths before it");
        }
    }

    /// The agent has a child. If a patch does because of its neighbours' turtles, the next may too.
    pub fn check_spread(&mut self) {
        let is_by_neighbours = |reading: &usize| {
            matches!(self.readings[*reading].subject, Subject::Turtles(_, Spot::Patch | Spot::Area))
        };
        let found_some = self.path.guards.iter().filter(|guard| guard.found_room() != Some(true));
        let reading = found_some.map(|guard| guard.fact.reading).find(is_by_neighbours);
        if let Some(reading) = reading.filter(|_| self.agents.kind == Kind::Patch) {
            self.suspect_cascade(reading, "the births before it");
        }
    }

    fn suspect_cascade(&mut self, reading: usize, seen: &str) {
        let Some([span, _, cause]) = self.agents.turn_of.filter(|_| !self.is_stale(reading)) else { return };
        let way = match (self.together().unwrap_or_default(), self.agents.kind) {
            (Turns::ByWho, Kind::Turtle) => "down the who numbers",
            (Turns::ByWho, _) => "along the rows",
            _ => "from neighbour to neighbour",
        };
        let message = format!(
            "this `{}` takes turns, so each agent sees {seen}, and a change can run {way} in one step",
            self.word(span)
        );
        let look = self.readings[reading].span;
        let hint = format!(
            "for all to change at once, take the test first, as in `let [:caught? TEST] if :caught? [ … ]`; for a fair order, {}",
            self.going_one_by_one()
        );
        let warning = Diagnostic::new(span, message)
            .note(format!("it takes turns because of `{}`", self.word(cause)), cause)
            .note(format!("`{}` sees the change", self.word(look)), look);
        self.suspect(reading, Usage::Unused, warning.hint(hint));
    }
}
