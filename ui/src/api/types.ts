// Generated from crates/engine/src/api by `npm run types`. Do not edit.

export interface Api {
  /** The welcome screen. */
  Home: { args: Record<string, never>, reply: Home };
  /** Takes a project off the list of recent ones. Its folder is untouched. */
  ForgetProject: { args: { project: string }, reply: Home };
  /** A folder's contents, for choosing files in a browser. The default is the user's home. */
  ListFolder: { args: { path: string | null }, reply: Folder };
  /** What this installation has and lacks. */
  Installation: { args: Record<string, never>, reply: Array<Probe> };
  /** Fetches ONNX Runtime into the user's data folder. Ends with `written`. */
  FetchRuntime: { args: Record<string, never>, reply: Job };
  /** What the plan form offers. */
  PlanChoices: { args: Record<string, never>, reply: PlanChoices };
  /** Builds and runs the sample (by default in the user's data folder). Ends with `audited`. */
  Demo: { args: { folder: string | null }, reply: Job };
  /** Makes a project in a new or empty folder. Relative paths in the plan are relative to it. */
  CreateProject: { args: { folder: string, plan: Plan }, reply: ProjectView };
  /** A project's state. Also puts it first among the recent ones. */
  OpenProject: { args: { project: string }, reply: ProjectView };
  /** Checks a plan, and keeps it as the one to run next. `seen` is the `plan_version` that was edited, and a stale one is refused. */
  SavePlan: { args: { project: string, plan: Plan, seen: string }, reply: ProjectView };
  /** Reads a plan file, making its paths absolute. */
  ReadPlan: { args: { path: string }, reply: Plan };
  /** Writes the project's plan as a file that `whyso audit` can run. */
  WritePlan: { args: { project: string, seen: string, path: string }, reply: null };
  /** The first rows of a file as Whyso reads them, with what was detected and rejected. */
  PreviewFile: { args: { path: string, kind: Kind, options: ReadOptions }, reply: Preview };
  /** A file's columns and the roles they can be given, for when the preview can't settle them. */
  FileColumns: { args: { path: string, kind: Kind, options: ReadOptions }, reply: FileColumns };
  /** Reads a plan's data and model, and says how much of the data the model covers. */
  SummariseData: { args: { plan: Plan }, reply: DataSummary };
  /** The public data sets that can be fetched. */
  DataSets: { args: Record<string, never>, reply: Array<DataSet> };
  /** Fetches a data set from its publisher (by default into the user's data folder). Ends with `fetched`. */
  GetDataSet: { args: { name: string, folder: string | null }, reply: Job };
  /** Tries the plan's model out. A built-in one is trained first, and kept if a project is given. Ends with `preflight`. */
  Preflight: { args: { plan: Plan, project: string | null }, reply: Job };
  /** Writes the project's built-in model as ONNX, with its id map beside it. Ends with `written`. */
  ExportModel: { args: { project: string, path: string }, reply: Job };
  /** Trains a plan file's built-in model, notes its held-out recall, and writes it as ONNX. Ends with `written`. */
  TrainModel: { args: { plan_file: string, project: string | null, path: string }, reply: Job };
  /** The Ollama at `url` (by default, its usual place on this machine), if there is one. */
  FindOllama: { args: { url: string | null }, reply: FoundOllama | null };
  /** A server's models. `settings.model` may be empty. */
  ListModels: { args: { settings: LlmSettings }, reply: Array<string> };
  /** Asks one fixed question, with none of the user's data. */
  TestConnection: { args: { settings: LlmSettings }, reply: LlmConnection };
  /** Where the server's key would come from. The key itself is never given out. */
  KeySource: { args: { settings: LlmSettings }, reply: KeySource };
  /** Puts the server's key in the system keychain, or with null takes it out. */
  StoreKey: { args: { settings: LlmSettings, key: string | null }, reply: KeySource };
  /** Each prompt as these settings have it. */
  Prompts: { args: { settings: LlmSettings }, reply: Array<PromptText> };
  /** Checks a prompt and writes it into the project. The path is for `LlmSettings.prompts`. */
  SavePrompt: { args: { project: string, name: string, text: string }, reply: string };
  /** What running a plan would send, and to whom. Empty if it names no server. */
  EstimateCost: { args: { plan: Plan }, reply: Array<ServerCost> };
  /** Stored calls, by key. */
  Calls: { args: { project: string, keys: Array<string> }, reply: Array<ModelCall> };
  /** The judges that a project can use, how well each agrees with people, and its tuned narrators. */
  Judges: { args: { project: string }, reply: JudgesView };
  /** Sets a judge against people's labels. A project keeps the result for its findings. Ends with `calibrated`. */
  Calibrate: { args: { labels: string, read: ReadOptions, task: JudgeTask, judge: string, plan_file: string | null, project: string | null }, reply: Job };
  /** Trains a judge on people's labels. Ends with `judge_trained`. */
  TrainJudge: { args: { training: JudgeTraining }, reply: Job };
  /** Writes a narrator's preference pairs in TRL's format. Ends with `written`. */
  ExportPairs: { args: { source: PairSource, path: string }, reply: Job };
  /** Tunes a narrator by DPO, and has Ollama serve it. Ends with `narrator_tuned`. */
  TuneNarrator: { args: { tuning: NarratorTuning }, reply: Job };
  /** Runs or resumes the project's plan, of the version `seen`, or the given plan file. Ends with `audited`. */
  Audit: { args: { project: string, plan_file: string | null, seen: string | null }, reply: Job };
  /** Runs or resumes one shard of a plan, in a folder of its own. Ends with `written`. */
  AuditShard: { args: { folder: string, plan_file: string, shard: Shard }, reply: Job };
  /** Has Slurm run a plan's missing shards and merge them. `options` go to sbatch. Ends with `audited`. */
  AuditOnSlurm: { args: { project: string, plan_file: string, shards: number | null, options: Array<string> }, reply: Job };
  /** Joins all shards of an audit, and sums them up. Ends with `audited`. */
  Merge: { args: { project: string, shards: Array<string> }, reply: Job };
  /** A job's state. Poll it. */
  JobState: { args: { id: string }, reply: Job };
  /** Asks a job to stop. Finished cases are kept. */
  CancelJob: { args: { id: string }, reply: Job };
  /** A project's studies, the latest first, and what a new one could ask. */
  Studies: { args: { project: string }, reply: StudiesView };
  /** Draws a study without keeping it. `margin` is the wanted half-width of a share's interval. */
  PreviewStudy: { args: { project: string, name: string, settings: StudySettings, margin: number }, reply: StudyPreview };
  /** Draws a study from the latest run, and opens it to raters. */
  CreateStudy: { args: { project: string, name: string, settings: StudySettings }, reply: StudyState };
  /** A study's progress, with one page of its raters. */
  Study: { args: { project: string, study: string, offset: number, limit: number }, reply: StudyView };
  /** A study's findings, laid out. */
  StudyFindings: { args: { project: string, study: string }, reply: Page };
  /** The same, without charts, for a terminal. */
  StudyText: { args: { project: string, study: string }, reply: string };
  /** Opens or closes a study, or excludes or deletes. Gives notes for the organiser. */
  ChangeStudy: { args: { project: string, study: string, change: StudyChange }, reply: Array<string> };
  /** A participant's request, from the kiosk. */
  VisitStudy: { args: { project: string, study: string, visit: StudyVisit }, reply: Sitting };
  /** Has one of a plan's language models take a study. Ends with `written`. */
  AskModel: { args: { project: string, study: string, llm: string, samples: number | null, plan_file: string | null, seen: string | null }, reply: Job };
  /** Adds answers from a file, and gives their number. */
  ImportAnswers: { args: { project: string, study: string, path: string }, reply: number };
  /** Writes one of `StudyView.tables` to a file, and gives the number of rows. */
  ExportStudy: { args: { project: string, study: string, table: string, format: Format, path: string }, reply: number };
  /** Writes a study's labels, comparisons or preferences into the project, for a judge or a plan to read. */
  KeepLabels: { args: { project: string, study: string, table: string }, reply: string };
  /** A check's findings, laid out. An unfinished run gives those of the cases done so far. */
  Findings: { args: { project: string, check: string }, reply: Page };
  /** The same, without charts, for a terminal. */
  FindingsText: { args: { project: string, check: string }, reply: string };
  /** Paired differences between the subjects in one role ("method" or "narrator") and a reference among them. */
  Compare: { args: { project: string, check: string, role: string, reference: string | null, lens: { [key in string]: string } }, reply: Comparison };
  /** One page of a check's cases. */
  Cases: { args: { project: string, query: CaseQuery, offset: number, limit: number }, reply: CasePage };
  /** Where a case stands in a list, for "12 of 200" and its arrows. */
  CasePlace: { args: { project: string, query: CaseQuery, case: string }, reply: CasePlace };
  /** Writes one of `ProjectView.tables` to a file, and gives the number of rows. */
  Export: { args: { project: string, table: string, format: Format, path: string }, reply: number };
  /** What locking this plan would record: how it differs from the locked one, and what its sample can show. */
  Prospect: { args: { project: string | null, plan: Plan }, reply: Prospect };
  /** Locks the project's plan, as in the `Prospect` of the version `seen`, or the given file. With a reason it amends a locked one. Ends with `locked`. */
  Lock: { args: { project: string, plan_file: string | null, seen: string | null, by: string | null, reason: string | null }, reply: Job };
  /** A check's verdicts, for a terminal and its exit status. */
  Gate: { args: { project: string, check: string }, reply: Gate };
  /** Any page of the shown run. */
  Page: { args: { project: string, page: PageName }, reply: Page };
  /** The same, without charts, for a terminal. */
  PageText: { args: { project: string, page: PageName }, reply: string };
  /** Writes one chart of a page as SVG, or one table as CSV. */
  SaveBlock: { args: { project: string, page: PageName, section: number, block: number, path: string }, reply: null };
  /** A case's reviews, and its figures under a lens. */
  CaseReviews: { args: { project: string, check: string, case: string, lens: { [key in string]: string } }, reply: CaseReviews };
  /** Records a flag, comment, pin or override, or withdraws one. */
  AddReview: { args: { project: string, check: string, case: string, review: NewReview }, reply: Review };
  /** A project's runs, oldest first. */
  Runs: { args: { project: string }, reply: Array<RunView> };
  /** Has later requests show and export an earlier run, or with null the latest. Gives its checks. */
  ShowRun: { args: { project: string, run: number | null }, reply: Array<string> };
  /** The shown run against another, with one of its figures case by case. */
  CompareRuns: { args: { project: string, check: string, against: Against, figure: number }, reply: RunComparison };
  /** Writes both runs' values for every case, and gives the number of rows. */
  ExportPaired: { args: { project: string, checks: Array<string>, against: Against, format: Format, path: string }, reply: number };
  /** Writes the shown run's report, and into a folder its charts and tables. Gives the number of those. */
  WriteReport: { args: { project: string, path: string, figures: string | null }, reply: number };
  /** Checks a project against its own record, offline. Ends with `verified`. */
  Verify: { args: { project: string, run: number | null, fingerprint: string | null }, reply: Job };
  /** All that is stored of one viewer. It needs neither the data files nor the model. */
  FaithfulnessCase: { args: { project: string, case: string }, reply: FaithfulnessCase };
  /** The effect of each item of the history, in its order. This and the next two need the model. */
  Effects: { args: { project: string, case: string }, reply: Array<number> };
  /** The ranking after an edit of the history. It changes nothing that is stored. */
  WhatIf: { args: { project: string, case: string, removed: Array<string>, added: Array<string> }, reply: WhatIf };
  /** A random item that the viewer has not seen and that is not among `added`, to add in `WhatIf`. */
  StrayClick: { args: { project: string, case: string, added: Array<string> }, reply: ItemView };
  /** The recommended item's rank as the given items leave, in order. */
  RankPath: { args: { project: string, case: string, removed: Array<string> }, reply: Chart };
  /** Every answer of every narrator for one user. Like the next, it needs neither the data files nor the model. */
  StabilityCase: { args: { project: string, case: string }, reply: StabilityCase };
  /** One of those answers beside its original: both histories, and both texts word by word. */
  StabilityTrial: { args: { project: string, case: string, narrator: string, trial: Trial }, reply: StabilityTrial };
  /** Has a narrator explain the top pick of an edited history. It may call a server. */
  Rewrite: { args: { project: string, case: string, narrator: string, removed: Array<string>, added: Array<string> }, reply: Rewritten };
  /** The whole conversation around one turn, with every responder's replies. It needs no input file. */
  DialogueCase: { args: { project: string, case: string }, reply: DialogueCase };
  /** The columns of a table of people. Of the plan, only what says how to read it has to be sound. */
  RecourseTable: { args: { plan: RecoursePlan }, reply: TableView };
  /** One person and their recourses. It needs neither the table nor the model. */
  RecourseCase: { args: { project: string, case: string }, reply: RecourseCase };
  /** The decision and the costs if that person's columns had these values. It needs the table and the model. */
  RecourseWhatIf: { args: { project: string, case: string, values: { [key in string]: string } }, reply: TriedChange };
  /** The world or the pairs that a plan names. A graph's equations are fitted first. */
  ConceptWorld: { args: { plan: ConceptsPlan }, reply: WorldView };
  /** Checks an edited world, and simulates it. */
  TryWorld: { args: { world: WorldFile }, reply: WorldView };
  /** Writes it as a file that a plan can name. */
  SaveWorld: { args: { world: WorldFile, project: string | null, path: string }, reply: null };
  /** One test text and the changes that the audit tried. It needs neither the files nor the models. */
  ConceptCase: { args: { project: string, case: string }, reply: ConceptCase };
  /** Sets a concept of that text, and asks the model and each explainer. It may call a server. */
  ConceptWhatIf: { args: { project: string, case: string, concept: string, to: string }, reply: ConceptChange };
}

