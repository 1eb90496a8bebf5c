//! Reads all the files that `[concepts]` names. Nothing is trained here, and only an explained model is fetched.

use std::{collections::BTreeMap, fs, io::Read, path::Path, sync::Arc};

use whyso_concepts::{Claimed, Diagram, Method, Pairs, Sheet, Simulation, Split, Truth, World, WorldFile};
use whyso_core::{Error, ErrorCode, Fingerprint, Progress, Result, Seed, words::count};
use whyso_http::is_model_name;
use whyso_models::locate_classifier;
use whyso_project::{InputFile, Plan, paths, warn_of_rejections};
use whyso_tables::{ReadOptions, read_sheet, read_table, read_text};

use crate::{
    models::{TextModel, tuner_of},
    plan::ConceptsPlan,
};

/// The published sizes.
const TRAINING: usize = 1500;
const POOL: usize = 500;
const TEXTS: usize = 350;

const CEBAB: [(Split, &str); 3] =
    [(Split::Training, "train_exclusive.json"), (Split::Pool, "dev.json"), (Split::Test, "test.json")];

pub(crate) struct Material {
    pub title: String,
    /// Its texts are written by rules until the check is assembled.
    pub truth: Truth,
    /// By their paths, or their names on the hub.
    pub classifiers: BTreeMap<String, Arc<TextModel>>,
    pub claims: Vec<(String, Claimed)>,
    pub files: Vec<InputFile>,
    pub notes: Vec<String>,
}

/// Says whose fault it is.
fn of<T>(what: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| Error { message: format!("{what}: {}", error.message), ..error })
}

fn in_concepts<T>(result: Result<T>) -> Result<T> {
    result.map_err(|error| error.in_table("concepts.read"))
}

/// "food (bad, good); noise (loud, quiet)", in which a stray value stands out.
fn listed<'a>(concepts: impl Iterator<Item = (&'a String, &'a Vec<String>)>) -> String {
    let each: Vec<String> = concepts.map(|(name, values)| format!("{name} ({})", values.join(", "))).collect();
    each.join("; ").replace(char::is_control, " ")
}

