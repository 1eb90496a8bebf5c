//! The values in a graph that never change, as weights or as whole numbers.

use std::borrow::Cow;

use itertools::Itertools;

use crate::{
    graph::Graph,
    proto::{DOUBLE, EXTERNAL, FLOAT, INT32, INT64, NodeProto, TensorProto},
};

/// Nodes followed in working out one constant. Exporters need about ten.
const DEPTH: usize = 16;

pub(crate) struct Floats {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Floats {
    pub fn transposed(self) -> Option<Self> {
        let [rows, columns] = self.shape[..] else { return None };
        let mut values = vec![0.0; self.values.len()];
        for (r, row) in self.values.chunks_exact(columns.max(1)).enumerate() {
            for (c, &value) in row.iter().enumerate() {
                values[c * rows + r] = value;
            }
        }
        Some(Self { shape: vec![columns, rows], values })
    }

    /// As a row of `width`, if it is one or is a single number.
    pub fn row(self, width: usize) -> Option<Vec<f32>> {
        match self.values[..] {
            [value] => Some(vec![value; width]),
            _ => (self.values.len() == width && self.shape.last() == Some(&width)).then_some(self.values),
        }
    }
}

impl NodeProto {
    pub(super) fn casts_to_float(&self) -> bool {
        self.op_type == "Cast" && [FLOAT, DOUBLE].map(|kind| Some(i64::from(kind))).contains(&self.int("to"))
    }
}

impl<'a> Graph<'a> {
    pub fn floats(&self, name: &str) -> Option<Floats> {
        self.floats_within(name, DEPTH).filter(|floats| floats.values.iter().all(|value| value.is_finite()))
    }

    pub fn scalar(&self, name: &str) -> Option<f32> {
        self.floats(name)?.row(1).map(|row| row[0])
    }

    /// Whole numbers, which may be worked out from the shape of one row of `width`.
    pub fn ints(&self, name: &str, width: usize) -> Option<Vec<i64>> {
        self.ints_within(name, width, DEPTH)
    }

    /// What older operator sets give as an attribute, and newer ones as an input.
    pub fn setting(&self, node: &NodeProto, name: &str, input: usize, width: usize) -> Option<Option<Vec<i64>>> {
        match (node.attribute(name), node.operand(input)) {
            (Some(attribute), _) => Some(Some(attribute.ints.clone())),
            (None, Some(input)) => self.ints(input, width).map(Some),
            (None, None) => Some(None),
        }
    }

    fn tensor(&self, name: &str) -> Option<&'a TensorProto> {
        let constant = || self.maker(name).filter(|node| node.op_type == "Constant")?.attribute("value")?.t.as_ref();
        self.initializers.get(name).copied().or_else(constant)
    }

    fn floats_within(&self, name: &str, depth: usize) -> Option<Floats> {
        if let Some(tensor) = self.tensor(name) {
            let shape = tensor.dims.iter().map(|&length| usize::try_from(length).ok()).collect::<Option<_>>()?;
            let values = match tensor.data_type {
                FLOAT => self.read(tensor, &tensor.float_data, f32::from_le_bytes)?,
                DOUBLE => {
                    self.read(tensor, &tensor.double_data, f64::from_le_bytes)?.iter().map(|&x| x as f32).collect()
                }
                _ => self.ints(name, 0)?.iter().map(|&x| x as f32).collect(),
            };
            return Some(Floats { shape, values });
        }
        let node = self.maker(name)?;
        let source = || self.floats_within(node.operand(0)?, depth.checked_sub(1)?);
        match node.op_type.as_str() {
            "Constant" => Some(Floats { shape: Vec::new(), values: vec![node.float("value_float")?] }),
            "Transpose" if node.attribute("perm").is_none_or(|order| order.ints == [1, 0]) => source()?.transposed(),
            "Identity" | "CastLike" => source(),
            _ if node.casts_to_float() => source(),
            _ => None,
        }
    }

    fn ints_within(&self, name: &str, width: usize, depth: usize) -> Option<Vec<i64>> {
        if let Some(tensor) = self.tensor(name) {
            return match tensor.data_type {
                INT64 => self.read(tensor, &tensor.int64_data, i64::from_le_bytes),
                INT32 => {
                    Some(self.read(tensor, &tensor.int32_data, i32::from_le_bytes)?.into_iter().map_into().collect())
                }
                _ => None,
            };
        }
        let node = self.maker(name)?;
        let operand = |at| self.ints_within(node.operand(at)?, width, depth.checked_sub(1)?);
        let combine = |operation: fn(i64, i64) -> Option<i64>| match (&operand(0)?[..], &operand(1)?[..]) {
            (&[left], &[right]) => Some(vec![operation(left, right)?]),
            _ => None,
        };
        match node.op_type.as_str() {
            "Constant" if let Some(value) = node.int("value_int") => Some(vec![value]),
            "Constant" => Some(node.attribute("value_ints")?.ints.clone()),
            "Shape" if node.attribute("end").is_none() => {
                Some([1, width as i64][node.int("start").unwrap_or(0).rem_euclid(2) as usize..].to_vec())
            }
            "Gather" => {
                let values = operand(0)?;
                let pick = |&at: &i64| values.get(at.checked_rem_euclid(values.len() as i64)? as usize).copied();
                operand(1)?.iter().map(pick).collect()
            }
            "Identity" | "Cast" | "Reshape" | "Squeeze" | "Unsqueeze" => operand(0),
            "Add" => combine(i64::checked_add),
            "Sub" => combine(i64::checked_sub),
            "Mul" => combine(i64::checked_mul),
            "Div" => combine(i64::checked_div),
            _ => None,
        }
    }

    fn read<T: Copy, const N: usize>(
        &self,
        tensor: &TensorProto,
        listed: &[T],
        decode: impl Fn([u8; N]) -> T,
    ) -> Option<Vec<T>> {
        let count =
            tensor.dims.iter().try_fold(1, |count: usize, &length| count.checked_mul(length.try_into().ok()?))?;
        let bytes = match tensor.data_location {
            EXTERNAL => Cow::Owned(self.file.external_bytes(tensor, count.checked_mul(N)?)?),
            _ => Cow::Borrowed(&tensor.raw_data[..]),
        };
        let values = if bytes.is_empty() {
            listed.to_vec()
        } else {
            bytes.as_chunks().0.iter().map(|&bytes| decode(bytes)).collect()
        };
        (values.len() == count).then_some(values)
    }
}
