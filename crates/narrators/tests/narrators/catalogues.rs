//! Small catalogues, and short ways to ask about them.

use std::sync::Arc;

use whyso_core::{Attribute, AttributeKind, Brief, Catalogue, Entry, Item, Judge, Seed, Value, Wording};
use whyso_narrators::RulesJudge;

pub fn catalogue(wording: [&str; 2], attributes: &[(&str, AttributeKind)], rows: Vec<Vec<Value>>) -> Arc<Catalogue> {
    Arc::new(Catalogue {
        attributes: attributes.iter().map(|&(name, kind)| Attribute { name: name.into(), kind }).collect(),
        entries: (0..).zip(rows).map(|(id, values)| Entry { id: format!("{id}"), title: None, values }).collect(),
        wording: Wording { verb: wording[0].into(), noun: wording[1].into() },
    })
}

/// Labels parted by `|`; none is a missing value.
pub fn labels(text: &str) -> Value {
    if text.is_empty() { Value::Missing } else { Value::Labels(text.split('|').map(String::from).collect()) }
}

/// Year 0 is a missing one.
pub fn films(rows: &[(u32, &str)]) -> Arc<Catalogue> {
    let year = |year: u32| if year == 0 { Value::Missing } else { Value::Number(year.into()) };
    catalogue(
        ["watched", "films"],
        &[("year", AttributeKind::Year), ("genres", AttributeKind::Labels)],
        rows.iter().map(|&(made, genres)| vec![year(made), labels(genres)]).collect(),
    )
}

pub fn shop(rows: &[(&str, &str, f64)]) -> Arc<Catalogue> {
    catalogue(
        ["bought", "shoes"],
        &[("brand", AttributeKind::Labels), ("colour", AttributeKind::Labels), ("price", AttributeKind::Number)],
        rows.iter().map(|&(brand, colour, price)| vec![labels(brand), labels(colour), Value::Number(price)]).collect(),
    )
}

/// A sign for each of the first `items` items: 1, 0, or ? where the judge abstains.
pub fn verdicts(judge: &RulesJudge, text: &str, items: usize) -> String {
    let all: Vec<Item> = (0..items as Item).collect();
    let fits = judge.fit(text, &all).unwrap();
    fits.iter().map(|fit| fit.score.value().map_or("?".into(), f64::to_string)).collect()
}

/// The films of the sample project.
pub fn sample_films() -> Arc<Catalogue> {
    let row = |line: &'static str| {
        let (title, genres) = line.rsplit_once(',').unwrap();
        (title.rsplit_once('(').unwrap().1[..4].parse().unwrap(), genres)
    };
    films(&include_str!("../../../../assets/sample/films.csv").lines().skip(1).map(row).collect::<Vec<_>>())
}

pub fn brief(causes: &[Item], others: &[Item]) -> Brief<'static> {
    let (causes, others) = (causes.to_vec(), others.to_vec());
    Brief {
        user: "1",
        target: 0,
        history: &[],
        causes,
        others,
        blanked: Vec::new(),
        repeat: String::new(),
        seed: Seed::new(0),
    }
}
