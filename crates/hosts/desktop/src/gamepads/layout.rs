//! Converts gilrs's events to [`PadEvent`]s, which for some depends on what other axes and buttons
//! the pad has.
//!
//! gilrs gives each of a pad's axes one meaning. Where SDL's database gives an axis two, one for each
//! half, gilrs keeps the last and reports it as a button that is half down at rest. A pad that is not in
//! the database has its Z axes passed on with no meaning at all.

use gilrs::{Axis, Button, EventType};
use quadrille_input::Key;
use quadrille_window::PadEvent;

/// Buttons that may be the two ends of one axis, the low end first.
const OPPOSITES: [[Button; 2]; 3] = [
    [Button::DPadLeft, Button::DPadRight],
    [Button::DPadUp, Button::DPadDown],
    [Button::RightTrigger2, Button::LeftTrigger2],
];

/// What gilrs knows of a pad.
pub(super) trait Layout {
    fn has_axis(&self, axis: Axis) -> bool;
    fn has_button(&self, button: Button) -> bool;
    /// Whether the pad reports this button through an axis.
    fn is_analog(&self, button: Button) -> bool;
}

impl Layout for gilrs::Gamepad<'_> {
    fn has_axis(&self, axis: Axis) -> bool {
        self.axis_code(axis).is_some()
    }

    fn has_button(&self, button: Button) -> bool {
        self.button_code(button).is_some()
    }

    fn is_analog(&self, button: Button) -> bool {
        (self.button_code(button)).is_some_and(|code| self.deadzone(code).is_some())
    }
}

pub(super) fn convert(event: EventType, pad: &impl Layout) -> Option<PadEvent> {
    match event {
        EventType::Connected => Some(PadEvent::Plugged),
        EventType::Disconnected => Some(PadEvent::Unplugged),
        EventType::ButtonChanged(button, amount, _) => convert_button(button, amount, pad),
        EventType::AxisChanged(axis, to, _) => convert_axis(axis, to, pad),
        _ => None,
    }
}

fn convert_button(button: Button, amount: f32, pad: &impl Layout) -> Option<PadEvent> {
    let is_shared = |ends: &[Button; 2]| {
        ends.contains(&button)
            && pad.is_analog(button)
            && !ends.iter().all(|&it| pad.has_button(it))
    };
    if let Some([low, high]) = OPPOSITES.into_iter().find(is_shared) {
        return Some(PadEvent::KeyPair(
            [key(low)?, key(high)?],
            amount * 2.0 - 1.0,
        ));
    }
    // Such a pad reports a trigger twice, and the axis says how far down it is.
    let has_z_trigger = |axis| has_right_stick(pad) && pad.has_axis(axis);
    match button {
        Button::LeftTrigger2 if has_z_trigger(Axis::LeftZ) => None,
        Button::RightTrigger2 if has_z_trigger(Axis::RightZ) => None,
        _ => Some(PadEvent::Button(key(button)?, amount)),
    }
}

fn convert_axis(axis: Axis, to: f32, pad: &impl Layout) -> Option<PadEvent> {
    let stick = |stick, axis, to| PadEvent::Stick { stick, axis, to };
    let trigger = |key| PadEvent::Button(key, (to + 1.0) / 2.0);
    Some(match axis {
        Axis::LeftStickX => stick(0, 0, to),
        Axis::LeftStickY => stick(0, 1, to),
        Axis::DPadX => PadEvent::KeyPair([Key::PadLeft, Key::PadRight], to),
        Axis::DPadY => PadEvent::KeyPair([Key::PadDown, Key::PadUp], to),
        // Pads that follow Linux's convention have their triggers on the Z axes. Plain USB pads have
        // no axes for a right stick, and put that there.
        Axis::LeftZ if has_right_stick(pad) => trigger(Key::PadLeftTrigger),
        Axis::RightZ if has_right_stick(pad) => trigger(Key::PadRightTrigger),
        Axis::LeftZ if has_z_stick(pad) => stick(1, 0, to),
        Axis::RightZ if has_z_stick(pad) => stick(1, 1, -to),
        Axis::RightStickX if !has_z_stick(pad) => stick(1, 0, to),
        Axis::RightStickY if !has_z_stick(pad) => stick(1, 1, to),
        _ => return None,
    })
}

fn has_right_stick(pad: &impl Layout) -> bool {
    pad.has_axis(Axis::RightStickX) && pad.has_axis(Axis::RightStickY)
}

fn has_z_stick(pad: &impl Layout) -> bool {
    pad.has_axis(Axis::LeftZ) && pad.has_axis(Axis::RightZ) && !has_right_stick(pad)
}

fn key(button: Button) -> Option<Key> {
    Some(match button {
        Button::South => Key::PadSouth,
        Button::East => Key::PadEast,
        Button::West => Key::PadWest,
        Button::North => Key::PadNorth,
        Button::LeftTrigger => Key::PadLeftBumper,
        Button::RightTrigger => Key::PadRightBumper,
        Button::LeftTrigger2 => Key::PadLeftTrigger,
        Button::RightTrigger2 => Key::PadRightTrigger,
        Button::Select => Key::PadSelect,
        Button::Start => Key::PadStart,
        Button::LeftThumb => Key::LeftStickClick,
        Button::RightThumb => Key::RightStickClick,
        Button::DPadLeft => Key::PadLeft,
        Button::DPadRight => Key::PadRight,
        Button::DPadUp => Key::PadUp,
        Button::DPadDown => Key::PadDown,
        _ => return None,
    })
}
