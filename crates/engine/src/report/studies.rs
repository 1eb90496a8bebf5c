//! What raters found, and the judges' figures as their ratings correct them.

use whyso_core::Result;

use super::{Report, note, section};
use crate::{
    api::{Page, Verdict},
    studies,
};

const LEAD: &str = "Raters judged a random sample of the cases. Where a judge answered the same question, their ratings correct its figure. Verdicts rest on the corrected figure, and name the fingerprint of the answers behind it.";

impl Report<'_> {
    /// `None` if the project has no study.
    pub(super) fn studies_chapter(&self) -> Result<Option<Page>> {
        let mut sections = Vec::new();
        for study in &self.studies {
            let page = studies::page(self.store, &study.name)?;
            let is_of_run = self.run.parts.iter().any(|part| study.was_drawn_from(&part.fingerprint));
            let notes = [
                (
                    study.simulated,
                    Verdict::Warning,
                    "Its raters are simulated, so it says nothing of what people think.",
                ),
                (
                    !is_of_run,
                    Verdict::Warning,
                    "It was drawn from other results than this run's, and does not correct these.",
                ),
                (study.open, Verdict::Neutral, "It is still open, so more answers may change its figures."),
            ];
            let notes = notes.into_iter().filter(|(holds, ..)| *holds).map(|(_, verdict, text)| note(verdict, text));
            sections.push(section(&page.title, page.lead, notes.collect()));
            sections.extend(page.sections);
        }
        Ok((!sections.is_empty()).then(|| Page { title: "Studies".into(), lead: LEAD.into(), sections }))
    }
}
