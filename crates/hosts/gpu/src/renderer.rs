//! Renders a draw list into a texture, by carrying out its plan. Each batch is one instanced draw call.
//!
//! Targets are never sRGB formats. A colour's bytes reach the picture unchanged, and translucent
//! shapes blend as they do in browsers and paint programs.

use std::sync::Arc;

use quadrille_draw_list::{Color, DrawList, Quad};
use quadrille_ecs::{Error, Result};

use crate::gpu::Gpu;
use crate::pipelines::{PipelineKey, Pipelines};
use crate::plan::{Call, Plan, Step, TextureKey, UniformBlock, plan};
use crate::textures::Textures;

const UNIFORM_SIZE: u64 = size_of::<UniformBlock>() as u64;
const QUAD_SIZE: u64 = size_of::<Quad>() as u64;
const RECORD_SIZE: u64 = size_of::<u32>() as u64;

pub(crate) struct Renderer {
    pipelines: Arc<Pipelines>,
    textures: Textures,
    /// The plan's uniforms, and their bind group.
    uniforms: (wgpu::Buffer, wgpu::BindGroup),
    quads: wgpu::Buffer,
    /// Has a record at the place of each styled quad.
    records: wgpu::Buffer,
}

impl Renderer {
    /// An error if the device cannot compile the plain shader.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        #[cfg_attr(target_family = "wasm", expect(clippy::arc_with_non_send_sync))]
        let pipelines = Arc::new(Pipelines::new(gpu, format));
        (pipelines.get(PipelineKey::plain(0, false), None)).map_err(cannot_compile)?;
        gpu.check()?;
        Ok(Self {
            textures: Textures::new(gpu, format),
            uniforms: uniforms(gpu, &pipelines, 16),
            pipelines,
            quads: gpu.buffer(wgpu::BufferUsages::VERTEX, 1 << 16),
            records: gpu.buffer(wgpu::BufferUsages::VERTEX, 1 << 12),
        })
    }

    pub(crate) fn pipelines(&self) -> Arc<Pipelines> {
        Arc::clone(&self.pipelines)
    }

    /// Stretches the list over `area` of the output: `[x, y, width, height]` from its top left.
    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        output: &wgpu::TextureView,
        area: [u32; 4],
    ) -> Result {
        let size = [output.texture().width(), output.texture().height()];
        let plan = plan(list, size, area);
        self.pipelines.drop_unused();
        self.textures.refresh(gpu, list, size)?;
        self.upload(gpu, &plan)?;

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        // A render pass lasts until the target changes or is cleared.
        let goes_on = |last: &Step, next: &Step| matches!(next, Step::Draw(call) if call.target == target_of(last));
        for steps in plan.steps.chunk_by(goes_on) {
            let target = match target_of(&steps[0]) {
                TextureKey::Output => output.clone(),
                key => self.textures.view(gpu, key),
            };
            let clear = match steps[0] {
                Step::Clear(_, color) => Some(color),
                Step::Draw(_) => None,
            };
            let mut render_pass = begin_render_pass(&mut encoder, &target, clear);
            render_pass.set_vertex_buffer(0, self.quads.slice(..));
            render_pass.set_vertex_buffer(1, self.records.slice(..));
            for step in steps {
                if let Step::Draw(call) = step {
                    self.draw(gpu, &mut render_pass, list, call)?;
                }
            }
        }
        gpu.queue.submit([encoder.finish()]);
        gpu.check()
    }

    fn draw(
        &mut self,
        gpu: &Gpu,
        render_pass: &mut wgpu::RenderPass,
        list: &DrawList,
        call: &Call,
    ) -> Result {
        let id = call.pipeline.shader_id();
        let shader = id.and_then(|id| list.shaders.iter().find(|shader| shader.id() == id));
        let pipeline = match (self.pipelines.get(call.pipeline, shader), call.pipeline) {
            // That has been logged, and the game goes on without the material.
            (Err(_), PipelineKey::Styled(Some(_), blend)) => {
                self.pipelines.get(PipelineKey::Styled(None, blend), None)
            }
            (outcome, _) => outcome,
        };
        render_pass.set_pipeline(&pipeline.map_err(cannot_compile)?);

        let ([x, y], [width, height]) = (call.viewport.low, call.viewport.size());
        render_pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        let ([x, y], [width, height]) = (call.scissor.low, call.scissor.size());
        render_pass.set_scissor_rect(x, y, width, height);
        render_pass.set_bind_group(0, &self.uniforms.1, &[call.uniform * UNIFORM_SIZE as u32]);
        let [_, images, extras] = &self.pipelines.layouts;
        let images = self.textures.bind_group(gpu, images, &call.images, false);
        render_pass.set_bind_group(1, &images, &[]);
        if call.pipeline.has_extras() {
            let extras = self.textures.bind_group(gpu, extras, &call.extras, true);
            render_pass.set_bind_group(2, &extras, &[]);
        }
        render_pass.draw(0..4, call.instances.clone());
        Ok(())
    }

    fn upload(&mut self, gpu: &Gpu, plan: &Plan) -> Result {
        let (count, most) = (plan.quad_count, gpu.device.limits().max_buffer_size);
        if count * QUAD_SIZE > most {
            let most = most / QUAD_SIZE;
            return Err(Error::new(format!(
                "{count} shapes are in view, and this graphics device can draw {most} at once"
            )));
        }
        for (buffer, size) in [
            (&mut self.quads, QUAD_SIZE),
            (&mut self.records, RECORD_SIZE),
        ] {
            if count * size > buffer.size() {
                let bytes = (count * size).next_power_of_two().min(most);
                *buffer = gpu.buffer(wgpu::BufferUsages::VERTEX, bytes);
            }
        }
        let count = plan.uniforms.len() as u64;
        if count * UNIFORM_SIZE > self.uniforms.0.size() {
            self.uniforms = uniforms(gpu, &self.pipelines, count.next_power_of_two());
        }
        let write = |buffer, offset, bytes: &[u8]| {
            if !bytes.is_empty() {
                gpu.queue.write_buffer(buffer, offset, bytes);
            }
        };
        write(&self.uniforms.0, 0, bytemuck::cast_slice(&plan.uniforms));
        let effects = (plan.effect_quads.iter()).map(|(first, quad, record)| {
            (
                *first,
                std::slice::from_ref(quad),
                std::slice::from_ref(record),
            )
        });
        for (first, quads, records) in plan.quads.iter().copied().chain(effects) {
            let first = u64::from(first);
            write(&self.quads, first * QUAD_SIZE, bytemuck::cast_slice(quads));
            write(
                &self.records,
                first * RECORD_SIZE,
                bytemuck::cast_slice(records),
            );
        }
        Ok(())
    }
}

fn cannot_compile(cause: String) -> Error {
    Error::new(format!(
        "the graphics device failed to compile a shader: {cause}"
    ))
}

fn target_of(step: &Step) -> TextureKey {
    match step {
        Step::Clear(target, _) => *target,
        Step::Draw(call) => call.target,
    }
}

fn begin_render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    clear: Option<Color>,
) -> wgpu::RenderPass<'a> {
    let load = clear.map_or(wgpu::LoadOp::Load, |color| {
        let [r, g, b, a] = color.to_array().map(|byte| f64::from(byte) / 255.0);
        wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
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

/// A buffer for `count` uniforms, and its bind group.
fn uniforms(gpu: &Gpu, pipelines: &Pipelines, count: u64) -> (wgpu::Buffer, wgpu::BindGroup) {
    let buffer = gpu.buffer(wgpu::BufferUsages::UNIFORM, count * UNIFORM_SIZE);
    let size = wgpu::BufferSize::new(UniformBlock::USED_BYTES);
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipelines.layouts[0],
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
