//! What the pause menu and the one at the door do. They are in the local world, and what they order is done in `Tick`.

use quadrille::local::OrderReader;
use quadrille::prelude::*;
use quadrille::window::GameWindow;

use crate::MEADOW;
use crate::course::LeadsTo;

pub const PAUSE: Action = Action::new("pause", &[Key::Escape, Key::P, Key::PadStart]);

/// What a player orders from a menu.
#[event]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Resume,
    Restart,
    Next,
    Quit,
}

/// While there is one, time stands still and the game waits at a menu.
#[component]
pub struct Screen;

pub fn pause(
    input: Res<Input>,
    screens: Query<&Screen>,
    mut commands: Commands,
    window: Res<GameWindow>,
) {
    if screens.is_empty() && (input.pressed(PAUSE) || window.lost_focus()) {
        commands.spawn_prefab("paused", ());
    }
}

pub fn choose(
    choices: OrderReader<Choice>,
    (screens, exits): (Query<Entity, With<Screen>>, Query<&LeadsTo>),
    (mut scenes, mut exit): (ResMut<Scenes>, ResMut<Exit>),
    mut commands: Commands,
) {
    match choices.iter().next().zip(screens.iter().next()) {
        Some(((_, Choice::Resume), screen)) => commands.despawn(screen),
        Some(((_, Choice::Restart), _)) => scenes.restart(),
        Some(((_, Choice::Next), _)) => {
            let next = exits.iter().next().map(|it| it.0.as_str());
            scenes.switch(next.filter(|it| !it.is_empty()).unwrap_or(MEADOW));
        }
        Some(((_, Choice::Quit), _)) => exit.request(),
        None => {}
    }
}

pub fn stop_time(screens: Query<&Screen>, mut time: ResMut<Time>) {
    time.set_paused(!screens.is_empty());
}
