//! The part of `Controls` that is about touch: what hosts report, and how a finger and the mouse
//! stand in for each other.

use glam::Vec2;
use quadrille_ecs::{Map, World};

use super::{Controls, Pointer, Report, Switch, put};
use crate::action::ControlState;
use crate::bindings::Bindings;
use crate::fingers::{Finger, Fingers, TouchHandler};
use crate::key::Key;
use crate::player::PlayerInput;
use crate::touch::TouchPhase;

const LEFT_BUTTON: Switch = Switch::Key(0, Key::MouseLeft);
/// The number of the finger that the mouse stands in for.
const MOUSE_FINGER: u64 = u64::MAX;

#[derive(Debug, Default)]
pub(super) struct TouchScreen {
    pub fingers: Fingers,
    handler: Option<TouchHandler>,
    is_in_use: bool,
    insets: [f32; 4],
    is_apart_from_mouse: bool,
    is_mouse_a_finger: bool,
    /// Whether a finger has been used since the mouse last was. Some systems move the mouse to each
    /// touch, where it would hover for good.
    pub hides_mouse: bool,
}

/// Touch.
impl Controls {
    /// Puts a finger down, or moves it. `id` is any number that no other finger has until this one is
    /// lifted. `point` and `window_size` are as for [`point_at_screen`](Self::point_at_screen), and
    /// nothing happens unless both are finite.
    pub fn touch_at_screen(&mut self, id: u64, point: Vec2, window_size: Vec2) {
        if point.is_finite() && window_size.is_finite() {
            let is_new = !self.touch.fingers.is_known(id);
            self.journal.add(Report::Finger {
                id,
                is_new,
                at: Pointer::OnScreen {
                    at: point,
                    view: window_size,
                },
            });
            self.touch.fingers.touch(id, point, window_size);
            (self.touch.is_in_use, self.touch.hides_mouse) = (true, true);
        }
    }

    /// Lifts a finger, where it last was.
    pub fn lift_touch(&mut self, id: u64) {
        self.journal.add(Report::Lift(id, TouchPhase::Ended));
        self.touch.fingers.end(id, TouchPhase::Ended);
    }

    /// Ends a finger that the system has taken, so that it clicks nothing.
    pub fn cancel_touch(&mut self, id: u64) {
        self.journal.add(Report::Lift(id, TouchPhase::Cancelled));
        self.touch.fingers.end(id, TouchPhase::Cancelled);
    }

    /// Whether the player has touched the screen since they last pressed a key or used a gamepad. It
    /// differs between machines, so only `Frame` and `Draw` may go by it.
    pub fn is_using_touch(&self) -> bool {
        self.touch.is_in_use
    }

    /// Sets that. A host on a phone calls it, so that the on-screen controls show from the start.
    pub fn set_using_touch(&mut self, is_using_touch: bool) {
        self.touch.is_in_use = is_using_touch;
    }

    /// How far a notch, round corners or the system's bars reach into the window from its left, top,
    /// right and bottom, in logical pixels. Only `Frame` and `Draw` may go by it.
    pub fn safe_area_insets(&self) -> [f32; 4] {
        self.touch.insets
    }

    /// Sets those. One that is negative or not finite counts as 0.
    pub fn set_safe_area_insets(&mut self, left_top_right_bottom: [f32; 4]) {
        let valid = |inset: f32| Some(inset).filter(|it| it.is_finite() && *it > 0.0);
        self.touch.insets = left_top_right_bottom.map(|inset| valid(inset).unwrap_or(0.0));
    }

    /// Sets whether one finger also works the pointer and `MouseLeft`, as it does by default.
    pub fn set_touch_as_mouse(&mut self, is_on: bool) {
        self.touch.is_apart_from_mouse = !is_on;
    }

    /// Sets whether the mouse is a finger while its left button is down, and is nowhere otherwise.
    /// That is for trying a game's touch controls on a desktop.
    pub fn set_mouse_as_touch(&mut self, is_on: bool) {
        self.set(LEFT_BUTTON, false);
        self.touch.is_mouse_a_finger = is_on;
    }

