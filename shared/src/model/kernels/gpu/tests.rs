//! Each kernel on a GPU against its composed form on the CPU, over seeded odd shapes.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use rand::RngExt;

use super::super::*;
use super::testing::{gpu, launches};
use crate::model::sequences::{Reach, Sequences};
use crate::model::tensors::matrix;
use crate::random::{Generator, generator};

fn values(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_into_vec().unwrap()
}

/// Numbers that shrink with the height of a tall matrix, so that products with it stay moderate.
fn random(shape: [usize; 2], seed: u64, device: &Device) -> Tensor<2> {
    let (mut random, limit) = (generator(&[seed]), (9.0 / shape[0].max(9) as f32).sqrt());
    let values = (0..shape[0] * shape[1]).map(|_| random.random_range(-limit..limit));
    matrix(values.collect(), shape, device)
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32]) {
    assert_eq!(actual.len(), expected.len());
    let largest = expected
        .iter()
        .fold(0.01_f32, |largest, value| largest.max(value.abs()));
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            (actual - expected).abs() <= 5e-5 * largest,
            "{actual} is not {expected} at {index}"
        );
    }
}

/// Compares the outputs, with and without autodiff, and the gradients of the first `learners`.
#[track_caller]
fn assert_alike<const N: usize>(
    shapes: [[usize; 2]; N],
    learners: usize,
    fused: impl Fn([Tensor<2>; N]) -> Tensor<2>,
    composed: impl Fn([Tensor<2>; N]) -> Tensor<2>,
) {
    let inputs =
        |device: &Device| std::array::from_fn(|input| random(shapes[input], input as u64, device));
    let results = |device: &Device, call: &dyn Fn([Tensor<2>; N]) -> Tensor<2>| {
        let mut leaves: [_; N] = inputs(device).map(Tensor::autodiff);
        leaves[..learners]
            .iter_mut()
            .for_each(|leaf| *leaf = leaf.clone().require_grad());
        let output = call(leaves.clone());
        let probe = random(output.dims(), 99, device).autodiff();
        let gradients = backward(&(output.clone() * probe).sum());
        let gradients = leaves[..learners]
            .iter()
            .map(|leaf| leaf.grad(&gradients).unwrap());
        Vec::from_iter([output].into_iter().chain(gradients).map(values))
    };
    let (gpu, expected) = (gpu(), results(&Device::flex(), &composed));
    assert_close(&values(fused(inputs(&gpu))), &expected[0]);
    for (actual, expected) in results(&gpu, &fused).iter().zip(&expected) {
        assert_close(actual, expected);
    }
}

#[track_caller]
fn assert_primitive<P: Primitive<N>, const N: usize>(primitive: P, shapes: [[usize; 2]; N]) {
    let composed = |inputs| primitive.composed(inputs);
    assert_alike(
        shapes,
        N,
        |inputs| primitive.clone().apply(inputs),
        composed,
    );
}

/// The functions of `plain` are burn's own on the CPU.
#[track_caller]
fn assert_plain<const N: usize>(
    shapes: [[usize; 2]; N],
    call: impl Fn([Tensor<2>; N]) -> Tensor<2>,
) {
    assert_alike(shapes, N, &call, &call);
}

fn picks(count: usize, among: usize, random: &mut Generator) -> Arc<[usize]> {
    (0..count).map(|_| random.random_range(0..among)).collect()
}

