//! A LightGBM or XGBoost file, scored with no help from its library.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
    sync::Arc,
};

use whyso_core::{
    Answers, Classifier, Error, Profile, Result, Scoring, Table, limits,
    words::{count, some_of},
};
use whyso_onnx::{Encoding, match_booster};
use whyso_trees::{Booster, Link, Scorer};

use super::OpenedClassifier;

struct Boosted {
    scorer: Scorer,
    labels: Vec<String>,
    scoring: Scoring,
}

fn start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    if is_read { start } else { Vec::new() }
}

/// By how it begins, since neither library keeps to an extension.
pub(super) fn is_booster(path: &Path) -> bool {
    Booster::begins(&start(path))
}

/// The same for a file that may as well be a table, as any JSON may.
pub(super) fn is_surely_booster(path: &Path) -> bool {
    let start = String::from_utf8_lossy(&start(path)).into_owned();
    is_booster(path) && (start.contains("learner") || start.contains("version="))
}

pub(super) fn open(path: &Path, table: &Table, encoding: &Encoding) -> Result<OpenedClassifier> {
    let unreadable = |cause| Error::reading(path, &cause);
    let bad = |what: &str, hint: &str| Error::bad_model(format!("{} {what}.", path.display()), hint);
    let size = fs::metadata(path).map_err(unreadable)?.len();
    limits::Limit { hint: "Train it with fewer or smaller trees.", ..limits::MODEL }
        .check(size, format_args!("{} holds", path.display()))?;
    let booster = Booster::read(&fs::read(path).map_err(unreadable)?).map_err(|why| bad(&why.what, why.hint))?;
    limits::COLUMNS.check(booster.features.len(), format_args!("{} takes", path.display()))?;
    let (mut ensemble, matching) = match_booster(&booster, table, encoding)?;

    // A regression on 0 and 1 is used as a probability is, and holding it within those changes no decision.
    let is_cut_as_chance = encoding.threshold.is_some_and(|threshold| threshold > 0.0 && threshold < 1.0);
    ensemble.link = match ensemble.link {
        Link::Raw if is_cut_as_chance && !booster.turns_at_zero => Link::Share,
        Link::Exponential if is_cut_as_chance => Link::Rate,
        link => link,
    };
    let is_raw = matches!(ensemble.link, Link::Raw | Link::Exponential);
    if is_raw && ensemble.outputs == 1 && encoding.threshold.is_none() && !booster.turns_at_zero {
        let what = format!("has the objective \"{}\", and gives one score that is no probability", booster.objective);
        return Err(bad(&what, "Set `threshold` to the score at which its decision turns, such as 0 for a logit."));
    }

    let labels: Vec<String> = (0..ensemble.classes()).map(|class| class.to_string()).collect();
    let trees = ensemble.trees.iter().filter(|tree| tree.nodes.len() > 1).count();
    let mut description = format!(
        "The classifier is {}'s, with {} trees, and answers \"{}\"{}. {}",
        booster.library,
        count(trees),
        labels.join("\" or \""),
        if is_raw { ", without probabilities" } else { "" },
        matching.how
    );
    description.extend(booster.note.iter().map(|note| format!(" {note}")));
    // XGBoost takes a category's place in the DataFrame, and before version 3.1 did not save what was there.
    let bare = booster.features.iter().zip(&ensemble.inputs).filter(|(feature, input)| {
        let is_coded = encoding.codes.contains_key(&table.fields[input.column].name);
        booster.library == "XGBoost" && feature.is_category && feature.categories.is_empty() && !is_coded
    });
    let bare: Vec<String> = bare.map(|(_, input)| format!("\"{}\"", table.fields[input.column].name)).collect();

    let (ensemble, scoring) = (Arc::new(ensemble), if is_raw { Scoring::Raw } else { Scoring::Probabilities });
    let classifier = Arc::new(Boosted { scorer: Scorer::new(ensemble.clone()), labels, scoring });
    let mut opened = OpenedClassifier::matched(classifier, Some(ensemble), description, matching, table);
    opened.warnings.extend((!bare.is_empty()).then(|| {
        let names = some_of(&bare, 5);
        format!("The model's file names no categories of {names}, so its numbers are taken as their codes. If they are not, set `codes`.")
    }));
    Ok(opened)
}

impl Classifier for Boosted {
    fn labels(&self) -> &[String] {
        &self.labels
    }

    fn columns(&self) -> Vec<usize> {
        self.scorer.ensemble().inputs.iter().map(|input| input.column).collect()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        Ok(Answers { scores: self.scorer.scores(rows), decided: None })
    }

    fn scoring(&self) -> Scoring {
        self.scoring
    }
}
