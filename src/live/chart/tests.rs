use super::*;
use crate::value::List;

fn line(name: &str, points: &[[f64; 2]]) -> Pen {
    Pen::new(name.into(), None, Style::Line, points.iter().copied())
}

fn histogram(numbers: &[f64], bars: usize) -> Chart {
    let list = List::new(numbers.iter().map(|&number| number.into()).collect()).unwrap();
    Chart::histogram("", Ok(Value::List(list)), bars)
}

fn labels(axis: &AxisView) -> String {
    axis.ticks.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_chart_gives_its_samples_and_not_the_pointers_place() {
    let pens = vec![line("=a, b", &[[0.0, 5.0], [1.0, 0.25]]), line("c", &[[1.0, 7.0]])];
    let view = ChartView::new(Chart { pens, step: Some(1), ..Chart::default() });
    let values = vec!["0.2500".into(), "7".into()];
    assert_eq!(view.readout(0.7), Some(Readout { at: 10_000, text: "step 1".into(), values }));
    assert_eq!(view.data.csv(), b"step,\"'=a, b\",c\n0,5,\n1,0.25,7\n");
}

#[test]
fn a_table_has_the_samples_that_are_too_many_to_draw() {
    let points: Vec<_> = (0..5000).map(|step| [step, step % 7].map(f64::from)).collect();
    let chart = Chart { pens: vec![line("y", &points)], step: Some(4999), ..Chart::default() };
    let rows: String = (0..5000).map(|step| format!("{step},{}\n", step % 7)).collect();
    assert!(chart.csv_remark().is_empty() && chart.csv() == format!("step,y\n{rows}").as_bytes());
}

#[test]
fn an_axis_grows_to_round_numbers_unless_it_is_fixed() {
    let view = |is_fixed| {
        let y = Axis { range: Some([0.0, 10.0]), is_fixed, ..Axis::default() };
        let pens = vec![Pen::new("p".into(), None, Style::Points, [[-0.3, 5.0], [0.6, 37.0]])];
        ChartView::new(Chart { y, pens, ..Chart::default() })
    };
    assert_eq!(labels(&view(false).x), "−0.4 −0.2 0.0 0.2 0.4 0.6");
    assert_eq!(labels(&view(false).y), "0 10 20 30 40");
    assert_eq!(view(false).pens[0].points, [[1000, 8750], [10_000, 750]]);
    assert_eq!(view(true).pens[0].points, [[1000, 5000], [10_000, -27_000]]);
}

#[test]
fn any_numbers_give_a_few_ticks() {
    let odd = [0.0, 1.0, 50.0, 0.1, -3.0, 1e15, 1e15 + 1.0, f64::MAX, f64::MIN, 5e-324, f64::NAN];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        let view = ChartView::new(Chart { pens: vec![line("", &[[0.0, a], [1.0, b]])], ..Chart::default() });
        assert!((1..=8).contains(&view.y.ticks.len()), "{a} {b}: {}", labels(&view.y));
    }
}

#[test]
fn every_number_is_in_one_bar() {
    assert_eq!(histogram(&[0.5, 1.0, 1.6, 2.5], 2).csv(), b"from,to,count\n0.5,1.5,2\n1.5,2.5,2\n");
    assert_eq!(histogram(&[0.25, 0.25], 2).csv(), b"from,to,count\n-0.25,0.75,2\n0.75,1.75,0\n");
}

#[test]
fn bars_of_whole_numbers_stand_for_equally_many_and_have_whole_labels() {
    let faces = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let wide = ChartView::new(histogram(&faces, 4));
    assert_eq!(wide.data.pens[0].points, [[0.5, 2.0], [2.5, 2.0], [4.5, 2.0], [6.5, 0.0]]);
    assert_eq!(wide.readout(0.3).unwrap().text, "2 from 3 to 4");
    let narrow = ChartView::new(histogram(&faces, 6));
    assert_eq!([&narrow.x, &narrow.y].map(labels), ["1 2 3 4 5 6", "0 1"]);
    assert_eq!(narrow.readout(0.99).unwrap().text, "1 at 6");
}

#[test]
fn what_cannot_be_drawn_says_why() {
    assert!(histogram(&[], 3).failure.unwrap().contains("empty"));
    assert!(histogram(&[f64::MIN, f64::MAX], 3).failure.unwrap().contains("too large"));
    assert!(Chart::histogram("", Ok(true.into()), 3).failure.unwrap().contains("not true"));
}
