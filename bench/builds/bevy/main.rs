use bevy::prelude::*;

const SIDE: f32 = 100.0;

fn set_up(mut commands: Commands) {
    let red = Color::srgb(1.0, 0.0, 0.0);
    commands.spawn(Camera2d);
    commands.spawn(Sprite::from_color(red, Vec2::splat(SIDE)));
}

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_systems(Startup, set_up)
        .run();
}
