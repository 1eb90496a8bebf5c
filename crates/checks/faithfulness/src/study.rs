//! Narratives: which is better, whether one fits an item, and whether it reads well.

use std::collections::{BTreeMap, HashMap};

use rand::seq::IndexedRandom;
use serde_json::{Map, Value, json};
use whyso_audit::{Context, PoolSource, pair_verdict, pairs};
use whyso_core::{Catalogue, Error, Experiment, Result, words::suggest};
use whyso_faithfulness::{Faithfulness, GradeRow, NarrativeRow, RecommendationRow};
use whyso_narrators::describe;
use whyso_project::CheckPlan;
use whyso_study::{Definition, Example, Form, Item, LabelRows, LabelTable, Passage, Question, Side};

use crate::plan::FaithfulnessPlan;

pub const BETTER: Question = Question(&Definition {
    name: "better",
    check: Faithfulness::NAME,
    wording: "Which sentence explains the recommendation better?",
    text_label: "",
    role: Some("narrator"),
    form: |_| Form::Pair { comparative: "better".into(), graded: false },
    example: Example {
        context: &[("Recommended", "A two-person tent"), ("What led to it", "A sleeping bag\nA camping stove")],
        texts: &["Because you liked camping gear", "Because you liked cookbooks"],
        class: 0,
        why: "Both things that led to the tent are camping gear, and neither is a cookbook.",
    },
    corrects: [&[], &[]],
    table: None,
});

pub const FIT: Question = Question(&Definition {
    name: "fit",
    check: Faithfulness::NAME,
    wording: "Does this sentence fit this item?",
    text_label: "Sentence",
    role: Some("narrator"),
    form: |_| Form::YesNo,
    example: Example {
        context: &[("Item", "A detective novel, published in 1934")],
        texts: &["Because you liked detective novels from the 1990s"],
        class: 1,
        why: "A sentence fits only if all that it says is true of the item. Here the decade is wrong.",
    },
    corrects: [
        &["correctness", "history_fit"],
        &[
            "informativeness",
            "informativeness_gain",
            "beats_chance",
            "named_removal",
            "named_removal_gain",
            "history_fit_gain",
            "grounded",
            "item_fit",
        ],
    ],
    table: Some(LabelTable { name: "match", fields: "text item label", rows: LabelRows::Majority }),
});

pub const READABILITY: Question = Question(&Definition {
    name: "readability",
    check: Faithfulness::NAME,
    wording: "Does this sentence read well?",
    text_label: "Sentence",
    role: Some("narrator"),
    form: |_| Form::YesNo,
    example: Example {
        context: &[],
        texts: &["Because you liked of the and novels novels"],
        class: 1,
        why: "Judge the wording alone, not whether it is true. This is not a sound sentence.",
    },
    corrects: [&["linguistic_quality"], &[]],
    table: Some(LabelTable { name: "readability", fields: "text label", rows: LabelRows::Majority }),
});

/// A rater is shown at most this many of a recommendation's causes.
const CAUSES: usize = 10;

struct Told {
    position: u32,
    row: NarrativeRow,
    text: String,
    grades: Vec<GradeRow>,
}

fn method(source: &PoolSource<'_>) -> Result<Option<String>> {
    let methods = source.run.plan.checks.get::<FaithfulnessPlan>()?.methods();
    match &source.settings.method {
        Some(unknown) if !methods.contains(unknown) => {
            let hint = suggest(unknown, &methods.iter().map(String::as_str).collect::<Vec<_>>());
            Err(Error::usage(format!("The latest run has no method \"{unknown}\"."), hint))
        }
        chosen => Ok(chosen.clone().or(methods.into_iter().next())),
    }
}

/// The sentences written for the chosen method, and those that were logged.
fn told(source: &PoolSource<'_>) -> Result<Vec<Told>> {
    let (method, mut grades) = (method(source)?, HashMap::<_, Vec<GradeRow>>::new());
    for (position, grade) in source.rows::<GradeRow>(GradeRow::TABLE)? {
        grades.entry((position, grade.method.map(|own| own.name()), grade.narrator.clone())).or_default().push(grade);
    }
    let told = |(position, row): (u32, NarrativeRow)| {
        let own = row.method.map(|own| own.name());
        let text = row.text.clone().filter(|_| own.is_none() || own == method.as_deref())?;
        Some(Told {
            position,
            text,
            grades: grades.remove(&(position, own, row.narrator.clone())).unwrap_or_default(),
            row,
        })
    };
    Ok(source.rows(NarrativeRow::TABLE)?.into_iter().filter_map(told).collect())
}

impl Told {
    fn side(&self) -> Side {
        Side::new(&self.row.narrator, &self.text)
    }
}

/// 1 or 0, unless the judge abstained.
fn fits(grade: &GradeRow, item: &String) -> Option<f64> {
    let fits = grade.fits.contains(item);
    (fits || grade.misses.contains(item)).then_some(fits.into())
}

/// The share of the causes that it fits, less that of the other items shown.
fn informativeness(grade: &GradeRow, row: &NarrativeRow) -> Option<f64> {
    let share = |items: &[String]| {
        let graded: Vec<f64> = items.iter().filter_map(|item| fits(grade, item)).collect();
        (!graded.is_empty()).then(|| graded.iter().sum::<f64>() / graded.len() as f64)
    };
    Some(share(&row.causes)? - share(&row.others).unwrap_or(0.0))
}

