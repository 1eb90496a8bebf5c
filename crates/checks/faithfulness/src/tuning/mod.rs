//! Tunes a narrator by DPO, after Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026). Training
//! users give the pairs, validation users pick among random trials, and test users give the table.
//! The judge that gave the reward does neither of the last two.

mod orders;
mod pairs;
mod serving;
mod verdict;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use serde_json::json;
use whyso_core::{Error, Narrator, Progress, Result, Seed};
use whyso_http::{LlmSettings, ModelForm};
use whyso_judges::draw_trial;
use whyso_models::{Staging, Trainer, locate, read_json, setting_within, write_json};
use whyso_project::{Guard, is_empty_or_missing};

use self::{
    orders::TuningTrial,
    pairs::{Grader, Narratives, write_pairs},
    serving::Host,
};
pub use self::{
    orders::{NarratorTuning, PairSource, Tuning, TuningView},
    pairs::{export_pairs, tunable},
};

const TUNING: &str = "tuning.json";
/// What a reply that can't be scored is worth in the pick, or a trial could win by saying little.
const LEAST_REWARD: f64 = -1.0;

/// The narrators that have been tuned into this folder.
pub fn tunings(folder: &Path) -> Vec<TuningView> {
    let view = |folder: PathBuf| Some(TuningView { tuning: read_json(&folder.join(TUNING)).ok()?, folder });
    whyso_project::paths::folders_in(folder).into_iter().filter_map(view).collect()
}

