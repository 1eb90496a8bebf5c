//! Writes a page of charts over made-up numbers to standard output, to look at while changing them.

use whyso_core::Result;
use whyso_report::*;

const METHODS: [&str; 8] = ["smallest", "accent", "jaccard", "cosine", "lime", "shap", "lxr", "spinrec"];
const STYLE: &str = "body { margin: 0; font-family: system-ui, sans-serif }
section { display: flex; flex-wrap: wrap; align-items: start; gap: 24px; padding: 24px }
.dark { background: #16171b; --chart-ink: #e8e9ee; --chart-muted: #9a9daa; --chart-grid: #2b2d35;
  --chart-surface: #16171b; --chart-accent: #8f8ff2; --chart-warn: #e8a04c; --chart-1: #8f8ff2; --chart-2: #3cc2b4;
  --chart-3: #e8a04c; --chart-4: #ea7ab8; --chart-5: #62aef0; --chart-6: #9cc457; --chart-7: #c08aec; --chart-8: #a6a9b6 }";

fn main() -> Result<()> {
    let charts = [
        intervals(&success(Width::Full))?,
        intervals(&success(Width::Half))?,
        intervals(&success(Width::Narrow))?,
        histogram(&sizes(2, Width::Full))?,
        histogram(&sizes(3, Width::Half))?,
        histogram(&sizes(1, Width::Narrow))?,
        lines(&curves(8, Width::Full))?,
        lines(&curves(2, Width::Half))?,
        lines(&ranks(&[1.0, 1.0, 2.0, 4.0, 7.0, 31.0, 140.0]))?,
        heat_map(&drops(true, Width::Half))?,
        heat_map(&drops(false, Width::Narrow))?,
        lines(&ranks(&[1.0]))?,
        lines(&ranks(&[]))?,
    ];
    let all: String = charts.iter().map(|chart| chart.svg.as_str()).collect();
    println!("<!doctype html><meta charset=utf-8><style>{STYLE}</style>");
    println!("<section>{all}</section><section class=dark>{all}</section>");
    Ok(())
}

fn success(width: Width) -> Intervals {
    let rows = [("smallest", Some(0.94)), ("accent", Some(0.71)), ("a <b>long</b> name for a narrator", Some(0.12))];
    let rows = rows.into_iter().chain([("lime", None)]).map(|(label, estimate)| IntervalRow {
        label: label.into(),
        estimate,
        low: estimate.map(|at| at - 0.07),
        high: estimate.map(|at| at + 0.05),
        baseline: estimate.map(|_| 0.12),
        ..Default::default()
    });
    let (axis_label, baseline_label) = ("Sets found".into(), Some("Random sets".into()));
    Intervals { rows: rows.collect(), axis: Axis::Percent, axis_label, baseline_label, reference: Some(0.5), width }
}

fn sizes(methods: usize, width: Width) -> Histogram {
    let series = METHODS.iter().take(methods).enumerate().map(|(n, name)| {
        let bins = ["1", "2", "3", "4", "5", "6–10", "11–20", "21+"].iter().enumerate();
        let bins = bins.map(|(at, label)| Bin {
            label: label.to_string(),
            count: 74 / (1 + n + at.abs_diff(n * 2).pow(2)),
            ..Default::default()
        });
        (name.to_string(), bins.collect())
    });
    Histogram { series: series.collect(), axis_label: "Items removed".into(), count_label: "Viewers".into(), width }
}

fn curves(methods: usize, width: Width) -> Lines {
    let series = METHODS.iter().take(methods).enumerate().map(|(n, name)| {
        let points = (0..=10).map(|step| {
            let (x, y) = (f64::from(step) / 10.0, 0.9 * (-f64::from(step) / (2.0 + n.pow(2) as f64)).exp() + 0.05);
            Point { x, y, low: Some(y - 0.03), high: Some(y + 0.03), ..Default::default() }
        });
        Line { label: name.to_string(), points: points.collect() }
    });
    Lines {
        series: series.collect(),
        x_axis: Axis::Percent,
        x_label: "Share of the history removed".into(),
        y_label: "Score".into(),
        rules: vec![(0.8, "asked twice".into()), (0.78, "unrelated".into())],
        width,
        ..Default::default()
    }
}

fn ranks(ranks: &[f64]) -> Lines {
    let points = ranks.iter().enumerate().map(|(n, &y)| Point { x: n as f64, y, ..Default::default() });
    Lines {
        series: vec![Line { label: "Alien".into(), points: points.collect() }],
        x_axis: Axis::Count,
        x_label: "Items removed".into(),
        y_label: "Rank".into(),
        rules: vec![(5.0, "top 5".into())],
        rank_scale: true,
        width: Width::Narrow,
        ..Default::default()
    }
}

fn drops(diverging: bool, width: Width) -> HeatMap {
    let cells = (0..12).map(|n| {
        let value = (n != 5).then(|| f64::from(n) / 20.0 - if diverging { 0.3 } else { 0.0 });
        Cell { value, text: value.map(|value| format!("{value:.2}")).unwrap_or_default(), ..Default::default() }
    });
    let rows = ["Stray clicks", "Shuffled order", "Missing values"].map(String::from).to_vec();
    HeatMap { rows, columns: (1..=4).map(|n| n.to_string()).collect(), cells: cells.collect(), diverging, width }
}
