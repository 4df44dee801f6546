//! One variable of all patches.
//!
//! Colours, states and counts of neighbours are mostly small whole numbers. While a variable holds only
//! those it takes a byte a patch, which makes a cellular automaton several times as fast. States with names,
//! such as "grown" and "eaten", take a byte too, as codes into a short dictionary. Nothing that is read from a
//! layer shows which form it has.

use super::NONE;
use crate::maths::{self, whole_below};
use crate::value::{Column, Numbers, Selection, Value};

#[derive(Clone, Debug)]
pub enum Layer {
    Bytes(Vec<u8>),
    /// A code for each patch, and the value of each code.
    Coded(Vec<u8>, Vec<Value>),
    Wide(Column),
}

/// The most codes, and the longest string that gets one. A dictionary keeps a string alive after the last patch has lost it.
const CODES: usize = 32;
const LONGEST_STATE: usize = 64;

/// The code of a value, which is added if there is room. Strings count as the same only if they share their memory, so that
/// a layer holds just what a list of values would.
#[inline]
fn code_of(value: &Value, dictionary: &mut Vec<Value>) -> Option<u8> {
    let is_same = |known: &Value| match (known, value) {
        (Value::Text(a), Value::Text(b)) => a.address() == b.address(),
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        (Value::Bool(a), Value::Bool(b)) => a == b,
        _ => false,
    };
    if let Some(code) = dictionary.iter().position(is_same) {
        return Some(code as u8);
    }
    let is_small = !matches!(value, Value::List(_))
        && !matches!(value, Value::Text(text) if text.size() > LONGEST_STATE);
    (is_small && dictionary.len() < CODES).then(|| {
        dictionary.push(value.clone());
        dictionary.len() as u8 - 1
    })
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
            Layer::Coded(codes, dictionary) => dictionary[usize::from(codes[patch])].clone(),
            Layer::Wide(column) => column.get(patch),
        }
    }

    /// A patch's value where it lies, if the layer holds whole values and the patch is not [`NONE`].
    #[inline(always)]
    pub fn stored(&self, patch: u32) -> Option<&Value> {
        match self {
            Layer::Coded(codes, dictionary) => dictionary.get(usize::from(*codes.get(patch as usize)?)),
            Layer::Wide(column) if patch != NONE => column.stored(patch),
            _ => None,
        }
    }

    /// Which of some patches hold a value, if the layer is kept as codes and few of them stand for that value.
    pub fn holding(&self, patches: Selection, value: &Value, wanted: bool) -> Option<Vec<bool>> {
        let Layer::Coded(codes, dictionary) = self else { return None };
        let mut equal = (0..).zip(dictionary).filter(|(_, known)| *known == value).map(|(code, _)| code);
        let [a, b, c, d] = [(); 4].map(|()| equal.next().unwrap_or(u8::MAX));
        let holds = move |code: u8| ((code == a) | (code == b) | (code == c) | (code == d)) == wanted;
        equal.next().is_none().then(|| match patches {
            Selection::Run(start, end) => maths::map(&codes[start as usize..end as usize], holds),
            Selection::List(list) => list.iter().map(|&patch| holds(codes[patch as usize])).collect(),
        })
    }

    /// The codes of `len` patches and that of a value, if it can have one. A layer of one value takes codes for a string.
    #[inline]
    pub fn coded(&mut self, len: usize, value: &Value) -> Option<(&mut [u8], u8)> {
        if let (Layer::Wide(Column::One(only)), Value::Text(_)) = (&*self, value) {
            let mut dictionary = Vec::new();
            *self = Layer::Coded(vec![code_of(only, &mut dictionary)?; len], dictionary);
        }
        let Layer::Coded(codes, dictionary) = self else { return None };
        Some((codes, code_of(value, dictionary)?))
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
            Layer::Coded(..) => {
                std::hint::cold_path();
                self.stored(patch as u32)?.as_number()
            }
        }
    }

    /// Where a patch's value lies, if it is kept as a number for each.
    #[inline(always)]
    pub fn number_mut(&mut self, patch: u32) -> Option<&mut f64> {
        let Layer::Wide(Column::Numbers(numbers)) = self else { return None };
        numbers.get_mut(patch as usize)
    }

    /// None if the layer would have to change its form, or there is no such patch.
    #[inline(always)]
    pub fn replace_number(&mut self, patch: u32, number: f64) -> Option<()> {
        match self {
            Layer::Bytes(bytes) => *bytes.get_mut(patch as usize)? = as_byte(number)?,
            _ => *self.number_mut(patch)? = number,
        }
        Some(())
    }

    #[inline]
    pub fn numbers(&self) -> Option<Numbers<'_>> {
        if let Layer::Wide(column) = self { column.numbers() } else { None }
    }

    pub fn gather(&self, patches: Selection) -> Column {
        match (self, patches) {
            (Layer::Wide(column), _) => column.gather(patches),
            (Layer::Coded(..), _) => {
                Column::of(patches.iter().map(|patch| self.get(patch as usize)).collect())
            }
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
        if let Layer::Bytes(bytes) | Layer::Coded(bytes, _) = &*self {
            *self = Layer::Wide(self.gather(Selection::first_n(bytes.len())));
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
            Layer::Wide(_) | Layer::Coded(..) => None,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, len: usize, patch: u32, value: Value) {
        match self {
            Layer::Bytes(bytes) if let Some(byte) = value.as_number().and_then(as_byte) => {
                bytes[patch as usize] = byte
            }
            Layer::Wide(column) if !matches!(column, Column::One(_)) => column.set(len, patch, value),
            Layer::Coded(codes, dictionary) => match code_of(&value, dictionary) {
                Some(code) => codes[patch as usize] = code,
                None => self.widen().set(len, patch, value),
            },
            _ => self.scatter(len, Selection::one(patch), Column::One(value)),
        }
    }

    /// Stores values in patches that are all different.
    pub fn scatter(&mut self, len: usize, patches: Selection, values: Column) {
        let changes_nothing =
            matches!((&*self, &values), (Layer::Wide(Column::One(old)), Column::One(new)) if old == new);
        if patches == Selection::first_n(len) {
            *self = Layer::of_states(&values).unwrap_or(Layer::Wide(values));
        } else if !changes_nothing
            && self.scatter_bytes(len, patches, &values).is_none()
            && self.scatter_codes(len, patches, &values).is_none()
        {
            self.widen().scatter(len, patches, values);
        }
    }

    fn of_states(values: &Column) -> Option<Layer> {
        let Column::Values(values) = values else { return None };
        let mut dictionary = Vec::new();
        let codes = values.iter().map(|value| code_of(value, &mut dictionary)).collect::<Option<_>>()?;
        dictionary
            .iter()
            .any(|value| matches!(value, Value::Text(_)))
            .then_some(Layer::Coded(codes, dictionary))
    }

    /// It may have stored some of the values when it declines.
    fn scatter_codes(&mut self, len: usize, patches: Selection, values: &Column) -> Option<()> {
        if let Column::One(value) = values {
            return self.coded(len, value).map(|(codes, code)| patches.fill(code, codes));
        }
        patches.iter().enumerate().try_for_each(|(row, patch)| {
            self.coded(len, &values.get(row)).map(|(codes, code)| codes[patch as usize] = code)
        })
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
        prop_oneof![12 => (0..3).prop_map(|n| f64::from(n).into()), 2 => odd.prop_map(Value::from), 1 => any::<bool>().prop_map(Value::from), 6 => "[ab]".prop_map(|text| Value::from(text.as_str()))]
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
                if let Some(marks) = layer.holding(Selection::first_n(LEN), &"a".into(), true) {
                    prop_assert_eq!(marks, plain.iter().map(|value| *value == "a".into()).collect::<Vec<_>>());
                }
                let gathered = layer.gather(Selection::first_n(LEN));
                prop_assert!((0..LEN).all(|patch| layer.get(patch) == plain[patch] && gathered.get(patch) == plain[patch]));
            }
        }
    }
}
