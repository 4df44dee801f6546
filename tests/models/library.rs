//! What holds for every model.

use crate::common::{Ran, run, starling};
use crate::{Model, names, programs, text_of};

#[test]
fn the_bundled_models_are_those_in_programs() {
    let listed = run(&["models"]).out;
    let mut listed: Vec<_> = listed.lines().filter_map(|line| line.split_whitespace().next()).collect();
    listed.sort();
    assert_eq!(listed, names());

    let folder = tempfile::tempdir().unwrap();
    for name in names() {
        assert!(starling().current_dir(&folder).args(["models", &name]).output().unwrap().status.success());
        let written = std::fs::read_to_string(folder.path().join(format!("{name}.logo"))).unwrap();
        assert_eq!(written, text_of(&name));
    }
}

#[test]
fn check_is_silent() {
    for name in names() {
        let ran = run(&["check", programs().join(format!("{name}.logo")).to_str().unwrap()]);
        assert_eq!(ran, Ran { status: Some(0), out: String::new(), err: String::new() }, "{name}");
    }
}

#[test]
fn each_has_a_picture_in_the_gallery() {
    let docs = programs().with_file_name("docs");
    let gallery = std::fs::read_to_string(docs.join("gallery.md")).unwrap();
    for picture in names().iter().map(|name| format!("images/{name}.png")) {
        assert!(gallery.contains(&picture) && docs.join(&picture).is_file(), "{picture}");
    }
}

#[test]
fn no_end_of_a_slider_breaks_a_model() {
    for name in names() {
        for line in text_of(&name).lines().filter(|line| line.starts_with("slider ")) {
            let words: Vec<_> = line.split([' ', '[']).filter(|word| !word.is_empty()).collect();
            for end in &words[3..5] {
                println!("{name} with {} at {end}", words[1]);
                let mut model = Model::new(&name, 1, &format!("{}={end}", words[1]));
                for _ in 0..3 {
                    model.0.monitors().unwrap();
                    model.step();
                }
            }
        }
    }
}
