//! Labels, bars, buttons, sliders and menus, as components. They handle recorded input in `Tick`,
//! so they behave the same headless, in a replay and over a network.
//!
//! ```
//! use quadrille_input::Key;
//! use quadrille_ui::{Button, Menu, UiPlugin};
//!
//! let mut game = quadrille_runtime::Game::new("Title");
//! game.add_plugin(UiPlugin)?;
//! let world = game.world_mut();
//! let menu = world.spawn(Menu::new("Title"));
//! for text in ["Play", "Quit"] {
//!     let row = world.spawn(Button::new(text));
//!     world.set_parent(row, menu)?;
//! }
//! game.controls().press(Key::Down);
//! game.tick()?;
//! assert_eq!(game.world().get::<Menu>(menu).unwrap().selected, 1);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod dock;
mod focus;
mod layout;
mod painting;
mod theme;
mod touch;
mod widgets;
mod working;

use quadrille_content::Release;
use quadrille_draw::{DrawPlugin, GameDrawing};
use quadrille_ecs::{IntoSystems, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::{Game, Phase, Plugin};

pub use dock::{Dock, Side};
pub use layout::Ui;
pub use theme::Theme;
pub use touch::{TouchControl, TouchControls};
pub use widgets::{Bar, Button, Label, Menu, Rebind, Slider};
pub use working::{Adjusted, Clicked};

/// Works the widgets and the touch controls, before the game's own systems, and draws them.
pub struct UiPlugin;

impl Plugin for UiPlugin {
    const NAME: &str = "quadrille:ui";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(DrawPlugin)?;
        (game.transients_mut().resource_mut::<Release>()?).count_as_content::<Theme>();
        game.add_check(|game| {
            let theme = game.world().find_resource::<Theme>();
            game.request_drawn_files(&[], &[theme.map_or(AssetPath::NONE, |theme| theme.font)]);
            Ok(())
        });
        game.add_systems(Phase::INPUT, working::work.named("quadrille:work_ui"))?;
        game.add_systems(
            Phase::LATE_DRAW,
            painting::paint.named("quadrille:paint_ui"),
        )?;
        touch::add_to(game)
    }
}
