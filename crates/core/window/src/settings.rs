//! Keeps the window's size and mode in the profile, and keeps them from spoiling replays.

use glam::UVec2;
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Error, Map, Result, World, resource};
use quadrille_runtime::{Game, TickKind, TickReadings, WindowSettings};
use quadrille_settings::SettingsGroup;

use crate::window::{GameWindow, MAX_SIZE, MIN_SIZE};

pub(crate) fn is_usable(size: UVec2) -> bool {
    size.clamp(MIN_SIZE, MAX_SIZE) == size
}

impl SettingsGroup for GameWindow {
    const KEY: &'static str = "quadrille:window";

    fn values(world: &World) -> Map<String, Value> {
        let settings: WindowSettings = world.resource().copied().unwrap_or_default();
        let window = world.find_resource::<Self>();
        let size = window.and_then(|window| to_value(&window.chosen_size?.to_array()).ok());
        let switches = [
            ("fullscreen", settings.fullscreen),
            ("vsync", settings.vsync),
            ("maximized", window.is_some_and(|it| it.is_maximized)),
        ];
        let switches = switches.map(|(name, is_on)| (name.to_owned(), Value::Bool(is_on)));
        Map::from_iter((switches.into_iter()).chain(size.map(|size| ("size".into(), size))))
    }

    fn restore(game: &mut Game, name: &str, value: &Value) -> Result {
        // A replay that was made with no window has no record of the `WindowSettings`.
        let is_live = !game.is_replaying();
        let world = game.transients_mut();
        // A game that began with a load has run no `Start`.
        SettingsRecord::note_defaults(world);
        match name {
            "fullscreen" if is_live => settings(world).fullscreen = from_value(value)?,
            "vsync" if is_live => settings(world).vsync = from_value(value)?,
            "maximized" => world.resource_mut::<Self>()?.is_maximized = from_value(value)?,
            "size" => {
                let size = UVec2::from_array(from_value(value)?);
                if !is_usable(size) {
                    return Err(Error::new(format!(
                        "it is {}×{}, and a side must be from {} to {}",
                        size.x, size.y, MIN_SIZE.x, MAX_SIZE.x
                    )));
                }
                world.resource_mut::<Self>()?.chosen_size = Some(size);
            }
            // A later release may have stored it.
            _ => {}
        }
        Ok(())
    }
}

pub(crate) fn settings(world: &mut World) -> &mut WindowSettings {
    world.resource_or_default()
}

/// A tick may go by the `WindowSettings`, which differ between players once they are kept. They
/// are plain fields, so no read can be noticed: a game with a window records them for every tick.
#[resource(name = "quadrille:window_settings_record", transient)]
#[derive(Default)]
pub(crate) struct SettingsRecord {
    pub has_host: bool,
    /// The game's own settings, once `Start` has run. They are the same on every machine of a match.
    defaults: Option<WindowSettings>,
    /// This machine's settings, while a tick of this kind has others.
    set_aside: Option<(WindowSettings, TickKind)>,
}

impl SettingsRecord {
    const KEY: &str = "quadrille:window/settings";

    /// Is called as a tick begins, and with `None` as it ends.
    pub fn watch(world: &mut World, tick: Option<&TickReadings>) {
        let mut current = *settings(world);
        let record = world.resource_or_default::<Self>();
        match tick {
            Some(tick) => record.begin(tick, &mut current),
            None => record.end(&mut current),
        }
        if *settings(world) != current {
            *settings(world) = current;
        }
    }

    fn note_defaults(world: &mut World) {
        let current = *settings(world);
        (world.resource_or_default::<Self>().defaults).get_or_insert(current);
    }

    fn begin(&mut self, tick: &TickReadings, settings: &mut WindowSettings) {
        match (tick.kind(), self.defaults) {
            (TickKind::Recorded, _) => {
                if let Some(recorded) = tick.read(Self::KEY, None) {
                    self.set_aside = Some((*settings, TickKind::Recorded));
                    (settings.fullscreen, settings.vsync) = recorded;
                }
                return;
            }
            (TickKind::Match, Some(defaults)) => {
                self.set_aside = Some((std::mem::replace(settings, defaults), TickKind::Match));
            }
            _ => {}
        }
        if self.has_host {
            tick.read(Self::KEY, Some((settings.fullscreen, settings.vsync)));
        }
    }

    fn end(&mut self, settings: &mut WindowSettings) {
        let defaults = *self.defaults.get_or_insert(*settings);
        let Some((own, kind)) = self.set_aside.take() else {
            return;
        };
        let left = std::mem::replace(settings, own);
        // What a tick of a match has changed still reaches the window.
        if kind == TickKind::Match && left.fullscreen != defaults.fullscreen {
            settings.fullscreen = left.fullscreen;
        }
        if kind == TickKind::Match && left.vsync != defaults.vsync {
            settings.vsync = left.vsync;
        }
    }
}
