//! The tree, the search and the table.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use quadrille_space::Position;

use crate::game::*;
use crate::person::Person;

#[test]
fn children_show_once_their_parent_is_expanded() {
    let mut person = Person::new();
    assert!(!person.sees("hat"));
    person.click("Expand hero");
    let tops = ["hero", "hat", "bat", "sage"].map(|name| person.place_of(name).top());
    assert!(tops.is_sorted(), "{tops:?}");
    person.click("hat");
    assert_eq!(person.editor().selected(), person.find("/hero/hat"));
    person.click("Collapse hero");
    assert!(!person.sees("hat") && person.sees("sage"));
}

#[test]
fn search_finds_by_any_part_of_a_name_in_any_case() {
    let mut person = Person::new();
    person.click("Search");
    person.write("AT");
    person.reads("2 found");
    person.click("/hero/hat");
    assert_eq!(person.editor().selected(), person.find("/hero/hat"));
}

#[test]
fn spawn_rename_clone_reparent_and_despawn_all_undo() {
    let mut person = Person::new();
    person.click("Spawn");
    person.enter("name", "rock");
    assert_eq!(
        *person.get::<Position>("/rock"),
        Position::new(400.0, 300.0)
    );
    person.drag(
        person.place_of("rock").center(),
        person.place_of("hero").center(),
    );
    assert_eq!(
        *person.get::<Position>("/hero/rock"),
        Position::new(300.0, 200.0)
    );
    person.drag(
        person.place_of("hat").center(),
        person.place_of("sage").center() + vec2(0.0, 60.0),
    );
    assert_eq!(*person.get::<Position>("/hat"), Position::new(110.0, 170.0));
    person.choose("bat", "Clone");
    let clone = person.editor().selected().unwrap();
    assert!(Some(clone) != person.find("/bat") && person.game().world().has::<Flying>(clone));
    person.click("hero");
    person.press(Key::Delete);
    assert_eq!(
        (person.find("/hero"), person.game().world().len()),
        (None, 4)
    );

    (0..6).for_each(|_| person.command(Key::Z));
    assert_eq!(
        *person.get::<Position>("/hero/hat"),
        Position::new(10.0, 70.0)
    );
    assert_eq!(person.game().world().len(), 4);
    assert!(!person.sees("● unsaved"));
}

#[test]
fn table_shows_the_rows_that_pass_its_filter_and_says_what_is_wrong_with_one() {
    let mut person = Person::new();
    person.click("Table");
    person.reads("4 of 4");
    person.enter("Filter", "Health !Flying");
    person.reads("1 of 4");
    person.reads("20");
    assert!(!person.sees("/bat"));
    person.click("/hero");
    assert_eq!(person.editor().selected(), person.find("/hero"));
    person.enter("Filter", "/hero/*");
    assert!(person.sees("/hero/hat") && !person.sees("/hero"));
    person.enter("Filter", "helth");
    person.reads("did you mean `health`");
}

#[test]
fn only_the_rows_in_sight_exist_in_a_large_world_and_the_last_is_in_reach() {
    let mut last = None;
    let mut person = Person::with(None, |game| {
        let crowd = (0..200_000).map(|_| Health {
            current: 1.0,
            max: 1,
        });
        last = game.world_mut().spawn_batch(crowd).last();
    });
    person.click("Table");
    person.reads("200,000 of 200,000");
    assert!(
        person
            .screen
            .query_all_by_role(egui::Role::TreeItem)
            .count()
            < 60
    );
    for bar in Vec::from_iter(
        person
            .screen
            .get_all_by_label("Scroll")
            .map(|bar| bar.rect()),
    ) {
        person.drag(
            bar.center_top() + vec2(0.0, 5.0),
            bar.center_bottom() + vec2(0.0, 9.0),
        );
    }
    assert!(person.sees(&format!("/#{}", last.unwrap())));
    person.click(&format!("#{}", last.unwrap()));
    assert_eq!(person.editor().selected(), last);
}
