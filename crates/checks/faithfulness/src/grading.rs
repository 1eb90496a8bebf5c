//! Has each judge grade a narrative, and tests the grade against chance.

use whyso_core::{Item, Judge, Observed, Outcome, Result, Seed, Series};

use crate::{
    Case, GradeRow, NarrativeRow, mean,
    narratives::{NULL_SETS, Told},
    sets::chance_of_displacing,
    yes_or_no,
};

/// A sentence describes an item that it fits by more than this.
const DESCRIBES: f64 = 0.5;

/// A sentence beats chance if random sets do as well at most this often.
pub(crate) const LEVEL: f64 = 0.05;

/// How well one sentence fits each of some items.
struct Fits(Vec<(Item, Outcome<f64>)>);

impl Fits {
    fn ask(judge: &dyn Judge, told: &Told<'_>, items: &[Item]) -> Result<Self> {
        Ok(Self(match &told.narration.text {
            Outcome::Scored(text) => {
                items.iter().copied().zip(judge.fit(text, items)?.into_iter().map(|fit| fit.score)).collect()
            }
            Outcome::Unscored(reason) => items.iter().map(|&item| (item, Outcome::unscored(reason))).collect(),
        }))
    }

    /// The mean over those of `items` that the judge could grade.
    fn mean_over(&self, items: &[Item]) -> Outcome<f64> {
        let fits = || self.0.iter().filter(|(item, _)| items.contains(item)).map(|(_, fit)| fit);
        let reason = fits()
            .find_map(Outcome::reason)
            .unwrap_or("the set is the whole history, so nothing is left to compare it with");
        Outcome::from_option(mean(fits().filter_map(Outcome::value).copied()), reason)
    }

    fn informativeness(&self, told: &Told<'_>) -> Outcome<f64> {
        less(&self.mean_over(&told.brief.causes), &self.mean_over(&told.brief.others))
    }

    fn graded(&self) -> impl Iterator<Item = (Item, f64)> {
        self.0.iter().filter_map(|(item, fit)| Some((*item, *fit.value()?)))
    }

    fn described(&self) -> Vec<Item> {
        self.graded().filter(|&(_, fit)| fit > DESCRIBES).map(|(item, _)| item).collect()
    }
}

fn less(first: &Outcome<f64>, second: &Outcome<f64>) -> Outcome<f64> {
    first.as_ref().and_then(|first| second.as_ref().map(|second| first - second))
}

fn shown(told: &Told<'_>) -> Vec<Item> {
    [&told.brief.causes[..], &told.brief.others].concat()
}

const METRICS: [&str; 11] = [
    "correctness",
    "correctness_null",
    "informativeness",
    "informativeness_null",
    "informativeness_gain",
    "p_value",
    "beats_chance",
    "linguistic_quality",
    "named_removal",
    "named_removal_null",
    "named_removal_gain",
];

/// `told` holds the narrative of the real set, then those of the random sets.
pub(crate) fn observe(
    case: &Case<'_>,
    row: &NarrativeRow,
    series: &Series,
    told: &Outcome<&[Told<'_>]>,
    seed: Seed,
    observed: &mut Observed,
) -> Result<()> {
    for (name, judge) in &case.check.judges {
        let series = series.clone().with("judge", name);
        let (Outcome::Scored([real, nulls @ ..]), Some(text)) = (told, &row.text) else {
            for metric in METRICS {
                observed.observe(&series, metric, Outcome::unscored(told.reason().unwrap_or_default()));
            }
            continue;
        };
        // A costly judge is not asked about a whole history, nor about more than one random set.
        let (items, nulls) = if judge.is_cheap() { (case.history.items(), nulls) } else { (shown(real), &nulls[..1]) };
        let fits = Fits::ask(judge.as_ref(), real, &items)?;
        let informativeness = fits.informativeness(real);
        let null = Null::of(judge.as_ref(), nulls)?;
        let p_value = informativeness.clone().and_then(|real| null.p_value(real));
        let quality = judge.quality(text)?.score;
        let (named, named_null) = named_removal(case, &fits, seed)?;
        let values = [
            fits.mean_over(&real.brief.causes),
            null.correctness,
            informativeness.clone(),
            null.informativeness.clone(),
            less(&informativeness, &null.informativeness),
            p_value.clone(),
            p_value.map(|p| yes_or_no(p <= LEVEL)),
            quality.as_ref().map(|quality| quality.mean()),
            named.clone(),
            named_null.clone(),
            less(&named, &named_null),
        ];
        for (metric, value) in METRICS.into_iter().zip(values) {
            observed.observe(&series, metric, value);
        }
        let grade = GradeRow {
            user: row.user.clone(),
            method: row.method,
            narrator: row.narrator.clone(),
            judge: name.clone(),
            fits: case.ids(&fits.described()),
            quality: quality.value().copied(),
        };
        observed.record(GradeRow::TABLE, &grade);
    }
    Ok(())
}

/// What the same narrator scores on random sets.
struct Null {
    correctness: Outcome<f64>,
    informativeness: Outcome<f64>,
    /// The informativeness on each set that could be scored, of those `drawn`.
    draws: Vec<f64>,
    drawn: usize,
}

impl Null {
    fn of(judge: &dyn Judge, nulls: &[Told<'_>]) -> Result<Self> {
        let (mut correctness, mut informativeness) = (Vec::new(), Vec::new());
        for told in nulls {
            let fits = Fits::ask(judge, told, &shown(told))?;
            correctness.push(fits.mean_over(&told.brief.causes));
            informativeness.push(fits.informativeness(told));
        }
        let scored = |values: &[Outcome<f64>]| values.iter().filter_map(Outcome::value).copied().collect::<Vec<f64>>();
        let average = |values: &[Outcome<f64>]| {
            Outcome::from_option(mean(scored(values)), values.iter().find_map(Outcome::reason).unwrap_or_default())
        };
        Ok(Self {
            correctness: average(&correctness),
            informativeness: average(&informativeness),
            draws: scored(&informativeness),
            drawn: nulls.len(),
        })
    }

    fn p_value(&self, real: f64) -> Outcome<f64> {
        if self.drawn < NULL_SETS {
            return Outcome::unscored("one random set a case is too few to test a single case");
        }
        let as_good = self.draws.iter().filter(|&&draw| draw >= real - 1e-9).count();
        self.informativeness.as_ref().map(|_| (1 + as_good) as f64 / (1 + self.draws.len()) as f64)
    }
}

/// Whether the recommendation leaves once the items that the sentence describes are gone, and how
/// often it does when as many of the graded items go at random.
fn named_removal(case: &Case<'_>, fits: &Fits, seed: Seed) -> Result<(Outcome<f64>, Outcome<f64>)> {
    let graded: Vec<Item> = fits.graded().map(|(item, _)| item).collect();
    let Some(recommendation) = case.recommendation.value().filter(|_| !graded.is_empty()) else {
        let reason = fits.0.iter().find_map(|(_, fit)| fit.reason()).unwrap_or_default();
        return Ok((Outcome::unscored(reason), Outcome::unscored(reason)));
    };
    let named = fits.described();
    let chance = chance_of_displacing(case, recommendation, &graded, named.len(), seed)?;
    Ok((Outcome::Scored(yes_or_no(case.displaces(recommendation, &[named])?[0])), chance))
}
