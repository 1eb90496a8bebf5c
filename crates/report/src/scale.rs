//! From numbers to places along an axis, with round ticks and their labels.

use plotters::coord::{ranged1d::Ranged, types::RangedCoordf64};

use crate::{Axis, label};

/// Beyond this, differences overflow or lose their digits; such values are drawn at the axis's end.
const LARGEST: f64 = 1e15;

pub struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Covers every finite value, from one round number to another, in about `ticks` ticks.
    pub fn linear(axis: Axis, values: impl IntoIterator<Item = f64>, ticks: usize) -> Self {
        let (low, high) = covered(axis, values);
        let round = RangedCoordf64::from(0.0..high - low).key_points(ticks.max(3));
        let mut step = if let [first, second, ..] = round[..] { second - first } else { high - low };
        if axis == Axis::Count {
            step = step.round().max(1.0);
        }
        let (first, last) = ((low / step + 1e-6).floor() as i64, (high / step - 1e-6).ceil() as i64);
        let shown_step = if matches!(axis, Axis::Percent | Axis::Points) { step * 100.0 } else { step };
        let decimals = (-shown_step.log10() - 1e-6).ceil().max(0.0) as usize;
        let ticks = (first..=last).map(|n| n as f64 * step).map(|at| (at, written(axis, at, decimals))).collect();
        Self { low: first as f64 * step, high: last as f64 * step, logarithmic: false, ticks }
    }

    /// A tick at 0, 1 and so on, each with its name.
    pub fn steps(names: &[String]) -> Self {
        let ticks = names.iter().enumerate().map(|(at, name)| (at as f64, name.clone())).collect();
        Self { low: 0.0, high: (names.len().max(2) - 1) as f64, logarithmic: false, ticks }
    }

    /// From rank 1 to a round rank beyond the worst, logarithmically.
    pub fn ranks(values: impl IntoIterator<Item = f64>) -> Self {
        let worst = values.into_iter().filter(|value| value.is_finite()).fold(5.0, f64::max).min(LARGEST);
        let round = || (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let high = round().find(|&rank| rank >= worst).unwrap_or(worst);
        let stride = if high <= 200.0 { 1 } else { 3 * (high.log10() / 6.0).ceil() as usize };
        let ticks = round().step_by(stride).take_while(|&rank| rank <= high);
        let ticks = ticks.map(|rank| (rank, written(Axis::Count, rank, 0))).collect();
        Self { low: 1.0, high, logarithmic: true, ticks }
    }

    /// Where `value` lies, when the axis runs from `start` to `end`.
    pub fn place(&self, value: f64, (start, end): (f64, f64)) -> f64 {
        let value = value.clamp(self.low, self.high);
        let along = match self.logarithmic {
            true => value.ln() / self.high.ln(),
            false => (value - self.low) / (self.high - self.low),
        };
        start + along * (end - start)
    }

    pub fn widest_label(&self) -> f64 {
        label::widest(self.ticks.iter().map(|(_, text)| text))
    }
}

fn covered(axis: Axis, values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let zero = (axis != Axis::Score).then_some(0.0);
    let values = values.into_iter().filter(|value| value.is_finite()).chain(zero);
    let ends = values.map(|value| value.clamp(-LARGEST, LARGEST)).map(|value| (value, value));
    let (low, high) = ends.reduce(|(a, b), (c, d)| (a.min(c), b.max(d))).unwrap_or_default();
    let size = low.abs().max(high.abs());
    if size < 1e-9 {
        (0.0, 1.0)
    } else if high - low < (size * 1e-6).max(1e-9) {
        (low.min(0.0), high.max(0.0))
    } else {
        (low, high)
    }
}

/// One value, with the digits that a reader needs.
pub fn figure(axis: Axis, value: f64) -> String {
    written(axis, value, decimals(axis, value))
}

/// Values that are read side by side, all with the same digits.
pub fn alike(axis: Axis, values: impl Iterator<Item = f64>) -> impl Fn(f64) -> String {
    let digits = match axis {
        Axis::Score => values.map(f64::abs).reduce(f64::max).map(|largest| decimals(axis, largest)),
        Axis::Percent | Axis::Points | Axis::Count => values.map(|value| decimals(axis, value)).max(),
    };
    move |value| written(axis, value, digits.unwrap_or_default())
}

fn decimals(axis: Axis, value: f64) -> usize {
    let size = value.abs();
    match axis {
        // Only nothing reads as 0%, and only everything as 100%.
        Axis::Percent | Axis::Points => usize::from((size > 0.0 && size < 0.0995) || (0.995..1.0).contains(&size)),
        Axis::Count => usize::from(value.fract() != 0.0 && size < 100.0),
        Axis::Score if size >= 100.0 => 0,
        Axis::Score if size > 0.0 && size < 0.1 => (1.0 - size.log10().floor()).min(6.0) as usize,
        Axis::Score => 2,
    }
}

fn written(axis: Axis, value: f64, decimals: usize) -> String {
    let (value, unit) = match axis {
        Axis::Percent => (value * 100.0, "%"),
        Axis::Points => (value * 100.0, ""),
        Axis::Count | Axis::Score => (value, ""),
    };
    let mut digits = format!("{:.decimals$}", value.abs());
    let sign = if value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit)) { "−" } else { "" };
    if value.abs() >= 1e9 {
        return format!("{sign}{:.2e}{unit}", value.abs());
    }
    let whole = digits.find('.').unwrap_or(digits.len());
    for at in (1..whole).rev().filter(|at| (whole - at).is_multiple_of(3)) {
        digits.insert(at, ',');
    }
    format!("{sign}{digits}{unit}")
}

pub fn finite(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite())
}
