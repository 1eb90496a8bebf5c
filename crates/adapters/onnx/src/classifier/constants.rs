//! The numbers and texts that are written into a graph.

use crate::{
    graph::Graph,
    proto::{AttributeProto, BOOL, DOUBLE, EXTERNAL, FLOAT, INT32, INT64, NodeProto, TensorProto, UINT8},
};

fn texts(all: &[Vec<u8>]) -> impl Iterator<Item = String> {
    all.iter().map(|text| String::from_utf8_lossy(text).into_owned())
}

impl<'a> Graph<'a> {
    /// The input of a node at this place, if it is a constant.
    pub fn numbers(&self, node: &NodeProto, at: usize) -> Option<Vec<f64>> {
        let name = node.operand(at)?;
        let own = self.initializers.get(name).map(|tensor| self.in_tensor(tensor));
        own.or_else(|| Some(self.in_attribute(self.written(name)?)))
    }

    /// The same, with numbers as text.
    pub fn values(&self, node: &NodeProto, at: usize) -> Option<Vec<String>> {
        let (name, numbers) = (node.operand(at)?, self.numbers(node, at)?);
        let words = match self.initializers.get(name) {
            Some(tensor) => &tensor.string_data,
            None => self.written(name).map(|value| value.t.as_ref().map_or(&value.strings, |own| &own.string_data))?,
        };
        Some(texts(words).chain(numbers.iter().map(f64::to_string)).collect())
    }

    /// What a node has in those attributes whose names begin so. ONNX has one for each type.
    pub fn listed_numbers(&self, node: &NodeProto, prefix: &str) -> Vec<f64> {
        let lists = node.attribute.iter().filter(|list| list.name.starts_with(prefix));
        lists.flat_map(|list| self.in_attribute(list)).collect()
    }

    pub fn listed_texts(&self, node: &NodeProto, prefix: &str) -> Vec<String> {
        let lists = node.attribute.iter().filter(|list| list.name.starts_with(prefix));
        lists.flat_map(|list| texts(list.t.as_ref().map_or(&list.strings, |tensor| &tensor.string_data))).collect()
    }

    pub fn listed(&self, node: &NodeProto, prefix: &str) -> Vec<String> {
        // Written as briefly as its own precision allows, so that 0.1 is the table's 0.1.
        let text = |number: f64| if number.fract() == 0.0 { number.to_string() } else { (number as f32).to_string() };
        let numbers = self.listed_numbers(node, prefix).into_iter().map(text);
        self.listed_texts(node, prefix).into_iter().chain(numbers).collect()
    }

    fn written(&self, name: &str) -> Option<&'a AttributeProto> {
        self.maker(name).filter(|node| node.op_type == "Constant")?.attribute.first()
    }

    fn in_attribute(&self, list: &AttributeProto) -> Vec<f64> {
        let floats = list.f.iter().chain(&list.floats).map(|&number| f64::from(number));
        let whole = list.i.iter().chain(&list.ints).map(|&number| number as f64);
        floats.chain(whole).chain(list.t.iter().flat_map(|tensor| self.in_tensor(tensor))).collect()
    }

    fn in_tensor(&self, tensor: &TensorProto) -> Vec<f64> {
        fn decoded<const N: usize>(bytes: &[u8], number: fn([u8; N]) -> f64) -> Vec<f64> {
            bytes.as_chunks().0.iter().map(|&bytes| number(bytes)).collect()
        }
        let count = tensor.dims.iter().fold(1, |count: usize, &length| count.saturating_mul(length as usize));
        let outside =
            (tensor.data_location == EXTERNAL).then(|| self.file.external_bytes(tensor, count.saturating_mul(8)));
        let outside = outside.flatten();
        let bytes = outside.as_ref().unwrap_or(&tensor.raw_data);
        let raw = match tensor.data_type {
            FLOAT => decoded(bytes, |bytes| f32::from_le_bytes(bytes).into()),
            DOUBLE => decoded(bytes, f64::from_le_bytes),
            INT32 => decoded(bytes, |bytes| i32::from_le_bytes(bytes).into()),
            INT64 => decoded(bytes, |bytes| i64::from_le_bytes(bytes) as f64),
            UINT8 | BOOL => decoded(bytes, |bytes| u8::from_le_bytes(bytes).into()),
            _ => return Vec::new(),
        };
        let listed = (tensor.float_data.iter().map(|&number| f64::from(number)))
            .chain(tensor.double_data.iter().copied())
            .chain(tensor.int32_data.iter().map(|&number| f64::from(number)))
            .chain(tensor.int64_data.iter().map(|&number| number as f64));
        listed.chain(raw).take(count).collect()
    }
}
