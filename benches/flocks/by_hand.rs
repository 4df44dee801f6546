//! The flock of `flock.logo` in a cube that wraps, in Rust by hand.
//!
//! Usage: `by-hand together|one-by-one BIRDS SIDE STEPS`. It prints the mean number of neighbours in the last step.

use std::array::from_fn;

const VISION: f64 = 5.0;

type Vector = [f64; 3];

#[derive(Clone, Copy)]
struct Bird {
    place: Vector,
    velocity: Vector,
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64 * limit
    }
}

/// Cells that are at least as wide as a bird can see.
struct Cube {
    side: f64,
    cells: usize,
}

impl Cube {
    fn line(&self, coordinate: f64) -> usize {
        ((coordinate * (self.cells as f64 / self.side)) as usize).min(self.cells - 1)
    }

    fn cell(&self, place: Vector) -> usize {
        (self.line(place[2]) * self.cells + self.line(place[1])) * self.cells + self.line(place[0])
    }

    /// The three lines of cells round a coordinate, each with the coordinate's image on that side of the seam.
    fn lines(&self, at: f64) -> [(usize, f64); 3] {
        let (line, last) = (self.line(at), self.cells - 1);
        let before = if line == 0 { (last, at + self.side) } else { (line - 1, at) };
        let after = if line == last { (0, at - self.side) } else { (line + 1, at) };
        [before, (line, at), after]
    }

    /// Visits the 27 cells round a place as runs of neighbouring cells, each with the place's image there.
    #[inline(always)]
    fn around(&self, place: Vector, mut visit: impl FnMut(usize, usize, Vector)) {
        let [columns, rows, layers] = place.map(|at| self.lines(at));
        for (layer, z) in layers {
            for (row, y) in rows {
                let first = (layer * self.cells + row) * self.cells;
                if columns[0].0 + 2 == columns[2].0 {
                    visit(first + columns[0].0, first + columns[2].0 + 1, [place[0], y, z]);
                } else {
                    columns
                        .into_iter()
                        .for_each(|(column, x)| visit(first + column, first + column + 1, [x, y, z]));
                }
            }
        }
    }
}

/// What a bird gathers from those round it. It meets itself too, so the sums start at minus its own share.
struct View {
    count: i32,
    pull: Vector,
    push: Vector,
}

impl View {
    fn of(me: &Bird) -> View {
        View { count: -1, pull: me.velocity.map(|part| -0.05 * part), push: [0.0; 3] }
    }

    #[inline(always)]
    fn add(&mut self, from: Vector, other: &Bird) {
        let way: Vector = from_fn(|axis| other.place[axis] - from[axis]);
        let square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
        let keep = |test: bool, value: f64| f64::from_bits(value.to_bits() & u64::from(test).wrapping_neg());
        let (is_seen, is_close) = (square <= VISION * VISION, square <= 1.0);
        self.count += i32::from(is_seen);
        self.pull =
            from_fn(|axis| self.pull[axis] + keep(is_seen, 0.03 * way[axis] + 0.05 * other.velocity[axis]));
        self.push = from_fn(|axis| self.push[axis] + keep(is_close, way[axis]));
    }

    fn moved(&self, me: &Bird, side: f64) -> Bird {
        let share = 1.0 / f64::from(self.count.max(1));
        let wish: Vector =
            from_fn(|axis| me.velocity[axis] + self.pull[axis] * share - 0.015 * self.push[axis]);
        let scale = 1.0 / (wish[0] * wish[0] + wish[1] * wish[1] + wish[2] * wish[2]).sqrt();
        let velocity = wish.map(|part| part * scale);
        let wrap = |at: f64| {
            if at < 0.0 {
                at + side
            } else if at >= side {
                at - side
            } else {
                at
            }
        };
        Bird { place: from_fn(|axis| wrap(me.place[axis] + velocity[axis])), velocity }
    }
}

/// Sorts the birds by cell at every step, so that a row of cells is one slice. Gives the neighbours seen in the last step.
fn together(mut birds: Vec<Bird>, cube: &Cube, steps: usize) -> i64 {
    let (mut sorted, mut starts, mut seen) = (birds.clone(), vec![0u32; cube.cells.pow(3) + 2], 0);
    for _ in 0..steps {
        starts.fill(0);
        birds.iter().for_each(|bird| starts[cube.cell(bird.place) + 2] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        for bird in &birds {
            let next = &mut starts[cube.cell(bird.place) + 1];
            sorted[*next as usize] = *bird;
            *next += 1;
        }
        seen = 0;
        for (next, me) in birds.iter_mut().zip(&sorted) {
            let mut view = View::of(me);
            cube.around(me.place, |first, end, from| {
                sorted[starts[first] as usize..starts[end] as usize]
                    .iter()
                    .for_each(|other| view.add(from, other));
            });
            seen += i64::from(view.count);
            *next = view.moved(me, cube.side);
        }
    }
    seen
}

/// Each cell holds its birds and their numbers, and they take turns in a fresh random order.
fn one_by_one(birds: Vec<Bird>, cube: &Cube, steps: usize, dice: &mut Dice) -> i64 {
    let mut cells: Vec<Vec<(Bird, usize)>> = vec![Vec::new(); cube.cells.pow(3)];
    let mut homes: Vec<usize> = birds.iter().map(|bird| cube.cell(bird.place)).collect();
    birds.iter().enumerate().for_each(|(number, bird)| cells[homes[number]].push((*bird, number)));
    let (mut order, mut seen): (Vec<usize>, _) = ((0..birds.len()).collect(), 0);
    for _ in 0..steps {
        (1..order.len()).for_each(|last| order.swap(last, dice.below(last as f64 + 1.0) as usize));
        seen = 0;
        for &number in &order {
            let home = homes[number];
            let place = cells[home].iter().position(|each| each.1 == number).expect("a bird is in its cell");
            let me = cells[home][place].0;
            let mut view = View::of(&me);
            cube.around(me.place, |first, end, from| {
                cells[first..end].iter().flatten().for_each(|other| view.add(from, &other.0));
            });
            seen += i64::from(view.count);
            let next = view.moved(&me, cube.side);
            homes[number] = cube.cell(next.place);
            if homes[number] == home {
                cells[home][place].0 = next;
            } else {
                cells[home].swap_remove(place);
                cells[homes[number]].push((next, number));
            }
        }
    }
    seen
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [count, side, steps] =
        [2, 3, 4].map(|place| arguments[place].parse::<usize>().expect("a whole number"));
    let cube = Cube { side: side as f64, cells: (side as f64 / VISION) as usize };
    let mut dice = Dice(1);
    let bird = |_| {
        let (right, ahead) = dice.below(360.0).to_radians().sin_cos();
        let (up, level) = (dice.below(180.0) - 90.0).to_radians().sin_cos();
        Bird { place: from_fn(|_| dice.below(cube.side)), velocity: [right * level, ahead * level, up] }
    };
    let birds = (0..count).map(bird).collect();

    let seen = match arguments[1].as_str() {
        "together" => together(birds, &cube, steps),
        _ => one_by_one(birds, &cube, steps, &mut dice),
    };
    println!("{}", seen as f64 / count as f64);
}
