//! Changes an action's keys so that no other player at the keyboard is left without one.
//!
//! Of two players who have the same key, only the later one's works. So each change is made on a copy,
//! and kept only if every action that had a working key still has one.

use std::sync::Arc;

use quadrille_ecs::{Error, Result, Set};
use quadrille_formats::spelling::quoted;

use super::Bindings;
use crate::action::{Action, MAX_LOCAL_PLAYERS};
use crate::key::Key;

/// A player, and the name of one of their actions.
type PlayerAction = (usize, &'static str);

impl Bindings {
    /// Binds the key to the action that is listening for one. If that is refused, the action keeps
    /// listening.
    pub(crate) fn bind_pressed_key(&mut self, key: Key) {
        let Some((player, action)) = self.listening.take().filter(|_| key != Key::Escape) else {
            return;
        };
        let is_replaced = |old: &Key| old.is_gamepad() == key.is_gamepad();
        let mut keys = self.own(player, &action);
        keys.retain(|old| !is_replaced(old));
        keys.insert(if key.is_gamepad() { keys.len() } else { 0 }, key);

        let spare = self.spare_keys(player, action, &keys).into_iter().next();
        let old =
            (self.keys(player, action).into_iter()).find(|old| is_replaced(old) && *old != key);
        let mut plain = self.clone();
        plain.replace(player, key, spare.filter(is_replaced).or(old));
        plain.choose(player, action, keys);
        let mut swapped = plain.clone();
        self.take_from_others(&mut swapped, player, key, spare);
        if let Err(error) = self.apply_first_valid(player, action, [swapped, plain]) {
            tracing::warn!("{error}");
            self.listening = Some((player, action));
        }
    }

    /// Replaces an action's keys. Other players lose keys only if that is unavoidable, so that
    /// someone playing alone can share keys with players who are absent.
    pub(super) fn rebind(&mut self, player: usize, action: Action, keys: &[Key]) -> Result {
        let mut plain = self.clone();
        plain.choose(player, action, keys.to_vec());
        let mut swapped = plain.clone();
        let mut spares = self.spare_keys(player, action, keys).into_iter().peekable();
        for &key in keys {
            if self.take_from_others(&mut swapped, player, key, spares.peek().copied()) {
                spares.next();
            }
        }
        self.apply_first_valid(player, action, [plain, swapped])
    }

    /// The keyboard keys that become free when the action is rebound to `new`.
    fn spare_keys(&self, player: usize, action: Action, new: &[Key]) -> Vec<Key> {
        let is_shared = |key: &Key| {
            let mut others = self.actions().iter().filter(|&&other| other != action);
            others.any(|other| self.own(player, other).contains(key))
                || (player + 1..MAX_LOCAL_PLAYERS).any(|later| self.has(later, *key))
        };
        let mut keys = self.own(player, &action);
        keys.retain(|key| !key.is_gamepad() && !new.contains(key) && !is_shared(key));
        keys
    }

    /// In `next`, replaces `key` with `spare` for each other player whose binding of it conflicts
    /// with `player`'s. Returns whether there are any.
    fn take_from_others(
        &self,
        next: &mut Self,
        player: usize,
        key: Key,
        spare: Option<Key>,
    ) -> bool {
        // Each player has a gamepad of their own.
        let has_it = |other: &usize| !key.is_gamepad() && self.has(*other, key);
        let mut others = Vec::from_iter((player + 1..MAX_LOCAL_PLAYERS).filter(has_it));
        if others.is_empty() && !has_it(&player) {
            others.extend((0..player).rfind(has_it));
        }
        for &other in &others {
            next.replace(other, key, spare);
        }
        !others.is_empty()
    }

    /// Puts `spare` in the place of `key`, in each of the player's actions.
    fn replace(&mut self, player: usize, key: Key, spare: Option<Key>) {
        for &action in &Arc::clone(&self.registry).actions {
            let mut keys = self.own(player, &action);
            if let Some(place) = keys.iter().position(|&it| it == key) {
                let spare = spare.filter(|spare| !keys.contains(spare));
                keys.splice(place..=place, spare);
                keys.retain(|&it| it != key);
                self.choose(player, action, keys);
            }
        }
    }

    /// Applies the first of `changes` that leaves no action without a working key.
    fn apply_first_valid(&mut self, player: usize, action: Action, changes: [Self; 2]) -> Result {
        let mut unbound = (player, action.name());
        for next in changes {
            match self.left_unbound_by(&next, player, action) {
                Some(control) => unbound = control,
                None => {
                    *self = next;
                    return Ok(());
                }
            }
        }
        Err(Error::new(format!(
            "cannot rebind {} of player {player}: that would leave {} of player {} with no key\n  \
             help: choose a key that no other player has, or rebind theirs first",
            quoted(action.name()),
            quoted(unbound.1),
            unbound.0,
        )))
    }

    /// Finds a control that `next` wrongly leaves with no working keyboard key, with the current
    /// number of players or with more. A player may take keys from their own actions.
    fn left_unbound_by(&self, next: &Self, player: usize, action: Action) -> Option<PlayerAction> {
        let changed = (player, action.name());
        let wants_a_key = next
            .own(player, &action)
            .iter()
            .any(|key| !key.is_gamepad());
        let fewest = self.players().max(player + 1);
        (fewest..=MAX_LOCAL_PLAYERS).find_map(|players| {
            let mut needed = self.working(players);
            needed.retain(|&control| control.0 != player || control == changed && wants_a_key);
            needed.extend((wants_a_key && players == fewest).then_some(changed));
            needed.difference(&next.working(players)).next().copied()
        })
    }

    /// The controls that have a working key on the keyboard, when there are this many players.
    fn working(&self, players: usize) -> Set<PlayerAction> {
        let (mut working, mut taken) = (Set::new(), Set::new());
        for player in (0..players).rev() {
            let mut theirs = Vec::new();
            for action in self.actions() {
                let keys = self.own(player, action);
                if (keys.iter()).any(|key| !key.is_gamepad() && !taken.contains(key)) {
                    working.insert((player, action.name()));
                }
                theirs.extend(keys);
            }
            taken.extend(theirs);
        }
        working
    }
}
