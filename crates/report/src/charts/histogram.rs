//! Counts in given bins. Several series become small multiples on one scale.

use whyso_core::Result;

use crate::{
    Axis, Chart, Width,
    canvas::{self, Align, Canvas, Frame},
    label,
    paint::Paint,
    scale::{Scale, figure},
};

const LINE: f64 = 20.0;
const GUTTER: f64 = 24.0;
const WIDEST_BAR: f64 = 56.0;

#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// Each series's name and bins.
    pub series: Vec<(String, Vec<Bin>)>,
    pub axis_label: String,
    pub count_label: String,
    pub width: Width,
}

#[derive(Clone, Debug, Default)]
pub struct Bin {
    pub label: String,
    pub count: usize,
    pub tooltip: String,
}

pub fn histogram(chart: &Histogram) -> Result<Chart> {
    let counts = || chart.series.iter().flat_map(|(_, bins)| bins).map(|bin| bin.count as f64);
    if counts().next().is_none() {
        return canvas::empty(chart.width);
    }
    let (width, panels) = (chart.width.pixels(), chart.series.len());
    let columns = match (chart.width, panels) {
        (Width::Full, 2 | 4) | (Width::Half, 4..) => 2,
        (Width::Full, 3..) => 3,
        _ => 1,
    };
    let rows = panels.div_ceil(columns);
    let scale = Scale::linear(Axis::Count, counts(), if rows == 1 { 5 } else { 3 });
    let top = if chart.count_label.is_empty() { 0.0 } else { LINE };
    let heading = if panels > 1 { LINE + 6.0 } else { 10.0 };
    let plot_height = if rows == 1 { 132.0 } else { 66.0 };
    let panel_width = (width + GUTTER) / columns as f64 - GUTTER;
    let panel_height = heading + plot_height + LINE + 4.0;
    let bottom = top + panel_height * rows as f64;
    let height = bottom + if chart.axis_label.is_empty() { 0.0 } else { LINE };
    let inset = (scale.widest_label() + 10.0).ceil();

    canvas::draw(chart.width, height, chart.summary(), |canvas| {
        canvas.label(&chart.count_label, width, (0.0, LINE / 2.0 - 2.0), Align::Start, Paint::MUTED);
        let below = ((width + inset) / 2.0, bottom + 8.0);
        canvas.label(&chart.axis_label, width - inset, below, Align::Middle, Paint::MUTED);
        let mut first_id = 0;
        for (n, (name, bins)) in chart.series.iter().enumerate() {
            let left = (n % columns) as f64 * (panel_width + GUTTER);
            let top = top + (n / columns) as f64 * panel_height + heading;
            let plot = Frame { left: left + inset, top, right: left + panel_width, bottom: top + plot_height };
            if panels > 1 {
                canvas.label(name, panel_width - inset, (plot.left, top - 13.0), Align::Start, Paint::INK);
            }
            canvas.level_grid(&scale, plot, (plot.bottom, plot.top));
            bars(canvas, bins, first_id, &scale, plot);
            first_id += bins.len();
        }
    })
}

fn bars(canvas: &mut Canvas, bins: &[Bin], first_id: usize, scale: &Scale, plot: Frame) {
    let slot = (plot.right - plot.left) / bins.len().max(1) as f64;
    let bar = (slot - (slot * 0.2).min(4.0)).min(WIDEST_BAR);
    // Short labels are thinned out; long ones are shortened first.
    let label_room = label::widest(bins.iter().map(|bin| &bin.label)).min((slot - 6.0).max(64.0));
    let widths: Vec<_> = bins.iter().map(|bin| label::width(&bin.label).min(label_room)).collect();
    let needed = widths.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0 + 2.0).fold(0.0, f64::max);
    let stride = if needed <= slot { 1 } else { ((label_room + 6.0) / slot).ceil() as usize };
    for (n, bin) in bins.iter().enumerate() {
        let left = plot.left + slot * n as f64;
        let middle = left + slot / 2.0;
        if bin.count > 0 {
            let top = scale.place(bin.count as f64, (plot.bottom, plot.top)).round().min(plot.bottom - 1.0);
            let frame = Frame { left: middle - bar / 2.0, top, right: middle + bar / 2.0, ..plot };
            canvas.rectangle(frame, Paint::ACCENT, 0.9);
        }
        if n.is_multiple_of(stride) {
            canvas.tick_label(&label::shortened(&bin.label, label_room), (middle, plot.bottom + 12.0));
        }
        canvas.mark(first_id + n, Frame { left, right: left + slot, ..plot }, &bin.tooltip);
    }
}

impl Histogram {
    fn summary(&self) -> String {
        let series = self.series.iter().map(|(name, bins)| {
            let filled = bins.iter().filter(|bin| bin.count > 0);
            let counts: Vec<_> =
                filled.map(|bin| format!("{} at {}", figure(Axis::Count, bin.count as f64), bin.label)).collect();
            super::named(name, if counts.is_empty() { "none".to_owned() } else { counts.join(", ") })
        });
        super::summary(&super::against(&self.count_label, &self.axis_label), series)
    }
}
