//! The index of the air: a tree of boxes, each with up to four smaller boxes or leaves inside it.
//!
//! A flock fills little of the air and has strays far from it, which suits a grid badly. The tree is built by halving
//! the turtles along their longest side, so it follows any crowd. A turtle that moves alone is taken out of its leaf and
//! put into the nearest, whose boxes grow to hold it.
//!
//! The distance to a box is worked out by the same steps as that to a point, and rounding keeps their order. So no
//! turtle is nearer than its box, and searches need no slack.

use super::NONE;
use super::tiles::MARGIN;
use crate::maths::array_of;
use crate::world::{Location, Topology};
use smallvec::SmallVec;
use wide::f64x4;

const FAN: usize = 4;

/// The room in a leaf, and how much of it a new tree fills.
const LEAF: usize = 16;
const FILL: usize = 12;

/// Marks a child that is a leaf.
const IS_LEAF: u32 = 1 << 31;

/// Leaves that split again and again make a path this long, and then a new tree is better.
const DEEPEST: usize = 40;

/// Squares this close together may have the same root, and then the lower slot wins.
const TIE: f64 = 1.0 + 1e-14;

type Entry = (Location, u32);

/// A search for up to so many of the nearest follows the distance of the last after every leaf.
const FEW: usize = 16;

/// Distances and slots.
pub type Ranking = SmallVec<[(f64, u32); 64]>;

#[derive(Clone)]
struct Node {
    /// The corners of each child's box, by axis. A child that is missing has an empty box, infinitely far from everything.
    low: [[f64; FAN]; 3],
    high: [[f64; FAN]; 3],
    children: [u32; FAN],
    /// No slot in a child is lower. Without this, a search would go through a whole crowd on one point to settle a tie.
    least_slots: [u32; FAN],
}

/// A free place has the slot [`NONE`], and coordinates of NaN.
#[derive(Clone)]
struct Leaf {
    coordinates: [[f64; LEAF]; 3],
    slots: [u32; LEAF],
}

#[derive(Clone)]
pub struct Tree {
    topology: Topology,
    /// The length of a way round the world along each axis.
    laps: Location,
    /// The root is the first.
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    /// Made when the first turtle moves.
    leaf_of_slot: Option<Vec<u32>>,
    /// Changes to go before the boxes have grown so loose that a new tree would be cheaper.
    allowance: usize,
}

impl Node {
    const EMPTY: Node = Node {
        low: [[f64::INFINITY; FAN]; 3],
        high: [[f64::NEG_INFINITY; FAN]; 3],
        children: [NONE; FAN],
        least_slots: [NONE; FAN],
    };

    #[inline(always)]
    fn grow(&mut self, child: usize, (location, slot): Entry) {
        for (axis, &coordinate) in location.iter().enumerate() {
            let (low, high) = (&mut self.low[axis][child], &mut self.high[axis][child]);
            *low = if coordinate < *low { coordinate } else { *low };
            *high = if coordinate > *high { coordinate } else { *high };
        }
        self.least_slots[child] = self.least_slots[child].min(slot);
    }

    /// The least squared distance to anything in each child.
    #[inline(always)]
    fn squares<const WRAPS: bool>(&self, centre: Location, laps: Location) -> f64x4 {
        let square = |axis: usize| {
            let at = f64x4::splat(centre[axis]);
            let (to_low, from_high) = (f64x4::from(self.low[axis]) - at, at - f64x4::from(self.high[axis]));
            let gap = to_low.fast_max(from_high).fast_max(f64x4::ZERO);
            let gap =
                if WRAPS { gap.fast_min(f64x4::splat(laps[axis]) + to_low.fast_min(from_high)) } else { gap };
            gap * gap
        };
        square(0) + square(1) + square(2)
    }
}

impl Leaf {
    const EMPTY: Leaf = Leaf { coordinates: [[f64::NAN; LEAF]; 3], slots: [NONE; LEAF] };

    fn put(&mut self, place: usize, (location, slot): Entry) {
        let [xs, ys, zs] = &mut self.coordinates;
        [xs[place], ys[place], zs[place]] = location;
        self.slots[place] = slot;
    }

