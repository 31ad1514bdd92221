//! What the tests of the other crates share. It is not published.
//!
//! ```
//! let game = quadrille_testing::game("Test");
//! assert!(game.has_plugin::<quadrille_tiles::TilesPlugin>());
//! ```

use quadrille_runtime::Game;

/// A game that has motion, drawing, tile maps, animation and particles.
pub fn game(title: &str) -> Game {
    let mut game = Game::new(title);
    (game.add_plugin(quadrille_space::MotionPlugin))
        .and_then(|()| game.add_plugin(quadrille_tiles::TilesPlugin))
        .and_then(|()| game.add_plugin(quadrille_animation::AnimationPlugin))
        .and_then(|()| game.add_plugin(quadrille_particles::ParticlesPlugin))
        .expect("the engine's plug-ins fit together");
    game
}

/// All that those crates and the core export.
pub mod prelude {
    pub use quadrille_animation::*;
    pub use quadrille_assets::*;
    pub use quadrille_draw::*;
    pub use quadrille_draw_list::*;
    pub use quadrille_formats::asset_path::AssetPath;
    pub use quadrille_input::*;
    pub use quadrille_math as math;
    pub use quadrille_particles::*;
    pub use quadrille_runtime::*;
    pub use quadrille_space::*;
    pub use quadrille_tiles::*;
}
