//! A check's thresholds with their verdicts, and its findings by group.

use whyso_core::{Metric, Result, Series};
use whyso_report::{Intervals, Width, intervals};
use whyso_stats::Ruling;

use super::{
    Results,
    blocks::{axis, interval_row},
};
use crate::{
    api::{Block, CaseLink, Gate, Lens, ListRow, Page, Section, TableRow, Verdict},
    record::verdicts::{Assessment, NO_FINDING, Ruled, badge, name},
    words::{capital, count, estimate, exactly, percent, some_of},
};

const EVERYONE: &str = "Everyone";

/// A table holds this many metrics at most, to fit the window.
const WIDEST: usize = 5;

impl Results {
    pub fn verdicts_page(&self, locked: bool) -> Result<Page> {
        let mut page = self.thresholds_page(locked)?;
        page.sections.extend(self.groups_section()?);
        Ok(page)
    }

    fn thresholds_page(&self, locked: bool) -> Result<Page> {
        let sections = self.threshold_sections()?;
        let lead = match (sections.is_empty(), locked) {
            (true, _) => "The plan sets no threshold for this check.".into(),
            (false, true) => format!("These thresholds are locked. {}", Self::RULE),
            (false, false) => format!("These thresholds are not locked. {}", Self::RULE),
        };
        Ok(Page { title: format!("{}: verdicts", self.kind.title), lead, sections })
    }

    pub const RULE: &str = "A threshold is met where the whole interval lies on its right side, not met where all of it lies beyond, and otherwise inconclusive. Intervals are widened so that all of the plan's hold together 95% of the time.";

    pub fn threshold_sections(&self) -> Result<Vec<Section>> {
        self.assess()?.iter().map(|assessment| self.threshold_section(assessment)).collect()
    }

    fn threshold_section(&self, assessment: &Assessment<'_>) -> Result<Section> {
        let Assessment { number, threshold, metric, rows, .. } = assessment;
        let group = |row: &Ruled| row.series.group.clone().unwrap_or(EVERYONE.into());
        let line = |row: &Ruled| {
            let (summary, why) = (&row.summary, row.reason.as_deref().map(capital).unwrap_or_default());
            let figure = if summary.estimate.is_some() { estimate(summary, metric.unit) } else { "Unscored".into() };
            let unscored = if summary.unscored > 0 {
                format!(" of {}", count(summary.scored + summary.unscored))
            } else {
                String::new()
            };
            ListRow {
                cells: vec![self.conditions(&row.series), group(row), figure, count(summary.scored) + &unscored, why],
                badge: Some(badge(row.ruling)),
                link: Some(CaseLink { query: self.cases_of(&row.series), case: None }),
            }
        };
        let verdict = badge(self.ruling(assessment)).verdict;
        let mut blocks = vec![Block::Note { verdict, text: self.account(assessment) }];
        if !rows.is_empty() {
            let headers = ["Subject", "Group", "Estimate and interval", "Cases scored", "Note"];
            blocks.push(Block::list(&headers, rows.iter().map(line).collect()));
            let one_subject = rows.iter().all(|row| row.series.facets == rows[0].series.facets);
            let label = |row: &Ruled| match (one_subject, &row.series.group) {
                (true, _) => group(row),
                (false, None) => self.conditions(&row.series),
                (false, Some(group)) => format!("{} · {group}", row.series.subject),
            };
            let plain = Metric { baseline: None, ..**metric };
            let mark = |row: &Ruled| whyso_report::IntervalRow {
                baseline: None,
                ..interval_row(label(row), &row.summary, &plain)
            };
            let chart = intervals(&Intervals {
                rows: rows.iter().map(mark).collect(),
                axis: axis(metric.unit),
                axis_label: metric.label.into(),
                baseline_label: None,
                reference: Some(threshold.limit().value()),
                width: Width::Full,
            })?;
            let caption = format!("The dashed line is the limit, {}.", exactly(threshold.limit().value(), metric.unit));
            let links = rows.iter().map(|row| Some(self.cases_of(&row.series))).collect();
            blocks.push(Block::Chart { title: metric.label.into(), caption, chart, links });
        }
        Ok(Section {
            title: format!("Threshold {number}: {}", threshold.phrase()?),
            lead: metric.meaning.into(),
            blocks,
        })
    }

