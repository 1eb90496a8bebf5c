//! Curves with their bands of uncertainty. Each has a marker and dash of its own, besides a colour.

use whyso_core::Result;

use crate::{
    Axis, Chart, Width,
    canvas::{self, Align, Canvas, Frame, Marker, Pen, Place, crisp},
    label,
    legend::Legend,
    paint::Paint,
    scale::{Scale, figure, finite},
};

const LINE: f64 = 20.0;
/// The side of the box in which a point answers the pointer.
const TARGET: f64 = 16.0;
const MARKERS: [Marker; 4] = [Marker::Dot, Marker::Square, Marker::Triangle, Marker::Diamond];

#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// The first eight are drawn; the legend says how many more there are.
    pub series: Vec<Line>,
    pub x_axis: Axis,
    pub y_axis: Axis,
    pub x_label: String,
    pub y_label: String,
    /// Heights to mark with a dashed line, each with its label.
    pub rules: Vec<(f64, String)>,
    /// Heights are ranks: logarithmic, with 1 at the top.
    pub rank_scale: bool,
    pub width: Width,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub label: String,
    /// In the order in which they are joined. One that is not a number leaves a gap.
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub tooltip: String,
}

impl Point {
    fn is_known(&self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    fn interval(&self) -> Option<(f64, f64)> {
        finite(self.low).zip(finite(self.high)).filter(|_| self.is_known())
    }
}

pub fn lines(chart: &Lines) -> Result<Chart> {
    lines_over(chart, &[])
}

/// Where there are `steps`, such as months, they name the places 0, 1 and so on across.
pub fn lines_over(chart: &Lines, steps: &[String]) -> Result<Chart> {
    let drawn = &chart.series[..chart.series.len().min(Paint::SERIES)];
    let points = || drawn.iter().flat_map(|line| &line.points).filter(|point| point.is_known());
    if points().next().is_none() {
        return canvas::empty(chart.width);
    }
    let width = chart.width.pixels();
    let more =
        (chart.series.len() > drawn.len()).then(|| format!("{} more not drawn", chart.series.len() - drawn.len()));
    let names = drawn.iter().map(|line| line.label.as_str()).filter(|_| drawn.len() > 1);
    let legend = Legend::new(names.chain(more.as_deref()), width);

    let heights = points().flat_map(|point| [Some(point.y), point.low, point.high]).flatten();
    let heights = heights.chain(chart.rules.iter().map(|(value, _)| *value));
    let y_scale = if chart.rank_scale { Scale::ranks(heights) } else { Scale::linear(chart.y_axis, heights, 6) };
    let x_scale = match steps {
        [] => Scale::linear(chart.x_axis, points().map(|point| point.x), (width / 40.0).min(12.0) as usize),
        _ => Scale::steps(steps),
    };
    let top = legend.height() + if chart.y_label.is_empty() { 10.0 } else { LINE + 10.0 };
    let bottom = top + if chart.width == Width::Full { 210.0 } else { 168.0 };
    let rule_room = label::widest(chart.rules.iter().map(|(_, text)| text)).min(width * 0.26);
    let right = width - if chart.rules.is_empty() { 1.0 } else { rule_room.ceil() + 6.0 };
    let plot = Frame { left: (y_scale.widest_label() + 10.0).ceil(), top, right, bottom };
    let room = if steps.is_empty() { 0.0 } else { x_scale.widest_label() / 2.0 };
    let across = (plot.left + room.max(8.0), plot.right - room.max(12.0));
    let up = if chart.rank_scale { (top, bottom) } else { (bottom, top) };
    let place = |x: f64, y: f64| (x_scale.place(x, across), crisp(y_scale.place(y, up)));
    let height = bottom + if chart.x_label.is_empty() { 26.0 } else { 44.0 };

    canvas::draw(chart.width, height, chart.summary(steps), |canvas| {
        legend.draw(canvas, |canvas, n, (x, y)| {
            if n < drawn.len() {
                curve(canvas, n, &[(x - 11.0, y), (x + 11.0, y)]);
                marker(canvas, n, (x, y));
            }
        });
        canvas.label(&chart.y_label, width, (0.0, legend.height() + 8.0), Align::Start, Paint::MUTED);
        let below = ((plot.left + plot.right) / 2.0, bottom + 34.0);
        canvas.label(&chart.x_label, plot.right - plot.left, below, Align::Middle, Paint::MUTED);
        canvas.level_grid(&y_scale, plot, up);
        canvas.tick_labels(&x_scale, across, bottom + 14.0);

        for (n, line) in drawn.iter().enumerate() {
            band(canvas, n, line, place);
        }
        let rules = chart.rules.iter().filter(|(value, _)| value.is_finite());
        let rules = rules.map(|(value, text)| (crisp(y_scale.place(*value, up)), text));
        rule_lines(canvas, rules.collect(), plot, rule_room);
        let mut first_id = 0;
        for (n, line) in drawn.iter().enumerate() {
            series(canvas, n, line, first_id, place);
            first_id += line.points.len();
        }
    })
}

fn band(canvas: &mut Canvas, n: usize, line: &Line, place: impl Fn(f64, f64) -> Place) {
    for stretch in line.points.split(|point| point.interval().is_none()) {
        let ends = stretch.iter().filter_map(|point| Some((point.x, point.interval()?)));
        let (mut outline, upper): (Vec<_>, Vec<_>) =
            ends.map(|(x, (low, high))| (place(x, low), place(x, high))).unzip();
        outline.extend(upper.into_iter().rev());
        match stretch.len() {
            0 => {}
            1 => canvas.line(&outline, Pen::solid(Paint::series(n), 1.0)),
            _ => canvas.polygon(&outline, Paint::series(n), 0.12),
        }
    }
}

/// Labels stand to the right of the plot, clear of the curves, and make way for each other.
fn rule_lines(canvas: &mut Canvas, mut rules: Vec<(f64, &String)>, plot: Frame, label_room: f64) {
    rules.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut free_from = f64::NEG_INFINITY;
    for (y, text) in rules {
        canvas.line(&[(plot.left, y), (plot.right, y)], Pen::RULE);
        let at = y.max(free_from);
        canvas.label(text, label_room, (plot.right + 6.0, at), Align::Start, Paint::MUTED);
        free_from = at + 14.0;
    }
}

fn series(canvas: &mut Canvas, n: usize, line: &Line, first_id: usize, place: impl Fn(f64, f64) -> Place) {
    for stretch in line.points.split(|point| !point.is_known()) {
        let places: Vec<_> = stretch.iter().map(|point| place(point.x, point.y)).collect();
        if places.len() > 1 {
            curve(canvas, n, &places);
        }
        // Markers that would crowd are left out.
        let mut marked = f64::NEG_INFINITY;
        for (index, &(x, y)) in places.iter().enumerate() {
            if (x - marked).abs() >= TARGET || index + 1 == places.len() {
                marker(canvas, n, (x, y));
                marked = x;
            }
        }
    }
    for (index, point) in line.points.iter().enumerate().filter(|(_, point)| point.is_known()) {
        let ((x, y), half) = (place(point.x, point.y), TARGET / 2.0);
        let frame = Frame { left: x - half, top: y - half, right: x + half, bottom: y + half };
        canvas.mark(first_id + index, frame, &point.tooltip);
    }
}

fn curve(canvas: &mut Canvas, n: usize, through: &[Place]) {
    canvas.line(through, Pen { paint: Paint::series(n), width: 1.75, dashed: n >= MARKERS.len() });
}

fn marker(canvas: &mut Canvas, n: usize, at: Place) {
    canvas.marker(MARKERS[n % MARKERS.len()], at, 3.25, Paint::series(n));
}

impl Lines {
    fn summary(&self, steps: &[String]) -> String {
        let y_axis = if self.rank_scale { Axis::Count } else { self.y_axis };
        let place = |x: f64| steps.get(x as usize).cloned().unwrap_or_else(|| figure(self.x_axis, x));
        let shown = |point: &Point| format!("{} at {}", figure(y_axis, point.y), place(point.x));
        let series = self.series.iter().map(|line| {
            let mut known = line.points.iter().filter(|point| point.is_known());
            let course = match (known.next(), known.next_back()) {
                (Some(first), Some(last)) => format!("from {} to {}", shown(first), shown(last)),
                (Some(only), None) => shown(only),
                _ => "unscored".to_owned(),
            };
            super::named(&line.label, course)
        });
        let rules = self.rules.iter().filter(|(value, _)| value.is_finite());
        let rules = rules.map(|(value, text)| super::named(text, format!("a line at {}", figure(y_axis, *value))));
        super::summary(&super::against(&self.y_label, &self.x_label), series.chain(rules))
    }
}
