//! Gamepads: which has which number, and their dead zones. gilrs is behind [`Report`].

mod layout;

use glam::Vec2;
use quadrille_app::{Controls, Key};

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

/// What a pad says.
#[derive(Clone, Copy, Debug)]
enum Report {
    Plugged,
    Unplugged,
    /// From 0 to 1.
    Button(Key, f32),
    /// Two keys at the low and the high end of one axis, and where that is from -1 to 1.
    Ends([Key; 2], f32),
    /// One stick's x or y, from -1 to 1.
    Stick {
        stick: usize,
        axis: usize,
        to: f32,
    },
}

/// A pad takes the lowest free number, so one that is plugged in again gets its player back.
#[derive(Default)]
struct Seats(Vec<Option<Pad>>);

#[derive(Default)]
struct Pad {
    id: usize,
    sticks: [Vec2; 2],
    /// Those that it has ever pushed.
    buttons: Vec<Key>,
}

impl Seats {
    fn take(&mut self, id: usize, report: Report, dead_zone: f32, controls: &mut Controls) {
        let own = (self.0.iter()).position(|seat| seat.as_ref().is_some_and(|pad| pad.id == id));
        let free = || self.0.iter().position(Option::is_none);
        let seat = own.or_else(free).unwrap_or(self.0.len());
        if seat == self.0.len() {
            self.0.push(None);
        }
        let pad = self.0[seat].get_or_insert_with(|| Pad {
            id,
            ..Pad::default()
        });
        // The travel past the dead zone is stretched, so that small amounts stay in reach.
        let live = |amount: f32| ((amount - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
        let mut push = |key, amount| {
            if !pad.buttons.contains(&key) {
                pad.buttons.push(key);
            }
            controls.push(seat, key, live(amount));
        };
        match report {
            Report::Plugged => {}
            Report::Unplugged => {
                for &key in STICKS.as_flattened().iter().chain(&pad.buttons) {
                    controls.push(seat, key, 0.0);
                }
                self.0[seat] = None;
            }
            Report::Button(key, amount) => push(key, amount),
            Report::Ends([low, high], to) => {
                push(low, -to);
                push(high, to);
            }
            Report::Stick { stick, axis, to } => {
                pad.sticks[stick][axis] = to;
                // A round zone, as one for each axis would snap the stick to the axes.
                let (direction, length) = pad.sticks[stick].normalize_and_length();
                let Vec2 { x, y } = direction * live(length);
                for (key, amount) in STICKS[stick].into_iter().zip([-x, x, -y, y]) {
                    controls.push(seat, key, amount);
                }
            }
        }
    }
}

/// The machine's gamepads, as they come and go.
pub(crate) struct Gamepads {
    /// `None` if the system gives no access to them.
    gilrs: Option<gilrs::Gilrs>,
    seats: Seats,
}

impl Gamepads {
    pub(crate) fn new(controls: &mut Controls) -> Self {
        let gilrs = gilrs::GilrsBuilder::new()
            .with_default_filters(false)
            .with_force_feedback(false)
            .build()
            .inspect_err(|cause| tracing::warn!("gamepads will not work: {cause}"))
            .ok();
        let mut seats = Seats::default();
        for (id, _) in gilrs.iter().flat_map(gilrs::Gilrs::gamepads) {
            seats.take(id.into(), Report::Plugged, 0.0, controls);
        }
        Self { gilrs, seats }
    }

    /// Reports all that has happened since the last call.
    pub(crate) fn poll(&mut self, game: &mut quadrille_app::Game) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let dead_zone = game.bindings().dead_zone();
        while let Some(event) = gilrs.next_event() {
            if let Some(report) = layout::report(event.event, &gilrs.gamepad(event.id)) {
                (self.seats).take(event.id.into(), report, dead_zone, game.controls());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use quadrille_app::{Action, Game, Input};

    use super::*;

    const RIGHT: Action = Action::new("right", &[Key::LeftStickRight]);
    const UP: Action = Action::new("up", &[Key::LeftStickUp]);
    const FIRE: Action = Action::new("fire", &[Key::PadSouth]);

    /// Two players, and the reports of pads by their ids.
    struct Table(Game, Seats);

    impl Table {
        fn new() -> Self {
            let mut game = Game::new("gamepad test").unwrap();
            game.add_actions([RIGHT, UP, FIRE]).unwrap();
            game.bindings().set_players(2);
            Self(game, Seats::default())
        }

        fn after(&mut self, reports: &[(usize, Report)]) -> Input {
            for &(id, report) in reports {
                self.1.take(id, report, 0.2, self.0.controls());
            }
            self.0.take_input().unwrap()
        }
    }

    fn tilt(x: f32, y: f32) -> [(usize, Report); 2] {
        [(0, x), (1, y)].map(|(axis, to)| (7, Report::Stick { stick: 0, axis, to }))
    }

    #[test]
    fn a_stick_rests_in_a_round_dead_zone_and_has_its_whole_range_outside_it() {
        let mut table = Table::new();
        for (x, y, expected) in [
            (0.13, 0.13, [0.0, 0.0]),
            (0.6, 0.0, [0.5, 0.0]),
            (0.1, 0.995, [0.1, 1.0]),
            (1.0, 1.0, [0.71, 0.71]),
            (f32::NAN, 0.0, [0.0, 0.0]),
        ] {
            let input = table.after(&tilt(x, y));
            let found = Vec2::new(input.value(RIGHT), input.value(UP));
            assert!(
                found.abs_diff_eq(expected.into(), 0.01),
                "{x}, {y}: {found}"
            );
        }
    }

    #[test]
    fn an_unplugged_pad_lets_go_and_the_next_one_takes_its_player() {
        let fire = Report::Button(Key::PadSouth, 1.0);
        let firing = |input: Input| [0, 1].map(|player| input.player(player).held(FIRE));
        let mut table = Table::new();
        table.after(&tilt(1.0, 0.0));
        assert_eq!(firing(table.after(&[(7, fire), (3, fire)])), [true, true]);
        let input = table.after(&[(7, Report::Unplugged)]);
        assert!(input.released(FIRE) && input.released(RIGHT) && input.value(RIGHT) == 0.0);
        assert_eq!(firing(input), [false, true]);
        let again = table.after(&[(9, Report::Plugged), (9, fire)]);
        assert_eq!(firing(again), [true, true]);
    }
}
