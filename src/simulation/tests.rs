//! Living use: jobs side by side, edits, and the bounds that keep an endless run small.

use super::*;
use crate::limits::{JOBS, PLOT_POINTS, STROKES};

fn started(program: &str) -> Simulation {
    let mut simulation = Simulation::load(&[Source::new("m.logo", program)], Options::default()).unwrap();
    simulation.start().unwrap();
    simulation
}

fn shown(simulation: &Simulation, code: &str) -> String {
    simulation.evaluate(code).unwrap().to_string()
}

fn line(code: &str) -> Input {
    Input::Line(Source::new("line", code))
}

const COUNTER: &str =
    "; head\nglobals [n]\nslider rate 1 [0 9 1]\n; counts\nto go setn n + rate end ; tail\n";

#[test]
fn a_definition_changes_the_run_and_a_broken_one_does_not() {
    let mut simulation = started(COUNTER);
    simulation.step().unwrap();
    simulation.run("to go setn n + 10 end").unwrap();
    simulation.step().unwrap();
    simulation.run("to go setn nonsense end").unwrap_err();
    simulation.run("to go setn 0 end nonsense").unwrap_err();
    simulation.step().unwrap();
    assert_eq!(shown(&simulation, "list n ticks"), "[21 3]");
}

#[test]
fn a_reload_keeps_values_and_wins_over_what_was_typed() {
    let mut simulation = started(COUNTER);
    simulation.set("rate", 5.0.into()).unwrap();
    simulation.run("setn 100").unwrap();
    simulation.run("to go end").unwrap();
    simulation
        .apply(Input::Reload(Source::new("m.logo", &format!("globals [first-one] {COUNTER}"))))
        .unwrap();
    simulation.step().unwrap();
    assert_eq!(shown(&simulation, "list first-one n"), "[0 105]");
    simulation.apply(Input::Reload(Source::new("m.logo", &COUNTER.replace("rate 1", "rate 2")))).unwrap();
    assert_eq!(shown(&simulation, "rate"), "2");
}

#[test]
fn a_new_world_keeps_patches_by_their_coordinates() {
    let mut simulation = started("crt 1 setx 20 setpc-at 2 1 red");
    simulation.run("world 11 5 walls").unwrap();
    assert_eq!(shown(&simulation, "(list pc-at 2 1 count-patches-with [pc = red] xcor-of 0)"), "[15 1 5]");
}

#[test]
fn the_saved_program_keeps_comments_and_order() {
    let mut simulation = started(COUNTER);
    for line in
        ["to go setn 1 end", "print n", "to go setn 2 end", "to more ; new\nend ca", "slider rate 3 [0 9 1]"]
    {
        simulation.run(line).unwrap();
    }
    assert_eq!(
        simulation.program_text(),
        "; head\nglobals [n]\nslider rate 3 [0 9 1]\n; counts\nto go setn 2 end ; tail\n\nto more ; new\nend\n"
    );
}

#[test]
fn a_saved_program_keeps_its_panes_apart() {
    let mut simulation = started(
        "observer-procedures to go ask-turtles [go] end turtle-procedures to go fd 1 end to hop fd 1 end",
    );
    simulation.run("to hop fd 2 end to setup crt 1 end").unwrap();
    let mut again = started(&simulation.program_text());
    again.step().unwrap();
    again.run("hop").unwrap();
    assert_eq!(shown(&again, "ycor-of 0"), "3");
}

#[test]
fn jobs_run_in_the_order_they_began() {
    let mut simulation = started("globals [n]");
    for digit in [1, 2] {
        simulation.apply(line(&format!("loop [setn n * 10 + {digit}]"))).unwrap();
    }
    for _ in 0..2 {
        simulation.round().unwrap();
    }
    assert_eq!(shown(&simulation, "n"), "1212");
}

#[test]
fn a_command_that_fails_together_changes_nothing() {
    let mut simulation = started("turns together  crt 3");
    let error = simulation.run("setx 6 / (2 - who)").unwrap_err();
    assert_eq!(
        (error.turtle(), shown(&simulation, "values-of-turtles [xcor]").as_str()),
        (Some(2.0), "[0 0 0]")
    );
}

