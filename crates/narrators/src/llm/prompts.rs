//! The set of prompts: the built-in ones, or a user's in their place.

use std::collections::BTreeMap;

use whyso_core::{Error, Result};

use super::template::{Template, sections};

/// Each prompt's name and text.
pub const BUILT_IN_PROMPTS: &[(&str, &str)] = &[
    ("narrate", include_str!("../../../../assets/prompts/narrate.txt")),
    ("narrate_history", include_str!("../../../../assets/prompts/narrate_history.txt")),
    ("fit_grade", include_str!("../../../../assets/prompts/fit_grade.txt")),
    ("fit_margin", include_str!("../../../../assets/prompts/fit_margin.txt")),
    ("quality_grade", include_str!("../../../../assets/prompts/quality_grade.txt")),
    ("quality_margin", include_str!("../../../../assets/prompts/quality_margin.txt")),
    ("criteria", include_str!("../../../../assets/prompts/criteria.txt")),
];

/// Those that a model is asked about. The sixth, length, is counted.
const CRITERIA: [&str; 5] = ["fluency", "grammar", "illustrativeness", "naturalness", "specificity"];

#[derive(Clone, Debug)]
pub struct Prompts {
    pub(super) narrate: Template,
    pub(super) narrate_history: Template,
    pub(super) fit_grade: Template,
    pub(super) fit_margin: Template,
    pub(super) quality_grade: Template,
    pub(super) quality_margin: Template,
    /// In the order of [`CRITERIA`].
    pub(super) criteria: Vec<Criterion>,
}

#[derive(Clone, Debug)]
pub(super) struct Criterion {
    pub question: String,
    pub good: String,
    pub bad: String,
}

impl Prompts {
    /// `texts` holds, by name, the texts that replace built-in ones.
    pub fn new(texts: &BTreeMap<String, String>) -> Result<Self> {
        let built_in = |name: &str| BUILT_IN_PROMPTS.iter().find(|(known, _)| *known == name).map(|&(_, text)| text);
        if let Some(unknown) = texts.keys().find(|name| built_in(name).is_none()) {
            let names: Vec<_> = BUILT_IN_PROMPTS.iter().map(|&(name, _)| name).collect();
            let message = format!("There is no prompt named `{unknown}`.");
            return Err(Error::bad_plan(message, format!("Use one of: {}.", names.join(", "))));
        }
        let text = |name: &str| texts.get(name).map(String::as_str).or(built_in(name)).expect("the name is ours");
        let template = |name: &str, required: &[&str], optional: &[&str]| {
            let optional = [optional, &["attributes", "noun", "verb"]].concat();
            Template::parse(text(name), required, &optional).map_err(|why| faulty(name, &why))
        };
        Ok(Self {
            narrate: template("narrate", &["causes"], &["others"])?,
            narrate_history: template("narrate_history", &["history"], &["item"])?,
            fit_grade: template("fit_grade", &["text", "item"], &[])?,
            fit_margin: template("fit_margin", &["text", "item", "answers"], &[])?,
            quality_grade: template("quality_grade", &["text", "question"], &["good", "bad"])?,
            quality_margin: template("quality_margin", &["text", "question", "answers"], &["good", "bad"])?,
            criteria: criteria(text("criteria")).map_err(|why| faulty("criteria", &why))?,
        })
    }
}

impl Default for Prompts {
    fn default() -> Self {
        Self::new(&BTreeMap::new()).expect("the built-in prompts are sound")
    }
}

fn criteria(text: &str) -> Result<Vec<Criterion>, String> {
    let sections = sections(text);
    if let Some(unknown) = sections.iter().filter_map(|&(heading, _)| heading).find(|name| !CRITERIA.contains(name)) {
        return Err(format!("has a part [{unknown}], which is not one of {}", CRITERIA.join(", ")));
    }
    let criterion = |name: &str| {
        let content = sections.iter().find(|(heading, _)| *heading == Some(name)).map_or("", |(_, content)| content);
        match content.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] {
            [question, good, bad] => Ok(Criterion { question: question.into(), good: good.into(), bad: bad.into() }),
            _ => Err(format!("needs three lines under [{name}]: a question, a good phrase and a bad one")),
        }
    };
    CRITERIA.into_iter().map(criterion).collect()
}

fn faulty(name: &str, why: &str) -> Error {
    let message = format!("The prompt `{name}` {why}.");
    Error::bad_plan(message, "Mend the file, or remove it from `prompts` to use the built-in one.")
}
