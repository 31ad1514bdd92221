//! Renders offscreen and reads the pixels back.

use std::sync::{Mutex, PoisonError, mpsc};

use quadrille_draw_list::DrawList;
use quadrille_ecs::{Error, Result};

use crate::gpu::{self, Gpu};
use crate::renderer::Renderer;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The picture's width and height, and its rows from the top.
pub(crate) fn render(list: &DrawList) -> Result<([u32; 2], Vec<u8>)> {
    if cfg!(target_family = "wasm") {
        return Err(Error::new(
            "a game cannot take its own picture in a browser",
        ));
    }
    // Some drivers crash when two threads open and close devices at once, as parallel tests do.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut renderer, gpu) = gpu::with_any_backend(|ruled_out| {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = gpu::instance(descriptor, *ruled_out);
        let gpu = pollster::block_on(Gpu::new(&instance, None, ruled_out))?;
        Ok((Renderer::new(&gpu, FORMAT)?, gpu))
    })?;
    gpu.run_guarded(|| paint(&gpu, &mut renderer, list))
}

fn paint(gpu: &Gpu, renderer: &mut Renderer, list: &DrawList) -> Result<([u32; 2], Vec<u8>)> {
    let [width, height] = list.pixels.as_uvec2().to_array().map(|side| side.max(1));
    if width.max(height) > gpu.max_texture_size() {
        return Err(Error::new(format!(
            "cannot render a picture of {width}×{height}: this graphics device allows {} pixels a side",
            gpu.max_texture_size()
        )));
    }
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let target = gpu.texture([width, height], FORMAT, usage, 1);
    renderer.paint(gpu, list, &target, [0, 0, width, height])?;
    Ok(([width, height], read_back(gpu, target.texture())?))
}

fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row = texture.width() * 4;
    let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let size = u64::from(padded_row) * u64::from(texture.height());
    let buffer = gpu.buffer(wgpu::BufferUsages::MAP_READ, size);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(padded_row),
                ..Default::default()
            },
        },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    gpu.check()?;

    let (sender, mapped) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
        drop(sender.send(outcome))
    });
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    mapped.recv()??;
    let bytes = buffer.get_mapped_range(..)?;
    let rows: Vec<_> = bytes
        .chunks(padded_row as usize)
        .map(|padded| &padded[..row as usize])
        .collect();
    Ok(rows.concat())
}
