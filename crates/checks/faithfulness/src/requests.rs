//! What the window asks of this check, and the replies.

use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_core::{Quality, Result};
use whyso_explainers::{Method, Rule, Status};
use whyso_faithfulness::RecommendationRow;
use whyso_models::{HistoryItem, ItemView};
use whyso_report::Chart;

use crate::{KIND, case, live::Live, plan::FaithfulnessPlan};

#[derive(Default, Serialize, TS)]
pub(crate) struct FaithfulnessChoices {
    blank: FaithfulnessPlan,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FaithfulnessCase {
    pub case: String,
    /// What a case is, such as "Viewer".
    pub case_label: String,
    /// What an item is, in the plural, such as "films".
    pub noun: String,
    pub rule: Rule,
    pub top_k: usize,
    /// Oldest first.
    pub history: Vec<HistoryItem>,
    /// The recommended item: the model's first choice, or the one that a log names.
    pub target: Option<ItemView>,
    /// When a log says that it was shown, in milliseconds since 1970. The history is as it stood then.
    pub time: Option<f64>,
    /// Whether the user had met it, in a row that is rated too low to be in the history.
    pub seen: bool,
    pub seen_rating: Option<f32>,
    /// Its place in `top`, from 1.
    pub rank: Option<usize>,
    /// The top k. Empty if there is no model or it does not recommend the item, and `reason` says why.
    pub top: Vec<ItemView>,
    pub reason: Option<String>,
    /// One for each method, in the plan's order.
    pub removals: Vec<RemovalView>,
    /// One for each method and narrator.
    pub narratives: Vec<NarrativeView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RemovalView {
    pub method: Method,
    pub status: Status,
    /// Ids, most important first.
    pub removed: Vec<String>,
    /// Proved to be a least set.
    pub optimal: bool,
    /// No set can be smaller than this.
    pub bound: Option<usize>,
    pub rank_after: Option<usize>,
    pub queries: usize,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct NarrativeView {
    /// Null for a logged explanation, graded as it was shown, against the history alone.
    pub method: Option<Method>,
    pub narrator: String,
    /// Null if none was written, and `reason` says why.
    pub text: Option<String>,
    pub reason: Option<String>,
    /// The keys of the calls behind it.
    pub calls: Vec<String>,
    /// One for each judge, the plan's own first.
    pub grades: Vec<GradeView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GradeView {
    pub judge: String,
    /// The judgement in plain sentences.
    pub account: String,
    /// The ids of the history's items that the sentence fits.
    pub fits: Vec<String>,
    /// Those that it does not, among the items that every judge is asked about.
    pub misses: Vec<String>,
    pub correctness: Option<f64>,
    pub informativeness: Option<f64>,
    pub informativeness_null: Option<f64>,
    pub p_value: Option<f64>,
    pub quality: Option<Quality>,
    /// The keys of the calls behind the grade.
    pub calls: Vec<String>,
}

/// The explanation of an edited history's top pick.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Rewritten {
    pub target: Option<ItemView>,
    pub causes: Vec<ItemView>,
    /// Null if none was written, and `reason` says why.
    pub text: Option<String>,
    pub reason: Option<String>,
    pub calls: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WhatIf {
    /// The first ten, and the recommended item after them if it has fallen further.
    pub picks: Vec<Pick>,
    pub target_rank: usize,
    /// How many other items score just as it does. It is ranked first of them.
    pub ties: usize,
    /// The length of the model's list, if it gives only that. A greater rank says only that an item is off it.
    pub listed: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Pick {
    pub item: ItemView,
    pub rank: usize,
    /// Null for an item that was in the history.
    pub rank_before: Option<usize>,
}

whyso_audit::requests! {
    session: Session;
    /// All that is stored of one viewer. It needs neither the data files nor the model.
    FaithfulnessCase { project: PathBuf, case: String } -> FaithfulnessCase = {
        let (store, results) = session.results(&project, KIND.name)?;
        case::case(&store, &results, &case)?
    };
    /// The effect of each item of the history, in its order. This and the next two need the model.
    Effects { project: PathBuf, case: String } -> Vec<f32> = live(session, &project, &case, Live::effects)?;
    /// The ranking after an edit of the history. It changes nothing that is stored.
    WhatIf { project: PathBuf, case: String, removed: Vec<String>, added: Vec<String> } -> WhatIf =
        live(session, &project, &case, |live, case| live.what_if(case, &removed, &added))?;
    /// A random item that the viewer has not seen and that is not among `added`, to add in `WhatIf`.
    StrayClick { project: PathBuf, case: String, added: Vec<String> } -> ItemView =
        live(session, &project, &case, |live, case| live.stray_click(case, &added))?;
    /// The recommended item's rank as the given items leave, in order.
    RankPath { project: PathBuf, case: String, removed: Vec<String> } -> Chart =
        live(session, &project, &case, |live, case| live.rank_path(case, &removed))?;
    /// Has a narrator explain the top pick of an edited history. It may call a server.
    Rewrite { project: PathBuf, case: String, narrator: String, removed: Vec<String>, added: Vec<String> } -> Rewritten =
        live(session, &project, &case, |live, case| live.rewrite(case, &narrator, &removed, &added))?;
}

/// Asks the model of the shown run about one of its cases.
fn live<T>(
    session: &Session,
    project: &Path,
    case: &str,
    ask: impl FnOnce(&Live, &RecommendationRow) -> Result<T>,
) -> Result<T> {
    let store = session.open(project)?;
    let run = store.run()?;
    let part = run.part(KIND.name)?;
    let key = format!("{} {} {}", store.folder().display(), run.id, part.fingerprint);
    ask(&*session.keep(&key, || Live::load(&store, &run))?, &case::recommendation(&store, part, case)?)
}
