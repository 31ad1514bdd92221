//! Finds a graphics device, and turns its failures into errors that say what to do.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use quadrille_ecs::{Error, Result};

#[cfg(target_family = "wasm")]
const DRIVER_HELP: &str = "this game needs WebGPU or WebGL2. Turn on hardware acceleration in the \
    browser's settings, or try another browser";
#[cfg(not(target_family = "wasm"))]
const DRIVER_HELP: &str = "install a Vulkan or OpenGL driver. On Debian or Ubuntu, `apt-get install \
    libvulkan1 mesa-vulkan-drivers` gives one that works with no GPU. If WGPU_BACKEND is set, it must \
    name a backend that this machine has. `--headless` without `--screenshot` needs no driver";

pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The first error that wgpu reported, which it would otherwise panic with.
    failure: Arc<OnceLock<String>>,
    /// Why the device is gone, if it is.
    loss: Arc<OnceLock<String>>,
}

/// Creates the wgpu instance. The `WGPU_*` variables apply. Validation is off by default, so that a
/// game's debug build is not slowed by it.
pub(crate) fn instance(
    mut descriptor: wgpu::InstanceDescriptor,
    ruled_out: wgpu::Backends,
) -> wgpu::Instance {
    descriptor.flags = wgpu::InstanceFlags::empty();
    let mut descriptor = descriptor.with_env();
    descriptor.backends -= ruled_out;
    wgpu::Instance::new(descriptor)
}

/// Calls `open` until it succeeds, or fails without adding to the backends that are ruled out. A
/// machine may offer one that then cannot compile a shader, as Wine does with Direct3D 12. The error is
/// the first.
pub(crate) fn with_any_backend<T>(
    mut open: impl FnMut(&mut wgpu::Backends) -> Result<T>,
) -> Result<T> {
    let (mut ruled_out, mut first_error) = (wgpu::Backends::empty(), None);
    loop {
        let before = ruled_out;
        match open(&mut ruled_out) {
            Ok(opened) => return Ok(opened),
            Err(error) if ruled_out == before => return Err(first_error.unwrap_or(error)),
            Err(error) => {
                tracing::warn!("trying another graphics backend, since {error}");
                first_error.get_or_insert(error);
            }
        }
    }
}

pub(crate) fn no_driver(cause: impl std::fmt::Display) -> Error {
    tracing::debug!("{cause}");
    Error::new(format!(
        "found no graphics adapter to draw with\n  help: {DRIVER_HELP}"
    ))
}

impl Gpu {
    /// Adds the backend that it takes to `tried`.
    pub(crate) async fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        tried: &mut wgpu::Backends,
    ) -> Result<Self> {
        // With no preference wgpu takes the first adapter that it finds, even a software one.
        let preference = wgpu::PowerPreference::from_env();
        let options = wgpu::RequestAdapterOptions {
            power_preference: preference.unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance
            .request_adapter(&options)
            .await
            .map_err(no_driver)?;
        let info = adapter.get_info();
        tracing::debug!("drawing with {} on {}", info.name, info.backend);
        *tried |= info.backend.into();

        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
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
        let loss = Arc::new(OnceLock::new());
        let report = Arc::clone(&loss);
        device.set_device_lost_callback(move |_, cause| _ = report.set(cause));
        Ok(Self {
            adapter,
            device,
            queue,
            failure,
            loss,
        })
    }

    /// The largest width or height of a texture, in pixels.
    pub(crate) fn max_texture_size(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Whether the device is gone, as after a driver's reset.
    pub(crate) fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// Does `work`, and then [checks](Self::check). Some calls of wgpu and egui panic when they find
    /// the device lost, and here that is an error like any other loss.
    pub(crate) fn run_guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(outcome) => self.check().and(outcome),
            Err(panic) => match self.check() {
                Err(error) if self.is_lost() => Err(error),
                _ => resume_unwind(panic),
            },
        }
    }

    /// A buffer that can be copied into.
    pub(crate) fn buffer(&self, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A texture that a shader can read.
    pub(crate) fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        mip_level_count: u32,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// An error if the device is lost, or has reported any error.
    pub(crate) fn check(&self) -> Result {
        match self.loss.get().or(self.failure.get()) {
            Some(cause) => Err(Error::new(format!("the graphics device failed: {cause}"))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use wgpu::Backends;

    use super::*;

    /// A machine that offers Direct3D and then Vulkan, of which `working` can draw.
    fn open_on(working: Backends) -> Result<Backends> {
        with_any_backend(|ruled_out| {
            let mut offered = [Backends::DX12, Backends::VULKAN].into_iter();
            let taken = (offered.find(|it| !ruled_out.contains(*it))).ok_or("no adapter")?;
            *ruled_out |= taken;
            match working.contains(taken) {
                true => Ok(taken),
                false => Err(Error::new(format!("{taken:?} is broken"))),
            }
        })
    }

    #[test]
    fn a_backend_that_fails_gives_way_to_the_next_and_the_first_cause_is_told() {
        assert_eq!(open_on(Backends::all()).unwrap(), Backends::DX12);
        assert_eq!(open_on(Backends::VULKAN).unwrap(), Backends::VULKAN);
        let error = open_on(Backends::empty()).unwrap_err().to_string();
        assert!(error.contains("DX12) is broken"), "{error}");
    }
}
