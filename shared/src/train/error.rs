//! What can go wrong in training.

use super::MAX_TAGS;
use crate::bundle::BundleError;
use crate::predict::PredictError;

/// Why training cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// A setting is out of range.
    #[error("{0}")]
    Recipe(String),
    /// The corpus has no annotation for the tasks.
    #[error("no training word has a lemma or a tag that the chosen tasks could learn")]
    NothingToLearn,
    /// The tag column is probably something else.
    #[error(
        "the corpus has {0} distinct tags, and the limit is {MAX_TAGS}: check that the tag column holds tags"
    )]
    TooManyTags(usize),
    /// The loss is no longer a number.
    #[error("training diverged in epoch {0}: lower the learning rate")]
    Diverged(usize),
    /// The device reported no error, but [`rehearse`](super::rehearse) found it wrong.
    #[error("the GPU's results differ from the CPU's: update its driver, or use the CPU")]
    Miscalculation,
    /// The checkpoint is not this run's.
    #[error("the checkpoint was made with other data or settings")]
    OtherRun,
    /// The checkpoint cannot be read.
    #[error(transparent)]
    Checkpoint(#[from] BundleError),
    /// The device failed.
    #[error(transparent)]
    Device(#[from] PredictError),
}
