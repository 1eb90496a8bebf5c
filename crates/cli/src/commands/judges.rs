//! `whyso calibrate`, `whyso train judge` and `whyso train narrator`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use whyso_check_faithfulness::{NarratorTuning, PairSource};
use whyso_core::Result;
use whyso_engine::{Engine, JobEnd, Request};
use whyso_tables::ReadOptions;
use whyso_tuning::{JudgeTraining, calibration_findings};

use crate::{
    terminal::{show, tell},
    watch::watch,
};

const LARGE: &str = "answerdotai/ModernBERT-large";

#[derive(Clone, Copy, ValueEnum)]
enum Task {
    /// Does the sentence fit the item?
    Match,
    /// Does the sentence read well?
    Readability,
}

impl From<Task> for whyso_judges::Task {
    fn from(task: Task) -> Self {
        match task {
            Task::Match => Self::Match,
            Task::Readability => Self::Readability,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Head {
    /// On the embeddings of a frozen ONNX encoder
    Frozen,
    /// On counts of words, with nothing to download
    TfIdf,
}

#[derive(Args)]
struct LabelFile {
    /// A table of sentences with people's yes or no
    labels: PathBuf,
    /// Settle how the table is read, as in --set columns.label=verdict
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
}

impl LabelFile {
    fn with_options(self) -> Result<(PathBuf, ReadOptions)> {
        let mut options = ReadOptions::default();
        super::tables::settle(&mut options, &self.settings)?;
        Ok((self.labels, options))
    }
}

#[derive(Args)]
pub struct Calibrate {
    #[command(flatten)]
    labels: LabelFile,
    #[arg(long, value_enum)]
    task: Task,
    /// rules, a language model of the plan, or a trained judge's folder
    #[arg(long, value_name = "NAME|FOLDER")]
    judge: String,
    /// For its language models, and the words for its items
    #[arg(long, value_name = "PLAN.toml")]
    plan: Option<PathBuf>,
    /// An existing project, whose findings then show the result
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

#[derive(Args)]
pub struct TrainJudge {
    #[command(flatten)]
    labels: LabelFile,
    #[arg(long, value_enum)]
    task: Task,
    /// The judge's folder, which can hold a model for each task
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// A name on the Hugging Face hub, or a folder [default: answerdotai/ModernBERT-base]
    #[arg(long, value_name = "MODEL")]
    base: Option<String>,
    /// Start from ModernBERT-large. With --rule-pairs 0, it is trained as in the paper
    #[arg(long, conflicts_with = "base")]
    large: bool,
    /// Fit a logistic head in place of fine-tuning. It needs no Python
    #[arg(long, value_enum, conflicts_with_all = ["large", "epochs", "rate", "batch", "python"])]
    head: Option<Head>,
    /// Further training examples, labelled by the rules judge [default: 6000 for match, 2400 for readability]
    #[arg(long, value_name = "N")]
    rule_pairs: Option<usize>,
    /// [default: 5]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// [default: 2e-5, or 5e-5 with rule pairs]
    #[arg(long)]
    rate: Option<f64>,
    /// [default: 8, or 16 with rule pairs]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// A Python that has the trainer's packages [default: one set up on first use]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
}

#[derive(Args)]
pub struct TrainNarrator {
    /// A project in which a language model has narrated
    #[arg(value_name = "DIR")]
    project: PathBuf,
    /// A new folder for the adapter and its audit; with --pairs-only, a file
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The weights of the model that narrated: a name on the Hugging Face hub, or a folder
    #[arg(long, value_name = "MODEL", required_unless_present = "pairs_only")]
    base: Option<String>,
    /// Picks the best trial and grades the result; not the judge that gives the reward
    #[arg(long, value_name = "NAME|FOLDER", required_unless_present = "pairs_only")]
    judge: Option<String>,
    /// [default: the plan's judge]
    #[arg(long, value_name = "NAME|FOLDER")]
    reward_judge: Option<String>,
    /// The [llm.NAME] to tune, if there are several
    #[arg(long, value_name = "NAME")]
    narrator: Option<String>,
    /// Further sentences drawn from it for each user [default: 2]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// Only write the preference pairs, as JSON Lines in TRL's format
    #[arg(long, conflicts_with_all = ["base", "judge", "minutes", "trials", "epochs", "rank", "rate", "beta", "imitation", "python"])]
    pairs_only: bool,
    /// No further trial starts if it would end later than this [default: 60]
    #[arg(long)]
    minutes: Option<f64>,
    /// The most trials [default: 20]
    #[arg(long, value_name = "N")]
    trials: Option<usize>,
    /// [default: 2]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// LoRA's rank [default: 8]
    #[arg(long, value_name = "N")]
    rank: Option<usize>,
    /// [default: drawn for each trial, from 5e-7 to 1e-4]
    #[arg(long)]
    rate: Option<f64>,
    /// [default: drawn for each trial, from 0.005 to 0.2]
    #[arg(long)]
    beta: Option<f64>,
    /// Also learn to write the better sentence, with this weight in the loss [default: 0]
    #[arg(long, value_name = "WEIGHT")]
    imitation: Option<f64>,
    /// A Python that has the trainer's packages [default: one set up on first use]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
}

pub async fn calibrate(engine: &Engine, Calibrate { labels, task, judge, plan, project }: Calibrate) -> Result<()> {
    let (labels, read) = labels.with_options()?;
    finish(engine, Request::Calibrate { labels, read, task: task.into(), judge, plan_file: plan, project }).await
}

pub async fn train_judge(engine: &Engine, arguments: TrainJudge) -> Result<()> {
    let TrainJudge { labels, task, output, base, large, head, rule_pairs, epochs, rate, batch, seed, python } =
        arguments;
    let learner = match head {
        None => whyso_models::Learner::FineTuned,
        Some(Head::Frozen) => whyso_models::Learner::Frozen,
        Some(Head::TfIdf) => whyso_models::Learner::TfIdf,
    };
    let (task, base) = (task.into(), base.or(large.then(|| LARGE.into())));
    let (labels, read) = labels.with_options()?;
    let training = JudgeTraining {
        labels,
        read,
        task,
        folder: output,
        learner,
        base,
        rule_pairs,
        epochs,
        rate,
        batch,
        seed,
        python,
    };
    finish(engine, Request::TrainJudge { training }).await
}

pub async fn train_narrator(engine: &Engine, arguments: TrainNarrator) -> Result<()> {
    let TrainNarrator { project, output, base, judge, reward_judge, narrator, samples, .. } = arguments;
    let TrainNarrator { minutes, trials, epochs, rank, rate, beta, imitation, python, .. } = arguments;
    let source = PairSource { project, narrator, reward_judge, samples };
    let request = match base.zip(judge) {
        Some((base, judge)) => Request::TuneNarrator {
            tuning: NarratorTuning {
                source,
                base,
                judge,
                folder: output,
                minutes,
                trials,
                epochs,
                rank,
                rate,
                beta,
                imitation,
                python,
            },
        },
        None => Request::ExportPairs { source, path: output },
    };
    finish(engine, request).await
}

async fn finish(engine: &Engine, request: Request) -> Result<()> {
    match watch(engine, request).await? {
        JobEnd::Calibrated { judge, calibration } => {
            calibration_findings(&judge, &calibration).iter().for_each(|row| show(&row.to_string()));
        }
        JobEnd::JudgeTrained { folder, card } => {
            show(&card.to_text());
            tell(&format!("Saved in {}. Name that folder as the `judge` of a plan.", folder.display()));
        }
        JobEnd::NarratorTuned { folder, tuning } => {
            show(&tuning.to_text());
            tell(&format!(
                "Saved in {}. Its folder `audit` is a project with the test users' cases.",
                folder.display()
            ));
        }
        JobEnd::Written { files } => files.iter().for_each(|file| show(&file.to_string_lossy())),
        _ => {}
    }
    Ok(())
}
