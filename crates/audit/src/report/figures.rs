//! Single charts as SVG, and single tables as CSV.

use std::path::Path;

use serde_json::{Map, Value, json};
use whyso_core::{Error, Result};
use whyso_project::{Guard, Store, paths};
use whyso_report::{Badge, Block, Page};
use whyso_tables::{Format, write_rows};

use crate::check::summary_fields;

/// A table of figures has a row for each figure, with its numbers in full.
fn rows(block: &Block) -> Option<Vec<Map<String, Value>>> {
    let labelled = |headers: &[String], cells: &[String], badge: &Option<Badge>| {
        let mut row: Map<String, Value> = headers.iter().cloned().zip(cells.iter().map(|cell| json!(cell))).collect();
        row.extend(badge.as_ref().map(|badge| ("Verdict".into(), json!(badge.text))));
        row
    };
    match block {
        Block::List { headers, rows } => {
            Some(rows.iter().map(|row| labelled(headers, &row.cells, &row.badge)).collect())
        }
        Block::Table { headers, metrics, rows } => {
            let cells = rows
                .iter()
                .flat_map(|row| metrics.iter().zip(&row.figures).map(move |(metric, cell)| (row, metric, cell)));
            let rows = cells.filter_map(|(row, metric, cell)| {
                let numbers = summary_fields(&cell.as_ref()?.summary);
                let named = labelled(headers, &row.labels, &row.badge).into_iter();
                Some(named.chain([("metric".into(), json!(metric.name))]).chain(numbers).collect())
            });
            Some(rows.collect())
        }
        _ => None,
    }
}

/// A block's extension and bytes, if it is a chart or a table.
fn file(block: &Block) -> Result<Option<(&'static str, Vec<u8>)>> {
    if let Block::Chart { title, chart, .. } = block {
        return Ok(Some(("svg", chart.file(title).into_bytes())));
    }
    let (mut bytes, Some(rows)) = (Vec::new(), rows(block)) else { return Ok(None) };
    write_rows(&[], rows, Format::Csv, &mut bytes)?;
    Ok(Some(("csv", bytes)))
}

pub fn save_block(store: &Store, page: &Page, section: usize, block: usize, path: &Path) -> Result<()> {
    let block = page.sections.get(section).and_then(|section| section.blocks.get(block));
    let (_, bytes) = block
        .map(file)
        .transpose()?
        .flatten()
        .ok_or_else(|| Error::not_found("That chart or table is no longer on the page.", "Open the page again."))?;
    Guard::of(store)?.write_bytes(path, &bytes)
}

/// Each is numbered in the report's order, and named for its place there.
pub(super) fn write_all(guard: &Guard, pages: &[Page], folder: &Path) -> Result<usize> {
    paths::make_folder(folder)?;
    let mut written = 0;
    for (page, section) in pages.iter().flat_map(|page| page.sections.iter().map(move |section| (page, section))) {
        for block in &section.blocks {
            let Some((extension, bytes)) = file(block)? else { continue };
            let title = if let Block::Chart { title, .. } = block { title } else { &section.title };
            let name = format!("{} {title}", page.title).to_ascii_lowercase();
            let words: Vec<&str> =
                name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
            written += 1;
            let path = folder.join(format!("{written:03}-{:.60}.{extension}", words.join("-")));
            guard.write_bytes(&path, &bytes)?;
        }
    }
    Ok(written)
}
