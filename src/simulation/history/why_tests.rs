use crate::{Options, Simulation, Source, Value};

fn after(program: &str, steps: usize) -> Simulation {
    let mut simulation = Simulation::load(&[Source::new("m.logo", program)], Options::default()).unwrap();
    simulation.keep_history();
    simulation.start().unwrap();
    (0..steps).for_each(|_| drop(simulation.step()));
    simulation
}

/// With each run of spaces as one.
fn why(simulation: &mut Simulation, question: &str) -> Vec<String> {
    let answer = simulation.why(&simulation.question(question).unwrap()).unwrap().to_string();
    answer.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn in_boid_it_names_the_neighbour_and_the_rule_that_geometry_gives() {
    let boid = crate::bundled::find("boid").unwrap().text;
    let mut flock = after(boid, 40);
    let number = |code: String| flock.evaluate(&code).unwrap().as_number().unwrap();
    let points: Vec<_> =
        (0..50).map(|who| ["xcor", "ycor"].map(|axis| number(format!("{axis}-of {who}")))).collect();
    flock.step().unwrap();

    let across = |from: f64, to: f64| (to - from).abs().min(51.0 - (to - from).abs());
    let rules = ["turn :bearing + 180 5", "turn :bearing 5", "turn (heading-of closest) 5"];
    let mut followed = [0; 3];
    for (who, [x, y]) in points.iter().enumerate() {
        let distance = |other: usize| libm::hypot(across(*x, points[other][0]), across(*y, points[other][1]));
        let others = (0..50).filter(|&other| other != who);
        let nearest = others.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap();
        let rule =
            [distance(nearest) < 3.0, distance(nearest) > 5.0, true].iter().position(|&holds| holds).unwrap();
        followed[rule] += 1;

        let answer = flock.why(&flock.question(&who.to_string()).unwrap()).unwrap();
        assert_eq!(answer.chosen, [nearest as f64], "{answer}");
        let turns: Vec<_> = answer.lines.iter().filter(|line| line.code.starts_with("turn ")).collect();
        let line = 1 + boid.lines().position(|line| line.contains(rules[rule])).unwrap();
        assert!(
            matches!(&turns[..], [turn] if turn.code == rules[rule] && turn.place == format!("m.logo:{line}")),
            "{answer}"
        );
        let test = answer.lines.iter().find(|line| line.code == "ifelse closest-dist < too-near").unwrap();
        let shown: f64 = test.detail.split(' ').next().unwrap().parse().unwrap();
        assert!(
            (shown - distance(nearest)).abs() <= 0.05
                && test.detail.ends_with("first block runs") == (rule == 0)
        );
    }
    assert!(followed.iter().all(|&birds| birds > 0), "{followed:?}");
}

const PLAGUE: &str = "globals [cases] turtles-own [sick]
to setup create-and-do 4 [setxy who 0] setsick-of 0 1 end  turns by-who
to go
  ask-turtles-with [sick = 1] [
    if ticks mod 2 = 0 and (near who) [
      ask-turtles-at 1 0 [if sick = 0 [setsick 1  setcases cases + 1]]]]
end
to near :who
  output :who < 2
end";

#[test]
fn the_last_change_tells_who_infected_whom_and_when() {
    let mut plague = after(PLAGUE, 50);
    let expected = [
        "turtle 2, step 3: since then sick is 1",
        "m.logo:4 ask-turtles-with [sick = 1] found turtles 0 1; by the observer",
        "m.logo:5 if ticks mod 2 = 0 and (near who) 0 = 0 and true is true, so the block runs; by turtle 1",
        "m.logo:6 ask-turtles-at 1 0 found turtle 2; by turtle 1",
        "m.logo:6 if sick = 0 0 = 0 is true, so the block runs",
        "m.logo:6 setsick 1 sick: 0 → 1",
    ];
    assert_eq!(why(&mut plague, "2 SICK"), expected);
    assert_eq!(why(&mut plague, "0 sick")[1], "m.logo:2 setsick-of 0 1 sick: 0 → 1; by the observer");
    assert_eq!(
        why(&mut plague, "3 sick"),
        ["turtle 3, step 0: since then sick is 0", "m.logo:2 create-and-do 4 is born; by the observer"]
    );
    assert_eq!(plague.evaluate("ticks").unwrap(), Value::Number(50.0));
}

#[test]
fn a_global_alone_asks_for_its_last_change() {
    let mut plague = after(PLAGUE, 50);
    let told = why(&mut plague, "cases");
    assert_eq!(told[0], "observer, step 3: since then cases is 2");
    assert_eq!(
        told[told.len() - 2..],
        ["m.logo:6 setcases cases + 1 cases: 1 → 2; by turtle 2", "If you mean turtle 2, ask `why (cases)`."]
    );
    assert_eq!(why(&mut plague, "(cases)")[0], "turtle 2, step 50");
    assert_eq!(why(&mut plague, "cases sick")[0], "turtle 2, step 3: since then sick is 1");

    let mut counter = after("globals [n all] crt 3 to go setn n + 10  ask-turtles [setall ticks + 9] end", 2);
    assert_eq!(
        why(&mut counter, "n"),
        ["observer, step 2: since then n is 20", "m.logo:1 setn n + 10 n: 10 → 20"]
    );
    assert!(why(&mut counter, "all").last().unwrap().contains("setall ticks + 9 all: 9 → 10"));
}

#[test]
fn alive_tells_of_a_birth_or_a_death_however_long_ago() {
    let mut run = after("crt 2 to go if ticks = 1 [kill 1] end", 9);
    assert_eq!(why(&mut run, "1")[1], "It had died before. `why 1 alive?` tells when and how.");
    let death = why(&mut run, "1 alive?");
    assert_eq!(death[0], "turtle 1, step 2: since then it is dead");
    assert_eq!(death[2], "m.logo:1 kill 1 dies; by the observer");
    assert_eq!(
        why(&mut run, "0 alive?"),
        ["turtle 0, step 0: since then alive? is true", "m.logo:1 crt 2 is born; by the observer"]
    );
    let misspelt = run.why(&run.question("0 colour").unwrap()).err().unwrap().to_string();
    assert_eq!(misspelt, "error: a turtle has no variable `colour`\nhint: did you mean `color`?");
}

#[test]
fn a_step_tells_its_own_lines_and_those_that_asked_it() {
    let expected = [
        "turtle 1, step 3",
        "m.logo:4 ask-turtles-with [sick = 1] by the observer",
        "m.logo:5 if ticks mod 2 = 0 and (near who) 0 = 0 and true is true, so the block runs",
        "m.logo:9 output :who < 2 true",
        "m.logo:6 ask-turtles-at 1 0 by turtle 0",
        "m.logo:6 if sick = 0 1 = 0 is false, so the block is skipped",
        "m.logo:6 ask-turtles-at 1 0 found turtle 2",
    ];
    assert_eq!(why(&mut after(PLAGUE, 3), "1"), expected);
}

#[test]
fn births_deaths_patches_and_errors_are_put_down_to_their_lines() {
    let program = "turns by-who crt 2 to go
        if ticks = 0 [ask-turtles [hatch []]]
        if ticks = 1 [ask-turtle 2 [stamp red  kill 3]]
        if ticks = 2 [ask-turtles [fd share]] end
        to share output 1 / (who - 1) end";
    assert_eq!(why(&mut after(program, 1), "3")[2], "m.logo:2 hatch is born; by turtle 1");
    let mut second = after(program, 2);
    assert_eq!(why(&mut second, "3")[2], "m.logo:3 kill 3 dies; by turtle 2");
    assert_eq!(why(&mut second, "[0 0]")[2], "m.logo:3 stamp red pc: 0 → 15; by turtle 2");
    assert_eq!(why(&mut second, "2")[2], "m.logo:3 stamp red pc: 0 → 15");
    assert_eq!(
        why(&mut after(program, 3), "1"),
        [
            "turtle 1, step 3, which failed",
            "m.logo:4 ask-turtles by the observer",
            "m.logo:4 fd share",
            "m.logo:5 output 1 / (who - 1) the error is here"
        ]
    );
}

#[test]
fn a_test_shows_the_very_draw_that_it_got() {
    let mut coins = after(
        "turtles-own [heads] crt 60 to go ask-turtles [ifelse (random 100) < 50 [setheads 1] [setheads 2]] end",
        3,
    );
    for who in 0..60 {
        let is_heads = coins.evaluate(&format!("(heads-of {who}) = 1")).unwrap() == Value::Bool(true);
        let told = why(&mut coins, &who.to_string());
        assert_eq!(
            (told[2].ends_with("first block runs"), told[3].contains("setheads 1")),
            (is_heads, is_heads)
        );
    }
}

#[test]
fn a_life_within_one_round_has_its_end_told() {
    let mut run = after("crt 3 to go if ticks = 2 [crt 1 kill 3] end", 6);
    let death = why(&mut run, "3 alive?");
    assert_eq!(death[0], "turtle 3, step 3: since then it is dead");
    assert_eq!(death.last().unwrap(), "m.logo:1 kill 3 dies; by the observer");
}

#[test]
fn the_history_of_an_opened_run_begins_there() {
    let saved = after("crt 1 to go ask-turtles [fd 1] end", 3).save(&Default::default()).unwrap();
    let mut opened = Simulation::open("a.starling", &saved, &[], Default::default(), false).unwrap();
    opened.keep_history();
    opened.start().unwrap();
    assert_eq!(
        why(&mut opened, "0"),
        ["turtle 0, step 3", "The history begins here. Make a step, and ask again."]
    );
    opened.step().unwrap();
    assert!(why(&mut opened, "0")[2].contains("fd 1"));
}
