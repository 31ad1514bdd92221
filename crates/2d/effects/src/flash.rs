//! Flashes, and the system that fades them.

use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_runtime::Time;

/// Draws an entity and its descendants in one colour, keeping their shape. A translucent colour is mixed in.
///
/// In a level it is `"white"`, or `{"color": "white", "seconds": 0.1}`.
#[component(name = "quadrille:flash")]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(rename = "Flash=color", default, deny_unknown_fields)]
pub struct Flash {
    /// The colour at the start.
    pub color: Color,
    /// It fades over this long, and then takes itself off. At 0 it stays.
    pub seconds: f32,
    /// `None` until its first tick ends, so that it is seen once at full strength.
    elapsed: Option<f32>,
}

impl Flash {
    /// A flash that stays until it is removed.
    pub const fn new(color: Color) -> Self {
        Self::fading(color, 0.0)
    }

    /// A flash that fades by itself.
    pub const fn fading(color: Color, seconds: f32) -> Self {
        Self {
            color,
            seconds,
            elapsed: None,
        }
    }

    /// The colour that is mixed in now.
    pub fn current(&self) -> Color {
        match self.elapsed.filter(|_| self.seconds > 0.0) {
            Some(elapsed) => (self.color).mix(self.color.with_alpha(0), elapsed / self.seconds),
            None => self.color,
        }
    }
}

pub(crate) fn fade_flashes(
    mut flashes: Query<(Entity, Mut<Flash>)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    flashes.for_each(|(entity, mut flash)| {
        if flash.seconds > 0.0 {
            let elapsed = flash.elapsed.map_or(0.0, |before| before + time.delta());
            flash.elapsed = Some(elapsed);
            if elapsed >= flash.seconds {
                commands.remove::<Flash>(entity);
            }
        }
    });
}
