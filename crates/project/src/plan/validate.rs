//! What can be wrong with a plan before any file is opened.

use std::collections::HashSet;

use whyso_core::{Error, Result, words::suggest};

use super::{
    FORMAT, Plan,
    recommender::{Model, RecommenderPlan, Users},
};

/// The greatest whole number that survives JSON.
const GREATEST_SEED: u64 = (1 << 53) - 1;

pub fn require(holds: bool, message: impl Into<String>, hint: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::bad_plan(message, hint)) }
}

pub fn within(key: &str, value: usize, least: usize, most: usize) -> Result<()> {
    require(
        (least..=most).contains(&value),
        format!("`{key}` is {value}."),
        format!("Give a number from {least} to {most}."),
    )
}

pub fn each_once<'a>(key: &str, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    names
        .into_iter()
        .try_for_each(|name| require(seen.insert(name), format!("`{key}` names \"{name}\" twice."), "Name each once."))
}

/// A plan is stored in the project and shown in reports, so it must hold no secret.
pub fn without_secret(key: &str, url: &str) -> Result<()> {
    let (host, query) = (
        url.split(['/', '?', '#']).nth(2).unwrap_or_default(),
        url.split_once('?').unwrap_or_default().1.to_lowercase(),
    );
    let names_a_secret = |pair: &str| {
        let name = pair.split('=').next().unwrap_or_default();
        ["key", "token", "secret", "password", "auth", "signature", "credential"].iter().any(|word| name.contains(word))
            || ["code", "sig", "pwd", "jwt"].contains(&name)
    };
    let hint =
        "Take it out, and give it through the environment, as docs/language-models.md and docs/protocols.md say.";
    require(
        !host.contains('@') && !query.split('&').any(names_a_secret),
        format!("The URL in `{key}` holds a password or key."),
        hint,
    )
}

pub fn known(role: &str, name: &str, names: &[String]) -> Result<()> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    require(names.contains(&name), format!("There is no {role} called \"{name}\"."), suggest(name, &names))
}

impl Plan {
    pub fn validate(&self) -> Result<()> {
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

        self.responder.iter().try_for_each(|(name, responder)| responder.validate(name, self))?;
        self.checks.tables().try_for_each(|table| table.validate(self))
    }

    pub fn recommender(&self) -> Result<&RecommenderPlan> {
        let hint = "Add one that names at least `interactions`, the file of ratings or clicks.";
        self.recommender.as_ref().ok_or_else(|| Error::bad_plan("The plan has no [recommender] table.", hint))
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
                let hint = format!(
                    "{} Or give a URL, or an ONNX file with its `item_ids`.",
                    suggest(model, &["ease", "item-knn", "vae"])
                );
                require(false, format!("There is no built-in model called \"{model}\"."), hint)
            }
            // Whether it needs one shows in its first answer.
            Model::Url(_) => Ok(()),
            Model::File(_) => require(
                self.item_ids.is_some(),
                "The plan names a model but no id map, so its columns can't be matched with items.",
                "Set `item_ids` to a text file whose line n holds the id of the model's column n.",
            ),
        }?;
        self.validate_asking()?;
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

    /// The keys that say how a model made elsewhere is asked.
    fn validate_asking(&self) -> Result<()> {
        let model = self.named_model();
        let (is_file, of_sequences) = (matches!(model, Model::File(_)), "an ONNX model of sequences");
        for (key, is_set, fits, whom) in [
            ("top", self.top.is_some(), matches!(model, Model::Url(_)), "a model behind a URL"),
            ("window", self.window.is_some(), !matches!(model, Model::BuiltIn(_)), "a model of your own"),
            ("padding_side", self.padding_side.is_some(), is_file, of_sequences),
            ("padding_id", self.padding_id.is_some(), is_file, of_sequences),
        ] {
            let message = format!("`{key}` is for {whom}, and the model is \"{}\".", self.model);
            require(!is_set || fits || model == Model::None, message, format!("Remove `{key}`."))?;
        }
        self.top.map_or(Ok(()), |top| within("top", top, 1, 10_000))?;
        self.window.map_or(Ok(()), |window| within("window", window, 1, 100_000))
    }
}
