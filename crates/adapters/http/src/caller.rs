//! What all logged calls share: the cache, the budget, the pace, and what to do when a server fails.
//!
//! Only what a server says about one request is stored. Trouble with the server itself stops the
//! run and stores nothing, so that a resumed run asks again.

use std::{
    cell::OnceCell,
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::future::join_all;
use serde_json::Value;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, sleep_until},
};
use whyso_core::{Call, CallLog, Error, ErrorCode, Outcome, Result, TokenLogProb, limits};

use crate::{
    budget::{Allowance, Budget},
    endpoint::Endpoint,
    exchange::{Answer, CERTIFICATE_CURE, Fault, backoff},
    runtime::wait_unless,
};

/// How hard one server may be pressed.
pub(crate) struct Manners {
    pub concurrency: usize,
    /// The least time from the start of one request to the start of the next.
    pub spacing: Duration,
    pub retries: u32,
    /// How long in all one call waits on a server that says it is busy.
    pub longest_wait: Duration,
}

pub(crate) struct Caller {
    name: String,
    host: String,
    manners: Manners,
    log: Arc<dyn CallLog>,
    budget: Arc<Budget>,
    cancelled: Arc<AtomicBool>,
    slots: Semaphore,
    next_start: Mutex<Instant>,
    under_way: Mutex<HashMap<String, Arc<tokio::sync::OnceCell<Call>>>>,
}

pub(crate) struct Question<'a, T> {
    pub key: String,
    pub repeat: &'a str,
    pub allowance: Allowance,
    pub content: T,
}

/// What a server said about one request, free of secrets.
pub(crate) struct Heard {
    request: String,
    status: u16,
    reply: String,
    pub reading: Reading,
}

pub(crate) struct Reading {
    pub text: Outcome<String>,
    pub model: Option<String>,
    pub prompt_tokens: Option<u32>,
    pub reply_tokens: Option<u32>,
    pub log_probs: Option<Vec<TokenLogProb>>,
}

/// Each text reads on from the server's name, as in "answered 503".
pub(crate) enum Setback {
    /// It asks for time.
    Busy(String, Option<Duration>),
    /// Another try may go better.
    Failed(String),
    OutOfQuota(String),
    /// No try will go better until the user does as the cure says.
    Refused(String, &'static str),
    Fatal(Error),
}

impl Reading {
    pub fn of(text: Outcome<String>) -> Self {
        Self { text, model: None, prompt_tokens: None, reply_tokens: None, log_probs: None }
    }
}

impl Heard {
    pub fn new(from: &Endpoint, request: &Value, answer: &Answer, mut reading: Reading) -> Self {
        reading.text = reading.text.map(|text| from.hide(&text));
        reading.model = reading.model.map(|model| from.hide(&model));
        reading.log_probs.iter_mut().flatten().for_each(|chance| chance.token = from.hide(&chance.token));
        Self { request: request.to_string(), status: answer.status.as_u16(), reply: from.hide(&answer.body), reading }
    }
}

impl Setback {
    /// For an answer whose status is not a success.
    pub fn of(from: &Endpoint, answer: &Answer, key_cure: &'static str, other_cure: &'static str) -> Self {
        let why = format!("answered {}", from.complaint(answer));
        let body = answer.body.to_lowercase();
        let for_long = ["insufficient_quota", "per day", "perday", "per-day", "daily"].iter().any(|s| body.contains(s));
        match answer.status.as_u16() {
            402 => Self::OutOfQuota(why),
            429 if for_long && answer.retry_after.is_none() => Self::OutOfQuota(why),
            429 | 503 | 529 => Self::Busy(why, answer.retry_after),
            300..=399 => Self::Refused(why, "Whyso follows no redirects: give the final address."),
            401 | 403 => Self::Refused(why, key_cure),
            408 | 500 | 502.. => Self::Failed(why),
            _ => Self::Refused(why, other_cure),
        }
    }

