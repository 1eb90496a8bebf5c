//! The judges' figures that people have corrected, for the verdicts that would rest on them.

use whyso_core::{End, Extreme, Range, Result, Series, Summary};
use whyso_project::{Part, Rater, Run, Store};
use whyso_stats::{gap, wilson};
use whyso_study::{StudyFinding, corrections};

use super::StudyRecord;

/// What one study's raters made of one judge's figure for one subject.
pub struct Correction {
    pub study: String,
    /// Of the answers. `None` if they have changed since they were sealed.
    pub fingerprint: Option<String>,
    /// The method whose sentences were rated.
    method: Option<String>,
    /// Its baseline is the judge's own figure.
    finding: StudyFinding,
}

/// Those of the studies that were drawn from this very work. Simulated raters correct nothing.
pub fn corrections_of(store: &Store, run: &Run, part: &Part) -> Result<Vec<Correction>> {
    let mut all = Vec::new();
    for study in store.studies()?.iter().filter(|study| study.was_drawn_from(&part.fingerprint) && !study.simulated) {
        let record = StudyRecord::load(store, &study.name)?;
        let first = run.plan.checks.named(&part.check).and_then(|table| table.methods().into_iter().next());
        let method = record.design.settings.method.clone().or(first);
        let fingerprint = store.answers_fingerprint(study).ok();
        let findings = corrections(&record.design, &record.ratings(Rater::counts)).into_iter();
        let own = findings.filter(|one| one.metric == "corrected" && one.question.check == part.check);
        all.extend(own.filter(|one| one.summary.estimate.is_some() || fingerprint.is_none()).map(|finding| {
            Correction { study: study.name.clone(), fingerprint: fingerprint.clone(), method: method.clone(), finding }
        }));
    }
    Ok(all)
}

impl Correction {
    /// Whether the figure rests on the answers of this judge about this subject.
    pub fn bears_on(&self, series: &Series) -> bool {
        let (StudyFinding { subject, judge, .. }, [rated, resting]) = (&self.finding, self.finding.question.corrects);
        subject.as_ref() == Some(&series.subject)
            && series.facet("judge").is_none_or(|own| Some(own) == judge.as_deref())
            && rated.iter().chain(resting).any(|metric| *metric == series.metric)
    }

    /// Whether it is the very figure that raters were asked about.
    pub fn corrects(&self, series: &Series) -> bool {
        self.bears_on(series)
            && self.finding.question.corrects[0].contains(&series.metric.as_str())
            && series.facet("method").is_none_or(|own| Some(own) == self.method.as_deref())
    }

    /// Whether raters said yes less often than the judge, beyond chance.
    pub fn refutes_judge(&self) -> bool {
        let Summary { high, baseline, .. } = self.finding.summary;
        high.zip(baseline).is_some_and(|(high, judged)| high < judged)
    }

    /// How many people's cases were put to raters.
    pub fn rated(&self) -> usize {
        self.finding.summary.scored + self.finding.summary.unscored
    }

    /// A judge's figure, moved as the raters move that of the study's pool. A slice of the sample adds its
    /// own doubt to theirs. What raters could not tell is unscored, like what the judge could not.
    pub fn apply(&self, judged: &Summary, is_slice: bool) -> Summary {
        let rated = &self.finding.summary;
        let error = |value: Option<f64>| Some(rated.baseline? - value?);
        let error = Summary {
            estimate: error(rated.estimate),
            low: error(rated.high),
            high: error(rated.low),
            ..Summary::default()
        };
        let (low, high) = if is_slice { (judged.low, judged.high) } else { (judged.estimate, judged.estimate) };
        let moved = gap(&Summary { low, high, range: None, ..judged.clone() }, &error);
        let [estimate, low, high] = [moved.estimate, moved.low, moved.high].map(|end| Some(end?.clamp(0.0, 1.0)));

        // The share that is unscored, and the most that it may be.
        let share = |unscored: f64, of: usize| match unscored > 0.0 {
            true => (unscored, wilson((unscored * of as f64).ceil().min(of as f64) as usize, of, 0.95).1),
            false => (0.0, 0.0),
        };
        let by_judge =
            share(judged.range.map_or(0.0, |range| range.unscored), (judged.scored + judged.unscored).max(1));
        let by_raters = share(rated.unscored as f64 / self.rated().max(1) as f64, self.rated().max(1));
        let [unscored, utmost] = [(by_judge.0, by_raters.0), (by_judge.1, by_raters.1)].map(|(a, b)| a + b - a * b);
        let extreme = |end: End| {
            let mixed =
                |value: Option<f64>, share: f64| Some(value? * (1.0 - share) + share * f64::from(end == End::Most));
            let (below, above) = if end == End::Least { (utmost, unscored) } else { (unscored, utmost) };
            Some(Extreme { estimate: mixed(estimate, unscored)?, low: mixed(low, below), high: mixed(high, above) })
        };
        let range = (unscored > 0.0).then(|| Range { unscored, least: extreme(End::Least), most: extreme(End::Most) });
        Summary { estimate, low, high, range, reason: judged.reason.clone().or(rated.reason.clone()), ..judged.clone() }
    }
}
