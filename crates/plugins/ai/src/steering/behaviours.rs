//! The components that say where an entity wishes to go, and how quickly it can.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_space::{Position, Velocity};

/// Turns the `Velocity` toward the sum of the entity's behaviours, each of which brings this with
/// it. With no wish to go anywhere, the entity brakes.
#[component(name = "quadrille:steering", requires(Position, Velocity))]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Steering=speed")]
#[non_exhaustive]
pub struct Steering {
    /// The greatest speed that it wishes for, in units a second: 100 by default.
    pub speed: f32,
    /// The greatest change of the velocity in a second: 400 by default.
    pub acceleration: f32,
    /// Leaves the vertical velocity to gravity.
    pub horizontal: bool,
}

impl Steering {
    /// Steering in both axes, with these limits.
    pub const fn new(speed: f32, acceleration: f32) -> Self {
        Self {
            speed,
            acceleration,
            horizontal: false,
        }
    }

    /// The same, leaving the vertical velocity to gravity.
    #[must_use]
    pub const fn horizontal(mut self) -> Self {
        self.horizontal = true;
        self
    }
}

impl Default for Steering {
    fn default() -> Self {
        Self::new(100.0, 400.0)
    }
}

/// Declares a behaviour that has a goal.
macro_rules! goal_behaviour {
    ($(#[$doc:meta])* $Name:ident = $name:literal or $short:literal, $(#[$limit_doc:meta])* $limit:ident = $default:expr, $with_limit:ident) => {
        $(#[$doc])*
        #[component(name = $name, requires(Steering))]
        #[derive(Clone, Copy, PartialEq)]
        #[serde(default, deny_unknown_fields, rename = $short)]
        #[non_exhaustive]
        pub struct $Name {
            /// The entity whose middle is the goal. While it is dead or has no `Position`, there is no goal.
            pub target: Option<Entity>,
            /// The goal in the world, or with a `target` its offset from that.
            pub point: Vec2,
            $(#[$limit_doc])*
            pub $limit: f32,
            /// How much it counts beside the entity's other behaviours: 1 by default.
            pub weight: f32,
        }

        impl $Name {
            /// The goal is an entity.
            pub const fn target(target: Entity) -> Self {
                Self { target: Some(target), ..Self::point(Vec2::ZERO) }
            }

            /// The goal is a point of the world.
            pub const fn point(point: Vec2) -> Self {
                Self { target: None, point, $limit: $default, weight: 1.0 }
            }

            #[doc = concat!("The same, with another `", stringify!($limit), "`.")]
            #[must_use]
            pub const fn $with_limit(mut self, $limit: f32) -> Self {
                self.$limit = $limit;
                self
            }

            /// The same, with another `weight`.
            #[must_use]
            pub const fn with_weight(mut self, weight: f32) -> Self {
                self.weight = weight;
                self
            }
        }

        impl Default for $Name {
            fn default() -> Self {
                Self::point(Vec2::ZERO)
            }
        }
    };
}

goal_behaviour! {
    /// Heads straight for a goal at full speed.
    Seek = "quadrille:seek" or "Seek=target",
    /// A goal further off than this is ignored. There is no limit by default.
    range = f32::INFINITY, with_range
}

goal_behaviour! {
    /// Heads straight away from a goal at full speed.
    Flee = "quadrille:flee" or "Flee=target",
    /// A goal further off than this is ignored. There is no limit by default.
    range = f32::INFINITY, with_range
}

goal_behaviour! {
    /// Heads straight for a goal, and brakes in time to stop there.
    Arrive = "quadrille:arrive" or "Arrive=target",
    /// How far short of the goal it stops: 0 by default.
    distance = 0.0, with_distance
}

goal_behaviour! {
    /// Takes the shortest way to a goal through the tile map that the entity is on, and stops there.
    /// With a [`Walker`](crate::Walker) it walks, drops and jumps. Where there is no way, it waits.
    Navigate = "quadrille:navigate" or "Navigate=target",
    /// A goal further off than this, in a straight line, is ignored. There is no limit by default.
    range = f32::INFINITY, with_range
}

/// Roams on a heading that drifts at random, by the world's seed.
#[component(name = "quadrille:wander", requires(Steering))]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Wander {
    /// About how many radians the heading drifts in a second: 1.5 by default.
    pub drift: f32,
    /// Where it is heading, in radians. `None` picks a heading at random.
    #[schema(angle)]
    pub heading: Option<f32>,
    /// How much it counts beside the entity's other behaviours: 1 by default.
    pub weight: f32,
}

impl Wander {
    /// Starts on a random heading, which drifts by about this many radians in a second.
    pub const fn new(drift: f32) -> Self {
        Self {
            drift,
            heading: None,
            weight: 1.0,
        }
    }

    /// The same, with another `weight`.
    #[must_use]
    pub const fn with_weight(mut self, weight: f32) -> Self {
        self.weight = weight;
        self
    }
}

impl Default for Wander {
    fn default() -> Self {
        Self::new(1.5)
    }
}

/// Keeps away from the other entities that have this, the more strongly the nearer they are.
#[component(name = "quadrille:separation", requires(Steering))]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Separation=radius")]
#[non_exhaustive]
pub struct Separation {
    /// The distance, from middle to middle, within which it is pushed: 32 by default.
    pub radius: f32,
    /// How much it counts beside the entity's other behaviours: 2 by default.
    pub weight: f32,
}

impl Separation {
    /// Keeps away from those within this distance.
    pub const fn new(radius: f32) -> Self {
        Self {
            radius,
            weight: 2.0,
        }
    }

    /// The same, with another `weight`.
    #[must_use]
    pub const fn with_weight(mut self, weight: f32) -> Self {
        self.weight = weight;
        self
    }
}

impl Default for Separation {
    fn default() -> Self {
        Self::new(32.0)
    }
}
