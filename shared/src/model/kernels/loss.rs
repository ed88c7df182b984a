//! The losses, each summed over the rows of a matrix.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_sigmoid, log_softmax};

#[cfg(feature = "gpu")]
use super::gpu::{self, Kernel};

/// Keeps the logarithm of a probability finite.
pub(super) const LEAST_PROBABILITY: f32 = 1e-12;

/// How values `x` are held against targets `t` of the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    /// `−log Σ t x`, for probabilities of which the targets mark the right ones.
    Likelihood,
    /// `−Σ t log softmax(x)`.
    CrossEntropy,
    /// `−Σ |t| log σ(x sign(t))`, for logits that each answer yes or no.
    Logistic,
}

impl Loss {
    /// The sum over all rows.
    pub fn total(self, values: Tensor<2>, targets: Tensor<2>) -> Tensor<1> {
        #[cfg(feature = "gpu")]
        if gpu::computes(&values.device()) {
            return self.launch([values, targets]).reshape([1]);
        }
        let terms = match self {
            Self::Likelihood => ((values * targets).sum_dim(1) + LEAST_PROBABILITY).log(),
            Self::CrossEntropy => log_softmax(values, 1) * targets,
            Self::Logistic => log_sigmoid(values * targets.clone().sign()) * targets.abs(),
        };
        -terms.sum()
    }
}
