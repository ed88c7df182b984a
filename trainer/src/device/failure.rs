//! Turns the failures of a GPU into plain messages.
//!
//! The GPU libraries report many of them by panicking, some on threads of their own where the
//! panic is swallowed and the run would go on with wrong numbers.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use lemmascope::predict::PredictError;
use lemmascope::train::TrainError;

/// The first panic since the last [`guard`] ended.
static PANIC: Mutex<Option<String>> = Mutex::new(None);

/// What became of the GPU.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum GpuFailure {
    #[error(
        "the GPU ran out of memory: close other programs, lower the setting `batch`, or use --device cpu"
    )]
    OutOfMemory,
    #[error("the GPU was lost, as happens when its driver resets or the machine sleeps")]
    Lost,
    #[error("the GPU failed: {0}")]
    Other(String),
}

impl GpuFailure {
    /// The libraries have these causes only as text, followed by pages of backtraces.
    fn from_report(report: &str) -> Self {
        let text = report.to_lowercase().replace(['_', ' '], "");
        let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        if mentions(&[
            "outofmemory",
            "notenoughmemory",
            "can'tallocate",
            "buffertoobig",
        ]) {
            Self::OutOfMemory
        } else if mentions(&["poisoned", "devicelost", "deviceislost", "couldnotbemapped"]) {
            Self::Lost
        } else {
            let lines = report
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty());
            Self::Other(lines.take(6).collect::<Vec<_>>().join(" "))
        }
    }
}

/// From now on panics are taken for the GPU's, and are left for [`guard`] to report.
pub fn watch() {
    panic::set_hook(Box::new(|panic| {
        let report = panic.payload_as_str().unwrap_or("unknown cause");
        let mut first = PANIC.lock().unwrap_or_else(PoisonError::into_inner);
        first.get_or_insert_with(|| report.to_owned());
    }));
}

/// From now on panics are reported as usual.
pub fn stop_watching() {
    drop(panic::take_hook());
}

/// Does some work, whose result counts only if the GPU has not failed in the meantime.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    if let Some(report) = PANIC.lock().unwrap_or_else(PoisonError::into_inner).take() {
        return Err(GpuFailure::from_report(&report).into());
    }
    let outcome = outcome.unwrap_or_else(|panic| panic::resume_unwind(panic));
    outcome.map_err(|error| match (error.downcast_ref(), error.downcast_ref()) {
        (Some(PredictError::Device(cause)), _)
        | (_, Some(TrainError::Device(PredictError::Device(cause)))) => {
            GpuFailure::from_report(&cause.to_string()).into()
        }
        _ => error,
    })
}

#[cfg(all(test, feature = "wgpu"))]
mod tests {
    use lemmascope::Device;
    use lemmascope::bundle::BUILT_IN_ENGLISH;
    use lemmascope::predict::{Lemmatizer, Options};

    use super::*;

    #[test]
    #[ignore = "needs a GPU, or a software driver such as lavapipe"]
    fn a_lost_device_is_reported_plainly() {
        let (device, setup) = Device::wgpu_options().init_with_setup().unwrap();
        let model = Lemmatizer::from_bytes(BUILT_IN_ENGLISH, &device).unwrap();
        let (sentences, options) = ([vec!["The"]], Options::default());
        let analyze = || guard(|| Ok(pollster::block_on(model.analyze(&sentences, &options))?));
        analyze().unwrap();
        watch();
        setup.device.destroy();
        let outcome = analyze();
        stop_watching();
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&GpuFailure::Lost));
    }
}
