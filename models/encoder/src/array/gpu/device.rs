//! The one NVIDIA GPU of this process. CUDA is loaded when it is first used, so building needs none of it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Result, ensure};
use cudarc::cublas::{self, CudaBlas};
use cudarc::driver::{self, CudaContext, CudaFunction, CudaStream};
use cudarc::nvrtc;

const KERNELS: &str = include_str!("kernels.cu");

pub static DEVICE: LazyLock<Result<Device>> = LazyLock::new(Device::open);

pub struct Device {
    /// All work is queued here, so it runs in the order in which it was asked for.
    pub stream: Arc<CudaStream>,
    pub products: Mutex<CudaBlas>,
    pub kernels: HashMap<&'static str, CudaFunction>,
}

pub fn device() -> &'static Device {
    DEVICE.as_ref().expect("the GPU was found to be ready")
}

impl Device {
    fn open() -> Result<Self> {
        // SAFETY: these only try to load the three libraries.
        let present = unsafe {
            driver::sys::is_culib_present()
                && cublas::sys::is_culib_present()
                && nvrtc::sys::is_culib_present()
        };
        ensure!(present, "a GPU needs NVIDIA's driver, and cuBLAS and NVRTC of CUDA 13 on the library path");
        let context = CudaContext::new(0)?;
        let stream = context.default_stream();
        let products = CudaBlas::new(stream.clone())?;
        // SAFETY: one stream needs no events, the handles are live, and the pool's threshold is a `u64`.
        unsafe {
            context.disable_event_tracking();
            let tensor_cores = cublas::sys::cublasMath_t::CUBLAS_TF32_TENSOR_OP_MATH;
            cublas::sys::cublasSetMathMode(*products.handle(), tensor_cores).result()?;
            // Otherwise freed arrays go back to the driver at every download.
            let mut bytes_kept = u64::MAX;
            driver::result::mem_pool::set_attribute(
                driver::result::device::get_default_mem_pool(context.cu_device())?,
                driver::sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                (&raw mut bytes_kept).cast(),
            )?;
        }
        let module = context.load_module(nvrtc::compile_ptx(KERNELS)?)?;
        let names = KERNELS.lines().filter_map(|line| line.strip_prefix("KERNEL ")?.split('(').next());
        let kernels = names.map(|name| Ok((name, module.load_function(name)?))).collect::<Result<_>>()?;
        Ok(Self { stream, products: Mutex::new(products), kernels })
    }
}

/// Threads in a block, as in kernels.cu.
pub const THREADS: usize = 256;

/// Queues a kernel on a grid of blocks. The arguments must be those that kernels.cu declares for it.
macro_rules! launch {
    ($name:literal, $blocks:expr, $($argument:expr),+) => {{
        use cudarc::driver::{LaunchConfig, PushKernelArg};
        use $crate::array::gpu::device::{THREADS, device};
        let [across, down]: [usize; 2] = $blocks;
        let grid_dim = (across as u32, down as u32, 1);
        let config = LaunchConfig { grid_dim, block_dim: (THREADS as u32, 1, 1), shared_mem_bytes: 0 };
        let mut builder = device().stream.launch_builder(&device().kernels[$name]);
        // SAFETY: each kernel stays within the sizes that it is given with its arrays.
        unsafe { builder$(.arg($argument))+.launch(config) }.expect("the GPU takes the kernel");
    }};
}
pub(super) use launch;
