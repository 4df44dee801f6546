//! Where a search looks, built from a query's place or from its plan.

use super::links::Route;
use super::lists::Stored;
use super::node::{Builder, Node, node};
use super::numbers::{Number, Pair};
use super::search::Search;
use super::values::Owner;
use crate::plan::{Reach, as_asker};
use crate::program::{Centre, NearestFilter, Plan, Query};
use crate::words::families::{Place, Suffix, Verb};
use crate::world::{Breed, EVERY_BREED, LinkKind, Location, ON_GROUND, Set};

#[repr(u8)] // A tag of its own is quicker to test.
pub enum Scope {
    Everywhere,
    /// Everywhere, but only those within a radius pass. With the number of tests that come before that one.
    Bounded(Number, usize),
    /// Everywhere, but only the nearest that pass are wanted.
    Outward,
    Within(Number),
    Around(Number),
    Beside,
    Cone(Pair),
    Placed(Place, Pair),
    /// One patch: the asker's own if there is no node.
    Patch(Option<Node<u32>>),
    /// All the living that a list names. With `true` it gives none unless the list has just those, in their order.
    List(Stored, bool),
    /// Those of the set among the members of another search.
    Among(Box<Search>),
    ListedLinks(Stored),
    Linked(Breed, Route),
    OwnLinks(LinkKind),
    Near(Node<Location>, Number),
    Nearest(Option<Node<Location>>),
    Closest(Option<Node<Location>>),
}

impl Builder<'_> {
    pub fn reaching(&mut self, reach: Reach) -> Scope {
        match reach {
            Reach::Circle(radius, before) => Scope::Bounded(self.number(&radius), before),
            Reach::Outward => Scope::Outward,
        }
    }

    /// None for the asker's own viewpoint.
    fn centre(&mut self, centre: &Centre) -> Option<Node<Location>> {
        let asker = self.kind;
        match centre {
            _ if centre.is_own(asker, self.program.has_air) => None,
            Centre::Asker => None,
            Centre::Target(target) => Some(self.target(&as_asker(target, asker))),
            Centre::Point(point) => {
                let point = self.pair(&point.iter().map(|part| as_asker(part, asker)).collect::<Vec<_>>());
                Some(node(move |world, machine| point.get(world, machine).map(|[x, y]| [x, y, ON_GROUND])))
            }
        }
    }

    pub fn scope(&mut self, query: &Query) -> Scope {
        let name = query.name;
        let inputs = &query.place_inputs;
        let centre = Builder::centre;
        match (name.place, &query.plan) {
            (_, Plan::Near { centre: point, radius }) => {
                let radius = self.number(&as_asker(radius, self.kind));
                match centre(self, point) {
                    Some(centre) => Scope::Near(centre, radius),
                    None => Scope::Within(radius),
                }
            }
            (_, Plan::Nearest { filter: NearestFilter::SameForAll, .. }) => Scope::Everywhere,
            (_, Plan::Nearest { centre: point, .. }) if name.verb == Verb::MinOne => {
                Scope::Closest(centre(self, point))
            }
            (_, Plan::Nearest { centre: point, .. }) => Scope::Nearest(centre(self, point)),
            (Place::Anywhere, _) => Scope::Everywhere,
            _ if let (Set::Turtles(breed), Some(route)) = (name.set, self.route(query)) => {
                Scope::Linked(breed, route)
            }
            (Place::Here, _) if let Set::Links(kind) = name.set => Scope::OwnLinks(kind),
            (Place::Here, _) => Scope::Patch(None),
            (Place::On, _) => Scope::Patch(Some(self.patch(&inputs[0]))),
            (place @ (Place::At | Place::Towards), _) => {
                let suffix = if place == Place::At { Suffix::At } else { Suffix::Towards };
                let owner = Owner::At(suffix, self.pair(inputs));
                Scope::Patch(Some(node(move |world, machine| owner.slot(world, machine))))
            }
            (Place::Within, _) => Scope::Within(self.number(&inputs[0])),
            (Place::Around, _) => Scope::Around(self.number(&inputs[0])),
            (Place::Beside, _) => Scope::Beside,
            (Place::Cone, _) => Scope::Cone(self.pair(inputs)),
            (Place::Among, _) if let Set::Links(_) = name.set => Scope::ListedLinks(self.stored(&inputs[0])),
            (Place::Among, _) => {
                let pipeline =
                    self.unmade(&inputs[0]).filter(|pipeline| pipeline.set.kind() == name.set.kind());
                let all = match pipeline {
                    Some(pipeline) => self.pipeline(pipeline),
                    None => {
                        Search::new(self.kind, name.set, Scope::List(self.stored(&inputs[0]), false), false)
                    }
                };
                let takes_all =
                    matches!(name.set, Set::Turtles(EVERY_BREED) | Set::Patches) && !self.skips(query);
                if takes_all && matches!(all.scope, Scope::List(..)) {
                    all.scope
                } else {
                    Scope::Among(Box::new(all))
                }
            }
            (place, _) => Scope::Placed(place, self.pair(inputs)),
        }
    }
}
