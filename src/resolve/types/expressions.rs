//! The type of each kind of expression, given the types of its parts.

use super::{Holder, Inference};
use crate::program::{AskerPart, Expr, ExprKind, Kinds, Query, Reference, ValueType};
use crate::words::blocks::Over;
use crate::words::families::{Suffix, Verb};
use crate::words::{Reports, Tag, Type, Word};
use crate::world::variables::WHO;
use crate::world::{EVERY_BREED, Edges, Set, Variable};

/// The type of a sum or a mean. Only a figure that is surely made from amounts counts as a summary.
fn summary(values: ValueType) -> ValueType {
    let kinds = values.kinds();
    (kinds.implies(Kinds::AMOUNTS, Kinds::SUMMARY)
        | kinds.implies(Kinds::TURTLE | Kinds::NOBODY, Kinds::NUMBER))
    .into()
}

/// The type of the result of arithmetic, given that of the numbers which it could give.
fn arithmetic(mut inputs: impl Iterator<Item = ValueType> + Clone, numbers: ValueType) -> ValueType {
    let may_be_number = inputs.clone().all(|input| input.kinds().meets(Kinds::NUMBERS));
    if inputs.clone().any(ValueType::is_likely_vector) {
        ValueType::from(Kinds::VECTOR) | if may_be_number { numbers } else { ValueType::default() }
    } else if inputs.any(ValueType::may_be_vector) {
        numbers | Kinds::LIKELY_NUMBER.into()
    } else {
        numbers
    }
}

/// The type of a sum or a mean of numbers or vectors. That of no members is 0.
fn total(values: ValueType) -> ValueType {
    arithmetic([values].into_iter(), summary(values))
        | ValueType::from(if values.is_likely_vector() { Kinds::UNSET } else { Kinds::NONE })
}

/// The type of the least or the greatest of some values. That of turtles is a turtle.
fn extreme(values: ValueType) -> ValueType {
    let turtles = values.without(values.kinds().without(Kinds::TURTLE | Kinds::NOBODY));
    turtles | values.kinds().implies(Kinds::AMOUNTS, Kinds::SUMMARY).into()
}

/// The type of some of the items of a list or a string.
fn part(sequence: ValueType) -> ValueType {
    let text = ValueType::from(sequence.kinds().implies(Kinds::TEXT, Kinds::TEXT));
    if sequence.kinds().meets(Kinds::LISTS) {
        text | sequence.without(Kinds::TEXT).any_item().listed()
    } else {
        text
    }
}

fn result(word: &Word, inputs: &[Expr], has_air: bool) -> ValueType {
    let input_of = |kinds: &[Type]| {
        word.inputs.iter().zip(inputs).find(|pair| kinds.contains(&pair.0.kind)).map(|pair| pair.1)
    };
    let type_of = |kinds: &[Type]| input_of(kinds).map(|input| input.value_type).unwrap_or_default();
    let sequence = || type_of(&[Type::List, Type::Sequence]);
    let all = || inputs.iter().map(|input| input.value_type);
    let place = || input_of(&[Type::Number]).filter(|_| word.tag == Some(Tag::Item))?.constant()?.as_number();
    match word.reports {
        Reports::Unstated => ValueType::ANY,
        Reports::Number => Kinds::NUMBER.into(),
        Reports::Arithmetic => arithmetic(all(), Kinds::NUMBER.into()),
        Reports::Vector => (Kinds::VECTOR
            | all().next().unwrap_or_default().kinds().implies(Kinds::NUMBERS, Kinds::UNSET))
        .into(),
        Reports::CrossProduct if has_air => (Kinds::VECTOR | Kinds::NUMBER).into(),
        Reports::CrossProduct => Kinds::LIKELY_NUMBER.into(),
        Reports::Truth => Kinds::TRUTH.into(),
        Reports::Text => Kinds::TEXT.into(),
        Reports::Nobody => Kinds::NOBODY.into(),
        Reports::Turtle => (Kinds::TURTLE | Kinds::NOBODY).into(),
        Reports::Patch => (Kinds::PATCH | Kinds::NOBODY).into(),
        Reports::Numbers => ValueType::from(Kinds::NUMBER).listed(),
        Reports::Turtles => ValueType::turtle(EVERY_BREED).listed(),
        Reports::AnyList => ValueType::ANY.listed(),
        Reports::FirstItem => sequence().first_item(),
        Reports::LastItem => sequence().last_item(),
        Reports::AnyItem => match place() {
            Some(1.0) => sequence().first_item(),
            Some(2.0) => sequence().last_item(),
            _ => sequence().any_item(),
        },
        Reports::Part => part(sequence()),
        Reports::Extended => part(sequence()) | type_of(&[Type::Any]).listed(),
        Reports::ListOfInputs => ValueType::union(all()).listed(),
        Reports::EntryValue => sequence().any_item().last_item(),
        Reports::WithEntry => part(sequence()) | ValueType::union(all().take(2)).listed().listed(),
        Reports::Sentence => {
            let spliced =
                |input: ValueType| input.without(Kinds::LISTS) | input.without(Kinds::TEXT).any_item();
            ValueType::union(all().map(spliced)).listed()
        }
        // Numbers that are written out may be who numbers.
        Reports::Total if inputs[0].constant().is_some() => {
            arithmetic([sequence().any_item()].into_iter(), Kinds::NUMBER.into())
        }
        Reports::Total => total(sequence().any_item()),
        Reports::Summary | Reports::Extreme if inputs[0].constant().is_some() => Kinds::NUMBER.into(),
        Reports::Summary => summary(sequence().any_item()),
        Reports::Extreme => extreme(sequence().any_item()),
    }
}

