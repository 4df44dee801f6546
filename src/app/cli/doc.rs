//! `starling doc`.

use super::CommandError;
use crate::app::console;
use crate::diagnostic::Error;
use crate::live::explain_prompt_word;
use crate::simulation::Vocabulary;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in word, such as `fd`, `setxcor-of` or `count-turtles-within`
    #[arg(allow_hyphen_values = true)]
    word: Option<String>,
}

pub fn run(args: Args) -> Result<(), CommandError> {
    let Some(word) = args.word else {
        console::print(&Vocabulary::reference());
        return Ok(());
    };
    let vocabulary = Vocabulary::default();
    let at_prompt = || explain_prompt_word(&word).map(|text| format!("At the prompt only: {text}"));
    let help = vocabulary.describe(&word).or_else(at_prompt).ok_or_else(|| {
        let hint = vocabulary
            .nearest(&word)
            .map_or("`starling doc` lists all words".into(), |near| format!("did you mean `{near}`?"));
        Error::plain(format!("there is no built-in word `{word}`")).with_hint(hint)
    })?;
    console::print(&help);
    Ok(())
}
