//! The three models of JuliaDynamics/ABMFrameworksComparison, written by hand from their declarations.
//!
//! Build with `rustc -C opt-level=3 by_hand.rs`, and run as `by_hand MODEL small|large REPEATS`. It prints the median
//! and the mean time of set-up plus all steps, and the mean outcome with its standard error.

use std::process::ExitCode;

/// The wyrand generator.
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let wide = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (wide >> 64) as u64 ^ wide as u64
    }

    /// A whole number from 0 up to but not including `limit`.
    fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.next()) * limit as u128) >> 64) as usize
    }

    /// A number from 0 up to but not including 1.
    fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(i + 1));
        }
    }
}

trait Model {
    const STEPS: usize;
    fn new(large: bool, rng: &mut Rng) -> Self;
    fn step(&mut self, rng: &mut Rng);
    /// Named measures of the present state. They are not timed.
    fn outcome(&self) -> Vec<(&'static str, f64)>;
}

mod wolfsheep {
    use super::{Model, Rng};

    const NONE: u32 = u32::MAX;
    const AROUND: [(i16, i16); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

    /// A wolf or a sheep: two types with the same properties.
    #[derive(Clone, Copy)]
    struct Animal<const IS_WOLF: bool> {
        id: u32,
        x: i16,
        y: i16,
        energy: f64,
        fertility: f64,
        gain: f64,
    }

    struct Herd<const IS_WOLF: bool> {
        animals: Vec<Animal<IS_WOLF>>,
        /// Where a step gathers the survivors and the young.
        spare: Vec<Animal<IS_WOLF>>,
        next_id: u32,
    }

    impl<const IS_WOLF: bool> Herd<IS_WOLF> {
        fn new(count: u32, fertility: f64, gain: usize, side: usize, rng: &mut Rng) -> Self {
            let animal = |id| Animal {
                id,
                x: rng.below(side) as i16,
                y: rng.below(side) as i16,
                energy: (1 + rng.below(2 * gain)) as f64,
                fertility,
                gain: gain as f64,
            };
            Herd { animals: (0..count).map(animal).collect(), spare: Vec::new(), next_id: count }
        }

        /// Has each animal, in a random order, walk, try to `eat` at its cell, and then die or perhaps breed.
        fn step(&mut self, side: usize, rng: &mut Rng, mut eat: impl FnMut(usize, &mut Rng) -> bool) {
            let least_energy = if IS_WOLF { 0.0 } else { 1.0 };
            let edge = side as i16 - 1;
            rng.shuffle(&mut self.animals);
            // Every animal writes two slots, and `kept` moves past those that count: a branch would be a coin toss.
            let Some(&filler) = self.animals.first() else { return };
            self.spare.resize(2 * self.animals.len(), filler);
            let mut kept = 0;
            for mut animal in self.animals.iter().copied() {
                (animal.x, animal.y) = loop {
                    let (dx, dy) = AROUND[rng.below(8)];
                    let (x, y) = (animal.x + dx, animal.y + dy);
                    if (0..=edge).contains(&x) && (0..=edge).contains(&y) {
                        break (x, y);
                    }
                };
                let ate = eat(animal.y as usize * side + animal.x as usize, rng);
                animal.energy += animal.gain * f64::from(u8::from(ate)) - 1.0;
                let lives = animal.energy >= least_energy;
                let breeds = lives & (rng.unit() < animal.fertility);
                animal.energy *= [1.0, 0.5][usize::from(breeds)];
                self.spare[kept] = animal;
                animal.id = self.next_id;
                self.spare[kept + 1] = animal;
                self.next_id += u32::from(breeds);
                kept += usize::from(lives) + usize::from(breeds);
            }
            self.spare.truncate(kept);
            std::mem::swap(&mut self.animals, &mut self.spare);
        }
    }

    pub struct WolfSheep {
        side: usize,
        regrowth: u8,
        sheep: Herd<false>,
        wolves: Herd<true>,
        /// For each cell, the steps until its grass is grown.
        countdown: Vec<u8>,
        /// The sheep of each cell as a linked list: its first sheep, and for each sheep the next.
        first_sheep: Vec<u32>,
        next_sheep: Vec<u32>,
    }

    impl Model for WolfSheep {
        const STEPS: usize = 100;

        fn new(large: bool, rng: &mut Rng) -> Self {
            let (side, regrowth) = if large { (100, 10) } else { (25, 20) };
            let (sheep, sheep_fertility) = if large { (1000, 0.4) } else { (60, 0.2) };
            let (wolves, wolf_fertility) = if large { (500, 0.2) } else { (40, 0.1) };
            WolfSheep {
                side,
                regrowth: regrowth as u8,
                sheep: Herd::new(sheep, sheep_fertility, 5, side, rng),
                wolves: Herd::new(wolves, wolf_fertility, 13, side, rng),
                countdown: (0..side * side)
                    .map(|_| (rng.below(2) * (1 + rng.below(regrowth))) as u8)
                    .collect(),
                first_sheep: vec![NONE; side * side],
                next_sheep: Vec::new(),
            }
        }

        fn step(&mut self, rng: &mut Rng) {
            let WolfSheep { side, regrowth, sheep, wolves, countdown, first_sheep, next_sheep } = self;
            sheep.step(*side, rng, |cell, _| {
                let grown = countdown[cell] == 0;
                countdown[cell] += *regrowth * u8::from(grown);
                grown
            });

            first_sheep.fill(NONE);
            next_sheep.clear();
            for (i, one) in sheep.animals.iter().enumerate() {
                let first = &mut first_sheep[one.y as usize * *side + one.x as usize];
                next_sheep.push(std::mem::replace(first, i as u32));
            }
            wolves.step(*side, rng, |cell, rng| {
                if first_sheep[cell] == NONE {
                    return false;
                }
                let after = |&i: &u32| Some(next_sheep[i as usize]).filter(|&next| next != NONE);
                let here = || std::iter::successors(Some(first_sheep[cell]), after);
                let place = rng.below(here().count());
                let prey = here().nth(place).expect("the place is in the list") as usize;
                match place.checked_sub(1).and_then(|place| here().nth(place)) {
                    Some(before) => next_sheep[before as usize] = next_sheep[prey],
                    None => first_sheep[cell] = next_sheep[prey],
                }
                sheep.animals[prey].id = NONE;
                true
            });
            sheep.animals.retain(|one| one.id != NONE);

            for steps in countdown {
                *steps = steps.saturating_sub(1);
            }
        }

        fn outcome(&self) -> Vec<(&'static str, f64)> {
            vec![
                ("sheep", self.sheep.animals.len() as f64),
                ("wolves", self.wolves.animals.len() as f64),
                ("grass", self.countdown.iter().filter(|&&steps| steps == 0).count() as f64),
            ]
        }
    }
}

mod flocking {
    use super::{Model, Rng};

