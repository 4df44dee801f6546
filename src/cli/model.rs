//! The arguments that say which program to load, and how.

use super::{Failure, console};
use crate::diagnostic::Error;
use crate::resolve::nearest;
use crate::simulation::{Options, Simulation};
use crate::syntax::{Source, normal_name};
use crate::value::Value;
use crate::world::{Edges, Topology};
use crate::{bundled, files, maths};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args, Clone)]
pub struct ModelArgs {
    /// Program files, or the name of a bundled model. A later file's definitions replace an earlier one's
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The same seed gives the same run. Without it one is drawn, and shown on standard error
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a slider or a switch
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, Value)>,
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
}

/// A number or a truth value, as `--set` takes it.
pub fn setting_value(text: &str) -> Result<Value, String> {
    let plain = normal_name(text.trim());
    match (plain.parse::<bool>(), plain.parse::<f64>()) {
        (Ok(truth), _) => Ok(truth.into()),
        (_, Ok(number)) if number.is_finite() => Ok(number.into()),
        _ if plain.contains(',') => {
            Err(format!("`{text}` is not a number; a fraction is written with a point"))
        }
        _ => Err(format!("`{text}` is not a number, `true` or `false`")),
    }
}

fn setting(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as numbirds=200")?;
    Ok((name.trim().to_owned(), setting_value(value)?))
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some((width.parse::<f64>().ok()?, height.parse::<f64>().ok()?)));
    let (width, height) = sides.ok_or("write it as WIDTHxHEIGHT, such as 101x101")?;
    Topology::new(width, height, Edges::Wrap).map_err(|problem| Error::from(problem).summary())?;
    Ok((width as u32, height as u32))
}

/// A file, or where there is none, the bundled model of that name.
pub fn find_source(path: &Path) -> Result<Source, Error> {
    let name = path.to_string_lossy();
    match bundled::find(&name) {
        Some(model) if !path.is_file() => {
            return Ok(Source::new(&format!("{}.logo", model.name), model.text));
        }
        _ if path.exists() => return files::read_source(path),
        _ => {}
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let hint = match nearest(&stem, bundled::MODELS.iter().map(|model| model.name)) {
        _ if path.with_added_extension("logo").is_file() => format!("did you mean {name}.logo?"),
        Some(model) => format!("for the bundled model, write just `{model}`"),
        None => "`starling models` lists the bundled models".into(),
    };
    files::read_source(path).map_err(|error| error.with_hint(hint))
}

/// A seed that is short enough to type again.
pub fn draw_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

impl ModelArgs {
    pub fn sources(&self) -> Result<Vec<Source>, Error> {
        self.files.iter().map(|path| find_source(path)).collect()
    }

    /// Also sets up the process: its threads, its vector instructions and Ctrl-C.
    pub fn options(&self) -> Result<Options, Failure> {
        maths::set_vector_instructions(!self.no_simd);
        if let Some(threads) = self.threads {
            // This fails only if the pool is already there.
            let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        }
        let seed = self.seed.unwrap_or_else(|| {
            let seed = draw_seed();
            console::tell(&format!("seed: {seed}"));
            seed
        });
        Ok(Options {
            seed,
            world: self.world,
            settings: self.settings.clone(),
            index: !self.no_index,
            parallel: self
                .threads
                .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
                > 1,
            host: Arc::new(console::Console::new()),
            halt: console::halt(),
        })
    }
}

/// Loads a program. A setting that does not fit it is a wrong call, not an error of the program's.
pub fn load(sources: &[Source], options: Options) -> Result<Simulation, Failure> {
    let checked = Simulation::load(sources, Options { settings: Vec::new(), ..options.clone() })?;
    checked
        .fresh(options)
        .map_err(|error| Failure::Usage(error.to_string().trim_start_matches("error: ").to_owned()))
}
