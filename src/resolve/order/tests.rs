use crate::{Options, Simulation, Source, Turns};

const NAMES: &str =
    "globals [g] turtles-own [t u] patches-own [p q] links-own [w] breeds [cats mice] links [ties]
    to mine output t end  to keep :x sett :x end  to same :x output :x end";

fn is_asked(code: &str, turns: Option<Turns>) -> bool {
    let source = Source::new("m.logo", &format!("{NAMES} to code {code} end"));
    let error = Simulation::load(&[source], Options { turns, ..Options::default() }).err();
    assert!(error.iter().all(|error| error.summary().contains("which order")), "{code}: {error:?}");
    error.is_some()
}

#[test]
fn an_agent_that_copies_from_others_needs_an_order() {
    for code in [
        "ask-patches [setpc pc-at 0 1]",
        "ask-patches [setp p-of one-of-patches-beside]",
        "ask-patches [setq sum-of-patches-around 1 [p]  ifelse q = 3 [setp 1] [setp 0]]",
        "ask-patches [setg sum-of-patches-around 1 [p]  if g = 3 [setp 1]]",
        "ask-patches [if count-patches-beside-with [p = 1] = 0 [stop]  setp 1]",
        "ask-patches [scale-pc red (count-pc red) 0 9]",
        "ask-turtles [setc color-of one-of-turtles]",
        "ask-turtles [keep same sum-of-turtles-within 2 [mine]]",
        "ask-turtles [let [:sum 0]  ask-turtles-here [set :sum :sum + t]  sett :sum]",
        "ask-turtles [ask-turtles-here [sett-of myself t]]",
        "ask-turtles [let [:a 0 :b 0]  repeat 2 [sett :a  set :a :b  set :b t-of 0]]",
        "ask-turtles [dolist [:x map [:o list-of-cats] [t-of :o]] [sett :x]]",
        "ask-cats [sett t-of one-of-turtles]",
        "ask-ties [setw average-of-ties [w]]",
        "ask-turtle 0 [ask-turtles [sett t-of (who + 1)]]",
        "end button \"go\" forever [sett t-at 1 0] to other",
    ] {
        assert!(is_asked(code, None), "{code}");
        assert!(
            !is_asked(code, Some(Turns::OneByOne))
                && !is_asked(&format!("{code} end turns together to z"), None)
        );
    }
}

#[test]
fn other_code_needs_none() {
    for code in [
        "ask-turtles [seth heading-of one-of-turtles  setx xcor-of 0]",
        "ask-turtles [let [:o one-of-turtles]  sett t + t-of :o  sett-of :o 0]",
        "ask-turtles [sett t + sum-of-turtles-here [t]  ask-turtles-here [sett 0]]",
        "ask-cats [let [:prey one-of-mice-here]  sett t + t-of :prey]",
        "ask-cats [setu one-of-mice  sett t-of u]",
        "ask-cats [sett sum-of-mice [mine]]",
        "ask-turtles [setu average-of-turtles [t]  sett t - 1]",
        "ask-turtles [face max-one-of-turtles [t]  sett heading]",
        "ask-turtles [setu same t-of 0  sett same 1]",
        "ask-turtles [sett count-turtles-with [u > t-of myself]  sett t-of who]",
        "ask-turtles [hatch [sett t-of myself]]",
        "ask-turtles [ask-turtles-here [setc color-of myself]]",
        "ask-turtles [setp p-at 1 0  stamp pc-ahead]",
        "ask-patches [setq sum-of-patches-around 1 [p]]  ask-patches [setp q]",
        "ask-patches [setp (p-at 0 0) + p-of patch-here]",
        "ask-patches-with [count-patches-beside-with [p = 1] > 0] [setp 1]",
        "let [:mean average-of-turtles [t]]  ask-turtles [sett :mean]",
        "ask-turtle 0 [sett t-of 1]  ask-patch [0 0] [setp p-at 1 0]",
        "ask-ties [setc color-of end1]",
        "ask-turtles [together [sett t-of 0]]",
        "ask-turtles [one-by-one [keep t-of 0]]",
    ] {
        assert!(!is_asked(code, None), "{code}");
    }
}
