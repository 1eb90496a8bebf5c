//! Reads the data and the recommender that a plan names. Nothing here touches a project, so bad input
//! is refused before anything is written.

mod coverage;
mod export;
mod function;
mod logs;
mod probes;
mod served;
mod users;
mod windowed;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use whyso_core::{
    Cache, Catalogue, Error, Fingerprint, Histories, NoCache, Progress, Recommender, Result, Seed, Subject, Timelines,
    limits,
};
use whyso_http::{Asking, HttpRecommender};
use whyso_onnx::{OnnxRecommender, SequenceSettings};
use whyso_project::{
    InputFile, Model, PaddingSide, Plan, ProjectCache, RecommenderPlan, require_unchanged, warn_of_rejections,
};
use whyso_recommenders::BuiltIn;
use whyso_tables::{read_id_map, read_interactions_and_replaced, read_items};

use self::{
    coverage::{nothing_covered, summarise},
    logs::Logs,
    users::choose_users,
    windowed::Windowed,
};

pub use self::{
    coverage::DataSummary,
    export::export_model,
    probes::{Doubts, behaviour, recall, vet_model},
    users::sample_seed,
};

pub enum Source {
    /// Trained on the plan's own data when it is first needed.
    BuiltIn(BuiltIn),
    Given(Arc<dyn Recommender>),
    None,
}

