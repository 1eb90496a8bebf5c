//! A recommender behind a URL, asked by the scoring protocol of docs/protocols.md.

use std::time::Duration;

use futures_util::future::try_join_all;
use ndarray::{Array2, ArrayViewMut2, Axis};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use whyso_core::{Error, ErrorCode, Item, Recommender, Result, TopN, limits};

use crate::{
    endpoint::Endpoint,
    exchange::{Answer, CERTIFICATE_HINT, Fault, Limits, backoff},
    runtime::wait,
    top_n::{Entry, Lists},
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
    asking: Asking,
    slots: Semaphore,
    /// `Some` if it gives only its top N.
    lists: Option<Lists>,
}

#[derive(Clone, Copy)]
pub struct Asking {
    /// The length of list to ask for.
    pub top: usize,
    /// Whether the ids are in the order of the model's columns.
    pub has_id_map: bool,
    /// For each request.
    pub timeout: Duration,
}

impl Default for Asking {
    fn default() -> Self {
        Self { top: 100, has_id_map: true, timeout: Duration::from_secs(60) }
    }
}

#[derive(Serialize)]
struct Request<'a> {
    histories: Vec<Vec<&'a str>>,
    top: usize,
    exclude: Vec<Vec<&'a str>>,
}

#[derive(Deserialize)]
struct OfScores {
    scores: Vec<Vec<Option<f64>>>,
}

#[derive(Deserialize)]
struct OfLists {
    top: Vec<Vec<Entry>>,
}

enum Reply {
    Scores(Vec<Vec<Option<f64>>>),
    Top(Vec<Vec<Entry>>),
}

impl HttpRecommender {
    /// Asks about one history of one item, so that a wrong address or id map shows at once.
    /// `item_ids[n]` is the item that a row's score n belongs to.
    pub fn connect(url: &str, item_ids: Vec<String>) -> Result<Self> {
        Self::open(url, item_ids, Asking::default())
    }

    /// As [`Self::connect`], with another time-out for each request.
    pub fn connect_within(url: &str, item_ids: Vec<String>, timeout: Duration) -> Result<Self> {
        Self::open(url, item_ids, Asking { timeout, ..Asking::default() })
    }

    /// The first answer tells whether the server scores every item, or lists its best.
    pub fn open(url: &str, item_ids: Vec<String>, asking: Asking) -> Result<Self> {
        let endpoint = Endpoint::of_product(url)?;
        if item_ids.is_empty() {
            let message = "A model behind a URL needs items, and the plan's files name none.";
            let hint = "Check the interactions, and that line n of item_ids names the item that score n belongs to.";
            return Err(Error::bad_plan(message, hint));
        }
        let mut model = Self { endpoint, item_ids, asking, slots: Semaphore::new(MOST_AT_ONCE), lists: None };
        match wait(model.ask(&[&[0]], &[&[0]]))? {
            Reply::Top(lists) => model.lists = Some(model.try_lists(lists)?),
            Reply::Scores(_) if !asking.has_id_map => {
                let shown = model.endpoint.shown();
                return Err(Error::bad_plan(
                    format!(
                        "The model at {shown} sends rows of scores, and there is no id map to match them with items."
                    ),
                    "Set `item_ids` to a text file whose line n holds the id of the model's column n.",
                ));
            }
            reply => model.read(reply, &[&[0]], Array2::zeros((1, model.items())).view_mut())?,
        }
        Ok(model)
    }

    /// A server may cap its lists, or find few candidates for one item, so longer made-up histories are tried too.
    fn try_lists(&self, mut samples: Vec<Vec<Entry>>) -> Result<Lists> {
        let items = self.items();
        let spread = |length: usize| (0..length).map(|at| (at * items / length) as Item).collect::<Vec<Item>>();
        let histories = [spread(0), spread(8.min(items / 4)), spread(64.min(items / 4))];
        let histories = histories.each_ref().map(Vec::as_slice);
        if let Reply::Top(more) = wait(self.ask(&histories, &histories))? {
            samples.extend(more);
        }
        Lists::like(&samples, self.asking.top, &self.item_ids).ok_or_else(|| {
            let hint = "Check that it takes ids as the interactions spell them, and passes over those it doesn't know.";
            self.error(ErrorCode::BadModel, "listed no item for any of four histories", hint)
        })
    }

    pub fn describe(&self) -> String {
        let (shown, items) = (self.endpoint.shown(), self.item_ids.len());
        match self.top_n() {
            None => format!("HTTP endpoint {shown}, scoring {items} items"),
            Some(TopN { length, has_scores }) => {
                let scores = if has_scores { "with scores" } else { "with no scores that it is ranked by" };
                format!("HTTP endpoint {shown}, giving its top {length} {scores}; the plan's files name {items} items")
            }
        }
    }

    async fn score_batch(
        &self,
        histories: &[&[Item]],
        excluded: &[&[Item]],
        rows: ArrayViewMut2<'_, f32>,
    ) -> Result<()> {
        self.read(self.ask(histories, excluded).await?, excluded, rows)
    }

