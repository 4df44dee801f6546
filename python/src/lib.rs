//! The native half of the package `starling`: values across the border, and a simulation behind a lock. All that is
//! about pandas, signals or processes is in Python, and all that is about Starling is in `starling::binding`.

mod detaching;
mod engine;
mod errors;
mod host;
mod lock;
mod values;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use crate::values::{Cell, Given, array};
    use pyo3::prelude::*;
    use starling::{Value, binding};
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::{
        detaching::{note_fork, with_handlers},
        engine::Engine,
        lock::Lock,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) {
        // glibc keeps freed blocks up to the largest that it has seen freed, which saves a page fault for each column.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    }

    #[pyfunction]
    fn command(py: Python, launcher: Vec<String>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| binding::command(launcher, arguments))
    }

    #[pyfunction]
    fn relayed_command(py: Python, launcher: Vec<String>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| binding::relayed_command(launcher, arguments))
    }

    #[pyfunction]
    fn literal(value: Given) -> String {
        binding::literal(&value.0)
    }

    #[pyfunction]
    fn sweep_columns<'py>(py: Python<'py>, csv: &[u8]) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
        let columns = py.detach(|| binding::sweep_columns(csv));
        columns.into_iter().map(|(heading, cells)| Ok((heading, array(py, cells)?))).collect()
    }

    #[pyfunction]
    fn declared_files(text: &str) -> Vec<(String, String)> {
        // The sweep reads them again, and warns then.
        binding::with_warnings(|| binding::declared_files(text)).0
    }

    #[pyfunction]
    fn exact_file(rows: Vec<Vec<Cell>>) -> Vec<u8> {
        let blank = Value::from("");
        let filled =
            |row: Vec<Cell>| row.into_iter().map(|cell| cell.0.unwrap_or_else(|| blank.clone())).collect();
        binding::exact_file(&rows.into_iter().map(filled).collect::<Vec<_>>())
    }
}
