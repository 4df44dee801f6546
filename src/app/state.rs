//! The folder for what is remembered between one start and the next.

use std::path::PathBuf;

/// None if there is no such folder and none can be made.
pub(super) fn file(name: &str) -> Option<PathBuf> {
    let named =
        |variable: &str| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let state = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA"));
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("starling");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join(name))
}

/// Empty if nothing is remembered under the name.
#[cfg(feature = "window")]
pub(super) fn recall(name: &str) -> String {
    file(name).and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default()
}

/// Nothing depends on it, so a failure is passed over.
#[cfg(feature = "window")]
pub(super) fn remember(name: &str, text: &str) {
    file(name).and_then(|file| super::files::write_whole(&file, text.as_bytes()).ok());
}
