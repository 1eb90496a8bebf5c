//! A Python model that takes rows of a table.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};
use whyso_core::Result;

use crate::bridge::Bridge;

/// The ways in which Python keeps a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A file that defines `score`.
    Function,
    /// Written by pickle, cloudpickle or joblib.
    Pickle,
    Mlflow,
}

impl Form {
    /// `None` for a model that is no code.
    pub fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return path.join("MLmodel").is_file().then_some(Self::Mlflow);
        }
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let mut endings = name.rsplit('.').skip_while(|end| ["gz", "z", "bz2", "xz", "lzma", "lz4"].contains(end));
        match endings.next().filter(|_| endings.next().is_some())? {
            "py" => Some(Self::Function),
            "pkl" | "pickle" | "joblib" | "sav" => Some(Self::Pickle),
            _ => None,
        }
    }
}

/// What a model says of itself.
#[derive(Clone, Debug, Deserialize)]
pub struct Loaded {
    /// Such as "Pipeline".
    pub title: String,
    /// The columns that it was fitted to, or failing that their number.
    pub names: Option<Vec<String>>,
    pub width: Option<usize>,
    pub classes: Option<Vec<String>>,
    /// The values that it knows of each column that it takes as a category, as it spells them.
    pub categories: BTreeMap<String, Vec<Value>>,
}

/// One of a model's outputs for a batch.
#[derive(Clone, Debug, Deserialize)]
pub struct Port {
    pub name: String,
    pub width: usize,
    /// If it gives text, its numbers are places in this list.
    pub texts: Option<Vec<String>>,
    /// Row by row.
    #[serde(skip)]
    pub numbers: Vec<f64>,
}

pub struct TableModel(Bridge);

impl TableModel {
    /// Runs the model's code. Without `asks_label`, one that gives scores is not asked for its own decision too.
    pub fn load(path: &Path, form: Form, asks_label: bool) -> Result<(Self, Loaded)> {
        let form = match form {
            Form::Function => "function",
            Form::Pickle => "pickle",
            Form::Mlflow => "mlflow",
        };
        Bridge::load(path, form, json!({ "asks_label": asks_label })).map(|(bridge, loaded)| (Self(bridge), loaded))
    }

    /// Names the frame's columns. Each has a `name`, `is_whole`, and for a category its `levels`.
    pub fn bind(&self, columns: &impl Serialize) -> Result<()> {
        self.0.ask::<IgnoredAny>(&json!({ "do": "bind", "columns": columns }), &[]).map(drop)
    }

    /// `cells` run column by column, with a category as the place of its level.
    pub fn predict(&self, rows: usize, cells: &[f64]) -> Result<Vec<Port>> {
        let bytes: Vec<[u8; 8]> = cells.iter().map(|cell| cell.to_ne_bytes()).collect();
        let (mut ports, bytes): (Vec<Port>, _) =
            self.0.ask(&json!({ "do": "score", "rows": rows }), bytes.as_flattened())?;
        let mut numbers = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
        ports.iter_mut().for_each(|port| port.numbers = numbers.by_ref().take(rows * port.width).collect());
        Ok(ports)
    }
}
