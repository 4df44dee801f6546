//! Turns a block into a [`Kernel`]: hoists what all members share, and inlines small reporters.

use super::hoisting::{as_asker, is_same_for_all};
use super::kernel::{Attribute, Draw, Formula, Function, Guard, Input, Kernel, Operator, Sort};
use crate::program::{
    AskerPart, Call, Command, CommandKind, Expr, ExprKind, Kinds, LocalId, Program, Reference, tree,
};
use crate::value::Value;
use crate::words::families::Suffix;
use crate::words::{Reporter, Tag};
use crate::world::variables::{HEADING, WHO};
use crate::world::{Kind, Variable};

/// How many nodes one block may be lowered to, and how deep they may lie. Beyond that, members work the rest out alone.
const MOST_NODES: usize = 400;
const DEEPEST: usize = 40;

/// A longer list is quicker searched by each member.
const MOST_CHOICES: usize = 6;

/// Plans the code that agents of one kind run.
#[derive(Clone, Copy)]
pub struct Planner<'p> {
    pub program: &'p Program,
    pub asker: Kind,
    /// How deep inlined calls may lie in each other. Nothing counts those against the limit on calls as they run.
    pub calls_to_inline: usize,
}

/// What a local of the block, or of an inlined reporter, stands for.
#[derive(Clone)]
enum Binding {
    /// The item of `map` or `filter`.
    Member,
    Value(usize, Sort),
    /// The input of each item.
    Vector(Vec<usize>),
    /// A constant, `myself` or a local from outside the block. Reading one cannot fail, so it takes the local's place.
    Alias(Expr),
}

pub(super) struct Lowering<'p> {
    pub planner: Planner<'p>,
    pub members: Kind,
    /// Whether the members run the block, as in a query. In `map` and `filter` the asker does.
    pub is_run_by_members: bool,
    pub inputs: Vec<Input>,
    bound: Vec<(LocalId, Binding)>,
    /// The inlined calls round the code at hand.
    calls: usize,
    /// The tests that decide which members come to the code at hand.
    pub guards: Vec<Guard>,
    /// While a command of an asked block is lowered that may draw, the number of those before it.
    pub earlier_draws: Option<u32>,
    nodes: usize,
    depth: usize,
}

impl<'p> Planner<'p> {
    /// The most inlined calls that may lie in each other.
    pub const DEEPEST_CALLS: usize = 3;

    /// For code that lies in no inlined call.
    pub fn new(program: &'p Program, asker: Kind) -> Planner<'p> {
        Planner { program, asker, calls_to_inline: Planner::DEEPEST_CALLS }
    }

    pub(super) fn lowering(self, members: Kind) -> Lowering<'p> {
        Lowering {
            planner: self,
            members,
            is_run_by_members: true,
            inputs: Vec::new(),
            bound: Vec::new(),
            calls: 0,
            guards: Vec::new(),
            earlier_draws: None,
            nodes: 0,
            depth: 0,
        }
    }

    /// For code that the asker runs, while a local names each member in turn.
    pub(super) fn item_lowering(self, members: Kind, item: LocalId) -> Lowering<'p> {
        Lowering { is_run_by_members: false, bound: vec![(item, Binding::Member)], ..self.lowering(members) }
    }
}

impl Sort {
    /// What the inferred type leads us to expect. A value that turns out otherwise counts as an error.
    pub fn of(expr: &Expr) -> Option<Sort> {
        let kinds = expr.value_type.kinds();
        let number = kinds.is_only(Kinds::NUMBERS).then_some(Sort::Number);
        number.or(kinds.is_only(Kinds::TRUTH).then_some(Sort::Truth))
    }
}

fn is_same_leaf(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Constant(Value::Number(a)), ExprKind::Constant(Value::Number(b))) => {
            a.to_bits() == b.to_bits()
        }
        (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
        (ExprKind::Get(a), ExprKind::Get(b)) => {
            a.variable == b.variable && [a.suffix, b.suffix] == [Suffix::Own; 2]
        }
        _ => false,
    }
}

