//! Fades and wipes, behind which one level gives way to another.

use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_math as math;
use quadrille_runtime::{Scenes, Time};

/// Covers the screen, switches to a level if it has one, uncovers the screen and removes itself. It goes on
/// while the game is paused.
#[resource(name = "quadrille:transition")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Transition=style", default, deny_unknown_fields)]
pub struct Transition {
    /// How the screen is covered.
    pub style: TransitionStyle,
    /// What it is covered with, which is black by default.
    pub color: Color,
    /// How long covering and uncovering take together.
    pub seconds: f32,
    /// The level to switch to while it is covered.
    #[schema(asset = "level")]
    pub level: AssetPath,
    /// From 0 at the start, through 1 when it is covered, to 2 at the end.
    pub progress: f32,
}

/// How a [`Transition`] covers the screen.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TransitionStyle {
    /// Evenly.
    #[default]
    Fade,
    /// Behind an edge that moves to the left.
    WipeLeft,
    /// Behind one that moves to the right.
    WipeRight,
    /// Behind one that moves up.
    WipeUp,
    /// Behind one that moves down.
    WipeDown,
    /// Outside a circle that closes on the middle.
    Iris,
}

impl Transition {
    /// To black and back, in this long.
    pub const fn new(style: TransitionStyle, seconds: f32) -> Self {
        Self {
            style,
            color: Color::BLACK,
            seconds,
            level: AssetPath::NONE,
            progress: 0.0,
        }
    }

    /// Sets [`level`](Self::level).
    #[must_use]
    pub fn to(self, level: impl Into<AssetPath>) -> Self {
        Self {
            level: level.into(),
            ..self
        }
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Starts with the screen covered, so that only the second half is left.
    #[must_use]
    pub const fn covered(self) -> Self {
        Self {
            progress: 1.0,
            ..self
        }
    }

    /// Whether the screen is wholly covered, which a system in `Tick` sees exactly once.
    pub fn is_covered(&self) -> bool {
        self.progress == 1.0
    }
}

/// A fade of half a second.
impl Default for Transition {
    fn default() -> Self {
        Self::new(TransitionStyle::Fade, 0.5)
    }
}

pub(crate) fn run_transition(
    transition: Option<ResMut<Transition>>,
    mut scenes: ResMut<Scenes>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let Some(mut transition) = transition else {
        return;
    };
    let before = transition.progress;
    // One of no length, or of a length that is no number, takes a tick for each half.
    let step = 2.0 / (transition.seconds * time.rate() as f32);
    let now = before + if step > 0.0 { step } else { 1.0 };
    if before < 1.0 {
        transition.progress = math::min(now, 1.0);
    } else if now < 2.0 {
        transition.progress = now;
    } else {
        commands.run(|world| _ = world.remove_resource::<Transition>());
    }
    if (before >= 1.0 || now >= 1.0) && !transition.level.is_empty() {
        scenes.switch(std::mem::take(&mut transition.level).as_str());
    }
}
