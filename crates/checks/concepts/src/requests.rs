//! What the window asks of this check, and the replies.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_concepts::{EditRow, EstimateRow, Graph, Setup, TextRow, WorldFile};
use whyso_core::Choice;
use whyso_report::Words;

use crate::{KIND, case, plan::ConceptsPlan, setup};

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

whyso_audit::requests! {
    session: Session;
    /// The world or the pairs that a plan names. A graph's equations are fitted first.
    ConceptWorld { plan: ConceptsPlan } -> WorldView = setup::view_of_plan(&plan)?;
    /// Checks an edited world, and simulates it.
    TryWorld { world: WorldFile } -> WorldView = setup::view_of_file(world)?;
    /// Writes it as a file that a plan can name.
    SaveWorld { world: WorldFile, project: Option<PathBuf>, path: PathBuf } -> () =
        setup::save_world(world, project.as_deref(), &path)?;
    /// One test text and the changes that the audit tried. It needs neither the files nor the models.
    ConceptCase { project: PathBuf, case: String } -> ConceptCase = {
        let (store, results) = session.results(&project, KIND.name)?;
        case::case(&store, &results, &case)?
    };
    /// Sets a concept of that text, and asks the model and each explainer. It may call a server.
    ConceptWhatIf { project: PathBuf, case: String, concept: String, to: String } -> ConceptChange = {
        let (store, results) = session.results(&project, KIND.name)?;
        store.position(&results.part, &case)?;
        let key = format!("{} {}", store.folder().display(), results.part.fingerprint);
        session.keep(&key, || case::Live::load(&store))?.what_if(&case, &concept, &to)?
    };
}