    fn place_of(&self, slot: u32) -> Option<usize> {
        self.slots.iter().position(|&each| each == slot)
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..LEAF).map(|place| (self.coordinates.each_ref().map(|all| all[place]), self.slots[place]))
    }

    /// The squared distance to each place, and a bit for each whose square is at most `limit`.
    #[inline(always)]
    fn squares<const WRAPS: bool>(&self, centre: Location, laps: Location, limit: f64) -> ([f64; LEAF], u32) {
        let (mut squares, mut marks) = ([0.0; LEAF], 0);
        for four in 0..LEAF / 4 {
            let square = |axis: usize| {
                let way =
                    f64x4::from(self.coordinates[axis].as_chunks::<4>().0[four]) - f64x4::splat(centre[axis]);
                // The same bits as the topology's offset, but for the sign.
                let way = if WRAPS { way.abs().fast_min(f64x4::splat(laps[axis]) - way.abs()) } else { way };
                way * way
            };
            let sum = square(0) + square(1) + square(2);
            squares.as_chunks_mut::<4>().0[four] = sum.to_array();
            marks |= sum.simd_le(f64x4::splat(limit)).to_bitmask() << (4 * four);
        }
        (squares, marks)
    }
}

/// The places of the ones in a word.
#[inline(always)]
fn ones(mut marks: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (marks != 0).then(|| marks.trailing_zeros() as usize);
        marks &= marks.wrapping_sub(1);
        place
    })
}

/// Splits entries across their longest side, so that each half fills whole leaves. Those of one leaf stay together.
fn halves(entries: &mut [Entry]) -> [&mut [Entry]; 2] {
    let leaves = entries.len().div_ceil(FILL);
    if leaves <= 1 {
        return [entries, &mut []];
    }
    // A sample shows the longest side well enough.
    let mut bounds = Node::EMPTY;
    entries.iter().step_by(entries.len().div_ceil(32)).for_each(|&entry| bounds.grow(0, entry));
    let side = |axis: usize| bounds.high[axis][0] - bounds.low[axis][0];
    let axis =
        [1, 2].into_iter().fold(0, |longest, axis| if side(axis) > side(longest) { axis } else { longest });
    let middle = entries.len() * (leaves / 2) / leaves;
    entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    entries.split_at_mut(middle).into()
}

impl Tree {
    pub fn new(topology: &Topology, entries: impl Iterator<Item = Entry>) -> Tree {
        let mut entries: Vec<Entry> = entries.collect();
        let leaves = entries.len().div_ceil(FILL);
        let mut tree = Tree {
            topology: *topology,
            laps: topology.laps(),
            nodes: Vec::with_capacity(leaves / 2 + 1),
            leaves: Vec::with_capacity(leaves),
            leaf_of_slot: None,
            allowance: 32 + 4 * entries.len(),
        };
        tree.add_node(&mut entries);
        tree
    }

    fn add_node(&mut self, entries: &mut [Entry]) -> u32 {
        let number = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        let mut node = Node::EMPTY;
        let quarters = halves(entries).into_iter().flat_map(halves).filter(|quarter| !quarter.is_empty());
        for (child, quarter) in quarters.enumerate() {
            if quarter.len() <= FILL {
                node.children[child] = self.add_leaf(quarter);
                quarter.iter().for_each(|&entry| node.grow(child, entry));
                continue;
            }
            node.children[child] = self.add_node(quarter);
            let inner = &self.nodes[node.children[child] as usize];
            for part in (0..FAN).filter(|&part| inner.children[part] != NONE) {
                for corner in [inner.low, inner.high] {
                    node.grow(child, (array_of(|axis| corner[axis][part]), inner.least_slots[part]));
                }
            }
        }
        self.nodes[number] = node;
        number as u32
    }

    fn add_leaf(&mut self, entries: &[Entry]) -> u32 {
        let (mut leaf, number) = (Leaf::EMPTY, self.leaves.len() as u32);
        entries.iter().enumerate().for_each(|(place, &entry)| leaf.put(place, entry));
        self.leaves.push(leaf);
        if let Some(leaf_of_slot) = &mut self.leaf_of_slot {
            entries.iter().for_each(|entry| leaf_of_slot[entry.1 as usize] = number);
        }
        number | IS_LEAF
    }

