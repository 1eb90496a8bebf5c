//! A check's thresholds with their verdicts, and its findings by group.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{
    Metric, Result, Series, Summary, Verdict,
    words::{capital, count, estimate, exactly, gap, lack, percent, some_of},
};
use whyso_report::{
    Axis, Block, CaseLink, Figure, Intervals, Lens, ListRow, Page, Section, TableRow, Width, intervals,
};
use whyso_stats::{Limit, Ruling};

use super::{Assessment, NO_FINDING, Ruled, ruling_badge, ruling_name};
use crate::check::{Results, axis, interval_row};

/// A check's verdicts, for a terminal.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Gate {
    /// Empty without thresholds.
    pub text: String,
    /// The thresholds that are not met, and those that are inconclusive.
    pub not_met: Vec<String>,
    pub inconclusive: Vec<String>,
}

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

    pub const RULE: &str = "A threshold is met where the whole interval lies on its right side, not met where all of it lies beyond, and otherwise inconclusive. Whatever is unscored is taken at its worst. Intervals are widened so that all of the plan's hold together 95% of the time.";

    pub fn threshold_sections(&self) -> Result<Vec<Section>> {
        self.assess()?.iter().map(|assessment| self.threshold_section(assessment)).collect()
    }

    fn threshold_section(&self, assessment: &Assessment<'_>) -> Result<Section> {
        let Assessment { number, threshold, metric, rows, .. } = assessment;
        let line = |row: &Ruled| {
            let (summary, why) = (&row.summary, row.reason.as_deref().map(capital).unwrap_or_default());
            let shown = |summary: &Summary| match summary.estimate {
                None => capital(lack(summary)),
                Some(value) if !value.is_finite() => "Without bound".into(),
                Some(_) if row.is_gap => gap(summary, metric.unit),
                Some(_) => estimate(summary, metric.unit),
            };
            let all = (summary.unscored > 0).then(|| format!(" of {}", count(summary.scored + summary.unscored)));
            let cells = vec![
                self.conditions(&row.series),
                row.group(),
                shown(summary),
                count(summary.scored) + &all.unwrap_or_default(),
                summary.range.map(|range| percent(range.unscored)).unwrap_or_default(),
                summary.range.map(|_| shown(&row.worst)).unwrap_or_default(),
                why,
            ];
            let link = Some(CaseLink { query: self.cases_of(&row.series), case: None });
            ListRow { cells, badge: Some(ruling_badge(row.ruling)), link }
        };
        let verdict = ruling_badge(self.ruling(assessment)).verdict;
        let mut blocks = vec![Block::Note { verdict, text: self.account(assessment) }];
        blocks.extend(assessment.corrected_by().map(|text| Block::Note { verdict: Verdict::Neutral, text }));
        blocks
            .extend(assessment.flags.iter().map(|text| Block::Note { verdict: Verdict::Warning, text: text.clone() }));
        if !rows.is_empty() {
            let headers =
                ["Subject", "Group", "Estimate and interval", "Cases scored", "Unscored", "At its worst", "Note"];
            blocks.push(Block::list(&headers, rows.iter().map(line).collect()));
        }
        let (gaps, levels): (Vec<&Ruled>, Vec<&Ruled>) = rows.iter().partition(|row| row.is_gap);
        if let Some(limit) = threshold.limit().map(Limit::value).filter(|_| !levels.is_empty()) {
            let caption = format!("The dashed line is the limit, {}.", exactly(limit, metric.unit));
            blocks.push(self.verdict_chart(
                &levels,
                metric,
                (metric.label.into(), axis(metric.unit)),
                limit,
                caption,
            )?);
        }
        if !gaps.is_empty() {
            let axis = if axis(metric.unit) == Axis::Percent { Axis::Points } else { axis(metric.unit) };
            let (title, caption) = (format!("{}, less that of the rest", metric.label), "The dashed line is no gap.");
            blocks.push(self.verdict_chart(&gaps, metric, (title, axis), 0.0, caption.into())?);
        }
        Ok(Section::new(format!("Threshold {number}: {}", threshold.phrase()?), metric.meaning, blocks))
    }

    fn verdict_chart(
        &self,
        rows: &[&Ruled],
        metric: &Metric,
        (title, axis): (String, Axis),
        reference: f64,
        mut caption: String,
    ) -> Result<Block> {
        let one_subject = rows.iter().all(|row| row.series.facets == rows[0].series.facets);
        let label = |row: &Ruled| match (one_subject, &row.series.group) {
            (true, group) => group.clone().unwrap_or(EVERYONE.into()),
            (false, None) => self.conditions(&row.series),
            (false, Some(group)) => format!("{} · {group}", self.label(&row.series.subject)),
        };
        let plain = Metric { baseline: None, ..*metric };
        let mark = |row: &&Ruled| {
            let is_drawn = row.worst.estimate.is_none_or(f64::is_finite);
            let worst = if is_drawn { Summary { baseline: None, ..row.worst.clone() } } else { Summary::default() };
            interval_row(label(row), &worst, &plain)
        };
        if rows.iter().any(|row| row.summary.range.is_some()) {
            caption += " What is unscored is drawn at its worst.";
        }
        let chart = intervals(&Intervals {
            rows: rows.iter().map(mark).collect(),
            axis,
            axis_label: title.clone(),
            baseline_label: None,
            reference: Some(reference),
            width: Width::Full,
        })?;
        let links = rows.iter().map(|row| Some(self.cases_of(&row.series))).collect();
        Ok(Block::Chart { title, caption, chart, links })
    }

    /// A threshold's verdict, and for whom, in a sentence.
    pub fn account(&self, assessment: &Assessment<'_>) -> String {
        let (ruling, rows) = (self.ruling(assessment), &assessment.rows);
        let verdict = capital(ruling_name(ruling));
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
            let (has_whole, has_groups) = (rows.iter().any(is_whole), !rows.iter().all(is_whole));
            let whom = match (has_whole, has_groups) {
                (true, true) => "for the whole sample, and in each group",
                (true, false) => "for the whole sample",
                (false, _) => "for each group",
            };
            let most = rows.iter().filter_map(|row| Some(row.summary.range?.unscored)).reduce(f64::max);
            let even = most.map(|most| format!(", even with up to {} unscored and taken at its worst", percent(most)));
            return format!("{verdict} {whom}{}.", even.unwrap_or_default());
        }
        // Where a subject fails as a whole, its groups need no naming.
        let alike = || rows.iter().filter(|row| row.ruling == ruling);
        let is_covered = |row: &Ruled| alike().any(|whole| is_whole(whole) && whole.series.facets == row.series.facets);
        let one_subject = rows.iter().all(|row| row.series.facets == rows[0].series.facets);
        let who = |row: &Ruled| match row.series.group.as_ref().filter(|_| !is_whole(row)) {
            Some(group) if row.is_gap && one_subject => format!("the gap of \"{group}\""),
            Some(group) if row.is_gap => format!("{} in the gap of \"{group}\"", self.conditions(&row.series)),
            Some(group) if one_subject => format!("the group \"{group}\""),
            None if one_subject => "the whole sample".into(),
            Some(group) => format!("{} in the group \"{group}\"", self.conditions(&row.series)),
            None => self.conditions(&row.series),
        };
        let named: Vec<String> = alike().filter(|row| is_whole(row) || !is_covered(row)).map(who).collect();
        let reasons: Option<Vec<&String>> = alike().map(|row| row.reason.as_ref()).collect();
        let why = reasons.filter(|all| all.iter().all(|one| *one == all[0])).map(|all| format!(": {}", all[0]));
        format!("{verdict} for {}{}.", some_of(&named, 4), why.unwrap_or_default())
    }

    /// The figures of the list of cases, under the plan's first conditions, for each group.
    pub fn groups_section(&self) -> Result<Option<Section>> {
        let mut figures = self.figures_through(&Lens::new());
        figures.retain(|(metric, series)| self.kind.columns.contains(&metric.name) && self.finding(series).is_some());
        figures.truncate(WIDEST);
        let fullest = figures.iter().map(|(_, series)| *series).max_by_key(|series| series.facets.len());
        let Some(fullest) = fullest.filter(|_| !self.groups.is_empty()) else { return Ok(None) };
        let row = |group: Option<&String>, is_gap: bool| {
            let figure = |(_, whole): &(&Metric, &Series)| {
                let series = Series { group: group.cloned(), ..(*whole).clone() };
                let summary = if is_gap { self.gap(&series) } else { self.finding(&series) };
                Some(Figure { summary: summary?.clone(), cases: self.cases_of(&series) })
            };
            let labels = vec![group.map_or(EVERYONE.into(), Clone::clone)];
            TableRow { labels, figures: figures.iter().map(figure).collect(), badge: None }
        };
        let table = |heading: &str, rows: Vec<TableRow>| Block::Table {
            headers: vec![heading.into()],
            metrics: figures.iter().map(|(metric, _)| **metric).collect(),
            rows,
        };
        let names = || self.groups.iter().map(|(name, _)| Some(name));
        let mut blocks = vec![table("Group", [None].into_iter().chain(names()).map(|name| row(name, false)).collect())];
        let gaps: Vec<TableRow> = names().map(|name| row(name, true)).collect();
        if gaps.iter().flat_map(|row| &row.figures).any(Option::is_some) {
            blocks.push(table("Gap: the group less the rest", gaps));
        }
        let lead = format!(
            "For {}, with plain 95% intervals. The exported findings hold every figure and its gap for every group. Gaps between percentages are in points.",
            self.conditions(fullest)
        );
        Ok(Some(Section::new("Findings by group", lead, blocks)))
    }

    /// One line on all of the check's thresholds, for the top of its findings.
    pub fn thresholds_note(&self) -> Result<Option<Block>> {
        let rulings: Vec<Ruling> = self.assess()?.iter().map(|assessment| self.ruling(assessment)).collect();
        let worst = rulings.iter().max().filter(|_| self.part.finished);
        let older = if self.is_of_older_rule { ", by an older rule" } else { "" };
        Ok(worst.map(|&worst| Block::Thresholds {
            verdict: ruling_badge(worst).verdict,
            text: format!("Thresholds: {}{older}.", tally(&rulings)),
        }))
    }

    pub fn gate(&self, locked: bool) -> Result<Gate> {
        let (mut gate, assessments) =
            (Gate { text: String::new(), not_met: Vec::new(), inconclusive: Vec::new() }, self.assess()?);
        for assessment in &assessments {
            let phrase = assessment.threshold.phrase()?;
            match ruling_badge(self.ruling(assessment)).verdict {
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

impl Ruled<'_> {
    fn group(&self) -> String {
        let group = self.series.group.as_deref().unwrap_or(EVERYONE);
        if self.is_gap { format!("{group}, less the rest") } else { group.into() }
    }
}

impl Assessment<'_> {
    /// A sentence for each study that its verdicts rest on.
    fn corrected_by(&self) -> impl Iterator<Item = String> {
        let studies =
            self.rows.iter().filter_map(|row| row.correction.filter(|one| one.corrects(&row.series) && !row.is_gap));
        let sealed: BTreeSet<_> = studies.filter_map(|one| Some((&one.study, one.fingerprint.as_ref()?))).collect();
        sealed.into_iter().map(|(study, fingerprint)| {
            format!("It rests on the judge's figure as corrected by the study {study}, whose answers have the fingerprint {fingerprint}.")
        })
    }

    /// All that must be read beside its verdict.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.corrected_by().chain(self.flags.clone())
    }
}

/// "2 met and 1 not met".
pub fn tally(rulings: &[Ruling]) -> String {
    let counted = |ruling: Ruling| {
        let number = rulings.iter().filter(|&&other| other == ruling).count();
        (number > 0).then(|| format!("{number} {}", ruling_name(ruling)))
    };
    some_of(&[Ruling::Met, Ruling::NotMet, Ruling::Inconclusive].into_iter().filter_map(counted).collect::<Vec<_>>(), 3)
}
