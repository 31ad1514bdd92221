//! Components that change by themselves as game time passes: sprite clips, tweens and timers. All
//! of their state is saved.
//!
//! ```
//! use quadrille_animation::{AnimationPlugin, Lifetime};
//!
//! let mut game = quadrille_runtime::Game::new("Spark");
//! game.add_plugin(AnimationPlugin)?;
//! let spark = game.world_mut().spawn(Lifetime::new(0.5));
//! game.run_ticks(31)?;
//! assert!(!game.world().contains(spark));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod clip;
mod clips;
mod ease;
mod laps;
mod player;
mod sheets;
mod timer;
mod tween;

use quadrille_content::Merge;
use quadrille_draw::GameDrawing;
use quadrille_ecs::{IntoSystems, Result, World};
use quadrille_runtime::{Files, Game, Importer, Phase, Plugin};
use quadrille_space::MotionPlugin;

pub use clip::Clip;
pub use clips::{Animation, Clips};
pub use ease::Ease;
pub use laps::Playback;
pub use player::AnimationEnded;
pub use sheets::{ClipReader, set_clip_reader};
pub use timer::{Lifetime, Timer, TimerFired};
pub use tween::{Tween, TweenEnded};

/// Plays clips, and runs tweens, timers and lifetimes.
pub struct AnimationPlugin;

impl Plugin for AnimationPlugin {
    const NAME: &str = "quadrille:animation";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(MotionPlugin)?;
        game.add_importer(SheetImporter);
        game.add_check(|game| {
            game.request_drawn_files(&player::clip_frames(game.world()), &[]);
            Ok(())
        });
        game.add_problem_source(|game| player::missing_clips(game.world()));
        for world in [std::convert::identity, Phase::in_local_world] {
            // Before physics, so that a tweened platform and its riders move in the same tick.
            game.add_systems(
                world(Phase::MOTION),
                tween::run_tweens.named("quadrille:run_tweens"),
            )?;
            game.add_systems(
                world(Phase::ANIMATION),
                (
                    player::play_clips.named("quadrille:play_clips"),
                    timer::run_timers.named("quadrille:run_timers"),
                    timer::end_lifetimes.named("quadrille:end_lifetimes"),
                ),
            )?;
        }
        Ok(())
    }
}

struct SheetImporter;

impl Importer for SheetImporter {
    fn import(&self, world: &mut World, files: &Files) -> Result {
        sheets::import(world, files).map(|()| player::show_first_frames(world))
    }

    fn update(&self, world: &mut World, files: &Files, merge: &mut Merge) -> Result {
        sheets::update(world, files, merge)
    }
}
