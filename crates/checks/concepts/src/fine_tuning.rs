//! An encoder fine-tuned by the trainer, with a linear head for each question of the concept check.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use whyso_concepts::{Reader, Reading, TrainingSet, Tuner, chances_by_head};
use whyso_core::{Cache, Error, Outcome, Progress, Result, Seed};
use whyso_http::ModelForm;
use whyso_models::{Trainer, locate, unpack_model};
use whyso_text::{Encoder, Text};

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

#[derive(Deserialize)]
struct Head {
    weights: Vec<Vec<f64>>,
    bias: Vec<f64>,
    /// Torch's, for the training set's first texts.
    states: Vec<Vec<f64>>,
}

struct Tuned {
    identity: String,
    encoder: Encoder,
    head: Head,
    heads: Vec<usize>,
}

impl FineTuner {
    fn train(&self, training_set: &TrainingSet, seed: Seed, progress: &dyn Progress) -> Result<Vec<u8>> {
        let job = json!({
            "base": locate(&self.base, ModelForm::Safetensors, progress)?, "seed": seed.number() as u32,
            "epochs": self.epochs, "rate": RATE, "batch": BATCH, "max_tokens": MAX_TOKENS,
            "heads": training_set.heads, "rows": training_set.rows,
        });
        Trainer::ready(None, progress)?.packed("encoder", &job, "Fine-tuning: ", progress)
    }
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
        let packed = cache.keep(&identity, &mut || self.train(training_set, seed, progress))?;
        let (head, encoder): (Head, _) = unpack_model(&packed, Encoder::open)?;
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
