//! A drawn chart, and what any kind is told of its axis and its room.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Chart {
    /// Safe to put in a page as it is: all text from the data is escaped.
    pub svg: String,
    pub width: u32,
    pub height: u32,
    /// What the chart shows, for those who cannot see it. Plain text.
    pub summary: String,
    pub marks: Vec<Mark>,
}

/// Where one datum lies, in the units of the chart's `width` and `height`.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Mark {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// Plain text.
    pub tooltip: String,
    /// The index of the datum in the input, counted across series.
    pub id: usize,
}

/// What the numbers along an axis are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    /// Starts at zero, with ticks at whole numbers.
    Count,
    /// Shares, where 1 is shown as 100%. Starts at zero.
    Percent,
    /// Differences between shares, where 0.01 is shown as 1. Covers zero.
    Points,
    /// Any number. Covers just the data.
    #[default]
    Score,
}

/// The room that a chart is drawn for. Shown at about this size, its text is 12 px high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Width {
    #[default]
    Full,
    Half,
    Narrow,
}

impl Width {
    pub(crate) fn pixels(self) -> f64 {
        match self {
            Self::Full => 920.0,
            Self::Half => 450.0,
            Self::Narrow => 320.0,
        }
    }
}