fn assert_scan(lengths: &[usize], hidden: usize, seed: u64) {
    let (random, count) = (&mut generator(&[seed]), lengths.len());
    let sequences = Sequences::from_lengths(lengths.iter().copied());
    let mut mask =
        || Vec::from_iter((0..count * hidden).map(|_| 1.25 * f32::from(random.random_bool(0.8))));
    let masks = (seed & 1 > 0).then(|| Arc::new([mask(), mask()]));
    let rows = (seed & 2 > 0).then(|| picks(sequences.positions(), 5, random));
    let height = rows.as_ref().map_or(sequences.positions(), |_| 5);
    let direction = [Direction::LeftToRight, Direction::RightToLeft][usize::from(seed & 4 > 0)];
    let scan = Scan {
        sequences,
        direction,
        rows,
        masks,
    };
    assert_primitive(
        scan,
        [
            [height, 3 * hidden],
            [count, hidden],
            [hidden, 3 * hidden],
            [1, hidden],
        ],
    );
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn the_scan_matches_over_odd_shapes_and_masks() {
    for seed in 0..16 {
        let random = &mut generator(&[seed, 1]);
        let lengths: Vec<_> = (0..random.random_range(1..6))
            .map(|_| random.random_range(1..8))
            .collect();
        assert_scan(
            &lengths,
            random.random_range(1..if seed < 8 { 20 } else { 140 }),
            seed,
        );
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn the_scan_matches_where_it_outgrows_a_workgroup_or_a_launch() {
    assert_scan(&[3, 1], 256, 0);
    assert_scan(&[2, 3], 257, 7);
    assert_scan(&[1100, 2, 512], 3, 5);
    assert_scan(&[9], 2048, 1);
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn a_whole_sequence_is_one_launch() {
    let gpu = gpu();
    let sequences = Sequences::from_lengths([256, 45, 1]);
    let inputs = [[302, 300], [3, 100], [100, 300], [1, 100]].map(|shape| random(shape, 0, &gpu));
    let scan = Scan {
        sequences,
        direction: Direction::RightToLeft,
        rows: None,
        masks: None,
    };
    assert_eq!(launches(|| drop(scan.apply(inputs))), 1);
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn attention_matches_over_odd_shapes_and_reaches() {
    let shapes = [
        [1, 1, 1],
        [3, 7, 5],
        [5, 64, 17],
        [2, 201, 45],
        [70, 9, 3],
        [2, 2048, 6],
        [3, 300, 600],
    ];
    for (seed, [queries, hidden, width]) in (0..).zip(shapes) {
        let random = &mut generator(&[seed]);
        let mut reached = || picks(random.random_range(1..=width), 9, random).to_vec();
        let reach = Reach::new((0..queries).map(|_| reached()), width);
        let shapes = [
            [queries, hidden],
            [9, hidden],
            [1, hidden],
            [queries, width],
        ];
        assert_primitive(Align(reach.clone()), shapes);

        // Padding has no weight, and learns nothing.
        let real: Vec<f32> = reach.padded().map(|row| f32::from(row.is_some())).collect();
        let masked = |[weights, memory]: [Tensor<2>; 2]| {
            let real = matrix(real.clone(), reach.shape(), &weights.device());
            [weights * real, memory]
        };
        assert_alike(
            [[queries, width], [9, hidden]],
            2,
            |inputs| Mix(reach.clone()).apply(masked(inputs)),
            |inputs| Mix(reach.clone()).composed(masked(inputs)),
        );
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn products_match_at_the_edges_of_tiles_and_slices() {
    for [height, depth, width] in [
        [1, 1, 1],
        [3, 17, 5],
        [32, 9, 131],
        [33, 17, 5],
        [64, 16, 64],
        [65, 130, 67],
        [1601, 7, 9],
    ] {
        assert_primitive(Affine, [[height, depth], [depth, width]]);
        assert_primitive(Affine, [[height, depth], [depth, width], [1, width]]);
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn the_small_primitives_match() {
    for (seed, [height, width]) in (0..).zip([[1, 1], [7, 13], [401, 5], [3, 515]]) {
        let rows = picks(height, 4, &mut generator(&[seed]));
        let (shape, table, masked) = ([height, width], [5, width], Masked(rows.clone()));
        assert_primitive(Gather(rows.clone()), [table]);
        assert_alike(
            [shape],
            1,
            |[x]| Tanh.apply([x * 40.0]),
            |[x]| Tanh.composed([x * 40.0]),
        );
        assert_alike(
            [shape, table],
            1,
            |inputs| masked.clone().apply(inputs),
            |inputs| masked.composed(inputs),
        );
        assert_plain([shape, table], |[input, table]| {
            add_rows(input, table, &rows)
        });
        assert_plain([shape, shape], |[left, right]| add(scale(left, 0.3), right));
        assert_plain([shape], |[scores]| softmax(scores * 9.0));
        assert_plain([shape], |[logits]| sigmoid(logits * 9.0));
        assert_plain([shape], |[input]| {
            columns(input, width / 3, width.div_ceil(2))
        });
        assert_plain([shape, [2, width]], |parts| join(parts, 0));
        assert_plain([shape, [height, 2], shape, [height, 1]], |parts| {
            join(parts, 1)
        });
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn a_launch_can_have_more_workgroups_than_one_axis_takes() {
    let scores = |device: &Device| softmax(random([70_001, 2], 0, device) * 99.0);
    assert_close(&values(scores(&gpu())), &values(scores(&Device::flex())));
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn the_optimizers_step_matches_and_spares_shared_moments() {
    let adam = Adam {
        rate: 0.1,
        beta2: 0.98,
        weight_decay: 0.2,
        steps: 3,
    };
    let [actual, expected] = [&gpu(), &Device::flex()].map(|device| {
        let gradients =
            Vec::from_iter((0..8).map(|seed| random([19, 1 + 150 * seed], seed as u64, device)));
        let norm = squared_norm(&Vec::from_iter(&gradients));
        let state = [1, 2, 3].map(|seed| random([19, 151], seed, device).abs());
        let moved = adam.apply(
            state.clone(),
            gradients[1].clone(),
            norm.clone().sqrt().recip(),
        );
        Vec::from_iter([norm].into_iter().chain(moved).chain(state).map(values))
    });
    actual
        .iter()
        .zip(&expected)
        .for_each(|(actual, expected)| assert_close(actual, expected));
}

#[test]
#[ignore = "needs a GPU, or a software driver such as lavapipe"]
fn the_losses_match() {
    for shape in [[1, 2], [7, 13], [130, 3], [2, 515]] {
        for loss in [Loss::Likelihood, Loss::CrossEntropy, Loss::Logistic] {
            let total = |[values, targets]: [Tensor<2>; 2]| {
                let (values, targets) = match loss {
                    Loss::Likelihood => (softmax(values), targets.abs()),
                    Loss::CrossEntropy => (values * 30.0, targets.abs()),
                    Loss::Logistic => (values * 30.0, targets),
                };
                loss.total(values, targets).reshape([1, 1])
            };
            assert_alike([shape; 2], 1, total, total);
        }
    }
}
