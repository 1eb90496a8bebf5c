//! The one typed API. The window, `whyso serve` and the command line all make these requests, and each
//! check adds its own. They are internal, and may change in any release.

use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::{
    CasePage, CasePlace, CaseReviews, DataSet, Declarations, Gate, Loaded, NewReview, Prospect, Review, RunView,
    ServerCost, Session, audit, export_shown, lock_plan, merge, observe, on_slurm, preflight, prospect,
    read_fingerprint, reviews, runs, save_block, verify, write_report,
};
use whyso_check_faithfulness::{NarratorTuning, PairSource, export_pairs, tune_narrator};
use whyso_compare::{self as compare, Against, Comparison, Over, PageName, RunComparison, SystemsComparison, Trend};
use whyso_core::{Call, Consent, Error, Probe, Result, Silent};
use whyso_http::{Connection, FoundOllama, KeySource, LlmSettings};
use whyso_judges::Task;
use whyso_models::{ClassifierTrial, DataSummary, Inputs, PromptText, TrialKeys, export_model};
use whyso_project::{Plan, Shard, Store, paths};
use whyso_report::{CaseQuery, Lens, Page};
use whyso_studies::{self as studies, Sitting, StudiesView, StudyChange, StudyPreview, StudyState, StudyView, Visit};
use whyso_study::Settings as StudySettings;
use whyso_tables::{Kind, Preview, ReadOptions};
use whyso_tuning::JudgeTraining;

