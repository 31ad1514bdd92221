//! The layouts that the shader binds, and its pipelines, each built when it is first needed.

use std::collections::HashMap;

use quadrille_draw_list::{Batch, Quad};

/// The shader's `Camera`.
pub(crate) type CameraUniform = [f32; 12];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PipelineKey {
    /// `slots` is how many images the batch may use.
    Quads { slots: usize, shapes: bool },
    /// Multiplies the target by the light map, which is bound as the first image.
    ApplyLight,
}

pub(crate) struct Pipelines {
    pub camera_layout: wgpu::BindGroupLayout,
    pub images_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    built: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let group = |entries: &[_]| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries,
            })
        };
        let camera = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let image = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (vertex, fragment) = (wgpu::ShaderStages::VERTEX, wgpu::ShaderStages::FRAGMENT);
        let camera_layout = group(&[entry(0, vertex, camera), entry(1, fragment, sampler)]);
        let images_layout = group(&Vec::from_iter(
            (0..Batch::SLOTS as u32).map(|slot| entry(slot, fragment, image)),
        ));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&camera_layout), Some(&images_layout)],
            immediate_size: 0,
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        Self {
            camera_layout,
            images_layout,
            layout,
            module,
            format,
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, device: &wgpu::Device, key: PipelineKey) -> &wgpu::RenderPipeline {
        if !self.built.contains_key(&key) {
            self.built.insert(key, self.build(device, key));
        }
        &self.built[&key]
    }

    fn build(&self, device: &wgpu::Device, key: PipelineKey) -> wgpu::RenderPipeline {
        let quads = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Quad>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint32, 5 => Uint32x2
            ],
        })];
        let multiply = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Dst,
            dst_factor: wgpu::BlendFactor::Zero,
            operation: wgpu::BlendOperation::Add,
        };
        let (entries, buffers, blend, slots, shapes) = match key {
            PipelineKey::Quads { slots, shapes } => (
                ["place", "fill"],
                &quads[..],
                wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
                slots,
                shapes,
            ),
            PipelineKey::ApplyLight => (
                ["cover", "shade"],
                &[][..],
                wgpu::BlendState {
                    color: multiply,
                    alpha: multiply,
                },
                1,
                false,
            ),
        };
        let options = wgpu::PipelineCompilationOptions {
            constants: &[("SLOTS", slots as f64), ("SHAPES", f64::from(shapes))],
            ..Default::default()
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entries[1]),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(entries[0]),
                compilation_options: options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entries[1]),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
