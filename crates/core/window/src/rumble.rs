//! The `Rumble` event, and the mixing of those that overlap on one gamepad.

use std::time::Duration;

use quadrille_ecs::prelude::*;
use quadrille_input::Bindings;
use quadrille_runtime::{Game, Phase, Plugin};

use crate::gamepads::PadSlots;
use crate::host::{Vibration, WindowHost};

/// Browsers allow no more.
const MAX_SECONDS: f32 = 5.0;

/// Shakes a player's gamepad, if they are at this machine. It is felt once, even if a rollback runs
/// its tick again, and it is no part of a save or a checksum. Where several overlap, each motor
/// follows the strongest.
///
/// ```
/// use quadrille_ecs::prelude::*;
/// use quadrille_window::Rumble;
///
/// fn crash(mut rumbles: EventWriter<Rumble>) {
///     rumbles.send(Rumble::new(0, 0.8, 0.25));
/// }
/// ```
#[event(name = "quadrille:rumble", transient, shown_by = player)]
#[derive(Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The player's number, as in `Input::player`.
    pub player: usize,
    /// The heavy motor's strength, from 0 to 1. It gives a thud.
    pub strong: f32,
    /// The light motor's, which gives a buzz.
    pub weak: f32,
    /// How long it lasts: 5 at most.
    pub seconds: f32,
}

impl Rumble {
    /// Both motors at one strength, from 0 to 1.
    pub fn new(player: usize, strength: f32, seconds: f32) -> Self {
        Self {
            player,
            strong: strength,
            weak: strength,
            seconds,
        }
    }

    /// Sets each motor's strength.
    #[must_use]
    pub fn with_motors(self, strong: f32, weak: f32) -> Self {
        Self {
            strong,
            weak,
            ..self
        }
    }
}

/// The events that frames have read, and the host has not had yet.
#[resource(name = "quadrille:unfelt_rumbles", transient)]
#[derive(Default)]
struct Unfelt(Vec<Rumble>);

/// Reads the events. A game with no host has no reader, so they do not pile up.
pub(crate) struct MotorsPlugin;

impl Plugin for MotorsPlugin {
    const NAME: &str = "quadrille:motors";

    fn build(self, game: &mut Game) -> Result {
        game.transients_mut().insert_resource(Unfelt::default());
        game.add_systems(Phase::LATE_FRAME, collect.always())
    }
}

fn collect(rumbles: EventReader<Rumble>, mut unfelt: ResMut<Unfelt>) {
    unfelt.0.extend(rumbles.iter());
}

/// The rumbles that are running.
#[derive(Default)]
pub(crate) struct Motors(Vec<Running>);

struct Running {
    pad: usize,
    strong: f32,
    weak: f32,
    ends_at: Duration,
}

impl Motors {
    /// Starts the new rumbles, and tells the host of each pad whose mix has changed.
    pub fn update(&mut self, game: &mut Game, slots: &PadSlots, host: &mut dyn WindowHost) {
        let now = game.platform().now();
        let ended = self.0.extract_if(.., |running| running.ends_at <= now);
        let mut changed = Set::from_iter(ended.map(|running| running.pad));
        let Unfelt(unfelt) = std::mem::take(game.transients_mut().resource_or_default());
        // Nobody holds a pad for a replay.
        let is_felt = !game.is_replaying();
        for rumble in unfelt.into_iter().filter(|_| is_felt) {
            if let Some(pad) = pad_of(rumble.player, game.bindings(), slots) {
                changed.insert(pad);
                self.0.push(Running {
                    pad,
                    strong: up_to(1.0, rumble.strong),
                    weak: up_to(1.0, rumble.weak),
                    ends_at: now + Duration::from_secs_f32(up_to(MAX_SECONDS, rumble.seconds)),
                });
            }
        }
        for pad in changed {
            let mut mix = Vibration::default();
            for running in self.0.iter().filter(|it| it.pad == pad && it.ends_at > now) {
                mix.strong = mix.strong.max(running.strong);
                mix.weak = mix.weak.max(running.weak);
                mix.duration = mix.duration.max(running.ends_at - now);
            }
            // The last one stops by itself.
            if !mix.duration.is_zero() {
                host.vibrate(pad, mix);
            }
        }
    }
}

fn pad_of(player: usize, bindings: &Bindings, slots: &PadSlots) -> Option<usize> {
    if !bindings.is_local(player) {
        return None;
    }
    let earlier = (0..player).rev().take_while(|&it| bindings.is_local(it));
    slots.pad_of(earlier.count(), bindings.players())
}

/// `value` from 0 to `most`, and 0 for NaN.
fn up_to(most: f32, value: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
