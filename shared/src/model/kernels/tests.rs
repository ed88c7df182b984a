//! Fused kernels against hand-computed numbers and against their composed forms.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use rand::RngExt;

use super::*;
use crate::model::sequences::{Reach, Sequences};
use crate::model::tensors::matrix;
use crate::random::{Generator, generator};

fn values(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_into_vec().unwrap()
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32]) {
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(expected) {
        assert!(
            (actual - expected).abs() <= 2e-5 * expected.abs().max(1.0),
            "{actual} is not {expected}"
        );
    }
}

fn random(shape: [usize; 2], random: &mut Generator) -> Tensor<2> {
    let values = (0..shape[0] * shape[1])
        .map(|_| random.random_range(-1.0..1.0))
        .collect();
    matrix(values, shape, &Device::flex())
}

/// Compares the output, with and without autodiff, and the gradient of each input.
fn assert_fused_is_composed<P: Primitive<N>, const N: usize>(primitive: P, inputs: [Tensor<2>; N]) {
    assert_alike(primitive, inputs, N);
}

/// The same, where only the first inputs learn.
fn assert_alike<P: Primitive<N>, const N: usize>(
    primitive: P,
    inputs: [Tensor<2>; N],
    learners: usize,
) {
    let [fused, composed] = [true, false].map(|fused| {
        let leaves: [_; N] = std::array::from_fn(|input| {
            inputs[input]
                .clone()
                .autodiff()
                .set_require_grad(input < learners)
        });
        let weights = leaves.clone().map(gather_gradients);
        let call = |inputs| {
            if fused {
                primitive.clone().apply(inputs)
            } else {
                primitive.composed(inputs)
            }
        };
        // Inputs are used several times, so that gradients have a sum to add to.
        let uses =
            [&weights, &leaves, &weights, &leaves, &weights].map(|inputs| call(inputs.clone()));
        let output = uses[0].clone();
        let all = Tensor::cat(uses.into(), 1);
        let probe = random(all.dims(), &mut generator(&[0])).autodiff();
        let gradients = backward(&(all * probe).sum());
        (
            values(output),
            leaves.map(|leaf| leaf.grad(&gradients).map(values)),
        )
    });
    assert_close(&fused.0, &composed.0);
    assert_close(&values(primitive.apply(inputs)), &composed.0);
    for (fused, composed) in fused.1.iter().zip(&composed.1).take(learners) {
        assert_close(fused.as_ref().unwrap(), composed.as_ref().unwrap());
    }
}

#[test]
fn a_gru_step_matches_the_equations_by_hand() {
    // h = 0.5 gives r = σ(0.1 + 0.2) = 0.574443, z = σ(0.2 − 0.3) = 0.475021,
    // n = tanh(0.3 + r · (0.4 + 0.1)) = 0.527894 and h' = z · 0.5 + (1 − z) · n = 0.514644.
    let row = |values: &[f32]| matrix(values.to_vec(), [1, values.len()], &Device::flex());
    let scan = Scan {
        sequences: Sequences::singles(1),
        direction: Direction::LeftToRight,
        rows: None,
        masks: None,
    };
    let state = scan.apply([
        row(&[0.1, 0.2, 0.3]),
        row(&[0.5]),
        row(&[0.4, -0.6, 0.8]),
        row(&[0.1]),
    ]);
    assert_close(&values(state), &[0.514_644]);
}

#[test]
fn attention_matches_the_equations_by_hand() {
    // Scores 2·tanh(0.5) = 0.924234 and 2·tanh(−0.5) + 1 = 0.075766; the third column is padding.
    let tensor = |values: &[f32], shape| matrix(values.to_vec(), shape, &Device::flex());
    let reach = Reach::new([[0, 1]], 3);
    let weights = Align(reach.clone()).apply([
        tensor(&[0.25], [1, 1]),
        tensor(&[0.25, -0.75], [2, 1]),
        tensor(&[2.0], [1, 1]),
        tensor(&[0.0, 1.0, 9.0], [1, 3]),
    ]);
    assert_close(&values(weights.clone()), &[0.700_246, 0.299_754, 0.0]);
    assert_close(
        &values(Mix(reach).apply([weights, tensor(&[1.0, -1.0], [2, 1])])),
        &[0.400_492],
    );
}

