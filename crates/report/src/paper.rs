//! From the window's pages to a document for paper.

use whyso_core::{
    Metric, Summary, Verdict,
    words::{capital, count, figure, lack, percent, range},
};

use crate::{
    Badge, Block, Page, Section,
    document::{Chapter, ChapterKind, Element, Entry, Passage, Tone},
};

impl Page {
    pub fn on_paper(&self, kind: ChapterKind) -> Chapter {
        let passage = |section: &Section| Passage {
            title: section.title.clone(),
            lead: without_clicks(&section.lead),
            elements: section.blocks.iter().map(element).collect(),
        };
        let passages = self.sections.iter().map(passage).collect();
        Chapter { kind, title: self.title.clone(), lead: self.lead.clone(), passages }
    }
}

/// Without the sentences that invite a click.
fn without_clicks(text: &str) -> String {
    text.split_inclusive(". ").filter(|sentence| !sentence.starts_with("Choose a")).collect::<String>().trim().into()
}

pub(crate) fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Passed => Tone::Good,
        Verdict::Warning => Tone::Doubtful,
        Verdict::Failed => Tone::Bad,
        Verdict::Neutral => Tone::Plain,
    }
}

fn text(text: &str) -> Entry {
    let is_hash = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hash { Entry::Hash(text.into()) } else { Entry::Text(text.into()) }
}

fn verdict(badge: &Option<Badge>) -> Entry {
    badge.as_ref().map_or(Entry::Text(String::new()), |badge| Entry::Badge(tone(badge.verdict), badge.text.clone()))
}

fn amount(summary: &Summary, metric: &Metric, with_count: bool) -> Entry {
    let shown = |value: f64| figure(value, metric.unit);
    let all = (summary.unscored > 0).then(|| format!(" of {}", count(summary.scored + summary.unscored)));
    let open = summary.range.filter(|_| summary.scored > 0);
    let details = [
        summary.low.zip(summary.high).map(|(low, high)| format!("{} to {}", shown(low), shown(high))),
        summary.baseline.map(|value| format!("baseline {}", shown(value))),
        with_count.then(|| format!("n = {}{}", count(summary.scored), all.unwrap_or_default())),
        open.map(|own| format!("{} unscored", percent(own.unscored))),
        open.map(|own| format!("could be {}", range(&own, metric.unit))),
    ];
    Entry::Figure(summary.estimate.map_or(capital(lack(summary)), shown), details.into_iter().flatten().collect())
}

fn element(block: &Block) -> Element {
    let with_verdict = |headers: &[String], judged: bool| {
        headers.iter().cloned().chain(judged.then(|| "Verdict".into())).collect::<Vec<_>>()
    };
    match block {
        Block::Note { verdict, text } | Block::Thresholds { verdict, text } => {
            Element::Note(tone(*verdict), text.clone())
        }
        Block::Code { text } => Element::Code(text.clone()),
        Block::Chart { title, caption, chart, .. } => {
            Element::Chart { title: title.clone(), caption: without_clicks(caption), chart: chart.clone() }
        }
        Block::Headlines { headlines } => Element::Cards(
            headlines
                .iter()
                .map(|one| (one.title.clone(), amount(&one.figure.summary, &one.metric, true), one.sentence.clone()))
                .collect(),
        ),
        Block::List { headers, rows } => {
            let judged = rows.iter().any(|row| row.badge.is_some());
            let rows = rows.iter().map(|row| {
                row.cells.iter().map(|cell| text(cell)).chain(judged.then(|| verdict(&row.badge))).collect()
            });
            Element::Table { headers: with_verdict(headers, judged), rows: rows.collect(), key: Vec::new() }
        }
        Block::Table { headers, metrics, rows } => {
            let judged = rows.iter().any(|row| row.badge.is_some());
            // Where every figure rests on the same cases, their number is said once.
            let mut counts = rows
                .iter()
                .flat_map(|row| row.figures.iter().flatten())
                .map(|cell| (cell.summary.scored, cell.summary.unscored > 0 || cell.summary.range.is_some()));
            let common = counts.next().filter(|&first| !first.1 && counts.all(|other| other == first));
            let rows = rows.iter().map(|row| {
                let figures = metrics.iter().zip(&row.figures).map(|(metric, cell)| {
                    cell.as_ref()
                        .map_or(Entry::Text("–".into()), |cell| amount(&cell.summary, metric, common.is_none()))
                });
                row.labels
                    .iter()
                    .map(|cell| text(cell))
                    .chain(judged.then(|| verdict(&row.badge)))
                    .chain(figures)
                    .collect()
            });
            let meaning = |metric: &Metric| {
                let baseline = metric.baseline.map(|name| format!(" Baseline: {}.", name.to_lowercase()));
                (metric.label.into(), format!("{}{}", metric.meaning, baseline.unwrap_or_default()))
            };
            let cases = common
                .map_or("and the n cases that could be scored".into(), |(all, _)| format!("from {} cases", count(all)));
            let interval = ("Under each estimate".into(), format!("its 95% interval, {cases}."));
            Element::Table {
                headers: with_verdict(headers, judged)
                    .into_iter()
                    .chain(metrics.iter().map(|metric| metric.label.into()))
                    .collect(),
                rows: rows.collect(),
                key: [interval].into_iter().chain(metrics.iter().map(meaning)).collect(),
            }
        }
    }
}
