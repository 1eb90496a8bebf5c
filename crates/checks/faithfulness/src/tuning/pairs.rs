//! Preference pairs from a project's narratives: for each user, the best and the worst sentence
//! written from one removal set.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use whyso_audit::Context;
use whyso_core::{
    Brief, CallLog, Catalogue, Error, Experiment, Item, Judge, Narrator, Progress, Result, Seed,
    words::{count, suggest},
};
use whyso_faithfulness::{Faithfulness, NarrativeRow};
use whyso_http::{LlmSettings, NarrateFrom};
use whyso_judges::{Preference, Task, UserSplit, reward};
use whyso_models::{Clients, MemoryCallLog, Standing, judge_label, setting_within, standing_of, trained_judge};
use whyso_narrators::LlmNarrator;
use whyso_project::{Guard, Plan, Store, paths};

use super::orders::PairSource;
use crate::plan::settings;

const FEWEST_USERS: usize = 10;
/// Samples must differ to make a pair, whatever temperature the plan narrates at.
const SAMPLING_TEMPERATURE: f64 = 1.0;

/// The language models among a plan's narrators that write from removal sets.
pub fn tunable(plan: &Plan) -> Vec<String> {
    let from_causes = |name: &&String| plan.llm.get(*name).is_some_and(|llm| llm.narrate_from == NarrateFrom::Causes);
    settings(plan).into_iter().flat_map(|settings| &settings.narrators).filter(from_causes).cloned().collect()
}

/// One of a user's removal sets, with all that was written from it.
pub(crate) struct Occasion {
    pub brief: Brief<'static>,
    pub texts: BTreeMap<String, String>,
}

/// A judge in the role of giving rewards.
pub(crate) struct Grader {
    judge: Arc<dyn Judge>,
    pub label: String,
    pub standing: Standing,
    pub with_quality: bool,
    pub learned_from_rules: bool,
}

impl Grader {
    pub fn reward(&self, text: &str, brief: &Brief<'_>) -> Result<Option<f64>> {
        Ok(reward(self.judge.as_ref(), text, [&brief.causes, &brief.others], self.with_quality)?.value().copied())
    }
}

/// A finished run's narratives. The project is only read.
pub(crate) struct Narratives<'a> {
    pub plan: Plan,
    pub narrator: String,
    pub users: UserSplit,
    pub occasions: BTreeMap<String, Occasion>,
    pub rewarder: Grader,
    samples: usize,
    stage: Stage<'a>,
}

/// What narrators and judges are made from.
struct Stage<'a> {
    project: &'a Path,
    catalogue: Arc<Catalogue>,
    calls: Arc<dyn CallLog>,
    job: &'a dyn Progress,
}

impl Stage<'_> {
    fn clients(&self, plan: &Plan) -> Result<Clients> {
        Clients::of(plan, self.catalogue.clone(), self.calls.clone(), self.job.cancel_flag())
    }

    fn grader(&self, plan: &Plan, name: &str) -> Result<Grader> {
        let (trained, clients) = (trained_judge(plan, name)?, self.clients(plan)?);
        let lacks = |task| trained.as_ref().is_some_and(|trained| trained.card(task).is_none());
        if lacks(Task::Match) {
            let message = format!("The judge {} was not trained on fit, which the reward needs.", judge_label(name));
            return Err(Error::unsupported(message, "Train it for the task match too."));
        }
        let mut standing = standing_of(&clients, name, trained.as_ref());
        standing.add_kept(&Store::open(self.project)?)?;
        Ok(Grader {
            judge: clients.judge(name)?,
            label: judge_label(name),
            standing,
            with_quality: !lacks(Task::Readability),
            learned_from_rules: trained.iter().flat_map(|trained| trained.cards()).any(|card| card.rule_pairs > 0),
        })
    }
}

impl<'a> Narratives<'a> {
    pub fn read(source: &'a PairSource, job: &'a dyn Progress) -> Result<Self> {
        let samples = setting_within("samples", source.samples, 2, 0..=32)?;
        let store = Store::open(&source.project)?;
        let run = store.run()?;
        let (part, narrator) = (run.part(Faithfulness::NAME)?, chosen_narrator(&run.plan, source.narrator.as_deref())?);
        if !part.finished {
            return Err(Error::usage("The project's audit is not finished.", "Resume it first."));
        }
        let catalogue = store.context::<Context>(part)?.catalogue;
        let columns: HashMap<&str, Item> = catalogue.entries.iter().map(|entry| entry.id.as_str()).zip(0..).collect();
        let items = |ids: &[String]| ids.iter().filter_map(|id| columns.get(id.as_str()).copied()).collect();
        let seed = Seed::new(run.plan.seed).child("tuning");

        // Each of a user's sets draws a number, and the least is taken.
        let mut drawn = BTreeMap::<String, (u64, Occasion)>::new();
        store.each_record(part, NarrativeRow::TABLE, |position, row: NarrativeRow| {
            let Some(method) = row.method.filter(|_| !row.causes.is_empty()) else { return Ok(()) };
            let seed = seed.child(&row.user).child(position.to_le_bytes()).child(method.name());
            if drawn.get(&row.user).is_none_or(|(least, _)| seed.number() < *least) {
                let (causes, others, repeat) = (items(&row.causes), items(&row.others), "tuning".into());
                let brief =
                    Brief { user: "", target: 0, history: &[], causes, others, blanked: Vec::new(), repeat, seed };
                drawn.insert(row.user.clone(), (seed.number(), Occasion { brief, texts: BTreeMap::new() }));
            }
            if let Some((_, occasion)) = drawn.get_mut(&row.user).filter(|(least, _)| *least == seed.number()) {
                occasion.texts.extend(row.text.map(|text| (row.narrator, text)));
            }
            Ok(())
        })?;
        if drawn.len() < FEWEST_USERS {
            let message = format!("Only {} users have a removal set, too few to train, pick and test on.", drawn.len());
            return Err(Error::usage(message, format!("Audit {FEWEST_USERS} at the least, and better hundreds.")));
        }
        let calls = Arc::new(MemoryCallLog::over(store));
        let stage = Stage { project: &source.project, catalogue: Arc::new(catalogue), calls, job };
        let planned = &settings(&run.plan)?.judge;
        Ok(Self {
            rewarder: stage.grader(&run.plan, source.reward_judge.as_deref().unwrap_or(planned))?,
            users: UserSplit::new(drawn.keys().cloned().collect(), seed.child("users")),
            occasions: drawn.into_iter().map(|(user, (_, occasion))| (user, occasion)).collect(),
            plan: run.plan,
            narrator,
            samples,
            stage,
        })
    }

