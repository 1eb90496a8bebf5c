//! Measures the sheets of an .ods file. Its reader lays out every cell of every sheet as it opens
//! the file, and a few bytes can stand for a million rows.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};
use whyso_core::Result;

use super::{guard::Bounded, workbook::Extent};
use crate::report::Origin;

/// What a cell is taken to unpack to, besides its text.
const CELL_BYTES: u64 = 8;

/// Fails if a sheet in `content` is too large or too sparse, or if its repeats unpack beyond `bound`.
pub(super) fn weigh(content: impl Read, bound: &mut Bounded<()>, origin: &Origin) -> Result<()> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let (mut extent, mut unpacked) = (Extent::default(), 0_u64);
    let (mut row, mut rows, mut column, mut columns) = (0_u64, 0_u64, 0_u64, 0_u64);
    // In the present row, and where the present cell began if it is filled.
    let (mut width, mut filled_from) = (0_u64, None);
    loop {
        let position = reader.buffer_position();
        match reader.read_event_into(&mut buffer).map_err(|cause| origin.damaged(cause))? {
            Event::Start(tag) => match tag.name().0 {
                "table:table" => (row, rows) = (0, 0),
                "table:table-row" => {
                    (row, rows) = (row.saturating_add(rows), repeats(&tag, "table:number-rows-repeated"));
                    (column, columns, width) = (0, 0, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    (column, columns) =
                        (column.saturating_add(columns), repeats(&tag, "table:number-columns-repeated"));
                    filled_from = is_filled(&tag).then_some(position);
                }
                _ => {}
            },
            Event::End(tag) => match tag.name().0 {
                "table:table-cell" | "table:covered-table-cell" => {
                    if let Some(start) = filled_from.take() {
                        extent.add((row, column), (rows, columns));
                        width = column.saturating_add(columns);
                        let copies = rows.saturating_mul(columns) - 1;
                        unpacked = unpacked.saturating_add(copies.saturating_mul(position - start));
                    }
                }
                "table:table-row" => unpacked = unpacked.saturating_add(width.saturating_mul(CELL_BYTES)),
                "table:table" => {
                    let sheet = std::mem::take(&mut extent);
                    sheet.check(origin)?;
                    let bytes = std::mem::take(&mut unpacked).saturating_add(sheet.span() * CELL_BYTES);
                    bound
                        .spend(usize::try_from(bytes).unwrap_or(usize::MAX))
                        .map_err(|cause| origin.unreadable(&cause))?;
                }
                _ => {}
            },
            // A sheet that never ends is one that the reader would hold until it finds that out.
            Event::Eof => return extent.check(origin),
            _ => {}
        }
        buffer.clear();
    }
}

fn repeats(tag: &BytesStart<'_>, name: &str) -> u64 {
    let given = tag.try_get_attribute(name).ok().flatten().and_then(|attribute| attribute.value.parse::<u64>().ok());
    given.unwrap_or(1).max(1)
}

fn is_filled(tag: &BytesStart<'_>) -> bool {
    let mut attributes = tag.attributes();
    attributes
        .with_checks(false)
        .flatten()
        .any(|found| found.key.0.starts_with("office:") || found.key.0 == "table:formula")
}
