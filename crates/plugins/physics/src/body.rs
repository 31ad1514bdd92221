//! The components that say how an entity moves under physics.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_space::motion::Simulated;
use quadrille_space::{AngularVelocity, Position, Velocity};

use crate::character::Character;

/// Makes an entity a rigid body, whose shape is its own [`Collider`](crate::Collider) and those of
/// its descendants. With none it is a ghost, which moves and touches nothing.
#[component(name = "quadrille:body", requires(Position, Velocity, AngularVelocity))]
#[derive(Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body {
    /// Moved by gravity, contacts and joints.
    Dynamic,
    /// Moved by the game alone. It pushes and carries other bodies, and nothing stops it.
    Kinematic,
    /// Stays where it is put, whatever its velocity.
    Fixed,
}

/// The acceleration of dynamic bodies and characters. Without this resource there is none.
#[resource(name = "quadrille:gravity")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gravity(pub Vec2);

impl Gravity {
    /// A gain in speed of `x` to the right and `y` upward, each second.
    pub const fn new(x: f32, y: f32) -> Self {
        Self(Vec2::new(x, y))
    }
}

/// Multiplies [`Gravity`] for one body or character.
#[component(name = "quadrille:gravity_scale")]
#[derive(Clone, Copy, PartialEq)]
pub struct GravityScale(pub f32);

/// Slows a dynamic body as air would. At 1, it loses about 63% of its speed in a second.
#[component(name = "quadrille:damping")]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Damping {
    /// Slows its `Velocity`.
    pub linear: f32,
    /// Slows its `AngularVelocity`.
    pub angular: f32,
}

impl Damping {
    /// Slows movement and spin at these rates.
    pub const fn new(linear: f32, angular: f32) -> Self {
        Self { linear, angular }
    }
}

/// Keeps contacts and joints from turning a dynamic body. The game can still turn it.
#[component(name = "quadrille:upright")]
#[derive(Clone, Copy, Default)]
pub struct Upright;

/// Keeps a fast dynamic body from passing through moving bodies, unless they have this tag too.
/// Fixed ones stop it without.
#[component(name = "quadrille:continuous")]
#[derive(Clone, Copy, Default)]
pub struct Continuous;

type Claimed = (With<Simulated>, Without<Character>);
type Unclaimed = (Without<Simulated>, Without<Character>);

/// The entities whose mark of [`Simulated`] may be wrong.
#[derive(SystemParam)]
pub(crate) struct Marks<'w> {
    bodies: Query<'w, (Entity, &'static Body), Claimed>,
    leftovers: Query<'w, Entity, (Claimed, Without<Body>)>,
    new_bodies: Query<'w, (Entity, &'static Body), Unclaimed>,
    new_characters: Query<'w, Entity, (Without<Simulated>, With<Character>)>,
}

/// Tells `motion` which entities to leave to physics. Kinematic bodies are not among them.
pub(crate) fn claim(mut turns: Either<Marks, Column<Simulated>>) -> Result {
    let mut marks = turns.first();
    let mut released = Vec::from_iter(&marks.leftovers);
    // A loop with no branch runs through many bodies at once.
    let mut has_kinematic = false;
    (marks.bodies).for_each(|(_, body)| has_kinematic |= *body == Body::Kinematic);
    if has_kinematic {
        let kinematic = marks.bodies.iter().filter(|it| *it.1 == Body::Kinematic);
        released.extend(kinematic.map(|it| it.0));
    }
    let rigid = (marks.new_bodies.iter()).filter(|it| *it.1 != Body::Kinematic);
    let claimed = Vec::from_iter(rigid.map(|it| it.0).chain(&marks.new_characters));
    let mut simulated = turns.second();
    released.into_iter().for_each(|it| _ = simulated.remove(it));
    (claimed.into_iter()).try_for_each(|it| simulated.insert(it, Simulated))
}
