//! The two workloads of `benches/links`, on adjacency arrays. Prints nanoseconds for a link, for each.

use std::hint::black_box;
use std::time::Instant;

const TURTLES: usize = 100_000;
const LINKS: usize = 1_000_000;
const PASSES: u32 = 30;

/// Each turtle's neighbours lie from its start to the next turtle's.
struct Network {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Network {
    fn random() -> Network {
        let mut state = 1u64;
        let mut draw = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % TURTLES
        };
        let mut lists = vec![Vec::new(); TURTLES];
        for link in 0..LINKS {
            let (from, to) = (link % TURTLES, draw());
            lists[from].push(to as u32);
            lists[to].push(from as u32);
        }
        let mut starts = vec![0];
        for list in &mut lists {
            list.sort_unstable();
            starts.push(starts[starts.len() - 1] + list.len());
        }
        Network { starts, neighbours: lists.concat() }
    }

    fn of(&self, turtle: usize) -> &[u32] {
        &self.neighbours[self.starts[turtle]..self.starts[turtle + 1]]
    }
}

fn time(mut pass: impl FnMut()) {
    let start = Instant::now();
    (0..PASSES).for_each(|_| pass());
    println!("{}", start.elapsed().as_secs_f64() * 1e9 / f64::from(PASSES) / LINKS as f64);
}

fn main() {
    let network = Network::random();
    let is_sick: Vec<bool> = (0..TURTLES).map(|turtle| turtle % 10 == 0).collect();
    let mut counts = vec![0.0; TURTLES];
    time(|| {
        for (turtle, count) in counts.iter_mut().enumerate() {
            *count = network.of(turtle).iter().filter(|&&other| is_sick[other as usize]).count() as f64;
        }
        black_box(&mut counts);
    });
    time(|| {
        for turtle in 0..TURTLES {
            network.of(turtle).iter().for_each(|&other| counts[other as usize] += 1.0);
        }
        black_box(&mut counts);
    });
}
