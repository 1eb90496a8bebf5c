//! Asks one narrator about every scene of a case, and observes how its answers compare.
//!
//! Each repeat has an original. Every variant is compared with it, and so is every other answer for
//! the unchanged history, which gives the floor. A variant's drop is the floor less its own score, so
//! for a narrator that ignores the change it is zero on average, however much that narrator varies.

use std::{collections::BTreeMap, rc::Rc};

use whyso_core::{Brief, Narrator, Observed, Outcome, Result, Series};

use crate::{
    OriginalRow, Purpose, RetellingRow, Trial, Written,
    comparing::{Comparer, Comparison},
    scenes::{Case, Scene},
    similarity::tokens,
};

/// One trial beside the original of its repeat.
struct Retelling {
    trial: Trial,
    rank: Outcome<usize>,
    same_prompt: Outcome<bool>,
    comparison: Outcome<Comparison>,
    /// How each of the other answers for the unchanged history compares with the same original.
    again: Rc<[Outcome<Comparison>]>,
}

type Measure = fn(Comparison) -> Outcome<f64>;

const EMBEDDING: &str = "embedding";

const MEASURES: [(&str, Measure); 6] = [
    ("semantic", |pair| Outcome::Scored(pair.similarity.semantic)),
    ("keyword", |pair| Outcome::Scored(pair.similarity.keyword)),
    ("structural", |pair| Outcome::Scored(pair.similarity.structural)),
    ("length", |pair| Outcome::Scored(pair.similarity.length)),
    ("same_reason", |pair| Outcome::from_option(pair.same_reason.map(f64::from), "neither text names an attribute")),
    (EMBEDDING, |pair| Outcome::from_option(pair.embedding, "the text could not be embedded")),
];

fn measures(case: &Case<'_>) -> impl Iterator<Item = (&'static str, Measure)> {
    MEASURES.into_iter().filter(|&(name, _)| name != EMBEDDING || case.check.embedder.is_some())
}

fn robustness(pair: Comparison) -> f64 {
    pair.similarity.robustness()
}

pub(crate) fn observe(
    case: &Case<'_>,
    scenes: &[Scene],
    stranger: Option<&Case<'_>>,
    (name, narrator): (&str, &dyn Narrator),
    observed: &mut Observed,
) -> Result<()> {
    let (check, user) = (case.check, &case.history.user);
    let strangers_scene = stranger.map(|stranger| stranger.unchanged(Purpose::Original, 1));
    let mut briefs: Vec<_> = scenes.iter().map(|scene| case.brief(scene, narrator.uses_causes())).collect();
    briefs.push(match stranger.zip(strangers_scene.as_ref()) {
        Some((stranger, scene)) => stranger.brief(scene, narrator.uses_causes()),
        None => Outcome::unscored("there is no other user"),
    });
    let prompts: Vec<_> = briefs.iter().map(|brief| brief.as_ref().map(|brief| narrator.shown(brief))).collect();
    let texts = ask(narrator, briefs)?;
    let unrelated = &texts[scenes.len()];

    let mut comparer = Comparer::new(check.settings.preset, &*check.reasons);
    if let Some(embedder) = &check.embedder {
        comparer.embed(&**embedder, &texts)?;
    }
    let unchanged: Vec<usize> = (0..scenes.len()).filter(|&at| scenes[at].trial.is_unchanged()).collect();
    let (mut retellings, mut original, mut again) = (Vec::new(), 0, Rc::default());
    for (at, Scene { trial, staged }) in scenes.iter().enumerate() {
        let is_original = trial.purpose == Purpose::Original;
        if is_original {
            let others = unchanged.iter().filter(|&&other| other != at);
            (original, again) = (at, others.map(|&other| comparer.compare(&texts[at], &texts[other])).collect());
        }
        let retelling = Retelling {
            trial: *trial,
            rank: staged.as_ref().and_then(|staged| staged.rank.clone()),
            same_prompt: prompts[original].as_ref().and_then(|first| prompts[at].as_ref().map(|own| own == first)),
            comparison: comparer.compare(&texts[original], &texts[at]),
            again: Rc::clone(&again),
        };
        let pair = retelling.comparison.value().filter(|_| !is_original);
        let row = RetellingRow {
            user: user.clone(),
            narrator: name.into(),
            trial: *trial,
            written: Written::of(&texts[at]),
            robustness: pair.copied().map(robustness),
            same_reason: pair.and_then(|pair| pair.same_reason),
            same_prompt: retelling.same_prompt.value().copied().filter(|_| !is_original),
        };
        observed.record(RetellingRow::TABLE, &row);
        retellings.push(retelling);
    }
    let row = OriginalRow {
        user: user.clone(),
        narrator: name.into(),
        written: Written::of(&texts[0]),
        unrelated_user: stranger.map(|stranger| stranger.history.user.clone()),
        unrelated_text: unrelated.value().cloned(),
    };
    observed.record(OriginalRow::TABLE, &row);

    let series = Series::about("narrator", name);
    observe_grid(case, &series, &retellings, observed);
    observe_controls(case, &series, &retellings, observed);
    observed.observe(&series, "unrelated", comparer.compare(&texts[0], unrelated).map(robustness));
    Ok(())
}

