//! Particles. They are only visual: they are emitted in `Frame`, never saved, and invisible to
//! `Tick`. They follow game time, so they pause and slow down with the game.
//!
//! ```
//! use quadrille_particles::{Emitter, ParticlesPlugin};
//! use quadrille_space::Position;
//!
//! let mut game = quadrille_runtime::Game::new("Sparks");
//! game.add_plugin(ParticlesPlugin)?;
//! let mut emitter = Emitter::default();
//! (emitter.rate, emitter.burst) = (0.0, 20);
//! game.world_mut().spawn((Position::new(400.0, 300.0), emitter));
//! game.tick()?;
//! assert_eq!(game.draw_still()?.quads().len(), 20);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod cloud;
mod emitter;
mod shown;
mod sources;

use quadrille_draw::{DrawPlugin, GameDrawing};
use quadrille_ecs::{Entity, IntoSystems, Result};
use quadrille_runtime::{Game, Phase, Plugin};

pub use emitter::{Emitter, Particles};

/// Shows an emitter's burst again in the next frame, as an editor's preview does.
pub fn repeat_burst(game: &mut Game, emitter: Entity) {
    game.transients_mut()
        .resource_or_default::<cloud::Cloud>()
        .repeats
        .push(emitter);
}

/// Emits particles and draws them.
pub struct ParticlesPlugin;

impl Plugin for ParticlesPlugin {
    const NAME: &str = "quadrille:particles";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(DrawPlugin)?;
        game.transients_mut()
            .insert_resource(cloud::Cloud::default());
        game.add_check(|game| {
            let emitters = game.world().query_ref::<&Emitter, ()>().into_iter();
            let sprites = Vec::from_iter(emitters.filter_map(|emitter| emitter.sprite));
            game.request_drawn_files(&sprites, &[]);
            Ok(())
        });
        let emit = cloud::emit.named("quadrille:emit_particles").always();
        game.add_systems(Phase::LATE_FRAME, emit)?;
        game.add_systems(
            Phase::LATE_DRAW,
            cloud::draw.named("quadrille:draw_particles"),
        )
    }
}
