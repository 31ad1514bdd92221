//! The textures that a plan names, and their bind groups. An image's lasts as long as the image does, and a
//! scratch texture for as long as it is wanted now and then.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use quadrille_draw_list::{Color, DrawList, Image};
use quadrille_ecs::{Error, Result};
use quadrille_shaders::WORDS_IN_A_ROW;

use crate::gpu::Gpu;
use crate::plan::TextureKey;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Scratch textures that the last frame did not use are kept for a later one, up to this many pixels for
/// each of the output's.
const SPARE_PIXELS: u64 = 8;

struct Uploaded {
    image: Weak<Image>,
    revision: Option<u64>,
    view: wgpu::TextureView,
}

pub(crate) struct Textures {
    uploaded: HashMap<u64, Uploaded>,
    /// Each with the last frame that used it.
    scratch: HashMap<TextureKey, (wgpu::TextureView, u64)>,
    /// Each with whether this frame has used it. The two layouts have different numbers of keys.
    groups: HashMap<Vec<TextureKey>, (wgpu::BindGroup, bool)>,
    /// Fills empty slots, and stands in for an image that the device cannot hold.
    magenta: wgpu::TextureView,
    words: wgpu::TextureView,
    repeating: wgpu::Sampler,
    /// That of everything that is drawn into.
    target_format: wgpu::TextureFormat,
    output_size: [u32; 2],
    frame: u64,
}

impl Textures {
    pub fn new(gpu: &Gpu, target_format: wgpu::TextureFormat) -> Self {
        let magenta = gpu.texture([1, 1], FORMAT, wgpu::TextureUsages::COPY_DST, 1);
        write(gpu, &magenta, 0, 0, [1, 1], &Color::MAGENTA.to_array());
        Self {
            uploaded: HashMap::new(),
            scratch: HashMap::new(),
            groups: HashMap::new(),
            magenta,
            words: words_texture(gpu, 1),
            repeating: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            target_format,
            output_size: [0; 2],
            frame: 0,
        }
    }

    /// Updates the textures of a frame's images and words, and drops those that are no longer needed.
    pub fn refresh(&mut self, gpu: &Gpu, list: &DrawList, output_size: [u32; 2]) -> Result {
        (self.uploaded).retain(|_, copy| copy.image.strong_count() > 0);
        (self.groups).retain(|_, (_, is_used)| std::mem::take(is_used));
        self.drop_spare_scratch(output_size);
        self.frame += 1;
        for (image, index) in list.images.iter().zip(0..) {
            self.upload(gpu, image, list.mipmapped.contains(&index))?;
        }
        self.upload_words(gpu, &list.words)
    }

    fn drop_spare_scratch(&mut self, output_size: [u32; 2]) {
        let count = self.scratch.len();
        let pixels = |view: &wgpu::TextureView| {
            u64::from(view.texture().width()) * u64::from(view.texture().height())
        };
        let spare = self.scratch.values().filter(|it| it.1 < self.frame);
        let most = SPARE_PIXELS * u64::from(output_size[0]) * u64::from(output_size[1]);
        if std::mem::replace(&mut self.output_size, output_size) != output_size {
            self.scratch.clear();
        } else if spare.map(|it| pixels(&it.0)).sum::<u64>() > most {
            self.scratch.retain(|_, it| it.1 == self.frame);
        }
        if self.scratch.len() < count {
            self.groups.clear();
        }
    }

    fn upload(&mut self, gpu: &Gpu, image: &Arc<Image>, wants_mipmaps: bool) -> Result {
        let (size, pixels) = (image.size().map(u32::from), image.pixels());
        let ([width, height], most) = (size, gpu.max_texture_size());
        let (fits, is_target) = (width.max(height) <= most, pixels.rgba.is_empty());
        let too_large = || {
            format!(
                "an image is {width}×{height}, and this graphics device allows {most} pixels a side"
            )
        };
        if is_target && !fits {
            return Err(Error::new(too_large()));
        }
        let levels = match wants_mipmaps && fits && !is_target {
            true => width.max(height).ilog2() + 1,
            false => 1,
        };
        let old = self.uploaded.get(&image.id());
        if old.is_some_and(|old| old.view.texture().mip_level_count() < levels) {
            self.uploaded.remove(&image.id());
            self.groups.clear();
        }
        let copy = self.uploaded.entry(image.id()).or_insert_with(|| Uploaded {
            image: Arc::downgrade(image),
            revision: None,
            view: if is_target {
                gpu.texture(
                    size,
                    self.target_format,
                    wgpu::TextureUsages::RENDER_ATTACHMENT,
                    1,
                )
            } else if fits {
                gpu.texture(size, FORMAT, wgpu::TextureUsages::COPY_DST, levels)
            } else {
                tracing::warn!("{}", too_large());
                self.magenta.clone()
            },
        });
        if copy.revision.replace(pixels.revision) != Some(pixels.revision) && fits && !is_target {
            write(gpu, &copy.view, 0, 0, size, &pixels.rgba);
            let mut last = None;
            for level in 1..copy.view.texture().mip_level_count() {
                let (size, rgba) = match &last {
                    None => halved(size, &pixels.rgba),
                    Some((size, rgba)) => halved(*size, Vec::as_slice(rgba)),
                };
                write(gpu, &copy.view, level, 0, size, &rgba);
                last = Some((size, rgba));
            }
        }
        Ok(())
    }

