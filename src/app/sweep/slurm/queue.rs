//! What Slurm's queues hold of a sweep.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::command::call;
use crate::Error;
use crate::app::sweep::disk::cannot;
use crate::app::sweep::progress::counted;
use crate::app::sweep::shard::Shard;
use crate::app::sweep::shell::shell_word;

/// A script's name goes on with its number of tasks.
pub(super) const SCRIPT: &str = "slurm-job-of-";
/// The name of an empty file goes on with that of a cluster to which a job went.
pub(super) const CLUSTER: &str = "slurm-cluster-";

/// A task that waits, runs or is being cleared away.
pub(super) struct Task {
    /// `None` for the cluster that Slurm's commands speak to by themselves.
    cluster: Option<String>,
    job: String,
    pub shard: Shard,
    state: String,
    reason: String,
}

impl Task {
    /// Whether it has ended, and only its node is not yet free. That can last for days.
    pub fn is_completing(&self) -> bool {
        self.state == "COMPLETING"
    }

    /// Whether it will not run until somebody releases it.
    pub fn is_held(&self) -> bool {
        let is_held = |text: &str| ["held", "hold"].iter().any(|word| text.to_lowercase().contains(word));
        is_held(&self.state) || is_held(&self.reason) || self.state == "SPECIAL_EXIT"
    }

    /// Why it waits, unless it only waits for its turn. Slurm has hundreds of reasons, and many never go away.
    pub fn obstacle(&self) -> Option<&str> {
        const PASSING: [&str; 6] =
            ["None", "Priority", "Resources", "BeginTime", "Dependency", "JobArrayTaskLimit"];
        (self.state == "PENDING" && !self.is_held() && !PASSING.contains(&self.reason.as_str()))
            .then_some(&self.reason)
    }

    fn condition(&self) -> String {
        let state = match self.state.as_str() {
            _ if self.is_held() => "held".to_owned(),
            "PENDING" => "waiting".to_owned(),
            state => state.to_lowercase().replace('_', " "),
        };
        if self.reason == "None" { state } else { format!("{state} ({})", self.reason) }
    }
}

/// The rest of the name of each file in a folder that starts with `prefix`.
pub(super) fn names_after(prefix: &str, folder: &Path) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot("read", folder))? {
        let name = entry.map_err(cannot("read", folder))?.file_name();
        names.extend(name.to_string_lossy().strip_prefix(prefix).map(str::to_owned));
    }
    Ok(names)
}

/// The user's tasks that run a script of this folder, on any cluster that was sent one.
pub(super) fn tasks(folder: &str) -> Result<Vec<Task>, Error> {
    let mut tasks = Vec::new();
    for cluster in names_after(CLUSTER, Path::new(folder))?.into_iter().map(Some).chain([None]) {
        tasks.extend(tasks_on(cluster, folder)?);
    }
    // The local cluster may be one of the named.
    let mut seen = HashSet::new();
    tasks.retain(|task| seen.insert((task.job.clone(), task.shard.number)));
    Ok(tasks)
}

fn tasks_on(cluster: Option<String>, folder: &str) -> Result<Vec<Task>, Error> {
    let mut squeue = Command::new("squeue");
    // A user's own filters could hide the job.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_")) {
        squeue.env_remove(name);
    }
    squeue.args(["--me", "--all", "--array", "--noheader", "--format=|%o|%F|%K|%T|%r"]);
    squeue.args(cluster.as_deref().map(cluster_option));
    let listing = call(&mut squeue)?.out;
    let task = |rest: &str| {
        let [of, job, index, state, reason] = rest.lines().next()?.splitn(5, '|').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let shard =
            Shard { number: index.parse().unwrap_or(0) + 1, of: of.strip_suffix(".sh")?.parse().ok()? };
        Some(Task {
            cluster: cluster.clone(),
            job: job.to_owned(),
            shard,
            state: state.to_owned(),
            reason: reason.to_owned(),
        })
    };
    Ok(listing.split(&format!("|{folder}/{SCRIPT}")).skip(1).filter_map(task).collect())
}

pub(super) fn cluster_option(cluster: &str) -> String {
    format!("--clusters={cluster}")
}

/// "3 tasks running, 2 tasks held (JobHeldUser)".
pub(super) fn describe<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> String {
    let mut counts = BTreeMap::new();
    for task in tasks {
        *counts.entry(task.condition()).or_insert(0) += 1;
    }
    let parts = counts.iter().map(|(condition, count)| format!("{} {condition}", counted(*count, "task")));
    parts.collect::<Vec<_>>().join(", ")
}

/// "12 and 15".
pub(super) fn job_numbers(tasks: &[Task]) -> String {
    let jobs: BTreeSet<&str> = tasks.iter().map(|task| task.job.as_str()).collect();
    Vec::from_iter(jobs).join(" and ")
}

/// The command line that has `program` do `action` to the jobs of these tasks.
pub(super) fn command_for<'a>(
    program: &str,
    action: Option<&str>,
    tasks: impl IntoIterator<Item = &'a Task>,
) -> String {
    let mut clusters: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for task in tasks {
        clusters.entry(task.cluster.as_deref()).or_default().insert(&task.job);
    }
    let line = |(cluster, jobs): (Option<&str>, BTreeSet<&str>)| {
        let option = cluster.map(cluster_option);
        let words = [program].into_iter().chain(option.as_deref()).chain(action).chain(jobs);
        words.map(shell_word).collect::<Vec<_>>().join(" ")
    };
    clusters.into_iter().map(line).collect::<Vec<_>>().join("; ")
}
