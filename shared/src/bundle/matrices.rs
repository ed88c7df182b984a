//! Weight matrices in a file, as 32-bit floats or as deflated 8-bit integers with a scale for
//! each column.

use burn::tensor::Device;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::BundleError;
use super::container::{Reader, Writer, deflate, inflate};
use crate::model::tensors::matrix;
use crate::model::weights::Weights;

/// Below this many rows, a scale for each column saves little, and biases are worth their bits.
const MIN_QUANTIZED_ROWS: usize = 16;

/// A deflated matrix is at most this many times its size in the file, so that a small file cannot
/// claim much memory. A trained one is below twice.
const MAX_INFLATION: usize = 4;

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

/// The nearest multiples of each column's scale. Deflate spends bits by how widely the multiples
/// spread and not by the largest, so the scale is a fixed share of the column's root mean square,
/// unless the largest would then overflow.
fn quantize(values: &[f32], width: usize, fineness: u8) -> (Vec<i8>, Vec<f32>) {
    let scale = |column| {
        let column = || values.iter().skip(column).step_by(width);
        let largest = column().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        let mean_square = column().map(|value| value * value).sum::<f32>() / column().len() as f32;
        (mean_square.sqrt() / f32::from(fineness)).max(largest / 127.0)
    };
    let scales: Vec<f32> = (0..width).map(scale).collect();
    let steps = (values.iter().zip(scales.iter().cycle()))
        .map(|(value, scale)| (value / scale).round() as i8)
        .collect();
    (steps, scales)
}

impl Writer {
    /// Stores each matrix as `group/name`. With a `fineness`, which is the number of steps to a
    /// column's root mean square, it is rounded, and its scales are `scales/name`.
    pub fn matrices(&mut self, group: &str, weights: &Weights, fineness: Option<u8>) {
        for (name, weight) in weights {
            let shape @ [height, width] = weight.dims();
            let values: Vec<f32> = weight
                .to_data()
                .try_into_vec()
                .expect("the model computes in f32");
            let key = format!("{group}/{name}");
            let Some(fineness) = fineness.filter(|_| height >= MIN_QUANTIZED_ROWS) else {
                self.tensor(key, Dtype::F32, &shape, float_bytes(&values));
                continue;
            };
            let (steps, scales) = quantize(&values, width, fineness);
            self.tensor(
                format!("scales/{name}"),
                Dtype::F32,
                &[width],
                float_bytes(&scales),
            );
            let steps: Vec<u8> = steps.into_iter().map(i8::cast_unsigned).collect();
            let deflated = deflate(&steps);
            if deflated.len() < steps.len() && steps.len() <= MAX_INFLATION * deflated.len() {
                self.tensor(key, Dtype::U8, &[deflated.len()], deflated);
            } else {
                self.tensor(key, Dtype::I8, &shape, steps);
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
        let bytes = tensor.data();
        let (shape, values) = match tensor.dtype() {
            Dtype::F32 => (tensor.shape().try_into().ok()?, floats(tensor)),
            Dtype::I8 => (self.scaled(name, bytes)).filter(|(shape, _)| shape == tensor.shape())?,
            Dtype::U8 => {
                let steps = inflate(bytes, MAX_INFLATION as u64 * bytes.len() as u64).ok()?;
                self.scaled(name, &steps)?
            }
            _ => return None,
        };
        (!values.is_empty() && values.iter().all(|value| value.is_finite()))
            .then_some((shape, values))
    }

    /// Undoes [`quantize`]. The number of scales is the matrix's width.
    fn scaled(&self, name: &str, steps: &[u8]) -> Option<([usize; 2], Vec<f32>)> {
        let scales = self.tensors.tensor(&format!("scales/{name}")).ok();
        let scales = floats(&scales.filter(|scales| scales.dtype() == Dtype::F32)?);
        let shape @ [height, width] = [steps.len().checked_div(scales.len())?, scales.len()];
        let values = (steps.iter().zip(scales.iter().cycle()))
            .map(|(step, scale)| f32::from(step.cast_signed()) * scale);
        (height * width == steps.len()).then(|| (shape, values.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_a_share_of_its_columns_root_mean_square() {
        let (steps, scales) = quantize(&[7.0, 0.0, -1.0, 0.0], 2, 10);
        assert_eq!((steps, scales[0]), (vec![14, 0, -2, 0], 0.5));
    }

    #[test]
    fn an_outlier_widens_the_steps_and_is_not_clipped() {
        let (steps, scales) = quantize(&[127.0, 0.0, 0.0, -2.0], 1, 100);
        assert_eq!((steps, scales), (vec![127, 0, 0, -2], vec![1.0]));
    }

    #[test]
    fn a_matrix_of_zeros_comes_back_though_it_would_inflate_too_far() {
        let device = Device::flex();
        let zeros = Weights::from([("w".into(), matrix(vec![0.0; 4096], [64, 64], &device))]);
        let mut writer = Writer::default();
        writer.matrices("weights", &zeros, Some(16));
        let file = writer.finish("test", &());
        let (reader, ()) = Reader::open(&file, "test").unwrap();
        let read = reader.matrices("weights", &device).unwrap();
        assert_eq!(read["w"].to_data(), zeros["w"].to_data());
    }
}
