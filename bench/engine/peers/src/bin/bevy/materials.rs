//! The sprites with a `Material2d`, timed as the plain ones are. They share one mesh and one material, and each
//! has its cell and its value in a `MeshTag`, which is Bevy's way to keep them in one draw call.

use std::time::Duration;

use bevy::asset::uuid_handle;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin, RenderMesh2dInstances};
use engine_peers::scenes::sprites::{CELL, COLUMNS, COUNT, FRAMES, amount, cell, position};
use engine_peers::scenes::{self, Round};

use crate::sprites::{Number, add_atlas, frame, new_app, warm_up};

const SHADER: Handle<Shader> = uuid_handle!("6f0f1a52-3b7e-4c1d-9a55-0c2f7d4e8b11");
const SOURCE: &str = "
#import bevy_sprite::mesh2d_functions::{get_tag, get_world_from_local, mesh2d_position_local_to_clip}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) amount: f32,
}

@vertex
fn vertex(@builtin(instance_index) index: u32, @location(0) point: vec3f, @location(2) uv: vec2f) -> Corner {
    let tag = get_tag(index);
    let cell = vec2(f32((tag >> 8u) % COLUMNS), f32((tag >> 8u) / COLUMNS));
    let clip = mesh2d_position_local_to_clip(get_world_from_local(index), vec4(point, 1.0));
    return Corner(clip, (cell + uv) / f32(COLUMNS), f32(tag & 255u) / 255.0);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let color = textureSample(atlas, atlas_sampler, in.uv);
    return vec4(color.rgb * in.amount, color.a);
}";

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Fade {
    #[texture(0)]
    #[sampler(1)]
    atlas: Handle<Image>,
}

impl Material2d for Fade {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

pub fn serve() {
    let mut app = new_app(false, |app| {
        _ = app.add_plugins(Material2dPlugin::<Fade>::default())
    });
    let overhead = (0..30).map(|_| frame(&mut app)).min().unwrap();
    let world = app.world_mut();
    let shader = Shader::from_wgsl(
        SOURCE.replace("COLUMNS", &format!("{COLUMNS}u")),
        "fade.wgsl",
    );
    (world
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, shader))
    .unwrap();
    let atlas = add_atlas(world);
    let material = MeshMaterial2d(world.resource_mut::<Assets<Fade>>().add(Fade { atlas }));
    let square = Rectangle::from_length(CELL.into());
    let mesh = Mesh2d(world.resource_mut::<Assets<Mesh>>().add(square));
    let sprite = move |index| (mesh.clone(), material.clone(), MeshTag(0), Number(index));
    world.spawn_batch((0..COUNT).map(sprite));
    warm_up(&mut app);

    let mut sprites = (app.world_mut()).query::<(&mut Transform, &mut MeshTag, &Number)>();
    let mut count = 0;
    scenes::serve(|| {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES {
            count += 1;
            for (mut transform, mut tag, number) in sprites.iter_mut(app.world_mut()) {
                let [x, y] = position(number.0, count);
                transform.translation = vec3(x, y, 0.0);
                tag.0 = u32::from(cell(number.0)) << 8 | u32::from(amount(number.0, count));
            }
            time += frame(&mut app).saturating_sub(overhead);
        }
        let drawn = (app.sub_app(RenderApp).world()).resource::<RenderMesh2dInstances>();
        let (time, check) = (time / FRAMES, drawn.len() as u64);
        Round { time, check }
    });
}
