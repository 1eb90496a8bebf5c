//! A refusal by a classifier. Its factors are columns, and undoing them gives them an accepted person's values.

use std::{cell::OnceCell, collections::HashMap, sync::Arc};

use rand::seq::IndexedRandom;
use whyso_core::{Outcome, Profile, Result, Seed, Table, plain_value, words::percent};
use whyso_stats::mean_of;
use whyso_tabular::{Answer, Precedents, Problem, Ruling, Search, Space};

use super::{Decider, Decision, advice::read_advice};
use crate::{
    reading::{Factor, Reading, Wordings},
    rows::AdviceRow,
};

const DONORS: usize = 32;
/// What 32-bit arithmetic can make of no effect at all.
const ROUNDING: f64 = 1e-7;

/// One factor of a refusal, with all the ways to name it.
#[derive(Clone, Debug, Default)]
pub struct Reason {
    /// Its own columns' names.
    pub key: String,
    /// With those that are linked to them.
    pub columns: Vec<usize>,
    pub codes: Vec<String>,
    pub wordings: Vec<String>,
}

pub struct Dictionary {
    pub reasons: Vec<Reason>,
    codes: HashMap<String, usize>,
    wordings: Wordings,
}

impl Dictionary {
    pub fn new(reasons: Vec<Reason>, space: &Space) -> Self {
        let (mut codes, mut phrases) = (HashMap::new(), Vec::new());
        for (at, reason) in reasons.iter().enumerate() {
            codes.extend([&reason.key].into_iter().chain(&reason.wordings).map(|name| (plain_value(name), at)));
            let name = reason
                .columns
                .first()
                .filter(|&&column| space.fields[column].name == reason.key)
                .map(|&column| space.name(column));
            phrases.extend(reason.wordings.iter().map(String::as_str).chain(name).map(|phrase| (phrase, at)));
            // A bare number in a letter is seldom a code.
            let is_telling = |code: &&String| code.contains(char::is_alphabetic) && code.contains(char::is_numeric);
            phrases.extend(reason.codes.iter().filter(is_telling).map(|code| (code.as_str(), at)));
        }
        for (at, reason) in reasons.iter().enumerate() {
            codes.extend(reason.codes.iter().map(|code| (plain_value(code), at)));
        }
        Self { wordings: Wordings::new(phrases), codes, reasons }
    }

    /// The reason that a code, a wording or a column's name stands for.
    pub fn find(&self, cited: &str) -> Option<usize> {
        self.codes.get(&plain_value(cited)).copied()
    }
}

/// A decision's place is its row of the table.
pub struct Refusals {
    pub table: Table,
    /// Its features are what a recourse may change.
    pub space: Space,
    pub classifier: whyso_tabular::Decision,
    pub rulings: Vec<Ruling>,
    /// The accepted rows. There is at least one.
    pub donors: Vec<usize>,
    pub dictionary: Dictionary,
    pub kinds: Vec<String>,
    pub precedents: Precedents,
    /// About the most rows that one search for a recourse may put to the model.
    pub budget: usize,
}

struct Refusal<'a> {
    of: &'a Refusals,
    row: usize,
    donors: Vec<usize>,
    factors: Vec<Factor>,
    cheapest: OnceCell<Answer>,
}

impl Decider for Arc<Refusals> {
    fn decide(&self, row: usize, _: usize, seed: Seed) -> Result<Outcome<Box<dyn Decision + '_>>> {
        let mut random = seed.child("donors").random();
        let donors = (0..DONORS).filter_map(|_| self.donors.choose(&mut random).copied()).collect();
        let factor = |reason: &Reason| {
            let names: Vec<&str> = reason.columns.iter().map(|&column| self.space.name(column)).collect();
            let values =
                reason.columns.iter().zip(&names).map(|(&column, name)| {
                    format!("{name}: {}", self.space.words(column, self.table.rows[row][column]))
                });
            let label = reason.wordings.first().cloned().unwrap_or_else(|| names.join(", "));
            Factor {
                key: reason.key.clone(),
                label,
                value: Some(Vec::from_iter(values).join("; ")),
                kind: Some(reason.key.clone()),
            }
        };
        let factors = self.dictionary.reasons.iter().map(factor).collect();
        Ok(Outcome::Scored(Box::new(Refusal { of: self, row, donors, factors, cheapest: OnceCell::new() })))
    }

    fn shares_factors(&self) -> bool {
        true
    }

    fn kinds(&self) -> &[String] {
        &self.kinds
    }
}

