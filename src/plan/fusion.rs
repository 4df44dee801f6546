//! The forms of kernel that most blocks come to, whatever their wording: a weighted sum, a test of one attribute, and a count.
//!
//! An asker often has only a handful of members. These forms run as one plain loop, which costs less to start than a
//! walk over the formula.

use super::kernel::{Attribute, Formula, Input, Kernel, Operator, Sort};

/// The numbers in these are those of shared inputs.
#[derive(Debug, PartialEq)]
pub enum Fused {
    /// Terms that are added from left to right.
    Terms(Vec<Term>),
    /// Whether a member passes where its attribute is below, at and above the bound.
    Threshold { attribute: Attribute, bound: usize, passes: [bool; 3] },
    /// Whether an input, which is a truth value or an equality, has the wanted result.
    Flag { input: usize, wanted: bool },
}

/// A sum of one whole number for each member that passes a test, and another for each that fails. Such a sum is exact, so
/// the members need not be put in order.
pub struct Tally {
    pub test: Kernel,
    pub weights: Weights,
}

#[derive(Clone, Copy)]
pub struct Weights {
    passing: f64,
    failing: f64,
}

/// Times the most agents, this is still far from the numbers that are not exact.
const HEAVIEST: f64 = 1e6;

impl Weights {
    #[inline(always)]
    pub fn sum(self, members: u32, passing: u32) -> f64 {
        // A sum that starts at zero is never minus zero.
        self.passing * f64::from(passing) + self.failing * f64::from(members - passing) + 0.0
    }

    pub fn has_minus_zero(self) -> bool {
        [self.passing, self.failing].iter().any(|weight| weight.to_bits() == (-0.0f64).to_bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub sign: f64,
    pub factor: Option<usize>,
    pub attribute: Attribute,
}

impl Kernel {
    pub fn fused(&self) -> Option<Fused> {
        let [formula] = &self.outputs[..] else { return None };
        self.flag(formula, true)
            .or_else(|| self.terms(formula).map(Fused::Terms))
            .or_else(|| self.threshold(formula))
    }

    pub fn tally(&self) -> Option<Tally> {
        let [Formula::Choice(parts)] = &self.outputs[..] else { return None };
        let weight = |formula| {
            self.constant(formula).filter(|weight| weight.abs() <= HEAVIEST && weight.fract() == 0.0)
        };
        let weights = Weights { passing: weight(&parts[1])?, failing: weight(&parts[2])? };
        Some(Tally { test: Kernel { inputs: self.inputs.clone(), outputs: vec![parts[0].clone()] }, weights })
    }

    fn flag(&self, formula: &Formula, wanted: bool) -> Option<Fused> {
        match formula {
            &Formula::Input(input) => {
                let is_flag = matches!(
                    self.inputs[input],
                    Input::Equals(..) | Input::Member(Attribute::Variable(_, Sort::Truth))
                );
                is_flag.then_some(Fused::Flag { input, wanted })
            }
            Formula::Binary(Operator::Subtract, sides) if self.constant(&sides[0]) == Some(1.0) => {
                self.flag(&sides[1], !wanted)
            }
            _ => None,
        }
    }

    /// One of two inputs as a member's number, the other as a shared one, and whether they stood in that order.
    fn attribute_and_shared(&self, [a, b]: [usize; 2]) -> Option<(Attribute, usize, bool)> {
        [(a, b, true), (b, a, false)].into_iter().find_map(|(own, shared, is_first)| {
            let is_shared = matches!(self.inputs[shared], Input::Shared(..) | Input::SquareLimit(..));
            self.number(own).filter(|_| is_shared).map(|attribute| (attribute, shared, is_first))
        })
    }

    fn number(&self, input: usize) -> Option<Attribute> {
        let Input::Member(attribute) = self.inputs[input] else { return None };
        (!matches!(attribute, Attribute::Variable(_, Sort::Truth))).then_some(attribute)
    }

    fn terms(&self, formula: &Formula) -> Option<Vec<Term>> {
        let (sign, sides) = match formula {
            Formula::Binary(Operator::Add, sides) => (1.0, sides),
            Formula::Binary(Operator::Subtract, sides) => (-1.0, sides),
            _ => return Some(vec![self.term(1.0, formula)?]),
        };
        Some([self.terms(&sides[0])?, vec![self.term(sign, &sides[1])?]].concat())
    }

    fn term(&self, sign: f64, formula: &Formula) -> Option<Term> {
        match *formula {
            Formula::Input(input) => Some(Term { sign, factor: None, attribute: self.number(input)? }),
            Formula::Product(a, b) => {
                let (attribute, factor, _) = self.attribute_and_shared([a, b])?;
                Some(Term { sign, factor: Some(factor), attribute })
            }
            _ => None,
        }
    }

    fn threshold(&self, formula: &Formula) -> Option<Fused> {
        let Formula::Binary(operator, sides) = formula else { return None };
        let [Formula::Input(a), Formula::Input(b)] = **sides else { return None };
        let (attribute, bound, is_first) = self.attribute_and_shared([a, b])?;
        let mut passes = match operator {
            Operator::Less => [true, false, false],
            Operator::AtMost => [true, true, false],
            Operator::Equal => [false, true, false],
            Operator::Unequal => [true, false, true],
            _ => return None,
        };
        if !is_first {
            passes.reverse();
        }
        Some(Fused::Threshold { attribute, bound, passes })
    }
}
