//! Paints egui's shapes over a frame, on the render thread.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use egui::epaint::{ImageDelta, TextureAtlas};
use egui::{ClippedPrimitive, Context, FullOutput, TextureId};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor, wgpu};
use quadrille_desktop::Paint;

/// An update of a texture, or `None` to free it.
type TextureChange = (TextureId, Option<ImageDelta>);

/// Paints on one graphics device. A new device needs a new painter.
pub struct Painter {
    /// Texture changes are sent separately from frames, because the window may skip any frame.
    changes: Sender<TextureChange>,
    on_render_thread: Arc<Mutex<RenderThreadState>>,
}

struct RenderThreadState {
    changes: Receiver<TextureChange>,
    renderer: Option<Renderer>,
}

impl Painter {
    /// Starts by sending egui's whole glyph atlas, whose updates may have gone to an earlier
    /// device.
    pub fn new(context: &Context) -> Self {
        let (sender, changes) = mpsc::channel();
        let glyphs = ImageDelta::full(
            context.fonts(|fonts| fonts.image()),
            TextureAtlas::texture_options(),
        );
        _ = sender.send((TextureId::default(), Some(glyphs)));
        Self {
            changes: sender,
            on_render_thread: Arc::new(Mutex::new(RenderThreadState {
                changes,
                renderer: None,
            })),
        }
    }

    pub fn paint(&self, context: &Context, mut output: FullOutput) -> Paint {
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas
                .into_iter()
                .for_each(|delta| _ = self.changes.send((id, Some(delta))));
        }
        (output.textures_delta.free.drain()).for_each(|id| _ = self.changes.send((id, None)));
        let (shared, scale) = (Arc::clone(&self.on_render_thread), output.pixels_per_point);
        let meshes = context.tessellate(output.shapes, scale);
        Box::new(move |device, queue, target, format| {
            let RenderThreadState { changes, renderer } =
                &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            let options = RendererOptions {
                dithering: false,
                ..Default::default()
            };
            let renderer = renderer.get_or_insert_with(|| Renderer::new(device, format, options));
            for (id, delta) in changes.try_iter() {
                match delta {
                    Some(delta) => renderer.update_texture(device, queue, id, &delta),
                    None => renderer.free_texture(&id),
                }
            }
            render(renderer, (device, queue), target, &meshes, scale);
        })
    }
}

fn render(
    renderer: &mut Renderer,
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    target: &wgpu::TextureView,
    meshes: &[ClippedPrimitive],
    pixels_per_point: f32,
) {
    let size_in_pixels = [target.texture().width(), target.texture().height()];
    let screen = ScreenDescriptor {
        size_in_pixels,
        pixels_per_point,
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let uploads = renderer.update_buffers(device, queue, &mut encoder, meshes, &screen);
    let over_the_game = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Load,
            store: wgpu::StoreOp::Store,
        },
    };
    let pass = wgpu::RenderPassDescriptor {
        color_attachments: &[Some(over_the_game)],
        ..Default::default()
    };
    renderer.render(
        &mut encoder.begin_render_pass(&pass).forget_lifetime(),
        meshes,
        &screen,
    );
    queue.submit(uploads.into_iter().chain([encoder.finish()]));
}
