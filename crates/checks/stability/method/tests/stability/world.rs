//! A small catalogue, its users, and a linear model whose weights are known.

use std::{collections::BTreeSet, sync::Arc};

use ndarray::Array2;
use rand::{Rng, seq::SliceRandom};
use whyso_core::{
    Attribute, AttributeKind, Catalogue, Entry, Event, Experiment, Finding, Histories, History, Item, Judge, Narrator,
    NoCache, Observations, Observed, Recommender, Result, Seed, Silent, Structure, Summary, Value, Wording,
};
use whyso_narrators::RulesJudge;
use whyso_stability::{Reasons, Settings, Stability};

pub const ITEMS: Item = 120;
const GENRES: [&str; 6] = ["Action", "Comedy", "Drama", "Horror", "Romance", "Western"];

pub fn genre(item: Item) -> usize {
    item as usize % GENRES.len()
}

pub fn catalogue() -> Catalogue {
    let attribute = |name: &str, kind| Attribute { name: name.into(), kind };
    let entry = |item: Item| Entry {
        id: item.to_string(),
        title: Some(format!("Tale{item} of Quiet Waters")),
        values: vec![Value::Number(f64::from(1960 + item / 2)), Value::Labels(vec![GENRES[genre(item)].into()])],
    };
    Catalogue {
        attributes: vec![attribute("year", AttributeKind::Year), attribute("genres", AttributeKind::Labels)],
        entries: (0..ITEMS).map(entry).collect(),
        wording: Wording { verb: "watched".into(), noun: "films".into() },
    }
}

pub fn events(items: &[Item]) -> Vec<Event> {
    (0..).zip(items).map(|(at, &item)| Event { item, rating: Some(1.0 + (item % 5) as f32), time: Some(at) }).collect()
}

/// Each user has about seven tenths of their history in two genres.
pub fn histories(users: usize, length: std::ops::Range<usize>) -> Vec<History> {
    let history = |user: usize| {
        let mut random = Seed::new(user as u64).random();
        let liked = |item: &Item| [user % 6, (user + 1 + user / 6 % 5) % 6].contains(&genre(*item));
        let (mut own, mut rest): (Vec<Item>, Vec<Item>) = (0..ITEMS).partition(liked);
        let length = random.random_range(length.clone());
        let favourites = length * 7 / 10;
        let mut items = own.partial_shuffle(&mut random, favourites).0.to_vec();
        items.extend(&*rest.partial_shuffle(&mut random, length - favourites).0);
        items.shuffle(&mut random);
        History { user: user.to_string(), events: events(&items) }
    };
    (0..users).map(history).collect()
}

pub struct Linear(Array2<f32>);

impl Linear {
    pub fn new() -> Self {
        let mut random = Seed::new(1).random();
        let weight = |(a, b)| f32::from(genre(a as Item) == genre(b as Item)) * 0.5 + random.random::<f32>().powi(4);
        Self(Array2::from_shape_fn((ITEMS as usize, ITEMS as usize), weight))
    }
}

impl Recommender for Linear {
    fn items(&self) -> usize {
        ITEMS as usize
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((histories.len(), self.items()));
        for (row, history) in scores.as_slice_mut().unwrap().chunks_mut(self.items()).zip(histories) {
            for &item in *history {
                let weights = &self.0.as_slice().unwrap()[item as usize * row.len()..];
                row.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
            }
        }
        Ok(scores)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::ItemToItem(whyso_core::Weights::Dense(self.0.view()))
    }
}

struct ByRules(RulesJudge);

impl Reasons for ByRules {
    fn claim(&self, text: &str) -> Option<BTreeSet<String>> {
        self.0.claim(text)
    }

    fn mentions(&self, text: &str) -> BTreeSet<String> {
        self.0.mentions(text)
    }

    fn fits(&self, text: &str, items: &[Item]) -> Result<Vec<bool>> {
        Ok(self.0.fit(text, items)?.iter().map(|fit| fit.score.value() == Some(&1.0)).collect())
    }
}

pub struct Run {
    pub cases: Vec<Observed>,
    findings: Vec<Finding>,
}

pub fn run(narrator: Arc<dyn Narrator>, histories: Vec<History>, settings: Settings) -> Run {
    let catalogue = Arc::new(catalogue());
    let check = Stability {
        settings,
        model: Arc::new(Linear::new()),
        users: histories.iter().map(|history| history.user.clone()).collect(),
        histories: Arc::new(Histories::new(histories)),
        narrators: vec![("tested".into(), narrator)],
        reasons: Box::new(ByRules(RulesJudge::new(catalogue.clone()))),
        embedder: None,
        catalogue,
    };
    let seed = Seed::new(7);
    let shared = check.prepare(&NoCache, seed, &Silent).unwrap();
    let cases: Vec<_> =
        check.cases().iter().map(|user| check.observe(&shared, user, seed.child(user)).unwrap()).collect();
    let mut observations = Observations::default();
    cases.iter().for_each(|case| observations.push(&case.source, case.observations.clone()));
    Run { findings: Stability::summarise(&observations, seed), cases }
}

impl Run {
    /// An empty `group` is the whole sample.
    pub fn finding(&self, metric: &str, group: &str) -> &Summary {
        let wanted = |Finding { series, .. }: &&Finding| {
            series.metric == metric && series.group.as_deref().unwrap_or_default() == group
        };
        &self.findings.iter().find(wanted).unwrap().summary
    }

    pub fn estimate(&self, metric: &str, group: &str) -> f64 {
        self.finding(metric, group).estimate.unwrap()
    }

    pub fn rows<T: serde::de::DeserializeOwned>(&self, table: &str) -> Vec<T> {
        let records = self.cases.iter().flat_map(|case| &case.records).filter(|record| record.table == table);
        records.map(|record| serde_json::from_str(&record.json).unwrap()).collect()
    }
}
