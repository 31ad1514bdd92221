//! Particles. They are only visual: they are emitted in `Frame`, never saved, and invisible to
//! `Tick`. They follow game time, so they pause and slow down with the game.

mod cloud;
mod emitter;
mod shown;
mod sources;

use quadrille_ecs::{IntoSystems, Result, World};

pub use emitter::{Emitter, Particles};

use crate::{Game, LateStage, Time};

pub(crate) fn install(game: &mut Game) -> Result {
    game.world.insert_resource(cloud::Cloud::default());
    let emit = cloud::emit.named("quadrille:emit_particles").always();
    game.add_late_systems(LateStage::Frame, emit)?;
    game.add_late_systems(
        LateStage::Draw,
        cloud::draw.named("quadrille:draw_particles"),
    )
}

/// Notes that the ticks after the world's present are about to be run again.
pub(crate) fn note_rollback(world: &mut World) -> Result {
    let time = world.resource::<Time>()?.elapsed();
    world.resource_mut::<cloud::Cloud>()?.shown.roll_back(time);
    Ok(())
}
