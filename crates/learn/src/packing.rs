//! Trained layers as bytes, for the cache. Shapes are not stored: whoever unpacks knows them.

use ndarray::{Array1, Array2};
use whyso_core::{Activation, DenseLayer, Error, Result};

/// Each layer's weights and then its bias, as little-endian `f32`.
pub fn pack(layers: &[DenseLayer]) -> Vec<u8> {
    let values = layers.iter().flat_map(|layer| layer.weights.iter().chain(&layer.bias));
    values.flat_map(|value| value.to_le_bytes()).collect()
}

/// `shapes` holds each layer's inputs, outputs and activation.
pub fn unpack(bytes: &[u8], shapes: &[(usize, usize, Activation)]) -> Result<Vec<DenseLayer>> {
    let mut values = floats(bytes, shapes.iter().map(|(inputs, outputs, _)| (inputs + 1) * outputs).sum())?;
    let mut next = || values.next().expect("the length was checked");
    let layer = |&(inputs, outputs, activation): &(usize, usize, Activation)| DenseLayer {
        weights: Array2::from_shape_simple_fn((inputs, outputs), &mut next),
        bias: Array1::from_shape_simple_fn(outputs, &mut next),
        activation,
    };
    Ok(shapes.iter().map(layer).collect())
}

/// The `count` little-endian `f32` that cached bytes should hold.
pub fn floats(bytes: &[u8], count: usize) -> Result<impl Iterator<Item = f32>> {
    if bytes.len() != 4 * count {
        return Err(Error::bad_project(
            format!("A model kept in the project has {} bytes where {} belong.", bytes.len(), 4 * count),
            "The project is damaged. Run the plan into a new project folder.",
        ));
    }
    Ok(bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)))
}
