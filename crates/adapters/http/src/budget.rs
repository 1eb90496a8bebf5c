//! Caps on what one run may ask of all its servers together, and the count of what it has.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Call, Error, ErrorCode, Result};

use crate::runtime::locked;

/// The default has no caps.
#[derive(Debug, Default)]
pub struct Budget {
    most_calls: Option<u64>,
    most_tokens: Option<u64>,
    ledger: Mutex<Ledger>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Spent {
    /// Calls that were answered. One that had to be retried counts once.
    #[ts(type = "number")]
    pub calls: u64,
    /// Replies taken from the project, which cost nothing.
    #[ts(type = "number")]
    pub cached: u64,
    /// As the servers counted them, or estimated where they did not.
    #[ts(type = "number")]
    pub prompt_tokens: u64,
    #[ts(type = "number")]
    pub reply_tokens: u64,
}

#[derive(Debug, Default)]
struct Ledger {
    spent: Spent,
    /// What the calls under way may yet take.
    held_calls: u64,
    held_tokens: u64,
}

/// The tokens that a call is expected to send, and the most that it may get back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowance {
    pub prompt: u32,
    pub reply: u32,
}

/// Room for one call, given back when this is dropped.
pub(crate) struct Reservation<'a> {
    budget: &'a Budget,
    allowance: Allowance,
}

impl Allowance {
    fn total(self) -> u64 {
        u64::from(self.prompt) + u64::from(self.reply)
    }
}

impl Budget {
    pub fn new(most_calls: Option<u64>, most_tokens: Option<u64>) -> Self {
        Self { most_calls, most_tokens, ledger: Mutex::default() }
    }

    pub fn spent(&self) -> Spent {
        locked(&self.ledger).spent
    }

    /// Room is held before a call is made, so that concurrent calls can't pass a cap together.
    pub(crate) fn reserve(&self, allowance: Allowance) -> Result<Reservation<'_>> {
        let mut ledger = locked(&self.ledger);
        let calls = ledger.spent.calls + ledger.held_calls + 1;
        let tokens = ledger.spent.prompt_tokens + ledger.spent.reply_tokens + ledger.held_tokens + allowance.total();
        for (needed, cap, unit) in [(calls, self.most_calls, "calls"), (tokens, self.most_tokens, "tokens")] {
            if let Some(cap) = cap.filter(|&cap| needed > cap) {
                let message = format!("The run has reached its cap on {unit}, which is {cap}.");
                let hint = "Run it again to go on, with a higher cap if you wish. No finished call is made twice.";
                return Err(Error::new(ErrorCode::Paused, message, hint));
            }
        }
        ledger.held_calls += 1;
        ledger.held_tokens += allowance.total();
        Ok(Reservation { budget: self, allowance })
    }

    pub(crate) fn count_cached(&self) {
        locked(&self.ledger).spent.cached += 1;
    }
}

impl Reservation<'_> {
    pub fn settle(self, call: &Call) {
        let guessed = call.text.as_ref().map_or(self.allowance.reply, |text| text.len().div_ceil(4) as u32);
        let mut ledger = locked(&self.budget.ledger);
        ledger.spent.calls += 1;
        ledger.spent.prompt_tokens += u64::from(call.prompt_tokens.unwrap_or(self.allowance.prompt));
        ledger.spent.reply_tokens += u64::from(call.reply_tokens.unwrap_or(guessed.min(self.allowance.reply)));
        // One step with the above, or another thread could see this call counted twice.
        self.release(&mut ledger);
        std::mem::forget(self);
    }

    fn release(&self, ledger: &mut Ledger) {
        ledger.held_calls -= 1;
        ledger.held_tokens -= self.allowance.total();
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.release(&mut locked(&self.budget.ledger));
    }
}
