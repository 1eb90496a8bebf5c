//! How a vector for each token becomes one for the text, in each of sentence-transformers' modes.

use ndarray::{Array1, ArrayView2, Axis};
use serde_json::Value;

#[derive(Clone, Copy)]
pub(crate) enum Pooling {
    First,
    Max,
    Mean,
    MeanSqrtLength,
    WeightedMean,
    Last,
}

/// Each with its name and its flag, in the order in which flagged modes are joined.
const MODES: [(Pooling, &str, &str); 6] = [
    (Pooling::First, "cls", "pooling_mode_cls_token"),
    (Pooling::Max, "max", "pooling_mode_max_tokens"),
    (Pooling::Mean, "mean", "pooling_mode_mean_tokens"),
    (Pooling::MeanSqrtLength, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    (Pooling::WeightedMean, "weightedmean", "pooling_mode_weightedmean_tokens"),
    (Pooling::Last, "lasttoken", "pooling_mode_lasttoken"),
];

impl Pooling {
    /// The modes that a Pooling module's settings name. The error is a name that is none of them.
    pub fn all_in(config: &Value) -> Result<Vec<Self>, String> {
        let named = |name: &Value| MODES.iter().find(|mode| name == mode.1).map(|mode| mode.0).ok_or(name.to_string());
        let modes: Vec<Self> = match &config["pooling_mode"] {
            Value::Null => {
                let is_unknown =
                    |flag: &str| flag.starts_with("pooling_mode_") && MODES.iter().all(|mode| mode.2 != flag);
                let mut flags = config.as_object().into_iter().flatten();
                if let Some((flag, _)) = flags.find(|(flag, value)| is_unknown(flag) && **value == true) {
                    return Err(flag.clone());
                }
                MODES.iter().filter(|mode| config[mode.2] == true).map(|mode| mode.0).collect()
            }
            Value::Array(names) => names.iter().map(named).collect::<Result<_, _>>()?,
            name => vec![named(name)?],
        };
        Ok(if modes.is_empty() { vec![Self::Mean] } else { modes })
    }

    /// `tokens` has a row for each token, at least one, and none for padding.
    pub fn apply(self, tokens: ArrayView2<'_, f32>) -> Array1<f32> {
        let count = tokens.nrows() as f32;
        match self {
            Self::First => tokens.row(0).to_owned(),
            Self::Max => tokens.fold_axis(Axis(0), f32::NEG_INFINITY, |most, value| most.max(*value)),
            Self::Mean => tokens.sum_axis(Axis(0)) / count,
            Self::MeanSqrtLength => tokens.sum_axis(Axis(0)) / count.sqrt(),
            Self::WeightedMean => Array1::range(1.0, count + 1.0, 1.0).dot(&tokens) / (count * (count + 1.0) / 2.0),
            Self::Last => tokens.row(tokens.nrows() - 1).to_owned(),
        }
    }
}
