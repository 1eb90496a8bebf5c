//! What all logged calls share: the cache, the budget, the pace, and what to do when a server fails.
//!
//! Only what a server says about one request is stored. Trouble with the server itself stops the
//! run and stores nothing, so that a resumed run asks again.

use std::{
    cell::OnceCell,
    collections::HashMap,
    sync::{
        Arc, Mutex,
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
    exchange::{Answer, CERTIFICATE_HINT, Fault, backoff},
    runtime::{locked, wait_unless},
};

/// How hard one server may be pressed.
pub(crate) struct CallPolicy {
    pub concurrency: usize,
    /// The least time from the start of one request to the start of the next.
    pub spacing: Duration,
    pub retries: u32,
    /// How long in all one call waits on a server that says it is busy.
    pub longest_wait: Duration,
}

/// What all calls of one run share.
pub(crate) struct Context {
    pub log: Arc<dyn CallLog>,
    pub budget: Arc<Budget>,
    pub cancelled: Arc<AtomicBool>,
}

pub(crate) struct Caller {
    name: String,
    host: String,
    policy: CallPolicy,
    context: Context,
    slots: Semaphore,
    next_start: Mutex<Instant>,
    under_way: Mutex<HashMap<String, Arc<tokio::sync::OnceCell<Call>>>>,
}

pub(crate) struct Query<'a, T> {
    pub key: String,
    pub repeat: &'a str,
    pub allowance: Allowance,
    pub content: T,
}

/// Makes one try at a request, and is told whether it is the last.
pub(crate) trait Attempt<T>: AsyncFn(&T, bool) -> Result<Record, Failure> {}
impl<T, F: AsyncFn(&T, bool) -> Result<Record, Failure>> Attempt<T> for F {}

/// What a server said about one request, free of secrets.
pub(crate) struct Record {
    request: String,
    status: u16,
    reply: String,
    pub parsed: Parsed,
}

pub(crate) struct Parsed {
    pub text: Outcome<String>,
    pub model: Option<String>,
    pub prompt_tokens: Option<u32>,
    pub reply_tokens: Option<u32>,
    pub log_probs: Option<Vec<TokenLogProb>>,
}

/// Each text reads on from the server's name, as in "answered 503".
pub(crate) enum Failure {
    /// It asks for time.
    Busy(String, Option<Duration>),
    /// Another try may go better.
    Failed(String),
    OutOfQuota(String),
    /// No try will go better until the user does as the hint says.
    Refused(String, &'static str),
    Fatal(Error),
}

impl Parsed {
    pub fn of(text: Outcome<String>) -> Self {
        Self { text, model: None, prompt_tokens: None, reply_tokens: None, log_probs: None }
    }
}

impl Record {
    pub fn new(from: &Endpoint, request: &Value, answer: &Answer, mut parsed: Parsed) -> Self {
        parsed.text = parsed.text.map(|text| from.hide(&text));
        parsed.model = parsed.model.map(|model| from.hide(&model));
        parsed.log_probs.iter_mut().flatten().for_each(|chance| chance.token = from.hide(&chance.token));
        Self { request: request.to_string(), status: answer.status.as_u16(), reply: from.hide(&answer.body), parsed }
    }
}

impl Failure {
    /// For an answer whose status is not a success.
    pub fn of(from: &Endpoint, answer: &Answer, key_hint: &'static str, other_hint: &'static str) -> Self {
        let why = format!("answered {}", from.error_text(answer));
        let body = answer.body.to_lowercase();
        let for_long = ["insufficient_quota", "per day", "perday", "per-day", "daily"].iter().any(|s| body.contains(s));
        match answer.status.as_u16() {
            402 => Self::OutOfQuota(why),
            429 if for_long && answer.retry_after.is_none() => Self::OutOfQuota(why),
            429 | 503 | 529 => Self::Busy(why, answer.retry_after),
            300..=399 => Self::Refused(why, "Whyso follows no redirects: give the final address."),
            401 | 403 => Self::Refused(why, key_hint),
            408 | 500 | 502.. => Self::Failed(why),
            _ => Self::Refused(why, other_hint),
        }
    }

