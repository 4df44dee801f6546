//! Asked blocks and loops that need no turns, since they only add to the asker's totals and set the members' own variables.
//!
//! Such an ask is a query in other words. Its tests and values are worked out for all members first, and stored after.

use super::fusion::Tally;
use super::kernel::{Formula, Kernel, Operator, Sort};
use super::lowering::{Lowering, Planner};
use crate::program::{
    AskerPart, Body, Command, CommandKind, Expr, ExprKind, LocalId, Pace, Query, Reference, tree,
};
use crate::turns::Turns;
use crate::value::Value;
use crate::words::Tag;
use crate::words::families::Suffix;
use crate::world::variables::DECLARED;
use crate::world::{Kind, Variable};

/// The numbers in these are those of the kernel's outputs.
pub struct Updates {
    pub kernel: Kernel,
    pub sums: Vec<Sum<Total>>,
    /// Each variable of the members' own, with the test that decides who sets it.
    pub stores: Vec<(Variable, Option<usize>, Given)>,
    /// How many of the commands move each member's stream on.
    pub draws: u32,
}

impl Updates {
    /// The only total, if the block does nothing but count.
    pub fn tally(&self) -> Option<(Total, Tally)> {
        let ([Sum { total, axis: None, .. }], [], 0) = (&self.sums[..], &self.stores[..], self.draws) else {
            return None;
        };
        Some((*total, self.kernel.tally()?))
    }
}

/// Terms that each member adds to a total before the next member begins.
pub struct Sum<T> {
    pub total: T,
    /// The item that they add to, if the total is a vector.
    pub axis: Option<usize>,
    pub terms: Vec<usize>,
    /// How many sums to the same total all members have to finish before this one.
    pub pass: usize,
}

/// Something that all members add to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    Local(LocalId),
    /// A global, or a variable of the turtle that asks.
    Variable(Variable),
}

pub enum Given {
    Constant(Value),
    Output(usize, Sort),
}

struct Flattening<'p> {
    lowering: Lowering<'p>,
    asker: Kind,
    members: Kind,
    /// The locals below this number are the asker's.
    shared: u16,
    /// Whether each member runs all commands before the next begins.
    takes_whole_turns: bool,
    draws: u32,
    outputs: Vec<Formula>,
    /// Whether the members go in who order where a command takes turns.
    goes_by_who: bool,
    /// Where the sums of the present turn begin.
    first_of_turn: usize,
    sums: Vec<Sum<Total>>,
    stores: Vec<(Variable, Option<usize>, Given)>,
    /// The expressions that the kernel works out, each with the number of stores that come before it.
    reads: Vec<(&'p Expr, usize)>,
}

impl<'p> Planner<'p> {
    /// For an ask, its query and its block.
    pub fn updates(self, ask: &Command, query: &Query, body: &'p Body) -> Option<Updates> {
        let members = query.member_kind();
        let updates =
            self.flattened(self.lowering(members), members, &body.commands, body.given, body.turns)?;
        // An asker that is among the members would have to move its stream on before they draw.
        (updates.draws == 0 || !ask.draws).then_some(updates)
    }

    /// The block of a `dolist` over agents, if it only adds to the locals that come before its item.
    pub fn loop_sums(self, members: Kind, item: LocalId, block: &'p [Command]) -> Option<Updates> {
        let updates =
            self.flattened(self.item_lowering(members, item), members, block, item.0, Turns::OneByOne)?;
        (updates.stores.is_empty() && updates.sums.iter().all(|sum| matches!(sum.total, Total::Local(_))))
            .then_some(updates)
    }

