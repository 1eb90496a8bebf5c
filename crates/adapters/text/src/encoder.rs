//! Sentence embeddings as in Sentence-BERT (Reimers and Gurevych 2019), by the modules that
//! sentence-transformers lists for a model.

use std::path::Path;

use ndarray::s;
use whyso_core::Result;

use crate::{
    Rows, Text,
    folder::{Folder, damaged, modules, settings, unsupported},
    layers::{Layer, normalized},
    model::Model,
    pooling::Pooling,
};

/// The output of a graph that has all its modules in it.
const FINISHED: &str = "sentence_embedding";

/// Any number of threads may use one at once.
pub struct Encoder {
    model: Model,
    layers: Vec<Layer>,
    /// The most numbers that are kept of an embedding.
    width: usize,
}

impl Encoder {
    /// Tokens are averaged, unless the graph pools them itself or the model's modules say otherwise.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::read(path)?;
        let mut model = Model::open(&folder, &[FINISHED, "last_hidden_state", "token_embeddings"])?;
        let own = settings(&path.join("config_sentence_transformers.json"))?;
        let prompt = own["default_prompt_name"].as_str().and_then(|name| own["prompts"][name].as_str());
        model.prompt = prompt.unwrap_or_default().into();
        let (is_finished, mut layers) = (model.network.output() == FINISHED, Vec::new());
        for (kind, module) in modules(path)? {
            let config =
                if kind == "Transformer" { Default::default() } else { settings(&module.join("config.json"))? };
            let names =
                ["module_input_name", "module_output_name"].map(|name| config[name].as_str().unwrap_or(FINISHED));
            match kind.as_str() {
                "Pooling" if config["include_prompt"] == false && !model.prompt.is_empty() => {
                    return Err(unsupported(&module, "pooling that leaves its prompt out"));
                }
                _ if is_finished => {}
                "Transformer" | "Dropout" => {}
                "Pooling" | "Dense" if config.is_null() => return Err(damaged(&module, &"its config.json is missing")),
                "Pooling" => {
                    let unknown = |mode: String| unsupported(&module, &format!("the pooling mode {mode}"));
                    model.pooling = Pooling::all_in(&config).map_err(unknown)?;
                }
                _ if names != [FINISHED; 2] => {
                    return Err(unsupported(&module, &format!("a {kind} module on {}", names[0])));
                }
                "Dense" => layers.push(Layer::dense(&module, &config)?),
                "Normalize" => layers.push(Layer::Normalize),
                _ => return Err(unsupported(path, &format!("a module of type {kind}"))),
            }
        }
        let width = own["truncate_dim"].as_u64().filter(|&width| width > 0).map_or(usize::MAX, |width| width as usize);
        Ok(Self { model, layers, width })
    }

    /// As the model gives them.
    pub fn states(&self, texts: &[Text<'_>]) -> Result<Rows> {
        let Rows { mut values, cut } = self.model.run(texts)?;
        for layer in self.layers.iter().filter(|_| !texts.is_empty()) {
            let unsupported_reason =
                || damaged(self.model.network.path(), &"its Dense layer takes vectors of another length");
            values = layer.apply(values).ok_or_else(unsupported_reason)?;
        }
        Ok(Rows { values: values.slice(s![.., ..self.width.min(values.ncols())]).to_owned(), cut })
    }

    /// Rows of length 1, so that a dot product is a cosine.
    pub fn embed(&self, texts: &[Text<'_>]) -> Result<Rows> {
        self.states(texts).map(|rows| Rows { values: normalized(rows.values), ..rows })
    }

    /// The cosine between the two texts of each pair, each embedded alone.
    pub fn similarities(&self, pairs: &[(&str, &str)]) -> Result<Vec<f64>> {
        let texts: Vec<Text<'_>> = pairs.iter().flat_map(|&(one, other)| [one.into(), other.into()]).collect();
        let rows = self.embed(&texts)?.values;
        Ok((0..pairs.len()).map(|at| f64::from(rows.row(2 * at).dot(&rows.row(2 * at + 1))).clamp(-1.0, 1.0)).collect())
    }
}
