//! A product's own explainer behind a URL, asked by the narration protocol of docs/protocols.md.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use serde_json::{Value, json};
use whyso_core::{Brief, CallLog, Catalogue, Event, Fingerprint, Item, Narration, Narrator, Outcome, Result};

use crate::{
    NarrateFrom,
    budget::{Allowance, Budget},
    caller::{Caller, Heard, Manners, Question, Reading, Setback, outcome_of},
    endpoint::{Address, Endpoint, key_in},
    exchange::Limits,
    recommender::KEY_VARIABLE,
};

const LIMITS: Limits = Limits { time: Duration::from_secs(120), bytes: 1_000_000 };

pub struct HttpNarrator {
    name: String,
    endpoint: Endpoint,
    catalogue: Arc<Catalogue>,
    caller: Caller,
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
        let endpoint = Endpoint::new(Address::parse(url)?, key_in(KEY_VARIABLE))?;
        let manners =
            Manners { concurrency: 4, spacing: Duration::ZERO, retries: 3, longest_wait: Duration::from_secs(120) };
        let caller = Caller::new(name, endpoint.address.host(), manners, log, budget, cancelled);
        Ok(Self { name: name.into(), endpoint, catalogue, caller, from: NarrateFrom::Causes })
    }

    pub fn narrating_from(self, from: NarrateFrom) -> Self {
        Self { from, ..self }
    }

    /// Who gets the data.
    pub fn host(&self) -> String {
        self.endpoint.address.host()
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

    async fn send(&self, request: &Value) -> Result<Heard, Setback> {
        let answer = self.endpoint.post(request, LIMITS).await?;
        if answer.status == 422 {
            let declined = Reading::of(Outcome::unscored("the narrator declined this request"));
            return Ok(Heard::new(&self.endpoint, request, &answer, declined));
        }
        if !answer.status.is_success() {
            let key_cure = "Put the server's key in the environment variable WHYSO_MODEL_KEY.";
            let cure = "Check the address and the server's log. docs/protocols.md says what Whyso sends.";
            return Err(Setback::of(&self.endpoint, &answer, key_cure, cure));
        }
        let reply: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        let text = match reply.get("text") {
            Some(Value::String(text)) if !text.trim().is_empty() => Outcome::Scored(text.trim().to_owned()),
            Some(Value::String(_) | Value::Null) => Outcome::unscored("the narrator gave no explanation"),
            _ => {
                let why = format!("sent something other than a text: “{}”", self.endpoint.excerpt(&answer.body));
                return Err(Setback::Refused(why, r#"Answer with JSON such as {"text": "Because you liked jazz"}."#));
            }
        };
        let model = reply["model"].as_str().map(String::from);
        Ok(Heard::new(&self.endpoint, request, &answer, Reading { model, ..Reading::of(text) }))
    }
}

impl Narrator for HttpNarrator {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        let server = Fingerprint::new("narration 1").with(&self.name).with(self.endpoint.shown());
        let questions: Vec<_> = briefs
            .iter()
            .map(|brief| {
                let content = self.request(brief);
                let key = server.clone().with_json(&content).with(&brief.repeat).finish();
                Question { key, repeat: &brief.repeat, allowance: Allowance::default(), content }
            })
            .collect();
        let calls = self.caller.ask(&questions, async |request, _| self.send(request).await)?;
        Ok(calls.into_iter().map(|call| Narration { text: outcome_of(&call), calls: vec![call.key] }).collect())
    }

    fn is_cheap(&self) -> bool {
        false
    }

    fn uses_causes(&self) -> bool {
        self.from == NarrateFrom::Causes
    }
}
