//! The ways in which an editor could lose work, or show what is not so.

use std::fs;
use std::time::{Duration, Instant};

use egui::Key;
use glam::ivec2;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_level::SpawnPrefab;
use quadrille_runtime::{Scenes, Start};
use quadrille_space::{Pose, Size};
use quadrille_tiles::{Tile, TileMap};

use crate::game::{Health, LEVEL};
use crate::person::{Person, Session};
use crate::studio::*;

fn in_map(person: &mut Person, name: &str) -> Entity {
    person.game().world().tree().glob(&format!("/**/{name}"))[0]
}

/// The x of each coin, from the left.
fn coins(person: &mut Person) -> Vec<f32> {
    let world = person.game().world();
    let mut all = Vec::from_iter(
        world
            .query_ref::<Entity, With<Health>>()
            .iter()
            .map(|it| Pose::of(world, it).unwrap().position().x),
    );
    all.sort_by(f32::total_cmp);
    all
}

#[test]
fn edits_of_a_map_are_saved_in_a_level_and_outlast_its_next_export() {
    let mut person = Person::editing_in(
        folder_with(&[("field.tmx", &map_with_coin_at(500))]),
        "field.tmx",
        |_| {},
    );
    person.drag_in_scene([210.0, 142.0], [260.0, 142.0]);
    assert!(person.sees("● unsaved") && coins(&mut person) == [250.0, 500.0]);
    person.click("Tiles");
    person.click("Layer ground");
    person.click("Brush");
    person.click_in_scene(24.0, 24.0);
    let Session { game, editor } = person.screen.state_mut();
    editor.ask_to_quit(game).unwrap();
    person.wait(3);
    person.click("Save and quit");
    person.click("Save file");
    assert!(person.editor().is_quitting());
    assert_eq!(person.text_of("field.tmx"), map_with_coin_at(500));

    fs::write(
        person.folder.path().join("field.tmx"),
        map_with_coin_at(600),
    )
    .unwrap();
    let mut person = person.reopen("field.json");
    assert_eq!(
        coins(&mut person),
        [250.0, 600.0],
        "{}",
        person.text_of("field.json")
    );
    let ground = in_map(&mut person, "ground");
    assert_eq!(
        person
            .game()
            .world()
            .get::<TileMap>(ground)
            .unwrap()
            .get(ivec2(1, 1)),
        Some(Tile::new(0))
    );
}

#[test]
fn a_new_fill_collider_gets_its_sprites_size() {
    let mut person = Person::editing(
        r#"[{ "name": "tree", "position": [100, 100], "sprite": "art/tree.png" }]"#,
    );
    person.wait_for_assets();
    person.click("tree");
    person.add_component("collider");
    assert_eq!(*person.get::<Size>("/tree"), Size::new(32.0, 64.0));
    assert!(person.sees("Problems"));
}

#[test]
fn a_level_with_faults_opens_lists_them_and_is_mended_in_place() {
    let level = r#"[
  { "name": "tree", "position": [100, 100], "collider": "fill" },
  { "name": "rock", "postion": [5, 6], "color": "bleu" }, // Typed in haste.
  { "name": "fine", "position": [1, 2] }
]
"#;
    let mut person = Person::editing(level);
    person.click("fine");
    person.enter("position.x", "7");
    assert_eq!(person.save(), level.replace("[1, 2]", "[7, 2]"));
    person.click("Problems (3)");
    person.reads("cave.json:3:21");
    person.click("Show problem 3");
    assert_eq!(person.editor().selected(), person.find("/tree"));
    person.add_component("size");
    person.enter("size.x", "8");
    person.enter("size.y", "8");
    person.enter("Key of problem 1", "position");
    person.click("Mend problem 1");
    person.click("Remove problem 1");
    assert!(person.sees("Problems"));
    assert_eq!(person.position("/rock"), [5.0, 6.0]);
    assert!(
        person
            .save()
            .contains(r#"{ "name": "rock", "position": [5, 6] }, // Typed in haste."#)
    );
    person.click("Play");
    assert!(person.game().tick_count() > 0);
}

#[test]
fn a_change_under_the_resource_prefabs_is_saved_in_their_file() {
    let mut person = Person::editing(COINS);
    person.enter("Search", "prefabs");
    person.click("Resources");
    person.click("prefabs");
    person.enter(
        "prefabs.coin",
        r#"{ "size": [20, 20], "color": "red", "health": { "current": 1, "max": 1 } }"#,
    );
    assert_eq!(*person.get::<Color>("/a"), Color::RED);
    assert_eq!(person.save(), COINS);
    assert_eq!(
        person.text_of("prefabs.json"),
        PREFABS.replace("gold", "red")
    );
}

