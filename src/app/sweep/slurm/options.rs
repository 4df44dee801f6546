//! What the user asks of a job array.

use std::str::FromStr;

use crate::limits::SWEEP_RUNS;

/// `N`, `N%M` or `%M`, as in Slurm: an array of N tasks, of which at most M run at once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tasks {
    pub(super) count: Option<u64>,
    pub(super) at_once: Option<u64>,
}

impl FromStr for Tasks {
    type Err = String;

    fn from_str(text: &str) -> Result<Tasks, String> {
        let number = |text: &str| {
            let number = text.parse().ok().filter(|number| (1..=SWEEP_RUNS).contains(number));
            number
                .map(Some)
                .ok_or("write a number of tasks from 1, as in 50, or 50%10 to run only 10 at once")
        };
        Ok(match text.split_once('%') {
            None => Tasks { count: number(text)?, at_once: None },
            Some(("", at_once)) => Tasks { count: None, at_once: number(at_once)? },
            Some((count, at_once)) => Tasks { count: number(count)?, at_once: number(at_once)? },
        })
    }
}

/// An option's name, and its value if that is in the same word.
fn split(option: &str) -> (&str, Option<&str>) {
    let parts = if option.starts_with("--") { option.split_once('=') } else { option.split_at_checked(2) };
    parts.map_or((option, None), |(name, value)| (name, Some(value).filter(|value| !value.is_empty())))
}

/// Refuses the options of `sbatch` under which the job would not be ours to follow.
pub(crate) fn check_options(options: &[String]) -> Result<(), String> {
    for option in options {
        let (name, _) = split(option);
        // `sbatch` takes any beginning of a long name that fits no other.
        let is = |long: &str| name.len() > 3 && long.starts_with(name);
        let why = match name {
            _ if name == "-a" || is("--array") => "the sweep makes the array; --tasks N or N%M sets its size",
            _ if is("--wrap") => "the sweep writes the script",
            _ if name == "-W" || is("--wait") => "the sweep itself waits for the job",
            _ if is("--test-only") => "it would submit nothing",
            _ => continue,
        };
        return Err(format!("`{option}` cannot be passed to sbatch: {why}"));
    }
    Ok(())
}

/// The clusters among which `sbatch` will choose, with commas between them, if it is told of any.
pub(super) fn clusters(options: &[String]) -> Option<String> {
    let given = options.iter().enumerate().rev().find_map(|(place, option)| match split(option) {
        ("-M" | "--cluster" | "--clusters", value) => {
            value.map(str::to_owned).or_else(|| options.get(place + 1).cloned())
        }
        _ => None,
    });
    given.or_else(|| std::env::var("SBATCH_CLUSTERS").ok())
}
