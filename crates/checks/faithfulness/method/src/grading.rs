//! Has each judge grade a narrative: against its causes, against chance, and against another user's causes.

use whyso_core::{Bounded, Bounds, Brief, Item, Judge, Observed, Outcome, Result, Seed, Series};

use crate::{
    Case, GradeRow, NarrativeRow,
    chance::Chance,
    distinct,
    fits::{Fits, discounted, share},
    metrics::{observe_each, observe_lack},
    sets::chance_of_displacing,
};

/// Those that rest on the set alone, and those that also need some other items of the history.
const OF_SET: [&str; 6] = [
    "correctness",
    "correctness_null",
    "linguistic_quality",
    "named_removal",
    "named_removal_null",
    "named_removal_gain",
];
const OF_CONTRAST: [&str; 6] =
    ["informativeness", "informativeness_null", "informativeness_gain", "personal_gain", "p_value", "beats_chance"];

/// What the sentences about one removal set are graded against.
pub(crate) struct Grader<'a> {
    pub case: &'a Case<'a>,
    /// Whether the set leaves some of the history to compare it with.
    pub contrast: Outcome<()>,
    /// The causes and the others of another user.
    pub stranger: Outcome<[Vec<Item>; 2]>,
    pub seed: Seed,
}

impl Grader<'_> {
    pub fn observe(
        &self,
        row: &NarrativeRow,
        series: &Series,
        told: &Outcome<(&Brief<'_>, String)>,
        observed: &mut Observed,
    ) -> Result<()> {
        let mut first_fits: Option<Fits> = None;
        for (place, (name, judge)) in self.case.check.judges.iter().enumerate() {
            let (series, judge) = (series.clone().with("judge", name), judge.as_ref());
            let (brief, text) = match told.as_ref().into_value() {
                Ok((brief, text)) => (*brief, text),
                Err(lack) => {
                    observe_lack(observed, &series, &OF_SET, &lack);
                    let contrast = lack.clone().zip(self.contrast.clone()).map(|(value, ())| value);
                    observe_lack(observed, &series, &OF_CONTRAST, &contrast);
                    observe_lack(observed, &series, (place > 0).then_some("disagreement").as_slice(), &lack);
                    continue;
                }
            };
            // A costly judge is not asked about a whole history.
            let shown = [&brief.causes[..], &brief.others].concat();
            let fits =
                Fits::ask(judge, text, &if judge.is_cheap() { self.case.history.items() } else { shown.clone() })?;
            let (chance, quality) = (Chance::new(&fits, brief, self.seed), judge.quality(text)?);
            let [named, named_null, named_gain] = self.named_removal(&fits)?;
            let correctness = discounted(fits.mean_over(&brief.causes), judge.idle_alternatives(text, &brief.causes));
            let real = correctness.less(&fits.mean_over(&brief.others));
            let reads_well = share(quality.score.as_ref().map(|quality| quality.mean()));
            let values = [correctness, share(chance.correctness()), reads_well, named, named_null, named_gain];
            observe_each(observed, &series, &OF_SET, &values);

            let mut calls = [fits.calls.clone(), quality.calls].concat();
            match self.contrast.as_ref().and_then(|_| real.value.clone()).into_value() {
                Ok(_) => {
                    let elsewhere = self.on_stranger(judge, text, &mut calls)?;
                    observe_each(observed, &series, &OF_CONTRAST, &contrasts(real, &chance, &elsewhere));
                }
                Err(lack) => observe_lack(observed, &series, &OF_CONTRAST, &lack),
            }

            let grade = GradeRow {
                user: row.user.clone(),
                method: row.method,
                narrator: row.narrator.clone(),
                judge: name.clone(),
                fits: self.case.ids(&fits.described()),
                misses: self.case.ids(&fits.missed(&shown)),
                quality: quality.score.value().copied().filter(|_| judge.has_criteria()),
                calls: distinct(calls),
            };
            observed.record(GradeRow::TABLE, &grade);
            match &first_fits {
                Some(first) => observe_each(observed, &series, &["disagreement"], &[fits.disagreement(first)]),
                None => first_fits = Some(fits),
            }
        }
        Ok(())
    }

    /// The sentence's informativeness about another user's causes. It adds the keys of its calls.
    fn on_stranger(&self, judge: &dyn Judge, text: &str, calls: &mut Vec<String>) -> Result<Bounded> {
        let [causes, others] = match self.stranger.as_ref().into_value() {
            Ok(both) => both,
            Err(lack) => return Ok(Bounded::new(lack, -1.0, 1.0)),
        };
        let mut fits = Fits::ask(judge, text, &[&causes[..], others].concat())?;
        calls.append(&mut fits.calls);
        Ok(fits.informativeness(causes, others))
    }

    /// Whether the recommendation leaves once the items that the sentence describes are gone, how often
    /// it does when as many go at random, and the difference. The bounds take the ungraded items out too.
    fn named_removal(&self, fits: &Fits) -> Result<[Bounded; 3]> {
        let fit = fits.mean("the history is empty");
        let recommendation = match self.case.recommendation.as_ref().zip(fit.value).into_value() {
            Ok((recommendation, _)) => recommendation,
            Err(lack) => return Ok([0.0, 0.0, -1.0].map(|least| Bounded::new(lack.clone(), least, 1.0))),
        };
        let pool: Vec<Item> = fits.all().map(|(item, _)| item).collect();
        let remove = |named: Vec<Item>| -> Result<[f64; 3]> {
            let chance = chance_of_displacing(self.case, recommendation, &pool, named.len(), self.seed)?;
            let left = f64::from(self.case.displaces(recommendation, &[named])?[0]);
            Ok([left, chance, left - chance])
        };
        let (values, ungraded) = (remove(fits.described())?, fits.ungraded());
        let others = if ungraded.is_empty() { values } else { remove([fits.described(), ungraded].concat())? };
        Ok([0, 1, 2].map(|at| {
            let (least, most) = (values[at].min(others[at]), values[at].max(others[at]));
            Bounded { value: Outcome::Scored(values[at]), bounds: Bounds { least, most, ..fit.bounds } }
        }))
    }
}

/// The values of [`OF_CONTRAST`], from the informativeness about this user's causes and about another's.
fn contrasts(real: Bounded, chance: &Chance, elsewhere: &Bounded) -> [Bounded; 6] {
    // A random set is as likely to hold any item as the rest is, so ungraded items don't shift the null.
    let null = Bounded::new(chance.informativeness(), -1.0, 1.0);
    let (gain, personal) = (real.less(&null), real.less(elsewhere));
    [real, null, gain, personal, share(chance.p_value()), chance.is_beaten()]
}
