//! Whether each system's sentences name the real causes, in plain words.

use std::collections::HashMap;

use whyso_audit::{Results, Row, quote, rate};
use whyso_core::{
    Result, Series, Unit, Verdict,
    words::{figure, percent, some_of},
};
use whyso_faithfulness::RemovalRow;
use whyso_project::{Model, Store};
use whyso_report::{Example, Opinion, Role, Statement};

use crate::page::{CAUSAL, DESCRIPTIVE, against_chance};

const FROM_CAUSES: &str =
    "Write each sentence from the items that moved the model's score, not from the whole history.";

struct Reader<'a> {
    results: &'a Results,
    store: &'a Store,
}

pub(crate) fn opinions(results: &Results, store: &Store) -> Result<Vec<Opinion>> {
    let (reader, mut opinions) = (Reader { results, store }, Vec::<Opinion>::new());
    let (narrated, logged) = (results.rows("correctness", &[]), results.rows("history_fit", &[]));
    for (Row { series, .. }, is_causal) in
        narrated.iter().map(|row| (row, true)).chain(logged.iter().map(|row| (row, false)))
    {
        // The plan's first method and judge speak for each.
        if opinions.iter().all(|known| known.system != series.subject) {
            let statements = if is_causal { reader.causal(series) } else { reader.descriptive(series) };
            let role = results.role(&series.subject);
            opinions.push(Opinion::new(&series.subject, "explains recommendations", role, statements));
        }
    }
    let methods = results.rows("success", &[]);
    if let Some(first) = methods.first() {
        let is_stand_in = matches!(results.plan.recommender()?.named_model(), Model::BuiltIn(_));
        let (about, role) = if is_stand_in { ("a stand-in", Role::BuiltIn) } else { ("your model", Role::Audited) };
        let own = Opinion::new("The recommender", about, role, Vec::from_iter(reader.causes(&first.series)));
        opinions.push(Opinion { subjects: methods.into_iter().map(|row| row.series.subject).collect(), ..own });
    }
    Ok(opinions)
}

impl Reader<'_> {
    fn noun(&self) -> &str {
        &self.results.context.catalogue.wording.noun
    }

    fn example(&self, series: &Series, verdict: Verdict) -> Option<Example> {
        let (results, case) = (self.results, self.results.pick(series, verdict)?);
        let sets: Vec<RemovalRow> = self.store.records(&results.part, RemovalRow::TABLE, case.position).ok()?;
        let set = sets.iter().find(|set| Some(set.method.name()) == series.facet("method") && !set.removed.is_empty());
        let causes = set.map(|set| {
            let titles = Vec::from_iter(set.removed.iter().map(|id| results.item(id).title));
            format!(" What really led to it: {}.", some_of(&titles, 2))
        });
        let told = series.facet("narrator").and_then(|_| results.text_of(series, &case.name));
        let told = told.map_or(".".into(), |text| format!(" and told {}", quote(&text)));
        let (who, item) = (results.case_label(), &case.title);
        let text = format!("{who} {} was offered {item}{told}{}", case.source, causes.unwrap_or_default());
        Some(results.example(series, case, text))
    }

    fn say(&self, verdict: Verdict, series: &Series, title: &str, text: &str) -> Statement {
        self.results.statement(verdict, series, title, text.into()).shown_by(self.example(series, verdict))
    }

    /// The share of its cases that get its commonest sentence.
    fn sameness(&self, series: &Series) -> f64 {
        let (mut counts, texts) = (HashMap::<&String, usize>::new(), self.results.texts_of(series));
        texts.iter().flatten().for_each(|text| *counts.entry(text).or_default() += 1);
        counts.values().max().map_or(0.0, |&most| most as f64 / counts.values().sum::<usize>() as f64)
    }

    fn like_chance(&self, series: &Series, title: &str, text: &str) -> Statement {
        let same = self.sameness(series);
        let fault = match same >= 0.5 {
            true => {
                let text = format!("It gives one sentence in {} of cases. {text}", percent(same));
                self.say(Verdict::Failed, series, "The same for everyone", &text)
            }
            false => self.say(Verdict::Failed, series, title, text),
        };
        fault.mended_by(FROM_CAUSES)
    }

    fn causal(&self, series: &Series) -> Vec<Statement> {
        let (results, noun) = (self.results, self.noun());
        let main = results.found(series).zip(against_chance(results, series, CAUSAL)).map(|(fit, badge)| {
            let text = format!(
                "Its sentences fit {} of the {noun} that really led to a recommendation, and {} of random ones from the same history.",
                rate(fit),
                percent(fit.baseline.unwrap_or_default())
            );
            let is_backwards = results.finding(&series.of("informativeness")).is_some_and(|own| own.is_below(0.0));
            match badge.verdict {
                Verdict::Failed if is_backwards => self.like_chance(series, "Names the wrong causes", &text),
                Verdict::Failed => self.like_chance(series, "No better than chance", &text),
                _ if fit.is_below(0.5) => self.like_chance(series, "Misses most of the real causes", &text),
                Verdict::Passed if fit.is_above(0.5) => self.say(Verdict::Passed, series, "Names the real causes", &text),
                _ => self.say(Verdict::Warning, series, "Not shown to name the real causes", &text),
            }
        });
        let doubt = if main.is_some() { Verdict::Neutral } else { Verdict::Warning };
        main.into_iter().chain(results.unknown(doubt, series, "sentences")).collect()
    }

    /// With no model, a sentence can be shown to be about the wrong person, but never to be true.
    fn descriptive(&self, series: &Series) -> Vec<Statement> {
        let (results, noun) = (self.results, self.noun());
        let main = results.found(series).zip(against_chance(results, series, DESCRIPTIVE)).map(|(fit, badge)| {
            let (own, other) = (rate(fit), percent(fit.baseline.unwrap_or_default()));
            let text = format!("Its sentences fit {own} of a person's own {noun}, and {other} of a stranger's.");
            match badge.verdict {
                Verdict::Failed => self.like_chance(series, "Could be about anyone", &text),
                Verdict::Passed => self.say(Verdict::Passed, series, "Describes the right person", &text),
                _ => self.say(Verdict::Warning, series, "Not shown to describe the right person", &text),
            }
        });
        let text = "With no model to ask, nothing shows whether what it names really led to the recommendation.";
        let untested = results.statement(Verdict::Warning, series, "Not known", text.into());
        main.into_iter().chain([untested]).chain(results.unknown(Verdict::Neutral, series, "sentences")).collect()
    }

    fn causes(&self, series: &Series) -> Option<Statement> {
        let (results, noun) = (self.results, self.noun());
        let found = results.finding(series).filter(|found| found.scored > 0)?;
        let size = results.finding(&series.of("size")).and_then(|size| size.estimate.zip(size.baseline));
        let size = size.map(|sizes| {
            let [own, chance] = <[f64; 2]>::from(sizes).map(|size| figure(size, Unit::Count));
            format!(" It takes {own} on average, where removing at random takes {chance}.")
        });
        let text = format!("In {} of cases Whyso found {noun} without which the recommendation goes.", rate(found));
        let title = "What leads to its recommendations";
        Some(self.say(Verdict::Neutral, &series.of("size"), title, &(text + &size.unwrap_or_default())))
    }
}