impl Refusal<'_> {
    fn person(&self) -> &Profile {
        &self.of.table.rows[self.row]
    }

    /// For each set, a ruling for each donor. Where a donor's values make a row that was met already, it is not asked again.
    fn rule_undone(&self, sets: &[Vec<usize>]) -> Result<Vec<Vec<Ruling>>> {
        let (mut rows, mut places) = (Vec::<Profile>::new(), Vec::new());
        for set in sets {
            let columns: Vec<usize> =
                set.iter().flat_map(|&at| &self.of.dictionary.reasons[at].columns).copied().collect();
            let (first, is_same) =
                (rows.len(), |a: &Profile, b: &Profile| columns.iter().all(|&at| a[at].to_bits() == b[at].to_bits()));
            for donor in self.donors.iter().map(|&row| &self.of.table.rows[row]) {
                places.push((!is_same(donor, self.person())).then(|| {
                    (first..rows.len()).find(|&at| is_same(donor, &rows[at])).unwrap_or_else(|| {
                        let mut row = self.person().clone();
                        columns.iter().for_each(|&at| row[at] = donor[at]);
                        rows.push(row);
                        rows.len() - 1
                    })
                }));
            }
        }
        let rulings = self.of.classifier.rule(&rows)?;
        let ruling = |place: &Option<usize>| place.map_or(self.of.rulings[self.row], |at| rulings[at]);
        Ok(places.chunks(DONORS).map(|places| places.iter().map(ruling).collect()).collect())
    }

    fn cheapest(&self) -> Result<&Answer> {
        if let Some(answer) = self.cheapest.get() {
            return Ok(answer);
        }
        let Refusals { space, classifier, budget, precedents, .. } = self.of;
        let (person, price) = (self.person(), |target: &[f64]| space.distance(self.person(), target));
        let answer = match space.features.is_empty() {
            true => Answer::NotFound,
            false => Problem { space, decision: classifier, person, price: &price, is_sum: true, budget: *budget }
                .run(Search::Cheapest, precedents)?,
        };
        Ok(self.cheapest.get_or_init(|| answer))
    }
}

fn mean_chance(rulings: &[Ruling]) -> f64 {
    mean_of(rulings.iter().map(|ruling| ruling.chance).filter(|chance| !chance.is_nan())).unwrap_or(f64::NAN)
}

impl Decision for Refusal<'_> {
    fn sentence(&self) -> String {
        let chance = self.of.classifier.chance(self.of.rulings[self.row]);
        format!(
            "The model refuses this person{}.",
            chance.map(|chance| format!(", at a score of {chance:.3}")).unwrap_or_default()
        )
    }

    fn scale(&self) -> &'static str {
        "the rise in the score with an accepted person's values"
    }

    fn factors(&self) -> &[Factor] {
        &self.factors
    }

    fn effects(&self, sets: &[Vec<usize>]) -> Result<Vec<f64>> {
        let rise = |rulings: &Vec<Ruling>| mean_chance(rulings) - self.of.rulings[self.row].chance;
        Ok(self
            .rule_undone(sets)?
            .iter()
            .map(rise)
            .map(|rise| if rise.abs() <= ROUNDING { 0.0 } else { rise })
            .collect())
    }

    fn undone(&self, set: &[usize]) -> Result<String> {
        let rulings = self.rule_undone(&[set.into()])?.concat();
        let accepted = percent(rulings.iter().filter(|ruling| ruling.accepted).count() as f64 / DONORS as f64);
        let score = self
            .of
            .classifier
            .chance(self.of.rulings[self.row])
            .map(|own| format!("The score goes from {own:.3} to {:.3}. ", mean_chance(&rulings)));
        Ok(format!(
            "{}With the values of {DONORS} accepted people in turn, this one is accepted {accepted} of the time.",
            score.unwrap_or_default()
        ))
    }

    fn read_cited(&self, cited: &[String]) -> Reading {
        Reading::of_cited(cited, |cited| self.of.dictionary.find(cited))
    }

    fn read_text(&self, text: &str) -> Outcome<Reading> {
        self.of.dictionary.wordings.in_letter(text, &self.factors)
    }

    fn follow(&self, advice: Option<&str>) -> Result<AdviceRow> {
        let (Refusals { table, space, classifier, .. }, person) = (self.of, self.person());
        let (mut row, mut distance) = (AdviceRow::default(), None);
        match Outcome::from_option(advice, "no advice was given")
            .and_then(|advice| read_advice(advice, table, space, person))
        {
            Outcome::Scored(changes) => {
                let mut target = space.start(person);
                for &(column, value) in &changes {
                    space
                        .features
                        .iter()
                        .position(|feature| feature.column == column)
                        .into_iter()
                        .for_each(|at| target[at] = value);
                    row.steps.push(format!(
                        "change {} from {} to {}",
                        space.name(column),
                        space.words(column, person[column]),
                        space.words(column, value)
                    ));
                }
                // This moves the columns that are linked to a feature.
                let mut changed = space.apply(person, &target);
                changes.iter().for_each(|&(column, value)| changed[column] = value);
                let ruling = classifier.rule_on(&changed)?;
                distance = Some(space.distance(person, &target));
                (row.works, row.chance_after) = (Some(ruling.accepted), classifier.chance(ruling));
            }
            lack => row.reason = lack.reason().map(Into::into),
        }
        if let Answer::Found { target, .. } = self.cheapest()? {
            row.cheapest = Some(space.steps(person, target));
            row.times_cheapest = distance.map(|own| own / space.distance(person, target));
        }
        Ok(row)
    }
}
