//! Uploads images to the graphics device as textures, which last as long as the images do.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use quadrille_draw_list::{Batch, Color, Image};

use crate::gpu::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

struct Uploaded {
    image: Weak<Image>,
    revision: Option<u64>,
    view: wgpu::TextureView,
}

/// The ids of the images in a batch's slots.
type Ids = [Option<u64>; Batch::SLOTS];

pub(crate) struct Textures {
    uploaded: HashMap<u64, Uploaded>,
    /// Each with whether this frame has used it.
    groups: HashMap<Ids, (wgpu::BindGroup, bool)>,
    /// Fills empty slots, and stands in for an image that the device cannot hold.
    magenta: wgpu::TextureView,
    layout: wgpu::BindGroupLayout,
}

impl Textures {
    pub fn new(gpu: &Gpu, layout: wgpu::BindGroupLayout) -> Self {
        let magenta = gpu.texture([1, 1], FORMAT, wgpu::TextureUsages::COPY_DST);
        write(gpu, &magenta, &Color::MAGENTA.to_array());
        Self {
            uploaded: HashMap::new(),
            groups: HashMap::new(),
            magenta,
            layout,
        }
    }

    /// Updates the textures of a frame's images, and drops those that are no longer needed.
    pub fn refresh(&mut self, gpu: &Gpu, images: &[Arc<Image>]) {
        self.uploaded
            .retain(|_, copy| copy.image.strong_count() > 0);
        self.groups
            .retain(|_, (_, is_used)| std::mem::take(is_used));
        for image in images {
            let [width, height] = image.size().map(u32::from);
            let fits = width.max(height) <= gpu.max_texture_size();
            let copy = self.uploaded.entry(image.id()).or_insert_with(|| {
                let view = if fits {
                    gpu.texture([width, height], FORMAT, wgpu::TextureUsages::COPY_DST)
                } else {
                    let most = gpu.max_texture_size();
                    tracing::warn!("an image is {width}×{height}, and this graphics device allows {most} pixels a side");
                    self.magenta.clone()
                };
                Uploaded { image: Arc::downgrade(image), revision: None, view }
            });
            let pixels = image.pixels();
            if copy.revision.replace(pixels.revision) != Some(pixels.revision) && fits {
                write(gpu, &copy.view, &pixels.rgba);
            }
        }
    }

    pub fn bind_group_for(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        images: &[Arc<Image>],
    ) -> &wgpu::BindGroup {
        let ids = batch.images.map(|index| Some(images[index? as usize].id()));
        if !self.groups.contains_key(&ids) {
            let group = self.group(gpu, &ids.map(|id| id.map(|id| &self.uploaded[&id].view)));
            self.groups.insert(ids, (group, true));
        }
        let (group, is_used) = self.groups.get_mut(&ids).expect("it was just inserted");
        *is_used = true;
        group
    }

    pub fn group(&self, gpu: &Gpu, views: &[Option<&wgpu::TextureView>]) -> wgpu::BindGroup {
        let entries: [_; Batch::SLOTS] = std::array::from_fn(|slot| wgpu::BindGroupEntry {
            binding: slot as u32,
            resource: wgpu::BindingResource::TextureView(
                views.get(slot).copied().flatten().unwrap_or(&self.magenta),
            ),
        });
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }
}

fn write(gpu: &Gpu, view: &wgpu::TextureView, rgba: &[u8]) {
    let texture = view.texture();
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(texture.width() * 4),
        ..Default::default()
    };
    gpu.queue
        .write_texture(texture.as_image_copy(), rgba, layout, texture.size());
}
