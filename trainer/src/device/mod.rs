//! Where the arithmetic runs.

mod failure;
mod gpus;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use lemmascope::Device;
use lemmascope::train::{Recipe, rehearse};

use crate::terminal::{count, note, table};
pub use failure::{GpuFailure, guard};
use gpus::{Api, Gpu};

/// Each thread of `lemmatize` holds a batch, and this many keep it well under 300 MB.
const DEFAULT_THREADS: usize = 8;

/// `--device` and `--threads`, for every command that computes.
#[derive(Args, Clone, Debug)]
pub struct DeviceArgs {
    /// Where to compute
    #[arg(long, value_enum, default_value_t = Backend::Auto)]
    pub device: Backend,
    /// How many CPU threads to compute on [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// A value of `--device`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Backend {
    /// A hardware GPU for training, if there is one, and the CPU for all else
    Auto,
    /// The CPU
    Cpu,
    /// A GPU, through Vulkan, Metal or DirectX 12
    Wgpu,
    /// An NVIDIA GPU, through CUDA
    Cuda,
}

impl DeviceArgs {
    /// Starts the thread pool and opens the device for predicting. Call it once.
    ///
    /// `auto` is the CPU, which has answered by the time that a GPU has compiled its kernels.
    pub fn open(&self) -> Result<Device> {
        self.start_threads()?;
        match self.api() {
            Some(api) => api.open().map(announce),
            None => Ok(Device::flex()),
        }
    }

    /// The same for training. A GPU is taken only once it has rehearsed each recipe.
    pub fn open_for_training(&self, recipes: &[Recipe]) -> Result<Device> {
        self.start_threads()?;
        // A fault of the recipe is for training to report, and not a reason to doubt the GPU.
        let try_out = |gpu: Gpu| {
            for recipe in recipes.iter().filter(|recipe| recipe.validate().is_ok()) {
                guard(|| Ok(pollster::block_on(rehearse(recipe, &gpu.device))?))?;
            }
            Ok(gpu)
        };
        if let Some(api) = self.api() {
            return try_out(api.open()?).map(announce);
        }
        if self.device == Backend::Cpu {
            return Ok(Device::flex());
        }
        let working = first_that_works(&gpus::list(), |api| try_out(api.open_hardware()?));
        Ok(working.map_or_else(fall_back, announce))
    }

    fn api(&self) -> Option<Api> {
        match self.device {
            Backend::Auto | Backend::Cpu => None,
            Backend::Wgpu => Some(Api::Wgpu),
            Backend::Cuda => Some(Api::Cuda),
        }
    }

    fn start_threads(&self) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(
                self.threads
                    .map_or(cores().min(DEFAULT_THREADS), usize::from),
            )
            .build_global()
            .context("cannot start the threads")
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Tries each interface that has a hardware GPU, the faster first.
fn first_that_works<T>(adapters: &[gpus::Adapter], open: impl Fn(Api) -> Result<T>) -> Option<T> {
    let has_hardware = |api: &Api| {
        adapters
            .iter()
            .any(|one| one.api == *api && one.is_hardware())
    };
    Api::ALL.into_iter().filter(has_hardware).find_map(|api| {
        let report = |error: &_| note(&format!("Passing over --device {api}: {error:#}"));
        open(api).inspect_err(report).ok()
    })
}

fn announce(Gpu { device, adapter }: Gpu) -> Device {
    let warning = match adapter.is_hardware() {
        true => "",
        false => ", a software driver that is slower than --device cpu",
    };
    note(&format!(
        "Computing on {} ({}){warning}",
        adapter.name, adapter.driver
    ));
    device
}

fn fall_back() -> Device {
    failure::stop_watching();
    note(&format!(
        "Computing on the CPU ({})",
        count(rayon::current_num_threads(), "thread")
    ));
    Device::flex()
}

/// What `trainer info --devices` prints.
pub fn describe_all() -> String {
    let mut rows = vec![
        ["--device", "Kind", "Driver", "Name"]
            .map(String::from)
            .to_vec(),
    ];
    rows.push(vec![
        "cpu".into(),
        "CPU".into(),
        "-".into(),
        count(cores(), "core"),
    ]);
    let (adapters, mut notes) = (gpus::list(), String::new());
    rows.extend(adapters.iter().map(|adapter| {
        let gpus::Adapter {
            api,
            kind,
            driver,
            name,
        } = adapter;
        vec![
            api.to_string(),
            kind.to_string(),
            driver.clone(),
            name.clone(),
        ]
    }));
    for api in Api::ALL
        .into_iter()
        .filter(|&api| adapters.iter().all(|one| one.api != api))
    {
        notes += &format!("No {api}: {}.\n", api.why_absent());
    }
    let first = first_that_works(&adapters, Ok).map_or("cpu".into(), |api| api.to_string());
    format!(
        "{}\n{notes}--device auto trains on {first}, and predicts on cpu.\n",
        table(&rows, 4)
    )
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::gpus::{Adapter, Kind};
    use super::*;

    #[test]
    fn auto_takes_the_first_hardware_that_works_and_never_software() {
        let adapter = |api, kind| Adapter {
            api,
            kind,
            driver: String::new(),
            name: String::new(),
        };
        let software = [adapter(Api::Wgpu, Kind::Software)];
        let both = [
            adapter(Api::Wgpu, Kind::Integrated),
            adapter(Api::Cuda, Kind::Discrete),
        ];
        let without_cuda = |api| {
            ensure!(api != Api::Cuda, "no compiler");
            Ok(api)
        };
        assert_eq!(first_that_works(&software, Ok), None);
        assert_eq!(first_that_works(&both, Ok), Some(Api::Cuda));
        assert_eq!(first_that_works(&both, without_cuda), Some(Api::Wgpu));
        assert_eq!(first_that_works(&both[1..], without_cuda), None);
    }
}