struct Items {
    catalogue: Catalogue,
    places: HashMap<String, whyso_core::Item>,
}

impl Items {
    fn of(source: &PoolSource<'_>) -> Result<Self> {
        let Context { catalogue, .. } = source.store.context(source.part)?;
        Ok(Self { places: catalogue.entries.iter().map(|entry| entry.id.clone()).zip(0..).collect(), catalogue })
    }

    fn words(&self, id: &str) -> String {
        let Some(&item) = self.places.get(id) else { return format!("Item {id}") };
        let (name, details) = (self.catalogue[item].name(), describe(&self.catalogue, item));
        if details.is_empty() { name } else { format!("{name} · {details}") }
    }

    /// As a file of labels holds it.
    fn fields(&self, id: &str) -> String {
        let values = self.places.get(id).into_iter().flat_map(|&item| &self.catalogue[item].values);
        let fields: Map<String, Value> = self
            .catalogue
            .attributes
            .iter()
            .zip(values)
            .map(|(attribute, value)| (attribute.name.clone(), json!(value)))
            .collect();
        Value::Object(fields).to_string()
    }
}

pub(crate) fn better(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let (items, mut pool) = (Items::of(source)?, Vec::new());
    for case in told(source)?.chunk_by(|a, b| a.position == b.position) {
        for (a, b) in pairs(case).filter(|(a, b)| a.text != b.text && a.row.target == b.row.target) {
            let mut context =
                Vec::from_iter(a.row.target.iter().map(|id| Passage::new("Recommended", items.words(id))));
            let causes = if a.row.causes.is_empty() { &b.row.causes } else { &a.row.causes };
            if !causes.is_empty() {
                let more = causes.len().checked_sub(CAUSES + 1).map(|more| format!("and {} more", more + 1));
                let lines: Vec<String> = causes.iter().take(CAUSES).map(|id| items.words(id)).chain(more).collect();
                context.push(Passage::new("What led to it", lines.join("\n")));
            }
            let mut item = Item::new(BETTER, &a.row.user, context, vec![a.side(), b.side()]);
            for (first, second) in a.grades.iter().zip(&b.grades) {
                let scores = informativeness(first, &a.row).zip(informativeness(second, &b.row));
                item.verdicts.extend(scores.map(|scores| (first.judge.clone(), pair_verdict(scores.0, scores.1))));
            }
            pool.push(item.recording(json!({ "user": a.row.user })));
        }
    }
    Ok(pool)
}

/// A sentence is set against the real causes. A logged one has none, and meets the history.
pub(crate) fn fit(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let (items, mut pool, all) = (Items::of(source)?, Vec::new(), told(source)?);
    let (mut histories, mut history_fits) = (HashMap::new(), Scores::default());
    if all.iter().any(|told| told.row.method.is_none()) {
        let rows = source.rows::<RecommendationRow>(RecommendationRow::TABLE)?;
        histories.extend(rows.into_iter().map(|(position, row)| (position, row.history)));
        history_fits = Scores::of(source, "history_fit")?;
    }
    for told in &all {
        let history = histories.get(&told.position).filter(|_| told.row.method.is_none());
        let ids: Vec<&String> = match history {
            Some(history) => history.choose_multiple(&mut source.seed.child(&told.row.user).random(), CAUSES).collect(),
            None => told.row.causes.iter().collect(),
        };
        for id in ids {
            // Of a history not every miss is recorded, so there the judge's figure for all of it stands in.
            let verdicts = match history {
                Some(_) => history_fits.of_sentence(told),
                None => told.grades.iter().filter_map(|grade| Some((grade.judge.clone(), fits(grade, id)?))).collect(),
            };
            let item = Item::new(FIT, &told.row.user, vec![Passage::new("Item", items.words(id))], vec![told.side()]);
            pool.push(Item { verdicts, ..item }.recording(json!({ "text": told.text, "item": items.fields(id) })));
        }
    }
    Ok(pool)
}

pub(crate) fn readability(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let qualities = Scores::of(source, "linguistic_quality")?;
    let item = |told: &Told| {
        let item = Item::new(READABILITY, &told.row.user, Vec::new(), vec![told.side()]);
        Item { verdicts: qualities.of_sentence(told), ..item }.recording(json!({ "text": told.text }))
    };
    Ok(told(source)?.iter().map(item).collect())
}

/// Each judge's value of one metric, by case, method and narrator.
#[derive(Default)]
struct Scores(HashMap<(u32, Option<String>, String), BTreeMap<String, f64>>);

impl Scores {
    fn of(source: &PoolSource<'_>, metric: &str) -> Result<Self> {
        let mut scores = Self::default();
        source.store.each_case(source.part, |case, observations| {
            for (series, value) in observations.iter().filter(|(series, _)| series.metric == metric) {
                let key = (case.position, series.facet("method").map(String::from), series.subject.clone());
                scores
                    .0
                    .entry(key)
                    .or_default()
                    .extend(series.facet("judge").map(String::from).zip(value.value().copied()));
            }
            Ok(())
        })?;
        Ok(scores)
    }

    fn of_sentence(&self, told: &Told) -> BTreeMap<String, f64> {
        let key = (told.position, told.row.method.map(|method| method.name().into()), told.row.narrator.clone());
        self.0.get(&key).cloned().unwrap_or_default()
    }
}
