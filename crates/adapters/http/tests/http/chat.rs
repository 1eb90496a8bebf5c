//! What the tests of language models share.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};
use whyso_core::{Call, CallLog, LanguageModel, Message, Outcome, Prompt, Result, Role, Seed};
use whyso_http::{LlmApi, LlmClient, LlmSettings};

use crate::mock::{Response, Seen, ok};

#[derive(Default)]
pub struct Log(Mutex<HashMap<String, Call>>);

impl CallLog for Log {
    fn get(&self, key: &str) -> Result<Option<Call>> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn put(&self, call: &Call) -> Result<()> {
        assert!(self.0.lock().unwrap().insert(call.key.clone(), call.clone()).is_none(), "a call was made twice");
        Ok(())
    }
}

impl Log {
    pub fn calls(&self) -> Vec<Call> {
        self.0.lock().unwrap().values().cloned().collect()
    }
}

pub fn settings(url: &str) -> LlmSettings {
    LlmSettings { url: format!("{url}/v1"), model: "asked".into(), api: LlmApi::OpenAi, ..LlmSettings::default() }
}

pub fn client(settings: &LlmSettings, log: &Arc<Log>) -> LlmClient {
    LlmClient::new("local", settings, log.clone(), Arc::default(), Arc::default()).unwrap()
}

pub fn prompt(text: impl ToString) -> Prompt {
    let messages = vec![Message { role: Role::User, content: text.to_string() }];
    Prompt { messages, max_tokens: 20, temperature: None, seed: Seed::new(1), repeat: String::new(), log_probs: false }
}

pub fn prompts(count: usize) -> Vec<Prompt> {
    (0..count).map(prompt).collect()
}

pub fn ask(client: &LlmClient, text: &str) -> Result<Outcome<String>> {
    Ok(client.complete(&[prompt(text)])?.remove(0).completion.map(|completion| completion.text))
}

pub fn asked(seen: &Seen) -> &str {
    seen.json["messages"][0]["content"].as_str().unwrap()
}

pub fn choice(message: Value, finish: &str) -> Value {
    json!({
        "model": "answering",
        "choices": [{ "message": message, "finish_reason": finish }],
        "usage": { "prompt_tokens": 10, "completion_tokens": 5 },
    })
}

pub fn says(text: &str) -> Response {
    ok(choice(json!({ "content": text }), "stop"))
}

pub fn echo(seen: &Seen) -> Response {
    says(asked(seen))
}

pub fn scored(text: &str) -> Outcome<String> {
    Outcome::Scored(text.into())
}
