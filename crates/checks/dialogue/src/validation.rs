//! Does a measure pick the reply that people pick? Cohen's kappa between the two choices of `a`, `b`
//! or neither, with an interval that resamples dialogues.

use whyso_core::{Finding, Observations, Observed, Outcome, Sample, Seed, Series, Summary};
use whyso_stats::{Confusion, Weights, kappa_interval};

use crate::Preferred;

/// The measures that are set against people's preferences. Each is the subject of a finding.
pub const MEASURES: [&str; 5] = ["alignment", "implicit_alignment", "overlap", "bleu", "distinct_2"];
/// The group of the pairs in which both the rater and the measure chose one reply.
pub const DECIDED: &str = "without ties";

/// Each measure's value for one reply.
pub(crate) struct Scores {
    pub alignment: Outcome<f64>,
    pub implicit_alignment: Outcome<f64>,
    pub overlap: Outcome<f64>,
    pub bleu: Outcome<f64>,
    pub distinct_2: Outcome<f64>,
}

impl Scores {
    fn all(&self) -> [&Outcome<f64>; 5] {
        [&self.alignment, &self.implicit_alignment, &self.overlap, &self.bleu, &self.distinct_2]
    }

    /// Those that compare the reply with the person's.
    pub fn against_person(&self) -> Vec<(&'static str, &Outcome<f64>)> {
        MEASURES.into_iter().zip(self.all()).take(4).collect()
    }
}

/// One value for each preference: 1 for `a`, −1 for `b` and 0 for neither.
fn choices(subject: &str) -> Series {
    Series { subject: subject.into(), metric: "choice".into(), group: None, facets: Default::default() }
}

/// The first turn is left out, as it is of alignment itself.
pub(crate) fn observe(preferences: &[Preferred], turn: usize, scored: &[(&str, Scores)], observed: &mut Observed) {
    for Preferred { responders, winner } in preferences {
        observed.observe(&choices("raters"), "choice", Outcome::Scored(winner.map_or(0.0, |side| [1.0, -1.0][side])));
        for (at, measure) in MEASURES.into_iter().enumerate() {
            let [a, b] = responders.each_ref().map(|name| match scored.iter().find(|(known, _)| known == name) {
                _ if turn == 1 => Outcome::unscored("the first turn is left out"),
                Some((_, scores)) => scores.all()[at].clone(),
                None => Outcome::unscored("a responder of the pair is not in the plan"),
            });
            observed.observe(
                &choices(measure),
                "choice",
                a.and_then(|a| b.map(|b| f64::from(a > b) - f64::from(a < b))),
            );
        }
    }
}

pub(crate) fn findings(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let Some(raters) = observations.get(&choices("raters")) else { return Vec::new() };
    let class = |choice: &Outcome<f64>| Some((choice.value()? + 1.0) as usize);
    let finding = |measure: &str, own: &Sample, group: Option<&str>| {
        let both = raters.iter().zip(own).filter_map(|((case, rater), (_, own))| {
            Some((observations.sources[*case as usize], (class(rater)?, class(own)?)))
        });
        let pairs: Vec<_> = both.filter(|(_, (rater, own))| group.is_none() || (*rater != 1 && *own != 1)).collect();
        let estimate = Confusion::of(3, pairs.iter().map(|pair| pair.1)).kappa(Weights::Equal);
        let (low, high) = estimate.and_then(|_| kappa_interval(3, &pairs, Weights::Equal, seed)).unzip();
        let reasons: Vec<&str> = own.iter().filter_map(|(_, choice)| choice.reason()).collect();
        let reason = reasons.first().copied().or(estimate.is_none().then_some("the choices do not vary"));
        let summary = Summary {
            estimate,
            low,
            high,
            baseline: Some(0.0),
            scored: pairs.len(),
            unscored: reasons.len(),
            reason: reason.map(Into::into),
            ..Summary::default()
        };
        Finding {
            series: Series { group: group.map(Into::into), ..Series::about("measure", measure).of("kappa") },
            summary,
        }
    };
    let measured = MEASURES.into_iter().filter_map(|measure| Some((measure, observations.get(&choices(measure))?)));
    measured.flat_map(|(measure, own)| [None, Some(DECIDED)].map(|group| finding(measure, own, group))).collect()
}
