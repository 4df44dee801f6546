//! The sets of agents that a query can name.

use super::{Breed, Kind, LinkKind};

/// Those whom a query is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    Turtles(Breed),
    Patches,
    Links(LinkKind),
}

impl Set {
    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self {
            Set::Turtles(_) => Kind::Turtle,
            Set::Patches => Kind::Patch,
            Set::Links(_) => Kind::Link,
        }
    }
}
