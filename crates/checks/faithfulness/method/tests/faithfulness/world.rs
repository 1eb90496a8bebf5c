//! A small catalogue, its users, and two linear models: one with planted causes, and a random one.

use std::sync::Arc;

use ndarray::{Array2, Axis};
use rand::{Rng, seq::SliceRandom};
use whyso_core::{
    Attribute, AttributeKind, Catalogue, Entry, Event, Experiment, Finding, Histories, History, Interactions, Item,
    Judge, NoCache, Observations, Observed, Recommender, Result, Seed, Silent, Structure, Subject, Summary, Timelines,
    Value, Wording,
};
use whyso_faithfulness::{Faithfulness, Settings};
use whyso_narrators::{RulesJudge, RulesNarrator};

pub const ITEMS: usize = 60;
pub const GENRES: [&str; 6] = ["Action", "Comedy", "Drama", "Horror", "Romance", "Western"];
/// The last items, one of each genre, are in no history.
const UNSEEN: usize = ITEMS - GENRES.len();

pub fn genre(item: usize) -> usize {
    item % GENRES.len()
}

fn catalogue() -> Catalogue {
    let entry = |item: usize| Entry {
        id: item.to_string(),
        title: None,
        values: vec![Value::Labels(vec![GENRES[genre(item)].into()])],
    };
    Catalogue {
        attributes: vec![Attribute { name: "genres".into(), kind: AttributeKind::Labels }],
        entries: (0..ITEMS).map(entry).collect(),
        wording: Wording { verb: "watched".into(), noun: "films".into() },
    }
}

/// Four films of the genre that the user's number gives, and one of each other genre.
pub fn history(user: usize) -> Vec<usize> {
    let mut items: Vec<usize> = (0..UNSEEN).collect();
    items.shuffle(&mut Seed::new(user as u64).random());
    let mut wanted: [usize; 6] = std::array::from_fn(|own| if own == genre(user) { 4 } else { 1 });
    items.retain(|&item| {
        let left = wanted[genre(item)];
        wanted[genre(item)] = left.saturating_sub(1);
        left > 0
    });
    items
}

/// An item's score is the sum of its column over the history's rows.
pub struct Linear(pub Array2<f32>);

impl Linear {
    /// Each unseen film is recommended for the films of its genre alone, and without any it comes last.
    pub fn planted() -> Self {
        Self(Array2::from_shape_fn((ITEMS, ITEMS), |(seen, item)| match item {
            ..UNSEEN => 0.01,
            _ => f32::from(genre(seen) == genre(item)),
        }))
    }

    pub fn random() -> Self {
        let mut random = Seed::new(1).random();
        Self(Array2::from_shape_simple_fn((ITEMS, ITEMS), || random.random::<f32>().powi(2)))
    }
}

impl Recommender for Linear {
    fn items(&self) -> usize {
        ITEMS
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((histories.len(), ITEMS));
        for (mut row, history) in scores.axis_iter_mut(Axis(0)).zip(histories) {
            history.iter().for_each(|&item| row += &self.0.row(item as usize));
        }
        Ok(scores)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::ItemToItem(whyso_core::Weights::Dense(self.0.view()))
    }
}

/// An audit of the first `users`, with the rules judge and as yet no narrator.
pub fn check(model: Option<Linear>, users: usize, settings: Settings) -> Faithfulness {
    let catalogue = Arc::new(catalogue());
    let event = |item: usize| Event { item: item as Item, rating: None, time: None };
    let own = |user: usize| History { user: user.to_string(), events: history(user).into_iter().map(event).collect() };
    let histories = Arc::new(Histories::new((0..users).map(own).collect()));
    let subject = |user: usize| Subject { case: user.to_string(), user: user.to_string(), shown: None };
    let judge: Arc<dyn Judge> = Arc::new(RulesJudge::new(catalogue.clone()));
    Faithfulness {
        settings,
        model: model.map(|model| Arc::new(model) as Arc<dyn Recommender>),
        timelines: Arc::new(Timelines::gather(histories, (&Interactions::default(), &[]), None, &[], &[])),
        subjects: (0..users).map(subject).collect(),
        narrators: Vec::new(),
        judges: vec![("rules".into(), judge.clone())],
        rules: (Arc::new(RulesNarrator::new(catalogue.clone())), judge),
        catalogue,
        seed: Seed::new(2),
        sample_seed: Seed::new(3),
    }
}

pub struct Run {
    pub cases: Vec<Observed>,
    findings: Vec<Finding>,
}

pub fn run(check: &Faithfulness) -> Run {
    let seed = Seed::new(7);
    let shared = check.prepare(&NoCache, seed, &Silent).unwrap();
    let cases: Vec<_> = check.cases().iter().map(|case| check.observe(&shared, case, seed).unwrap()).collect();
    let mut observations = Observations::default();
    cases.iter().for_each(|case| observations.push(&case.source, case.observations.clone()));
    Run { findings: Faithfulness::summarise(&observations, seed), cases }
}

impl Run {
    pub fn finding(&self, subject: &str, metric: &str) -> &Summary {
        let wanted = |Finding { series, .. }: &&Finding| series.subject == subject && series.metric == metric;
        &self.findings.iter().find(wanted).unwrap().summary
    }

    pub fn estimate(&self, subject: &str, metric: &str) -> f64 {
        self.finding(subject, metric).estimate.unwrap()
    }

    pub fn rows<T: serde::de::DeserializeOwned>(&self, table: &str) -> Vec<T> {
        let records = self.cases.iter().flat_map(|case| &case.records).filter(|record| record.table == table);
        records.map(|record| serde_json::from_str(&record.json).unwrap()).collect()
    }
}
