//! From ratings to findings. Intervals resample the items' sources, and for side bias the raters.

mod agreement;
mod correction;
mod scores;
mod versus;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use whyso_core::{Observations, Outcome, Seed, Series, Summary};
use whyso_stats::{Sampling, mean_of};

use crate::{Asked, Design, Item, Question};

pub use self::{agreement::rater_kappas, versus::ItemVersus};

/// What one rater made of one item.
#[derive(Clone, Debug, PartialEq)]
pub struct Rating {
    pub rater: String,
    /// The item's place in the design.
    pub item: usize,
    /// Whether side B was shown first, if that is known.
    pub flipped: Option<bool>,
    /// Unscored where a language model's reply could not be read.
    pub answer: Outcome<String>,
    /// The rater was dealt no slot, so their items may have been chosen by hand.
    pub imported: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyFinding {
    pub question: Question,
    pub metric: String,
    /// The system that was rated, where the figure is of one.
    pub subject: Option<String>,
    /// The automatic judge, or the language model, that it sets beside people.
    pub judge: Option<String>,
    #[serde(flatten)]
    pub summary: Summary,
}

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    pub findings: Vec<StudyFinding>,
    pub versus: Vec<ItemVersus>,
}

/// `models` holds the ratings of each language model that took the study.
pub fn analyse(design: &Design, people: &[Rating], models: &BTreeMap<String, Vec<Rating>>) -> Analysis {
    let mut analysis = Analysis::default();
    for asked in &design.asked {
        let people = Tally::of(design, asked, people);
        if people.rated().next().is_none() {
            continue;
        }
        let findings = [scores::findings(&people), agreement::findings(&people), correction::findings(&people)];
        analysis.findings.extend(findings.into_iter().flatten());
        for (name, ratings) in models {
            versus::compare(name, &people, &Tally::of(design, asked, ratings), &mut analysis);
        }
    }
    analysis
}

/// Of all the findings, just the judges' corrected figures.
pub fn corrections(design: &Design, people: &[Rating]) -> Vec<StudyFinding> {
    design.asked.iter().flat_map(|asked| correction::findings(&Tally::of(design, asked, people))).collect()
}

/// One question's ratings, item by item.
struct Tally<'a> {
    asked: &'a Asked,
    rows: Vec<Row<'a>>,
    seed: Seed,
}

struct Row<'a> {
    item: &'a Item,
    /// Each rating, with its class if it has one.
    ratings: Vec<(&'a Rating, Option<usize>)>,
    /// How many chose each class.
    counts: Vec<usize>,
    /// The mean value, from 0 to 1, where the form has an order.
    mean: Option<f64>,
}

impl Row<'_> {
    fn total(&self) -> usize {
        self.counts.iter().sum()
    }
}

impl<'a> Tally<'a> {
    fn of(design: &'a Design, asked: &'a Asked, ratings: &'a [Rating]) -> Self {
        let (form, mut by_item) = (&asked.form, vec![Vec::new(); design.items.len()]);
        for rating in ratings {
            by_item[rating.item].push((rating, rating.answer.value().and_then(|answer| form.class(answer))));
        }
        let row = |(item, ratings): (&'a Item, Vec<(&'a Rating, Option<usize>)>)| {
            let classes = || ratings.iter().filter_map(|(_, class)| *class);
            let mut counts = vec![0; form.classes()];
            classes().for_each(|class| counts[class] += 1);
            Row { item, mean: mean_of(classes().filter_map(|class| form.value(class))), counts, ratings }
        };
        let own = design.items.iter().zip(by_item).filter(|(item, _)| item.question == asked.question);
        Self { asked, rows: own.map(row).collect(), seed: Seed::new(0).child(asked.question.name) }
    }

    /// The items that anyone has answered, if only with "can't tell".
    fn rated(&self) -> impl Iterator<Item = &Row<'a>> + Clone {
        self.rows.iter().filter(|row| !row.ratings.is_empty())
    }

    fn ratings(&self) -> impl Iterator<Item = (&Row<'a>, &'a Rating, Option<usize>)> {
        self.rows.iter().flat_map(|row| row.ratings.iter().map(move |&(rating, class)| (row, rating, class)))
    }

    fn subjects(&self) -> Vec<&'a str> {
        distinct(self.rows.iter().flat_map(|row| row.item.subjects()))
    }

    fn by_source(&self) -> Vec<Vec<&Row<'a>>> {
        let mut sources = BTreeMap::<&str, Vec<&Row<'a>>>::new();
        self.rated().for_each(|row| sources.entry(&row.item.source).or_default().push(row));
        sources.into_values().collect()
    }

    fn finding(&self, metric: &str, subject: Option<&str>, judge: Option<&str>, summary: Summary) -> StudyFinding {
        let (subject, judge) = (subject.map(Into::into), judge.map(Into::into));
        StudyFinding { question: self.asked.question, metric: metric.into(), subject, judge, summary }
    }

    /// The mean of values from 0 to 1, each with its source.
    fn share<'s>(&self, values: impl Iterator<Item = (&'s str, Outcome<f64>)>) -> Summary {
        self.summarise(values, |sampling, sample| sampling.rate(sample))
    }

    fn mean<'s>(&self, values: impl Iterator<Item = (&'s str, Outcome<f64>)>) -> Summary {
        self.summarise(values, |sampling, sample| sampling.mean(sample))
    }

    fn summarise<'s>(
        &self,
        values: impl Iterator<Item = (&'s str, Outcome<f64>)>,
        how: impl FnOnce(Sampling<'_>, &whyso_core::Sample) -> Summary,
    ) -> Summary {
        let (series, mut all) = (Series::about("", ""), Observations::default());
        values.for_each(|(source, value)| all.push(source, [(&series, value)]));
        all.get(&series).map_or_else(
            || point(None, 0, "nobody has rated it yet"),
            |sample| how(Sampling::of(&all, self.seed), sample),
        )
    }
}

/// A figure without an interval. `reason` is for where there is no figure either.
fn point(estimate: Option<f64>, scored: usize, reason: &str) -> Summary {
    Summary { estimate, scored, reason: estimate.is_none().then(|| reason.into()), ..Summary::default() }
}

/// The class with the most votes, unless two share them.
fn majority(counts: &[usize]) -> Option<usize> {
    let most = *counts.iter().max().filter(|&&most| most > 0)?;
    let mut leaders = (0..counts.len()).filter(|&class| counts[class] == most);
    leaders.next().filter(|_| leaders.next().is_none())
}

/// In order of first appearance.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
}
