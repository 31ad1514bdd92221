//! What the tests of the other crates share. It is not published.
//!
//! ```
//! let game = quadrille_testing::game("Test");
//! assert!(game.has_plugin::<quadrille_tiles::TilesPlugin>());
//! ```

mod games;

pub use games::{TestClock, assert_check_reports, frame_after, game, new_game, time};

/// All that the core and the plug-ins of [`game`] export.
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
