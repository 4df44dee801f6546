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
