//! Charts are read back with an XML parser, and their shapes compared with their own axis labels.

mod any_data;
mod geometry;

use whyso_report::*;

/// A shape or a text of a chart, with its lengths in pixels.
#[derive(Debug)]
struct Shape {
    tag: String,
    text: String,
    attributes: Vec<(String, String)>,
}

impl Shape {
    fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    fn pixels(&self, name: &str) -> f64 {
        self.get(name).parse::<f64>().unwrap() / 4.0
    }
}

fn shapes(chart: &Chart) -> Vec<Shape> {
    let document = roxmltree::Document::parse(&chart.svg).unwrap();
    let elements = document.descendants().filter(|node| node.is_element());
    let shape = |node: roxmltree::Node| Shape {
        tag: node.tag_name().name().to_owned(),
        text: node.text().unwrap_or("").trim().to_owned(),
        attributes: node.attributes().map(|a| (a.name().to_owned(), a.value().to_owned())).collect(),
    };
    elements.map(shape).collect()
}

fn text(chart: &Chart, wanted: &str) -> Shape {
    shapes(chart).into_iter().find(|shape| shape.text == wanted).unwrap_or_else(|| panic!("no text {wanted:?}"))
}

fn filled(chart: &Chart, tag: &str, role: &str) -> Vec<Shape> {
    let variable = format!("var(--chart-{role},");
    shapes(chart).into_iter().filter(|shape| shape.tag == tag && shape.get("fill").starts_with(&variable)).collect()
}

/// One chart of each kind, with `label` in every place that takes text and `values` as its data.
fn every_kind(label: &str, values: &[f64], axis: Axis, width: Width) -> [Chart; 4] {
    let label = || label.to_owned();
    let row = |&value: &f64| IntervalRow {
        label: label(),
        estimate: Some(value),
        low: Some(value * 0.5),
        high: Some(value),
        baseline: values.first().copied(),
        tooltip: label(),
    };
    let bin = |&value: &f64| Bin { label: label(), count: value as usize, tooltip: label() };
    let point = |(n, &y): (usize, &f64)| Point { x: n as f64, y, low: Some(y * 0.5), high: Some(y), tooltip: label() };
    let cell = |&value: &f64| Cell { value: Some(value), text: label(), tooltip: label() };
    [
        intervals(&Intervals {
            rows: values.iter().map(row).collect(),
            axis,
            axis_label: label(),
            baseline_label: Some(label()),
            reference: values.last().copied(),
            width,
        }),
        histogram(&Histogram {
            series: vec![(label(), values.iter().map(bin).collect()); 2],
            axis_label: label(),
            count_label: label(),
            width,
        }),
        lines(&Lines {
            series: vec![Line { label: label(), points: values.iter().enumerate().map(point).collect() }; 5],
            x_axis: Axis::Count,
            y_axis: axis,
            x_label: label(),
            y_label: label(),
            rules: values.iter().take(1).map(|&value| (value, label())).collect(),
            rank_scale: axis == Axis::Count,
            width,
        }),
        heat_map(&HeatMap {
            rows: vec![label()],
            columns: vec![label(); values.len()],
            cells: values.iter().map(cell).collect(),
            diverging: axis == Axis::Score,
            width,
        }),
    ]
    .map(Result::unwrap)
}