impl Inference<'_> {
    pub(super) fn expr(&mut self, expr: &mut Expr) -> ValueType {
        if !matches!(expr.kind, ExprKind::Each(_)) {
            expr.kind.inputs_mut().iter_mut().for_each(|input| _ = self.expr(input));
        }
        expr.value_type = match &mut expr.kind {
            ExprKind::Constant(_) => expr.value_type,
            ExprKind::Local(local) => {
                self.locals.get(local.index()).copied().map_or(ValueType::ANY, |holder| self.read(holder))
            }
            ExprKind::Get(access) => self.variable(access),
            ExprKind::Guard(guard) => guard.value.value_type,
            ExprKind::Apply { word, inputs, .. } => result(word, inputs, self.schema.topology.has_air()),
            ExprKind::Logic { .. } => Kinds::TRUTH.into(),
            ExprKind::Choice(parts) => parts[1].value_type | parts[2].value_type,
            ExprKind::Each(each) => {
                let items = self.expr(&mut each.parts[0]).any_item();
                self.bind(each.item, expr.span, items);
                let values = self.expr(&mut each.parts[1]);
                match each.over {
                    Over::Map => values.listed(),
                    Over::Filter | Over::SortBy => items.listed(),
                    Over::PickBy => items,
                }
            }
            ExprKind::Asker(AskerPart::Who) => (Kinds::TURTLE | Kinds::NOBODY).into(),
            ExprKind::Asker(AskerPart::Offset(_) | AskerPart::Distance) => Kinds::NUMBER.into(),
            ExprKind::Asker(AskerPart::Vector) => Kinds::VECTOR.into(),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Query(query) => self.query(query),
        };
        expr.value_type
    }

    fn variable(&mut self, access: &Reference) -> ValueType {
        let edges = self.schema.topology.edges();
        let may_be_off_the_patches = match access.suffix {
            Suffix::Own => edges.contains(&Edges::Open),
            Suffix::Of => false,
            Suffix::At | Suffix::Towards => edges != [Edges::Wrap; 2],
        };
        match access.variable {
            Variable::Turtle(WHO) => ValueType::turtle(EVERY_BREED),
            variable if variable.holds_truth() => Kinds::TRUTH.into(),
            variable if variable.is_built_in() => Kinds::NUMBER.into(),
            // The labels are left.
            variable if !variable.is_declared() => ValueType::ANY,
            // Where there is no patch, a read gives 0.
            variable @ Variable::Patch(_) if may_be_off_the_patches => {
                self.read(Holder::Variable(variable)) | Kinds::UNSET.into()
            }
            variable => self.read(Holder::Variable(variable)),
        }
    }

    /// The inputs of its place have their types already.
    pub(super) fn query(&mut self, query: &mut Query) -> ValueType {
        query.test.iter_mut().for_each(|test| _ = self.expr(test));
        let values = query.value.as_mut().map(|value| self.expr(value)).unwrap_or_default();
        let (member, breed) = match query.name.set {
            Set::Turtles(breed) => (ValueType::turtle(breed), breed),
            Set::Patches => (Kinds::PATCH.into(), EVERY_BREED),
            Set::Links(_) => (Kinds::LINK.into(), EVERY_BREED),
        };
        match query.name.verb {
            Verb::Ask => ValueType::default(),
            Verb::Count => Kinds::NUMBER.into(),
            Verb::OneOf | Verb::MinOne | Verb::MaxOne => member | Kinds::NOBODY.into(),
            Verb::ListOf => member.listed(),
            Verb::Values => values.listed(),
            Verb::Sum | Verb::Average => total(values),
            Verb::Median | Verb::Deviation | Verb::Variance => summary(values),
            Verb::Min | Verb::Max => extreme(values),
            Verb::WhoMin | Verb::WhoMax => extreme(values).ranked(breed),
        }
    }
}
