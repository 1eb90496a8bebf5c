//! What a reader needs first: the verdicts and the main findings, and the plan that they answer to.

use whyso_core::{
    Probe, Result, Verdict,
    words::{capital, count, day, some_of},
};
use whyso_project::{lock, without_folders};
use whyso_report::{Badge, Block, CaseLink, ListRow, Section};
use whyso_stats::Ruling;

use super::Report;
use crate::{
    check::{Results, kind},
    verdicts::{ruling_badge, sample_size, tally},
};

impl Report<'_> {
    pub(super) fn summary(&self) -> Result<Vec<Section>> {
        let audited = |results: &Results| {
            format!("{} in {} cases", results.kind.title.to_lowercase(), count(results.cases.len()))
        };
        let audited: Vec<String> = self.checks.iter().map(audited).collect();
        let mut lead = match &audited[..] {
            [] => "No case has been checked yet.".into(),
            _ => format!("Whyso tested a system's explanations for {}.", some_of(&audited, audited.len())),
        };
        let (mut rulings, mut thresholds, mut findings, mut warnings) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for results in &self.checks {
            for one in results.assess()? {
                let ruling = results.ruling(&one);
                let worst = one.rows.iter().find(|row| row.ruling == ruling);
                rulings.push(ruling);
                thresholds.push(ListRow {
                    cells: vec![
                        format!("{}. {}", one.number, one.threshold.phrase()?),
                        results.kind.title.into(),
                        [results.account(&one)].into_iter().chain(one.remarks()).collect::<Vec<_>>().join(" "),
                    ],
                    badge: Some(ruling_badge(ruling)),
                    link: worst.map(|row| CaseLink { query: results.cases_of(&row.series), case: None }),
                });
            }
            let blocks = results.check.page(results)?.1.into_iter().flat_map(|section| section.blocks);
            let headlines = blocks
                .filter_map(|block| if let Block::Headlines { headlines } = block { Some(headlines) } else { None });
            let sentences: Vec<String> = headlines.take(1).flatten().map(|headline| headline.sentence).collect();
            findings
                .extend((!sentences.is_empty()).then(|| ListRow::of([results.kind.title.into(), sentences.join(" ")])));
            warnings.extend(results.warnings.iter().filter(|text| !warnings.contains(text)).collect::<Vec<_>>());
        }
        let is_begun = |check: &str| self.checks.iter().any(|results| results.kind.name == check);
        for (threshold, number) in self.run.plan.thresholds.iter().zip(1..).filter(|(one, _)| !is_begun(&one.check)) {
            rulings.push(Ruling::Inconclusive);
            let cells = [
                format!("{number}. {}", threshold.phrase()?),
                kind(&threshold.check)?.title.into(),
                "Inconclusive, since the check has no case yet.".into(),
            ];
            thresholds.push(ListRow { badge: Some(ruling_badge(Ruling::Inconclusive)), ..ListRow::of(cells) });
        }
        if !rulings.is_empty() {
            lead += &format!(" Of the plan's thresholds, it found {}.", tally(&rulings));
        }

        let mut blocks = vec![self.standing()?];
        if self.run.plan.is_simulated() {
            blocks.push(Block::note(
                Verdict::Warning,
                "This audit's data include simulated people. What it finds of them says nothing of any real person.",
            ));
        }
        for part in self.run.parts.iter().filter(|part| !part.finished) {
            let (title, done, total) = (kind(&part.check)?.title, count(part.done), count(part.total));
            blocks.push(Block::note(
                Verdict::Warning,
                format!("{title} is not finished: {done} of {total} cases are done."),
            ));
        }
        blocks.extend(warnings.into_iter().map(|text| Block::note(Verdict::Warning, text)));
        let mut sections = vec![Section::new("Summary", lead, blocks)];
        if !thresholds.is_empty() {
            sections.push(Section::new(
                "Thresholds",
                Results::RULE,
                vec![Block::list(&["Threshold", "Check", "Finding"], thresholds)],
            ));
        }
        if !findings.is_empty() {
            let lead = "For the first subject of each check, such as its first method or narrator.";
            sections.push(Section::new("Main findings", lead, vec![Block::list(&["Check", "Finding"], findings)]));
        }
        Ok(sections)
    }

    /// Whether the criteria were fixed before the results were known.
    fn standing(&self) -> Result<Block> {
        let entries = lock::entries(self.store)?;
        let Some(entry) = lock::behind(self.store, &self.run)?.map(|entry| entry.amendment()) else {
            let text = match entries.is_empty() {
                true => {
                    "The plan is not locked, so nothing shows that its criteria were fixed before the results were known."
                }
                false => "This run is not of the locked plan, nor of any amendment to it.",
            };
            return Ok(Block::note(Verdict::Warning, text));
        };
        let (verdict, when) = match entry.after_results {
            true => (Verdict::Warning, "when the project already held results"),
            // Shards hold their results elsewhere until they are merged.
            false if self.mark.started < entry.date => (Verdict::Warning, "after the run had begun"),
            false => (Verdict::Passed, "before the project held any result"),
        };
        let what = if entry.number == 0 { "locked".into() } else { format!("fixed by amendment {}", entry.number) };
        let later = if entry.number + 1 < entries.len() { " It has been amended since." } else { "" };
        Ok(Block::note(verdict, format!("This run's plan was {what} on {}, {when}.{later}", day(&entry.date))))
    }

    pub(super) fn plan(&self) -> Result<Vec<Section>> {
        let mut sections = Vec::new();
        let entries = lock::entries(self.store)?;
        if let Some(last) = entries.last() {
            let rows = entries.iter().map(|entry| {
                let entry = entry.amendment();
                ListRow::of([
                    capital(&lock::entry_name(entry.number)),
                    entry.date.replace('T', " ").replace('Z', " UTC"),
                    entry.by.unwrap_or_default(),
                    entry.reason.unwrap_or_default(),
                    entry.changes.join("; "),
                    if entry.after_results { "Yes" } else { "No" }.into(),
                ])
            });
            let headers = ["Entry", "Date", "By", "Reason", "Changes", "After results"];
            let lead = format!("Each entry's fingerprint covers all before it. The last is {}.", last.hash);
            sections.push(Section::new("Lock and amendments", lead, vec![Block::list(&headers, rows.collect())]));
        }
        let (lead, sample) = match lock::behind(self.store, &self.run)? {
            Some(lock) => ("As it was judged when the plan was fixed.", lock.entry.sample),
            None => {
                let all = self.checks.iter().map(sample_size::after_running).collect::<Result<Vec<_>>>()?;
                ("As it looks after the run.", all.concat())
            }
        };
        let row = |Probe { name, verdict, detail, .. }: Probe| {
            let text = match verdict {
                Verdict::Passed => Some("Enough"),
                Verdict::Neutral => None,
                _ => Some("In doubt"),
            };
            ListRow { badge: text.map(|text| Badge::new(verdict, text)), ..ListRow::of([name, detail]) }
        };
        if !sample.is_empty() {
            let list = Block::list(&["Threshold", "What the sample can show"], sample.into_iter().map(row).collect());
            sections.push(Section::new("Size of the sample", lead, vec![list]));
        }
        let text = without_folders(&self.run.plan).to_short_toml()?;
        sections.push(Section::new(
            "The plan as run",
            "Files are given by name, and known by their hashes.",
            vec![Block::Code { text }],
        ));
        Ok(sections)
    }
}
