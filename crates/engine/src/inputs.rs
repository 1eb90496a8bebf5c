//! Reads the data and the models that a plan names. Nothing here touches a project, so bad input
//! is refused before anything is written.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use whyso_core::{
    Catalogue, Coverage, Error, ErrorCode, Fingerprint, Histories, NoShelf, Progress, Recommender, Result, Seed, Shelf,
};
use whyso_http::HttpRecommender;
use whyso_onnx::{OnnxRecommender, read_id_map};
use whyso_recommenders::BuiltIn;
use whyso_tables::{Report, read_interactions, read_items};

use crate::{
    api::DataSummary,
    checks::recourse::Applicants,
    logs::{self, Logs},
    paths,
    plan::{Model, Plan, RecommenderPlan, Users},
    store::ProjectShelf,
    words::{count, percent},
};

/// A file that results depend on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct InputFile {
    /// The plan's key for it.
    pub key: String,
    pub name: String,
    pub sha256: String,
}

impl InputFile {
    pub fn hash(key: &str, path: &Path) -> Result<Self> {
        Ok(Self { key: key.into(), name: paths::file_name(path), sha256: paths::sha256(path)? })
    }
}

/// The names of the files in `now` that `before` knows under the same name with other contents.
pub(crate) fn changed_files(before: &[InputFile], now: &[InputFile]) -> Vec<String> {
    let changed = |file: &&InputFile| {
        before.iter().any(|old| (&old.key, &old.name) == (&file.key, &file.name) && old.sha256 != file.sha256)
    };
    now.iter().filter(changed).map(|file| file.name.clone()).collect()
}

/// Fails if a file is not among those that a stored run was made from.
pub(crate) fn require_unchanged(files: &[InputFile], stored: &[InputFile]) -> Result<()> {
    files.iter().find(|file| !stored.contains(file)).map_or(Ok(()), |file| {
        let message = format!("{} has changed since this audit was run.", file.name);
        Err(Error::new(ErrorCode::BadFile, message, "Put the earlier file back, or run the plan again."))
    })
}

pub(crate) enum Source {
    /// Trained on the plan's own data when it is first needed.
    BuiltIn(BuiltIn),
    Given(Arc<dyn Recommender>),
    None,
}

/// In a plan without a `[recommender]`, all that would come from one is empty.
pub(crate) struct Inputs {
    pub applicants: Option<Applicants>,
    pub histories: Arc<Histories>,
    /// Aligned with the model's columns.
    pub catalogue: Arc<Catalogue>,
    /// Whose recommendations to audit.
    pub users: Vec<String>,
    pub logs: Logs,
    pub source: Source,
    pub files: Vec<InputFile>,
    /// Covers the seed, the histories and the model: all that a trained thing depends on.
    pub fingerprint: String,
    pub summary: DataSummary,
    pub seed: Seed,
}

/// A model made elsewhere.
struct Opened {
    model: Arc<dyn Recommender>,
    ids: Vec<String>,
    description: String,
    files: Vec<PathBuf>,
}

impl Inputs {
    pub fn read(plan: &Plan, progress: &dyn Progress) -> Result<Self> {
        let mut inputs = match plan.recommender {
            Some(_) => Self::of_recommender(plan, progress)?,
            None => Self::empty(plan.seed),
        };
        if let Some(table) = &plan.recourse {
            let applicants = Applicants::read(table, inputs.seed, progress)?;
            inputs.files.extend_from_slice(&applicants.files);
            inputs.applicants = Some(applicants);
        }
        Ok(inputs)
    }

