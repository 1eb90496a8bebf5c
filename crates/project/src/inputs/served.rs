//! A recommender behind a URL, which has no file to hash. It is known by its answers to fixed probes.
//!
//! The probes are made up from the number of items alone, so they hold nobody's data. A server's
//! arithmetic may differ in the last digits, so answers are compared, and not their hashes.

use serde::{Deserialize, Serialize};
use whyso_core::{Error, Fingerprint, Item, Recommender, Result, Seed, TopN};
use whyso_recommenders::{listed, lists_agree};

use super::InputFile;

/// The key of a served model among a run's inputs.
const PROBES: &str = "probes";
/// The length of each probe's history.
const LENGTHS: [usize; 8] = [1, 2, 3, 5, 8, 13, 21, 55];
/// A row of scores is folded into this many sums, each score with a sign of its own.
const SUMS: usize = 32;
/// The places of a list that are kept.
const HEAD: usize = 50;
/// Noise may be this share of the way from the median score to the best, and this share of a score.
const OF_SPREAD: f64 = 1e-3;
const OF_SIZE: f64 = 2e-6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Answers {
    sums: Vec<f64>,
    /// How far a sum may stray.
    noise: f64,
    /// The digest of which items got no score.
    withheld: String,
    /// In place of those, from a model that gives only its top N.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    top: Option<Lists>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lists {
    length: usize,
    has_scores: bool,
    /// The head of each probe's list.
    heads: Vec<Vec<(Item, f32)>>,
}

impl Lists {
    fn are_like(&self, other: &Self) -> bool {
        let noise = self.has_scores.then_some(OF_SPREAD as f32);
        (self.length, self.has_scores) == (other.length, other.has_scores)
            && self.heads.iter().zip(&other.heads).all(|(one, other)| lists_agree(one, other, noise))
    }
}

impl Answers {
    fn of(model: &dyn Recommender) -> Result<Self> {
        let items = model.items() as u64;
        let history = |length: usize| {
            // The first column may be padding.
            let draw = |at: usize| Seed::new(length as u64).child(at.to_string()).number() % (items - 1).max(1) + 1;
            let mut history: Vec<Item> = Vec::new();
            for item in (0..length).map(|at| draw(at).min(items - 1) as Item) {
                history.extend((!history.contains(&item)).then_some(item));
            }
            history
        };
        let histories = LENGTHS.map(history);
        let histories = histories.each_ref().map(Vec::as_slice);
        let scores = model.score_excluding(&histories, &histories)?;
        if let Some(TopN { length, has_scores }) = model.top_n() {
            let heads = scores.outer_iter().map(|row| listed(row).into_iter().take(HEAD).collect()).collect();
            let top = Some(Lists { length, has_scores, heads });
            return Ok(Self { sums: Vec::new(), noise: 0.0, withheld: String::new(), top });
        }
        let (mut sums, mut noise, mut withheld) = (Vec::new(), 0.0_f64, Vec::new());
        let scale = (items as f64 / SUMS as f64).max(1.0).sqrt();
        for row in scores.rows() {
            let (mut folded, mut given) = ([0.0; SUMS], Vec::new());
            for (column, &score) in (0_u64..).zip(&row) {
                withheld.push(u8::from(!score.is_finite()));
                if score.is_finite() {
                    let sign = if scrambled(column) >> 63 == 0 { 1.0 } else { -1.0 };
                    folded[column as usize % SUMS] += sign * f64::from(score) / scale;
                    given.push(f64::from(score));
                }
            }
            given.sort_unstable_by(f64::total_cmp);
            if let Some((median, best)) = given.get(given.len().saturating_sub(1) / 2).zip(given.last()) {
                noise = noise.max(OF_SPREAD * (best - median) + OF_SIZE * median.abs());
            }
            sums.extend(folded);
        }
        Ok(Self { sums, noise, withheld: Fingerprint::new("withheld").with(withheld).finish(), top: None })
    }

    pub fn are_like(&self, other: &Self) -> bool {
        if let (Some(one), Some(other)) = (&self.top, &other.top) {
            return one.are_like(other);
        }
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= self.noise.min(other.noise) + OF_SIZE * a.abs();
        self.withheld == other.withheld && self.sums.iter().zip(&other.sums).all(is_close)
    }
}

/// Bits that follow no pattern that scores could share.
fn scrambled(column: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let once = column.wrapping_mul(ODD);
    (once ^ (once >> 32)).wrapping_mul(ODD)
}

/// A served model, and the answers that it gave when the work began.
#[derive(Clone, Copy)]
pub struct Served<'a> {
    model: &'a dyn Recommender,
    known: &'a InputFile,
}

impl InputFile {
    /// Asks the model at `url` for its answers.
    pub fn served(url: &str, model: &dyn Recommender) -> Result<Self> {
        let answers = Answers::of(model)?;
        let (name, sha256) = (format!("The model at {url}"), Fingerprint::new(PROBES).with_json(&answers).finish());
        Ok(Self { key: PROBES.into(), name, sha256, answers: Some(answers) })
    }
}

impl InputFile {
    /// A classifier that is known by its `scores` for fixed rows, of which `asked` is the digest. Its `sha256` is of
    /// the model's name and those rows alone, so that shards and checks agree on it whatever the noise.
    pub fn answering(model: &str, asked: &str, scores: &[f64], noise: f64) -> Self {
        let mut sums = vec![0.0; SUMS];
        for (at, score) in (0_u64..).zip(scores).filter(|(_, score)| score.is_finite()) {
            sums[at as usize % SUMS] += if scrambled(at) >> 63 == 0 { *score } else { -score };
        }
        let size = scores.iter().fold(1.0, |most: f64, score| most.max(score.abs()));
        let withheld =
            Fingerprint::new("withheld").with(Vec::from_iter(scores.iter().map(|score| u8::from(score.is_nan()))));
        let noise = 3.0 * noise * size * (scores.len() as f64 / SUMS as f64).max(1.0).sqrt();
        Self {
            key: format!("{PROBES}.{}", &asked[..8]),
            name: format!("The model at {model}"),
            sha256: Fingerprint::new(PROBES).with(model).with(asked).finish(),
            answers: Some(Answers { sums, noise, withheld: withheld.finish(), top: None }),
        }
    }

    pub fn is_served_recommender(&self) -> bool {
        self.is_served() && self.key == PROBES
    }
}

impl<'a> Served<'a> {
    /// `None` unless `files` know a model by its answers.
    pub fn among(model: &'a dyn Recommender, files: &'a [InputFile]) -> Option<Self> {
        Some(Self { model, known: files.iter().find(|file| file.is_served_recommender())? })
    }

    pub fn fingerprint(&self) -> &str {
        &self.known.sha256
    }

    /// Asks again. What the model said since it was last asked is to be kept only if this succeeds.
    pub fn confirm(&self) -> Result<()> {
        let now = Answers::of(self.model)?;
        if self.known.answers.as_ref().is_some_and(|known| known.are_like(&now)) {
            return Ok(());
        }
        Err(Error::bad_model(
            format!("{} has changed since this audit began: it gives other scores for fixed probes.", self.known.name),
            "Put the earlier model back and go on, or run the plan again to audit this one afresh. The two are never pooled.",
        ))
    }
}

/// The first of `files` that is a served model, and that `others` know by other answers.
pub fn other_model<'a>(files: &'a [InputFile], others: &[InputFile]) -> Option<&'a InputFile> {
    let differs = |file: &&InputFile| others.iter().any(|other| other.is_namesake_of(file) && !other.is_same_as(file));
    files.iter().filter(|file| file.is_served()).find(differs)
}
