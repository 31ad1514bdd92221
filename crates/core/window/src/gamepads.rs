//! Gives each gamepad that a host reports a slot, and applies the dead zone to its sticks and triggers.

use glam::Vec2;
use quadrille_input::{Controls, Key};

/// Each stick's keys: left, right, down and up.
const STICKS: [[Key; 4]; 2] = [
    [
        Key::LeftStickLeft,
        Key::LeftStickRight,
        Key::LeftStickDown,
        Key::LeftStickUp,
    ],
    [
        Key::RightStickLeft,
        Key::RightStickRight,
        Key::RightStickDown,
        Key::RightStickUp,
    ],
];

/// The buttons of the web's standard gamepad, in its order.
const STANDARD_BUTTONS: [Key; 16] = [
    Key::PadSouth,
    Key::PadEast,
    Key::PadWest,
    Key::PadNorth,
    Key::PadLeftBumper,
    Key::PadRightBumper,
    Key::PadLeftTrigger,
    Key::PadRightTrigger,
    Key::PadSelect,
    Key::PadStart,
    Key::LeftStickClick,
    Key::RightStickClick,
    Key::PadUp,
    Key::PadDown,
    Key::PadLeft,
    Key::PadRight,
];

/// What a host [reports](crate::WindowDriver::report_pad) of one gamepad. Repeating one does no harm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    /// It has come. Any other event says so too.
    Plugged,
    /// It has gone.
    Unplugged,
    /// A button or a trigger, and how far down it is, from 0 to 1.
    Button(Key, f32),
    /// The keys at the low and the high end of one axis, and the axis's position from -1 to 1.
    KeyPair([Key; 2], f32),
    /// One stick has moved along one axis.
    Stick {
        /// 0 for the left and 1 for the right.
        stick: usize,
        /// 0 for x and 1 for y, which points up.
        axis: usize,
        /// From -1 to 1.
        to: f32,
    },
}

impl PadEvent {
    /// The whole state of a pad with the web's standard mapping, from the values of its buttons and axes.
    ///
    /// ```
    /// # use quadrille_window::PadEvent;
    /// let events = Vec::from_iter(PadEvent::of_standard_pad([1.0], [0.0, -1.0]));
    /// assert_eq!(events[0], PadEvent::Button(quadrille_input::Key::PadSouth, 1.0));
    /// assert_eq!(events[2], PadEvent::Stick { stick: 0, axis: 1, to: 1.0 });
    /// ```
    pub fn of_standard_pad(
        buttons: impl IntoIterator<Item = f32>,
        axes: impl IntoIterator<Item = f32>,
    ) -> impl Iterator<Item = Self> {
        let buttons = STANDARD_BUTTONS.into_iter().zip(buttons);
        let axes = (0..4).zip(axes).map(|(number, to)| Self::Stick {
            stick: number / 2,
            axis: number % 2,
            to: if number % 2 == 1 { -to } else { to },
        });
        (buttons.map(|(key, amount)| Self::Button(key, amount))).chain(axes)
    }
}

/// The pads by number. A pad takes the lowest free number, so one that is plugged in again gets its
/// player back.
#[derive(Default)]
pub(crate) struct PadSlots {
    pads: Vec<Option<Pad>>,
    /// How many events have shown a pad in use.
    uses: u64,
}

#[derive(Default)]
struct Pad {
    id: usize,
    sticks: [Vec2; 2],
    /// Every button that it has reported, to release them when it is unplugged.
    buttons: Vec<Key>,
    /// The count of [`PadSlots::uses`] when it was last in use.
    last_use: u64,
}

impl PadSlots {
    pub fn handle(&mut self, id: usize, event: PadEvent, dead_zone: f32, controls: &mut Controls) {
        let own = (self.pads.iter()).position(|slot| slot.as_ref().is_some_and(|pad| pad.id == id));
        let free = || self.pads.iter().position(Option::is_none);
        let slot = own.or_else(free).unwrap_or(self.pads.len());
        if slot == self.pads.len() {
            self.pads.push(None);
        }
        let pad = self.pads[slot].get_or_insert_with(|| Pad {
            id,
            ..Pad::default()
        });
        // Rescale the travel past the dead zone to start at 0, so that small amounts are still
        // possible.
        let mut past_dead_zone = |amount: f32| {
            if amount > dead_zone {
                self.uses += 1;
                pad.last_use = self.uses;
            }
            ((amount - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
        };
        let mut push = |key, amount| {
            if !pad.buttons.contains(&key) {
                pad.buttons.push(key);
            }
            controls.push(slot, key, past_dead_zone(amount));
        };
        match event {
            PadEvent::Unplugged => {
                for &key in STICKS.as_flattened().iter().chain(&pad.buttons) {
                    controls.push(slot, key, 0.0);
                }
                self.pads[slot] = None;
            }
            PadEvent::Button(key, amount) => push(key, amount),
            PadEvent::KeyPair([low, high], to) => {
                push(low, -to);
                push(high, to);
            }
            PadEvent::Stick { stick, axis, to } if stick < 2 && axis < 2 => {
                pad.sticks[stick][axis] = to;
                // A round zone, as one for each axis would snap the stick to the axes.
                let (direction, length) = pad.sticks[stick].normalize_and_length();
                let Vec2 { x, y } = direction * past_dead_zone(length);
                for (key, amount) in STICKS[stick].into_iter().zip([-x, x, -y, y]) {
                    controls.push(slot, key, amount);
                }
            }
            PadEvent::Plugged | PadEvent::Stick { .. } => {}
        }
    }

    /// The id of the pad that one of this machine's `players` holds. Of several that are dealt to
    /// them, that is the last that they used, or else the first.
    pub fn pad_of(&self, player: usize, players: usize) -> Option<usize> {
        let theirs = self.pads.iter().skip(player).step_by(players).flatten();
        let held = theirs.min_by_key(|pad| std::cmp::Reverse(pad.last_use));
        held.map(|pad| pad.id)
    }
}
