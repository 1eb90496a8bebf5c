//! A study as it is fixed before anyone rates: its items, and who will see which.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Fingerprint, Result, Seed};
use whyso_stats::{JudgeMean, mean_of};

use crate::{
    Form, Item, Pool, Question, Turn,
    item::{is_zero, of_all},
    schedule::deal,
};

const CONSENT: &str = "You will read short texts and answer a question about each. Some were written by a computer.\n\n\
    Your answers and how long each took are stored under a pseudonym, along with any id that came in your link. \
    They will be used to test and improve how software explains itself, and may be published without that id.\n\n\
    Taking part is your choice. Until you finish, you can stop and have your answers deleted.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "StudySettings")]
pub struct Settings {
    pub questions: Vec<Question>,
    /// The subjects to rate, such as narrators. Empty means all.
    pub subjects: Vec<String>,
    /// The method whose narratives are rated. The default is the plan's first.
    pub method: Option<String>,
    /// For each question.
    pub items: usize,
    /// For each item.
    pub ratings: usize,
    /// The most items that one rater is given.
    pub per_rater: usize,
    pub attention_checks: usize,
    /// After so long without an answer, a rater's slot is given out again.
    pub idle_minutes: usize,
    /// What raters read first.
    pub title: String,
    pub consent: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            questions: Vec::new(),
            subjects: Vec::new(),
            method: None,
            items: 90,
            ratings: 3,
            per_rater: 30,
            attention_checks: 2,
            idle_minutes: 30,
            title: "Rate some short texts".into(),
            consent: CONSENT.into(),
        }
    }
}

impl Settings {
    pub const MOST_ITEMS: usize = 2000;

    pub fn validate(&self) -> Result<()> {
        let refuse = |message: String, hint: &str| Err(Error::usage(message, hint));
        let ranges = [
            ("items", self.items, 1..=Self::MOST_ITEMS),
            ("ratings an item", self.ratings, 1..=200),
            ("items a rater", self.per_rater, 1..=1000),
            ("attention checks", self.attention_checks, 0..=10),
            ("idle minutes", self.idle_minutes, 1..=525_600),
        ];
        if let Some((what, given, range)) = ranges.iter().find(|(_, given, range)| !range.contains(given)) {
            let hint = format!("Choose from {} to {}.", range.start(), range.end());
            return refuse(format!("A study can't have {given} {what}."), &hint);
        }
        if self.questions.is_empty() {
            return refuse("The study asks nothing.".into(), "Choose at least one question.");
        }
        if self.title.trim().is_empty() || self.consent.trim().is_empty() {
            return refuse(
                "Raters must be told what they agree to.".into(),
                "Give the study a title and a consent text.",
            );
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub settings: Settings,
    pub asked: Vec<Asked>,
    pub items: Vec<Item>,
    /// What each rater is shown, in order.
    pub slots: Vec<Vec<Turn>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub question: Question,
    pub form: Form,
    pub estimates: Vec<JudgeEstimate>,
}

/// What a judge made of a subject's whole pool, of which the study's items are a random sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgeEstimate {
    pub judge: String,
    pub subject: String,
    pub mean: f64,
    pub variance: f64,
    /// The share of the sources of which nothing needs asking. The sample is drawn from the others.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub settled: f64,
}

/// The items of one subject, or pair of subjects, by source.
type Stratum = Vec<Vec<Item>>;

impl Design {
    /// Each pool must hold an item.
    pub fn draw(settings: Settings, pools: Vec<(Question, Pool)>, seed: Seed) -> Self {
        let (mut asked, mut items) = (Vec::new(), Vec::new());
        for (question, pool) in pools {
            let form = (question.form)(pool.alternatives);
            let (estimates, drawn) = if question.has_subjects() {
                let strata = stratify(pool.items);
                let estimates = strata.iter().filter(|_| form == Form::YesNo).flat_map(estimates).collect();
                (estimates, sample(strata, settings.items, seed.child(question.name)))
            } else {
                // These were made as one connected graph, which sampling would break.
                (Vec::new(), pool.items)
            };
            let named = |(item, number): (Item, usize)| {
                let hash = Fingerprint::new("item").with_json(&(question, &item.context, &item.sides)).finish();
                Item { id: format!("{}-{number}-{}", question.name, &hash[..6]), ..item }
            };
            items.extend(drawn.into_iter().zip(1..).map(named));
            asked.push(Asked { question, form, estimates });
        }
        let mut design = Self { settings, asked, items, slots: Vec::new() };
        design.slots = deal(&design, seed.child("slots"));
        design
    }

    pub fn form(&self, question: Question) -> &Form {
        &self.asked.iter().find(|asked| asked.question == question).expect("every item's question is asked").form
    }
}

fn stratify(items: Vec<Item>) -> Vec<Stratum> {
    type BySource = BTreeMap<String, Vec<Item>>;
    let mut strata: Vec<(Vec<String>, BySource)> = Vec::new();
    for item in items {
        let at = strata.iter().position(|(subjects, _)| *subjects == item.subjects()).unwrap_or_else(|| {
            strata.push((item.subjects().into_iter().map(Into::into).collect(), BTreeMap::new()));
            strata.len() - 1
        });
        strata[at].1.entry(item.source.clone()).or_default().push(item);
    }
    strata.into_iter().map(|(_, sources)| sources.into_values().collect()).collect()
}

/// Each source counts once, as it does in the sample.
fn estimates(stratum: &Stratum) -> Vec<JudgeEstimate> {
    let mut by_judge = BTreeMap::<&str, Vec<f64>>::new();
    for source in stratum {
        let mut verdicts = BTreeMap::<&str, Vec<f64>>::new();
        for item in source {
            for (judge, &verdict) in &item.verdicts {
                verdicts.entry(judge).or_default().push(of_all(verdict, item.settled));
            }
        }
        for (judge, verdicts) in verdicts {
            by_judge.entry(judge).or_default().extend(mean_of(verdicts));
        }
    }
    let subject = &stratum[0][0].sides[0].subject;
    let estimate = |(judge, means): (&str, Vec<f64>)| {
        let JudgeMean { mean, variance } = JudgeMean::of(&means)?;
        let unasked = stratum.iter().flatten().filter(|item| !item.is_asked() && item.verdicts.contains_key(judge));
        let settled = unasked.count() as f64 / means.len() as f64;
        (settled < 1.0).then(|| JudgeEstimate {
            judge: judge.into(),
            subject: subject.clone(),
            mean,
            variance,
            settled,
        })
    };
    by_judge.into_iter().filter_map(estimate).collect()
}

/// Takes from the strata in turn, and within each from the sources in turn, all in random order.
/// No source gives a second item while another has given none.
fn sample(strata: Vec<Stratum>, count: usize, seed: Seed) -> Vec<Item> {
    let mut random = seed.random();
    let shuffled = strata.into_iter().map(|mut sources| {
        sources.iter_mut().for_each(|items| items.retain(Item::is_asked));
        sources.shuffle(&mut random);
        sources.iter_mut().for_each(|items| items.shuffle(&mut random));
        in_turn(sources)
    });
    in_turn(shuffled.collect()).into_iter().take(count).collect()
}

fn in_turn<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut all: Vec<(usize, T)> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    all.sort_by_key(|(turn, _)| *turn);
    all.into_iter().map(|(_, value)| value).collect()
}
