//! Tables of labels that leave a study, for a plan or a judge. Each is known by its hash, so that
//! when a rater is excluded or deleted, whatever was made from their answers stops counting too.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};
use whyso_audit::StudyRecord;
use whyso_core::{Error, Fingerprint, Result, hex};
use whyso_project::{Store, Study, paths};
use whyso_study::Question;
use whyso_tables::Format;

use crate::tables;

/// Records whose answers these bytes hold, if they are a table of labels.
pub(super) fn note(store: &Store, record: &StudyRecord, table: &str, bytes: &[u8]) -> Result<()> {
    let Some(question) = Question::of_table(table) else { return Ok(()) };
    let is_asked = |item: u32| record.design.items[item as usize].question == question;
    let raters = record.raters.iter().filter(|(rater, answers)| {
        rater.counts() && answers.iter().any(|answer| answer.is_rating() && is_asked(answer.item))
    });
    let raters: Vec<i64> = raters.map(|(rater, _)| rater.id).collect();
    store.note_handout(&record.study, table, &hex(&Sha256::digest(bytes)), &raters)
}

/// Writes a table of labels into the project, for a plan or a judge to read.
pub fn keep_labels(project: &Path, name: &str, table: &str) -> Result<PathBuf> {
    let store = Store::open(project)?;
    store.atomically(|| keep(&store, name, table))?.ok_or_else(|| {
        let hint = "Only raters who have finished count, and an even split gives no label.";
        Error::usage("The study has no answers to pass on yet.", hint)
    })
}

/// The file is named by its contents, so that a run which has read an earlier one can still be
/// verified. `None` if it would be empty.
fn keep(store: &Store, name: &str, table: &str) -> Result<Option<PathBuf>> {
    let (record, mut bytes) = (StudyRecord::load(store, name)?, Vec::new());
    if tables::write(&record, table, Format::Jsonl, &mut bytes)?.rows == 0 {
        return Ok(None);
    }
    note(store, &record, table, &bytes)?;
    let (folder, hash) = (store.folder().join(Store::LABELS), Fingerprint::new("labels").with(&bytes).finish());
    let path = folder.join(format!("{name}-{table}-{}.jsonl", &hash[..8]));
    paths::make_folder(&folder)?;
    paths::write_bytes(&path, &bytes).map(|()| Some(path))
}

/// All that [`keep`] wrote for a study, each with its table.
fn kept(store: &Store, name: &str) -> Vec<(PathBuf, &'static str)> {
    let with_table = |path: PathBuf| {
        let file = paths::file_name(&path);
        let (stem, hash) = file.strip_suffix(".jsonl")?.rsplit_once('-')?;
        let table = Question::all()
            .iter()
            .find_map(|question| question.table.filter(|table| stem == format!("{name}-{}", table.name)))?;
        (hash.len() == 8 && hash.chars().all(|c| c.is_ascii_hexdigit())).then_some((path, table.name))
    };
    let entries = fs::read_dir(store.folder().join(Store::LABELS)).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(|entry| with_table(entry.path())).collect();
    files.sort();
    files
}

/// Makes a change in who counts, and has the project's plan follow it. With `erases`, the study's
/// kept files go too, but for those known to hold only answers that count. Call it within a transaction. Gives what the organiser should know.
pub(super) fn following(
    store: &Store,
    study: &Study,
    erases: bool,
    change: impl FnOnce() -> Result<()>,
) -> Result<Vec<String>> {
    let (files, known, before) = (kept(store, &study.name), store.handouts()?, store.raters(study)?);
    // A file that is not on record may hold the answers of anyone who counts.
    let counted: Vec<i64> = before.iter().filter(|rater| rater.counts()).map(|rater| rater.id).collect();
    for (path, table) in &files {
        let sha256 = paths::sha256(path)?;
        if known.iter().all(|handout| handout.sha256 != sha256) {
            store.note_handout(study, table, &sha256, &counted)?;
        }
    }
    change()?;
    let was_excluded = |id: i64| before.iter().any(|rater| rater.id == id && rater.excluded.is_some());
    let is_anyone_back = store.raters(study)?.iter().any(|rater| rater.counts() && was_excluded(rater.id));
    let (after, mut erased) = (store.handouts()?, Vec::new());
    for (path, _) in files.iter().filter(|_| erases) {
        let sha256 = paths::sha256(path)?;
        let is_sound = known.iter().any(|handout| handout.sha256 == sha256)
            && after.iter().any(|handout| handout.sha256 == sha256 && !handout.is_revoked);
        erased.extend((!is_sound).then_some(path.as_path()));
    }
    let is_outdated =
        |file: &Path| erased.contains(&file) || (is_anyone_back && files.iter().any(|(kept, _)| kept == file));
    let renewed = renew_plan(store, study, is_outdated)?;
    let changed =
        renewed.iter().filter(|[old, new]| old != new).map(|both| both.each_ref().map(|path| paths::file_name(path)));
    let mut notes: Vec<String> = changed
        .map(|[old, new]| {
            format!("The project's plan now names {new} in place of {old}. Run it to bring the findings up to date.")
        })
        .collect();
    if store.revoked_handouts()?.len() > known.iter().filter(|handout| handout.is_revoked).count() {
        notes.push(
            "Tables that were made with those answers no longer count here, nor do judges and calibrations made from them."
                .into(),
        );
    }
    let mut gone = Vec::new();
    for &path in erased.iter().filter(|&&path| renewed.iter().all(|[_, new]| new != path)) {
        fs::remove_file(path).map_err(|cause| Error::writing(path, &cause))?;
        gone.push(paths::file_name(path));
    }
    if !gone.is_empty() {
        let gone = gone.join(", ");
        notes.push(format!(
            "The study's files of answers went too ({gone}). A plan that names one needs it put in again."
        ));
    }
    Ok(notes)
}

/// Makes afresh each of the study's tables in the project's plan that is revoked or outdated, and gives
/// their old and new paths.
fn renew_plan(store: &Store, study: &Study, is_outdated: impl Fn(&Path) -> bool) -> Result<Vec<[PathBuf; 2]>> {
    let (mut plan, handouts) = (store.draft()?, store.handouts()?);
    let (version, mut renewed) = (plan.version(), Vec::new());
    for path in plan.checks.tables_mut().filter_map(|table| table.label_files_mut()) {
        let (old, sha256) = (PathBuf::from(&*path), paths::sha256(Path::new(path)).unwrap_or_default());
        let handout = handouts.iter().find(|handout| handout.study == study.name && handout.sha256 == sha256);
        if let Some(handout) = handout.filter(|handout| handout.is_revoked || is_outdated(&old))
            && let Some(new) = keep(store, &study.name, &handout.table)?
        {
            *path = new.to_string_lossy().into_owned();
            renewed.push([old, new]);
        }
    }
    if !renewed.is_empty() {
        store.replace_draft(&version, &plan)?;
    }
    Ok(renewed)
}