    /// Moves a turtle to a location, adds it there, or with no location takes it out. Tells whether the tree is still
    /// worth keeping. If it is not, it may no longer be searched.
    pub fn update(&mut self, slot: u32, location: Option<Location>) -> bool {
        let leaves = &mut self.leaves;
        let leaf_of_slot = self.leaf_of_slot.get_or_insert_with(|| {
            let listed = || {
                (0..)
                    .zip(&*leaves)
                    .flat_map(|(number, leaf)| leaf.slots.map(|slot| (slot, number)))
                    .filter(|each| each.0 != NONE)
            };
            let mut table = vec![NONE; listed().map(|each| each.0 as usize + 1).max().unwrap_or(0)];
            listed().for_each(|(slot, leaf)| table[slot as usize] = leaf);
            table
        });
        if leaf_of_slot.len() <= slot as usize {
            leaf_of_slot.resize(slot as usize + 1, NONE);
        }
        if let Some(leaf) = leaves.get_mut(std::mem::replace(&mut leaf_of_slot[slot as usize], NONE) as usize)
            && let Some(place) = leaf.place_of(slot)
        {
            leaf.put(place, ([f64::NAN; 3], NONE));
        }
        self.allowance = self.allowance.saturating_sub(1);
        self.allowance > 0 && location.is_none_or(|location| self.insert((location, slot)))
    }

    /// Declines if the tree is empty, or has grown too deep.
    fn insert(&mut self, entry @ (location, slot): Entry) -> bool {
        let mut number = 0;
        for depth in 0..DEEPEST {
            let node = &mut self.nodes[number];
            // Boxes do not wrap. Starting anywhere spreads a crowd on one point over all the children that hold it.
            let squares = node.squares::<false>(location, self.laps).to_array();
            let first = (slot.wrapping_mul(0x9e37_79b9).rotate_left(2 * depth as u32 + 2)) as usize % FAN;
            let child = (1..FAN)
                .map(|step| (first + step) % FAN)
                .fold(first, |best, child| if squares[child] < squares[best] { child } else { best });
            let target = node.children[child];
            if target == NONE {
                return false;
            }
            node.grow(child, entry);
            if target & IS_LEAF == 0 {
                number = target as usize;
                continue;
            }
            let leaf = &mut self.leaves[(target & !IS_LEAF) as usize];
            if let (Some(place), Some(leaf_of_slot)) = (leaf.place_of(NONE), &mut self.leaf_of_slot) {
                leaf.put(place, entry);
                leaf_of_slot[slot as usize] = target & !IS_LEAF;
            } else {
                let mut entries: Vec<Entry> = leaf.entries().chain([entry]).collect();
                self.nodes[number].children[child] = self.add_node(&mut entries);
            }
            return true;
        }
        false
    }

    /// Adds, in no order, the slots other than `skipped` whose squared distance from a wrapped location is at most `limit`.
    pub fn within(&self, centre: Location, limit: f64, skipped: u32, found: &mut Vec<u32>) {
        if self.topology.meets_seam(centre, limit.abs().sqrt() + MARGIN) {
            self.gather::<true>(centre, limit, skipped, found)
        } else {
            self.gather::<false>(centre, limit, skipped, found)
        }
    }

    fn gather<const WRAPS: bool>(&self, centre: Location, limit: f64, skipped: u32, found: &mut Vec<u32>) {
        // Going through the tree level by level lets the processor wait for several nodes at once.
        let (mut due, mut next) = (SmallVec::<[u32; 128]>::new(), 0);
        due.push(0);
        while let Some(&target) = due.get(next) {
            next += 1;
            if target & IS_LEAF == 0 {
                let node = &self.nodes[target as usize];
                let squares = node.squares::<WRAPS>(centre, self.laps);
                for child in ones(squares.simd_le(f64x4::splat(limit)).to_bitmask()) {
                    due.push(node.children[child % FAN]);
                }
                continue;
            }
            let leaf = &self.leaves[(target & !IS_LEAF) as usize];
            for place in ones(leaf.squares::<WRAPS>(centre, self.laps, limit).1) {
                if leaf.slots[place % LEAF] != skipped {
                    found.push(leaf.slots[place % LEAF]);
                }
            }
        }
    }

