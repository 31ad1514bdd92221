//! Components that change by themselves as game time passes: sprite clips, tweens and timers. All
//! of their state is saved.

mod clip;
mod ease;
mod laps;
mod player;
mod sheets;
mod timer;
mod tween;

use quadrille_ecs::{IntoSystems, Result};

pub use clip::{Clip, Clips};
pub use ease::Ease;
pub use laps::Playback;
pub use player::{Animation, AnimationEnded};
pub(crate) use player::{all_sprites, missing_clips};
pub use timer::{Lifetime, Timer, TimerFired};
pub use tween::{Tween, TweenEnded};

use crate::{Game, LateStage};

pub(crate) fn install(game: &mut Game) -> Result {
    game.add_import_hook(|world, files| {
        sheets::import(world, files).map(|()| player::show_first_frames(world))
    });
    game.add_update_hook(sheets::update);
    // Before physics, so that a tweened platform and its riders move in the same tick.
    game.add_late_systems(
        LateStage::Motion,
        tween::run_tweens.named("quadrille:run_tweens"),
    )?;
    game.add_late_systems(
        LateStage::Animation,
        (
            player::play_clips.named("quadrille:play_clips"),
            timer::run_timers.named("quadrille:run_timers"),
            timer::end_lifetimes.named("quadrille:end_lifetimes"),
        ),
    )
}
