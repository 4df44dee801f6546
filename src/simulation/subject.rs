//! An agent as a user names it, which stays the same when slots change.

use crate::world::{Agent, Kind, LinkKind, World};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    /// By who number.
    Turtle(f64),
    Patch(i32, i32),
    /// By its kind, `end1` and `end2`.
    Link(LinkKind, [f64; 2]),
    /// Its variables are the globals.
    Observer,
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Subject::Turtle(who) => write!(out, "turtle {who}"),
            Subject::Patch(x, y) => write!(out, "patch {x} {y}"),
            Subject::Link(_, [end1, end2]) => write!(out, "link {end1} {end2}"),
            Subject::Observer => write!(out, "observer"),
        }
    }
}

impl Subject {
    pub(super) fn of(world: &World, Agent { kind, slot }: Agent) -> Subject {
        match kind {
            Kind::Turtle => Subject::Turtle(world.turtles.whos[slot as usize]),
            Kind::Patch => {
                let [x, y] = world.topology.centre(slot);
                Subject::Patch(x as i32, y as i32)
            }
            Kind::Link => Subject::Link(world.links.kind(slot), world.whos_at_ends(slot)),
            Kind::Observer => Subject::Observer,
        }
    }

    /// None once it is dead or gone.
    pub(super) fn agent(self, world: &World) -> Option<Agent> {
        let slot = match self {
            Subject::Turtle(who) => world.turtles.slot_of(who),
            Subject::Patch(x, y) => world.topology.patch_at([x.into(), y.into()]),
            Subject::Link(kind, whos) => world.link_named(world.links.kind_named(kind.into())?, whos),
            Subject::Observer => return Some(Agent::OBSERVER),
        };
        Some(Agent { kind: self.kind(), slot: slot? })
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Subject::Turtle(_) => Kind::Turtle,
            Subject::Patch(..) => Kind::Patch,
            Subject::Link(..) => Kind::Link,
            Subject::Observer => Kind::Observer,
        }
    }
}
