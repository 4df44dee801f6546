//! What each word reports, as far as the resolver needs to know to infer types.

use super::{Code, Form, Reporter};

/// "The sequence" is the word's input that takes a list or a string, and "the item" is the one that takes any value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reports {
    /// The word is a command, or the resolver makes a node of its own for it.
    Unstated,
    Number,
    Truth,
    Text,
    Nobody,
    /// A turtle or `nobody`.
    Turtle,
    /// A patch or `nobody`.
    Patch,
    /// A number if all inputs are numbers, and otherwise a vector.
    Arithmetic,
    /// A list of numbers, or the 0 that was given in place of one.
    Vector,
    /// A vector, or in two dimensions a number.
    CrossProduct,
    Numbers,
    Turtles,
    AnyList,
    FirstItem,
    LastItem,
    AnyItem,
    /// Some items of the sequence, in any order.
    Part,
    /// The items of the sequence, if there is one, and the item.
    Extended,
    ListOfInputs,
    /// The value of one of a dictionary's entries.
    EntryValue,
    /// The entries of a dictionary, and a pair of the first two inputs.
    WithEntry,
    /// A list of the inputs, in which each list is replaced by its items.
    Sentence,
    /// A figure that describes the numbers of a list, such as their mean.
    Summary,
    /// The same for one that can also be made of vectors.
    Total,
    /// The least or the greatest number of a list.
    Extreme,
}

impl Reports {
    /// A word whose code takes and gives whole values states its result itself.
    pub(super) const fn implied_by(code: &Code) -> Reports {
        match code {
            Code::Number(_)
            | Code::Form(
                Form::PatchColor | Form::OffsetX | Form::OffsetY | Form::OffsetZ | Form::OffsetLength,
            ) => Reports::Number,
            Code::Truth(_) | Code::Reporter(Reporter::Compare { .. }) => Reports::Truth,
            Code::Reporter(Reporter::Patch(_)) => Reports::Patch,
            Code::Reporter(Reporter::Pure { .. } | Reporter::Global(_) | Reporter::Personal(_)) => {
                Reports::Unstated
            }
            Code::Reporter(_) => Reports::Number,
            Code::Action(_) | Code::Form(_) => Reports::Unstated,
        }
    }

    /// Whether arithmetic can be done with the result.
    pub fn may_be_number(self) -> bool {
        use Reports::*;
        matches!(
            self,
            Number
                | Arithmetic
                | Vector
                | CrossProduct
                | Summary
                | Total
                | Extreme
                | FirstItem
                | LastItem
                | AnyItem
                | EntryValue
        )
    }
}

#[test]
fn every_reporter_states_what_it_reports() {
    let is_unstated =
        |word: &&super::Word| matches!(word.code, Code::Reporter(_)) && word.reports == Reports::Unstated;
    assert_eq!(super::all().filter(is_unstated).map(super::Word::name).collect::<Vec<_>>(), [""; 0]);
}
