//! How near the client comes to the ideal throughput against a loopback mock that takes 200 ms a
//! call. Prints one line of JSON.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use axum::{Json, Router, routing::post};
use serde_json::json;
use whyso_core::{Call, CallLog, LanguageModel, Message, Prompt, Result, Role, Seed};
use whyso_http::{Budget, LlmClient, LlmSettings};

const LATENCY: Duration = Duration::from_millis(200);
const CONCURRENCY: u32 = 32;
const CALLS: usize = 960;
/// As in a run, where each thread asks for one case's items at a time.
const THREADS: usize = 4;
const BATCH: usize = 40;

#[derive(Default)]
struct Memory(Mutex<HashMap<String, Call>>);

impl CallLog for Memory {
    fn get(&self, key: &str) -> Result<Option<Call>> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn put(&self, call: &Call) -> Result<()> {
        self.0.lock().unwrap().insert(call.key.clone(), call.clone());
        Ok(())
    }
}

fn prompt(number: usize) -> Prompt {
    let content = format!("{number}. {}", "1994: Comedy, Drama\n".repeat(40));
    let messages = vec![Message { role: Role::User, content }];
    Prompt { messages, max_tokens: 24, temperature: None, seed: Seed::new(0), repeat: String::new(), log_probs: false }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mock = tokio::runtime::Runtime::new()?;
    let listener = mock.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    let chat = async |_request: String| {
        tokio::time::sleep(LATENCY).await;
        Json(json!({ "choices": [{ "message": { "content": "comedies" }, "finish_reason": "stop" }] }))
    };
    mock.spawn(axum::serve(listener, Router::new().route("/v1/chat/completions", post(chat))).into_future());

    let settings = LlmSettings { url, model: "mock".into(), concurrency: CONCURRENCY, ..LlmSettings::default() };
    let budget = Arc::new(Budget::default());
    let client = LlmClient::new("mock", &settings, Arc::new(Memory::default()), budget.clone(), Arc::default())?;
    let prompts: Vec<Prompt> = (0..CALLS).map(prompt).collect();
    let start = Instant::now();
    thread::scope(|scope| {
        for share in prompts.chunks(CALLS / THREADS) {
            scope.spawn(|| share.chunks(BATCH).for_each(|batch| drop(client.complete(batch).unwrap())));
        }
    });
    let seconds = start.elapsed().as_secs_f64();
    let calls = budget.spent().calls;
    let ideal = f64::from(CONCURRENCY) / LATENCY.as_secs_f64();
    println!("{}", json!({ "calls": calls, "seconds": seconds, "ideal_per_second": ideal }));
    Ok(())
}
