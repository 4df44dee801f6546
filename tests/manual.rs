//! Runs every example in the README and the manual. An example is a fence marked `logo`, and what follows
//! that word says how it is checked:
//!
//! - Nothing, or arguments such as `--steps 10`: it is a whole program for `starling run`, with seed 1 and by
//!   default 0 steps. Its output is that of the next fence if that is marked `output`. If it has no such fence
//!   it prints nothing but its monitors. `starling check` is silent on it.
//! - `error`: it fails, and each line of the `output` fence is part of what it says.
//! - `warning`: `starling check` warns, and likewise.
//! - `continued`: it is loaded after the page's programs since the last whole one, and the rest is as above.
//! - `excerpt`: each line of the `output` fence is part of what it prints, whatever the spacing.

mod common;

use common::{Ran, starling};
use libtest_mimic::{Arguments, Trial};
use std::path::Path;

struct Fence {
    line: usize,
    marks: Vec<String>,
    text: String,
}

fn fences(page: &str) -> Vec<Fence> {
    let (mut fences, mut lines) = (Vec::new(), page.lines().zip(1..));
    while let Some((opening, line)) = lines.next() {
        let Some((indent, marks)) = opening.split_once("```").filter(|(before, _)| before.trim().is_empty())
        else {
            continue;
        };
        let body = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
        let text = body.map(|text| format!("{}\n", text.strip_prefix(indent).unwrap_or(text))).collect();
        fences.push(Fence { line, marks: shlex::split(marks).expect("balanced quotes"), text });
    }
    fences
}

#[derive(Default)]
struct Example {
    files: Vec<String>,
    arguments: Vec<String>,
    output: Option<String>,
    kind: Kind,
    is_excerpt: bool,
}

#[derive(Default, PartialEq)]
enum Kind {
    #[default]
    Sound,
    Error,
    Warning,
}

fn examples(page: &str) -> Vec<(usize, Example)> {
    let (fences, mut examples, mut earlier) = (fences(page), Vec::new(), Vec::new());
    let is_marked = |fence: &Fence, mark: &str| fence.marks.first().is_some_and(|first| first == mark);
    for (place, fence) in fences.iter().enumerate().filter(|(_, fence)| is_marked(fence, "logo")) {
        let mut example = Example::default();
        for mark in &fence.marks[1..] {
            match mark.as_str() {
                "error" => example.kind = Kind::Error,
                "warning" => example.kind = Kind::Warning,
                "excerpt" => example.is_excerpt = true,
                "continued" => example.files.clone_from(&earlier),
                _ => example.arguments.push(mark.clone()),
            }
        }
        example.files.push(fence.text.clone());
        if example.kind == Kind::Sound {
            earlier.clone_from(&example.files);
        }
        example.output =
            fences.get(place + 1).filter(|next| is_marked(next, "output")).map(|next| next.text.clone());
        examples.push((fence.line, example));
    }
    examples
}

impl Example {
    fn call(&self, command: &str, arguments: &[String]) -> Ran {
        let (folder, mut call) = (tempfile::tempdir().unwrap(), starling());
        call.current_dir(&folder).arg(command);
        for (place, text) in self.files.iter().enumerate() {
            let name =
                if place + 1 == self.files.len() { "example.logo".into() } else { format!("{place}.logo") };
            std::fs::write(folder.path().join(&name), text).unwrap();
            call.arg(name);
        }
        call.args(arguments).output().unwrap().into()
    }

    fn run(&self) -> Ran {
        let mut arguments = self.arguments.clone();
        for (option, value) in [("--seed", "1"), ("--steps", "0")] {
            if !arguments.iter().any(|argument| argument == option) {
                arguments.extend([option.into(), value.into()]);
            }
        }
        if self.output.is_none() {
            // Any code after the steps keeps the monitors from being printed.
            arguments.extend(["-e".into(), "ignore 0".into()]);
        }
        self.call("run", &arguments)
    }

    fn says(&self, ran: &Ran, status: i32) {
        assert_eq!(ran.status, Some(status), "{}", ran.err);
        for line in self.output.as_ref().expect("an `output` fence with the message").lines() {
            assert!(ran.err.contains(line.trim()), "no `{line}` in:\n{}", ran.err);
        }
    }

    fn check(&self) {
        match self.kind {
            Kind::Sound if self.is_excerpt => {
                let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                let ran = self.run();
                for line in self.output.as_ref().expect("an `output` fence").lines() {
                    assert!(squeezed(&ran.out).contains(&squeezed(line)), "no `{line}` in {ran:?}");
                }
            }
            Kind::Sound => {
                let out = self.output.clone().unwrap_or_default();
                assert_eq!(self.run(), Ran { status: Some(0), out, err: String::new() });
                assert_eq!(self.call("check", &[]).err, "");
            }
            Kind::Error => self.says(&self.run(), 1),
            Kind::Warning => self.says(&self.call("check", &[]), 0),
        }
    }
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(root.join("README.md"));
    let mut trials = Vec::new();
    for page in pages {
        for (line, example) in examples(&std::fs::read_to_string(&page).unwrap()) {
            trials.push(Trial::test(
                format!("{}:{line}", page.strip_prefix(root).unwrap().display()),
                move || {
                    example.check();
                    Ok(())
                },
            ));
        }
    }
    assert!(!trials.is_empty(), "the manual has no examples");
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
