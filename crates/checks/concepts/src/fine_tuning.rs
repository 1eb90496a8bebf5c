//! An encoder fine-tuned by the trainer, with a linear head for each question of the concept check.

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::json;
use whyso_concepts::{Reader, Reading, TrainingSet, Tuner, chances_by_head};
use whyso_core::{Cache, Error, Outcome, Progress, Result, Seed};
use whyso_http::ModelForm;
use whyso_models::{Trainer, locate};
use whyso_project::paths;
use whyso_text::{Encoder, Text, model_files};

const MAX_TOKENS: usize = 256;
const BATCH: usize = 16;
const RATE: f64 = 1e-4;
const GREATEST_GAP: f64 = 1e-3;

#[derive(Clone)]
pub(crate) struct FineTuner {
    /// A folder or a model's name, and what stands for its contents.
    pub base: String,
    pub identity: String,
    /// With none, the encoder is only exported.
    pub epochs: usize,
}

#[derive(Serialize, Deserialize)]
struct Head {
    weights: Vec<Vec<f64>>,
    bias: Vec<f64>,
    /// Torch's, for the lesson's first texts.
    states: Vec<Vec<f64>>,
    /// On the cache this is a line of JSON, and the model's files follow it. These are their lengths.
    #[serde(default)]
    files: BTreeMap<String, usize>,
}

struct Tuned {
    identity: String,
    encoder: Encoder,
    head: Head,
    heads: Vec<usize>,
}

fn scratch() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))
}

impl FineTuner {
    fn train(&self, training_set: &TrainingSet, seed: Seed, progress: &dyn Progress) -> Result<Vec<u8>> {
        let job = json!({
            "base": locate(&self.base, ModelForm::Safetensors, progress)?, "seed": seed.number() as u32,
            "epochs": self.epochs, "rate": RATE, "batch": BATCH, "max_tokens": MAX_TOKENS,
            "heads": training_set.heads, "rows": training_set.rows,
        });
        let folder = scratch()?;
        let work = folder.path().join("job");
        let result = Trainer::ready(None, progress)?.run("encoder", &job, &work, "Fine-tuning: ", progress)?;
        let mut head: Head = serde_json::from_value(result).map_err(Error::internal)?;
        let read =
            |path: &Path| Ok((paths::file_name(path), fs::read(path).map_err(|cause| Error::reading(path, &cause))?));
        let files =
            model_files(&work.join("model")).iter().map(|path| read(path)).collect::<Result<BTreeMap<_, _>>>()?;
        head.files = files.iter().map(|(name, bytes)| (name.clone(), bytes.len())).collect();
        let mut bytes = serde_json::to_vec(&head).map_err(Error::internal)?;
        bytes.push(b'\n');
        files.values().for_each(|file| bytes.extend_from_slice(file));
        Ok(bytes)
    }
}

fn unpack(bytes: &[u8]) -> Result<(Head, Encoder)> {
    let damaged = || {
        let message = "A fine-tuned model that is kept in the project is damaged.";
        Error::bad_project(message, "Run the plan into a new project folder.")
    };
    let (line, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
    let (head, folder): (Head, _) = (serde_json::from_slice(line).map_err(|_| damaged())?, scratch()?);
    for (name, &length) in &head.files {
        let file =
            rest.split_off(..length).filter(|_| whyso_text::FILES.contains(&name.as_str())).ok_or_else(damaged)?;
        let path = folder.path().join(name);
        fs::write(&path, file).map_err(|cause| Error::writing(&path, &cause))?;
    }
    Ok((head, Encoder::open(folder.path())?))
}

impl Tuner for FineTuner {
    fn tune(
        &self,
        training_set: &TrainingSet,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Reader>> {
        let identity = training_set.identity(&format!("concepts encoder 2 {} {}", self.identity, self.epochs), seed);
        let (head, encoder) = unpack(&cache.keep(&identity, &mut || self.train(training_set, seed, progress))?)?;
        let texts: Vec<Text<'_>> =
            training_set.rows.iter().take(head.states.len()).map(|row| Text::One(&row.text)).collect();
        let ours = encoder.states(&texts)?.values;
        if !ours
            .iter()
            .zip(head.states.iter().flatten())
            .all(|(&ours, torchs)| (f64::from(ours) - torchs).abs() <= GREATEST_GAP)
        {
            let message = format!("{} does not give in ONNX what it gave in torch.", self.base);
            return Err(Error::bad_model(message, "Choose a model that exports to ONNX faithfully."));
        }
        Ok(Arc::new(Tuned { identity, encoder, head, heads: training_set.heads.clone() }))
    }
}

impl Reader for Tuned {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let states = self.encoder.states(&texts.iter().copied().map(Text::One).collect::<Vec<_>>())?.values;
        let reading = |states: Vec<f64>| {
            let logit = |(weights, bias): (&Vec<f64>, &f64)| bias + whyso_concepts::dot(weights, &states);
            let chances = chances_by_head(self.head.weights.iter().zip(&self.head.bias).map(logit), &self.heads);
            Outcome::Scored(Reading { chances, states })
        };
        Ok(states.rows().into_iter().map(|row| reading(row.iter().map(|&state| state.into()).collect())).collect())
    }
}
