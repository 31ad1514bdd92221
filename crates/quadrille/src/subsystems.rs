//! The subsystems that this build has. Each is installed by a call, since a linker may drop a crate
//! that nothing refers to, and its types with it.

use quadrille_ecs::Result;
use quadrille_runtime::Game;

const INSTALLERS: &[fn(&mut Game) -> Result] = &[
    // One to a line, each under its feature.
    quadrille_import::install,
    quadrille_ui::install,
    #[cfg(feature = "render")]
    quadrille_gpu::install,
    quadrille_audio::install,
    quadrille_ai::install,
    #[cfg(feature = "physics")]
    quadrille_physics::install,
];

/// An empty game with every subsystem.
pub(crate) fn new_game(title: impl Into<String>) -> Result<Game> {
    let mut game = Game::new(title)?;
    for install in INSTALLERS {
        install(&mut game)?;
    }
    Ok(game)
}

/// Adds what only an interactive run needs: speakers, the editor and hot reload. The game must not
/// have started.
pub(crate) fn connect_devices(game: &mut Game) -> Result {
    let connections: &[fn(&mut Game) -> Result] = &[
        #[cfg(feature = "audio")]
        quadrille_audio::connect_speakers,
        #[cfg(feature = "editor")]
        quadrille_editor::install,
        #[cfg(feature = "reload")]
        quadrille_reload::watch,
    ];
    connections.iter().try_for_each(|connect| connect(game))
}

#[cfg(feature = "reload")]
pub(crate) use quadrille_reload::{resume, suspend};

/// Only a build that can reload answers `quadrille dev`.
#[cfg(not(feature = "reload"))]
pub(crate) fn resume(_: &mut Game) -> Result {
    Ok(())
}

#[cfg(not(feature = "reload"))]
pub(crate) use resume as suspend;
