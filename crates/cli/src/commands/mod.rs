//! What each command does, in terms of the engine's requests.

mod data;
mod doctor;
pub mod judges;
mod tables;

use std::process::ExitCode;

use clap::CommandFactory;
use whyso_core::Result;
use whyso_engine::{
    Engine,
    api::{JobEnd, Request, ServerCost},
};

use crate::{
    arguments::{Arguments, Command, Train},
    terminal::{show, tell},
    watch::{interrupt, watch},
};

pub async fn run(command: Command) -> Result<ExitCode> {
    let engine = Engine::new();
    match command {
        Command::Demo { folder } => run_job(&engine, Request::Demo { folder: Some(folder) }).await?,
        Command::Audit { plan: path, dry_run: true, .. } | Command::Audit { plan: path, project: None, .. } => {
            let plan = engine.ask(Request::ReadPlan { path }).await?;
            let costs: Vec<ServerCost> = engine.ask(Request::EstimateCost { plan }).await?;
            costs.iter().for_each(|cost| show(&cost.sentence));
            if costs.is_empty() {
                show("This plan calls no server.");
            }
        }
        Command::Audit { plan: plan_file, project: Some(folder), shard: Some(shard), .. } => {
            watch(&engine, Request::AuditShard { folder, plan_file, shard }).await?;
            tell(&format!("Shard {shard} is done. Once all are, join them with `whyso merge`."));
        }
        Command::Audit { plan: plan_file, project: Some(project), slurm: true, shards, sbatch: options, .. } => {
            run_job(&engine, Request::AuditOnSlurm { project, plan_file, shards, options }).await?
        }
        Command::Merge { project, shards } => run_job(&engine, Request::Merge { project, shards }).await?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "whyso", &mut script);
            show(String::from_utf8_lossy(&script).trim_end());
        }
        Command::Audit { plan, project: Some(project), .. } => {
            run_job(&engine, Request::Audit { project, plan_file: Some(plan) }).await?
        }
        Command::Export { project, table, format, output } => {
            tables::export(&project, &table, format, output.as_deref())?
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

/// Runs a job and shows what came of it.
async fn run_job(engine: &Engine, start: Request) -> Result<()> {
    match watch(engine, start).await? {
        JobEnd::Audited { project, checks } => {
            for state in checks {
                let text: String =
                    engine.ask(Request::FindingsText { project: project.clone(), check: state.check }).await?;
                show(&format!("{text}\n"));
            }
            tell(&format!("Saved in {}. Open it in the window, or see `whyso export --help`.", project.display()));
        }
        JobEnd::Fetched { interactions, items, plan } => {
            [interactions, items].into_iter().chain(plan).for_each(|file| show(&file.to_string_lossy()))
        }
        JobEnd::Written { files } => files.iter().for_each(|file| show(&file.to_string_lossy())),
        _ => {}
    }
    Ok(())
}
