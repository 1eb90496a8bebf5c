//! From a file of labels to a judge's folder, with a card that says how well it does.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whyso_core::{Error, Progress, Result, Seed};
use whyso_http::ModelForm;
use whyso_judges::{Calibration, ClassifierJudge, Head, Labels, Part, Task, TrainingSet};
use whyso_models::{
    CARD, CARD_FORMAT, HEAD, JudgeCard, Learner, MODEL, Staging, Trainer, embed, films, locate, open_model,
    sentence_hash, setting_within, text_of, write_json,
};
use whyso_project::{Guard, Plan, Store, is_empty_or_missing, paths};
use whyso_text::{Classifier, Encoder, model_files};

use crate::label_file;

/// What is left unset takes the default that docs/training.md gives.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct JudgeTraining {
    pub labels: PathBuf,
    pub read: whyso_tables::ReadOptions,
    pub task: Task,
    /// The judge's folder. The other task's model in it is left alone.
    pub folder: PathBuf,
    pub learner: Learner,
    /// A model's name on the hub, or its folder.
    pub base: Option<String>,
    pub rule_pairs: Option<usize>,
    pub epochs: Option<usize>,
    pub rate: Option<f64>,
    pub batch: Option<usize>,
    pub seed: Option<u32>,
    /// One that has the trainer's packages already.
    pub python: Option<PathBuf>,
}

const BASE: &str = "answerdotai/ModernBERT-base";
const FROZEN_BASE: &str = "Xenova/all-MiniLM-L6-v2";
const README: &str = "README.md";
const MAX_TOKENS: usize = 256;
const GREATEST_LOGIT_GAP: f64 = 1e-3;

pub fn train_judge(order: &JudgeTraining, progress: &dyn Progress) -> Result<(PathBuf, JudgeCard)> {
    let (task, learner, seed) = (order.task, order.learner, Seed::new(order.seed.unwrap_or(0).into()));
    let folder = paths::absolute(&order.folder);
    let destination = folder.join(task.name());
    require_replaceable(&folder, &destination)?;
    let labels = label_file::read(&order.labels, &order.read, task, &Plan::default(), progress)?;
    let labels_sha256 = paths::sha256(&order.labels)?;
    let usual = if task == Task::Match { 6000 } else { 2400 };
    let rule_pairs = setting_within("rule-pairs", order.rule_pairs, usual, 0..=200_000)?;
    let training_set = TrainingSet::new(&labels, films()?.into(), rule_pairs, seed)?;
    let base = match learner {
        Learner::FineTuned => Some(order.base.as_deref().unwrap_or(BASE)),
        Learner::Frozen => Some(order.base.as_deref().unwrap_or(FROZEN_BASE)),
        Learner::TfIdf if order.base.is_some() => {
            let hint = "Leave the base model out, or choose the head on a frozen encoder.";
            return Err(Error::usage("A head on TF-IDF reads words, and takes no base model.", hint));
        }
        Learner::TfIdf => None,
    };

    if base.is_some() {
        // Training takes long, and its model can't be checked without this.
        whyso_onnx::Runtime::load()?;
    }

    let mut staging = Staging::beside(&destination)?;
    let work = staging.work("job");
    let model = work.join(MODEL);
    let (training, logit_gap) = match base {
        Some(base) if learner == Learner::FineTuned => {
            let (training, logits) = fine_tune(order, base, &training_set, &work, progress)?;
            staging.keep_on_failure(true);
            progress.step("Checking the export", 0, 0)?;
            let gap = logit_gap(&model, &training_set, &logits)?;
            if gap.is_nan() || gap > GREATEST_LOGIT_GAP {
                staging.keep_on_failure(false);
                let message = format!("The exported model's logits differ from torch's by up to {gap:.4}.");
                return Err(Error::bad_model(message, "Choose a base that exports to ONNX faithfully."));
            }
            (training, Some(gap))
        }
        base => (fit_head(base, &training_set, &model, progress)?, None),
    };
    let seen: BTreeSet<String> =
        labels.rows.iter().filter(|row| row.part() != Part::HeldOut).map(|row| sentence_hash(&row.text)).collect();
    let card = JudgeCard {
        format: CARD_FORMAT,
        learner,
        base: base.map(|base| if Path::new(base).is_dir() { paths::file_name(Path::new(base)) } else { base.into() }),
        labels_sha256,
        training_rows: training_set.train.len(),
        validation_rows: training_set.validation.len(),
        rule_pairs: training_set.made.len(),
        attributes: labels.catalogue.attributes.clone(),
        training,
        logit_gap,
        held_out: held_out(order, &labels, &model, progress)?,
        seen: seen.into_iter().collect(),
        model_sha256: paths::sha256(&model)?,
    };
    staging.keep_on_failure(false);
    staging.adopt(&model, MODEL)?;
    write_json(&staging.result().join(CARD), &card)?;
    paths::write_bytes(&staging.result().join(README), card.to_text().as_bytes())?;
    staging.install()?;
    Ok((folder, card))
}

