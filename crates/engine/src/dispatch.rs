//! Hands each request to the code that answers it.

use std::{path::Path, sync::Arc};

use serde_json::Value;
use whyso_core::{Error, Result, Seed, Silent};
use whyso_faithfulness::RecommendationRow;

use crate::{
    Engine,
    api::{FileColumns, JobEnd, Reply, Request},
    audit::{audit, estimate},
    checks::{
        faithfulness::{self, Live},
        recourse::{self, Applicants},
        stability,
    },
    data_sets, export, folders,
    inputs::Inputs,
    judges,
    model_file::export_model,
    paths,
    plan::Plan,
    preflight::preflight,
    projects, recent, sample, servers,
    store::Store,
    training,
    views::Results,
};

/// Each arm's value must have the type that the API declares for its request.
macro_rules! answers {
    ($request:expr; $( $name:ident { $($field:ident),* } => $answer:expr, )*) => {
        match $request { $( Request::$name { $($field),* } => Reply::$name($answer).map_err(Error::internal), )* }
    };
}

pub(crate) fn answer(engine: &Engine, request: Request) -> Result<Value> {
    let jobs = &engine.0.jobs;
    answers! { request;
        Home {} => projects::home(),
        ForgetProject { project } => {
            recent::forget(&project);
            projects::home()
        },
        ListFolder { path } => folders::list(path.as_deref())?,
        Installation {} => crate::installation::probes(),
        FetchRuntime {} => jobs.start(None, |job| crate::installation::fetch_runtime(job))?,
        PlanChoices {} => projects::plan_choices(),

        Demo { folder } => {
            let folder = paths::absolute(&folder.unwrap_or_else(|| paths::home().join("Sample")));
            match jobs.audit_of(&folder) {
                Some(job) => job,
                None => jobs.start(Some(&folder.clone()), move |job| sample::demo(&folder, job))?,
            }
        },
        CreateProject { folder, plan } => projects::view(&projects::create(&folder, plan)?, jobs)?,
        OpenProject { project } => projects::view(&Store::open(&project)?, jobs)?,
        SavePlan { project, plan } => {
            let store = Store::open(&project)?;
            projects::save_plan(&store, plan)?;
            projects::view(&store, jobs)?
        },
        ReadPlan { path } => Plan::read(&path)?,
        WritePlan { project, path } => projects::write_plan(&Store::open(&project)?, &path)?,

        PreviewFile { path, kind, options } => whyso_tables::preview(&path, kind, &options)?,
        FileColumns { path, kind, options } => FileColumns {
            columns: whyso_tables::columns_of(&path, kind, &options)?,
            roles: kind.roles().iter().map(|&role| role.into()).collect(),
        },
        SummariseData { plan } => {
            plan.validate()?;
            Inputs::read(&plan, &Silent)?.summary
        },
        DataSets {} => data_sets::list(),
        GetDataSet { name, folder } => {
            let source = data_sets::named(&name)?;
            jobs.start(None, move |job| data_sets::get(source, folder, job))?
        },
        Preflight { plan, project } => jobs.start(None, move |job| {
            Ok(JobEnd::Preflight { preflight: preflight(&plan, project.as_deref(), job)? })
        })?,
        ExportModel { project, path } => {
            let plan = Store::open(&project)?.draft()?;
            jobs.start(None, move |job| export_model(&plan, Some(&project), &path, job))?
        },
        TrainModel { plan_file, project, path } => {
            let plan = Plan::read(&plan_file)?;
            jobs.start(None, move |job| export_model(&plan, project.as_deref(), &path, job))?
        },

        FindOllama { url } => whyso_http::find_ollama(url.as_deref().unwrap_or(whyso_http::OLLAMA_URL)),
        ListModels { settings } => whyso_http::list_models(&settings)?,
        TestConnection { settings } => whyso_http::test_connection(&settings)?,
        KeySource { settings } => whyso_http::key_source(&settings)?,
        StoreKey { settings, key } => {
            let host = settings.host();
            key.map_or_else(|| whyso_http::forget_key(&host), |key| whyso_http::store_key(&host, &key))?;
            whyso_http::key_source(&settings)?
        },
        Prompts { settings } => servers::prompts(&settings)?,
        SavePrompt { project, name, text } => servers::save_prompt(&project, &name, &text)?,
        EstimateCost { plan } => estimate(&plan)?,
        Calls { project, keys } => {
            let store = Store::open(&project)?;
            keys.iter().filter_map(|key| store.call(key).transpose()).collect::<Result<_>>()?
        },

        Judges { project } => judges::list(&Store::open(&project)?)?,
        Calibrate { labels, read, task, judge, plan_file, project } => jobs.start(None, move |job| {
            judges::calibrate(&labels, &read, task, &judge, plan_file.as_deref(), project.as_deref(), job)
        })?,
        TrainJudge { training } => jobs.start(None, move |job| training::worded(training::train_judge(&training, job)))?,
        ExportPairs { source, path } => jobs.start(None, move |job| training::export_pairs(&source, &path, job))?,
        TuneNarrator { tuning } => jobs.start(None, move |job| training::worded(training::tune_narrator(&tuning, job)))?,

        Audit { project, plan_file } => {
            let project = paths::absolute(&project);
            let plan = plan_file.map_or_else(|| Store::open(&project)?.draft(), |file| Plan::read(&file))?;
            jobs.start(Some(&project.clone()), move |job| audit(&project, &plan, job))?
        },
        AuditShard { folder, plan_file, shard } => {
            let (folder, plan) = (paths::absolute(&folder), Plan::read(&plan_file)?);
            jobs.start(Some(&folder.clone()), move |job| crate::audit::audit_shard(&folder, &plan, Some(shard), job))?
        },
        AuditOnSlurm { project, plan_file, shards, options } => {
            let (project, plan) = (paths::absolute(&project), Plan::read(&plan_file)?);
            jobs.start(Some(&project.clone()), move |job| crate::shards::on_slurm(&project, &plan, shards, &options, job))?
        },
        Merge { project, shards } => {
            let project = paths::absolute(&project);
            jobs.start(Some(&project.clone()), move |job| crate::shards::merge(&project, &shards, job))?
        },
        JobState { id } => jobs.state(&id)?,
        CancelJob { id } => jobs.cancel(&id)?,

        Findings { project, check } => engine.results(&project, &check)?.1.page()?,
        FindingsText { project, check } => engine.results(&project, &check)?.1.page()?.to_text(),
        Compare { project, check, role, reference, lens } => {
            engine.results(&project, &check)?.1.compare(&role, reference.as_deref(), &lens)?
        },
        Cases { project, query, offset, limit } => {
            engine.results(&project, &query.check)?.1.case_page(&query, offset, limit)?
        },
        CasePlace { project, query, case } => engine.results(&project, &query.check)?.1.case_place(&query, &case)?,
        Export { project, table, format, path } => export::export_to_file(&project, &table, format, &path)?.rows,

        FaithfulnessCase { project, case } => {
            let (store, results) = engine.results(&project, faithfulness::KIND.name)?;
            faithfulness::case(&store, &results, &case)?
        },
        Effects { project, case } => engine.live(&project, &case, |live, case| live.effects(case))?,
        WhatIf { project, case, removed, added } => {
            engine.live(&project, &case, |live, case| live.what_if(case, &removed, &added))?
        },
        StrayClick { project, case, added } => engine.live(&project, &case, |live, case| live.stray_click(case, &added))?,
        RankPath { project, case, removed } => engine.live(&project, &case, |live, case| live.rank_path(case, &removed))?,

        RecourseTable { plan } => recourse::table_view(&plan)?,
        RecourseCase { project, case } => {
            let (store, results) = engine.results(&project, recourse::KIND.name)?;
            recourse::case(&store, &results, &case)?
        },
        RecourseWhatIf { project, case, values } => {
            let (store, results) = engine.results(&project, recourse::KIND.name)?;
            recourse::what_if(&store, &results, &*engine.applicants(&store, &results)?, &case, values)?
        },

        StabilityCase { project, case } => {
            let (store, results) = engine.results(&project, stability::KIND.name)?;
            stability::case(&store, &results, &case)?
        },
        StabilityTrial { project, case, narrator, trial } => {
            let (store, results) = engine.results(&project, stability::KIND.name)?;
            stability::trial(&store, &results, &case, &narrator, trial)?
        },
        Rewrite { project, case, narrator, removed, added } => {
            engine.live(&project, &case, |live, case| live.rewrite(case, &narrator, &removed, &added))?
        },
    }
}

