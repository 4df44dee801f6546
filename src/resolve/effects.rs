//! Sets of effects, each with the place that it comes from.

use crate::diagnostic::Span;
use crate::program::{OpenLoops, Pauses};
use crate::words::{Callers, Effect, MOVES_X, OpenLoop, State};
use crate::world::variables::{PEN_DOWN, XCOR, YCOR, ZCOR};
use crate::world::{Footprint, Kind, TurtleVariables, Variable};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// The word in the code at hand.
    pub here: Span,
    /// The word that has the effect: the same, or one in a procedure that `here` calls.
    pub origin: Span,
}

/// Only the first site of each effect is kept.
#[derive(Clone, Default)]
pub struct Effects(BTreeMap<Effect, Occurrence>);

/// What an effect changes that other agents of a kind can see.
pub fn shared_change(effect: Effect, kind: Kind) -> Option<State> {
    match effect {
        Effect::ChangesShared(state) => Some(state),
        Effect::ChangesOwn(variable @ (Variable::Patch(_) | Variable::Link(_))) if kind == Kind::Turtle => {
            Some(State::Variable(variable))
        }
        _ => None,
    }
}

pub fn is_of_local(effect: Effect) -> bool {
    matches!(effect, Effect::Reads(State::Local(_)) | Effect::ChangesShared(State::Local(_)))
}

impl Effects {
    pub fn add(&mut self, effect: Effect, span: Span) {
        if effect != Effect::OnlyFor(Callers::ANY) {
            self.0.entry(effect).or_insert(Occurrence { here: span, origin: span });
        }
    }

    /// Takes in the effects that `convert` lets through.
    pub fn absorb_as(&mut self, other: &Effects, convert: impl Fn(Effect) -> Option<Effect>) {
        for (effect, site) in other.iter().filter_map(|(effect, site)| Some((convert(effect)?, site))) {
            self.0.entry(effect).or_insert(site);
        }
    }

    pub fn absorb(&mut self, other: &Effects) {
        self.absorb_as(other, Some);
    }

