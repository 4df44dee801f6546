//! Nodes whose type is known only as they run, and those that give a patch or a point.

use super::datum::{Datum, Typed};
use super::lists::Place;
use super::node::{Builder, Node, Type, node};
use super::numbers::{Number, Pair};
use crate::program::{Expr, ExprKind, Kinds, Reference};
use crate::value::{List, NOBODY, Value};
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::words::{Caller, Reporter, Tag, Word};
use crate::world::variables::{ALIVE, DECLARED};
use crate::world::{Agent, EVERY_BREED, Kind, Location, NONE, Stream, Variable, World};
use smallvec::SmallVec;

/// Whose variable a word with a suffix means.
pub enum Owner {
    Turtle(Number),
    Named(Node<u32>),
    At(Suffix, Pair),
}

impl Owner {
    /// The slot of the turtle or patch. It is [`NONE`] only for an offset that leads off the patches.
    #[inline(always)]
    pub fn slot(&self, world: &World, machine: &mut Machine) -> Option<u32> {
        match self {
            Owner::Turtle(who) => world.turtles.slot_of(who.get(world, machine)?),
            Owner::Named(patch) => patch(world, machine).filter(|&patch| patch != NONE),
            Owner::At(suffix, inputs) => {
                let inputs = inputs.get(world, machine)?;
                Some(suffix.patch(world, machine.turn.agent(), inputs))
            }
        }
    }
}

#[inline(always)]
fn name_of_patch(world: &World, patch: u32) -> Datum {
    if patch == NONE { Datum::Number(NOBODY) } else { Datum::Pair(world.topology.centre(patch)) }
}

/// The name of the agent in a slot, or of [`NONE`]. Unlike [`World::name`], it makes no list.
#[inline(always)]
pub fn name(world: &World, kind: Kind, slot: u32) -> Datum {
    match kind {
        Kind::Patch => name_of_patch(world, slot),
        Kind::Link if slot != NONE => Datum::Pair(world.whos_at_ends(slot)),
        _ => Datum::Number(world.turtles.whos.get(slot as usize).copied().unwrap_or(NOBODY)),
    }
}

#[inline(always)]
pub fn values(
    inputs: &[Node<Datum>],
    world: &World,
    machine: &mut Machine,
    into: &mut SmallVec<[Value; 3]>,
) -> Option<()> {
    for input in inputs {
        into.push(input(world, machine)?.into_value(world));
    }
    Some(())
}

/// Applies a word to a list and a number, through its entry.
type Whole<T> = Box<dyn Fn(&Datum, f64, &World, &Machine) -> Option<T> + Send + Sync>;

/// A list where it lies.
#[derive(Clone, Copy)]
enum Items<'a> {
    Numbers(&'a [f64]),
    List(&'a List),
}

impl Items<'_> {
    #[inline(always)]
    fn of(datum: &Datum) -> Option<Items<'_>> {
        match datum {
            Datum::Pair(pair) => Some(Items::Numbers(pair)),
            Datum::Triple(items) => Some(Items::Numbers(items)),
            Datum::List(list) => Some(Items::List(list)),
            _ => None,
        }
    }

    #[inline(always)]
    fn len(self) -> usize {
        match self {
            Items::Numbers(numbers) => numbers.len(),
            Items::List(list) => list.len(),
        }
    }

    #[inline(always)]
    fn item(self, index: usize) -> Option<Datum> {
        match self {
            Items::Numbers(numbers) => numbers.get(index).copied().map(Datum::Number),
            Items::List(list) if let Some(number) = list.number(index) => Some(Datum::Number(number)),
            Items::List(list) => Some(list.get(index)?.clone().into()),
        }
    }
}

/// The index of the item at a place, which is out of range for no whole number from 1 on.
#[inline(always)]
pub fn index_of(place: f64) -> usize {
    if f64::from(place as u32) == place { (place as u32 as usize).wrapping_sub(1) } else { usize::MAX }
}

