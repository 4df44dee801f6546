//! Which breeds a program makes only one turtle of. One turtle has nobody to race.

use crate::advice::tree;
use crate::diagnostic::Span;
use crate::program::{Asked, Command, CommandKind};
use crate::resolve::Compiled;
use crate::world::{Breed, EVERY_BREED, Variable, variables::BREED};
use std::collections::HashSet;

/// For each command that makes turtles: their breed, and whether it is one turtle, once.
pub struct Census(Vec<(Breed, bool)>);

impl Census {
    pub fn of(compiled: &Compiled) -> Census {
        let mut once: Vec<&Command> =
            compiled.commands.iter().flat_map(|(_, line)| &line.body.commands).collect();
        for command in compiled.opening.iter().flat_map(|line| &line.body.commands) {
            if let CommandKind::Call(call) = &command.kind {
                once.extend(&compiled.program[call.procedure].body.commands);
            }
        }
        let once: HashSet<Span> = once.iter().map(|command| command.span).collect();
        let made = |command: &Command| match &command.kind {
            CommandKind::Ask { asked: asked @ Asked::New { breed, .. }, .. } => {
                Some((*breed, tree::is_one(asked) && once.contains(&command.span)))
            }
            CommandKind::Set { access, .. } if access.variable == Variable::Turtle(BREED) => {
                Some((EVERY_BREED, false))
            }
            // A table may give its turtles any breed.
            CommandKind::Birth(_) | CommandKind::Ask { asked: Asked::Rows { .. }, .. } => {
                Some((EVERY_BREED, false))
            }
            _ => None,
        };
        Census(tree::all_commands(compiled).into_iter().filter_map(made).collect())
    }

    pub fn is_lone(&self, breed: Breed) -> bool {
        let made: Vec<_> = self.0.iter().filter(|(other, _)| may_overlap(breed, *other)).collect();
        matches!(made[..], [(_, true)])
    }
}

pub fn may_overlap(a: Breed, b: Breed) -> bool {
    a == b || a == EVERY_BREED || b == EVERY_BREED
}
