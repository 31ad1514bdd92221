//! The sprites on Bevy: a whole frame, with the step that records and submits GPU commands switched
//! off, less the time of such a frame with no sprites. Whole frames keep that step.

use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::math::U16Vec2;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{Extent3d, PollType, TextureDimension, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::sprite_render::ExtractedSprites;
use bevy::window::ExitCondition;
use engine_peers::scenes::sprites::{
    CELL, COLUMNS, COUNT, FRAMES, VIEW, advance, cell, position, start,
};
use engine_peers::scenes::{self, FrameClock, Round, timed};

#[derive(Component)]
pub struct Number(pub usize);

#[derive(Component)]
struct Velocity([f32; 2]);

#[derive(Resource)]
struct Rasterising;

/// `add_plugins` adds any besides the default ones.
pub fn new_app(whole_frames: bool, add_plugins: fn(&mut App)) -> App {
    let mut app = App::new();
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    if whole_frames {
        app.add_plugins(DefaultPlugins.set(no_window));
    } else {
        app.add_plugins((DefaultPlugins.set(no_window)).disable::<PipelinedRenderingPlugin>());
        let rasterise = RenderSystems::Render.run_if(resource_exists::<Rasterising>);
        app.sub_app_mut(RenderApp).configure_sets(Render, rasterise);
    }
    add_plugins(&mut app);
    app.finish();
    app.cleanup();
    let format = TextureFormat::Rgba8UnormSrgb;
    let target = Image::new_target_texture(VIEW[0] as u32, VIEW[1] as u32, format, None);
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
    let middle = Transform::from_xyz(VIEW[0] / 2.0, VIEW[1] / 2.0, 0.0);
    let target = RenderTarget::Image(target.into());
    app.world_mut().spawn((Camera2d, target, Msaa::Off, middle));
    app
}

pub fn add_atlas(world: &mut World) -> Handle<Image> {
    let side = u32::from(CELL * COLUMNS);
    let size = Extent3d {
        width: side,
        height: side,
        depth_or_array_layers: 1,
    };
    let (format, usages) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let atlas = Image::new_fill(size, TextureDimension::D2, &[255; 4], format, usages);
    world.resource_mut::<Assets<Image>>().add(atlas)
}

fn spawn_sprites(world: &mut World, count: usize) {
    let atlas = add_atlas(world);
    // A rectangle of its own is quicker than a look-up in a `TextureAtlasLayout`.
    world.spawn_batch((0..count).map(move |index| {
        let corner = U16Vec2::new(cell(index) % COLUMNS, cell(index) / COLUMNS) * CELL;
        let sprite = Sprite {
            rect: Some(Rect::from_corners(
                corner.as_vec2(),
                (corner + CELL).as_vec2(),
            )),
            ..Sprite::from_image(atlas.clone())
        };
        (sprite, Number(index))
    }));
}

/// The time of a frame. The uploads that it has staged are then let go, outside the timer.
pub fn frame(app: &mut App) -> Duration {
    let mut time = Duration::ZERO;
    timed(&mut time, || app.update());
    app.world().resource::<RenderQueue>().submit([]);
    let device = app.world().resource::<RenderDevice>();
    device.poll(PollType::wait_indefinitely()).unwrap();
    time
}

/// A few whole frames make the pipelines and textures.
pub fn warm_up(app: &mut App) {
    app.sub_app_mut(RenderApp).insert_resource(Rasterising);
    (0..4).for_each(|_| _ = frame(app));
    (app.sub_app_mut(RenderApp).world_mut()).remove_resource::<Rasterising>();
}

pub fn serve(y_sorted: bool) {
    let mut app = new_app(false, |_| {});
    let overhead = (0..30).map(|_| frame(&mut app)).min().unwrap();
    spawn_sprites(app.world_mut(), COUNT);
    warm_up(&mut app);

    let mut sprites = app.world_mut().query::<(&mut Transform, &Number)>();
    let mut count = 0;
    scenes::serve(|| {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES {
            count += 1;
            for (mut transform, number) in sprites.iter_mut(app.world_mut()) {
                let [x, y] = position(number.0, count);
                transform.translation = vec3(x, y, if y_sorted { -y } else { 0.0 });
            }
            time += frame(&mut app).saturating_sub(overhead);
        }
        let drawn = (app.sub_app(RenderApp).world()).resource::<ExtractedSprites>();
        let (time, check) = (time / FRAMES, drawn.sprites.len() as u64);
        Round { time, check }
    });
}

fn move_sprites(mut sprites: Query<(&mut Transform, &Velocity)>) {
    sprites
        .par_iter_mut()
        .for_each(|(mut transform, velocity)| {
            let [x, y] = advance(
                [transform.translation.x, transform.translation.y],
                velocity.0,
            );
            transform.translation = vec3(x, y, 0.0);
        });
}

/// With Bevy's render thread, as a game has it. Waiting for the frame before stands in for a window's
/// swap chain, which keeps a game from running ahead of the GPU.
pub fn time_whole_frames(count: usize) {
    let mut app = new_app(true, |_| {});
    let adapter = app.world().resource::<RenderAdapterInfo>();
    eprintln!("drawing with {} on {}", adapter.name, adapter.backend);
    app.add_systems(Update, move_sprites);
    let world = app.world_mut();
    spawn_sprites(world, count);
    let mut numbers = world.query::<(Entity, &Number)>();
    let sprites = Vec::from_iter(
        numbers
            .iter(world)
            .map(|(entity, number)| (entity, number.0)),
    );
    for (entity, number) in sprites {
        let ([x, y], velocity) = start(number);
        world
            .entity_mut(entity)
            .insert((Transform::from_xyz(x, y, 0.0), Velocity(velocity)));
    }
    let mut clock = FrameClock::default();
    loop {
        frame(&mut app);
        if let Some(time) = clock.count_frame() {
            return println!("{}", time.as_nanos());
        }
    }
}
