//! Holds a game before its start for edit mode, with its own presentation off. That may need what `Start`
//! makes.

use quadrille_ecs::resource;
use quadrille_runtime::{Draw, Frame, Game, LocalDraw, LocalFrame, Phase};

/// The systems that are off only because the game is held.
#[resource(name = "quadrille:held_systems", transient)]
#[derive(Default)]
struct HeldSystems(Vec<(Phase, String)>);

/// [Holds](Game::set_held) a game that has not started, so that an editor can open a level in it.
pub fn hold_before_start(game: &mut Game) {
    game.set_held(true);
    for phase in [Frame, Draw, Phase::LOCAL_INPUT, LocalFrame, LocalDraw] {
        let off = game.switched_off(phase);
        for system in game.schedule(phase).systems() {
            let is_a_plugins = system.key.replace("::", "").contains(':');
            if !is_a_plugins && !off.contains(&system.key) {
                game.switch_system(phase, &system.key, false);
                let held = game.transients_mut().resource_or_default::<HeldSystems>();
                held.0.push((phase, system.key));
            }
        }
    }
}

pub(crate) fn release(game: &mut Game) {
    game.set_held(false);
    let held = game.transients_mut().remove_resource::<HeldSystems>();
    for (phase, key) in held.unwrap_or_default().0 {
        game.switch_system(phase, &key, true);
    }
}
