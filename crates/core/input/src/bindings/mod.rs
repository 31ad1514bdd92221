//! Key bindings: which keys trigger each action on this machine, and how they are stored in the
//! profile.

mod rebinding;
pub mod stored;

use std::sync::Arc;

use quadrille_ecs::{Error, Map, Result, resource};
use quadrille_formats::spelling::quoted;
use quadrille_math as math;
use serde::{Deserialize, Serialize};

use crate::action::{Action, MAX_LOCAL_PLAYERS};
use crate::key::Key;
use crate::registry::{ActionRegistry, Declared};

const DEFAULT_DEAD_ZONE: f32 = 0.15;
const LARGEST_DEAD_ZONE: f32 = 0.9;
/// These bound [`PlayerInput::to_bytes`](crate::PlayerInput::to_bytes).
pub(crate) const MAX_ACTIONS: usize = 64;
pub(crate) const MAX_NAME_BYTES: usize = 480;
const LONGEST_NAME: usize = 64;

/// The keys of each action, for each of the players at this machine. Changes are kept in the profile.
///
/// Bindings are applied before a tick, so no replay or other machine depends on them. Any system
/// may change them, but only `Frame` and `Draw` may go by what they say.
#[resource(name = "quadrille:bindings", transient)]
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    registry: Arc<ActionRegistry>,
    choices: Arc<StoredBindings>,
    further_players: usize,
    /// The game's number for this machine's player 0.
    pub(crate) first_player: usize,
    listening: Option<(usize, Action)>,
    is_loaded: bool,
    is_unsaved: bool,
}

/// The player's changes to the default bindings. Only changes are stored, so that a new release's
/// defaults apply to everything else.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredBindings {
    keys: Map<String, Map<usize, Vec<Key>>>,
    dead_zone: Option<f32>,
}

impl Bindings {
    /// The game's actions, in the order declared.
    pub fn actions(&self) -> &[Action] {
        &self.registry.actions
    }

    /// How many players this machine has: 1 unless set.
    pub fn players(&self) -> usize {
        self.further_players + 1
    }

    /// Sets that, from 1 to 4, for the ticks to come. Gamepads are dealt out among them in turn.
    pub fn set_players(&mut self, players: usize) {
        self.further_players = players.clamp(1, MAX_LOCAL_PLAYERS) - 1;
    }

    /// The game's number for the first player at this machine, which is 0 outside a network match.
    pub fn first_player(&self) -> usize {
        self.first_player
    }

    /// Whether this player of the game is at this machine.
    pub fn is_local(&self, player: usize) -> bool {
        (player.checked_sub(self.first_player)).is_some_and(|local| local < self.players())
    }

    /// The keys that do an action, given by itself or by name, for a player at this machine.
    pub fn keys(&self, player: usize, action: impl AsRef<str>) -> Vec<Key> {
        let Some(action) = self.registry.find_or_warn(action.as_ref()) else {
            return Vec::new();
        };
        let is_taken = |key: &Key| {
            let mut later = player.saturating_add(1)..self.players();
            !key.is_gamepad() && later.any(|later| self.has(later, *key))
        };
        let mut keys = self.own(player, action);
        keys.retain(|key| !is_taken(key));
        keys
    }

    /// Replaces those keys. If two players would then share an action's only keys, the other player
    /// gets the old ones in exchange.
    ///
    /// It is an error if there is none to give, if there is no such action, or if the player is past 3.
    pub fn bind(&mut self, player: usize, action: impl AsRef<str>, keys: &[Key]) -> Result {
        let action = self.checked(player, action.as_ref())?;
        self.rebind(player, action, keys)
    }

    /// Binds the next key that is pressed, which no tick then sees. Escape calls it off.
    ///
    /// A gamepad's key replaces the action's others on the pad, and any other key the rest. An
    /// action that had the new key gets the old one, whoever's it is. A key that would leave
    /// another player's action with none is refused, and the wait goes on.
    pub fn listen(&mut self, player: usize, action: impl AsRef<str>) -> Result {
        self.listening = Some((player, self.checked(player, action.as_ref())?));
        Ok(())
    }

    /// The player and the action that [wait for a key](Self::listen).
    pub fn listening(&self) -> Option<(usize, Action)> {
        self.listening
    }

    /// Goes back to the game's own keys, and to the default dead zone.
    pub fn reset(&mut self) {
        *self.change() = StoredBindings::default();
        self.is_loaded = true;
    }

    /// The part of a stick's or a trigger's travel that counts as rest: 0.15 unless set.
    pub fn dead_zone(&self) -> f32 {
        let chosen = self.choices.dead_zone.filter(|zone| !zone.is_nan());
        chosen.map_or(DEFAULT_DEAD_ZONE, |zone| {
            math::clamp(zone, 0.0, LARGEST_DEAD_ZONE)
        })
    }

    /// Sets that, from 0 to 0.9.
    pub fn set_dead_zone(&mut self, part: f32) {
        self.change().dead_zone = Some(part);
    }

    /// Declares an action. It is an error if another has its name and differs, or past the limits.
    pub fn declare(&mut self, action: Action) -> Result {
        let name = action.name();
        let is_plain = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
        let bytes: usize = self.actions().iter().map(|known| known.name().len()).sum();
        let cause = match self.registry.find(name) {
            Some(known) if *known == action => return Ok(()),
            Some(_) => "another action has that name".to_owned(),
            None if !(1..=LONGEST_NAME).contains(&name.len()) || !name.chars().all(is_plain) => {
                format!("a name is 1 to {LONGEST_NAME} bytes of letters, digits, `_`, `-` and `.`")
            }
            None if self.actions().len() == MAX_ACTIONS || bytes + name.len() > MAX_NAME_BYTES => {
                format!("the limit is {MAX_ACTIONS} actions, with {MAX_NAME_BYTES} bytes of names")
            }
            None => {
                Arc::make_mut(&mut self.registry).actions.push(action);
                return Ok(());
            }
        };
        let name = quoted(name);
        Err(Error::new(format!("cannot add action {name}: {cause}")))
    }

    pub(crate) fn declared(&self) -> Declared {
        Declared(Some(Arc::clone(&self.registry)))
    }

    fn checked(&self, player: usize, name: &str) -> Result<Action> {
        if player >= MAX_LOCAL_PLAYERS {
            return Err(Error::new(format!(
                "there is no player {player}: one machine has players 0 to 3"
            )));
        }
        (self.registry.find(name).copied()).ok_or_else(|| self.registry.unknown(name))
    }

    /// The keys bound to a player's action, including any that a later player's bindings override.
    fn own(&self, player: usize, action: &Action) -> Vec<Key> {
        let chosen = (self.choices.keys.get(action.name())).and_then(|keys| keys.get(&player));
        chosen.map_or_else(|| action.default_keys(player).collect(), Vec::clone)
    }

    pub(crate) fn has(&self, player: usize, key: Key) -> bool {
        (self.actions().iter()).any(|action| self.own(player, action).contains(&key))
    }

    fn choose(&mut self, player: usize, action: Action, keys: Vec<Key>) {
        let players = self.change().keys.entry(action.name().to_owned());
        players.or_default().insert(player, keys);
    }

    fn change(&mut self) -> &mut StoredBindings {
        self.is_unsaved = true;
        Arc::make_mut(&mut self.choices)
    }
}
