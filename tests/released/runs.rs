//! Seeded runs of the released programs, with the checksums that the released binary gave.

pub struct Run {
    pub name: &'static str,
    pub text: &'static str,
    pub seed: u64,
    pub arguments: &'static str,
    /// Of what the run prints, with [`WORLD`] run after its steps.
    pub checksum: u64,
}

macro_rules! run {
    ($name:literal, $seed:literal, $arguments:literal, $checksum:literal) => {
        Run {
            name: $name,
            text: include_str!(concat!("programs/", $name, ".logo")),
            seed: $seed,
            arguments: $arguments,
            checksum: $checksum,
        }
    };
}

pub const RUNS: &[Run] = &[
    run!("ants", 1, "--steps 150", 0x39d33668c1181a86),
    run!("boid", 1, "--steps 200", 0x3bc771221a2afe5a),
    run!("fire", 1, "--steps 60", 0xed78dffb94b3319c),
    run!("fish", 1, "--steps 400", 0x14a436ea2ec71766),
    run!("langton", 1, "--steps 500", 0x39e3c912150b4144),
    run!("life", 1, "--steps 50", 0xa38ede7498021e97),
    run!("rabbits", 1, "--steps 100", 0x276a7cc778cd4314),
    run!("schelling", 1, "--steps 10 --world 25x25", 0xd9515a0cc4be40ba),
    run!("slime", 1, "--steps 50", 0xa1c22497a6c0bd6a),
    run!("solar", 1, "--steps 300", 0x4ee0fb3d67e07f51),
    run!("spirals", 1, "--steps 20", 0xf92b35331e967497),
    run!("termites", 1, "--steps 40", 0x0d5580905c0bd297),
    run!("vicsek", 1, "--steps 20", 0x13c3fab16a22b37c),
    run!("vision-boids", 1, "--steps 50", 0xf50cb03bde3afdf9),
    run!("boid", 1, "--steps 4 --set numbirds=3000 --world 301x301", 0xac9ffea6579364b9),
    run!("fish", 1, "--steps 2 --set number=1500 --world 501x401", 0x12f4de7cd75b0351),
    run!("life", 1, "--steps 3 --world 401x401", 0xfc93bc548984757e),
    run!("schelling", 1, "--steps 2", 0xfe5625c03e22128a),
    run!("slime", 1, "--steps 4 --set number=40000 --world 401x401", 0xd5d562fef9335eb7),
    run!("solar", 1, "--steps 1 --set planets=1100", 0xc42f88a19d4ad09b),
    run!("vicsek", 1, "--steps 2 --set number=3000 --world 27x27", 0xda174f6ef040ccb6),
    run!("vision-boids", 1, "--steps 2 --set number=1500 --world 301x301", 0x22b640c6f10de27c),
    run!("ants", 987654321, "--steps 150", 0xe91851b3b4c1034b),
    run!("boid", 987654321, "--steps 200", 0x5627a25a3d2e36a6),
    run!("fire", 987654321, "--steps 60", 0x24914bdcb76ac92c),
    run!("fish", 987654321, "--steps 400", 0x7d56893d045f810d),
    run!("langton", 987654321, "--steps 500", 0x39e3c912150b4144),
    run!("life", 987654321, "--steps 50", 0xd571d0f5cc1e079d),
    run!("rabbits", 987654321, "--steps 100", 0x48909fb069e403d7),
    run!("schelling", 987654321, "--steps 10 --world 25x25", 0x00275112ec76e289),
    run!("slime", 987654321, "--steps 50", 0x901dfd5ef3bff414),
    run!("solar", 987654321, "--steps 300", 0x35ea96ac4da08379),
    run!("spirals", 987654321, "--steps 20", 0xf92b35331e967497),
    run!("termites", 987654321, "--steps 40", 0x0107cbcac8e8110e),
    run!("vicsek", 987654321, "--steps 20", 0x2a2abf46b49cc8fc),
    run!("vision-boids", 987654321, "--steps 50", 0x91f11f691519e636),
];

/// Numbers print so that they read back the same, so this text holds every bit.
pub const WORLD: &str = "print values-of-turtles [(list who xcor ycor heading color size shape)]
    let [:centre pc-at 0 0]
    print :centre
    print values-of-patches-with [pc != :centre] [pc + 140 * (xcor + screen-width * ycor)]";

/// FNV-1a.
pub fn checksum(text: &str) -> u64 {
    text.bytes().fold(0xcbf29ce484222325, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100000001b3))
}
