//! Dealing with other agents. Queries and `ask-turtles` are families of words: see `families`.

use super::code::{alone, personal, pure};
use super::*;
use crate::value::NOBODY;

fn kill(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    if let Some(slot) = actor.world.turtles.slot_of(n(&inputs[0])) {
        actor.world.kill(slot);
    }
    Ok(())
}

fn who(caller: &Caller) -> f64 {
    caller.world.turtles.whos[caller.agent.slot as usize]
}

/// Takes the value out of the list that the query of a `value-of-` word gives.
pub static ONLY_VALUE: Word = word(
    &["value-of"],
    &[list("values")],
    pure(|inputs| {
        let Value::List(values) = &inputs[0] else { unreachable!("a query of values gives a list") };
        values.iter().next().cloned().ok_or_else(|| {
            Message::new("there is no such agent to calculate this")
                .hint("it is `nobody` or has died; check for that first, for example with `alive?-of`")
        })
    }),
)
.gives(Reports::FirstItem);

pub const WORDS: &[Word] = &[
    word(&["ask-turtle"], &[number("who"), block("commands")], Code::Form(Form::AskTurtle))
        .help("Tells one turtle to run the commands. Nothing happens if that turtle is dead.")
        .example("crt 3\nask-turtle 2 [print who]", "2"),
    word(&["ask-list-of-turtles"], &[list("whos"), block("commands")], Code::Form(Form::AskList))
        .help("Tells each living turtle in the list to run the commands once. The order of the list does not matter.")
        .example("crt 3\nask-list-of-turtles [2 0 7] [setx 5]\nprint values-of-turtles [xcor]", "[5 0 5]"),
    word(&["ask-patch-at"], &[number("dx"), number("dy"), block("commands")], Code::Form(Form::AskPatchAt))
        .help("Tells the patch that is `dx` to the right of the caller and `dy` up to run the commands.")
        .example("ask-patch-at 2 3 [print list xcor ycor]", "[2 3]"),
    word(&["value-of-turtle"], &[number("who"), block("value")], Code::Form(Form::ValueOf(Kind::Turtle)))
        .ours()
        .help("Asks another turtle to calculate a value, and gives its answer. It is an error for a dead turtle or `nobody`.")
        .example("crt 4 fd 3\nprint value-of-turtle 1 [patch-towards 0 2]", "[5 0]"),
    word(&["value-of-patch"], &[patch("patch"), block("value")], Code::Form(Form::ValueOf(Kind::Patch)))
        .ours()
        .help("Asks a patch to calculate a value, and gives its answer. It is an error for `nobody`.")
        .example("crt 4\nprint value-of-patch [1 1] [count-turtles-around 1]", "4"),
    word(&["value-of-link"], &[Parameter { name: "link", kind: Type::Link }, block("value")], Code::Form(Form::ValueOf(Kind::Link)))
        .ours()
        .help("Asks the link `[end1 end2]` to calculate a value, and gives its answer. It is an error if there is no such link.")
        .example("links [roads] crt 2\nask-turtle 1 [fd 4 link roads 0]\nprint value-of-link [0 1] [link-length]", "4"),
    word(&["kill"], &[number("who")], alone(kill))
        .tag(Tag::Kill)
        .effects(&[Effect::ChangesShared(State::Population)])
        .help("Removes a turtle. It does nothing for a dead turtle or `nobody`.")
        .example("crt 3\nkill 1\nprint list-of-turtles", "[0 2]"),
    word(&["sprout"], &[block("commands")], Code::Form(Form::Sprout))
        .by(Callers::PATCHES)
        .help("Makes a turtle on this patch, facing a random way. The new turtle runs the commands.")
        .example("ask-patch-at 2 3 [sprout [print list xcor ycor]]", "[2 3]"),
    word(&["grab"], &[number("who"), block("commands")], Code::Form(Form::Grab))
        .by(Callers::TURTLES)
        .help("Takes another living turtle as its `partner` while it runs the commands. If that turtle is already grabbed or grabbing, the commands are skipped.")
        .example("crt 2\nask-turtle 0 [grab 1 [print partner]]", "1"),
    word(&["partner"], &[], personal(|caller, _| Ok(caller.world.grabs.partner(who(caller)).into())))
        .by(Callers::TURTLES)
        .effects(&[Effect::ReadsIndirectly(State::Grabs)])
        .gives(Reports::Turtle)
        .help("The turtle that this one has grabbed, or `nobody`.")
        .example("crt 1\nask-turtles [print partner = nobody]", "true"),
    word(&["grabbed?"], &[], personal(|caller, _| Ok(caller.world.grabs.is_grabbed(who(caller)).into())))
        .by(Callers::TURTLES)
        .effects(&[Effect::Reads(State::Grabs)])
        .gives(Reports::Truth)
        .help("Whether another turtle has grabbed this one.")
        .example("crt 2\nask-turtle 0 [grab 1 [print values-of-turtles [grabbed?]]]", "[false true]"),
    word(&["myself"], &[], Code::Form(Form::Myself))
        .help("Inside the block of a query or an `ask`, this is the turtle that is asking. It is `nobody` if the asker is not a turtle.")
        .example("crt 3\nask-turtle 1 [print list-of-turtles-with [who > myself]]", "[2]"),
    word(&["nobody"], &[], Code::Number(NOBODY))
        .gives(Reports::Nobody)
        .help("What you get when you look for a turtle or a patch and there is none. It equals -1.")
        .example("print one-of-turtles = nobody", "true"),
    word(&["offset-x"], &[], Code::Form(Form::OffsetX))
        .ours()
        .by(Callers::TURTLES_AND_PATCHES)
        .help("Inside the block of a query or an `ask`: how far this agent is to the right of the asker, by the shortest way.")
        .example("crt 2\nsetx-of 1 3\nask-turtle 0 [print sum-of-turtles-within 5 [offset-x]]", "3"),
    word(&["offset-y"], &[], Code::Form(Form::OffsetY))
        .ours()
        .by(Callers::TURTLES_AND_PATCHES)
        .help("Inside the block of a query or an `ask`: how far this agent is above the asker, by the shortest way.")
        .example("crt 2\nsety-of 0 3\nask-turtle 0 [print sum-of-turtles-within 5 [offset-y]]", "-3"),
    word(&["offset-length"], &[], Code::Form(Form::OffsetLength))
        .ours()
        .by(Callers::TURTLES_AND_PATCHES)
        .help("Inside the block of a query or an `ask`: this agent's distance from the asker.")
        .example("crt 2\nask-turtle 1 [setxy 3 4]\nask-turtle 0 [print who-min-of-turtles [offset-length]]", "[1 5]"),
];
