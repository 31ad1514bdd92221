//! Taking edits back: at once, while the game runs on, and after a rewind.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::to_value;
use quadrille_edit::{Edit, EditTarget};

use crate::game::{CAVE, Fixture, Follows, Shield, changed_lines};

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
        let mut fixture = Fixture::open(CAVE);
        let before = fixture.game.checksum().unwrap();
        fixture.run(line);
        let after = fixture.game.checksum().unwrap();
        assert_ne!(before, after, "{line}");
        for _ in 0..2 {
            assert_eq!(fixture.run("undo"), format!("undid {line}"));
            assert_eq!(fixture.game.checksum().unwrap(), before, "{line}");
            assert!(!fixture.editing.is_unsaved());
            fixture.run("redo");
            assert_eq!(fixture.game.checksum().unwrap(), after, "{line}");
        }
    }
}

#[test]
fn new_entity_gives_back_the_unique_component_that_it_took() {
    let mut fixture = Fixture::open(CAVE);
    fixture.run("clone /ship");
    for _ in 0..2 {
        assert_eq!(fixture.run("find player"), "/ship_2");
        assert_eq!(fixture.run("undo\nfind player"), "/ship");
        fixture.run("redo");
    }
}

#[test]
fn undo_leaves_what_the_game_has_made_of_other_fields() {
    let mut fixture = Fixture::open(CAVE);
    fixture.run("add /ship leaking\nset /ship shield.max 7");
    fixture.game.run_ticks(10).unwrap();
    assert_eq!(
        fixture.run("undo\nget /ship shield"),
        r#"{"cur": 90, "max": 100}"#
    );
}

#[test]
fn references_follow_an_entity_that_comes_back_under_a_new_id() {
    let mut fixture = Fixture::open(CAVE);
    let old = fixture.entity("/enemies/queen");
    fixture.run("set queen shield.cur 2\ndespawn queen");
    let world = fixture.game.world_mut();
    let queens = Vec::from_iter(world.entities());
    let kinds = ["color", "size", "shield", "mood"].map(|name| {
        let mut all = world.component_types().into_iter();
        all.find(|it| quadrille_edit::short_name(it.name()) == name)
            .unwrap()
    });
    // Something of the same kind takes the slot, and lets go of it.
    let reserved = world.reserve(&kinds);
    let usurper = world.spawn_reserved(reserved, Vec::new());
    assert!(!queens.contains(&usurper) && usurper.to_bits() as u32 == old.to_bits() as u32);
    let watcher = world.spawn(Follows(old));

    fixture.run("undo");
    let queen = fixture.entity("/enemies/queen");
    assert!(queen != old && fixture.game.world().contains(usurper));
    assert_eq!(
        fixture.game.world().get::<Follows>(watcher).unwrap().0,
        queen
    );
    assert_eq!(fixture.run("get rules.boss"), r#""/enemies/queen""#);
    assert!(
        fixture
            .run("get /enemies/* likes")
            .contains(r#""to": "/enemies/queen""#)
    );
    assert!(fixture.run("ls /enemies").starts_with("/enemies/queen "));
    assert_eq!(fixture.run("undo\nget queen shield.cur"), "3");
    fixture.run("set queen shield.max 8\nsave");
    assert_eq!(fixture.text(), CAVE.replace(r#""max": 9"#, r#""max": 8"#));
}

#[test]
fn drag_is_one_step_and_one_line() {
    let mut fixture = Fixture::open(CAVE);
    let target = EditTarget::Component(fixture.entity("/ship"), ComponentType::of::<Shield>());
    fixture.editing.begin_step();
    for cur in 0..50 {
        let value = to_value(&Shield {
            cur: cur as f32,
            max: 100.0,
        })
        .unwrap();
        fixture
            .editing
            .apply(&mut fixture.game, Edit::Set(target, value))
            .unwrap();
        fixture.game.tick().unwrap();
    }
    fixture.editing.end_step();
    assert_eq!(fixture.editing.undo_label(), Some("set shield on /ship"));
    fixture.run("save");
    assert_eq!(
        fixture.text(),
        CAVE.replace(r#""cur": 100"#, r#""cur": 49"#)
    );
    assert_eq!(fixture.run("undo\nget /ship shield.cur"), "100");
    assert_eq!(fixture.editing.undo_label(), None);
    assert_eq!(fixture.run("redo\nget /ship shield.cur"), "49");
}

#[test]
fn several_edits_are_made_together_or_not_at_all() {
    let mut fixture = Fixture::open(CAVE);
    let (ship, before) = (fixture.entity("/ship"), fixture.game.checksum().unwrap());
    let edits = vec![
        Edit::Clone(ship),
        Edit::Despawn(ship),
        Edit::Rename(ship, None),
    ];
    let refusal = fixture
        .editing
        .apply_all(&mut fixture.game, edits)
        .unwrap_err();
    assert!(refusal.to_string().contains("is not alive"));
    assert_eq!(fixture.game.checksum().unwrap(), before);
    assert!(!fixture.editing.is_unsaved());
}

#[test]
fn rewind_moves_the_world_and_leaves_the_level_its_edits() {
    let mut fixture = Fixture::open(CAVE);
    fixture.game.keep_history(1 << 24).unwrap();
    fixture.game.run_ticks(10).unwrap();
    fixture.run("spawn /rock\nset /ship shield.max 5");
    let rock = fixture.entity("/rock");
    fixture.game.run_ticks(10).unwrap();
    fixture.game.seek(5).unwrap();
    assert_eq!(fixture.run("get /ship shield.max"), "100");
    fixture.run("save");
    assert_eq!(
        changed_lines(CAVE, &fixture.text()).matches("\n+").count(),
        3
    );

    // In this timeline the rock's id is another entity's, which undo must leave alone.
    assert_eq!(fixture.game.world_mut().spawn(()), rock);
    fixture.game.tick().unwrap();
    assert!(!fixture.editing.is_in_level(&fixture.game, rock));
    fixture.run("undo\nundo\nsave");
    assert!(fixture.game.world().contains(rock));
    assert_eq!(fixture.text(), CAVE);
    assert_eq!(fixture.run("redo\nredo\nget /ship shield.max"), "5");
    assert_ne!(fixture.entity("/rock"), rock);
}

#[test]
fn undo_after_a_rewind_to_after_the_edit_takes_it_back() {
    let mut fixture = Fixture::open(CAVE);
    fixture.game.keep_history(1 << 24).unwrap();
    fixture.run("despawn /gun");
    fixture.game.run_ticks(10).unwrap();
    fixture.game.seek(5).unwrap();
    assert_eq!(fixture.run("undo\nget /gun follows"), r#""/gun/barrel""#);
}

#[test]
fn revert_returns_to_the_last_save() {
    let mut fixture = Fixture::open(CAVE);
    fixture.run("set /ship shield.cur 1\nsave\nset /ship shield.cur 2\ndespawn /gun");
    for lines in ["", "undo"] {
        fixture.run(lines);
        assert!(fixture.editing.is_unsaved());
        fixture.editing.revert(&mut fixture.game);
        assert!(!fixture.editing.is_unsaved());
        assert_eq!(fixture.run("ls /gun\nget /ship shield.cur"), "1");
    }
}

#[test]
fn an_entity_comes_back_at_its_place_in_the_order_of_drawing() {
    let mut fixture = Fixture::open(CAVE);
    let before = fixture.game.world().roots_in_spawn_order();
    assert_ne!(before.last(), Some(&fixture.entity("/ship")));
    fixture.run("despawn /ship\nundo");
    assert_eq!(fixture.game.world().roots_in_spawn_order(), before);
}
