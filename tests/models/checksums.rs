//! Same seed, same run. The checksums say nothing about the science: they pin today's runs, so that a change
//! to a model or to the language cannot alter one unnoticed, and so that builds and machines can be compared.

use crate::common::run;
use crate::{names, programs};

/// A model, its arguments, and the checksum of its world at the end.
type Pinned = (&'static str, &'static str, u64);

const AS_BUNDLED: &[Pinned] = &[
    ("ants", "--steps 150", 0x3c08bb550cf0d0fa),
    ("attachment", "--steps 40", 0x8783595e3991ccec),
    ("boid", "--steps 200", 0x3bc771221a2afe5a),
    ("drawing", "--steps 0 -e flower", 0xa506d2366f15c743),
    ("epidemic", "--steps 15 --set people=100", 0x1e41e8a8e3735be0),
    ("fire", "--steps 60", 0xed78dffb94b3319c),
    ("fish", "--steps 400", 0xee3da7a399ba18e4),
    ("ising", "--steps 5 --world 20x20", 0x0b70004d850f36c7),
    ("langton", "--steps 500", 0x39e3c912150b4144),
    ("life", "--steps 50", 0xa38ede7498021e97),
    ("market", "--steps 200", 0xa95ca819f0147e2e),
    ("murmuration", "--steps 30 --set number=50 --world 80x60", 0x9b96611ca2c3d37d),
    ("queue", "--steps 40 --set time-a-step=2", 0x3476c9676531b386),
    ("rabbits", "--steps 100", 0x0c339a992c9e2af8),
    ("sandpile", "--steps 60 --world 15x15", 0x3bf3d18371f1d653),
    ("schelling", "--steps 10 --world 25x25", 0x5c4e4420fdd4c655),
    ("school", "--steps 30 --set number=40", 0xcfd8d27c76eb11df),
    ("slime", "--steps 50", 0xa1c22497a6c0bd6a),
    ("small-world", "--steps 5 --set number=30", 0xdf0a4a7a48ff85b2),
    ("solar", "--steps 300", 0x4ee0fb3d67e07f51),
    ("spirals", "--steps 20", 0xf92b35331e967497),
    ("sugarscape", "--steps 5 --set number=60 --world 30x30", 0x72203ca5fe411df4),
    ("termites", "--steps 40", 0xdabe6f83824ddd23),
    ("traffic", "--steps 30 --world 60x20", 0xd7b6df8943846496),
    ("vicsek", "--steps 20", 0x13c3fab16a22b37c),
    ("vision-boids", "--steps 50", 0x4d34eeaf583b86bc),
    ("wolves", "--steps 30", 0x1cb83213e32a83a1),
];

/// Large enough for the work to be shared among threads.
const CROWDED: &[Pinned] = &[
    ("boid", "--steps 4 --set numbirds=3000 --world 301x301", 0xac9ffea6579364b9),
    ("fish", "--steps 2 --set number=1500 --world 501x401", 0x3d35c6c1cdd87240),
    ("life", "--steps 3 --world 401x401", 0xfc93bc548984757e),
    ("schelling", "--steps 2", 0x144861940ea246c8),
    ("slime", "--steps 4 --set number=40000 --world 401x401", 0xd5d562fef9335eb7),
    ("solar", "--steps 1 --set planets=1100", 0xc42f88a19d4ad09b),
    ("vicsek", "--steps 2 --set number=3000 --world 27x27", 0xda174f6ef040ccb6),
    ("vision-boids", "--steps 2 --set number=1500 --world 301x301", 0x6eee3118e41d014c),
];

const WAYS: &[&str] = &[
    "--threads 1",
    "--threads 2",
    "--threads 7",
    "--threads 2 --no-index",
    "--threads 2 --no-simd",
    "--plain",
];

/// Numbers print so that they read back the same, so this text holds every bit.
const WORLD: &str = "print values-of-turtles [(list who xcor ycor heading color size shape)]
    let [:centre pc-at 0 0]
    print :centre
    print values-of-patches-with [pc != :centre] [pc + 140 * (xcor + screen-width * ycor)]";

/// FNV-1a, which unlike the standard library's hash is the same in every release.
fn checksum(text: &str) -> u64 {
    text.bytes().fold(0xcbf29ce484222325, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100000001b3))
}

fn compare(table: &[Pinned]) {
    let mut changed = Vec::new();
    for &(name, arguments, pinned) in table {
        let file = programs().join(format!("{name}.logo"));
        let sum = |way: &&str| {
            let mut all = vec!["run", file.to_str().unwrap(), "--seed", "1", "-e", WORLD];
            all.extend(arguments.split(' ').chain(way.split(' ')));
            let ran = run(&all);
            assert_eq!(ran.status, Some(0), "{name} {way}: {}", ran.err);
            checksum(&ran.out)
        };
        let sums: Vec<_> = WAYS.iter().map(sum).collect();
        assert!(sums.iter().all(|sum| *sum == sums[0]), "{name} {arguments}: {WAYS:?} give {sums:x?}");
        if sums[0] != pinned {
            changed.push(format!("({name:?}, {arguments:?}, {:#018x}),", sums[0]));
        }
    }
    assert!(changed.is_empty(), "These runs changed. If that is meant, pin:\n{}", changed.join("\n"));
}

#[test]
fn every_model_gives_its_pinned_run() {
    assert_eq!(AS_BUNDLED.iter().map(|row| row.0).collect::<Vec<_>>(), names());
    compare(AS_BUNDLED);
}

#[test]
fn crowds_give_their_pinned_runs() {
    compare(CROWDED);
}
