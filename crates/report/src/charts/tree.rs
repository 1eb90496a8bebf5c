//! A decision tree as an outline: each answer is indented under its question, and each leaf has a bar.

use whyso_core::Result;

use crate::{
    Chart, Width,
    canvas::{self, Align, Frame, Pen, crisp},
    label,
    paint::Paint,
};

const ROW: f64 = 26.0;
const INDENT: f64 = 24.0;
const BAR: f64 = 220.0;

/// One node. A parent comes just before its first child.
#[derive(Clone, Debug, Default)]
pub struct TreeNode {
    pub depth: usize,
    /// The answer that leads here. Empty at the root.
    pub answer: String,
    pub text: String,
    /// A leaf's value, which is not negative.
    pub value: Option<f64>,
}

pub fn tree(nodes: &[TreeNode]) -> Result<Chart> {
    let width = Width::Full.pixels();
    let most = nodes.iter().filter_map(|node| node.value).fold(f64::MIN_POSITIVE, f64::max);
    let summary = super::summary("A tree", nodes.iter().map(|node| super::named(&node.answer, node.text.clone())));
    let middle = |row: usize| ROW * (row as f64 + 0.5);
    canvas::draw(Width::Full, ROW * nodes.len().max(1) as f64, summary, |canvas| {
        for (row, node) in nodes.iter().enumerate() {
            let (left, y) = (INDENT * node.depth as f64, middle(row));
            if let Some(parent) = nodes[..row].iter().rposition(|other| other.depth < node.depth) {
                let x = crisp(left - INDENT + 8.0);
                let elbow = [(x, middle(parent) + 9.0), (x, crisp(y)), (left - 4.0, crisp(y))];
                canvas.line(&elbow, Pen::solid(Paint::MUTED, 1.0));
            }
            canvas.text(&node.answer, (left, y), Align::Start, Paint::MUTED);
            let (start, bar) = (if node.answer.is_empty() { left } else { left + 28.0 }, width - BAR);
            canvas.label(&node.text, bar - start - 8.0, (start, y), Align::Start, Paint::INK);
            if let Some(value) = node.value {
                let lead = [((start + label::width(&node.text) + 8.0).min(bar), crisp(y)), (bar, crisp(y))];
                canvas.line(&lead, Pen::solid(Paint::GRID, 1.0));
                let frame =
                    Frame { left: bar, top: y - 6.0, right: bar + (BAR * value / most).max(1.0), bottom: y + 6.0 };
                canvas.rectangle(frame, Paint::ACCENT, 0.8);
                canvas.mark(row, frame, &node.text);
            }
        }
    })
}
