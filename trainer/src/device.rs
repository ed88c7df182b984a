//! Where the arithmetic runs.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use lemmascope::Device;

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
    /// The CPU, since no GPU has been measured to be faster
    Auto,
    /// The CPU
    Cpu,
    /// A GPU, through Vulkan, Metal or DirectX 12
    Wgpu,
    /// An NVIDIA GPU, through CUDA
    Cuda,
}

impl DeviceArgs {
    /// Starts the thread pool and opens the device. Call it once.
    pub fn open(&self) -> Result<Device> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(cores.min(DEFAULT_THREADS), usize::from))
            .build_global()
            .context("cannot start the threads")?;
        match self.device {
            Backend::Auto | Backend::Cpu => Ok(Device::flex()),
            Backend::Wgpu => open_wgpu(),
            Backend::Cuda => open_cuda(),
        }
    }
}

#[cfg(feature = "wgpu")]
fn open_wgpu() -> Result<Device> {
    let (device, setup) = Device::wgpu_options()
        .init_with_setup()
        .context("cannot open a GPU through wgpu (--device cpu needs none)")?;
    let adapter = setup.adapter.get_info();
    let warning = match adapter.device_type {
        wgpu::DeviceType::Cpu => ", a software driver that is slower than --device cpu",
        _ => "",
    };
    crate::terminal::note(&format!(
        "Computing on {} ({}){warning}",
        adapter.name, adapter.backend
    ));
    Ok(device)
}

#[cfg(not(feature = "wgpu"))]
fn open_wgpu() -> Result<Device> {
    Err(missing_feature("wgpu"))
}

#[cfg(feature = "cuda")]
fn open_cuda() -> Result<Device> {
    // `Device::cuda` would panic on first use without a driver; enumerating looks for one first.
    let device = Device::enumerate(lemmascope::DeviceType::Cuda)
        .into_vec()
        .into_iter()
        .next()
        .context("found no NVIDIA driver with a CUDA device (--device cpu needs none)")?;
    let name = device
        .identity()
        .map_or("an NVIDIA GPU".to_owned(), |identity| identity.name);
    crate::terminal::note(&format!("Computing on {name} (CUDA)"));
    Ok(device)
}

#[cfg(not(feature = "cuda"))]
fn open_cuda() -> Result<Device> {
    Err(missing_feature("cuda"))
}

#[cfg(not(all(feature = "wgpu", feature = "cuda")))]
fn missing_feature(name: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "this trainer was built without {name}: build it with `--features {name}`, or use --device cpu"
    )
}
