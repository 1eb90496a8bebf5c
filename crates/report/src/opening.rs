//! What a project opens with: which system has which fault, over all of its checks.

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Series, Verdict};

use crate::{Badge, CaseLink, CaseQuery};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Opening {
    /// The answer in one sentence, and what must be read with it.
    pub headline: Badge,
    pub lead: String,
    /// What was tested, in a sentence.
    pub scope: String,
    /// The audited systems, the faulty first.
    pub systems: Vec<Opinion>,
    pub controls: Fold,
    /// Whyso's own explainers, and the models that stand in for a product's.
    pub built_in: Fold,
    pub criteria: Vec<Criterion>,
    /// What was not tested or is not known, a sentence each, the gravest first.
    pub unknown: Vec<String>,
}

/// Systems that are not under audit, behind one line that sums them up.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Fold {
    pub title: String,
    pub lead: String,
    pub systems: Vec<Opinion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Audited,
    /// Planted, with a fault that must be caught.
    Faulty,
    /// Planted, with none that is known to show.
    Control,
    BuiltIn,
}

/// All that was found of one system.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Opinion {
    pub system: String,
    /// What it is, in a few words.
    pub about: String,
    /// Neutral unless it is under audit.
    pub verdict: Verdict,
    pub statements: Vec<Statement>,
    #[serde(skip)]
    #[ts(skip)]
    pub role: Role,
    /// The subjects of findings that speak of it, if they go by other names.
    #[serde(skip)]
    #[ts(skip)]
    pub subjects: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Statement {
    pub verdict: Verdict,
    /// What holds or fails, in a few words.
    pub title: String,
    /// The figure, and what chance scores.
    pub text: String,
    pub example: Option<Example>,
    /// What would usually mend a fault.
    pub remedy: Option<String>,
    pub cases: CaseQuery,
    /// The figure that it rests on.
    #[serde(skip)]
    #[ts(skip)]
    pub series: Series,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Example {
    pub text: String,
    pub link: CaseLink,
}

/// A threshold of the plan, with the value that decides it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Criterion {
    pub number: usize,
    pub check: String,
    /// The metric and its subject, and what the metric means.
    pub name: String,
    pub meaning: String,
    pub limit: String,
    pub value: String,
    /// Whose value that is, and what must be read with it.
    pub remark: String,
    pub badge: Badge,
    pub is_met: bool,
    pub cases: Option<CaseQuery>,
}

impl Opinion {
    pub fn new(system: &str, about: &str, role: Role, statements: Vec<Statement>) -> Self {
        let (system, about) = (system.to_owned(), about.to_owned());
        Self { subjects: vec![system.clone()], system, about, verdict: Verdict::Neutral, statements, role }
    }
}

impl Statement {
    pub fn shown_by(self, example: Option<Example>) -> Self {
        Self { example, ..self }
    }

    pub fn mended_by(self, remedy: &str) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

impl Opening {
    /// For a terminal.
    pub fn to_text(&self) -> String {
        let mut lines = vec!["Findings".into(), format!("{} {}", self.headline.text, self.lead).trim_end().to_owned()];
        let opinion = |Opinion { system, statements, .. }: &Opinion| {
            let statement = |one: &Statement| {
                let sign = match one.verdict {
                    Verdict::Failed => '✕',
                    Verdict::Passed => '✓',
                    Verdict::Warning => '?',
                    Verdict::Neutral => '·',
                };
                let more = (one.example.iter().map(|example| example.text.clone()))
                    .chain(one.remedy.iter().map(|remedy| format!("To mend it: {remedy}")));
                let more = [one.text.clone()].into_iter().chain(more).map(|line| format!("\n    {line}"));
                format!("{sign} {system}: {}{}", one.title, more.collect::<String>())
            };
            statements.iter().map(statement).collect::<Vec<_>>()
        };
        lines.push(String::new());
        lines.extend(self.systems.iter().flat_map(opinion));
        for fold in [&self.controls, &self.built_in].into_iter().filter(|fold| !fold.systems.is_empty()) {
            lines.push(format!("\n{} {}", fold.title, fold.lead));
        }
        if self.is_of_built_in() {
            lines.extend(self.built_in.systems.iter().flat_map(opinion));
        }
        lines.extend((!self.criteria.is_empty()).then(|| "\nCriteria".into()));
        lines.extend(self.criteria.iter().map(|Criterion { number, name, limit, value, remark, badge, .. }| {
            format!("  {number}. {name}, {limit}: {}. Found {value}. {remark}", badge.text.to_lowercase())
                .trim_end()
                .to_owned()
        }));
        lines.push(format!("\nTested, and not known\n  {}", self.scope));
        lines.extend(self.unknown.iter().map(|text| format!("  {text}")));
        lines.join("\n")
    }
}
