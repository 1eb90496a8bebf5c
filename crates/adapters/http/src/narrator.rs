//! A product's own explainer behind a URL, asked by the narration protocol of docs/protocols.md.

use std::sync::{Arc, atomic::AtomicBool};

use serde_json::{Value, json};
use whyso_core::{Brief, CallLog, Catalogue, Event, Item, Narration, Narrator, Result};

use crate::{
    NarrateFrom,
    budget::Budget,
    caller::outcome_of,
    text_endpoint::{Protocol, TextEndpoint},
};

const PROTOCOL: Protocol = Protocol {
    name: "narration 1",
    declined: "the narrator declined this request",
    silent: "the narrator gave no explanation",
    cure: r#"Answer with JSON such as {"text": "Because you liked jazz"}."#,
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
        let endpoint = TextEndpoint::new(PROTOCOL, name, url, log, budget, cancelled)?;
        Ok(Self { endpoint, catalogue, from: NarrateFrom::Causes })
    }

    pub fn narrating_from(self, from: NarrateFrom) -> Self {
        Self { from, ..self }
    }

    /// Who gets the data.
    pub fn host(&self) -> String {
        self.endpoint.host()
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
