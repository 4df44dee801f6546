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
    word(&["offset-z"], &[], Code::Form(Form::OffsetZ))
        .ours()
        .by(Callers::TURTLES_AND_PATCHES)
        .help("Inside the block of a query or an `ask`: how much higher this turtle flies than the asker, by the shortest way. It is 0 if either is a patch.")
        .example("world 9 9 20\ncrt 2\nsetz-of 1 3\nask-turtle 0 [print sum-of-turtles-within 5 [offset-z]]", "3"),
    word(&["max-zcor"], &[], global(|caller, _| Ok(caller.world.topology.z.length.into())))
        .ours()
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The height of the world's air. In a flat world it is 0.")
        .example("world 9 9 20\nprint max-zcor", "20"),
];
