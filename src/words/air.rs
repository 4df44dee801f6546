//! The words of a world that has a height. `zcor` and `pitch` are built-in variables.

use super::code::{global, personal};
use super::*;

pub const WORDS: &[Word] = &[
    word(
        &["random-zcor"],
        &[],
        personal(|caller, _| Ok((caller.stream.fraction() * caller.world.topology.z.length).into())),
    )
    .ours()
    .effects(&[Effect::Draws])
    .gives(Reports::Number)
    .help("A random height between the ground and the top of the air. In a flat world it is 0.")
    .example("world 9 9 20\ncreate-and-do 2000 [setz random-zcor]\nprint round max-of-turtles [zcor]", "20"),
    word(&["max-zcor"], &[], global(|caller, _| Ok(caller.world.topology.z.length.into())))
        .ours()
        .gives(Reports::Number)
        .help("The height of the world's air. In a flat world it is 0.")
        .example("world 9 9 20\nprint max-zcor", "20"),
];
