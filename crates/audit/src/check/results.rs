//! One check's stored results, in memory.

use std::collections::HashMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use whyso_core::{
    Catalogue, Error, Facets, Finding, Item, Observations, Outcome, Result, Seed, Series, Slot, Summary, words::capital,
};
use whyso_models::{Inputs, ItemView, Standings};
use whyso_project::{Part, Plan, Run, Store, StoredCase};

use super::{Check, Kind, check_named, runner::summary_seed};
use crate::ratings::{Correction, corrections_of, revoked_inputs};

/// What is stored beside a check's cases, so that a project can be browsed without its input files.
#[derive(Serialize, Deserialize)]
pub struct Context {
    pub catalogue: Catalogue,
    /// What the check's judges are, and how well they agree with people.
    #[serde(default)]
    pub judges: Standings,
    /// What a case is, where it is not one of a recommender's users.
    #[serde(default)]
    pub person: Option<String>,
}

impl Context {
    pub fn json(inputs: &Inputs) -> Result<String> {
        Self::with_judges(inputs, Standings::new())
    }

    pub fn with_judges(inputs: &Inputs, judges: Standings) -> Result<String> {
        serde_json::to_string(&Self { catalogue: Catalogue::clone(&inputs.catalogue), judges, person: None })
            .map_err(Error::internal)
    }

    /// For a check whose cases are not the recommender's users.
    pub fn of_person(person: &str) -> Self {
        Self { catalogue: Catalogue::default(), judges: Standings::new(), person: Some(person.into()) }
    }

    /// With the calibrations that the project has gained since.
    pub fn load(store: &Store, part: &Part) -> Result<Self> {
        let mut context: Self = store.context(part)?;
        (!context.judges.is_empty()).then(|| store.require_calibrations()).transpose()?;
        context.judges.values_mut().try_for_each(|standing| standing.add_kept(store))?;
        Ok(context)
    }
}

/// One check of the latest run, in memory.
pub struct Results {
    pub check: &'static dyn Check,
    pub kind: &'static Kind,
    pub plan: Plan,
    pub part: Part,
    pub context: Context,
    /// The stored cases. Case n of `observations` is the nth of these.
    pub cases: Vec<StoredCase>,
    pub observations: Observations,
    pub findings: Vec<Finding>,
    /// The plan's groups, each with its cases in order, and their gaps and the findings that the check
    /// does not give itself.
    pub groups: Vec<(String, Vec<u32>)>,
    pub group_findings: Vec<Finding>,
    /// Doubts about the data or the model, raised when the audit began.
    pub warnings: Vec<String>,
    /// Why no threshold can be met, whatever the figures.
    pub no_verdict: Option<String>,
    /// Sentences on how the cases were picked.
    pub selections: Vec<String>,
    pub is_of_older_rule: bool,
    pub corrections: Vec<Correction>,
    /// They rest on the answers of a rater who no longer counts.
    pub is_revoked: bool,
    /// When a log says that each case was shown, in milliseconds since 1970.
    pub times: Vec<Option<i64>>,
    /// What the first case recorded on behalf of all, in the table `shared`.
    shared: Option<Value>,
    /// For each set of conditions, the text of each case.
    pub(crate) texts: Vec<(Facets, Vec<Option<String>>)>,
    /// What the latest search of the cases looked through.
    pub(crate) searched: Slot<Vec<String>>,
    columns: HashMap<String, Item>,
}

impl Results {
    pub fn load(store: &Store, run: &Run, part: &Part) -> Result<Self> {
        let check = check_named(&part.check)?;
        let kind = check.kind();
        let (cases, observations) = store.observations(part)?;
        let so_far = || (kind.summarise)(&observations, summary_seed(Seed::new(run.plan.seed), kind.name));
        let findings = store.findings(part)?.unwrap_or_else(so_far);
        let context = Context::load(store, part)?;
        let columns = context.catalogue.entries.iter().map(|entry| entry.id.clone()).zip(0..).collect();
        let is_of_older_rule = is_of_older_rule(store, part)?;
        let mut results = Self {
            check,
            kind,
            plan: run.plan.clone(),
            part: part.clone(),
            context,
            cases,
            observations,
            findings,
            groups: Vec::new(),
            group_findings: Vec::new(),
            warnings: stored_warnings(store, part)?,
            no_verdict: store.context_at(part, "$.no_verdict")?,
            selections: store.context_at(part, "$.selections")?,
            is_of_older_rule,
            corrections: if is_of_older_rule { Vec::new() } else { corrections_of(store, run, part)? },
            is_revoked: !revoked(store, part)?.is_empty(),
            shared: store.records(part, "shared", 0)?.pop(),
            times: Vec::new(),
            texts: Vec::new(),
            searched: Slot::default(),
            columns,
        };
        results.texts = results.read_texts(store)?;
        results.times = results.read_times(store)?;
        results.groups = results.read_groups(store, run)?;
        results.group_findings = results.read_group_findings(store, run)?;
        Ok(results)
    }

