//! A product's own narrator or assistant behind a URL, which is sent JSON and answers with `{"text": …}`, by the
//! narration and reply protocols of docs/protocols.md.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use serde_json::{Value, json};
use whyso_core::{
    Brief, Call, CallLog, Catalogue, Cue, Event, Fingerprint, Item, Narration, Narrator, Outcome, Responder, Response,
    Result, Utterance,
};

use crate::{
    budget::{Allowance, Budget},
    caller::{CallPolicy, Caller, Context, Failure, Parsed, Query, Record, outcome_of},
    endpoint::Endpoint,
    exchange::Limits,
    llm::NarrateFrom,
    variables::PRODUCT_KEY_HINT,
};

const LIMITS: Limits = Limits::within(Duration::from_secs(120));

struct Protocol {
    /// With its version, since it is part of each stored call's key.
    name: &'static str,
    /// Why a case is unscored after status 422, and after an empty text.
    declined: &'static str,
    silent: &'static str,
    /// For an answer of the wrong form.
    hint: &'static str,
}

struct TextEndpoint {
    protocol: Protocol,
    identity: Fingerprint,
    endpoint: Endpoint,
    caller: Caller,
}

impl TextEndpoint {
    fn new(protocol: Protocol, name: &str, url: &str, context: Context) -> Result<Self> {
        let endpoint = Endpoint::of_product(url)?;
        let policy =
            CallPolicy { concurrency: 4, spacing: Duration::ZERO, retries: 3, longest_wait: Duration::from_secs(120) };
        let caller = Caller::new(name, endpoint.address.host(), policy, context);
        let identity = Fingerprint::new(protocol.name).with(name).with(endpoint.shown());
        Ok(Self { protocol, identity, endpoint, caller })
    }

    /// Each request comes with the word that tells its repeats apart.
    fn ask<'a>(&self, requests: impl Iterator<Item = (Value, &'a str)>) -> Result<Vec<Call>> {
        let query = |(content, repeat): (Value, &'a str)| {
            let key = self.identity.clone().with_json(&content).with(repeat).finish();
            Query { key, repeat, allowance: Allowance::default(), content }
        };
        self.caller.ask(&requests.map(query).collect::<Vec<_>>(), async |request: &Value, _| self.send(request).await)
    }

    async fn send(&self, request: &Value) -> Result<Record, Failure> {
        let answer = self.endpoint.post(request, LIMITS).await?;
        let reply = answer.json();
        if answer.status == 422 && !is_validation_error(&reply, &answer.body) {
            let declined = Parsed::of(Outcome::unscored(self.protocol.declined));
            return Ok(Record::new(&self.endpoint, request, &answer, declined));
        }
        if !answer.status.is_success() {
            let hint = "Check the address and the server's log. docs/protocols.md says what Whyso sends.";
            return Err(Failure::of(&self.endpoint, &answer, PRODUCT_KEY_HINT, hint));
        }
        let text = match reply.get("text") {
            Some(Value::String(text)) if !text.trim().is_empty() => Outcome::Scored(text.trim().to_owned()),
            Some(Value::String(_) | Value::Null) => Outcome::unscored(self.protocol.silent),
            _ => {
                let why = format!("sent something other than a text: “{}”", self.endpoint.excerpt(&answer.body));
                return Err(Failure::Refused(why, self.protocol.hint));
            }
        };
        let model = reply["model"].as_str().map(String::from);
        Ok(Record::new(&self.endpoint, request, &answer, Parsed { model, ..Parsed::of(text) }))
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

const NARRATION: Protocol = Protocol {
    name: "narration 1",
    declined: "the narrator declined this request",
    silent: "the narrator gave no explanation",
    hint: r#"Answer with JSON such as {"text": "Because you liked jazz"}."#,
};

pub struct HttpNarrator {
    endpoint: TextEndpoint,
    catalogue: Arc<Catalogue>,
    from: NarrateFrom,
}

impl HttpNarrator {
    /// Makes no call until asked.
    pub fn new(
        name: &str,
        url: &str,
        catalogue: Arc<Catalogue>,
        log: Arc<dyn CallLog>,
        budget: Arc<Budget>,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        let endpoint = TextEndpoint::new(NARRATION, name, url, Context { log, budget, cancelled })?;
        Ok(Self { endpoint, catalogue, from: NarrateFrom::Causes })
    }

    pub fn narrating_from(self, from: NarrateFrom) -> Self {
        Self { from, ..self }
    }

    /// Who gets the data.
    pub fn host(&self) -> String {
        self.endpoint.endpoint.address.host()
    }

    /// What would be sent for this brief.
    pub fn request(&self, brief: &Brief<'_>) -> Value {
        let id = |&item: &Item| self.catalogue[item].id.as_str();
        // By way of its shortest decimal form, or 4.1 would be sent as 4.099999904632568.
        let widen = |rating: f32| rating.to_string().parse::<f64>().ok();
        let event = |event: &Event| json!({ "item": id(&event.item), "rating": event.rating.and_then(widen), "time": event.time });
        let mut request = json!({
            "user": brief.user,
            "item": id(&brief.target),
            "history": brief.history.iter().map(event).collect::<Vec<_>>(),
            "causes": brief.causes.iter().filter(|_| self.uses_causes()).map(id).collect::<Vec<_>>(),
            "others": brief.others.iter().filter(|_| self.uses_causes()).map(id).collect::<Vec<_>>(),
        });
        if !brief.blanked.is_empty() {
            request["without_category"] = brief.blanked.iter().map(id).collect();
        }
        request
    }
}

impl Narrator for HttpNarrator {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        let calls = self.endpoint.ask(briefs.iter().map(|brief| (self.request(brief), &*brief.repeat)))?;
        Ok(calls.into_iter().map(|call| Narration { text: outcome_of(&call), calls: vec![call.key] }).collect())
    }

    fn is_cheap(&self) -> bool {
        false
    }

    fn uses_causes(&self) -> bool {
        self.from == NarrateFrom::Causes
    }
}

const REPLY: Protocol = Protocol {
    name: "reply 1",
    declined: "the responder declined this request",
    silent: "the responder gave no reply",
    hint: r#"Answer with JSON such as {"text": "What did you last enjoy?"}."#,
};

pub struct HttpResponder(TextEndpoint);

impl HttpResponder {
    /// Makes no call until asked.
    pub fn new(
        name: &str,
        url: &str,
        log: Arc<dyn CallLog>,
        budget: Arc<Budget>,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        TextEndpoint::new(REPLY, name, url, Context { log, budget, cancelled }).map(Self)
    }

    /// Who gets the data.
    pub fn host(&self) -> String {
        self.0.endpoint.address.host()
    }
}

impl Responder for HttpResponder {
    fn respond(&self, cues: &[Cue<'_>]) -> Result<Vec<Response>> {
        let request =
            |cue: &Cue<'_>| (json!({ "dialogue": cue.dialogue, "turn": cue.turn, "messages": cue.messages }), "");
        let response = |call: Call| {
            let reply: Value = serde_json::from_str(&call.reply).unwrap_or_default();
            let titles = reply["titles"].as_array().into_iter().flatten().filter_map(Value::as_str).map(Into::into);
            let said = outcome_of(&call).map(|text| Utterance { text, label: None, titles: titles.collect() });
            Response { said, calls: vec![call.key] }
        };
        Ok(self.0.ask(cues.iter().map(request))?.into_iter().map(response).collect())
    }
}
