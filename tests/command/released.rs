//! What worked with the release still works. The fixtures in `tests/released/` are never edited.

#[path = "../released/client.rs"]
mod client;
#[path = "../released/runs.rs"]
mod runs;

use crate::common::run;
use runs::{RUNS, Run, WORLD, checksum};

#[test]
fn released_programs_give_their_released_runs() {
    let folder = tempfile::tempdir().unwrap();
    for Run { name, text, seed, arguments, checksum: released } in RUNS {
        let file = folder.path().join(format!("{name}.logo"));
        std::fs::write(&file, text).unwrap();
        let seed = seed.to_string();
        let mut all = vec!["run", file.to_str().unwrap(), "--seed", &seed, "-e", WORLD];
        all.extend(arguments.split(' '));
        let ran = run(&all);
        assert_eq!(ran.status, Some(0), "{name}: {}", ran.err);
        assert_eq!(checksum(&ran.out), *released, "{name} --seed {seed} {arguments}");
    }
}