/// In a plan without a `[recommender]`, all that would come from one is empty.
pub struct Inputs {
    pub histories: Arc<Histories>,
    /// Aligned with the model's columns.
    pub catalogue: Arc<Catalogue>,
    /// Whose recommendations to audit.
    pub users: Vec<String>,
    /// Their recommendations, or what the logs showed them.
    pub subjects: Vec<Subject>,
    pub timelines: Arc<Timelines>,
    /// Sentences on how the cases were picked, which each verdict on them repeats.
    pub selections: Vec<String>,
    pub source: Source,
    pub files: Vec<InputFile>,
    /// Covers the seed, the histories and the model: all that a trained thing depends on.
    pub fingerprint: String,
    /// The checks' models that answer otherwise than the first that the project met under their names.
    pub later_models: Vec<InputFile>,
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
        if plan.recommender.is_some() { Self::of_recommender(plan, progress) } else { Ok(Self::empty(plan.seed)) }
    }

    fn empty(seed: u64) -> Self {
        Self {
            histories: Arc::default(),
            catalogue: Arc::default(),
            users: Vec::new(),
            subjects: Vec::new(),
            timelines: Arc::default(),
            selections: Vec::new(),
            source: Source::None,
            files: Vec::new(),
            fingerprint: Fingerprint::new("no recommender").with_json(&seed).finish(),
            later_models: Vec::new(),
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
        let (data, replaced, report) =
            read_interactions_and_replaced(Path::new(&table.interactions), &table.read.interactions)
                .map_err(|error| error.in_table("recommender.read.interactions"))?;
        warn_of_rejections(&table.interactions, "interactions", &report, &mut warnings)?;
        let mut catalogue = Catalogue::default();
        if let Some(path) = &table.items {
            let (items, report) = read_items(Path::new(path), &table.read.items)
                .map_err(|error| error.in_table("recommender.read.items"))?;
            warn_of_rejections(path, "items", &report, &mut warnings)?;
            catalogue = items;
        }
        catalogue.wording.verb = table.verb.clone().unwrap_or(catalogue.wording.verb);
        catalogue.wording.noun = table.noun.clone().unwrap_or(catalogue.wording.noun);

        let logs = Logs::read(plan, &mut warnings)?;
        let opened = match (opened, table.named_model()) {
            (None, Model::Url(url)) => {
                let described = catalogue.entries.iter().map(|entry| &entry.id);
                Some(connect(table, url, logs.with_shown_items(data.items.iter().chain(described).cloned().collect()))?)
            }
            (opened, _) => opened,
        };
        let ids = match (&opened, table.named_model()) {
            (Some(opened), _) => opened.ids.clone(),
            (None, Model::None) => logs.with_shown_items(data.liked_items(table.min_rating, 1)),
            (None, _) => data.liked_items(table.min_rating, table.min_item_users),
        };
        limits::CATALOGUE.check(ids.len(), format_args!("{} has", table.interactions))?;
        let (histories, coverage) = Histories::gather(&data, table.min_rating, &ids);
        if coverage.covered_rows == 0 {
            return Err(nothing_covered(table, &data, &coverage, &ids));
        }
        logs.check(plan, (&data, &histories), &ids, &mut warnings)?;
        let selections = logs.selections(&histories);
        warnings.extend_from_slice(&selections);
        let (users, histories) = (choose_users(table, &histories, &logs, seed)?, Arc::new(histories));
        let timelines = Timelines::gather(histories.clone(), (&data, &replaced), table.min_rating, &ids, &users);
        drop((data, replaced));
        let subjects = logs.subjects(&users, &timelines, &ids, seed);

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
                let opened = opened.expect("all but built-in models are opened").within(table.window);
                files.extend(
                    opened.files.iter().map(|path| InputFile::hash("model", path)).collect::<Result<Vec<_>>>()?,
                );
                (Source::Given(opened.model), opened.description)
            }
        };
        let catalogue = catalogue.aligned(&ids);
        let summary = summarise(table, description, coverage, &catalogue, &histories, users.len(), warnings);
        let fingerprint = fingerprint(plan.seed, table, &files, &ids);
        for (_, path, _) in plan.logs() {
            files.push(InputFile::hash("explanations", Path::new(path))?);
        }
        Ok(Self {
            histories,
            catalogue: Arc::new(catalogue),
            users,
            subjects,
            timelines: Arc::new(timelines),
            selections,
            source,
            files,
            fingerprint,
            later_models: Vec::new(),
            summary,
            seed,
        })
    }

    /// Fails if a file or a served model is not the one that a stored run was made from.
    pub fn require_same_as(&self, stored: &[InputFile]) -> Result<()> {
        require_unchanged(&self.files, stored)?;
        self.served_as(stored).map_or(Ok(()), |served| served.confirm())
    }

    /// Where things trained on these inputs are kept, if there is a project to keep them.
    pub fn cache<'a>(&'a self, project: Option<&'a Path>, progress: &'a dyn Progress) -> Box<dyn Cache + 'a> {
        match project {
            Some(folder) => {
                Box::new(ProjectCache { folder, scope: &self.fingerprint, served: self.served(), progress })
            }
            None => Box::new(NoCache),
        }
    }

    /// The model, which a built-in one is first trained for, or taken from the cache.
    pub fn model(&self, cache: &dyn Cache, progress: &dyn Progress) -> Result<Arc<dyn Recommender>> {
        match &self.source {
            Source::BuiltIn(model) => model.fit(
                &self.histories,
                self.catalogue.entries.len(),
                cache,
                self.seed.child("recommender"),
                progress,
            ),
            Source::Given(model) => Ok(model.clone()),
            Source::None => Err(Error::unsupported(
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
        Model::File(path) if function::is_code(path) => Some(function::open(path, read_id_map(id_map)?)?),
        Model::File(path) => {
            let pads_right = table.padding_side.map(|side| side == PaddingSide::Right);
            let settings = SequenceSettings { window: table.window, pads_right, padding_id: table.padding_id };
            let model = OnnxRecommender::open_with(path, read_id_map(id_map)?, id_map, settings)?;
            Some(Opened {
                ids: model.item_ids().to_vec(),
                description: model.describe(),
                files: model.files(),
                model: Arc::new(model),
            })
        }
        // Its items are those of the data, which is yet to be read.
        Model::Url(_) if table.item_ids.is_none() => None,
        Model::Url(url) => Some(connect(table, url, read_id_map(id_map)?)?),
    })
}

fn connect(table: &RecommenderPlan, url: &str, ids: Vec<String>) -> Result<Opened> {
    let usual = Asking { has_id_map: table.item_ids.is_some(), ..Asking::default() };
    let model = HttpRecommender::open(url, ids.clone(), Asking { top: table.top.unwrap_or(usual.top), ..usual })?;
    Ok(Opened { ids, description: model.describe(), files: Vec::new(), model: Arc::new(model) })
}

impl Opened {
    /// Cuts histories to the plan's window, unless the model does so itself.
    fn within(self, window: Option<usize>) -> Self {
        let Some(window) = window.filter(|_| self.model.window().is_none()) else { return self };
        let description =
            format!("{}. It is given the last {window} items of a history.", self.description.trim_end_matches('.'));
        Self { model: Arc::new(Windowed { model: self.model, window }), description, ..self }
    }
}

fn built_in_title(model: &BuiltIn) -> String {
    match model {
        BuiltIn::Ease { lambda } => format!("EASE (λ {lambda})"),
        BuiltIn::ItemKnn { neighbours } => format!("Item-kNN ({neighbours} neighbours)"),
        BuiltIn::Vae { hidden, latent, epochs } => format!("A {hidden}/{latent} VAE ({epochs} epochs)"),
    }
}

/// Paths play no part, so that moving the files changes nothing.
fn fingerprint(seed: u64, table: &RecommenderPlan, files: &[InputFile], ids: &[String]) -> String {
    let model = match table.named_model() {
        Model::BuiltIn(model) => built_in_title(&model),
        Model::Url(url) => url.into(),
        Model::File(_) => "file".into(),
        Model::None => "none".into(),
    };
    let contents: Vec<&str> =
        files.iter().filter(|file| file.key != "items").map(|file| file.sha256.as_str()).collect();
    let settings = (seed, model, table.min_rating, table.min_item_users, &table.read.interactions);
    let mut fingerprint = Fingerprint::new("recommender").with_json(&settings).with_json(&contents);
    let asking = (table.top, table.window, table.padding_side, table.padding_id);
    if asking != (None, None, None, None) {
        fingerprint = fingerprint.with_json(&asking);
    }
    // With no id map, the items file and the logs have a part in the columns.
    if matches!(table.named_model(), Model::Url(_)) && table.item_ids.is_none() {
        fingerprint = fingerprint.with_json(&ids);
    }
    fingerprint.finish()
}
