//! People say yes to 55% of cases, and a judge to 70%. People rate a random sample.

use rand::Rng;
use whyso_core::Seed;
use whyso_stats::{JudgeMean, prediction_powered, wilson};

pub const TRIALS: usize = 1000;
const TRUTH: f64 = 0.55;
const BIAS: f64 = 0.15;

pub struct Scene {
    pub name: &'static str,
    pub cases: usize,
    pub rated: usize,
    /// How often the judge says yes where people do.
    pub hits: f64,
}

pub const SCENES: [Scene; 4] = [
    Scene { name: "informative", cases: 2000, rated: 200, hits: 0.97 },
    Scene { name: "informative", cases: 1000, rated: 100, hits: 0.97 },
    Scene { name: "informative", cases: 200, rated: 40, hits: 0.97 },
    Scene { name: "guessing", cases: 1000, rated: 100, hits: TRUTH + BIAS },
];

#[derive(Default)]
pub struct Seen {
    pub covered: usize,
    pub judge_covered: usize,
    /// The mean widths of the corrected interval, and of Wilson's on people's ratings alone.
    pub width: f64,
    pub people_width: f64,
}

impl Scene {
    pub fn run(&self) -> Seen {
        let false_alarms = (TRUTH + BIAS - TRUTH * self.hits) / (1.0 - TRUTH);
        let (mut seen, mut random) = (Seen::default(), Seed::new(1).child("correction").random());
        for _ in 0..TRIALS {
            let case = |_| {
                let yes = random.random_bool(TRUTH);
                (f64::from(yes), f64::from(random.random_bool(if yes { self.hits } else { false_alarms })))
            };
            let cases: Vec<(f64, f64)> = (0..self.cases).map(case).collect();
            let judge = JudgeMean::of(&cases.iter().map(|case| case.1).collect::<Vec<_>>()).unwrap();
            let rated = &cases[..self.rated];
            let corrected = prediction_powered(rated, judge);
            let (low, high) = corrected.low.zip(corrected.high).unwrap();
            let alone = wilson(rated.iter().filter(|case| case.0 == 1.0).count(), self.rated, 0.95);
            seen.covered += usize::from((low..=high).contains(&TRUTH));
            seen.judge_covered += usize::from((judge.mean - TRUTH).abs() <= 1.96 * judge.variance.sqrt());
            seen.width += (high - low) / TRIALS as f64;
            seen.people_width += (alone.1 - alone.0) / TRIALS as f64;
        }
        seen
    }
}
