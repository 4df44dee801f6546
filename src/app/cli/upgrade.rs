//! `starling upgrade`.

use super::CommandError;
use crate::app::io_error::reason;
use crate::app::{console, files};
use crate::diagnostic::Error;
use crate::simulation::{Options, Simulation, files_of_run};
use crate::syntax::{self, SourceMap};
use crate::upgrade::{File, Insertions, upgrade_files};
use crate::walk::with_room;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The files of one program, as `run` takes them. A bundled model or a saved run before them only lends its names
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    data: files::DataArgs,
}

pub fn run(args: Args) -> Result<(), CommandError> {
    args.data.adopt();
    let saved = args.files.first().filter(|path| files::is_saved_run(path));
    let paths = &args.files[usize::from(saved.is_some())..];
    let mut program = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    if !program.iter().any(|file| file.is_old) {
        return Err(CommandError::Usage(
            Error::plain("there is no file of Logo to upgrade")
                .with_hint("a saved run or a bundled model needs no upgrade, and opens as it is"),
        ));
    } else if let Some(path) = saved {
        program = files_of_run(&path.display().to_string(), &files::read_run(path)?, &program)?;
    }
    let first = program.len() - paths.len();
    let old = program.clone();
    let inserted = upgrade_files(&mut program, false);
    let mut upgraded = program[first..].iter().map(|file| &file.source);
    upgraded.try_for_each(check_syntax).or_else(|error| {
        old[first..].iter().try_for_each(|file| check_syntax(&file.source)).and(Err(error))
    })?;

    // No file is replaced until all have been written.
    let changed = paths
        .iter()
        .zip(old[first..].iter().zip(&inserted[first..]))
        .filter(|(_, (_, made))| !made.0.is_empty());
    let drafts = changed.clone().map(|(path, (file, made))| rewritten(path, file.source.text(), made));
    drafts.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(files::Draft::keep)?;
    for (_, (file, made)) in changed.clone() {
        for (at, reason) in
            made.0.iter().filter_map(|insertion| Some((insertion.at, insertion.reason.as_ref()?)))
        {
            console::print(&format!(
                "{}:{}: {reason}\n",
                file.source.name(),
                file.source.line_of(at as u32).0
            ));
        }
    }
    if changed.count() == 0 {
        console::print("Nothing needed to change.\n");
    }

    let sources: Vec<_> = program.into_iter().map(|file| file.source.migrated(false)).collect();
    if let (None, Err(error)) = (saved, Simulation::load(&sources, Options::default())) {
        console::report(|color| {
            format!("The program has mistakes that only you can fix:\n\n{}", error.render(color))
        });
    }
    Ok(())
}

fn read(path: &Path) -> Result<File, Error> {
    files::check_spares_netlogo(path)
        .map_err(|error| error.with_hint("`starling translate` writes it as a Starling program"))?;
    Ok(File { is_old: path.is_file(), ..File::old(files::find_source(path)?) })
}

/// Where brackets do not pair up, nobody can tell how the rest was meant to be read.
fn check_syntax(source: &syntax::Source) -> Result<(), Error> {
    let mut sources = SourceMap::default();
    with_room(|| syntax::parse(sources.add(source.clone()), source.text()))
        .map(drop)
        .map_err(|errors| sources.error(errors))
}

fn rewritten(path: &Path, text: &str, insertions: &Insertions) -> Result<files::Draft, Error> {
    let name = path.display();
    let old = std::fs::read(path)
        .map_err(|error| Error::plain(format!("cannot read {name}: {}", reason(&error))))?;
    let new = files::spliced(&old, text, insertions).ok_or_else(|| {
        Error::plain(format!("{name} cannot be upgraded in its own encoding"))
            .with_hint("save it as UTF-8, and upgrade it again")
    })?;
    let mut draft = files::Draft::create(path)?;
    draft.write_all(&new).map_err(|error| files::cannot_write(path, &error))?;
    Ok(draft)
}