    type Vector = [f64; 2];

    /// What neighbours see of a bird. It is kept in the bird's cell, so that a search reads memory in order.
    #[derive(Clone, Copy)]
    struct Body {
        position: Vector,
        velocity: Vector,
        id: usize,
    }

    struct Bird {
        cell: usize,
        slot: usize,
        speed: f64,
        separation: f64,
        vision: f64,
        cohere_factor: f64,
        separate_factor: f64,
        match_factor: f64,
    }

    pub struct Flocking {
        side: f64,
        /// Cells along a side. None is narrower than twice the vision, so 2 by 2 of them hold all neighbours.
        across: usize,
        cells: Vec<Vec<Body>>,
        birds: Vec<Bird>,
        order: Vec<usize>,
    }

    impl Flocking {
        fn column(&self, coordinate: f64) -> usize {
            ((coordinate * (self.across as f64 / self.side)) as usize).min(self.across - 1)
        }

        fn cell_of(&self, [x, y]: Vector) -> usize {
            self.column(y) * self.across + self.column(x)
        }

        /// The two columns nearest to a coordinate, each with the coordinate as seen from there across the edge.
        fn columns_around(&self, coordinate: f64) -> [(usize, f64); 2] {
            let last = self.across - 1;
            match (coordinate * (self.across as f64 / self.side) + 0.5) as usize {
                0 => [(last, coordinate + self.side), (0, coordinate)],
                right if right > last => [(last, coordinate), (0, coordinate - self.side)],
                right => [(right - 1, coordinate), (right, coordinate)],
            }
        }

        /// Visits the bodies in the 2 by 2 cells round a point, each with its offset from the point.
        fn for_each_near(&self, [x, y]: Vector, mut visit: impl FnMut(&Body, Vector)) {
            let columns = self.columns_around(x);
            for (row, y) in self.columns_around(y) {
                for (column, x) in columns {
                    for body in &self.cells[row * self.across + column] {
                        visit(body, [body.position[0] - x, body.position[1] - y]);
                    }
                }
            }
        }

        fn place(&mut self, body: Body, cell: usize) {
            let bird = &mut self.birds[body.id];
            (bird.cell, bird.slot) = (cell, self.cells[cell].len());
            self.cells[cell].push(body);
        }