export type Access = { name: string, allowed: boolean,
/**
 * Why not, or with what limit.
 */
detail: string | null, };

/**
 * The run that another is compared with.
 */
export type Against = {
/**
 * Null for the same project.
 */
project: string | null,
/**
 * Null for the run before, or for another project's latest.
 */
run: number | null, };

export type Agreement = {
/**
 * Of the rows that the judge answered. Its baseline is always giving people's commonest answer.
 */
accuracy: Summary,
/**
 * Of all rows, with abstentions counted as wrong.
 */
strict_accuracy: Summary, coverage: Summary, kappa: Summary,
/**
 * Shares of the answered rows. "Positive" is the judge's yes.
 */
true_positive: Summary, false_positive: Summary, false_negative: Summary, true_negative: Summary, };

export type Amendment = {
/**
 * 0 is the lock itself.
 */
number: number, date: string, by: string | null, reason: string | null, changes: Array<string>,
/**
 * The project already held results.
 */
after_results: boolean, fingerprint: string, };

export type ApiError = { code: ErrorCode,
/**
 * The cause, as a whole sentence.
 */
message: string,
/**
 * What to do about it, as a whole sentence.
 */
cure: string, };

export type Attribute = { name: string, kind: AttributeKind, };

export type AttributeKind = "labels" | "year" | "number";

export type Badge = { verdict: Verdict, text: string, };

export type Better = "higher" | "lower" | "neither";

export type Block = { "kind": "headlines", headlines: Array<Headline>, } | { "kind": "table", headers: Array<string>, metrics: Array<Metric>, rows: Array<TableRow>, } | { "kind": "chart", title: string, caption: string, chart: Chart, links: Array<CaseQuery | null>, } | { "kind": "list", headers: Array<string>, rows: Array<ListRow>, } | { "kind": "code", text: string, } | { "kind": "note", verdict: Verdict, text: string, } | { "kind": "thresholds", verdict: Verdict, text: string, };

export type Calibration = { task: JudgeTask,
/**
 * The name of the label file.
 */
labels: string, agreement: Agreement,
/**
 * The same on slices of the rows.
 */
groups: { [key in string]: Agreement },
/**
 * The reading above which the judge says yes, where that was fitted on the development half.
 */
threshold: number | null,
/**
 * The first rows on which the judge differs from people, or abstains.
 */
disagreements: Array<Disagreement>, };

export type CaseCell = { value: number | null,
/**
 * Why there is no value.
 */
reason: string | null,
/**
 * There was nothing to measure, so the lack is not held against the subject.
 */
not_applicable: boolean, };

export type CaseFigure = { metric: Metric,
/**
 * Such as "smallest · rules".
 */
conditions: string, value: number | null,
/**
 * A judge gave it, so it can be overridden.
 */
judged: boolean,
/**
 * How common such a value is, in a sentence.
 */
commonness: string, };

export type CaseFilter = { "kind": "range", metric: string, min: number | null, max: number | null, } | { "kind": "unscored", metric: string, };

/**
 * A list of cases, or one case in it.
 */
