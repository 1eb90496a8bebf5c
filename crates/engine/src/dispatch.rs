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
        concepts, dialogue,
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
    projects, recent,
    record::{lock, reviews, runs, verify},
    report, sample, servers,
    store::Store,
    studies, training,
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
        OpenProject { project } => projects::view(&engine.open(&project)?, jobs)?,
        SavePlan { project, plan, seen } => {
            let store = engine.open(&project)?;
            projects::save_plan(&store, plan, &seen)?;
            projects::view(&store, jobs)?
        },
        ReadPlan { path } => Plan::read(&path)?,
        WritePlan { project, seen, path } => projects::write_plan(&Store::open(&project)?, &seen, &path)?,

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

        Audit { project, plan_file, seen } => {
            engine.show_run(&project, None)?;
            let project = paths::absolute(&project);
            let plan = match plan_file {
                Some(file) => Plan::read(&file)?,
                None => projects::plan_as_seen(&Store::open(&project)?, &seen.unwrap_or_default())?,
            };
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

        Studies { project } => studies::list(&Store::open(&project)?.snapshot()?)?,
        PreviewStudy { project, name, settings, margin } => {
            studies::preview(&Store::open(&project)?.snapshot()?, &name, settings, margin)?
        },
        CreateStudy { project, name, settings } => {
            let store = Store::open(&project)?.durable()?;
            studies::state_of(&store, &studies::create(&store, &name, settings, false)?)?
        },
        Study { project, study, offset, limit } => studies::view(&Store::open(&project)?.snapshot()?, &study, offset, limit)?,
        StudyFindings { project, study } => studies::page(&Store::open(&project)?.snapshot()?, &study)?,
        StudyText { project, study } => studies::page(&Store::open(&project)?.snapshot()?, &study)?.to_text(),
        ChangeStudy { project, study, change } => studies::change(&Store::open(&project)?.durable()?, &study, change)?,
        VisitStudy { project, study, visit } => studies::visit(&project, &study, &visit)?,
        AskModel { project, study, llm, samples, plan_file, seen } => {
            seen.map(|seen| projects::plan_as_seen(&Store::open(&project)?, &seen)).transpose()?;
            jobs.start(None, move |job| studies::ask_model(&project, &study, &llm, samples, plan_file.as_deref(), job))?
        },
        ImportAnswers { project, study, path } => studies::import(&Store::open(&project)?.durable()?, &study, &path)?,
        ExportStudy { project, study, table, format, path } => {
            studies::export_study_to_file(&project, &study, &table, format, &path)?.rows
        },
        KeepLabels { project, study, table } => studies::keep_labels(&project, &study, &table)?,

        Findings { project, check } => engine.findings(&project, &check)?,
        FindingsText { project, check } => engine.findings(&project, &check)?.to_text(),
        Compare { project, check, role, reference, lens } => {
            engine.results(&project, &check)?.1.compare(&role, reference.as_deref(), &lens)?
        },
        Cases { project, query, offset, limit } => {
            let (store, results) = engine.results(&project, &query.check)?;
            reviews::Reviews::read(&store, &results.part.fingerprint)?.mark(results.case_page(&query, offset, limit)?)
        },
        CasePlace { project, query, case } => engine.results(&project, &query.check)?.1.case_place(&query, &case)?,
        Export { project, table, format, path } => export::write(engine.open(&project)?, &table, format, &path)?.rows,

        Prospect { project, plan } => lock::prospect(project.as_deref(), &plan)?,
        Lock { project, plan_file, seen, by, reason } => {
            jobs.start(None, move |job| lock::lock(&project, plan_file.as_deref(), seen, by, reason, job))?
        },
        Gate { project, check } => engine.gate(&project, &check)?,
        Page { project, page } => engine.page(&project, &page)?,
        PageText { project, page } => engine.page(&project, &page)?.to_text(),
        SaveBlock { project, page, section, block, path } => {
            report::figures::write_one(&engine.open(&project)?, &engine.page(&project, &page)?, section, block, &path)?
        },
        CaseReviews { project, check, case, lens } => {
            let (store, results) = engine.results(&project, &check)?;
            reviews::of_case(&store, &results, &case, &lens)?
        },
        AddReview { project, check, case, review } => {
            let (store, results) = engine.results(&project, &check)?;
            reviews::add(&store, &results, &case, review)?
        },
        Runs { project } => runs::list(&Store::open(&project)?)?,
        ShowRun { project, run } => {
            engine.show_run(&project, run)?;
            engine.open(&project)?.run()?.parts.into_iter().map(|part| part.check).collect()
        },
        CompareRuns { project, check, against, figure } => engine.compare_runs(&project, &check, &against, figure)?,
        ExportPaired { project, checks, against, format, path } => {
            engine.export_paired(&project, &checks, &against, format, &path)?
        },
        WriteReport { project, path, figures } => {
            report::write(&engine.open(&project)?.snapshot()?, &path, figures.as_deref())?
        },
        Verify { project, run, fingerprint } => {
            let held = fingerprint.as_deref().map(verify::fingerprint::read).transpose()?;
            jobs.start(None, move |job| verify::verify(Store::open(&project)?.showing(run)?, held.as_deref(), job))?
        },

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

        ConceptWorld { plan } => concepts::view_of_plan(&plan)?,
        TryWorld { world } => concepts::view_of_file(world)?,
        SaveWorld { world, project, path } => concepts::save_world(world, project.as_deref(), &path)?,
        ConceptCase { project, case } => {
            let (store, results) = engine.results(&project, concepts::KIND.name)?;
            concepts::case(&store, &results, &case)?
        },
        ConceptWhatIf { project, case, concept, to } => {
            let (store, results) = engine.results(&project, concepts::KIND.name)?;
            store.position(&results.part, &case)?;
            let key = format!("{} {}", store.folder().display(), results.part.fingerprint);
            engine.0.concepts.get(&key, || concepts::Live::load(&store))?.what_if(&case, &concept, &to)?
        },

        DialogueCase { project, case } => {
            let (store, results) = engine.results(&project, dialogue::KIND.name)?;
            dialogue::case(&store, &results, &case)?
        },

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
    pub(crate) fn results(&self, project: &Path, check: &str) -> Result<(Store, Arc<Results>)> {
        let store = self.open(project)?.snapshot()?;
        let run = store.run()?;
        let part = run.part(check)?;
        let revisions = (judges::revision(project), store.studies_revision()?, store.revoked_handouts()?);
        let key = format!("{} {} {part:?} {revisions:?}", store.folder().display(), run.id);
        let results = self.0.results.get(&key, || Results::load(&store, &run, part))?;
        Ok((store, results))
    }

    /// A check's own page, and then its judges' figures as studies have corrected them.
    fn findings(&self, project: &Path, check: &str) -> Result<crate::api::Page> {
        let (store, results) = self.results(project, check)?;
        let mut page = results.page()?;
        page.sections.extend(studies::correction_sections(&store, &results.part)?);
        Ok(page)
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
        let store = self.open(project)?;
        let run = store.run()?;
        let part = run.part(faithfulness::KIND.name)?;
        let key = format!("{} {} {}", store.folder().display(), run.id, part.fingerprint);
        let live = self.0.live.get(&key, || Live::load(&store, &run))?;
        ask(&live, &faithfulness::recommendation(&store, part, case)?)
    }
}
