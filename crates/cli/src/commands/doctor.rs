//! `whyso doctor`.

use std::{path::PathBuf, process::ExitCode};

use whyso_core::{Error, Result};
use whyso_engine::{
    Engine,
    api::{JobEnd, Preflight, Request, Verdict},
    runtime_probe,
};

use crate::{WRONG_INPUT, terminal::show, watch::watch};

pub async fn doctor(engine: &Engine, plan: Option<PathBuf>, project: Option<PathBuf>) -> Result<ExitCode> {
    let preflight = match plan {
        None => Preflight { probes: vec![runtime_probe()], access: Vec::new(), recall: None },
        Some(path) => {
            match watch(engine, Request::Preflight { plan: engine.ask(Request::ReadPlan { path }).await?, project })
                .await?
            {
                JobEnd::Preflight { preflight } => preflight,
                _ => return Err(Error::internal("a preflight ended as something else")),
            }
        }
    };
    for probe in &preflight.probes {
        let mark = match probe.verdict {
            Verdict::Passed => "ok",
            Verdict::Warning => "warning",
            Verdict::Failed => "FAILED",
            Verdict::Neutral => "skipped",
        };
        show(&format!("{mark:<9}{}: {}", probe.name, probe.detail));
        probe.cure.iter().for_each(|cure| show(&format!("{:<9}{cure}", "")));
    }
    if !preflight.access.is_empty() {
        show("\nWhat this access allows");
    }
    for access in &preflight.access {
        let detail = access.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        show(&format!("{:<9}{}{detail}", if access.allowed { "yes" } else { "no" }, access.name));
    }
    let failed = preflight.probes.iter().any(|probe| probe.verdict == Verdict::Failed);
    Ok(if failed { WRONG_INPUT.into() } else { ExitCode::SUCCESS })
}