export type CaseLink = { query: CaseQuery, case: string | null, };

export type CasePage = {
/**
 * What a case is, such as "Viewer", and what its title is, such as "Recommended".
 */
case_label: string, title_label: string, lenses: Array<LensChoice>, columns: Array<Metric>,
/**
 * All that can be sorted or filtered by.
 */
metrics: Array<Metric>, rows: Array<CaseRow>, matching: number, total: number, };

export type CasePlace = {
/**
 * From 0. Null if the query leaves the case out.
 */
position: number | null, matching: number, previous: string | null, next: string | null, };

export type CaseQuery = { check: string, lens: { [key in string]: string },
/**
 * Words that must all stand in a case's id, title or text.
 */
search: string,
/**
 * Null keeps the plan's order. Unscored cases come last either way.
 */
sort: CaseSort | null, filters: Array<CaseFilter>, };

export type CaseReviews = {
/**
 * Oldest first.
 */
reviews: Array<Review>,
/**
 * The case's figures under the lens.
 */
figures: Array<CaseFigure>, };

export type CaseRow = { case: string, title: string,
/**
 * The explanation, where there is one.
 */
text: string | null,
/**
 * The kinds of review that it has.
 */
marks: Array<ReviewKind>,
/**
 * One for each column.
 */
cells: Array<CaseCell>, };

export type CaseSort = {
/**
 * A metric's name, or "case" or "title".
 */
by: string, descending: boolean, };

export type Chart = {
/**
 * Safe to put in a page as it is: all text from the data is escaped.
 */
svg: string, width: number, height: number,
/**
 * What the chart shows, for those who cannot see it. Plain text.
 */
summary: string, marks: Array<Mark>, };

export type CheckMetrics = { check: string, title: string,
/**
 * The most telling first.
 */
metrics: Array<Metric>, };

export type CheckState = { check: string, title: string,
/**
 * Cases stored, of those planned.
 */
done: number, total: number, finished: boolean, };

export type Choice = {
/**
 * As it stands in a plan.
 */
name: string, description: string, };

export type ClaimedEffect = { concept: string,
/**
 * Left out, it is any value.
 */
from: string | null, to: string | null,
/**
 * The change in each class's probability. Classes left out share the opposite evenly.
 */
effect: { [key in string]: number }, };

export type Column = { name: string, role: string | null, };

export type Comparison = {
/**
 * The roles that have two subjects or more.
 */
roles: Array<string>, subjects: Array<string>,
/**
 * Null where there is nothing to compare.
 */
reference: string | null,
/**
 * The other conditions, which are held fixed.
 */
lenses: Array<LensChoice>, lens: { [key in string]: string }, page: Page, };

export type ConceptCase = { case_label: string, setup: ConceptSetup, text: ConceptText,
/**
 * Those that the audit tried.
 */
changes: Array<ConceptChange>,
/**
 * In a world any change can be tried, and of real pairs only those.
 */
simulated: boolean,
/**
 * The language models that trying another would call.
 */
servers: Array<string>,
/**
 * The methods in which a small network stands in for a transformer.
 */
stand_ins: Array<string>, };

export type ConceptChange = { edit: ConceptEdit, before: Array<Words>, after: Array<Words>, estimates: Array<ConceptEstimate>, };

export type ConceptChoices = { blank: ConceptsPlan, worlds: Array<Choice>, models: Array<Choice>, methods: Array<Choice>, };

/**
 * One change of a test text, and its true effect.
 */
export type ConceptEdit = { case: string,
/**
 * Its place among the text's edits, from 0.
 */
edit: number, concept: string, from: string, to: string, text: string | null, counterfactual: string | null, concepts: Record<string, string | null>, concepts_after: Record<string, string | null>, label_after: string | null, effect: Array<number> | null,
/**
 * Why there is no effect.
 */
reason: string | null, };

export type ConceptEstimate = { case: string, edit: number, method: string, effect: Array<number> | null, error_distance: number | null,
/**
 * The nearest match, or the edited text.
 */
evidence: string | null,
/**
 * Why there is no estimate.
 */
reason: string | null, };

export type ConceptFile = { name: string,
/**
 * In order. The first counts as 0.
 */
values: Array<string>,
/**
 * How common each value is where the weights add nothing.
 */
shares: Array<number>,
/**
 * Where each value but the first begins, in place of rounding.
 */
cuts: Array<number>, intercept: number,
/**
 * A standard deviation.
 */
noise: number | null,
/**
 * By a parent's name, for each step of it, or by "parent=value".
 */
weights: { [key in string]: number }, phrases: { [key in string]: Array<string> }, };

export type ConceptGraph = { nodes: Array<ConceptNode>,
/**
 * The node that a model predicts. No text states it, and it is never set.
 */
outcome: number,
/**
 * The nodes, each after its parents.
 */
order: Array<number>, };

export type ConceptMethod = "propagate" | "ft-match" | "convecs" | "approx" | "st-match" | "pt-match" | "cf-gen" | "cf-gen-concepts" | "cf-gen-confounders" | "cf-gen-mediators" | "leace" | "concept-shap" | "pool-mean";

export type ConceptNode = { name: string, values: Array<string>, parents: Array<number>, };

/**
 * What the first case records on behalf of all.
 */
export type ConceptSetup = { title: string, graph: ConceptGraph,
/**
 * The explained model's name, and the classes that its predictions and effects run over.
 */
model: string, classes: Array<string>, };

export type ConceptText = { case: string, original_id: string, text: string | null, concepts: Record<string, string | null>, label: string | null, prediction: Array<number> | null,
/**
 * Why there is no text or no prediction.
 */
reason: string | null, };

export type ConceptsPlan = {
/**
 * A built-in world, a world's file, or a graph whose equations are fitted to `table`. By default, "cv".
 */
world: string | null, table: string | null,
/**
 * The node of such a graph that models predict.
 */
outcome: string | null,
/**
 * Real texts and edits of them, in place of a world.
 */
pairs: string | null,
/**
 * Who writes a world's texts: "rules" or a language model.
 */
renderer: string,
/**
 * How many texts to test, to give the explainers, and to train the model on.
 */
texts: number | null, pool: number | null, training: number | null,
/**
 * For each test text of a world.
 */
changes: number,
/**
 * The explained model: a built-in one, a language model, or the folder of an ONNX text classifier.
 */
model: string,
/**
 * Those whose sensitivity stands beside its own.
 */
other_models: Array<string>, methods: Array<ConceptMethod>,
/**
 * The language model that edits texts for `cf-gen`.
 */
editor: string | null,
/**
 * The encoder that the trainer fine-tunes. Without one, a small network stands in.
 */
fine_tune: string | null, epochs: number,
/**
 * The ONNX encoders of `st-match` and `pt-match`.
 */
sentence_encoder: string, pretrained_encoder: string | null,
/**
 * What vendors say, by their names.
 */
claims: { [key in string]: VendorClaim },
/**
 * How to read `pairs` or `table`.
 */
read: ReadOptions, };

/**
 * A strategy that stands in place of the annotator's.
 */
export type Correction = { dialogue: string, turn: number,
/**
 * A responder's name, or "people".
 */
responder: string, strategy: string,
/**
 * If given, it holds only while the reply is this text.
 */
text: string | null, };

export type CostModel = "l1" | "additive" | "tree" | "mlp";

/**
 * How much of the data the model can see.
 */
export type Coverage = {
/**
 * Rows at or above the least rating, and those of them whose item the model knows.
 */
liked_rows: number, covered_rows: number,
/**
 * Distinct items in the liked rows, and those of them that the model knows.
 */
liked_items: number, covered_items: number,
/**
 * Users in the file, and those of them left with a history.
 */
users: number, covered_users: number, model_items: number, };

export type DataSet = { name: string, title: string, description: string, credit: string,
/**
 * To be shown, and accepted, before anything is fetched.
 */
terms: string, terms_url: string, url: string, megabytes: number,
/**
 * Whyso writes it itself: its people are simulated, and it has no addresses and no terms to accept.
 */
simulated: boolean,
/**
 * It is a table of people for the recourse check, and the preset of the same name describes it.
 */
is_table: boolean,
/**
 * It holds conversations, for the dialogue check.
 */
is_dialogues: boolean, };

export type DataSummary = {
/**
 * What the model is, in a sentence.
 */
model: string, coverage: Coverage,
/**
 * The model's items that have attributes for a narrator to speak of.
 */
described_items: number, attributes: Array<Attribute>,
/**
 * The users that the plan would audit.
 */
cases: number, median_history: number,
/**
 * The coverage, in plain sentences.
 */
notes: Array<string>,
/**
 * Signs that files do not belong together.
 */
warnings: Array<string>, };