pub fn tune_narrator(order: &NarratorTuning, job: &dyn Progress) -> Result<(PathBuf, Tuning)> {
    let minutes = setting_within("minutes", order.minutes, 60.0, 0.0..=100_000.0)?;
    let most_trials = setting_within("trials", order.trials, 20, 1..=1000)?;
    let (epochs, rank) =
        (setting_within("epochs", order.epochs, 2, 1..=100)?, setting_within("rank", order.rank, 8, 1..=256)?);
    let given =
        |name, value: Option<f64>, range| value.map(|value| setting_within(name, None, value, range)).transpose();
    let (fixed_rate, fixed_beta) = (given("rate", order.rate, 1e-8..=1e-2)?, given("beta", order.beta, 1e-4..=10.0)?);
    // With nothing left to draw, every trial would be the same.
    let most_trials = if fixed_rate.and(fixed_beta).is_some() { 1 } else { most_trials };
    let imitation = setting_within("imitation", order.imitation, 0.0, 0.0..=100.0)?;
    if !is_empty_or_missing(&order.folder) {
        let message = format!("{} already holds other files.", order.folder.display());
        return Err(Error::usage(message, "Name a new folder for the tuned narrator."));
    }
    Guard::of_any(Some(&order.source.project))?.allow(&order.folder)?;
    let narratives = Narratives::read(&order.source, job)?;
    job.step("Loading the judge", 0, 0)?;
    let (picker, rewarder) = (narratives.grader(&order.judge)?, &narratives.rewarder);
    if picker.standing.identity == rewarder.standing.identity {
        let message =
            format!("The judge {} gives the reward, so it cannot also say whether tuning helped.", picker.label);
        return Err(Error::usage(message, "Name another judge, best one trained on people's labels."));
    }
    let base = locate(&order.base, ModelForm::Safetensors, job)?;
    let trainer = Trainer::ready(order.python.as_deref(), job)?;
    let mut staging = Staging::beside(&order.folder)?;
    let mut host = Host::new(narratives.settings(), &trainer, &base, staging.work("serving"));
    let pairs = narratives.pairs()?;
    write_pairs(&pairs, &staging.result().join("pairs.jsonl"))?;
    let untuned_reward = validate(&narratives, None, &picker, "Grading the untuned narrator", job)?;

    let (seed, start) = (Seed::new(narratives.plan.seed).child("trials"), Instant::now());
    let mut trials = Vec::<TuningTrial>::new();
    let has_time = |done: usize| start.elapsed().as_secs_f64() * (done + 1) as f64 / done as f64 <= 60.0 * minutes;
    while trials.is_empty() || (trials.len() < most_trials && has_time(trials.len())) {
        let number = trials.len() + 1;
        let ((rate, beta), work) = (draw_trial(seed.child(number.to_string())), staging.work(&number.to_string()));
        let (rate, beta) = (fixed_rate.unwrap_or(rate), fixed_beta.unwrap_or(beta));
        let trial = json!({
            "base": base.to_string_lossy(), "seed": seed.number() >> 33, "epochs": epochs, "rate": rate, "beta": beta,
            "name": order.base, "imitation": imitation, "rank": rank, "batch": (pairs.len() / 64).clamp(1, 8),
            "pairs": pairs,
        });
        let result = trainer.run("narrator", &trial, &work, &format!("Trial {number} · "), job)?;
        staging.keep_on_failure(true);
        let serving = host.serve(&work.join("adapter"), number, job)?;
        let reward = validate(&narratives, Some(&serving.tuned), &picker, &format!("Trial {number} · Grading"), job)?;
        job.note(&format!(
            "Trial {number}, at rate {rate:.1e} and β {beta:.3}, has a validation reward of {reward:.2}; untuned, {untuned_reward:.2}."
        ));
        trials.push(TuningTrial { rate, beta, loss: result["loss"].as_f64().unwrap_or_default(), reward });
    }
    let best = (0..trials.len()).rev().max_by(|&a, &b| trials[a].reward.total_cmp(&trials[b].reward));
    let picked = best.expect("the first trial is always made");
    let adapter = staging.work(&(picked + 1).to_string()).join("adapter");
    let serving = host.serve(&adapter, picked + 1, job)?;

    let users = &narratives.users;
    let users = [("training", &users.training), ("validation", &users.validation), ("test", &users.test)];
    let tuning = Tuning {
        table: verdict::table(&narratives, &serving, &order.judge, &staging.result().join("audit"), job)?,
        notes: verdict::notes(&picker, rewarder, trials[picked].reward > untuned_reward, host.refusal()),
        narrator: narratives.narrator.clone(),
        base: order.base.clone(),
        model: serving.is_by_ollama().then(|| serving.tuned.model.clone()),
        reward_judge: rewarder.label.clone(),
        judge: picker.label.clone(),
        pairs: pairs.len(),
        users: users.into_iter().map(|(part, users)| (part.into(), users.clone())).collect(),
        epochs,
        rank,
        imitation,
        untuned_reward,
        trials,
        picked,
    };
    drop(serving);
    staging.adopt(&adapter, "adapter")?;
    write_json(&staging.result().join(TUNING), &tuning)?;
    let folder = staging.install()?;
    tuning.model.iter().for_each(|model| host.keep(model));
    Ok((folder, tuning))
}

/// The mean reward on validation users of a served model, or of what the untuned one wrote in the audit.
fn validate(
    narratives: &Narratives<'_>,
    served: Option<&LlmSettings>,
    picker: &Grader,
    stage: &str,
    job: &dyn Progress,
) -> Result<f64> {
    let narrator = served.map(|settings| narratives.narrator_with(settings.clone()));
    let (narrator, users, mut total) = (narrator.transpose()?, &narratives.users.validation, 0.0);
    for (user, done) in users.iter().zip(0..) {
        job.step(stage, done, users.len() as u64)?;
        let occasion = &narratives.occasions[user];
        let text = match &narrator {
            Some(narrator) => narrator.narrate(std::slice::from_ref(&occasion.brief))?.remove(0).text.value().cloned(),
            None => occasion.texts.get(&narratives.narrator).cloned(),
        };
        total += text.map(|text| picker.reward(&text, &occasion.brief)).transpose()?.flatten().unwrap_or(LEAST_REWARD);
    }
    Ok(total / users.len() as f64)
}