    /// The error with which this stops the work, once waiting and retrying are over.
    pub fn error(self, server: &str) -> Error {
        let paused = |why: String, hint: &str| {
            Error::new(ErrorCode::Paused, format!("{server} {why}."), format!("{hint}; finished calls are kept."))
        };
        match self {
            Self::Busy(why, Some(wait)) => {
                paused(format!("{why}, and asks for a wait of {} s", wait.as_secs()), "Run again after that")
            }
            Self::Busy(why, None) => paused(why, "Run again later"),
            Self::OutOfQuota(why) => paused(why, "Run again when there is quota"),
            Self::Failed(why) => paused(why, "Check that it is running there, or give it more time, and run again"),
            Self::Refused(why, hint) => Error::network(format!("{server} {why}."), hint),
            Self::Fatal(error) => error,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::TooLarge(_) => Self::Refused(fault.to_string(), limits::REPLY.hint),
            Fault::Untrusted(_) => Self::Refused(fault.to_string(), CERTIFICATE_HINT),
            _ => Self::Failed(fault.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl Caller {
    pub fn new(name: &str, host: String, policy: CallPolicy, context: Context) -> Self {
        let (slots, next_start) = (Semaphore::new(policy.concurrency), Mutex::new(Instant::now()));
        Self { name: name.into(), host, policy, context, slots, next_start, under_way: Mutex::default() }
    }

    pub fn has_stored(&self, key: &str) -> Result<bool> {
        Ok(self.context.log.get(key)?.is_some())
    }

    /// The stored call for each query, made first where there is none.
    pub fn ask<T>(&self, queries: &[Query<'_, T>], send: impl Attempt<T>) -> Result<Vec<Call>> {
        // After one failure no further call starts, but those under way are paid for, and so awaited.
        let stop = OnceCell::new();
        let shared_call = async |query: &Query<'_, T>| {
            let shared = locked(&self.under_way).entry(query.key.clone()).or_default().clone();
            let call = shared.get_or_try_init(|| self.call(query, &send, &stop)).await.cloned();
            // A failed cell stays, since another thread's turn at it may be under way.
            if call.is_ok() {
                locked(&self.under_way).remove(&query.key);
            }
            call.map_err(|error| stop.get_or_init(|| error).clone())
        };
        wait_unless(|| self.context.cancelled.load(Ordering::Relaxed), async {
            join_all(queries.iter().map(shared_call)).await.into_iter().collect()
        })
    }

    async fn call<T>(&self, query: &Query<'_, T>, send: &impl Attempt<T>, stop: &OnceCell<Error>) -> Result<Call> {
        if let Some(call) = self.context.log.get(&query.key)? {
            self.context.budget.count_cached();
            return Ok(call);
        }
        let slot = self.slots.acquire().await.expect("the semaphore is never closed");
        if let Some(error) = stop.get() {
            return Err(error.clone());
        }
        let reservation = self.context.budget.reserve(query.allowance)?;
        let Record { request, status, reply, parsed } = self.with_retries(&query.content, send).await?;
        drop(slot);
        let call = Call {
            key: query.key.clone(),
            server: self.name.clone(),
            host: self.host.clone(),
            repeat: query.repeat.into(),
            request,
            status,
            reply,
            model: parsed.model,
            prompt_tokens: parsed.prompt_tokens,
            reply_tokens: parsed.reply_tokens,
            text: parsed.text.value().cloned(),
            reason: parsed.text.reason().map(String::from),
            log_probs: parsed.log_probs,
        };
        reservation.settle(&call);
        self.context.log.put(&call)?;
        Ok(call)
    }

    async fn with_retries<T>(&self, content: &T, send: &impl Attempt<T>) -> Result<Record> {
        let (mut failures, mut refusals, mut waited) = (0, 0, Duration::ZERO);
        loop {
            self.await_turn().await;
            let failure = match send(content, failures == self.policy.retries).await {
                Ok(record) => return Ok(record),
                Err(failure) => failure,
            };
            match &failure {
                Failure::Failed(_) if failures < self.policy.retries => {
                    sleep(backoff(failures)).await;
                    failures += 1;
                    continue;
                }
                Failure::Busy(_, asked) => {
                    let pause = asked.unwrap_or_default().max(backoff(refusals));
                    (refusals, waited) = (refusals + 1, waited + pause);
                    if waited <= self.policy.longest_wait {
                        // The limit is the server's, so every thread waits.
                        let mut next_start = locked(&self.next_start);
                        *next_start = (Instant::now() + pause).max(*next_start);
                        continue;
                    }
                }
                _ => {}
            }
            return Err(failure.error(&format!("The server “{}” at {}", self.name, self.host)));
        }
    }

    async fn await_turn(&self) {
        loop {
            let start = {
                let (now, mut next_start) = (Instant::now(), locked(&self.next_start));
                if *next_start <= now {
                    *next_start = now + self.policy.spacing;
                    return;
                }
                *next_start
            };
            sleep_until(start).await;
        }
    }
}

/// What a stored call came to.
pub(crate) fn outcome_of(call: &Call) -> Outcome<String> {
    Outcome::from_option(call.text.clone(), call.reason.as_deref().unwrap_or("the reply was empty"))
}
