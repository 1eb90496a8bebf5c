//! What each command does, in terms of the engine's requests.

mod arguments;
mod compare;
mod data;
mod doctor;
pub mod judges;
pub mod record;
pub mod study;
mod tables;

pub use self::arguments::Arguments;
use std::process::ExitCode;

use clap::CommandFactory;
use whyso_audit::{Audited, CheckState, DataFiles, Gate, Prospect, ServerCost};
use whyso_core::Result;
use whyso_engine::{Engine, JobEnd, Request};

use self::arguments::{Command, Train};
use crate::{
    terminal::{show, tell},
    watch::{interrupt, watch},
};

pub async fn run(command: Command) -> Result<ExitCode> {
    let engine = Engine::new();
    match command {
        // The sample is faulty on purpose, so its verdicts are no failure.
        Command::Demo { folder } => _ = gated(&engine, Request::Demo { folder: Some(folder) }).await?,
        Command::Audit { plan: path, dry_run: true, project, .. }
        | Command::Audit { plan: path, project: project @ None, .. } => {
            let plan: whyso_project::Plan = engine.ask(Request::ReadPlan { path }).await?;
            if !plan.thresholds.is_empty() && plan.model_urls().is_empty() {
                let prospect: Prospect = engine.ask(Request::Prospect { project, plan: plan.clone() }).await?;
                record::show_sample(&prospect.sample);
            }
            let costs: Vec<ServerCost> = engine.ask(Request::EstimateCost { plan }).await?;
            costs.iter().for_each(|cost| show(&cost.sentence));
            if costs.iter().all(|cost| cost.host.is_empty()) {
                show("This plan calls no server.");
            }
        }
        Command::Audit { plan: plan_file, project: Some(folder), shard: Some(shard), .. } => {
            watch(&engine, Request::AuditShard { folder, plan_file, shard }).await?;
            tell(&format!("Shard {shard} is done. Once all are, join them with `whyso merge`."));
        }
        Command::Audit { plan: plan_file, project: Some(project), slurm: true, shards, sbatch: options, .. } => {
            return gated(&engine, Request::AuditOnSlurm { project, plan_file, shards, options }).await;
        }
        Command::Merge { project, shards } => return gated(&engine, Request::Merge { project, shards }).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "whyso", &mut script);
            show(String::from_utf8_lossy(&script).trim_end());
        }
        Command::Audit { plan, project: Some(project), .. } => {
            return gated(&engine, Request::Audit { project, plan_file: Some(plan), seen: None }).await;
        }
        Command::DraftEdits { prompts, plan, editor, output } => {
            let plan = whyso_project::Plan::parse(&whyso_tables::read_text(&plan)?, &plan.to_string_lossy())?
                .resolved(plan.parent().unwrap_or(&plan));
            let args = serde_json::json!({ "plan": plan, "editor": editor, "prompts": prompts, "path": output });
            let drafted = engine.call(serde_json::json!({ "type": "DraftEdits", "args": args })).await?;
            tell(&format!("Drafted {drafted} edits in {}. Read them before an audit rests on them.", output.display()));
        }
        Command::Lock(arguments) => record::lock(&engine, arguments).await?,
        Command::Review(arguments) => record::review(&engine, arguments).await?,
        Command::Compare(arguments) => return compare::compare(&engine, arguments).await,
        Command::Trend(arguments) => compare::trend(&engine, arguments).await?,
        Command::Findings(shown) => record::findings(&engine, shown).await?,
        Command::Report(arguments) => record::report(&engine, arguments).await?,
        Command::Verify(arguments) => return record::verify(&engine, arguments).await,
        Command::Export { project, table, run, format, output } => {
            tables::export(&project, run, &table, format, output.as_deref())?
        }
        Command::Inspect { file, kind, settings, plan } => {
            tables::inspect(&engine, &file, kind, &settings, plan).await?
        }
        Command::Doctor { plan, project, fetch_runtime } => {
            if fetch_runtime {
                watch(&engine, Request::FetchRuntime {}).await?;
            }
            return doctor::doctor(&engine, plan, project).await;
        }
        Command::Train(Train::Recommender { plan, output, project }) => {
            run_job(&engine, Request::TrainModel { plan_file: plan, project, path: output }).await?;
        }
        Command::Calibrate(arguments) => judges::calibrate(&engine, arguments).await?,
        Command::Train(Train::Judge(arguments)) => judges::train_judge(&engine, arguments).await?,
        Command::Train(Train::Narrator(arguments)) => judges::train_narrator(&engine, arguments).await?,
        Command::Data(command) => data::data(&engine, command).await?,
        Command::Study(command) => study::study(&engine, command).await?,
        Command::Serve { port } => {
            let ready = |url: &str| {
                tell("Open this address in a browser. Whoever has it can use your files, so keep it to yourself.");
                show(url);
            };
            whyso_server::serve(engine, port, ready, interrupt()).await?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs an audit, and shows its findings and verdicts.
async fn gated(engine: &Engine, start: Request) -> Result<ExitCode> {
    let JobEnd::Audited(Audited { project, checks, fingerprint }) = watch(engine, start).await? else {
        return Ok(ExitCode::SUCCESS);
    };
    let mut gates: Vec<Gate> = Vec::new();
    for CheckState { check, .. } in checks {
        let text: String = engine.ask(Request::FindingsText { project: project.clone(), check: check.clone() }).await?;
        show(&format!("{text}\n"));
        gates.push(engine.ask(Request::Gate { project: project.clone(), check }).await?);
    }
    gates.iter().filter(|gate| !gate.text.is_empty()).for_each(|gate| show(&format!("{}\n", gate.text)));
    // Last, since that is what a terminal leaves in view.
    show(&format!("{}\n", engine.ask::<String>(Request::OpeningText { project: project.clone() }).await?));
    fingerprint.iter().for_each(|fingerprint| show(&format!("Fingerprint {fingerprint}")));
    tell(&format!("Saved in {}. Open it in the window, or see `whyso export --help`.", project.display()));
    Ok(record::conclude(&gates))
}

/// Runs a job and shows what came of it.
async fn run_job(engine: &Engine, start: Request) -> Result<()> {
    match watch(engine, start).await? {
        JobEnd::Fetched(DataFiles { interactions, items, plan }) => {
            let items = (items != interactions).then_some(items);
            [interactions].into_iter().chain(items).chain(plan).for_each(|file| show(&file.to_string_lossy()))
        }
        JobEnd::Written { files } => files.iter().for_each(|file| show(&file.to_string_lossy())),
        _ => {}
    }
    Ok(())
}
