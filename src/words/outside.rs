//! The mouse and the clocks.

use super::code::{alone, global};
use super::*;

fn restart_timer(actor: &mut Actor, _: &[Value]) -> Result<(), Message> {
    actor.world.timer_start = actor.host.seconds();
    Ok(())
}

pub const WORDS: &[Word] = &[
    word(&["mouse-xcor"], &[], global(|caller, _| Ok(caller.host.mouse().x.into())))
        .tag(Tag::Mouse)
        .effects(DEPENDS_ON_OUTSIDE)
        .gives(Reports::Number)
        .help("The x of the mouse in the world; 0 without a window.")
        .example("print mouse-xcor", "0"),
    word(&["mouse-ycor"], &[], global(|caller, _| Ok(caller.host.mouse().y.into())))
        .tag(Tag::Mouse)
        .effects(DEPENDS_ON_OUTSIDE)
        .gives(Reports::Number)
        .help("The y of the mouse in the world; 0 without a window.")
        .example("print mouse-ycor", "0"),
    word(&["mouse-down?"], &[], global(|caller, _| Ok(caller.host.mouse().down.into())))
        .ours()
        .tag(Tag::Mouse)
        .effects(DEPENDS_ON_OUTSIDE)
        .gives(Reports::Truth)
        .help("Whether the mouse button is held down over the world.")
        .example("if mouse-down? [setpc-at mouse-xcor mouse-ycor white]\nprint mouse-down?", "false"),
    word(&["timer"], &[], global(|caller, _| Ok((caller.host.seconds() - caller.world.timer_start).into())))
        .effects(DEPENDS_ON_OUTSIDE)
        .gives(Reports::Number)
        .help("Real seconds since loading or `resett`. A run that depends on it cannot be repeated.")
        .example("print timer >= 0", "true"),
    word(&["resett"], &[], alone(restart_timer))
        .effects(ACTS_OUTSIDE)
        .help("Sets `timer` to 0.")
        .example("resett\nprint timer < 60", "true"),
    word(&["ticks"], &[], global(|caller, _| Ok((caller.world.ticks as f64).into())))
        .ours()
        .tag(Tag::Ticks)
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The number of steps that the model has run since `ca`. Usually one step is one call of `go`.")
        .example("print ticks", "0"),
];
