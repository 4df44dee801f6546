//! How values name agents: a turtle by its who number, a patch by the list `[x y]`, a link by `[end1 end2]`,
//! and none by `nobody`.

use super::{Agent, Kind, NONE, Point, World};
use crate::diagnostic::Message;
use crate::value::{Column, List, NOBODY, Selection, Value};

impl World {
    /// The patch that holds any point, or [`NONE`].
    #[inline(always)]
    pub fn patch_named(&self, point: Point) -> u32 {
        // Wrapping does not change a point that is on a patch.
        self.topology.patch_at(point).unwrap_or_else(|| self.patch_across_edges(point))
    }

    #[inline(never)]
    fn patch_across_edges(&self, point: Point) -> u32 {
        self.topology.patch_at(self.topology.wrap(point)).unwrap_or(NONE)
    }

    /// An agent as a message names it.
    pub fn describe(&self, agent: Agent) -> String {
        match agent.kind {
            Kind::Observer => Kind::Observer.described().into(),
            Kind::Turtle => format!("turtle {}", self.turtles.whos[agent.slot as usize]),
            Kind::Patch => {
                let [x, y] = self.point(agent).map(Value::from);
                format!("the patch at {x} {y}")
            }
            Kind::Link => format!("the link {}", self.name(Kind::Link, agent.slot)),
        }
    }

    /// The name of the agent in a slot, or of [`NONE`].
    #[inline]
    pub fn name(&self, kind: Kind, slot: u32) -> Value {
        match kind {
            Kind::Turtle if slot != NONE => self.turtles.whos[slot as usize].into(),
            Kind::Patch if slot != NONE => Value::List(List::pair(self.topology.centre(slot))),
            Kind::Link if slot != NONE => Value::List(List::pair(self.whos_at_ends(slot))),
            _ => NOBODY.into(),
        }
    }

    /// The list of the names of some agents.
    #[inline]
    pub fn list_of_names(&self, kind: Kind, slots: Selection) -> Result<List, Message> {
        let (len, whos) = (slots.len(), &self.turtles.whos[..]);
        match kind {
            Kind::Turtle => List::of_alike(
                len,
                #[inline(always)]
                |place| whos[slots.get(place) as usize].into(),
            ),
            Kind::Patch => List::of_alike(
                len,
                #[inline(always)]
                |place| Value::List(List::pair(self.topology.centre(slots.get(place)))),
            ),
            _ => List::of_alike(len, |place| self.name(kind, slots.get(place))),
        }
    }

    pub fn names(&self, kind: Kind, slots: &[u32]) -> Column {
        match kind {
            Kind::Turtle => {
                let who = |&slot: &u32| self.turtles.whos.get(slot as usize).copied().unwrap_or(NOBODY);
                Column::Numbers(slots.iter().map(who).collect())
            }
            _ if slots.contains(&NONE) => {
                Column::of(slots.iter().map(|&slot| self.name(kind, slot)).collect())
            }
            Kind::Link => Column::Pairs(slots.iter().map(|&slot| self.whos_at_ends(slot)).collect()),
            _ => Column::Pairs(slots.iter().map(|&slot| self.topology.centre(slot)).collect()),
        }
    }

    /// The slot of the turtle with a who number, or why there is none.
    pub fn living(&self, who: f64) -> Result<u32, Message> {
        self.turtles.slot_of(who).ok_or_else(|| match who {
            NOBODY => Message::new("this is `nobody`, who has no variables").hint(
                "a query that finds no turtle gives `nobody`, as does `myself` when no turtle asks; test with `alive?-of`",
            ),
            _ if self.turtles.was_born(who) => {
                Message::new(format!("turtle {who} is dead, and has no variables")).hint("test with `alive?-of` first")
            }
            _ => Message::new(format!("there is no turtle {}", Value::from(who)))
                .hint("a turtle is named by its who number, and those count from 0"),
        })
    }

    /// The patch that holds a point, or why there is none. No point stands for `nobody`.
    pub fn existing(&self, point: Option<Point>) -> Result<u32, Message> {
        let Some(point) = point else {
            return Err(Message::new("this is `nobody`, and not a patch")
                .hint("where there is no such patch, a word gives `nobody`; test for that first"));
        };
        match self.patch_named(point) {
            NONE => Err(Message::new(format!("there is no patch at {}", Value::List(List::pair(point))))
                .hint("`patch x y` gives `nobody` beyond the world's edges; test for that first")),
            patch => Ok(patch),
        }
    }

    /// The slot of a turtle that is to be found somewhere, or why it is nowhere.
    pub fn locate(&self, who: f64) -> Result<u32, Message> {
        match self.turtles.slot_of(who) {
            None if who == NOBODY => Err(Message::new("this is `nobody`, who has no position")
                .hint("a query that finds no turtle or patch gives `nobody`; test for that first")),
            None if self.turtles.was_born(who) => {
                Err(Message::new(format!("turtle {who} is dead, and has no position"))
                    .hint("test with `alive?-of` first"))
            }
            _ => self.living(who),
        }
    }
}
