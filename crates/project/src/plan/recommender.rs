//! The `[recommender]` table: the data, the model, and whose recommendations to audit.

use std::{fmt, path::Path};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, SeqAccess, Visitor},
};
use ts_rs::TS;
use whyso_core::Result;
use whyso_recommenders::BuiltIn;
use whyso_tables::ReadOptions;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct RecommenderPlan {
    pub interactions: String,
    pub items: Option<String>,
    /// A history holds the rows rated this or more. Null takes every row.
    pub min_rating: Option<f64>,
    /// A built-in name or "none", else an http(s) URL, else the path of an ONNX file.
    pub model: String,
    /// Line n names the model's column n. Needed for all but built-in models, and URLs that give their top N.
    pub item_ids: Option<String>,
    /// The length of list to ask a URL for. Null asks for 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub top: Option<usize>,
    /// The model is given only so many of a history's latest items.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub window: Option<usize>,
    /// Where an ONNX model of sequences wants its padding, and the number that stands for it. Null guesses.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub padding_side: Option<PaddingSide>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub padding_id: Option<i32>,
    /// The size of a seeded sample, or a list of ids. Null takes everyone with a history.
    pub users: Option<Users>,
    /// A built-in model leaves out the items that fewer users liked.
    pub min_item_users: usize,
    /// The words of "Because you *watched* comedy *films*". Null takes them from the catalogue.
    pub verb: Option<String>,
    pub noun: Option<String>,
    /// Marks the users as simulated wherever they show.
    pub simulated: bool,
    pub ease: EaseSettings,
    #[serde(rename = "item-knn")]
    pub item_knn: ItemKnnSettings,
    pub vae: VaeSettings,
    /// Settings for files whose form is not detected rightly.
    pub read: Reading,
}

impl Default for RecommenderPlan {
    fn default() -> Self {
        Self {
            interactions: String::new(),
            items: None,
            min_rating: None,
            model: "ease".into(),
            item_ids: None,
            top: None,
            window: None,
            padding_side: None,
            padding_id: None,
            users: None,
            min_item_users: 1,
            verb: None,
            noun: None,
            simulated: false,
            ease: EaseSettings::default(),
            item_knn: ItemKnnSettings::default(),
            vae: VaeSettings::default(),
            read: Reading::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PaddingSide {
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct EaseSettings {
    pub lambda: f64,
}

impl Default for EaseSettings {
    fn default() -> Self {
        Self { lambda: 500.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ItemKnnSettings {
    pub neighbours: usize,
}

impl Default for ItemKnnSettings {
    fn default() -> Self {
        Self { neighbours: 100 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct VaeSettings {
    pub hidden: usize,
    pub latent: usize,
    pub epochs: usize,
}

impl Default for VaeSettings {
    fn default() -> Self {
        Self { hidden: 512, latent: 128, epochs: 60 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    pub interactions: ReadOptions,
    pub items: ReadOptions,
}

/// What the key `model` names.
#[derive(Clone, Debug, PartialEq)]
pub enum Model<'a> {
    BuiltIn(BuiltIn),
    Url(&'a str),
    File(&'a Path),
    /// For logged explanations whose recommender is not at hand.
    None,
}

impl RecommenderPlan {
    pub fn named_model(&self) -> Model<'_> {
        let VaeSettings { hidden, latent, epochs } = self.vae;
        match self.model.as_str() {
            "ease" => Model::BuiltIn(BuiltIn::Ease { lambda: self.ease.lambda }),
            "item-knn" => Model::BuiltIn(BuiltIn::ItemKnn { neighbours: self.item_knn.neighbours }),
            "vae" => Model::BuiltIn(BuiltIn::Vae { hidden, latent, epochs }),
            "none" => Model::None,
            url if url.starts_with("http://") || url.starts_with("https://") => Model::Url(url),
            path => Model::File(Path::new(path)),
        }
    }

    pub(super) fn paths_mut(&mut self) -> Vec<&mut String> {
        let model = matches!(self.named_model(), Model::File(_)).then_some(&mut self.model);
        [Some(&mut self.interactions), self.items.as_mut(), model, self.item_ids.as_mut()]
            .into_iter()
            .flatten()
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(untagged)]
pub enum Users {
    Sample(usize),
    Ids(Vec<String>),
}

/// By hand, so that ids may be written as numbers and a mistake gets a useful message.
impl<'de> Deserialize<'de> for Users {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Form;

        #[derive(Deserialize)]
        #[serde(untagged, expecting = "an id must be text or a whole number")]
        enum Id {
            Text(String),
            Number(i64),
        }

        impl<'de> Visitor<'de> for Form {
            type Value = Users;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number of users or a list of their ids")
            }

            fn visit_u64<E: de::Error>(self, count: u64) -> Result<Users, E> {
                Ok(Users::Sample(usize::try_from(count).unwrap_or(usize::MAX)))
            }

            fn visit_i64<E: de::Error>(self, count: i64) -> Result<Users, E> {
                let count = u64::try_from(count).map_err(|_| E::invalid_value(de::Unexpected::Signed(count), &self))?;
                self.visit_u64(count)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Users, A::Error> {
                let mut ids = Vec::new();
                while let Some(id) = list.next_element()? {
                    ids.push(match id {
                        Id::Text(id) => id,
                        Id::Number(id) => id.to_string(),
                    });
                }
                Ok(Users::Ids(ids))
            }
        }

        deserializer.deserialize_any(Form)
    }
}
