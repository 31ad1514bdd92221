//! The layouts that the shaders bind, and their pipelines. Each is built once, by whichever thread asks
//! for it first.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use quadrille_draw_list::{Batch, BlendMode, Quad, Shader, ShaderProgram};
use quadrille_shaders::EngineShader;

use crate::gpu::Gpu;

/// How many of the third bind group's textures have colours. The words and a sampler follow them.
const EXTRA_IMAGES: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PipelineKey {
    /// `slots` is how many images the batch may use.
    Plain {
        slots: usize,
        shapes: bool,
    },
    /// With the id of a game's shader, if there is one.
    Styled(Option<u64>, BlendMode),
    Lights,
    /// With no blend it replaces what is there.
    Post(Option<BlendMode>),
}

impl PipelineKey {
    /// The plain pipeline for a list with this many images.
    pub fn plain(images: usize, shapes: bool) -> Self {
        let slots = match images {
            0 => 0,
            _ => images.next_power_of_two().min(Batch::SLOTS),
        };
        Self::Plain { slots, shapes }
    }

    /// Whether it binds the third group.
    pub fn has_extras(self) -> bool {
        matches!(self, Self::Styled(..) | Self::Lights)
    }

    pub fn shader_id(self) -> Option<u64> {
        match self {
            Self::Styled(id, _) => id,
            _ => None,
        }
    }

    fn engine_shader(self) -> EngineShader {
        match self {
            Self::Plain { .. } => EngineShader::Plain,
            Self::Styled(..) => EngineShader::Styled,
            Self::Lights => EngineShader::Lights,
            Self::Post(_) => EngineShader::Post,
        }
    }

    fn blend(self) -> Option<wgpu::BlendState> {
        use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
        let mode = match self {
            Self::Plain { .. } | Self::Lights => BlendMode::Over,
            Self::Styled(_, mode) => mode,
            Self::Post(mode) => mode?,
        };
        let [color, alpha] = match mode {
            BlendMode::Over => [(One, OneMinusSrcAlpha); 2],
            // A quad gives the whole factor itself, and an opacity for where nothing is drawn yet.
            BlendMode::Multiply if self.has_extras() => [(Dst, Zero), (One, OneMinusSrcAlpha)],
            BlendMode::Multiply => [(Dst, OneMinusSrcAlpha), (Zero, One)],
            BlendMode::Screen => [(One, OneMinusSrc), (One, OneMinusSrcAlpha)],
        }
        .map(|(src_factor, dst_factor)| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        });
        Some(wgpu::BlendState { color, alpha })
    }
}

/// Values that are each made once. Making one holds up only those who want the same.
struct OnceMap<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Hash + Eq, V: Clone> OnceMap<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(cells.entry(key).or_default());
        drop(cells);
        cell.get_or_init(make).clone()
    }

    fn retain(&self, keeps: impl Fn(&K) -> bool) {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cells.retain(|key, _| keeps(key));
    }
}

pub(crate) struct Pipelines {
    /// For the uniform and its sampler, the batch's images, and the extras.
    pub layouts: [wgpu::BindGroupLayout; 3],
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    backend: wgpu::Backend,
    /// The game's shaders that anything has been built for, by their ids.
    shaders: Mutex<HashMap<u64, Weak<ShaderProgram>>>,
    modules: OnceMap<(EngineShader, Option<u64>), wgpu::ShaderModule>,
    built: OnceMap<PipelineKey, Result<wgpu::RenderPipeline, String>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let group = |types: &[wgpu::BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            (gpu.device).create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &Vec::from_iter(types.iter().zip(0..).map(entry)),
            })
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let texture = |sample_type| wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let image = texture(wgpu::TextureSampleType::Float { filterable: true });
        let mut extras = vec![image; EXTRA_IMAGES as usize];
        extras.extend([texture(wgpu::TextureSampleType::Uint), sampler]);
        Self {
            layouts: [&[uniform, sampler][..], &[image; Batch::SLOTS], &extras].map(group),
            device: gpu.device.clone(),
            format,
            backend: gpu.adapter.get_info().backend,
            shaders: Mutex::default(),
            modules: OnceMap(Mutex::default()),
            built: OnceMap(Mutex::default()),
        }
    }

    /// `shader` is the one that the key has the id of. The error is the driver's.
    pub fn get(
        &self,
        key: PipelineKey,
        shader: Option<&Shader>,
    ) -> Result<wgpu::RenderPipeline, String> {
        self.built.get(key, || {
            let handle = shader.map(|shader| (shader.id(), shader.downgrade()));
            (self.shaders.lock().unwrap_or_else(PoisonError::into_inner)).extend(handle);
            let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal];
            // WebGPU in a browser tells of an error only later.
            let filters = filters
                .into_iter()
                .filter(|_| self.backend != wgpu::Backend::BrowserWebGpu);
            let mut scopes = Vec::from_iter(filters.map(|it| self.device.push_error_scope(it)));
            let mut outcome = Ok(self.build(key, shader));
            while let Some(scope) = scopes.pop() {
                if let Some(cause) = pollster::block_on(scope.pop()) {
                    outcome = Err(cause.to_string());
                }
            }
            if let (Err(cause), Some(shader)) = (&outcome, shader) {
                let name = &shader.name;
                tracing::error!("{name}: this graphics driver cannot compile it: {cause}");
            }
            outcome
        })
    }

    /// Frees what was built for shaders that are gone, as one is once it has been reloaded.
    pub fn drop_unused(&self) {
        let mut shaders = self.shaders.lock().unwrap_or_else(PoisonError::into_inner);
        for (gone, _) in shaders.extract_if(|_, shader| shader.strong_count() == 0) {
            self.modules.retain(|key| key.1 != Some(gone));
            self.built.retain(|key| key.shader_id() != Some(gone));
        }
    }

    /// Whether a second thread can build pipelines without holding up the one that draws. OpenGL has one lock
    /// for both.
    pub fn can_build_aside(&self) -> bool {
        cfg!(not(target_family = "wasm")) && self.backend != wgpu::Backend::Gl
    }

    fn build(&self, key: PipelineKey, shader: Option<&Shader>) -> wgpu::RenderPipeline {
        let module = self
            .modules
            .get((key.engine_shader(), key.shader_id()), || {
                let source =
                    shader.map_or_else(|| key.engine_shader().source(), |it| it.source.clone());
                (self.device).create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: None,
                    source: wgpu::ShaderSource::Wgsl(source.into()),
                })
            });
        let quad = wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint32, 5 => Uint32x2
        ];
        let record = wgpu::vertex_attr_array![6 => Uint32];
        let buffers = [(size_of::<Quad>(), &quad[..]), (size_of::<u32>(), &record)];
        let buffers = buffers.map(|(size, attributes)| {
            Some(wgpu::VertexBufferLayout {
                array_stride: size as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes,
            })
        });
        let (buffers, constants) = match key {
            PipelineKey::Plain { slots, shapes } => (
                &buffers[..1],
                vec![("QD_SLOTS", slots as f64), ("QD_SHAPES", f64::from(shapes))],
            ),
            PipelineKey::Styled(..) => (&buffers[..], Vec::new()),
            PipelineKey::Lights => (&buffers[..1], Vec::new()),
            PipelineKey::Post(_) => (&buffers[..0], Vec::new()),
        };
        let options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        };
        let groups = &self.layouts.each_ref().map(Some)[..2 + usize::from(key.has_extras())];
        let layout = (self.device).create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: groups,
            immediate_size: 0,
        });
        (self.device).create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("qd_place"),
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
                module: &module,
                entry_point: Some("qd_fill"),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend: key.blend(),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
