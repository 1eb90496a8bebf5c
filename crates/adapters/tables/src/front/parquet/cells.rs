//! A decoded value as text.

use polars_arrow::{
    array::{
        Array, BinaryViewArray, FixedSizeBinaryArray, ListArray, PrimitiveArray, StructArray, Utf8ViewArray,
        get_value_display,
    },
    datatypes::{ArrowDataType, TimeUnit},
    types::NativeType,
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
        ArrowDataType::Decimal(_, scale) => number(array, at).map(|units| decimal_text(units, *scale).into()),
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
fn decimal_text(units: i128, scale: usize) -> String {
    let Some(one) = u32::try_from(scale).ok().and_then(|scale| 10u128.checked_pow(scale)) else {
        return format!("{units}e-{scale}");
    };
    let (sign, size) = (if units < 0 { "-" } else { "" }, units.unsigned_abs());
    let text = format!("{sign}{}.{:0scale$}", size / one, size % one);
    text.trim_end_matches('0').trim_end_matches('.').into()
}
