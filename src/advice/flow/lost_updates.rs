//! Warns of lost updates: agents read a shared variable and change it in a later command, so all go by the old value.

use super::facts::{Fact, Facts, Guard, Role, Spot, Subject, Usage, Whose};
use super::state::FlowAnalysis;
use crate::advice::tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind};
use crate::words::Tag;
use crate::world::{Kind, Variable};

/// What a new value does with a variable's old one.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Replaces,
    Adds,
    Takes,
}

impl Change {
    pub fn of(variable: Variable, value: &Expr) -> Change {
        let is_old = |part: &Expr| matches!(&part.kind, ExprKind::Get(access) if access.variable == variable);
        let adds =
            |part: &Expr| matches!(part.tag(), Some(Tag::Add | Tag::Append)) && tree::parts(part).any(is_old);
        if tree::parts(value).any(adds) {
            Change::Adds
        } else if tree::parts(value).any(is_old) {
            Change::Takes
        } else {
            Change::Replaces
        }
    }
}

impl FlowAnalysis<'_> {
    /// Notes what an act makes of its causes. A change of `changed` is no use of that variable's own readings.
    pub fn use_causes(&mut self, value: &Facts, usage: Usage, changed: Option<Variable>) {
        for cause in self.causes(value) {
            let reading = &mut self.readings[cause];
            let is_own_change = match reading.subject {
                // To take from another's variable and add to one's own of that name is a use.
                Subject::Variable(Variable::Turtle(_), Whose::Other) | Subject::Turtles(..) => false,
                Subject::Variable(variable, _) => Some(variable) == changed,
            };
            if !is_own_change && reading.usage < usage {
                reading.usage = usage;
            }
        }
    }

    /// Notes a test of the form `pc = blue`.
    pub fn note_comparison(&mut self, test: &Expr, facts: &Facts) {
        if let (Some(tag @ (Tag::Equal | Tag::Unequal)), [left, right]) = (test.tag(), test.kind.inputs()) {
            for reading in facts.readings(Role::Derived) {
                if self.readings[reading].span == left.span {
                    self.readings[reading].compared =
                        tree::number(right).map(|number| (number, usize::from(tag == Tag::Equal)));
                }
            }
        }
    }

    /// Whether the agent found that the variable was not some number, and sets it to another than that too.
    fn leaves_test_alone(&self, reading: usize, value: &Expr) -> bool {
        let Some((number, block)) = self.readings[reading].compared else { return false };
        let guard = Guard { fact: Fact { reading, role: Role::Derived }, block };
        self.path.guards.contains(&guard) && tree::number(value).is_some_and(|new| new != number)
    }

    /// Turtles that divide what they find by their number have shared it fairly.
    pub fn settle_if_shared_out(&mut self, amount: &Facts, divisor: &Facts) {
        let is_company =
            |reading: usize| matches!(self.readings[reading].subject, Subject::Turtles(_, Spot::Underfoot));
        if divisor.readings(Role::Occupants).any(is_company) {
            amount.readings(Role::Derived).for_each(|reading| self.readings[reading].is_settled = true);
        }
    }

    /// A turtle moves: what it read underfoot is behind it, and what led it there is now underfoot.
    pub fn leave_patch(&mut self, goal: &Facts) {
        self.path.followed = self.causes(goal).into_iter().collect();
        let readings = &self.readings;
        self.path
            .open
            .retain(|reading| !matches!(readings[*reading].subject, Subject::Variable(_, Whose::Underfoot)));
    }

    /// The agent sets a shared variable.
    pub fn check_lost_update(
        &mut self,
        span: Span,
        variable: Variable,
        whose: Whose,
        value: &Expr,
        facts: &Facts,
    ) {
        let mut stale = Vec::new();
        let mut looks_again = false;
        for &reading in &self.path.open {
            match self.readings[reading].subject {
                Subject::Variable(read, _) if read != variable => {}
                Subject::Variable(_, read_from) if self.is_stale(reading) => stale.push((reading, read_from)),
                _ => {
                    looks_again |= self.readings[reading].moment.command != self.moment.command;
                    self.readings[reading].is_settled = true;
                }
            }
        }
        if whose == Whose::Underfoot && self.path.has_leapt {
            return;
        }
        // What was read on the spot says more than what was seen from afar.
        if stale.iter().any(|(_, read_from)| *read_from == whose) {
            stale.retain(|(_, read_from)| *read_from == whose);
        }
        for (reading, read_from) in stale {
            let least_usage = if read_from == whose {
                self.harmful_usage(reading, whose, Change::of(variable, value), facts, looks_again)
                    .filter(|_| !self.leaves_test_alone(reading, value))
            } else {
                (whose == Whose::Underfoot && !looks_again && self.claims(reading, variable, value))
                    .then_some(Usage::Unused)
            };
            if let Some(least_usage) = least_usage {
                self.suspect(reading, least_usage, self.lost_update_warning(span, reading, read_from));
            }
        }
    }

    /// How much an agent must make of a stale reading for the change to do harm, if it can.
    fn harmful_usage(
        &self,
        reading: usize,
        whose: Whose,
        change: Change,
        value: &Facts,
        looks_again: bool,
    ) -> Option<Usage> {
        let is_tested = self.causes(value).contains(&reading);
        Some(match whose {
            _ if change == Change::Adds && !self.moment.is_in_ask_of(&self.readings[reading].moment) => {
                return None;
            }
            // One that looks again in its turn takes only what is left.
            _ if looks_again => Usage::Gains,
            // Each overwrites the others' changes.
            _ if value.readings(Role::Derived).any(|source| source == reading) => Usage::Unused,
            // To set the same value twice is harmless in itself.
            _ if is_tested && change == Change::Replaces => Usage::Steers,
            _ if is_tested => Usage::Unused,
            Whose::Global => Usage::Keeps,
            // A deposit, such as of scent, takes nothing from the others.
            _ if change == Change::Adds => return None,
            Whose::Underfoot => Usage::Keeps,
            _ => Usage::Gains,
        })
    }

    /// Whether a turtle marks as taken the patch that a reading led it to. A mere trail of colour is no claim.
    fn claims(&self, reading: usize, variable: Variable, value: &Expr) -> bool {
        let is_mark = !variable.is_built_in() || self.causes(&Facts::default()).contains(&reading);
        is_mark && matches!(value.kind, ExprKind::Constant(_)) && self.path.followed.contains(&reading)
    }

    fn lost_update_warning(&self, change: Span, reading: usize, read_from: Whose) -> Diagnostic {
        let read = self.readings[reading].span;
        let [changer, reader] = [change, read].map(|span| self.word(span));
        let (who, outcome) = match read_from {
            Whose::Underfoot => ("all turtles on a patch", "each gets what only the first should"),
            Whose::Global if self.agents.kind == Kind::Patch => {
                ("all patches", "each goes by the same old value")
            }
            Whose::Global => ("all turtles", "each goes by the same old value"),
            _ => ("all", "those who chose the same one go by the same old value"),
        };
        let message = format!("{who} read `{reader}` before any of them runs this `{changer}`, so {outcome}");
        let is_own_test = matches!(read_from, Whose::Underfoot | Whose::Global);
        let other = if is_own_test { &format!(", or in one `if` that tests `{reader}`") } else { "" };
        Diagnostic::new(change, message).note("they read it together", read).hint(self.cure(reading, other))
    }
}
