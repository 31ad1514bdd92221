//! Actions: named inputs such as "jump", which are independent of the keys bound to them.

use serde::{Deserialize, Serialize};

use crate::key::Key;

/// The most players that one machine has.
pub(crate) const MAX_LOCAL_PLAYERS: usize = 4;

/// Something that a player can do, with the keys that do it until they are
/// [rebound](crate::Bindings). It has a value from 0 to 1, and two make an
/// [axis](crate::PlayerInput::axis). A game declares its actions with `App::actions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action {
    name: &'static str,
    keys: [&'static [Key]; MAX_LOCAL_PLAYERS],
}

impl Action {
    /// The keyboard's and the mouse's keys among these are player 0's, and the gamepad's are every
    /// player's, each on their own pad. The name is for scripts, levels and the profile.
    pub const fn new(name: &'static str, keys: &'static [Key]) -> Self {
        Self {
            name,
            keys: [keys, &[], &[], &[]],
        }
    }

    /// Gives keys to a further player at the same keyboard. While that player plays, those keys do
    /// nothing for an earlier one.
    ///
    /// # Panics
    /// Unless `player` is 1, 2 or 3. In a constant, that is a compile error.
    #[must_use]
    pub const fn for_player(mut self, player: usize, keys: &'static [Key]) -> Self {
        assert!(
            player > 0 && player < MAX_LOCAL_PLAYERS,
            "`for_player` takes player 1, 2 or 3"
        );
        self.keys[player] = keys;
        self
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn default_keys(&self, player: usize) -> impl Iterator<Item = Key> {
        let shared = self.keys[0].iter();
        let shared = shared.filter(move |key| player > 0 && key.is_gamepad());
        let own = self.keys.get(player).copied().unwrap_or_default();
        own.iter().chain(shared).copied()
    }
}

/// So that whatever takes an action's name takes the action too.
impl AsRef<str> for Action {
    fn as_ref(&self) -> &str {
        self.name
    }
}

/// A key or an action during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ControlState {
    /// How far it is pressed, from 0 to 255.
    pub(crate) value: u8,
    pub(crate) held: bool,
    pub(crate) pressed: bool,
    pub(crate) released: bool,
}

impl ControlState {
    /// Combines the states of an action's keys. While one key stays held, pressing or releasing
    /// another does not count as a press or a release.
    pub(crate) fn of_any(keys: impl Iterator<Item = ControlState>) -> Self {
        let (mut all, mut is_steady) = (ControlState::default(), false);
        for key in keys {
            all.value = all.value.max(key.value);
            all.held |= key.held;
            all.pressed |= key.pressed;
            all.released |= key.released;
            is_steady |= key.held && !key.pressed;
        }
        all.pressed &= !is_steady;
        all.released &= !is_steady;
        all
    }
}
