//! Parquet files, and folders of them as Spark writes, one row group at a time.
//!
//! This uses polars' Arrow layer: its data frames hold times, decimals and small integers only with
//! features that lengthen every build, and each cell becomes text anyway.

use std::{
    fs::File,
    io::{Cursor, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::{
    array::{
        Array, BinaryViewArray, DictionaryArray, DictionaryKey, ListArray, PrimitiveArray, StructArray, Utf8ViewArray,
        get_value_display,
    },
    datatypes::{ArrowDataType, ArrowSchema, TimeUnit},
    types::NativeType,
};
use polars_parquet::{
    parquet::page::CompressedPage,
    read::{BasicDecompressor, FileMetadata, PageReader, column_iter_to_arrays, infer_schema, read_metadata},
};
use serde_json::Value;
use whyso_core::{Error, Result, limits};

use super::{Record, Records, guard};
use crate::{
    Report,
    cells::{float_text, time_text},
    report::{Origin, counted, listed},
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
        let about = guarded(origin, || read_metadata(&mut bytes))?;
        check_sizes(&about, origin)?;
        let schema = guarded(origin, || infer_schema(&about))?;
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

fn guarded<T>(origin: &Origin, decode: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    guard::guarded(origin, || decode().map_err(|cause| origin.damaged(cause)))
}

/// A few bytes can stand for any number of equal cells, so sizes are checked before a row group is decoded.
fn check_sizes(about: &FileMetadata, origin: &Origin) -> Result<()> {
    let name = &origin.name;
    let rows = about.row_groups.iter().fold(0usize, |rows, group| rows.saturating_add(group.num_rows()));
    limits::ROWS.check(rows, format_args!("{name} has"))?;
    let depth = about.schema().columns().iter().map(|leaf| leaf.path_in_schema.len()).max();
    limits::NESTING.check(depth.unwrap_or(0), format_args!("{name} nests"))?;
    for group in &about.row_groups {
        let sizes = group.parquet_columns().iter().map(|leaf| {
            let values = leaf.num_values().unsigned_abs().max(group.num_rows() as u64);
            values.saturating_mul(8).max(leaf.uncompressed_size().unsigned_abs())
        });
        limits::WHOLE.check(sizes.fold(0, u64::saturating_add), format_args!("{name} has a row group of"))?;
    }
    Ok(())
}

/// The decoder takes room for as many values as a page claims, and ends the process if there is none.
fn check_pages(mut pages: PageReader, values: i64) -> PolarsResult<()> {
    pages.read_dict()?;
    for page in pages {
        if matches!(page?, CompressedPage::Data(page) if page.num_values() as u64 > values.unsigned_abs()) {
            return Err(PolarsError::ComputeError("a page claims more values than its column has".into()));
        }
    }
    Ok(())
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
                let bytes = Cursor::new(bytes.into());
                let reader = || PageReader::new(Clone::clone(&bytes), leaf, Vec::new(), usize::MAX);
                check_pages(reader(), leaf.num_values())?;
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

fn text(array: &dyn Array, at: usize) -> String {
    match cell(array, at) {
        Value::Null => String::new(),
        Value::String(text) => text,
        nested => nested.to_string(),
    }
}

/// Null, text, or lists and objects of these.
fn cell(array: &dyn Array, at: usize) -> Value {
    fn number<T: NativeType>(array: &dyn Array, at: usize) -> Option<T> {
        Some(array.as_any().downcast_ref::<PrimitiveArray<T>>()?.value(at))
    }
    fn entry<K: DictionaryKey>(array: &dyn Array, at: usize) -> Option<Value> {
        let dictionary = array.as_any().downcast_ref::<DictionaryArray<K>>()?;
        Some(cell(dictionary.values().as_ref(), dictionary.key_value(at)))
    }
    if array.is_null(at) {
        return Value::Null;
    }
    let any = array.as_any();
    let special: Option<Value> = match array.dtype() {
        ArrowDataType::Utf8View => any.downcast_ref::<Utf8ViewArray>().map(|texts| texts.value(at).into()),
        // Older writers do not mark their text as text.
        ArrowDataType::BinaryView => {
            any.downcast_ref::<BinaryViewArray>().and_then(|bytes| Some(str::from_utf8(bytes.value(at)).ok()?.into()))
        }
        ArrowDataType::Dictionary(..) => {
            let by_key = [
                entry::<u8>,
                entry::<u16>,
                entry::<u32>,
                entry::<u64>,
                entry::<i8>,
                entry::<i16>,
                entry::<i32>,
                entry::<i64>,
            ];
            by_key.iter().find_map(|entry| entry(array, at))
        }
        ArrowDataType::Int64 => number::<i64>(array, at).map(|whole| whole.to_string().into()),
        ArrowDataType::Float64 => number(array, at).map(|float| float_text(float, 2f64.powi(53)).into()),
        ArrowDataType::Float32 => number::<f32>(array, at).map(|float| float.to_string().into()),
        ArrowDataType::Timestamp(unit, _) => number::<i64>(array, at).map(|count| {
            let millis = match unit {
                TimeUnit::Second => count.saturating_mul(1_000),
                TimeUnit::Millisecond => count,
                TimeUnit::Microsecond => count.div_euclid(1_000),
                TimeUnit::Nanosecond => count.div_euclid(1_000_000),
            };
            time_text(millis).into()
        }),
        ArrowDataType::LargeList(_) => any.downcast_ref::<ListArray<i64>>().map(|lists| {
            let list = lists.value(at);
            (0..list.len()).map(|at| cell(list.as_ref(), at)).collect()
        }),
        ArrowDataType::Struct(fields) => any.downcast_ref::<StructArray>().map(|structs| {
            let named = fields.iter().zip(structs.values());
            named.map(|(field, values)| (field.name.as_str(), cell(values.as_ref(), at))).collect()
        }),
        _ => None,
    };
    special.unwrap_or_else(|| {
        let mut text = String::new();
        get_value_display(array, "")(&mut text, at).expect("a string takes any text");
        text.into()
    })
}
