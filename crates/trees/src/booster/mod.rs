//! Reads the files that boosting libraries write, with no help from those.

mod lightgbm;
mod ubjson;
mod xgboost;

use crate::Ensemble;

/// A booster, whose inputs are as yet its own features in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Booster {
    pub library: &'static str,
    pub objective: String,
    pub ensemble: Ensemble,
    pub features: Vec<Feature>,
    /// The categories of some features, in their order. LightGBM does not write which features those are.
    pub pandas_categories: Vec<Vec<String>>,
    /// A raw score above 0 is the second class. Of any other raw score, the file does not say where it decides.
    pub turns_at_zero: bool,
    /// What a user should know of how it is read, in a sentence.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feature {
    pub name: Option<String>,
    pub is_category: bool,
    /// In the order of their codes, if the file has them.
    pub categories: Vec<String>,
}

/// Why a file is not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// It reads on from the file's name.
    pub what: String,
    pub hint: &'static str,
}

const OTHERWISE: &str = "Give the model as an ONNX file or a Python function.";

fn damaged(library: &str, part: &str) -> Refusal {
    let what = format!("is a {library} model that is damaged or cut short, in {part}");
    Refusal { what, hint: "Save or copy the model again." }
}

fn unsupported(what: impl std::fmt::Display) -> Refusal {
    Refusal { what: format!("has {what}, which Whyso does not read"), hint: OTHERWISE }
}

/// A category's value, as a table would spell it.
fn spelling(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Booster {
    /// Whether a file that begins so is a booster's, or else for [`Booster::read`] to say what it is.
    pub fn begins(bytes: &[u8]) -> bool {
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        let starts: [&[u8]; 5] = [b"tree", b"{", b"[", b"booster[", b"binf"];
        starts.iter().any(|known| start.starts_with(known))
    }

    /// LightGBM's text, or XGBoost's JSON or UBJSON.
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let booster = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start() {
            text @ [b't', ..] => lightgbm::read(&String::from_utf8_lossy(text))?,
            json @ [b'{', ..] => xgboost::read(json)?,
            _ => return Err(xgboost::not_a_model()),
        };
        if booster.ensemble.is_sound() { Ok(booster) } else { Err(damaged(booster.library, "its trees")) }
    }
}
