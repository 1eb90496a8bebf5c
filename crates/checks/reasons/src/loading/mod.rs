//! Reads what a plan's `[[reasons]]` tables name. Nothing here touches a project.

mod answers;
mod cases;
pub(crate) mod intake;
mod recommendations;
mod refusals;
mod sheet;
mod texts;

use std::{collections::HashSet, path::Path, sync::Arc};

use whyso_audit::Census;
use whyso_core::{
    Catalogue, Progress, Result, Seed, Timelines,
    words::{count, some_of},
};
use whyso_models::Inputs;
use whyso_project::{InputFile, Plan};
use whyso_reasons::{Case, PromptCase, Recommended, RecordedAnswers, Refusals};

use self::cases::Cases;
use crate::plan::{DecisionKind, MakerPlan, ReasonsPlan};

pub(crate) use self::{sheet::Sheet, texts::read_texts};

/// All of one decision maker that can be had without asking a server or training a model.
pub(crate) struct ReadMaker {
    pub plan: MakerPlan,
    pub decisions: Decisions,
    pub cases: Arc<[Case]>,
    pub advises: Vec<bool>,
    pub census: Census,
    pub seed: Seed,
}

pub(crate) enum Decisions {
    Recommendations {
        catalogue: Arc<Catalogue>,
        timelines: Arc<Timelines>,
        shown: Arc<[Recommended]>,
    },
    Refusals(Arc<Refusals>),
    /// Without recorded answers, the plan's `llm` is asked.
    Answers {
        prompts: Arc<[PromptCase]>,
        recorded: Option<Arc<RecordedAnswers>>,
        wordings: Vec<(String, String)>,
    },
}

/// What reading one decision maker turns up.
#[derive(Default)]
struct Found {
    cases: Cases,
    advises: Vec<bool>,
    /// Its `ids` are the sources of all who could be cases.
    census: Census,
    files: Vec<InputFile>,
    notes: Vec<String>,
    warnings: Vec<String>,
    selections: Vec<String>,
    no_verdict: Option<String>,
}

#[derive(Default)]
pub(crate) struct Showings {
    pub makers: Vec<ReadMaker>,
    pub files: Vec<InputFile>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Sentences on how the cases were picked.
    pub selections: Vec<String>,
    /// Why no threshold can be met.
    pub no_verdict: Option<String>,
}

impl Showings {
    pub fn read(plan: &Plan, inputs: &Inputs, progress: &dyn Progress) -> Result<Self> {
        let (mut all, mut taken) = (Self::default(), HashSet::new());
        for (own, number) in plan.checks.get::<ReasonsPlan>()?.0.iter().zip(1..) {
            progress.step("Reading what was shown", 0, 0)?;
            let (systems, seed) = (own.systems(), Seed::new(plan.seed).child("reasons"));
            let mut found = Found { advises: vec![false; systems.len()], ..Found::default() };
            let decisions = match own.kind() {
                DecisionKind::Recommendation => recommendations::read(plan, own, inputs, &mut found)?,
                DecisionKind::Refusal => refusals::read(plan, own, &mut found)?,
                DecisionKind::Answer => answers::read(plan, own, seed, &mut found)?,
            };
            found.warnings.extend(found.cases.warnings(&systems, |system| system == 0 && own.llm.is_some()));
            found.notes.extend(
                (found.cases.repeats > 0)
                    .then(|| format!("{} rows repeat another, and count once.", count(found.cases.repeats))),
            );
            let has_both = |system: &usize| {
                found
                    .cases
                    .all
                    .iter()
                    .flat_map(|case| &case.statements)
                    .any(|(own, said)| own == system && said.cited.is_some() && said.text.is_some())
            };
            let trusted: Vec<String> = (0..systems.len())
                .filter(has_both)
                .filter(|_| !own.test_reader)
                .map(|system| systems[system].clone())
                .collect();
            found.selections.extend((!trusted.is_empty()).then(|| format!("Where the rules can't read a text of {}, what it cites is taken on trust. `test_reader` grades the text.", some_of(&trusted, 6))));
            let mut cases = found.cases.sampled(own.sample.as_ref(), seed)?;
            let audited: HashSet<&String> = cases.iter().map(|case| &case.source).collect();
            // Two makers may call different people by one id.
            let is_taken = cases.iter().any(|case| taken.contains(&case.name) || taken.contains(&case.source));
            let distinct = |name: &String| if is_taken { format!("{number}/{name}") } else { name.clone() };
            found.census.audited =
                found.census.ids.iter().map(|id| audited.contains(id).then(|| distinct(id))).collect();
            for case in &mut cases {
                (case.name, case.source) = (distinct(&case.name), distinct(&case.source));
                taken.extend([case.name.clone(), case.source.clone()]);
            }
            let named = [
                ("table", &own.table),
                ("dictionary", &own.dictionary),
                ("texts", &own.texts),
                ("answers", &own.answers),
                ("template", &own.template),
            ];
            for (key, path) in named
                .into_iter()
                .filter_map(|(key, path)| Some((key, path.as_ref()?)))
                .chain(own.shown.values().map(|path| ("shown", path)))
            {
                found.files.push(InputFile::hash(key, Path::new(path))?);
            }
            all.files.extend(found.files);
            all.notes.extend(found.notes);
            for text in found.warnings.into_iter().chain(found.selections.clone()) {
                all.warnings.extend((!all.warnings.contains(&text)).then_some(text));
            }
            all.selections.extend(found.selections);
            all.no_verdict = all.no_verdict.or(found.no_verdict);
            all.makers.push(ReadMaker {
                plan: own.clone(),
                decisions,
                cases: cases.into(),
                advises: found.advises,
                census: found.census,
                seed,
            });
        }
        Ok(all)
    }
}
