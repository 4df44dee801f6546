//! Selections of rows or slots. A whole group is usually one run, which costs nothing to keep or read.

use crate::maths::{count_true, map, wide};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Ids {
    Run(u32, u32),
    List(Vec<u32>),
}

/// Borrowed [`Ids`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection<'a> {
    Run(u32, u32),
    List(&'a [u32]),
}

impl Ids {
    pub const NONE: Ids = Ids::Run(0, 0);

    #[inline]
    pub fn one(id: u32) -> Ids {
        Ids::Run(id, id + 1)
    }

    /// From ascending ids, as a run if they have no gap.
    pub fn ascending(ids: Vec<u32>) -> Ids {
        match ids[..] {
            [] => Ids::NONE,
            [first, .., last] if (last - first) as usize + 1 != ids.len() => Ids::List(ids),
            [first, ..] => Ids::Run(first, first + ids.len() as u32),
        }
    }

    /// From different ids in any order.
    pub fn listed(ids: Vec<u32>) -> Ids {
        if ids.is_sorted() { Ids::ascending(ids) } else { Ids::List(ids) }
    }

    #[inline]
    pub fn all(&self) -> Selection<'_> {
        match self {
            Ids::Run(start, end) => Selection::Run(*start, *end),
            Ids::List(ids) => Selection::List(ids),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.all().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// For each pattern of eight bits, the indices of its ones.
static ONES: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut pattern = 0;
    while pattern < 256 {
        let (mut bit, mut found) = (0, 0);
        while bit < 8 {
            table[pattern][found] = bit;
            found += (pattern >> bit) & 1;
            bit += 1;
        }
        pattern += 1;
    }
    table
};

#[inline(always)]
pub const fn indices_of_ones(pattern: u8) -> [u32; 8] {
    ONES[pattern as usize]
}

impl<'a> Selection<'a> {
    #[inline]
    pub fn one(id: u32) -> Selection<'a> {
        Selection::Run(id, id + 1)
    }

    #[inline]
    pub fn first_n(count: usize) -> Selection<'a> {
        Selection::Run(0, count as u32)
    }

    #[inline]
    pub fn len(self) -> usize {
        match self {
            Selection::Run(start, end) => (end - start) as usize,
            Selection::List(ids) => ids.len(),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> u32 {
        match self {
            Selection::Run(start, _) => start + index as u32,
            Selection::List(ids) => ids[index],
        }
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + 'a {
        (0..self.len()).map(move |index| self.get(index))
    }

    pub fn part(self, indices: Range<usize>) -> Selection<'a> {
        match self {
            Selection::Run(start, _) => {
                Selection::Run(start + indices.start as u32, start + indices.end as u32)
            }
            Selection::List(ids) => Selection::List(&ids[indices]),
        }
    }

    /// Whether an id is among these, which ascend.
    #[inline]
    pub fn holds(self, id: u32) -> bool {
        match self {
            Selection::Run(start, end) => (start..end).contains(&id),
            Selection::List(ids) => ids.binary_search(&id).is_ok(),
        }
    }

    pub fn to_ids(self) -> Ids {
        match self {
            Selection::Run(start, end) => Ids::Run(start, end),
            Selection::List(ids) => Ids::List(ids.to_vec()),
        }
    }

    /// The items of `from` at these indices.
    #[inline]
    pub fn gather<T: Clone + Send + Sync>(self, from: &[T]) -> Vec<T> {
        match self {
            Selection::Run(start, end) => from[start as usize..end as usize].to_vec(),
            Selection::List(ids) => map(ids, move |id| from[id as usize].clone()),
        }
    }

    /// The same, with no copy for a run.
    #[inline]
    pub fn view<T: Clone + Send + Sync>(self, from: &[T]) -> Cow<'_, [T]> {
        match self {
            Selection::Run(start, end) => Cow::Borrowed(&from[start as usize..end as usize]),
            Selection::List(_) => Cow::Owned(self.gather(from)),
        }
    }

    /// Keeps only the items at these indices, which ascend.
    pub fn retain<T: Copy>(self, items: &mut Vec<T>) {
        let all = &mut items[..];
        match self {
            Selection::Run(start, end) => all.copy_within(start as usize..end as usize, 0),
            Selection::List(ids) => {
                (0..all.len()).zip(ids).for_each(|(to, &from)| all[to] = all[from as usize])
            }
        }
        items.truncate(self.len());
    }

    /// Puts the items of `from` at these indices of `into`.
    #[inline]
    pub fn scatter<T: Copy>(self, from: &[T], into: &mut [T]) {
        match self {
            Selection::Run(start, end) => into[start as usize..end as usize].copy_from_slice(from),
            Selection::List(ids) => ids.iter().zip(from).for_each(|(&id, &item)| into[id as usize] = item),
        }
    }

    #[inline]
    pub fn fill<T: Copy>(self, item: T, into: &mut [T]) {
        match self {
            Selection::Run(start, end) => into[start as usize..end as usize].fill(item),
            Selection::List(ids) => ids.iter().for_each(|&id| into[id as usize] = item),
        }
    }

    /// The ids at the given indices of this selection.
    pub fn at(self, indices: Selection) -> Ids {
        match (self, indices) {
            (_, Selection::Run(start, end)) => self.part(start as usize..end as usize).to_ids(),
            (Selection::Run(start, _), Selection::List(indices)) => {
                Ids::List(indices.iter().map(|index| start + index).collect())
            }
            (Selection::List(ids), indices) => Ids::List(indices.gather(ids)),
        }
    }

    pub fn filter(self, mut keep: impl FnMut(u32) -> bool) -> Ids {
        let marks: Vec<bool> = self.iter().map(&mut keep).collect();
        self.where_is(&marks, true)
    }

    /// The ids whose mark is `wanted`. No branch depends on a mark, since marks are hard to predict.
    pub fn where_is(self, marks: &[bool], wanted: bool) -> Ids {
        wide(
            #[inline(always)]
            || {
                let count = if wanted { count_true(marks) } else { marks.len() - count_true(marks) };
                if count == 0 {
                    return Ids::NONE;
                } else if count == marks.len() {
                    return self.to_ids();
                }
                let mut kept = vec![0; count + 8];
                let (eights, rest) = marks.as_chunks::<8>();
                let (mut filled, mut base) = (0, if let Selection::Run(start, _) = self { start } else { 0 });
                for eight in eights {
                    let bytes = u64::from_le_bytes(eight.map(u8::from));
                    let pattern = (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
                    let pattern = if wanted { pattern } else { !pattern };
                    kept[filled..filled + 8]
                        .copy_from_slice(&indices_of_ones(pattern).map(|index| base + index));
                    filled += pattern.count_ones() as usize;
                    base += 8;
                }
                for (index, &mark) in (base..).zip(rest) {
                    kept[filled] = index;
                    filled += usize::from(mark == wanted);
                }
                kept.truncate(count);
                if let Selection::List(ids) = self {
                    kept.iter_mut().for_each(|index| *index = ids[*index as usize]);
                }
                Ids::List(kept)
            },
        )
    }
}
