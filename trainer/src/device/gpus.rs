//! Finding the machine's GPUs, and opening one.

#![cfg_attr(not(feature = "wgpu"), allow(dead_code))]

use std::fmt;

use anyhow::{Context, Result, ensure};
use lemmascope::Device;

use super::failure::{guard, watch};

/// A way to reach GPUs. Each is a cargo feature, and a value of `--device`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Cuda,
    Wgpu,
}

/// What a driver says that it runs on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Discrete,
    Integrated,
    Virtual,
    Software,
}

/// A GPU, as one driver offers it.
pub struct Adapter {
    pub api: Api,
    pub kind: Kind,
    pub driver: String,
    pub name: String,
}

/// An open GPU.
pub struct Gpu {
    pub device: Device,
    pub adapter: Adapter,
}

impl Adapter {
    pub fn is_hardware(&self) -> bool {
        self.kind != Kind::Software
    }
}

/// Every adapter that this build can reach.
pub fn list() -> Vec<Adapter> {
    let cuda = cuda::open_all().into_iter().map(|gpu| gpu.adapter);
    cuda.chain(portable::list()).collect()
}

impl Api {
    /// The one with the cheaper launches first.
    pub const ALL: [Self; 2] = [Self::Cuda, Self::Wgpu];

    /// Opens its best GPU.
    pub fn open(self) -> Result<Gpu> {
        watch();
        let gpu = guard(|| match self {
            Self::Cuda => Ok(cuda::open_all().into_iter().next()),
            Self::Wgpu => portable::open(),
        });
        gpu?.with_context(|| format!("{} (--device cpu needs none)", self.why_absent()))
    }

    /// The same, unless that is a software driver.
    pub fn open_hardware(self) -> Result<Gpu> {
        let gpu = self.open()?;
        ensure!(
            gpu.adapter.is_hardware(),
            "{} is a software driver",
            gpu.adapter.name
        );
        Ok(gpu)
    }

    /// Why it has no adapter.
    pub fn why_absent(self) -> String {
        match self {
            Self::Cuda if cfg!(feature = "cuda") => {
                "found no NVIDIA driver with a CUDA device".into()
            }
            Self::Wgpu if cfg!(feature = "wgpu") => {
                "found no Vulkan, Metal or DirectX 12 driver with a GPU".into()
            }
            _ => format!("this trainer was built without `--features {self}`"),
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Discrete => "discrete GPU",
            Self::Integrated => "integrated GPU",
            Self::Virtual => "virtual GPU",
            Self::Software => "software",
        })
    }
}

#[cfg(feature = "wgpu")]
mod portable {
    use super::*;

    fn describe(adapter: &wgpu::Adapter) -> Adapter {
        let info = adapter.get_info();
        Adapter {
            api: Api::Wgpu,
            kind: match info.device_type {
                wgpu::DeviceType::DiscreteGpu => Kind::Discrete,
                wgpu::DeviceType::IntegratedGpu => Kind::Integrated,
                wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => Kind::Virtual,
                wgpu::DeviceType::Cpu => Kind::Software,
            },
            driver: info.backend.to_string(),
            name: info.name,
        }
    }

    pub fn list() -> Vec<Adapter> {
        let backends = wgpu::Backends::PRIMARY;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(backends));
        adapters.iter().map(describe).collect()
    }

    pub fn open() -> Result<Option<Gpu>> {
        if list().is_empty() {
            return Ok(None);
        }
        let opened = Device::wgpu_options().init_with_setup();
        let (device, setup) = opened.context("cannot open the GPU (--device cpu needs none)")?;
        let adapter = describe(&setup.adapter);
        Ok(Some(Gpu { device, adapter }))
    }
}

#[cfg(not(feature = "wgpu"))]
mod portable {
    use super::*;

    pub fn list() -> Vec<Adapter> {
        Vec::new()
    }

    pub fn open() -> Result<Option<Gpu>> {
        Ok(None)
    }
}

mod cuda {
    use super::*;

    /// `Device::cuda` would panic on first use without a driver; enumerating looks for one first.
    /// A card that does not open, as when another program has it to itself, is left out.
    #[cfg(feature = "cuda")]
    pub fn open_all() -> Vec<Gpu> {
        let open = |device: Device| {
            watch();
            let report = |error: &_| {
                crate::terminal::note(&format!("Passing over a CUDA device: {error:#}"))
            };
            let identity = guard(|| Ok(device.identity())).inspect_err(report).ok()??;
            let adapter = Adapter {
                api: Api::Cuda,
                kind: Kind::Discrete,
                driver: "CUDA".into(),
                name: identity.name,
            };
            Some(Gpu { device, adapter })
        };
        let devices = Device::enumerate(lemmascope::DeviceType::Cuda);
        devices.into_iter().filter_map(open).collect()
    }

    #[cfg(not(feature = "cuda"))]
    pub fn open_all() -> Vec<Gpu> {
        Vec::new()
    }
}
