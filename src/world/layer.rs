//! One variable of all patches.
//!
//! Colours, states and counts of neighbours are mostly small whole numbers. While a variable holds only
//! those it takes a byte a patch, which makes a cellular automaton several times as fast. Nothing that is
//! read from a layer shows which form it has.

use super::NONE;
use crate::maths::{self, whole_below};
use crate::value::{Column, Numbers, Selection, Value};

#[derive(Clone, Debug)]
pub enum Layer {
    Bytes(Vec<u8>),
    Wide(Column),
}

/// Minus zero is no byte, since it would not come back with the same bits.
#[inline(always)]
pub fn as_byte(number: f64) -> Option<u8> {
    let byte = number as u8;
    (f64::from(byte).to_bits() == number.to_bits()).then_some(byte)
}

fn as_bytes(numbers: &[f64]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(numbers.len());
    for numbers in numbers.chunks(1024) {
        let wholes =
            maths::map(
                numbers,
                |number| if number.is_sign_negative() { NONE } else { whole_below(number, 256.0) },
            );
        if wholes.contains(&NONE) {
            return None;
        }
        bytes.extend(wholes.iter().map(|&whole| whole as u8));
    }
    Some(bytes)
}

impl Layer {
    pub fn filled(value: Value) -> Layer {
        Layer::Wide(Column::One(value))
    }

    pub fn same(number: f64) -> Layer {
        Layer::Wide(Column::One(number.into()))
    }

    #[inline(always)]
    pub fn get(&self, patch: usize) -> Value {
        match self {
            Layer::Bytes(bytes) => f64::from(bytes[patch]).into(),
            Layer::Wide(column) => column.get(patch),
        }
    }

    #[inline(always)]
    pub fn number(&self, patch: usize) -> Option<f64> {
        match self {
            Layer::Wide(Column::Numbers(numbers)) => numbers.get(patch).copied(),
            Layer::Bytes(bytes) => bytes.get(patch).copied().map(f64::from),
            Layer::Wide(column) => {
                std::hint::cold_path();
                column.stored_number(patch)
            }
        }
    }

    /// Where a patch's value lies, if it is kept as a number for each.
    #[inline(always)]
    pub fn number_mut(&mut self, patch: u32) -> Option<&mut f64> {
        let Layer::Wide(Column::Numbers(numbers)) = self else { return None };
        numbers.get_mut(patch as usize)
    }

    #[inline]
    pub fn numbers(&self) -> Option<Numbers<'_>> {
        if let Layer::Wide(column) = self { column.numbers() } else { None }
    }

    pub fn gather(&self, patches: Selection) -> Column {
        match (self, patches) {
            (Layer::Wide(column), _) => column.gather(patches),
            (Layer::Bytes(bytes), Selection::Run(start, end)) => {
                Column::Numbers(maths::map(&bytes[start as usize..end as usize], f64::from))
            }
            (Layer::Bytes(bytes), Selection::List(list)) => {
                Column::Numbers(list.iter().map(|&patch| bytes[patch as usize].into()).collect())
            }
        }
    }

    /// Takes the form that can hold anything.
    pub fn widen(&mut self) -> &mut Column {
        if let Layer::Bytes(bytes) = self {
            *self = Layer::Wide(Column::Numbers(maths::map(bytes, f64::from)));
        }
        let Layer::Wide(column) = self else { unreachable!() };
        column
    }

    /// Takes the form of bytes if it can, for `len` patches.
    pub fn narrow(&mut self, len: usize) -> Option<&mut [u8]> {
        match self.numbers() {
            Some(Numbers::Same(number)) => *self = Layer::Bytes(vec![as_byte(number)?; len]),
            Some(Numbers::Each(numbers)) => *self = Layer::Bytes(as_bytes(numbers)?),
            None => {}
        }
        if let Layer::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// The bytes, where getting them takes no look at every patch.
    #[inline(always)]
    pub fn bytes_mut(&mut self, len: usize) -> Option<&mut [u8]> {
        match self {
            Layer::Bytes(bytes) => Some(bytes),
            Layer::Wide(Column::One(_)) => self.narrow(len),
            Layer::Wide(_) => None,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, len: usize, patch: u32, value: Value) {
        match self {
            Layer::Bytes(bytes) if let Some(byte) = value.as_number().and_then(as_byte) => {
                bytes[patch as usize] = byte
            }
            Layer::Wide(column) if !matches!(column, Column::One(_)) => column.set(len, patch, value),
            _ => self.scatter(len, Selection::one(patch), Column::One(value)),
        }
    }

    /// Stores values in patches that are all different.
    pub fn scatter(&mut self, len: usize, patches: Selection, values: Column) {
        let changes_nothing =
            matches!((&*self, &values), (Layer::Wide(Column::One(old)), Column::One(new)) if old == new);
        if patches == Selection::first_n(len) {
            *self = Layer::Wide(values);
        } else if !changes_nothing && self.scatter_bytes(len, patches, &values).is_none() {
            self.widen().scatter(len, patches, values);
        }
    }

    fn scatter_bytes(&mut self, len: usize, patches: Selection, values: &Column) -> Option<()> {
        match values.numbers()? {
            Numbers::Same(number) => patches.fill(as_byte(number)?, self.bytes_mut(len)?),
            Numbers::Each(numbers) => {
                let bytes = self.bytes_mut(len)?;
                patches.scatter(&as_bytes(numbers)?, bytes);
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const LEN: usize = 6;

    fn value() -> impl Strategy<Value = Value> {
        let odd = prop::sample::select(vec![255.0, 256.0, -1.0, 0.5, 1e300]);
        prop_oneof![12 => (0..3).prop_map(|n| f64::from(n).into()), 2 => odd.prop_map(Value::from), 1 => any::<bool>().prop_map(Value::from)]
    }

    proptest! {
        #[test]
        fn a_layer_reads_as_a_plain_list_would(
            writes in prop::collection::vec((prop::collection::btree_map(0..LEN as u32, value(), 1..=LEN), 0..4), 0..12),
        ) {
            let (mut layer, mut plain) = (Layer::same(0.0), vec![Value::ZERO; LEN]);
            for (written, way) in writes {
                let (patches, mut values): (Vec<u32>, Vec<Value>) = written.into_iter().unzip();
                let ids = crate::value::Ids::ascending(patches.clone());
                match way {
                    0 => patches.iter().zip(&values).for_each(|(&patch, value)| layer.set(LEN, patch, value.clone())),
                    1 => {
                        values = vec![values[0].clone(); values.len()];
                        layer.scatter(LEN, ids.all(), Column::One(values[0].clone()));
                    }
                    _ => layer.scatter(LEN, ids.all(), Column::of(values.clone())),
                }
                if way == 3 {
                    layer.narrow(LEN);
                }
                patches.iter().zip(values).for_each(|(&patch, value)| plain[patch as usize] = value);
                let gathered = layer.gather(Selection::first_n(LEN));
                prop_assert!((0..LEN).all(|patch| layer.get(patch) == plain[patch] && gathered.get(patch) == plain[patch]));
            }
        }
    }
}
