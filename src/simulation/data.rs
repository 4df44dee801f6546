//! What a front end must read for a program, since the core reads no file.

use crate::syntax::{self, DefinitionKind, Source};
use crate::walk::with_room;

/// The name and the file of each `data` declaration in a source.
pub(crate) fn declared_data(source: &Source) -> Vec<(String, String)> {
    let may_have_any = source.text().as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"data"));
    let parsed = may_have_any.then(|| with_room(|| syntax::parse(0, source.text()).ok())).flatten();
    let definitions = parsed.into_iter().flat_map(|file| file.definitions);
    let declared = definitions.filter_map(|definition| match definition.kind {
        DefinitionKind::Data { file, .. } => Some((definition.name, file)),
        _ => None,
    });
    declared.collect()
}
