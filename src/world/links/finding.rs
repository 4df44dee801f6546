//! Links and linked turtles, as a program names them.

use super::adjacency::Linked;
use super::{EVERY_KIND, LinkKind};
use crate::diagnostic::Message;
use crate::limits::{LINKS, VARIABLE_CELLS, spelled};
use crate::value::{List, NOBODY, Value};
use crate::world::{Breed, EVERY_BREED, NONE, Point, World};

impl World {
    /// The kind that a number stands for, or why it is none.
    #[inline]
    pub fn link_kind(&self, number: f64) -> Result<LinkKind, Message> {
        self.links.kind_named(number).ok_or_else(|| {
            Message::new(format!("a kind of link is needed here, not {}", Value::from(number).described()))
                .hint("that is a name declared in `links [ … ]` or `directed-links [ … ]`")
        })
    }

    /// `end1` and `end2`, which name a link.
    #[inline]
    pub fn whos_at_ends(&self, slot: u32) -> [f64; 2] {
        self.links.ends(slot).map(|end| self.turtles.whos[end as usize])
    }

    /// Where `end1` stands, and the shortest way from there to `end2`.
    pub fn span_of_link(&self, slot: u32) -> [Point; 2] {
        let [from, to] = self.links.ends(slot).map(|end| self.turtles.point(end));
        [from, self.topology.offset(from, to)]
    }

    pub fn middle_of_link(&self, slot: u32) -> Point {
        let [from, way] = self.span_of_link(slot);
        self.topology.wrap([0, 1].map(|axis| from[axis] + way[axis] / 2.0))
    }

    /// The link of a kind that leads from one turtle to another.
    pub fn link_named(&self, kind: LinkKind, [from, to]: [f64; 2]) -> Option<u32> {
        self.links.network(kind).find([self.turtles.slot_of(from)?, self.turtles.slot_of(to)?], false)
    }

    /// The link by which the turtle `asker` has found the one in a slot. `route` is the number of its kind, and
    /// negative if it was followed backward.
    #[inline]
    pub fn link_followed(&self, asker: f64, route: f64, slot: u32) -> Option<u32> {
        let network = self.links.network(self.links.kind_named(route.abs())?);
        network.find([self.turtles.slot_of(asker)?, slot], route < 0.0)
    }

    /// The same from the asker's slot to several turtles, which probably follow so many others. The route's kind must exist.
    #[inline]
    pub fn links_from<const N: usize>(
        &self,
        asker: u32,
        route: f64,
        before: usize,
        slots: &[u32; N],
    ) -> Option<[u32; N]> {
        let (network, mut links) = (self.links.network(route.abs() as LinkKind), [0; N]);
        let packed = network.packed_with_links(asker, route < 0.0);
        for (rank, (link, &slot)) in (before..).zip(links.iter_mut().zip(slots)) {
            *link = match packed {
                Some((others, links)) if let Some(last) = others.len().checked_sub(1) => {
                    let guess = rank.min(last);
                    links[if others[guess] == slot { guess } else { others.binary_search(&slot).ok()? }]
                }
                _ => network.find([asker, slot], route < 0.0)?,
            };
        }
        Some(links)
    }

