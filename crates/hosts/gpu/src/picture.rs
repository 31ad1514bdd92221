//! Renders offscreen and reads the pixels back.

use std::fmt;
use std::sync::{Mutex, PoisonError, mpsc};

use quadrille_draw_list::{Color, DrawList};
use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

use crate::gpu::{self, Gpu};
use crate::renderer::Renderer;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A rendered image of a game. Making one needs a graphics driver, which may be a software one, and
/// no display.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    /// Rows from the top, as image files have them.
    rgba: Vec<u8>,
}

impl Picture {
    /// The game as of its last tick, at the size of its window.
    pub fn of(game: &mut Game) -> Result<Self> {
        // Some drivers crash when two threads open and close devices at once, as parallel tests do.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let list = game.draw_still()?;
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle());
        let gpu = Gpu::new(&instance, None)?;
        gpu.run_guarded(|| Self::render(&gpu, &list))
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixel `x` from the left and `y` from the bottom, as in the world, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.width && y < self.height).then(|| {
            let index = (self.height - 1 - y) as usize * self.width as usize + x as usize;
            let [r, g, b, a] = self.rgba.as_chunks().0[index];
            Color::rgba(r, g, b, a)
        })
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        writer.finish()?;
        Ok(bytes)
    }

    fn render(gpu: &Gpu, list: &DrawList) -> Result<Self> {
        let [width, height] = list.pixels.as_uvec2().to_array().map(|side| side.max(1));
        if width.max(height) > gpu.max_texture_size() {
            return Err(Error::new(format!(
                "cannot render a picture of {width}×{height}: this graphics device allows {} pixels a side",
                gpu.max_texture_size()
            )));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.texture([width, height], FORMAT, usage);
        Renderer::new(gpu, FORMAT).paint(gpu, list, &target, [0, 0, width, height])?;
        Ok(Self {
            width,
            height,
            rgba: read_back(gpu, target.texture())?,
        })
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Picture({}×{})", self.width, self.height)
    }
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
