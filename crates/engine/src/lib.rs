//! The list of checks, and the one typed API that the window, the server and the command line all call.

mod data_sets;
mod folders;
mod installation;
mod jobs;
mod logging;
mod projects;
mod recent;
mod requests;
mod sample;
mod state;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use whyso_audit::{Check, checks, register};
use whyso_core::{Error, Result};

pub use self::{
    jobs::{Job, JobEnd},
    logging::start_log,
    requests::{Request, typescript},
};
use self::{requests::REQUESTS, state::State};

/// In the order in which they run.
pub const CHECKS: &[&dyn Check] = &[
    &whyso_check_faithfulness::FaithfulnessCheck,
    &whyso_check_stability::StabilityCheck,
    &whyso_check_recourse::RecourseCheck,
    &whyso_check_concepts::ConceptsCheck,
    &whyso_check_dialogue::DialogueCheck,
    &whyso_check_reasons::ReasonsCheck,
];

/// Call this first in `main`, before any thread exists: it turns ONNX Runtime's telemetry off, and
/// makes the checks known.
pub fn start_process() {
    whyso_onnx::disable_telemetry();
    register(CHECKS);
}

#[derive(Clone)]
pub struct Engine(Arc<State>);

impl Default for Engine {
    fn default() -> Self {
        register(CHECKS);
        Self(Arc::default())
    }
}

impl Engine {
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers a request that arrived as JSON, its own or a check's.
    pub async fn call(&self, request: Value) -> Result<Value> {
        let name = request["type"].as_str().unwrap_or_default();
        match checks().map(|check| &check.kind().requests).find(|own| own.names.contains(&name)) {
            Some(own) => self.answer(|state| (own.answer)(&state.session, request)).await,
            None => self.answer(|state| (REQUESTS.answer)(state, request)).await,
        }
    }

    /// Answers a request, with the reply that is declared for it.
    pub async fn ask<Reply: DeserializeOwned>(&self, request: Request) -> Result<Reply> {
        serde_json::from_value(self.answer(|state| request.answer(state)).await?).map_err(Error::internal)
    }

    async fn answer(&self, answer: impl FnOnce(&State) -> Result<Value> + Send + 'static) -> Result<Value> {
        let state = self.0.clone();
        tokio::task::spawn_blocking(move || answer(&state)).await.map_err(Error::internal)?
    }

    /// Cancels every job, and waits until each has saved what it finished.
    pub async fn shut_down(&self) {
        self.0.jobs.shut_down().await;
    }
}
