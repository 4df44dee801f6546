//! Flies the boid model from Rust: `cargo run --example embed`.

use starling::{Error, Options, Simulation, Source};

fn main() -> Result<(), Error> {
    let source = Source::new("boid.logo", include_str!("../programs/boid.logo"));
    let mut flock = Simulation::load(&[source], Options::default())?;
    flock.set("numbirds", 80.0.into())?;
    flock.start()?;
    while flock.ticks() < 1000 && flock.step()? {}
    println!("alignment: {}", flock.evaluate("average-of-turtles [agreement]")?);
    Ok(())
}
