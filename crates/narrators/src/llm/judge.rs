//! A language model as judge of fit and of linguistic quality (Cahlik, Mohammadi, Alves, Kordik and
//! Zangerle 2026). It writes a grade of 0, ⅓, ⅔ or 1, as in the paper; or, since small models write
//! one constant word but still rank well, its margin between "yes" and "no" is read.

use std::{collections::BTreeMap, sync::Arc};

use whyso_core::{
    Catalogue, Grading, Item, Judge, Judged, LanguageModel, Outcome, Prompt, Quality, Reply, Result, Seed,
};

use super::{Estimate, Prompts, items, sentence, template::Template, verdict};
use crate::{judge::without_calls, quality::MOST_WORDS};

/// Models favour the answer named first, so each margin is the mean over both orders.
const ORDERS: [&str; 2] = ["yes or no", "no or yes"];
const SAYS_NOTHING: &str = "the text describes nothing";
const USUAL_TEXT: &str = "comedies and dramas from the 1990s";

pub struct LlmJudge {
    model: Arc<dyn LanguageModel>,
    catalogue: Arc<Catalogue>,
    prompts: Prompts,
    by_margin: bool,
    threshold: f64,
}

impl LlmJudge {
    /// By margin, an item fits if its margin is above `threshold`.
    pub fn new(
        model: Arc<dyn LanguageModel>,
        catalogue: Arc<Catalogue>,
        prompts: &Prompts,
        grading: Grading,
        threshold: f64,
    ) -> Self {
        Self { model, catalogue, prompts: prompts.clone(), by_margin: grading == Grading::Margin, threshold }
    }

    /// Each item's grade or, by margin, its margin before the threshold: what a threshold is fitted to.
    pub fn readings(&self, text: &str, items: &[Item]) -> Result<Vec<Judged<f64>>> {
        let text = sentence::description(text, &self.catalogue.wording.verb);
        if text.is_empty() {
            return Ok(vec![without_calls(Outcome::unscored(SAYS_NOTHING)); items.len()]);
        }
        let shown: Vec<Option<String>> = items.iter().map(|&item| items::attributes(&self.catalogue, item)).collect();
        // Items that look the same share their calls; sorted, neighbours share more of a server's cache.
        let distinct: BTreeMap<&String, Vec<Prompt>> =
            shown.iter().flatten().map(|item| (item, self.fit_prompts(&text, item))).collect();
        let readings: BTreeMap<&String, Judged<f64>> =
            distinct.keys().copied().zip(self.ask(distinct.values().flatten().cloned().collect())?).collect();
        let reading = |item: &Option<String>| match item {
            Some(item) => readings[item].clone(),
            None => without_calls(Outcome::unscored("the item has no attributes")),
        };
        Ok(shown.iter().map(reading).collect())
    }

    /// For the fit of one text to one item.
    pub fn estimate_fit(&self) -> Estimate {
        let sample = items::spread(&self.catalogue, 20);
        let shown: Vec<String> =
            sample.into_iter().filter_map(|item| items::attributes(&self.catalogue, item)).collect();
        let prompts = shown.iter().flat_map(|item| self.fit_prompts(USUAL_TEXT, item));
        let all: Estimate = prompts.map(|prompt| Estimate::of(&prompt, 2)).sum();
        Estimate { calls: self.orders().len() as f64, ..all * (1.0 / shown.len().max(1) as f64) }
    }

    /// For the quality of one text.
    pub fn estimate_quality(&self) -> Estimate {
        self.quality_prompts(USUAL_TEXT).iter().map(|prompt| Estimate::of(prompt, 2)).sum()
    }

    fn fit_prompts(&self, text: &str, item: &str) -> Vec<Prompt> {
        self.question([&self.prompts.fit_grade, &self.prompts.fit_margin], &[("text", text), ("item", item)])
    }

    fn quality_prompts(&self, text: &str) -> Vec<Prompt> {
        let questions = self.prompts.criteria.iter().flat_map(|criterion| {
            let values =
                [("text", text), ("question", &criterion.question), ("good", &criterion.good), ("bad", &criterion.bad)];
            self.question([&self.prompts.quality_grade, &self.prompts.quality_margin], &values)
        });
        questions.collect()
    }

    fn orders(&self) -> &'static [&'static str] {
        if self.by_margin { &ORDERS } else { &[""] }
    }

    /// One prompt for each order. Seed and repeat are fixed, so that all who ask it share the call.
    fn question(&self, [by_grade, by_margin]: [&Template; 2], values: &[(&str, &str)]) -> Vec<Prompt> {
        let log_probs = self.by_margin;
        let (template, max_tokens) = if log_probs { (by_margin, 1) } else { (by_grade, 32) };
        let prompt = |&answers: &&str| Prompt {
            messages: items::fill(template, &self.catalogue, &[values, &[("answers", answers)]].concat()),
            max_tokens,
            temperature: Some(0.0),
            seed: Seed::new(0),
            repeat: String::new(),
            log_probs,
        };
        self.orders().iter().map(prompt).collect()
    }

    /// One reading for each question whose prompts these are.
    fn ask(&self, prompts: Vec<Prompt>) -> Result<Vec<Judged<f64>>> {
        let read = if self.by_margin { verdict::margin } else { verdict::grade };
        let mean = |replies: &[Reply]| Judged {
            score: all(replies.iter().map(|reply| reply.completion.as_ref().and_then(read)))
                .map(|values| values.iter().sum::<f64>() / values.len() as f64),
            calls: replies.iter().map(|reply| reply.call.clone()).collect(),
        };
        Ok(self.model.complete(&prompts)?.chunks(self.orders().len()).map(mean).collect())
    }
}

impl Judge for LlmJudge {
    fn fit(&self, text: &str, items: &[Item]) -> Result<Vec<Judged<f64>>> {
        let score = |reading: f64| if self.by_margin { f64::from(reading > self.threshold) } else { reading };
        let readings = self.readings(text, items)?.into_iter();
        Ok(readings.map(|Judged { score: reading, calls }| Judged { score: reading.map(score), calls }).collect())
    }

    fn quality(&self, text: &str) -> Result<Judged<Quality>> {
        let text = sentence::description(text, &self.catalogue.wording.verb);
        if text.is_empty() {
            return Ok(without_calls(Outcome::unscored(SAYS_NOTHING)));
        }
        let readings = self.ask(self.quality_prompts(&text))?;
        // The threshold is fitted for fit, so here a margin becomes the chance of "yes".
        let score = |reading: f64| if self.by_margin { 1.0 / (1.0 + (-reading).exp()) } else { reading };
        // Models can't count words: 8 or fewer score 1, and each two more lose a third.
        let excess = text.split_whitespace().count().saturating_sub(MOST_WORDS);
        let length = 3_usize.saturating_sub(excess.div_ceil(2)) as f64 / 3.0;
        let quality = all(readings.iter().map(|reading| reading.score.clone().map(score))).map(|scores| {
            let [fluency, grammar, illustrativeness, naturalness, specificity] =
                scores.try_into().expect("there is one reading for each criterion");
            Quality { fluency, grammar, length, illustrativeness, naturalness, specificity }
        });
        Ok(Judged { score: quality, calls: readings.into_iter().flat_map(|reading| reading.calls).collect() })
    }

    fn is_cheap(&self) -> bool {
        false
    }
}

/// Every value, or the first reason why one is missing.
fn all(outcomes: impl Iterator<Item = Outcome<f64>>) -> Outcome<Vec<f64>> {
    let values: Result<Vec<f64>, _> = outcomes.map(Outcome::into_value).collect();
    values.map_or_else(|missing| missing, Outcome::Scored)
}