export type DialogueCase = { dialogue: string,
/**
 * The turn that the case is.
 */
turn: number, turns: Array<TurnRow>, replies: Array<ReplyRow>, responders: Array<string>, strategies: Array<Strategy>,
/**
 * Where the tags come from and how far they can be trusted, in a sentence.
 */
annotator: string, simulated: boolean,
/**
 * The corrections that these results were made with.
 */
corrections: Array<Correction>, };

export type DialogueChoices = { blank: DialoguePlan, planted: Array<Choice>, taxonomies: Array<string>,
/**
 * What a language model is told unless its responder says otherwise.
 */
system_prompt: string, };

export type DialoguePlan = { dialogues: string,
/**
 * What teaches the annotator. By default, the labels of `dialogues`, by folds.
 */
labelled: string | null, responders: Array<string>,
/**
 * How many dialogues to audit, as a seeded sample. By default, all.
 */
sample: number | null,
/**
 * "inspired", "iard" or a file. By default, whichever the labels belong to.
 */
taxonomy: string | null,
/**
 * "tf-idf", "people", a language model of the plan, or the folder of a text model.
 */
annotator: string, hard_negatives: boolean,
/**
 * How many turns, of either side, a responder is shown. By default, all.
 */
context_turns: number | null,
/**
 * The longest reply that a language model may write.
 */
reply_tokens: number,
/**
 * A table of which reply people found better.
 */
preferences: string | null,
/**
 * The dialogues and the preferences are not real people's.
 */
simulated: boolean, corrections: Array<Correction>, read: DialogueRead, };

export type DialogueRead = { dialogues: ReadOptions, labelled: ReadOptions, preferences: ReadOptions, };

export type Direction = "any" | "up" | "down";

export type Disagreement = { text: string, item: string | null, people: boolean,
/**
 * Why the judge abstained. Null where it gave the other answer.
 */
reason: string | null, };

export type EaseSettings = { lambda: number, };

/**
 * What kind of thing went wrong. The window and the exit status go by this, never by the text.
 */
export type ErrorCode = "usage" | "missing_file" | "bad_file" | "bad_plan" | "bad_model" | "no_runtime" | "unsupported" | "bad_project" | "busy" | "not_found" | "storage" | "network" | "paused" | "cancelled" | "internal";

/**
 * What happened to one event.
 */
export type EventMark = "added" | "moved" | "replaced" | "no_rating" | "no_time" | "no_category";

export type Extreme = { estimate: number, low: number | null, high: number | null, };

export type Fact = { label: string, value: string, };

export type FaithfulnessCase = { case: string,
/**
 * What a case is, such as "Viewer".
 */
case_label: string,
/**
 * What an item is, in the plural, such as "films".
 */
noun: string, rule: Rule, top_k: number,
/**
 * Oldest first.
 */
history: Array<HistoryItem>,
/**
 * The recommended item: the model's first choice, or the one that a log names.
 */
target: ItemView | null,
/**
 * When a log says that it was shown, in milliseconds since 1970. The history is as it stood then.
 */
time: number | null,
/**
 * Whether the user had met it, in a row that is rated too low to be in the history.
 */
seen: boolean, seen_rating: number | null,
/**
 * Its place in `top`, from 1.
 */
rank: number | null,
/**
 * The top k. Empty if there is no model or it does not recommend the item, and `reason` says why.
 */
top: Array<ItemView>, reason: string | null,
/**
 * One for each method, in the plan's order.
 */
removals: Array<RemovalView>,
/**
 * One for each method and narrator.
 */
narratives: Array<NarrativeView>, };

export type FaithfulnessSettings = { methods: Array<Method>, rule: Rule,
/**
 * A removal set must push the recommended item out of this many top picks.
 */
top_k: number,
/**
 * The most items that a ranking method may remove.
 */
max_removals: number,
/**
 * Empty for removal sets alone.
 */
narrators: Array<string>, judge: string,
/**
 * More judges, who grade the same narratives, to show where they disagree with the first.
 */
other_judges: Array<string>,
/**
 * Whether to draw the fidelity curves too.
 */
fidelity: boolean, };

export type Figure = { summary: Summary,
/**
 * The cases behind the number, worst first.
 */
cases: CaseQuery, };

export type FileColumns = { columns: Array<string>,
/**
 * The keys of `ReadOptions.columns`.
 */
roles: Array<string>, };

export type Folder = { path: string, parent: string | null,
/**
 * Folders first, then by name.
 */
entries: Array<FolderEntry>, };

export type FolderEntry = { name: string, path: string, is_folder: boolean, is_project: boolean, };

export type Format = "jsonl" | "csv" | "parquet";

export type FoundOllama = { url: string, models: Array<string>, };

/**
 * One entry of `[recourse.features]`.
 */
export type Freedom = { direction: Direction,
/**
 * The range is the table's, unless it is given.
 */
min: number | null, max: number | null,
/**
 * Without one any value is allowed, or any whole one in a column of whole numbers.
 */
step: number | null,
/**
 * The only values that it may move to. With a direction they are in order, lowest first.
 */
values?: Array<string>,
/**
 * Columns that say the same thing in another way, and move with it.
 */
linked?: Array<string>, };

/**
 * A check's verdicts, for a terminal.
 */
export type Gate = {
/**
 * Empty without thresholds.
 */
text: string,
/**
 * The thresholds that are not met, and those that are inconclusive.
 */
not_met: Array<string>, inconclusive: Array<string>, };

export type GradeView = { judge: string,
/**
 * The judgement in plain sentences.
 */
account: string,
/**
 * The ids of the history's items that the sentence fits.
 */
fits: Array<string>,
/**
 * Those that it does not, among the items that every judge is asked about.
 */
misses: Array<string>, correctness: number | null, informativeness: number | null, informativeness_null: number | null, p_value: number | null, quality: Quality | null,
/**
 * The keys of the calls behind the grade.
 */
calls: Array<string>, };

/**
 * How a language model's verdict is read.
 */
export type Grading = "grade" | "margin";

export type GroupsPlan = {
/**
 * "history", "turns", concepts, and columns of the users file or of the recourse table.
 */
by: Array<string>,
/**
 * A table with a row for each of the recommender's users, or else for each dialogue or original text.
 */
users: string | null,
/**
 * Where a number is divided. Without cuts it is halved at its median.
 */
cuts: { [key in string]: Array<number> }, read: ReadOptions, };

export type Headline = { title: string, metric: Metric, figure: Figure,
/**
 * What this number means, in one plain sentence.
 */
sentence: string, };

export type HistoryItem = { item: ItemView, rating: number | null,
/**
 * Milliseconds since 1970, UTC.
 */
time: number | null, };

export type Home = { version: string,
/**
 * Latest first.
 */
recent: Array<RecentProject>,
/**
 * Where new projects go unless the user says otherwise.
 */
projects_folder: string, };

export type ItemKnnSettings = { neighbours: number, };

export type ItemView = { id: string, title: string,
/**
 * Its attributes in a few words.
 */
details: string, };

export type Job = { id: string,
/**
 * What is being done now, such as "Training the VAE".
 */
stage: string, done: number,
/**
 * 0 where it is not known.
 */
total: number, seconds_left: number | null,
/**
 * Things to read once, oldest first.
 */
notes: Array<string>,
/**
 * Null while it runs.
 */
end: JobEnd | null, };

export type JobEnd = { "kind": "audited", project: string, checks: Array<CheckState>,
/**
 * Of the run with its results, once it is finished.
 */
fingerprint: string | null, } | { "kind": "preflight", preflight: Preflight, } | { "kind": "locked", amendment: Amendment,
/**
 * False if just this was locked already.
 */
is_new: boolean, sample: Array<Probe>, } | { "kind": "verified", probes: Array<Probe>, } | { "kind": "fetched", interactions: string, items: string,
/**
 * A plan that is ready to run, where the data set comes with one.
 */
plan: string | null, } | { "kind": "written", files: Array<string>, } | { "kind": "calibrated", judge: string, calibration: Calibration, } | { "kind": "judge_trained", folder: string, card: JudgeCard, } | { "kind": "narrator_tuned", folder: string, tuning: Tuning, } | { "kind": "failed", error: ApiError, };

/**
 * What a trained classifier is and how well it did. It is `card.json` in the model's folder.
 */
