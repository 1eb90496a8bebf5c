//! Stored results, as screens need them. Nothing here names a particular check.

mod blocks;
mod cases;
mod compare;
mod groups;
mod lens;
mod reviews;
mod runs;
mod text;
mod verdicts;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use whyso_core::{Catalogue, Error, Facets, Finding, Item, Observations, Outcome, Result, Seed, Series, Summary};

pub(crate) use self::{
    blocks::{Row, too_few},
    runs::Pairing,
    verdicts::tally,
};
use crate::{
    api::{Block, ItemView, Page, Section, Verdict},
    checks::{self, Kind},
    inputs::Inputs,
    judges::Standings,
    plan::Plan,
    runner::summary_seed,
    slot::Slot,
    store::{Part, Run, Store, StoredCase},
    studies::{Correction, corrections_of},
    words::{capital, count},
};

/// What is stored beside a check's cases, so that a project can be browsed without its input files.
#[derive(Serialize, Deserialize)]
pub(crate) struct Context {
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

    /// With the calibrations that the project has gained since.
    pub fn load(store: &Store, part: &Part) -> Result<Self> {
        let mut context: Self = store.context(part)?;
        (!context.judges.is_empty()).then(|| store.require_calibrations()).transpose()?;
        context.judges.values_mut().try_for_each(|standing| standing.add_kept(store))?;
        Ok(context)
    }
}

/// One check of the latest run, in memory.
pub(crate) struct Results {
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
    /// What the first case recorded on behalf of all, in the table `shared`.
    pub shared: Option<Value>,
    /// For each set of conditions, the text of each case.
    texts: Vec<(Facets, Vec<Option<String>>)>,
    /// What the latest search of the cases looked through.
    searched: Slot<Vec<String>>,
    columns: HashMap<String, Item>,
}

impl Results {
    pub fn load(store: &Store, run: &Run, part: &Part) -> Result<Self> {
        let kind = checks::kind(&part.check)?;
        let (cases, observations) = store.observations(part)?;
        let so_far = || (kind.summarise)(&observations, summary_seed(Seed::new(run.plan.seed), kind.name));
        let findings = store.findings(part)?.unwrap_or_else(so_far);
        let context = Context::load(store, part)?;
        let columns = context.catalogue.entries.iter().map(|entry| entry.id.clone()).zip(0..).collect();
        let is_of_older_rule = crate::record::is_of_older_rule(store, part)?;
        let mut results = Self {
            kind,
            plan: run.plan.clone(),
            part: part.clone(),
            context,
            cases,
            observations,
            findings,
            groups: Vec::new(),
            group_findings: Vec::new(),
            warnings: crate::record::warnings(store, part)?,
            no_verdict: store.context_at(part, "$.no_verdict")?,
            selections: store.context_at(part, "$.selections")?,
            is_of_older_rule,
            corrections: if is_of_older_rule { Vec::new() } else { corrections_of(store, run, part)? },
            is_revoked: !crate::record::revoked(store, part)?.is_empty(),
            shared: store.records(part, "shared", 0)?.pop(),
            texts: Vec::new(),
            searched: Slot::default(),
            columns,
        };
        results.texts = results.read_texts(store)?;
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

    fn case_at(&self, position: u32) -> Option<usize> {
        self.cases.binary_search_by_key(&position, |case| case.position).ok()
    }

    pub fn page(&self) -> Result<Page> {
        let (lead, mut sections) = (self.kind.page)(self)?;
        if self.cases.is_empty() {
            sections.clear();
        }
        if let Some(first) = sections.first_mut() {
            let warning = |text: &String| Block::Note { verdict: Verdict::Warning, text: text.clone() };
            first.blocks.splice(..0, self.warnings.iter().map(warning));
            first.blocks.extend(self.thresholds_note()?);
        }
        if !self.part.finished {
            let text = format!(
                "The audit is not finished: these figures rest on {} of {} cases.",
                count(self.cases.len()),
                count(self.part.total)
            );
            let note = Block::Note { verdict: Verdict::Warning, text };
            match sections.first_mut() {
                Some(first) => first.blocks.insert(0, note),
                None => sections.push(Section { title: "Summary".into(), lead: String::new(), blocks: vec![note] }),
            }
        }
        Ok(Page { title: self.kind.title.into(), lead, sections })
    }

    pub fn finding(&self, series: &Series) -> Option<&Summary> {
        let mut all = self.findings.iter().chain(&self.group_findings);
        all.find(|finding| finding.series == *series).map(|finding| &finding.summary)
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
