//! Reading programs and data, and writing results so that a failure leaves the old file whole.

mod agents;
mod cells;
mod data;
mod draft;
mod encoding;
mod outputs;
mod paths;
mod privacy;
mod programs;
mod rewriting;
mod runs;
mod splicing;

pub use super::io_error::{cannot_write, reason};
pub use agents::{AgentRows, AgentTable, Agents};
pub use cells::{csv_cell, csv_text};
pub use data::{DataArgs, data_paths, declared_paths, given_data, read_data, with_data};
pub use draft::{Draft, write_whole};
pub use encoding::{EncodingArgs, decode};
pub use outputs::{
    check_ending, check_output, check_spares_data, check_spares_netlogo, check_writable, stored_originals,
};
pub use paths::{is_same_file, is_standard_output};
pub use privacy::Privacy;
pub use programs::{find_source, translate};
pub use rewriting::{encoded_like, text_of};
pub use runs::{check_run_output, is_saved_run, model_bytes, read_run, write_run};
pub use splicing::spliced;