    /// Sets the one function that sees the fingers before each tick does.
    pub fn set_touch_handler(&mut self, handler: TouchHandler) {
        self.touch.handler = Some(handler);
    }

    /// The fingers of the next tick, once the handler has seen them.
    pub(crate) fn take_fingers(world: &mut World) -> Vec<Finger> {
        let touch = &mut world.resource_or_default::<Self>().touch;
        let mut fingers = touch.fingers.advance();
        if let Some(handler) = touch.handler {
            handler(world, &mut fingers);
        }
        fingers
    }

    /// Takes the fingers that are down, and the actions that they hold, as seen by earlier ticks.
    pub(crate) fn assume_fingers(world: &mut World) {
        let earlier_changes = world.resource_or_default::<Self>().unseen.len();
        // Once for where each went down, and once for where it is now.
        for _ in 0..2 {
            let fingers = Self::take_fingers(world);
            (world.resource_or_default::<Self>().touch.fingers).number(&fingers);
        }
        let controls = world.resource_or_default::<Self>();
        for change in controls.unseen.drain(earlier_changes..) {
            put(&mut controls.seen_down, change.switch, change.down);
        }
    }

    /// Where ticks see the mouse.
    pub(super) fn shown_pointer(&self) -> Option<Pointer> {
        (self.pointer).filter(|_| !self.touch.hides_mouse && !self.touch.is_mouse_a_finger)
    }

    /// Notes which device the player has turned to.
    pub(super) fn note_press(&mut self, switch: Switch) {
        match switch {
            Switch::Key(_, key) if key.is_mouse_button() => self.touch.hides_mouse = false,
            Switch::Key(..) => self.touch.is_in_use &= self.touch.fingers.is_any_down(),
            Switch::Action(..) => {}
        }
    }

    pub(super) fn is_mouse_finger(&self, switch: Switch) -> bool {
        self.touch.is_mouse_a_finger && switch == LEFT_BUTTON
    }

    /// If the mouse is a finger and this is its left button, works that finger and returns `true`.
    pub(super) fn set_mouse_finger(&mut self, switch: Switch, down: bool) -> bool {
        if !self.is_mouse_finger(switch) {
            return false;
        }
        self.lift_touch(MOUSE_FINGER);
        if let (true, Some(Pointer::OnScreen { at, view })) = (down, self.pointer) {
            self.touch_at_screen(MOUSE_FINGER, at, view);
        }
        true
    }

    pub(super) fn move_mouse_finger(&mut self, at: Vec2, view: Vec2) {
        if self.touch.is_mouse_a_finger && self.touch.fingers.is_down(MOUSE_FINGER) {
            self.touch_at_screen(MOUSE_FINGER, at, view);
        }
    }

    /// Gives a tick's fingers to a player, and has one of them work the pointer and the left button.
    pub(super) fn apply_fingers(
        &mut self,
        fingers: &[Finger],
        bindings: &mut Bindings,
        states: &mut Map<Switch, ControlState>,
        input: &mut PlayerInput,
    ) {
        let (touches, pointer) = self.touch.fingers.number(fingers);
        if touches.is_empty() {
            return;
        }
        // A phone has no Escape key to end the wait with.
        if bindings.listening().is_some() && touches.iter().any(|it| it.phase == TouchPhase::Began)
        {
            bindings.bind_pressed_key(Key::Escape);
        }
        (input.touches, input.view) = (touches, Some(self.touch.fingers.window_size));
        let Some(touch) = pointer.filter(|_| !self.touch.is_apart_from_mouse) else {
            return;
        };
        let point = (touch.phase != TouchPhase::Cancelled).then_some(touch.position);
        (input.pointer, input.screen_pointer) = (point, point);
        let held = touch.phase.is_down();
        let by_finger = ControlState {
            value: if held { u8::MAX } else { 0 },
            held,
            pressed: touch.phase == TouchPhase::Began,
            released: !held,
        };
        let button = states.entry(LEFT_BUTTON).or_default();
        *button = ControlState::of_any([*button, by_finger].into_iter());
    }
}
