//! How the translator gets at the files in a model's folder.

/// Gives the text of a file that the model names, or why it cannot.
pub type Files<'a> = &'a (dyn Fn(&str) -> Result<String, String> + Sync);

/// For a model that comes without its folder.
pub fn no_files(file: &str) -> Result<String, String> {
    Err(format!("the model needs the file {file}, and only the command line and the window can read that"))
}
