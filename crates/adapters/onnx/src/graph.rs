//! Lookups in a graph: which node makes a value, and what a node is given.

use std::collections::HashMap;

use crate::{
    file::ModelFile,
    proto::{AttributeProto, NodeProto, TensorProto},
};

pub(crate) struct Graph<'a> {
    pub file: &'a ModelFile,
    pub initializers: HashMap<&'a str, &'a TensorProto>,
    makers: HashMap<&'a str, &'a NodeProto>,
}

impl<'a> Graph<'a> {
    /// Nodes that are not `known` make no value.
    pub fn new(file: &'a ModelFile, known: fn(&&NodeProto) -> bool) -> Self {
        let made = |node: &'a NodeProto| node.output.iter().map(move |name| (name.as_str(), node));
        let initializers = file.graph.initializer.iter().map(|tensor| (tensor.name.as_str(), tensor)).collect();
        Self { file, initializers, makers: file.graph.node.iter().filter(known).flat_map(made).collect() }
    }

    pub fn maker(&self, value: &str) -> Option<&'a NodeProto> {
        self.makers.get(value).copied()
    }
}

impl NodeProto {
    pub(crate) fn attribute(&self, name: &str) -> Option<&AttributeProto> {
        self.attribute.iter().find(|attribute| attribute.name == name)
    }

    pub(crate) fn int(&self, name: &str) -> Option<i64> {
        self.attribute(name).map(|attribute| attribute.i.unwrap_or(0))
    }

    pub(crate) fn float(&self, name: &str) -> Option<f32> {
        self.attribute(name).map(|attribute| attribute.f.unwrap_or(0.0))
    }

    /// An input that is given: an optional one may be absent or have an empty name.
    pub(crate) fn operand(&self, at: usize) -> Option<&str> {
        self.input.get(at).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Whether it changes no more than its input's type or shape.
    pub(crate) fn only_passes(&self) -> bool {
        matches!(self.op_type.as_str(), "Identity" | "Cast" | "Reshape" | "Squeeze" | "Unsqueeze" | "Flatten")
    }
}
