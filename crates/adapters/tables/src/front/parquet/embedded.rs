//! The Arrow schema that some writers embed. polars' reader of it has no bound on nesting, so only
//! its top level is read here.

use base64::prelude::{BASE64_STANDARD, Engine};
use polars_arrow::{
    datatypes::ArrowDataType,
    io::ipc::format::ipc::{FieldRef, MessageHeaderRef, MessageRef, TypeRef, planus::ReadAsRoot},
};
use polars_parquet::read::FileMetadata;

/// For each column, its type if it holds integers of 128 bits, for which Parquet has none.
pub(super) fn wide_integers(about: &FileMetadata) -> Option<Vec<Option<ArrowDataType>>> {
    let entry = about.key_value_metadata().as_ref()?.iter().find(|entry| entry.key == "ARROW:schema")?;
    let bytes = BASE64_STANDARD.decode(entry.value.as_ref()?).ok()?;
    // The message may follow a mark and its length.
    let message = if bytes.starts_with(&[0xff; 4]) { bytes.get(8..)? } else { &bytes };
    let MessageHeaderRef::Schema(schema) = MessageRef::read_as_root(message).ok()?.header().ok()?? else { return None };
    let wide = |field: FieldRef<'_>| {
        let TypeRef::Int(integer) = field.type_().ok()?? else { return None };
        match (integer.bit_width().ok()?, integer.is_signed().ok()?) {
            (128, true) => Some(ArrowDataType::Int128),
            (128, false) => Some(ArrowDataType::UInt128),
            _ => None,
        }
    };
    Some(schema.fields().ok()??.iter().map(|field| wide(field.ok()?)).collect())
}
