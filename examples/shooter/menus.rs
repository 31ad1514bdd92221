//! What the menus of `assets/menus.json` do. They are in the local world, and what they order is done in `Tick`.

use quadrille::local::{OrderReader, Orders, SimEvents, Simulation};
use quadrille::prelude::*;
use quadrille::window::{GameWindow, KeptSettings};

use crate::crew::Crew;
use crate::score::Score;
use crate::{FIRST_LEVEL, TITLE_LEVEL};

pub const PAUSE: Action = Action::new("pause", &[Key::Escape, Key::P, Key::PadStart]);
const SLOT: &str = "continue";

/// What a player orders from a menu.
#[event]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// A new game, with this many players at this machine.
    Play(usize),
    PlayAgain,
    Continue,
    Pause,
    Resume,
    Save,
    Title,
}

/// The game waits at a menu while there is one.
#[component]
pub struct Screen;

/// Time stands still while there is one.
#[component]
pub struct Pauses;

/// How saving or loading went, as the key of a text.
#[event]
pub struct SaveNews(String);

/// A label that shows the [`SaveNews`].
#[component]
pub struct Notice;

/// A button that ends the game on this machine.
#[component]
pub struct Quits;

/// In flight, turning to another window pauses, and the close button gives a chance to save.
pub fn mind_the_window(
    screens: Query<&Screen>,
    mut window: ResMut<GameWindow>,
    mut commands: Commands,
) {
    window.ask_before_closing(screens.is_empty());
    if screens.is_empty() && window.close_requested() {
        commands.spawn_prefab("closing", ());
    } else if screens.is_empty() && window.lost_focus() {
        commands.spawn_prefab("paused", ());
    }
}

pub fn stop_time(pauses: Query<&Pauses>, mut time: ResMut<Time>) {
    time.set_paused(!pauses.is_empty());
}

pub fn choose(
    choices: OrderReader<Choice>,
    (screens, carried): (Query<Entity, With<Screen>>, Query<Entity, With<Persistent>>),
    (mut scenes, mut saves): (ResMut<Scenes>, ResMut<Saves>),
    mut bindings: ResMut<Bindings>,
    mut commands: Commands,
) {
    // An order can arrive after its menu has gone, as when two players click at once.
    let fits = |it: &(usize, Choice)| matches!(it.1, Choice::Pause) == screens.is_empty();
    let Some((_, choice)) = choices.iter().find(fits) else {
        return;
    };
    let mut begin = |level: &str, commands: &mut Commands| {
        carried.iter().for_each(|entity| commands.despawn(entity));
        commands.insert_resource(Crew::default());
        commands.insert_resource(Score::default());
        scenes.switch(level);
    };
    match choice {
        Choice::Play(players) => {
            bindings.set_players(players.clamp(1, 2));
            begin(FIRST_LEVEL, &mut commands);
        }
        Choice::PlayAgain => begin(FIRST_LEVEL, &mut commands),
        Choice::Title => begin(TITLE_LEVEL, &mut commands),
        Choice::Continue => saves.load(SLOT),
        // The save is of a paused game, so a continued one waits at "Resume".
        Choice::Save => saves.save(SLOT),
        Choice::Pause => _ = commands.spawn_prefab("paused", ()),
        Choice::Resume => screens.iter().for_each(|screen| commands.despawn(screen)),
    }
}

pub fn report_saves(
    (saves, crew): (Res<Saves>, Res<Crew>),
    mut news: EventWriter<SaveNews>,
    mut bindings: ResMut<Bindings>,
) {
    for outcome in saves.outcomes() {
        let key = match outcome {
            SaveOutcome::Saved(_) => "saved",
            SaveOutcome::Loaded(_) => {
                bindings.set_players(crew.players);
                "loaded"
            }
            SaveOutcome::Failed { slot: None, .. } => "settings-not-kept",
            _ if crew.players == 0 => "nothing-saved",
            _ => "not-saved",
        };
        news.send(SaveNews(key.into()));
    }
}

/// In the local world. Where some players are at other machines, each has a menu of their own and the game goes on.
pub fn pause(
    (input, simulation): (Res<Input>, Res<Simulation>),
    menus: Query<&Menu>,
    mut orders: Orders,
    mut commands: Commands,
) -> Result {
    if !menus.is_empty() || !input.players().iter().any(|player| player.pressed(PAUSE)) {
        return Ok(());
    }
    if simulation.resource::<Input>()?.players().len() <= input.players().len() {
        return orders.send(Choice::Pause);
    }
    commands.spawn_prefab("match_menu", ());
    Ok(())
}

/// In the local world.
pub fn quit(clicks: EventReader<Clicked>, quitters: Query<&Quits>, mut exit: ResMut<Exit>) {
    if clicks.iter().any(|click| quitters.contains(click.button)) {
        exit.request();
    }
}

/// In the local world.
pub fn show_news(
    news: SimEvents<SaveNews>,
    mut notices: Query<&mut Label, With<Notice>>,
    mut menus: Query<&mut Menu>,
) {
    for SaveNews(key) in news.iter() {
        notices.for_each(|label| label.key.clone_from(key));
        if key == "saved" {
            menus.for_each(|menu| menu.selected = 0);
        }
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
