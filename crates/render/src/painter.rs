//! Paints a draw list into a texture, with one instanced draw call.
//!
//! Targets are never sRGB formats. A colour's bytes reach the picture unchanged, and translucent
//! shapes blend as they do in browsers and paint programs.

use quadrille_app::{DrawList, Quad};
use quadrille_ecs::{Error, Result};

use crate::gpu::Gpu;

pub(crate) struct Painter {
    pipeline: wgpu::RenderPipeline,
    view: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    quads: wgpu::Buffer,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let pipeline = pipeline(&gpu.device, format);
        let view = buffer(
            gpu,
            wgpu::BufferUsages::UNIFORM,
            size_of::<[f32; 4]>() as u64,
        );
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: view.as_entire_binding(),
            }],
        });
        Self {
            pipeline,
            view,
            bindings,
            quads: buffer(gpu, wgpu::BufferUsages::VERTEX, 1 << 16),
        }
    }

    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        target: &wgpu::TextureView,
    ) -> Result {
        self.upload(gpu, list)?;
        let [r, g, b, _] = list
            .background()
            .to_array()
            .map(|byte| f64::from(byte) / 255.0);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.quads.slice(..));
        pass.draw(0..4, 0..list.quads().len() as u32);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()
    }

    fn upload(&mut self, gpu: &Gpu, list: &DrawList) -> Result {
        let bytes: &[u8] = bytemuck::cast_slice(list.quads());
        let (needed, most) = (bytes.len() as u64, gpu.device.limits().max_buffer_size);
        if needed > most {
            return Err(Error::new(format!(
                "{} shapes are in view, and this graphics device can draw {} at once",
                list.quads().len(),
                most / size_of::<Quad>() as u64
            )));
        }
        if needed > self.quads.size() {
            self.quads = buffer(
                gpu,
                wgpu::BufferUsages::VERTEX,
                needed.next_power_of_two().min(most),
            );
        }
        gpu.queue.write_buffer(&self.quads, 0, bytes);
        gpu.queue
            .write_buffer(&self.view, 0, bytemuck::cast_slice(&list.view().to_array()));
        Ok(())
    }
}

/// A buffer that can be copied into.
pub(crate) fn buffer(gpu: &Gpu, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("quads"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("place"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Quad>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4],
            })],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fill"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
