//! A sweep as a Slurm job array: task I of N makes shard I/N in the shared store.
//!
//! Nothing about a job is stored. The queue shows which tasks run one of this store's scripts, and the
//! journals show what is done, so a second call can always tell what is left to submit.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::store::cannot;
use super::{FORMAT, Shard, Store, counted, progress, shell_word};
use crate::app::console::tell;
use crate::app::files::write_whole;
use crate::{Error, Halt};

/// Enough to use a fair part of a cluster, and within what most allow a user to queue.
const DEFAULT_TASKS: u64 = 100;
/// The queue is asked ever more rarely, since its server is shared by all users.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How many times in a row the queue may fail to answer, as it does while its server restarts.
const PATIENCE: u32 = 10;
/// A script's name goes on with its number of tasks.
const SCRIPT: &str = "slurm-job-of-";

/// A task that waits, runs or is being cleared away.
struct Task {
    job: String,
    shard: Shard,
    state: String,
    reason: String,
}

/// Refuses the options of `sbatch` under which the job would not be ours to follow.
pub(crate) fn check_options(options: &[String]) -> Result<(), String> {
    for option in options {
        let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
        let why = match name.unwrap_or_default() {
            "--array" | "-a" => "the sweep makes the array; --tasks sets its size",
            "--wrap" => "the sweep writes the script",
            "--wait" | "-W" => "the sweep itself waits for the job",
            "--test-only" => "it would submit nothing",
            "--clusters" | "-M" => "set SLURM_CLUSTERS instead, so that squeue looks there too",
            _ => continue,
        };
        return Err(format!("`{option}` cannot be passed to sbatch: {why}"));
    }
    Ok(())
}

/// The jobs that still work in a folder.
pub(crate) fn jobs(folder: &Path) -> Result<Vec<String>, Error> {
    let is_script = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with(SCRIPT);
    let was_submitted = std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(is_script));
    // Where the queue cannot be asked, as on a laptop with a copy of the folder, no job is known.
    let tasks = if was_submitted { queue(&absolute(folder)?).unwrap_or_default() } else { Vec::new() };
    Ok(job_numbers(&tasks))
}

/// Submits what is neither done nor queued, and waits until the queue holds nothing of this sweep.
pub(crate) fn run(store: &Store, tasks: Option<u64>, options: &[String], index: bool) -> Result<(), Error> {
    if store.census(Shard::WHOLE)?.missing == 0 {
        return Ok(());
    }
    let folder = absolute(&store.folder)?;
    // The queue first: a task that ends between the two looks is then seen as done, not as lost.
    let mut queued = queue(&folder)?;
    queued.retain(|task| task.state != "COMPLETING");
    let array = largest_array(&call(Command::new("scontrol").args(["show", "config"]))?);
    let of = match queued.first() {
        Some(task) => task.shard.of,
        None => tasks.unwrap_or(DEFAULT_TASKS).min(array.max(1)).min(store.design.runs()),
    };
    let mut wanted = BTreeSet::new();
    for run in store.missing(Shard::WHOLE)? {
        wanted.insert(Shard::holding(run?, of).number);
    }
    for task in queued.iter().filter(|task| task.shard.of == of) {
        wanted.remove(&task.shard.number);
    }
    if !queued.is_empty() {
        tell(&format!("following Slurm job {}", job_numbers(&queued).join(" and ")));
    }
    if !wanted.is_empty() {
        let job = submit(&folder, of, (array > 0).then_some(&wanted), options, index)?;
        tell(&format!("submitted Slurm job {job} with {}", counted(wanted.len() as u64, "task")));
    }
    follow(store, &folder)
}

