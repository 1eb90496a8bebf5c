//! The one guard on every place that a user tells Whyso to write: it is never a project's own file,
//! an input or a plan, under any name.

use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use whyso_core::{Error, Result};

use crate::{
    inputs::InputFile,
    paths,
    plan::Plan,
    store::{Store, lock},
};

/// What any project or shard keeps in its folder.
const OWN_FILES: [&str; 6] = [
    "project.sqlite",
    "project.sqlite-wal",
    "project.sqlite-shm",
    "project.sqlite-journal",
    "audit.lock",
    "shard.json",
];
const OWN_FOLDERS: [&str; 5] = ["shelf", "shards", "prompts", "studies", "calibrations"];
/// Each pair marks the folder of a trained judge or a tuned narrator.
const MARKS_OF_TRAINING: [[&str; 2]; 2] = [["card.json", "model"], ["tuning.json", "pairs.jsonl"]];
/// No plan is larger, so no larger file is read to see whether it is one.
const LARGEST_PLAN: u64 = 4_000_000;

/// The default knows no project's inputs, but keeps every project's own files and every plan.
#[derive(Default)]
pub struct Guard {
    projects: Vec<PathBuf>,
    /// What runs have read, and the files that plans were locked from.
    recorded: Vec<PathBuf>,
    /// The same by name and contents, which also covers what no plan names, such as a model's weights.
    hashed: Vec<InputFile>,
    /// What is only named by a plan that has yet to run.
    planned: Vec<PathBuf>,
    is_replaceable: Option<fn(&str) -> bool>,
}

impl Guard {
    pub fn of(store: &Store) -> Result<Self> {
        Self::default().and(store)
    }

    /// Of the project in `folder`, if there is one.
    pub fn of_any(folder: Option<&Path>) -> Result<Self> {
        folder
            .filter(|folder| Store::exists(folder))
            .map_or(Ok(Self::default()), |folder| Self::of(&Store::open(folder)?))
    }

    pub fn and(mut self, store: &Store) -> Result<Self> {
        self.projects.push(store.folder().into());
        for mark in store.run_marks()? {
            let run = store.numbered_run(mark.number)?;
            self.recorded.extend(run.plan.paths());
            self.hashed.extend(run.inputs);
        }
        for entry in lock::entries(store)? {
            self.recorded.extend(entry.file(store.folder()));
            self.hashed.extend(entry.entry.terms.inputs);
        }
        Ok(self.and_plan(&store.draft()?))
    }

    pub fn and_plan(mut self, plan: &Plan) -> Self {
        self.planned.extend(plan.paths());
        self
    }

    /// Without what no run has read yet.
    pub fn on_record(self) -> Self {
        Self { planned: Vec::new(), ..self }
    }

    /// For saving a plan or a world again: a file with such a text may go, unless it is on record.
    pub fn replacing(self, is_replaceable: fn(&str) -> bool) -> Self {
        Self { is_replaceable: Some(is_replaceable), ..self }
    }

    /// Writes the file whole or not at all.
    pub fn write<T>(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        self.allow(path).and_then(|()| paths::write_whole(path, write))
    }

    pub fn write_bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.allow(path).and_then(|()| paths::write_bytes(path, bytes))
    }

    /// Fails if putting a file or a folder at `path` would harm what is guarded.
    pub fn allow(&self, path: &Path) -> Result<()> {
        let refuse =
            |what: &str| Err(Error::usage(format!("{} {what}.", path.display()), "Choose another name or folder."));
        let real = paths::real(path);
        let is_among = |inputs: &[PathBuf]| inputs.iter().any(|input| self.would_alter(&real, &paths::real(input)));
        let is_kept = self.is_own(&real) || is_among(&self.recorded) || self.is_hashed(&real)?;
        let text = if is_kept { None } else { small_text(&real) };
        let is_replaceable = self.is_replaceable.zip(text.as_deref()).is_some_and(|(is, text)| is(text));
        if is_kept || !is_replaceable && is_among(&self.planned) {
            refuse("is part of the project, or one of its inputs")
        } else if !is_replaceable && real.is_file() && is_among(&named_nearby(&real)) {
            refuse("is an input of a plan beside it")
        } else if is_database(&real) {
            refuse("holds a database, which would be lost")
        } else if !is_replaceable && text.is_some_and(|text| holds_settings(&real, &text)) {
            refuse("holds a plan or other settings, which would be lost")
        } else {
            Ok(())
        }
    }

    fn is_own(&self, real: &Path) -> bool {
        let is_called =
            |path: &Path, names: &[&str]| names.iter().any(|name| paths::file_name(path).eq_ignore_ascii_case(name));
        // A project may share its folder with the user's files, so a new file in `studies` is theirs to make.
        let is_of_a_project = |part: &Path| {
            part.parent().is_some_and(Store::exists)
                && (is_called(part, &OWN_FILES) || is_called(part, &OWN_FOLDERS) && (part == real || real.is_file()))
        };
        let is_trained =
            |folder: &Path| MARKS_OF_TRAINING.iter().any(|marks| marks.iter().all(|mark| folder.join(mark).exists()));
        let names = || OWN_FILES.iter().chain(&OWN_FOLDERS);
        let mut linked = self.projects.iter().flat_map(|project| names().map(move |name| project.join(name)));
        is_called(real, &OWN_FILES[..1])
            || real.ancestors().any(is_of_a_project)
            || real.is_file() && real.ancestors().skip(1).any(is_trained)
            || real.is_file() && linked.any(|own| real.ancestors().any(|part| paths::are_one(part, &own)))
    }

    fn would_alter(&self, real: &Path, input: &Path) -> bool {
        let has_weights_at = |suffix: &str| real.as_os_str() == &*format!("{}{suffix}", input.display());
        // A new file alters a folder that is read whole, unless the project is in there, which alters it anyway.
        let holds_project = self.projects.iter().any(|project| paths::real(project).starts_with(input));
        let is_inside = real.ancestors().any(|part| paths::are_one(part, input)) && (real.is_file() || !holds_project);
        real == input && !holds_project
            || is_inside
            || real.exists() && [".data", "_data"].into_iter().any(has_weights_at)
    }

    fn is_hashed(&self, real: &Path) -> Result<bool> {
        let name = paths::file_name(real);
        if !real.is_file() || self.hashed.iter().all(|file| file.name != name) {
            return Ok(false);
        }
        let found = InputFile::hash("", real)?;
        Ok(self.hashed.iter().any(|file| file.is_copy_of(&found)))
    }
}

/// What the plans in a file's folder, and in the one above, name.
fn named_nearby(file: &Path) -> Vec<PathBuf> {
    let nearby = file.ancestors().skip(1).take(2).flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let plans = nearby.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    plans
        .filter_map(|path| Some(Plan::parse(&small_text(&path)?, "").ok()?.resolved(path.parent()?).paths()))
        .flatten()
        .collect()
}

/// Such as a copy of a project's.
fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
}

fn small_text(path: &Path) -> Option<String> {
    let is_small = path.metadata().is_ok_and(|about| about.is_file() && about.len() <= LARGEST_PLAN);
    is_small.then(|| whyso_tables::read_text(path).ok())?
}

/// A plan is known by its contents, since no project knows every plan that it was or will be run with.
/// One that is being edited may not parse, and is known by its name.
fn holds_settings(path: &Path, text: &str) -> bool {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    is_toml && !text.trim().is_empty() || Plan::parse(text, "").is_ok_and(|plan| plan != Plan::default())
}
