//! Labels, bars, buttons, sliders and menus, as components. They handle recorded input in `Tick`,
//! so they behave the same headless, in a replay and over a network.
//!
//! Games use these through the `quadrille` crate.

mod dock;
mod focus;
mod layout;
mod painting;
mod theme;
mod widgets;
mod working;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_files::content::Release;
use quadrille_runtime::{Game, LateStage, Tick};

pub use dock::{Dock, Side};
pub use layout::Ui;
pub use theme::Theme;
pub use widgets::{Bar, Button, Label, Menu, Rebind, Slider};
pub use working::{Adjusted, Clicked};

/// Adds the system that handles the widgets' input, before the game's own, and the one that draws
/// them.
#[doc(hidden)]
pub fn install(game: &mut Game) -> Result {
    (game.transients_mut().resource_mut::<Release>()?).count_as_content::<Theme>();
    game.add_systems(Tick, working::work.named("quadrille:work_ui"))?;
    game.add_late_systems(LateStage::Draw, painting::paint.named("quadrille:paint_ui"))
}