#[test]
fn the_fused_scan_has_the_composed_forms_outputs_and_gradients() {
    for seed in 0..24 {
        let numbers = &mut generator(&[seed]);
        let most = if seed < 20 { 6 } else { 120 };
        let (count, hidden) = (
            numbers.random_range(most / 2..most),
            numbers.random_range(1..20),
        );
        let sequences = Sequences::from_lengths((0..count).map(|_| numbers.random_range(1..7)));
        let mut mask = || {
            (0..count * hidden)
                .map(|_| if numbers.random_bool(0.2) { 0.0 } else { 1.25 })
                .collect()
        };
        let masks = (seed % 2 == 0).then(|| Arc::new([mask(), mask()]));
        let direction = if seed % 4 < 2 {
            Direction::LeftToRight
        } else {
            Direction::RightToLeft
        };
        let shared = || {
            (0..sequences.positions())
                .map(|_| numbers.random_range(0..4))
                .collect()
        };
        let rows: Option<Arc<[usize]>> = (seed % 3 == 0).then(shared);
        let inputs = [
            [
                rows.as_ref().map_or(sequences.positions(), |_| 4),
                3 * hidden,
            ],
            [count, hidden],
            [hidden, 3 * hidden],
            [1, hidden],
        ]
        .map(|shape| random(shape, numbers));
        assert_fused_is_composed(
            Scan {
                sequences,
                direction,
                rows,
                masks,
            },
            inputs,
        );
    }
}

#[test]
fn fused_attention_has_the_composed_forms_outputs_and_gradients() {
    for seed in 0..12 {
        let numbers = &mut generator(&[seed]);
        let (queries, hidden) = (numbers.random_range(1..6), numbers.random_range(1..40));
        let mut reached = || -> Vec<usize> {
            (0..numbers.random_range(1..6))
                .map(|_| numbers.random_range(0..9))
                .collect()
        };
        let reach = Reach::new((0..queries).map(|_| reached()), 5);
        let inputs = [[queries, hidden], [9, hidden], [1, hidden], [queries, 5]]
            .map(|shape| random(shape, numbers));
        assert_fused_is_composed(Align(reach), inputs);

        let full = Reach::new((0..queries).map(|query| [query, 8, 3]), 3);
        assert_fused_is_composed(
            Mix(full),
            [[queries, 3], [9, hidden]].map(|shape| random(shape, numbers)),
        );
    }
}

#[test]
fn the_fast_tanh_is_accurate_everywhere() {
    let tanh = |xs: &[f32]| values(Tanh.apply([matrix(xs.into(), [1, xs.len()], &Device::flex())]));
    let xs: Vec<f32> = (-20_000..20_000).map(|step| step as f32 / 1000.0).collect();
    for (x, y) in xs.iter().zip(tanh(&xs)) {
        assert!((y - x.tanh()).abs() < 4e-7, "tanh({x})");
    }
    assert!(tanh(&[f32::NAN])[0].is_nan());
    assert_fused_is_composed(Tanh, [random([3, 21], &mut generator(&[1])) * 4.0]);
}

#[test]
fn fused_layers_have_the_composed_forms_outputs_and_gradients() {
    for seed in 0..12 {
        let numbers = &mut generator(&[seed]);
        let [rows, input, output] = [(); 3].map(|()| numbers.random_range(1..40));
        let [x, weight, bias] =
            [[rows, input], [input, output], [1, output]].map(|shape| random(shape, numbers));
        assert_fused_is_composed(Affine, [x.clone(), weight.clone()]);
        assert_fused_is_composed(Affine, [x.clone(), weight, bias]);
        let picks: Arc<[usize]> = (0..rows).map(|_| numbers.random_range(0..3)).collect();
        let table = random([3, input], numbers);
        assert_fused_is_composed(Gather(picks.clone()), [table.clone()]);
        assert_alike(Masked(picks), [x, table], 1);
    }
}

#[test]
fn adam_matches_the_equations_by_hand_and_its_composed_form() {
    // The gradient 2 · 0.5 gives m = 0.9 · 0.2 + 0.1 = 0.28 and v = 0.5 · 0.5 + 0.5 = 0.75. At step 2 these
    // are 1.473684 and 1 unbiased, so w = 3 · (1 − 0.1 · 0.2) − 0.1 · 1.473684 = 2.792632.
    let adam = Adam {
        rate: 0.1,
        beta2: 0.5,
        weight_decay: 0.2,
        steps: 2,
    };
    let number = |value| matrix(vec![value], [1, 1], &Device::flex());
    let moved = adam.apply([3.0, 0.2, 0.5].map(number), number(2.0), number(0.5));
    assert_close(&moved.map(values).concat(), &[2.792_632, 0.28, 0.75]);

    let numbers = &mut generator(&[1]);
    let [weight, first, second, gradient] = [(); 4].map(|()| random([5, 37], numbers));
    let state = [weight, first, second.abs()];
    let fused = adam.apply(state.clone(), gradient.clone(), number(0.5));
    let composed = adam.composed(state, gradient.clone(), number(0.5));
    assert_close(&fused.map(values).concat(), &composed.map(values).concat());
    let squares = values(gradient.clone()).into_iter().map(|x| x * x);
    assert_close(&values(squared_norm(&[&gradient])), &[squares.sum()]);
}
