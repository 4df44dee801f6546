//! A block as arithmetic that can be done for several members at once.
//!
//! Every value is a number, and a truth value is 1 or 0. A value that is not finite stands for an error. It spreads to
//! all that is made from it, but not out of a branch that was not taken, so both branches may always be worked out.

use crate::program::{Expr, tree};
use crate::world::{Stream, Variable};

#[derive(Clone)]
pub struct Kernel {
    pub inputs: Vec<Input>,
    pub outputs: Vec<Formula>,
}

impl Kernel {
    /// Whether each member has to work out some part by itself.
    pub fn has_scalars(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Scalar(..)))
    }

    /// Whether an output or a guard reads an input. Inlining leaves some that nothing does.
    pub fn reads(&self, input: usize) -> bool {
        let of_inputs = self.inputs.iter().flat_map(|each| match each {
            Input::Scalar(.., guards) => guards.iter().map(|(test, _)| test).collect(),
            Input::Common(formula) => vec![formula],
            _ => Vec::new(),
        });
        self.outputs.iter().chain(of_inputs).any(|formula| formula.reads(&|read| read == input))
    }

    /// The value of a formula that is written out as a number.
    pub(super) fn constant(&self, formula: &Formula) -> Option<f64> {
        let of = |input: usize| match &self.inputs[input] {
            Input::Shared(expr, Sort::Number) => tree::number(expr),
            _ => None,
        };
        match *formula {
            Formula::Input(input) => of(input),
            Formula::Product(a, b) => Some(of(a)? * of(b)?),
            _ => None,
        }
    }
}

/// What an expression must give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Number,
    Truth,
    /// A vector with an item for each dimension of the world, of which this one is meant.
    Item(usize),
}

/// A leaf of the formulas.
#[derive(Clone)]
pub enum Input {
    /// It is the same for all members, so the asker works it out once.
    Shared(Expr, Sort),
    /// The greatest square of a distance that is below a shared bound, or with `true` at most that bound.
    SquareLimit(Expr, bool),
    Member(Attribute),
    /// Whether a variable of the member's equals what the asker works out, which may be any value.
    Equals(Variable, Expr),
    /// Each member works it out by itself, if it passes the tests that lead there. Those read only earlier inputs.
    Scalar(Expr, Sort, Vec<Guard>),
    /// A random number from the stream of a member that has been asked, below a limit that all share.
    Draw(Draw, Expr),
    /// A part of several outputs, which reads only earlier inputs.
    Common(Formula),
    /// A local of an inlined reporter, which a [`Formula::Let`] sets.
    Bound,
}

#[derive(Clone, Copy)]
pub struct Draw {
    pub code: fn(Stream, f64) -> f64,
    pub site: u32,
    /// The commands before it that move the stream on.
    pub earlier: u32,
}

/// A test, and the result that leads on.
pub type Guard = (Formula, bool);

/// Something that is stored for each member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    /// From the asker, along x (0), y (1) or z (2).
    Offset(usize),
    Distance,
    /// The square of the distance.
    Square,
    /// `dx` (0) or `dy` (1).
    Stride(usize),
    /// An item of `direction`, in a world that has a height.
    AirDirection(usize),
    Variable(Variable, Sort),
    /// A number of the link that has led to a turtle.
    OfLink(Variable),
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Leaves the first as it is if the second is 0.
    DivideUnlessZero,
    /// The factor by which `limit` takes a length down to a most.
    Shortening,
    Less,
    AtMost,
    Equal,
    Unequal,
    Min,
    Max,
    Other(fn(f64, f64) -> f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Abs,
    Sqrt,
    Square,
    Other(fn(f64) -> f64),
}

#[derive(Clone, Debug)]
#[repr(u8)] // A tag of its own is quicker to test.
pub enum Formula {
    Input(usize),
    /// Of two inputs. Most formulas are sums of these, so they need no visit of their own.
    Product(usize, usize),
    Unary(Function, Box<Formula>),
    Binary(Operator, Box<[Formula; 2]>),
    /// The test, and the values for true and for false.
    Choice(Box<[Formula; 3]>),
    /// The length of a vector, given its items.
    Norm(Vec<Formula>),
    /// The value of a bound input, and the formula that may read it.
    Let(usize, Box<[Formula; 2]>),
}

impl Formula {
    pub fn binary(operator: Operator, left: Formula, right: Formula) -> Formula {
        match (operator, &left, &right) {
            (Operator::Multiply, &Formula::Input(a), &Formula::Input(b)) => Formula::Product(a, b),
            _ => Formula::Binary(operator, Box::new([left, right])),
        }
    }

    pub fn parts(&self) -> &[Formula] {
        match self {
            Formula::Input(_) | Formula::Product(..) => &[],
            Formula::Unary(_, part) => std::slice::from_ref(part),
            Formula::Binary(_, parts) | Formula::Let(_, parts) => &parts[..],
            Formula::Choice(parts) => &parts[..],
            Formula::Norm(items) => items,
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Formula] {
        match self {
            Formula::Input(_) | Formula::Product(..) => &mut [],
            Formula::Unary(_, part) => std::slice::from_mut(part),
            Formula::Binary(_, parts) | Formula::Let(_, parts) => &mut parts[..],
            Formula::Choice(parts) => &mut parts[..],
            Formula::Norm(items) => items,
        }
    }

    /// Whether it reads or sets an input of some kind.
    pub fn reads(&self, is_sought: &dyn Fn(usize) -> bool) -> bool {
        match *self {
            Formula::Input(input) | Formula::Let(input, _) if is_sought(input) => true,
            Formula::Product(a, b) => is_sought(a) || is_sought(b),
            _ => self.parts().iter().any(|part| part.reads(is_sought)),
        }
    }

    /// A formula that first sets some bound inputs.
    pub fn after(settings: impl DoubleEndedIterator<Item = (usize, Formula)>, inner: Formula) -> Formula {
        settings.rfold(inner, |inner, (input, value)| Formula::Let(input, Box::new([value, inner])))
    }

    pub fn choice(test: Formula, if_true: Formula, if_false: Formula) -> Formula {
        Formula::Choice(Box::new([test, if_true, if_false]))
    }
}
