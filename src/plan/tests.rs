//! What the planner makes of some wordings. That plans give the plain walk's results is tested on generated programs.

use super::*;
use crate::program::{Asked, CommandKind, Expr, ExprKind, Program};
use crate::simulation::{Options, Simulation};
use crate::syntax::Source as Text;
use crate::world::Kind;

const HEAD: &str = "turns one-by-one globals [total] turtles-own [energy state]
    to setup create-and-do 9 [setenergy 1  setstate \"on\"] end
    to pull :offset let [:half :offset / 2] if :half > energy-of myself [output 0] output :half end
    to endless output sum-of-turtles [endless] end
    to deep :n if :n < 1 [output 0] output deep :n - 1 end";

/// Plans the last command of a turtle's procedure.
fn planned<T>(code: &str, plan: impl FnOnce(Planner, &CommandKind) -> T) -> T {
    let simulation = Simulation::load(
        &[Text::new("m.logo", &format!("{HEAD} to act fd 1 {code} end"))],
        Options::default(),
    )
    .unwrap();
    let program: &Program = &simulation.compiled.program;
    let act = program.procedures.iter().find(|procedure| procedure.name == "act").unwrap();
    plan(
        Planner { program, asker: Kind::Turtle, calls_to_inline: 3 },
        &act.body.commands.last().unwrap().kind,
    )
}

fn ignored(command: &CommandKind) -> &Expr {
    command.inputs().next().unwrap()
}

/// A letter for each input: shared, member's, equality, alone or bound.
fn letters(kernel: &Kernel) -> String {
    let letter = |input: &Input| match input {
        Input::Shared(..) => 's',
        Input::Member(_) => 'm',
        Input::Equals(..) => 'e',
        Input::Scalar(..) => 'a',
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
        ("ifelse-report energy > 0 [count-turtles-here] [0]", "smas"),
        ("deep energy", "a"),
        ("endless", "a"),
    ] {
        let kernel = planned(&format!("ignore sum-of-turtles-within 3 [{block}]"), |planner, command| {
            let ExprKind::Query(query) = &ignored(command).kind else { unreachable!() };
            planner.block(Kind::Turtle, query.value.as_ref().unwrap(), Sort::Number)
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
    ] {
        let plan = |planner: Planner, command: &CommandKind| {
            planner.pipeline(ignored(command), &|_| None).map(|pipeline| pipeline.filters.len())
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
        ("fd 1", None),
    ] {
        let plan = |planner: Planner, command: &CommandKind| {
            let CommandKind::Ask { asked: Asked::Members(_), body } = command else { unreachable!() };
            planner.updates(Kind::Turtle, body).map(|updates| (updates.sums.len(), updates.stores.len()))
        };
        assert_eq!(
            planned(&format!("let [:x 0] ask-turtles-within 3 [{block}]"), plan),
            sums_and_stores,
            "{block}"
        );
    }
}
