//! Values and columns, to Python and from it.

use crate::errors::exception;
use numpy::{PyArray1, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};
use starling::Value;
use starling::binding::{self, Cells, LIST_DEPTH};
use std::collections::HashMap;

/// Up to this size a float holds every whole number.
const EXACT: f64 = (1u64 << 53) as f64;

/// Makes Python's objects. Lists may share one long string many times, so each is made once.
pub struct Objects<'py, 'a> {
    py: Python<'py>,
    strings: HashMap<&'a str, Bound<'py, PyAny>>,
}

impl<'py, 'a> Objects<'py, 'a> {
    fn new(py: Python<'py>) -> Self {
        Objects { py, strings: HashMap::new() }
    }

    fn of(&mut self, value: &'a Value) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        Ok(match value {
            Value::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT => {
                PyInt::new(py, *number as i64).into_any()
            }
            Value::Number(number) => PyFloat::new(py, *number).into_any(),
            Value::Bool(truth) => PyBool::new(py, *truth).to_owned().into_any(),
            Value::Text(text) => {
                self.strings.entry(text).or_insert_with(|| PyString::new(py, text).into_any()).clone()
            }
            Value::List(list) => {
                PyList::new(py, list.iter().map(|item| self.of(item)).collect::<PyResult<Vec<_>>>()?)?
                    .into_any()
            }
        })
    }
}

pub fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    Objects::new(py).of(value)
}

/// Numbers and truth values are handed over with no copy.
pub fn array(py: Python<'_>, cells: Cells) -> PyResult<Bound<'_, PyAny>> {
    let objects = |values: &mut dyn Iterator<Item = &Value>| {
        let mut objects = Objects::new(py);
        let all = values.map(|value| objects.of(value).map(Bound::unbind)).collect::<PyResult<_>>()?;
        Ok(PyArray1::<Py<PyAny>>::from_vec(py, all).into_any())
    };
    match cells {
        Cells::Numbers(numbers) => Ok(PyArray1::from_vec(py, numbers).into_any()),
        Cells::Truths(truths) => Ok(PyArray1::from_vec(py, truths).into_any()),
        Cells::Values(values) => objects(&mut values.iter()),
        Cells::Same(Value::Number(number), len) => array(py, Cells::Numbers(vec![number; len])),
        Cells::Same(Value::Bool(truth), len) => array(py, Cells::Truths(vec![truth; len])),
        Cells::Same(value @ Value::Text(_), len) => {
            objects(&mut [&value].into_iter())?.call_method1("repeat", (len,))
        }
        // Python's lists can be changed, so each agent gets its own.
        Cells::Same(value, len) => objects(&mut std::iter::repeat_n(&value, len)),
    }
}

/// A value from Python.
pub struct Given(pub Value);

/// The same where `None` and NaN stand for no value.
pub struct Cell(pub Option<Value>);

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Given> {
        value(&object, 0).map(Given)
    }
}

impl FromPyObject<'_, '_> for Cell {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Cell> {
        let is_missing =
            object.is_none() || object.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
        if is_missing { Ok(Cell(None)) } else { value(&object, 0).map(Some).map(Cell) }
    }
}

/// The cells of an array or of any sequence.
pub fn cells(column: &Bound<PyAny>) -> PyResult<Vec<Option<Value>>> {
    // The numbers of any other array may lie apart by no whole number of floats, as a record's fields do.
    let is_packed = |array: &&Bound<PyArray1<f64>>| array.is_c_contiguous() && array.data().is_aligned();
    let Some(numbers) = column.cast::<PyArray1<f64>>().ok().filter(is_packed) else {
        return column.try_iter()?.map(|cell| Ok(cell?.extract::<Cell>()?.0)).collect();
    };
    let cell = |&each: &f64| (!each.is_nan()).then(|| number(each)).transpose();
    numbers.try_readonly()?.as_array().iter().map(cell).collect()
}

fn number(number: f64) -> PyResult<Value> {
    if number.is_finite() {
        // Adding zero turns -0 into 0.
        Ok(Value::Number(number + 0.0))
    } else {
        Err(PyValueError::new_err(format!("Starling's numbers are finite, unlike {number}")))
    }
}

fn value(object: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    if let Ok(float) = object.cast::<PyFloat>() {
        number(float.value())
    } else if let Ok(text) = object.cast::<PyString>() {
        binding::text(text.to_str()?).map_err(exception)
    } else if let Ok(truth) = object.cast::<PyBool>() {
        Ok(truth.is_true().into())
    } else if object.is_instance_of::<PyInt>() {
        // As in a table, one too long to hold is someone's identifier, and no two may become one.
        match object.extract::<f64>() {
            Ok(whole) if whole.abs() < EXACT || object.eq(whole)? => number(whole),
            _ => binding::text(object.str()?.to_str()?).map_err(exception),
        }
    } else if depth > LIST_DEPTH {
        Err(PyValueError::new_err(format!("lists can be at most {LIST_DEPTH} deep inside each other")))
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        let items = object.try_iter()?.map(|item| value(&item?, depth + 1));
        binding::list(items.collect::<PyResult<_>>()?).map_err(exception)
    } else if object.hasattr("tolist")? {
        // NumPy's scalars and arrays, and pandas' series.
        value(&object.call_method0("tolist")?, depth + 1)
    } else {
        let unfit = |_| {
            let kind = object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
            PyTypeError::new_err(format!(
                "Starling has numbers, truth values, strings and lists, but no {kind}"
            ))
        };
        number(object.extract().map_err(unfit)?)
    }
}
