//! `starling translate`.

use super::CommandError;
use super::check::tell_notes;
use crate::app::{console, files};
use crate::diagnostic::Error;
use crate::simulation::{Options, Simulation};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A .nlogox or .nlogo file
    model: PathBuf,
    /// The file to write, which must not exist yet, or - for standard output [default: the model's name with .logo]
    file: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), CommandError> {
    let path = args.file.unwrap_or_else(|| args.model.with_extension("logo"));
    let is_printed = path.as_os_str() == "-";
    if !is_printed && path.symlink_metadata().is_ok() {
        let hint = "name another file after the model, or `-` for standard output";
        return Err(Error::plain(format!("{} is already there", path.display())).with_hint(hint).into());
    }
    files::check_spares_netlogo(&path)?;
    let source = files::translate(&args.model, None)?.source;
    tell_notes(&source);
    if is_printed {
        console::print(source.text());
    } else {
        files::write_whole(&path, source.text().as_bytes())?;
    }
    // A translation that does not load is still written, since it may be a line or two from doing so.
    Simulation::load(std::slice::from_ref(&source), Options::default())?;
    if !is_printed {
        let shown = path.display().to_string();
        let quoted = shlex::try_quote(&shown).unwrap_or_default();
        console::tell(&format!("Wrote {shown}. Run it with `starling run {quoted}`."));
    }
    Ok(())
}
