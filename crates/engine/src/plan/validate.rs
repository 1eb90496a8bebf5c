//! What can be wrong with a plan before any file is opened.

use std::collections::HashSet;

use whyso_core::{Error, ErrorCode, Result};
use whyso_faithfulness::Settings;

use super::{FORMAT, Model, Plan, RecommenderPlan, Users, suggest};
use crate::{checks::cast, judges};

/// The greatest whole number that survives JSON.
const GREATEST_SEED: u64 = (1 << 53) - 1;

pub(super) fn require(holds: bool, message: impl Into<String>, cure: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(ErrorCode::BadPlan, message, cure)) }
}

pub(super) fn within(key: &str, value: usize, least: usize, most: usize) -> Result<()> {
    require(
        (least..=most).contains(&value),
        format!("`{key}` is {value}."),
        format!("Give a number from {least} to {most}."),
    )
}

pub(super) fn each_once<'a>(key: &str, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    names
        .into_iter()
        .try_for_each(|name| require(seen.insert(name), format!("`{key}` names \"{name}\" twice."), "Name each once."))
}

/// A plan is stored in the project and shown in reports, so it must hold no secret.
pub(super) fn without_secret(key: &str, url: &str) -> Result<()> {
    let (host, query) = (
        url.split(['/', '?', '#']).nth(2).unwrap_or_default(),
        url.split_once('?').unwrap_or_default().1.to_lowercase(),
    );
    let names_a_secret = |pair: &str| {
        let name = pair.split('=').next().unwrap_or_default();
        ["key", "token", "secret", "password", "auth", "signature", "credential"].iter().any(|word| name.contains(word))
            || ["code", "sig", "pwd", "jwt"].contains(&name)
    };
    let cure =
        "Take it out, and give it through the environment, as docs/language-models.md and docs/protocols.md say.";
    require(
        !host.contains('@') && !query.split('&').any(names_a_secret),
        format!("The URL in `{key}` holds a password or key."),
        cure,
    )
}

pub(super) fn known(role: &str, name: &str, names: &[String]) -> Result<()> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    require(names.contains(&name), format!("There is no {role} called \"{name}\"."), suggest(name, &names))
}

impl Plan {
    pub(crate) fn validate(&self) -> Result<()> {
        require(
            self.format == FORMAT,
            format!("The plan has format {}.", self.format),
            format!("Write `format = {FORMAT}`, or leave it out."),
        )?;
        require(
            self.seed <= GREATEST_SEED,
            "The seed is too large.",
            format!("Give a seed from 0 to {GREATEST_SEED}."),
        )?;
        self.recommender.iter().try_for_each(RecommenderPlan::validate)?;
        self.validate_servers()?;
        self.validate_thresholds()?;
        self.recourse.iter().try_for_each(|table| table.validate(self))?;
        self.responder.iter().try_for_each(|(name, responder)| responder.validate(name, self))?;
        self.concepts.iter().try_for_each(|table| table.validate(self))?;
        self.dialogue.iter().try_for_each(|table| table.validate(self))?;
        self.stability.iter().try_for_each(|settings| self.validate_stability(settings))?;
        self.faithfulness.iter().try_for_each(|settings| self.validate_faithfulness(settings))
    }

    pub(crate) fn recommender(&self) -> Result<&RecommenderPlan> {
        let cure = "Add one that names at least `interactions`, the file of ratings or clicks.";
        self.recommender
            .as_ref()
            .ok_or_else(|| Error::new(ErrorCode::BadPlan, "The plan has no [recommender] table.", cure))
    }

    fn validate_stability(&self, settings: &whyso_stability::Settings) -> Result<()> {
        require(
            self.recommender()?.named_model() != Model::None,
            "The stability check needs a model, to know what is recommended.",
            "Give a `model`, or take the stability check out of the plan.",
        )?;
        let lists = [
            ("narrators", settings.narrators.len()),
            ("kinds", settings.kinds.len()),
            ("levels", settings.levels.len()),
        ];
        for (key, length) in lists {
            require(
                length > 0,
                format!("`{key}` of [stability] is empty."),
                "Choose at least one. A plan file can also leave the key out.",
            )?;
        }
        each_once("narrators", settings.narrators.iter().map(String::as_str))?;
        for name in &settings.narrators {
            known("narrator", name, &cast::narrator_names(self))?;
            require(
                self.narrator.get(name).is_none_or(|narrator| narrator.explanations.is_none()),
                format!("\"{name}\" is a log of explanations, so it can't be asked about a changed history."),
                "Take it out of the stability check, or give the `url` of the system that wrote it.",
            )?;
        }
        each_once("kinds", settings.kinds.iter().map(|kind| kind.name()))?;
        settings
            .levels
            .iter()
            .try_for_each(|&level| within("levels", level.into(), 1, whyso_stability::LEVELS.len()))?;
        require(
            settings.ascending_levels().len() == settings.levels.len(),
            "`levels` names a level twice.",
            "Name each once.",
        )?;
        within("repeats", settings.repeats, 1, 100)?;
        within("top_k", settings.top_k, 1, 1000)?;
        within("max_removals", settings.max_removals, 1, 100_000)
    }

