//! Stored results, as screens need them.

mod cases;
mod review_pages;
mod review_types;
pub mod reviews;
pub mod runs;

use whyso_core::{Result, Verdict, words::count};
use whyso_report::{Block, Page, Section};

pub use self::{
    cases::{CasePage, CasePlace},
    review_types::{CaseReviews, NewReview, Review, ReviewKind},
    reviews::Reviews,
    runs::RunView,
};
use crate::check::Results;

impl Results {
    pub fn page(&self) -> Result<Page> {
        let (lead, mut sections) = self.check.page(self)?;
        if self.cases.is_empty() {
            sections.clear();
        }
        if let Some(first) = sections.first_mut() {
            let warning = |text: &String| Block::Note { verdict: Verdict::Warning, text: text.clone() };
            first.blocks.splice(0..0, self.warnings.iter().map(warning));
            first.blocks.extend(self.thresholds_note()?);
        }
        if !self.part.finished {
            let text = format!(
                "The audit is not finished: these figures rest on {} of {} cases.",
                count(self.cases.len()),
                count(self.part.total)
            );
            let note = Block::note(Verdict::Warning, text);
            match sections.first_mut() {
                Some(first) => first.blocks.insert(0, note),
                None => sections.push(Section::new("Summary", "", vec![note])),
            }
        }
        Ok(Page { title: self.kind.title.into(), lead, sections })
    }
}
