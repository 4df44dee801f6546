//! How the window names itself and its files.

use std::path::Path;

pub(super) const TITLE: &str = "Starling";

/// A path without its folder.
pub(super) fn file_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}
