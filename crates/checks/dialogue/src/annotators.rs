//! Opens the annotator that a plan names.

use std::path::Path;

use serde_json::Value;
use whyso_audit::Setting;
use whyso_core::{Error, Result};
use whyso_dialogue::{Annotator, PEOPLE, Taxonomy};
use whyso_models::{embed, read_json};
use whyso_text::{Classifier, Encoder, Text};

use crate::plan::TF_IDF;

pub(crate) fn open(setting: &Setting<'_>, name: &str, taxonomy: &Taxonomy) -> Result<Annotator> {
    match name {
        TF_IDF => Ok(Annotator::TfIdf),
        PEOPLE => Ok(Annotator::People),
        _ if setting.plan.llm.contains_key(name) => Ok(Annotator::Llm(setting.clients.language_model(name)?)),
        folder => text_model(Path::new(folder), taxonomy),
    }
}

/// A model whose settings say that it classifies, or name a strategy, is used as it is. Any other is an encoder.
fn text_model(folder: &Path, taxonomy: &Taxonomy) -> Result<Annotator> {
    let config: Value = read_json(&folder.join("config.json")).unwrap_or_default();
    let labels =
        config["id2label"].as_object().into_iter().flat_map(|labels| labels.values()).filter_map(Value::as_str);
    if !config["architectures"].to_string().contains("SequenceClassification")
        && labels.filter_map(|label| taxonomy.place(label)).count() == 0
    {
        let encoder = Encoder::open(folder)?;
        return Ok(Annotator::Encoder(Box::new(move |texts| embed(&encoder, texts))));
    }
    let (model, classes) = (Classifier::open(folder)?, taxonomy.0.len());
    let places: Option<Vec<usize>> = model.labels().iter().map(|label| taxonomy.place(label)).collect();
    let places = places.filter(|places| !places.is_empty()).ok_or_else(|| {
        Error::bad_model(
            format!("The labels of {} are not all strategies: they are {:?}.", folder.display(), model.labels()),
            "Name the strategies under `id2label` in its config.json, or set `taxonomy` to the one that it was taught.",
        )
    })?;
    Ok(Annotator::FineTuned(Box::new(move |texts| {
        let rows = model.logits(&texts.iter().copied().map(Text::One).collect::<Vec<_>>())?;
        let in_order = |row: ndarray::ArrayView1<'_, f32>| {
            let mut logits = vec![f32::NEG_INFINITY; classes];
            places.iter().zip(row).for_each(|(&place, &logit)| logits[place] = logit);
            logits
        };
        Ok(rows.values.outer_iter().map(in_order).collect())
    })))
}
