//! Estimates against what can be worked out by hand, for a model whose answers stand in the texts.

use std::sync::Arc;

use whyso_concepts::{Concepts, Explained, Method, Reader, Reading, Source, TrainingSet, Truth, Tuner};
use whyso_core::{Cache, Outcome, Progress, Result, Seed};

use crate::support::{check, prepare, table};

/// A text is its two concepts, and the chance of "yes". The concept predictor reads those, and the model that.
struct Plain {
    predicts_concepts: bool,
}

impl Reader for Plain {
    fn identity(&self) -> String {
        String::new()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = |text: &&str| {
            let numbers: Vec<f64> = text.split(' ').map(|number| number.parse().unwrap()).collect();
            let said = if self.predicts_concepts { &numbers[..2] } else { &numbers[2..3] };
            let chances = said.iter().map(|&yes| vec![1.0 - yes, yes]).collect();
            Outcome::Scored(Reading { chances, states: vec![9.0, numbers[2]] })
        };
        Ok(texts.iter().map(read).collect())
    }
}

impl Tuner for Plain {
    fn tune(&self, _: &TrainingSet, _: &dyn Cache, _: Seed, _: &dyn Progress) -> Result<Arc<dyn Reader>> {
        Ok(Arc::new(Self { predicts_concepts: true }))
    }
}

/// The first two texts are a test pair, and the others the pool.
fn about(texts: &[(u8, u8, f64)], method: Method) -> Concepts {
    let row = |(at, (a, b, yes)): (usize, &(u8, u8, f64))| {
        format!("{}|{}|{a} {b} {yes} {at}|{a}|{b}", at.max(1), if at < 2 { "test" } else { "pool" })
    };
    let rows: Vec<String> = texts.iter().enumerate().map(row).collect();
    let mut check = check(Truth::Pairs(table("original_id|split|text|a|b", &rows, None).unwrap()), &[method]);
    let plain = Arc::new(Plain { predicts_concepts: false });
    check.models = vec![Explained { source: Source::Given(plain.clone()), ..check.models[0].clone() }];
    check.auxiliary.sentence_encoder = Some(plain.clone());
    check.auxiliary.tuner = plain;
    check
}

/// What setting `a` in the first text is said to do to the chance of "yes".
fn estimate(check: &Concepts) -> Option<f64> {
    let (_, estimates) = check.try_change(&prepare(check), "1-1", "a", "1").unwrap();
    estimates[0].effect.as_ref().map(|effect| effect[1])
}

#[test]
fn group_mean_is_the_gap_between_two_groups_of_the_pool_and_needs_both() {
    let texts = [(0, 0, 0.5), (1, 0, 0.6), (1, 0, 0.7), (1, 1, 0.9), (0, 1, 0.1), (0, 0, 0.2), (0, 0, 0.6)];
    assert!((estimate(&about(&texts, Method::GroupMean)).unwrap() - (0.8 - 0.3)).abs() < 1e-12);
    assert_eq!(estimate(&about(&texts[..4], Method::GroupMean)), None);
}

/// The encoder puts a text above or below the pool's mean, by the model's answer.
#[test]
fn matching_takes_as_many_of_the_nearest_as_the_plan_says() {
    let texts = [(0, 0, 0.6), (1, 0, 0.6), (1, 1, 0.1), (1, 0, 0.7), (1, 0, 0.9), (1, 0, 0.1), (0, 0, 0.6)];
    for (matches, mean) in [(2, 0.8), (3, 1.7 / 3.0), (50, 0.45)] {
        let mut check = about(&texts, Method::StMatch);
        check.auxiliary.matches = matches;
        assert!((estimate(&check).unwrap() - (mean - 0.6)).abs() < 1e-12, "{matches}");
    }
}

/// No sum of the two concepts' own effects fits this model.
#[test]
fn propagate_finds_an_effect_that_depends_on_another_concept() {
    let text = |a: u8, b: u8| (a, b, [[0.2, 0.8], [0.7, 0.4]][usize::from(a)][usize::from(b)]);
    for (b, effect) in [(0, 0.5), (1, -0.4)] {
        let pool = (0..80).map(|at| text(at % 2, at / 2 % 2));
        let texts: Vec<_> = [text(0, b), text(1, b)].into_iter().chain(pool).collect();
        let own = estimate(&about(&texts, Method::Propagate)).unwrap();
        assert!((own - effect).abs() < 0.03, "{own}");
    }
}