/// Training replaces `destination` whole, so that may hold only an earlier judge, and none that the
/// project around it has been run with.
fn require_replaceable(folder: &Path, destination: &Path) -> Result<()> {
    if folder.is_file() {
        return Err(Error::usage(format!("{} is a file.", folder.display()), "Name a folder for the judge."));
    }
    let is_a_judges = |entry: fs::DirEntry| [CARD, MODEL, README].iter().any(|name| entry.file_name() == *name);
    let is_judge = destination.join(CARD).is_file()
        && fs::read_dir(destination).is_ok_and(|entries| entries.flatten().all(is_a_judges));
    if !is_judge && !is_empty_or_missing(destination) {
        let message = format!("{} already holds something other than a judge.", destination.display());
        return Err(Error::usage(message, "Name another folder."));
    }
    let project = folder.ancestors().take(3).find(|folder| Store::exists(folder)).filter(|_| is_judge);
    Guard::default().allow(folder)?;
    Guard::of_any(project)?.on_record().allow(destination)
}

/// What to put on the card, and torch's logits for the validation rows.
fn fine_tune(
    order: &JudgeTraining,
    base: &str,
    training_set: &TrainingSet,
    work: &Path,
    progress: &dyn Progress,
) -> Result<(Value, Vec<Vec<f64>>)> {
    // People's labels alone get the paper's settings. Thousands of rows bear a higher rate.
    let (rate, batch) = if training_set.made.is_empty() { (2e-5, 8) } else { (5e-5, 16) };
    let mut training = json!({
        "seed": order.seed.unwrap_or(0),
        "epochs": setting_within("epochs", order.epochs, 5, 1..=100)?,
        "rate": setting_within("rate", order.rate, rate, 1e-8..=1e-2)?,
        "batch": setting_within("batch", order.batch, batch, 1..=1024)?,
        "max_tokens": MAX_TOKENS,
    });
    let mut job = training.clone();
    job["base"] = locate(base, ModelForm::Safetensors, progress)?.to_string_lossy().into();
    (job["train"], job["made"], job["validation"]) =
        (json!(training_set.train), json!(training_set.made), json!(training_set.validation));
    let mut result = Trainer::ready(order.python.as_deref(), progress)?.run("judge", &job, work, "", progress)?;
    let logits = result.as_object_mut().and_then(|result| result.shift_remove("logits")).unwrap_or_default();
    training["result"] = result;
    Ok((training, serde_json::from_value(logits).map_err(Error::internal)?))
}

fn logit_gap(model: &Path, training_set: &TrainingSet, torchs: &[Vec<f64>]) -> Result<f64> {
    let texts: Vec<_> = training_set.validation.iter().map(|row| text_of(&row.question)).collect();
    let ours = Classifier::open(model)?.logits(&texts)?.values;
    let gaps = ours.iter().zip(torchs.iter().flatten()).map(|(&ours, theirs)| (f64::from(ours) - theirs).abs());
    Ok(gaps.max_by(f64::total_cmp).unwrap_or(f64::NAN))
}

/// An encoder's files are copied in, so that the judge's folder is all that it needs.
fn fit_head(encoder: Option<&str>, training_set: &TrainingSet, model: &Path, progress: &dyn Progress) -> Result<Value> {
    let _ = fs::remove_dir_all(model);
    paths::make_folder(model)?;
    let head = match encoder.map(|name| locate(name, ModelForm::Onnx, progress)).transpose()? {
        None => Head::fit(training_set, None, progress)?,
        Some(source) => {
            let encoder = Encoder::open(&source)?;
            for file in model_files(&source) {
                let copy = model.join(file.strip_prefix(&source).map_err(Error::internal)?);
                paths::make_folder(copy.parent().unwrap_or(model))?;
                fs::copy(&file, &copy).map_err(|cause| Error::writing(&copy, &cause))?;
            }
            Head::fit(training_set, Some(&|texts| embed(&encoder, texts)), progress)?
        }
    };
    write_json(&model.join(HEAD), &head)?;
    Ok(json!({ "penalty": head.penalty }))
}

/// Measured on the model as it will be run, not as it was trained.
fn held_out(order: &JudgeTraining, labels: &Labels, model: &Path, progress: &dyn Progress) -> Result<Calibration> {
    let (model, catalogue) = (open_model(model, order.learner)?, &labels.catalogue);
    let judge = match order.task {
        Task::Match => ClassifierJudge::new(catalogue.clone(), Some((model, &catalogue.attributes)), None)?,
        Task::Readability => ClassifierJudge::new(catalogue.clone(), None, Some(model))?,
    };
    let rows = Labels { rows: labels.of(Part::HeldOut).cloned().collect(), ..labels.clone() };
    let file = paths::file_name(&order.labels);
    let calibration = Calibration::of(&judge, &rows, &file, Seed::new(0).child("calibrate"), progress)?;
    // A judge travels, and the labels may not be free to go with it.
    Ok(Calibration { disagreements: Vec::new(), ..calibration })
}
