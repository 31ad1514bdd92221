//! Widgets, as components. In the local world they are this machine's own, and reach the game by orders. In the simulation
//! they are worked in `Tick` by recorded input, and are the same headless, in a replay and over a network.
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

mod check;
mod events;
mod fields;
mod painting;
mod param;
mod shared;
mod touch;
mod upkeep;
mod working;

use quadrille_audio::AudioPlugin;
use quadrille_content::Release;
use quadrille_ecs::{IntoSystems, Result};
use quadrille_language::{Language, LanguagePlugin};
use quadrille_runtime::{Game, Phase, Plugin};
use quadrille_settings::KeptSettings;

pub use events::{Adjusted, Chosen, Clicked, DroppedOn, Edited, Toggled};
pub use param::Ui;
use quadrille_widgets::style::ThemeFile;
pub use quadrille_widgets::style::{StyleRule, Theme, UiStyles};
pub use quadrille_widgets::widgets::{
    Bar, Bind, Button, Closes, Dialog, Disabled, Dock, Draggable, DropDown, DropTarget, Edges,
    ForPlayer, Label, Length, List, ListRow, Menu, Opens, Placing, Radio, Rebind, Scroll,
    ScrollAxes, Sends, Shortcut, Side, Slider, Tabs, TextField, Toggle, Tooltip, UiFlow, UiImage,
    UiLayout, UiPanel, UiStyle,
};
use shared::UiShared;
pub use shared::{UiScale, report_widget_problem};
pub use touch::{TouchControl, TouchControls};

/// The end of a tick or a local frame, where widgets take in what the game's systems have done.
const UPKEEP: Phase = Phase::CAMERAS.after("quadrille:ui");

/// Works the widgets and the touch controls, before the game's own systems, and draws them.
pub struct UiPlugin;

impl Plugin for UiPlugin {
    const NAME: &str = "quadrille:ui";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(LanguagePlugin)?;
        game.add_plugin(AudioPlugin)?;
        game.assets()
            .add_loader("a theme", ThemeFile::EXTENSIONS, |name, bytes| {
                ThemeFile::decode(name, &bytes)
            });
        let world = game.transients_mut();
        world.resource_mut::<Release>()?.count_as_content::<Theme>();
        world
            .resource_mut::<Release>()?
            .count_as_content::<UiStyles>();
        world
            .resource_mut::<Language>()?
            .add_built_in(include_str!("words.ftl"));
        world.resource_or_default::<UiShared>();
        world.resource_or_default::<UiScale>();
        game.keep_from_ticks::<UiScale>();
        KeptSettings::of(game).add::<UiScale>();
        game.add_check(check::check);
        game.add_problem_source(|game| {
            game.world()
                .find_resource()
                .map_or(Vec::new(), UiShared::problems)
        });
        add_to_simulation(game)?;
        add_to_local_world(game)?;
        touch::add_to(game)
    }
}

fn add_to_simulation(game: &mut Game) -> Result {
    let world = game.transients_mut();
    world.resource_or_default::<working::TickLayouts>();
    world.resource_or_default::<working::TickUi>();
    world.resource_or_default::<painting::Fades>();
    let apply = working::apply_requests.run_if(working::has_requests);
    game.add_systems(
        Phase::INPUT,
        (
            working::work.named("quadrille:work_ui"),
            apply.named("quadrille:apply_ui"),
        ),
    )?;
    let upkeep = upkeep::keep_up_simulated.run_if(upkeep::needs_upkeep);
    game.add_systems(UPKEEP, upkeep.named("quadrille:keep_up_ui"))?;
    let each_frame = (
        shared::play_cues.named("quadrille:ui_sounds"),
        upkeep::follow_bindings.named("quadrille:prompts"),
        painting::serve_requests.named("quadrille:screen_reader"),
    );
    game.add_systems(Phase::LATE_FRAME, each_frame)?;
    game.add_systems(
        Phase::LATE_DRAW,
        painting::paint_simulated.named("quadrille:paint_ui"),
    )
}

fn add_to_local_world(game: &mut Game) -> Result {
    game.share_with_local::<UiShared>();
    game.share_with_local::<UiScale>();
    let world = &mut game.local_setup().world;
    world.resource_or_default::<working::LocalUi>();
    world.resource_or_default::<painting::Fades>();
    game.add_local_hook(|game| UiShared::follow_theme(game.transients_mut()));
    game.add_local_hook(|game| upkeep::prepare_prompts(game.transients_mut()));
    game.add_systems(
        Phase::LOCAL_INPUT,
        working::take_steps.named("quadrille:work_ui"),
    )?;
    game.add_systems(
        Phase::INPUT.in_local_world(),
        working::repeat_keys.named("quadrille:repeat_keys"),
    )?;
    game.add_systems(
        UPKEEP.in_local_world(),
        upkeep::keep_up_local.named("quadrille:keep_up_ui"),
    )?;
    let paint = (
        painting::find_anchors.named("quadrille:find_anchors"),
        working::arrange.named("quadrille:lay_out_ui"),
        painting::paint_local.named("quadrille:paint_ui"),
    );
    game.add_systems(Phase::LATE_DRAW.in_local_world(), paint)
}