    /// The error with which this stops the work, once waiting and retrying are over.
    pub fn error(self, server: &str) -> Error {
        let (code, why, cure) = match self {
            Self::Busy(why, Some(wait)) => {
                let why = format!("{why}, and asks for a wait of {} s", wait.as_secs());
                (ErrorCode::Paused, why, "Run again after that; finished calls are kept.")
            }
            Self::Busy(why, None) => (ErrorCode::Paused, why, "Run again later; finished calls are kept."),
            Self::OutOfQuota(why) => {
                (ErrorCode::Paused, why, "Run again when there is quota; finished calls are kept.")
            }
            Self::Failed(why) => (
                ErrorCode::Paused,
                why,
                "Check that it is running there, or give it more time, and run again; finished calls are kept.",
            ),
            Self::Refused(why, cure) => (ErrorCode::Network, why, cure),
            Self::Fatal(error) => return error,
        };
        Error::new(code, format!("{server} {why}."), cure)
    }
}

impl From<Fault> for Setback {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::TooLarge(_) => Self::Refused(fault.to_string(), limits::REPLY.cure),
            Fault::Untrusted(_) => Self::Refused(fault.to_string(), CERTIFICATE_CURE),
            _ => Self::Failed(fault.to_string()),
        }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl Caller {
    pub fn new(
        name: &str,
        host: String,
        manners: Manners,
        log: Arc<dyn CallLog>,
        budget: Arc<Budget>,
        cancelled: Arc<AtomicBool>,
    ) -> Self {
        let (slots, next_start) = (Semaphore::new(manners.concurrency), Mutex::new(Instant::now()));
        Self {
            name: name.into(),
            host,
            manners,
            log,
            budget,
            cancelled,
            slots,
            next_start,
            under_way: Mutex::default(),
        }
    }

    pub fn has_stored(&self, key: &str) -> Result<bool> {
        Ok(self.log.get(key)?.is_some())
    }

    /// The stored call for each question, made first where there is none. `send` makes one try, and
    /// is told whether it is the last.
    pub fn ask<T>(
        &self,
        questions: &[Question<'_, T>],
        send: impl AsyncFn(&T, bool) -> Result<Heard, Setback>,
    ) -> Result<Vec<Call>> {
        // After one failure no further call starts, but those under way are paid for, and so awaited.
        let failure = OnceCell::new();
        let one = async |question: &Question<'_, T>| {
            let shared = locked(&self.under_way).entry(question.key.clone()).or_default().clone();
            let call = shared.get_or_try_init(|| self.recall_or_make(question, &send, &failure)).await.cloned();
            // A failed cell stays, since another thread's turn at it may be under way.
            if call.is_ok() {
                locked(&self.under_way).remove(&question.key);
            }
            call.map_err(|error| failure.get_or_init(|| error).clone())
        };
        wait_unless(|| self.cancelled.load(Ordering::Relaxed), async {
            join_all(questions.iter().map(one)).await.into_iter().collect()
        })
    }

    async fn recall_or_make<T>(
        &self,
        question: &Question<'_, T>,
        send: &impl AsyncFn(&T, bool) -> Result<Heard, Setback>,
        failure: &OnceCell<Error>,
    ) -> Result<Call> {
        if let Some(call) = self.log.get(&question.key)? {
            self.budget.count_cached();
            return Ok(call);
        }
        let slot = self.slots.acquire().await.expect("the semaphore is never closed");
        if let Some(error) = failure.get() {
            return Err(error.clone());
        }
        let hold = self.budget.hold(question.allowance)?;
        let Heard { request, status, reply, reading } = self.persist(&question.content, send).await?;
        drop(slot);
        let call = Call {
            key: question.key.clone(),
            server: self.name.clone(),
            host: self.host.clone(),
            repeat: question.repeat.into(),
            request,
            status,
            reply,
            model: reading.model,
            prompt_tokens: reading.prompt_tokens,
            reply_tokens: reading.reply_tokens,
            text: reading.text.value().cloned(),
            reason: reading.text.reason().map(String::from),
            log_probs: reading.log_probs,
        };
        hold.settle(&call);
        self.log.put(&call)?;
        Ok(call)
    }

    async fn persist<T>(&self, content: &T, send: &impl AsyncFn(&T, bool) -> Result<Heard, Setback>) -> Result<Heard> {
        let (mut failures, mut refusals, mut waited) = (0, 0, Duration::ZERO);
        loop {
            self.await_turn().await;
            let setback = match send(content, failures == self.manners.retries).await {
                Ok(heard) => return Ok(heard),
                Err(setback) => setback,
            };
            match &setback {
                Setback::Failed(_) if failures < self.manners.retries => {
                    sleep(backoff(failures)).await;
                    failures += 1;
                    continue;
                }
                Setback::Busy(_, asked) => {
                    let pause = asked.unwrap_or_default().max(backoff(refusals));
                    (refusals, waited) = (refusals + 1, waited + pause);
                    if waited <= self.manners.longest_wait {
                        // The limit is the server's, so every thread waits.
                        let mut next_start = locked(&self.next_start);
                        *next_start = (Instant::now() + pause).max(*next_start);
                        continue;
                    }
                }
                _ => {}
            }
            return Err(setback.error(&format!("The server “{}” at {}", self.name, self.host)));
        }
    }

    async fn await_turn(&self) {
        loop {
            let (now, start) = {
                let (now, mut next_start) = (Instant::now(), locked(&self.next_start));
                let start = *next_start;
                if start <= now {
                    *next_start = now + self.manners.spacing;
                }
                (now, start)
            };
            if start <= now {
                return;
            }
            sleep_until(start).await;
        }
    }
}

/// What a stored call came to.
pub(crate) fn outcome_of(call: &Call) -> Outcome<String> {
    Outcome::from_option(call.text.clone(), call.reason.as_deref().unwrap_or("the reply was empty"))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