        fn fly(&mut self, id: usize) {
            let bird = &self.birds[id];
            let (cell, slot) = (bird.cell, bird.slot);
            let mut me = self.cells[cell][slot];
            // The search meets the bird itself, so the sums start by taking it out.
            let (mut count, mut pull) = (-1.0, me.velocity.map(|v| -v * bird.match_factor));
            let weights = [bird.cohere_factor, bird.cohere_factor - bird.separate_factor];
            let (vision2, separation2) = (bird.vision * bird.vision, bird.separation * bird.separation);
            self.for_each_near(me.position, |other, offset| {
                let distance2 = offset[0] * offset[0] + offset[1] * offset[1];
                // Whether a candidate is in sight is a coin toss, so it is a factor and no branch.
                let seen = f64::from(u8::from(distance2 <= vision2));
                let weight = weights[usize::from(distance2 < separation2)];
                count += seen;
                for k in 0..2 {
                    pull[k] += seen * (weight * offset[k] + bird.match_factor * other.velocity[k]);
                }
            });
            let [vx, vy] = [0, 1].map(|k| me.velocity[k] + pull[k] / f64::max(count, 1.0));
            let length = (vx * vx + vy * vy).sqrt();
            me.velocity = [vx / length, vy / length];
            me.position = [0, 1].map(|k| match me.position[k] + me.velocity[k] * bird.speed {
                p if p < 0.0 => p + self.side,
                p if p >= self.side => p - self.side,
                p => p,
            });

            let new_cell = self.cell_of(me.position);
            if new_cell == cell {
                self.cells[cell][slot] = me;
                return;
            }
            self.cells[cell].swap_remove(slot);
            if let Some(moved) = self.cells[cell].get(slot) {
                self.birds[moved.id].slot = slot;
            }
            self.place(me, new_cell);
        }
    }

    impl Model for Flocking {
        const STEPS: usize = 100;

        fn new(large: bool, rng: &mut Rng) -> Self {
            let (side, count, vision) = if large { (150.0, 400, 15.0) } else { (100.0, 200, 5.0) };
            let across = (side / (2.0 * vision)) as usize;
            let bird = |_| Bird {
                cell: 0,
                slot: 0,
                speed: 1.0,
                separation: 1.0,
                vision,
                cohere_factor: 0.03,
                separate_factor: 0.015,
                match_factor: 0.05,
            };
            let (birds, order) = ((0..count).map(bird).collect(), (0..count).collect());
            let mut model = Flocking { side, across, cells: vec![Vec::new(); across * across], birds, order };
            for id in 0..count {
                let position = [rng.unit() * side, rng.unit() * side];
                let velocity = (rng.unit() * std::f64::consts::TAU).sin_cos().into();
                model.place(Body { position, velocity, id }, model.cell_of(position));
            }
            model
        }

        fn step(&mut self, rng: &mut Rng) {
            rng.shuffle(&mut self.order);
            for turn in 0..self.order.len() {
                self.fly(self.order[turn]);
            }
        }

        fn outcome(&self) -> Vec<(&'static str, f64)> {
            let (mut vx, mut vy, mut neighbours) = (0.0, 0.0, 0);
            for body in self.cells.iter().flatten() {
                vx += body.velocity[0];
                vy += body.velocity[1];
                self.for_each_near(body.position, |other, [x, y]| {
                    neighbours += u32::from(other.id != body.id && x.hypot(y) <= self.birds[body.id].vision);
                });
            }
            let count = self.birds.len() as f64;
            vec![("alignment", f64::hypot(vx, vy) / count), ("neighbours", f64::from(neighbours) / count)]
        }
    }
}

mod schelling {
    use super::{Model, Rng};

    /// A 1 in every byte.
    const ONES: u64 = u64::MAX / 255;

    #[allow(dead_code, reason = "the declaration demands an id and a flag, which no rule reads")]
    struct Person {
        id: u16,
        cell: u16,
        /// 1 or 2, so each group has a bit of its own.
        group: u8,
        happy: bool,
    }

    pub struct Schelling {
        /// At most 3, so that a row of the neighbourhood fits in 8 bytes.
        radius: usize,
        wanted: u64,
        /// The group at each cell, or 0, in rows of `stride` cells and with an empty border.
        grid: Vec<u8>,
        stride: usize,
        vacancies: Vec<u16>,
        people: Vec<Person>,
    }

    impl Schelling {
        /// Counts the neighbours of the same group, a row at a time.
        fn alike(&self, person: &Person) -> u64 {
            let width = 2 * self.radius + 1;
            let corner = usize::from(person.cell) - self.radius * (self.stride + 1);
            let mask = ONES >> (8 * (8 - width));
            let in_row = |row: usize| {
                let bytes =
                    self.grid[corner + row * self.stride..].first_chunk().expect("the grid is padded");
                (u64::from_le_bytes(*bytes) >> (person.group - 1)) & mask
            };
            let by_column: u64 = (0..width).map(in_row).sum();
            (by_column.wrapping_mul(ONES) >> 56) - 1
        }
    }