    fn flattened(
        self,
        lowering: Lowering<'p>,
        members: Kind,
        commands: &'p [Command],
        shared: u16,
        turns: Turns,
    ) -> Option<Updates> {
        let (outputs, sums, stores, reads) = Default::default();
        let mut flattening = Flattening {
            lowering,
            asker: self.asker,
            members,
            shared,
            takes_whole_turns: turns == Turns::OneByOne,
            goes_by_who: turns == Turns::ByWho,
            first_of_turn: 0,
            draws: 0,
            outputs,
            sums,
            stores,
            reads,
        };
        flattening.block(commands, None)?;
        let parts = flattening
            .reads
            .iter()
            .flat_map(|&(expr, stores)| tree::parts(expr).map(move |part| (part, stores)));
        if parts.into_iter().any(|(part, stores)| flattening.may_see_a_change(part, stores)) {
            return None;
        }
        let Flattening { lowering, outputs, sums, stores, draws, .. } = flattening;
        Some(Updates { kernel: lowering.finish(outputs), sums, stores, draws })
    }
}

impl<'p> Flattening<'p> {
    fn may_see_a_change(&self, expr: &Expr, stores_before: usize) -> bool {
        let is_total = |total| self.sums.iter().any(|sum| sum.total == total);
        match &expr.kind {
            ExprKind::Call(_) | ExprKind::Query(_) => true,
            ExprKind::Local(local) => is_total(Total::Local(*local)),
            ExprKind::Get(Reference { variable, suffix, .. }) => {
                let stores =
                    if *suffix == Suffix::Own { &self.stores[..stores_before] } else { &self.stores };
                is_total(Total::Variable(*variable)) || stores.iter().any(|store| store.0 == *variable)
            }
            _ => false,
        }
    }

    fn lowered(&mut self, expr: &'p Expr, sort: Sort) -> Option<Formula> {
        if expr.value_type.is_likely_vector() != matches!(sort, Sort::Item(_)) {
            return None;
        }
        self.reads.push((expr, self.stores.len()));
        self.lowering.formula(expr, sort)
    }

    /// A formula that gives `otherwise` for the members that fail a test.
    fn guarded(&mut self, test: Option<&Formula>, value: Formula, otherwise: f64) -> Formula {
        match test {
            Some(test) => Formula::choice(test.clone(), value, self.lowering.constant(otherwise)),
            None => value,
        }
    }

    fn output(&mut self, formula: Formula) -> usize {
        self.outputs.push(formula);
        self.outputs.len() - 1
    }

    /// `test` tells which members come to the commands.
    fn block(&mut self, commands: &'p [Command], test: Option<&Formula>) -> Option<()> {
        let outer = std::mem::replace(
            &mut self.lowering.guards,
            test.map(|test| (test.clone(), true)).into_iter().collect(),
        );
        commands.iter().try_for_each(|command| self.command(command, test))?;
        self.lowering.guards = outer;
        Some(())
    }

    fn command(&mut self, command: &'p Command, test: Option<&Formula>) -> Option<()> {
        if !self.takes_whole_turns && command.pace[self.members] == Pace::InTurns {
            // Agents that act together draw a new order for each command that takes turns.
            (self.takes_whole_turns, self.first_of_turn) =
                (self.goes_by_who.then_some(true)?, self.sums.len());
            let outcome = self.command(command, test);
            self.takes_whole_turns = false;
            return outcome;
        }
        // The streams of all members have to move on alike.
        if command.draws && (test.is_some() || !self.lowering.is_run_by_members) {
            return None;
        }
        self.lowering.earlier_draws = command.draws.then_some(self.draws);
        self.draws += u32::from(command.draws);
        match &command.kind {
            CommandKind::If { test: inner, blocks, .. } => {
                let inner = self.lowered(inner, Sort::Truth)?;
                let sides = [inner.clone(), self.lowering.negated(inner)];
                for (block, side) in blocks.iter().zip(sides) {
                    let side = self.guarded(test, side, 0.0);
                    // An error in a test counts even if its blocks are empty.
                    if blocks.iter().all(Vec::is_empty) {
                        self.output(side.clone());
                    }
                    self.block(block, Some(&side))?;
                }
                Some(())
            }
            CommandKind::SetLocal { local, value } if local.0 < self.shared => {
                self.add_items(Total::Local(*local), value, test)
            }
            CommandKind::SetLocal { local, value } if test.is_none() => {
                self.reads.push((value, self.stores.len()));
                let setting = self.lowering.make_local(*local, value)?;
                self.output(setting);
                Some(())
            }
            CommandKind::Set { access, value } => match self.total(access) {
                Some(total) => self.add_items(total, value, test),
                None => self.store(access, value, test),
            },
            _ => None,
        }
    }