    /// A threshold's verdict, and for whom, in a sentence.
    pub fn account(&self, assessment: &Assessment<'_>) -> String {
        let (ruling, rows) = (self.ruling(assessment), &assessment.rows);
        let verdict = capital(name(ruling));
        if !self.part.finished {
            return format!("{verdict}, since the audit is not finished.");
        }
        if rows.is_empty() {
            let mut measured: Vec<String> = Vec::new();
            for series in self
                .findings
                .iter()
                .map(|finding| &finding.series)
                .filter(|series| series.metric == assessment.metric.name)
            {
                let pairs: Vec<String> =
                    series.facets.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                measured.extend(Some(format!("({})", pairs.join(", "))).filter(|one| !measured.contains(one)));
            }
            let known = match &measured[..] {
                [] => "This run has no finding of that metric.".into(),
                _ => format!("The metric was measured for {}.", some_of(&measured, 4)),
            };
            return format!("{verdict}: {NO_FINDING}. {known}");
        }
        let is_whole = |row: &Ruled| assessment.threshold.matches(&row.series);
        if ruling == Ruling::Met {
            let each = if rows.iter().all(is_whole) { "" } else { ", and in each group" };
            let left_out =
                |row: &Ruled| row.summary.unscored as f64 / (row.summary.scored + row.summary.unscored) as f64;
            let most = rows.iter().filter(|row| is_whole(row)).map(left_out).fold(0.0, f64::max);
            let caveat =
                (most > 0.0).then(|| format!(" That leaves out up to {} of cases, which are unscored.", percent(most)));
            return format!("{verdict} for the whole sample{each}.{}", caveat.unwrap_or_default());
        }
        // Where a subject fails as a whole, its groups need no naming.
        let alike = || rows.iter().filter(|row| row.ruling == ruling);
        let is_covered = |row: &Ruled| alike().any(|whole| is_whole(whole) && whole.series.facets == row.series.facets);
        let one_subject = rows.iter().all(|row| row.series.facets == rows[0].series.facets);
        let who = |row: &Ruled| match row.series.group.as_ref().filter(|_| !is_whole(row)) {
            Some(group) if one_subject => format!("the group \"{group}\""),
            None if one_subject => "the whole sample".into(),
            Some(group) => format!("{} in the group \"{group}\"", self.conditions(&row.series)),
            None => self.conditions(&row.series),
        };
        let named: Vec<String> = alike().filter(|row| is_whole(row) || !is_covered(row)).map(who).collect();
        format!("{verdict} for {}.", some_of(&named, 4))
    }

    /// The figures of the list of cases, under the plan's first conditions, for each group.
    pub fn groups_section(&self) -> Result<Option<Section>> {
        let mut figures = self.figures_through(&Lens::new());
        figures.retain(|(metric, series)| self.kind.columns.contains(&metric.name) && self.finding(series).is_some());
        figures.truncate(WIDEST);
        let fullest = figures.iter().map(|(_, series)| *series).max_by_key(|series| series.facets.len());
        let Some(fullest) = fullest.filter(|_| !self.groups.is_empty()) else { return Ok(None) };
        let row = |group: Option<&String>| TableRow {
            labels: vec![group.map_or(EVERYONE.into(), Clone::clone)],
            figures: figures
                .iter()
                .map(|(_, series)| self.figure(&Series { group: group.cloned(), ..(*series).clone() }))
                .collect(),
            badge: None,
        };
        let rows = [None].into_iter().chain(self.groups.iter().map(|(name, _)| Some(name))).map(row).collect();
        let table = Block::Table {
            headers: vec!["Group".into()],
            metrics: figures.iter().map(|(metric, _)| **metric).collect(),
            rows,
        };
        let lead = format!(
            "For {}, with plain 95% intervals. The exported findings hold every figure for every group.",
            self.conditions(fullest)
        );
        Ok(Some(Section { title: "Findings by group".into(), lead, blocks: vec![table] }))
    }

    /// One line on all of the check's thresholds, for the top of its findings.
    pub(super) fn thresholds_note(&self) -> Result<Option<Block>> {
        let rulings: Vec<Ruling> = self.assess()?.iter().map(|assessment| self.ruling(assessment)).collect();
        let worst = rulings.iter().max().filter(|_| self.part.finished);
        Ok(worst.map(|&worst| Block::Thresholds {
            verdict: badge(worst).verdict,
            text: format!("Thresholds: {}.", tally(&rulings)),
        }))
    }

    pub fn gate(&self, locked: bool) -> Result<Gate> {
        let (mut gate, assessments) =
            (Gate { text: String::new(), not_met: Vec::new(), inconclusive: Vec::new(), locked }, self.assess()?);
        for assessment in &assessments {
            let phrase = assessment.threshold.phrase()?;
            match badge(self.ruling(assessment)).verdict {
                Verdict::Failed => gate.not_met.push(phrase),
                Verdict::Warning => gate.inconclusive.push(phrase),
                _ => {}
            }
        }
        if !assessments.is_empty() {
            gate.text = self.thresholds_page(locked)?.to_text();
        }
        Ok(gate)
    }
}

/// "2 met and 1 not met".
pub(crate) fn tally(rulings: &[Ruling]) -> String {
    let counted = |ruling: Ruling| {
        let number = rulings.iter().filter(|&&other| other == ruling).count();
        (number > 0).then(|| format!("{number} {}", name(ruling)))
    };
    some_of(&[Ruling::Met, Ruling::NotMet, Ruling::Inconclusive].into_iter().filter_map(counted).collect::<Vec<_>>(), 3)
}