impl Engine {
    fn results(&self, project: &Path, check: &str) -> Result<(Store, Arc<Results>)> {
        let store = Store::open(project)?.snapshot()?;
        let run = store.run()?;
        let part = run.part(check)?;
        let key = format!("{} {} {part:?} {}", store.folder().display(), run.id, judges::revision(project));
        let results = self.0.results.get(&key, || Results::load(&store, &run, part))?;
        Ok((store, results))
    }

    /// The table and the classifier that these results came from.
    fn applicants(&self, store: &Store, results: &Results) -> Result<Arc<Applicants>> {
        self.0.applicants.get(&results.part.fingerprint, || {
            let plan =
                results.plan.recourse.as_ref().ok_or_else(|| Error::internal("the plan has no recourse table"))?;
            let applicants = Applicants::read(plan, Seed::new(results.plan.seed), &Silent)?;
            crate::inputs::require_unchanged(&applicants.files, &store.run()?.inputs)?;
            Ok(applicants)
        })
    }

    /// Asks the model of the latest run about one of its cases.
    fn live<T>(
        &self,
        project: &Path,
        case: &str,
        ask: impl FnOnce(&Live, &RecommendationRow) -> Result<T>,
    ) -> Result<T> {
        let store = Store::open(project)?;
        let run = store.run()?;
        let part = run.part(faithfulness::KIND.name)?;
        let key = format!("{} {} {}", store.folder().display(), run.id, part.fingerprint);
        let live = self.0.live.get(&key, || Live::load(&store, &run))?;
        ask(&live, &faithfulness::recommendation(&store, part, case)?)
    }
}
