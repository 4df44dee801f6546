//! A simulation behind a lock of its own, so that it works without the interpreter's.

use crate::detaching::{detached, haltable};
use crate::errors::{exception, warning};
use crate::host::Interpreter;
use crate::lock::Lock;
use crate::values::{Given, array, cells, object};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use starling::binding::{self, Agents, DataFile, Program};
use starling::{Error, Options, Simulation};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long steps go on before Python's signal handlers get their turn.
const SLICE: Duration = Duration::from_millis(100);

type Object<'py> = Bound<'py, PyAny>;

#[derive(FromPyObject)]
enum GivenFile {
    Exact(PyBackedBytes),
    Path(PathBuf),
}

/// `"turtles"`, `"patches"` or `"links"`; or `None`, for the observer.
struct Whose(Option<Agents>);

impl FromPyObject<'_, '_> for Whose {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Whose> {
        match object.extract::<Option<&str>>()? {
            None => Ok(Whose(None)),
            Some("turtles") => Ok(Whose(Some(Agents::Turtles))),
            Some("patches") => Ok(Whose(Some(Agents::Patches))),
            Some("links") => Ok(Whose(Some(Agents::Links))),
            Some(other) => {
                Err(PyValueError::new_err(format!("agents are turtles, patches or links, not {other}")))
            }
        }
    }
}

#[pyclass(frozen, module = "starling._native")]
pub struct Engine {
    simulation: Mutex<Simulation>,
    /// While a thread holds this, no other reads or changes the model.
    #[pyo3(get)]
    moment: Py<Lock>,
    /// While a thread holds this, no other makes a step. It is taken before `moment`.
    #[pyo3(get)]
    stepping: Py<Lock>,
    host: Arc<Interpreter>,
}

impl Engine {
    fn new(py: Python, make: impl FnOnce(Options) -> PyResult<Simulation>) -> PyResult<Engine> {
        let host = Interpreter::new();
        let lock = || Py::new(py, Lock::new(host.clone()));
        Ok(Engine { simulation: make(host.options())?.into(), moment: lock()?, stepping: lock()?, host })
    }

    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Simulation) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let held = self.moment.get().hold(py)?;
        let result = haltable(py, &self.host.halt, || {
            let mut simulation = self.simulation.lock().unwrap_or_else(PoisonError::into_inner);
            self.host.halt.lower();
            work(&mut simulation)
        });
        let printed = self.host.take_failure();
        drop(held);
        let result = result?;
        printed?;
        // The exception of a signal's handler stands for the halt that the signal caused.
        py.check_signals()?;
        result.map_err(exception)
    }

    fn look<T: Send>(&self, py: Python, work: impl FnOnce(&Simulation) -> T + Send) -> PyResult<T> {
        self.with(py, |simulation| Ok(work(simulation)))
    }
}

#[pymethods]
impl Engine {
    /// It also gives the program's warnings.
    #[staticmethod]
    fn load(
        py: Python,
        program: (Vec<PathBuf>, Option<String>, Vec<(String, GivenFile)>),
        seed: Option<u64>,
        settings: Vec<(String, Given)>,
        world: Option<(u32, u32)>,
        turns: Option<&str>,
    ) -> PyResult<(Engine, Vec<PyErr>)> {
        let (files, text, data) = program;
        let file = |(name, file)| match file {
            GivenFile::Exact(bytes) => (name, DataFile::Exact(bytes.to_vec())),
            GivenFile::Path(path) => (name, DataFile::Path(path)),
        };
        let program = Program { files, text, data: data.into_iter().map(file).collect() };
        let mut warnings = Vec::new();
        let engine = Engine::new(py, |mut options| {
            options.settings = settings.into_iter().map(|(name, value)| (name, value.0)).collect();
            options.world = world;
            options.turns = turns.map(str::parse).transpose().map_err(PyValueError::new_err)?;
            let opened;
            (opened, warnings) = detached(py, || binding::with_warnings(|| program.open(options, seed)));
            opened.map_err(exception)
        })?;
        warnings.extend(engine.look(py, binding::warnings)?);
        Ok((engine, warnings.into_iter().map(warning).collect()))
    }

    #[staticmethod]
    fn restore(py: Python, saved: &[u8]) -> PyResult<Engine> {
        Engine::new(py, |options| detached(py, || binding::open_saved(saved, options)).map_err(exception))
    }

    fn copy(&self, py: Python, seed: Option<u64>) -> PyResult<Engine> {
        Engine::new(py, |options| self.with(py, |simulation| binding::copy(simulation, options, seed)))
    }

    fn halt(&self) {
        self.host.halt.raise();
    }