#[test]
fn one_by_one_only_those_before_a_failure_have_acted() {
    let after_failing = |plain: bool| {
        let program = [Source::new("m.logo", "turns one-by-one turtles-own [a b] crt 200")];
        let mut simulation = Simulation::load(&program, Options { plain, ..Options::default() }).unwrap();
        simulation.start().unwrap();
        simulation.run("ask-turtles [seta 1  setb 1 / (who - 77)]").unwrap_err();
        assert_eq!(shown(&simulation, "values-of-turtles-with [a = 1 and b = 0] [who]"), "[77]");
        shown(&simulation, "values-of-turtles [a]")
    };
    assert_eq!(after_failing(false), after_failing(true));
}

#[test]
fn at_a_patch_only_those_before_the_lowest_failure_have_acted() {
    // Turtles 100 and up share their patches with the first hundred. So turtle 150 is in a later wave than 250.
    let mut simulation = started(
        "world 401 1  turns by-who  turtles-own [a]  patches-own [meals]
        create-and-do 300 [setx who - 200  if who >= 100 and who < 200 [setx who - 300]]",
    );
    let line = "ask-turtles [if meals < 9 [setmeals meals + 1  seta 1 + random 5  ignore 1 / (who - 150) / (who - 250)]]";
    assert!(simulation.run(line).unwrap_err().to_string().contains("turtle 150"));
    assert_eq!(shown(&simulation, "list (count-turtles-with [a > 0]) (sum-of-patches [meals])"), "[151 151]");
}

#[test]
fn each_simulation_pays_for_its_own_lists() {
    let mut first = started("globals [l] setl make-list 10000 0");
    let second = started("globals [l]");
    assert!(first.world.budget.used() >= 160_000);
    assert_eq!(second.world.budget.used(), 0);
    first.run("setl 0").unwrap();
    assert_eq!(first.world.budget.used(), 0);
}

#[test]
fn ending_a_job_lets_go_of_its_partners() {
    let mut simulation = started("crt 2");
    let job = simulation.apply(line("ask-turtle 0 [grab 1 [wait 9]]")).unwrap().job.unwrap();
    simulation.round().unwrap();
    assert_eq!(shown(&simulation, "count-turtles-with [grabbed?]"), "1");
    simulation.tell(Input::End(job));
    assert_eq!(shown(&simulation, "count-turtles-with [grabbed?]"), "0");
}

#[test]
fn jobs_are_limited() {
    let mut simulation = started("");
    (0..JOBS).for_each(|_| drop(simulation.apply(line("loop []")).unwrap()));
    assert!(simulation.apply(line("loop []")).err().unwrap().summary().contains("at most 1,000"));
}

#[test]
fn the_oldest_pen_lines_and_plot_points_make_room() {
    let mut simulation = started(&format!(
        "crt 1 ask-turtles [pd repeat {STROKES} [fd 1 rt 180]] repeat {PLOT_POINTS} [plot 0]"
    ));
    let kept = |simulation: &Simulation| {
        let points = &simulation.plots()[0].pens[0].points;
        (
            simulation.scene().strokes.iter().map(|batch| batch.len()).sum::<usize>(),
            points.len(),
            points[0].at[0],
        )
    };
    assert_eq!(kept(&simulation), (STROKES, PLOT_POINTS, 0.0));
    simulation.run("ask-turtles [fd 1] plot 0").unwrap();
    assert!(matches!(kept(&simulation), (990_000..STROKES, PLOT_POINTS, 1.0)));
}

#[test]
fn the_same_inputs_at_the_same_rounds_give_the_run_again() {
    let program = "globals [n] slider rate 1 [0 9 1] to setup crt 1 end
        to go setn n + rate + mouse-xcor ask-turtles [seth random 360] end";
    let size = Input::Edit { subject: Subject::Turtle(0.0), variable: "size".into(), code: "n".into() };
    let log = [
        (0, Input::Start),
        (2, Input::Set { name: "rate".into(), value: 10.0.into() }),
        (3, Input::Mouse(crate::Mouse { x: 100.0, y: 0.0, down: false })),
        (4, size),
        (4, Input::Reload(Source::new("m.logo", &program.replace("n + rate", "n + 1000")))),
        (5, line("setn n * 2")),
        (6, Input::Stop),
    ];
    let replay = |simulation: &mut Simulation, rounds: std::ops::Range<u64>| {
        for round in rounds {
            for (_, input) in log.iter().filter(|(at, _)| *at == round) {
                simulation.apply(input.clone()).unwrap();
            }
            simulation.round().unwrap();
        }
    };
    let mut first = Simulation::load(&[Source::new("m.logo", program)], Options::default()).unwrap();
    replay(&mut first, 0..4);
    let mut second = first.clone();
    replay(&mut first, 4..8);
    replay(&mut second, 4..8);
    // 1 + 1 + 10 + 110 is 122. Two steps add 1,100 each, and the line doubles that.
    assert_eq!(shown(&first, "(list n ticks size-of 0)"), "[4644 6 122]");
    assert_eq!(shown(&second, "list n heading-of 0"), shown(&first, "list n heading-of 0"));
}

