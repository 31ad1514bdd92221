//! Tweens: gradual changes of an entity's position, rotation, scale, size, colour and effects.

use glam::Vec2;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_effects::{Dissolve, Greyscale, Material, Opacity, ShaderValue, ShaderValues};
use quadrille_math as math;
use quadrille_runtime::Time;
use quadrille_space::{Position, Rotation, Scale, Size};

use crate::ease::Ease;
use crate::laps::{Playback, advance, has_reached};

/// Changes some of its entity's components over time, starting from the values that they have when
/// its delay ends. It adds those that are missing, and takes itself off at the end.
///
/// To ease anything else, give it no goal and read [`value`](Self::value).
#[component(name = "quadrille:tween")]
#[derive(PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Tween {
    to: Values,
    seconds: f32,
    ease: Ease,
    delay: f32,
    play: Playback,
    ping_pong: bool,
    despawn: bool,
    /// `None` until the delay has ended.
    from: Option<Values>,
    elapsed: f64,
    laps: u32,
}

#[data]
#[derive(Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Values {
    position: Option<Vec2>,
    rotation: Option<f32>,
    scale: Option<Vec2>,
    size: Option<Vec2>,
    color: Option<Color>,
    // A tween with none of these is written, and so has a checksum, as in a save of format 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    opacity: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dissolve: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    greyscale: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Box<ShaderValues>>,
}

impl Default for Tween {
    fn default() -> Self {
        Self::over(1.0)
    }
}

impl Tween {
    /// Takes this long, once, at an even speed, and has no goal yet.
    pub fn over(seconds: f32) -> Self {
        Self {
            to: Values::default(),
            seconds,
            ease: Ease::Linear,
            delay: 0.0,
            play: Playback::Once,
            ping_pong: false,
            despawn: false,
            from: None,
            elapsed: 0.0,
            laps: 0,
        }
    }

    /// Moves to this `Position`.
    #[must_use]
    pub fn with_position(mut self, position: Vec2) -> Self {
        self.to.position = Some(position);
        self
    }

    /// Turns to this `Rotation`, through all the angles between.
    #[must_use]
    pub fn with_rotation(mut self, radians: f32) -> Self {
        self.to.rotation = Some(radians);
        self
    }

    /// Stretches to this `Scale`.
    #[must_use]
    pub fn with_scale(mut self, scale: Vec2) -> Self {
        self.to.scale = Some(scale);
        self
    }

    /// Grows or shrinks to this `Size`.
    #[must_use]
    pub fn with_size(mut self, size: Vec2) -> Self {
        self.to.size = Some(size);
        self
    }

    /// Fades to this `Color`.
    #[must_use]
    pub fn with_color(mut self, color: Color) -> Self {
        self.to.color = Some(color);
        self
    }

    /// Fades to this `Opacity`.
    #[must_use]
    pub fn with_opacity(mut self, opacity: f32) -> Self {
        self.to.opacity = Some(opacity);
        self
    }

    /// Goes to this amount of `Dissolve`.
    #[must_use]
    pub fn with_dissolve(mut self, amount: f32) -> Self {
        self.to.dissolve = Some(amount);
        self
    }

    /// Goes to this amount of `Greyscale`.
    #[must_use]
    pub fn with_greyscale(mut self, amount: f32) -> Self {
        self.to.greyscale = Some(amount);
        self
    }

    /// Takes one of the `Material`'s values to this. One that the material has not set starts from 0.
    #[must_use]
    pub fn with_value(mut self, name: &str, value: impl Into<ShaderValue>) -> Self {
        self.to.values.get_or_insert_default().set(name, value);
        self
    }