export type JudgeCard = { format: number, learner: Learner, base: string | null, labels_sha256: string, training_rows: number, validation_rows: number,
/**
 * Further training rows, labelled by the rules judge and not by people.
 */
rule_pairs: number,
/**
 * How the items that it learned from were described.
 */
attributes: Array<Attribute>,
/**
 * The settings, and what the trainer reported.
 */
training: Record<string, unknown>,
/**
 * The greatest difference between a logit of torch's and Whyso's, on the validation rows.
 */
logit_gap: number | null, held_out: Calibration,
/**
 * Hashes of the sentences that it was trained or chosen on.
 */
seen: Array<string>,
/**
 * The SHA-256 of the folder `model`.
 */
model_sha256: string, };

export type JudgeTask = "match" | "readability";

/**
 * What is left unset takes the default that docs/training.md gives.
 */
export type JudgeTraining = { labels: string, read: ReadOptions, task: JudgeTask,
/**
 * The judge's folder. The other task's model in it is left alone.
 */
folder: string, learner: Learner,
/**
 * A model's name on the hub, or its folder.
 */
base?: string, rule_pairs?: number, epochs?: number, rate?: number, batch?: number, seed?: number,
/**
 * One that has the trainer's packages already.
 */
python?: string, };

export type JudgeView = {
/**
 * What a plan calls it: a name, or the path of a folder.
 */
name: string,
/**
 * What findings call it.
 */
label: string, description: string,
/**
 * At most one for each task.
 */
calibrations: Array<Calibration>,
/**
 * Why it cannot be used, if it cannot.
 */
fault: string | null, };

export type JudgesView = { judges: Array<JudgeView>,
/**
 * The language models whose narratives the latest run holds, which can be tuned.
 */
tunable: Array<string>, tunings: Array<TuningView>,
/**
 * Where the project keeps the judges and narrators trained in the window.
 */
judges_folder: string, narrators_folder: string, };

export type KeySource = { "kind": "environment", variable: string, } | { "kind": "keychain" } | { "kind": "none", keychain: boolean, };

export type Kind = "interactions" | "items" | "explanations" | "labels" | "comparisons" | "dialogues" | "table";

export type Learner = "fine_tuned" | "frozen" | "tf_idf";

export type LensChoice = { name: string, options: Array<string>, selected: string, };

/**
 * Caps on what one run may ask of all its servers together. At a cap it pauses.
 */
export type Limits = { calls: number | null, tokens: number | null, };

export type ListRow = { cells: Array<string>, badge: Badge | null, link: CaseLink | null, };

export type LlmApi = "auto" | "openai" | "ollama";

export type LlmConnection = {
/**
 * The one in use; never `auto`.
 */
api: LlmApi,
/**
 * The model that answered, by the server's account.
 */
model: string | null,
/**
 * For one short reply, with any time that the model took to load.
 */
seconds: number,
/**
 * Whether it can judge by margin.
 */
log_probs: boolean,
/**
 * Either its reply or the reason why that would have been unscored.
 */
text: string | null, reason: string | null,
/**
 * Sentences on how it has to be asked, and on where it runs.
 */
notes: Array<string>, };

export type LlmSettings = {
/**
 * Such as http://127.0.0.1:11434 or https://api.example.com/v1.
 */
url: string, model: string, api: LlmApi,
/**
 * The environment variable that holds the key; never the key itself.
 */
key_env: string | null,
/**
 * The header that carries the key, for a server that wants no bearer token.
 */
key_header: string | null,
/**
 * Calls under way at one time.
 */
concurrency: number, requests_per_minute: number | null, timeout_seconds: number,
/**
 * Further tries after a time-out, a lost connection or a fault of the server's.
 */
retries: number,
/**
 * How long one call waits on a busy server before the run pauses.
 */
max_wait_seconds: number,
/**
 * For narrating. A judge is asked at 0.
 */
temperature: number,
/**
 * The context window. Ollama is told to use it; for any server, a prompt that fills it is unscored.
 */
context_tokens: number | null,
/**
 * Room added to every reply, for a model that thinks before it answers. At 0 a model gets room when it needs it.
 */
reasoning_tokens: number,
/**
 * How hard the model thinks, in its server's words, such as "none" or "low".
 */
reasoning_effort: string | null,
/**
 * Further fields for every request.
 */
extra_body: Record<string, unknown>, narrate_from: NarrateFrom, grading: Grading,
/**
 * With `grading = "margin"`, the margin above which an item fits.
 */
margin_threshold: number,
/**
 * The paths of files that replace built-in prompts, by the prompt's name.
 */
prompts: { [key in string]: string }, };

export type LockView = {
/**
 * The lock, then its amendments.
 */
entries: Array<Amendment>,
/**
 * How the saved plan differs from the locked one. Files are not read for this.
 */
pending: Array<string>, };

/**
 * Where one datum lies, in the units of the chart's `width` and `height`.
 */
export type Mark = { x: number, y: number, width: number, height: number,
/**
 * Plain text.
 */
tooltip: string,
/**
 * The index of the datum in the input, counted across series.
 */
id: number, };

export type MarkedEvent = { event: HistoryItem, mark: EventMark | null, is_cause: boolean, };

export type Method = "smallest" | "accent" | "jaccard" | "cosine" | "lime" | "shap" | "lxr" | "spinrec";

/**
 * What a metric means, in words for someone who has not read the paper.
 */
export type Metric = { name: string, label: string,
/**
 * One plain sentence.
 */
meaning: string,
/**
 * What the baseline is, in a few words.
 */
baseline: string | null, unit: Unit, better: Better, };

/**
 * One request to a language model or a narrator's endpoint, and what came of it.
 * It never holds a credential or a header.
 */
export type ModelCall = { key: string,
/**
 * The server's name in the plan.
 */
server: string, host: string, repeat: string,
/**
 * The JSON that was sent.
 */
request: string,
/**
 * The HTTP status and the body that came back.
 */
status: number, reply: string,
/**
 * The model that the server says answered, which may not be the one asked for.
 */
model: string | null,
/**
 * As the server counted them.
 */
prompt_tokens: number | null, reply_tokens: number | null,
/**
 * Either the text or the reason why there is none.
 */
text: string | null, reason: string | null, log_probs: Array<TokenLogProb> | null, };

/**
 * What a language model is told when it narrates.
 */
export type NarrateFrom = "causes" | "history";

export type NarrativeView = {
/**
 * Null for a logged explanation, graded as it was shown, against the history alone.
 */
method: Method | null, narrator: string,
/**
 * Null if none was written, and `reason` says why.
 */
text: string | null, reason: string | null,
/**
 * The keys of the calls behind it.
 */
calls: Array<string>,
/**
 * One for each judge, the plan's own first.
 */
grades: Array<GradeView>, };

/**
 * Someone else's narrator: an endpoint to ask, or a log of what it said.
 */
export type NarratorPlan = { url: string | null,
/**
 * An endpoint that explains from the history alone is sent no removal set, and needs none.
 */
narrate_from: NarrateFrom,
/**
 * A table of user, item and text.
 */
explanations: string | null, read: ReadOptions, };

export type NarratorTuning = { source: PairSource,
/**
 * The weights of the model that Ollama serves: a name on the hub, or a folder.
 */
base: string,
/**
 * Picks the trial and grades the result. It must not be the one that gives the reward.
 */
judge: string,
/**
 * A new folder.
 */
folder: string, minutes?: number, trials?: number, epochs?: number, rank?: number, python?: string, };

export type NewReview = { kind: ReviewKind, by: string,
/**
 * A comment's text, or why the rest is done. Only a pin can do without.
 */
reason: string,
/**
 * With the lens, the figure that is overridden, or of which a pinned case is an example.
 */
metric: string | null, lens: { [key in string]: string }, value: number | null, withdraws: number | null, };

export type NoiseKind = "noise" | "shuffle" | "dilution" | "drift" | "missing";

export type Page = { title: string,
/**
 * The question that the check answers, and the conditions of this run.
 */
lead: string, sections: Array<Section>, };

/**
 * Names a page, so that it can be laid out and one of its blocks saved.
 */
export type PageName = { "kind": "findings", check: string, } | { "kind": "verdicts", check: string, } | { "kind": "reviews", check: string, } | { "kind": "compare", check: string, role: string, reference: string | null, lens: { [key in string]: string }, } | { "kind": "runs", check: string, against: Against, figure: number, } | { "kind": "report" };

/**
 * Where a narrator's preference pairs come from.
 */
