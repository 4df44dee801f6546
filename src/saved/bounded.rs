//! Reading a list no further than its limit. An empty item takes a byte in the file and dozens in memory.

use crate::limits::spelled;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

/// For a list that has no limit of its own, but that no program makes as long.
pub const MANY: usize = 2_000_000;

struct Bounded<const MOST: usize, T>(PhantomData<T>);

impl<'de, const MOST: usize, T: Deserialize<'de>> Visitor<'de> for Bounded<MOST, T> {
    type Value = Vec<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == MOST {
                return Err(A::Error::custom(format!(
                    "a list in it has more than its {} items",
                    spelled(MOST)
                )));
            }
            items.push(item);
        }
        Ok(items)
    }
}

pub fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    list: D,
) -> Result<Vec<T>, D::Error> {
    list.deserialize_seq(Bounded::<MOST, T>(PhantomData))
}

#[test]
fn a_run_that_claims_a_vast_list_is_refused_at_its_limit() {
    use std::io::Read;
    let count = 300_000_000u32;
    let start = [&b"\xa1\x67program\xa1\x66breeds\x9a"[..], &count.to_be_bytes()].concat();
    let empty_names = std::io::repeat(0x60).take(count.into());
    let refusal = ciborium::from_reader::<super::format::Run, _>(start.chain(empty_names)).err().unwrap();
    assert!(refusal.to_string().contains("more than its 250 items"), "{refusal}");
}