    /// The distance and the slot of the so many turtles other than `skipped` that are nearest to a wrapped location, in no
    /// order. A tie goes to the lowest slot.
    pub fn nearest(&self, centre: Location, wanted: usize, skipped: u32) -> Ranking {
        let wanted = wanted.min(self.leaves.len() * LEAF);
        let mut search = Search {
            tree: self,
            centre,
            wanted,
            skipped,
            least: SmallVec::from_elem(f64::MAX, if wanted <= FEW { wanted } else { 0 }),
            limit: f64::MAX,
            candidates: Ranking::new(),
            last: (f64::INFINITY, NONE),
        };
        match wanted {
            0 => {}
            _ if self.topology.wraps() => search.visit::<true>(0),
            _ => search.visit::<false>(0),
        }
        search.drop_beaten();
        search.candidates.iter_mut().for_each(|candidate| candidate.0 = candidate.0.sqrt());
        search.candidates
    }
}

/// Keeping the best in order would take a branch that is mispredicted for each. So a search only keeps track of how far
/// they can be, notes all that are no farther, and sorts those out at the end.
struct Search<'t> {
    tree: &'t Tree,
    centre: Location,
    wanted: usize,
    skipped: u32,
    /// The least squared distances so far, in order, if few are wanted.
    least: SmallVec<[f64; FEW]>,
    /// The greatest squared distance that could still be among the best.
    limit: f64,
    /// With their squared distances.
    candidates: Ranking,
    /// The distance and the slot of the last of the best, when the candidates were last sorted.
    last: (f64, u32),
}

impl Search<'_> {
    fn visit<const WRAPS: bool>(&mut self, number: u32) {
        let node = &self.tree.nodes[number as usize];
        let squares = node.squares::<WRAPS>(self.centre, self.tree.laps).to_array();
        // The bits of a square are in its order, and its last two give way to the child's number. Nearer children go first.
        let mut order: [u64; FAN] = array_of(|child| squares[child].to_bits() & !3 | child as u64);
        let mut put_in_order =
            |a: usize, b: usize| (order[a], order[b]) = (order[a].min(order[b]), order[a].max(order[b]));
        for &(a, b) in &[(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            put_in_order(a, b);
        }
        for &key in &order {
            let child = key as usize % FAN;
            if f64::from_bits(key & !3) > self.limit {
                return;
            } else if self.last.1 != NONE && (squares[child].sqrt(), node.least_slots[child]) > self.last {
                continue;
            }
            match node.children[child] {
                inner if inner & IS_LEAF == 0 => self.visit::<WRAPS>(inner),
                leaf => self.look_at::<WRAPS>(&self.tree.leaves[(leaf & !IS_LEAF) as usize]),
            }
        }
    }

    #[inline(always)]
    fn look_at<const WRAPS: bool>(&mut self, leaf: &Leaf) {
        let (squares, marks) = leaf.squares::<WRAPS>(self.centre, self.tree.laps, self.limit);
        let least = &mut self.least[..];
        for place in ones(marks) {
            let (mut square, slot) = (squares[place % LEAF], leaf.slots[place % LEAF]);
            if slot == self.skipped {
                continue;
            }
            self.candidates.push((square, slot));
            for kept in least.iter_mut() {
                (*kept, square) = (
                    if square < *kept { square } else { *kept },
                    if *kept < square { square } else { *kept },
                );
            }
        }
        if let Some(&farthest) = least.last() {
            self.narrow(farthest);
        }
        if self.candidates.len() > 2 * self.wanted + 2 * LEAF {
            self.drop_beaten();
        }
    }

    #[inline(always)]
    fn narrow(&mut self, square: f64) {
        self.limit = self.limit.min(square * TIE + f64::MIN_POSITIVE);
    }

    /// Keeps only the best of the candidates.
    fn drop_beaten(&mut self) {
        let (candidates, mut kept) = (&mut self.candidates[..], 0);
        for place in 0..candidates.len() {
            candidates[kept] = candidates[place];
            kept += usize::from(candidates[place].0 <= self.limit);
        }
        if kept > self.wanted {
            let order =
                |a: &(f64, u32), b: &(f64, u32)| a.0.sqrt().total_cmp(&b.0.sqrt()).then(a.1.cmp(&b.1));
            let (square, slot) = *candidates[..kept].select_nth_unstable_by(self.wanted - 1, order).1;
            self.last = (square.sqrt(), slot);
            self.narrow(square);
        }
        self.candidates.truncate(kept.min(self.wanted));
    }
}
