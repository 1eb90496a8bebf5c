//! Lays a study's findings out in the blocks that every check uses.

use whyso_audit::{StudyRecord, check_named};
use whyso_core::{
    Result, Summary, Verdict,
    words::{capital, count, estimate, percent},
};
use whyso_project::{Part, Rater, Store};
use whyso_report::{
    Axis, Block, CaseQuery, CaseSort, Figure, IntervalRow, Intervals, Page, Section, TableRow, Width, intervals,
};
use whyso_study::{ItemVersus, Question, StudyFinding, corrections};

use crate::metrics::metric;

/// How many items are listed for a language model. The table `versus` has them all.
const WIDEST_GAPS: usize = 8;
/// From this share of a sample without a rating, its corrected figure comes with a warning.
const MANY_UNRATED: f64 = 0.1;

pub fn page(store: &Store, name: &str) -> Result<Page> {
    let record = StudyRecord::load(store, name)?;
    let (analysis, mut sections) = (record.analyse(), Vec::new());
    for &question in &record.design.settings.questions {
        let own = Findings::of(question, &analysis.findings);
        if own.all.is_empty() {
            continue;
        }
        let mut blocks =
            Vec::from_iter(own.table(&["preferred", "strength", "yes", "rating", "commonest"], "", |_| true));
        blocks.extend(own.corrected()?);
        blocks.extend(
            own.table(&["alpha", "fleiss_kappa", "side_bias", "same", "cannot_tell"], "", |one| one.judge.is_none()),
        );
        blocks.extend(own.table(&["accuracy", "cohen_kappa"], "Judge", |_| true));
        let parts = own.all.iter().find(|one| one.metric == "parts").and_then(|one| one.summary.estimate);
        blocks.extend(parts.filter(|&parts| parts > 1.0).map(|parts| Block::Note {
            verdict: Verdict::Warning,
            text: format!("The comparisons so far fall into {parts} separate parts, which share no scale. More raters will join them."),
        }));
        let lead = format!("Asked of the cases of the {} check.", question.check);
        sections.push(Section::new(question.wording, lead, blocks));
        sections.extend(own.versus(&analysis.versus));
    }
    let excluded = record.raters.iter().filter(|(rater, _)| rater.excluded.is_some()).count();
    let mut lead = format!("{} ratings by {} who finished", count(record.ratings(Rater::counts).len()), record.who());
    lead +=
        &if excluded > 0 { format!(", leaving out {} more who did not count.", count(excluded)) } else { ".".into() };
    if record.study.simulated {
        lead += " No person took part: these figures only show what a study yields.";
    }
    Ok(Page { title: format!("Study {name}"), lead, sections })
}

/// For a check's own findings: its judges' figures, as corrected by the studies drawn from this very work.
pub fn correction_sections(store: &Store, part: &Part) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    for study in store.studies()?.iter().filter(|study| study.was_drawn_from(&part.fingerprint)) {
        let record = StudyRecord::load(store, &study.name)?;
        let findings = corrections(&record.design, &record.ratings(Rater::counts));
        for &question in record.design.settings.questions.iter().filter(|question| question.check == part.check) {
            let own = Findings::of(question, &findings);
            if own.all.iter().any(|one| one.summary.estimate.is_some()) {
                let title = format!("Corrected by the study {}: {}", study.name, question.name.replace('_', " "));
                let lead = format!("A random sample was put to {}: “{}”", record.who(), question.wording);
                sections.push(Section::new(title, lead, own.corrected()?));
            }
        }
    }
    Ok(sections)
}

/// Those of one question.
pub struct Findings<'a> {
    question: Question,
    all: Vec<&'a StudyFinding>,
}

impl<'a> Findings<'a> {
    fn of(question: Question, all: &'a [StudyFinding]) -> Self {
        Self { question, all: all.iter().filter(|finding| finding.question == question).collect() }
    }

