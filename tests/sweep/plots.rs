//! What a figure shows.

use super::{COUNTER, Lab};

fn texts(svg: &str) -> Vec<&str> {
    svg.split("<text ")
        .skip(1)
        .map(|rest| rest.split_once('>').unwrap().1.split('<').next().unwrap().trim())
        .collect()
}

/// The corners of the lines that join means in a colour, without the legend's short one.
fn line(svg: &str, color: &str) -> Vec<(i32, i32)> {
    let tag =
        svg.lines().rfind(|tag| tag.contains(&format!(r#"stroke="{color}" stroke-width="4""#))).unwrap();
    let points = tag.split_once("points=\"").unwrap().1.split('"').next().unwrap();
    let point =
        |pair: &str| pair.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).unwrap();
    points.split_whitespace().map(point).collect()
}

#[test]
fn a_switch_gives_two_lines_through_the_means() {
    let lab = Lab::new(COUNTER);
    lab.ok("sweep m.logo --vary down?=false,true --vary rate=2,0,1 --steps 10 --out a.csv --plot a.svg --plot-only total");
    let svg = lab.read("a.svg");
    for text in ["rate", "total", "down? = false", "down? = true", "−20", "20"] {
        assert!(texts(&svg).contains(&text), "{text} in {:?}", texts(&svg));
    }
    assert!(!svg.contains("luck"));
    // The totals are 0, 10, 20 and their negatives; y grows downward.
    let (up, down) = (line(&svg, "#0072B2"), line(&svg, "#D55E00"));
    assert_eq!(up[0], down[0]);
    assert!(up[0].0 < up[1].0 && up[1].0 < up[2].0 && up[2].1 < up[1].1);
    assert!((up[0].1 + up[2].1 - 2 * up[1].1).abs() <= 2 && (up[2].1 + down[2].1 - 2 * up[0].1).abs() <= 2);
}

#[test]
fn two_sliders_give_a_heat_map_that_merge_can_redraw_as_lines() {
    let lab = Lab::new(COUNTER);
    lab.ok("sweep m.logo --vary rate=1,2,3 --vary start=100,200 --steps 7 --out a.csv --plot a.svg --plot-only total");
    let svg = lab.read("a.svg");
    assert_eq!(texts(&svg)[..6], ["107", "207", "114", "214", "121", "221"]);
    // The ends of the viridis scale go to the least cell and the greatest.
    let cells: Vec<&str> = svg.lines().filter(|tag| tag.starts_with("<rect")).skip(1).take(6).collect();
    assert!(cells[0].contains("#440154") && cells[5].contains("#FEE825"), "{cells:?}");

    lab.ok("merge --out a.csv --plot b.svg --lines");
    assert!(texts(&lab.read("b.svg")).contains(&"start = 200"));
}

#[test]
fn the_largest_figures_are_drawn() {
    let lab = Lab::new(&format!("world 1 1 {COUNTER}"));
    lab.ok("sweep m.logo --vary rate=1:100:1 --vary start=1:100:1 --steps 1 --out a.csv --plot a.svg --plot-only total");
    assert!(lab.read("a.svg").matches("<rect").count() > 10_000);
    lab.ok("sweep m.logo --vary rate=1,2 --vary start=1:12:1 --steps 1 --out b.csv --plot b.svg --lines");
    assert!(texts(&lab.read("b.svg")).contains(&"start = 12"));
}

#[test]
fn a_programs_text_stays_text() {
    let lab = Lab::new(r#"slider n 1 [0 9 1] monitor "<script>&" [n] to go end"#);
    lab.ok("sweep m.logo --vary n=1,2 --steps 1 --measure 'a\u{1}b=n' --out a.csv --plot a.svg");
    let svg = lab.read("a.svg");
    assert!(
        texts(&svg).contains(&"&lt;script&gt;&amp;")
            && texts(&svg).contains(&"a b")
            && !svg.contains("<script")
    );
}

#[test]
fn extreme_numbers_are_drawn() {
    let lab = Lab::new(COUNTER);
    for (name, values) in [("a", "-1e308,0,1e308"), ("b", "1e-320,1e-310"), ("c", "1e-300,1,1e300")] {
        lab.ok(&format!(
            "sweep m.logo --vary start={values} --repeats 2 --steps 0 --out {name}.csv --plot a.svg"
        ));
        assert!(!lab.read("a.svg").contains("NaN"));
    }
}
