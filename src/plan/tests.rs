//! What the planner makes of some wordings. That plans give the plain walk's results is tested on generated programs.

use super::*;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, Program, tree};
use crate::simulation::{Options, Simulation};
use crate::syntax::Source as Text;
use crate::world::Kind;

const HEAD: &str = "turns one-by-one globals [total] turtles-own [energy state mates]
    to setup create-and-do 9 [setenergy 1  setstate \"on\"] end
    to pull :offset let [:half :offset / 2] if :half > energy-of myself [output 0] output :half end
    to near :r output list-of-turtles-within :r end
    to richer :least output list-of-turtles-here-with [energy > :least] end
    to endless output sum-of-turtles [endless] end
    to deep :n if :n < 1 [output 0] output deep :n - 1 end";

/// Plans some commands of a turtle's procedure.
fn planned<T>(code: &str, plan: impl FnOnce(Planner, &[Command]) -> T) -> T {
    let simulation = Simulation::load(
        &[Text::new("m.logo", &format!("{HEAD} to act fd 1 {code} end"))],
        Options::default(),
    )
    .unwrap();
    let program: &Program = &simulation.compiled.program;
    let act = program.procedures.iter().find(|procedure| procedure.name == "act").unwrap();
    plan(Planner::new(program, Kind::Turtle), &act.body.commands[1..])
}

/// The input of the last command.
fn ignored(commands: &[Command]) -> &Expr {
    commands.last().unwrap().kind.inputs().next().unwrap()
}

/// A letter for each input: shared, member's, equality, alone, draw, common or bound.
fn letters(kernel: &Kernel) -> String {
    let letter = |input: &Input| match input {
        Input::Shared(..) | Input::SquareLimit(..) => 's',
        Input::Member(_) => 'm',
        Input::Equals(..) => 'e',
        Input::Scalar(..) => 'a',
        Input::Draw(..) => 'd',
        Input::Common(_) => 'c',
        Input::Bound => 'b',
    };
    kernel.inputs.iter().map(letter).collect()
}

#[test]
fn members_work_out_alone_only_what_a_kernel_cannot() {
    for (block, inputs) in [
        ("offset-x * offset-x + dx", "mm"),
        ("energy * sqrt (total + energy-of myself)", "ms"),
        ("energy - average-of-turtles [energy]", "ms"),
        ("ifelse-report state = state-of myself [1] [0]", "ess"),
        ("pull offset-x", "msbss"),
        ("energy + count-turtles-here", "ma"),
        ("ifelse-report energy > 0 [count-turtles-here] [0]", "sma"),
        ("deep energy", "a"),
        ("endless", "a"),
    ] {
        let kernel = planned(&format!("ignore sum-of-turtles-within 3 [{block}]"), |planner, command| {
            let ExprKind::Query(query) = &ignored(command).kind else { unreachable!() };
            planner.numbers_of(query)
        });
        assert_eq!(letters(&kernel), inputs, "{block}");
    }
}

#[test]
fn filters_of_nearby_agents_join_their_query() {
    for (list, filters) in [
        ("list-of-patches-around 1", Some(0)),
        ("filter [:a filter [:b list-of-turtles-here] [:b != who]] [(state-of :a) = state]", Some(2)),
        ("filter [:a list-of-turtles-here] [(random 2) = 0]", None),
        ("list-of-turtles", None),
        ("filter [:a list-of-turtles] [(energy-of :a) > 0 and (distance-to :a) < 2]", Some(2)),
        ("filter [:a near energy] [:a > 1]", Some(1)),
        ("near (1 / energy)", None),
        ("richer 1", None),
    ] {
        let plan = |planner: Planner, command: &[Command]| {
            planner.pipeline(ignored(command)).map(|pipeline| pipeline.filters.len())
        };
        assert_eq!(planned(&format!("ignore {list}"), plan), filters, "{list}");
    }
}

#[test]
fn an_ask_needs_no_turns_unless_members_could_see_each_others_changes() {
    for (block, sums_and_stores) in [
        ("set :x :x + dx - dy  if energy > 0 [settotal total + 1  setstate \"off\"]", Some((2, 1))),
        ("setenergy-of myself (energy-of myself) + 1", Some((1, 0))),
        ("setenergy energy + 1", Some((0, 1))),
        ("setenergy (energy-of myself) + 1", None),
        ("setenergy 0  set :x :x + energy", None),
        ("if :x < 3 [set :x :x + 1]", None),
        ("if (random 2) = 0 [setenergy 0]", Some((0, 1))),
        ("if energy > 0 [setenergy random 2]", None),
        ("set :v :v + 2 * offset  if energy > 0 [set :v :v - direction]", Some((2, 0))),
        ("fd 1", None),
    ] {
        let plan = |planner: Planner, command: &[Command]| {
            let ask = command.last().unwrap();
            let CommandKind::Ask { asked: Asked::Members(query), body } = &ask.kind else { unreachable!() };
            planner.updates(ask, query, body).map(|updates| (updates.sums.len(), updates.stores.len()))
        };
        assert_eq!(
            planned(&format!("let [:x 0 :v [0 0]] ask-turtles-within 3 [{block}]"), plan),
            sums_and_stores,
            "{block}"
        );
    }
}

#[test]
fn comparisons_that_are_joined_by_and_are_filters_of_their_own() {
    for (test, filters) in
        [("energy > 0 and state = \"on\" and who != myself", 3), ("energy > 0 and dx > dy", 1)]
    {
        let plan = |planner: Planner, commands: &[Command]| {
            let ExprKind::Query(query) = &ignored(commands).kind else { unreachable!() };
            planner.tests(query).len()
        };
        assert_eq!(planned(&format!("ignore count-turtles-around-with 1 [{test}]"), plan), filters, "{test}");
    }
}

#[test]
fn a_query_of_everyone_looks_nearby_if_its_test_only_compares() {
    for (query, expected) in [
        ("count-turtles-with [energy > energy-of myself and offset-length < 3 and 1 / energy > 0]", "circle"),
        ("count-turtles-with [1 / energy > 0 and offset-length < 3]", "none"),
        ("count-turtles-with [energy > 0 or offset-length < 3]", "none"),
        ("count-turtles-with [energy > 0 and offset-length > 3]", "none"),
        ("one-of-patches-with [pc = red and offset-length < 3]", "none"),
        ("min-one-of-turtles-with [state = state-of myself] [distance-to myself]", "outward"),
        ("min-one-of-patches-with [member? pc [15 55]] [offset-length]", "outward"),
        ("max-one-of-patches-with [pc = red] [offset-length]", "none"),
        ("min-one-of-patches-with [(random 2) = 0] [offset-length]", "none"),
    ] {
        let plan = |planner: Planner, commands: &[Command]| {
            let ExprKind::Query(query) = &ignored(commands).kind else { unreachable!() };
            planner
                .reach(query)
                .map_or("none", |reach| if let Reach::Outward = reach { "outward" } else { "circle" })
        };
        assert_eq!(planned(&format!("ignore {query}"), plan), expected, "{query}");
    }
}

#[test]
fn a_sum_of_whole_constants_is_a_count() {
    for (value, is_count) in [
        ("ifelse-report energy > 0 [1] [0]", true),
        ("ifelse-report state = \"on\" [2] [-1]", true),
        ("ifelse-report energy > 0 [0.1] [0]", false),
        ("ifelse-report energy > 0 [energy] [0]", false),
    ] {
        let plan = |planner: Planner, commands: &[Command]| {
            let ExprKind::Query(query) = &ignored(commands).kind else { unreachable!() };
            matches!(planner.reduction(query, false), Reduction::Tally(_))
        };
        assert_eq!(planned(&format!("ignore sum-of-turtles-around 1 [{value}]"), plan), is_count, "{value}");
    }
}

#[test]
fn the_items_of_a_vector_share_its_length() {
    let kernel = planned("ignore sum-of-turtles-within 3 [unit offset]", |planner, commands| {
        let ExprKind::Query(query) = &ignored(commands).kind else { unreachable!() };
        let Reduction::Vectors(kernel, _) = planner.reduction(query, true) else { panic!("no kernel") };
        kernel
    });
    assert_eq!(letters(&kernel), "mmc");
}

#[test]
fn a_query_takes_the_place_of_its_list_until_the_list_could_differ() {
    const LET: &str = "let [:r 3] let [:m list-of-turtles-within :r]";
    const SUM: &str = "ignore sum-of-turtles-among :m [energy]";
    for (code, is_group, queries) in [
        (format!("{LET} setenergy length :m {SUM}"), true, "Count Within, Sum Within"),
        (format!("{LET} {SUM} fd 1 {SUM}"), false, "ListOf Within, Sum Within, Sum Among"),
        (format!("{LET} set :r 1 {SUM}"), false, "ListOf Within, Sum Among"),
        (format!("{LET} repeat 2 [{SUM} fd 1]"), false, "ListOf Within, Sum Among"),
        (format!("{LET} print :m {SUM}"), false, "ListOf Within, Sum Within"),
        (format!("{LET} kill pick :m"), false, "Count Within, ListOf Within"),
        (format!("let [:m near 2] {SUM} {SUM}"), false, "Sum Within, Sum Within"),
        ("let [:m list-of-turtles-here-with [energy > 0]] ignore length :m".into(), false, "Count Here"),
        (format!("let [:m list-of-turtles-here-with [energy > 0]] {SUM}"), false, "ListOf Here, Sum Among"),
        (format!("{LET} kill pick :m"), true, "ListOf Within"),
        (
            "setmates list-of-turtles-here ignore count-turtles-among mates".into(),
            true,
            "ListOf Here, Count Here",
        ),
    ] {
        let plan = |planner: Planner, commands: &[Command]| {
            let planned =
                substituted(planner.program, commands, 0, is_group).unwrap_or_else(|| commands.to_vec());
            let parts = planned.iter().flat_map(|command| tree::nested([command])).flat_map(tree::exprs);
            let name = |part: &Expr| match &part.kind {
                ExprKind::Query(query) => Some(format!("{:?} {:?}", query.name.verb, query.name.place)),
                _ => None,
            };
            parts.filter_map(name).collect::<Vec<_>>().join(", ")
        };
        assert_eq!(planned(&code, plan), queries, "{code}");
    }
}
