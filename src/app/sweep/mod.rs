//! Sweeps: one program run many times, over crossed settings.
//!
//! A [`Design`] numbers its runs, and a run's rows depend on the design and that number alone. So it
//! does not matter which thread, process or machine makes a run, nor whether two do. Each thread
//! appends its finished runs to a journal of its own in a [`Store`]; the CSV is those journals merged
//! by run number. Going on after a crash, shards and Slurm are all this one mechanism. No writer
//! waits for another, and nothing holds more than a few runs in memory.

mod axis;
mod bulk;
mod copies;
mod design;
mod disk;
mod experiment;
mod journal;
mod migration;
mod plan;
mod plot;
mod progress;
mod recognition;
mod report;
mod row;
mod shard;
mod shell;
pub(crate) mod slurm;
mod statistics;
mod store;
mod summary;
mod watch;
mod workers;

pub(crate) use axis::{Axis, Level, TURNS};
pub(crate) use design::{Design, Measure, Start};
pub(crate) use experiment::Experiment;
pub(crate) use plan::Plan;
pub(crate) use plot::Plot;
pub(crate) use progress::counted;
pub(crate) use report::{Report, tell_failures};
pub(crate) use row::read_columns;
pub(crate) use shard::Shard;
pub(crate) use store::{Census, Store};
pub(crate) use workers::run_missing;
