//! A table whose cells are shaded by value. Each also holds its text, so colour is never the only sign.

use whyso_core::{Error, Result};

use crate::{
    Chart, Width,
    canvas::{self, Align, Frame, Pen},
    label,
    paint::Paint,
    scale::finite,
};

const HEADING: f64 = 24.0;
const ROW: f64 = 30.0;
/// The opacity of the faintest and the strongest shade. Ink stays readable on both, in both themes.
const SHADES: (f64, f64) = (0.05, 0.5);

#[derive(Clone, Debug, Default)]
pub struct HeatMap {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Row by row, one for each column.
    pub cells: Vec<Cell>,
    /// Zero is the middle, and values below it take the warning colour.
    pub diverging: bool,
    pub width: Width,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub value: Option<f64>,
    /// What is written in the cell. An unscored cell with no text says that it is unscored.
    pub text: String,
    pub tooltip: String,
}

impl Cell {
    fn shown(&self) -> &str {
        if self.text.is_empty() && finite(self.value).is_none() { "unscored" } else { &self.text }
    }
}

pub fn heat_map(chart: &HeatMap) -> Result<Chart> {
    let (rows, columns) = (chart.rows.len(), chart.columns.len());
    if chart.cells.len() != rows * columns {
        return Err(Error::internal(format!("a heat map of {rows} by {columns} has {} cells", chart.cells.len())));
    }
    if chart.cells.is_empty() {
        return canvas::empty(chart.width);
    }
    let width = chart.width.pixels();
    let label_room = label::widest(&chart.rows).min(width * 0.3);
    let left = (label_room + 12.0).ceil();
    let column_width = ((width - left) / columns as f64).min(160.0);
    let values = || chart.cells.iter().filter_map(|cell| finite(cell.value));
    let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));

    canvas::draw(chart.width, HEADING + ROW * rows as f64, chart.summary(), |canvas| {
        for (n, name) in chart.columns.iter().enumerate() {
            let at = (left + column_width * (n as f64 + 0.5), HEADING / 2.0 - 1.0);
            canvas.label(name, column_width - 4.0, at, Align::Middle, Paint::MUTED);
        }
        for (n, name) in chart.rows.iter().enumerate() {
            canvas.label(name, label_room, (0.0, HEADING + ROW * (n as f64 + 0.5)), Align::Start, Paint::INK);
        }
        for (id, cell) in chart.cells.iter().enumerate() {
            let (left, top) = (left + column_width * (id % columns) as f64, HEADING + ROW * (id / columns) as f64);
            let frame = Frame { left, top, right: left + column_width, bottom: top + ROW };
            let middle = (left + column_width / 2.0, top + ROW / 2.0);
            let paint = if let Some(value) = finite(cell.value) {
                let (paint, strength) = match chart.diverging {
                    true if value < 0.0 => (Paint::WARN, value / least.min(-most)),
                    true => (Paint::ACCENT, value / most.max(-least)),
                    false => (Paint::ACCENT, (value - least) / (most - least)),
                };
                // When every value is zero, the strength is 0 / 0.
                let strength = if strength.is_finite() { strength } else { 0.0 };
                let opacity = ((SHADES.0 + strength * (SHADES.1 - SHADES.0)) * 1000.0).round() / 1000.0;
                canvas.rectangle(inset(frame, 1.0), paint, opacity);
                Paint::INK
            } else {
                let Frame { left, top, right, bottom } = inset(frame, 1.5);
                let outline = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
                canvas.line(&outline, Pen::solid(Paint::GRID, 1.0));
                Paint::MUTED
            };
            // A number with its middle cut out would be misread, so one that has no room is left to the tooltip.
            let fits = label::width(cell.shown()) <= column_width - 4.0;
            let stand_in = if finite(cell.value).is_some() { "…" } else { "–" };
            canvas.text(if fits { cell.shown() } else { stand_in }, middle, Align::Middle, paint);
            canvas.mark(id, frame, &cell.tooltip);
        }
    })
}

fn inset(frame: Frame, by: f64) -> Frame {
    let across = by.min((frame.right - frame.left) / 4.0);
    Frame { left: frame.left + across, top: frame.top + by, right: frame.right - across, bottom: frame.bottom - by }
}

impl HeatMap {
    fn summary(&self) -> String {
        let rows = self.rows.iter().zip(self.cells.chunks(self.columns.len())).map(|(name, cells)| {
            let cells = self.columns.iter().zip(cells).map(|(column, cell)| format!("{} at {column}", cell.shown()));
            super::named(name, cells.collect::<Vec<_>>().join(", "))
        });
        super::summary("", rows)
    }
}
