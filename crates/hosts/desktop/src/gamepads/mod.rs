//! Reads gamepads through gilrs, gives each a player number, and applies the dead zone.

mod layout;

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

/// An event from one pad, independent of gilrs.
#[derive(Clone, Copy, Debug)]
enum PadEvent {
    Plugged,
    Unplugged,
    /// From 0 to 1.
    Button(Key, f32),
    /// The keys at the low and the high end of one axis, and the axis's position from -1 to 1.
    KeyPair([Key; 2], f32),
    /// One stick's x or y, from -1 to 1.
    Stick {
        stick: usize,
        axis: usize,
        to: f32,
    },
}

/// The pads by number. A pad takes the lowest free number, so one that is plugged in again gets its
/// player back.
#[derive(Default)]
struct PadSlots(Vec<Option<Pad>>);

#[derive(Default)]
struct Pad {
    id: usize,
    sticks: [Vec2; 2],
    /// Every button that it has reported, to release them when it is unplugged.
    buttons: Vec<Key>,
}

impl PadSlots {
    fn handle(&mut self, id: usize, pad_event: PadEvent, dead_zone: f32, controls: &mut Controls) {
        let own = (self.0.iter()).position(|slot| slot.as_ref().is_some_and(|pad| pad.id == id));
        let free = || self.0.iter().position(Option::is_none);
        let slot = own.or_else(free).unwrap_or(self.0.len());
        if slot == self.0.len() {
            self.0.push(None);
        }
        let pad = self.0[slot].get_or_insert_with(|| Pad {
            id,
            ..Pad::default()
        });
        // Rescale the travel past the dead zone to start at 0, so that small amounts are still
        // possible.
        let past_dead_zone =
            |amount: f32| ((amount - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
        let mut push = |key, amount| {
            if !pad.buttons.contains(&key) {
                pad.buttons.push(key);
            }
            controls.push(slot, key, past_dead_zone(amount));
        };
        match pad_event {
            PadEvent::Plugged => {}
            PadEvent::Unplugged => {
                for &key in STICKS.as_flattened().iter().chain(&pad.buttons) {
                    controls.push(slot, key, 0.0);
                }
                self.0[slot] = None;
            }
            PadEvent::Button(key, amount) => push(key, amount),
            PadEvent::KeyPair([low, high], to) => {
                push(low, -to);
                push(high, to);
            }
            PadEvent::Stick { stick, axis, to } => {
                pad.sticks[stick][axis] = to;
                // A round zone, as one for each axis would snap the stick to the axes.
                let (direction, length) = pad.sticks[stick].normalize_and_length();
                let Vec2 { x, y } = direction * past_dead_zone(length);
                for (key, amount) in STICKS[stick].into_iter().zip([-x, x, -y, y]) {
                    controls.push(slot, key, amount);
                }
            }
        }
    }
}

/// The machine's gamepads, as they come and go.
pub(crate) struct Gamepads {
    /// `None` if the system gives no access to them.
    gilrs: Option<gilrs::Gilrs>,
    slots: PadSlots,
}

impl Gamepads {
    pub(crate) fn new(controls: &mut Controls) -> Self {
        let gilrs = gilrs::GilrsBuilder::new()
            .with_default_filters(false)
            .with_force_feedback(false)
            .build()
            .inspect_err(|cause| tracing::warn!("gamepads will not work: {cause}"))
            .ok();
        let mut slots = PadSlots::default();
        for (id, _) in gilrs.iter().flat_map(gilrs::Gilrs::gamepads) {
            slots.handle(id.into(), PadEvent::Plugged, 0.0, controls);
        }
        Self { gilrs, slots }
    }

    /// Reports all that has happened since the last call.
    pub(crate) fn poll(&mut self, game: &mut quadrille_runtime::Game) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let dead_zone = game.bindings().dead_zone();
        while let Some(event) = gilrs.next_event() {
            if let Some(pad_event) = layout::convert(event.event, &gilrs.gamepad(event.id)) {
                (self.slots).handle(event.id.into(), pad_event, dead_zone, game.controls());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use quadrille_input::{Action, Input};
    use quadrille_runtime::Game;

    use super::*;

    const RIGHT: Action = Action::new("right", &[Key::LeftStickRight]);
    const UP: Action = Action::new("up", &[Key::LeftStickUp]);
    const FIRE: Action = Action::new("fire", &[Key::PadSouth]);

    /// A two-player game that is fed pad events, each with its pad's id.
    struct Fixture(Game, PadSlots);

    impl Fixture {
        fn new() -> Self {
            let mut game = quadrille_testing::game("gamepad test");
            game.add_actions([RIGHT, UP, FIRE]).unwrap();
            game.bindings().set_players(2);
            Self(game, PadSlots::default())
        }

        fn after(&mut self, pad_events: &[(usize, PadEvent)]) -> Input {
            for &(id, pad_event) in pad_events {
                self.1.handle(id, pad_event, 0.2, self.0.controls());
            }
            self.0.take_input().unwrap()
        }
    }

    fn tilt(x: f32, y: f32) -> [(usize, PadEvent); 2] {
        [(0, x), (1, y)].map(|(axis, to)| (7, PadEvent::Stick { stick: 0, axis, to }))
    }

    #[test]
    fn a_stick_rests_in_a_round_dead_zone_and_has_its_whole_range_outside_it() {
        let mut fixture = Fixture::new();
        for (x, y, expected) in [
            (0.13, 0.13, [0.0, 0.0]),
            (0.6, 0.0, [0.5, 0.0]),
            (0.1, 0.995, [0.1, 1.0]),
            (1.0, 1.0, [0.71, 0.71]),
            (f32::NAN, 0.0, [0.0, 0.0]),
        ] {
            let input = fixture.after(&tilt(x, y));
            let found = Vec2::new(input.value(RIGHT), input.value(UP));
            assert!(
                found.abs_diff_eq(expected.into(), 0.01),
                "{x}, {y}: {found}"
            );
        }
    }

    #[test]
    fn an_unplugged_pad_lets_go_and_the_next_one_takes_its_player() {
        let fire = PadEvent::Button(Key::PadSouth, 1.0);
        let firing = |input: Input| [0, 1].map(|player| input.player(player).held(FIRE));
        let mut fixture = Fixture::new();
        fixture.after(&tilt(1.0, 0.0));
        assert_eq!(firing(fixture.after(&[(7, fire), (3, fire)])), [true, true]);
        let input = fixture.after(&[(7, PadEvent::Unplugged)]);
        assert!(input.released(FIRE) && input.released(RIGHT) && input.value(RIGHT) == 0.0);
        assert_eq!(firing(input), [false, true]);
        let again = fixture.after(&[(9, PadEvent::Plugged), (9, fire)]);
        assert_eq!(firing(again), [true, true]);
    }
}
