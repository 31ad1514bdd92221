//! Renders onto a window.

use quadrille_draw_list::DrawList;
use quadrille_ecs::{Error, Result};
use wgpu::CurrentSurfaceTexture as Acquired;

use crate::gpu::{self, Gpu};
use crate::renderer::Renderer;
use crate::warm_up::WarmUp;

/// A window's surface and the device that paints it. It is made on the window's thread, and may then
/// move to another.
pub struct WindowSurface {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    can_skip_vsync: bool,
    warm_up: WarmUp,
    renderer: Renderer,
    gpu: Gpu,
}

/// What became of a frame.
#[derive(Debug)]
pub enum Presented {
    /// It is on its way to the display.
    Shown,
    /// The window could not take it just now.
    Skipped,
    /// The surface or the device is gone, and a new [`WindowSurface`] is needed.
    Lost(Error),
}

impl WindowSurface {
    /// Finds a device that can draw on `window`.
    #[cfg(not(target_family = "wasm"))]
    pub fn new<W>(window: std::sync::Arc<W>) -> Result<Self>
    where
        W: wgpu::rwh::HasWindowHandle + wgpu::rwh::HasDisplayHandle,
        W: std::fmt::Debug + Send + Sync + 'static,
    {
        gpu::with_any_backend(|ruled_out| {
            // OpenGL needs the display before it has any surface.
            let display = Box::new(window.clone());
            let descriptor = wgpu::InstanceDescriptor::new_with_display_handle(display);
            pollster::block_on(Self::try_open(descriptor, window.clone().into(), ruled_out))
        })
    }

    /// Finds a device that can draw on `target`, among the backends that `descriptor` allows.
    pub async fn open(
        descriptor: wgpu::InstanceDescriptor,
        target: wgpu::SurfaceTarget<'static>,
    ) -> Result<Self> {
        Self::try_open(descriptor, target, &mut wgpu::Backends::empty()).await
    }

    /// Takes a backend that is not ruled out, and rules it out for any later try.
    async fn try_open(
        descriptor: wgpu::InstanceDescriptor,
        target: wgpu::SurfaceTarget<'static>,
        ruled_out: &mut wgpu::Backends,
    ) -> Result<Self> {
        let instance = gpu::instance(descriptor, *ruled_out);
        let surface = instance.create_surface(target).map_err(gpu::no_driver)?;
        let gpu = Gpu::new(&instance, Some(&surface), ruled_out).await?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| gpu::no_driver("the adapter cannot draw on this window"))?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let wgpu::SurfaceCapabilities {
            formats,
            present_modes,
            ..
        } = surface.get_capabilities(&gpu.adapter);
        let can_skip_vsync = [wgpu::PresentMode::Immediate, wgpu::PresentMode::Mailbox]
            .iter()
            .any(|mode| present_modes.contains(mode));
        let plain = [
            wgpu::TextureFormat::Bgra8Unorm,
            wgpu::TextureFormat::Rgba8Unorm,
        ];
        // The surface lists the one that it prefers first.
        match formats.into_iter().find(|format| plain.contains(format)) {
            Some(format) => config.format = format,
            None => config.view_formats.push(config.format.remove_srgb_suffix()),
        }
        let renderer = Renderer::new(&gpu, config.format.remove_srgb_suffix())?;
        let warm_up = WarmUp::new(renderer.pipelines())?;
        Ok(Self {
            surface,
            config,
            configured: false,
            can_skip_vsync,
            warm_up,
            renderer,
            gpu,
        })
    }

    /// Whether the processor does the drawing, for want of a GPU.
    pub fn is_software(&self) -> bool {
        self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether frames can be kept from waiting for the display. With some drivers they always do.
    pub fn can_skip_vsync(&self) -> bool {
        self.can_skip_vsync
    }

    /// Sets whether frames wait for the display.
    pub fn set_vsync(&mut self, vsync: bool) {
        let mode = if vsync {
            wgpu::PresentMode::AutoVsync
        } else {
            wgpu::PresentMode::AutoNoVsync
        };
        self.configured &= std::mem::replace(&mut self.config.present_mode, mode) == mode;
    }

    /// Stretches `list` over `area` of a window that is this many physical pixels wide and high, and
    /// shows it. With vsync, that waits for the display to be ready for another frame.
    ///
    /// `area` is `[x, y, width, height]` from the top left. `over` may paint on top, and is called
    /// only for a frame that is about to be shown.
    pub fn present(
        &mut self,
        list: &DrawList,
        pixels: [u32; 2],
        area: [u32; 4],
        over: impl FnOnce(&wgpu::Device, &wgpu::Queue, &wgpu::TextureView, wgpu::TextureFormat),
    ) -> Result<Presented> {
        let frame = match self.acquire(pixels) {
            Ok(Some(frame)) => frame,
            Ok(None) => return Ok(Presented::Skipped),
            Err(cause) => return Ok(Presented::Lost(cause)),
        };
        let (gpu, texture) = (&self.gpu, frame.texture.clone());
        let (width, height) = (self.config.width, self.config.height);
        let (x, y) = (area[0].min(width), area[1].min(height));
        let area = [x, y, area[2].min(width - x), area[3].min(height - y)];
        let format = self.config.format.remove_srgb_suffix();
        let painted = gpu.run_guarded(|| {
            let target = texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(format),
                ..Default::default()
            });
            self.renderer.paint(gpu, list, &target, area)?;
            over(&gpu.device, &gpu.queue, &target, format);
            Ok(())
        });
        let shown = painted.is_ok().then(|| {
            gpu.queue.present(frame);
            gpu.check()
        });
        // A lost device neither shows its frame nor takes it back, and a surface that is dropped
        // with a frame outstanding panics. This does nothing to a frame that was shown.
        texture.destroy();
        match (painted, shown) {
            (Err(error), _) if !gpu.is_lost() => Err(error),
            (Err(cause), _) | (_, Some(Err(cause))) => Ok(Presented::Lost(cause)),
            _ => {
                self.warm_up.go_on(list);
                Ok(Presented::Shown)
            }
        }
    }

    /// The window's next frame, if it can take one just now. After an error the surface is
    /// unusable.
    fn acquire(&mut self, pixels: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        let [width, height] = pixels.map(|side| side.clamp(1, self.gpu.max_texture_size()));
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.gpu.device, &self.config);
            self.gpu.check()?;
        }
        let acquired = self.surface.get_current_texture();
        self.configured = !matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated);
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => Ok(Some(frame)),
            Acquired::Outdated | Acquired::Timeout | Acquired::Occluded => Ok(None),
            Acquired::Lost | Acquired::Validation => {
                self.gpu.check()?;
                Err(Error::new("the window's surface was lost"))
            }
        }
    }
}