    async fn ask(&self, histories: &[&[Item]], excluded: &[&[Item]]) -> Result<Reply> {
        let _slot = self.slots.acquire().await.expect("the semaphore is never closed");
        let ids = |history: &&[Item]| history.iter().map(|&item| self.item_ids[item as usize].as_str()).collect();
        let Asking { top, timeout, .. } = self.asking;
        let request = Request {
            histories: histories.iter().map(ids).collect(),
            top,
            exclude: excluded.iter().map(ids).collect(),
        };
        // Room for long numbers on indented lines, and for a row far longer than the id map.
        let scores = (histories.len() * self.columns()) as u64;
        let limits = Limits { time: timeout, bytes: scores * limits::BYTES_A_SCORE + limits::REPLY.most };
        let mut attempt = 0;
        loop {
            let reply = self.endpoint.post(&request, limits).await;
            let pause = match &reply {
                Ok(answer) if answer.status.is_success() => return self.parse(&answer.body),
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
                    400 | 422 => "If it refuses so long a list, lower `top`. docs/protocols.md says what Whyso sends.",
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

    fn not_finite(&self) -> Error {
        let hint = "Send null for an item that must never be recommended, and look for the cause of any NaN.";
        self.error(ErrorCode::BadModel, "sent a score that is not a finite number", hint)
    }

    fn parse(&self, body: &str) -> Result<Reply> {
        let scores = || serde_json::from_str(body).map(|OfScores { scores }| Reply::Scores(scores));
        let lists = || serde_json::from_str(body).map(|OfLists { top }| Reply::Top(top));
        let parsed = if self.lists.is_some() { lists().or_else(|_| scores()) } else { scores().or_else(|_| lists()) };
        let cause = match parsed {
            Ok(reply) => return Ok(reply),
            Err(cause) => cause,
        };
        if cause.is_syntax() && body.starts_with('{') && (body.contains("NaN") || body.contains("Infinity")) {
            return Err(self.not_finite());
        }
        Err(self.error(
            ErrorCode::BadModel,
            &format!("sent something other than rows of scores or lists of items: “{}”", self.endpoint.excerpt(body)),
            r#"Answer with JSON such as {"scores": [[0.2, 1.5]]} or {"top": [[{"item": "318"}]]}; see docs/protocols.md."#,
        ))
    }

    fn read(&self, reply: Reply, excluded: &[&[Item]], mut rows: ArrayViewMut2<'_, f32>) -> Result<()> {
        let wrong = |what: String, hint: &str| self.error(ErrorCode::BadModel, &what, hint);
        let (count, of) = match &reply {
            Reply::Scores(scores) => (scores.len(), "rows of scores"),
            Reply::Top(lists) => (lists.len(), "lists"),
        };
        if count != rows.nrows() {
            let what = format!("sent {count} {of} for {} histories", rows.nrows());
            return Err(wrong(what, "Send one for each history, in order, also for an empty one."));
        }
        let scores = match (reply, &self.lists) {
            (Reply::Scores(scores), None) => scores,
            (Reply::Top(sent), Some(lists)) => {
                let mut each = sent.iter().zip(excluded).zip(rows.rows_mut());
                let written = each.try_for_each(|((list, excluded), row)| lists.write(list, excluded, row));
                return written.map_err(|(what, hint)| wrong(what, hint));
            }
            _ => {
                return Err(wrong(format!("began to send {of}"), "Answer always with `scores`, or always with `top`."));
            }
        };
        for (sent, mut row) in scores.iter().zip(rows.rows_mut()) {
            if sent.len() != row.len() {
                let what = format!("sent a row of {} scores, but the id map names {} items", sent.len(), row.len());
                return Err(wrong(what, "Score every item, in the order of item_ids, or correct that file."));
            }
            for (sent, score) in sent.iter().zip(&mut row) {
                *score = sent.map_or(f32::NEG_INFINITY, |sent| sent as f32);
                if *score == f32::INFINITY {
                    return Err(self.not_finite());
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
        let scores = self.score_excluding(histories, histories)?;
        Ok(if self.lists.is_some() { scores.slice_axis(Axis(1), (..self.items()).into()).to_owned() } else { scores })
    }

    fn top_n(&self) -> Option<TopN> {
        self.lists.as_ref().map(|lists| lists.top_n)
    }

    fn score_excluding(&self, histories: &[&[Item]], excluded: &[&[Item]]) -> Result<Array2<f32>> {
        let size = (MOST_SCORES / self.top_n().map_or(self.items(), |top| top.length)).clamp(1, MOST_HISTORIES);
        let mut scores = Array2::zeros((histories.len(), self.columns()));
        let batches = histories.chunks(size).zip(excluded.chunks(size)).zip(scores.axis_chunks_iter_mut(Axis(0), size));
        wait(try_join_all(batches.map(|((histories, excluded), rows)| self.score_batch(histories, excluded, rows))))?;
        Ok(scores)
    }

    fn columns(&self) -> usize {
        self.items() + self.lists.as_ref().map_or(0, Lists::spare_columns)
    }
}
