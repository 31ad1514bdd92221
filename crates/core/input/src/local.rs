//! Builds this machine's input for a tick: plays the input script, and applies the bindings to the
//! controls. The [`Controls`] and the [`Bindings`] are resources of the world.

use glam::Vec2;
use quadrille_ecs::World;

use crate::bindings::Bindings;
use crate::controls::Controls;
use crate::player::Input;
use crate::script::InputScript;

/// Plays a script's lines up to and with those of `tick`, on the world's controls.
pub fn play_script(world: &mut World, script: &mut InputScript, tick: u64, window_size: Vec2) {
    let skipped = script.skip_to(tick, window_size, world.resource_or_default());
    if skipped.has_fingers {
        Controls::assume_fingers(world);
    }
    let played = script.play(tick, window_size, world.resource_or_default());
    let scripted = skipped.players.max(played.players);
    if scripted > 1 {
        let bindings = world.resource_or_default::<Bindings>();
        bindings.set_players(bindings.players().max(scripted));
    }
}

/// What this machine's players have done since the last call, for the local world. `locate` is as for [`take_input`].
pub fn take_local_input(
    world: &mut World,
    locate: impl Fn(&World, Vec2, Vec2) -> [Vec2; 3],
) -> Input {
    let mut bindings = world.resource_or_default::<Bindings>().clone();
    let mut input = world
        .resource_or_default::<Controls>()
        .take_passed(&mut bindings);
    note_actions(&mut input, &bindings);
    *world.resource_or_default() = bindings;
    input.players[0].place_points(|view, at| locate(world, view, at));
    input
}

/// What this machine's players do in a tick.
///
/// `locate` is given the window's size and a point in it. It returns the size of screen space, and
/// the point's place in that and in the world.
pub fn take_input(world: &mut World, locate: impl Fn(&World, Vec2, Vec2) -> [Vec2; 3]) -> Input {
    let fingers = Controls::take_fingers(world);
    let mut bindings = world.resource_or_default::<Bindings>().clone();
    let mut players = (world.resource_or_default::<Controls>()).take_for(&mut bindings, &fingers);
    *world.resource_or_default() = bindings;
    players[0].place_points(|view, at| locate(world, view, at));
    Input::new(players)
}

/// Says which of a network's players this machine's player 0 is.
pub fn set_first_player(bindings: &mut Bindings, player: usize) {
    bindings.first_player = player;
}

/// Tells the input which actions the game declares, so that asking for any other gives a warning.
pub fn note_actions(input: &mut Input, bindings: &Bindings) {
    for player in &mut input.players {
        player.declared = bindings.declared();
    }
}

/// The bindings and the number of queued input messages. They are restored after a tick is run
/// again, because that tick already changed them the first time.
pub struct InputCheckpoint {
    bindings: Bindings,
    messages: usize,
}

impl InputCheckpoint {
    /// Those of the world now.
    pub fn of(world: &mut World) -> Self {
        Self {
            bindings: world.resource_or_default::<Bindings>().clone(),
            messages: world.resource_or_default::<Controls>().messages.len(),
        }
    }

    /// Puts them back.
    pub fn restore(self, world: &mut World) {
        *world.resource_or_default() = self.bindings;
        let controls = world.resource_or_default::<Controls>();
        controls.messages.truncate(self.messages);
    }
}
