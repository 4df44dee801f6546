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
    corners(svg.lines().rfind(|tag| tag.contains(&format!(r#"stroke="{color}" stroke-width="4""#))).unwrap())
}

fn corners(tag: &str) -> Vec<(i32, i32)> {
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

#[test]
fn rows_at_every_nth_step_give_time_series_in_which_an_ended_run_keeps_its_value() {
    let lab = Lab::new(COUNTER);
    lab.ok("sweep m.logo --vary rate=1,2 --repeats 3 --steps 8 --until 'total >= 8' --every 2 --out a.csv --plot a.svg --plot-only total");
    let svg = lab.read("a.svg");
    for text in ["step", "rate = 2", "A run that has ended keeps its last values."] {
        assert!(texts(&svg).contains(&text), "{text} in {:?}", texts(&svg));
    }
    // The totals are 0, 2, 4, 6, 8 and 0, 4, 8, 8, 8.
    let heights = |color| line(&svg, color).iter().map(|point| point.1).collect::<Vec<_>>();
    let slow = heights("#0072B2");
    assert!(slow.len() == 5 && slow.is_sorted_by(|a, b| a > b));
    assert_eq!(heights("#D55E00"), [0, 2, 4, 4, 4].map(|index| slow[index]));

    lab.ok("merge --out a.csv --plot b.svg --plot-against rate");
    assert!(texts(&lab.read("b.svg")).contains(&"rate") && !texts(&lab.read("b.svg")).contains(&"step"));
}

#[test]
fn a_band_is_as_wide_as_the_confidence_interval() {
    let lab = Lab::new(r#"globals [n] monitor "n" [n] to go setn n + random 100 end"#);
    lab.ok("sweep m.logo --repeats 4 --steps 1 --every 1 --seed 1 --out a.csv --plot a.svg");
    let csv = lab.read("a.csv");
    let ends: Vec<f64> =
        csv.lines().skip(2).step_by(2).map(|row| row.split(',').nth(3).unwrap().parse().unwrap()).collect();
    let mean = ends.iter().sum::<f64>() / 4.0;
    // Student's t for 3 degrees of freedom.
    let half = 3.182 * (ends.iter().map(|end| (end - mean) * (end - mean)).sum::<f64>() / 3.0 / 4.0).sqrt();
    let svg = lab.read("a.svg");
    let band = corners(svg.lines().find(|tag| tag.starts_with("<polygon")).unwrap());
    let [zero, top] = line(&svg, "#0072B2")[..] else { panic!("two points") };
    let drawn = f64::from(band[1].1 - band[2].1) / 2.0 / f64::from(zero.1 - top.1);
    assert!((drawn / (half / mean) - 1.0).abs() < 0.02, "{drawn}, {half}, {mean}");
}

#[test]
fn a_table_of_settings_gives_named_rows_a_line_or_a_scatter() {
    let lab = Lab::new(COUNTER);
    let draw = |table: &str| {
        lab.write("d.csv", table);
        lab.ok("sweep m.logo --design d.csv --steps 10 --restart --out a.csv --plot a.svg --plot-only total");
        lab.read("a.svg")
    };
    let named = draw("scenario,rate,start\n<slow>,1,0\nfast,3,0\nahead,1,10\n");
    assert!(["&lt;slow&gt;", "fast", "ahead"].iter().all(|name| texts(&named).contains(name)));
    // The totals are 10, 30 and 20.
    let marks: Vec<_> =
        named.lines().filter(|tag| tag.starts_with("<polygon")).map(|tag| corners(tag)[0]).collect();
    assert!(marks.is_sorted_by_key(|mark| mark.1) && (marks[0].0 + marks[1].0 - 2 * marks[2].0).abs() <= 2);
    assert!(marks[0].0 < marks[1].0);

    assert_eq!(line(&draw("rate,start\n1,5\n3,5\n2,5\n"), "#0072B2").len(), 3);
    assert!(texts(&draw("rate,start\n1,5\n3,6\n")).contains(&"rate = 3, start = 6"));

    let samples: String = (0..30).map(|row| format!("{row},{}\n", row * 7 % 30)).collect();
    let scatter = draw(&format!("rate,start\n{samples}"));
    assert!(scatter.matches("<circle").count() == 60 && texts(&scatter).contains(&"start"));
}
