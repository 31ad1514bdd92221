//! Ready-made screens for the local world: `settings_screen`, `controls_screen`, `save_screen` and `load_screen`. They are
//! prefabs of ordinary widgets, and a game's own prefabs can use the components that make them work.
//!
//! ```
//! use quadrille_input::Key;
//! use quadrille_local::LocalPrefab;
//!
//! let mut game = quadrille_runtime::Game::new("Quiet");
//! game.add_plugin(quadrille_screens::ScreensPlugin)?;
//! game.world_mut().spawn(LocalPrefab("settings_screen".into()));
//! game.tick()?;
//! game.controls().press(Key::Left);
//! game.run_ticks(2)?;
//! assert_eq!(game.world().resource::<quadrille_audio::Mixer>()?.volume("music"), 0.9);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod rebinding;
mod settings;
mod slots;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_language::Language;
use quadrille_runtime::{Game, Phase, Plugin};
use quadrille_ui::UiPlugin;

pub use rebinding::Rebinds;
pub use settings::Setting;
pub use slots::{SaveSlots, SlotNotes, SlotNotice, SlotOrder};

const SCREENS: Phase = Phase::STEERING.before("quadrille:screens");

/// Gives the local world the ready-made screens, and works their components.
pub struct ScreensPlugin;

impl Plugin for ScreensPlugin {
    const NAME: &str = "quadrille:screens";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(UiPlugin)?;
        game.transients_mut()
            .resource_mut::<Language>()?
            .add_built_in(include_str!("words.ftl"));
        game.local_setup()
            .add_prefabs("the ready-made screens", include_str!("prefabs.json"));
        game.add_local_hook(slots::list);
        game.add_systems(
            SCREENS,
            slots::serve
                .run_if(slots::has_work)
                .named("quadrille:serve_slots"),
        )?;
        let systems = (
            settings::apply.named("quadrille:apply_settings"),
            settings::show.named("quadrille:show_settings"),
            rebinding::fill.named("quadrille:fill_rebinds"),
            slots::hear.named("quadrille:hear_of_slots"),
            slots::choose.named("quadrille:choose_slot"),
            slots::fill.named("quadrille:fill_slots"),
        );
        game.add_systems(SCREENS.in_local_world(), systems)
    }
}
