//! A block as arithmetic that can be done for several members at once.
//!
//! Every value is a number, and a truth value is 1 or 0. A value that is not finite stands for an error. It spreads to
//! all that is made from it, but not out of a branch that was not taken, so both branches may always be worked out.

use crate::program::Expr;
use crate::world::Variable;

pub struct Kernel {
    pub inputs: Vec<Input>,
    pub outputs: Vec<Formula>,
}

impl Kernel {
    /// Whether each member has to work out some part by itself.
    pub fn has_scalars(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Scalar(..)))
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
pub enum Input {
    /// It is the same for all members, so the asker works it out once.
    Shared(Expr, Sort),
    Member(Attribute),
    /// Whether a variable of the member's equals what the asker works out, which may be any value.
    Equals(Variable, Expr),
    /// Each member works it out by itself, if it passes the tests that lead there. Those read only earlier inputs.
    Scalar(Expr, Sort, Vec<Guard>),
    /// A local of an inlined reporter, which a [`Formula::Let`] sets.
    Bound,
}

/// A test, and the result that leads on.
pub type Guard = (Formula, bool);

/// Something that is stored for each member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    /// From the asker, along x (0), y (1) or z (2).
    Offset(usize),
    Distance,
    /// `dx` (0) or `dy` (1).
    Stride(usize),
    /// An item of `direction`, in a world that has a height.
    AirDirection(usize),
    Variable(Variable, Sort),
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
    Other(fn(f64, f64) -> f64),
}

#[derive(Clone, Debug)]
#[repr(u8)] // A tag of its own is quicker to test.
pub enum Formula {
    Input(usize),
    /// Of two inputs. Most formulas are sums of these, so they need no visit of their own.
    Product(usize, usize),
    Unary(fn(f64) -> f64, Box<Formula>),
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

    /// Whether it reads an input of some kind.
    pub fn reads(&self, is_sought: &dyn Fn(usize) -> bool) -> bool {
        let parts: &[Formula] = match self {
            Formula::Input(input) => return is_sought(*input),
            Formula::Product(a, b) => return is_sought(*a) || is_sought(*b),
            Formula::Unary(_, part) => std::slice::from_ref(part),
            Formula::Binary(_, parts) | Formula::Let(_, parts) => &parts[..],
            Formula::Choice(parts) => &parts[..],
            Formula::Norm(items) => items,
        };
        parts.iter().any(|part| part.reads(is_sought))
    }

    /// A formula that first sets some bound inputs.
    pub fn after(settings: impl DoubleEndedIterator<Item = (usize, Formula)>, inner: Formula) -> Formula {
        settings.rfold(inner, |inner, (input, value)| Formula::Let(input, Box::new([value, inner])))
    }

    pub fn choice(test: Formula, if_true: Formula, if_false: Formula) -> Formula {
        Formula::Choice(Box::new([test, if_true, if_false]))
    }
}
