//! The program's files in a saved run, as sources again.

use crate::data::Data;
use crate::diagnostic::Error;
use crate::resolve::{Listing, Part};
use crate::saved::format;
use crate::syntax;
use crate::syntax::{Source, SourceMap};
use crate::walk::with_room;
use std::sync::Arc;

pub(super) fn source_of(file: &format::File) -> Source {
    let hold = |source: Source, data: &format::Data| {
        source.holding(&data.name, Data::from_store(&data.file, data.bytes.to_vec()))
    };
    file.data.iter().fold(Source::new(&file.name, &file.text).migrated(file.is_migrated), hold)
}

/// Numbers the files in the order in which they were read, since that tells which typed definitions are in force.
pub(super) fn read_files(files: &[format::File]) -> Result<(SourceMap, Listing), Error> {
    let mut sources = SourceMap::default();
    let mut parts: Vec<(usize, Part)> = Vec::new();
    let mut by_age: Vec<_> = files.iter().enumerate().collect();
    by_age.sort_by_key(|(_, file)| file.read_after);
    for (place, file) in by_age {
        let source = source_of(file);
        let parsed = with_room(|| syntax::parse(sources.add(source.clone()), source.text()));
        let part =
            Part { file: Arc::new(parsed.map_err(|errors| sources.error(errors))?), is_typed: file.is_typed };
        parts.insert(parts.partition_point(|(other, _)| *other < place), (place, part));
    }
    Ok((sources, Listing { parts: parts.into_iter().map(|(_, part)| part).collect(), ..Listing::default() }))
}
