use rand::Rng;
use whyso_core::{Check, Observations, Outcome, Seed, Series};
use whyso_dialogue::Alignment;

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