use crate::{
    CHECKS, data_sets,
    folders::{self, Folder},
    installation,
    jobs::{Job, JobEnd, worded},
    projects::{self, Home, JudgesView, PlanChoices, ProjectView},
    recent, sample,
    state::State,
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileColumns {
    pub columns: Vec<String>,
    /// The keys of `ReadOptions.columns`.
    pub roles: Vec<String>,
}

whyso_audit::requests! {
    engine: State;
    /// The welcome screen.
    Home {} -> Home = projects::home();
    /// Takes a project off the list of recent ones. Its folder is untouched.
    ForgetProject { project: PathBuf } -> Home = {
        recent::forget(&project);
        projects::home()
    };
    /// A folder's contents, for choosing files in a browser. The default is the user's home.
    ListFolder { path: Option<PathBuf> } -> Folder = folders::list(path.as_deref())?;
    /// What this installation has and lacks.
    Installation {} -> Vec<Probe> = installation::probes();
    /// Fetches ONNX Runtime into the user's data folder. Ends with `written`.
    FetchRuntime {} -> Job = engine.jobs.start(None, move |job| installation::fetch_runtime(job).map(JobEnd::wrote))?;
    /// What the plan form offers.
    PlanChoices {} -> PlanChoices = projects::plan_choices();
    /// Builds and runs the sample (by default in the user's data folder). Ends with `audited`.
    Demo { folder: Option<PathBuf> } -> Job = {
        let project = paths::absolute(&folder.unwrap_or_else(|| paths::home().join("Sample")));
        match engine.jobs.audit_of(&project) {
            Some(job) => job,
            None => engine.jobs.start(Some(&project.clone()), move |job| sample::demo(&project, job).map(JobEnd::Audited))?,
        }
    };
    /// Makes a project in a new or empty folder. Relative paths in the plan are relative to it.
    CreateProject { folder: PathBuf, plan: Plan } -> ProjectView =
        projects::view(&projects::create(&folder, plan)?, &engine.jobs)?;
    /// A project's state. Also puts it first among the recent ones.
    OpenProject { project: PathBuf } -> ProjectView = projects::view(&engine.session.open(&project)?, &engine.jobs)?;
    /// Checks a plan, and keeps it as the one to run next. `seen` is the `plan_version` that was edited, and a stale one is refused.
    SavePlan { project: PathBuf, plan: Plan, seen: String } -> ProjectView = {
        let store = engine.session.open(&project)?;
        projects::save_plan(&store, plan, &seen)?;
        projects::view(&store, &engine.jobs)?
    };
    /// Reads a plan file, making its paths absolute.
    ReadPlan { path: PathBuf } -> Plan = Plan::read(&path)?;
    /// Writes the project's plan as a file that `whyso audit` can run.
    WritePlan { project: PathBuf, seen: String, path: PathBuf } -> () =
        projects::write_plan(&Store::open(&project)?, &seen, &path)?;
    /// The first rows of a file as Whyso reads them, with what was detected and rejected.
    PreviewFile { path: PathBuf, kind: Kind, options: ReadOptions } -> Preview =
        whyso_tables::preview(&path, kind, &options)?;
    /// A file's columns and the roles they can be given, for when the preview can't settle them.
    FileColumns { path: PathBuf, kind: Kind, options: ReadOptions } -> FileColumns =
        FileColumns {
        columns: whyso_tables::columns_of(&path, kind, &options)?,
        roles: kind.roles().iter().map(|&role| role.into()).collect(),
    };
    /// Reads a plan's data and model, and says how much of the data the model covers.
    SummariseData { plan: Plan } -> DataSummary = match plan.model_urls().is_empty() {
        true => Loaded::read(&plan, &Silent)?.inputs.summary,
        // Looking at a screen sends no table to a server.
        false => plan.validate().and_then(|()| Inputs::read(&plan, &Silent))?.summary,
    };
    /// Puts a table to a classifier, and says what it is and how its scores stand to the logged ones.
    TryClassifier { keys: TrialKeys } -> ClassifierTrial = whyso_models::try_classifier(keys)?;
    /// What a table and a classifier say of the keys that are empty.
    SuggestKeys { keys: TrialKeys } -> whyso_models::SuggestedKeys =
        whyso_models::suggest_keys(&keys.into(), &Default::default())?;
    /// Keeps the user's consent to run the code that an error asked about.
    AllowCode { consent: Consent } -> () = whyso_models::keep_consent(&consent)?;
    /// The public data sets that can be fetched.
    DataSets {} -> Vec<DataSet> = data_sets::list();
    /// Fetches a data set from its publisher (by default into the user's data folder). Ends with `fetched`.
    GetDataSet { name: String, folder: Option<PathBuf> } -> Job = {
        data_sets::require_known(&name)?;
        engine.jobs.start(None, move |job| data_sets::get(&name, folder, job).map(JobEnd::Fetched))?
    };
    /// Tries the plan's model out. A built-in one is trained first, and kept if a project is given. Ends with `preflight`.
    Preflight { plan: Plan, project: Option<PathBuf> } -> Job =
        engine.jobs.start(None, move |job| Ok(JobEnd::Preflight { preflight: preflight(&plan, project.as_deref(), job)? }))?;
    /// Writes the project's built-in model as ONNX, with its id map beside it. Ends with `written`.
    ExportModel { project: PathBuf, path: PathBuf } -> Job = {
        let plan = Store::open(&project)?.draft()?;
        engine.jobs.start(None, move |job| Ok(JobEnd::Written { files: export_model(&plan, Some(&project), &path, job)? }))?
    };
    /// Trains a plan file's built-in model, notes its held-out recall, and writes it as ONNX. Ends with `written`.
    TrainModel { plan_file: PathBuf, project: Option<PathBuf>, path: PathBuf } -> Job = {
        let plan = Plan::read(&plan_file)?;
        engine.jobs.start(None, move |job| Ok(JobEnd::Written { files: export_model(&plan, project.as_deref(), &path, job)? }))?
    };
    /// The Ollama at `url` (by default, its usual place on this machine), if there is one.
    FindOllama { url: Option<String> } -> Option<FoundOllama> =
        whyso_http::find_ollama(url.as_deref().unwrap_or(whyso_http::OLLAMA_URL));
    /// A server's models. `settings.model` may be empty.
    ListModels { settings: LlmSettings } -> Vec<String> = whyso_http::list_models(&settings)?;
    /// Asks one fixed question, with none of the user's data.
    TestConnection { settings: LlmSettings } -> Connection = whyso_http::test_connection(&settings)?;
    /// Where the server's key would come from. The key itself is never given out.
    KeySource { settings: LlmSettings } -> KeySource = whyso_http::key_source(&settings)?;
    /// Puts the server's key in the system keychain, or with null takes it out.
    StoreKey { settings: LlmSettings, key: Option<String> } -> KeySource = {
        let host = settings.host();
        key.map_or_else(|| whyso_http::forget_key(&host), |key| whyso_http::store_key(&host, &key))?;
        whyso_http::key_source(&settings)?
    };
    /// Each prompt as these settings have it.
    Prompts { settings: LlmSettings } -> Vec<PromptText> = whyso_models::prompts(&settings)?;
    /// Checks a prompt and writes it into the project. The path is for `LlmSettings.prompts`.
    SavePrompt { project: PathBuf, name: String, text: String } -> PathBuf =
        whyso_models::save_prompt(&project, &name, &text)?;
    /// What running a plan would send, and to whom. Empty if it names no server.
    EstimateCost { plan: Plan } -> Vec<ServerCost> = whyso_audit::estimate_cost(&plan)?;
    /// Stored calls, by key.
    Calls { project: PathBuf, keys: Vec<String> } -> Vec<Call> = {
        let store = Store::open(&project)?;
        keys.iter().filter_map(|key| store.call(key).transpose()).collect::<Result<_>>()?
    };
    /// The judges that a project can use, how well each agrees with people, and its tuned narrators.
    Judges { project: PathBuf } -> JudgesView = projects::judges(&Store::open(&project)?)?;
    /// Sets a judge against people's labels. A project keeps the result for its findings. Ends with `calibrated`.
    Calibrate { labels: PathBuf, read: ReadOptions, task: Task, judge: String, plan_file: Option<PathBuf>, project: Option<PathBuf> } -> Job =
        engine.jobs.start(None, move |job| {
        let calibration = whyso_tuning::calibrate(&labels, &read, task, &judge, plan_file.as_deref(), project.as_deref(), job)?;
        Ok(JobEnd::Calibrated { judge: whyso_models::judge_label(&judge), calibration: calibration.into() })
    })?;
    /// Trains a judge on people's labels. Ends with `judge_trained`.
    TrainJudge { training: JudgeTraining } -> Job =
        engine.jobs.start(None, move |job| {
        let (folder, card) = worded(whyso_tuning::train_judge(&training, job))?;
        Ok(JobEnd::JudgeTrained { folder, card: card.into() })
    })?;
    /// Writes a narrator's preference pairs in TRL's format. Ends with `written`.
    ExportPairs { source: PairSource, path: PathBuf } -> Job =
        engine.jobs.start(None, move |job| export_pairs(&source, &path, job).map(JobEnd::wrote))?;
    /// Tunes a narrator by DPO, and has Ollama serve it. Ends with `narrator_tuned`.
    TuneNarrator { tuning: NarratorTuning } -> Job =
        engine.jobs.start(None, move |job| {
        let (folder, tuning) = worded(tune_narrator(&tuning, job))?;
        Ok(JobEnd::NarratorTuned { folder, tuning: tuning.into() })
    })?;
    /// Runs or resumes the project's plan, of the version `seen`, or the given plan file. Ends with `audited`.
    Audit { project: PathBuf, plan_file: Option<PathBuf>, seen: Option<String> } -> Job = {
        engine.session.show_run(&project, None)?;
        let project = paths::absolute(&project);
        let plan = match plan_file {
            Some(file) => Plan::read(&file)?,
            None => projects::plan_as_seen(&Store::open(&project)?, &seen.unwrap_or_default())?,
        };
        engine.jobs.start(Some(&project.clone()), move |job| audit(&project, &plan, job).map(JobEnd::Audited))?
    };
    /// Runs or resumes one shard of a plan, in a folder of its own. Ends with `written`.
    AuditShard { folder: PathBuf, plan_file: PathBuf, shard: Shard } -> Job = {
        let (project, plan) = (paths::absolute(&folder), Plan::read(&plan_file)?);
        engine.jobs.start(Some(&project.clone()), move |job| observe(&project, &plan, Some(shard), job).map(|_| JobEnd::wrote(project)))?
    };
    /// Has Slurm run a plan's missing shards and merge them. `options` go to sbatch. Ends with `audited`.
    AuditOnSlurm { project: PathBuf, plan_file: PathBuf, shards: Option<u32>, options: Vec<String> } -> Job = {
        let (project, plan) = (paths::absolute(&project), Plan::read(&plan_file)?);
        engine.jobs.start(Some(&project.clone()), move |job| on_slurm(&project, &plan, shards, &options, job).map(JobEnd::Audited))?
    };
    /// Joins all shards of an audit, and sums them up. Ends with `audited`.
    Merge { project: PathBuf, shards: Vec<PathBuf> } -> Job = {
        let project = paths::absolute(&project);
        engine.jobs.start(Some(&project.clone()), move |job| merge(&project, &shards, job).map(JobEnd::Audited))?
    };
    /// A job's state. Poll it.
    JobState { id: String } -> Job = engine.jobs.state(&id)?;
    /// Asks a job to stop. Finished cases are kept.
    CancelJob { id: String } -> Job = engine.jobs.cancel(&id)?;
    /// A project's studies, the latest first, and what a new one could ask.
    Studies { project: PathBuf } -> StudiesView = studies::list(&Store::open(&project)?.snapshot()?)?;
    /// Draws a study without keeping it. `margin` is the wanted half-width of a share's interval.
    PreviewStudy { project: PathBuf, name: String, settings: StudySettings, margin: f64 } -> StudyPreview =
        studies::preview(&Store::open(&project)?.snapshot()?, &name, settings, margin)?;
    /// Draws a study from the latest run, and opens it to raters.
    CreateStudy { project: PathBuf, name: String, settings: StudySettings } -> StudyState = {
        let store = Store::open(&project)?.durable()?;
        studies::state_of(&store, &studies::create(&store, &name, settings, false)?)?
    };
    /// A study's progress, with one page of its raters.
    Study { project: PathBuf, study: String, offset: usize, limit: usize } -> StudyView =
        studies::view(&Store::open(&project)?.snapshot()?, &study, offset, limit)?;
    /// A study's findings, laid out.
    StudyFindings { project: PathBuf, study: String } -> Page =
        studies::page(&Store::open(&project)?.snapshot()?, &study)?;
    /// The same, without charts, for a terminal.
    StudyText { project: PathBuf, study: String } -> String =
        studies::page(&Store::open(&project)?.snapshot()?, &study)?.to_text();
    /// Opens or closes a study, or excludes or deletes. Gives notes for the organiser.
    ChangeStudy { project: PathBuf, study: String, change: StudyChange } -> Vec<String> =
        studies::change(&Store::open(&project)?.durable()?, &study, change)?;
    /// A participant's request, from the kiosk.
    VisitStudy { project: PathBuf, study: String, visit: Visit } -> Sitting =
        studies::visit(&project, &study, &visit)?;
    /// Has one of a plan's language models take a study. Ends with `written`.
    AskModel { project: PathBuf, study: String, llm: String, samples: Option<usize>, plan_file: Option<PathBuf>, seen: Option<String> } -> Job = {
        seen.map(|seen| projects::plan_as_seen(&Store::open(&project)?, &seen)).transpose()?;
        engine.jobs.start(None, move |job| {
            studies::ask_model(&project, &study, &llm, samples, plan_file.as_deref(), job)?;
            Ok(JobEnd::Written { files: Vec::new() })
        })?
    };
    /// Adds answers from a file, and gives their number.
    ImportAnswers { project: PathBuf, study: String, path: PathBuf } -> usize =
        studies::import(&Store::open(&project)?.durable()?, &study, &path)?;
    /// Writes one of `StudyView.tables` to a file, and gives the number of rows.
    ExportStudy { project: PathBuf, study: String, table: String, format: whyso_tables::Format, path: PathBuf } -> usize =
        studies::export_study_to_file(&project, &study, &table, format, &path)?.rows;
    /// Writes a study's labels, comparisons or preferences into the project, for a judge or a plan to read.
    KeepLabels { project: PathBuf, study: String, table: String } -> PathBuf =
        studies::keep_labels(&project, &study, &table)?;
    /// Which system has which fault, over all checks of the shown run.
    Opening { project: PathBuf } -> whyso_report::Opening = (*engine.session.opening(&project)?).clone();
    /// The same, for a terminal.
    OpeningText { project: PathBuf } -> String = engine.session.opening(&project)?.to_text();
    /// A check's findings, laid out. An unfinished run gives those of the cases done so far.
    Findings { project: PathBuf, check: String } -> Page = findings(&engine.session, &project, &check)?;
    /// The same, without charts, for a terminal.
    FindingsText { project: PathBuf, check: String } -> String =
        findings(&engine.session, &project, &check)?.to_text();
    /// Paired differences between the subjects in one role ("method" or "narrator") and a reference among them.
    Compare { project: PathBuf, check: String, role: String, reference: Option<String>, lens: Lens } -> Comparison =
        compare::compare_subjects(&engine.session.results(&project, &check)?.1, &role, reference.as_deref(), &lens)?;
    /// One page of a check's cases.
    Cases { project: PathBuf, query: CaseQuery, offset: usize, limit: usize } -> CasePage = {
        let (store, results) = engine.session.results(&project, &query.check)?;
        reviews::Reviews::read(&store, &results.part.fingerprint)?.mark(results.case_page(&query, offset, limit)?)
    };
    /// The cases of any check whose ids hold this text, the closest first.
    FindCases { project: PathBuf, id: String, limit: usize } -> Vec<projects::FoundCase> =
        projects::find_cases(&engine.session.open(&project)?, id.trim(), limit)?;
    /// Where a case stands in a list, for "12 of 200" and its arrows.
    CasePlace { project: PathBuf, query: CaseQuery, case: String } -> CasePlace =
        engine.session.results(&project, &query.check)?.1.case_place(&query, &case)?;
    /// Writes one of `ProjectView.tables` to a file, and gives the number of rows.
    Export { project: PathBuf, table: String, format: whyso_tables::Format, path: PathBuf } -> usize =
        export_shown(engine.session.open(&project)?, &table, format, &path)?.rows;
    /// What locking this plan would record: how it differs from the locked one, and what its sample can show.
    Prospect { project: Option<PathBuf>, plan: Plan } -> Prospect = prospect(project.as_deref(), &plan)?;
    /// Locks the project's plan, as in the `Prospect` of the version `seen`, or the given file. With a reason it amends a locked one. Ends with `locked`.
    Lock { project: PathBuf, plan_file: Option<PathBuf>, seen: Option<String>, by: Option<String>, reason: Option<String> } -> Job =
        engine.jobs.start(None, move |job| lock_plan(&project, plan_file.as_deref(), seen, by, reason, job).map(JobEnd::Locked))?;
    /// A check's verdicts, for a terminal and its exit status.
    Gate { project: PathBuf, check: String } -> Gate = engine.session.gate(&project, &check)?;
    /// Any page of the shown run.
    Page { project: PathBuf, page: PageName } -> Page = compare::page(&engine.session, &project, &page)?;
    /// The same, without charts, for a terminal.
    PageText { project: PathBuf, page: PageName } -> String = compare::page(&engine.session, &project, &page)?.to_text();
    /// Writes one chart of a page as SVG, or one table as CSV.
    SaveBlock { project: PathBuf, page: PageName, section: usize, block: usize, path: PathBuf } -> () =
        save_block(&engine.session.open(&project)?, &compare::page(&engine.session, &project, &page)?, section, block, &path)?;
    /// A case's reviews, and its figures under a lens.
    CaseReviews { project: PathBuf, check: String, case: String, lens: Lens } -> CaseReviews = {
        let (store, results) = engine.session.results(&project, &check)?;
        reviews::of_case(&store, &results, &case, &lens)?
    };
    /// Records a flag, comment, pin or override, or withdraws one.
    AddReview { project: PathBuf, check: String, case: String, review: NewReview } -> Review = {
        let (store, results) = engine.session.results(&project, &check)?;
        reviews::add(&store, &results, &case, review)?
    };
    /// A project's runs, oldest first.
    Runs { project: PathBuf } -> Vec<RunView> = runs::list(&Store::open(&project)?)?;
    /// Has later requests show and export an earlier run, or with null the latest. Gives its checks.
    ShowRun { project: PathBuf, run: Option<u32> } -> Vec<String> = {
        engine.session.show_run(&project, run)?;
        engine.session.open(&project)?.run()?.parts.into_iter().map(|part| part.check).collect()
    };
    /// The shown run against another, with one of its figures case by case.
    CompareRuns { project: PathBuf, check: String, against: Against, figure: usize } -> RunComparison =
        compare::compare_runs(&engine.session, &project, &check, &against, figure)?;
    /// Whether the audited systems got better or worse since another run, over all checks.
    CompareSystems { project: PathBuf, against: Against } -> SystemsComparison =
        compare::compare_systems(&engine.session, &project, &against)?;
    /// The same, for a terminal and its exit status.
    SystemsGate { project: PathBuf, against: Against } -> (String, compare::SystemsGate) = {
        let SystemsComparison { page, gate, .. } = compare::compare_systems(&engine.session, &project, &against)?;
        (page.to_text(), gate)
    };
    /// A metric over the project's runs, or over the time of a log.
    Trend { project: PathBuf, check: String, metric: Option<String>, over: Option<Over> } -> Trend =
        compare::trend(&engine.session, &project, &check, metric.as_deref(), over)?;
    /// Writes both runs' values for every case, and gives the number of rows.
    ExportPaired { project: PathBuf, checks: Vec<String>, against: Against, format: whyso_tables::Format, path: PathBuf } -> usize =
        compare::export_paired(&engine.session, &project, &checks, &against, format, &path)?;
    /// Writes the shown run's report, and into a folder its charts and tables. Gives the number of those.
    WriteReport { project: PathBuf, path: PathBuf, figures: Option<PathBuf> } -> usize =
        write_report(&engine.session.open(&project)?.snapshot()?, studies::chapter, &path, figures.as_deref())?;
    /// Checks a project against its own record, offline. Ends with `verified`.
    Verify { project: PathBuf, run: Option<u32>, fingerprint: Option<String> } -> Job = {
        let held = fingerprint.as_deref().map(read_fingerprint).transpose()?;
        engine.jobs.start(None, move |job| {
            Ok(JobEnd::Verified { probes: verify(Store::open(&project)?.showing(run)?, held.as_deref(), job)? })
        })?
    };
}

/// A check's own page, and then its judges' figures as studies have corrected them.
fn findings(session: &Session, project: &Path, check: &str) -> Result<Page> {
    let (store, results) = session.results(project, check)?;
    let mut page = results.page()?;
    page.sections.extend(studies::correction_sections(&store, &results.part)?);
    Ok(page)
}

/// The text of `ui/src/api/types.ts`.
pub fn typescript() -> String {
    let mut api = Declarations::default();
    api.name::<Error>();
    (REQUESTS.describe)(&mut api);
    for kind in CHECKS.iter().map(|check| check.kind()) {
        (kind.requests.describe)(&mut api);
        let [table, choices] = (kind.types)(&mut api);
        api.extend("Plan", kind.name, &format!("{table} | null"));
        api.extend("PlanChoices", kind.name, &choices);
    }
    api.into_text()
}
