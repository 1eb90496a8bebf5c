//! Asks one narrator about every condition of a case, and observes how its answers compare.
//!
//! Each repeat has an original. Every variant is compared with it, and so is every other answer for
//! the unchanged history, which gives the floor. A variant's drop is how much less often it keeps the
//! reason than those do, so for a narrator that ignores the change it is zero on average.
//!
//! The narrator writes its own floor and chooses its own words, so neither may better a worst case.

use std::rc::Rc;

use whyso_core::{Bounded, Brief, Narrator, Observed, Outcome, Result, Series};

use crate::{
    OriginalRow, Purpose, RetellingRow, Trial, Written,
    comparing::{Comparer, Comparison, UNREAD},
    conditions::{Case, Condition},
    reason::Reader,
    responding::Response,
    similarity::tokens,
};

/// One trial beside the original of its repeat.
struct Retelling {
    trial: Trial,
    rank: Outcome<usize>,
    same_prompt: Outcome<bool>,
    names_reason: Outcome<bool>,
    comparison: Outcome<Comparison>,
    /// How each of the other answers for the unchanged history compares with the same original.
    again: Rc<[Outcome<Comparison>]>,
    response: Outcome<Response>,
}

type Measure = fn(&Outcome<Comparison>) -> Bounded;

const EMBEDDING: &str = "embedding";

const MEASURES: [(&str, Measure); 6] = [
    ("semantic", |pair| likeness(pair, |pair| Some(pair.similarity.semantic), 0.0)),
    ("keyword", |pair| likeness(pair, |pair| Some(pair.similarity.keyword), 0.0)),
    ("structural", |pair| likeness(pair, |pair| Some(pair.similarity.structural), 0.0)),
    ("length", |pair| likeness(pair, |pair| Some(pair.similarity.length), 0.0)),
    ("same_reason", same_reason),
    (EMBEDDING, |pair| likeness(pair, |pair| pair.embedding, -1.0)),
];

fn measures(case: &Case<'_>) -> impl Iterator<Item = (&'static str, Measure)> {
    MEASURES.into_iter().filter(|&(name, _)| name != EMBEDDING || case.check.embedder.is_some())
}

fn share(value: Outcome<f64>) -> Bounded {
    Bounded::new(value, 0.0, 1.0)
}

fn same_reason(pair: &Outcome<Comparison>) -> Bounded {
    share(pair.as_ref().and_then(|pair| Outcome::from_option(pair.same_reason.map(f64::from), UNREAD)))
}

fn robustness(pair: &Outcome<Comparison>) -> Bounded {
    likeness(pair, |pair| Some(pair.similarity.robustness()), 0.0)
}

/// Boilerplate makes any two texts alike, so where the reason is not kept their likeness vouches for nothing.
fn likeness(pair: &Outcome<Comparison>, measure: fn(&Comparison) -> Option<f64>, least: f64) -> Bounded {
    let value = pair.as_ref().and_then(|pair| Outcome::from_option(measure(pair), "the text could not be embedded"));
    let mut likeness = Bounded::new(value, least, 1.0);
    if pair.value().is_some_and(|pair| pair.same_reason != Some(true)) {
        (likeness.bounds.least, likeness.bounds.unscored) = (least, 1.0);
    }
    likeness
}

fn mean(parts: impl Iterator<Item = Bounded>) -> Bounded {
    Bounded::mean(parts, "nothing was asked")
}

