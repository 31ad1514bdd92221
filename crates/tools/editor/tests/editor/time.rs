//! Pausing, stepping, rewinding, and asking about the past.

use egui::{Key, PointerButton};
use quadrille_ecs::Res;
use quadrille_runtime::{Tick, Time};
use quadrille_space::Position;

use crate::game::*;
use crate::person::{Person, Session};

fn click_tick(person: &mut Person, tick: u64) {
    let last = *person.game().history().unwrap().ticks().end();
    let track = person.place_of("Timeline").shrink(4.0);
    person.click_at(
        track.lerp_inside([tick as f32 / last as f32, 0.5]),
        PointerButton::Primary,
    );
    assert_eq!(person.game().tick_count(), tick);
}

fn checksum_with_no_editor(ticks: u64) -> u64 {
    let (folder, mut game) = (
        tempfile::tempdir().unwrap(),
        quadrille_testing::game("Cave"),
    );
    std::fs::write(folder.path().join("cave.json"), LEVEL).unwrap();
    set_up(&mut game).unwrap();
    game.spawn_level_file(&folder.path().join("cave.json"))
        .unwrap();
    game.run_ticks(ticks).unwrap();
    game.checksum().unwrap()
}

#[test]
fn looking_at_everything_leaves_the_checksum_as_it_is_with_no_editor() {
    let mut person = Person::new();
    person.play_to(12);
    for name in [
        "hero",
        "Table",
        "Systems",
        "Memory",
        "Game",
        "Scene",
        "Step back",
        "Step forward",
    ] {
        person.click(name);
    }
    person.choose("health.current", "Who changed this?");
    person.choose("position.x", "Plot");
    person.click_at(person.in_scene(600.0, 100.0), PointerButton::Primary);
    click_tick(&mut person, 3);
    assert_eq!(person.checksum(), checksum_with_no_editor(3));
    person.play_to(30);
    assert_eq!(person.checksum(), checksum_with_no_editor(30));
}

#[test]
fn pause_holds_the_game_a_step_is_one_tick_and_slow_motion_spaces_ticks_out() {
    let mut person = Person::new();
    person.wait(10);
    person.click("Step forward");
    person.press(Key::Period);
    assert_eq!(person.game().tick_count(), 2);
    person.click("Speed");
    person.click("0.25×");
    person.click("Play");
    let before = person.game().tick_count();
    person.wait(20);
    assert_eq!(person.game().tick_count(), before + 5);
}

#[test]
fn going_back_changing_something_and_playing_on_is_what_a_replay_shows() {
    let mut person = Person::with(Some(LEVEL), |game| game.record().unwrap());
    person.play_to(20);
    click_tick(&mut person, 5);
    assert_eq!(person.get::<Position>("/bat").0.x, 405.0);
    person.click("bat");
    person.enter("velocity.x", "-50");
    click_tick(&mut person, 0);
    click_tick(&mut person, 5);
    person.play_to(15);
    assert_eq!(person.get::<Position>("/bat").0.x, 395.0);

    let mut viewer = new_game(&Clock::default()).unwrap();
    viewer.play(person.game().recording().unwrap()).unwrap();
    viewer.run_ticks(100).unwrap();
    assert_eq!(viewer.checksum().unwrap(), person.checksum());
}

#[test]
fn who_changed_this_names_the_system_and_the_tick_or_the_edit() {
    let mut person = Person::new();
    person.play_to(20);
    person.click("hero");
    person.choose("health.max", "Who changed this?");
    person.reads("Nothing has changed health.max since tick 0");
    person.choose("health.current", "Who changed this?");
    person.reads("health.current was changed by system `bite` in tick 7: 10 → 9");
    person.click("Go to tick 7");
    assert_eq!(person.get::<Health>("/hero").current, 10.0);
    person.enter("health.max", "30");
    person.choose("Field health", "Who changed this?");
    person.reads("health was changed by an edit before tick 7");
}

#[test]
fn who_changed_this_names_the_one_rule_among_several_that_are_fused() {
    fn heal(health: &mut Health, time: Res<Time>) {
        health.current += f32::from(time.tick() == 12);
    }
    fn sting(health: &mut Health, time: Res<Time>) {
        health.current -= 3.0 * f32::from(time.tick() == 12);
    }
    fn cap(health: &mut Health) {
        health.current = health.current.min(health.max.into());
    }
    let mut person = Person::with(Some(LEVEL), |game| {
        game.set_threads(4);
        let crowd = (0..1024).map(|_| Health {
            current: 5.0,
            max: 5,
        });
        game.world_mut().spawn_batch(crowd).for_each(drop);
        game.add_systems(Tick, (heal, sting, cap)).unwrap();
    });
    person.play_to(20);
    person.click("hero");
    person.choose("health.current", "Who changed this?");
    person.reads("health.current was changed by system `sting` in tick 12: 10 → 7");
}

#[test]
fn plot_has_the_past_and_follows_the_timeline() {
    let mut person = Person::new();
    person.play_to(10);
    person.click("bat");
    person.choose("position.x", "Plot");
    person.reads("/bat position.x = 410");
    click_tick(&mut person, 4);
    person.reads("/bat position.x = 404");
    person.click("Stop plotting /bat position.x");
    person.reads("choose Plot");
}

#[test]
fn closed_editor_keeps_no_history_and_opening_it_reaches_back_all_the_same() {
    let mut person = Person::with(Some(LEVEL), |game| game.record_recent().unwrap());
    person.click("File");
    person.click("Close editor");
    person.wait(30);
    assert!(person.game().history().is_none() && !person.sees("Timeline"));
    let Session { game, editor } = person.screen.state_mut();
    editor.open(game).unwrap();
    person.wait(2);
    click_tick(&mut person, 8);
    assert_eq!(person.checksum(), checksum_with_no_editor(8));
}

#[test]
fn error_or_panic_in_a_system_pauses_the_game_and_loses_no_edit() {
    for (score, words) in [(13, "system `count` failed"), (66, "the score is cursed")] {
        let mut person = Person::new();
        person.play_to(4);
        person.enter("Command", &format!("set score {score}"));
        person.click("Play");
        person.wait(5);
        person.reads(words);
        assert!(person.sees("Play") && person.sees("● unsaved") && !person.editor().is_quitting());
        person.click("Undo");
        click_tick(&mut person, 2);
        person.play_to(6);
        assert_eq!(person.checksum(), checksum_with_no_editor(6));
    }
}

#[test]
fn replay_can_be_rewound_and_not_changed() {
    let mut recorded = Person::with(Some(LEVEL), |game| game.record().unwrap());
    recorded.play_to(10);
    let replay = recorded.game().recording().unwrap();
    let mut person = Person::with(None, |game| game.play(replay).unwrap());
    person.click("Play");
    person.wait(15);
    person.reads("The replay has ended");
    click_tick(&mut person, 4);
    person.click("hero");
    person.press(Key::Delete);
    person.drag(person.in_scene(140.0, 130.0), person.in_scene(190.0, 100.0));
    person.enter("Command", "despawn /bat");
    person.reads("A replay cannot be changed");
    assert_eq!(person.checksum(), checksum_with_no_editor(4));
}
