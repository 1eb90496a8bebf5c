//! What a check builds its opinion of a system from: statements, examples and doubts.

use whyso_core::{
    Better, Series, Summary, Verdict,
    words::{count, percent},
};
use whyso_project::StoredCase;
use whyso_report::{CaseFilter, CaseLink, CaseQuery, Example, Role, Statement};
use whyso_stats::FEWEST_CASES;

use super::results::Results;

pub(crate) const PLANTED: &str = "planted-";

/// The most letters of a text that an example quotes.
const QUOTED: usize = 320;

/// On one line, in quotation marks, and cut short if it is long.
pub fn quote(text: &str) -> String {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("“{}…”", text[..end].trim_end()),
        None => format!("“{text}”"),
    }
}

/// A figure's estimate, as a percentage.
pub fn rate(summary: &Summary) -> String {
    percent(summary.estimate.unwrap_or_default())
}

impl Results {
    pub fn role(&self, subject: &str) -> Role {
        match () {
            () if self.check.comparing(&self.plan).is_ok_and(|own| own.systems.iter().any(|name| name == subject)) => {
                Role::Audited
            }
            () if self.kind.honest.contains(&subject) => Role::Control,
            () if subject.starts_with(PLANTED) => Role::Faulty,
            () => Role::BuiltIn,
        }
    }

    /// A finding, where enough cases were scored to say anything.
    pub fn found(&self, series: &Series) -> Option<&Summary> {
        self.finding(series).filter(|summary| summary.scored >= FEWEST_CASES)
    }

    pub fn statement(&self, verdict: Verdict, series: &Series, title: &str, text: String) -> Statement {
        let (title, cases, series) = (title.into(), self.cases_of(series), series.clone());
        Statement { verdict, title, text, example: None, remedy: None, cases, series }
    }

    /// The worst case stands for a fault, and the median one for all else.
    pub fn pick(&self, series: &Series, verdict: Verdict) -> Option<&StoredCase> {
        let members = self.groups.iter().find(|(name, _)| Some(name) == series.group.as_ref());
        let whole = members.and_then(|_| self.observations.get(&Series { group: None, ..series.clone() }));
        let sample = whole.or_else(|| self.observations.get(series))?.iter();
        let sample = sample.filter(|(case, _)| members.is_none_or(|(_, cases)| cases.binary_search(case).is_ok()));
        let mut scored: Vec<(f64, u32)> = sample.filter_map(|(case, one)| Some((*one.value()?, *case))).collect();
        let sign = if self.kind.metric(&series.metric).ok()?.better == Better::Higher { 1.0 } else { -1.0 };
        scored.sort_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)));
        let at = if verdict == Verdict::Failed { 0 } else { scored.len() / 2 };
        Some(&self.cases[scored.get(at)?.1 as usize])
    }

    pub fn example(&self, series: &Series, case: &StoredCase, text: String) -> Example {
        Example { text, link: CaseLink { query: self.cases_of(series), case: Some(case.name.clone()) } }
    }

    /// What could not be scored of a figure. `what` is in the plural, such as "explanations".
    pub fn unknown(&self, verdict: Verdict, series: &Series, what: &str) -> Option<Statement> {
        let summary = self.finding(series)?;
        let why = summary.reason.as_ref().map(|why| format!(", most often as {why}")).unwrap_or_default();
        let all = summary.scored + summary.unscored;
        let share =
            summary.range.map(|range| range.unscored).or((all > 0).then(|| summary.unscored as f64 / all as f64));
        let (text, filters) = match share.filter(|&share| share > 0.0) {
            Some(share) => (
                format!("{} of its {what} could not be scored{why}.", percent(share)),
                Vec::from_iter((summary.unscored > 0).then(|| CaseFilter::Unscored { metric: series.metric.clone() })),
            ),
            None if all == 0 => (format!("None of its {what} could be tested{why}."), Vec::new()),
            None if all < FEWEST_CASES => (format!("Only {} of its {what} could be tested.", count(all)), Vec::new()),
            None => return None,
        };
        let statement = self.statement(verdict, series, "Not known", text);
        Some(Statement { cases: CaseQuery { filters, ..statement.cases.clone() }, ..statement })
    }
}
