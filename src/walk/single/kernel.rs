//! Runs a [`Kernel`] over one asker's members, several at a time.
//!
//! A node for each member would cost several times its arithmetic. So each node of a formula is visited once for a
//! chunk of members, and its arithmetic is a few vector instructions.

use super::blocks::AsMembers;
use super::datum::{Datum, Typed};
use super::fused::fused_sums;
use super::lists::Stored;
use super::members::Members;
use super::node::{Builder, Node, node};
use super::numbers::{Number, finite};
use crate::maths::array_of;
use crate::plan::{Attribute, Draw, Formula, Function, Fused, Guard, Input, Kernel, Operator, Sort};
use crate::program::{Expr, Query};
use crate::value::vector::LEAST_EXACT_SQUARE;
use crate::value::{Column, Numbers, SmallVector, Value};
use crate::walk::Machine;
use crate::world::{Agent, Kind, Variable, World, square_limit};
use wide::f64x8;

/// The members in a chunk. The spare lanes of a last chunk hold values that mean nothing.
pub const LANES: usize = 8;

pub type Lanes = f64x8;

const FAILED: f64 = f64::NAN;

/// How an input that differs by member gets its values.
pub enum Load {
    Member(Attribute),
    Equals(Variable, Stored),
    Scalar(Node<f64>, Vec<Guard>),
    Draw(Draw, Number),
    Common(Formula),
}

/// A kernel whose inputs have been built. The numbers are those of the inputs.
pub struct Batched {
    /// Those that are not shared have a constant here, which is never read.
    shared: Vec<Number>,
    shared_inputs: Vec<usize>,
    pub(super) loads: Vec<(usize, Load)>,
    outputs: Vec<Formula>,
    pub(super) fused: Option<Fused>,
    pub(super) members: AsMembers,
    uses_offsets: bool,
    /// Whether its shared inputs have no call or query, so that they can be worked out before any member is found.
    pub(super) is_simple: bool,
}

/// The outputs of a kernel, one chunk's after another's. Spare lanes hold minus zero. The vector is the pool's.
pub struct Table {
    lanes: Vec<Lanes>,
    len: usize,
    pub outputs: usize,
}

impl Table {
    /// The outputs of each chunk.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = &[Lanes]> {
        self.lanes[..self.len].chunks_exact(self.outputs)
    }

    #[inline(always)]
    pub fn put_back(self, machine: &mut Machine) {
        machine.turn.pool.lanes = self.lanes;
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        !self.lanes[..self.len]
            .iter()
            .fold(Lanes::ZERO, |errors, &values| unless_failed(errors, values))
            .is_nan()
            .any()
    }

    #[inline(always)]
    pub fn get(&self, output: usize, member: usize) -> f64 {
        self.lanes[member / LANES * self.outputs + output].as_array()[member % LANES]
    }
}

/// Some members, with the values of the inputs for them.
pub struct Chunk<'m> {
    inputs: &'m mut [Lanes],
    pub slots: &'m [u32],
}

/// The value, unless something that it was made from has failed. Taking away zero changes no bit of any number.
#[inline(always)]
#[expect(clippy::eq_op, reason = "the difference is NaN for what is not finite")]
fn unless_failed(value: Lanes, source: Lanes) -> Lanes {
    value - (source - source)
}

/// The truth values of a comparison of two sides.
#[inline(always)]
fn truths(mask: Lanes, a: Lanes, b: Lanes) -> Lanes {
    unless_failed(unless_failed(mask & Lanes::ONE, a), b)
}

#[inline(always)]
fn gather(slots: &[u32; LANES], value: impl Fn(u32) -> f64) -> Lanes {
    let [a, b, c, d, e, f, g, h] = *slots;
    Lanes::from([value(a), value(b), value(c), value(d), value(e), value(f), value(g), value(h)])
}

