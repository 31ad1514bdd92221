//! What is only seen, heard and felt: flames, sparks, explosions, auras and rumble.

use std::f32::consts::PI;

use quadrille::effects::{DrawTo, Flash, Material};
use quadrille::prelude::*;
use quadrille::window::Rumble;

use crate::crew::{COLORS, Pilot};
use crate::files;
use crate::flight::{PlayerSteering, THRUST};
use crate::hud::News;
use crate::power_ups::{Enthralled, Immortal};

/// The cells of `lights.png`.
const GLOW: u32 = 0;
const RING: u32 = 1;
const BUBBLE: u32 = 2;
const FIRE: Color = Color::rgb(255, 190, 90);
const LAYER: i32 = 8;

pub fn sound(file: &str) -> PlaySound {
    PlaySound::new(file).with_range(2400.0)
}

pub fn image(file: &str) -> Sprite {
    Sprite::new(file).with_filter(Filter::Linear)
}

fn light(cell: u32) -> Sprite {
    image(files::LIGHTS).with_grid(128, 128).with_region(cell)
}

fn embers(count: u32, color: Color) -> Emitter {
    let embers = Emitter::burst(count)
        .with_sprite(light(GLOW))
        .with_color(color, color.with_alpha(0));
    embers
        .with_blend(Blend::Add)
        .with_layer(LAYER)
        .with_drag(3.0)
}

/// A light that grows from one width to another as it fades.
fn flash(cell: u32, widths: [f32; 2], color: Color, seconds: f32) -> impl Bundle {
    let fade = Tween::over(seconds)
        .with_size(Vec2::splat(widths[1]))
        .with_color(color.with_alpha(0));
    let look = (
        light(cell),
        Size(Vec2::splat(widths[0])),
        Anchor::CENTER,
        color,
    );
    (
        look,
        Blend::Add,
        Layer(LAYER),
        fade.with_ease(Ease::OutCubic).then_despawn(),
    )
}

/// A child of a ship, shown and heard while that thrusts.
#[component]
pub struct Flame;

pub fn flame() -> impl Bundle {
    let exhaust = embers(0, Color::rgb(255, 130, 50))
        .with_direction(PI)
        .with_spread(0.5);
    let mut exhaust = exhaust
        .with_speed(120.0, 220.0)
        .with_life(0.25, 0.6)
        .with_size(16.0, 4.0)
        .with_layer(3);
    exhaust.rate = 90.0;
    let sprite = image(files::FLAME).with_grid(64, 32);
    let place = (
        Position::new(-19.0, 0.0),
        Size::new(50.0, 28.0),
        Anchor::new(1.0, 0.5),
    );
    let burning = Clips::new([("burn", Clip::new(0..4, 20.0))]);
    (
        Flame,
        Hidden,
        place,
        sprite,
        burning,
        exhaust,
        Layer(4),
        Blend::Add,
    )
}

pub fn show_flames(
    flames: Query<(Entity, &Parent, Option<&Sound>), With<Flame>>,
    ships: Query<&PlayerSteering>,
    (input, time): (Res<Input>, Res<Time>),
    mut commands: Commands,
) {
    for (flame, ship, roar) in &flames {
        let thrust = ships
            .get(ship.entity())
            .map_or(0.0, |it| input.player(it.0).value(THRUST));
        match (thrust > 0.0 && !time.is_paused(), roar) {
            (true, None) => {
                let roar = Sound::new(files::THRUST).with_range(2400.0);
                commands.insert(flame, roar.with_volume(0.6).with_fade(0.08));
                commands.remove::<Hidden>(flame);
            }
            (false, Some(_)) => {
                commands.remove::<Sound>(flame);
                commands.insert(flame, Hidden);
            }
            _ => {}
        }
    }
}

#[derive(SystemParam)]
pub struct Effects<'w> {
    particles: Particles<'w>,
    sounds: EventWriter<'w, PlaySound>,
    news: EventWriter<'w, News>,
    cameras: Query<'w, &'static mut Camera, Without<DrawTo>>,
    pilots: Query<'w, &'static Pilot>,
    rumbles: EventWriter<'w, Rumble>,
}

