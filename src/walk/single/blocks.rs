//! Running a part of a query's block as one member after another.

use super::links::Route;
use super::node::{Builder, Node};
use crate::program::Query;
use crate::walk::Machine;
use crate::world::{Agent, Kind, World};

/// What the members of a query need, to run code as themselves.
pub struct AsMembers {
    pub kind: Kind,
    uses_asker: bool,
    pub route: Option<Route>,
    /// That of the query, if its blocks draw.
    site: Option<u32>,
}

impl AsMembers {
    /// For a block in which no member runs any code.
    pub fn unused(kind: Kind) -> AsMembers {
        AsMembers { kind, uses_asker: false, route: None, site: None }
    }

    /// Does work with a function that runs a node as a member, and is then the asker again.
    #[inline(always)]
    pub fn visit<T, U>(
        &self,
        node: &Node<T>,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&mut dyn FnMut(u32) -> Option<T>) -> Option<U>,
    ) -> Option<U> {
        let asker = machine.turn.running;
        let source = self.site.map(|site| machine.turn.stream(site));
        if self.uses_asker {
            machine.turn.running.asker = Route::asker(self.route.as_ref(), world, machine)?;
        }
        let result = work(&mut |slot| {
            let member = Agent { kind: self.kind, slot };
            machine.turn.running.switch_to(member);
            if let Some(source) = source {
                machine.turn.running.lend(source.branch(world.id(member)));
            }
            node(world, machine)
        });
        machine.turn.running = asker;
        result
    }
}

impl Builder<'_> {
    /// For the blocks of a query that has a site.
    pub fn members_of(&mut self, query: &Query, site: u32) -> AsMembers {
        let site = query.draws.then_some(site);
        AsMembers { kind: query.member_kind(), uses_asker: query.uses_asker, route: self.route(query), site }
    }

    /// For the block of an ask that draws nothing.
    pub fn asked_by(&mut self, query: &Query) -> AsMembers {
        AsMembers { uses_asker: true, site: None, ..self.members_of(query, 0) }
    }
}