    impl Model for Schelling {
        const STEPS: usize = 20;

        fn new(large: bool, rng: &mut Rng) -> Self {
            let (side, count, radius, wanted) = if large { (100, 8000, 2, 8) } else { (40, 1000, 1, 3) };
            let stride = side + 2 * radius;
            let inside = radius..radius + side;
            let mut vacancies: Vec<u16> =
                inside.clone().flat_map(|y| inside.clone().map(move |x| (y * stride + x) as u16)).collect();
            let mut grid = vec![0; stride * stride + 8];
            let person = |id: u16| {
                let cell = vacancies.swap_remove(rng.below(vacancies.len()));
                let group = 1 + (id % 2) as u8;
                grid[usize::from(cell)] = group;
                Person { id, cell, group, happy: false }
            };
            let people = (0..count).map(person).collect();
            Schelling { radius, wanted, grid, stride, vacancies, people }
        }

        fn step(&mut self, rng: &mut Rng) {
            rng.shuffle(&mut self.people);
            for turn in 0..self.people.len() {
                let happy = self.alike(&self.people[turn]) >= self.wanted;
                let person = &mut self.people[turn];
                person.happy = happy;
                if !happy {
                    let choice = rng.below(self.vacancies.len());
                    self.grid[usize::from(person.cell)] = 0;
                    std::mem::swap(&mut person.cell, &mut self.vacancies[choice]);
                    self.grid[usize::from(person.cell)] = person.group;
                }
            }
        }

        fn outcome(&self) -> Vec<(&'static str, f64)> {
            let alike = || self.people.iter().map(|person| self.alike(person));
            let count = self.people.len() as f64;
            let happy = alike().filter(|&alike| alike >= self.wanted).count();
            vec![("happy", happy as f64 / count), ("alike", alike().sum::<u64>() as f64 / count)]
        }
    }
}

/// The processor time of this thread in milliseconds, which other programs on the machine do not add to.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn now_ms() -> f64 {
    const CLOCK_THREAD_CPUTIME_ID: i32 = 3;
    unsafe extern "C" {
        fn clock_gettime(clock: i32, time: *mut [i64; 2]) -> i32;
    }
    let mut time = [0; 2];
    // SAFETY: on 64-bit Linux a `timespec` is two 64-bit integers.
    unsafe { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time[0] as f64 * 1e3 + time[1] as f64 * 1e-6
}

/// Elsewhere, the time on the wall.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
fn now_ms() -> f64 {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    START.get_or_init(std::time::Instant::now).elapsed().as_secs_f64() * 1e3
}

fn measure<M: Model>(large: bool, repeats: usize) {
    let mut seeds = Rng(42);
    let (mut times, mut outcomes) = (Vec::new(), Vec::new());
    for _ in 0..repeats {
        let mut rng = Rng(seeds.next());
        let start = now_ms();
        // The sizes are hidden from the compiler, as they would be in a model with sliders.
        let mut model = M::new(std::hint::black_box(large), &mut rng);
        for _ in 0..M::STEPS {
            model.step(&mut rng);
        }
        times.push(now_ms() - start);
        outcomes.push(model.outcome());
    }
    let n = repeats as f64;
    times.sort_by(f64::total_cmp);
    println!("median-ms {:.4}", times[repeats / 2]);
    println!("mean-ms {:.4}", times.iter().sum::<f64>() / n);
    for (i, (name, _)) in outcomes[0].iter().enumerate() {
        let values = || outcomes.iter().map(|outcome| outcome[i].1);
        let mean = values().sum::<f64>() / n;
        let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / (n - 1.0).max(1.0);
        println!("{name} {mean:.5} +- {:.5}", (variance / n).sqrt());
    }
}

fn run(arguments: &[String]) -> Option<()> {
    let [model, size, repeats] = arguments else { return None };
    let large = match size.as_str() {
        "small" => false,
        "large" => true,
        _ => return None,
    };
    let repeats = repeats.parse().ok().filter(|&repeats| repeats > 0)?;
    match model.as_str() {
        "wolfsheep" => measure::<wolfsheep::WolfSheep>(large, repeats),
        "flocking" => measure::<flocking::Flocking>(large, repeats),
        "schelling" => measure::<schelling::Schelling>(large, repeats),
        _ => return None,
    }
    Some(())
}

fn main() -> ExitCode {
    if run(&std::env::args().skip(1).collect::<Vec<_>>()).is_some() {
        return ExitCode::SUCCESS;
    }
    eprintln!("usage: by_hand wolfsheep|flocking|schelling small|large REPEATS");
    ExitCode::from(2)
}
