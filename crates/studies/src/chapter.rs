//! What raters found, and the judges' figures as their ratings correct them.

use whyso_core::{Result, Verdict};
use whyso_project::Store;
use whyso_report::{Block, Page, Section};

use crate::page::page;

const LEAD: &str = "Raters judged a random sample of the cases. Where a judge answered the same question, their ratings correct its figure. Verdicts rest on the corrected figure, and name the fingerprint of the answers behind it.";

/// `None` if the project has no study.
pub fn chapter(store: &Store) -> Result<Option<Page>> {
    let (run, mut sections) = (store.run()?, Vec::new());
    for study in &store.studies()? {
        let page = page(store, &study.name)?;
        let is_of_run = run.parts.iter().any(|part| study.was_drawn_from(&part.fingerprint));
        let notes = [
            (study.simulated, Verdict::Warning, "Its raters are simulated, so it says nothing of what people think."),
            (
                !is_of_run,
                Verdict::Warning,
                "It was drawn from other results than this run's, and does not correct these.",
            ),
            (study.open, Verdict::Neutral, "It is still open, so more answers may change its figures."),
        ];
        let notes = notes.into_iter().filter(|(holds, ..)| *holds).map(|(_, verdict, text)| Block::note(verdict, text));
        sections.push(Section::new(&page.title, page.lead, notes.collect()));
        sections.extend(page.sections);
    }
    Ok((!sections.is_empty()).then(|| Page { title: "Studies".into(), lead: LEAD.into(), sections }))
}