impl Effects<'_> {
    pub fn sparks(&mut self, at: Vec2, did_harm: bool) {
        let (color, pitch) = if did_harm {
            (FIRE, 1.0)
        } else {
            (Color::rgb(150, 170, 255), 2.0)
        };
        let sparks = embers(9, color)
            .with_speed(60.0, 260.0)
            .with_life(0.15, 0.4)
            .with_size(13.0, 3.0);
        self.particles.burst(at, &sparks);
        self.sounds.send(sound(files::HIT).at(at).with_speed(pitch));
    }

    pub fn armor_hit(&mut self, target: Entity, commands: &mut Commands) {
        commands.insert(target, Flash::fading(Color::WHITE, 0.15));
    }

    /// `from` is the way to the hit, in the ship's own space.
    pub fn shield_hit(&mut self, ship: Entity, from: Vec2, is_down: bool, commands: &mut Commands) {
        let bubble = if is_down {
            let alarm = flash(GLOW, [70.0, 88.0], Color::rgb(255, 70, 50), 0.7);
            commands.spawn((alarm, Position::default()))
        } else {
            let material = Material::new(files::SHIELD_SHADER).with_value("impact", from);
            let wave = Tween::over(0.7).with_value("age", 1.0).then_despawn();
            let look = (Shape::Circle(42.0), COLORS[0], Blend::Add, Layer(LAYER));
            commands.spawn((look, material, wave, Position::default()))
        };
        commands.set_parent(bubble, ship);
        self.sounds
            .send(sound(files::SHIELD).with_speed(if is_down { 0.5 } else { 1.0 }));
        self.shake(if is_down { 8.0 } else { 3.0 });
        if let Some(&Pilot(player)) = self.pilots.get(ship) {
            let strength = if is_down { 0.9 } else { 0.4 };
            self.rumbles.send(Rumble::new(player, strength, 0.2));
        }
    }

    pub fn explosion(&mut self, at: Vec2, size: f32, color: Color, commands: &mut Commands) {
        let fire = embers((size * 0.2) as u32, color)
            .with_radius(size * 0.15)
            .with_speed(0.0, size * 1.6);
        self.particles.burst(
            at,
            &fire.with_life(0.3, 0.8).with_size(size * 0.6, size * 0.2),
        );
        let debris = embers((size * 0.45) as u32, FIRE)
            .with_speed(size, size * 4.5)
            .with_drag(2.2);
        self.particles
            .burst(at, &debris.with_life(0.4, 1.1).with_size(10.0, 3.0));
        commands.spawn((
            Position(at),
            flash(
                GLOW,
                [size * 1.6, size * 2.2],
                FIRE.mix(Color::WHITE, 0.5),
                0.4,
            ),
        ));
        commands.spawn((
            Position(at),
            flash(RING, [size * 0.4, size * 2.2], color, 0.6),
        ));
        let pitch = math::clamp(80.0 / size, 0.5, 1.8);
        self.sounds.send(
            sound(files::BLAST)
                .at(at)
                .with_speed(pitch)
                .with_volume(0.7),
        );
        self.shake(size * 0.05);
    }

    pub fn pick_up(&mut self, at: Vec2, hint: &str, commands: &mut Commands) {
        commands.spawn((Position(at), flash(RING, [40.0, 320.0], Color::WHITE, 0.7)));
        self.news.send(News::Hint(hint.into()));
        self.sounds.send(sound(files::POWER_UP));
    }

    fn shake(&mut self, distance: f32) {
        self.cameras.for_each(|camera| camera.shake(distance, 0.3));
    }
}

/// Marks who cannot be killed and who has changed sides, and shows an invisible player where they are.
pub fn draw_auras(
    mut draw: Draw,
    (poses, time): (Poses, Res<Time>),
    immortals: Query<(Entity, &Size), Immortal>,
    thralls: Query<(Entity, &Size, &PlayerSteering), With<Enthralled>>,
    unseen: Query<(Entity, &Pilot), Without<Sprite>>,
) {
    let pulse = 1.3 + 0.05 * math::sin(time.elapsed() * 7.0) as f32;
    let immortals = immortals
        .iter()
        .map(|(it, size)| (it, size.0, Color::rgb(150, 170, 255)));
    let thralls = thralls
        .iter()
        .map(|(it, size, player)| (it, size.0, COLORS[player.0 % 2]));
    for (entity, size, color) in immortals.chain(thralls) {
        if let Some(pose) = poses.get(entity) {
            let (corner, size) = (pose.position() - size * pulse / 2.0, size * pulse);
            draw.layer(LAYER)
                .blend(Blend::Add)
                .sprite_in(&light(BUBBLE), corner, size, color);
        }
    }
    let hull = Shape::Polygon(vec![
        vec2(24.0, 0.0),
        vec2(-18.0, 20.0),
        vec2(-10.0, 0.0),
        vec2(-18.0, -20.0),
    ]);
    for (pose, pilot) in unseen
        .iter()
        .filter_map(|(it, pilot)| Some((poses.get(it)?, pilot)))
    {
        let color = Color {
            a: 110,
            ..COLORS[pilot.0 % 2]
        };
        (draw.at(pose.position(), pose.rotation())).outline(
            &hull,
            Vec2::ZERO,
            Vec2::ZERO,
            1.5,
            color,
        );
    }
}
