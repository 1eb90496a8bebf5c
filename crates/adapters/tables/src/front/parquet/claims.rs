//! What a file says of its own sizes. The decoder takes as much room as is claimed, and ends the
//! process if there is none, so each claim is checked before the decoder sees it.

use std::io::{self, Read, Seek, SeekFrom};

use polars::prelude::{PolarsError, PolarsResult};
use polars_parquet::{
    parquet::{
        encoding::Encoding,
        error::{ParquetError, ParquetResult},
        metadata::ColumnChunkMetadata,
        page::split_buffer,
        schema::types::PhysicalType,
    },
    read::{BasicDecompressor, FileMetadata},
};
use polars_parquet_format::{
    FileMetaData, PageHeader, SchemaElement,
    thrift::{self, ProtocolErrorKind, protocol::TCompactInputProtocol, varint::VarIntReader},
};
use whyso_core::{Result, limits};

use crate::report::Origin;

/// Thrift's reader charges up to 8 for each byte of a sound message.
fn thrift<R: Read>(bytes: R, length: usize) -> TCompactInputProtocol<R> {
    TCompactInputProtocol::new(bytes, length.saturating_mul(16))
}

/// Only the lengths of lists, and nesting. Other faults are left to polars, whose reader is more
/// lenient than this one with what real writers do.
pub(super) fn check_footer(file: &mut (impl Read + Seek), origin: &Origin) -> Result<()> {
    let Ok(footer) = footer(file) else { return Ok(()) };
    match FileMetaData::read_from_in_protocol(&mut thrift(footer.as_slice(), footer.len())) {
        Ok(about) => limits::NESTING.check(depth(&about.schema), format_args!("{} nests", origin.name)),
        Err(thrift::Error::Protocol(cause)) if cause.kind == ProtocolErrorKind::SizeLimit => {
            Err(origin.damaged("its footer claims more than it holds"))
        }
        Err(_) => Ok(()),
    }
}

fn footer(file: &mut (impl Read + Seek)) -> io::Result<Vec<u8>> {
    let (mut length, mut footer) = ([0; 4], Vec::new());
    file.seek(SeekFrom::End(-8))?;
    file.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    file.seek(SeekFrom::End(-8 - i64::from(length)))?;
    file.take(length.into()).read_to_end(&mut footer).map(|_| footer)
}

/// The schema is a tree, written depth first from its root.
fn depth(schema: &[SchemaElement]) -> usize {
    let (mut unread, mut deepest) = (Vec::<i32>::new(), 0);
    for element in schema {
        while unread.pop_if(|children| *children <= 0).is_some() {}
        deepest = deepest.max(unread.len());
        unread.last_mut().into_iter().for_each(|children| *children -= 1);
        unread.push(element.num_children.unwrap_or(0));
    }
    deepest
}

/// A few bytes can stand for any number of equal cells.
pub(super) fn check_sizes(about: &FileMetadata, origin: &Origin) -> Result<()> {
    let name = &origin.name;
    let rows = about.row_groups.iter().fold(0usize, |rows, group| rows.saturating_add(group.num_rows()));
    limits::ROWS.check(rows, format_args!("{name} has"))?;
    let depth = about.schema().columns().iter().map(|leaf| leaf.path_in_schema.len()).max();
    limits::NESTING.check(depth.unwrap_or(0), format_args!("{name} nests"))?;
    for group in &about.row_groups {
        let size = |leaf: &ColumnChunkMetadata| {
            let width = if let PhysicalType::FixedLenByteArray(width) = leaf.physical_type() { width } else { 0 };
            let values = u64::try_from(leaf.num_values()).ok()?.max(group.num_rows() as u64);
            Some(values.saturating_mul(width.max(8) as u64).max(leaf.uncompressed_size().try_into().ok()?))
        };
        let sum = group.parquet_columns().iter().try_fold(0u64, |sum, leaf| Some(sum.saturating_add(size(leaf)?)));
        let sum = sum.ok_or_else(|| origin.damaged("a column claims a negative size"))?;
        limits::WHOLE.check(sum, format_args!("{name} has a row group of"))?;
    }
    Ok(())
}