impl Chunk<'_> {
    #[inline(always)]
    pub fn value(&mut self, formula: &Formula) -> Lanes {
        match *formula {
            Formula::Input(input) => self.inputs[input],
            Formula::Product(a, b) => self.inputs[a] * self.inputs[b],
            _ => self.inner_value(formula),
        }
    }

    #[inline(never)]
    fn inner_value(&mut self, formula: &Formula) -> Lanes {
        self.whole_value(formula)
    }

    /// The same as [`Chunk::value`], with no call for the formula's root.
    #[inline(always)]
    fn whole_value(&mut self, formula: &Formula) -> Lanes {
        let (operator, sides) = match formula {
            Formula::Binary(operator, sides) => (operator, sides),
            Formula::Input(_) | Formula::Product(..) => return self.value(formula),
            // A rule for a rare case mostly has no member in a chunk.
            Formula::Choice(parts)
                if let [Formula::Input(test), _, Formula::Input(otherwise)] = **parts
                    && self.inputs[test].simd_eq(Lanes::ZERO).all() =>
            {
                return self.inputs[otherwise];
            }
            Formula::Choice(parts) => return self.choose(parts),
            Formula::Norm(items) => return self.norm(items),
            Formula::Unary(function, input) => return self.function(*function, input),
            Formula::Let(input, parts) => {
                self.inputs[*input] = self.value(&parts[0]);
                return unless_failed(self.value(&parts[1]), self.inputs[*input]);
            }
        };
        if let Operator::Other(code) = operator {
            return self.each([&sides[0], &sides[1]], code);
        }
        let a = self.value(&sides[0]);
        let b = self.value(&sides[1]);
        match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => unless_failed(a / b, b),
            Operator::DivideUnlessZero => unless_failed(a / b.simd_eq(Lanes::ZERO).select(Lanes::ONE, b), b),
            Operator::Shortening => {
                let most = b.simd_lt(Lanes::ZERO).select(Lanes::ZERO, b);
                unless_failed(unless_failed(a.simd_le(most).select(Lanes::ONE, most / a), a), b)
            }
            Operator::Less => truths(a.simd_lt(b), a, b),
            Operator::AtMost => truths(a.simd_le(b), a, b),
            Operator::Equal => truths(a.simd_eq(b), a, b),
            Operator::Unequal | Operator::Other(_) => truths(a.simd_ne(b), a, b),
            Operator::Min => unless_failed(unless_failed(b.simd_lt(a).select(b, a), a), b),
            Operator::Max => unless_failed(unless_failed(b.simd_gt(a).select(b, a), a), b),
        }
    }

    #[inline(never)]
    fn function(&mut self, function: Function, input: &Formula) -> Lanes {
        match function {
            Function::Abs => self.value(input).abs(),
            Function::Sqrt => self.value(input).sqrt(),
            Function::Square => {
                let base = self.value(input);
                base * base
            }
            Function::Other(code) => self.each([input, input], &|input, _| code(input)),
        }
    }

    /// It fails where [`SmallVector::norm`](crate::value::SmallVector::norm) does.
    #[inline(never)]
    fn norm(&mut self, items: &[Formula]) -> Lanes {
        let (mut square, mut size) = (Lanes::ZERO, Lanes::ZERO);
        for item in items {
            let item = self.value(item);
            (square, size) = (square + item * item, size + item.abs());
        }
        let has_lost_digits = square.simd_lt(Lanes::splat(LEAST_EXACT_SQUARE)) & size.simd_gt(Lanes::ZERO);
        square.sqrt() | has_lost_digits
    }

    #[inline(never)]
    fn choose(&mut self, [test, if_true, if_false]: &[Formula; 3]) -> Lanes {
        let test = self.value(test);
        let otherwise = self.value(if_false);
        if (test & self.mask()).simd_eq(Lanes::ZERO).all() {
            return otherwise;
        }
        unless_failed(test.simd_eq(Lanes::ONE).select(self.value(if_true), otherwise), test)
    }

    /// Calls a word's own code, which costs too much to spend on spare lanes.
    #[inline(never)]
    fn each(&mut self, [a, b]: [&Formula; 2], code: &dyn Fn(f64, f64) -> f64) -> Lanes {
        let first = self.value(a).to_array();
        let second = if std::ptr::eq(a, b) { first } else { self.value(b).to_array() };
        Lanes::from(array_of::<f64, LANES>(|lane| {
            let is_sound = lane < self.slots.len() && first[lane].is_finite() && second[lane].is_finite();
            if is_sound { code(first[lane], second[lane]) } else { FAILED }
        }))
    }

    /// All bits for the lanes of members, and none for the spare ones.
    #[inline(always)]
    pub fn mask(&self) -> Lanes {
        const SET: f64 = f64::from_bits(u64::MAX);
        const SET_THEN_CLEAR: [[f64; LANES]; 2] = [[SET; LANES], [0.0; LANES]];
        let lanes = &SET_THEN_CLEAR.as_flattened()[LANES - self.slots.len().min(LANES)..];
        Lanes::from(*lanes.first_chunk::<LANES>().expect("there are two chunks"))
    }
}

