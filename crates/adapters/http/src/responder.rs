//! A product's own assistant behind a URL, asked by the reply protocol of docs/protocols.md.

use std::sync::{Arc, atomic::AtomicBool};

use serde_json::{Value, json};
use whyso_core::{Call, CallLog, Cue, Responder, Response, Result, Utterance};

use crate::{
    budget::Budget,
    caller::outcome_of,
    text_endpoint::{Protocol, TextEndpoint},
};

const PROTOCOL: Protocol = Protocol {
    name: "reply 1",
    declined: "the responder declined this request",
    silent: "the responder gave no reply",
    cure: r#"Answer with JSON such as {"text": "What did you last enjoy?"}."#,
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
        TextEndpoint::new(PROTOCOL, name, url, log, budget, cancelled).map(Self)
    }

    /// Who gets the data.
    pub fn host(&self) -> String {
        self.0.host()
    }
}

impl Responder for HttpResponder {
    fn respond(&self, cues: &[Cue<'_>]) -> Result<Vec<Response>> {
        let request =
            |cue: &Cue<'_>| (json!({ "dialogue": cue.dialogue, "turn": cue.turn, "messages": cue.messages }), "");
        let response = |call: Call| {
            let reply: Value = serde_json::from_str(&call.reply).unwrap_or_default();
            let titles =
                reply["titles"].as_array().into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect();
            Response {
                said: outcome_of(&call).map(|text| Utterance { text, label: None, titles }),
                calls: vec![call.key],
            }
        };
        Ok(self.0.ask(cues.iter().map(request))?.into_iter().map(response).collect())
    }
}