    /// Those that a route leads to from a turtle. Its kind must exist.
    #[inline(always)]
    pub fn linked(&self, slot: u32, route: f64) -> Linked<'_> {
        self.links.network(route.abs() as LinkKind).linked(slot, route < 0.0)
    }

    /// Shows their slots, in who order.
    #[inline(always)]
    pub fn visit_linked(&self, slot: u32, route: f64, visitor: impl FnMut(u32)) {
        self.links.network(route.abs() as LinkKind).visit_linked(slot, route < 0.0, visitor)
    }

    /// The same in one slice, if the network has been packed.
    #[inline(always)]
    pub fn packed_linked(&self, slot: u32, route: f64) -> Option<&[u32]> {
        self.links.network(route.abs() as LinkKind).packed(slot, route < 0.0)
    }

    /// Adds those of them that are of a breed.
    #[inline]
    pub fn search_linked(&self, breed: Breed, slot: u32, route: f64, found: &mut Vec<u32>) {
        self.visit_linked(slot, route, |other| {
            if breed == EVERY_BREED || self.turtles.is_of(other, breed) {
                found.push(other)
            }
        })
    }

    /// Adds, in order and each once, the links of a kind that a list names, but for `skipped`. Fails with an
    /// item that is no name of a link.
    pub(in crate::world) fn search_listed_links<'a>(
        &self,
        kind: LinkKind,
        list: &'a List,
        skipped: u32,
        found: &mut Vec<u32>,
    ) -> Result<(), &'a Value> {
        let kinds = if kind == EVERY_KIND { 1..=self.links.networks.len() as LinkKind } else { kind..=kind };
        let mut slots = Vec::new();
        for item in list.iter().filter(|item| item.as_number() != Some(NOBODY)) {
            let whos = item.as_pair().ok_or(item)?;
            slots.extend(kinds.clone().filter_map(|kind| self.link_named(kind, whos)));
        }
        slots.sort_unstable_by_key(|&slot| (self.links.kind(slot), self.links.ends(slot)));
        slots.dedup();
        found.extend(slots.into_iter().filter(|&slot| slot != skipped));
        Ok(())
    }

    /// A number that tells a link from the others, whatever its slot.
    pub(in crate::world) fn link_id(&self, slot: u32) -> u64 {
        let [end1, end2] = self.whos_at_ends(slot).map(|who| who as u64);
        end1.rotate_left(36) ^ end2.rotate_left(8) ^ u64::from(self.links.kind(slot))
    }

    /// Adds the links of a kind, but for `skipped`.
    pub(in crate::world) fn search_links(&self, kind: LinkKind, skipped: u32, found: &mut Vec<u32>) {
        let start = found.len();
        self.links.list(kind, found);
        if skipped != NONE {
            found.extract_if(start.., |slot| *slot == skipped).for_each(drop);
        }
    }
}

impl World {
    /// Links one living turtle to another, and gives the slot of the link if it is new.
    pub fn link(&mut self, kind: LinkKind, ends: [u32; 2]) -> Result<Option<u32>, Message> {
        if ends[0] == ends[1] || self.links.network(kind).find(ends, false).is_some() {
            return Ok(None);
        }
        self.check_room_for_link()?;
        Ok(Some(self.links.add(kind, ends)))
    }

    /// The same as a program says it: nothing happens for the dead or `nobody`.
    pub fn link_to(&mut self, kind: f64, from: u32, who: f64) -> Result<Option<u32>, Message> {
        let kind = self.link_kind(kind)?;
        self.turtles.slot_of(who).map_or(Ok(None), |to| self.link(kind, [from, to]))
    }

    fn check_room_for_link(&self) -> Result<(), Message> {
        let links = &self.links;
        let count = links.slots() - links.dead.len() - links.free.len();
        // A turtle's list for one kind and direction takes as much as four values, even while it is empty.
        let lists: usize = links.networks.iter().map(|network| 1 + usize::from(network.is_directed)).sum();
        // The colour of labels is not counted, since it seldom takes any memory.
        let cells = (count + 1) * (links.columns.len() - 1) + 4 * lists * self.turtles.count(EVERY_BREED);
        if count == LINKS {
            Err(Message::new(format!("there may be at most {} links", spelled(LINKS))))
        } else if cells > VARIABLE_CELLS {
            Err(Message::new(format!("all links may hold at most {} values", spelled(VARIABLE_CELLS))).hint(
                "each link has one for every variable, and each turtle four for every kind and direction",
            ))
        } else if links.dead.len() >= LINKS || links.dead.len() * links.columns.len() > VARIABLE_CELLS {
            Err(Message::new("too many links have been made and removed within one `ask`").hint(
                "put the loop outside the `ask`, so that dead agents can be cleared away each time around",
            ))
        } else {
            Ok(())
        }
    }
}
