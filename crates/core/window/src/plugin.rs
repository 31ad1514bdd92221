//! The plug-in that adds the window's resources, and hands them to each tick and frame.

use quadrille_draw_list::Image;
use quadrille_ecs::{Result, World};
use quadrille_runtime::{Game, Plugin, TickReadings};
use quadrille_settings::KeptSettings;

use crate::clipboard::Clipboard;
use crate::cursor::MouseCursor;
use crate::screen_reader::ScreenReader;
use crate::settings::SettingsRecord;
use crate::window::GameWindow;

/// Adds [`GameWindow`], [`MouseCursor`] and [`Clipboard`]. They do nothing until a host has a
/// [`WindowDriver`](crate::WindowDriver) for the game, and they change no checksum.
pub struct WindowPlugin;

impl Plugin for WindowPlugin {
    const NAME: &str = "quadrille:window";

    fn build(self, game: &mut Game) -> Result {
        // This inserts each resource that is missing.
        watch_tick(game.transients_mut(), None);
        KeptSettings::of(game).add::<GameWindow>();
        game.share_with_local::<GameWindow>();
        game.share_with_local::<MouseCursor>();
        game.share_with_local::<Clipboard>();
        game.share_with_local::<ScreenReader>();
        game.transients_mut().resource_or_default::<ScreenReader>();
        game.watch_ticks(watch_tick);
        game.add_frame_hook(begin_frame);
        game.add_check(check_images);
        Ok(())
    }
}

fn watch_tick(world: &mut World, tick: Option<&TickReadings>) {
    world.resource_or_default::<GameWindow>().inbox.watch(tick);
    world.resource_or_default::<MouseCursor>().inbox.watch(tick);
    world.resource_or_default::<Clipboard>().inbox.watch(tick);
    SettingsRecord::watch(world, tick);
}

fn begin_frame(game: &mut Game) -> Result {
    let world = game.transients_mut();
    (world.resource_or_default::<GameWindow>().inbox).begin_frame();
    (world.resource_or_default::<MouseCursor>().inbox).begin_frame();
    (world.resource_or_default::<Clipboard>().inbox).begin_frame();
    Ok(())
}

fn check_images(game: &mut Game) -> Result {
    let icon = game.world().resource::<GameWindow>()?.icon;
    let cursor = game.world().resource::<MouseCursor>()?.image;
    for path in icon.into_iter().chain(cursor).filter(|it| !it.is_empty()) {
        game.assets().get::<Image>(path);
    }
    Ok(())
}
