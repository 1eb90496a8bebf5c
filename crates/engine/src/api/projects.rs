//! Projects, and what the plan form offers.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use whyso_http::LlmSettings;

use super::Job;
use crate::plan::{NarratorPlan, Plan};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Home {
    pub version: String,
    /// Latest first.
    pub recent: Vec<RecentProject>,
    /// Where new projects go unless the user says otherwise.
    pub projects_folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RecentProject {
    pub path: PathBuf,
    pub name: String,
    /// False once its folder has been moved or deleted.
    pub exists: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Folder {
    pub path: PathBuf,
    pub parent: Option<PathBuf>,
    /// Folders first, then by name.
    pub entries: Vec<FolderEntry>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FolderEntry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_project: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ProjectView {
    pub path: PathBuf,
    pub name: String,
    /// The people in the data are simulated, which must be said wherever they show.
    pub simulated: bool,
    /// The plan to run next, with absolute paths.
    pub plan: Plan,
    /// What a request names to say that it means this plan.
    pub plan_version: String,
    /// The plan as a file would hold it.
    pub plan_toml: String,
    /// The findings come from an earlier plan than this one.
    pub plan_changed: bool,
    pub lock: Option<super::LockView>,
    /// The number of the run that is shown, and whether that was asked for in place of the latest.
    pub run: Option<u32>,
    pub is_earlier_run: bool,
    /// The checks of the latest run. Empty before the first.
    pub checks: Vec<CheckState>,
    /// The tables that can be exported.
    pub tables: Vec<String>,
    /// The audit now running here, if any.
    pub job: Option<Job>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
pub struct CheckState {
    pub check: String,
    pub title: String,
    /// Cases stored, of those planned.
    pub done: usize,
    pub total: usize,
    pub finished: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanChoices {
    /// A plan with every default filled in, and no files.
    pub blank: Plan,
    /// A language model and a narrator with every default filled in.
    pub blank_llm: LlmSettings,
    pub blank_narrator: NarratorPlan,
    /// The stability check's defaults, and its kinds of noise.
    pub blank_stability: whyso_stability::Settings,
    pub noise_kinds: Vec<Choice>,
    pub recourse: super::RecourseChoices,
    pub concepts: super::ConceptChoices,
    pub dialogue: super::DialogueChoices,
    /// Built-in recommenders. A model may also be an ONNX file or a URL.
    pub models: Vec<Choice>,
    pub methods: Vec<Choice>,
    pub rules: Vec<Choice>,
    pub narrators: Vec<Choice>,
    pub judges: Vec<Choice>,
    /// What a threshold can be set on.
    pub metrics: Vec<super::CheckMetrics>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Choice {
    /// As it stands in a plan.
    pub name: String,
    pub description: String,
}

impl Choice {
    pub(crate) fn new(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into() }
    }
}
