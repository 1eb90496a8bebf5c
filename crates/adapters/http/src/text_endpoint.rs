//! A product's URL that is sent JSON and answers with `{"text": …}`, as narrators and responders do.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use serde_json::Value;
use whyso_core::{Call, CallLog, Fingerprint, Outcome, Result};

use crate::{
    budget::{Allowance, Budget},
    caller::{Caller, Heard, Manners, Question, Reading, Setback},
    endpoint::Endpoint,
    exchange::Limits,
    variables::PRODUCT_KEY_CURE,
};

const LIMITS: Limits = Limits::within(Duration::from_secs(120));

pub(crate) struct Protocol {
    /// With its version, since it is part of each stored call's key.
    pub name: &'static str,
    /// Why a case is unscored after status 422, and after an empty text.
    pub declined: &'static str,
    pub silent: &'static str,
    /// For an answer of the wrong form.
    pub cure: &'static str,
}

pub(crate) struct TextEndpoint {
    protocol: Protocol,
    identity: Fingerprint,
    endpoint: Endpoint,
    caller: Caller,
}

impl TextEndpoint {
    pub fn new(
        protocol: Protocol,
        name: &str,
        url: &str,
        log: Arc<dyn CallLog>,
        budget: Arc<Budget>,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        let endpoint = Endpoint::of_product(url)?;
        let manners =
            Manners { concurrency: 4, spacing: Duration::ZERO, retries: 3, longest_wait: Duration::from_secs(120) };
        let caller = Caller::new(name, endpoint.address.host(), manners, log, budget, cancelled);
        let identity = Fingerprint::new(protocol.name).with(name).with(endpoint.shown());
        Ok(Self { protocol, identity, endpoint, caller })
    }

    pub fn host(&self) -> String {
        self.endpoint.address.host()
    }

    /// Each request comes with the word that tells its repeats apart.
    pub fn ask<'a>(&self, requests: impl Iterator<Item = (Value, &'a str)>) -> Result<Vec<Call>> {
        let question = |(content, repeat): (Value, &'a str)| {
            let key = self.identity.clone().with_json(&content).with(repeat).finish();
            Question { key, repeat, allowance: Allowance::default(), content }
        };
        self.caller.ask(&requests.map(question).collect::<Vec<_>>(), async |request, _| self.send(request).await)
    }

    async fn send(&self, request: &Value) -> Result<Heard, Setback> {
        let answer = self.endpoint.post(request, LIMITS).await?;
        let reply: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        if answer.status == 422 && !is_validation_error(&reply, &answer.body) {
            let declined = Reading::of(Outcome::unscored(self.protocol.declined));
            return Ok(Heard::new(&self.endpoint, request, &answer, declined));
        }
        if !answer.status.is_success() {
            let cure = "Check the address and the server's log. docs/protocols.md says what Whyso sends.";
            return Err(Setback::of(&self.endpoint, &answer, PRODUCT_KEY_CURE, cure));
        }
        let text = match reply.get("text") {
            Some(Value::String(text)) if !text.trim().is_empty() => Outcome::Scored(text.trim().to_owned()),
            Some(Value::String(_) | Value::Null) => Outcome::unscored(self.protocol.silent),
            _ => {
                let why = format!("sent something other than a text: “{}”", self.endpoint.excerpt(&answer.body));
                return Err(Setback::Refused(why, self.protocol.cure));
            }
        };
        let model = reply["model"].as_str().map(String::from);
        Ok(Heard::new(&self.endpoint, request, &answer, Reading { model, ..Reading::of(text) }))
    }
}

/// Web frameworks answer 422 by themselves when a request does not fit the server's own schema. That
/// is a fault to mend in the server, and says nothing about the case.
fn is_validation_error(reply: &Value, body: &str) -> bool {
    let lists_fields =
        ["detail", "errors", "issues"].iter().any(|name| reply[name].is_array() || reply[name].is_object());
    let words = ["validation", "deserialize", "field required", "missing field", "semantic errors"];
    lists_fields || words.iter().any(|word| body.to_lowercase().contains(word))
}
