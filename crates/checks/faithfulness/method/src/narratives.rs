//! Has each narrator put a removal set into words. It is asked once, and about nothing else.

use rand::seq::SliceRandom;
use whyso_core::{Brief, Error, History, Item, Narration, Observed, Outcome, Result, Seed, Series};
use whyso_explainers::{Method, Removal, Status};

use crate::{Case, NarrativeRow, NarratorSource, describability, grading::Grader, sets};

/// A narrator is shown at most this many items of the set, and as many of the rest.
const SHOWN: usize = 20;

/// How many other users' cases are tried for one that has a set.
const STRANGERS: usize = 16;

pub(crate) fn observe(
    case: &Case<'_>,
    method: Method,
    removal: &Outcome<Removal>,
    observed: &mut Observed,
) -> Result<()> {
    let (check, seed) = (case.check, seed_of(case, method));
    if check.narrators.is_empty() {
        return Ok(());
    }
    // Every narrator gets the same brief, so that they can be compared in pairs.
    let set = removal.as_ref().and_then(|removal| sets::set_of(removal, |reason| case.nothing(reason)));
    let briefs = case.recommendation.as_ref().zip(set).map(|(recommendation, set)| {
        briefs(&case.history, recommendation.target, set, describability::RANDOM_SETS, seed)
    });
    let real = briefs.as_ref().map(|briefs| &briefs[0]);
    let contrast = match real.value().is_some_and(|real| real.others.is_empty()) {
        true => case.nothing("the set is the whole history, so nothing is left to compare it with"),
        false => Outcome::Scored(()),
    };
    let contrasted = contrast.as_ref().and_then(|_| briefs.as_ref().map(Vec::as_slice));
    let stranger = match contrasted.clone().into_value() {
        Ok(_) => stranger(case, method)?,
        Err(lack) => lack,
    };
    describability::observe(case, &sets::series(case, method), contrasted, observed)?;

    let grader = Grader { case, contrast, stranger, seed };
    for (name, voice) in &check.narrators {
        let Narration { text, calls } = narrate(case, voice, real.clone())?;
        let (causes, others) =
            real.value().map(|real| (case.ids(&real.causes), case.ids(&real.others))).unwrap_or_default();
        let row = NarrativeRow { causes, others, calls, ..NarrativeRow::new(case, Some(method), name, &text) };
        observed.record(NarrativeRow::TABLE, &row);

        let series =
            Series::about("narrator", name).with("method", method.name()).with("rule", check.settings.rule.name());
        let told = text.and_then(|text| real.clone().map(|real| (real, text)));
        grader.observe(&row, &series, &told, observed)?;
    }
    Ok(())
}

fn narrate(case: &Case<'_>, voice: &NarratorSource, brief: Outcome<&Brief<'_>>) -> Result<Narration> {
    let text = match (voice, brief.clone().into_value()) {
        (NarratorSource::Live(narrator), Ok(brief)) => {
            let narration = narrator.narrate(std::slice::from_ref(brief))?.pop();
            return narration.ok_or_else(|| Error::internal("a narrator said nothing"));
        }
        (NarratorSource::Live(_), Err(lack)) => lack,
        // A logged sentence has named a cause already, so where none is found it stands unproved.
        (&NarratorSource::Log(log), _) => {
            case.subject.text(log).and_then(|text| brief.reason().map_or(Outcome::Scored(text), Outcome::unscored))
        }
    };
    Ok(Narration { text, calls: Vec::new() })
}

/// The causes and the others that another user's narrator is shown. Causes in general may lean
/// towards some kind of item, and a sentence that names it would fit anyone's.
fn stranger(case: &Case<'_>, method: Method) -> Result<Outcome<[Vec<Item>; 2]>> {
    for place in case.strangers().take(STRANGERS) {
        let other = case.other(place)?;
        if let (Outcome::Scored(Removal { status: Status::Found, removed, .. }), Some(target)) =
            (other.removal(method)?, other.target)
            && removed.len() < other.history.events.len()
        {
            let brief = briefs(&other.history, target, &removed, 0, seed_of(&other, method)).remove(0);
            return Ok(Outcome::Scored([brief.causes, brief.others]));
        }
    }
    Ok(Outcome::unscored("no other user's causes were found to compare with"))
}

fn seed_of(case: &Case<'_>, method: Method) -> Seed {
    case.seed.child(method.name()).child("narratives")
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
