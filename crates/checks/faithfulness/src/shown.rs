//! Explanations that a product really showed.
//!
//! With the product's model they are graded like any narrator's. Without it, all that can be asked
//! is whether a sentence describes this user's history better than someone else's. That is no
//! causal claim: a sentence can describe a history well and name none of the real causes.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use whyso_core::{
    Brief, Fingerprint, Histories, History, Item, Narration, Narrator, Observed, Outcome, Random, Result, Seed, Series,
};

use crate::{
    Faithfulness, GradeRow, NarrativeRow, NarrativeStatus,
    grading::{Fits, less},
    yes_or_no,
};

/// A costly judge is asked about this many items of a history at most.
const SAMPLED: usize = 20;

const MISSING: &str = "the log has no explanation of this item for this user";

/// What each user was told about each item. As a narrator it says the same whatever the causes, so
/// its null is the same sentence on random sets.
pub struct Log {
    texts: BTreeMap<(String, Item), String>,
    /// Those of its users who have a history.
    users: Vec<String>,
}

impl Log {
    pub fn new(texts: BTreeMap<(String, Item), String>, histories: &Histories) -> Self {
        let mut users: Vec<String> = texts.keys().map(|(user, _)| user.clone()).collect();
        users.dedup();
        users.retain(|user| histories.of(user).is_some_and(|history| !history.events.is_empty()));
        Self { texts, users }
    }

    pub fn fingerprint(&self) -> String {
        Fingerprint::new("log").with_json(&self.texts.iter().collect::<Vec<_>>()).finish()
    }

    /// Another user of this log. Were strangers drawn from everyone, one sentence shown to a whole
    /// segment would beat chance just by describing the segment.
    fn stranger(&self, user: &str, random: &mut Random) -> Option<&String> {
        self.users.choose_multiple(random, 2).find(|other| *other != user)
    }

    fn text(&self, user: &str, item: Item) -> Outcome<String> {
        Outcome::from_option(self.texts.get(&(user.into(), item)).cloned(), MISSING)
    }
}

impl Narrator for Log {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        Ok(briefs
            .iter()
            .map(|brief| Narration { text: self.text(brief.user, brief.target), calls: Vec::new() })
            .collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

pub(crate) fn observe(
    check: &Faithfulness,
    history: &History,
    item: Item,
    seed: Seed,
    observed: &mut Observed,
) -> Result<()> {
    let ids = |items: &[Item]| items.iter().map(|&item| check.catalogue[item].id.clone()).collect::<Vec<String>>();

    for (narrator, log) in &check.logs {
        let mut random = seed.child("shown").random();
        let stranger = log.stranger(&history.user, &mut random).and_then(|user| check.histories.of(user));
        let whole = [history.items(), stranger.map(History::items).unwrap_or_default()];
        let sampled =
            whole.clone().map(|items| items.choose_multiple(&mut random, SAMPLED).copied().collect::<Vec<Item>>());
        let text = log.text(&history.user, item);
        let row = NarrativeRow {
            user: history.user.clone(),
            method: None,
            narrator: narrator.clone(),
            status: NarrativeStatus::of(&text),
            text: text.value().cloned(),
            reason: text.reason().map(Into::into),
            target: Some(check.catalogue[item].id.clone()),
            causes: Vec::new(),
            others: Vec::new(),
            calls: Vec::new(),
        };
        observed.record(NarrativeRow::TABLE, &row);
        for (name, judge) in &check.judges {
            let [own, stranger] = if judge.is_cheap() { &whole } else { &sampled };
            let ask = |items: &[Item]| Fits::ask(judge.as_ref(), &text, items);
            let (on_own, on_stranger, on_item) = (ask(own)?, ask(stranger)?, ask(&[item])?);
            let (fit, chance) =
                (on_own.mean("the history is empty"), on_stranger.mean("there is no other user to compare with"));
            let quality = text.value().map(|text| judge.quality(text)).transpose()?;
            let score = text
                .as_ref()
                .and_then(|_| quality.as_ref().map_or(Outcome::unscored(MISSING), |quality| quality.score.clone()));

            let series = Series::about("narrator", narrator).with("judge", name);
            let any = |fits: &Fits, fit: &Outcome<f64>| fit.as_ref().map(|_| yes_or_no(!fits.described().is_empty()));
            observed.observe(&series, "history_fit", fit.clone());
            observed.observe(&series, "history_fit_null", chance.clone());
            observed.observe(&series, "history_fit_gain", less(&fit, &chance));
            observed.observe(&series, "grounded", any(&on_own, &fit));
            observed.observe(&series, "grounded_null", any(&on_stranger, &chance));
            observed.observe(&series, "item_fit", on_item.mean(MISSING));
            observed.observe(&series, "item_fit_null", chance);
            observed.observe(&series, "linguistic_quality", score.as_ref().map(|quality| quality.mean()));
            if let Some(quality) = quality {
                let grade = GradeRow {
                    user: history.user.clone(),
                    method: None,
                    narrator: narrator.clone(),
                    judge: name.clone(),
                    fits: ids(&on_own.described()),
                    misses: ids(&on_own.missed(&sampled[0])),
                    quality: score.value().copied().filter(|_| judge.has_criteria()),
                    calls: crate::distinct([on_own.calls, on_item.calls, quality.calls, on_stranger.calls].concat()),
                };
                observed.record(GradeRow::TABLE, &grade);
            }
        }
    }
    Ok(())
}