    /// Follows this curve.
    #[must_use]
    pub fn with_ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Waits this many seconds before it first starts.
    #[must_use]
    pub fn with_delay(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    /// Plays this often.
    #[must_use]
    pub fn playing(self, play: Playback) -> Self {
        Self { play, ..self }
    }

    /// Goes there and back, which takes twice as long.
    #[must_use]
    pub fn ping_pong(mut self) -> Self {
        self.ping_pong = true;
        self
    }

    /// Despawns the entity at the end.
    #[must_use]
    pub fn then_despawn(mut self) -> Self {
        self.despawn = true;
        self
    }

    /// How much of the change is made, from 0 to 1, or a little beyond on a curve that overshoots.
    pub fn value(&self) -> f32 {
        if self.from.is_none() {
            return 0.0;
        }
        if self.is_over() {
            return if self.ping_pong { 0.0 } else { 1.0 };
        }
        let legs = (self.elapsed / f64::from(self.seconds)) as f32;
        self.ease.at(math::min(legs, 2.0 - legs))
    }

    fn is_over(&self) -> bool {
        self.play.is_over_after(self.laps)
    }

    fn advance(&mut self, mut delta: f32, present: impl FnOnce(&Values) -> Values) {
        if self.from.is_none() {
            self.elapsed += f64::from(delta);
            if !has_reached(self.elapsed, math::max(self.delay, 0.0).into()) {
                return;
            }
            delta = (self.elapsed - f64::from(math::max(self.delay, 0.0))) as f32;
            (self.from, self.elapsed) = (Some(present(&self.to)), 0.0);
        }
        let lap = f64::from(self.seconds) * if self.ping_pong { 2.0 } else { 1.0 };
        self.laps = (self.laps).saturating_add(advance(&mut self.elapsed, delta, lap));
    }

    /// The current value of each component that the tween has a goal for.
    fn values(&self) -> Values {
        let (Some(from), to, share) = (&self.from, &self.to, self.value()) else {
            return Values::default();
        };
        // This form gives the two ends exactly.
        let number = |(from, to): (f32, f32)| from * (1.0 - share) + to * share;
        let vector = |(from, to): (Vec2, Vec2)| from * (1.0 - share) + to * share;
        Values {
            position: from.position.zip(to.position).map(vector),
            rotation: from.rotation.zip(to.rotation).map(number),
            scale: from.scale.zip(to.scale).map(vector),
            size: from.size.zip(to.size).map(vector),
            color: (from.color.zip(to.color)).map(|(from, to)| from.mix(to, share)),
            opacity: from.opacity.zip(to.opacity).map(number),
            dissolve: from.dissolve.zip(to.dissolve).map(number),
            greyscale: from.greyscale.zip(to.greyscale).map(number),
            values: from
                .values
                .as_ref()
                .zip(to.values.as_ref())
                .map(|(from, to)| {
                    let mut now = Box::<ShaderValues>::default();
                    for (name, goal) in to.iter() {
                        let start = from.get(name).unwrap_or(ShaderValue::Number(0.0));
                        now.set(name, goal.approached_from(start, share));
                    }
                    now
                }),
        }
    }
}

/// An entity's [`Tween`] has reached its end, and is gone.
#[event(name = "quadrille:tween_ended")]
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TweenEnded {
    /// The entity that held it.
    pub entity: Entity,
}

impl TweenEnded {
    /// One for a test to send.
    pub const fn new(entity: Entity) -> Self {
        Self { entity }
    }
}

type Tweened<'a> = (
    Option<Mut<'a, Position>>,
    Option<Mut<'a, Rotation>>,
    Option<Mut<'a, Scale>>,
    Option<Mut<'a, Size>>,
    Option<Mut<'a, Color>>,
);

type TweenedEffects<'a> = (
    Option<Mut<'a, Opacity>>,
    Option<Mut<'a, Dissolve>>,
    Option<Mut<'a, Greyscale>>,
    Option<Mut<'a, Material>>,
);

pub(crate) fn run_tweens(
    mut tweens: Query<(Entity, &mut Tween, Tweened, TweenedEffects)>,
    time: Res<Time>,
    tree: Tree,
    mut ended: EventWriter<TweenEnded>,
    mut commands: Commands,
) {
    let mut to_despawn = Vec::new();
    tweens.for_each(
        |(entity, tween, (position, rotation, scale, size, color), effects)| {
            let (opacity, dissolve, greyscale, material) = effects;
            tween.advance(time.delta(), |to| Values {
                position: Some(position.as_ref().map_or(Vec2::ZERO, |it| it.0)),
                rotation: Some(rotation.as_ref().map_or(0.0, |it| it.0)),
                scale: Some(scale.as_ref().map_or(Vec2::ONE, |it| it.0)),
                size: Some(size.as_ref().map_or(Vec2::ZERO, |it| it.0)),
                color: Some(color.as_ref().map_or(Color::WHITE, |it| **it)),
                opacity: to.opacity.map(|_| opacity.as_ref().map_or(1.0, |it| it.0)),
                dissolve: to
                    .dissolve
                    .map(|_| dissolve.as_ref().map_or(0.0, |it| it.amount)),
                greyscale: to
                    .greyscale
                    .map(|_| greyscale.as_ref().map_or(0.0, |it| it.0)),
                values: (to.values.as_ref())
                    .and(material.as_ref())
                    .map(|it| it.values.clone().into()),
            });
            let (now, commands) = (tween.values(), &mut commands);
            set(entity, position, now.position.map(Position), commands);
            set(entity, rotation, now.rotation.map(Rotation), commands);
            set(entity, scale, now.scale.map(Scale), commands);
            set(entity, size, now.size.map(Size), commands);
            set(entity, color, now.color, commands);
            set(entity, opacity, now.opacity.map(Opacity), commands);
            set(entity, greyscale, now.greyscale.map(Greyscale), commands);
            match (dissolve, now.dissolve) {
                (Some(mut dissolve), Some(amount)) => dissolve.amount = amount,
                (_, amount) => set(entity, None, amount.map(Dissolve::new), commands),
            }
            if let Some((mut material, now)) = material.zip(now.values) {
                now.iter()
                    .for_each(|(name, value)| material.values.set(name, value));
            }
            if tween.is_over() {
                ended.send(TweenEnded { entity });
                commands.remove::<Tween>(entity);
                to_despawn.extend(tween.despawn.then_some(entity));
            }
        },
    );
    despawn_each_once(&to_despawn, tree, &mut commands);
}

/// Despawns the entities in `ended`, which is in slot order. It skips any whose ancestor is also in
/// the list: a child is despawned with its parent, and a second despawn would be logged.
fn despawn_each_once(ended: &[Entity], tree: Tree, commands: &mut Commands) {
    for &entity in ended {
        if !(tree.ancestors(entity)).any(|above| ended.binary_search(&above).is_ok()) {
            commands.despawn(entity);
        }
    }
}

fn set<T: Component>(entity: Entity, old: Option<Mut<T>>, new: Option<T>, commands: &mut Commands) {
    match (old, new) {
        (Some(mut old), Some(new)) => *old = new,
        (None, Some(new)) => commands.insert(entity, new),
        (_, None) => {}
    }
}
