//! What sentence-transformers puts after its pooling: dense layers and normalisation.

use std::{fs, path::Path};

use half::{bf16, f16};
use ndarray::{Array1, Array2};
use safetensors::{Dtype, SafeTensors};
use serde_json::Value;
use whyso_core::{Error, Result, limits};

use crate::folder::{MODULE_WEIGHTS, damaged, unsupported};

pub(crate) enum Layer {
    Dense { weights: Array2<f32>, bias: Array1<f32>, activation: fn(f32) -> f32 },
    Normalize,
}

impl Layer {
    /// `module` is its folder, and `config` its settings.
    pub fn dense(module: &Path, config: &Value) -> Result<Self> {
        let name = config["activation_function"].as_str().unwrap_or("torch.Tanh");
        let activation: fn(f32) -> f32 = match name.strip_prefix("torch.").and_then(|name| name.rsplit('.').next()) {
            Some("Identity") => |value| value,
            Some("Tanh") => f32::tanh,
            Some("ReLU") => |value| value.max(0.0),
            Some("Sigmoid") => |value| 1.0 / (1.0 + (-value).exp()),
            _ => return Err(unsupported(module, &format!("the activation {name}"))),
        };
        if config["use_residual"] == true {
            return Err(unsupported(module, "a Dense layer with a residual connection"));
        }
        let path = module.join(MODULE_WEIGHTS);
        let Ok(about) = fs::metadata(&path) else {
            return Err(unsupported(module, &format!("a Dense layer without {MODULE_WEIGHTS}")));
        };
        limits::MODEL.check(about.len(), format_args!("{} holds", path.display()))?;
        let bytes = fs::read(&path).map_err(|cause| Error::reading(&path, &cause))?;
        let tensors = SafeTensors::deserialize(&bytes).map_err(|cause| damaged(&path, &cause))?;
        let read = |name: &str| {
            let tensor = tensors.tensor(name).map_err(|cause| damaged(&path, &cause))?;
            let (halves, wholes) = (tensor.data().as_chunks().0.iter(), tensor.data().as_chunks().0.iter());
            let values: Vec<f32> = match tensor.dtype() {
                Dtype::F32 => wholes.map(|&bytes| f32::from_le_bytes(bytes)).collect(),
                Dtype::F16 => halves.map(|&bytes| f16::from_le_bytes(bytes).into()).collect(),
                Dtype::BF16 => halves.map(|&bytes| bf16::from_le_bytes(bytes).into()).collect(),
                other => return Err(unsupported(module, &format!("weights of type {other:?}"))),
            };
            Ok((tensor.shape().to_vec(), values))
        };
        let (shape, weights) = read("linear.weight")?;
        let misshapen = || damaged(&path, &"its weights and its bias are not those of one linear layer");
        let &[outputs @ (1..), inputs @ (1..)] = &shape[..] else { return Err(misshapen()) };
        let bias = if config["bias"] == false { vec![0.0; outputs] } else { read("linear.bias")?.1 };
        let weights = Array2::from_shape_vec((outputs, inputs), weights).ok().filter(|_| bias.len() == outputs);
        Ok(Self::Dense { weights: weights.ok_or_else(misshapen)?, bias: bias.into(), activation })
    }

    /// `None` if the rows are not as wide as it takes them.
    pub fn apply(&self, rows: Array2<f32>) -> Option<Array2<f32>> {
        match self {
            Self::Dense { weights, bias, activation } => {
                (rows.ncols() == weights.ncols()).then(|| (rows.dot(&weights.t()) + bias).mapv_into(activation))
            }
            Self::Normalize => Some(normalized(rows)),
        }
    }
}

pub(crate) fn normalized(mut rows: Array2<f32>) -> Array2<f32> {
    for mut row in rows.rows_mut() {
        let length = row.dot(&row).sqrt().max(f32::MIN_POSITIVE);
        row /= length;
    }
    rows
}
