//! A check's pinned examples, flags, comments and overrides, and its worst cases.

use std::collections::HashMap;

use whyso_core::{
    Better, Result, Series, Summary, Unit,
    words::{count, day, estimate, single},
};
use whyso_project::Dated;
use whyso_report::{Block, CaseLink, CaseQuery, Lens, ListRow, Page, Section};
use whyso_stats::{Ruling, Spread, rule};

use super::{
    review_types::ReviewKind,
    reviews::{Act, Reviews},
};
use crate::{check::Results, verdicts::ruling_name};

const WORST: usize = 5;

/// The most figures for which a report lists the worst cases of one check.
const WORST_FIGURES: usize = 2;

impl Results {
    pub fn reviews_page(&self, reviews: &Reviews) -> Result<Page> {
        let lead = "What people said of single cases. Nothing that was observed is changed by it, and what is withdrawn stays in the record.";
        Ok(Page {
            title: format!("{}: reviews", self.kind.title),
            lead: lead.into(),
            sections: self.review_sections(reviews)?,
        })
    }

    pub fn review_sections(&self, reviews: &Reviews) -> Result<Vec<Section>> {
        let link = |act: &Act| {
            let all = CaseQuery { check: self.kind.name.into(), ..CaseQuery::default() };
            let query = act.series.as_ref().map_or(all, |series| self.cases_of(series));
            Some(CaseLink { query, case: Some(act.case.clone()) })
        };
        let case = |act: &Act| {
            let title = self.cases.iter().find(|case| case.name == act.case).map(|case| case.title.as_str());
            format!("{}: {}", act.case, title.unwrap_or_default())
        };
        let signed = |dated: &Dated<Act>| format!("{}, {}", dated.entry.by, day(&dated.date));
        let pin = |dated: &Dated<Act>| {
            let (act, detail) = (&dated.entry, reviews.show(self, dated)?.detail.unwrap_or_default());
            let text = act.series.as_ref().and_then(|series| self.text_of(series, &act.case)).unwrap_or_default();
            Ok(ListRow {
                cells: vec![case(act), text, detail, act.reason.clone(), signed(dated)],
                badge: None,
                link: link(act),
            })
        };
        let remark = |dated: &Dated<Act>| {
            let (act, review) = (&dated.entry, reviews.show(self, dated)?);
            let what =
                format!("{}. {:?}{}", review.number, act.kind, if review.withdrawn { " (withdrawn)" } else { "" });
            let cells = vec![case(act), what, review.detail.unwrap_or_default(), act.reason.clone(), signed(dated)];
            Ok(ListRow { cells, badge: None, link: link(act) })
        };
        let pins: Vec<ListRow> = reviews.standing(ReviewKind::Pin).map(pin).collect::<Result<_>>()?;
        let others =
            reviews.0.iter().filter(|act| act.entry.kind != ReviewKind::Pin || reviews.is_withdrawn(act.number));
        let label = self.case_label();
        let lists = [
            (
                "Pinned examples",
                "Each says how common it is, so that a rare case can't pass for the rule.",
                vec![&*label, "Text", "How common", "Why pinned", "By"],
                pins,
            ),
            (
                "Flags, comments and overrides",
                "",
                vec![&*label, "Review", "Detail", "Reason", "By"],
                others.map(remark).collect::<Result<_>>()?,
            ),
            (
                "What the overrides would change",
                "Overrides change no finding or verdict. Beside them stands what they would be with people's in their place. Figures derived from these are left as they are.",
                vec!["Figure", "Cases overridden", "As judged", "With overrides", "Verdicts"],
                self.overridden(reviews)?,
            ),
        ];
        let filled = lists.into_iter().filter(|(.., rows)| !rows.is_empty());
        Ok(filled
            .map(|(title, lead, headers, rows)| Section::new(title, lead, vec![Block::list(&headers, rows)]))
            .collect())
    }

