//! The prompt at a terminal: history, completion, hints and colours.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Editor, ExternalPrinter, Helper};

use super::output::Output;
use super::wait;
use crate::app::console::{self, has_colors};
use crate::app::live::Live;
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::typing::{self, Piece};
use crate::live::{Listener, Request};
use crate::simulation::Vocabulary;
use crate::syntax::is_unfinished;

const PROMPT: &str = "? ";
const HISTORY_LINES: usize = 5000;

/// Reads and runs lines until the user leaves.
pub(crate) fn converse(live: &Live, output: &Arc<Output>, ctrl_c: &Halt) -> Result<(), Error> {
    let failed = |error: ReadlineError| Error::plain(format!("cannot use the terminal: {error}"));
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)
        .map_err(failed)?
        .completion_type(CompletionType::List)
        .color_mode(if has_colors() { ColorMode::Enabled } else { ColorMode::Disabled });
    let mut editor: Editor<Assistant, FileHistory> = Editor::with_config(config.build()).map_err(failed)?;
    // A prompt that cannot keep its history is still a prompt.
    let history = history_file();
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
                finish(live.ask(|waiter| Request::Line(line, waiter)));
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
            Err(ReadlineError::Eof) => break,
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

fn history_file() -> Option<PathBuf> {
    let named =
        |variable: &str| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let state = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA"));
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("starling");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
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
        if ["load ", "save "]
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

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_unfinished(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

fn styled(style: &str, text: &str) -> String {
    format!("\x1b[{style}m{text}\x1b[0m")
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let colored = |(piece, text): (Piece, &str)| match piece {
            Piece::Comment => styled("2", text),
            Piece::Text => styled("32", text),
            Piece::Number => styled("33", text),
            Piece::Local => styled("35", text),
            Piece::Word if ["to", "end"].iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                styled("1", text)
            }
            Piece::Word if self.vocabulary.describe(text).is_some() => styled("36", text),
            _ => text.to_owned(),
        };
        Cow::Owned(typing::pieces(line).map(colored).collect())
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