#[test]
fn prefabs_of_the_set_up_reload_and_copies_made_in_code_follow() {
    fn drop_coin(mut commands: Commands) {
        commands.spawn_prefab("coin", ());
    }
    let folder = folder_with(&[("cave.json", COINS)]);
    let mut person = Person::editing_in(folder, "cave.json", |game| {
        game.add_systems(Start, drop_coin).unwrap()
    });
    person.click("Play");
    fs::write(
        person.folder.path().join("prefabs.json"),
        PREFABS.replace("gold", "red"),
    )
    .unwrap();
    person.wait_for_reload();
    let colors = |person: &mut Person| {
        Vec::from_iter(
            person
                .game()
                .world()
                .query_ref::<&Color, ()>()
                .iter()
                .copied(),
        )
    };
    assert_eq!(colors(&mut person), [Color::RED; 4]);
    person.click("Stop");
    assert_eq!(colors(&mut person), [Color::RED; 3]);
}

#[test]
fn painting_changes_only_its_rows_of_the_file() {
    let level = r####"{ "name": "cave", "position": [0, 0], "tile_map": {
  "cell": [32, 32],
  "tiles": [{ "symbol": "#", "color": "gray" }],
  "rows": [
    "#..#", // The roof.
    "#..#",
    "#.##"  // The floor.
  ]
} }
"####;
    let mut person = Person::editing(level);
    person.click("cave");
    person.press(Key::B);
    person.click_in_scene(48.0, 80.0);
    person.press(Key::E);
    person.click_in_scene(80.0, 16.0);
    assert_eq!(
        person.save(),
        level
            .replace(r##""#..#", //"##, r###""##.#", //"###)
            .replace("#.##", "#..#")
    );
}

#[test]
fn a_rewound_world_shows_the_edits_that_a_save_writes_and_keeps_its_future() {
    let mut person = Person::new();
    person.play_to(10);
    person.click("hero");
    person.enter("position.x", "130");
    let strip = person.place_of("Timeline");
    for (end, tick) in [(strip.left_center(), 0), (strip.right_center(), 10)] {
        person.click_at(end, egui::PointerButton::Primary);
        assert_eq!(
            (person.game().tick_count(), person.position("/hero")),
            (tick, [130.0, 100.0])
        );
    }
}

#[test]
fn a_plot_joins_only_consecutive_ticks() {
    let mut person = Person::new();
    person.click("bat");
    person.choose("position.x", "Plot");
    let lines = |person: &Person| {
        let shapes = person.screen.output().shapes.iter();
        let amber = egui::epaint::ColorMode::Solid(egui::Color32::from_rgb(0xff, 0xb8, 0x4d));
        Vec::from_iter(shapes.filter_map(|it| match &it.shape {
            egui::Shape::Path(path) if !path.closed && path.stroke.color == amber => {
                Some(path.points.len())
            }
            _ => None,
        }))
    };
    person.play_to(4);
    person.game().run_ticks(10).unwrap();
    person.wait(2);
    person.click("Step forward");
    assert_eq!(lines(&person), [5, 2]);
}

#[test]
fn a_value_typed_without_enter_is_kept_on_closing_quitting_and_selecting() {
    let leave: [fn(&mut Session); 2] = [
        |it| it.editor.close(&mut it.game),
        |it| it.editor.ask_to_quit(&mut it.game).unwrap(),
    ];
    for leave in leave {
        let mut person = Person::with(Some(LEVEL), |_| {});
        person.click("hero");
        person.click("health.max");
        person.write("25");
        leave(person.screen.state_mut());
        assert!(person.get::<Health>("/hero").max == 25 && !person.editor().is_quitting());
    }
    let mut person = Person::new();
    person.click("hero");
    person.click("health.max");
    person.write("25");
    person.click("bat");
    assert_eq!(
        ["/hero", "/bat"].map(|it| person.get::<Health>(it).max),
        [25, 2]
    );
}

fn killed_with_an_edit() -> Person {
    let mut person = Person::editing(COINS);
    person.click("a");
    person.enter("position.x", "123");
    killed(person, "[123,")
}

/// Ends the editor once its journal has these words, and starts it again.
fn killed(mut person: Person, words: &str) -> Person {
    let (journals, began) = (
        person.folder.path().join(".saves/Cave/journals"),
        Instant::now(),
    );
    let has_them = |file: fs::DirEntry| {
        file.path().extension() == Some("json".as_ref())
            && fs::read_to_string(file.path()).is_ok_and(|it| it.contains(words))
    };
    let is_kept = || fs::read_dir(&journals).unwrap().flatten().any(has_them);
    while !is_kept() {
        assert!(began.elapsed() < Duration::from_secs(60));
        person.wait(1);
    }
    person.reopen("cave.json")
}