/// Applies any word, through its entry.
#[inline]
fn apply(
    word: &Word,
    reporter: &Reporter,
    stream: Stream,
    inputs: &[Value],
    world: &World,
    machine: &Machine,
) -> Option<Datum> {
    let caller = Caller { world, host: machine.context.host, agent: machine.turn.agent(), stream };
    let value = word.apply(reporter, &caller, inputs).ok()?;
    world.budget.admit(&value, machine.ceiling).ok()?;
    Some(value.into())
}

impl Builder<'_> {
    pub fn datum(&mut self, expr: &Expr) -> Node<Datum> {
        match Type::of(expr) {
            Type::Number => match self.number(expr) {
                Number::Constant(number) => node(move |_, _| Some(Datum::Number(number))),
                number => node(move |world, machine| number.get(world, machine).map(Datum::Number)),
            },
            Type::Truth => {
                let truth = self.truth(expr);
                node(move |world, machine| truth(world, machine).map(Datum::Bool))
            }
            Type::Patch => {
                let patch = self.patch(expr);
                node(move |world, machine| Some(name_of_patch(world, patch(world, machine)?)))
            }
            Type::Vector | Type::Any => self.dynamic(expr),
        }
    }

    /// Any expression that has no node for `T` in particular.
    pub fn dynamic<T: Typed>(&mut self, expr: &Expr) -> Node<T> {
        match &expr.kind {
            _ if Type::of(expr) == Type::Vector => T::of_vectors(self.vector(expr)),
            ExprKind::Constant(value) => {
                let value = T::take(value.clone().into());
                node(move |_, _| value.clone())
            }
            &ExprKind::Local(local) => {
                let local = self.register(local);
                node(move |_, machine| T::peek(machine.turn.local(local)))
            }
            ExprKind::Get(access) if let Some(variable) = self.of_link(access) => self.get_of_link(variable),
            ExprKind::Get(access) => self.get(access),
            ExprKind::Guard(guard) => self.guarded(guard),
            ExprKind::Choice(parts) => self.chosen(parts),
            ExprKind::Each(each) => T::of_any(self.each_agent(expr, |builder| builder.each(expr, each))),
            ExprKind::Call(call) => self.reporter(expr, call),
            ExprKind::Query(query) => self.query(expr, query),
            ExprKind::Apply {
                word,
                reporter: reporter @ (Reporter::Pure { .. } | Reporter::Global(_) | Reporter::Personal(_)),
                inputs,
            } if word.tag != Some(Tag::Not) && word.on_vectors.is_none() => {
                let written = |builder: &mut Self| builder.applied(word, *reporter, expr.site, inputs);
                self.on_agents((word.tag, expr.site, inputs), written)
            }
            // These have a type, and it is not `T`.
            ExprKind::Apply { .. } | ExprKind::Logic { .. } | ExprKind::Asker(_) => {
                T::of_any(self.datum(expr))
            }
        }
    }

    pub fn owner(&mut self, access: &Reference) -> Owner {
        match (access.suffix, access.variable) {
            _ if let Some(owners) = &access.owners => Owner::Named(self.one_among(**owners, access)),
            (Suffix::Of, Variable::Patch(_)) => Owner::Named(self.patch(&access.inputs[0])),
            (Suffix::Of, _) => Owner::Turtle(self.number(&access.inputs[0])),
            (suffix, _) => Owner::At(suffix, self.pair(&access.inputs)),
        }
    }

    fn get<T: Typed>(&mut self, access: &Reference) -> Node<T> {
        let variable = access.variable;
        match (access.suffix, variable.axis()) {
            (Suffix::Own, Some(axis)) => {
                node(move |world, machine| T::take(Datum::Number(world.point(machine.turn.agent())[axis])))
            }
            (Suffix::Own, None) if let Variable::Turtle(own @ DECLARED..) = variable => {
                node(move |world, machine| {
                    T::read_column(&world.turtles.columns[usize::from(own)], machine.turn.slot())
                })
            }
            (Suffix::Own, None) => node(move |world, machine| {
                T::read(world, variable, world.own_slot(variable, machine.turn.agent()))
            }),
            (Suffix::Of, Some(axis)) if Type::of(&access.inputs[0]) != Type::Number => {
                let target = self.target(&access.inputs[0]);
                node(move |world, machine| T::take(Datum::Number(target(world, machine)?[axis])))
            }
            _ => match (self.owner(access), variable) {
                (Owner::Turtle(who), Variable::Turtle(ALIVE)) => node(move |world, machine| {
                    T::take(Datum::Bool(world.turtles.slot_of(who.get(world, machine)?).is_some()))
                }),
                (owner, Variable::Turtle(ALIVE)) => node(move |world, machine| {
                    T::take(Datum::Bool(world.count_on(owner.slot(world, machine)?, EVERY_BREED) > 0))
                }),
                (owner @ Owner::At(..), Variable::Turtle(_)) => node(move |world, machine| {
                    T::read(world, variable, world.first_on(owner.slot(world, machine)?)?)
                }),
                (owner, _) => {
                    node(move |world, machine| T::read(world, variable, owner.slot(world, machine)?))
                }
            },
        }
    }

    fn applied<T: Typed>(
        &mut self,
        word: &'static Word,
        reporter: Reporter,
        site: u32,
        inputs: &[Expr],
    ) -> Node<T> {
        let unused = Stream::from_seed(0);
        // These look into a list where it lies. A string, or an error, goes through the word's entry.
        let whole = move |inputs: &[Datum], world: &World, machine: &Machine| {
            let inputs: SmallVec<[Value; 3]> =
                inputs.iter().map(|input| input.clone().into_value(world)).collect();
            T::take(apply(word, &reporter, unused, &inputs, world, machine)?)
        };
        match (word.tag, inputs) {
            (Some(Tag::First), [list]) => self.on_list(
                list,
                None,
                #[inline(always)]
                |list, _| list.item(0),
                whole,
            ),
            (Some(Tag::Last), [list]) => self.on_list(
                list,
                None,
                #[inline(always)]
                |list, _| list.item(list.len().wrapping_sub(1)),
                whole,
            ),
            (Some(Tag::Item), [place, list]) => self.on_list(
                list,
                Some(place),
                #[inline(always)]
                |list, place| list.item(index_of(place)),
                whole,
            ),
            (Some(Tag::Length), [list]) if let Some(count) = self.count_passing(list) => T::of_numbers(count),
            (Some(Tag::Length), [list]) => self.on_list(
                list,
                None,
                #[inline(always)]
                |list, _| Some(Datum::Number(list.len() as f64)),
                whole,
            ),
            (Some(Tag::IsEmpty), [list]) => self.on_list(
                list,
                None,
                #[inline(always)]
                |list, _| Some(Datum::Bool(list.len() == 0)),
                whole,
            ),
            (Some(Tag::Pick), [list]) if !list.value_type.kinds().meets(Kinds::TEXT) => {
                self.looking_at(list, Number::Constant(0.0), move |list, _, _, machine| {
                    let items = Items::of(list)?;
                    T::take(items.item(machine.turn.stream(site).below(items.len()))?)
                })
            }
            (Some(Tag::List), [a, b]) => {
                let [a, b] = [a, b].map(|input| self.datum(input));
                node(move |world, machine| match [a(world, machine)?, b(world, machine)?] {
                    [Datum::Number(a), Datum::Number(b)] => T::take(Datum::Pair([a, b])),
                    others => whole(&others, world, machine),
                })
            }
            (Some(Tag::List), [a, b, c]) => {
                let [a, b, c] = [a, b, c].map(|input| self.datum(input));
                node(move |world, machine| {
                    match [a(world, machine)?, b(world, machine)?, c(world, machine)?] {
                        [Datum::Number(a), Datum::Number(b), Datum::Number(c)] => {
                            T::take(Datum::Triple([a, b, c]))
                        }
                        others => whole(&others, world, machine),
                    }
                })
            }
            _ => {
                let draws = word.draws();
                let inputs: Vec<_> = inputs.iter().map(|input| self.datum(input)).collect();
                node(move |world, machine| {
                    let mut given = SmallVec::new();
                    values(&inputs, world, machine, &mut given)?;
                    let stream = if draws { machine.turn.stream(site) } else { unused };
                    T::take(apply(word, &reporter, stream, &given, world, machine)?)
                })
            }
        }
    }

    /// A word that takes a list, and perhaps a number before it. It goes the `whole` way where a `look` gives nothing.
    fn on_list<T: Typed>(
        &mut self,
        list: &Expr,
        number: Option<&Expr>,
        look: impl Fn(Items, f64) -> Option<Datum> + Copy + Send + Sync + 'static,
        whole: impl Fn(&[Datum], &World, &Machine) -> Option<T> + Send + Sync + 'static,
    ) -> Node<T> {
        let first = usize::from(number.is_none());
        let number = number.map_or(Number::Constant(0.0), |number| self.number(number));
        // The usual way must stay short, so this one is behind a pointer.
        let whole: Whole<T> = Box::new(move |list, number, world, machine| {
            whole(&[Datum::Number(number), list.clone()][first..], world, machine)
        });
        let Some(place @ Place::Variable(_)) = self.place(list) else {
            return self.looking_at(
                list,
                number,
                #[inline(always)]
                move |list, number, world, machine| {
                    if let Some(items) = Items::of(list)
                        && let Some(result) = look(items, number)
                    {
                        return T::take(result);
                    }
                    whole(list, number, world, machine)
                },
            );
        };
        let list = self.datum(list);
        node(move |world, machine| {
            let number = number.get(world, machine)?;
            if let Some(list) = place.list(world, &machine.turn)
                && let Some(result) = look(Items::List(list), number)
            {
                return T::take(result);
            }
            let list = list(world, machine)?;
            Items::of(&list)
                .and_then(|items| look(items, number))
                .map_or_else(|| whole(&list, number, world, machine), T::take)
        })
    }

    /// A node that needs a number and only a look at a value, so that a local is not copied.
    pub fn looking_at<T>(
        &mut self,
        expr: &Expr,
        number: Number,
        look: impl Fn(&Datum, f64, &World, &Machine) -> Option<T> + Send + Sync + 'static,
    ) -> Node<T> {
        if let Some(constant) = expr.constant() {
            let constant = Datum::from(constant.clone());
            return node(move |world, machine| look(&constant, number.get(world, machine)?, world, machine));
        } else if let ExprKind::Local(local) = expr.kind {
            let local = self.register(local);
            return node(move |world, machine| {
                let number = number.get(world, machine)?;
                look(machine.turn.local(local), number, world, machine)
            });
        }
        let datum = self.datum(expr);
        node(move |world, machine| {
            let number = number.get(world, machine)?;
            look(&datum(world, machine)?, number, world, machine)
        })
    }

    /// The slot of a patch, or [`NONE`] where there is none.
    pub fn patch(&mut self, expr: &Expr) -> Node<u32> {
        match &expr.kind {
            &ExprKind::Apply { reporter: Reporter::Patch(one), ref inputs, .. } => {
                let inputs = self.pair(inputs);
                node(move |world, machine| {
                    let inputs = inputs.get(world, machine)?;
                    Some(one(world, machine.turn.agent(), inputs))
                })
            }
            ExprKind::Query(query) if Type::of(expr) == Type::Patch => self.choice(expr, query),
            _ => self.looking_at(expr, Number::Constant(0.0), |name, _, world, _| match name {
                Datum::Number(NOBODY) => Some(NONE),
                name => Some(world.patch_named(name.pair()?)),
            }),
        }
    }

    /// The viewpoint of a turtle or a patch.
    pub fn target(&mut self, expr: &Expr) -> Node<Location> {
        let centre =
            |world: &World, slot| (slot != NONE).then(|| world.viewpoint(Agent { kind: Kind::Patch, slot }));
        if Type::of(expr) == Type::Patch {
            let patch = self.patch(expr);
            return node(move |world, machine| centre(world, patch(world, machine)?));
        }
        self.looking_at(expr, Number::Constant(0.0), move |name, _, world, _| match name {
            Datum::Number(who) => {
                Some(world.viewpoint(Agent { kind: Kind::Turtle, slot: world.turtles.slot_of(*who)? }))
            }
            name => centre(world, world.patch_named(name.pair()?)),
        })
    }
}
