//! The list of a game's groups of settings, and when they are read and written.

use std::time::Duration;

use quadrille_ecs::{Result, resource};
use quadrille_runtime::Game;

use crate::group::{Group, SettingsGroup};

/// Settings are written once they have stood still for this long, so a drag costs one write.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// Which settings are kept in the profile. Set it up before the game is shown.
///
/// What a setting is when `Start` has run is the game's own value. Any later change counts as the
/// player's, and only those are stored, so a patch's new defaults reach everyone else.
///
/// ```
/// # let mut game = quadrille_runtime::Game::new("Kiosk");
/// quadrille_settings::KeptSettings::of(&mut game).set_enabled(false);
/// ```
#[resource(name = "quadrille:kept_settings", transient)]
#[derive(Default)]
pub struct KeptSettings {
    groups: Vec<Group>,
    is_disabled: bool,
    is_restored: bool,
    has_host: bool,
    /// When a value last changed, if that has not been written yet.
    changed_at: Option<Duration>,
}

impl KeptSettings {
    /// That of a game.
    pub fn of(game: &mut Game) -> &mut Self {
        game.transients_mut().resource_or_default()
    }

    /// Adds a group, unless one with its key is there.
    pub fn add<G: SettingsGroup>(&mut self) {
        self.group::<G>();
    }

    /// Takes over a setting that earlier releases of the game kept themselves. A value under `key`
    /// in the profile is moved to the setting `name` of the group.
    pub fn adopt<G: SettingsGroup>(&mut self, name: &str, key: &str) {
        (self.group::<G>().old_keys).insert(name.to_owned(), key.to_owned());
    }

    /// Sets whether any setting is restored and kept, as they are by default.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_disabled = !is_enabled;
    }

    /// Whether a host shows the game to a player, and so has called [`restore_settings`].
    pub fn has_host(&self) -> bool {
        self.has_host
    }

    fn group<G: SettingsGroup>(&mut self) -> &mut Group {
        match self.groups.iter().position(|group| group.key == G::KEY) {
            Some(place) => &mut self.groups[place],
            None => self.groups.push_mut(Group::of::<G>()),
        }
    }
}

/// Takes the list out of the world, so that `run` can have the game too.
fn with_settings<T>(game: &mut Game, run: impl FnOnce(&mut KeptSettings, &mut Game) -> T) -> T {
    let mut settings = std::mem::take(KeptSettings::of(game));
    let outcome = run(&mut settings, game);
    *KeptSettings::of(game) = settings;
    outcome
}

/// Starts the game, and then, once, gives each setting the value that the player chose. A stored
/// value that is of no use is logged and ignored.
pub fn restore_settings(game: &mut Game) -> Result {
    game.start()?;
    with_settings(game, |settings, game| {
        settings.has_host = true;
        if settings.is_disabled || std::mem::replace(&mut settings.is_restored, true) {
            return Ok(());
        }
        (settings.groups.iter_mut()).try_for_each(|group| group.restore(game))
    })
}

/// Looks for changes, and writes them once there has been no other for half a second. Call it
/// between frames.
pub fn keep_settings(game: &mut Game) {
    write_after(game, QUIET_TIME);
}

/// Writes any changes now, as the game may be about to end.
pub fn write_settings(game: &mut Game) {
    write_after(game, Duration::ZERO);
}

fn write_after(game: &mut Game, quiet_time: Duration) {
    with_settings(game, |settings, game| {
        if settings.is_disabled || !settings.is_restored {
            return;
        }
        let now = game.platform().now();
        for group in &mut settings.groups {
            if group.look(game.world()) {
                settings.changed_at = Some(now);
            }
        }
        let is_due = |at: &mut Duration| now.saturating_sub(*at) >= quiet_time;
        if settings.changed_at.take_if(is_due).is_some() {
            (settings.groups.iter_mut()).for_each(|group| group.write(game));
        }
    });
}
