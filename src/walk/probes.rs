//! Code that only looks on: monitors, charts, measures and the tests of `always`.
//!
//! None of it may disturb the run. It draws from the monitors' stream, and if it changes anything it gets a copy of
//! the world.

use super::group::Frame;
use super::{Context, Evaluator, Executor, Flow, Machine, Unwind, with_room};
use crate::diagnostic::Diagnostic;
use crate::host::{Host, Mouse};
use crate::maths::with_vector_instructions;
use crate::program::{Expr, Invariant, Probe};
use crate::value::{Selection, Value};
use crate::world::{Agent, World};

/// The host of a copy, whose printing is no part of the run.
struct Muted<'a>(&'a dyn Host);

impl Host for Muted<'_> {
    fn seconds(&self) -> f64 {
        self.0.seconds()
    }

    fn mouse(&self) -> Mouse {
        self.0.mouse()
    }
}

fn on_world<T>(context: Context, world: &World, work: impl FnOnce(&mut Evaluator) -> Flow<T>) -> Flow<T> {
    let mut evaluator = Evaluator { world, machine: &mut Machine::new(context) };
    with_vector_instructions(world.shortcuts.vectors, || with_room(|| work(&mut evaluator)))
}

fn on_copy<T>(
    context: Context,
    world: &World,
    expr: &Expr,
    work: impl FnOnce(&mut Executor) -> Flow<T>,
) -> Flow<T> {
    let host = Muted(context.host);
    let machine = &mut Machine::new(Context { host: &host, ..context });
    let mut executor = Executor { world: &mut world.clone(), machine };
    let result = with_vector_instructions(world.shortcuts.vectors, || with_room(|| work(&mut executor)));
    result.map_err(|unwind| match *unwind {
        Unwind::StopAll | Unwind::Died => {
            let cause = if matches!(*unwind, Unwind::Died) { "its turtle died" } else { "it ran `stopall`" };
            let error = Diagnostic::new(expr.span, format!("this has no value, because {cause}"));
            Unwind::Error { error, turtle: None }.into()
        }
        _ => unwind,
    })
}

/// Works out an expression of the observer's.
pub fn read(context: Context, world: &World, Probe(expr, _): &Probe) -> Flow<Value> {
    let mut frame = Frame::observer(0);
    frame.streams = Some(vec![world.monitor_stream()]);
    let values = if expr.changes {
        on_copy(context, world, expr, |executor| executor.input(expr, frame.all()))
    } else {
        on_world(context, world, |evaluator| evaluator.column(expr, frame.all()))
    };
    Ok(values?.get(0))
}

/// The first agent for which the test of an `always` is false.
pub fn first_to_fail(context: Context, world: &World, invariant: &Invariant) -> Flow<Option<Agent>> {
    let Invariant { kind, test: Probe(test, _), draws, .. } = invariant;
    let agents = world.agents_of(*kind);
    if agents.is_empty() {
        return Ok(None);
    }
    let stream = |slot| world.monitor_stream().branch(world.id(Agent { kind: *kind, slot }));
    let streams = draws.then(|| agents.all().iter().map(stream).collect());
    let mut frame = Frame::new(*kind, agents, Vec::new());
    frame.streams = streams;
    let row = if test.changes {
        // Such a test takes turns, as a command with that input would.
        on_copy(context, world, test, |executor| {
            for row in frame.rows().iter() {
                let is_alive = executor.world.is_alive(frame.agent(row));
                if is_alive && !executor.truths("always", test, frame.group(Selection::one(row)))?[0] {
                    return Ok(Some(row as usize));
                }
            }
            Ok(None)
        })?
    } else {
        let truths = on_world(context, world, |evaluator| evaluator.truths("always", test, frame.all()))?;
        truths.iter().position(|holds| !holds)
    };
    Ok(row.map(|row| frame.agent(row as u32)))
}