/// CEBaB's three files, if the path is its archive or its folder, and else the one table.
fn sheets(path: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Vec<Sheet>> {
    let mut sheet = |split: Option<Split>, options: &ReadOptions| {
        let (rows, report) = in_concepts(read_sheet(Path::new(path), options))?;
        warn_of_rejections(path, "table", &report, notes)?;
        Ok(Sheet { names: report.columns.into_iter().map(|column| column.name).collect(), rows, split })
    };
    let member = |name: &str| ReadOptions { member: Some(name.into()), ..options.clone() };
    let mut start = [0; 2];
    let is_zip = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"PK";
    let may_be_cebab = options.member.is_none() && (is_zip || Path::new(path).is_dir());
    let training = may_be_cebab.then(|| sheet(Some(CEBAB[0].0), &member(CEBAB[0].1)).ok()).flatten();
    // A workbook is a zip archive too, and ignores `member`.
    match training.filter(|sheet: &Sheet| sheet.names.iter().any(|name| name == "review_majority")) {
        Some(training) => [Ok(training)]
            .into_iter()
            .chain(CEBAB[1..].iter().map(|(split, name)| sheet(Some(*split), &member(name))))
            .collect(),
        None => Ok(vec![sheet(None, options)?]),
    }
}

fn world_file(table: &ConceptsPlan, notes: &mut Vec<String>) -> Result<WorldFile> {
    let (path, refuse) = (Path::new(table.world()), |message: String, hint| Error::bad_plan(message, hint));
    let (name, built_in) = (paths::file_name(path), WorldFile::built_in(table.world()));
    let text = if built_in.is_some() { String::new() } else { read_text(path)? };
    if !Diagram::is_one(&text) {
        if table.table.is_some() || table.outcome.is_some() {
            let message = format!("{name} is no graph in DAGitty or DOT, so there are no equations to fit.");
            return Err(refuse(message, "Remove `table` and `outcome`, or name such a graph."));
        }
        return built_in.map_or_else(|| of(&name, WorldFile::parse(&text)), Ok);
    }
    let diagram = of(&name, Diagram::parse(&text))?;
    let rows = table.table.as_ref().ok_or_else(|| {
        refuse(
            format!("{name} has arrows but no equations."),
            "Set `table` to a file with a column for each node, to fit them.",
        )
    })?;
    let (data, report) = in_concepts(read_table(Path::new(rows), &table.read, &[]))?;
    warn_of_rejections(rows, "table", &report, notes)?;
    let file = of(&name, diagram.fit(&data, table.outcome.as_deref()))?;
    notes.push(format!(
        "The equations were fitted to {} rows of {}, with these values in order: {}.",
        count(data.rows.len()),
        paths::file_name(Path::new(rows)),
        listed(file.concept.iter().map(|concept| (&concept.name, &concept.values)))
    ));
    Ok(file)
}

/// The world or the pairs, with a title.
pub(crate) fn truth(table: &ConceptsPlan, seed: Seed, notes: &mut Vec<String>) -> Result<(String, Truth)> {
    if let Some(path) = &table.pairs {
        let (name, sizes) = (paths::file_name(Path::new(path)), [table.training, table.pool, table.texts]);
        let pairs =
            of(&name, Pairs::new(&sheets(path, &table.read, notes)?, sizes, table.folds(), seed.child("pairs")))?;
        let concepts =
            listed(pairs.graph.concepts().map(|at| &pairs.graph.nodes[at]).map(|node| (&node.name, &node.values)));
        let pools: Vec<usize> = pairs.pools().iter().map(Vec::len).collect();
        let (pool, training) = (count(*pools.iter().min().unwrap_or(&0)), count(pairs.texts(Split::Training).len()));
        let uses = match pools.len() {
            1 => format!(", {pool} texts for the pool and {training} for training"),
            folds => format!(" in {folds} folds, each with at least {pool} texts of the others for its pool"),
        };
        notes.push(format!("{name} gives {} test pairs{uses}. Its concepts are {concepts}.", count(pairs.edits())));
        notes.extend(pairs.notes.iter().cloned());
        return Ok((name, Truth::Pairs(pairs)));
    }
    let (file, name) = (world_file(table, notes)?, paths::file_name(Path::new(table.world())));
    let title = if file.title.is_empty() { name.clone() } else { file.title.clone() };
    let simulation = Simulation {
        world: of(&name, World::new(file))?,
        writer: None,
        training: table.training.unwrap_or(TRAINING),
        pool: table.pool.unwrap_or(POOL),
        texts: table.texts.unwrap_or(TEXTS),
        changes: table.changes,
    };
    of(&name, simulation.try_out())?;
    Ok((title, Truth::Simulated(Box::new(simulation))))
}

impl Material {
    pub fn read(plan: &Plan, table: &ConceptsPlan, progress: &dyn Progress) -> Result<Self> {
        progress.step("Reading the concepts", 0, 0)?;
        let (mut notes, mut files, mut classifiers) = (Vec::new(), Vec::new(), BTreeMap::new());
        let (title, truth) = truth(table, Seed::new(plan.seed), &mut notes)?;
        if let Some(name) = table.models().find(|name| plan.llm.contains_key(*name) && truth.known_classes().is_empty())
        {
            let message = format!("No text of {title} has a label, so \"{name}\" has no classes to choose from.");
            return Err(Error::bad_plan(message, "Add a column `label`, with each class at least once."));
        }
        let world = table.world.as_ref().filter(|world| WorldFile::built_in(world).is_none());
        let uses = |method: Method, name: &'_ String| table.methods.contains(&method) && !is_model_name(name);
        let paths = [
            ("world", world),
            ("table", table.table.as_ref()),
            ("pairs", table.pairs.as_ref()),
            ("fine_tune", table.fine_tune.as_ref().filter(|name| !is_model_name(name))),
            ("sentence_encoder", Some(&table.sentence_encoder).filter(|name| uses(Method::StMatch, name))),
            ("pretrained_encoder", table.pretrained_encoder.as_ref().filter(|name| uses(Method::PtMatch, name))),
        ];
        for (key, path) in paths {
            files.extend(path.map(|path| InputFile::hash(&format!("concepts.{key}"), Path::new(path))).transpose()?);
        }
        let is_built_in = |name: &str| tuner_of(name, None).is_some() || name == ConceptsPlan::FINE_TUNED;
        for name in table.models().filter(|name| !is_built_in(name) && !plan.llm.contains_key(*name)) {
            if !Path::new(name).is_dir() && !is_model_name(name) {
                let hint = "Name network, logistic, fine-tuned, an [llm.NAME], a text classifier's folder, or its name on the hub.";
                return Err(Error::new(ErrorCode::MissingFile, format!("There is no model's folder at {name}."), hint));
            }
            let folder = locate_classifier(name, progress)?;
            let file = InputFile::hash("concepts.model", &folder)?;
            let model = TextModel::classifier(&folder, file.sha256.clone(), &truth, &mut notes)?;
            classifiers.insert(name.clone(), Arc::new(model));
            files.push(file);
        }
        let classes = classifiers.get(&table.model).map_or(truth.graph().classes(), |model| &model.classes);
        let link = classifiers.get(&table.model).map(|model| model.link).unwrap_or_default();
        let claims = table.claims.iter().map(|(name, claim)| {
            let checked = of(&format!("The claim \"{name}\""), claim.checked(truth.graph(), classes, link));
            Ok((name.clone(), checked.map_err(|error| Error { code: ErrorCode::BadPlan, ..error })?))
        });
        Ok(Self { title, claims: claims.collect::<Result<_>>()?, truth, classifiers, files, notes })
    }

    /// What stands for an encoder on the cache: its folder's hash, or its name on the hub.
    pub(crate) fn identity(&self, key: &str, name: &str) -> String {
        let file = self.files.iter().find(|file| file.key.strip_prefix("concepts.") == Some(key));
        file.map_or_else(|| Fingerprint::new("hub").with(name).finish(), |file| file.sha256.clone())
    }
}
