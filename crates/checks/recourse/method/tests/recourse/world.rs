//! A simulated table, a classifier, and a planted cost with a curve and a dependency.

use std::sync::Arc;

use rand::Rng;
use whyso_core::{Answers, Classifier, Field, Profile, Result, Seed, Table};
use whyso_recourse::{Change, Comparisons, Constraints, Decision, Direction, Rules, Space, questions};

pub const SAVINGS: usize = 0;
pub const HOURS: usize = 1;
pub const SCHOOL: usize = 2;
pub const JOB: usize = 3;
pub const CHILDREN: usize = 4;
pub const SEX: usize = 6;

pub fn table() -> Table {
    let field = |name: &str, levels: &[&str]| Field {
        name: name.into(),
        levels: levels.iter().map(|&level| level.into()).collect(),
        ..Field::default()
    };
    let mut random = Seed::new(1).random();
    let mut row = || {
        [(0, 41), (10, 61), (8, 17), (0, 3), (0, 4), (20, 70), (0, 2)]
            .map(|(low, high)| random.random_range(low..high) as f64)
    };
    Table {
        fields: vec![
            field("savings", &[]),
            field("hours", &[]),
            field("school", &[]),
            field("job", &["clerk", "manager", "trade"]),
            field("children", &[]),
            field("commute", &[]),
            field("sex", &["female", "male"]),
        ],
        rows: (0..1500).map(|_| row().to_vec()).collect(),
    }
}

pub fn rules(step: f64) -> Rules {
    let free = |direction, step| Constraints { direction, step, ..Constraints::default() };
    let features = [
        ("savings", free(Direction::Up, Some(step))),
        ("hours", free(Direction::Any, Some(step))),
        ("school", free(Direction::Up, None)),
        ("job", free(Direction::Any, None)),
    ];
    Rules {
        features: features.map(|(name, constraints)| (name.into(), constraints)).into(),
        protected: vec!["sex".into()],
        ..Rules::default()
    }
}

pub fn space(table: &Table, rules: &Rules) -> Space {
    Space::new(table, &(0..table.fields.len()).collect::<Vec<_>>(), rules).unwrap()
}

struct Formula<F>(F, [String; 2]);

impl<F: Fn(&[f64]) -> f64 + Send + Sync> Classifier for Formula<F> {
    fn labels(&self) -> &[String] {
        &self.1
    }

    fn columns(&self) -> Vec<usize> {
        Vec::new()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        let scores = rows.iter().map(|row| 1.0 / (1.0 + (-self.0(row)).exp())).flat_map(|yes| [yes, 1.0 - yes]);
        Ok(Answers { scores: scores.collect(), decided: None })
    }
}

pub fn decision(logit: impl Fn(&[f64]) -> f64 + Send + Sync + 'static) -> Decision {
    Decision::new(Arc::new(Formula(logit, ["yes".into(), "no".into()])), "yes", None).unwrap()
}

pub fn lender(row: &[f64]) -> f64 {
    0.1 * row[SAVINGS] + 0.05 * row[HOURS] + 0.4 * row[SCHOOL] + f64::from(row[JOB] == 1.0) - 10.01
}

/// Saving is dear; school gets harder the higher it goes; and hours cost more with each child.
pub fn planted(person: &[f64], target: &[f64]) -> f64 {
    let school = |years: f64| (years - 7.0).powi(2) / 16.0;
    let hours = (target[HOURS] - person[HOURS]) / 25.0;
    (target[SAVINGS] - person[SAVINGS]) / 5.0
        + if hours > 0.0 { hours * (0.5 + person[CHILDREN]) } else { -0.4 * hours }
        + (school(target[SCHOOL]) - school(person[SCHOOL]))
        + if target[JOB] == person[JOB] { 0.0 } else { [0.5, 2.5, 1.0][target[JOB] as usize] }
}

/// With Bradley-Terry noise, scaled so that it reverses 15% of them.
pub fn noisy_comparisons(table: &Table, space: &Space, count: usize, seed: Seed) -> Comparisons {
    let pairs = questions(table, space, count, seed).unwrap();
    let cost = |change: &Change| planted(&table.rows[change.row], &change.target);
    let leads: Vec<f64> = pairs.iter().map(|[a, b]| cost(a) - cost(b)).collect();
    let reversed = |scale: f64| {
        leads.iter().map(|lead| 1.0 / (1.0 + (scale * lead.abs()).exp())).sum::<f64>() / leads.len() as f64
    };
    let scale = (1..1000).map(|step| f64::from(step) / 100.0).find(|&scale| reversed(scale) <= 0.15).unwrap();
    let (mut judged, mut random) = (Comparisons::default(), seed.child("noise").random());
    for ([a, b], lead) in pairs.iter().zip(leads) {
        judged.push(a, b, random.random_bool(1.0 / (1.0 + (-scale * lead).exp())).into());
    }
    judged
}
