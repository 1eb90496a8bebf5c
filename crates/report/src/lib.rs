//! Charts, drawn once by plotters for the window and for reports.
//!
//! A chart is an SVG whose colours are CSS variables (`--chart-ink` and the others in `paint.rs`),
//! so that the page around it decides between light and dark. Beside it come a text alternative and
//! the box of every datum, on which a page hangs tooltips and links.
//!
//! To add a kind of chart, write one file in `charts/` that lays its data out on a `Canvas`.

mod canvas;
mod chart;
mod charts;
mod diff;
pub mod document;
mod front;
mod label;
mod legend;
mod opening;
mod page;
mod paint;
mod paper;
mod pdf;
mod query;
mod scale;
mod text;

pub use self::{
    chart::{Axis, Chart, Mark, Width},
    diff::{Words, diff},
    front::Detail,
    opening::*,
    page::*,
    query::*,
};
pub use charts::{
    heat_map::{Cell, HeatMap, heat_map},
    histogram::{Bin, Histogram, histogram},
    intervals::{IntervalRow, Intervals, intervals},
    lines::{Line, Lines, Point, lines, lines_over},
    tree::{TreeNode, tree},
};
