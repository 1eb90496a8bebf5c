//! Parquet files, and folders of them as Spark writes, one row group at a time.
//!
//! This uses polars' Arrow layer: its data frames hold times, decimals and small integers only with
//! features that lengthen every build, and each cell becomes text anyway.

mod cells;
mod claims;
mod embedded;

use std::{
    cell::LazyCell,
    collections::HashSet,
    fs::File,
    io::{Cursor, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::{
    array::Array,
    datatypes::{ArrowDataType, ArrowSchema},
};
use polars_parquet::{
    parquet::schema::types::{ParquetType, PhysicalType, PrimitiveLogicalType},
    read::{
        BasicDecompressor, FileMetadata, PageReader, column_iter_to_arrays, read_metadata,
        schema::parquet_to_arrow_schema,
    },
};
use whyso_core::{Error, Result};

use self::cells::text;
use super::{
    guard,
    record::{Record, Records},
};
use crate::{
    Report,
    report::{Origin, counted, listed, quoted},
};

pub(super) enum Part {
    /// With the columns and values that its folders name, as in `year=2024/`.
    File(PathBuf, Vec<(String, String)>),
    Unpacked(Cursor<Vec<u8>>),
}

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

struct Opened {
    bytes: Box<dyn Seekable>,
    about: FileMetadata,
    schema: ArrowSchema,
    fixed: Vec<(String, String)>,
}

type Texts = Box<dyn Iterator<Item = String>>;

impl Part {
    pub fn in_folder(folder: &Path, name: &str) -> Self {
        let folders = name.rsplit_once('/').map_or("", |(folders, _)| folders).split('/');
        let value = |text: &str| match text {
            "__HIVE_DEFAULT_PARTITION__" => String::new(),
            _ => percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned(),
        };
        let fixed = folders.filter_map(|folder| folder.split_once('=')).map(|(name, text)| (name.into(), value(text)));
        Self::File(folder.join(name), fixed.collect())
    }

    fn open(self, origin: &Origin) -> Result<Opened> {
        let (mut bytes, mut fixed): (Box<dyn Seekable>, _) = match self {
            Self::File(path, fixed) => {
                (Box::new(File::open(&path).map_err(|cause| Error::reading(&path, &cause))?), fixed)
            }
            Self::Unpacked(bytes) => (Box::new(bytes), Vec::new()),
        };
        claims::check_footer(&mut bytes, origin)?;
        let about = guarded(origin, || read_metadata(&mut bytes))?;
        claims::check_sizes(&about, origin)?;
        let schema = guarded(origin, || Ok(schema(&about)))?;
        let mut names = HashSet::new();
        if let Some(twice) = about.schema().fields().iter().find(|field| !names.insert(field.name())) {
            let cause = format_args!("has two columns called {}", quoted(twice.name()));
            return Err(origin.fault(cause, "Rename one of them, and save it again."));
        }
        fixed.retain(|(name, _)| !schema.contains(name));
        Ok(Opened { bytes, about, schema, fixed })
    }
}

pub(super) fn open(parts: Vec<Part>, origin: &Origin, report: &mut Report) -> Result<(Vec<String>, Records)> {
    report.format = match parts.len() {
        1 => "Parquet".into(),
        count => format!("A folder of {}", counted(count, "Parquet file", "Parquet files")),
    };
    let mut parts = parts.into_iter();
    let mut part = parts.next().expect("a folder without Parquet files is read otherwise").open(origin)?;
    let names = part.names();
    let (origin, expected) = (origin.clone(), names.clone());
    let (mut group, mut left, mut line, mut columns) = (0, 0, 0, Vec::<Texts>::new());
    let mut next = move || -> Result<Option<Record>> {
        while left == 0 {
            if let Some(rows) = part.about.row_groups.get(group).map(|group| group.num_rows()) {
                columns = if rows == 0 { Vec::new() } else { guarded(&origin, || part.columns(group))? };
                (group, left) = (group + 1, rows);
                continue;
            }
            let Some(following) = parts.next() else { return Ok(None) };
            (part, group) = (following.open(&origin)?, 0);
            if part.names() != expected {
                let (one, other) = (listed(&expected), listed(part.names()));
                let cause =
                    format_args!("has Parquet files with different columns: {one} in one, and {other} in another");
                return Err(origin.fault(cause, "Name one of the files, or keep each table in a folder of its own."));
            }
        }
        (left, line) = (left - 1, line + 1);
        let cells: Option<_> = guarded(&origin, || Ok(columns.iter_mut().map(Iterator::next).collect()))?;
        Ok(Some(Record { line, cells: cells.ok_or_else(|| origin.damaged("a column ends early"))?, fault: None }))
    };
    Ok((names, Box::new(std::iter::from_fn(move || next().transpose()))))
}

/// From Parquet's own types. The Arrow schema that some writers embed could claim other widths, so it
/// only settles what 16 plain bytes mean.
fn schema(about: &FileMetadata) -> ArrowSchema {
    let (fields, wide) = (about.schema().fields(), LazyCell::new(|| embedded::wide_integers(about)));
    let mut schema = parquet_to_arrow_schema(fields);
    for (at, field) in fields.iter().enumerate() {
        let (ParquetType::PrimitiveType(leaf), Some(column)) = (field, schema.get_mut(field.name())) else { continue };
        let PhysicalType::FixedLenByteArray(width) = leaf.physical_type else { continue };
        match (&column.dtype, leaf.logical_type) {
            (&ArrowDataType::Decimal(digits, scale), _) if width > 16 => {
                column.dtype = ArrowDataType::Decimal256(digits, scale);
            }
            (ArrowDataType::FixedSizeBinary(2), Some(PrimitiveLogicalType::Float16)) => {
                column.dtype = ArrowDataType::Float16;
            }
            (ArrowDataType::FixedSizeBinary(16), None) => {
                if let Some(Some(whole)) = wide.as_ref().and_then(|wide| wide.get(at)) {
                    column.dtype = whole.clone();
                }
            }
            _ => {}
        }
    }
    schema
}

fn guarded<T>(origin: &Origin, decode: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    guard::guarded(origin, || decode().map_err(|cause| origin.damaged(cause)))
}

impl Opened {
    fn names(&self) -> Vec<String> {
        let own = self.schema.iter_names().map(|name| name.to_string());
        own.chain(self.fixed.iter().map(|(name, _)| name.clone())).collect()
    }

    fn columns(&mut self, group: usize) -> PolarsResult<Vec<Texts>> {
        let group = &self.about.row_groups[group];
        let mut columns: Vec<Texts> = Vec::new();
        for field in self.schema.iter_values() {
            let absent = || PolarsError::ComputeError("a column is missing".into());
            let (mut pages, mut types) = (Vec::new(), Vec::new());
            for leaf in group.columns_under_root_iter(&field.name).ok_or_else(absent)? {
                let (range, mut bytes) = (leaf.byte_range(), Vec::new());
                self.bytes.seek(SeekFrom::Start(range.start))?;
                self.bytes.by_ref().take(range.end - range.start).read_to_end(&mut bytes)?;
                claims::check_pages(&bytes, leaf)?;
                let bytes = Cursor::new(bytes.into());
                let reader = || PageReader::new(Clone::clone(&bytes), leaf, Vec::new(), usize::MAX);
                claims::check_lengths(BasicDecompressor::new(reader(), Vec::new()))?;
                pages.push(BasicDecompressor::new(reader(), Vec::new()));
                types.push(&leaf.descriptor().descriptor.primitive_type);
            }
            let (arrays, _) = column_iter_to_arrays(pages, types, field.clone(), None)?;
            let texts = |array: Box<dyn Array>| (0..array.len()).map(move |at| text(array.as_ref(), at));
            columns.push(Box::new(arrays.into_iter().flat_map(texts)));
        }
        columns.extend(self.fixed.iter().map(|(_, value)| Box::new(std::iter::repeat(value.clone())) as Texts));
        Ok(columns)
    }
}
