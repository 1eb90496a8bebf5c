//! What a trained judge is, and how well it did.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{
    Attribute, Unit,
    words::{count, estimate, percent},
};
use whyso_judges::Calibration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    /// A whole encoder is trained, in Python.
    FineTuned,
    /// A logistic head on an encoder's embeddings.
    Frozen,
    /// A logistic head on counts of words.
    TfIdf,
}

/// What a trained classifier is and how well it did. It is `card.json` in the model's folder.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct JudgeCard {
    pub format: u32,
    pub learner: Learner,
    pub base: Option<String>,
    pub labels_sha256: String,
    pub training_rows: usize,
    pub validation_rows: usize,
    /// Further training rows, labelled by the rules judge and not by people.
    pub rule_pairs: usize,
    /// How the items that it learned from were described.
    pub attributes: Vec<Attribute>,
    /// The settings, and what the trainer reported.
    #[ts(type = "Record<string, unknown>")]
    pub training: serde_json::Value,
    /// The greatest difference between a logit of torch's and Whyso's, on the validation rows.
    pub logit_gap: Option<f64>,
    pub held_out: Calibration,
    /// Hashes of the sentences that it was trained or chosen on.
    pub seen: Vec<String>,
    /// The SHA-256 of the folder `model`.
    pub model_sha256: String,
}

impl JudgeCard {
    pub fn describe(&self) -> String {
        let base = self.base.as_deref().unwrap_or_default();
        let model = match self.learner {
            Learner::FineTuned => format!("{base}, fine-tuned"),
            Learner::Frozen => format!("a logistic head on {base}, fitted"),
            Learner::TfIdf => "a logistic head on TF-IDF, fitted".into(),
        };
        let made = (self.rule_pairs > 0).then(|| format!(" and {} examples labelled by rule", count(self.rule_pairs)));
        let (task, rows) = (self.held_out.task.noun(), count(self.training_rows));
        format!("For {task}: {model} on {rows} of people's labels{}.", made.unwrap_or_default())
    }

    /// For people, in Markdown that reads as plain text.
    pub fn to_text(&self) -> String {
        let Calibration { agreement, labels, .. } = &self.held_out;
        let strict = &agreement.strict_accuracy;
        let mut lines = vec![
            format!("{}\n", self.describe()),
            format!("- Labels: {labels} (SHA-256 {})", self.labels_sha256),
            format!(
                "- Split by sentence: {} rows for training, {} for validation, {} held out",
                count(self.training_rows),
                count(self.validation_rows),
                count(strict.scored)
            ),
            format!("- Held-out accuracy, with abstentions as wrong: {}", estimate(strict, Unit::Rate)),
            format!("- Held-out kappa: {}", estimate(&agreement.kappa, Unit::Score)),
        ];
        lines.extend(strict.baseline.map(|share| format!("- Always the commonest answer: {}", percent(share))));
        lines.extend(self.logit_gap.map(|gap| format!("- Logits differ from torch's by at most {gap:.1e}")));
        lines.join("\n") + "\n"
    }
}
