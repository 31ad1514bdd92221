//! A finger on a touch screen, as the simulation sees it.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, de};

/// One finger during one tick. It has [begun](TouchPhase::Began) in exactly one tick, and has ended
/// or been cancelled in exactly one later tick, however short the tap.
///
/// ```
/// use glam::vec2;
/// use quadrille_input::{Controls, TouchPhase};
///
/// let mut controls = Controls::default();
/// controls.touch_at_screen(71, vec2(30.0, 40.0), vec2(844.0, 390.0));
/// controls.lift_touch(71);
/// let touch = controls.take().touches()[0];
/// assert_eq!((touch.id, touch.phase), (0, TouchPhase::Began));
/// assert_eq!(controls.take().touches()[0].phase, TouchPhase::Ended);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Touch {
    /// The lowest number that was free when it began, which is under [`Touch::LIMIT`].
    pub id: usize,
    /// Whether it has just begun or ended.
    pub phase: TouchPhase,
    /// Where it is in the world, through the cameras. In its first tick, where it went down.
    pub position: Vec2,
    /// Where it is in screen space.
    pub screen_position: Vec2,
}

/// What a finger does in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TouchPhase {
    /// It went down.
    Began,
    /// It is still down, and may have moved.
    Held,
    /// It was lifted.
    Ended,
    /// The system took it, for a gesture of its own or a call. It should do nothing more.
    Cancelled,
}

impl TouchPhase {
    pub(crate) const ALL: [Self; 4] = [Self::Began, Self::Held, Self::Ended, Self::Cancelled];

    /// Whether the finger is on the screen: it has begun or is held.
    pub fn is_down(self) -> bool {
        matches!(self, Self::Began | Self::Held)
    }
}

impl Touch {
    /// The most fingers that are followed at once. Any further one is ignored until it is lifted.
    pub const LIMIT: usize = 10;
}

/// Whether these could be one player's fingers in one tick.
pub(crate) fn are_valid(touches: &[Touch]) -> bool {
    let mut is_used = [false; Touch::LIMIT];
    touches.iter().all(|touch| {
        let is_new = (is_used.get_mut(touch.id)).is_some_and(|it| !std::mem::replace(it, true));
        is_new && touch.position.is_finite() && touch.screen_position.is_finite()
    })
}

/// Refuses a list that no game could have gathered, so that a game may index an array by the ids.
pub(crate) fn deserialize_valid<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Touch>, D::Error> {
    let touches = Vec::deserialize(deserializer)?;
    match are_valid(&touches) {
        true => Ok(touches),
        false => Err(de::Error::custom(format_args!(
            "each touch needs an id of its own under {}, and finite positions",
            Touch::LIMIT
        ))),
    }
}