    fn role(&self) -> &'static str {
        self.question.role.unwrap_or_default()
    }

    fn figure(&self, summary: Summary, subject: Option<&String>) -> Figure {
        let is_facet = check_named(self.question.check).is_ok_and(|check| check.kind().facets.contains(&self.role()));
        let lens =
            subject.filter(|_| is_facet).map(|subject| (self.role().into(), subject.clone())).into_iter().collect();
        // By the judge's figure for the same question, or else by id.
        let by = self.question.corrects[0].first().copied().unwrap_or("case");
        let sort = subject.map(|_| CaseSort { by: by.into(), descending: false });
        Figure { summary, cases: CaseQuery { check: self.question.check.into(), lens, sort, ..CaseQuery::default() } }
    }

    /// A row for each subject and judge that has any of these metrics. `judges` heads the column of judges.
    fn table(&self, names: &[&str], judges: &str, wanted: impl Fn(&StudyFinding) -> bool) -> Option<Block> {
        let own: Vec<_> = self.all.iter().filter(|one| names.contains(&one.metric.as_str()) && wanted(one)).collect();
        let first = own.first()?;
        let names: Vec<&str> = names.iter().copied().filter(|name| own.iter().any(|one| one.metric == *name)).collect();
        let headers = [
            first.subject.as_ref().map(|_| capital(&whyso_audit::facet_name(self.role()))),
            first.judge.as_ref().map(|_| judges.into()),
        ];
        let labels = |one: &StudyFinding| one.subject.iter().chain(&one.judge).cloned().collect::<Vec<String>>();
        let mut rows: Vec<TableRow> = Vec::new();
        for one in &own {
            if rows.iter().all(|row| row.labels != labels(one)) {
                let cell = |name: &&str| own.iter().find(|other| other.metric == *name && labels(other) == labels(one));
                let figures = names
                    .iter()
                    .map(|name| cell(name).map(|cell| self.figure(cell.summary.clone(), one.subject.as_ref())));
                rows.push(TableRow { labels: labels(one), figures: figures.collect(), badge: None });
            }
        }
        let mut headers: Vec<String> = headers.into_iter().flatten().collect();
        if headers.is_empty() {
            headers.push("Among".into());
            rows[0].labels.push("All raters".into());
        }
        Some(Block::Table { headers, metrics: names.into_iter().map(metric).collect(), rows })
    }

    fn corrected(&self) -> Result<Vec<Block>> {
        let Some(table) = self.table(&["corrected", "people_alone"], "Judge", |_| true) else { return Ok(Vec::new()) };
        let (meaning, mut rows, mut links) = (metric("corrected"), Vec::new(), Vec::new());
        for one in self.all.iter().filter(|one| one.metric == "corrected" && one.summary.estimate.is_some()) {
            let label = one.subject.iter().chain(&one.judge).cloned().collect::<Vec<_>>().join(" · ");
            let Summary { estimate: value, low, high, baseline, .. } = one.summary;
            let judged = baseline.map(percent).unwrap_or_default();
            let tooltip = format!(
                "{label}: the judge says {judged}, which ratings correct to {}.",
                estimate(&one.summary, meaning.unit)
            );
            rows.push(IntervalRow { label, estimate: value, low, high, baseline, tooltip });
            links.push(Some(self.figure(Summary::default(), one.subject.as_ref()).cases));
        }
        if rows.is_empty() {
            let why = self.all.iter().find(|one| one.metric == "corrected").and_then(|one| one.summary.reason.clone());
            let text = format!("No judge's figure can be corrected yet: {}.", why.unwrap_or_default());
            return Ok(vec![Block::note(Verdict::Neutral, text)]);
        }
        let (axis_label, baseline_label) = ("Share of yes".into(), meaning.baseline.map(Into::into));
        let chart = intervals(&Intervals {
            rows,
            axis: Axis::Percent,
            axis_label,
            baseline_label,
            reference: None,
            width: Width::Full,
        })?;
        let mut blocks = vec![
            Block::Chart {
                title: "The judge's figure, corrected".into(),
                caption: meaning.meaning.into(),
                chart,
                links,
            },
            table,
        ];
        blocks.extend(self.unrated());
        Ok(blocks)
    }

    fn unrated(&self) -> Option<Block> {
        let share = |summary: &Summary| summary.unscored as f64 / (summary.scored + summary.unscored) as f64;
        let corrected = self.all.iter().filter(|one| one.metric == "corrected" && one.summary.estimate.is_some());
        let worst = corrected.max_by(|a, b| share(&a.summary).total_cmp(&share(&b.summary)))?;
        let text = format!(
            "For {}, {} of the sample has no rating: {}. Such cases are filled in from the judge, as if it erred on them as it does on the others.",
            worst.subject.as_ref()?,
            percent(share(&worst.summary)),
            worst.summary.reason.as_ref()?
        );
        (share(&worst.summary) >= MANY_UNRATED).then_some(Block::note(Verdict::Warning, text))
    }

    fn versus(&self, items: &[ItemVersus]) -> Option<Section> {
        let of_models = |names: &[&str]| self.table(names, "Model", |one| one.judge.is_some());
        let mut blocks = vec![of_models(&["match_difference", "yes_difference", "side_bias", "unreadable"])?];
        blocks.extend(of_models(&["paper_agreement", "uncertainty_correlation", "samples_kappa"]));
        let mut own: Vec<&ItemVersus> = items.iter().filter(|item| item.question == self.question).collect();
        own.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
        let row = |item: &&ItemVersus| {
            let all = item.people_count + item.samples_count;
            let point = |value: f64, scored: usize| Summary { estimate: Some(value), scored, ..Summary::default() };
            let difference = Summary { low: Some(item.low), high: Some(item.high), ..point(item.difference, all) };
            let summaries = [
                difference,
                point(item.people, item.people_count),
                point(item.samples, item.samples_count),
                point(item.p, all),
                point(item.p_adjusted, all),
            ];
            let figures = summaries.map(|summary| Some(self.figure(summary, None))).into();
            TableRow { labels: vec![item.model.clone(), item.item.clone(), item.answer.clone()], figures, badge: None }
        };
        blocks.extend((!own.is_empty()).then(|| Block::Table {
            headers: ["Model", "Item", "Answer"].map(Into::into).into(),
            metrics: ["difference", "people", "samples", "p", "p_adjusted"].map(metric).into(),
            rows: own.iter().take(WIDEST_GAPS).map(row).collect(),
        }));
        let lead = "The model saw what raters saw. The last table lists the items on which they differ most.";
        Some(Section::new(
            format!("Language models beside raters: {}", self.question.name.replace('_', " ")),
            lead,
            blocks,
        ))
    }
}
