//! The two forms of kernel that most blocks come to, whatever their wording: a weighted sum, and a test of one attribute.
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
    /// A test that is the kernel's only input.
    Flag,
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
        if let Formula::Input(input) = *formula
            && let Input::Equals(..) | Input::Member(Attribute::Variable(_, Sort::Truth)) = self.inputs[input]
        {
            return Some(Fused::Flag);
        }
        self.terms(formula).map(Fused::Terms).or_else(|| self.threshold(formula))
    }

    /// One of two inputs as a member's number, the other as a shared one, and whether they stood in that order.
    fn attribute_and_shared(&self, [a, b]: [usize; 2]) -> Option<(Attribute, usize, bool)> {
        [(a, b, true), (b, a, false)].into_iter().find_map(|(own, shared, is_first)| {
            let is_shared = matches!(self.inputs[shared], Input::Shared(..));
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