export type PairSource = {
/**
 * A project whose faithfulness check is finished.
 */
project: string,
/**
 * An `[llm.NAME]` among its narrators. It may be left out if there is only one.
 */
narrator?: string,
/**
 * The default is the plan's judge.
 */
reward_judge?: string,
/**
 * Further sentences drawn from the narrator for each user.
 */
samples?: number, };

export type Pick = { item: ItemView, rank: number,
/**
 * Null for an item that was in the history.
 */
rank_before: number | null, };

export type Plan = { format: number, seed: number, recommender: RecommenderPlan | null,
/**
 * Language models. Each name can then be a narrator's or a judge's.
 */
llm: { [key in string]: LlmSettings },
/**
 * Other people's narrators.
 */
narrator: { [key in string]: NarratorPlan },
/**
 * Systems that reply in a dialogue.
 */
responder: { [key in string]: ResponderPlan }, limits: Limits,
/**
 * A check runs when its table is present.
 */
faithfulness: FaithfulnessSettings | null, stability: StabilitySettings | null, recourse: RecoursePlan | null, concepts: ConceptsPlan | null, dialogue: DialoguePlan | null,
/**
 * Findings are also given for each of these groups.
 */
groups: GroupsPlan | null, thresholds: Array<Threshold>, };

export type PlanChoices = {
/**
 * A plan with every default filled in, and no files.
 */
blank: Plan,
/**
 * A language model and a narrator with every default filled in.
 */
blank_llm: LlmSettings, blank_narrator: NarratorPlan,
/**
 * The stability check's defaults, and its kinds of noise.
 */
blank_stability: StabilitySettings, noise_kinds: Array<Choice>, recourse: RecourseChoices, concepts: ConceptChoices, dialogue: DialogueChoices,
/**
 * Built-in recommenders. A model may also be an ONNX file or a URL.
 */
models: Array<Choice>, methods: Array<Choice>, rules: Array<Choice>, narrators: Array<Choice>, judges: Array<Choice>,
/**
 * What a threshold can be set on.
 */
metrics: Array<CheckMetrics>, };

export type Preflight = {
/**
 * Shapes, id coverage, repeatability and so on.
 */
probes: Array<Probe>,
/**
 * Which checks and methods this access to the model allows.
 */
access: Array<Access>,
/**
 * Recall on held-out items, with chance as its baseline.
 */
recall: Summary | null, };

export type Preset = "paper" | "released";

export type Preview = { report: Report, fields: Array<string>,
/**
 * The first 20, with one cell for each field.
 */
rows: Array<Array<string | null>>, facts: Array<Fact>,
/**
 * The least and the greatest rating, if there are any.
 */
rating_range: [number, number] | null, };

export type Probe = { name: string, verdict: Verdict, detail: string, cure: string | null, };

export type ProjectView = { path: string, name: string,
/**
 * The people in the data are simulated, which must be said wherever they show.
 */
simulated: boolean,
/**
 * The plan to run next, with absolute paths.
 */
plan: Plan,
/**
 * What a request names to say that it means this plan.
 */
plan_version: string,
/**
 * The plan as a file would hold it.
 */
plan_toml: string,
/**
 * The findings come from an earlier plan than this one.
 */
plan_changed: boolean, lock: LockView | null,
/**
 * The number of the run that is shown, and whether that was asked for in place of the latest.
 */
run: number | null, is_earlier_run: boolean,
/**
 * The checks of the latest run. Empty before the first.
 */
checks: Array<CheckState>,
/**
 * The tables that can be exported.
 */
tables: Array<string>,
/**
 * The audit now running here, if any.
 */
job: Job | null, };

export type Prolific = { participant: string, study: string | null, session: string | null, };

export type PromptText = {
/**
 * Its key in `LlmSettings.prompts`.
 */
name: string, text: string, built_in: string,
/**
 * The file that replaces the built-in text, if one does.
 */
path: string | null, };

/**
 * What locking or amending a plan would record.
 */
export type Prospect = {
/**
 * Of the plan, its files and the lock so far.
 */
version: string, changes: Array<string>,
/**
 * Whether the sample is large enough for each threshold.
 */
sample: Array<Probe>, };

/**
 * Why a narrator was asked.
 */
export type Purpose = "original" | "repeat" | "responsiveness" | "variant";

/**
 * The six criteria of linguistic quality, each from 0 to 1.
 */
export type Quality = { fluency: number, grammar: number, length: number, illustrativeness: number, naturalness: number, specificity: number, };

/**
 * Where a figure would lie had everything been scored.
 */
export type Range = {
/**
 * The share that is unscored, counting parts of cases.
 */
unscored: number,
/**
 * With all that is unscored at its least, and at its most. Null where the metric has no such end.
 */
least: Extreme | null, most: Extreme | null, };

export type RaterStatus = "rating" | "abandoned" | "finished" | "imported";

export type RaterView = { rater: string, status: RaterStatus, answers: number, steps: number, checks_passed: number, checks_failed: number, seconds: number | null,
/**
 * Cohen's kappa with the majority of the others.
 */
kappa: number | null, excluded: string | null, };

/**
 * Whatever is left unset is detected.
 */
export type ReadOptions = {
/**
 * The characters between fields, or `tab`, `space`, `comma`, `semicolon` or `pipe`.
 */
separator?: string,
/**
 * A label such as `utf-8`, `windows-1251` or `shift_jis`.
 */
encoding?: string, header?: boolean,
/**
 * Whether quotation marks enclose fields, or are text like any other.
 */
quotes?: boolean,
/**
 * The number of lines above the table.
 */
skip?: number,
/**
 * `.` or `,`.
 */
decimal?: string,
/**
 * `dmy`, `mdy`, a unit such as `seconds`, or a pattern such as `%d.%m.%y %H:%M`.
 */
date_format?: string,
/**
 * The cells that mean "no value", in place of `NA`, `?` and their like.
 */
missing?: Array<string>,
/**
 * The sheet of a workbook.
 */
sheet?: string,
/**
 * The file inside a zip archive or a folder.
 */
member?: string,
/**
 * For each role, a column's name or its number from 1, or "" for no column.
 */
columns: { [key in string]: string }, };

export type Reading = { interactions: ReadOptions, items: ReadOptions, };

export type RecentProject = { path: string, name: string,
/**
 * False once its folder has been moved or deleted.
 */
exists: boolean, };

export type RecommenderPlan = { interactions: string, items: string | null,
/**
 * A history holds the rows rated this or more. Null takes every row.
 */
min_rating: number | null,
/**
 * A built-in name or "none", else an http(s) URL, else the path of an ONNX file.
 */
model: string,
/**
 * Line n names the model's column n. Needed for all but built-in models.
 */
item_ids: string | null,
/**
 * The size of a seeded sample, or a list of ids. Null takes everyone with a history.
 */
users: Users | null,
/**
 * A built-in model leaves out the items that fewer users liked.
 */
min_item_users: number,
/**
 * The words of "Because you *watched* comedy *films*". Null takes them from the catalogue.
 */
verb: string | null, noun: string | null,
/**
 * Marks the users as simulated wherever they show.
 */
simulated: boolean, ease: EaseSettings, "item-knn": ItemKnnSettings, vae: VaeSettings,
/**
 * Settings for files whose form is not detected rightly.
 */
read: Reading, };

export type RecourseCase = { case: string, case_label: string,
/**
 * The probability of the wanted outcome, as things stand.
 */
chance: number | null, traits: Array<Trait>, recourses: Array<RecourseView>, };

export type RecourseChoices = { blank: RecoursePlan, presets: Array<Choice>, costs: Array<Choice>, searches: Array<Choice>, };

