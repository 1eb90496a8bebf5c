//! The plan that the findings answer to, and when it was fixed.

use whyso_core::{Probe, Result, Verdict, words::capital};
use whyso_project::{lock, without_folders};
use whyso_report::{Badge, Block, ListRow, Section};

use super::Report;
use crate::{opening::standing, verdicts::sample_size};

impl Report<'_> {
    pub(super) fn plan(&self) -> Result<Vec<Section>> {
        let Badge { verdict, text } = standing(self.store, &self.run)?;
        let mut sections = vec![Section::new("When the plan was fixed", "", vec![Block::note(verdict, text)])];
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
