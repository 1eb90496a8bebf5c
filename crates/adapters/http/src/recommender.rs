//! A recommender behind a URL, asked by the scoring protocol of docs/protocols.md.

use std::time::Duration;

use futures_util::future::try_join_all;
use ndarray::{Array2, ArrayViewMut2, Axis};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use whyso_core::{Error, ErrorCode, Item, Recommender, Result, limits};

use crate::{
    endpoint::Endpoint,
    exchange::{Answer, CERTIFICATE_HINT, Fault, Limits, backoff},
    runtime::wait,
    variables::PRODUCT_KEY_HINT,
};

const MOST_HISTORIES: usize = 64;
const MOST_SCORES: usize = 1_000_000;
/// The simplest servers queue five connections and refuse the rest.
const MOST_AT_ONCE: usize = 4;
const RETRIES: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct HttpRecommender {
    endpoint: Endpoint,
    item_ids: Vec<String>,
    timeout: Duration,
    slots: Semaphore,
}

#[derive(Serialize)]
struct Request<'a> {
    histories: Vec<Vec<&'a str>>,
}

#[derive(Deserialize)]
struct Reply {
    scores: Vec<Vec<Option<f64>>>,
}

impl HttpRecommender {
    /// Asks about one history of one item, so that a wrong address or id map shows at once.
    /// `item_ids[n]` is the item that a row's score n belongs to.
    pub fn connect(url: &str, item_ids: Vec<String>) -> Result<Self> {
        Self::connect_within(url, item_ids, Duration::from_secs(60))
    }

    /// As [`Self::connect`], with another time-out for each request.
    pub fn connect_within(url: &str, item_ids: Vec<String>, timeout: Duration) -> Result<Self> {
        let endpoint = Endpoint::of_product(url)?;
        if item_ids.is_empty() {
            let message = "A model behind a URL needs an id map, and this one names no item.";
            let hint = "Set item_ids to a file whose line n names the item that score n belongs to.";
            return Err(Error::bad_plan(message, hint));
        }
        let model = Self { endpoint, item_ids, timeout, slots: Semaphore::new(MOST_AT_ONCE) };
        model.score(&[&[0]])?;
        Ok(model)
    }

    pub fn describe(&self) -> String {
        format!("HTTP endpoint {}, scoring {} items", self.endpoint.shown(), self.item_ids.len())
    }

    async fn score_batch(&self, histories: &[&[Item]], rows: ArrayViewMut2<'_, f32>) -> Result<()> {
        let _slot = self.slots.acquire().await.expect("the semaphore is never closed");
        let ids = |history: &&[Item]| history.iter().map(|&item| self.item_ids[item as usize].as_str()).collect();
        let request = Request { histories: histories.iter().map(ids).collect() };
        // Room for long numbers on indented lines, and for a row far longer than the id map.
        let limits =
            Limits { time: self.timeout, bytes: rows.len() as u64 * limits::BYTES_A_SCORE + limits::REPLY.most };
        let mut attempt = 0;
        loop {
            let reply = self.endpoint.post(&request, limits).await;
            let pause = match &reply {
                Ok(answer) if answer.status.is_success() => return self.read(&answer.body, rows),
                Ok(answer) if matches!(answer.status.as_u16(), 408 | 429 | 500 | 502..=504) => {
                    Some(answer.retry_after.unwrap_or(backoff(attempt)))
                }
                Ok(_) | Err(Fault::TooLarge(_) | Fault::Untrusted(_)) => None,
                Err(_) => Some(backoff(attempt)),
            };
            match pause.filter(|&pause| attempt < RETRIES && pause <= LONGEST_WAIT) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(self.failure(reply)),
            }
            attempt += 1;
        }
    }

    fn failure(&self, reply: Result<Answer, Fault>) -> Error {
        let (what, hint) = match reply {
            Ok(answer) => {
                let hint = match answer.status.as_u16() {
                    300..=399 => "Whyso follows no redirects: give the final address.",
                    401 | 403 => PRODUCT_KEY_HINT,
                    404 | 405 | 501 => "Give the full address that takes a POST of histories; see docs/protocols.md.",
                    413 => "Let the server take requests of 64 histories.",
                    429 | 503 => "Run again later; finished work is kept.",
                    _ => "Look in the server's log. docs/protocols.md says what Whyso sends.",
                };
                (format!("answered {}", self.endpoint.error_text(&answer)), hint)
            }
            Err(fault @ Fault::TooLarge(_)) => (fault.to_string(), "Send one number for each item, and no more."),
            Err(fault @ Fault::Untrusted(_)) => (fault.to_string(), CERTIFICATE_HINT),
            Err(fault) => (fault.to_string(), "Check that the server is running at that address, and run again."),
        };
        self.error(ErrorCode::Network, &what, hint)
    }

    fn error(&self, code: ErrorCode, what: &str, hint: &str) -> Error {
        Error::new(code, format!("The model at {} {what}.", self.endpoint.shown()), hint)
    }

    fn read(&self, body: &str, mut rows: ArrayViewMut2<'_, f32>) -> Result<()> {
        let wrong = |what: String, hint: &str| self.error(ErrorCode::BadModel, &what, hint);
        let not_finite = || {
            let what = "sent a score that is not a finite number".into();
            wrong(what, "Send null for an item that must never be recommended, and look for the cause of any NaN.")
        };
        let Reply { scores } = serde_json::from_str(body).map_err(|cause| {
            if cause.is_syntax() && body.starts_with('{') && (body.contains("NaN") || body.contains("Infinity")) {
                return not_finite();
            }
            let what = format!("sent something other than rows of scores: “{}”", self.endpoint.excerpt(body));
            wrong(what, r#"Answer with JSON such as {"scores": [[0.2, 1.5]]}; see docs/protocols.md."#)
        })?;
        if scores.len() != rows.nrows() {
            let what = format!("sent {} rows of scores for {} histories", scores.len(), rows.nrows());
            return Err(wrong(what, "Send one row for each history, in order, also for an empty one."));
        }
        for (sent, mut row) in scores.iter().zip(rows.rows_mut()) {
            if sent.len() != row.len() {
                let what = format!("sent a row of {} scores, but the id map names {} items", sent.len(), row.len());
                return Err(wrong(what, "Score every item, in the order of item_ids, or correct that file."));
            }
            for (sent, score) in sent.iter().zip(&mut row) {
                *score = sent.map_or(f32::NEG_INFINITY, |sent| sent as f32);
                if *score == f32::INFINITY {
                    return Err(not_finite());
                }
            }
        }
        Ok(())
    }
}

impl Recommender for HttpRecommender {
    fn items(&self) -> usize {
        self.item_ids.len()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        let size = (MOST_SCORES / self.items()).clamp(1, MOST_HISTORIES);
        let mut scores = Array2::zeros((histories.len(), self.items()));
        let batches = histories.chunks(size).zip(scores.axis_chunks_iter_mut(Axis(0), size));
        wait(try_join_all(batches.map(|(histories, rows)| self.score_batch(histories, rows))))?;
        Ok(scores)
    }
}