/// A variable of some members of a kind.
#[inline(always)]
fn variable(world: &World, kind: Kind, slots: &[u32; LANES], variable: Variable, sort: Sort) -> Lanes {
    if let (Some(Numbers::Each(all)), true, Sort::Number) =
        (world.stored_numbers(variable), variable.belongs_to(kind), sort)
    {
        return gather(slots, |slot| all[slot as usize]);
    } else if let (Some(all), true, Sort::Number) =
        (world.all_bytes(variable), variable.belongs_to(kind), sort)
    {
        return gather(slots, |slot| all[slot as usize].into());
    } else if let Sort::Item(axis) = sort
        && variable.belongs_to(kind)
    {
        match (world.column(variable), world.topology.dimensions()) {
            (Some(Column::Vectors(all)), len) => {
                return gather(slots, |slot| all[slot as usize].item_if_len(len, axis));
            }
            (Some(Column::Pairs(all)), 2) => return gather(slots, |slot| all[slot as usize][axis % 2]),
            _ => {}
        }
    }
    variable_in_any_form(world, kind, slots, variable, sort)
}

#[inline(never)]
fn variable_in_any_form(
    world: &World,
    kind: Kind,
    slots: &[u32; LANES],
    variable: Variable,
    sort: Sort,
) -> Lanes {
    if let (Some(axis), Sort::Number) = (variable.axis(), sort) {
        return gather(slots, |slot| world.point(Agent { kind, slot })[axis % 2]);
    }
    Lanes::from(array_of::<f64, LANES>(|lane| {
        let member = Agent { kind, slot: slots[lane] };
        let value = match (variable.axis(), sort) {
            (Some(_), _) => None,
            (None, Sort::Item(axis)) => world
                .vector(variable, world.own_slot(variable, member))
                .map(|vector| vector.item_if_len(world.topology.dimensions(), axis)),
            (None, Sort::Number) => world.number(variable, world.own_slot(variable, member)),
            (None, Sort::Truth) => {
                bool::read(world, variable, world.own_slot(variable, member)).map(f64::from)
            }
        };
        value.unwrap_or(FAILED)
    }))
}

impl Batched {
    #[inline(always)]
    pub(super) fn shared(&self, input: usize, world: &World, machine: &mut Machine) -> Option<f64> {
        self.shared[input].get(world, machine)
    }

    #[inline(always)]
    pub(super) fn want_offsets(&self, members: &mut Members, world: &World, machine: &Machine) {
        if self.uses_offsets {
            members.want_offsets(world, self.members.kind, machine.turn.agent());
        }
    }

    /// Whether no member can fail a kernel that [only compares](Kernel::only_compares).
    pub fn is_safe(&self, world: &World, machine: &mut Machine) -> bool {
        self.shared_inputs.iter().all(|&input| self.shared(input, world, machine).is_some())
            && self.loads.iter().all(|(_, load)| match *load {
                Load::Member(Attribute::Variable(variable, Sort::Number)) => {
                    world.stored_numbers(variable).is_some() || world.all_bytes(variable).is_some()
                }
                Load::Member(Attribute::Variable(variable, sort)) => {
                    // A turtle beyond the patches reads 0 for their variables.
                    sort == Sort::Truth
                        && variable.belongs_to(self.members.kind)
                        && matches!(
                            world.column(variable),
                            Some(Column::Bools(_) | Column::One(Value::Bool(_)))
                        )
                }
                Load::Equals(_, ref other) => (other.node)(world, machine).is_some(),
                _ => true,
            })
    }

    /// Works out what all members share.
    #[inline(always)]
    fn prepare(&self, members: &mut Members, world: &World, machine: &mut Machine) {
        self.want_offsets(members, world, machine);
        let inputs = members.pad(self.shared.len(), self.uses_offsets);
        for &input in &self.shared_inputs {
            inputs[input] = Lanes::splat(self.shared(input, world, machine).unwrap_or(FAILED));
        }
    }

