//! Writing a job's script, and handing it to `sbatch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::command::{absolute, call};
use super::options::clusters;
use super::queue::{CLUSTER, SCRIPT, cluster_option};
use crate::app::console::tell;
use crate::app::files::write_whole;
use crate::app::sweep::progress::counted;
use crate::app::sweep::shell::shell_word;
use crate::{Error, Options};

/// Enough to use a fair part of a cluster, and within what most allow a user to queue.
pub(super) const DEFAULT_TASKS: u64 = 100;

pub(super) struct Job<'a> {
    pub folder: &'a str,
    /// The shards to make, out of `of`.
    pub shards: BTreeSet<u64>,
    pub of: u64,
    pub is_array: bool,
    pub at_once: Option<u64>,
}

impl Job<'_> {
    pub fn submit(&self, sbatch_options: &[String], options: &Options) -> Result<(), Error> {
        let folder = self.folder;
        // Slurm reads these signs in a log's path as a pattern, even in the working folder's part of it.
        let logs_itself = folder.contains(['%', '\\']);
        let log = if logs_itself { "/dev/null" } else { "slurm-%A_%a.log" };
        let script = PathBuf::from(format!("{folder}/{SCRIPT}{}.sh", self.of));
        write_whole(&script, self.script(options, logs_itself)?.as_bytes())?;

        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--job-name=starling", &format!("--chdir={folder}"), &format!("--output={log}")]);
        if self.is_array {
            let throttle = self.at_once.map(|most| format!("%{most}")).unwrap_or_default();
            sbatch.arg(format!("--array={}{throttle}", array_ranges(&self.shards)));
        }
        let answer = call(sbatch.arg("--parsable").args(sbatch_options).arg(script)).map_err(explained)?;

        let line = answer.out.lines().last().unwrap_or_default();
        let mut news = format!("submitted Slurm job {line}");
        if let Some((job, cluster)) = line.split_once(';') {
            write_whole(&Path::new(folder).join(format!("{CLUSTER}{cluster}")), b"")?;
            news = format!("submitted Slurm job {job} to cluster {cluster}");
        }
        if !answer.warnings.is_empty() {
            tell(&answer.warnings);
        }
        tell(&format!("{news} with {}", counted(self.shards.len() as u64, "task")));
        Ok(())
    }

    fn script(&self, options: &Options, logs_itself: bool) -> Result<String, Error> {
        let starling = launcher()?;
        let endings = [
            (!options.index, " --no-index"),
            (!options.shortcuts.vectors, " --no-simd"),
            (options.plain, " --plain"),
            (logs_itself, r#" >>"slurm-${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}_$task.log" 2>&1"#),
        ];
        let ending: String =
            endings.iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, text)| *text).collect();
        Ok(format!(
            "#!/bin/sh\n\
             cd {} || exit\n\
             task=${{SLURM_ARRAY_TASK_ID:-0}}\n\
             threads=${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}\n\
             exec {starling} sweep-task . --shard \"$((task + 1))/{}\" --threads \"$threads\"{ending}\n",
            shell_word(self.folder),
            self.of,
        ))
    }
}

/// The words that start Starling, where it is no program of its own but runs inside another.
pub(crate) static LAUNCHER: OnceLock<Vec<String>> = OnceLock::new();

/// How a shell starts this Starling.
fn launcher() -> Result<String, Error> {
    if let Some(words) = LAUNCHER.get() {
        return Ok(words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" "));
    }
    let starling = std::env::current_exe()
        .map_err(|error| Error::plain(format!("cannot find starling itself: {error}")))?;
    Ok(shell_word(&absolute(&starling)?))
}

/// Points to `--tasks` if `sbatch` met a limit on the jobs that a user, an account or a group may queue.
fn explained(refusal: Error) -> Error {
    let text = refusal.summary();
    if text.contains("SubmitJob") || text.contains("job submit limit") {
        refusal.with_hint("each task counts as a job against MaxSubmitJobs; ask for fewer with --tasks")
    } else {
        refusal
    }
}

/// How many tasks an array may have, wherever `sbatch` sends it. With 0 there are no arrays.
pub(super) fn array_limit(sbatch_options: &[String]) -> Result<u64, Error> {
    let named = clusters(sbatch_options).filter(|names| names != "all");
    let targets: Vec<Option<&str>> = match &named {
        Some(names) => names.split(',').map(Some).collect(),
        None => vec![None],
    };
    targets.into_iter().try_fold(u64::MAX, |least, cluster| {
        let config =
            call(Command::new("scontrol").args(cluster.map(cluster_option)).args(["show", "config"]))?;
        Ok(least.min(largest_array(&config.out)))
    })
}

/// The limit in the text of `scontrol show config`.
fn largest_array(config: &str) -> u64 {
    let number_after = |key: &str| {
        let rest = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(number_after).min().unwrap_or(DEFAULT_TASKS)
}

/// Shard numbers as Slurm's indices, which count from 0: `0-2,5`.
fn array_ranges(numbers: &BTreeSet<u64>) -> String {
    let indices: Vec<u64> = numbers.iter().map(|number| number - 1).collect();
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    indices.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smaller_of_a_clusters_two_limits_holds() {
        assert_eq!(largest_array("MaxArraySize            = 1001\nMaxJobCount = 10000\n"), 1001);
        assert_eq!(
            largest_array("MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=50,x=1\n"),
            50
        );
    }

    #[test]
    fn neighbouring_tasks_become_ranges() {
        assert_eq!(array_ranges(&BTreeSet::from([1, 2, 3, 6, 8, 9])), "0-2,5,7-8");
    }
}
