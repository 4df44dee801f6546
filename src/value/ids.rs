//! Selections of rows or slots. A whole group is usually one run, which costs nothing to keep or read.

use crate::maths::{PIECE, array_of, concat, copy, count_true, in_pieces, is_shared, map, of_pieces, wide};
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
            Selection::List(ids) => Ids::List(copy(ids)),
        }
    }

    /// The items of `from` at these indices.
    #[inline]
    pub fn gather<T: Clone + Send + Sync>(self, from: &[T]) -> Vec<T> {
        match self {
            Selection::Run(start, end) => copy(&from[start as usize..end as usize]),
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

    /// Changes the items at these indices.
    #[inline]
    pub fn change<T: Send>(self, items: &mut [T], change: impl Fn(&mut T) + Copy + Sync) {
        self.in_stretches(items, |places, first, items| match self.part(places) {
            Selection::Run(start, end) => {
                items[start as usize - first..end as usize - first].iter_mut().for_each(change)
            }
            Selection::List(ids) => ids.iter().for_each(|&id| change(&mut items[id as usize - first])),
        })
    }

    /// Gives `work` some places in the selection, and the index and the items of a stretch that holds their ids.
    #[inline(always)]
    fn in_stretches<T: Send>(self, items: &mut [T], work: impl Fn(Range<usize>, usize, &mut [T]) + Sync) {
        if !(is_shared(self.len(), PIECE) && self.ascends()) {
            return work(0..self.len(), 0, items);
        }
        in_pieces(items, PIECE, |first, items| {
            let places = self.count_below(first)..self.count_below(first + items.len());
            if !places.is_empty() {
                work(places, first, items);
            }
        })
    }

    fn ascends(self) -> bool {
        let Selection::List(ids) = self else { return true };
        let ascends = |stretch: Range<usize>| ids[stretch.start.saturating_sub(1)..stretch.end].is_sorted();
        !of_pieces(ids.len(), PIECE, &ascends).contains(&false)
    }

    /// Of ids that ascend.
    fn count_below(self, limit: usize) -> usize {
        match self {
            Selection::Run(start, end) => limit.clamp(start as usize, end as usize) - start as usize,
            Selection::List(ids) => ids.partition_point(|&id| (id as usize) < limit),
        }
    }

    /// Puts the items of `from` at these indices of `into`.
    #[inline]
    pub fn scatter<T: Copy + Send + Sync>(self, from: &[T], into: &mut [T]) {
        self.in_stretches(into, |places, first, into| match (self.part(places.clone()), &from[places]) {
            (Selection::Run(start, _), from) => {
                into[start as usize - first..][..from.len()].copy_from_slice(from)
            }
            (Selection::List(ids), from) => {
                ids.iter().zip(from).for_each(|(&id, &item)| into[id as usize - first] = item)
            }
        })
    }

    #[inline]
    pub fn fill<T: Copy + Send + Sync>(self, item: T, into: &mut [T]) {
        self.change(into, move |old| *old = item)
    }

    /// The ids at the given indices of this selection.
    pub fn at(self, indices: Selection) -> Ids {
        match (self, indices) {
            (_, Selection::Run(start, end)) => self.part(start as usize..end as usize).to_ids(),
            (Selection::Run(start, _), Selection::List(indices)) => {
                Ids::List(map(indices, move |index| start + index))
            }
            (Selection::List(ids), indices) => Ids::List(indices.gather(ids)),
        }
    }

    pub fn filter(self, mut keep: impl FnMut(u32) -> bool) -> Ids {
        let marks: Vec<bool> = self.iter().map(&mut keep).collect();
        self.where_is(&marks, true)
    }

    /// The ids whose mark is `wanted`.
    #[inline]
    pub fn where_is(self, marks: &[bool], wanted: bool) -> Ids {
        if is_shared(marks.len(), PIECE) {
            self.sift_in_pieces(marks, wanted)
        } else {
            self.sift(marks, wanted)
        }
    }

    fn sift_in_pieces(self, marks: &[bool], wanted: bool) -> Ids {
        let sift = |stretch: Range<usize>| match self.part(stretch.clone()).sift(&marks[stretch], wanted) {
            Ids::Run(start, end) => (start..end).collect(),
            Ids::List(ids) => ids,
        };
        let pieces: Vec<Vec<u32>> = of_pieces(marks.len(), PIECE, &sift);
        match pieces.iter().map(Vec::len).sum() {
            0 => Ids::NONE,
            count if count == marks.len() => self.to_ids(),
            _ => Ids::List(concat(&pieces)),
        }
    }

    /// No branch depends on a mark, since marks are hard to predict.
    fn sift(self, marks: &[bool], wanted: bool) -> Ids {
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
                        .copy_from_slice(&array_of::<_, 8>(|place| base + ONES[usize::from(pattern)][place]));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maths::on_three_threads;

    const LEN: u32 = 50_001;

    /// Each is long enough to be shared. The last is out of order only where two pieces meet.
    fn selections() -> [Ids; 4] {
        let some = || (0..LEN).filter(|id| id % 7 < 3 || (9000..20_000).contains(id));
        let mut turned: Vec<u32> = some().collect();
        turned.rotate_right(PIECE);
        [
            Ids::Run(777, LEN - 5),
            Ids::List(some().collect()),
            Ids::List(some().rev().collect()),
            Ids::List(turned),
        ]
    }

    #[test]
    fn threads_read_and_write_what_a_loop_would() {
        for ids in selections() {
            let (ids, all) = (ids.all(), (0..LEN).map(|id| 3 * id).collect::<Vec<_>>());
            let new: Vec<u32> = (1..=ids.len() as u32).collect();
            let (mut scattered, mut changed) = (all.clone(), all.clone());
            let gathered = on_three_threads(|| {
                ids.scatter(&new, &mut scattered);
                ids.change(&mut changed, |item| *item += 1);
                ids.gather(&all)
            });
            assert!(gathered.into_iter().eq(ids.iter().map(|id| 3 * id)));
            for (id, new) in ids.iter().zip(new) {
                let id = id as usize;
                assert_eq!((scattered[id], changed[id]), (new, all[id] + 1));
                (scattered[id], changed[id]) = (all[id], all[id]);
            }
            assert!(scattered == all && changed == all);
        }
    }

    #[test]
    fn threads_sift_what_a_filter_would() {
        let rules: [fn(usize) -> bool; 3] = [|_| true, |place| place < 2 * PIECE, |place| place % 11 < 4];
        for (ids, rule, wanted) in selections()
            .iter()
            .flat_map(|ids| rules.iter().flat_map(move |rule| [(ids, rule, true), (ids, rule, false)]))
        {
            let marks: Vec<bool> = (0..ids.len()).map(rule).collect();
            let kept = on_three_threads(|| ids.all().where_is(&marks, wanted));
            let expected = ids.all().iter().zip(&marks).filter(|each| *each.1 == wanted).map(|each| each.0);
            assert!(kept.all().iter().eq(expected));
        }
    }
}
