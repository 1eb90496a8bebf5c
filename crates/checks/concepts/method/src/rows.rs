//! The check's own tables.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::graph::{Graph, Values};

whyso_core::tables! {
    Setup: "shared",
    TextRow: "test_texts",
    EditRow: "edits",
    EstimateRow: "estimates",
}

/// Each node's name with its value's, or with null where that is not known.
pub(crate) fn named(graph: &Graph, values: &Values) -> Map<String, Value> {
    let value = |node: usize| values[node].map(|value| graph.nodes[node].values[value].clone());
    graph.concepts().map(|node| (graph.nodes[node].name.clone(), value(node).into())).collect()
}

/// What the first case records on behalf of all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ConceptSetup")]
pub struct Setup {
    pub title: String,
    /// Such as "a cover letter". Empty if it is not known.
    #[serde(default)]
    pub genre: String,
    pub graph: Graph,
    /// The explained model's name, and the classes that its predictions and effects run over.
    pub model: String,
    pub classes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ConceptText")]
pub struct TextRow {
    pub case: String,
    pub original_id: String,
    pub text: Option<String>,
    #[ts(type = "Record<string, string | null>")]
    pub concepts: Map<String, Value>,
    pub label: Option<String>,
    pub prediction: Option<Vec<f64>>,
    /// Why there is no text or no prediction.
    pub reason: Option<String>,
}

/// One change of a test text, and its true effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ConceptEdit")]
pub struct EditRow {
    pub case: String,
    /// Its place among the text's edits, from 0.
    pub edit: usize,
    pub concept: String,
    pub from: String,
    pub to: String,
    pub text: Option<String>,
    pub counterfactual: Option<String>,
    #[ts(type = "Record<string, string | null>")]
    pub concepts: Map<String, Value>,
    #[ts(type = "Record<string, string | null>")]
    pub concepts_after: Map<String, Value>,
    pub label_after: Option<String>,
    pub effect: Option<Vec<f64>>,
    /// Why there is no effect.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ConceptEstimate")]
pub struct EstimateRow {
    pub case: String,
    pub edit: usize,
    pub method: String,
    pub effect: Option<Vec<f64>>,
    pub error_distance: Option<f64>,
    /// The nearest match, or the edited text.
    pub evidence: Option<String>,
    /// Why there is no estimate.
    pub reason: Option<String>,
}
