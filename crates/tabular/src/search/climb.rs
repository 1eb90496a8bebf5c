//! Finds some change that wins, however many features it takes, and then gives back what is not needed.
//!
//! Every feature is set at once to its best value. For a model that sums over its features, such as a
//! logistic one, that is the best change there is, so more freedom can't hide a recourse. Other models
//! are climbed from there, feature by feature, and from random changes.

use rand::{Rng, seq::IndexedRandom};
use whyso_core::{Profile, Result, Seed};

use super::{Problem, with};
use crate::decision::Ruling;

/// The most random changes that are tried, and the most rounds over all features.
const RANDOM: usize = 2048;
const ROUNDS: usize = 4;

/// The log-odds of the wanted outcome against the bar. Unlike the margin, it tells tiny chances apart.
fn height(ruling: &Ruling) -> f64 {
    let height = ruling.chance.max(f64::MIN_POSITIVE).ln() - (ruling.chance - ruling.margin).max(1e-300).ln();
    if ruling.chance.is_nan() { f64::MIN } else { height }
}

/// The place of the highest, and the last among equals.
fn highest(rulings: &[Ruling]) -> usize {
    (0..rulings.len()).max_by(|&a, &b| height(&rulings[a]).total_cmp(&height(&rulings[b]))).unwrap_or(0)
}

/// Far from the boundary a chance rounds to 0, so values are also tried on a `borderline` person.
pub(super) fn search(problem: &Problem<'_>, borderline: Option<&[f64]>) -> Result<Option<Vec<f64>>> {
    let (start, values) = (problem.space.start(problem.person), problem.spaced());
    let guide = borderline.unwrap_or(problem.person);
    let mut starts = vec![best_values(problem, &values, guide)?, best_values(problem, &values, problem.person)?];
    let mut random = Seed::new(0).child("climb").random();
    for _ in 0..RANDOM.min(problem.budget / 50) {
        let share: f64 = random.random();
        let mut draw = |(values, &own): (&Vec<f64>, &f64)| match random.random_bool(share) {
            true => values.choose(&mut random).copied().unwrap_or(own),
            false => own,
        };
        starts.push(values.iter().zip(&start).map(&mut draw).collect());
    }
    let rulings = problem.rule(&starts)?;
    let mut places = vec![0, 1, highest(&rulings)];
    places.sort_by_key(|&at| !rulings[at].accepted);
    for at in places {
        if let Some(target) = ascend(problem, &values, starts[at].clone(), rulings[at])? {
            return give_back(problem, guide, target).map(Some);
        }
    }
    Ok(None)
}

/// `guide`, with one feature as the person would have it at each of these values.
fn tried_on(problem: &Problem<'_>, guide: &[f64], feature: usize, values: &[f64]) -> Result<Vec<Ruling>> {
    let start = problem.space.start(problem.person);
    let row = |&value: &f64| {
        let (changed, mut row) = (problem.space.apply(problem.person, &with(&start, feature, value)), guide.to_vec());
        problem.space.features[feature].columns().for_each(|column| row[column] = changed[column]);
        row
    };
    problem.decision.rule(&values.iter().map(row).collect::<Vec<Profile>>())
}

/// Each feature at the value that does most for `guide`, or as it is if none does anything.
fn best_values(problem: &Problem<'_>, values: &[Vec<f64>], guide: &[f64]) -> Result<Vec<f64>> {
    let mut target = problem.space.start(problem.person);
    for (feature, values) in values.iter().enumerate() {
        let values = [values, &target[feature..=feature]].concat();
        target[feature] = values[highest(&tried_on(problem, guide, feature, &values)?)];
    }
    Ok(target)
}

fn ascend(
    problem: &Problem<'_>,
    values: &[Vec<f64>],
    mut at: Vec<f64>,
    mut ruling: Ruling,
) -> Result<Option<Vec<f64>>> {
    let start = problem.space.start(problem.person);
    for _ in 0..ROUNDS {
        let before = height(&ruling);
        for (feature, values) in values.iter().enumerate() {
            if ruling.accepted {
                break;
            }
            let values = values.iter().chain([&start[feature], &at[feature]]);
            let mut targets: Vec<_> = values.map(|&value| with(&at, feature, value)).collect();
            let rulings = problem.rule(&targets)?;
            let best = highest(&rulings);
            (at, ruling) = (targets.swap_remove(best), rulings[best]);
        }
        if height(&ruling) <= before {
            break;
        }
    }
    Ok((ruling.accepted && problem.wins(&at)?).then_some(at))
}

/// Makes the moves of a winning change one by one, those that do most for their cost first, until it wins.
fn give_back(problem: &Problem<'_>, guide: &[f64], target: Vec<f64>) -> Result<Vec<f64>> {
    let (mut at, mut moves) = (problem.space.start(problem.person), Vec::new());
    for feature in problem.moved(&target) {
        let ends = tried_on(problem, guide, feature, &[at[feature], target[feature]])?;
        let (cost, distance) = problem.rank(&with(&at, feature, target[feature]));
        moves.push(((height(&ends[1]) - height(&ends[0])) / (cost + 1e-6 * distance), feature));
    }
    moves.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, feature) in moves {
        at[feature] = target[feature];
        if problem.wins(&at)? {
            break;
        }
    }
    Ok(at)
}
