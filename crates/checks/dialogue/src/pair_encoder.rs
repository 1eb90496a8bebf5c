//! Has the trainer fine-tune the pair classifier, and keeps what comes of it in the project's cache.

use serde::Deserialize;
use serde_json::json;
use whyso_core::{Cache, Error, Fingerprint, Progress, Result, Seed};
use whyso_dialogue::{PairLesson, PairModel, PairTuner, TunedPairs};
use whyso_http::ModelForm;
use whyso_models::{Trainer, locate, unpack_model};
use whyso_text::{Classifier, Text};

const EPOCHS: usize = 4;
const RATE: f64 = 1e-4;
const BATCH: usize = 8;
const MAX_TOKENS: usize = 128;
const GREATEST_GAP: f64 = 1e-2;

pub(crate) struct PairEncoder {
    /// A folder or a model's name, and what stands for its contents.
    pub base: String,
    pub identity: String,
    pub hard_negatives: bool,
}

#[derive(Deserialize)]
struct Trained {
    chances: [Vec<f64>; 2],
    /// A few pairs, with torch's log-odds.
    checked: Vec<((String, String), f64)>,
}

fn odds(classifier: &Classifier, first: &str, second: &str) -> Result<f64> {
    let logits = classifier.logits(&[Text::Pair(first, second)])?.values;
    Ok(f64::from(logits[[0, 1]] - logits[[0, 0]]))
}

impl PairTuner for PairEncoder {
    fn tune(
        &self,
        lesson: &PairLesson,
        tests: &[&[String; 2]],
        cache: &dyn Cache,
        seed: Seed,
        stage: &str,
        progress: &dyn Progress,
    ) -> Result<TunedPairs> {
        let mut job = json!({
            "base": self.identity, "seed": seed.number() as u32, "epochs": EPOCHS, "rate": RATE, "batch": BATCH,
            "max_tokens": MAX_TOKENS, "texts": lesson.texts, "labels": lesson.labels, "trainings": lesson.trainings,
            "kept": usize::from(self.hard_negatives), "tests": tests,
        });
        let name = format!("dialogue pair encoder 1 {}", Fingerprint::new("job").with_json(&job).finish());
        let kept = cache.keep(&name, &mut || {
            job["base"] = json!(locate(&self.base, ModelForm::Safetensors, progress)?);
            Trainer::ready(None, progress)?.packed("pairs", &job, stage, progress)
        })?;
        let (Trained { chances, checked }, classifier) = unpack_model(&kept, Classifier::open)?;
        for ((first, second), torchs) in checked {
            let gap = (odds(&classifier, &first, &second)? - torchs).abs();
            if gap.is_nan() || gap > GREATEST_GAP {
                let message = format!("{} does not give in ONNX what it gave in torch.", self.base);
                return Err(Error::bad_model(message, "Choose a model that exports to ONNX faithfully."));
            }
        }
        let model: PairModel =
            Box::new(move |first: &str, second: &str| Ok(1.0 / (1.0 + (-odds(&classifier, first, second)?).exp())));
        Ok(TunedPairs { chances, model })
    }
}
