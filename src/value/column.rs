//! A value for each of many agents: what an expression gives a group, and how a variable is stored.

use super::{List, Selection, SmallVector, Value, Vectors};
pub use crate::maths::Numbers;
use crate::maths::{concat, copy, map, map_refs};
use std::borrow::Cow;

/// A column does not always know its length, so the methods that may need it are told.
#[derive(Clone, Debug, Default)]
#[repr(u64)] // A tag of its own is quicker to test than one folded into a vector's capacity.
pub enum Column {
    /// A local that no row has made yet. It takes the form of whatever is first stored in it.
    #[default]
    Unset,
    /// The same value in every row.
    One(Value),
    Numbers(Vec<f64>),
    Bools(Vec<bool>),
    /// Lists of two numbers, such as `who-min-of` reports, without an allocation for each.
    Pairs(Vec<[f64; 2]>),
    /// Lists of two or three numbers, and perhaps some numbers, in the same way.
    Vectors(Vec<SmallVector>),
    Values(Vec<Value>),
}

/// A column that is known to hold numbers.
#[derive(Clone)]
pub enum NumberColumn {
    Same(f64),
    Each(Vec<f64>),
}

impl NumberColumn {
    #[inline]
    pub fn view(&self) -> Numbers<'_> {
        match self {
            NumberColumn::Same(number) => Numbers::Same(*number),
            NumberColumn::Each(numbers) => Numbers::Each(numbers),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        self.view().get(row)
    }

    /// The number that all rows have, if they have the same.
    pub fn only_value(&self) -> Option<f64> {
        match self {
            NumberColumn::Same(number) => Some(*number),
            NumberColumn::Each(numbers) => {
                numbers.first().copied().filter(|first| numbers.iter().all(|number| number == first))
            }
        }
    }
}

impl From<NumberColumn> for Column {
    fn from(numbers: NumberColumn) -> Column {
        match numbers {
            NumberColumn::Same(number) => Column::One(number.into()),
            NumberColumn::Each(numbers) => Column::Numbers(numbers),
        }
    }
}

impl<'a> Numbers<'a> {
    #[inline]
    pub fn get(self, row: usize) -> f64 {
        match self {
            Numbers::Same(number) => number,
            Numbers::Each(numbers) => numbers[row],
        }
    }

    #[inline]
    pub fn part(self, rows: Selection) -> Option<Numbers<'a>> {
        match (self, rows) {
            (Numbers::Same(_), _) => Some(self),
            (Numbers::Each(numbers), Selection::Run(start, end)) => {
                Some(Numbers::Each(&numbers[start as usize..end as usize]))
            }
            _ => None,
        }
    }

    pub fn to_vec(self, len: usize) -> Vec<f64> {
        match self {
            Numbers::Same(number) => vec![number; len],
            Numbers::Each(numbers) => copy(numbers),
        }
    }

    pub fn spread(self, len: usize) -> Cow<'a, [f64]> {
        match self {
            Numbers::Same(number) => Cow::Owned(vec![number; len]),
            Numbers::Each(numbers) => Cow::Borrowed(numbers),
        }
    }
}

impl Column {
    pub const ZERO: Column = Column::One(Value::ZERO);

    /// What a copy takes. Lists and strings are shared, and not counted.
    pub fn bytes(&self) -> usize {
        size_of::<Column>()
            + match self {
                Column::Unset | Column::One(_) => 0,
                Column::Numbers(numbers) => size_of_val(&numbers[..]),
                Column::Bools(truths) => truths.len(),
                Column::Pairs(pairs) => size_of_val(&pairs[..]),
                Column::Vectors(vectors) => size_of_val(&vectors[..]),
                Column::Values(values) => size_of_val(&values[..]),
            }
    }

    /// The narrowest column that holds these values.
    pub fn of(values: Vec<Value>) -> Column {
        if values.iter().all(|value| matches!(value, Value::Number(_))) {
            Column::Numbers(values.iter().filter_map(Value::as_number).collect())
        } else if values.iter().all(|value| matches!(value, Value::Bool(_))) {
            Column::Bools(values.iter().filter_map(Value::as_bool).collect())
        } else {
            Column::Values(values)
        }
    }

    /// The same for small vectors.
    pub fn of_vectors(vectors: Vec<SmallVector>) -> Column {
        if vectors.iter().all(|vector| vector.is_number()) {
            Column::Numbers(map_refs(&vectors, |vector| vector.items[0]))
        } else {
            Column::Vectors(vectors)
        }
    }

    /// The narrowest column that holds the same values.
    pub fn narrowed(self) -> Column {
        match self {
            Column::Values(values) => Column::of(values),
            Column::Vectors(vectors) => Column::of_vectors(vectors),
            narrow => narrow,
        }
    }