fn submit(
    folder: &str,
    of: u64,
    array: Option<&BTreeSet<u64>>,
    options: &[String],
    index: bool,
) -> Result<String, Error> {
    let starling = std::env::current_exe()
        .map_err(|error| Error::plain(format!("cannot find starling itself: {error}")))?;
    let starling = shell_word(&absolute(&starling)?);
    // Slurm reads these signs in a log's path as a pattern, even in the working folder's part of it.
    let (log, redirection) = if folder.contains(['%', '\\']) {
        ("/dev/null", r#" >>"slurm-${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}_$task.log" 2>&1"#)
    } else {
        ("slurm-%A_%a.log", "")
    };
    let script = PathBuf::from(format!("{folder}/{SCRIPT}{of}.sh"));
    let text = format!(
        "#!/bin/sh\n\
         # starling-sweep {FORMAT}\n\
         cd {} || exit\n\
         task=${{SLURM_ARRAY_TASK_ID:-0}}\n\
         threads=${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}\n\
         exec {starling} sweep-task . --shard \"$((task + 1))/{of}\" --threads \"$threads\"{}{redirection}\n",
        shell_word(folder),
        if index { "" } else { " --no-index" },
    );
    write_whole(&script, text.as_bytes())?;

    let mut sbatch = Command::new("sbatch");
    sbatch.args(["--job-name=starling", &format!("--chdir={folder}"), &format!("--output={log}")]);
    sbatch.args(array.map(|numbers| format!("--array={}", array_ranges(numbers))));
    let answer = call(sbatch.arg("--parsable").args(options).arg(script))?;
    Ok(answer.lines().last().and_then(|line| line.split(';').next()).unwrap_or_default().to_owned())
}

fn follow(store: &Store, folder: &str) -> Result<(), Error> {
    let bar = progress::bar(store.census(Shard::WHOLE)?.done, store.design.runs());
    let (mut pause, mut silences) = (FIRST_PAUSE, 0);
    let mut jobs = Vec::new();
    let error = loop {
        let began = Instant::now();
        match queue(folder) {
            Ok(tasks) if tasks.is_empty() => return Ok(()),
            Ok(tasks) => {
                (jobs, silences) = (job_numbers(&tasks), 0);
                bar.set_message(describe(&tasks));
            }
            Err(error) if silences == PATIENCE => break error,
            Err(_) => silences += 1,
        }
        // Reading a large store is slow, and a login node is shared too.
        let census = store.census(Shard::WHOLE).map(|census| bar.set_position(census.done));
        if let Err(error) = census.and_then(|()| sleep(pause.max(10 * began.elapsed()), &store.halt)) {
            break error;
        }
        pause = pause.mul_f64(1.2).min(LONGEST_PAUSE);
    };
    drop(bar);
    if !jobs.is_empty() {
        tell(&format!("The job goes on; `scancel {}` ends it.", jobs.join(" ")));
    }
    Err(error)
}

fn describe(tasks: &[Task]) -> String {
    let waiting: Vec<&Task> = tasks.iter().filter(|task| task.state == "PENDING").collect();
    let running = format!("; {} running", counted((tasks.len() - waiting.len()) as u64, "task"));
    match waiting.first() {
        Some(task) if task.reason != "None" => {
            format!("{running}, {} waiting ({})", waiting.len(), task.reason)
        }
        Some(_) => format!("{running}, {} waiting", waiting.len()),
        None => running,
    }
}

fn sleep(time: Duration, halt: &Halt) -> Result<(), Error> {
    let began = Instant::now();
    while began.elapsed() < time {
        if halt.is_raised() {
            return Err(Error::halted());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

/// The user's tasks that run a script of this folder.
fn queue(folder: &str) -> Result<Vec<Task>, Error> {
    let mut squeue = Command::new("squeue");
    // A user's own filters could hide the job.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_")) {
        squeue.env_remove(name);
    }
    let listing = call(squeue.args(["--me", "--all", "--array", "--noheader", "--format=|%o|%F|%K|%T|%r"]))?;
    let task = |rest: &str| {
        let [of, job, index, state, reason] = rest.lines().next()?.splitn(5, '|').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let shard =
            Shard { number: index.parse().unwrap_or(0) + 1, of: of.strip_suffix(".sh")?.parse().ok()? };
        Some(Task { job: job.to_owned(), shard, state: state.to_owned(), reason: reason.to_owned() })
    };
    Ok(listing.split(&format!("|{folder}/{SCRIPT}")).skip(1).filter_map(task).collect())
}

fn job_numbers(tasks: &[Task]) -> Vec<String> {
    tasks.iter().map(|task| task.job.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// How many tasks an array may have, by `scontrol show config`. With 0 the cluster has no arrays.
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

fn absolute(path: &Path) -> Result<String, Error> {
    let path = path.canonicalize().map_err(cannot("find", path))?;
    let text = path.to_str().map(str::to_owned);
    text.ok_or_else(|| Error::plain(format!("a job script needs a path in UTF-8, unlike {}", path.display())))
}

/// Runs one of Slurm's commands, and gives what it printed.
fn call(command: &mut Command) -> Result<String, Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::plain(format!("Slurm's command `{name}` is not on this machine"))
            .with_hint("use --slurm on a cluster's login node; --shard serves other engines"),
        _ => Error::plain(format!("cannot run {name}: {error}")),
    })?;
    if !output.status.success() {
        return Err(Error::plain(format!(
            "{name} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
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
