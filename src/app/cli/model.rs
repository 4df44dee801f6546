//! The arguments that say which program to load, and how.

use super::CommandError;
use crate::app::console;
use crate::app::files;
use crate::app::live::draw_seed;
use crate::diagnostic::Error;
use crate::shortcuts::Shortcuts;
use crate::simulation::{Options, Simulation, typed_setting};
use crate::syntax::Source;
use crate::turns::Turns;
use crate::value::Value;
use crate::world::{Edges, Topology};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args, Clone)]
pub struct ModelArgs {
    /// Program files, or the name of a bundled model, or first a saved run. A later file's definitions replace an earlier one's
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The same seed gives the same run. Without it one is drawn, and shown on standard error
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a slider, a switch, a chooser or an input box
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, Value)>,
    #[command(flatten)]
    pub data: files::DataArgs,
    /// The size of the world in patches, in place of the declared one
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub world: Option<(u32, u32)>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Scan everyone in place of using the spatial index. The run is the same, only slower
    #[arg(long)]
    pub no_index: bool,
    /// Leave the processor's wider vector instructions unused. The run is the same, only slower
    #[arg(long)]
    pub no_simd: bool,
    /// Turn off all optimisations, and follow the language's rules one by one. The run is the same, only far slower
    #[arg(long)]
    pub plain: bool,
    /// The order in which agents act, in place of the declared one: one-by-one, together or by-who
    #[arg(long, value_name = "MODE")]
    pub turns: Option<Turns>,
}

fn setting(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as numbirds=200")?;
    Ok((name.trim().to_owned(), typed_setting(value)))
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some((width.parse::<f64>().ok()?, height.parse::<f64>().ok()?)));
    let (width, height) = sides.ok_or("write it as WIDTHxHEIGHT, such as 101x101")?;
    Topology::new(width, height, Edges::Wrap).map_err(|message| Error::from(message).summary())?;
    Ok((width as u32, height as u32))
}

impl ModelArgs {
    /// The first file, if that is a saved run.
    pub fn saved_run(&self) -> Option<&PathBuf> {
        self.files.first().filter(|path| files::is_saved_run(path))
    }

    /// Those of some outputs that the saved run's data were read from.
    pub fn originals_of_saved_run(&self, opened: &Simulation, outputs: &[&Path]) -> Vec<PathBuf> {
        let Some(path) = self.saved_run() else { return Vec::new() };
        let sources = (0..opened.sources().next()).map(|source| opened.sources().get(source).clone());
        files::stored_originals(path, &sources.collect::<Vec<_>>(), outputs)
    }

    /// The files of Logo, which may follow a saved run.
    pub fn sources_to_open(&self) -> Result<Vec<Source>, CommandError> {
        let files = self.files[usize::from(self.saved_run().is_some())..].to_vec();
        ModelArgs { files, ..self.clone() }.sources().map_err(|error| match error {
            CommandError::Usage(error) if self.saved_run().is_some() => CommandError::Usage(error.with_hint(
                "a saved run keeps its own data; to replace them, declare others in a later file",
            )),
            other => other,
        })
    }

    /// Loads the program, or opens the saved run.
    pub fn open(&self, sources: &[Source]) -> Result<Simulation, CommandError> {
        let Some(path) = self.saved_run() else { return load(sources, self.options()?) };
        // The run has a seed of its own, so none is drawn.
        let mut options = ModelArgs { seed: self.seed.or(Some(0)), ..self.clone() }.options()?;
        let settings = std::mem::take(&mut options.settings);
        let name = path.display().to_string();
        let mut simulation =
            Simulation::open(&name, &files::read_run(path)?, sources, options, self.seed.is_some())?;
        settings
            .into_iter()
            .try_for_each(|(name, value)| simulation.set(&name, value))
            .map_err(CommandError::Usage)?;
        Ok(simulation)
    }

    pub fn sources(&self) -> Result<Vec<Source>, CommandError> {
        self.data.adopt();
        let find = |path: &PathBuf| {
            let source = files::find_source(path)?;
            let copy = path.with_added_extension("logo");
            if !path.is_file() && copy.is_file() {
                console::warn(&format!("This is the bundled model; for your own, write {}.", copy.display()));
            }
            Ok(source)
        };
        let sources: Vec<Source> = self.files.iter().map(find).collect::<Result<_, Error>>()?;
        self.data.check(&sources).map_err(CommandError::Usage)?;
        Ok(sources)
    }

    /// Also sets up the process: its threads and Ctrl-C.
    pub fn options(&self) -> Result<Options, CommandError> {
        start_threads(self.threads.map_or(0, usize::from))?;
        let seed = self.seed.unwrap_or_else(|| {
            let seed = draw_seed();
            console::tell(&format!("seed: {seed}"));
            seed
        });
        Ok(Options {
            seed,
            world: self.world,
            settings: self.settings.clone(),
            turns: self.turns,
            plain: self.plain,
            shortcuts: Shortcuts { vectors: !self.no_simd, ..Shortcuts::all(true) },
            index: !self.no_index,
            parallel: rayon::current_num_threads() > 1,
            host: Arc::new(console::ConsoleHost::new()),
            halt: console::halt(),
        })
    }
}

/// Loads a program. An error at no place in it comes from the options, and is a wrong call.
pub fn load(sources: &[Source], options: Options) -> Result<Simulation, CommandError> {
    let placeless = |error: &Error| error.diagnostics()[0].place.is_none();
    Simulation::load(sources, options)
        .map_err(|error| if placeless(&error) { CommandError::Usage(error) } else { error.into() })
}

pub fn warn_if_stepless(simulation: &Simulation, steps: Option<u64>) {
    if steps.is_some_and(|steps| steps > 0) && simulation.run_button().is_none() {
        console::warn("No steps are made: there is no procedure `go`, and no button \"go\" or \"start\".");
    }
}

/// With 0 there is one for each core.
pub(super) fn start_threads(count: usize) -> Result<(), Error> {
    let failure = rayon::ThreadPoolBuilder::new().num_threads(count).build_global().err();
    // One with no cause only says that the pool is already there.
    match failure.as_ref().and_then(std::error::Error::source) {
        Some(cause) => Err(Error::plain(format!("cannot start the threads: {cause}"))
            .with_hint("ask for fewer with --threads")),
        None => Ok(()),
    }
}
