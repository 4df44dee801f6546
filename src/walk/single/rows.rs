//! From the group walker to the single walker: an expression is worked out for one row after another.

use super::datum::{Datum, Typed};
use super::inline::Inlining;
use super::node::{Builder, Node, Type};
use super::pool::Pool;
use super::routine::Variant;
use super::turn::Register;
use crate::limits::CALL_CELLS;
use crate::plan::row_by_row;
use crate::program::{Expr, ExprKind, LocalId, Program, tree};
use crate::value::{Column, SmallVector};
use crate::walk::group::Group;
use crate::walk::query::{HEAVY, PIECE, Variables};
use crate::walk::{Evaluator, Flow, Machine, Unwind, with_room};
use crate::world::{Agent, Kind, PerKind, World};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// What is kept with an expression once a group has come to it.
struct Prepared {
    /// The result of [`row_by_row`].
    cells: Option<usize>,
    /// The locals that it mentions.
    locals: BTreeSet<LocalId>,
    trees: PerKind<[OnceLock<Tree>; Inlining::COUNT]>,
}

/// The root node, and the length of its stretch of the stack.
type Tree = (Root, usize);

enum Root {
    Number(Node<f64>),
    /// It gives a slot.
    Patch(Node<u32>),
    Any(Node<Datum>),
}

impl Prepared {
    fn of<'e>(program: &Program, expr: &'e Expr) -> &'e Prepared {
        let local = |part: &Expr| match &part.kind {
            ExprKind::Local(local) => Some(*local),
            ExprKind::Each(each) => Some(each.item),
            _ => None,
        };
        expr.memo.get_or_init(|| Prepared {
            cells: row_by_row(program, expr),
            locals: tree::parts(expr).filter_map(local).collect(),
            trees: PerKind::default(),
        })
    }
}

/// The narrowest column that holds some values.
fn column_of(values: Vec<Datum>, world: &World) -> Column {
    fn all<T>(values: &[Datum], peek: impl Fn(&Datum) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::with_capacity(values.len());
        values.iter().try_for_each(|value| peek(value).map(|each| all.push(each))).map(|()| all)
    }
    let vector = |value: &Datum| if let Datum::List(_) = value { None } else { SmallVector::peek(value) };
    (all(&values, f64::peek).map(Column::Numbers))
        .or_else(|| all(&values, bool::peek).map(Column::Bools))
        .or_else(|| all(&values, vector).map(Column::Vectors))
        .unwrap_or_else(|| Column::Values(values.into_iter().map(|value| value.into_value(world)).collect()))
}

impl Evaluator<'_, '_> {
    pub fn is_better_by_rows(&self, expr: &Expr, group: Group) -> bool {
        // A group counts the locals of all its rows against the limit, and must fail where that is too many.
        let fits = |cells: usize| {
            cells.saturating_mul(group.len()) <= CALL_CELLS.saturating_sub(self.machine.calls.cells)
        };
        self.world.shortcuts.single
            && Prepared::of(self.machine.context.program, expr).cells.is_some_and(fits)
    }

    /// It declines at any error.
    pub fn by_rows(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        let pieces = self.in_pieces(group.len(), PIECE, group.len() >= HEAVY, |evaluator, indices| {
            evaluator.run_rows(expr, group, indices.map(|index| (index, ())), |_, _, ()| {})
        });
        pieces.map(Column::joined)
    }

    /// The values for some indices of a group, and their number. `prepare` comes before each, with what it brings.
    pub(in crate::walk) fn run_rows<T>(
        &mut self,
        expr: &Expr,
        group: Group,
        mut indices: impl Iterator<Item = (usize, T)>,
        prepare: impl Fn(&mut Pool, Agent, T),
    ) -> Flow<(usize, Column)> {
        let (world, machine, frame) = (self.world, &mut *self.machine, group.frame);
        let Prepared { locals, trees, .. } = Prepared::of(machine.context.program, expr);
        let variant = Variant { kind: frame.kind, inlining: Inlining::of(machine, true) };
        let (root, size) = trees[variant.kind][variant.inlining as usize].get_or_init(|| {
            let in_sight = locals.last().map_or(0, |last| last.index() + 1);
            let mut builder = Builder::new(machine.context.program, variant, in_sight);
            let root = with_room(|| match Type::of(expr) {
                Type::Number => Root::Number(builder.number(expr).into_node()),
                Type::Patch => Root::Patch(builder.patch(expr)),
                _ => Root::Any(builder.datum(expr)),
            });
            (root, builder.size)
        });
        let loaded: Vec<(Register, &Column)> = locals
            .iter()
            .filter_map(|local| Some((Register(local.index()), frame.locals.get(local.index())?)))
            .collect();

        // The group walker does not tell what it changes.
        if !machine.memory.is_trusted {
            machine.memory.changed = Variables::ALL;
        }
        let running = machine.turn.running;
        let base = std::mem::replace(&mut machine.turn.base, machine.turn.floor);
        machine.turn.reserve(*size);
        let has_askers = frame.askers.is_some();
        machine.turn.running.asker = frame.asker(group.rows.get(0));
        let mut enter = |machine: &mut Machine| {
            let (index, brought) = indices.next()?;
            let (row, turn) = (group.rows.get(index), &mut machine.turn);
            let agent = frame.agent(row);
            turn.running.switch_to(agent);
            if has_askers {
                turn.running.asker = frame.asker(row);
            }
            turn.running.lend(group.stream(world, index, 0));
            for &(register, column) in &loaded {
                Datum::in_row(column, row as usize).store(turn.local_mut(register));
            }
            prepare(&mut turn.pool, agent, brought);
            Some(())
        };
        let result = match root {
            Root::Number(node) => {
                each(node, &mut enter, world, machine).map(|all| (all.len(), Column::Numbers(all)))
            }
            Root::Patch(node) => {
                each(node, &mut enter, world, machine).map(|all| (all.len(), world.names(Kind::Patch, &all)))
            }
            Root::Any(node) => {
                each(node, &mut enter, world, machine).map(|all| (all.len(), column_of(all, world)))
            }
        };
        (machine.turn.running, machine.turn.base) = (running, base);
        machine.check_halt()?;
        result.ok_or_else(|| Unwind::Declined.into())
    }
}

/// A node's value for each row, for as long as there is another to `enter`.
fn each<T>(
    node: &Node<T>,
    enter: &mut dyn FnMut(&mut Machine) -> Option<()>,
    world: &World,
    machine: &mut Machine,
) -> Option<Vec<T>> {
    let mut values = Vec::with_capacity(PIECE);
    while enter(machine).is_some() {
        values.push(node(world, machine).filter(|_| !machine.context.halt.is_raised())?);
    }
    Some(values)
}
