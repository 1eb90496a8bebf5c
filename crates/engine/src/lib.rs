//! Plans, projects, the runner, and the one typed API that the window, the server and the command
//! line all call. Internal to Whyso.

pub mod api;
mod audit;
mod checks;
mod data_sets;
mod dispatch;
mod export;
mod folders;
mod guard;
mod inputs;
mod installation;
mod jobs;
mod judges;
mod logs;
mod model_file;
mod paths;
mod plan;
mod preflight;
mod projects;
mod recent;
mod record;
mod report;
mod runner;
mod sample;
mod servers;
mod shards;
mod slot;
mod store;
mod studies;
mod text_models;
mod training;
mod views;
pub mod words;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use whyso_core::{Error, ErrorCode, Result};
pub use whyso_tables::{Format, Kind, ReadOptions, Report, inspect, read_text};

use crate::{api::Request, checks::faithfulness::Live, jobs::Jobs, slot::Slot, views::Results};
pub use crate::{
    export::{Exported, export, export_to_file},
    judges::calibration_findings,
    plan::Plan,
    shards::{MOST_SHARDS, Shard},
    studies::{Reception, export_study, export_study_to_file},
};

/// Call this first in `main`, before any thread exists: it turns ONNX Runtime's telemetry off.
pub fn start_process() {
    whyso_onnx::disable_telemetry();
}

#[derive(Clone, Default)]
pub struct Engine(Arc<State>);

#[derive(Default)]
struct State {
    jobs: Jobs,
    /// The results and the model last looked at, since the next request is nearly always for them.
    results: Slot<Results>,
    live: Slot<Live>,
    /// The run last compared with, and the projects in which an earlier run is being shown.
    against: Slot<Results>,
    shown: std::sync::Mutex<std::collections::HashMap<std::path::PathBuf, u32>>,
    applicants: Slot<checks::recourse::Applicants>,
    concepts: Slot<checks::concepts::Live>,
}

impl Engine {
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers a request that arrived as JSON.
    pub async fn call(&self, request: Value) -> Result<Value> {
        self.ask(serde_json::from_value(request).map_err(|cause| {
            Error::new(
                ErrorCode::Usage,
                format!("The request is not valid: {cause}."),
                "Correct that value and try again.",
            )
        })?)
        .await
    }

    /// Answers a request, with the reply that [`api`] declares for it.
    pub async fn ask<Reply: DeserializeOwned>(&self, request: Request) -> Result<Reply> {
        let engine = self.clone();
        let reply = tokio::task::spawn_blocking(move || dispatch::answer(&engine, request)).await;
        serde_json::from_value(reply.map_err(Error::internal)??).map_err(Error::internal)
    }

    /// Cancels every job, and waits until each has saved what it finished.
    pub async fn shut_down(&self) {
        self.0.jobs.shut_down().await;
    }
}
