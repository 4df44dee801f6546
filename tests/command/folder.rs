//! A folder with one program, to run the command in.

use crate::common::{Ran, starling};
use std::fs;

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn with(program: &str) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join("m.logo"), program).unwrap();
        folder
    }

    pub fn command(&self, line: &str) -> std::process::Command {
        let mut command = starling();
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// Of its files, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}
