//! A page of findings as plain text, for a terminal.

use whyso_core::{
    Metric,
    words::{estimate, figure, unscored},
};

use crate::{Block, Figure, ListRow, Page, TableRow};

impl Page {
    pub fn to_text(&self) -> String {
        let mut lines = vec![self.title.clone(), self.lead.clone()];
        let has_text = |block: &Block| !matches!(block, Block::Chart { .. });
        let is_list = |block: &Block| matches!(block, Block::List { .. });
        let is_note = |block: &Block| matches!(block, Block::Note { .. } | Block::Thresholds { .. });
        for section in
            self.sections.iter().filter(|section| section.blocks.is_empty() || section.blocks.iter().any(has_text))
        {
            lines.extend([String::new(), section.title.clone()]);
            if section.blocks.first().is_none_or(is_list)
                && section.blocks.iter().all(|block| is_list(block) || is_note(block))
                && !section.lead.is_empty()
            {
                lines.push(format!("  {}", section.lead));
            }
            for block in &section.blocks {
                match block {
                    Block::Headlines { headlines } => {
                        lines.extend(headlines.iter().map(|headline| format!("  {}", headline.sentence)))
                    }
                    Block::Table { metrics, rows, .. } => {
                        lines.extend(rows.iter().flat_map(|row| row_lines(metrics, row)))
                    }
                    Block::Note { text, .. } | Block::Thresholds { text, .. } => lines.push(format!("  {text}")),
                    Block::List { rows, .. } if rows.iter().all(is_prose) && !rows.is_empty() => {
                        lines.extend(rows.iter().flat_map(paragraph))
                    }
                    Block::List { headers, rows } => lines.extend(columns(headers, rows)),
                    Block::Code { text } => lines.push(text.clone()),
                    Block::Chart { .. } => {}
                }
            }
        }
        lines.join("\n")
    }
}

/// A line a figure, since a row of intervals is wider than a terminal.
fn row_lines(metrics: &[Metric], row: &TableRow) -> Vec<String> {
    let badge = row.badge.as_ref().map(|badge| format!(": {}", badge.text.to_lowercase())).unwrap_or_default();
    let figures = metrics.iter().zip(&row.figures).filter_map(|(metric, cell)| {
        let Figure { summary, .. } = cell.as_ref()?;
        let baseline =
            summary.baseline.map(|value| format!("baseline {}", figure(value, metric.unit))).unwrap_or_default();
        let unscored = unscored(summary, metric.unit).filter(|_| summary.scored > 0).unwrap_or_default();
        Some(
            format!("    {:<22} {:<27} {baseline:<16} {unscored}", metric.label, estimate(summary, metric.unit))
                .trim_end()
                .to_owned(),
        )
    });
    [format!("  {}{badge}", row.labels.join(" · "))].into_iter().chain(figures).collect()
}

/// A verdict on something, with whole sentences about it.
fn is_prose(row: &ListRow) -> bool {
    row.badge.is_some() && row.cells.get(1).is_some_and(|cell| cell.ends_with('.') && cell.len() > 30)
}

fn paragraph(row: &ListRow) -> Vec<String> {
    let heading = row.badge.iter().map(|badge| format!("  {}: {}", row.cells[0], badge.text));
    heading.chain(row.cells[1..].iter().filter(|cell| !cell.is_empty()).map(|cell| format!("    {cell}"))).collect()
}

fn columns(headers: &[String], rows: &[ListRow]) -> Vec<String> {
    let verdict = |row: &ListRow| row.badge.as_ref().map(|badge| badge.text.to_lowercase());
    let rows = rows.iter().map(|row| row.cells.iter().cloned().chain(verdict(row)).collect());
    let all: Vec<Vec<String>> = [headers.to_vec()].into_iter().chain(rows).collect();
    let width = |at: usize| all.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max().unwrap_or(0);
    let widths: Vec<usize> = (0..=headers.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        format!("    {}", cells.join("  ")).trim_end().to_owned()
    };
    all.iter().map(line).collect()
}