    fn upload_words(&mut self, gpu: &Gpu, words: &[u32]) -> Result {
        let rows = words.len().div_ceil(WORDS_IN_A_ROW as usize);
        let most = gpu.max_texture_size();
        if rows > most as usize {
            return Err(Error::new(format!(
                "the materials and effects in view have {} numbers, and this graphics device can hold {}",
                words.len(),
                most * WORDS_IN_A_ROW
            )));
        }
        if rows as u32 > self.words.texture().height() {
            self.words = words_texture(gpu, (rows as u32).next_power_of_two().min(most));
            self.groups.clear();
        }
        let full_rows = words.len() as u32 / WORDS_IN_A_ROW;
        let (full, rest) = words.split_at((full_rows * WORDS_IN_A_ROW) as usize);
        let parts = [
            (0, [WORDS_IN_A_ROW, full_rows], full),
            (full_rows, [rest.len() as u32, 1], rest),
        ];
        for (row, size, part) in parts.into_iter().filter(|part| !part.2.is_empty()) {
            write(gpu, &self.words, 0, row, size, bytemuck::cast_slice(part));
        }
        Ok(())
    }

    /// Any texture but the output.
    pub fn view(&mut self, gpu: &Gpu, key: TextureKey) -> wgpu::TextureView {
        match key {
            TextureKey::Absent | TextureKey::Output => self.magenta.clone(),
            TextureKey::Image(id) => self.uploaded[&id].view.clone(),
            TextureKey::Scratch(size, _) => {
                let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
                let make = || (gpu.texture(size, self.target_format, usage, 1), 0);
                let (view, last_used) = self.scratch.entry(key).or_insert_with(make);
                *last_used = self.frame;
                view.clone()
            }
        }
    }

    /// The group of a batch's images or, with `is_extras`, of its extras.
    pub fn bind_group(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        keys: &[TextureKey],
        is_extras: bool,
    ) -> wgpu::BindGroup {
        if let Some((group, is_used)) = self.groups.get_mut(keys) {
            *is_used = true;
            return group.clone();
        }
        let views = Vec::from_iter(keys.iter().map(|&key| self.view(gpu, key)));
        let mut resources = Vec::from_iter(views.iter().map(wgpu::BindingResource::TextureView));
        if is_extras {
            resources.push(wgpu::BindingResource::TextureView(&self.words));
            resources.push(wgpu::BindingResource::Sampler(&self.repeating));
        }
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(resources.into_iter().zip(0..).map(entry)),
        });
        self.groups.insert(keys.to_vec(), (group.clone(), true));
        group
    }
}

fn words_texture(gpu: &Gpu, rows: u32) -> wgpu::TextureView {
    let (format, usage) = (wgpu::TextureFormat::R32Uint, wgpu::TextureUsages::COPY_DST);
    gpu.texture([WORDS_IN_A_ROW, rows], format, usage, 1)
}

/// The next mipmap level. An odd last row or column is left out, so that each texel covers exactly four.
fn halved([width, height]: [u32; 2], rgba: &[u8]) -> ([u32; 2], Vec<u8>) {
    let size = [width, height].map(|side| (side / 2).max(1));
    let texels = rgba.as_chunks::<4>().0;
    let mut half = Vec::with_capacity(size[0] as usize * size[1] as usize * 4);
    for y in 0..size[1] {
        let rows = [2 * y, (2 * y + 1).min(height - 1)].map(|y| y as usize * width as usize);
        for x in 0..size[0] {
            let columns = [2 * x, (2 * x + 1).min(width - 1)].map(|x| x as usize);
            let [[a, b], [c, d]] = rows.map(|row| columns.map(|x| texels[row + x].map(u16::from)));
            half.extend([0, 1, 2, 3].map(|at| ((a[at] + b[at] + c[at] + d[at] + 2) / 4) as u8));
        }
    }
    (size, half)
}

/// Writes rows of four bytes a texel, from the row `y` of a mipmap level on.
fn write(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    mip_level: u32,
    y: u32,
    size: [u32; 2],
    bytes: &[u8],
) {
    let [width, height] = size;
    let place = wgpu::TexelCopyTextureInfo {
        mip_level,
        origin: wgpu::Origin3d { x: 0, y, z: 0 },
        ..view.texture().as_image_copy()
    };
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(width * 4),
        ..Default::default()
    };
    let size = wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    };
    gpu.queue.write_texture(place, bytes, layout, size);
}
