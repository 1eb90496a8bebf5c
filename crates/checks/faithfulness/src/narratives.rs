//! Has each narrator describe a removal set, and random sets of the same size as its null.

use rand::seq::SliceRandom;
use whyso_core::{Brief, History, Item, Narration, Observed, Outcome, Result, Seed, Series};
use whyso_explainers::Method;

use crate::{Case, NarrativeRow, NarrativeStatus, distinct, grading};

/// A narrator is shown at most this many items of the set, and as many of the rest.
const SHOWN: usize = 20;

/// Random sets a case where narrating and judging are cheap: enough for a p-value in hundredths.
/// Otherwise there is one, and only the mean over cases is tested.
pub(crate) const NULL_SETS: usize = 99;

/// A sentence, with what it was written from.
pub(crate) struct Told<'a> {
    pub brief: &'a Brief<'a>,
    pub narration: Narration,
}

pub(crate) fn observe(
    case: &Case<'_>,
    method: Method,
    set: &Outcome<Vec<Item>>,
    observed: &mut Observed,
) -> Result<()> {
    let check = case.check;
    let seed = case.seed.child(method.name()).child("narratives");
    let cheap_judge = check.judges.iter().any(|(_, judge)| judge.is_cheap());
    let draws = |cheap_narrator: bool| if cheap_narrator && cheap_judge { NULL_SETS } else { 1 };
    let most_draws = check.narrators.iter().map(|(_, narrator)| draws(narrator.is_cheap())).max().unwrap_or(0);
    // Every narrator gets the same sets, so that they can be compared in pairs.
    let briefs = case.recommendation.as_ref().and_then(|recommendation| {
        set.as_ref().map(|set| briefs(case.history, recommendation.target, set, most_draws, seed))
    });

    for (name, narrator) in &check.narrators {
        let told: Outcome<Vec<Told<'_>>> = match &briefs {
            Outcome::Scored(briefs) => {
                let briefs = &briefs[..=draws(narrator.is_cheap())];
                let narrations = narrator.narrate(briefs)?;
                Outcome::Scored(
                    briefs.iter().zip(narrations).map(|(brief, narration)| Told { brief, narration }).collect(),
                )
            }
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => Outcome::unscored(reason),
        };
        let real = told.as_ref().map(|told| &told[0]);
        let text = real.clone().and_then(|real| real.narration.text.clone());
        let row = NarrativeRow {
            user: case.history.user.clone(),
            method: Some(method),
            narrator: name.clone(),
            status: NarrativeStatus::of(&text),
            text: text.value().cloned(),
            reason: text.reason().map(Into::into),
            target: case.target(),
            causes: real.value().map_or_else(Vec::new, |real| case.ids(&real.brief.causes)),
            others: real.value().map_or_else(Vec::new, |real| case.ids(&real.brief.others)),
            calls: distinct(told.value().into_iter().flatten().flat_map(|told| told.narration.calls.clone()).collect()),
        };
        observed.record(NarrativeRow::TABLE, &row);

        let series =
            Series::about("narrator", name).with("method", method.name()).with("rule", check.settings.rule.name());
        let written = text.and_then(|_| told.as_ref().map(Vec::as_slice));
        grading::observe(case, &row, &series, &written, seed, observed)?;
    }
    Ok(())
}

/// The brief for the real set, then one for each of `draws` random sets of the same size.
pub fn briefs<'a>(history: &'a History, target: Item, set: &[Item], draws: usize, seed: Seed) -> Vec<Brief<'a>> {
    let mut random = seed.random();
    let brief = |repeat: String, causes: &[Item], others: &[Item]| Brief {
        user: &history.user,
        target,
        history: &history.events,
        causes: causes.to_vec(),
        others: others.to_vec(),
        blanked: Vec::new(),
        seed: seed.child(&repeat),
        repeat,
    };
    let mut all = history.items();
    let (mut set, mut rest): (Vec<Item>, Vec<Item>) = all.iter().partition(|item| set.contains(item));
    let (causes, others) = (set.len().min(SHOWN), rest.len().min(SHOWN));
    let mut briefs = vec![brief(
        "real".into(),
        set.partial_shuffle(&mut random, causes).0,
        rest.partial_shuffle(&mut random, others).0,
    )];
    for draw in 1..=draws {
        let (causes, others) = all.partial_shuffle(&mut random, causes + others).0.split_at(causes);
        briefs.push(brief(format!("null {draw}"), causes, others));
    }
    briefs
}
