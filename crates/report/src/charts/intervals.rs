//! Estimates side by side: a dot with the whiskers of its interval, and a ring for its baseline.

use whyso_core::Result;

use crate::{
    Axis, Chart, Width,
    canvas::{self, Align, Canvas, Frame, Marker, Pen, crisp},
    label,
    legend::Legend,
    paint::Paint,
    scale::{Scale, alike, figure, finite},
};

const ROW: f64 = 28.0;
const UNSCORED: &str = "unscored";

#[derive(Clone, Debug, Default)]
pub struct Intervals {
    pub rows: Vec<IntervalRow>,
    pub axis: Axis,
    pub axis_label: String,
    /// What the rings stand for. Without it they are called the baseline.
    pub baseline_label: Option<String>,
    /// A value to mark with a dashed line, such as no difference.
    pub reference: Option<f64>,
    pub width: Width,
}

#[derive(Clone, Debug, Default)]
pub struct IntervalRow {
    pub label: String,
    pub estimate: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub baseline: Option<f64>,
    pub tooltip: String,
}

pub fn intervals(chart: &Intervals) -> Result<Chart> {
    if chart.rows.is_empty() {
        return canvas::empty(chart.width);
    }
    let width = chart.width.pixels();
    let has_baseline = chart.rows.iter().any(|row| finite(row.baseline).is_some());
    let keys = ["Estimate and interval", chart.baseline_name()];
    let legend = Legend::new(keys.into_iter().filter(|_| has_baseline), width);

    let written = alike(chart.axis, chart.rows.iter().filter_map(|row| finite(row.estimate)));
    let figure_of = |row: &IntervalRow| finite(row.estimate).map_or(UNSCORED.to_owned(), &written);
    let figures: Vec<_> = chart.rows.iter().map(figure_of).collect();
    let label_room = label::widest(chart.rows.iter().map(|row| &row.label)).min(width * 0.34);
    let top = legend.height() + 2.0;
    let right = width - label::widest(&figures).min(width * 0.2) - 16.0;
    let plot = Frame { left: label_room + 16.0, top, right, bottom: top + ROW * chart.rows.len() as f64 };
    let run = (plot.left, plot.right);
    let values = chart.rows.iter().flat_map(|row| [row.estimate, row.low, row.high, row.baseline]);
    let ticks = ((plot.right - plot.left) / 48.0).clamp(4.0, 9.0) as usize;
    // Differences that are all zero stand in the middle of a short axis, not at the foot of a long one.
    let is_level = chart.reference == Some(0.0) && values.clone().flatten().all(|value| value.abs() < 1e-9);
    let room = if chart.axis == Axis::Count { 1.0 } else { 0.05 };
    let ends = [chart.reference, is_level.then_some(-room), is_level.then_some(room)];
    let scale = Scale::linear(chart.axis, values.chain(ends).flatten(), ticks);
    let height = plot.bottom + if chart.axis_label.is_empty() { 24.0 } else { 42.0 };

    canvas::draw(chart.width, height, chart.summary(), |canvas| {
        legend.draw(canvas, |canvas, n, (x, y)| match n {
            0 => estimate(canvas, x, Some((x - 10.0, x + 10.0)), y),
            _ => canvas.ring((x + 4.0, y)),
        });
        let grid = scale.ticks.iter().map(|(value, _)| (*value, Pen::solid(Paint::GRID, 1.0)));
        for (value, pen) in grid.chain(finite(chart.reference).map(|value| (value, Pen::RULE))) {
            let x = crisp(scale.place(value, run));
            canvas.line(&[(x, plot.top), (x, plot.bottom)], pen);
        }
        canvas.tick_labels(&scale, run, plot.bottom + 12.0);
        let middle = (plot.left + plot.right) / 2.0;
        let room = 2.0 * middle.min(width - middle);
        canvas.label(&chart.axis_label, room, (middle, plot.bottom + 32.0), Align::Middle, Paint::MUTED);

        let place = |value: Option<f64>| finite(value).map(|value| crisp(scale.place(value, run)));
        for (id, (row, figure)) in chart.rows.iter().zip(&figures).enumerate() {
            let top = plot.top + ROW * id as f64;
            let y = top + ROW / 2.0;
            canvas.label(&row.label, label_room, (0.0, y), Align::Start, Paint::INK);
            if let Some(x) = place(row.baseline) {
                canvas.ring((x, y));
            }
            if let Some(x) = place(row.estimate) {
                estimate(canvas, x, place(row.low).zip(place(row.high)), y);
            }
            let paint = if finite(row.estimate).is_some() { Paint::INK } else { Paint::MUTED };
            canvas.label(figure, width * 0.2, (width - 1.0, y), Align::End, paint);
            canvas.mark(id, Frame { left: 0.0, top, right: width, bottom: top + ROW }, &row.tooltip);
        }
    })
}

fn estimate(canvas: &mut Canvas, x: f64, interval: Option<(f64, f64)>, y: f64) {
    if let Some((low, high)) = interval {
        canvas.line(&[(low, y), (high, y)], Pen::solid(Paint::ACCENT, 2.0));
        for end in [low, high] {
            canvas.line(&[(end, y - 3.0), (end, y + 3.0)], Pen::solid(Paint::ACCENT, 1.0));
        }
    }
    canvas.marker(Marker::Dot, (x, y), 3.75, Paint::ACCENT);
}

impl Intervals {
    fn baseline_name(&self) -> &str {
        self.baseline_label.as_deref().unwrap_or("Baseline")
    }

    fn summary(&self) -> String {
        let shown = |value: Option<f64>| finite(value).map(|value| figure(self.axis, value));
        let rows = self.rows.iter().map(|row| {
            let mut text = format!("{}: {}", row.label, shown(row.estimate).as_deref().unwrap_or(UNSCORED));
            if let (Some(_), Some(low), Some(high)) = (finite(row.estimate), shown(row.low), shown(row.high)) {
                text += &format!(", from {low} to {high}");
            }
            if let Some(baseline) = shown(row.baseline) {
                text += &format!(" ({}: {baseline})", self.baseline_name());
            }
            text
        });
        super::summary(&self.axis_label, rows)
    }
}