#[test]
fn edits_outlast_a_kill_until_they_are_restored_or_discarded() {
    let mut person = killed_with_an_edit();
    assert_eq!(person.level_text(), COINS);
    person.click("Cancel");
    let mut person = person.reopen("cave.json");
    person.click("Restore");
    // The restored edits are in a journal too.
    let mut person = person.reopen("cave.json");
    person.click("Restore");
    assert_eq!(person.save(), COINS.replace("[100, 100]", "[123, 100]"));
    assert!(!person.reopen("cave.json").sees("Restore"));

    let mut person = killed_with_an_edit();
    person.click("Discard them");
    assert_eq!(person.position("/a"), [100.0, 100.0]);
    assert!(!person.reopen("cave.json").sees("Restore"));
}

#[test]
fn a_map_in_json_is_never_written_over() {
    let map = r#"{ "type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [], "layers": [] }"#;
    let mut person = Person::editing(map);
    person.click("Spawn");
    person.command(Key::S);
    person.enter("File name", "cave");
    person.click("Replace");
    person.reads("a map");
    person.click("Cancel");
    person.command(Key::S);
    person.click("Save file");
    assert!(person.level_text() == map && person.text_of("cave-2.json").contains("cave.json"));
}

fn ask_scenes(person: &mut Person, request: impl FnOnce(&mut Scenes)) {
    request(person.game().world_mut().resource_mut().unwrap());
    person.wait(3);
}

#[test]
fn a_level_that_play_spawns_again_by_another_spelling_has_its_edits_and_takes_more() {
    let mut person = Person::editing_in(
        folder_with(&[("cave.json", COINS)]),
        "art/../cave.json",
        |_| {},
    );
    person.click("a");
    person.enter("position.x", "1");
    person.click("Play");
    ask_scenes(&mut person, Scenes::restart);
    assert_eq!(person.position("/a"), [1.0, 100.0]);
    person.click("b");
    person.enter("position.x", "2");
    person.click("Stop");
    assert_eq!(person.position("/b"), [2.0, 130.0]);
    assert_eq!(
        person.save(),
        COINS.replace("[100,", "[1,").replace("[200,", "[2,")
    );
}

#[test]
fn a_level_that_is_saved_over_an_earlier_one_takes_its_place() {
    for first in ["cave.json", "other.json"] {
        let mut person = Person::editing_in(
            folder_with(&[("cave.json", "[]"), ("other.json", COINS)]),
            first,
            |_| {},
        );
        for file in ["cave.json", "other.json"] {
            person.command(Key::O);
            person.click(&format!("Choose {file}"));
        }
        person.click("File");
        person.click("Save level as…");
        person.enter("File name", "cave");
        person.click("Replace");
        for x in ["1", "2"] {
            person.click("a");
            person.enter("position.x", x);
            person.click("Play");
            person.click("Stop");
            assert_eq!(person.position("/a")[0].to_string(), x);
            assert_eq!(person.save(), COINS.replace("[100,", &format!("[{x},")));
            person.command(Key::O);
            person.click("Choose cave.json");
        }
    }
}

#[test]
fn a_new_level_is_restored_as_that_though_play_had_gone_on_to_another() {
    let mut person = Person::editing(COINS);
    person.command(Key::N);
    person.click("Spawn");
    person.enter("name", "rock");
    person.click("Play");
    ask_scenes(&mut person, |it| it.switch("cave.json"));
    person.click("a");
    person.enter("position.x", "123");
    let mut person = killed(person, "[123,");
    person.click("Restore");
    assert!(person.sees("rock") && !person.sees("a"));
    person.command(Key::S);
    person.click("Save file");
    assert!(
        person.text_of("level.json").contains("rock")
            && person.level_text() == COINS.replace("[100,", "[123,")
    );
}

#[test]
fn changes_on_the_disk_reach_a_level_with_faults_and_one_that_play_has_left() {
    let mut person = Person::editing(r#"[{ "name": "a", "is": "gem" }]"#);
    person.reads("Problems (1)");
    fs::write(
        person.folder.path().join("prefabs.json"),
        PREFABS.replace("coin", "gem"),
    )
    .unwrap();
    person.wait_for_reload();
    assert!(person.sees("Problems") && *person.get::<Size>("/a") == Size::new(20.0, 20.0));

    let mut person = Person::editing_in(
        folder_with(&[("cave.json", COINS), ("next.json", "[]")]),
        "cave.json",
        |_| {},
    );
    person.click("Play");
    ask_scenes(&mut person, |it| it.switch("next.json"));
    fs::write(person.level_file(), COINS.replace("[100,", "[1,")).unwrap();
    person.wait_for_reload();
    person.click("Stop");
    assert_eq!(person.position("/a"), [1.0, 100.0]);
}
