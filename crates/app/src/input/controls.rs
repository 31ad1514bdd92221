//! Collects one player's input as it happens, and hands it out a tick at a time.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;

use super::{Key, KeySet, PlayerInput};

/// One player's keyboard and mouse. A window, a script or a test reports to it at any time, and the
/// next tick gets the result.
#[derive(Debug, Default)]
pub struct Controls {
    down: KeySet,
    /// For each key, the presses and releases that no tick has seen, oldest first.
    unseen: BTreeMap<Key, VecDeque<Change>>,
    pointer: Option<Vec2>,
    wheel: Vec2,
}

#[derive(Debug)]
struct Change {
    down: bool,
    pointer: Option<Vec2>,
}

impl Controls {
    /// Puts a key down. If it is down already, as when the system repeats it, nothing happens.
    pub fn press(&mut self, key: Key) {
        self.set(key, true);
    }

    /// Lets a key up.
    pub fn release(&mut self, key: Key) {
        self.set(key, false);
    }

    /// Lets every key up.
    pub fn release_all(&mut self) {
        for key in self.down.iter() {
            self.release(key);
        }
    }

    /// Moves the pointer to a place in the world, or out of the window.
    pub fn point_at(&mut self, pointer: Option<Vec2>) {
        self.pointer = pointer;
    }

    /// Turns the wheel by a number of lines.
    pub fn turn_wheel(&mut self, lines: Vec2) {
        self.wheel += lines;
    }

    /// The input for one tick. That holds at most one press and one release of each key; more wait
    /// for the ticks that follow, so that none is lost.
    pub fn take(&mut self) -> PlayerInput {
        let mut input = PlayerInput {
            held: self.down,
            pointer: self.pointer,
            wheel: std::mem::take(&mut self.wheel),
            ..PlayerInput::IDLE
        };
        self.unseen.retain(|&key, changes| {
            // A key's changes alternate, so any two in a row are one press and one release.
            for change in changes.drain(..changes.len().min(2)) {
                let edges = if change.down {
                    &mut input.pressed
                } else {
                    &mut input.released
                };
                edges.set(key, true);
                if change.down && key.is_mouse_button() {
                    input.pointer = change.pointer;
                }
            }
            input.held.set(key, input.pressed.contains(key));
            !changes.is_empty()
        });
        input
    }

    pub(crate) fn set(&mut self, key: Key, down: bool) {
        if self.down.contains(key) != down {
            self.down.set(key, down);
            self.unseen.entry(key).or_default().push_back(Change {
                down,
                pointer: self.pointer,
            });
        }
    }

    /// Sets a key's state as one that ticks have seen already.
    pub(crate) fn assume(&mut self, key: Key, down: bool) {
        self.down.set(key, down);
    }
}