/// Each page's header, against its column's figures. A header that can't be read is left to the decoder.
pub(super) fn check_pages(mut bytes: &[u8], leaf: &ColumnChunkMetadata) -> PolarsResult<()> {
    let (length, mut seen) = (bytes.len(), 0);
    let room = leaf.uncompressed_size().max(limits::PACKING_FROM as i64);
    // The decoder looks for a dictionary even in a column without values.
    while seen < leaf.num_values().max(1) {
        let Ok(page) = PageHeader::read_from_in_protocol(&mut thrift(&mut bytes, length)) else { break };
        let counts =
            [page.data_page_header.map(|page| page.num_values), page.data_page_header_v2.map(|page| page.num_values)];
        let values = counts.into_iter().flatten().map(|count| i64::from(count as u32)).max().unwrap_or(0);
        let entries = page.dictionary_page_header.map_or(0, |dictionary| dictionary.num_values);
        let size = page.uncompressed_page_size;
        if values > leaf.num_values() || entries > size.max(2) || i64::from(size) > room {
            return Err(PolarsError::ComputeError("a page claims more values than its column has".into()));
        }
        seen += values;
        let Some(rest) = bytes.get(page.compressed_page_size as u32 as usize..) else { break };
        bytes = rest;
    }
    Ok(())
}

/// Delta-encoded text begins with a list or two of lengths, each with a count of its own.
pub(super) fn check_lengths(mut pages: BasicDecompressor) -> ParquetResult<()> {
    pages.read_dict_page()?;
    while let Some(page) = pages.next().transpose()? {
        let lists = match page.page().header().encoding().try_into() {
            Ok(Encoding::DeltaLengthByteArray) => 1,
            Ok(Encoding::DeltaByteArray) => 2,
            _ => continue,
        };
        let page = page.decompress(&mut pages)?;
        let mut bytes = split_buffer(&page)?.values;
        let (room, is_empty) = (0..=page.buffer().len() as i64, bytes.is_empty());
        let mut fits = || walk_deltas(&mut bytes, page.num_values(), |length| room.contains(&length)).is_some();
        if !is_empty && !(0..lists).all(|_| fits()) {
            return Err(ParquetError::OutOfSpec("a page claims more text than it holds".into()));
        }
    }
    Ok(())
}

/// Reads past a list in Parquet's DELTA_BINARY_PACKED encoding, whose decoder polars keeps private.
/// `None` if it is cut off, has more than `most` numbers, or has one that is not sound.
fn walk_deltas(bytes: &mut &[u8], most: usize, is_sound: impl Fn(i64) -> bool) -> Option<()> {
    let mut size = || usize::try_from(bytes.read_varint::<u64>().ok()?).ok();
    let (block, parts, count) = (size()?, size()?, size().filter(|&count| count <= most)?);
    let (part, mut left) = (block.checked_div(parts)?, count.saturating_sub(1));
    let mut number = bytes.read_varint::<i64>().ok().filter(|&first| count == 0 || is_sound(first))?;
    while left > 0 {
        let least: i64 = bytes.read_varint().ok()?;
        for width in bytes.split_off(..parts)?.iter().map(|&width| usize::from(width)) {
            if left == 0 {
                break;
            }
            let packed = bytes.split_off(..part.checked_mul(width).filter(|_| width <= 64)? / 8)?;
            let bit = |at: usize| Some(i64::from(packed.get(at / 8)? >> (at % 8) & 1));
            for at in 0..part.min(left) {
                let rise = (0..width).try_fold(0, |rise, place| Some(rise | bit(at * width + place)? << place))?;
                number = number.wrapping_add(least).wrapping_add(rise);
                is_sound(number).then_some(())?;
            }
            left = left.saturating_sub(part);
        }
    }
    Some(())
}
