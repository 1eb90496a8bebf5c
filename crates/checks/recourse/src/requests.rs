//! What the window asks of this check, and the replies.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_core::{Choice, Silent};
use whyso_project::require_unchanged;
use whyso_recourse::{CostModel, Search, Status};

use crate::{KIND, applicants::Applicants, case, plan::RecoursePlan, setup};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RecourseChoices {
    pub blank: RecoursePlan,
    pub presets: Vec<Choice>,
    pub costs: Vec<Choice>,
    pub searches: Vec<Choice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TableView {
    pub rows: usize,
    pub columns: Vec<TableColumn>,
    pub notes: Vec<String>,
    /// The plan with its preset filled in.
    pub filled: RecoursePlan,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TableColumn {
    pub name: String,
    /// A category's first hundred values, or the range of a column of numbers.
    pub levels: Vec<String>,
    pub range: Option<(f64, f64)>,
    pub missing: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RecourseCase {
    pub case: String,
    pub case_label: String,
    /// The probability of the wanted outcome, as things stand.
    pub chance: Option<f64>,
    pub traits: Vec<Trait>,
    pub recourses: Vec<RecourseView>,
}

/// One column of a person.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Trait {
    pub column: String,
    pub name: String,
    pub value: TraitValue,
    pub protected: bool,
    /// All that it may be, the present value among them. Empty if it may not change.
    pub options: Vec<TraitValue>,
    /// The options lie along a scale, lowest first.
    pub is_scale: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TraitValue {
    /// As the table has it, and in plain words.
    pub text: String,
    pub words: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RecourseView {
    pub search: Search,
    pub cost_model: CostModel,
    pub status: Status,
    /// Why there is none.
    pub reason: Option<String>,
    pub optimal: bool,
    pub change: Option<TriedChange>,
    /// Where nothing is proved, what a change that wins costs at least.
    pub lower_bound: Option<f64>,
    pub advice: Vec<AdviceView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AdviceView {
    /// Its steps name its region.
    pub change: TriedChange,
    /// The share of each number's move that may be left undone, and the chance if a tenth is.
    pub spare: Option<f64>,
    pub chance_if_short: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TriedChange {
    /// Each changed feature's column, with its new value as the table would have it.
    pub values: BTreeMap<String, String>,
    /// One plain phrase for each.
    pub steps: Vec<String>,
    pub chance: Option<f64>,
    pub accepted: bool,
    /// What it costs under each of the plan's cost models.
    pub costs: Vec<(CostModel, f64)>,
}

whyso_audit::requests! {
    session: Session;
    /// The columns of a table of people. Of the plan, only what says how to read it has to be sound.
    RecourseTable { plan: RecoursePlan } -> TableView = setup::table_view(&plan)?;
    /// One person and their recourses. It needs neither the table nor the model.
    RecourseCase { project: PathBuf, case: String } -> RecourseCase = {
        let (store, results) = session.results(&project, KIND.name)?;
        case::case(&store, &results, &case)?
    };
    /// The decision and the costs if that person's columns had these values. It needs the table and the model.
    RecourseWhatIf { project: PathBuf, case: String, values: BTreeMap<String, String> } -> TriedChange = {
        let (store, results) = session.results(&project, KIND.name)?;
        let applicants = session.keep(&results.part.fingerprint, || {
            let applicants = Applicants::of(&results.plan, &Silent)?;
            require_unchanged(&applicants.files, &store.run()?.inputs).map(|()| applicants)
        })?;
        case::what_if(&store, &results, &applicants, &case, values)?
    };
}
