//! Reports the window's keyboard, mouse and touch events to the game's controls.

use glam::Vec2;
use quadrille_input::{Controls, Key};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::view::View;

/// Touchpads scroll by pixels, and wheels by lines.
const PIXELS_PER_LINE: f32 = 20.0;

pub(crate) fn report(event: &WindowEvent, view: &View, controls: &mut Controls) {
    match *event {
        // A synthetic press is of a key that went down in another window, like the Tab of Alt+Tab.
        WindowEvent::KeyboardInput {
            ref event,
            is_synthetic: false,
            ..
        } if !event.repeat => {
            if let PhysicalKey::Code(code) = event.physical_key {
                set(controls, key(code), event.state);
            }
        }
        WindowEvent::MouseInput { state, button, .. } => set(controls, mouse_key(button), state),
        WindowEvent::CursorMoved { position, .. } => {
            controls.point_at_screen(view.window_point(position), view.logical_size())
        }
        WindowEvent::CursorLeft { .. } => controls.point_at(None),
        WindowEvent::MouseWheel { delta, .. } => controls.turn_wheel(match delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(by) => view.logical(by.x, by.y) / PIXELS_PER_LINE,
        }),
        WindowEvent::Touch(touch) if touch.phase == TouchPhase::Cancelled => {
            controls.cancel_touch(touch.id)
        }
        WindowEvent::Touch(touch) => {
            let point = view.window_point(touch.location);
            controls.touch_at_screen(touch.id, point, view.logical_size());
            if touch.phase == TouchPhase::Ended {
                controls.lift_touch(touch.id);
            }
        }
        // The releases will go to another window.
        WindowEvent::Focused(false) => controls.release_all(),
        _ => {}
    }
}

fn set(controls: &mut Controls, key: Option<Key>, state: ElementState) {
    match (key, state) {
        (Some(key), ElementState::Pressed) => controls.press(key),
        (Some(key), ElementState::Released) => controls.release(key),
        (None, _) => {}
    }
}

/// winit names keys as the web does, and `Key` reads those names.
pub(crate) fn key(code: KeyCode) -> Option<Key> {
    format!("{code:?}").parse().ok()
}

fn mouse_key(button: MouseButton) -> Option<Key> {
    match button {
        MouseButton::Left => Some(Key::MouseLeft),
        MouseButton::Right => Some(Key::MouseRight),
        MouseButton::Middle => Some(Key::MouseMiddle),
        MouseButton::Back => Some(Key::MouseBack),
        MouseButton::Forward => Some(Key::MouseForward),
        MouseButton::Other(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use winit::dpi::{PhysicalPosition, PhysicalSize};
    use winit::event::DeviceId;

    use super::*;

    fn view() -> View {
        View::new(PhysicalSize::new(1600, 1200), 2.0)
    }

    #[test]
    fn each_family_of_winit_keys_finds_its_key() {
        for (code, expected) in [
            (KeyCode::KeyW, Some(Key::W)),
            (KeyCode::Digit7, Some(Key::Digit7)),
            (KeyCode::ArrowLeft, Some(Key::Left)),
            (KeyCode::F11, Some(Key::F11)),
            (KeyCode::ShiftRight, Some(Key::ShiftRight)),
            (KeyCode::SuperLeft, Some(Key::SuperLeft)),
            (KeyCode::NumpadEnter, Some(Key::NumpadEnter)),
            (KeyCode::BracketLeft, Some(Key::BracketLeft)),
            (KeyCode::Eject, None),
        ] {
            assert_eq!(key(code), expected, "{code:?}");
        }
    }

    #[test]
    fn losing_focus_releases_held_keys_and_buttons() {
        let mut controls = Controls::default();
        controls.press(Key::W);
        controls.press(Key::MouseLeft);
        controls.take();
        report(&WindowEvent::Focused(false), &view(), &mut controls);
        let input = controls.take();
        for key in [Key::W, Key::MouseLeft] {
            assert!(input.released(key) && !input.held(key), "{key}");
        }
    }

    #[test]
    fn touches_arrive_in_logical_pixels_from_the_bottom_left() {
        use quadrille_input::TouchPhase as Seen;

        let mut controls = Controls::default();
        for (phase, x, expected) in [
            (TouchPhase::Started, 100.0, Seen::Began),
            (TouchPhase::Moved, 200.0, Seen::Held),
            (TouchPhase::Ended, 300.0, Seen::Ended),
            (TouchPhase::Started, 400.0, Seen::Began),
            (TouchPhase::Cancelled, 400.0, Seen::Cancelled),
        ] {
            let event = WindowEvent::Touch(winit::event::Touch {
                device_id: DeviceId::dummy(),
                phase,
                location: PhysicalPosition::new(x, 1000.0),
                force: None,
                id: 40,
            });
            report(&event, &view(), &mut controls);
            let touch = controls.take().touches()[0];
            let point = Vec2::new(x as f32 / 2.0 + 0.25, 99.75);
            assert_eq!((touch.phase, touch.screen_position), (expected, point));
        }
    }

    #[test]
    fn wheel_and_touchpad_both_count_in_lines() {
        let mut controls = Controls::default();
        let touchpad = MouseScrollDelta::PixelDelta(PhysicalPosition::new(0.0, 80.0));
        for delta in [MouseScrollDelta::LineDelta(0.0, 1.0), touchpad] {
            let event = WindowEvent::MouseWheel {
                device_id: DeviceId::dummy(),
                delta,
                phase: TouchPhase::Moved,
            };
            report(&event, &view(), &mut controls);
        }
        assert_eq!(controls.take().wheel(), Vec2::new(0.0, 3.0));
    }
}
