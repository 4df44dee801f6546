//! `--slurm` against scripts that stand in for Slurm's commands, for what one healthy cluster cannot show.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{COUNTER, Lab, Ran};

const SWEEP: &str = "sweep m.logo --repeats 4 --steps 2 --seed 1 --out a.csv --slurm";

/// What each stand-in may use. `work` runs the one task, and `task` prints its line of the queue.
const PRELUDE: &str = r#"#!/bin/sh
echo "${0##*/} $*" >>calls
script=$(pwd -P)/a.csv.sweep/slurm-job-of-1.sh
work() { sh "$script" >/dev/null 2>&1; }
task() { [ ! -e "$script" ] || echo "|$script|7|0|$1|$2"; }
"#;

struct Cluster {
    lab: Lab,
    sbatch: &'static str,
    squeue: &'static str,
}

impl Cluster {
    fn new(sbatch: &'static str, squeue: &'static str) -> Cluster {
        Cluster { lab: Lab::new(COUNTER), sbatch, squeue }
    }

    fn run(&self, options: &str) -> Ran {
        let commands =
            [("sbatch", self.sbatch), ("squeue", self.squeue), ("scontrol", "echo MaxArraySize = 1")];
        for (name, body) in commands {
            self.lab.write(name, &format!("{PRELUDE}{body}\n"));
            fs::set_permissions(self.lab.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let path = format!("{}:/usr/bin:/bin", self.lab.path("").display());
        self.lab.command(&format!("{SWEEP} {options}")).env("PATH", path).output().unwrap().into()
    }

    #[track_caller]
    fn expect(&self, options: &str, status: i32, news: &str) {
        let ran = self.run(options);
        assert!(ran.status == Some(status) && ran.err.contains(news), "{:?}: {}", ran.status, ran.err);
    }
}

#[test]
fn a_job_is_followed_on_the_cluster_that_it_went_to() {
    // The far cluster's task waits until the file `free` is there. Ctrl-C ends the first call.
    let squeue = r#"case "$*" in *--clusters=far*)
        echo "CLUSTER: far"; task PENDING Priority
        if [ -e polled ]; then rm polled; kill -INT $PPID; fi
        if [ -e free ]; then if [ -e seen ]; then work; fi; touch seen; fi
    esac"#;
    let cluster = Cluster::new("touch polled; echo '7;far'", squeue);
    cluster.expect("-- --cluster=far", 130, "`scancel --clusters=far 7` ends it");
    cluster.expect("--restart", 1, "Slurm job 7 still works");
    cluster.lab.write("free", "");
    cluster.expect("", 0, "following Slurm job 7");
    let calls = cluster.lab.read("calls");
    assert_eq!(calls.matches("sbatch").count(), 1);
    assert!(calls.contains("scontrol --clusters=far show config"), "{calls}");
}

#[test]
fn a_queue_that_does_not_answer_is_not_an_empty_one() {
    let mut cluster = Cluster::new("echo 7", "");
    cluster.expect("", 1, "4 of 4 runs are missing");
    let design = cluster.lab.read("a.csv.sweep/design.json");
    cluster.squeue = "echo 'Unable to contact slurm controller' >&2; exit 1";
    for options in ["--set rate=2", "--set rate=2 --restart"] {
        cluster.expect(options, 1, "cannot tell whether a Slurm job still works");
        assert_eq!(cluster.lab.read("a.csv.sweep/design.json"), design);
    }
}

#[test]
fn a_task_that_never_completes_does_not_hold_up_a_finished_sweep() {
    Cluster::new("work; echo 7", "task COMPLETING None").expect("", 0, "wrote 4 runs");
}

#[test]
fn a_held_task_is_named_with_its_reason() {
    let held = "1 task held (JobHeldAdmin): waiting for `scontrol release 7`";
    Cluster::new("work; echo 7", "task REQUEUE_HOLD JobHeldAdmin").expect("", 0, held);
    let failed = "task PENDING 'launch failed requeued held'";
    Cluster::new("work; echo 7", failed).expect("", 0, "held (launch failed requeued held)");
}

#[test]
fn what_sbatch_says_is_passed_on() {
    Cluster::new("work; echo 'sbatch: warning: no time limit' >&2; echo 7", "").expect(
        "",
        0,
        "no time limit",
    );
    let refusal = "echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1";
    Cluster::new(refusal, "").expect("", 1, "ask for fewer with --tasks");
}

#[test]
fn the_throttle_and_the_short_cuts_reach_the_job() {
    let cluster = Cluster::new("work; echo 7", "");
    cluster.expect("--tasks 9%3 --plain --no-simd --no-index --turns shuffled", 0, "wrote 4 runs");
    assert!(cluster.lab.read("calls").contains(" --array=0%3 "));
    assert!(cluster.lab.read("a.csv.sweep/slurm-job-of-1.sh").contains(" --no-index --no-simd --plain"));
}

#[test]
fn a_task_that_may_never_start_is_named_once_with_its_reason() {
    let squeue =
        "task PENDING PartitionTimeLimit; if [ -e seen ]; then work; fi; [ ! -e \"$script\" ] || touch seen";
    let ran = Cluster::new("echo 7", squeue).run("");
    let news = "1 task waiting (PartitionTimeLimit): if that cannot change, `scancel 7` ends the job";
    assert_eq!((ran.status, ran.err.matches(news).count()), (Some(0), 1), "{}", ran.err);
}

#[test]
fn the_job_goes_on_if_the_queue_never_answers() {
    let squeue = "if [ -e \"$script\" ]; then kill -INT $PPID; exit 1; fi";
    Cluster::new("echo 7", squeue).expect("", 130, "The job goes on");
}
