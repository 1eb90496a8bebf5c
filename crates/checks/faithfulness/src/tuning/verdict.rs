//! Whether tuning helped: an ordinary audit of the test users, with the narrator before and after.

use std::path::Path;

use whyso_audit::{Results, audit};
use whyso_core::{
    Error, Experiment, Progress, Result, Seed, Series, Summary, Unit,
    words::{count, estimate},
};
use whyso_faithfulness::{Faithfulness, Settings};
use whyso_models::trained_judge;
use whyso_project::{CheckPlans, Plan, Store, Users, paths};
use whyso_stats::{Sampling, difference};

use super::{
    orders::{Tuning, TuningRow},
    pairs::{Grader, Narratives},
    serving::Serving,
};
use crate::plan::{FaithfulnessPlan, settings};

const METRICS: [&str; 4] = ["correctness", "informativeness", "informativeness_gain", "linguistic_quality"];

/// Runs the audit as a project in `folder`, where its cases can be read.
pub(crate) fn table(
    narratives: &Narratives<'_>,
    serving: &Serving,
    judge: &str,
    folder: &Path,
    job: &dyn Progress,
) -> Result<Vec<TuningRow>> {
    let Plan { seed, mut recommender, mut llm, limits, .. } = narratives.plan.clone();
    let untuned = &format!("{}{}", narratives.narrator, if serving.is_by_ollama() { "" } else { "-untuned" });
    let tuned = format!("{}-tuned", narratives.narrator);
    let judge = match trained_judge(&narratives.plan, judge)? {
        Some(_) => paths::absolute(Path::new(judge)).to_string_lossy().into_owned(),
        None => judge.into(),
    };
    llm.extend([(untuned.clone(), serving.untuned.clone()), (tuned.clone(), serving.tuned.clone())]);
    recommender.iter_mut().for_each(|table| table.users = Some(Users::Ids(narratives.users.test.clone())));
    let checks = CheckPlans::of(FaithfulnessPlan(Settings {
        narrators: vec![untuned.clone(), tuned.clone()],
        judge,
        other_judges: Vec::new(),
        fidelity: false,
        ..settings(&narratives.plan)?.clone()
    }));
    audit(folder, &Plan { seed, recommender, llm, limits, checks, ..Plan::default() }, job)?;

    let store = Store::open(folder)?;
    let run = store.run()?;
    let results = Results::load(&store, &run, run.part(Faithfulness::NAME)?)?;
    let sampling = Sampling::of(&results.observations, Seed::new(seed).child("tuning"));
    let mut rows = Vec::new();
    for row in results.rows("correctness", &[]).iter().filter(|row| row.series.subject == *untuned) {
        for metric in METRICS {
            let before = row.series.of(metric);
            let after = Series { subject: tuned.clone(), ..before.clone() }.with("narrator", &tuned);
            let side = |series: &Series| {
                let found = results.finding(series).zip(results.observations.get(series));
                found.ok_or_else(|| Error::internal(format!("the audit has no {metric}")))
            };
            let ((untuned, old), (tuned, new)) = (side(&before)?, side(&after)?);
            rows.push(TuningRow {
                method: before.facet("method").unwrap_or_default().into(),
                metric: metric.into(),
                label: results.kind.metric(metric)?.label.into(),
                untuned: untuned.clone(),
                tuned: tuned.clone(),
                change: sampling.mean(&difference(new, old)),
            });
        }
    }
    Ok(rows)
}

pub(crate) fn notes(picker: &Grader, rewarder: &Grader, beat_untuned: bool, unserved: Option<&Error>) -> Vec<String> {
    let mut notes = vec![picker.standing.sentence(&picker.label)];
    if !beat_untuned {
        notes.push(
            "No trial beat the untuned narrator on validation users. The best of them is kept all the same.".into(),
        );
    }
    if picker.learned_from_rules && (rewarder.label == "rules" || rewarder.learned_from_rules) {
        notes.push(format!(
            "The judge {} learned partly from examples labelled by rule, so it is not wholly independent of the one that gave the reward.",
            picker.label
        ));
    }
    let without_quality = [rewarder, picker].into_iter().filter(|grader| !grader.with_quality);
    notes.extend(
        without_quality
            .map(|grader| format!("{} does not grade readability, so its rewards leave that out.", grader.label)),
    );
    notes.extend(
        unserved
            .map(|why| format!("{} So the trainer ran the model for these figures, untuned and tuned.", why.message)),
    );
    notes
}

impl Tuning {
    /// For a terminal.
    pub fn to_text(&self) -> String {
        let line = |cells: [&str; 4]| format!("  {:<22}{:<34}{:<34}{}", cells[0], cells[1], cells[2], cells[3]);
        let cell = |summary: &Summary| match summary.estimate {
            Some(_) => format!("{}, n = {}", estimate(summary, Unit::Score), summary.scored),
            None => "unscored".into(),
        };
        let mut lines = vec![format!(
            "Tuned on {} pairs rewarded by {}. Trial {} of {} was picked by {}, which also graded {} test users.",
            count(self.pairs),
            self.reward_judge,
            self.picked + 1,
            self.trials.len(),
            self.judge,
            count(self.users.get("test").map_or(0, Vec::len))
        )];
        for rows in self.table.chunk_by(|a, b| a.method == b.method) {
            lines.extend([String::new(), line([&rows[0].method, "Untuned", "Tuned", "Change, in pairs"])]);
            lines.extend(
                rows.iter().map(|row| line([&row.label, &cell(&row.untuned), &cell(&row.tuned), &cell(&row.change)])),
            );
        }
        lines.push(String::new());
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.model.iter().map(|model| {
            format!("Ollama now serves it. To use it, set `model = \"{model}\"` in [llm.{}].", self.narrator)
        }));
        lines.push(format!(
            "PEFT and vLLM read the folder `adapter`: vllm serve {} --enable-lora --max-lora-rank {} --lora-modules tuned=adapter",
            self.base,
            [8, 16, 32, 64, 128].into_iter().find(|&most| self.rank <= most).unwrap_or(256)
        ));
        lines.join("\n")
    }
}
