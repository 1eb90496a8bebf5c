//! `whyso doctor`.

use std::{path::PathBuf, process::ExitCode};

use whyso_audit::Preflight;
use whyso_core::{Error, Probe, Result, Verdict};
use whyso_engine::{Engine, JobEnd, Request};

use crate::{WRONG_INPUT, terminal::show, watch::watch};

pub async fn doctor(engine: &Engine, plan: Option<PathBuf>, project: Option<PathBuf>) -> Result<ExitCode> {
    let preflight = match plan {
        None => {
            let mut probes: Vec<Probe> = engine.ask(Request::Installation {}).await?;
            probes.insert(1, pages_probe());
            Preflight { probes, access: Vec::new(), recall: None }
        }
        Some(path) => {
            match watch(engine, Request::Preflight { plan: engine.ask(Request::ReadPlan { path }).await?, project })
                .await?
            {
                JobEnd::Preflight { preflight } => preflight,
                _ => return Err(Error::internal("a preflight ended as something else")),
            }
        }
    };
    show_probes(&preflight.probes);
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

fn pages_probe() -> Probe {
    let (verdict, detail, hint) = match whyso_server::has_pages() {
        true => (Verdict::Passed, "`whyso serve` and studies have their pages.", None),
        false => (
            Verdict::Warning,
            "This build has none, so `whyso serve` and studies won't work. Audits and reports will.",
            Some("Install Node 20.19 or later, and build Whyso again.".into()),
        ),
    };
    Probe { name: "Pages".into(), verdict, detail: detail.into(), hint }
}

pub fn show_probes(probes: &[Probe]) {
    for probe in probes {
        let mark = match probe.verdict {
            Verdict::Passed => "ok",
            Verdict::Warning => "warning",
            Verdict::Failed => "FAILED",
            Verdict::Neutral => "skipped",
        };
        show(&format!("{mark:<9}{}: {}", probe.name, probe.detail));
        probe.hint.iter().for_each(|hint| show(&format!("{:<9}{hint}", "")));
    }
}