    /// A row's value, if it is a number or a list of two or three.
    #[inline(always)]
    pub fn vector(&self, row: usize) -> Option<SmallVector> {
        match self {
            Column::Vectors(vectors) => vectors.get(row).copied(),
            Column::Pairs(pairs) => pairs.get(row).copied().map(SmallVector::from),
            _ => self.vector_in_other_form(row),
        }
    }

    #[inline(never)]
    fn vector_in_other_form(&self, row: usize) -> Option<SmallVector> {
        match self {
            Column::One(_) | Column::Values(_) => SmallVector::of(self.stored(row as u32)?),
            _ => self.number(row).map(SmallVector::from),
        }
    }

    /// All rows, if each is such a value.
    pub fn vectors(&self) -> Option<Vectors<'_>> {
        Some(match self {
            Column::Unset | Column::One(_) => Vectors::Same(self.vector(0)?),
            Column::Numbers(numbers) => Vectors::Numbers(numbers),
            Column::Bools(_) => return None,
            Column::Pairs(pairs) => Vectors::Each(map(pairs, SmallVector::from).into()),
            Column::Vectors(vectors) => Vectors::Each(vectors.into()),
            Column::Values(values) => {
                Vectors::Each(values.iter().map(SmallVector::of).collect::<Option<_>>()?)
            }
        })
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Value {
        match self {
            Column::One(Value::Number(number)) => Value::Number(*number),
            Column::Numbers(numbers) => Value::Number(numbers[row]),
            Column::One(Value::Bool(truth)) => Value::Bool(*truth),
            Column::Bools(truths) => Value::Bool(truths[row]),
            _ => self.get_rare(row),
        }
    }