    fn overridden(&self, reviews: &Reviews) -> Result<Vec<ListRow>> {
        let places: HashMap<&String, u32> = self.cases.iter().map(|case| &case.name).zip(0..).collect();
        // Of two overrides of one score, the later stands.
        let mut values: HashMap<(&Series, u32), f64> = HashMap::new();
        for Dated { entry: Act { series, value, case, .. }, .. } in reviews.standing(ReviewKind::Override) {
            values.extend(series.as_ref().zip(places.get(case).copied()).zip(*value));
        }
        let (all, assessments): (Vec<u32>, _) = ((0..self.cases.len() as u32).collect(), self.assess()?);
        let mut rows = Vec::new();
        for finding in
            self.findings.iter().filter(|finding| values.keys().any(|(series, _)| **series == finding.series))
        {
            let (series, metric) = (&finding.series, self.kind.metric(&finding.series.metric)?);
            let again = self.sum_up(
                &all,
                |other| other.facets == series.facets,
                |other, case| values.get(&(other, case)).copied(),
            );
            let after: Summary =
                again.into_iter().find(|other| other.series == *series).map(|other| other.summary).unwrap_or_default();
            let mut verdicts = Vec::new();
            for one in assessments.iter().filter(|_| self.part.finished) {
                let row = one.rows.iter().find(|row| row.series == *series && row.correction.is_none());
                if let Some((row, limit)) = row.zip(one.threshold.limit()) {
                    let would = rule(&after, self.spread(series, metric.unit, None), limit, one.comparisons);
                    let verb = if would == row.ruling { "stay" } else { "become" };
                    verdicts.push(format!(
                        "Threshold {} would {verb} {} for the whole sample.",
                        one.number,
                        ruling_name(would)
                    ));
                }
            }
            let cells = vec![
                format!("{} of {}", metric.label, self.conditions(series)),
                count(values.keys().filter(|(other, _)| *other == series).count()),
                estimate(&finding.summary, metric.unit),
                estimate(&after, metric.unit),
                verdicts.join(" "),
            ];
            rows.push(ListRow {
                cells,
                badge: None,
                link: Some(CaseLink { query: self.cases_of(series), case: None }),
            });
        }
        Ok(rows)
    }

    /// By the figures whose thresholds are not met, or else by the check's most telling one.
    pub fn worst_sections(&self) -> Result<Vec<Section>> {
        let assessments = self.assess()?;
        let failed = assessments.iter().filter_map(|one| {
            Some((
                one.metric,
                &one.rows.iter().find(|row| row.ruling == Ruling::NotMet && row.summary.scored > 0)?.series,
            ))
        });
        let mut figures: Vec<_> =
            failed.filter(|(metric, _)| metric.better != Better::Neither).take(WORST_FIGURES).collect();
        if figures.is_empty() {
            let mut all = self.figures_through(&Lens::new());
            // Where all cases are alike, none is the worst.
            all.retain(|(_, series)| self.spread(series, Unit::Score, None) == Spread::Varied);
            let named =
                |name: &&str| all.iter().find(|(metric, _)| metric.name == *name && metric.better != Better::Neither);
            figures.extend(self.kind.compared.iter().chain(self.kind.columns).find_map(named).copied());
        }
        let mut sections = Vec::new();
        for (metric, series) in figures {
            let query = self.cases_of(series);
            let page = self.case_page(&query, 0, WORST)?;
            let Some(column) = page.columns.iter().position(|column| column.name == metric.name) else { continue };
            let rows = page.rows.into_iter().filter_map(|row| {
                let value = single(row.cells[column].value?, metric.unit);
                let link = Some(CaseLink { query: query.clone(), case: Some(row.case.clone()) });
                Some(ListRow {
                    cells: vec![row.case, row.title, row.text.unwrap_or_default(), value],
                    badge: None,
                    link,
                })
            });
            let list = Block::list(&[&page.case_label, &page.title_label, "Text", metric.label], rows.collect());
            let whose = self.whose(series);
            let usual = self
                .finding(series)
                .map(|summary| format!(" Over all of them it is {}.", estimate(summary, metric.unit)));
            let lead = format!("The worst of {} cases for {whose}.{}", count(page.matching), usual.unwrap_or_default());
            sections.push(Section::new(format!("Worst cases by {}", metric.label.to_lowercase()), lead, vec![list]));
        }
        Ok(sections)
    }
}
