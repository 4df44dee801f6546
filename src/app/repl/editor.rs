//! The prompt at a terminal: history, completion, hints and colours.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{
    Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext,
    EventHandler, ExternalPrinter, Helper, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::output::Output;
use super::wait;
use crate::advice::document::Role;
use crate::app::console::{self, has_colors};
use crate::app::live::Live;
use crate::app::state;
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::typing;
use crate::live::{Listener, Request};
use crate::simulation::Vocabulary;

const PROMPT: &str = "? ";
const HISTORY_LINES: usize = 5000;

/// Reads and runs lines until the user leaves.
pub(crate) fn converse(live: &Live, output: &Arc<Output>, ctrl_c: &Halt) -> Result<(), Error> {
    let failed = |error: ReadlineError| Error::plain(format!("cannot use the terminal: {error}"));
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)
        .map_err(failed)?
        .completion_type(CompletionType::List)
        // Also under NO_COLOR, for the marker of a further line.
        .color_mode(ColorMode::Forced);
    let mut editor: Editor<Assistant, FileHistory> = Editor::with_config(config.build()).map_err(failed)?;
    for enter in [KeyEvent(KeyCode::Enter, Modifiers::NONE), KeyEvent::ctrl('J')] {
        editor.bind_sequence(enter, EventHandler::Conditional(Box::new(NextLine)));
    }
    // A prompt that cannot keep its history is still a prompt.
    let history = state::file("history");
    history.iter().for_each(|file| drop(editor.load_history(file)));
    let relays = editor.create_external_printer().map(|printer| relay(printer, Arc::clone(output))).is_ok();

    output.note(&format!("Starling {}. Type help for help; Ctrl-D leaves.", env!("CARGO_PKG_VERSION")));
    // The terminal echoes Ctrl-C, and leaves its line open.
    let finish = |work| wait(live, &work, ctrl_c, || output.print("\n"));
    finish(live.ask(Request::AwaitSetup));
    while !live.is_closed() {
        editor.set_helper(Some(Assistant { vocabulary: live.vocabulary(), is_blank: Cell::new(true) }));
        console::flush();
        if relays {
            output.begin_editing();
        }
        let line = editor.readline(PROMPT);
        output.end_editing();
        ctrl_c.lower();
        match line {
            Ok(line) if line.trim().is_empty() => {}
            Ok(line) => {
                editor.add_history_entry(&line).ok();
                history.iter().for_each(|file| drop(editor.append_history(file)));
                finish(live.ask(|waiter| Request::Line(without_margin(line), waiter)));
            }
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => {
                if editor.helper().is_some_and(|assistant| assistant.is_blank.get()) {
                    let was_running = live.board().running;
                    if was_running {
                        live.send(Request::StopAll);
                    }
                    output.note(if was_running { "stopped" } else { "Ctrl-D or quit leaves." });
                }
            }
            // A terminal that has hung up says so again at once, and that is taken for a yes.
            Err(ReadlineError::Eof) => finish(live.ask(|waiter| Request::Line("/quit".into(), waiter))),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                output.error(&Error::plain("the terminal sent something that is not UTF-8"));
            }
            Err(error) => return Err(failed(error)),
        }
    }
    Ok(())
}

/// Shows what the run prints above the line being edited. The editor's printer can block until the next
/// prompt, so it has a thread to itself.
fn relay(mut printer: impl ExternalPrinter + Send + 'static, output: Arc<Output>) {
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(50));
            let held = output.take_held();
            if !held.is_empty() && printer.print(held).is_err() {
                return;
            }
        }
    });
}

/// The editor has no second prompt, so each further line begins with blanks that are shown as one.
const MARGIN: &str = "\n  ";
const MARKER: &str = "> ";

struct NextLine;

impl ConditionalEventHandler for NextLine {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        typing::goes_on(context.line()).then(|| Cmd::Insert(1, MARGIN.into()))
    }
}

/// Pasted lines come without it.
fn without_margin(lines: String) -> String {
    if lines.matches('\n').count() == lines.matches(MARGIN).count() {
        lines.replace(MARGIN, "\n")
    } else {
        lines
    }
}

struct Assistant {
    vocabulary: Vocabulary,
    /// Ctrl-C drops a half-typed line, and stops the run only when there is none.
    is_blank: Cell<bool>,
}

impl Helper for Assistant {}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        if ["open ", "load ", "save "]
            .iter()
            .any(|word| line[..cursor].trim_start_matches([' ', '/']).starts_with(word))
        {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (start, words) = typing::completions(&line[..cursor], &self.vocabulary);
        Ok((start, words.into_iter().map(|word| Pair { display: word.clone(), replacement: word }).collect()))
    }
}

/// The names of inputs: to be read, not to be taken into the line.
struct InputsDue(String);

impl Hint for InputsDue {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = InputsDue;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<InputsDue> {
        self.is_blank.set(line.is_empty());
        // Without colour a hint could not be told from what was typed.
        (cursor == line.len() && has_colors()).then(|| typing::hint(line, &self.vocabulary))?.map(InputsDue)
    }
}

impl Validator for Assistant {}

fn styled(style: &str, text: &str) -> String {
    if has_colors() { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let mut shown = String::new();
        let mut copied = 0;
        for (range, role) in self.vocabulary.colors(line) {
            let style = match role {
                Role::Comment => "2",
                Role::Text => "32",
                Role::Number | Role::Constant => "33",
                Role::Local => "35",
                Role::Keyword => "1",
                Role::BuiltIn | Role::Procedure | Role::Variable => "36",
                Role::Bracket | Role::Operator | Role::Unknown => continue,
            };
            shown += &line[copied..range.start];
            copied = range.end;
            shown += &styled(style, &line[range]);
        }
        Cow::Owned((shown + &line[copied..]).replace(MARGIN, &format!("\n{}", styled("1;34", MARKER))))
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Cow::Owned(styled("1;34", prompt))
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Cow::Owned(styled("2", hint))
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