    /// What the user should read of all that was read.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        let table = self.applicants.iter().flat_map(|applicants| applicants.notes.iter().chain(&applicants.warnings));
        self.summary.notes.iter().chain(&self.summary.warnings).chain(table)
    }

    fn empty(seed: u64) -> Self {
        Self {
            applicants: None,
            histories: Arc::default(),
            catalogue: Arc::default(),
            users: Vec::new(),
            logs: Logs::default(),
            source: Source::None,
            files: Vec::new(),
            fingerprint: Fingerprint::new("no recommender").with_json(&seed).finish(),
            summary: DataSummary::default(),
            seed: Seed::new(seed),
        }
    }

    /// Only what `[recommender]` names.
    pub fn of_recommender(plan: &Plan, progress: &dyn Progress) -> Result<Self> {
        let (table, seed) = (plan.recommender()?, Seed::new(plan.seed));
        let mut warnings = Vec::new();
        progress.step("Opening the model", 0, 0)?;
        let opened = open_model(table)?;

        progress.step("Reading the data", 0, 0)?;
        let (data, report) = read_interactions(Path::new(&table.interactions), &table.read.interactions)?;
        warn_of_rejections(&table.interactions, "interactions", &report, &mut warnings);
        let mut catalogue = Catalogue::default();
        if let Some(path) = &table.items {
            let (items, report) = read_items(Path::new(path), &table.read.items)?;
            warn_of_rejections(path, "items", &report, &mut warnings);
            catalogue = items;
        }
        catalogue.wording.verb = table.verb.clone().unwrap_or(catalogue.wording.verb);
        catalogue.wording.noun = table.noun.clone().unwrap_or(catalogue.wording.noun);

        let shown = logs::read(plan, &mut warnings)?;
        let ids = match (&opened, table.named_model()) {
            (Some(opened), _) => opened.ids.clone(),
            (None, Model::None) => logs::with_shown_items(data.liked_items(table.min_rating, 1), &shown),
            (None, _) => data.liked_items(table.min_rating, table.min_item_users),
        };
        let (histories, coverage) = Histories::gather(&data, table.min_rating, &ids);
        if coverage.covered_rows == 0 {
            return Err(nothing_covered(table, &data, &coverage, &ids));
        }
        drop(data);
        let logs = Logs::join(plan, shown, &ids, &histories, &mut warnings)?;
        let users = choose_users(table, &histories, &logs, seed)?;

        let mut files = vec![InputFile::hash("interactions", Path::new(&table.interactions))?];
        for (key, path) in [("items", &table.items), ("item_ids", &table.item_ids)] {
            files.extend(path.as_ref().map(|path| InputFile::hash(key, Path::new(path))).transpose()?);
        }
        let (source, description) = match (table.named_model(), opened) {
            (Model::BuiltIn(model), _) => {
                model.check_size(coverage.covered_users, ids.len())?;
                let description = format!("{}, built in, trained on these interactions.", built_in_title(&model));
                (Source::BuiltIn(model), description)
            }
            (Model::None, _) => (Source::None, "There is no model, so nothing here is a causal claim.".into()),
            (_, opened) => {
                let opened = opened.expect("all but built-in models are opened");
                files.extend(
                    opened.files.iter().map(|path| InputFile::hash("model", path)).collect::<Result<Vec<_>>>()?,
                );
                (Source::Given(opened.model), opened.description)
            }
        };
        let catalogue = catalogue.aligned(&ids);
        let summary = summarise(table, description, coverage, &catalogue, &histories, users.len(), warnings);
        let fingerprint = fingerprint(plan.seed, table, &files);
        for (_, path, _) in plan.logs() {
            files.push(InputFile::hash("explanations", Path::new(path))?);
        }
        Ok(Self {
            applicants: None,
            histories: Arc::new(histories),
            catalogue: Arc::new(catalogue),
            users,
            logs,
            source,
            files,
            fingerprint,
            summary,
            seed,
        })
    }

    /// Fails if a file is not the one that a stored run was made from.
    pub fn require_same_as(&self, stored: &[InputFile]) -> Result<()> {
        require_unchanged(&self.files, stored)
    }

    /// Where things trained on these inputs are kept, if there is a project to keep them.
    pub fn shelf<'a>(&'a self, project: Option<&'a Path>) -> Box<dyn Shelf + 'a> {
        match project {
            Some(folder) => Box::new(ProjectShelf { folder, scope: &self.fingerprint }),
            None => Box::new(NoShelf),
        }
    }

    /// The model, which a built-in one is first trained for, or taken from the shelf.
    pub fn model(&self, shelf: &dyn Shelf, progress: &dyn Progress) -> Result<Arc<dyn Recommender>> {
        match &self.source {
            Source::BuiltIn(model) => model.fit(
                &self.histories,
                self.catalogue.entries.len(),
                shelf,
                self.seed.child("recommender"),
                progress,
            ),
            Source::Given(model) => Ok(model.clone()),
            Source::None => Err(Error::new(
                ErrorCode::Unsupported,
                "The plan has no model to ask about edited histories.",
                "Set `model` to the product's own recommender, as an ONNX file or a URL.",
            )),
        }
    }
}

