//! Typed lines that only look. In the past they must not begin a new future, so they run on a copy.

use super::{Input, Simulation, Subject};
use crate::diagnostic::Error;
use crate::program::{Asked, Command, CommandKind, ProcedureId, Program};
use crate::syntax::Source;
use crate::value::Value;
use crate::words::Tag;
use std::collections::HashSet;

/// Whether some code does nothing but print, and ends.
fn only_looks(program: &Program, commands: &[Command]) -> bool {
    let mut blocks = vec![commands];
    let mut called = HashSet::<ProcedureId>::new();
    while let Some(block) = blocks.pop() {
        for Command { kind, .. } in block {
            match kind {
                _ if kind.inputs().any(|input| input.changes) => return false,
                CommandKind::Act { word, .. } if word.tag == Some(Tag::Print) => {}
                CommandKind::Ask { asked: Asked::Members(_) | Asked::Turtle(_) | Asked::List(_), body } => {
                    blocks.push(&body.commands);
                }
                CommandKind::Call(call) => {
                    blocks.extend(
                        called.insert(call.procedure).then(|| &program[call.procedure].body.commands[..]),
                    );
                }
                CommandKind::If { .. }
                | CommandKind::Case { .. }
                | CommandKind::Count { .. }
                | CommandKind::SetLocal { .. }
                | CommandKind::Output(_)
                | CommandKind::Stop => blocks.extend(kind.blocks().iter().map(Vec::as_slice)),
                _ => return false,
            }
        }
    }
    true
}

impl Simulation {
    /// Runs a line on a copy if it only looks, and tells whether it did.
    pub(crate) fn look(&self, line: Source) -> Result<bool, Error> {
        let mut copy = self.twin();
        let applied = copy.apply(Input::Line(line))?;
        let Some(job) = applied.job else { return Ok(applied.defined.is_empty()) };
        let is_a_look = |place: usize| {
            only_looks(&copy.compiled.program, &copy.schedule.jobs[place].job.line().body.commands)
        };
        if !applied.defined.is_empty() || !copy.schedule.place_of(job).is_some_and(is_a_look) {
            return Ok(false);
        }
        self.print_result(copy.apply(Input::Finish(job))?.result);
        Ok(true)
    }

    /// The turtle or patch that an expression names.
    pub(crate) fn subject(&self, code: &str) -> Result<Subject, Error> {
        let value = self.evaluate(code)?;
        let world = &self.world;
        match (&value, value.as_pair()) {
            (&Value::Number(who), _) if world.turtles.was_born(who) => Ok(Subject::Turtle(who)),
            (Value::Number(_), _) => Err(Error::plain(format!("there is no turtle {value}"))),
            (_, Some(point)) => {
                let [x, y] = world.topology.centre(world.existing(Some(point))?);
                Ok(Subject::Patch(x as i32, y as i32))
            }
            _ => Err(Error::plain(format!("{} names no turtle or patch", value.described()))
                .with_hint("write a who number such as 7, or a patch such as [3 -2]")),
        }
    }
}
