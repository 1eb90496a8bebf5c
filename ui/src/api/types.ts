// Generated from crates/engine/src/api by `npm run types`. Do not edit.

export interface Api {
  /** The welcome screen. */
  Home: { args: Record<string, never>, reply: Home };
  /** Takes a project off the list of recent ones. Its folder is untouched. */
  ForgetProject: { args: { project: string }, reply: Home };
  /** A folder's contents, for choosing files in a browser. The default is the user's home. */
  ListFolder: { args: { path: string | null }, reply: Folder };
  /** What the plan form offers. */
  PlanChoices: { args: Record<string, never>, reply: PlanChoices };
  /** Builds and runs the sample (by default in the user's data folder). Ends with `audited`. */
  Demo: { args: { folder: string | null }, reply: Job };
  /** Makes a project in a new or empty folder. Relative paths in the plan are relative to it. */
  CreateProject: { args: { folder: string, plan: Plan }, reply: ProjectView };
  /** A project's state. Also puts it first among the recent ones. */
  OpenProject: { args: { project: string }, reply: ProjectView };
  /** Checks a plan, and keeps it as the one to run next. Findings stay as they are. */
  SavePlan: { args: { project: string, plan: Plan }, reply: ProjectView };
  /** Reads a plan file, making its paths absolute. */
  ReadPlan: { args: { path: string }, reply: Plan };
  /** Writes the project's plan as a file that `whyso audit` can run. */
  WritePlan: { args: { project: string, path: string }, reply: null };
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
  /** Runs or resumes the project's plan, or the given plan file. Ends with `audited`. */
  Audit: { args: { project: string, plan_file: string | null }, reply: Job };
  /** A job's state. Poll it. */
  JobState: { args: { id: string }, reply: Job };
  /** Asks a job to stop. Finished cases are kept. */
  CancelJob: { args: { id: string }, reply: Job };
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
  /** All that is stored of one viewer. It needs neither the data files nor the model. */
  FaithfulnessCase: { args: { project: string, case: string }, reply: FaithfulnessCase };
  /** The effect of each item of the history, in its order. This and the next two need the model. */
  Effects: { args: { project: string, case: string }, reply: Array<number> };
  /** The ranking after an edit of the history. It changes nothing that is stored. */
  WhatIf: { args: { project: string, case: string, removed: Array<string>, added: Array<string> }, reply: WhatIf };
  /** The recommended item's rank as the given items leave, in order. */
  RankPath: { args: { project: string, case: string, removed: Array<string> }, reply: Chart };
}

export type Access = { name: string, allowed: boolean,
/**
 * Why not, or with what limit.
 */
detail: string | null, };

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

export type Block = { "kind": "headlines", headlines: Array<Headline>, } | { "kind": "table", headers: Array<string>, metrics: Array<Metric>, rows: Array<TableRow>, } | { "kind": "chart", title: string, caption: string, chart: Chart, links: Array<CaseQuery | null>, } | { "kind": "note", verdict: Verdict, text: string, };

export type CaseCell = { value: number | null,
/**
 * Why there is no value.
 */
reason: string | null, };

export type CaseFilter = { "kind": "range", metric: string, min: number | null, max: number | null, } | { "kind": "unscored", metric: string, };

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

export type CaseRow = { case: string, title: string,
/**
 * The explanation, where there is one.
 */
text: string | null,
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
terms: string, terms_url: string, url: string, megabytes: number, };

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

export type EaseSettings = { lambda: number, };

/**
 * What kind of thing went wrong. The window and the exit status go by this, never by the text.
 */
export type ErrorCode = "usage" | "missing_file" | "bad_file" | "bad_plan" | "bad_model" | "no_runtime" | "unsupported" | "bad_project" | "busy" | "not_found" | "storage" | "network" | "paused" | "cancelled" | "internal";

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
 * The top k, with the recommended item first. Empty if there is none, and `reason` says why.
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

export type GradeView = { judge: string,
/**
 * The judgement in plain sentences.
 */
account: string,
/**
 * The ids of the history's items that the sentence fits.
 */
fits: Array<string>, correctness: number | null, informativeness: number | null, informativeness_null: number | null, p_value: number | null, quality: Quality | null, };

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

export type JobEnd = { "kind": "audited", project: string, checks: Array<CheckState>, } | { "kind": "preflight", preflight: Preflight, } | { "kind": "fetched", interactions: string, items: string, } | { "kind": "written", files: Array<string>, } | { "kind": "failed", error: ApiError, };

export type Kind = "interactions" | "items" | "explanations" | "table";

export type LensChoice = { name: string, options: Array<string>, selected: string, };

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

export type NarrativeView = { method: Method, narrator: string,
/**
 * Null if none was written, and `reason` says why.
 */
text: string | null, reason: string | null,
/**
 * One for each judge, the plan's own first.
 */
grades: Array<GradeView>, };

export type Page = { title: string,
/**
 * The question that the check answers, and the conditions of this run.
 */
lead: string, sections: Array<Section>, };

export type Pick = { item: ItemView, rank: number,
/**
 * Null for an item that was in the history.
 */
rank_before: number | null, };

export type Plan = { format: number, seed: number, recommender: RecommenderPlan | null,
/**
 * A check runs when its table is present.
 */
faithfulness: FaithfulnessSettings | null, };

export type PlanChoices = {
/**
 * A plan with every default filled in, and no files.
 */
blank: Plan,
/**
 * Built-in recommenders. A model may also be an ONNX file or a URL.
 */
models: Array<Choice>, methods: Array<Choice>, rules: Array<Choice>, narrators: Array<Choice>, judges: Array<Choice>, };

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
 * The same, as a file would hold it.
 */
plan_toml: string,
/**
 * The findings come from an earlier plan than this one.
 */
plan_changed: boolean,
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

/**
 * The six criteria of linguistic quality, each from 0 to 1.
 */
export type Quality = { fluency: number, grammar: number, length: number, illustrativeness: number, naturalness: number, specificity: number, };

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
 * A built-in name, else an http(s) URL, else the path of an ONNX file.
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
 * Which items compete with the target after a removal.
 */
export type Rule = "strict" | "paper";

export type Section = { title: string, lead: string, blocks: Array<Block>, };

export type Status = "found" | "not_found" | "none_exists" | "unscored";

export type Summary = { estimate: number | null, low: number | null, high: number | null, baseline: number | null, scored: number, unscored: number,
/**
 * The commonest reason among the unscored.
 */
reason: string | null, };

export type TableRow = {
/**
 * One for each of the table's headers, such as a method and a narrator.
 */
labels: Array<string>, figures: Array<Figure | null>,
/**
 * A few words that judge the row, such as "Beats chance".
 */
badge: Badge | null, };

export type Unit = "rate" | "share" | "count" | "score";

export type Users = number | Array<string>;

export type VaeSettings = { hidden: number, latent: number, epochs: number, };

export type Verdict = "passed" | "warning" | "failed" | "neutral";

export type WhatIf = {
/**
 * The first ten, and the recommended item after them if it has fallen further.
 */
picks: Array<Pick>, target_rank: number, };
