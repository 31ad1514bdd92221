//! What the pause menu and the one at the door do.

use quadrille::prelude::*;
use quadrille::window::GameWindow;

use crate::MEADOW;

pub const PAUSE: Action = Action::new("pause", &[Key::Escape, Key::P, Key::PadStart]);

/// What a button does.
#[component]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Resume,
    Restart,
    Quit,
}

pub fn pause(
    input: Res<Input>,
    menus: Query<&Menu>,
    mut commands: Commands,
    window: Res<GameWindow>,
) {
    if menus.is_empty() && (input.pressed(PAUSE) || window.lost_focus()) {
        commands.spawn_prefab("pause_menu", ());
    }
}

pub fn choose(
    clicks: EventReader<Clicked>,
    (choices, maps): (Query<(&Choice, &Parent)>, Query<&Import>),
    (mut scenes, mut exit): (ResMut<Scenes>, ResMut<Exit>),
    mut commands: Commands,
) {
    match clicks.iter().find_map(|click| choices.get(click.button)) {
        Some((Choice::Resume, menu)) => commands.despawn(menu.entity()),
        Some((Choice::Restart, _)) => {
            scenes.switch(maps.iter().next().map_or(MEADOW, |map| map.file.as_str()));
        }
        Some((Choice::Quit, _)) => exit.request(),
        None => {}
    }
}

pub fn stop_time(menus: Query<&Menu>, mut time: ResMut<Time>) {
    time.set_paused(!menus.is_empty());
}
