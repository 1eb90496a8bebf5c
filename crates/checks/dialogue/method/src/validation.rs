//! Does a measure pick the reply that people pick? Cohen's kappa between the two choices of `a`, `b`
//! or neither, with an interval that resamples dialogues.

use whyso_core::{Extreme, Finding, Observations, Observed, Outcome, Range, Sample, Seed, Series, Summary};
use whyso_stats::{Confusion, Weights, kappa_interval, with_figure};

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
                _ if turn == 1 => Outcome::not_applicable("the first turn is left out"),
                Some((_, scores)) => scores.all()[at].clone(),
                None => Outcome::not_applicable("a responder of the pair is not in the plan"),
            });
            observed.observe(&choices(measure), "choice", a.zip(b).map(|(a, b)| f64::from(a > b) - f64::from(a < b)));
        }
    }
}

/// A preference's dialogue, with the rater's choice and the measure's: 0 for `b`, 1 for neither and 2 for `a`.
type Choices = (u32, (usize, usize));

fn kappa(pairs: &[Choices]) -> Option<f64> {
    Confusion::of(3, pairs.iter().map(|pair| pair.1)).kappa(Weights::Equal)
}

fn summary(observations: &Observations, raters: &Sample, own: &Sample, only_decided: bool, seed: Seed) -> Summary {
    let class = |choice: &Outcome<f64>| Some((choice.value()? + 1.0) as usize);
    // Where the measure has no choice, `filling` gives it one for each of the rater's.
    let pairs = |filling: Option<[usize; 3]>| -> Vec<Choices> {
        let applying = raters.iter().zip(own).filter(|(_, (_, own))| own.applies());
        let both = applying.filter_map(|((case, rater), (_, own))| {
            let rater = class(rater)?;
            Some((observations.sources[*case as usize], (rater, class(own).or(filling.map(|all| all[rater]))?)))
        });
        both.filter(|(_, (rater, own))| !only_decided || (*rater != 1 && *own != 1)).collect()
    };
    let measured = |pairs: &Vec<Choices>| {
        let estimate = kappa(pairs)?;
        let (low, high) = kappa_interval(3, pairs, Weights::Equal, seed).unzip();
        Some(Extreme { estimate, low, high })
    };
    let lacking = |applies: bool| {
        own.iter().filter(move |(_, choice)| choice.applies() == applies).filter_map(|(_, choice)| choice.reason())
    };
    let (scored, unscored, not_applicable) = (pairs(None), lacking(true).count(), lacking(false).count());
    // Kappa is a ratio of two sums over the pairs, so its ends lie among the 27 ways to fill them in.
    let range = (unscored > 0).then(|| {
        let filled = (0..27).map(|way| pairs(Some([way % 3, way / 3 % 3, way / 9])));
        let mut filled: Vec<_> = filled.filter_map(|pairs| Some((kappa(&pairs)?, pairs))).collect();
        filled.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [least, most] = [filled.first(), filled.last()].map(|end| measured(&end?.1));
        Range { unscored: unscored as f64 / (own.len() - not_applicable) as f64, least, most }
    });
    let figure = measured(&scored);
    let reason = lacking(true).chain(lacking(false)).next().or(figure.is_none().then_some("the choices do not vary"));
    let counts = Summary { scored: scored.len(), unscored, not_applicable, ..Summary::default() };
    with_figure(Summary { baseline: Some(0.0), reason: reason.map(Into::into), ..counts }, figure, range)
}

pub(crate) fn findings(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let Some(raters) = observations.get(&choices("raters")) else { return Vec::new() };
    let finding = |measure: &str, own: &Sample, group: Option<&str>| Finding {
        series: Series { group: group.map(Into::into), ..Series::about("measure", measure).of("kappa") },
        summary: summary(observations, raters, own, group.is_some(), seed),
    };
    let measured = MEASURES.into_iter().filter_map(|measure| Some((measure, observations.get(&choices(measure))?)));
    measured.flat_map(|(measure, own)| [None, Some(DECIDED)].map(|group| finding(measure, own, group))).collect()
}
