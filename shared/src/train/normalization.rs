//! Weight normalisation (Salimans & Kingma 2016), as the Theano version of Nematus has it.
//!
//! Each output unit's weights are `w / (g · √(‖w‖² + 10⁻⁵))`, where `w` and `g` are learned. It
//! covers every matrix but the embeddings and the last layer. A model file holds the results.

use burn::tensor::Tensor;

use crate::model::ModelConfig;
use crate::model::weights::Weights;

const EPSILON: f32 = 1e-5;
const GAIN: &str = ".gain";

/// The heights of the matrices that lie on top of each other in a weight, if it is normalised.
fn parts(name: &str, height: usize, config: &ModelConfig) -> Option<Vec<usize>> {
    let (layer, role) = name.rsplit_once('.')?;
    if !["weight", "input", "state", "score"].contains(&role) || layer.ends_with(".logits") {
        return None;
    }
    let decoder = match layer.strip_suffix(".deep_output") {
        Some("lemma") => &config.decoder,
        Some(_) => &config.auxiliary,
        None => return Some(vec![height]),
    };
    // `[W_s; W_y; W_c]`.
    Some(vec![
        decoder.hidden,
        decoder.embedding,
        height - decoder.hidden - decoder.embedding,
    ])
}

/// An attention layer's `v` is stored as a row, though it is one unit's weights.
fn upright(name: &str, weight: Tensor<2>) -> Tensor<2> {
    if name.ends_with(".score") {
        weight.transpose()
    } else {
        weight
    }
}

/// A gain of 1 for each unit that is to be normalised.
pub fn gains(weights: &Weights, config: &ModelConfig) -> Weights {
    let gain = |(name, weight): (&String, &Tensor<2>)| {
        let [height, width] = upright(name, weight.clone()).dims();
        let shape = [parts(name, height, config)?.len(), width];
        Some((
            format!("{name}{GAIN}"),
            Tensor::ones(shape, &weight.device()),
        ))
    };
    weights.iter().filter_map(gain).collect()
}

/// The weights that a network computes with. Those without gains are as they were learned.
pub fn effective(mut learned: Weights, config: &ModelConfig) -> Weights {
    let all_gains: Weights = learned
        .extract_if(.., |name, _| name.ends_with(GAIN))
        .collect();
    for (name, weight) in &mut learned {
        let Some(gains) = all_gains.get(&format!("{name}{GAIN}")) else {
            continue;
        };
        let (whole, mut first) = (upright(name, weight.clone()), 0);
        let heights = parts(name, whole.dims()[0], config).into_iter().flatten();
        let normalized = heights.enumerate().map(|(part, height)| {
            let own = whole.clone().narrow(0, first, height);
            first += height;
            let norms = (own.clone().square().sum_dim(0) + EPSILON).sqrt();
            own * (gains.clone().narrow(0, part, 1) * norms).recip()
        });
        *weight = upright(name, Tensor::cat(normalized.collect(), 0));
    }
    learned
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::model::Preset;
    use crate::model::tensors::matrix;

    #[test]
    fn each_unit_is_divided_by_its_norm_and_its_gain() {
        let mut config = ModelConfig::preset(Preset::Lematus);
        (config.decoder.hidden, config.decoder.embedding) = (1, 2);
        let weight = |name: &str, values: &[f32], height| {
            let shape = [height, values.len() / height];
            (
                name.to_owned(),
                matrix(values.into(), shape, &Device::flex()),
            )
        };
        let mut learned = Weights::from([
            weight("lemma.attention.score", &[3.0, 4.0], 1),
            weight("lemma.deep_output.weight", &[-2.0, 3.0, 4.0, 7.0], 4),
            weight("lemma.embedding.table", &[3.0, 4.0], 2),
            weight("lemma.logits.weight", &[3.0, 4.0], 2),
            weight("lemma.update.state", &[3.0, 5.0, 4.0, 12.0], 2),
        ]);
        learned.extend(gains(&learned, &config));
        learned.extend([weight("lemma.update.state.gain", &[2.0, 1.0], 1)]);
        let percentages = effective(learned, &config).into_values().map(|weight| {
            let values: Vec<f32> = weight.into_data().try_into_vec().unwrap();
            Vec::from_iter(values.iter().map(|value| (value * 100.0).round() as i32))
        });
        let expected: [&[i32]; 5] = [
            &[60, 80],
            &[-100, 60, 80, 100],
            &[300, 400],
            &[300, 400],
            &[30, 38, 40, 92],
        ];
        assert_eq!(Vec::from_iter(percentages), expected);
    }
}
