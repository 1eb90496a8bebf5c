//! Has each judge grade a narrative, and tests the grade against chance.

use whyso_core::{Item, Judge, Observed, Outcome, Result, Seed, Series};

use crate::{
    Case, GradeRow, NarrativeRow, distinct, mean,
    narratives::{NULL_SETS, Told},
    sets::chance_of_displacing,
    yes_or_no,
};

/// A sentence describes an item that it fits by more than this.
const DESCRIBES: f64 = 0.5;

/// A sentence beats chance if random sets do as well at most this often.
pub(crate) const LEVEL: f64 = 0.05;

/// How well one sentence fits each of some items.
pub(crate) struct Fits {
    scores: Vec<(Item, Outcome<f64>)>,
    pub calls: Vec<String>,
}

impl Fits {
    pub fn ask(judge: &dyn Judge, text: &Outcome<String>, items: &[Item]) -> Result<Self> {
        let mut fits = Self { scores: Vec::with_capacity(items.len()), calls: Vec::new() };
        match text {
            Outcome::Scored(text) => {
                for (&item, judged) in items.iter().zip(judge.fit(text, items)?) {
                    fits.scores.push((item, judged.score));
                    fits.calls.extend(judged.calls);
                }
            }
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => {
                fits.scores.extend(items.iter().map(|&item| (item, Outcome::unscored(reason))))
            }
        }
        Ok(fits)
    }

    /// The mean over the items that the judge could grade. `if_none` is the reason where there are no items.
    pub fn mean(&self, if_none: &str) -> Outcome<f64> {
        average(self.scores.iter().map(|(_, fit)| fit), if_none)
    }

    fn mean_over(&self, items: &[Item]) -> Outcome<f64> {
        let fits = self.scores.iter().filter(|(item, _)| items.contains(item)).map(|(_, fit)| fit);
        average(fits, "the set is the whole history, so nothing is left to compare it with")
    }

    fn informativeness(&self, told: &Told<'_>) -> Outcome<f64> {
        less(&self.mean_over(&told.brief.causes), &self.mean_over(&told.brief.others))
    }

    fn graded(&self) -> impl Iterator<Item = (Item, f64)> {
        self.scores.iter().filter_map(|(item, fit)| Some((*item, *fit.value()?)))
    }

    pub fn described(&self) -> Vec<Item> {
        self.graded().filter(|&(_, fit)| fit > DESCRIBES).map(|(item, _)| item).collect()
    }

    pub fn missed(&self, among: &[Item]) -> Vec<Item> {
        self.graded().filter(|(item, fit)| *fit <= DESCRIBES && among.contains(item)).map(|(item, _)| item).collect()
    }

    /// The mean gap between two judges' fits, over the items that both graded.
    fn disagreement(&self, other: &Self) -> Outcome<f64> {
        let gap = |(item, fit): (Item, f64)| Some((fit - other.graded().find(|&(theirs, _)| theirs == item)?.1).abs());
        Outcome::from_option(mean(self.graded().filter_map(gap)), "no item was graded by both judges")
    }
}

/// The mean of the scored values, or else the reason of the first.
fn average<'a>(values: impl Iterator<Item = &'a Outcome<f64>> + Clone, if_none: &'a str) -> Outcome<f64> {
    let scored = mean(values.clone().filter_map(Outcome::value).copied());
    scored
        .map_or_else(|| Outcome::unscored(values.clone().find_map(Outcome::reason).unwrap_or(if_none)), Outcome::Scored)
}

pub(crate) fn less(first: &Outcome<f64>, second: &Outcome<f64>) -> Outcome<f64> {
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
    let mut first_fits: Option<Fits> = None;
    for (place, (name, judge)) in case.check.judges.iter().enumerate() {
        let series = series.clone().with("judge", name);
        let (Outcome::Scored([real, nulls @ ..]), Some(text)) = (told, &row.text) else {
            for metric in METRICS.into_iter().chain((place > 0).then_some("disagreement")) {
                observed.observe(&series, metric, Outcome::unscored(told.reason().unwrap_or_default()));
            }
            continue;
        };
        // A costly judge is not asked about a whole history, nor about more than one random set.
        let (items, nulls) = if judge.is_cheap() { (case.history.items(), nulls) } else { (shown(real), &nulls[..1]) };
        let fits = Fits::ask(judge.as_ref(), &real.narration.text, &items)?;
        let informativeness = fits.informativeness(real);
        let null = Null::of(judge.as_ref(), nulls)?;
        let p_value = informativeness.clone().and_then(|real| null.p_value(real));
        let quality = judge.quality(text)?;
        let (named, named_null) = named_removal(case, &fits, seed)?;
        let values = [
            fits.mean_over(&real.brief.causes),
            null.correctness,
            informativeness.clone(),
            null.informativeness.clone(),
            less(&informativeness, &null.informativeness),
            p_value.clone(),
            p_value.map(|p| yes_or_no(p <= LEVEL)),
            quality.score.as_ref().map(|quality| quality.mean()),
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
            misses: case.ids(&fits.missed(&shown(real))),
            quality: quality.score.value().copied().filter(|_| judge.has_criteria()),
            calls: distinct([fits.calls.clone(), quality.calls, null.calls].concat()),
        };
        observed.record(GradeRow::TABLE, &grade);
        match &first_fits {
            Some(first) => observed.observe(&series, "disagreement", fits.disagreement(first)),
            None => first_fits = Some(fits),
        }
    }
    Ok(())
}

/// What the same narrator scores on random sets.
struct Null {
    correctness: Outcome<f64>,
    informativeness: Outcome<f64>,
    /// The informativeness on each set.
    draws: Vec<Outcome<f64>>,
    calls: Vec<String>,
}

impl Null {
    fn of(judge: &dyn Judge, nulls: &[Told<'_>]) -> Result<Self> {
        const NONE: &str = "no random set was drawn";
        let (mut correctness, mut draws, mut calls) = (Vec::new(), Vec::new(), Vec::new());
        for told in nulls {
            let fits = Fits::ask(judge, &told.narration.text, &shown(told))?;
            correctness.push(fits.mean_over(&told.brief.causes));
            draws.push(fits.informativeness(told));
            calls.extend(fits.calls);
        }
        Ok(Self {
            correctness: average(correctness.iter(), NONE),
            informativeness: average(draws.iter(), NONE),
            draws,
            calls,
        })
    }

    fn p_value(&self, real: f64) -> Outcome<f64> {
        if self.draws.len() < NULL_SETS {
            return Outcome::unscored("one random set a case is too few to test a single case");
        }
        let scored = || self.draws.iter().filter_map(Outcome::value);
        let as_good = scored().filter(|&&draw| draw >= real - 1e-9).count();
        self.informativeness.as_ref().map(|_| (1 + as_good) as f64 / (1 + scored().count()) as f64)
    }
}

/// Whether the recommendation leaves once the items that the sentence describes are gone, and how
/// often it does when as many of the graded items go at random.
fn named_removal(case: &Case<'_>, fits: &Fits, seed: Seed) -> Result<(Outcome<f64>, Outcome<f64>)> {
    let graded: Vec<Item> = fits.graded().map(|(item, _)| item).collect();
    let Some(recommendation) = case.recommendation.value().filter(|_| !graded.is_empty()) else {
        let unscored = fits.mean("the history is empty");
        return Ok((unscored.clone(), unscored));
    };
    let named = fits.described();
    let chance = chance_of_displacing(case, recommendation, &graded, named.len(), seed)?;
    Ok((Outcome::Scored(yes_or_no(case.displaces(recommendation, &[named])?[0])), chance))
}
