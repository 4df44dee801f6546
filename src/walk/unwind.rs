//! Why code does not run to its end, and what is added to an error on its way out.

use crate::diagnostic::{Diagnostic, Message, Span};
use crate::program::Procedure;
use crate::world::{Agent, Kind, World};

/// Calls that an error lists, from the innermost.
const CALLS_SHOWN: usize = 8;

#[derive(Debug)]
pub enum Unwind {
    Error {
        error: Diagnostic,
        turtle: Option<f64>,
    },
    /// With the command that was running, once the way out has passed one.
    Halt(Option<Diagnostic>),
    StopAll,
    /// The turtle died in a reporter, so the command that wanted its value is dropped.
    Died,
    /// A short cut has met an error, and leaves it to the plain way to say which.
    Declined,
}

pub type Flow<T = ()> = Result<T, Box<Unwind>>;

fn met_by(world: &World, agent: Agent, message: Message, span: Span) -> Diagnostic {
    let mut error = message.at(span);
    error.notes.push((format!("{} was running this", world.describe(agent)), None));
    error
}

/// An error that an agent has met.
#[cold]
pub fn fail(world: &World, agent: Agent, message: Message, span: Span) -> Box<Unwind> {
    let turtle = (agent.kind == Kind::Turtle).then(|| world.turtles.whos[agent.slot as usize]);
    Unwind::Error { error: met_by(world, agent, message, span), turtle }.into()
}

impl Unwind {
    /// Gives a halt the place of the innermost command.
    #[cold]
    pub fn in_command(mut self: Box<Unwind>, world: &World, agent: Agent, span: Span) -> Box<Unwind> {
        if let Unwind::Halt(place @ None) = &mut *self {
            *place = Some(met_by(world, agent, Message::new("the program was stopped"), span));
        }
        self
    }

    #[cold]
    pub fn in_call(mut self: Box<Unwind>, procedure: &Procedure, span: Span) -> Box<Unwind> {
        let (Unwind::Error { error, .. } | Unwind::Halt(Some(error))) = &mut *self else { return self };
        // The call of `setup` or `go` that a run makes by itself has the place of the procedure's name.
        let note = if span == procedure.name_span {
            (format!("in `{}`", procedure.name), None)
        } else {
            (format!("in `{}`, called", procedure.name), Some(span))
        };
        match error.notes.len() {
            _ if error.notes.last() == Some(&note) => {}
            ..=CALLS_SHOWN => error.notes.push(note),
            shown if shown == CALLS_SHOWN + 1 => {
                error.notes.push(("and in more calls before those".into(), None))
            }
            _ => {}
        }
        self
    }
}

#[cold]
pub fn no_output(procedure: &Procedure) -> Message {
    Message::new(format!("`{}` came to its end without `output`", procedure.name))
        .hint("a reporter must always reach an `output`, whichever way its tests go")
}