impl Lowering<'_> {
    pub fn finish(self, outputs: Vec<Formula>) -> Kernel {
        Kernel { inputs: self.inputs, outputs }.with_common_parts()
    }

    fn input(&mut self, input: Input) -> Formula {
        let is_same = |known: &Input| match (known, &input) {
            (Input::Member(a), Input::Member(b)) => a == b,
            (Input::SquareLimit(a, first), Input::SquareLimit(b, second)) => {
                first == second && is_same_leaf(a, b)
            }
            (Input::Shared(a, first), Input::Shared(b, second)) => first == second && is_same_leaf(a, b),
            _ => false,
        };
        Formula::Input(self.inputs.iter().position(is_same).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        }))
    }

    pub fn constant(&mut self, number: f64) -> Formula {
        let constant = Expr::new(Default::default(), ExprKind::Constant(Value::Number(number)));
        self.input(Input::Shared(constant, Sort::Number))
    }

    fn binding(&self, expr: &Expr) -> Option<&Binding> {
        let ExprKind::Local(local) = expr.kind else { return None };
        self.bound.iter().rfind(|(known, _)| *known == local).map(|(_, binding)| binding)
    }

    /// The expression in a form that can run by itself. In an inlined reporter a local has no place on the stack, and a
    /// call might lead back to that reporter, whose inlining would then never end.
    fn closed(&self, expr: &Expr) -> Option<Expr> {
        let has_blocks =
            tree::parts(expr).any(|part| matches!(part.kind, ExprKind::Each(_) | ExprKind::Query(_)));
        let is_open = |part: &Expr| match self.binding(part) {
            Some(binding) => has_blocks || !matches!(binding, Binding::Alias(_)),
            None => self.calls > 0 && matches!(part.kind, ExprKind::Each(_) | ExprKind::Call(_)),
        };
        (!tree::parts(expr).any(is_open)).then(|| {
            let mut closed = expr.clone();
            self.replace_aliases(&mut closed);
            closed
        })
    }

    fn replace_aliases(&self, expr: &mut Expr) {
        match self.binding(expr) {
            Some(Binding::Alias(alias)) => *expr = alias.clone(),
            _ => expr.kind.inputs_mut().iter_mut().for_each(|input| self.replace_aliases(input)),
        }
    }

    /// The expression as the asker can work it out once for all members, if it can.
    fn shared(&self, expr: &Expr) -> Option<Expr> {
        // A call that a test guards may never return.
        let is_guarded_call =
            !self.guards.is_empty() && tree::parts(expr).any(|part| matches!(part.kind, ExprKind::Call(_)));
        if is_guarded_call {
            None
        } else if self.is_run_by_members {
            is_same_for_all(expr).then(|| Some(as_asker(&self.closed(expr)?, self.planner.asker)))?
        } else {
            self.closed(expr)
        }
    }

    pub fn formula(&mut self, expr: &Expr, sort: Sort) -> Option<Formula> {
        // A part of a vector is worked out again for each item, which a query costs too much for.
        let is_item = matches!(sort, Sort::Item(_));
        if is_item && tree::parts(expr).any(|part| matches!(part.kind, ExprKind::Query(_))) {
            return None;
        } else if let Some(shared) = self.shared(expr) {
            return Some(self.input(Input::Shared(shared, sort)));
        }
        let inputs = self.inputs.len();
        self.nodes += 1;
        self.depth += 1;
        let fits = self.nodes <= MOST_NODES && self.depth <= DEEPEST;
        let lowered = fits.then(|| self.lowered(expr, sort)).flatten();
        self.depth -= 1;
        lowered.or_else(|| {
            self.inputs.truncate(inputs);
            // A bound input has no value yet when the others are loaded.
            let is_bound = |input| matches!(self.inputs[input], Input::Bound);
            let has_plain_guards = !self.guards.iter().any(|(test, _)| test.reads(&is_bound));
            let can_run_alone =
                !is_item && self.is_run_by_members && has_plain_guards && self.earlier_draws.is_none();
            let closed = self.closed(expr).filter(|_| can_run_alone)?;
            Some(self.input(Input::Scalar(closed, sort, self.guards.clone())))
        })
    }

    /// Lowers code that only those members come to for whom a test has some result.
    fn when<T>(&mut self, test: &Formula, result: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.guards.push((test.clone(), result));
        let lowered = lower(self);
        self.guards.pop();
        lowered
    }

    fn lowered(&mut self, expr: &Expr, sort: Sort) -> Option<Formula> {
        if let Some(attribute) = self.attribute(expr, sort) {
            return Some(self.input(Input::Member(attribute)));
        }
        match (&expr.kind, sort) {
            (ExprKind::Local(_), _) => match self.binding(expr)? {
                &Binding::Value(input, held) if held == sort => Some(Formula::Input(input)),
                Binding::Vector(items) if let Sort::Item(axis) = sort => Some(Formula::Input(items[axis])),
                _ => None,
            },
            (ExprKind::Call(call), _) => self.inlined(call, sort),
            (ExprKind::Asker(AskerPart::Offset(2)), Sort::Number) if self.is_run_by_members => {
                Some(self.constant(0.0))
            }
            (ExprKind::Choice(parts), _) => {
                let test = self.formula(&parts[0], Sort::Truth)?;
                let if_true = self.when(&test, true, |lowering| lowering.formula(&parts[1], sort))?;
                let if_false = self.when(&test, false, |lowering| lowering.formula(&parts[2], sort))?;
                Some(Formula::choice(test, if_true, if_false))
            }
            (ExprKind::Logic { goes_on_if, sides }, Sort::Truth) => {
                let left = self.formula(&sides[0], Sort::Truth)?;
                let right =
                    self.when(&left, *goes_on_if, |lowering| lowering.formula(&sides[1], Sort::Truth))?;
                let settled = self.constant(f64::from(!goes_on_if));
                Some(if *goes_on_if {
                    Formula::choice(left, right, settled)
                } else {
                    Formula::choice(left, settled, right)
                })
            }
            (ExprKind::Apply { reporter: Reporter::Random { one, .. }, inputs, .. }, Sort::Number) => {
                let draw = Draw { code: *one, site: expr.site, earlier: self.earlier_draws? };
                Some(self.input(Input::Draw(draw, self.shared(&inputs[0])?)))
            }
            (ExprKind::Apply { word, reporter, inputs }, _) => self.applied(word.tag, reporter, inputs, sort),
            _ => None,
        }
    }

    fn applied(
        &mut self,
        tag: Option<Tag>,
        reporter: &Reporter,
        inputs: &[Expr],
        sort: Sort,
    ) -> Option<Formula> {
        let (operator, [left, right]) = match (sort, tag, reporter, inputs) {
            (Sort::Item(axis), ..) => return self.item_of_result(tag?, inputs, axis),
            (Sort::Number, Some(tag @ (Tag::Norm | Tag::Dot | Tag::Cross)), ..) => {
                return self.number_of_vectors(tag, inputs);
            }
            (Sort::Number, _, &Reporter::Unary { one, .. }, [input]) => {
                let function = match tag {
                    Some(Tag::Abs) => Function::Abs,
                    Some(Tag::Sqrt) => Function::Sqrt,
                    _ => Function::Other(one),
                };
                return Some(Formula::Unary(function, Box::new(self.formula(input, Sort::Number)?)));
            }
            (Sort::Number, Some(Tag::Power), _, [base, exponent]) if tree::number(exponent) == Some(2.0) => {
                let base = self.formula(base, Sort::Number)?;
                return Some(match base {
                    Formula::Input(input) => Formula::Product(input, input),
                    base => Formula::Unary(Function::Square, Box::new(base)),
                });
            }
            (Sort::Number, Some(Tag::Add), _, [a, b]) => (Operator::Add, [a, b]),
            (Sort::Number, Some(Tag::Subtract), _, [a, b]) => (Operator::Subtract, [a, b]),
            (Sort::Number, Some(Tag::Multiply), _, [a, b]) => (Operator::Multiply, [a, b]),
            (Sort::Number, Some(Tag::Divide), _, [a, b]) => (Operator::Divide, [a, b]),
            (Sort::Number, Some(Tag::Min), _, [a, b]) => (Operator::Min, [a, b]),
            (Sort::Number, Some(Tag::Max), _, [a, b]) => (Operator::Max, [a, b]),
            (Sort::Number, _, &Reporter::Binary { one, .. }, [a, b]) => (Operator::Other(one), [a, b]),
            (Sort::Truth, Some(Tag::Less), _, [a, b]) | (Sort::Truth, Some(Tag::Greater), _, [b, a]) => {
                (Operator::Less, [a, b])
            }
            (Sort::Truth, Some(Tag::LessOrEqual), _, [a, b])
            | (Sort::Truth, Some(Tag::GreaterOrEqual), _, [b, a]) => (Operator::AtMost, [a, b]),
            (Sort::Truth, Some(tag @ (Tag::Equal | Tag::Unequal)), _, [a, b]) => {
                return self.equality(a, b, tag == Tag::Equal);
            }
            (Sort::Truth, Some(Tag::IsMember), _, [item, list]) => return self.is_one_of(item, list),
            (Sort::Truth, Some(Tag::Not), _, [test]) => {
                let test = self.formula(test, Sort::Truth)?;
                return Some(self.negated(test));
            }
            _ => return None,
        };
        if let Some(test) = self.test_of_distance(operator, left, right) {
            return Some(test);
        }
        Some(Formula::binary(operator, self.formula(left, Sort::Number)?, self.formula(right, Sort::Number)?))
    }

    /// A comparison of the distance with a shared bound needs no square root.
    fn test_of_distance(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Option<Formula> {
        let is_strict = match operator {
            Operator::Less => true,
            Operator::AtMost => false,
            _ => return None,
        };
        let is_distance = |side| match self.binding(side) {
            Some(&Binding::Value(input, _)) => {
                matches!(self.inputs[input], Input::Member(Attribute::Distance))
            }
            _ => self.attribute(side, Sort::Number) == Some(Attribute::Distance),
        };
        let is_first = is_distance(left);
        let bound =
            self.shared(if is_first { right } else { left }).filter(|_| is_first || is_distance(right))?;
        let limit = self.input(Input::SquareLimit(bound, is_strict != is_first));
        let square = self.input(Input::Member(Attribute::Square));
        Some(if is_first {
            Formula::binary(Operator::AtMost, square, limit)
        } else {
            Formula::binary(Operator::Less, limit, square)
        })
    }

    pub fn negated(&mut self, test: Formula) -> Formula {
        Formula::binary(Operator::Subtract, self.constant(1.0), test)
    }

    fn equality(&mut self, a: &Expr, b: &Expr, when_equal: bool) -> Option<Formula> {
        if let Some(sort) = Sort::of(a).filter(|&sort| Sort::of(b) == Some(sort)) {
            let operator = if when_equal { Operator::Equal } else { Operator::Unequal };
            return Some(Formula::binary(operator, self.formula(a, sort)?, self.formula(b, sort)?));
        }
        let with = |own, other| Some(Input::Equals(self.variable(own)?, self.shared(other)?));
        let equals = with(a, b).or_else(|| with(b, a))?;
        let equals = self.input(equals);
        Some(if when_equal { equals } else { self.negated(equals) })
    }

    /// `member?` of a short list that is written out, as a row of equalities.
    fn is_one_of(&mut self, item: &Expr, list: &Expr) -> Option<Formula> {
        let Value::List(choices) = list.constant()? else { return None };
        let mut equalities =
            choices.iter().map(|choice| Expr::new(list.span, ExprKind::Constant(choice.clone())));
        let first =
            self.equality(item, &equalities.next().filter(|_| choices.len() <= MOST_CHOICES)?, true)?;
        equalities.try_fold(first, |any, choice| {
            Some(Formula::binary(Operator::Max, any, self.equality(item, &choice, true)?))
        })
    }

    /// Whether it names the member, where the asker runs the block, or the asker, where a member does.
    pub fn names_the_other(&self, expr: &Expr) -> bool {
        match (self.binding(expr), self.is_run_by_members) {
            (Some(Binding::Alias(alias)), true) => self.is_myself(alias),
            (_, true) => self.is_myself(expr),
            (binding, false) => matches!(binding, Some(Binding::Member)),
        }
    }

    fn is_myself(&self, expr: &Expr) -> bool {
        self.planner.asker == Kind::Turtle && matches!(expr.kind, ExprKind::Asker(AskerPart::Who))
    }

    /// The variable of the member's that an expression reads.
    fn variable(&self, expr: &Expr) -> Option<Variable> {
        let ExprKind::Get(access @ Reference { variable, owners: None, .. }) = &expr.kind else {
            let is_who =
                !self.is_run_by_members && self.members == Kind::Turtle && self.names_the_other(expr);
            return is_who.then_some(Variable::Turtle(WHO));
        };
        let is_members = match access.suffix {
            Suffix::Own => self.is_run_by_members,
            Suffix::Of => !self.is_run_by_members && self.names_the_other(&access.inputs[0]),
            _ => false,
        };
        let variable = variable.as_run_by(self.members);
        let has_it = match (self.members, variable) {
            (Kind::Turtle, Variable::Turtle(_))
            | (Kind::Patch, Variable::Patch(_))
            | (Kind::Link, Variable::Link(_)) => true,
            (Kind::Turtle, Variable::Patch(_)) => self.is_run_by_members,
            (Kind::Patch, _) => variable.axis().is_some(),
            _ => false,
        };
        (is_members && has_it).then_some(variable)
    }

    fn attribute(&self, expr: &Expr, sort: Sort) -> Option<Attribute> {
        if let Some(variable) = self.variable(expr) {
            return Some(Attribute::Variable(variable, sort));
        } else if let Sort::Item(axis) = sort {
            return self.vector_attribute(expr, axis);
        } else if sort != Sort::Number || self.members == Kind::Link {
            return None;
        }
        match (&expr.kind, expr.tag(), self.is_run_by_members) {
            (ExprKind::Asker(AskerPart::Offset(axis)), _, true) if *axis < self.dimensions() => {
                Some(Attribute::Offset(*axis))
            }
            (ExprKind::Asker(AskerPart::Distance), _, true) => Some(Attribute::Distance),
            (&ExprKind::Get(Reference { variable: variable @ Variable::Link(_), .. }), _, true) => {
                Some(Attribute::OfLink(variable))
            }
            (_, Some(Tag::Stride(axis)), true) => Some(Attribute::Stride(axis)),
            // These are `dx` and `dy`, which the world keeps.
            (kind, Some(tag @ (Tag::Sine | Tag::Cosine)), _)
                if self.variable(&kind.inputs()[0]) == Some(Variable::Turtle(HEADING)) =>
            {
                Some(Attribute::Stride(usize::from(tag == Tag::Cosine)))
            }
            (kind, Some(Tag::DistanceTo), _) if self.names_the_other(&kind.inputs()[0]) => {
                Some(Attribute::Distance)
            }
            _ => None,
        }
    }

    /// A value that a local is to hold, and the inputs that have to be set for it, each with its formula.
    fn bind(&mut self, value: &Expr) -> Option<(Binding, Vec<(usize, Formula)>)> {
        let mut settings = Vec::new();
        if let Some(binding) = self.binding(value) {
            return Some((binding.clone(), settings));
        } else if let ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Asker(AskerPart::Who) =
            value.kind
        {
            return Some((Binding::Alias(value.clone()), settings));
        }
        let dimensions = self.dimensions();
        let mut hold = |sort| {
            let formula = self.formula(value, sort)?;
            // Any other input may hold an error, which must count even if nothing reads the local.
            Some(self.safe_input(&formula).unwrap_or_else(|| {
                self.inputs.push(Input::Bound);
                settings.push((self.inputs.len() - 1, formula));
                self.inputs.len() - 1
            }))
        };
        let binding = match Sort::of(value) {
            Some(sort) => Binding::Value(hold(sort)?, sort),
            None if value.value_type.kinds().meets(Kinds::VECTOR) => {
                Binding::Vector((0..dimensions).map(|axis| hold(Sort::Item(axis))).collect::<Option<_>>()?)
            }
            None => return None,
        };
        Some((binding, settings))
    }

    /// Lowers some code while locals hold values. The values cannot see each other's locals.
    fn with_locals<'e>(
        &mut self,
        values: impl Iterator<Item = (LocalId, &'e Expr)>,
        is_call: bool,
        lower: impl FnOnce(&mut Self) -> Option<Formula>,
    ) -> Option<Formula> {
        let locals: Vec<_> =
            values.map(|(local, value)| Some((local, self.bind(value)?))).collect::<Option<_>>()?;
        let outer = (self.bound.clone(), self.calls);
        if is_call {
            self.bound.clear();
            self.calls += 1;
        }
        self.bound.extend(locals.iter().map(|(local, (binding, _))| (*local, binding.clone())));
        let inner = lower(self);
        (self.bound, self.calls) = outer;
        Some(Formula::after(locals.into_iter().flat_map(|(_, (_, settings))| settings), inner?))
    }

    fn inlined(&mut self, call: &Call, sort: Sort) -> Option<Formula> {
        let procedure = &self.planner.program[call.procedure];
        // A reporter's draws branch from its caller's stream, which only a real call does.
        if procedure.draws || self.calls == self.planner.calls_to_inline {
            return None;
        }
        let inputs = (0..).map(LocalId).zip(&call.inputs);
        self.with_locals(inputs, true, |lowering| lowering.output(&procedure.body.commands, sort))
    }

    /// What some commands output, if they only make locals and test.
    fn output(&mut self, commands: &[Command], sort: Sort) -> Option<Formula> {
        let (first, rest) = commands.split_first().filter(|_| self.depth < DEEPEST)?;
        self.depth += 1;
        let formula = match &first.kind {
            CommandKind::Output(value) => self.formula(value, sort),
            CommandKind::SetLocal { local, value } => {
                self.with_locals([(*local, value)].into_iter(), false, |lowering| lowering.output(rest, sort))
            }
            CommandKind::If { test, blocks: [yes, no], .. } => {
                self.formula(test, Sort::Truth).and_then(|test| {
                    let no = if no.is_empty() { rest } else { no };
                    let if_true = self.when(&test, true, |lowering| lowering.output(yes, sort))?;
                    let if_false = self.when(&test, false, |lowering| lowering.output(no, sort))?;
                    Some(Formula::choice(test, if_true, if_false))
                })
            }
            _ => None,
        };
        self.depth -= 1;
        formula
    }

    /// Binds a local for the rest of an asked block, and gives a formula that sets it.
    pub fn make_local(&mut self, local: LocalId, value: &Expr) -> Option<Formula> {
        let (binding, settings) = self.bind(value)?;
        self.bound.push((local, binding));
        let nothing = self.constant(0.0);
        Some(Formula::after(settings.into_iter(), nothing))
    }

    /// One of the member's coordinates, or its who number.
    pub fn built_in(&mut self, variable: u16) -> Formula {
        self.input(Input::Member(Attribute::Variable(Variable::Turtle(variable), Sort::Number)))
    }
}
