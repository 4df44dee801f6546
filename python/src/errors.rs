//! Starling's errors and warnings as Python's exceptions.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use starling::Error;
use starling::binding::Report;

pyo3::import_exception!(starling._errors, StarlingError);
pyo3::import_exception!(starling._errors, StarlingWarning);

pub fn exception(error: Error) -> PyErr {
    let Report { text, message, place } = Report::of(&error);
    if error.is_halt() {
        PyKeyboardInterrupt::new_err(text)
    } else {
        StarlingError::new_err((text, message, place))
    }
}

pub fn warning(Report { text, message, place }: Report) -> PyErr {
    StarlingWarning::new_err((text, message, place))
}