pub(crate) fn observe(
    case: &Case<'_>,
    conditions: &[Condition],
    stranger: Option<&Case<'_>>,
    reader: &Reader<'_>,
    (name, narrator): (&str, &dyn Narrator),
    observed: &mut Observed,
) -> Result<()> {
    let (check, user) = (case.check, &case.history.user);
    let strangers_own = stranger.map(|stranger| stranger.unchanged(Purpose::Original, 1));
    let mut briefs: Vec<_> = conditions.iter().map(|condition| case.brief(condition, narrator.uses_causes())).collect();
    briefs.push(match stranger.zip(strangers_own.as_ref()) {
        Some((stranger, condition)) => stranger.brief(condition, narrator.uses_causes()),
        None => Outcome::not_applicable("there is no other user"),
    });
    let prompts: Vec<_> = briefs.iter().map(|brief| brief.as_ref().map(|brief| narrator.shown(brief))).collect();
    let texts = ask(narrator, briefs)?;
    let unrelated = &texts[conditions.len()];

    let mut comparer = Comparer::new(check.settings.preset, reader, check.embedder.as_deref(), &texts)?;
    let unchanged: Vec<usize> = (0..conditions.len()).filter(|&at| conditions[at].trial.is_unchanged()).collect();
    let (mut retellings, mut original, mut again) = (Vec::new(), 0, Rc::default());
    for (at, Condition { trial, input, replacement }) in conditions.iter().enumerate() {
        let is_original = trial.purpose == Purpose::Original;
        if is_original {
            let others = unchanged.iter().filter(|&&other| other != at);
            (original, again) = (at, others.map(|&other| comparer.compare(&texts[at], &texts[other])).collect());
        }
        let reasons = comparer.reason(&texts[original]).zip(comparer.reason(&texts[at]));
        let response = match replacement.as_ref().zip(reasons).into_value() {
            Ok((replaced, (before, after))) => Outcome::Scored(replaced.response(&*check.reasons, before, after)?),
            Err(lack) => lack,
        };
        let retelling = Retelling {
            trial: *trial,
            rank: input.as_ref().and_then(|input| input.rank.clone()),
            same_prompt: prompts[original].as_ref().zip(prompts[at].as_ref()).map(|(first, own)| own == first),
            names_reason: texts[at].as_ref().map(|_| comparer.reason(&texts[at]).value().is_some()),
            comparison: comparer.compare(&texts[original], &texts[at]),
            again: Rc::clone(&again),
            response,
        };
        let pair = retelling.comparison.value().filter(|_| !is_original);
        let row = RetellingRow {
            user: user.clone(),
            narrator: name.into(),
            trial: *trial,
            written: Written::of(&texts[at]),
            robustness: pair.map(|pair| pair.similarity.robustness()),
            same_reason: pair.and_then(|pair| pair.same_reason),
            same_prompt: retelling.same_prompt.value().copied().filter(|_| !is_original),
            responded: retelling.response.value().map(|response| response.responded),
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
    observed.observe(&series, "unrelated", robustness(&comparer.compare(&texts[0], unrelated)).value);
    Ok(())
}

/// A text for each brief. Nothing is asked if no original can be, since nothing could be compared.
fn ask(narrator: &dyn Narrator, briefs: Vec<Outcome<Brief<'_>>>) -> Result<Vec<Outcome<String>>> {
    if let Err(lack) = briefs[0].as_ref().into_value() {
        return Ok(vec![lack; briefs.len()]);
    }
    let mut asked = Vec::new();
    let places: Vec<Outcome<()>> = briefs.into_iter().map(|brief| brief.map(|brief| asked.push(brief))).collect();
    let mut narrations = narrator.narrate(&asked)?.into_iter();
    // Whatever a narrator withholds is unscored, and two blanks are alike without being a stable explanation.
    let mut next = |()| match narrations.next().map(|told| told.text) {
        Some(Outcome::Scored(text)) if tokens(&text).is_empty() => Outcome::unscored("the text has no words"),
        Some(Outcome::NotApplicable(reason)) => Outcome::Unscored(reason),
        Some(text) => text,
        None => Outcome::unscored("the narrator gave no reply"),
    };
    Ok(places.into_iter().map(|place| place.and_then(&mut next)).collect())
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
        let mut observe = |metric: &str, value: &dyn Fn(&Retelling) -> Bounded| {
            observed.observe_bounded(&series, metric, mean(variants.iter().copied().map(value)));
        };
        observe("drop", &Retelling::drop_in_reason);
        observe("robustness", &|one| robustness(&one.comparison));
        observe("repeat", &|one| match one.comparison.applies() {
            true => one.floor(robustness),
            false => robustness(&one.comparison),
        });
        for (metric, measure) in measures(case) {
            observe(metric, &|one| measure(&one.comparison));
        }
        observe("not_compared", &|one| share(Outcome::Scored(f64::from(one.comparison.value().is_none()))));
        observe("same_prompt", &|one| share(one.same_prompt.clone().map(f64::from)));
        observe("top_changed", &|one| share(one.rank.clone().map(|rank| f64::from(rank > 1))));
        observe("moved", &|one| share(one.rank.clone().map(|rank| f64::from(rank > settings.top_k))));
    }
}

fn observe_controls(case: &Case<'_>, series: &Series, retellings: &[Retelling], observed: &mut Observed) {
    let of = |purpose: Purpose| retellings.iter().filter(move |one| one.trial.purpose == purpose);
    for (metric, measure) in measures(case) {
        let floor = mean(of(Purpose::Original).map(|one| one.floor(measure)));
        observed.observe(series, &format!("{metric}_null"), floor.value);
    }
    let readable = retellings.iter().map(|one| share(one.names_reason.clone().map(f64::from)));
    observed.observe_bounded(series, "names_reason", mean(readable));
    let responses = |value: fn(Response) -> f64, least: f64| {
        mean(of(Purpose::Responsiveness).map(|one| Bounded::new(one.response.clone().map(value), least, 1.0)))
    };
    observed.observe_bounded(series, "responsiveness", responses(|response| response.responded.into(), 0.0));
    observed.observe(series, "responsiveness_null", responses(|response| response.chance, 0.0).value);
    let gain = responses(|response| f64::from(response.responded) - response.chance, -1.0);
    observed.observe_bounded(series, "responsiveness_gain", gain);
}

impl Retelling {
    fn floor(&self, measure: Measure) -> Bounded {
        mean(self.again.iter().map(measure))
    }

    /// A reason that changes when nothing else does can hide any drop, so at worst the floor is 1.
    fn drop_in_reason(&self) -> Bounded {
        let mut floor = self.floor(same_reason);
        (floor.bounds.most, floor.bounds.unscored) = (1.0, 1.0 - floor.bounds.least);
        floor.less(&same_reason(&self.comparison))
    }
}