    fn total(&self, access: &Reference) -> Option<Total> {
        let is_total = match (access.variable, access.suffix, &access.inputs[..]) {
            (Variable::Global(_), ..) => true,
            (
                Variable::Turtle(DECLARED..),
                Suffix::Of,
                [Expr { kind: ExprKind::Asker(AskerPart::Who), .. }],
            ) => self.asker == Kind::Turtle && access.owners.is_none(),
            _ => false,
        };
        is_total.then_some(Total::Variable(access.variable))
    }

    /// A total that is a vector has a sum for each of its items.
    fn add_items(&mut self, total: Total, value: &'p Expr, test: Option<&Formula>) -> Option<()> {
        match total {
            _ if !value.value_type.is_likely_vector() => self.add(total, None, value, test),
            Total::Variable(Variable::Global(_)) => None,
            _ => {
                (0..self.lowering.dimensions()).try_for_each(|axis| self.add(total, Some(axis), value, test))
            }
        }
    }

    /// Takes `total + a - b` apart into its terms.
    fn add(
        &mut self,
        total: Total,
        axis: Option<usize>,
        value: &'p Expr,
        test: Option<&Formula>,
    ) -> Option<()> {
        let (sign, so_far, term) = match (&value.kind, value.tag(), value.kind.inputs()) {
            (ExprKind::Local(local), ..) => return (total == Total::Local(*local)).then_some(()),
            (ExprKind::Get(access), ..) => return (self.total(access) == Some(total)).then_some(()),
            (_, Some(Tag::Add), [so_far, term]) => (1.0, so_far, term),
            (_, Some(Tag::Subtract), [so_far, term]) => (-1.0, so_far, term),
            _ => return None,
        };
        self.add(total, axis, so_far, test)?;
        let mut term = self.lowered(term, axis.map_or(Sort::Number, Sort::Item))?;
        if sign < 0.0 {
            term = Formula::binary(Operator::Multiply, self.lowering.constant(sign), term);
        }
        // Adding minus zero changes no bit of any number.
        let term = self.guarded(test, term, -0.0);
        let term = self.output(term);
        let is_same = |sum: &Sum<Total>| (sum.total, sum.axis) == (total, axis);
        let pass = self.sums.iter().filter(|sum| is_same(sum)).count();
        match self.sums[self.first_of_turn..].iter_mut().find(|sum| is_same(sum)) {
            Some(sum) => sum.terms.push(term),
            None => self.sums.push(Sum { total, axis, terms: vec![term], pass }),
        }
        let is_stored = self.stores.iter().any(|store| Total::Variable(store.0) == total);
        (!is_stored).then_some(())
    }

    fn store(&mut self, access: &Reference, value: &'p Expr, test: Option<&Formula>) -> Option<()> {
        let variable = access.variable;
        let is_own = access.suffix == Suffix::Own && variable.belongs_to(self.members);
        if !is_own
            || variable.is_built_in()
            || self.sums.iter().any(|sum| sum.total == Total::Variable(variable))
        {
            return None;
        }
        let given = match value.constant() {
            Some(constant) => Given::Constant(constant.clone()),
            None => {
                let sort = Sort::of(value)?;
                let value = self.lowered(value, sort)?;
                let value = self.guarded(test, value, 0.0);
                Given::Output(self.output(value), sort)
            }
        };
        let test = test.map(|test| self.output(test.clone()));
        self.stores.push((variable, test, given));
        Some(())
    }
}
