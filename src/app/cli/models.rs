//! `starling models`.

use super::CommandError;
use crate::app::console;
use crate::app::files;
use crate::bundled::{self, MODELS};
use crate::diagnostic::Error;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The model to write out. Without it, all are listed
    name: Option<String>,
    /// The file to write it to, which must not exist yet, or - for standard output [default: NAME.logo]
    file: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), CommandError> {
    let Some(name) = args.name else {
        MODELS.iter().for_each(|model| console::print(&format!("{:<14}{}\n", model.name, model.summary())));
        console::tell("\n`starling run NAME` runs one, and `starling models NAME` writes it out to edit.");
        return Ok(());
    };
    let unknown = || {
        Error::plain(format!("there is no bundled model `{name}`")).with_hint("`starling models` lists them")
    };
    let model = bundled::find(name.trim_end_matches(".logo")).ok_or_else(unknown)?;
    let path = args.file.unwrap_or_else(|| format!("{}.logo", model.name).into());
    if path.as_os_str() == "-" {
        console::print(model.text);
        for table in model.tables() {
            console::tell(&format!(
                "It needs {} beside it, which `starling models {}` writes.",
                table.file, model.name
            ));
        }
    } else if path.exists() {
        let hint = format!("name another file: `starling models {} FILE`", model.name);
        return Err(Error::plain(format!("{} is already there", path.display())).with_hint(hint).into());
    } else {
        write_tables(model, &path)?;
        files::write_whole(&path, model.text.as_bytes())?;
        console::tell(&format!("Wrote {0}. Run it with `starling run {0}`.", path.display()));
    }
    Ok(())
}

/// A table that is already there may be the user's own, and stays.
fn write_tables(model: &bundled::Model, program: &Path) -> Result<(), Error> {
    for table in model.tables() {
        let path = program.with_file_name(table.file);
        if path.exists() {
            console::tell(&format!("{} is already there, and is what the model will read.", path.display()));
        } else {
            files::write_whole(&path, table.text.as_bytes())?;
            console::tell(&format!("Wrote {}, which the model reads.", path.display()));
        }
    }
    Ok(())
}