#[test]
fn every_word_of_numbers_gives_a_crowd_what_it_gives_each_alone() {
    const CROWD: &str = "turns by-who  turtles-own [a]  create-and-do 9 [setxy who - 3.5 who * who]";
    const STATE: &str = "values-of-turtles [(list xcor ycor heading color size shown? pendown? a)]";
    let outcome = |code: &str, plain: bool| {
        let program = [Source::new("m.logo", &format!("{CROWD}  ask-turtles [{code}]"))];
        let mut simulation = Simulation::load(&program, Options { plain, ..Options::default() }).ok()?;
        let result = simulation.start().map_err(|error| error.to_string());
        Some(result.map(|_| shown(&simulation, STATE)))
    };
    let mut sound = Vec::new();
    for word in crate::words::all() {
        let name = word.name();
        let inputs: Vec<_> =
            (0..word.inputs.len()).map(|input| format!("((who + 1) / {})", 9 - input)).collect();
        let call = format!("{name} {}", inputs.join(" "));
        for code in [format!("seta {call}"), format!("seta {}", inputs.join(&format!(" {name} "))), call] {
            let plainly = outcome(&code, true);
            assert_eq!(outcome(&code, false), plainly, "{code}");
            if matches!(plainly, Some(Ok(_))) {
                sound.push(name);
            }
        }
    }
    assert!(
        ["bk", "lt", "atan", "mod", "<", "towards", "dx"].iter().all(|name| sound.contains(name)),
        "{sound:?}"
    );
}

const TRIANGLE: &str = "world 21 21 links [roads] directed-links [pipes] links-own [toll]
    to setup crt 3 setx-of 1 9 setx-of 2 -9 sety-of 0 8
      ask-turtle 1 [link-and-do roads 2 [settoll 5] link pipes 0] end";

#[test]
fn a_reload_keeps_links_unless_their_direction_changes() {
    let mut simulation = started(TRIANGLE);
    let changed = TRIANGLE
        .replace("[roads] directed-links [pipes]", "[paths pipes roads]")
        .replace("[toll]", "[age toll]");
    simulation.apply(Input::Reload(Source::new("m.logo", &changed))).unwrap();
    simulation.run("ask-turtle 2 [link pipes 0]").unwrap();
    assert_eq!(shown(&simulation, "values-of-links [(list end1 end2 age toll)]"), "[[1 2 0 5] [0 2 0 0]]");
}

#[test]
fn a_link_is_picked_on_its_way_across_an_edge_and_can_be_edited() {
    let mut simulation = started(TRIANGLE);
    let road = Subject::Link(1, [1.0, 2.0]);
    assert_eq!([10.3, -10.3].map(|x| simulation.agent_near(x, 0.1, Some(0.5))), [Some(road); 2]);
    assert_eq!(simulation.agent_near(0.0, 0.0, Some(0.5)), Some(Subject::Patch(0, 0)));
    simulation.apply(Input::Edit { subject: road, variable: "color".into(), code: "red".into() }).unwrap();
    let fields = |subject| {
        let fields = simulation.inspect(subject).unwrap().into_iter();
        fields.map(|field| format!("{}={}", field.name, field.text)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(fields(road), "kind=roads end1=1 end2=2 color=15 size=1 shown?=true label=\"\" toll=5");
    assert!(fields(Subject::Turtle(1.0)).ends_with("linked roads=[2] linked pipes=[0]"));
    let drawn: Vec<_> =
        simulation.scene().links.iter().map(|link| (link.stroke.to, link.arrow_gap)).collect();
    assert_eq!(drawn, [([12.0, 0.0, 0.0], None), ([0.0, 8.0, 0.0], Some(0.5))]);
}
