//! The console's panel.

use egui::Key;

use crate::game::Health;
use crate::person::Person;

#[test]
fn command_changes_the_world_and_undoes_like_any_edit() {
    let mut person = Person::new();
    person.enter("Command", "set /hero health.max 50");
    assert_eq!(person.get::<Health>("/hero").max, 50);
    person.write("find Health !Flying");
    person.press(Key::Enter);
    person.reads("/hero");
    person.click("Undo");
    assert_eq!(person.get::<Health>("/hero").max, 20);
}

#[test]
fn tab_completes_and_the_arrow_recalls() {
    let mut person = Person::new();
    person.click("Command");
    person.write("despawn /hero/h");
    person.press(Key::Tab);
    person.press(Key::Enter);
    assert_eq!(person.find("/hero/hat"), None);
    person.click("Undo");
    person.click("Command");
    person.press(Key::ArrowUp);
    person.press(Key::Enter);
    assert_eq!(person.find("/hero/hat"), None);
}

#[test]
fn keys_typed_in_the_console_are_no_shortcuts() {
    let mut person = Person::new();
    person.click("hero");
    person.click("Command");
    for key in [Key::Delete, Key::Space, Key::Period] {
        person.press(key);
    }
    assert!(person.find("/hero").is_some());
    assert_eq!(person.game().tick_count(), 0);
}
