//! A GPU for tests, and a count of what it launches.

use std::cell::Cell;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use burn::tensor::Device;
use burn::tensor::wgpu::{WgpuSetup, wgpu};
use cubecl::logging::{LaunchObservation, LaunchObserver};
use pollster::block_on;

/// A device that refuses whatever exceeds WebGPU's default limits. CubeCL's own has the adapter's.
/// `scripts/gpu-check` asks for CUDA in its place.
fn open() -> Device {
    #[cfg(feature = "cuda")]
    if std::env::var("LEMMASCOPE_TEST_DEVICE").is_ok_and(|name| name == "cuda") {
        return Device::cuda(0);
    }
    let instance = wgpu::Instance::default();
    let adapter = block_on(instance.request_adapter(&Default::default())).unwrap();
    let request = wgpu::DeviceDescriptor {
        required_features: adapter.features() - wgpu::Features::all_experimental_mask(),
        required_limits: wgpu::Limits::default(),
        ..Default::default()
    };
    let (device, queue) = block_on(adapter.request_device(&request)).unwrap();
    let backend = adapter.get_info().backend;
    let setup = WgpuSetup {
        instance,
        adapter,
        device,
        queue,
        backend,
    };
    Device::wgpu_options().setup(setup).init().unwrap()
}

/// The GPU, for one test at a time, because CubeCL observes the launches of the whole process.
pub fn gpu() -> MutexGuard<'static, Device> {
    static GPU: LazyLock<Mutex<Device>> = LazyLock::new(|| Mutex::new(open()));
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How many kernels the work launches from this thread.
pub fn launches(work: impl FnOnce()) -> usize {
    thread_local! {
        static COUNT: Cell<usize> = const { Cell::new(0) };
    }
    struct Counter;
    impl LaunchObserver for Counter {
        fn launched(&self, _: &'static str) {
            COUNT.set(COUNT.get() + 1);
        }
    }
    let _observation = LaunchObservation::new(Arc::new(Counter));
    work();
    COUNT.take()
}
