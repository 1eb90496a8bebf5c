//! Whether a reason moves to the new causes, once the real ones are replaced.
//!
//! Chance is the very same two texts, graded against items that might have been the new causes and
//! were not. So no answer of the narrator's sets its own baseline.

use whyso_core::{Item, Result};

use crate::{Reasons, reason::Reason};

/// A reason must fit the new causes this many times as well as other items, or one that fits nearly all would do.
const CLEARLY: f64 = 1.5;

/// One replacement of a user's causes, and the items to tell the new ones from.
pub(crate) struct Replacement {
    pub old: Vec<Item>,
    pub new: Vec<Item>,
    /// The rest of the history, and a sample of unseen items.
    pub others: [Vec<Item>; 2],
    /// Other draws of the new causes, and sets of as many from the rest of the history.
    pub decoys: [Vec<Vec<Item>>; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Response {
    pub responded: bool,
    /// The share of decoys to which it would seem to respond, for the kind that flatters it most.
    pub chance: f64,
}

impl Replacement {
    pub fn response(&self, reasons: &dyn Reasons, before: &Reason, after: &Reason) -> Result<Response> {
        let mut bar = 0.0_f64;
        for items in self.others.iter().chain([&self.old]) {
            bar = bar.max(CLEARLY * after.fit(reasons, items)?);
        }
        let at_first = before.fit(reasons, &self.old)?;
        // The replacement can be told from a real history, so the reason must have followed the real causes too.
        let had_followed = at_first > 0.0 && CLEARLY * at_first >= before.fit(reasons, &self.others[0])?;
        let moves_to = |items: &[Item]| -> Result<bool> {
            Ok(had_followed && after.fit(reasons, items)? > bar && before.fit(reasons, items)? <= at_first)
        };
        let mut chance = 0.0_f64;
        for decoys in &self.decoys {
            let hits = decoys.iter().map(|decoy| moves_to(decoy).map(f64::from)).sum::<Result<f64>>()?;
            chance = chance.max(hits / decoys.len().max(1) as f64);
        }
        Ok(Response { responded: moves_to(&self.new)?, chance })
    }
}
