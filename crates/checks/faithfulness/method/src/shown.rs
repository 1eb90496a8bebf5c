//! Explanations that a product really showed.
//!
//! With the product's model they are graded like any narrator's. Without it, all that can be asked
//! is whether a sentence describes this user's history better than someone else's. That is no
//! causal claim: a sentence can describe a history well and name none of the real causes.

use rand::seq::IndexedRandom;
use whyso_core::{Bounded, Bounds, Item, Observed, Outcome, Result, Series};

use crate::{
    Case, GradeRow, NarrativeRow, NarratorSource, distinct,
    fits::{Fits, discounted, share},
    metrics::{observe_each, observe_lack},
};

/// A costly judge is asked about this many items of a history at most.
const SAMPLED: usize = 20;

const METRICS: [&str; 8] = [
    "history_fit",
    "history_fit_null",
    "history_fit_gain",
    "grounded",
    "grounded_null",
    "item_fit",
    "item_fit_null",
    "linguistic_quality",
];

pub(crate) fn observe(case: &Case<'_>, observed: &mut Observed) -> Result<()> {
    for (narrator, voice) in &case.check.narrators {
        let &NarratorSource::Log(log) = voice else { continue };
        let mut random = case.seed.child("shown").random();
        let whole = [case.history.items(), stranger(case, log).unwrap_or_default()];
        let sampled =
            whole.clone().map(|items| items.choose_multiple(&mut random, SAMPLED).copied().collect::<Vec<Item>>());
        let text = case.subject.text(log);
        let row = NarrativeRow::new(case, None, narrator, &text);
        observed.record(NarrativeRow::TABLE, &row);
        for (name, judge) in &case.check.judges {
            let series = Series::about("narrator", narrator).with("judge", name);
            let text = match text.as_ref().into_value() {
                Ok(text) => text,
                Err(lack) => {
                    observe_lack(observed, &series, &METRICS, &lack);
                    continue;
                }
            };
            let [own, stranger] = if judge.is_cheap() { &whole } else { &sampled };
            let ask = |items: &[Item]| Fits::ask(judge.as_ref(), text, items);
            let (on_own, on_stranger, on_item) = (ask(own)?, ask(stranger)?, ask(case.target.as_slice())?);
            let idle = judge.idle_alternatives(text, own);
            let fit = discounted(on_own.mean(case.known.reason().unwrap_or("the history is empty")), idle);
            let chance = on_stranger.mean("there is no other user to compare with");
            let (item_fit, quality) = (on_item.mean("the item is not known"), judge.quality(text)?);
            // A sentence that the judge can read describes nothing in a history that had yet to begin.
            let is_baseless = own.is_empty() && case.known.value().is_some() && item_fit.value.value().is_some();
            let values = [
                fit.clone(),
                chance.clone(),
                fit.less(&chance),
                if is_baseless { share(Outcome::Scored(0.0)) } else { discounted(grounded(&on_own, fit), idle) },
                grounded(&on_stranger, chance.clone()),
                item_fit,
                chance,
                share(quality.score.as_ref().map(|quality| quality.mean())),
            ];
            observe_each(observed, &series, &METRICS, &values);
            let grade = GradeRow {
                user: row.user.clone(),
                method: None,
                narrator: narrator.clone(),
                judge: name.clone(),
                fits: case.ids(&on_own.described()),
                misses: case.ids(&on_own.missed(&sampled[0])),
                quality: quality.score.value().copied().filter(|_| judge.has_criteria()),
                calls: distinct([on_own.calls, on_item.calls, quality.calls, on_stranger.calls].concat()),
            };
            observed.record(GradeRow::TABLE, &grade);
        }
    }
    Ok(())
}

/// The history of another user of this log, as it stood at a showing of their own.
fn stranger(case: &Case<'_>, log: usize) -> Option<Vec<Item>> {
    let others = case.strangers().map(|place| &case.check.subjects[place]);
    let told = others.filter(|other| other.text(log).value().is_some());
    told.filter_map(|other| Some(case.check.past(other).value()?.history.items())).find(|items| !items.is_empty())
}

/// One described item settles it. Without one, any ungraded item leaves it open.
fn grounded(fits: &Fits, fit: Bounded) -> Bounded {
    if !fits.described().is_empty() {
        return share(Outcome::Scored(1.0));
    }
    let bounds = Bounds { least: 0.0, most: f64::from(fit.bounds.unscored > 0.0), ..fit.bounds };
    Bounded { value: fit.value.map(|_| 0.0), bounds }
}
