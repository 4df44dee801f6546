//! Branches, loops, pauses and locals.

use super::code::pure;
use super::{Code, Form, Parameter, Word, any, block, number, truth, word};
use crate::diagnostic::Message;
use crate::limits::MESSAGE_BYTES;

/// What `error` works out. As a reporter it changes nothing, so a query's block or a monitor can come to it.
pub static FAIL: Word =
    word(&["error"], &[any("value")], pure(|inputs| Err(Message::new(inputs[0].shortened(MESSAGE_BYTES)))));

const fn form(names: &'static [&'static str], inputs: &'static [Parameter], form: Form) -> Word {
    word(names, inputs, Code::Form(form))
}

pub const WORDS: &[Word] = &[
    form(&["if"], &[truth("test"), block("commands")], Form::If)
        .help("Runs the commands if the test is true.")
        .example("if 2 > 1 [print \"yes\"]", "yes"),
    form(&["ifelse"], &[truth("test"), block("commands"), block("otherwise")], Form::IfElse)
        .help("Runs the first block if the test is true, and the second block if it is false. When agents act together, the ones that take the first block go first.")
        .example("ifelse 1 > 2 [print \"yes\"] [print \"no\"]", "no"),
    form(&["ifelse-report", "ifelse-value"], &[truth("test"), block("value"), block("otherwise")], Form::IfElseReport)
        .help("Gives the first value if the test is true, and the second if it is false. Only the chosen value is calculated.")
        .example("print ifelse-report 1 < 2 [\"yes\"] [1 / 0]", "yes"),
    form(&["case"], &[any("value"), block("choice [commands] …")], Form::Case)
        .help("Finds the first choice that equals the value, and runs the block after it. If none matches, it does nothing. A choice is a number, a string, a list, or a name such as `red`.")
        .example("case 15 [blue [print \"cold\"] red [print \"hot\"]]", "hot"),
    form(&["repeat"], &[number("times"), block("commands")], Form::Repeat)
        .help("Runs the commands this many times, without pausing. Any fraction is ignored, so 2.7 means twice.")
        .example("repeat 2 [print \"again\"]", "again\nagain"),
    form(&["dotimes"], &[block(":name times"), block("commands")], Form::DoTimes)
        .help("Like `repeat`, but `:name` counts the repeats, starting from 0.")
        .example("dotimes [:i 2] [print :i]", "0\n1"),
    form(&["dolist"], &[block(":name list"), block("commands")], Form::DoList)
        .help("Runs the commands once for each item of the list, with `:name` set to that item.")
        .example("dolist [:x [3 5]] [print :x * 2]", "6\n10"),
    form(&["loop"], &[block("commands")], Form::Loop)
        .help("Repeats the commands for ever, or until `stop`. It pauses after each repeat, so that other agents can run.")
        .example("let [:n 0]\nloop [set :n :n + 1 if :n = 3 [print :n stop]]", "3"),
    form(&["while"], &[block("test"), block("commands")], Form::While)
        .ours()
        .help("Repeats the commands for as long as the test is true. When agents go one by one, each finishes its loop in its own turn. The observer, and agents that act together, pause after each repeat so that others can run.")
        .example("let [:n 1]\nwhile [:n < 100] [set :n :n * 2]\nprint :n", "128"),
    form(&["every"], &[number("seconds"), block("commands")], Form::Every)
        .help("Runs the commands, waits this many seconds, and repeats for ever. A second is 60 rounds.")
        .example("let [:n 0]\nevery 0.5 [set :n :n + 1 print :n if :n = 2 [stop]]", "1\n2"),
    form(&["wait"], &[number("seconds")], Form::Wait)
        .help("Pauses this agent while the others carry on. One second is 60 rounds. The time is rounded up, to at least one round.")
        .example("crt 2\nask-turtles [if who = 0 [wait 0.1] print who]", "1\n0"),
    form(&["wait-until"], &[block("test")], Form::WaitUntil)
        .help("Pauses this agent until the test is true. It checks the test once in each round.")
        .example("crt 2\nask-turtles [ifelse who = 0 [wait-until [count-turtles = 1] print \"alone\"] [wait 1 die]]", "alone"),
    form(&["one-by-one"], &[block("commands")], Form::OneByOne)
        .ours()
        .help("Makes agents that act together take turns at these commands, in a random order. Each agent then sees what the earlier ones did.")
        .example("turns together\ncrt 3\nask-turtles [one-by-one [setx 1 + max-of-turtles [xcor]]]\nprint sort values-of-turtles [xcor]", "[1 2 3]"),
    form(&["together"], &[block("commands")], Form::Together)
        .ours()
        .help("Makes all the asked agents run each command at the same moment, like the cells in the Game of Life. The blocks of an `ifelse` run one after the other, so look at the neighbours before it. It must be the whole block of an ask, or of a turtles' button.")
        .example("crt 2\nask-turtles [together [seth heading-of (1 - who)]]\nprint values-of-turtles [heading]", "[180 0]"),
    form(&["stop"], &[], Form::Stop)
        .help("Leaves the procedure early, or the block that the agent was asked to run. In `go`, or any other procedure that an observer's forever button calls, it also stops the button.")
        .example("to greet print 1 stop print 2 end\ngreet", "1"),
    form(&["stopall"], &[], Form::StopAll)
        .help("Stops every button and every typed line that is running.")
        .example("print 1 stopall print 2", "1"),
    form(&["output"], &[any("value")], Form::Output)
        .help("Ends the procedure, and gives this value back as its answer. A procedure that uses `output` is a reporter.")
        .example("to twice :n output 2 * :n end\nprint twice 21", "42"),
    form(&["ignore"], &[any("value")], Form::Ignore)
        .help("Calculates a value and throws it away. Use it to call a reporter when you do not need the answer.")
        .example("to noisy print \"called\" output 1 end\nignore noisy", "called"),
    form(&["error"], &[any("value")], Form::Error)
        .ours()
        .help("Stops with an error, and shows the value as the message.")
        .example("if count-turtles > 0 [error \"the world is not empty\"]", ""),
    form(&["let"], &[block(":name value …")], Form::Let)
        .help("Makes temporary variables, called locals, from left to right. They last until the end of the block or procedure that the `let` is in.")
        .example("let [:a 2 :b :a + 1]\nprint :b", "3"),
    form(&["set"], &[any("name"), any("value")], Form::Set)
        .help("Changes a local or a variable. `set energy 5` is the same as `setenergy 5`.")
        .example("let [:a 1]\nset :a :a + 4\nprint :a", "5"),
];