    /// Takes in the effects of a procedure that is called at `here`.
    pub fn absorb_call(&mut self, callee: &Effects, here: Span) {
        // A procedure that nobody can run has its own error, which its callers need not repeat.
        let is_broken = callee.callers().are_none();
        for (effect, site) in
            callee.iter().filter(|(effect, _)| !(is_broken && matches!(effect, Effect::OnlyFor(_))))
        {
            self.0.entry(effect).or_insert(Occurrence { here, ..site });
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Effect, Occurrence)> {
        self.0.iter().map(|(effect, site)| (*effect, *site))
    }

    pub fn site(&self, effect: Effect) -> Option<Occurrence> {
        self.0.get(&effect).copied()
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.0.contains_key(&effect)
    }

    /// The effect that passes a test and stands first in the text.
    pub fn first(&self, test: impl Fn(Effect) -> bool) -> Option<(Effect, Occurrence)> {
        self.iter().filter(|(effect, _)| test(*effect)).min_by_key(|(_, site)| site.here)
    }

    pub fn first_change(&self) -> Option<Occurrence> {
        self.first(|effect| {
            matches!(effect, Effect::ChangesOwn(_) | Effect::ChangesShared(_) | Effect::BirthOrDeath)
        })
        .map(|first| first.1)
    }

    pub fn pauses(&self) -> Pauses {
        let has_loop = |open_loop| self.has(Effect::Pauses(open_loop));
        Pauses {
            waits: self.has(Effect::Waits) || self.has(Effect::AsksToWait),
            own: OpenLoops {
                endless: has_loop(OpenLoop::Endless),
                conditional: has_loop(OpenLoop::Conditional),
            },
            asked: self.has(Effect::AsksToPause),
        }
    }

    /// What agents of a kind change, if none of them can see what another does.
    pub fn unseen_order(&self, kind: Kind) -> Option<Footprint> {
        let (queries, looks_around) = (self.has(Effect::Queries), self.has(Effect::LooksAround));
        // Outside a query's block, an indirect read is of the agent's own place or heading.
        let is_seen = |state| {
            ((queries || looks_around) && self.has(Effect::Reads(state)))
                || (queries && self.has(Effect::ReadsIndirectly(state)))
        };
        let mut changed = Vec::new();
        for effect in self.0.keys().copied() {
            // There is no catch-all, so that a new effect does not compile until a backup is known to cover it.
            match effect {
                Effect::ChangesOwn(_) if shared_change(effect, kind).is_some() => return None,
                // Pen lines lie in the order in which they were drawn.
                Effect::ChangesOwn(Variable::Turtle(PEN_DOWN)) => return None,
                Effect::ChangesOwn(variable) if is_seen(State::Variable(variable)) => return None,
                Effect::ChangesOwn(variable) => changed.push(variable),
                Effect::ChangesShared(_) | Effect::BirthOrDeath => return None,
                Effect::Waits | Effect::Pauses(OpenLoop::Endless) => return None,
                // Whoever asks others has a shared change too.
                Effect::AsksToWait | Effect::AsksToPause => {}
                Effect::Reads(_) | Effect::ReadsIndirectly(_) | Effect::Queries | Effect::LooksAround => {}
                Effect::UsesAsker | Effect::UsesLink | Effect::UsesPatch | Effect::OnlyFor(_) => {}
                Effect::Draws | Effect::Loops | Effect::Pauses(OpenLoop::Conditional) => {}
            }
        }
        Some(Footprint { variables: changed, draws: self.has(Effect::Draws) })
    }

    /// What a turtle changes, if it stays where it is and touches only itself and the patch under it.
    pub fn on_own_patch(&self) -> Option<Footprint> {
        let mut changed = Vec::new();
        for effect in self.0.keys().copied() {
            match effect {
                Effect::ChangesOwn(Variable::Turtle(XCOR | YCOR | ZCOR)) => return None,
                Effect::ChangesOwn(variable) => changed.push(variable),
                Effect::Reads(_) | Effect::ReadsIndirectly(_) | Effect::UsesAsker | Effect::UsesPatch => {}
                Effect::OnlyFor(_) | Effect::Draws | Effect::Loops => {}
                _ => return None,
            }
        }
        Some(Footprint { variables: changed, draws: self.has(Effect::Draws) })
    }

    pub fn turtle_variables(&self) -> TurtleVariables {
        let used = |effect: &Effect| match *effect {
            Effect::Reads(State::Variable(Variable::Turtle(variable)))
            | Effect::ChangesOwn(Variable::Turtle(variable)) => Some(variable),
            _ => None,
        };
        self.0.keys().filter_map(used).collect()
    }

    /// All that the code's results depend on, apart from its random draws and who runs it.
    pub fn reads(&self) -> Vec<State> {
        self.0.keys().filter_map(|effect| effect.read()).collect()
    }

    pub fn moves_unseen(&self) -> bool {
        self.has(MOVES_X) && !self.reads().contains(&State::Population)
    }

    /// Whether these may include a death or `stopall`.
    pub fn may_end_agents(&self) -> bool {
        [Effect::BirthOrDeath, Effect::ChangesShared(State::Population), Effect::ChangesShared(State::Other)]
            .iter()
            .any(|effect| self.has(*effect))
    }

    pub fn callers(&self) -> Callers {
        self.iter().fold(Callers::ANY, |all, (effect, _)| {
            if let Effect::OnlyFor(some) = effect { all.shared_with(some) } else { all }
        })
    }

    /// A read in a test and a shared change of the same thing in these, its blocks.
    pub fn conflict_with(&self, test: &Effects, kind: Kind) -> Option<[Occurrence; 2]> {
        self.iter().find_map(|(effect, write)| {
            let state =
                if effect == Effect::BirthOrDeath { State::Population } else { shared_change(effect, kind)? };
            Some([test.site(Effect::Reads(state))?, write])
        })
    }
}