fn open_model(table: &RecommenderPlan) -> Result<Option<Opened>> {
    let id_map = Path::new(table.item_ids.as_deref().unwrap_or_default());
    Ok(match table.named_model() {
        Model::BuiltIn(_) | Model::None => None,
        Model::File(path) => {
            let model = OnnxRecommender::open(path, id_map)?;
            Some(Opened {
                ids: model.item_ids().to_vec(),
                description: model.describe(),
                files: model.files(),
                model: Arc::new(model),
            })
        }
        Model::Url(url) => {
            let ids = read_id_map(id_map)?;
            let model = HttpRecommender::connect(url, ids.clone())?;
            Some(Opened { ids, description: model.describe(), files: Vec::new(), model: Arc::new(model) })
        }
    })
}

fn built_in_title(model: &BuiltIn) -> String {
    match model {
        BuiltIn::Ease { lambda } => format!("EASE (λ {lambda})"),
        BuiltIn::ItemKnn { neighbours } => format!("Item-kNN ({neighbours} neighbours)"),
        BuiltIn::Vae { hidden, latent, epochs } => format!("A {hidden}/{latent} VAE ({epochs} epochs)"),
    }
}

/// Paths play no part, so that moving the files changes nothing.
fn fingerprint(seed: u64, table: &RecommenderPlan, files: &[InputFile]) -> String {
    let model = match table.named_model() {
        Model::BuiltIn(model) => built_in_title(&model),
        Model::Url(url) => url.into(),
        Model::File(_) => "file".into(),
        Model::None => "none".into(),
    };
    let contents: Vec<&str> =
        files.iter().filter(|file| file.key != "items").map(|file| file.sha256.as_str()).collect();
    let settings = (seed, model, table.min_rating, table.min_item_users, &table.read.interactions);
    Fingerprint::new("recommender").with_json(&settings).with_json(&contents).finish()
}

fn choose_users(table: &RecommenderPlan, histories: &Histories, logs: &Logs, seed: Seed) -> Result<Vec<String>> {
    let with_history =
        || histories.all().iter().filter(|history| !history.events.is_empty()).map(|history| &history.user);
    let mut everyone: Vec<&String> = logs.users().unwrap_or_else(|| with_history().collect());
    match &table.users {
        None => {}
        // Each user draws a number, so a larger sample holds the smaller, whatever the file's order.
        Some(Users::Sample(size)) => {
            let seed = seed.child("users");
            let mut draws: Vec<(u64, usize)> = everyone.iter().map(|user| seed.child(user).number()).zip(0..).collect();
            draws.sort_unstable();
            draws.truncate(*size);
            draws.sort_unstable_by_key(|&(_, at)| at);
            everyone = draws.into_iter().map(|(_, at)| everyone[at]).collect();
        }
        Some(Users::Ids(ids)) => {
            if let Some(unknown) = ids.iter().find(|id| histories.of(id).is_none()) {
                let message = format!(
                    "`users` names \"{unknown}\", who is not in {}.",
                    paths::file_name(Path::new(&table.interactions))
                );
                return Err(Error::new(
                    ErrorCode::BadPlan,
                    message,
                    format!("Ids are compared as text. The file's look like \"{}\".", everyone[0]),
                ));
            }
            if let Some(unlogged) = logs.users().and_then(|logged| ids.iter().find(|id| !logged.contains(id))) {
                let message = format!("`users` names \"{unlogged}\", for whom no logged explanation can be audited.");
                return Err(Error::new(ErrorCode::BadPlan, message, "List only users who are in the log."));
            }
            everyone = ids.iter().collect();
        }
    }
    Ok(everyone.into_iter().cloned().collect())
}