    pub fn settings(&self) -> &LlmSettings {
        &self.plan.llm[&self.narrator]
    }

    pub fn grader(&self, name: &str) -> Result<Grader> {
        self.stage.grader(&self.plan, name)
    }

    /// The narrator, under other settings.
    pub fn narrator_with(&self, settings: LlmSettings) -> Result<Arc<LlmNarrator>> {
        let mut plan = self.plan.clone();
        plan.llm.insert(self.narrator.clone(), settings);
        let clients = self.stage.clients(&plan)?;
        clients.llm(&self.narrator).map(|(narrator, _)| narrator.clone()).ok_or_else(|| Error::internal("no narrator"))
    }

    /// One for each training user whose sentences do not tie.
    pub fn pairs(&self) -> Result<Vec<Preference>> {
        let (users, job, mut pairs) = (&self.users.training, self.stage.job, Vec::new());
        let sampler =
            self.narrator_with(LlmSettings { temperature: SAMPLING_TEMPERATURE, ..self.settings().clone() })?;
        for (user, done) in users.iter().zip(0..) {
            job.step("Making preference pairs", done, users.len() as u64)?;
            let Occasion { brief, texts } = &self.occasions[user];
            let Some(prompt) = sampler.prompt(brief).value().cloned() else { continue };
            let draws: Vec<_> =
                (0..self.samples).map(|at| Brief { repeat: format!("sample {at}"), ..brief.clone() }).collect();
            let sampled = sampler.narrate(&draws)?.into_iter().filter_map(|narration| narration.text.value().cloned());
            let mut rewarded = Vec::new();
            for text in texts.values().cloned().chain(sampled).collect::<BTreeSet<_>>() {
                rewarded.extend(self.rewarder.reward(&text, brief)?.map(|reward| (text, reward)));
            }
            pairs.extend(Preference::among(prompt.messages, &rewarded));
        }
        if pairs.is_empty() {
            return Err(Error::unsupported(
                format!("No user has two sentences that the judge {} rewards differently.", self.rewarder.label),
                "Draw more samples, add a narrator to the audit, or choose a judge that abstains less.",
            ));
        }
        job.note(&format!(
            "{} of the {} training users gave a pair, which takes two scored sentences that do not tie.",
            count(pairs.len()),
            count(users.len())
        ));
        Ok(pairs)
    }
}

fn chosen_narrator(plan: &Plan, named: Option<&str>) -> Result<String> {
    let names = tunable(plan);
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let (message, hint) = match (named, &names[..]) {
        (Some(name), _) if names.contains(&name) => return Ok(name.into()),
        (None, &[only]) => return Ok(only.into()),
        (_, []) => (
            "No language model wrote from removal sets in this project's latest run.".into(),
            "Add a language model to the plan's narrators, and run it.".into(),
        ),
        (Some(name), _) => (format!("\"{name}\" is not a narrator that can be tuned."), suggest(name, &names)),
        (None, _) => ("Several narrators can be tuned.".into(), format!("Name one of {}.", names.join(", "))),
    };
    Err(Error::usage(message, hint))
}

pub(crate) fn write_pairs(pairs: &[Preference], path: &Path) -> Result<()> {
    let lines = pairs.iter().map(|pair| Ok(serde_json::to_string(pair).map_err(Error::internal)? + "\n"));
    paths::write_bytes(path, lines.collect::<Result<String>>()?.as_bytes())
}

pub fn export_pairs(source: &PairSource, path: &Path, job: &dyn Progress) -> Result<PathBuf> {
    Guard::of(&Store::open(&source.project)?)?.allow(path)?;
    if path.is_dir() {
        let message = format!("The pairs cannot take the place of {}.", path.display());
        return Err(Error::usage(message, "Name a file, such as pairs.jsonl."));
    }
    write_pairs(&Narratives::read(source, job)?.pairs()?, path)?;
    Ok(paths::absolute(path))
}
