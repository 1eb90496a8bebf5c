use rand::Rng;
use whyso_core::{End, Experiment, Observations, Outcome, Seed, Series};
use whyso_dialogue::Alignment;
use whyso_stats::{Confusion, Weights};

use crate::found;

/// Dialogues differ widely in how often they match, and in length. An interval over turns would be too narrow.
#[test]
fn the_interval_of_alignment_covers_the_truth() {
    const RUNS: u64 = 400;
    let series = Series::about("responder", "system").of("alignment");
    for (dialogues, most) in [(10, 1.0), (40, 1.0), (30, 0.4)] {
        let covers = |run: &u64| {
            let (mut random, mut all) = (Seed::new(*run).random(), Observations::default());
            for dialogue in 0..dialogues {
                let chance = most * random.random::<f64>().powi(2);
                for _ in 0..random.random_range(2..12) {
                    all.push(
                        &dialogue.to_string(),
                        [(&series, Outcome::Scored(f64::from(random.random_bool(chance))))],
                    );
                }
            }
            let findings = Alignment::summarise(&all, Seed::new(*run).child("summarise"));
            let summary = found(&findings, "alignment", None);
            (summary.low.unwrap()..=summary.high.unwrap()).contains(&(most / 3.0))
        };
        let share = (0..RUNS).filter(covers).count() as f64 / RUNS as f64;
        println!("{dialogues} dialogues, alignment {:.2}: covered in {share}", most / 3.0);
        assert!((0.925..0.995).contains(&share), "{share} with {dialogues} dialogues");
    }
}

/// Every way of filling in the unscored choices is tried.
#[test]
fn the_range_of_kappa_is_that_of_all_that_the_unscored_choices_could_be() {
    let choices = |subject: &str| Series { facets: Default::default(), ..Series::about("", subject).of("choice") };
    let (raters, own) = (choices("raters"), choices("alignment"));
    for run in 0..5 {
        let mut random = Seed::new(run).random();
        let drawn: Vec<[usize; 2]> = (0..12).map(|_| [(); 2].map(|()| random.random_range(0..3))).collect();
        let mut all = Observations::default();
        for (at, pair) in drawn.iter().enumerate() {
            let [rater, choice] = pair.map(|class| Outcome::Scored(class as f64 - 1.0));
            all.push(
                &at.to_string(),
                [(&raters, rater), (&own, if at < 4 { Outcome::unscored("silent") } else { choice })],
            );
        }
        let filled = |way: usize| {
            let pair = |(at, &[rater, own]): (usize, &[usize; 2])| {
                (rater, if at < 4 { way / 3_usize.pow(at as u32) % 3 } else { own })
            };
            Confusion::of(3, drawn.iter().enumerate().map(pair)).kappa(Weights::Equal).unwrap()
        };
        let kappa = found(&Alignment::summarise(&all, Seed::new(0)), "kappa", None).clone();
        for (end, expected) in
            [(End::Least, (0..81).map(filled).reduce(f64::min)), (End::Most, (0..81).map(filled).reduce(f64::max))]
        {
            assert!((kappa.at(end).estimate.unwrap() - expected.unwrap()).abs() < 1e-12, "{kappa:?}");
        }
    }
}
