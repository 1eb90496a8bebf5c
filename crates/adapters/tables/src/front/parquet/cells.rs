//! A decoded value as text.

use polars_arrow::{
    array::{
        Array, BinaryViewArray, FixedSizeBinaryArray, ListArray, PrimitiveArray, StructArray, Utf8ViewArray,
        get_value_display,
    },
    datatypes::{ArrowDataType, TimeUnit},
    types::{NativeType, i256},
};
use serde_json::Value;
use whyso_core::hex;

use crate::cells::{float_text, time_text};

pub(super) fn text(array: &dyn Array, at: usize) -> String {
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
        ArrowDataType::FixedSizeBinary(16) => any
            .downcast_ref::<FixedSizeBinaryArray>()
            .map(|uuids| [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&uuids.value(at)[part])).join("-").into()),
        ArrowDataType::Decimal(_, scale) => number::<i128>(array, at).map(|units| decimal(&units.to_string(), *scale)),
        ArrowDataType::Decimal256(_, scale) => {
            number::<i256>(array, at).map(|units| decimal(&units.0.to_string(), *scale))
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

/// polars' own display drops the zeros after the point, and would give 4.5 for 4.05.
fn decimal(units: &str, scale: usize) -> Value {
    // No sound file has more places than 256 bits have digits.
    if scale > 77 {
        return format!("{units}e-{scale}").into();
    }
    let (sign, digits) = units.split_at(usize::from(units.starts_with('-')));
    let mut text = format!("{sign}{digits:0>width$}", width = scale + 1);
    text.insert(text.len() - scale, '.');
    text.trim_end_matches('0').trim_end_matches('.').into()
}