export type RecoursePlan = { table: string,
/**
 * Fills in what the plan leaves empty: "adult", "german-credit" or "heloc".
 */
preset: string | null,
/**
 * The names of the columns of a file without a header.
 */
columns: Array<string>,
/**
 * An ONNX file, or "logistic", which is fitted to `outcome`.
 */
model: string, outcome: string | null,
/**
 * The column that names a person.
 */
id?: string,
/**
 * The column of scores, or of decisions, that production gave.
 */
logged?: string,
/**
 * Columns that the built-in model, or one that takes a matrix, is not given.
 */
ignore: Array<string>,
/**
 * For a model that takes one matrix: its columns in order, and a JSON file of categories' codes.
 */
inputs: Array<string>, codes: string | null,
/**
 * The label that people want, and the probability from which it is granted, if not as the model decides.
 */
wanted: string, threshold: number | null,
/**
 * A seeded sample of the rows that the model refuses, or a list of ids; without `id`, of rows counted from 0.
 */
people: Users, protected: Array<string>,
/**
 * The columns by which findings are also given. By default, the protected.
 */
groups: Array<string>, costs: Array<CostModel>, searches: Array<RecourseSearch>,
/**
 * About the most rows that one search may put to the model.
 */
budget: number,
/**
 * Who says which change is harder: a language model of the plan, or a file.
 */
judge: string | null, comparisons: string | null,
/**
 * How many pairs the judge is asked, each in both orders.
 */
pairs: number, reasoning: boolean, principles: boolean,
/**
 * With `wishes`, these make the prompt a custom one.
 */
instructions: string | null, wishes: Array<Wish>,
/**
 * How many questions with known answers the judge is tested on, in each of four ways.
 */
test_questions: number,
/**
 * The people in the table are made up.
 */
simulated: boolean,
/**
 * Only these may change.
 */
features: { [key in string]: Freedom },
/**
 * Plain words for columns, and for each column's codes.
 */
names: { [key in string]: string }, meanings: { [key in string]: { [key in string]: string } }, read: ReadOptions, read_comparisons: ReadOptions, };

export type RecourseSearch = "cheapest" | "wachter" | "keane-smyth";

export type RecourseStatus = "found" | "not_found" | "none_exists" | "unscored";

export type RecourseView = { search: RecourseSearch, cost_model: CostModel, status: RecourseStatus,
/**
 * Why there is none.
 */
reason: string | null, optimal: boolean, change: TriedChange | null, };

export type Rejection = {
/**
 * From 1, as an editor or a spreadsheet shows it. In Parquet, the row.
 */
line: number,
/**
 * A lower-case phrase.
 */
reason: string, text: string, };

export type RemovalView = { method: Method, status: Status,
/**
 * Ids, most important first.
 */
removed: Array<string>,
/**
 * Proved to be a least set.
 */
optimal: boolean,
/**
 * No set can be smaller than this.
 */
bound: number | null, rank_after: number | null, queries: number, reason: string | null, };

/**
 * What a responder said in the person's place.
 */
export type ReplyRow = { dialogue: string, turn: number, responder: string,
/**
 * `written` or `unscored`.
 */
status: string, text: string | null, strategy: string | null,
/**
 * Why there is no text, or no strategy.
 */
reason: string | null,
/**
 * That of each sentence.
 */
strategies: Array<string>, corrected: boolean,
/**
 * Those that had not come up before.
 */
titles: Array<string>, human_text: string, human_strategy: string | null,
/**
 * The last few messages before it.
 */
context: unknown, calls: Array<string>, };

export type Report = {
/**
 * Such as "Comma-separated text, UTF-8, with a header".
 */
format: string,
/**
 * The settings that were in effect, whether given or detected.
 */
detected: ReadOptions, columns: Array<Column>,
/**
 * Accepted and rejected rows together. Titles, the header and empty rows are not counted.
 */
rows: number, accepted: number, rejected: number,
/**
 * The first 1,000.
 */
rejections: Array<Rejection>,
/**
 * Each rule that was applied, with counts, as a sentence.
 */
notes: Array<string>, };

/**
 * A system that replies: a language model with a prompt of its own, an endpoint, or a file.
 */
export type ResponderPlan = { llm: string | null, system_prompt: string | null, url: string | null, replies: string | null, read: ReadOptions, };

export type Retelling = { trial: Trial,
/**
 * Null if none was written, and `reason` says why.
 */
text: string | null, reason: string | null,
/**
 * This and the next two compare it with the original of the same repeat.
 */
robustness: number | null, same_reason: boolean | null, same_prompt: boolean | null,
/**
 * Where the causes were replaced, whether its reason moved to the new ones.
 */
responded: boolean | null, };

export type Retellings = { narrator: string,
/**
 * One for each trial, repeat by repeat.
 */
answers: Array<Retelling>,
/**
 * How alike its explanation for another user is, and that explanation.
 */
unrelated: number | null, unrelated_text: string | null, };

export type Review = {
/**
 * From 1, across the project.
 */
number: number, kind: ReviewKind, date: string, by: string, reason: string,
/**
 * What was overridden, how common a pinned example is, or what was withdrawn.
 */
detail: string | null, withdrawn: boolean, };

export type ReviewKind = "flag" | "comment" | "override" | "pin" | "withdrawal";

/**
 * The explanation of an edited history's top pick.
 */
export type Rewritten = { target: ItemView | null, causes: Array<ItemView>,
/**
 * Null if none was written, and `reason` says why.
 */
text: string | null, reason: string | null, calls: Array<string>, };

/**
 * Which items compete with the target after a removal.
 */
export type Rule = "strict" | "paper";

export type RunComparison = {
/**
 * The figures that can be listed case by case.
 */
figures: Array<string>, page: Page, };

export type RunView = { number: number, started: string, checks: Array<string>, cases: number, finished: boolean,
/**
 * How its plan and inputs differ from those of the run before.
 */
changes: Array<string>, };

export type Section = { title: string, lead: string, blocks: Array<Block>, };

/**
 * What a whole run would send to one server. Replies that the project already holds, and items
 * that share their attributes, make the real figures smaller.
 */
export type ServerCost = {
/**
 * Its name in the plan.
 */
name: string, host: string,
/**
 * Whether the data stays on this machine. Null if a server there does not say.
 */
local: boolean | null,
/**
 * Null where it can't be told beforehand.
 */
calls: number | null, prompt_tokens: number, reply_tokens: number,
/**
 * All of this in a sentence.
 */
sentence: string, };

/**
 * Shard `index` of `count`, from 0.
 */
export type Shard = string;

export type Sitting = { title: string, stage: StudyStage,
/**
 * The answer sent was not stored, since another window had moved on.
 */
overtaken: boolean, };

export type StabilityCase = { case: string,
/**
 * What a case is, such as "Viewer".
 */
case_label: string,
/**
 * Null if nothing was recommended, and `reason` says why.
 */
target: ItemView | null, reason: string | null, top_k: number, kinds: Array<NoiseKind>, levels: Array<number>,
/**
 * In the plan's order.
 */
narrators: Array<Retellings>, };

export type StabilitySettings = { narrators: Array<string>, kinds: Array<NoiseKind>,
/**
 * Severities, from 1 to 5.
 */
levels: Array<number>,
/**
 * How many times each change is drawn for each user.
 */
repeats: number, preset: Preset,
/**
 * The folder of a sentence encoder in ONNX, for comparing texts by their meaning too.
 */
sentence_encoder: string | null,
/**
 * How removal sets are found. This and the next three are as in `[faithfulness]`.
 */
method: Method, rule: Rule, top_k: number, max_removals: number, };

/**
 * A trial beside its original.
 */
export type StabilityTrial = {
/**
 * What was done to the history, in a sentence.
 */
change: string,
/**
 * The recommended item's rank after it.
 */
rank: number | null, before: TrialSide, after: TrialSide, };

export type Status = "found" | "not_found" | "none_exists" | "unscored";

export type Strategy = { name: string, description: string, };

export type StudiesView = { studies: Array<StudyState>,
/**
 * Every question that a study can ask.
 */
questions: Array<StudyQuestionView>, defaults: StudySettings, };

/**
 * `turn` is that of the reply last seen. A request with an older one changes nothing.
 */
export type StudyAction = { "kind": "look" } | { "kind": "join" } | { "kind": "answer", turn: number, step: number, place: number, millis: number, } | { "kind": "undo", turn: number, } | { "kind": "finish" } | { "kind": "withdraw", turn: number | null, } | { "kind": "stay", turn: number, } | { "kind": "leave" };

/**
 * What an organiser can do to a study once it is made. A rater is named by pseudonym or outside id.
 */
export type StudyChange = { "kind": "open", open: boolean, } | { "kind": "code", code: string, } | { "kind": "exclude", rater: string, reason: string | null, } | { "kind": "delete_rater", rater: string, } | { "kind": "delete" };

export type StudyPassage = { label: string, text: string, };

export type StudyPrecision = {
/**
 * Half the width of the 95% interval of a share, for the subject with the fewest items.
 */
margin: number,
/**
 * What the wanted margin takes, for each question and in all.
 */
items_needed: number, raters_needed: number, };

export type StudyPreview = { items: number, raters: number, precision: StudyPrecision,
/**
 * What can be chosen for these questions.
 */
subjects: Array<string>, methods: Array<string>,
/**
 * What the first rater would see.
 */
screens: Array<StudyScreen>, notes: Array<string>, };

