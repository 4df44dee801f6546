//! The words that only a person can use, since a program may reach no file and has no say over its pace.

use crate::diagnostic::Error;

pub(super) struct PromptWord {
    pub action: Action,
    pub name: &'static str,
    pub input: Option<&'static str>,
    purpose: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Help,
    Open,
    Load,
    Save,
    Steps,
    Back,
    Press,
    Inspect,
    Why,
    PauseWhen,
    Pause,
    Resume,
    Quit,
}

const fn word(
    action: Action,
    name: &'static str,
    input: Option<&'static str>,
    purpose: &'static str,
) -> PromptWord {
    PromptWord { action, name, input, purpose }
}

pub(super) const PROMPT_WORDS: [PromptWord; 14] = [
    word(Action::Help, "help", Some("WORD"), "explain a word"),
    word(Action::Open, "open", Some("\"FILE\""), "open a program, a saved run or a bundled model"),
    word(Action::Load, "load", Some("\"FILE\""), "add a file to the program"),
    word(
        Action::Save,
        "save",
        Some("\"FILE\""),
        "save the program; a name that ends in .starling saves the whole run",
    ),
    word(Action::Steps, "steps", Some("N"), "advance the run N steps, and pause"),
    word(Action::Back, "rewind", Some("N"), "go back N steps, and pause"),
    word(Action::Back, "back", Some("N"), "the same, as /back: without the slash it moves the turtles"),
    word(
        Action::PauseWhen,
        "pause-when",
        Some("[TEST]"),
        "pause after the first step at which the test is true",
    ),
    word(Action::Inspect, "inspect", Some("WHO"), "print the variables of a turtle, or of the patch [x y]"),
    word(
        Action::Why,
        "why",
        Some("WHO [VARIABLE]"),
        "tell what it did in the last step, or what last changed the variable or a global",
    ),
    word(Action::Press, "press", Some("\"LABEL\""), "press one of the program's buttons"),
    word(Action::Pause, "pause", None, "pause the run in the window"),
    word(Action::Resume, "resume", None, "continue after a pause"),
    word(Action::Quit, "quit", None, "leave"),
];

pub(super) const INTRODUCTION: &str = "\
Type Logo: `repeat 4 [fd 100 rt 90]` draws a square in an empty world.
`crt 10` makes turtles, `fd 5` moves them all, `count-turtles` shows a value.
`to … end` defines a new word. Tab completes a word.
";

impl PromptWord {
    fn form(&self) -> String {
        self.input.map_or(self.name.to_owned(), |input| format!("{} {input}", self.name))
    }

    /// Refuses an input that is missing or not wanted.
    pub(super) fn check(&self, input: &str) -> Result<(), Error> {
        if self.action == Action::Help || input.is_empty() == self.input.is_none() {
            return Ok(());
        }
        let inputs = if self.input.is_some() { "one input" } else { "no input" };
        Err(Error::plain(format!("`{}` takes {inputs}", self.name))
            .with_hint(format!("write {}", self.form())))
    }

    /// The window's pane is too narrow for columns.
    pub(super) fn explanation(&self, in_columns: bool) -> String {
        let form = if in_columns { format!("  {:<19}", self.form()) } else { format!("{} –", self.form()) };
        format!("{form} {}\n", self.purpose)
    }
}

pub(crate) fn explain_prompt_word(name: &str) -> Option<String> {
    PROMPT_WORDS.iter().find(|word| word.name.eq_ignore_ascii_case(name)).map(|word| word.explanation(false))
}