    /// A row's value where it lies, if the column holds whole values.
    #[inline(always)]
    pub fn stored(&self, row: u32) -> Option<&Value> {
        match self {
            Column::Values(values) => values.get(row as usize),
            Column::One(value) => Some(value),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn number(&self, row: usize) -> Option<f64> {
        if let Column::Unset = self { Some(0.0) } else { self.stored_number(row) }
    }

    /// The same for a variable, which is never unset. With so few forms the test is no jump through a table.
    #[inline(always)]
    pub fn stored_number(&self, row: usize) -> Option<f64> {
        match self {
            Column::Numbers(numbers) => numbers.get(row).copied(),
            Column::One(value) => value.as_number(),
            other => {
                std::hint::cold_path();
                match other {
                    Column::Values(values) => values.get(row)?.as_number(),
                    Column::Vectors(vectors) => vectors.get(row)?.as_number(),
                    _ => None,
                }
            }
        }
    }

    #[inline(always)]
    pub fn truth(&self, row: usize) -> Option<bool> {
        match self {
            Column::Bools(truths) => truths.get(row).copied(),
            Column::One(value) => value.as_bool(),
            Column::Values(values) => values.get(row)?.as_bool(),
            _ => None,
        }
    }

    #[inline]
    pub fn pair(&self, row: usize) -> Option<[f64; 2]> {
        match self {
            Column::Pairs(pairs) => pairs.get(row).copied(),
            Column::Vectors(vectors) => vectors.get(row)?.as_pair(),
            Column::One(value) => value.as_pair(),
            Column::Values(values) => values.get(row)?.as_pair(),
            Column::Unset | Column::Numbers(_) | Column::Bools(_) => None,
        }
    }

    /// The numbers of `len` rows, or else the first row that holds something else, with its value.
    pub fn into_numbers(self, len: usize) -> Result<NumberColumn, (usize, Value)> {
        match self {
            Column::Numbers(numbers) => Ok(NumberColumn::Each(numbers)),
            Column::One(Value::Number(number)) => Ok(NumberColumn::Same(number)),
            _ => self.all_as(len, Column::number).map(NumberColumn::Each),
        }
    }

    /// As [`Column::into_numbers`], for truth values.
    pub fn into_truths(self, len: usize) -> Result<Vec<bool>, (usize, Value)> {
        match self {
            Column::Bools(truths) => Ok(truths),
            Column::One(Value::Bool(truth)) => Ok(vec![truth; len]),
            _ => self.all_as(len, Column::truth),
        }
    }

    fn all_as<T>(&self, len: usize, read: fn(&Column, usize) -> Option<T>) -> Result<Vec<T>, (usize, Value)> {
        (0..len).map(|row| read(self, row).ok_or_else(|| (row, self.get(row)))).collect()
    }

    fn get_rare(&self, row: usize) -> Value {
        match self {
            Column::Unset => Value::ZERO,
            Column::One(value) => value.clone(),
            Column::Pairs(pairs) => Value::List(List::pair(pairs[row])),
            Column::Vectors(vectors) => vectors[row].to_value(),
            Column::Values(values) => values[row].clone(),
            Column::Numbers(_) | Column::Bools(_) => self.get(row),
        }
    }

    #[inline]
    pub fn numbers(&self) -> Option<Numbers<'_>> {
        match self {
            Column::One(Value::Number(number)) => Some(Numbers::Same(*number)),
            Column::Numbers(numbers) => Some(Numbers::Each(numbers)),
            _ => None,
        }
    }

    pub fn gather(&self, rows: Selection) -> Column {
        match self {
            Column::Unset | Column::One(_) => self.clone(),
            Column::Numbers(numbers) => Column::Numbers(rows.gather(numbers)),
            Column::Bools(truths) => Column::Bools(rows.gather(truths)),
            Column::Pairs(pairs) => Column::Pairs(rows.gather(pairs)),
            Column::Vectors(vectors) => Column::of_vectors(rows.gather(vectors)),
            Column::Values(values) => Column::of(rows.gather(values)),
        }
    }

    /// Like [`Column::gather`], but one row comes as a single value.
    pub fn pick(&self, rows: Selection) -> Column {
        match self {
            Column::Unset => Column::Unset,
            _ if rows.len() == 1 => Column::One(self.get(rows.get(0) as usize)),
            _ => self.gather(rows),
        }
    }

    /// One column from pieces, each given with its length.
    pub fn joined(pieces: Vec<(usize, Column)>) -> Column {
        if pieces.len() > 1 {
            let numbers = pieces.iter().map(|(_, piece)| match piece {
                Column::Numbers(numbers) => Some(&numbers[..]),
                _ => None,
            });
            let truths = pieces.iter().map(|(_, piece)| match piece {
                Column::Bools(truths) => Some(&truths[..]),
                _ => None,
            });
            let vectors = pieces.iter().map(|(_, piece)| match piece {
                Column::Vectors(vectors) => Some(&vectors[..]),
                _ => None,
            });
            if let Some(parts) = numbers.collect::<Option<Vec<_>>>() {
                return Column::Numbers(concat(&parts));
            } else if let Some(parts) = truths.collect::<Option<Vec<_>>>() {
                return Column::Bools(concat(&parts));
            } else if let Some(parts) = vectors.collect::<Option<Vec<_>>>() {
                return Column::Vectors(concat(&parts));
            }
        }
        let (mut whole, mut len) = (Column::Unset, 0);
        for (count, piece) in pieces {
            whole.append(len, count, piece);
            len += count;
        }
        whole
    }

    /// Stores one value in a column of `len` rows.
    #[inline(always)]
    pub fn set(&mut self, len: usize, row: u32, value: Value) {
        match (&mut *self, value) {
            (_, Value::Number(number)) => self.set_number(len, row, number),
            (_, Value::Bool(truth)) => self.set_truth(len, row, truth),
            (_, value) => self.set_in_new_form(len, row, value),
        }
    }

    #[inline(always)]
    pub fn set_number(&mut self, len: usize, row: u32, number: f64) {
        match self {
            Column::Numbers(numbers) => numbers[row as usize] = number,
            Column::One(Value::Number(only)) if len == 1 || *only == number => *only = number,
            _ => self.set_in_new_form(len, row, number.into()),
        }
    }

    #[inline(always)]
    pub fn set_truth(&mut self, len: usize, row: u32, truth: bool) {
        match self {
            Column::Bools(truths) => truths[row as usize] = truth,
            Column::One(Value::Bool(only)) if *only == truth => {}
            Column::Values(values) => values[row as usize] = Value::Bool(truth),
            _ => self.set_in_new_form(len, row, truth.into()),
        }
    }

    #[inline(always)]
    pub fn set_vector(&mut self, len: usize, row: u32, vector: SmallVector) {
        match self {
            Column::Vectors(vectors) => vectors[row as usize] = vector,
            Column::Pairs(pairs) if let Some(pair) = vector.as_pair() => pairs[row as usize] = pair,
            _ => self.scatter(len, Selection::one(row), Column::of_vectors(vec![vector])),
        }
    }

    /// Takes the form of small vectors if its `len` rows hold nothing else, and tells whether it has that form.
    pub fn narrow_to_vectors(&mut self, len: usize) -> bool {
        let Some(vectors) = self.vectors() else { return false };
        *self = Column::Vectors((0..len).map(|row| vectors.get(row)).collect());
        true
    }

    /// Takes the form of truth values or of pairs if it holds nothing else.
    #[inline]
    pub fn narrow(&mut self) {
        match self {
            Column::Values(values) if let Some(truths) = values.iter().map(Value::as_bool).collect() => {
                *self = Column::Bools(truths)
            }
            Column::Vectors(vectors) if vectors.iter().all(|vector| vector.len() == 2) => {
                *self = Column::Pairs(map_refs(vectors, |vector| [vector.items[0], vector.items[1]]))
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn set_in_new_form(&mut self, len: usize, row: u32, value: Value) {
        match self {
            Column::Values(values) => values[row as usize] = value,
            _ => self.scatter(len, Selection::one(row), Column::One(value)),
        }
    }

    /// Stores `values` in the given rows, all different, of a column of `len` rows.
    pub fn scatter(&mut self, len: usize, rows: Selection, values: Column) {
        if rows.is_empty() {
            return;
        } else if rows.len() == len && matches!(rows, Selection::Run(..)) {
            *self = values;
            return;
        }
        match (&mut *self, &values) {
            (_, Column::Unset) => {}
            (Column::Numbers(into), Column::Numbers(from)) => rows.scatter(from, into),
            (Column::Numbers(into), Column::One(Value::Number(from))) => rows.fill(*from, into),
            (Column::Bools(into), Column::Bools(from)) => rows.scatter(from, into),
            (Column::Bools(into), Column::One(Value::Bool(from))) => rows.fill(*from, into),
            (Column::Pairs(into), Column::Pairs(from)) => rows.scatter(from, into),
            (Column::Vectors(into), Column::Vectors(from)) => rows.scatter(from, into),
            (Column::Vectors(into), _) if let Some(from) = values.vectors() => {
                rows.iter().enumerate().for_each(|(index, row)| into[row as usize] = from.get(index));
            }
            (Column::Values(into), _) => {
                rows.iter().enumerate().for_each(|(from, row)| into[row as usize] = values.get(from));
            }
            (Column::One(old), Column::One(new)) if old == new => {}
            (Column::Unset, Column::One(_)) => *self = values,
            _ => {
                self.widen(len, &values);
                self.scatter(len, rows, values);
            }
        }
    }

    /// Takes the next wider form on the way to one that can hold `values`.
    #[cold]
    fn widen(&mut self, len: usize, values: &Column) {
        let may_be_vectors = matches!((&*self, values), (_, Column::Vectors(_)) | (Column::Pairs(_), _));
        if may_be_vectors && values.vectors().is_some() && self.narrow_to_vectors(len) {
            return;
        }
        *self = match (&*self, values) {
            (Column::Unset, Column::Pairs(_)) => Column::Pairs(vec![[0.0; 2]; len]),
            (Column::Unset, _) => Column::One(values.get(0)),
            (Column::One(Value::Number(number)), _) => Column::Numbers(vec![*number; len]),
            (Column::One(Value::Bool(truth)), _) => Column::Bools(vec![*truth; len]),
            _ => Column::Values((0..len).map(|row| self.get(row)).collect()),
        };
    }

    /// Adds a copy of a row.
    #[inline(always)]
    pub fn duplicate(&mut self, row: usize) {
        match self {
            Column::Unset | Column::One(_) => {}
            Column::Numbers(numbers) => numbers.push(numbers[row]),
            Column::Bools(truths) => truths.push(truths[row]),
            Column::Pairs(pairs) => pairs.push(pairs[row]),
            Column::Vectors(vectors) => vectors.push(vectors[row]),
            Column::Values(values) => values.push(values[row].clone()),
        }
    }

    /// Keeps only some ascending rows.
    pub fn retain(&mut self, rows: Selection) {
        match self {
            Column::Numbers(numbers) => rows.retain(numbers),
            Column::Bools(truths) => rows.retain(truths),
            _ => *self = self.gather(rows),
        }
    }

    /// Adds `count` rows to a column of `len` rows.
    pub fn append(&mut self, len: usize, count: usize, values: Column) {
        match (&mut *self, &values) {
            _ if len == 0 => return *self = values,
            (Column::Numbers(into), Column::Numbers(from)) => return into.extend_from_slice(from),
            (Column::Bools(into), Column::Bools(from)) => return into.extend_from_slice(from),
            (Column::Numbers(into), _) => into.resize(len + count, 0.0),
            (Column::Bools(into), _) => into.resize(len + count, false),
            (Column::Pairs(into), _) => into.resize(len + count, [0.0; 2]),
            (Column::Vectors(into), _) => into.resize(len + count, SmallVector::ZERO),
            (Column::Values(into), _) => into.resize(len + count, Value::ZERO),
            (Column::Unset | Column::One(_), _) => {}
        }
        self.scatter(len + count, Selection::Run(len as u32, (len + count) as u32), values);
    }
}
