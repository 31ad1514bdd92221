//! Quadrille's sound. The simulation only says what is to be heard, as plain data: [`PlaySound`]
//! events, [`Sound`] components and the [`Music`] resource. Presentation plays that, so
//! sound never changes a checksum, and a build without it loads the same levels.
//!
//! ```
//! use quadrille_audio::{AudioPlugin, Mixer, Sound};
//!
//! let mut game = quadrille_runtime::Game::new("Rain");
//! game.add_plugin(AudioPlugin)?;
//! game.world_mut().spawn(Sound::new("rain.ogg").with_volume(0.5));
//!
//! // The player's own volumes are no part of the simulation.
//! let before = game.checksum()?;
//! game.world_mut().resource_mut::<Mixer>()?.set_volume(Mixer::EFFECTS, 0.2);
//! assert_eq!(game.checksum()?, before);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod mixer;
#[cfg(feature = "output")]
mod output;
mod sounds;

use quadrille_ecs::{EventReader, IntoSystems, ResMut, Result};
use quadrille_runtime::{Game, Phase, Plugin};
use quadrille_settings::KeptSettings;

pub use mixer::{Mixer, Volumes};
#[cfg(all(feature = "output", not(target_family = "wasm")))]
pub use output::Microphone;
#[cfg(feature = "output")]
pub use output::SpeakersPlugin;
pub use sounds::{Listener, Music, PlaySound, Sound};

/// Makes the types and the file formats known. Nothing plays until an output is connected.
pub struct AudioPlugin;

impl Plugin for AudioPlugin {
    const NAME: &str = "quadrille:audio";

    fn build(self, game: &mut Game) -> Result {
        game.world_mut().insert_resource(Mixer::default());
        game.watch_ticks(Mixer::watch_tick);
        KeptSettings::of(game).add::<Mixer>();
        #[cfg(feature = "output")]
        output::add_formats(game);
        game.share_with_local::<Mixer>();
        game.add_systems(
            Phase::CAMERAS.in_local_world(),
            play_local_sounds.named("quadrille:play_local_sounds"),
        )
    }
}

fn play_local_sounds(sounds: EventReader<PlaySound>, mut mixer: ResMut<Mixer>) {
    sounds.iter().for_each(|sound| mixer.play(sound.clone()));
}