    fn validate_faithfulness(&self, settings: &Settings) -> Result<()> {
        if self.recommender()?.named_model() == Model::None {
            require(
                !settings.narrators.is_empty() && self.logs().count() == settings.narrators.len(),
                "With no model there are no removal sets, so only logged explanations can be audited.",
                "Name only [narrator.NAME] tables with `explanations` in `narrators`, or give a `model`.",
            )?;
        }
        require(!settings.methods.is_empty(), "`methods` is empty.", "Name at least one, such as \"smallest\".")?;
        each_once("methods", settings.methods.iter().map(|method| method.name()))?;
        within("top_k", settings.top_k, 1, 1000)?;
        within("max_removals", settings.max_removals, 1, 100_000)?;
        each_once("narrators", settings.narrators.iter().map(String::as_str))?;
        settings.narrators.iter().try_for_each(|name| known("narrator", name, &cast::narrator_names(self)))?;
        each_once("other_judges", judges::labelled(settings).judges().map(String::as_str))?;
        // Any other name is a folder's, and is looked for once the plan's own folder is known.
        let names = cast::judge_names(self);
        settings.judges().filter(|name| !names.contains(name)).try_for_each(|name| {
            let message = format!("A trained judge's folder can't be called \"{}\".", judges::label(name));
            require(!name.is_empty() && !names.contains(&judges::label(name)), message, "Rename it.")
        })
    }
}

impl RecommenderPlan {
    fn validate(&self) -> Result<()> {
        require(
            !self.interactions.is_empty(),
            "[recommender] names no `interactions`.",
            "Give the path of the file of ratings or clicks.",
        )?;
        require(
            self.min_rating.is_none_or(f64::is_finite),
            "`min_rating` is not a number.",
            "Give a rating, or leave it out.",
        )?;
        let model = &self.model;
        require(!model.is_empty(), "[recommender] names no `model`.", "Choose a file, a URL or a built-in model.")?;
        if let Model::Url(url) = self.named_model() {
            without_secret("model", url)?;
        }
        match self.named_model() {
            Model::BuiltIn(_) | Model::None => require(
                self.item_ids.is_none(),
                format!("`item_ids` is given, but the model \"{model}\" has no use for an id map."),
                "Remove `item_ids`, or set `model` to the ONNX file or URL that it belongs to.",
            ),
            Model::File(path)
                if self.item_ids.is_none() && path.extension().is_none() && path.components().count() <= 1 =>
            {
                let cure = format!(
                    "{} Or give a URL, or an ONNX file with its `item_ids`.",
                    suggest(model, &["ease", "item-knn", "vae"])
                );
                require(false, format!("There is no built-in model called \"{model}\"."), cure)
            }
            Model::Url(_) | Model::File(_) => require(
                self.item_ids.is_some(),
                "The plan names a model but no id map, so its columns can't be matched with items.",
                "Set `item_ids` to a text file whose line n holds the id of the model's column n.",
            ),
        }?;
        match &self.users {
            Some(Users::Sample(count)) => {
                require(*count > 0, "`users` is 0.", "Give a number of users, or leave it out for all of them.")?
            }
            Some(Users::Ids(ids)) => {
                require(!ids.is_empty(), "`users` is an empty list.", "List some ids, or leave it out for all users.")?;
                each_once("users", ids.iter().map(String::as_str))?;
            }
            None => {}
        }
        let lambda = self.ease.lambda;
        require(
            lambda > 0.0 && lambda.is_finite(),
            format!("EASE's `lambda` is {lambda}."),
            "Give a number above 0, such as 500.",
        )?;
        within("min_item_users", self.min_item_users, 1, 1_000_000)?;
        within("neighbours", self.item_knn.neighbours, 1, 100_000)?;
        within("hidden", self.vae.hidden, 1, 8192)?;
        within("latent", self.vae.latent, 1, 8192)?;
        within("epochs", self.vae.epochs, 1, 10_000)
    }
}
