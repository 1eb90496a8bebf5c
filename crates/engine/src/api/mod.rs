//! The one typed API. The window, `whyso serve` and the command line all make these requests, and
//! `ui/src/api/types.ts` is generated from them. They are internal, and may change in any release.

mod cases;
mod concepts;
mod data;
mod dialogue;
mod faithfulness;
mod jobs;
mod judges;
mod pages;
mod projects;
mod record;
mod recourse;
mod servers;
mod stability;
mod studies;
mod typescript;

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use whyso_concepts::WorldFile;
use whyso_core::Call;
use whyso_http::{Connection, FoundOllama, KeySource, LlmSettings};
use whyso_report::Chart;
use whyso_tables::{Kind, Preview, ReadOptions};

pub use self::{
    cases::*, concepts::*, data::*, dialogue::*, faithfulness::*, jobs::*, judges::*, pages::*, projects::*, record::*,
    recourse::*, servers::*, stability::*, studies::*, typescript::typescript,
};
use crate::plan::{ConceptsPlan, Plan, RecoursePlan};

/// Declares each request once: its name, its arguments and its reply.
macro_rules! requests {
    ($( $(#[doc = $doc:literal])* $name:ident { $($field:ident: $type:ty),* $(,)? } -> $reply:ty; )*) => {
        // No `Debug`, since a request may hold a key.
        #[derive(Deserialize)]
        #[serde(tag = "type", content = "args", deny_unknown_fields)]
        pub enum Request {
            $( $(#[doc = $doc])* $name { $($field: $type),* }, )*
        }

        /// Encodes the reply to each request, so that the dispatcher cannot answer in another shape.
        pub(crate) struct Reply;

        #[expect(non_snake_case, reason = "each is named as its request is")]
        impl Reply {
            $( pub fn $name(reply: $reply) -> serde_json::Result<serde_json::Value> { serde_json::to_value(reply) } )*
        }

        fn describe(api: &mut typescript::Declarations) {
            $(
                let args = vec![$( (stringify!($field), api.name::<$type>()) ),*];
                let reply = api.name::<$reply>();
                api.request(stringify!($name), &[$($doc),*], &args, &reply);
            )*
        }
    };
}

requests! {
    /// The welcome screen.
    Home {} -> Home;
    /// Takes a project off the list of recent ones. Its folder is untouched.
    ForgetProject { project: PathBuf } -> Home;
    /// A folder's contents, for choosing files in a browser. The default is the user's home.
    ListFolder { path: Option<PathBuf> } -> Folder;
    /// What this installation has and lacks.
    Installation {} -> Vec<Probe>;
    /// Fetches ONNX Runtime into the user's data folder. Ends with `written`.
    FetchRuntime {} -> Job;
    /// What the plan form offers.
    PlanChoices {} -> PlanChoices;

    /// Builds and runs the sample (by default in the user's data folder). Ends with `audited`.
    Demo { folder: Option<PathBuf> } -> Job;
    /// Makes a project in a new or empty folder. Relative paths in the plan are relative to it.
    CreateProject { folder: PathBuf, plan: Plan } -> ProjectView;
    /// A project's state. Also puts it first among the recent ones.
    OpenProject { project: PathBuf } -> ProjectView;
    /// Checks a plan, and keeps it as the one to run next. `seen` is the `plan_version` that was edited, and a stale one is refused.
    SavePlan { project: PathBuf, plan: Plan, seen: String } -> ProjectView;
    /// Reads a plan file, making its paths absolute.
    ReadPlan { path: PathBuf } -> Plan;
    /// Writes the project's plan as a file that `whyso audit` can run.
    WritePlan { project: PathBuf, seen: String, path: PathBuf } -> ();

    /// The first rows of a file as Whyso reads them, with what was detected and rejected.
    PreviewFile { path: PathBuf, kind: Kind, options: ReadOptions } -> Preview;
    /// A file's columns and the roles they can be given, for when the preview can't settle them.
    FileColumns { path: PathBuf, kind: Kind, options: ReadOptions } -> FileColumns;
    /// Reads a plan's data and model, and says how much of the data the model covers.
    SummariseData { plan: Plan } -> DataSummary;
    /// The public data sets that can be fetched.
    DataSets {} -> Vec<DataSet>;
    /// Fetches a data set from its publisher (by default into the user's data folder). Ends with `fetched`.
    GetDataSet { name: String, folder: Option<PathBuf> } -> Job;
    /// Tries the plan's model out. A built-in one is trained first, and kept if a project is given. Ends with `preflight`.
    Preflight { plan: Plan, project: Option<PathBuf> } -> Job;
    /// Writes the project's built-in model as ONNX, with its id map beside it. Ends with `written`.
    ExportModel { project: PathBuf, path: PathBuf } -> Job;
    /// Trains a plan file's built-in model, notes its held-out recall, and writes it as ONNX. Ends with `written`.
    TrainModel { plan_file: PathBuf, project: Option<PathBuf>, path: PathBuf } -> Job;

    /// The Ollama at `url` (by default, its usual place on this machine), if there is one.
    FindOllama { url: Option<String> } -> Option<FoundOllama>;
    /// A server's models. `settings.model` may be empty.
    ListModels { settings: LlmSettings } -> Vec<String>;
    /// Asks one fixed question, with none of the user's data.
    TestConnection { settings: LlmSettings } -> Connection;
    /// Where the server's key would come from. The key itself is never given out.
    KeySource { settings: LlmSettings } -> KeySource;
    /// Puts the server's key in the system keychain, or with null takes it out.
    StoreKey { settings: LlmSettings, key: Option<String> } -> KeySource;
    /// Each prompt as these settings have it.
    Prompts { settings: LlmSettings } -> Vec<PromptText>;
    /// Checks a prompt and writes it into the project. The path is for `LlmSettings.prompts`.
    SavePrompt { project: PathBuf, name: String, text: String } -> PathBuf;
    /// What running a plan would send, and to whom. Empty if it names no server.
    EstimateCost { plan: Plan } -> Vec<ServerCost>;
    /// Stored calls, by key.
    Calls { project: PathBuf, keys: Vec<String> } -> Vec<Call>;

    /// The judges that a project can use, how well each agrees with people, and its tuned narrators.
    Judges { project: PathBuf } -> JudgesView;
    /// Sets a judge against people's labels. A project keeps the result for its findings. Ends with `calibrated`.
    Calibrate { labels: PathBuf, read: ReadOptions, task: Task, judge: String, plan_file: Option<PathBuf>, project: Option<PathBuf> } -> Job;
    /// Trains a judge on people's labels. Ends with `judge_trained`.
    TrainJudge { training: JudgeTraining } -> Job;
    /// Writes a narrator's preference pairs in TRL's format. Ends with `written`.
    ExportPairs { source: PairSource, path: PathBuf } -> Job;
    /// Tunes a narrator by DPO, and has Ollama serve it. Ends with `narrator_tuned`.
    TuneNarrator { tuning: NarratorTuning } -> Job;

    /// Runs or resumes the project's plan, of the version `seen`, or the given plan file. Ends with `audited`.
    Audit { project: PathBuf, plan_file: Option<PathBuf>, seen: Option<String> } -> Job;
    /// Runs or resumes one shard of a plan, in a folder of its own. Ends with `written`.
    AuditShard { folder: PathBuf, plan_file: PathBuf, shard: crate::Shard } -> Job;
    /// Has Slurm run a plan's missing shards and merge them. `options` go to sbatch. Ends with `audited`.
    AuditOnSlurm { project: PathBuf, plan_file: PathBuf, shards: Option<u32>, options: Vec<String> } -> Job;
    /// Joins all shards of an audit, and sums them up. Ends with `audited`.
    Merge { project: PathBuf, shards: Vec<PathBuf> } -> Job;
    /// A job's state. Poll it.
    JobState { id: String } -> Job;
    /// Asks a job to stop. Finished cases are kept.
    CancelJob { id: String } -> Job;

    /// A project's studies, the latest first, and what a new one could ask.
    Studies { project: PathBuf } -> StudiesView;
    /// Draws a study without keeping it. `margin` is the wanted half-width of a share's interval.
    PreviewStudy { project: PathBuf, name: String, settings: StudySettings, margin: f64 } -> StudyPreview;
    /// Draws a study from the latest run, and opens it to raters.
    CreateStudy { project: PathBuf, name: String, settings: StudySettings } -> StudyState;
    /// A study's progress, with one page of its raters.
    Study { project: PathBuf, study: String, offset: usize, limit: usize } -> StudyView;
    /// A study's findings, laid out.
    StudyFindings { project: PathBuf, study: String } -> Page;
    /// The same, without charts, for a terminal.
    StudyText { project: PathBuf, study: String } -> String;
    /// Opens or closes a study, or excludes or deletes. Gives notes for the organiser.
    ChangeStudy { project: PathBuf, study: String, change: StudyChange } -> Vec<String>;
    /// A participant's request, from the kiosk.
    VisitStudy { project: PathBuf, study: String, visit: Visit } -> Sitting;
    /// Has one of a plan's language models take a study. Ends with `written`.
    AskModel { project: PathBuf, study: String, llm: String, samples: Option<usize>, plan_file: Option<PathBuf>, seen: Option<String> } -> Job;
    /// Adds answers from a file, and gives their number.
    ImportAnswers { project: PathBuf, study: String, path: PathBuf } -> usize;
    /// Writes one of `StudyView.tables` to a file, and gives the number of rows.
    ExportStudy { project: PathBuf, study: String, table: String, format: whyso_tables::Format, path: PathBuf } -> usize;
    /// Writes a study's labels, comparisons or preferences into the project, for a judge or a plan to read.
    KeepLabels { project: PathBuf, study: String, table: String } -> PathBuf;

    /// A check's findings, laid out. An unfinished run gives those of the cases done so far.
    Findings { project: PathBuf, check: String } -> Page;
    /// The same, without charts, for a terminal.
    FindingsText { project: PathBuf, check: String } -> String;
    /// Paired differences between the subjects in one role ("method" or "narrator") and a reference among them.
    Compare { project: PathBuf, check: String, role: String, reference: Option<String>, lens: Lens } -> Comparison;
    /// One page of a check's cases.
    Cases { project: PathBuf, query: CaseQuery, offset: usize, limit: usize } -> CasePage;
    /// Where a case stands in a list, for "12 of 200" and its arrows.
    CasePlace { project: PathBuf, query: CaseQuery, case: String } -> CasePlace;
    /// Writes one of `ProjectView.tables` to a file, and gives the number of rows.
    Export { project: PathBuf, table: String, format: whyso_tables::Format, path: PathBuf } -> usize;

    /// What locking this plan would record: how it differs from the locked one, and what its sample can show.
    Prospect { project: Option<PathBuf>, plan: Plan } -> Prospect;
    /// Locks the project's plan, as in the `Prospect` of the version `seen`, or the given file. With a reason it amends a locked one. Ends with `locked`.
    Lock { project: PathBuf, plan_file: Option<PathBuf>, seen: Option<String>, by: Option<String>, reason: Option<String> } -> Job;
    /// A check's verdicts, for a terminal and its exit status.
    Gate { project: PathBuf, check: String } -> Gate;
    /// Any page of the shown run.
    Page { project: PathBuf, page: PageName } -> Page;
    /// The same, without charts, for a terminal.
    PageText { project: PathBuf, page: PageName } -> String;
    /// Writes one chart of a page as SVG, or one table as CSV.
    SaveBlock { project: PathBuf, page: PageName, section: usize, block: usize, path: PathBuf } -> ();
    /// A case's reviews, and its figures under a lens.
    CaseReviews { project: PathBuf, check: String, case: String, lens: Lens } -> CaseReviews;
    /// Records a flag, comment, pin or override, or withdraws one.
    AddReview { project: PathBuf, check: String, case: String, review: NewReview } -> Review;
    /// A project's runs, oldest first.
    Runs { project: PathBuf } -> Vec<RunView>;
    /// Has later requests show and export an earlier run, or with null the latest. Gives its checks.
    ShowRun { project: PathBuf, run: Option<u32> } -> Vec<String>;
    /// The shown run against another, with one of its figures case by case.
    CompareRuns { project: PathBuf, check: String, against: Against, figure: usize } -> RunComparison;
    /// Writes both runs' values for every case, and gives the number of rows.
    ExportPaired { project: PathBuf, checks: Vec<String>, against: Against, format: whyso_tables::Format, path: PathBuf } -> usize;
    /// Writes the shown run's report, and into a folder its charts and tables. Gives the number of those.
    WriteReport { project: PathBuf, path: PathBuf, figures: Option<PathBuf> } -> usize;
    /// Checks a project against its own record, offline. Ends with `verified`.
    Verify { project: PathBuf, run: Option<u32>, fingerprint: Option<String> } -> Job;

    /// All that is stored of one viewer. It needs neither the data files nor the model.
    FaithfulnessCase { project: PathBuf, case: String } -> FaithfulnessCase;
    /// The effect of each item of the history, in its order. This and the next two need the model.
    Effects { project: PathBuf, case: String } -> Vec<f32>;
    /// The ranking after an edit of the history. It changes nothing that is stored.
    WhatIf { project: PathBuf, case: String, removed: Vec<String>, added: Vec<String> } -> WhatIf;
    /// A random item that the viewer has not seen and that is not among `added`, to add in `WhatIf`.
    StrayClick { project: PathBuf, case: String, added: Vec<String> } -> ItemView;
    /// The recommended item's rank as the given items leave, in order.
    RankPath { project: PathBuf, case: String, removed: Vec<String> } -> Chart;

    /// Every answer of every narrator for one user. Like the next, it needs neither the data files nor the model.
    StabilityCase { project: PathBuf, case: String } -> StabilityCase;
    /// One of those answers beside its original: both histories, and both texts word by word.
    StabilityTrial { project: PathBuf, case: String, narrator: String, trial: whyso_stability::Trial } -> StabilityTrial;
    /// Has a narrator explain the top pick of an edited history. It may call a server.
    Rewrite { project: PathBuf, case: String, narrator: String, removed: Vec<String>, added: Vec<String> } -> Rewritten;

    /// The whole conversation around one turn, with every responder's replies. It needs no input file.
    DialogueCase { project: PathBuf, case: String } -> DialogueCase;

    /// The columns of a table of people. Of the plan, only what says how to read it has to be sound.
    RecourseTable { plan: RecoursePlan } -> TableView;
    /// One person and their recourses. It needs neither the table nor the model.
    RecourseCase { project: PathBuf, case: String } -> RecourseCase;
    /// The decision and the costs if that person's columns had these values. It needs the table and the model.
    RecourseWhatIf { project: PathBuf, case: String, values: BTreeMap<String, String> } -> TriedChange;

    /// The world or the pairs that a plan names. A graph's equations are fitted first.
    ConceptWorld { plan: ConceptsPlan } -> WorldView;
    /// Checks an edited world, and simulates it.
    TryWorld { world: WorldFile } -> WorldView;
    /// Writes it as a file that a plan can name.
    SaveWorld { world: WorldFile, project: Option<PathBuf>, path: PathBuf } -> ();
    /// One test text and the changes that the audit tried. It needs neither the files nor the models.
    ConceptCase { project: PathBuf, case: String } -> ConceptCase;
    /// Sets a concept of that text, and asks the model and each explainer. It may call a server.
    ConceptWhatIf { project: PathBuf, case: String, concept: String, to: String } -> ConceptChange;
}