fn nothing_covered(
    table: &RecommenderPlan,
    data: &whyso_core::Interactions,
    coverage: &Coverage,
    ids: &[String],
) -> Error {
    let file = paths::file_name(Path::new(&table.interactions));
    let (message, cure): (String, String) = match (
        table.min_rating,
        data.rows.iter().filter_map(|row| row.rating).reduce(f32::max),
    ) {
        _ if data.rows.is_empty() => {
            (format!("{file} holds no interactions."), "Choose a file with a row for each rating or click.".into())
        }
        (Some(_), None) => (
            format!("`min_rating` is set, but {file} has no ratings."),
            "Remove `min_rating`, so that every row counts.".into(),
        ),
        (Some(least), Some(highest)) if coverage.liked_rows == 0 => (
            format!("No row of {file} is rated {least} or more; the highest rating is {highest}."),
            "Lower `min_rating`.".into(),
        ),
        _ if ids.is_empty() => {
            (format!("No item in {file} is liked by {} users.", table.min_item_users), "Lower `min_item_users`.".into())
        }
        _ => (
            format!(
                "The model knows none of the items in {file}: its ids look like \"{}\", and the file's like \"{}\".",
                ids[0], data.items[0]
            ),
            "Set `item_ids` to the id map that was saved with the model. Ids are compared as text.".into(),
        ),
    };
    Error::new(ErrorCode::BadPlan, message, cure)
}

pub(crate) fn warn_of_rejections(path: &str, kind: &str, report: &Report, warnings: &mut Vec<String>) {
    if let Some(first) = report.rejections.first() {
        warnings.push(format!(
            "{} of the {} rows of {} could not be read, first at line {} ({}). The preview, or `whyso inspect --as {kind}`, lists them.",
            count(report.rejected),
            count(report.rows),
            paths::file_name(Path::new(path)),
            first.line,
            first.reason.trim_end_matches('.'),
        ));
    }
}

fn summarise(
    table: &RecommenderPlan,
    model: String,
    coverage: Coverage,
    catalogue: &Catalogue,
    histories: &Histories,
    cases: usize,
    mut warnings: Vec<String>,
) -> DataSummary {
    let covered = coverage.covered_rows as f64 / coverage.liked_rows as f64;
    let rows = table.min_rating.map_or_else(|| "interactions".into(), |least| format!("ratings of {least} and up"));
    let mut notes = vec![
        format!(
            "The model covers {} of the {} {rows}, and {} of their {} items.",
            percent(covered),
            count(coverage.liked_rows),
            count(coverage.covered_items),
            count(coverage.liked_items)
        ),
        format!(
            "{} of {} users are left with a history, and the plan audits {}.",
            count(coverage.covered_users),
            count(coverage.users),
            count(cases)
        ),
    ];
    if table.named_model() == Model::None {
        notes[0] = format!("There are {} {rows}.", count(coverage.liked_rows));
    }
    if covered < 0.5 && table.item_ids.is_some() {
        warnings.push(
            "The model knows less than half of the data. Check that the id map and the interactions belong together."
                .into(),
        );
    }
    let described_items = catalogue.entries.iter().filter(|entry| entry.has_attributes()).count();
    if table.items.is_none() {
        warnings.push(
            "The plan names no `items` file, so items show by id and narrators have nothing to say of them.".into(),
        );
    } else if 2 * described_items < coverage.model_items {
        warnings.push(format!(
            "Only {} of the model's {} items have attributes. Check that the items file uses the same ids.",
            count(described_items),
            count(coverage.model_items)
        ));
    }
    let mut lengths: Vec<usize> =
        histories.all().iter().map(|history| history.events.len()).filter(|&length| length > 0).collect();
    lengths.sort_unstable();
    DataSummary {
        model,
        coverage,
        described_items,
        attributes: catalogue.attributes.clone(),
        cases,
        median_history: lengths[lengths.len() / 2],
        notes,
        warnings,
    }
}
