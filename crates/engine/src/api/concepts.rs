//! One test text with its changes, and what the plan form shows of a world.

use serde::Serialize;
use ts_rs::TS;
use whyso_concepts::{EditRow, EstimateRow, Graph, Setup, TextRow, WorldFile};

use super::{Choice, Words};
use crate::plan::ConceptsPlan;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConceptChoices {
    pub blank: ConceptsPlan,
    pub worlds: Vec<Choice>,
    pub models: Vec<Choice>,
    pub methods: Vec<Choice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WorldView {
    /// Null for real pairs, which have no equations.
    pub file: Option<WorldFile>,
    pub graph: Graph,
    /// For each node, its true sensitivity by a quick simulation.
    pub sensitivity: Vec<Option<f64>>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConceptCase {
    pub case_label: String,
    pub setup: Setup,
    pub text: TextRow,
    /// Those that the audit tried.
    pub changes: Vec<ConceptChange>,
    /// In a world any change can be tried, and of real pairs only those.
    pub simulated: bool,
    /// The language models that trying another would call.
    pub servers: Vec<String>,
    /// The methods in which a small network stands in for a transformer.
    pub stand_ins: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConceptChange {
    pub edit: EditRow,
    pub before: Vec<Words>,
    pub after: Vec<Words>,
    pub estimates: Vec<EstimateRow>,
}
