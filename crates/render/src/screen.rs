//! Renders onto a window. This serves `quadrille-window` and is not for games.

use std::fmt::Debug;
use std::sync::Arc;

use quadrille_app::DrawList;
use quadrille_ecs::Result;
use wgpu::CurrentSurfaceTexture as Acquired;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::gpu::{self, Gpu};
use crate::painter::Painter;

/// A window's surface and the device that paints it. It is made on the window's thread, and may then
/// move to another.
pub struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    painter: Painter,
    gpu: Gpu,
}

/// What became of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presented {
    /// It is on its way to the display.
    Shown,
    /// The window could not take it just now.
    Skipped,
    /// The surface or the device is gone, and a new [`Screen`] is needed.
    Lost,
}

impl Screen {
    /// Finds a device that can draw on `window`.
    pub fn new<W>(window: Arc<W>) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        // OpenGL needs the display before it has any surface.
        let display = Box::new(Arc::clone(&window));
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window).map_err(gpu::no_driver)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| gpu::no_driver("the adapter cannot draw on this window"))?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [
            wgpu::TextureFormat::Bgra8Unorm,
            wgpu::TextureFormat::Rgba8Unorm,
        ];
        match plain.into_iter().find(|format| formats.contains(format)) {
            Some(format) => config.format = format,
            None => config.view_formats.push(config.format.remove_srgb_suffix()),
        }
        let painter = Painter::new(&gpu, config.format.remove_srgb_suffix());
        gpu.check()?;
        Ok(Self {
            surface,
            config,
            configured: false,
            painter,
            gpu,
        })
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

    /// Shows `list` on a window that is this many physical pixels wide and high. With vsync, it
    /// waits for the display to be ready for another frame.
    pub fn present(&mut self, list: &DrawList, pixels: [u32; 2]) -> Result<Presented> {
        self.present_with(list, pixels, [0, 0, pixels[0], pixels[1]], |_, _, _, _| {})
    }

    /// Stretches `list` over `area` of the window, which is `[x, y, width, height]` from its top
    /// left, and then lets `over` paint.
    pub fn present_with(
        &mut self,
        list: &DrawList,
        pixels: [u32; 2],
        area: [u32; 4],
        over: impl FnOnce(&wgpu::Device, &wgpu::Queue, &wgpu::TextureView, wgpu::TextureFormat),
    ) -> Result<Presented> {
        let outcome = self.try_present(list, pixels, area, over);
        if self.gpu.is_lost() {
            Ok(Presented::Lost)
        } else {
            outcome
        }
    }

    fn try_present(
        &mut self,
        list: &DrawList,
        pixels: [u32; 2],
        area: [u32; 4],
        over: impl FnOnce(&wgpu::Device, &wgpu::Queue, &wgpu::TextureView, wgpu::TextureFormat),
    ) -> Result<Presented> {
        let [width, height] = pixels.map(|side| side.clamp(1, self.gpu.longest_side()));
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.gpu.device, &self.config);
            self.gpu.check()?;
        }
        let acquired = self.surface.get_current_texture();
        self.configured = !matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated);
        let frame = match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => frame,
            Acquired::Lost => return Ok(Presented::Lost),
            Acquired::Outdated | Acquired::Timeout | Acquired::Occluded | Acquired::Validation => {
                // wgpu tells of some lost devices only when it is polled, as drawing would have done.
                _ = self.gpu.device.poll(wgpu::PollType::Poll);
                return self.gpu.check().map(|()| Presented::Skipped);
            }
        };
        let target = frame.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.config.format.remove_srgb_suffix()),
            ..Default::default()
        });
        let (x, y) = (area[0].min(width), area[1].min(height));
        let area = [x, y, area[2].min(width - x), area[3].min(height - y)];
        self.painter.paint(&self.gpu, list, &target, area)?;
        over(
            &self.gpu.device,
            &self.gpu.queue,
            &target,
            self.config.format.remove_srgb_suffix(),
        );
        self.gpu.check()?;
        self.gpu.queue.present(frame);
        Ok(Presented::Shown)
    }
}