    fn start(&self, py: Python) -> PyResult<()> {
        self.with(py, Simulation::start)
    }

    fn step(&self, py: Python, steps: u64) -> PyResult<u64> {
        let (mut made, mut has_stopped) = (0, false);
        while made < steps && !has_stopped {
            let _held = self.stepping.get().hold(py)?;
            self.with(py, |simulation| {
                let began = Instant::now();
                loop {
                    has_stopped = !binding::step(simulation)?;
                    made += u64::from(!has_stopped);
                    if has_stopped || made == steps || began.elapsed() > SLICE {
                        return Ok(());
                    }
                }
            })?;
        }
        Ok(made)
    }

    /// It also gives any warnings about data that the code declares.
    fn run<'py>(&self, py: Python<'py>, code: &str) -> PyResult<(Option<Object<'py>>, Vec<PyErr>)> {
        let (value, warnings) = self.with(py, |simulation| {
            let (value, warnings) = binding::with_warnings(|| binding::run(simulation, code));
            Ok((value?, warnings))
        })?;
        let value = value.map(|value| object(py, &value)).transpose()?;
        Ok((value, warnings.into_iter().map(warning).collect()))
    }

    fn evaluate<'py>(&self, py: Python<'py>, code: &str) -> PyResult<Object<'py>> {
        object(py, &self.with(py, |simulation| simulation.evaluate(code))?)
    }

    /// One that fails has its exception in place of a value.
    fn monitors<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Object<'py>)>> {
        let reading = |(label, value)| match value {
            Ok(value) => Ok((label, object(py, &value)?)),
            Err(error) if Error::is_halt(&error) => Err(exception(error)),
            Err(error) => Ok((label, exception(error).into_value(py).into_bound(py).into_any())),
        };
        self.look(py, binding::monitors)?.into_iter().map(reading).collect()
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Object<'py>)>> {
        let settings = self.look(py, binding::settings)?;
        settings.into_iter().map(|(name, value)| Ok((name, object(py, &value)?))).collect()
    }

    fn ticks(&self, py: Python) -> PyResult<u64> {
        self.look(py, Simulation::ticks)
    }

    fn seed(&self, py: Python) -> PyResult<u64> {
        self.look(py, binding::seed)
    }

    fn size(&self, py: Python) -> PyResult<(u32, u32)> {
        self.look(py, binding::size).map(Into::into)
    }

    fn is_running(&self, py: Python) -> PyResult<bool> {
        self.look(py, binding::is_running)
    }

    fn set_running(&self, py: Python, is_down: bool) -> PyResult<()> {
        self.with(py, |simulation| {
            binding::set_running(simulation, is_down);
            Ok(())
        })
    }

    fn owner_of(&self, py: Python, name: &str) -> PyResult<Option<String>> {
        Ok(self.with(py, |simulation| binding::owner_of(simulation, name))?.map(|agents| agents.to_string()))
    }

    fn variables(&self, py: Python, agents: Whose) -> PyResult<Vec<String>> {
        self.look(py, |simulation| binding::variables(simulation, agents.0))
    }

    fn column<'py>(&self, py: Python<'py>, agents: Whose, name: String) -> PyResult<Object<'py>> {
        array(py, self.with(py, |simulation| binding::values(simulation, agents.0, &[name]))?.remove(0))
    }

    /// The keys and then some variables, all of one moment.
    fn table<'py>(
        &self,
        py: Python<'py>,
        agents: Whose,
        names: Vec<String>,
    ) -> PyResult<Vec<(String, Object<'py>)>> {
        let (keys, values) = self.with(py, |simulation| {
            Ok((binding::keys(simulation, agents.0), binding::values(simulation, agents.0, &names)?))
        })?;
        let keys = keys.into_iter().map(|(name, cells)| (name.to_owned(), cells));
        keys.chain(names.into_iter().zip(values)).map(|(name, cells)| Ok((name, array(py, cells)?))).collect()
    }

    fn assign(&self, py: Python, agents: Whose, name: &str, values: &Bound<PyAny>) -> PyResult<()> {
        let values = cells(values)?;
        self.with(py, |simulation| binding::assign(simulation, agents.0, name, values))
    }

    fn set_global(&self, py: Python, name: &str, value: Given) -> PyResult<()> {
        self.with(py, |simulation| binding::assign(simulation, None, name, vec![Some(value.0)]))
    }

    fn png(&self, py: Python, size: Option<u32>) -> PyResult<Vec<u8>> {
        self.with(py, |simulation| binding::png(simulation, size))
    }

    fn saved(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with(py, |simulation| binding::saved(simulation))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.with(py, |simulation| binding::save(simulation, &path))
    }
}
