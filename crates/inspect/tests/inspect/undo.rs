//! Taking edits back: at once, while the game runs on, and after a rewind.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::to_value;
use quadrille_inspect::{Edit, Target};

use crate::game::{CAVE, Desk, Follows, Shield, changed_lines};

#[test]
fn undo_and_redo_of_each_edit_give_the_same_checksums() {
    for line in [
        "set /ship shield.cur 1",
        "set rules.boss /ship",
        "set /ship likes [{\"to\": \"/gun\", \"data\": {\"much\": 1}}]",
        "add /ship acceleration",
        "add /enemies/queen player",
        "add weather",
        "remove /enemies/* flying likes",
        "rename /ship boat",
        "rename /ship",
        "move /enemies/queen /gun",
        "move /enemies/queen /enemies",
        "despawn /enemies/queen",
        "despawn /enemies/* /gun",
        "despawn /**",
    ] {
        let mut desk = Desk::open(CAVE);
        let before = desk.game.checksum().unwrap();
        desk.run(line);
        let after = desk.game.checksum().unwrap();
        assert_ne!(before, after, "{line}");
        for _ in 0..2 {
            assert_eq!(desk.run("undo"), format!("undid {line}"));
            assert_eq!(desk.game.checksum().unwrap(), before, "{line}");
            assert!(!desk.editing.is_unsaved());
            desk.run("redo");
            assert_eq!(desk.game.checksum().unwrap(), after, "{line}");
        }
    }
}

#[test]
fn new_entity_gives_back_the_unique_component_that_it_took() {
    let mut desk = Desk::open(CAVE);
    desk.run("clone /ship");
    for _ in 0..2 {
        assert_eq!(desk.run("find player"), "/ship_2");
        assert_eq!(desk.run("undo\nfind player"), "/ship");
        desk.run("redo");
    }
}

#[test]
fn undo_leaves_what_the_game_has_made_of_other_fields() {
    let mut desk = Desk::open(CAVE);
    desk.run("add /ship leaking\nset /ship shield.max 7");
    desk.game.run_ticks(10).unwrap();
    assert_eq!(
        desk.run("undo\nget /ship shield"),
        r#"{"cur": 90, "max": 100}"#
    );
}

