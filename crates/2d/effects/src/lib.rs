//! The components that change how things look: materials, the built-in effects on an entity, the
//! effects on a camera or the screen, and transitions. They are plain data, and drawing reads them.
//!
//! ```
//! use quadrille_draw_list::Color;
//! use quadrille_effects::{EffectsPlugin, Flash};
//!
//! let mut game = quadrille_runtime::Game::new("Hit");
//! game.add_plugin(EffectsPlugin)?;
//! let enemy = game.world_mut().spawn(Flash::fading(Color::WHITE, 0.1));
//! game.run_ticks(8)?;
//! assert!(!game.world().has::<Flash>(enemy));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod built_in;
mod cameras;
mod flash;
mod lights;
mod material;
mod post;
mod transition;
mod values;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Game, Phase, Plugin};

pub use built_in::{
    Dissolve, DropShadow, Emissive, Gradient, Greyscale, Opacity, Outlined, Palette,
};
pub use cameras::{DrawTo, FollowAll, Shows, VisibleTo};
pub use flash::Flash;
pub use lights::{CastsShadow, Cone, NormalMap, SoftShadows};
pub use material::{ExpectedShaders, Material};
pub use post::{Bloom, CameraEffects, Effect, ScreenEffects};
pub use transition::{Transition, TransitionStyle};
pub use values::{ShaderValue, ShaderValues};

/// Fades flashes, and runs transitions. `DrawPlugin` adds it.
pub struct EffectsPlugin;

impl Plugin for EffectsPlugin {
    const NAME: &str = "quadrille:effects";

    fn build(self, game: &mut Game) -> Result {
        let fade = flash::fade_flashes.named("quadrille:fade_flashes");
        let run = transition::run_transition.named("quadrille:run_transition");
        game.add_systems(Phase::ANIMATION, (fade, run))?;
        game.add_systems(
            Phase::ANIMATION.in_local_world(),
            flash::fade_flashes.named("quadrille:fade_flashes"),
        )
    }
}
