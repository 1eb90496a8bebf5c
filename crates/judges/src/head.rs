//! A logistic head for where nothing is fine-tuned: on a frozen encoder's embeddings, or on TF-IDF.

use serde::{Deserialize, Serialize};
use whyso_core::{Outcome, Progress, Result};
use whyso_learn::{Logistic, SparseRow, TfIdf};

use crate::{Example, Question, TrainingSet};

/// The strongest first, so that it wins a tie.
const PENALTIES: [f64; 4] = [1.0, 0.1, 0.01, 0.001];

/// One embedding for each text.
pub type Embed<'a> = &'a dyn Fn(&[&str]) -> Result<Vec<Vec<f32>>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    /// Absent on an encoder.
    terms: Option<TfIdf>,
    model: Logistic,
    /// The one that did best on the validation rows.
    pub penalty: f64,
}

impl Head {
    /// Without `embed` it reads TF-IDF.
    pub fn fit(training_set: &TrainingSet, embed: Option<Embed<'_>>, progress: &dyn Progress) -> Result<Self> {
        let questions = |rows: &[Example]| rows.iter().map(|row| row.question.clone()).collect::<Vec<_>>();
        let examples = [&training_set.train[..], &training_set.made].concat();
        let labels: Vec<usize> = examples.iter().map(|row| row.label.into()).collect();
        let asked = questions(&examples);
        progress.step("Reading the sentences", 0, 0)?;
        let terms = embed.is_none().then(|| TfIdf::fit(&asked.iter().map(terms_of).collect::<Vec<_>>(), 2));
        let rows = features(terms.as_ref(), embed, &asked)?;
        let validation = features(terms.as_ref(), embed, &questions(&training_set.validation))?;
        let width = rows.iter().flatten().map(|&(column, _)| column as usize + 1).max().unwrap_or(0);

        let mut tried = Vec::new();
        for penalty in PENALTIES {
            progress.step("Fitting the head", tried.len() as u64, PENALTIES.len() as u64)?;
            let model = Logistic::fit(&rows, &labels, width, 2, penalty);
            let wrong =
                validation.iter().zip(&training_set.validation).filter(|(row, truth)| yes(&model, row) != truth.label);
            tried.push((wrong.count(), model, penalty));
        }
        let (_, model, penalty) = tried.into_iter().min_by_key(|(wrong, ..)| *wrong).expect("there are penalties");
        Ok(Self { terms, model, penalty })
    }

    /// `embed` must be what it was fitted with.
    pub fn verdicts(&self, questions: &[Question], embed: Option<Embed<'_>>) -> Result<Vec<Outcome<bool>>> {
        let verdict = |row: &SparseRow| {
            Outcome::from_option((!row.is_empty()).then(|| yes(&self.model, row)), "the judge knows none of its words")
        };
        Ok(features(self.terms.as_ref(), embed, questions)?.iter().map(verdict).collect())
    }
}

fn yes(model: &Logistic, row: &SparseRow) -> bool {
    model.probabilities(row).last().is_some_and(|&chance| chance > 0.5)
}

/// Fit lies in how a sentence and an item go together, so a pair's terms are a word from each.
/// Numbers lose their last digit, or no two years would have anything in common.
fn terms_of(Question { text, item }: &Question) -> Vec<String> {
    let Some(item) = item else { return TfIdf::terms(text) };
    let rounded = |mut word: String| {
        if word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit()) {
            word.pop();
        }
        word
    };
    let item: Vec<String> = TfIdf::words(item).into_iter().map(rounded).collect();
    TfIdf::words(text).iter().flat_map(|word| item.iter().map(move |other| format!("{word}|{other}"))).collect()
}

/// On an encoder, a pair is the product and the distance of its embeddings (Conneau et al. 2017).
fn features(terms: Option<&TfIdf>, embed: Option<Embed<'_>>, questions: &[Question]) -> Result<Vec<SparseRow>> {
    let Some(embed) = embed else {
        let row = |question| terms.map(|terms| terms.row(&terms_of(question))).unwrap_or_default();
        return Ok(questions.iter().map(row).collect());
    };
    let texts = embed(&questions.iter().map(|question| question.text.as_str()).collect::<Vec<_>>())?;
    let items = embed(&questions.iter().filter_map(|question| question.item.as_deref()).collect::<Vec<_>>())?;
    let row = |(at, text): (usize, &Vec<f32>)| match items.get(at) {
        None => (0..).zip(text.iter().copied()).collect(),
        Some(item) => {
            // Products of two unit vectors' entries are small, and would be lost under the penalty.
            let scale = (text.len() as f32).sqrt();
            (0..)
                .zip(text.iter().zip(item).flat_map(|(one, other)| [scale * one * other, (one - other).abs()]))
                .collect()
        }
    };
    Ok(texts.iter().enumerate().map(row).collect())
}
