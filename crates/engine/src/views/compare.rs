//! Paired differences: each subject against a reference, on the cases that both scored.

use whyso_core::{Better, Metric, Result, Seed, Summary};
use whyso_report::{Intervals, Width, intervals};
use whyso_stats::{Sampling, difference};

use super::{
    Results,
    blocks::{axis, interval_row, too_few},
};
use crate::{
    api::{Badge, Block, Comparison, Figure, Lens, Page, Section, TableRow, Verdict},
    runner::summary_seed,
    words::capital,
};

/// A table holds this many metrics at most, to fit the window.
const WIDEST: usize = 5;

impl Results {
    pub fn compare(&self, role: &str, reference: Option<&str>, wanted: &Lens) -> Result<Comparison> {
        let (lens, mut lenses) = self.focus(wanted);
        let roles: Vec<String> = lenses.iter().map(|choice| choice.name.clone()).collect();
        let chosen = roles.iter().position(|known| known == role).or((!roles.is_empty()).then_some(0));
        let Some(choice) = chosen.map(|at| lenses.remove(at)) else {
            let lead = "The plan has one of each thing that could be compared, such as a method. Name a second to compare them here.";
            let page = Page { title: "Nothing to compare".into(), lead: lead.into(), sections: Vec::new() };
            return Ok(Comparison { roles, subjects: Vec::new(), reference: None, lenses, lens, page });
        };
        let (role, subjects) = (choice.name, choice.options);
        let reference =
            reference.filter(|name| subjects.iter().any(|known| known == name)).unwrap_or(&subjects[0]).to_owned();
        let others: Vec<&String> = subjects.iter().filter(|&subject| *subject != reference).collect();

        let mut columns: Vec<(Metric, Vec<Option<Figure>>)> = Vec::new();
        for name in self.kind.compared {
            let figures: Vec<Option<Figure>> =
                others.iter().map(|subject| self.paired(&lens, &role, subject, &reference, name)).collect();
            if figures.iter().flatten().any(|figure| figure.summary.scored > 0) {
                columns.push((Metric { baseline: None, ..*self.kind.metric(name)? }, figures));
            }
        }
        let role = role.replace('_', " ");
        let mut blocks: Vec<Block> = columns.chunks(WIDEST).map(|columns| table(&role, &others, columns)).collect();
        for (metric, figures) in &columns {
            blocks.push(chart(&others, &reference, metric, figures)?);
        }
        let lead = format!(
            "Each figure is a {role}'s value less that of {reference}, on the {} for whom both were scored.",
            self.people()
        );
        let section = Section {
            title: "Paired differences".into(),
            lead: "An interval that leaves out zero shows a difference. Among many figures, one in twenty does so by chance.".into(),
            blocks,
        };
        let page = Page { title: format!("{}s against {reference}", capital(&role)), lead, sections: vec![section] };
        Ok(Comparison { roles, subjects, reference: Some(reference), lenses, lens, page })
    }

    /// `None` where the metric does not depend on the role, or one side lacks it.
    fn paired(&self, lens: &Lens, role: &str, subject: &str, reference: &str, metric: &str) -> Option<Figure> {
        let side = |name: &str| {
            let mut lens = lens.clone();
            lens.insert(role.into(), name.into());
            self.through(&lens, metric).filter(|(series, _)| series.facets.contains_key(role))
        };
        let ((series, own), (_, other)) = (side(subject)?, side(reference)?);
        let sampling = Sampling::of(&self.observations, summary_seed(Seed::new(self.plan.seed), self.kind.name));
        Some(Figure { summary: sampling.mean(&difference(own, other)), cases: self.cases_of(series) })
    }
}

/// Each row is judged by the first metric.
fn table(role: &str, subjects: &[&String], columns: &[(Metric, Vec<Option<Figure>>)]) -> Block {
    let rows = subjects.iter().enumerate().map(|(at, &subject)| TableRow {
        labels: vec![subject.clone()],
        figures: columns.iter().map(|(_, figures)| figures[at].clone()).collect(),
        badge: columns[0].1[at].as_ref().and_then(|figure| badge(&columns[0].0, &figure.summary)),
    });
    Block::Table {
        headers: vec![capital(role)],
        metrics: columns.iter().map(|(metric, _)| *metric).collect(),
        rows: rows.collect(),
    }
}

fn badge(metric: &Metric, difference: &Summary) -> Option<Badge> {
    if let Some(badge) = too_few(difference) {
        return Some(badge);
    }
    let (higher, lower) = (difference.low? > 0.0, difference.high? < 0.0);
    let (verdict, text) = match (higher || lower, higher == (metric.better == Better::Higher)) {
        (false, _) => (Verdict::Neutral, "no clear difference"),
        (true, true) => (Verdict::Passed, "better"),
        (true, false) => (Verdict::Warning, "worse"),
    };
    Some(Badge { verdict, text: format!("{}: {text}", metric.label) })
}

fn chart(subjects: &[&String], reference: &str, metric: &Metric, figures: &[Option<Figure>]) -> Result<Block> {
    let known = subjects.iter().zip(figures).filter_map(|(&subject, figure)| Some((subject, figure.as_ref()?)));
    let (rows, links) = known
        .map(|(subject, figure)| (interval_row(subject.clone(), &figure.summary, metric), Some(figure.cases.clone())))
        .unzip();
    let axis_label = format!("Difference from {reference}");
    let chart = intervals(&Intervals {
        rows,
        axis: axis(metric.unit),
        axis_label,
        baseline_label: None,
        reference: Some(0.0),
        width: Width::Half,
    })?;
    Ok(Block::Chart { title: metric.label.into(), caption: metric.meaning.into(), chart, links })
}