    fn read_texts(&self, store: &Store) -> Result<Vec<(Facets, Vec<Option<String>>)>> {
        let facets = self.facets();
        let mut texts: Vec<(Facets, Vec<Option<String>>)> = Vec::new();
        store.each_record(&self.part, self.kind.texts, |position, row: Map<String, Value>| {
            let field = |name: &str| row.get(name)?.as_str().map(String::from);
            let conditions: Facets =
                facets.iter().filter_map(|(name, _)| Some((name.to_string(), field(name)?))).collect();
            let at = texts.iter().position(|(known, _)| *known == conditions).unwrap_or_else(|| {
                texts.push((conditions, vec![None; self.cases.len()]));
                texts.len() - 1
            });
            if let Some(case) = self.case_at(position) {
                texts[at].1[case] = field("text");
            }
            Ok(())
        })?;
        Ok(texts)
    }

    pub(super) fn case_at(&self, position: u32) -> Option<usize> {
        self.cases.binary_search_by_key(&position, |case| case.position).ok()
    }

    pub fn finding(&self, series: &Series) -> Option<&Summary> {
        let mut all = self.findings.iter().chain(&self.group_findings);
        all.find(|finding| finding.series == *series).map(|finding| &finding.summary)
    }

    pub fn estimate(&self, series: &Series) -> Option<f64> {
        self.finding(series)?.estimate
    }

    /// What the first case recorded on behalf of all. `None` until that is stored.
    pub fn shared<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.shared.as_ref().map(T::deserialize).transpose().map_err(Error::internal)
    }

    /// What the case at a stored position observed.
    pub fn value(&self, series: &Series, position: u32) -> Option<&Outcome<f64>> {
        let (sample, case) = (self.observations.get(series)?, self.case_at(position)? as u32);
        sample.binary_search_by_key(&case, |(case, _)| *case).ok().map(|at| &sample[at].1)
    }

    pub fn item(&self, id: &str) -> ItemView {
        let unknown = || ItemView { id: id.into(), title: format!("Item {id}"), details: String::new() };
        self.columns.get(id).map_or_else(unknown, |&item| ItemView::of(&self.context.catalogue, item))
    }

    /// "viewer", or "simulated user".
    fn person(&self) -> String {
        if let Some(person) = &self.context.person {
            return person.clone();
        }
        let simulated = self.plan.recommender.as_ref().is_some_and(|table| table.simulated);
        let word = if self.context.catalogue.wording.verb == "watched" { "viewer" } else { "user" };
        format!("{}{word}", if simulated { "simulated " } else { "" })
    }

    pub fn people(&self) -> String {
        self.person() + "s"
    }

    pub fn case_label(&self) -> String {
        capital(&self.person())
    }
}

/// Results that name no edition of the rule for verdicts were made under the first, which left
/// unscored cases out.
pub(crate) const VERDICT_RULE: u32 = 2;

/// The warnings that were kept with a part, and one for each input that a study has revoked since.
pub(crate) fn stored_warnings(store: &Store, part: &Part) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = store.context_at(part, "$.input_warnings")?;
    warnings.extend(revoked(store, part)?.iter().map(Error::to_string));
    Ok(warnings)
}

/// What a part of the shown run read that rests on the answers of a rater who no longer counts.
fn revoked(store: &Store, part: &Part) -> Result<Vec<Error>> {
    let Some(run) = store.latest_run()? else { return Ok(Vec::new()) };
    let found = revoked_inputs(store, &run.plan, &run.inputs)?.into_iter();
    Ok(found.filter(|(check, _)| *check == part.check).map(|(_, refusal)| refusal).collect())
}

/// Whether a part was observed and summed up under an older rule, so that today's can't be applied to it.
pub fn is_of_older_rule(store: &Store, part: &Part) -> Result<bool> {
    Ok(store.context_at::<u32>(part, "$.verdict_rule")? < VERDICT_RULE)
}
