//! Finds a graphics device, and turns its failures into errors that say what to do.

use std::sync::{Arc, OnceLock};

use quadrille_ecs::{Error, Result};

const DRIVER_HELP: &str = "install a Vulkan or OpenGL driver. On Debian or Ubuntu, `apt-get install \
    libvulkan1 mesa-vulkan-drivers` gives one that works with no GPU. If WGPU_BACKEND is set, it must \
    name a backend that this machine has. `--headless` without `--screenshot` needs no driver";

pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The first error that wgpu reported, which it would otherwise panic with.
    failure: Arc<OnceLock<String>>,
}

/// The `WGPU_*` variables apply. A game's debug build does not slow down to debug the driver.
pub(crate) fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

pub(crate) fn no_driver(cause: impl std::fmt::Display) -> Error {
    tracing::debug!("{cause}");
    Error::new(format!(
        "found no graphics adapter to draw with\n  help: {DRIVER_HELP}"
    ))
}

impl Gpu {
    pub(crate) fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(no_driver)?;
        let info = adapter.get_info();
        tracing::debug!("drawing with {} on {}", info.name, info.backend);

        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
                Error::new(format!(
                    "cannot open the graphics adapter `{}`: {cause}\n  help: {DRIVER_HELP}",
                    info.name
                ))
            })?;
        let failure = Arc::new(OnceLock::new());
        let report = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            report.get_or_init(|| error.to_string());
        }));
        Ok(Self {
            adapter,
            device,
            queue,
            failure,
        })
    }

    /// The most pixels that a side of a picture can have.
    pub(crate) fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(crate) fn check(&self) -> Result {
        match self.failure.get() {
            Some(cause) => Err(Error::new(format!("the graphics device failed: {cause}"))),
            None => Ok(()),
        }
    }
}
