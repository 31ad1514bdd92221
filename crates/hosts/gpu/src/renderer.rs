//! Renders a draw list into a texture, with one instanced draw call for each batch.
//!
//! Targets are never sRGB formats. A colour's bytes reach the picture unchanged, and translucent
//! shapes blend as they do in browsers and paint programs.

use glam::{Vec2, vec2};
use quadrille_draw_list::{Batch, Color, DrawList, DrawPass, Quad, ViewTransform};
use quadrille_ecs::{Error, Result};

use crate::gpu::Gpu;
use crate::pipelines::{CameraUniform, PipelineKey, Pipelines};
use crate::textures::Textures;

/// The distance between camera uniforms in their buffer. No device needs a larger alignment.
const CAMERA_STRIDE: u64 = 256;
const QUAD_SIZE: u64 = size_of::<Quad>() as u64;

pub(crate) struct Renderer {
    pipelines: Pipelines,
    textures: Textures,
    format: wgpu::TextureFormat,
    /// A uniform for each pass's camera, and their bind group.
    cameras: (wgpu::Buffer, wgpu::BindGroup),
    quads: wgpu::Buffer,
    /// The light that falls on each pixel, and its binding.
    light_map: Option<(wgpu::TextureView, wgpu::BindGroup)>,
}

/// Where one of the list's passes is painted.
struct PassPlacement {
    /// `[x, y, width, height]` in the target, from its top left.
    area: [u32; 4],
    scissor: [u32; 4],
    camera_offset: u32,
    /// Its quads start here in the buffer, and its lights follow them.
    first_byte: u64,
}

impl Renderer {
    /// An error if the device cannot compile the shader.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let mut pipelines = Pipelines::new(&gpu.device, format);
        let (slots, shapes) = (0, false);
        pipelines.get(&gpu.device, PipelineKey::Quads { slots, shapes });
        gpu.check()?;
        Ok(Self {
            textures: Textures::new(gpu, pipelines.images_layout.clone()),
            cameras: cameras(gpu, &pipelines, 4),
            pipelines,
            format,
            quads: gpu.buffer(wgpu::BufferUsages::VERTEX, 1 << 16),
            light_map: None,
        })
    }

    /// Stretches the list over `area` of the target: `[x, y, width, height]` from its top left.
    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        target: &wgpu::TextureView,
        area: [u32; 4],
    ) -> Result {
        let placements = self.upload(gpu, list, area)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut render_pass = begin_render_pass(&mut encoder, target, Some(list.background));
        for (pass, placement) in list.passes.iter().zip(&placements) {
            if placement.scissor[2..].contains(&0)
                || pass.quads.is_empty() && pass.ambient.is_none()
            {
                continue;
            }
            let [lit, unlit] = &pass.batches;
            self.draw_batches(gpu, &mut render_pass, list, pass, placement, lit);
            if let Some(ambient) = pass.ambient {
                drop(render_pass);
                let light =
                    self.render_light_map(gpu, &mut encoder, target, pass, placement, ambient);
                render_pass = begin_render_pass(&mut encoder, target, None);
                self.set_pass_state(&mut render_pass, placement);
                render_pass.set_pipeline(self.pipelines.get(&gpu.device, PipelineKey::ApplyLight));
                render_pass.set_bind_group(1, &light, &[]);
                render_pass.draw(0..4, 0..1);
            }
            self.draw_batches(gpu, &mut render_pass, list, pass, placement, unlit);
        }
        drop(render_pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()
    }

    fn draw_batches(
        &mut self,
        gpu: &Gpu,
        render_pass: &mut wgpu::RenderPass,
        list: &DrawList,
        pass: &DrawPass,
        placement: &PassPlacement,
        batches: &[Batch],
    ) {
        if batches.is_empty() {
            return;
        }
        self.set_pass_state(render_pass, placement);
        render_pass.set_vertex_buffer(0, self.quads.slice(placement.first_byte..));
        let slots = if list.images.is_empty() {
            0
        } else {
            list.images.len().next_power_of_two()
        };
        let key = PipelineKey::Quads {
            slots: slots.min(Batch::SLOTS),
            shapes: pass.has_shapes,
        };
        render_pass.set_pipeline(self.pipelines.get(&gpu.device, key));
        for batch in batches {
            render_pass.set_bind_group(
                1,
                self.textures.bind_group_for(gpu, batch, &list.images),
                &[],
            );
            render_pass.draw(0..4, batch.quads.clone());
        }
    }

    /// Adds a pass's lights to its ambient colour, in the light map.
    fn render_light_map(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        pass: &DrawPass,
        placement: &PassPlacement,
        ambient: Color,
    ) -> wgpu::BindGroup {
        let size = target.texture().size();
        self.light_map
            .take_if(|(map, _)| map.texture().size() != size);
        let (map, binding) = self
            .light_map
            .get_or_insert_with(|| {
                let map = gpu.texture(
                    [size.width, size.height],
                    self.format,
                    wgpu::TextureUsages::RENDER_ATTACHMENT,
                );
                let binding = self.textures.group(gpu, &[Some(&map)]);
                (map, binding)
            })
            .clone();
        let mut render_pass = begin_render_pass(encoder, &map, Some(ambient));
        if !pass.lights.is_empty() {
            self.set_pass_state(&mut render_pass, placement);
            render_pass.set_pipeline(self.pipelines.get(
                &gpu.device,
                PipelineKey::Quads {
                    slots: 0,
                    shapes: true,
                },
            ));
            render_pass.set_bind_group(
                1,
                self.textures.bind_group_for(gpu, &Batch::default(), &[]),
                &[],
            );
            render_pass.set_vertex_buffer(
                0,
                self.quads
                    .slice(placement.first_byte + pass.quads.len() as u64 * QUAD_SIZE..),
            );
            render_pass.draw(0..4, 0..pass.lights.len() as u32);
        }
        binding
    }

    /// Sets the viewport, the scissor rectangle and the camera for a pass.
    fn set_pass_state(&self, render_pass: &mut wgpu::RenderPass, placement: &PassPlacement) {
        let [x, y, width, height] = placement.area.map(|side| side as f32);
        render_pass.set_viewport(x, y, width, height, 0.0, 1.0);
        let [x, y, width, height] = placement.scissor;
        render_pass.set_scissor_rect(x, y, width, height);
        render_pass.set_bind_group(0, &self.cameras.1, &[placement.camera_offset]);
    }

    fn upload(&mut self, gpu: &Gpu, list: &DrawList, area: [u32; 4]) -> Result<Vec<PassPlacement>> {
        let passes = &list.passes;
        let count: u64 = passes
            .iter()
            .map(|pass| (pass.quads.len() + pass.lights.len()) as u64)
            .sum();
        let most = gpu.device.limits().max_buffer_size;
        if count * QUAD_SIZE > most {
            let most = most / QUAD_SIZE;
            return Err(Error::new(format!(
                "{count} shapes are in view, and this graphics device can draw {most} at once"
            )));
        }
        if count * QUAD_SIZE > self.quads.size() {
            self.quads = gpu.buffer(
                wgpu::BufferUsages::VERTEX,
                (count * QUAD_SIZE).next_power_of_two().min(most),
            );
        }
        if passes.len() as u64 * CAMERA_STRIDE > self.cameras.0.size() {
            self.cameras = cameras(gpu, &self.pipelines, passes.len() as u64);
        }
        self.textures.refresh(gpu, &list.images);
        let (mut placements, mut next_byte) = (Vec::new(), 0);
        for (pass, camera_offset) in passes.iter().zip((0..).step_by(CAMERA_STRIDE as usize)) {
            let ViewTransform {
                center,
                matrix,
                origin,
                has_grid,
                ..
            } = pass.view_transform;
            let data = [
                matrix.x_axis,
                matrix.y_axis,
                center,
                origin,
                list.pixels,
                Vec2::splat(has_grid.into()),
            ];
            gpu.queue.write_buffer(
                &self.cameras.0,
                u64::from(camera_offset),
                bytemuck::cast_slice(&data.map(|pair| pair.to_array())),
            );
            let scissor = scissor(&pass.view_transform, list.pixels, area);
            placements.push(PassPlacement {
                area,
                scissor,
                camera_offset,
                first_byte: next_byte,
            });
            for quads in [&pass.quads, &pass.lights]
                .into_iter()
                .filter(|quads| !quads.is_empty())
            {
                gpu.queue
                    .write_buffer(&self.quads, next_byte, bytemuck::cast_slice(quads));
                next_byte += quads.len() as u64 * QUAD_SIZE;
            }
        }
        Ok(placements)
    }
}