#[test]
fn references_follow_an_entity_that_comes_back_under_a_new_id() {
    let mut desk = Desk::open(CAVE);
    let old = desk.entity("/enemies/queen");
    desk.run("set queen shield.cur 2\ndespawn queen");
    let world = desk.game.world_mut();
    let queens = Vec::from_iter(world.entities());
    let kinds = ["color", "size", "shield", "mood"].map(|name| {
        let mut all = world.component_types().into_iter();
        all.find(|it| quadrille_inspect::short_name(it.name()) == name)
            .unwrap()
    });
    // Something of the same kind takes the slot, and lets go of it.
    let reserved = world.reserve(&kinds);
    let usurper = world.spawn_reserved(reserved, Vec::new());
    assert!(!queens.contains(&usurper) && usurper.to_bits() as u32 == old.to_bits() as u32);
    let watcher = world.spawn(Follows(old));

    desk.run("undo");
    let queen = desk.entity("/enemies/queen");
    assert!(queen != old && desk.game.world().contains(usurper));
    assert_eq!(desk.game.world().get::<Follows>(watcher).unwrap().0, queen);
    assert_eq!(desk.run("get rules.boss"), r#""/enemies/queen""#);
    assert!(
        desk.run("get /enemies/* likes")
            .contains(r#""to": "/enemies/queen""#)
    );
    assert!(desk.run("ls /enemies").starts_with("/enemies/queen "));
    assert_eq!(desk.run("undo\nget queen shield.cur"), "3");
    desk.run("set queen shield.max 8\nsave");
    assert_eq!(desk.text(), CAVE.replace(r#""max": 9"#, r#""max": 8"#));
}

#[test]
fn drag_is_one_step_and_one_line() {
    let mut desk = Desk::open(CAVE);
    let target = Target::Component(desk.entity("/ship"), ComponentType::of::<Shield>());
    desk.editing.begin_step();
    for cur in 0..50 {
        let value = to_value(&Shield {
            cur: cur as f32,
            max: 100.0,
        })
        .unwrap();
        desk.editing
            .apply(&mut desk.game, Edit::Set(target, value))
            .unwrap();
        desk.game.tick().unwrap();
    }
    desk.editing.end_step();
    assert_eq!(desk.editing.undo_label(), Some("set shield on /ship"));
    desk.run("save");
    assert_eq!(desk.text(), CAVE.replace(r#""cur": 100"#, r#""cur": 49"#));
    assert_eq!(desk.run("undo\nget /ship shield.cur"), "100");
    assert_eq!(desk.editing.undo_label(), None);
    assert_eq!(desk.run("redo\nget /ship shield.cur"), "49");
}

#[test]
fn several_edits_are_made_together_or_not_at_all() {
    let mut desk = Desk::open(CAVE);
    let (ship, before) = (desk.entity("/ship"), desk.game.checksum().unwrap());
    let edits = vec![
        Edit::Clone(ship),
        Edit::Despawn(ship),
        Edit::Rename(ship, None),
    ];
    let refusal = desk.editing.apply_all(&mut desk.game, edits).unwrap_err();
    assert!(refusal.to_string().contains("is not alive"));
    assert_eq!(desk.game.checksum().unwrap(), before);
    assert!(!desk.editing.is_unsaved());
}

#[test]
fn rewind_moves_the_world_and_leaves_the_level_its_edits() {
    let mut desk = Desk::open(CAVE);
    desk.game.keep_history(1 << 24).unwrap();
    desk.game.run_ticks(10).unwrap();
    desk.run("spawn /rock\nset /ship shield.max 5");
    let rock = desk.entity("/rock");
    desk.game.run_ticks(10).unwrap();
    desk.game.seek(5).unwrap();
    assert_eq!(desk.run("get /ship shield.max"), "100");
    desk.run("save");
    assert_eq!(changed_lines(CAVE, &desk.text()).matches("\n+").count(), 3);

    // In this timeline the rock's id is another entity's, which undo must leave alone.
    assert_eq!(desk.game.world_mut().spawn(()), rock);
    desk.game.tick().unwrap();
    assert!(!desk.editing.is_in_level(&desk.game, rock));
    desk.run("undo\nundo\nsave");
    assert!(desk.game.world().contains(rock));
    assert_eq!(desk.text(), CAVE);
    assert_eq!(desk.run("redo\nredo\nget /ship shield.max"), "5");
    assert_ne!(desk.entity("/rock"), rock);
}

#[test]
fn undo_after_a_rewind_to_after_the_edit_takes_it_back() {
    let mut desk = Desk::open(CAVE);
    desk.game.keep_history(1 << 24).unwrap();
    desk.run("despawn /gun");
    desk.game.run_ticks(10).unwrap();
    desk.game.seek(5).unwrap();
    assert_eq!(desk.run("undo\nget /gun follows"), r#""/gun/barrel""#);
}

#[test]
fn revert_returns_to_the_last_save() {
    let mut desk = Desk::open(CAVE);
    desk.run("set /ship shield.cur 1\nsave\nset /ship shield.cur 2\ndespawn /gun");
    for lines in ["", "undo"] {
        desk.run(lines);
        assert!(desk.editing.is_unsaved());
        desk.editing.revert(&mut desk.game);
        assert!(!desk.editing.is_unsaved());
        assert_eq!(desk.run("ls /gun\nget /ship shield.cur"), "1");
    }
}

#[test]
fn an_entity_comes_back_at_its_place_in_the_order_of_drawing() {
    let mut desk = Desk::open(CAVE);
    let before = desk.game.world().roots_in_spawn_order();
    assert_ne!(before.last(), Some(&desk.entity("/ship")));
    desk.run("despawn /ship\nundo");
    assert_eq!(desk.game.world().roots_in_spawn_order(), before);
}