export type StudyQuestion = "better" | "fit" | "readability" | "same_reason" | "harder" | "better_reply" | "strategy" | "concept" | "plausible";

export type StudyQuestionView = { question: StudyQuestion, wording: string, check: string,
/**
 * Whether the latest run has finished that check.
 */
available: boolean, };

export type StudyScreen = { wording: string, context: Array<StudyPassage>,
/**
 * One, or two side by side.
 */
texts: Array<StudyPassage>,
/**
 * Each option's name and any description. The last is "can't tell".
 */
options: Array<StudyPassage>,
/**
 * For practice: the place of the expected option, and why it is.
 */
lesson: [number, string] | null, };

export type StudySettings = { questions: Array<StudyQuestion>,
/**
 * The narrators, responders or concepts to rate. Empty means all.
 */
subjects: Array<string>,
/**
 * The method whose narratives are rated. The default is the plan's first.
 */
method: string | null,
/**
 * For each question.
 */
items: number,
/**
 * For each item.
 */
ratings: number,
/**
 * The most items that one rater is given.
 */
per_rater: number, attention_checks: number,
/**
 * After so long without an answer, a rater's slot is given out again.
 */
idle_minutes: number,
/**
 * What raters read first.
 */
title: string, consent: string, };

export type StudyStage = { "kind": "consent", text: string, steps: number, } | { "kind": "unavailable", why: string, } | { "kind": "rating", turn: number, step: number, steps: number, screen: StudyScreen | null, } | { "kind": "finished", code: string, pseudonym: string,
/**
 * Where a participant who came from Prolific hands the code in.
 */
return_url: string | null, } | { "kind": "withdrawn" };

export type StudyState = { name: string, questions: Array<StudyQuestionView>, simulated: boolean,
/**
 * Whether new raters may join.
 */
open: boolean,
/**
 * What follows the server's address in a participant's link.
 */
path: string, code: string, items: number,
/**
 * The quota: a slot is one rater's share.
 */
slots: number,
/**
 * The slots whose rater has finished and counts, and those being worked on.
 */
filled: number, in_use: number,
/**
 * The raters whose answers are analysed, imported ones included.
 */
counted: number,
/**
 * It changes whenever the findings may have.
 */
revision: string, };

export type StudyView = { state: StudyState, settings: StudySettings,
/**
 * One page of `all_raters`, the latest first.
 */
raters: Array<RaterView>, all_raters: number,
/**
 * What can be exported.
 */
tables: Array<string>, };

/**
 * A participant's request. It is all that the study server accepts.
 */
export type StudyVisit = {
/**
 * A secret that the participant's browser makes up, so that even joining can safely be sent twice.
 */
token: string, prolific: Prolific | null, action: StudyAction, };

export type Summary = { estimate: number | null, low: number | null, high: number | null, baseline: number | null, scored: number, unscored: number,
/**
 * The commonest reason among the unscored, or else among the cases to which it does not apply.
 */
reason: string | null, not_applicable: number,
/**
 * Null where all was scored.
 */
range: Range | null, };

export type TableColumn = { name: string,
/**
 * A category's first hundred values, or the range of a column of numbers.
 */
levels: Array<string>, range: [number, number] | null, missing: number, };

export type TableRow = {
/**
 * One for each of the table's headers, such as a method and a narrator.
 */
labels: Array<string>, figures: Array<Figure | null>,
/**
 * A few words that judge the row, such as "Beats chance".
 */
badge: Badge | null, };

export type TableView = { rows: number, columns: Array<TableColumn>, notes: Array<string>,
/**
 * The plan with its preset filled in.
 */
filled: RecoursePlan, };

export type Threshold = { check: string, metric: string,
/**
 * Null takes every subject that has the metric.
 */
subject: string | null,
/**
 * Other conditions, named as in the exported findings.
 */
where: { [key in string]: string },
/**
 * One of these is given, unless the threshold is about a gap alone.
 */
at_least: number | null, at_most: number | null,
/**
 * How far any group may lie from the rest, either way.
 */
gap_at_most: number | null,
/**
 * The least distance from the limit that the sample should be able to show.
 */
margin: number | null,
/**
 * Whether it must also hold in each of the plan's groups.
 */
by_group: boolean, };

export type TokenLogProb = { token: string, log_prob: number, };

/**
 * One column of a person.
 */
export type Trait = { column: string, name: string, value: TraitValue, protected: boolean,
/**
 * All that it may be, the present value among them. Empty if it may not change.
 */
options: Array<TraitValue>,
/**
 * The options lie along a scale, lowest first.
 */
is_scale: boolean, };

export type TraitValue = {
/**
 * As the table has it, and in plain words.
 */
text: string, words: string, };

/**
 * One of the questions that every narrator is asked about a user.
 */
export type Trial = { purpose: Purpose, kind: NoiseKind | null, level: number | null,
/**
 * From 1.
 */
repeat: number, };

export type TrialSide = {
/**
 * The text in order. Empty if none was written.
 */
words: Array<Words>,
/**
 * Oldest first. Empty if the change could not be made.
 */
history: Array<MarkedEvent>, };

export type TriedChange = {
/**
 * Each changed feature's column, with its new value as the table would have it.
 */
values: { [key in string]: string },
/**
 * One plain phrase for each.
 */
steps: Array<string>, chance: number | null, accepted: boolean,
/**
 * What it costs under each of the plan's cost models.
 */
costs: Array<[CostModel, number]>, };

/**
 * What came of tuning a narrator. It is `tuning.json` in the result's folder.
 */
export type Tuning = { narrator: string, base: string,
/**
 * The tuned model's name in Ollama.
 */
model: string, reward_judge: string, judge: string, pairs: number,
/**
 * The ids of the training, validation and test users.
 */
users: { [key in string]: Array<string> }, epochs: number, rank: number,
/**
 * The untuned narrator's mean reward on validation users.
 */
untuned_reward: number, trials: Array<TuningTrial>,
/**
 * The place of the trial that is served.
 */
picked: number,
/**
 * On test users.
 */
table: Array<TuningRow>,
/**
 * What a reader should weigh the table by.
 */
notes: Array<string>, };

export type TuningRow = { method: string, metric: string, label: string, untuned: Summary, tuned: Summary,
/**
 * Tuned less untuned, on the users for whom both were scored.
 */
change: Summary, };

export type TuningTrial = { rate: number, beta: number, loss: number,
/**
 * The mean on validation users, by the judge that picks.
 */
reward: number, };

export type TuningView = { folder: string, tuning: Tuning, };

/**
 * What the people said.
 */
export type TurnRow = { dialogue: string, turn: number,
/**
 * What the seeker said before it, and after it if it is the last.
 */
seeker: string | null, closing: string | null,
/**
 * None in a dialogue that has no recommender turn.
 */
text: string | null, strategy: string | null, reason: string | null, strategies: Array<string>, corrected: boolean, titles: Array<string>,
/**
 * As the file has them.
 */
labels: Array<string>, };

export type Unit = "rate" | "share" | "count" | "score";

export type Users = number | Array<string>;

export type VaeSettings = { hidden: number, latent: number, epochs: number, };

export type VendorClaim = {
/**
 * Concepts, the most important first.
 */
order: Array<string>, effects: Array<ClaimedEffect>, };

export type Verdict = "passed" | "warning" | "failed" | "neutral";

export type WhatIf = {
/**
 * The first ten, and the recommended item after them if it has fallen further.
 */
picks: Array<Pick>, target_rank: number, };

/**
 * One of `[[recourse.wishes]]`: an order (`than`), a dependency (`when` another column `is` so), or
 * a curve (`when` the feature itself `is` high or low).
 */
export type Wish = { harder: string, than: string | null, when: string | null,
/**
 * "high", "low", or a category's level.
 */
is: string | null, };

export type Words = { text: string,
/**
 * The other text lacks them.
 */
differs: boolean, };

export type WorldFile = { title: string,
/**
 * What kind of text a language model is to write.
 */
genre: string,
/**
 * What a language model is asked, as the explained model.
 */
question: string, outcome: string, personas: Array<string>, openings: Array<string>, closings: Array<string>, concept: Array<ConceptFile>, };

export type WorldView = {
/**
 * Null for real pairs, which have no equations.
 */
file: WorldFile | null, graph: ConceptGraph,
/**
 * For each node, its true sensitivity by a quick simulation.
 */
sensitivity: Array<number | null>, notes: Array<string>, };
