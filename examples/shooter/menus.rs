//! What the menus of `assets/menus.json` do.

use quadrille::prelude::*;
use quadrille::window::{GameWindow, KeptSettings};

use crate::crew::Crew;
use crate::effects::sound;
use crate::files;
use crate::score::Score;
use crate::{FIRST_LEVEL, TITLE_LEVEL};

pub const PAUSE: Action = Action::new("pause", &[Key::Escape, Key::P, Key::PadStart]);
const SLOT: &str = "continue";

/// What a button does.
#[component]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// A new game, with this many players at this machine.
    Play(usize),
    PlayAgain,
    Continue,
    Save,
    /// Spawns a menu's prefab.
    Open(String),
    Close,
    ResetKeys,
    Title,
    Quit,
}

/// Time stands still while there is one.
#[component]
pub struct Pauses;

/// A label that says how saving or loading went.
#[component]
pub struct Notice;

/// A slider for the bus of this name.
#[component]
pub struct Volume(String);

/// In flight, turning to another window pauses too, and the close button gives a chance to save.
pub fn pause(
    input: Res<Input>,
    menus: Query<&Menu>,
    mut commands: Commands,
    mut window: ResMut<GameWindow>,
) {
    let is_pressed = input.players().iter().any(|player| player.pressed(PAUSE));
    window.ask_before_closing(menus.is_empty());
    if menus.is_empty() && window.close_requested() {
        commands.spawn_prefab("pause_menu", Menu::new("Close again to quit"));
    } else if menus.is_empty() && (is_pressed || window.lost_focus()) {
        commands.spawn_prefab("pause_menu", ());
    }
}

pub fn stop_time(pauses: Query<&Pauses>, mut time: ResMut<Time>) {
    time.set_paused(!pauses.is_empty());
}

pub fn choose(
    clicks: EventReader<Clicked>,
    (choices, mut menus): (Query<(&Choice, &Parent)>, Query<&mut Menu>),
    carried: Query<Entity, With<Persistent>>,
    (mut scenes, mut saves): (ResMut<Scenes>, ResMut<Saves>),
    (mut bindings, mut exit): (ResMut<Bindings>, ResMut<Exit>),
    mut sounds: EventWriter<PlaySound>,
    mut commands: Commands,
) {
    let Some((choice, menu)) = clicks.iter().find_map(|click| choices.get(click.button)) else {
        return;
    };
    sounds.send(sound(files::CLICK));
    let mut begin = |level: &str, commands: &mut Commands| {
        carried.iter().for_each(|entity| commands.despawn(entity));
        commands.insert_resource(Crew::default());
        commands.insert_resource(Score::default());
        scenes.switch(level);
    };
    match choice {
        Choice::Play(players) => {
            bindings.set_players(*players);
            begin(FIRST_LEVEL, &mut commands);
        }
        Choice::PlayAgain => begin(FIRST_LEVEL, &mut commands),
        Choice::Title => begin(TITLE_LEVEL, &mut commands),
        Choice::Continue => saves.load(SLOT),
        Choice::Save => {
            // The save holds this menu too, so a continued game waits at "Resume".
            menus.for_each(|menu| menu.selected = 0);
            saves.save(SLOT);
        }
        Choice::Open(prefab) => _ = commands.spawn_prefab(prefab, ()),
        Choice::Close => commands.despawn(menu.entity()),
        Choice::ResetKeys => bindings.reset(),
        Choice::Quit => exit.request(),
    }
}

pub fn report_saves(
    (saves, crew): (Res<Saves>, Res<Crew>),
    mut notices: Query<&mut Label, With<Notice>>,
    mut bindings: ResMut<Bindings>,
) {
    for outcome in saves.outcomes() {
        let news = match outcome {
            SaveOutcome::Saved(_) => "Saved",
            SaveOutcome::Loaded(_) => {
                bindings.set_players(crew.players);
                "Welcome back"
            }
            SaveOutcome::Failed { slot: None, .. } => "The settings could not be kept",
            _ if crew.players == 0 => "There is no saved game to continue",
            _ => "The game could not be saved",
        };
        notices.for_each(|label| label.text = news.to_owned());
    }
}

/// The engine keeps what the player makes of these.
pub fn set_default_volumes(game: &mut Game) -> Result {
    for bus in [Mixer::MUSIC, Mixer::EFFECTS] {
        (game.world_mut().resource_mut::<Mixer>()?).set_volume(bus, 0.7);
        // The game's first release kept them itself, under these keys.
        KeptSettings::of(game).adopt::<Mixer>(bus, &format!("{bus}_volume"));
    }
    Ok(())
}

pub fn show_volumes(
    opened: Entered<With<Volume>>,
    mut sliders: Query<(&Volume, &mut Slider)>,
    mixer: Res<Mixer>,
) {
    for entity in &opened {
        if let Some((bus, slider)) = sliders.get_mut(entity) {
            slider.value = mixer.volume(&bus.0);
        }
    }
}

pub fn keep_volumes(
    changes: EventReader<Adjusted>,
    volumes: Query<&Volume>,
    mut mixer: ResMut<Mixer>,
    mut sounds: EventWriter<PlaySound>,
) {
    for change in &changes {
        if let Some(Volume(bus)) = volumes.get(change.slider) {
            mixer.set_volume(bus, change.value);
            sounds.send(sound(files::CLICK));
        }
    }
}
