//! Weight matrices in a file, as 32-bit floats or as 8-bit integers with a scale for each column.

use burn::tensor::Device;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::container::{Reader, Writer};
use super::{BundleError, Precision};
use crate::model::tensors::matrix;
use crate::model::weights::Weights;

/// Below this many rows, a scale for each column saves little, and biases are worth their bits.
const MIN_QUANTIZED_ROWS: usize = 16;

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn floats(tensor: &TensorView) -> Vec<f32> {
    tensor
        .data()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect()
}

/// The nearest multiples of each column's scale, which is its largest magnitude over 127.
fn quantize(values: &[f32], width: usize) -> (Vec<i8>, Vec<f32>) {
    let largest = |column| {
        values
            .iter()
            .skip(column)
            .step_by(width)
            .fold(f32::MIN_POSITIVE, |largest, value: &f32| {
                largest.max(value.abs())
            })
    };
    let scales: Vec<f32> = (0..width).map(|column| largest(column) / 127.0).collect();
    (
        values
            .iter()
            .zip(scales.iter().cycle())
            .map(|(value, scale)| (value / scale).round() as i8)
            .collect(),
        scales,
    )
}

impl Writer {
    /// Stores each matrix as `group/name`, and its scales as `scales/name`.
    pub fn matrices(&mut self, group: &str, weights: &Weights, precision: Precision) {
        for (name, weight) in weights {
            let shape @ [height, width] = weight.dims();
            let values: Vec<f32> = weight
                .to_data()
                .try_into_vec()
                .expect("the model computes in f32");
            if precision == Precision::Int8 && height >= MIN_QUANTIZED_ROWS {
                let (steps, scales) = quantize(&values, width);
                self.tensor(
                    format!("{group}/{name}"),
                    Dtype::I8,
                    &shape,
                    steps.into_iter().map(i8::cast_unsigned).collect(),
                );
                self.tensor(
                    format!("scales/{name}"),
                    Dtype::F32,
                    &[width],
                    float_bytes(&scales),
                );
            } else {
                self.tensor(
                    format!("{group}/{name}"),
                    Dtype::F32,
                    &shape,
                    float_bytes(&values),
                );
            }
        }
    }
}

impl Reader<'_> {
    /// Reads what [`Writer::matrices`] stored.
    pub fn matrices(&self, group: &str, device: &Device) -> Result<Weights, BundleError> {
        let members = self.tensors.iter().filter_map(|(name, tensor)| {
            Some((name.strip_prefix(group)?.strip_prefix('/')?, tensor))
        });
        members
            .map(|(name, tensor)| {
                let (shape, values) = self.values(name, &tensor).ok_or_else(|| {
                    BundleError::damaged(format!("{name} is not a matrix of finite numbers"))
                })?;
                Ok((name.into(), matrix(values, shape, device)))
            })
            .collect()
    }

    fn values(&self, name: &str, tensor: &TensorView) -> Option<([usize; 2], Vec<f32>)> {
        let shape @ [_, width] = tensor.shape().try_into().ok()?;
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => floats(tensor),
            Dtype::I8 => {
                let scales = self
                    .tensors
                    .tensor(&format!("scales/{name}"))
                    .ok()
                    .filter(|scales| scales.dtype() == Dtype::F32 && scales.shape() == [width])?;
                tensor
                    .data()
                    .iter()
                    .zip(floats(&scales).iter().cycle())
                    .map(|(step, scale)| f32::from(step.cast_signed()) * scale)
                    .collect()
            }
            _ => return None,
        };
        (!values.is_empty() && values.iter().all(|value| value.is_finite()))
            .then_some((shape, values))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_has_its_own_scale() {
        let (steps, scales) = quantize(&[1.27, 0.0, -0.5, 0.0, 0.014, 0.0], 2);
        assert_eq!(steps, [127, 0, -50, 0, 1, 0]);
        assert!((scales[0] - 0.01).abs() < 1e-8);
    }
}
