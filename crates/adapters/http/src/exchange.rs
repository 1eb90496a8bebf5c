//! One request and its whole reply, within a limit of time and of size.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use reqwest::{Method, StatusCode, header};
use serde::Serialize;
use serde_json::Value;
use whyso_core::limits;

use crate::endpoint::Endpoint;

pub(crate) const CERTIFICATE_HINT: &str = "Check the address and this machine's clock. If the server or a proxy has an \
    authority of its own, add that to the system's certificates, or on Linux name its file in SSL_CERT_FILE.";

pub(crate) struct Answer {
    pub status: StatusCode,
    pub retry_after: Option<Duration>,
    /// As it came, so it may echo a secret.
    pub body: String,
}

impl Answer {
    /// Null if the body is no JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

/// Why there is no answer. It reads on from the server's name.
pub(crate) enum Fault {
    Unreachable(String),
    /// What is wrong with its certificate.
    Untrusted(String),
    Dropped(String),
    TimedOut(Duration),
    TooLarge(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub time: Duration,
    pub bytes: u64,
}

impl Limits {
    /// With the usual room for a reply.
    pub const fn within(time: Duration) -> Self {
        Self { time, bytes: limits::REPLY.most }
    }
}

impl Endpoint {
    pub async fn post(&self, body: &impl Serialize, limits: Limits) -> Result<Answer, Fault> {
        exchange(self.request(Method::POST).json(body), limits).await
    }

    pub async fn get(&self, limits: Limits) -> Result<Answer, Fault> {
        exchange(self.request(Method::GET), limits).await
    }

    /// The status and the server's own words, on one short line and without secrets.
    pub fn error_text(&self, answer: &Answer) -> String {
        let json = answer.json();
        let error = json.get(0).unwrap_or(&json);
        let places = ["/error/message", "/choices/0/error/message", "/error", "/message", "/detail"];
        let words = places.iter().find_map(|place| error.pointer(place)?.as_str()).unwrap_or(&answer.body);
        match self.excerpt(words) {
            words if words.is_empty() => answer.status.to_string(),
            words => format!("{}: “{words}”", answer.status),
        }
    }

    pub fn excerpt(&self, text: &str) -> String {
        // Secrets go first, or the cut could leave half of one.
        let hidden = self.hide(text);
        let words = hidden.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        let line = words.take(200).collect::<Vec<_>>().join(" ");
        line.char_indices().nth(200).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
    }
}

async fn exchange(request: reqwest::RequestBuilder, limits: Limits) -> Result<Answer, Fault> {
    let whole = async {
        let mut response = request.send().await?;
        let retry_after = asked_wait(response.headers());
        let (mut body, promised) = (Vec::new(), response.content_length().unwrap_or(0));
        while let Some(chunk) = response.chunk().await? {
            if ((body.len() + chunk.len()) as u64).max(promised) > limits.bytes {
                return Err(Fault::TooLarge(limits.bytes));
            }
            body.extend_from_slice(&chunk);
        }
        let body = String::from_utf8(body).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        Ok(Answer { status: response.status(), retry_after, body })
    };
    tokio::time::timeout(limits.time, whole).await.unwrap_or(Err(Fault::TimedOut(limits.time)))
}

/// How long a busy server asks to be left alone: in OpenAI's milliseconds, in the standard header,
/// or as the Hugging Face hub does, with `RateLimit: "api";r=0;t=SECONDS`.
pub(crate) fn asked_wait(headers: &header::HeaderMap) -> Option<Duration> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let until_reset = || {
        let parts: Vec<&str> = text("ratelimit")?.split([';', ',']).map(str::trim).collect();
        delay(parts.iter().skip_while(|part| **part != "r=0").find_map(|part| part.strip_prefix("t="))?)
    };
    let millis = text("retry-after-ms").and_then(delay).map(|wait| wait / 1_000);
    millis.or_else(|| delay(text("retry-after")?)).or_else(until_reset)
}

/// `Retry-After` is a number of seconds or a date.
fn delay(text: &str) -> Option<Duration> {
    match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds.min(1e9)).ok(),
        Err(_) => Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    }
}

/// The wait after failure number `attempt`, from 0: a quarter of a second, doubling up to 16.
pub(crate) fn backoff(attempt: u32) -> Duration {
    Duration::from_millis(250 << attempt.min(6))
}

/// The innermost cause is the telling one ("Connection refused"), and never holds the URL.
pub(crate) fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause.to_string()
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let (is_connect, cause) = (error.is_connect(), root_cause(error));
        // rustls's error reaches here only as text.
        let Some((_, flaw)) = cause.split_once("invalid peer certificate: ") else {
            return if is_connect { Self::Unreachable(cause) } else { Self::Dropped(cause) };
        };
        // A signature fails where a trusted authority has the name of the certificate's own.
        let is_unsigned = ["UnknownIssuer", "CaUsedAsEndEntity", "Signature"].iter().any(|name| flaw.contains(name));
        Self::Untrusted(if is_unsigned { "no authority that this machine trusts has signed it" } else { flaw }.into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(cause) => write!(f, "could not be reached: {cause}"),
            Self::Untrusted(flaw) => write!(f, "has a TLS certificate that failed its check: {flaw}"),
            Self::Dropped(cause) => write!(f, "broke off the connection: {cause}"),
            Self::TimedOut(limit) => write!(f, "did not answer within {} s", limit.as_secs_f64()),
            Self::TooLarge(limit) => {
                write!(f, "sent a reply of more than {} MB, which is Whyso's limit", limit / 1_000_000)
            }
        }
    }
}
