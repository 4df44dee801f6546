//! `--turtles`, `--patches` and `--links`.

use crate::folder::Folder;

const FARM: &str = r#"
world 2 2 walls
breeds [hens]
turtles-own [note step]
hens-own [eggs]
patches-own [grass]
to setup
  create-and-do 1 [setnote "=1, \"a\""  setxy -0.25 0]
  create-and-do 1 [die]
  create-hens-and-do 1 [setnote (list 1 "b" true)  setstep "007"  seteggs 2  setshape star-shape  ht]
  ask-patches [setgrass 10 * ycor + xcor]
end
to go ask-hens [seteggs eggs + 1] end
"#;

#[test]
fn every_variable_has_a_column_and_text_stays_text() {
    let folder = Folder::with(FARM);
    let ran = folder.run("run m.logo --steps 3 --turtles t.csv --patches p.csv");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    let turtles = r#"step,who,xcor,ycor,heading,color,breed,shape,size,shown?,pendown?,pen-size,label,note,step (2),eggs
3,0,-0.25,0,0,15,,turtle-shape,1,true,false,1,,"'=1, ""a""",0,
3,2,0,0,0,35,hens,star-shape,1,false,false,1,,"[1 ""b"" true]",'007,5
"#;
    assert_eq!(folder.read("t.csv"), turtles);
    let patches = "step,xcor,ycor,pc,plabel,grass\n3,-1,0,0,,-1\n3,0,0,0,,0\n3,-1,-1,0,,-11\n3,0,-1,0,,-10\n";
    assert_eq!(folder.read("p.csv"), patches);
}

#[test]
fn links_go_by_kind_and_ends() {
    let folder = Folder::with(
        "links [roads] directed-links [pipes] links-own [kind] crt 3
        ask-turtle 2 [link-and-do pipes 0 [setkind \"lead\"]  link roads 1  link-and-do roads 0 [setc red]]",
    );
    folder.run("run m.logo --steps 0 --links l.csv");
    let links = "step,kind,end1,end2,color,size,shown?,label,kind (2)
0,roads,0,2,15,1,true,,0
0,roads,1,2,5,1,true,,0
0,pipes,2,0,5,1,true,,lead
";
    assert_eq!(folder.read("l.csv"), links);
}

#[test]
fn rows_are_at_step_0_every_nth_and_the_last() {
    let folder = Folder::with("turtles-own [n] crt 1 to go ask-turtles [setn n + 1] if ticks = 4 [stop] end");
    let rows = |options: &str| {
        let ran = folder.run(&format!("run m.logo --turtles t.csv --columns who,n {options}"));
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        folder.read("t.csv").replace('\n', " ")
    };
    assert_eq!(rows("--steps 3 --every 2"), "step,who,n 0,0,0 2,0,2 3,0,3 ");
    assert_eq!(rows("--steps 2 --every 2"), "step,who,n 0,0,0 2,0,2 ");
    assert_eq!(rows("--steps 9 --every 2"), "step,who,n 0,0,0 2,0,2 4,0,5 ");
    assert_eq!(rows("-e 'turtles-own [m n]' -e 'setn 7'"), "step,who,n 0,0,7 ");
}

#[test]
fn an_error_keeps_the_rows_so_far_and_spares_an_older_file() {
    let folder = Folder::with("crt 1 to go if ticks = 2 [error \"no\"] end");
    for every in ["--every 1", ""] {
        assert_eq!(
            folder.run(&format!("run m.logo --steps 5 --turtles t.csv --columns who {every}")).status,
            Some(1)
        );
        assert_eq!(folder.read("t.csv"), "step,who\n0,0\n1,0\n2,0\n");
    }
}

#[test]
fn wrong_calls_are_refused_before_the_run() {
    let folder = Folder::with(FARM);
    for (options, cause) in [
        ("--turtles t.csv --columns egs", "did you mean `eggs`?"),
        ("--turtles t.csv --columns grass", "turtles have no variable `grass`"),
        ("--columns eggs", "--columns is for --turtles"),
        ("--csv t.csv --every 2", "--every is for --turtles"),
        ("--turtles t.csv --patches ./t.csv", "named for two outputs"),
    ] {
        let ran = folder.run(&format!("run m.logo --steps 1 {options}"));
        assert!(ran.status == Some(2) && ran.err.contains(cause), "{options}: {}", ran.err);
    }
    assert_eq!(folder.names(), ["m.logo"]);
}
