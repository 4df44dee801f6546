//! The teacher's answers are what a class gets from the worksheet's model.

use super::*;

const WORKSHEET: &str = include_str!("../../docs/lesson.md");
const ANSWERS: &str = include_str!("../../docs/lesson-answers.md");
const MONITORS: [&str; 3] = ["crowded", "lonely", "matching"];

/// The cells of the table row that begins with this label.
fn row(page: &'static str, label: &str) -> Vec<&'static str> {
    let line = page.lines().find(|line| line.starts_with(&format!("| {label} |"))).expect("the row");
    line.split('|').skip(2).map(str::trim).collect()
}

/// The model at the end of one of the runs A to F.
fn finished(run: &str, seed: u64) -> Model {
    let (cells, mut options) = (row(ANSWERS, run), Options::default());
    for (name, cell) in ["avoid?", "copy?", "approach?"].into_iter().zip(&cells) {
        options.settings.push((name.into(), Value::Bool(*cell == "on")));
    }
    options.settings.push(("wobble".into(), Value::Number(cells[3].parse().unwrap())));
    options.seed = seed;
    let listing = WORKSHEET.split("```").nth(1).and_then(|fence| fence.strip_prefix("logo")).unwrap();
    let mut model = Model(Simulation::load(&[Source::new("lesson", listing)], options).unwrap());
    model.0.start().unwrap();
    assert!(!model.steps(600).step(), "the worksheet says that the birds stop at step 600");
    model
}

fn counts(model: &Model) -> [f64; 3] {
    MONITORS.map(|label| model.monitor(label))
}

#[test]
fn seed_one_gives_the_teachers_answers() {
    let [a, b, c, d, e, f] = ["A", "B", "C", "D", "E", "F"].map(|run| {
        let counts = counts(&finished(run, 1));
        for (count, cell) in counts.iter().zip(&row(ANSWERS, run)[4..]) {
            assert!(cell.starts_with(&format!("{count} (")), "run {run} gives {count}, not {cell}");
        }
        counts
    });
    for run in ["A", "B", "C", "D"] {
        assert_eq!(row(WORKSHEET, run)[..3], row(ANSWERS, run)[..3]);
    }
    for claim in [
        format!("**matching** is {} or {}. With copy alone it is {}.", a[2], b[2], c[2]),
        format!("**lonely** from {} to {},", a[1], c[1]),
        format!("**crowded** falls from {} to {}.", c[0], d[0]),
        format!("**Matching** falls from {} to {}, and then to {},", d[2], e[2], f[2]),
    ] {
        assert!(ANSWERS.contains(&claim), "the answers should say: {claim}");
    }
}

#[test]
fn the_two_birds_say_what_the_teacher_expects() {
    let model = finished("D", 1);
    for who in [0, 1] {
        let line = ANSWERS.lines().rfind(|line| line.starts_with(&format!("| {who} |"))).unwrap();
        let [nearest, gap] = ["nearest", "gap"].map(|name| model.number(&format!("{name}-of {who}")));
        let rule = ["avoid", "copy", "approach"][usize::from(gap >= 3.0) + usize::from(gap > 5.0)];
        assert_eq!(line, format!("| {who} | {nearest} | {gap:.3} | {rule} |"));
    }
}

#[test]
#[ignore = "120 runs"]
fn twenty_seeds_give_the_teachers_ranges() {
    for run in ["A", "B", "C", "D", "E", "F"] {
        let runs: Vec<_> = (1..=20).map(|seed| counts(&finished(run, seed))).collect();
        for (place, cell) in row(ANSWERS, run)[4..7].iter().enumerate() {
            let values = || runs.iter().map(|counts| counts[place] as u32);
            let range = format!("({}–{})", values().min().unwrap(), values().max().unwrap());
            assert!(cell.ends_with(&range), "run {run} has the range {range}, not {cell}");
        }
        if run == "A" {
            // With no rules the headings are independent, so 40 degrees in 360 match.
            let mean = runs.iter().map(|counts| counts[2]).sum::<f64>() / 20.0;
            expect("matching by chance", mean, near(100.0 * 40.0 / 360.0, 2.7));
        }
    }
}
