//! A mock server on loopback, which answers JSON with JSON and remembers what it was asked.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    body::Bytes,
    http::{HeaderMap, Method, StatusCode},
};
use serde_json::Value;

pub struct Server {
    pub url: String,
    /// Each request's body, and its Authorization header.
    asked: Arc<Mutex<Vec<(Value, String)>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    pub fn start(answer: impl Fn(&Value) -> (u16, Value) + Send + Sync + 'static) -> Self {
        let asked = Arc::<Mutex<Vec<_>>>::default();
        let (log, answer) = (asked.clone(), Arc::new(answer));
        let handle = async move |method: Method, headers: HeaderMap, body: Bytes| {
            if method != Method::POST {
                return (StatusCode::NOT_FOUND, String::new());
            }
            let request: Value = serde_json::from_slice(&body).unwrap();
            let key = headers.get("authorization").map_or("", |value| value.to_str().unwrap()).to_owned();
            log.lock().unwrap().push((request.clone(), key));
            let (status, reply) = tokio::task::spawn_blocking(move || answer(&request)).await.unwrap();
            (StatusCode::from_u16(status).unwrap(), reply.to_string())
        };
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, Router::new().fallback(handle)).into_future());
        Self { url, asked, _runtime: runtime }
    }

    pub fn calls(&self) -> usize {
        self.asked.lock().unwrap().len()
    }

    pub fn asked(&self) -> Vec<(Value, String)> {
        self.asked.lock().unwrap().clone()
    }
}
