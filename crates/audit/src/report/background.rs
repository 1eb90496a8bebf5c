//! What the findings rest on, and what they can't show.

use whyso_core::{
    Outcome, Result, Verdict,
    words::{capital, count},
};
use whyso_project::{CheckPlan, InputFile, Model};
use whyso_report::{Block, ListRow, Section};

use super::Report;
use crate::{check::Results, opening::stand_ins};

/// The most reasons for going unscored that are listed for one check.
const REASONS: usize = 6;

const LIMITS: [&str; 4] = [
    "A verdict sets one measured figure against a limit that the plan's author chose. It is no legal opinion.",
    "The findings hold for these data, models and prompts. Intervals allow for the chance of sampling, and not for data that are unlike the product's real use.",
    "An estimate is of the scored cases. Beside it stands what it could be with the unscored ones, and a verdict takes them at their worst.",
    "Dates and names are as the computer and its user gave them. Fingerprints show a change only to someone who kept them apart from the project, as this report does.",
];

impl Report<'_> {
    pub(super) fn hashes(&self) -> Result<Vec<Section>> {
        let (plan, inputs) = (&self.run.plan, &self.run.inputs);
        let distinct = inputs.iter().enumerate().filter(|(at, file)| {
            file.key != InputFile::OTHER || !inputs[..*at].iter().any(|earlier| earlier.is_copy_of(file))
        });
        let files = distinct
            .map(|(_, file)| ListRow::of([file.name.clone(), file.key.replace(['_', '.'], " "), file.sha256.clone()]));
        let cached = self.store.cached()?.into_values();
        let trained = cached.map(|thing| ListRow::of([short(&thing.name), "made here".into(), thing.sha256]));
        let calibrations =
            Some(whyso_models::calibrations_revision(self.store.folder())).filter(|hash| !hash.is_empty());
        let calibrations =
            calibrations.map(|hash| ListRow::of(["calibrations".into(), "judges' agreement".into(), hash]));
        let rows = files.chain(trained).chain(calibrations).collect();
        let mut blocks = vec![Block::list(&["File", "Role", "SHA-256"], rows)];

        let recommender = plan.recommender.iter().filter(|table| matches!(table.named_model(), Model::Url(_)));
        let servers: Vec<ListRow> = (recommender.map(|table| ["recommender".into(), table.model.clone()]))
            .chain(plan.model_urls().into_iter().map(|url| ["classifier".into(), url.into()]))
            .chain(
                plan.llm.iter().map(|(name, server)| [name.clone(), format!("{} at {}", server.model, server.host())]),
            )
            .chain(plan.narrator.iter().filter_map(|(name, narrator)| Some([name.clone(), narrator.url.clone()?])))
            .chain(plan.responder.iter().filter_map(|(name, responder)| Some([name.clone(), responder.url.clone()?])))
            .map(ListRow::of)
            .collect();
        if !servers.is_empty() {
            blocks.push(Block::note(
                Verdict::Neutral,
                "A recommender or classifier behind a server is known by its answers to fixed probes, and any other server by the model that its replies name. Each may have changed since.",
            ));
            blocks.push(Block::list(&["Name", "Server"], servers));
        }
        let on_hub: Vec<String> = plan.checks.tables().flat_map(CheckPlan::unhashed_models).collect();
        if !on_hub.is_empty() {
            let text = format!(
                "A model that is named on the hub has no hash, so Whyso can't tell whether its weights have changed: {}.",
                on_hub.join(", ")
            );
            blocks.push(Block::note(Verdict::Neutral, text));
        }
        let row = |of: String, cases: String, fingerprint: Option<String>| {
            ListRow::of([of, cases, fingerprint.unwrap_or("Not finished".into())])
        };
        let run = format!("Run {}, with all its results", self.mark.number);
        let mut seals = vec![row(run, String::new(), self.store.run_fingerprint(&self.run)?)];
        for results in &self.checks {
            let seal = self.store.seal(&results.part)?.map(|seal| seal.fingerprint());
            seals.push(row(results.kind.title.into(), count(results.cases.len()), seal));
        }
        for study in &self.studies {
            let answers = self.store.answers_fingerprint(study)?;
            seals.push(row(format!("Answers in the study {}", study.name), String::new(), Some(answers)));
        }
        let lead = "Verifying the project with one of these shows whether what it stands for has changed since.";
        Ok(vec![
            Section::new("Data and models", "", blocks),
            Section::new(
                "Fingerprints of the results",
                lead,
                vec![Block::list(&["Of", "Cases", "Fingerprint"], seals)],
            ),
        ])
    }

    pub(super) fn cautions(&self) -> Vec<Section> {
        let judges = self.checks.iter().flat_map(|results| &results.context.judges);
        let mut agreement: Vec<Block> = judges.map(|(judge, standing)| standing.note(judge)).collect();
        if agreement.is_empty() {
            agreement.push(Block::note(Verdict::Neutral, "No judge in this run was set against people's labels here."));
        }
        if self.studies.iter().any(|study| !study.simulated) {
            agreement
                .push(Block::note(Verdict::Neutral, "What a study's raters found of a judge stands with that study."));
        }
        let unscored: Vec<ListRow> = self.checks.iter().flat_map(unscored).collect();
        let unscored = match unscored.is_empty() {
            true => Block::note(Verdict::Passed, "Every case was scored."),
            false => Block::list(&["Check", "Reason", "Cases"], unscored),
        };
        let stand_ins = stand_ins(&self.run.plan).map(|text| Block::note(Verdict::Warning, text)).into_iter();
        vec![
            Section::new("How a criterion is judged", Results::RULE, Vec::new()),
            Section::new("Judges' agreement with people", "", agreement),
            Section::new(
                "Unscored cases",
                "A case counts here if the reason kept any one of its figures from being scored.",
                vec![unscored],
            ),
            Section::new(
                "Limits",
                "",
                stand_ins.chain(LIMITS.map(|text| Block::note(Verdict::Neutral, text))).collect(),
            ),
        ]
    }
}

/// A name on the cache, without the digests of its settings.
fn short(name: &str) -> String {
    name.split_whitespace().filter(|word| word.len() <= 32).collect::<Vec<_>>().join(" ")
}

/// The commonest reasons, each with the number of cases that it touched.
pub fn unscored(results: &Results) -> Vec<ListRow> {
    let mut reasons = std::collections::BTreeMap::<&str, std::collections::HashSet<u32>>::new();
    let all = results.observations.series.iter().filter(|(series, _)| results.finding(series).is_some());
    for (case, value) in all.flat_map(|(_, sample)| sample) {
        if let Outcome::Unscored(reason) = value {
            reasons.entry(reason).or_default().insert(*case);
        }
    }
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_by_key(|(_, cases)| std::cmp::Reverse(cases.len()));
    let rest = reasons.split_off(reasons.len().min(REASONS));
    let others: std::collections::HashSet<u32> = rest.iter().flat_map(|(_, cases)| cases).copied().collect();
    let others = (!rest.is_empty()).then(|| (format!("{} other reasons", count(rest.len())), others.len()));
    let rows = reasons.iter().map(|(reason, cases)| (capital(reason), cases.len())).chain(others);
    let all = count(results.cases.len());
    rows.map(|(reason, cases)| ListRow::of([results.kind.title.into(), reason, format!("{} of {all}", count(cases))]))
        .collect()
}
