//! Parts that a kernel's outputs have in common, which are then worked out once. The items of a vector have many.

use super::kernel::{Formula, Input, Kernel};
use std::collections::HashMap;

struct Sharing<'k> {
    inputs: &'k mut Vec<Input>,
    /// By the way that a formula prints: how often it occurs, and the input that holds it.
    seen: HashMap<String, (usize, Option<usize>)>,
}

impl Sharing<'_> {
    /// None for a formula that is as quick to work out again, or whose value depends on its place.
    fn key(&self, formula: &Formula) -> Option<String> {
        let reads_a_local = formula.reads(&|input| matches!(self.inputs[input], Input::Bound));
        (!reads_a_local && !matches!(formula, Formula::Input(_) | Formula::Product(..)))
            .then(|| format!("{formula:?}"))
    }

    fn count(&mut self, formula: &Formula) {
        let times = self.key(formula).map_or(1, |key| {
            let (times, _) = self.seen.entry(key).or_default();
            *times += 1;
            *times
        });
        if times == 1 {
            formula.parts().iter().for_each(|part| self.count(part));
        }
    }

    fn replace(&mut self, formula: &mut Formula) {
        let key = self.key(formula).filter(|key| self.seen[key].0 > 1);
        if let Some(input) = key.as_ref().and_then(|key| self.seen[key].1) {
            return *formula = Formula::Input(input);
        }
        formula.parts_mut().iter_mut().for_each(|part| self.replace(part));
        if let Some(key) = key {
            let input = self.inputs.len();
            self.inputs.push(Input::Common(std::mem::replace(formula, Formula::Input(input))));
            self.seen.entry(key).or_default().1 = Some(input);
        }
    }
}

impl Kernel {
    /// A part may be worked out where no branch leads to it, since its errors count only where it is read.
    pub(super) fn with_common_parts(mut self) -> Kernel {
        if self.outputs.len() > 1 {
            let mut sharing = Sharing { inputs: &mut self.inputs, seen: HashMap::new() };
            self.outputs.iter().for_each(|output| sharing.count(output));
            self.outputs.iter_mut().for_each(|output| sharing.replace(output));
        }
        self
    }
}