/// The scissor rectangle of a camera's viewport, when a list of size `pixels` is stretched over the
/// given area.
fn scissor(
    view_transform: &ViewTransform,
    pixels: Vec2,
    [x, y, width, height]: [u32; 4],
) -> [u32; 4] {
    let size = vec2(width as f32, height as f32);
    let [low, high] = [view_transform.low, view_transform.high]
        .map(|at| (at * size / pixels).round().as_uvec2().min(size.as_uvec2()));
    let reach = high.saturating_sub(low);
    [x + low.x, y + height - high.y, reach.x, reach.y]
}

fn begin_render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    clear: Option<Color>,
) -> wgpu::RenderPass<'a> {
    let load = clear.map_or(wgpu::LoadOp::Load, |color| {
        let [r, g, b, _] = color.to_array().map(|byte| f64::from(byte) / 255.0);
        wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load,
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    })
}

/// A uniform buffer for `count` cameras, and its bind group.
fn cameras(gpu: &Gpu, pipelines: &Pipelines, count: u64) -> (wgpu::Buffer, wgpu::BindGroup) {
    let buffer = gpu.buffer(wgpu::BufferUsages::UNIFORM, count * CAMERA_STRIDE);
    let size = wgpu::BufferSize::new(size_of::<CameraUniform>() as u64);
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipelines.camera_layout,
        entries: &[
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &buffer,
                    offset: 0,
                    size,
                }),
            },
            wgpu::BindGroupEntry {
                binding: 1,
                resource: wgpu::BindingResource::Sampler(&sampler),
            },
        ],
    });
    (buffer, binding)
}