    /// Loads the inputs of the members from some place on. It gives none for an error that is sure to count.
    #[inline(always)]
    fn load<'m>(
        &self,
        members: &'m mut Members,
        start: usize,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Chunk<'m>> {
        let kind = self.members.kind;
        let len = LANES.min(members.len() - start);
        let (all, offsets @ [xs, ys, zs], inputs) = members.parts();
        let slots: &[u32; LANES] = all[start..].first_chunk()?;
        for (place, load) in &self.loads {
            let input = &mut inputs[*place];
            match *load {
                Load::Member(Attribute::Offset(axis)) => {
                    *input = Lanes::from(*offsets[axis][start..].first_chunk::<LANES>()?)
                }
                Load::Member(attribute @ (Attribute::Distance | Attribute::Square)) => {
                    let x = Lanes::from(*xs[start..].first_chunk::<LANES>()?);
                    let y = Lanes::from(*ys[start..].first_chunk::<LANES>()?);
                    let level = x * x + y * y;
                    let z = zs.get(start..).and_then(<[f64]>::first_chunk::<LANES>).map(|z| Lanes::from(*z));
                    let square = z.map_or(level, |z| level + z * z);
                    *input = if attribute == Attribute::Square { square } else { square.sqrt() };
                }
                Load::Member(Attribute::AirDirection(axis)) => {
                    let directions = world.turtles.air_directions();
                    *input = gather(
                        slots,
                        #[inline(always)]
                        |slot| directions[slot as usize].items[axis],
                    );
                }
                Load::Member(Attribute::Stride(axis)) => {
                    let strides = &world.turtles.directions()[axis % 2][..];
                    *input = gather(
                        slots,
                        #[inline(always)]
                        |slot| strides[slot as usize],
                    );
                }
                Load::Member(Attribute::Variable(named, sort)) => {
                    *input = variable(world, kind, slots, named, sort)
                }
                Load::Member(Attribute::OfLink(named)) => {
                    *input = self.of_links(named, start, slots, world, machine)?
                }
                Load::Common(ref formula) => {
                    inputs[*place] = Chunk { inputs, slots: &slots[..len] }.value(formula)
                }
                Load::Draw(draw, ref limit) => *input = self.draws(draw, limit, slots, world, machine),
                Load::Equals(named, ref other) => {
                    *input = self.equals(named, &other.node, slots, world, machine)
                }
                Load::Scalar(ref node, ref guards) => {
                    inputs[*place] =
                        self.scalars(node, guards, Chunk { inputs, slots: &slots[..len] }, world, machine)?
                }
            }
        }
        Some(Chunk { inputs, slots: &slots[..len] })
    }

    #[inline(never)]
    fn of_links(
        &self,
        variable: Variable,
        start: usize,
        slots: &[u32; LANES],
        world: &World,
        machine: &mut Machine,
    ) -> Option<Lanes> {
        let (route, asker) = (self.members.route.as_ref()?.get(world, machine)?, machine.turn.slot());
        let (column, links) = (world.column(variable)?, world.links_from(asker, route, start, slots)?);
        Some(gather(&links, |link| column.number(link as usize).unwrap_or(FAILED)))
    }

    #[inline(never)]
    fn draws(
        &self,
        draw: Draw,
        limit: &Number,
        slots: &[u32; LANES],
        world: &World,
        machine: &mut Machine,
    ) -> Lanes {
        let Some(limit) = limit.get(world, machine) else { return Lanes::splat(FAILED) };
        gather(slots, |slot| {
            let stream = world.stream(Agent { kind: self.members.kind, slot });
            (draw.code)(stream.advanced(draw.earlier).at_site(draw.site), limit)
        })
    }

    #[inline(never)]
    fn equals(
        &self,
        variable: Variable,
        other: &Node<Datum>,
        slots: &[u32; LANES],
        world: &World,
        machine: &mut Machine,
    ) -> Lanes {
        let Some(other) = other(world, machine) else { return Lanes::splat(FAILED) };
        let kind = self.members.kind;
        Lanes::from(array_of::<f64, LANES>(|lane| {
            let member = Agent { kind, slot: slots[lane] };
            f64::from(world.with_own(variable, member, |own| other.equals_value(own)))
        }))
    }

    #[inline(never)]
    fn scalars(
        &self,
        node: &Node<f64>,
        guards: &[Guard],
        mut chunk: Chunk,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Lanes> {
        let mut lanes = (1 << chunk.slots.len()) - 1;
        for (test, result) in guards {
            lanes &= chunk.value(test).simd_eq(Lanes::splat(f64::from(*result))).to_bitmask();
        }
        if lanes == 0 {
            return Some(Lanes::ZERO);
        }
        self.members.visit(node, world, machine, |value_of| {
            let mut values = [0.0; LANES];
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                values[lane] = value_of(chunk.slots[lane])?;
                lanes &= lanes - 1;
            }
            Some(values.into())
        })
    }

    /// Shows each chunk of members with the kernel's formulas.
    #[inline(always)]
    pub fn for_chunks(
        &self,
        members: &mut Members,
        world: &World,
        machine: &mut Machine,
        mut work: impl FnMut(&mut Chunk, &[Formula]),
    ) -> Option<()> {
        if members.len() > 0 {
            self.prepare(members, world, machine);
        }
        let mut start = 0;
        while start < members.len() {
            work(&mut self.load(members, start, world, machine)?, &self.outputs);
            start += LANES;
        }
        Some(())
    }

    /// All outputs for all members. Those that are not finite stand for errors.
    #[inline(always)]
    pub fn table(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Table> {
        let mut lanes = std::mem::take(&mut machine.turn.pool.lanes);
        let len = members.len().div_ceil(LANES) * self.outputs.len();
        if !self.outputs.is_empty() {
            // The vector keeps its length from one use to the next, so that it seldom has to grow.
            lanes.resize(lanes.len().max(len), Lanes::ZERO);
            let mut rows = lanes.chunks_exact_mut(self.outputs.len());
            self.for_chunks(
                members,
                world,
                machine,
                #[inline(always)]
                |chunk, formulas| {
                    let row = rows.next().expect("each chunk has a row");
                    for (values, formula) in row.iter_mut().zip(formulas) {
                        *values = chunk.whole_value(formula);
                    }
                    if chunk.slots.len() < LANES {
                        // Adding minus zero changes no bit of any number.
                        let mask = chunk.mask();
                        row.iter_mut().for_each(|values| *values = mask.select(*values, Lanes::splat(-0.0)));
                    }
                },
            )?;
        }
        Some(Table { lanes, len, outputs: self.outputs.len() })
    }

    /// The sum of the members' values, in their order.
    #[inline(always)]
    pub fn sum(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<f64> {
        self.want_offsets(members, world, machine);
        fused_sums(std::array::from_ref(self), members, world, machine)
            .map(|[sum]| sum)
            .or_else(|| self.sum_in_chunks(members, world, machine))
            .and_then(finite)
    }

    /// The same for a vector, if the kernel has an output for each item.
    #[inline(never)]
    pub fn sum_of_vectors(
        &self,
        members: &mut Members,
        world: &World,
        machine: &mut Machine,
    ) -> Option<SmallVector> {
        let mut sums = [0.0; 3];
        self.for_chunks(members, world, machine, |chunk, outputs| {
            for (sum, output) in sums.iter_mut().zip(outputs) {
                *sum = (chunk.whole_value(output) & chunk.mask())
                    .to_array()
                    .into_iter()
                    .fold(*sum, |sum, value| sum + value);
            }
        })?;
        SmallVector::with_len(self.outputs.len(), sums).valid()
    }

    #[inline(never)]
    fn sum_in_chunks(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<f64> {
        let mut sum = 0.0;
        self.for_chunks(
            members,
            world,
            machine,
            #[inline(always)]
            |chunk, outputs| {
                // The number of members is as good as random, so a loop over just those would be mispredicted. Adding zero
                // changes no bit of a sum that began at zero.
                let values = (chunk.whole_value(&outputs[0]) & chunk.mask()).to_array();
                sum = values.into_iter().fold(sum, |sum, value| sum + value);
            },
        )?;
        Some(sum)
    }

    /// The number of members that pass a test.
    #[inline(always)]
    pub fn count(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<u32> {
        if members.len() == 0 {
            return Some(0);
        }
        self.want_offsets(members, world, machine);
        match self.fused_test(members, None, world, machine) {
            Some(count) => Some(count as u32),
            None => self.count_in_chunks(members, world, machine).map(|count| count as u32),
        }
    }

    #[inline(never)]
    fn count_in_chunks(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<f64> {
        let mut counts = Lanes::ZERO;
        self.for_chunks(
            members,
            world,
            machine,
            #[inline(always)]
            |chunk, outputs| counts += chunk.whole_value(&outputs[0]) & chunk.mask(),
        )?;
        finite(counts.reduce_add())
    }

    /// Each member's value, in a vector of the pool's.
    #[inline(never)]
    pub fn list(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Vec<f64>> {
        let (mut values, mut errors) = (machine.turn.pool.numbers.take(), Lanes::ZERO);
        self.for_chunks(
            members,
            world,
            machine,
            #[inline(always)]
            |chunk, outputs| {
                let lanes = chunk.value(&outputs[0]);
                errors = unless_failed(errors, lanes & chunk.mask());
                values.extend_from_slice(lanes.as_array())
            },
        )?;
        values.truncate(members.len());
        (!errors.is_nan().any()).then_some(values)
    }

    /// The members that pass a test, in another list.
    #[inline(never)]
    pub fn sift(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let mut passing = machine.turn.pool.take();
        self.want_offsets(members, world, machine);
        let room = passing.room(members.len());
        let len = self
            .fused_test(members, Some(room), world, machine)
            .or_else(|| self.sift_in_chunks(members, room, world, machine))?;
        passing.settle(len);
        Some(passing)
    }

    #[inline(never)]
    fn sift_in_chunks(
        &self,
        members: &mut Members,
        room: &mut [u32],
        world: &World,
        machine: &mut Machine,
    ) -> Option<usize> {
        let (mut len, mut has_failed) = (0, false);
        self.for_chunks(members, world, machine, |chunk, outputs| {
            let marks = chunk.value(&outputs[0]) & chunk.mask();
            has_failed |= marks.is_nan().any();
            let mut lanes = marks.simd_eq(Lanes::ONE).to_bitmask();
            while lanes != 0 {
                room[len] = chunk.slots[lanes.trailing_zeros() as usize];
                len += 1;
                lanes &= lanes - 1;
            }
        })?;
        (!has_failed).then_some(len)
    }
}

impl Builder<'_> {
    /// For the test or the value of a query that has a site.
    pub fn query_block(&mut self, query: &Query, site: u32, kernel: Kernel) -> Batched {
        let members = self.members_of(query, site);
        self.batched(kernel, members)
    }

    pub fn batched(&mut self, kernel: Kernel, members: AsMembers) -> Batched {
        let fused = kernel.fused();
        let inputs = &kernel.inputs;
        let mut shared: Vec<Number> = inputs.iter().map(|_| Number::Constant(0.0)).collect();
        let (mut shared_inputs, mut loads) = (Vec::new(), Vec::new());
        for (place, input) in inputs.iter().enumerate() {
            match input {
                Input::Shared(expr, sort) => {
                    shared[place] = self.as_number(expr, *sort);
                    shared_inputs.push(place);
                }
                &Input::SquareLimit(ref bound, includes_bound) => {
                    shared[place] = self.square_limit(bound, includes_bound);
                    shared_inputs.push(place);
                }
                Input::Member(attribute) => {
                    loads.extend(kernel.reads(place).then_some((place, Load::Member(*attribute))))
                }
                Input::Equals(variable, other) => {
                    loads.push((place, Load::Equals(*variable, self.stored(other))))
                }
                Input::Scalar(expr, sort, guards) => {
                    let node =
                        self.run_by(members.kind, |builder| builder.as_number(expr, *sort).into_node());
                    loads.push((place, Load::Scalar(node, guards.clone())));
                }
                Input::Draw(draw, limit) => loads.push((place, Load::Draw(*draw, self.number(limit)))),
                Input::Common(formula) => loads.push((place, Load::Common(formula.clone()))),
                Input::Bound => {}
            }
        }
        let uses_offsets = inputs.iter().any(|input| {
            matches!(input, Input::Member(Attribute::Offset(_) | Attribute::Distance | Attribute::Square))
        });
        let is_simple = inputs.iter().all(
            |input| !matches!(input, Input::Shared(expr, _) | Input::SquareLimit(expr, _) | Input::Equals(_, expr) if !expr.is_simple),
        );
        Batched {
            shared,
            shared_inputs,
            loads,
            outputs: kernel.outputs,
            fused,
            members,
            uses_offsets,
            is_simple,
        }
    }

    fn square_limit(&mut self, bound: &Expr, includes_bound: bool) -> Number {
        let radius = move |bound: f64| if includes_bound { bound } else { bound.next_down() };
        match self.number(bound) {
            Number::Constant(bound) => Number::Constant(square_limit(radius(bound))),
            bound => Number::Node(node(move |world, machine| {
                let radius = radius(bound.get(world, machine)?);
                Some(machine.turn.pool.bound.change_to(radius).limit)
            })),
        }
    }

    fn as_number(&mut self, expr: &Expr, sort: Sort) -> Number {
        if sort == Sort::Number {
            return self.number(expr);
        } else if let Sort::Item(axis) = sort {
            let vector = self.operand(expr);
            return Number::Node(node(move |world, machine| {
                finite(vector.get(world, machine)?.item_if_len(world.topology.dimensions(), axis))
            }));
        }
        let truth = self.truth(expr);
        Number::Node(node(move |world, machine| truth(world, machine).map(f64::from)))
    }
}
