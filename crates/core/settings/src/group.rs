//! One group of settings, and how it is read from the profile and written to it.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, Result, Set, World};
use quadrille_formats::spelling::quoted;
use quadrille_runtime::{Game, Profile};

type Values = Map<String, Value>;

/// Settings by name, which are kept together under one key of the profile. They must be transient
/// data. The crate's first page has an example.
pub trait SettingsGroup {
    /// The key in the profile.
    const KEY: &'static str;

    /// The present value of each setting. It is called in every frame.
    fn values(world: &World) -> Map<String, Value>;

    /// Gives one setting the value that was stored for it. The player may have edited the file, so
    /// this returns an error, and changes nothing, if the value is of no use.
    fn restore(game: &mut Game, name: &str, value: &Value) -> Result;
}

pub(crate) struct Group {
    pub key: &'static str,
    values: fn(&World) -> Values,
    restore: fn(&mut Game, &str, &Value) -> Result,
    /// Keys of the profile under which the game itself has kept a setting, by the setting's name.
    pub old_keys: Map<String, String>,
    /// The game's own values, from before the stored ones were restored.
    defaults: Values,
    /// The values when the profile was last read or written.
    written: Values,
    /// The values in the last frame.
    latest: Values,
}

impl Group {
    pub fn of<G: SettingsGroup>() -> Self {
        Self {
            key: G::KEY,
            values: G::values,
            restore: G::restore,
            old_keys: Map::new(),
            defaults: Map::new(),
            written: Map::new(),
            latest: Map::new(),
        }
    }

    fn stored(&self, game: &Game) -> Result<Values> {
        let profile = game.world().resource::<Profile>()?;
        Ok(profile.get(self.key)?.unwrap_or_default())
    }

    /// Puts the stored values in place of the game's own.
    pub fn restore(&mut self, game: &mut Game) -> Result {
        self.defaults = (self.values)(game.world());
        let mut stored = self.stored(game).unwrap_or_else(|error| {
            tracing::warn!("the game's own settings are used: {error}");
            Map::new()
        });
        let mut adopted = Vec::new();
        for (name, key) in &self.old_keys {
            let profile = game.world().resource::<Profile>()?;
            if let Ok(Some(value)) = profile.get::<Value>(key) {
                stored.entry(name.clone()).or_insert(value);
                adopted.push(key);
            }
        }
        for (name, value) in &stored {
            if let Err(error) = (self.restore)(game, name, value) {
                let (name, key) = (quoted(name), quoted(self.key));
                tracing::warn!("{name} of {key} in the profile is ignored: {error}");
            }
        }
        // An old key goes only once its value is safely under the new one.
        if !adopted.is_empty() && !game.is_replaying() && self.store(game, &stored).is_ok() {
            let profile = game.transients_mut().resource_mut::<Profile>()?;
            adopted.into_iter().for_each(|key| profile.remove(key));
            _ = game.write_profile();
        }
        self.look(game.world());
        self.written = self.latest.clone();
        Ok(())
    }

    /// Notes the present values, and returns whether they differ from the last frame's.
    pub fn look(&mut self, world: &World) -> bool {
        let before = std::mem::replace(&mut self.latest, (self.values)(world));
        before != self.latest
    }

    /// Stores each value that has changed since the last write. The others stay as they are in the
    /// file, where another copy of the game may have changed them.
    pub fn write(&mut self, game: &mut Game) {
        let before = std::mem::replace(&mut self.written, self.latest.clone());
        // In a replay, the changes are those of whoever recorded it.
        if before == self.latest || game.is_replaying() {
            return;
        }
        let mut stored = self.stored(game).unwrap_or_default();
        for name in Set::from_iter(before.keys().chain(self.latest.keys())) {
            match self.latest.get(name) {
                now if now == before.get(name) => {}
                Some(now) if self.defaults.get(name) != Some(now) => {
                    stored.insert(name.clone(), now.clone());
                }
                _ => _ = stored.remove(name),
            }
        }
        // The profile logs a failure.
        _ = self.store(game, &stored);
    }

    fn store(&self, game: &mut Game, values: &Values) -> Result {
        let profile = game.transients_mut().resource_mut::<Profile>()?;
        match values.is_empty() {
            true => profile.remove(self.key),
            false => profile.set(self.key, values)?,
        }
        game.write_profile()
    }
}
