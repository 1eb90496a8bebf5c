use super::*;

fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1.0, "{found} is not near {wanted}");
}

#[test]
fn dots_and_rings_lie_where_the_axis_says() {
    let scored = IntervalRow {
        label: "smallest".into(),
        estimate: Some(0.6),
        low: Some(0.5),
        high: Some(0.95),
        baseline: Some(0.2),
        ..Default::default()
    };
    let rows = vec![scored, IntervalRow { label: "accent".into(), ..Default::default() }];
    let chart = intervals(&Intervals { rows, axis: Axis::Percent, axis_label: "Success".into(), ..Default::default() });
    let chart = chart.unwrap();
    let in_row = |shapes: Vec<Shape>, row: usize| -> Vec<f64> {
        let mark = &chart.marks[row];
        let inside = shapes.iter().filter(|shape| (mark.y..mark.y + mark.height).contains(&shape.pixels("cy")));
        inside.map(|shape| shape.pixels("cx")).collect()
    };
    let (zero, whole) = (text(&chart, "0%").pixels("x"), text(&chart, "100%").pixels("x"));
    assert_near(in_row(filled(&chart, "circle", "accent"), 0)[0], zero + 0.6 * (whole - zero));
    assert_near(in_row(filled(&chart, "circle", "surface"), 0)[0], zero + 0.2 * (whole - zero));

    assert!(in_row(filled(&chart, "circle", "accent"), 1).is_empty(), "an unscored row is not drawn as zero");
    assert_near(text(&chart, "unscored").pixels("y"), text(&chart, "accent").pixels("y"));
    assert_eq!(chart.summary, "Success. smallest: 60%, from 50% to 95% (Baseline: 20%). accent: unscored.");
}

#[test]
fn figures_keep_the_digits_that_matter() {
    let cases = [
        (Axis::Percent, 0.998, "99.8%"),
        (Axis::Percent, 0.004, "0.4%"),
        (Axis::Points, 0.123, "12"),
        (Axis::Count, 12345.0, "12,345"),
        (Axis::Count, 3.46, "3.5"),
        (Axis::Score, -0.0123, "−0.012"),
    ];
    for (axis, value, shown) in cases {
        let rows = vec![IntervalRow { label: "a".into(), estimate: Some(value), ..Default::default() }];
        assert_eq!(intervals(&Intervals { rows, axis, ..Default::default() }).unwrap().summary, format!("a: {shown}."));
    }
}

#[test]
fn small_multiples_share_one_scale() {
    let bins = |counts: [usize; 2]| counts.map(|count| Bin { count, ..Default::default() }).to_vec();
    let series = vec![("a".into(), bins([100, 0])), ("b".into(), bins([25, 50]))];
    let chart = histogram(&Histogram { series, ..Default::default() }).unwrap();
    let bars = filled(&chart, "rect", "accent");
    assert_eq!(bars.len(), 3);
    assert_near(bars[1].pixels("height"), bars[0].pixels("height") / 4.0);
    assert_near(bars[2].pixels("height"), bars[0].pixels("height") / 2.0);
    for (bar, id) in bars.iter().zip([0, 2, 3]) {
        let mark = &chart.marks[id];
        assert_near(bar.pixels("x") + bar.pixels("width") / 2.0, mark.x + mark.width / 2.0);
    }
}

fn line(heights: &[f64]) -> Line {
    let points = heights.iter().enumerate().map(|(n, &y)| Point { x: n as f64, y, ..Default::default() });
    Line { label: "Alien".into(), points: points.collect() }
}

#[test]
fn ranks_fall_logarithmically_from_the_top() {
    let series = vec![line(&[1.0, 10.0, f64::NAN, 100.0])];
    let chart = lines(&Lines { series, rank_scale: true, rules: vec![(5.0, "top 5".into())], ..Default::default() });
    let chart = chart.unwrap();
    assert_eq!(chart.marks.iter().map(|mark| mark.id).collect::<Vec<_>>(), [0, 1, 3]);
    let heights: Vec<_> = chart.marks.iter().map(|mark| mark.y + mark.height / 2.0).collect();
    assert!(heights[0] < heights[1]);
    assert_near(heights[1], (heights[0] + heights[2]) / 2.0);
    assert_near(heights[1], text(&chart, "10").pixels("y"));
    assert!((heights[0]..heights[1]).contains(&text(&chart, "top 5").pixels("y")));
}

#[test]
fn lines_past_the_eighth_are_owned_up_to() {
    let chart = lines(&Lines { series: vec![line(&[1.0, 2.0]); 10], ..Default::default() }).unwrap();
    assert_eq!(chart.marks.len(), 16);
    text(&chart, "2 more not drawn");
}

#[test]
fn shades_follow_values_and_their_sign() {
    let cells = [Some(-1.0), Some(0.5), Some(1.0), None].map(|value| Cell { value, ..Default::default() }).to_vec();
    let names = || vec!["a".to_owned(), "b".to_owned()];
    let mut input = HeatMap { rows: names(), columns: names(), cells, diverging: true, ..Default::default() };
    let chart = heat_map(&input).unwrap();
    let shades = |role| -> Vec<f64> {
        filled(&chart, "rect", role).iter().map(|cell| cell.get("opacity").parse().unwrap()).collect()
    };
    let (below, above) = (shades("warn"), shades("accent"));
    assert!(above.len() == 2 && above[0] < above[1]);
    assert_eq!(below, [above[1]]);
    assert!(text(&chart, "unscored").pixels("x") > chart.marks[3].x);

    input.cells.pop();
    assert!(heat_map(&input).is_err());
}