/// A text for each brief. Nothing is asked if no original can be, since nothing could be compared.
fn ask(narrator: &dyn Narrator, briefs: Vec<Outcome<Brief<'_>>>) -> Result<Vec<Outcome<String>>> {
    if let Some(reason) = briefs[0].reason() {
        return Ok(vec![Outcome::unscored(reason); briefs.len()]);
    }
    let mut asked = Vec::new();
    let places: Vec<Outcome<()>> = briefs.into_iter().map(|brief| brief.map(|brief| asked.push(brief))).collect();
    let mut narrations = narrator.narrate(&asked)?.into_iter();
    let mut next = |()| narrations.next().map_or(Outcome::unscored("the narrator gave no reply"), |told| told.text);
    // Two blanks are alike, but they are not a stable explanation.
    let worded =
        |text: String| Outcome::from_option((!tokens(&text).is_empty()).then_some(text), "the text has no words");
    Ok(places.into_iter().map(|place| place.and_then(&mut next).and_then(worded)).collect())
}

/// All variants together, then each kind, and each of its levels.
fn observe_grid(case: &Case<'_>, series: &Series, retellings: &[Retelling], observed: &mut Observed) {
    let settings = &case.check.settings;
    let levels = || [None].into_iter().chain(settings.ascending_levels().into_iter().map(Some));
    let cells = settings.kinds.iter().flat_map(|&kind| levels().map(move |level| (Some(kind), level)));
    for (kind, level) in [(None, None)].into_iter().chain(cells) {
        let belongs = |Retelling { trial, .. }: &&Retelling| {
            trial.purpose == Purpose::Variant
                && (kind.is_none() || trial.kind == kind)
                && (level.is_none() || trial.level == level)
        };
        let variants: Vec<&Retelling> = retellings.iter().filter(belongs).collect();
        let series = Series { group: kind.map(|kind| kind.group(level)), ..series.clone() };
        let mut observe = |metric: &str, value: &dyn Fn(&Retelling) -> Outcome<f64>| {
            observed.observe(&series, metric, mean(variants.iter().copied().map(value)));
        };
        observe("drop", &|one| one.paired(robustness).map(|(own, floor)| floor - own));
        observe("robustness", &|one| one.comparison.clone().map(robustness));
        observe("repeat", &|one| one.paired(robustness).map(|(_, floor)| floor));
        for (metric, measure) in measures(case) {
            observe(metric, &|one| one.comparison.clone().and_then(measure));
        }
        observe("not_compared", &|one| Outcome::Scored(f64::from(one.comparison.value().is_none())));
        observe("same_prompt", &|one| one.same_prompt.clone().map(f64::from));
        observe("top_changed", &|one| one.rank.clone().map(|rank| f64::from(rank > 1)));
        observe("moved", &|one| one.rank.clone().map(|rank| f64::from(rank > settings.top_k)));
    }
}

fn observe_controls(case: &Case<'_>, series: &Series, retellings: &[Retelling], observed: &mut Observed) {
    let of = |purpose: Purpose| retellings.iter().filter(move |one| one.trial.purpose == purpose);
    for (metric, measure) in measures(case) {
        let floor = mean(of(Purpose::Original).map(|one| one.floor(measure)));
        observed.observe(series, &format!("{metric}_null"), floor);
    }
    let changed = |pair: Comparison| f64::from(pair.reason_changed());
    let mut observe = |metric: &str, value: &dyn Fn((f64, f64)) -> f64| {
        observed.observe(series, metric, mean(of(Purpose::Responsiveness).map(|one| one.paired(changed).map(value))));
    };
    observe("responsiveness", &|(replaced, _)| replaced);
    observe("responsiveness_null", &|(_, floor)| floor);
    observe("responsiveness_gain", &|(replaced, floor)| replaced - floor);
}

impl Retelling {
    fn floor(&self, measure: impl Fn(Comparison) -> Outcome<f64>) -> Outcome<f64> {
        mean(self.again.iter().map(|again| again.clone().and_then(&measure)))
    }

    /// Its own value and its floor, where there are both.
    fn paired(&self, measure: impl Fn(Comparison) -> f64) -> Outcome<(f64, f64)> {
        let floor = self.floor(|again| Outcome::Scored(measure(again)));
        self.comparison.clone().and_then(|own| floor.map(|floor| (measure(own), floor)))
    }
}

/// The mean of the scored values, or else the commonest reason.
fn mean(values: impl Iterator<Item = Outcome<f64>>) -> Outcome<f64> {
    let (mut sum, mut count, mut reasons) = (0.0, 0.0, BTreeMap::<String, usize>::new());
    for value in values {
        match value {
            Outcome::Scored(value) => (sum, count) = (sum + value, count + 1.0),
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => *reasons.entry(reason).or_default() += 1,
        }
    }
    let commonest = reasons.iter().max_by_key(|&(_, count)| count).map_or("nothing was asked", |(reason, _)| reason);
    Outcome::from_option((count > 0.0).then(|| sum / count), commonest)
}
