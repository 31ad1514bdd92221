//! Slots and the profile.

use std::collections::BTreeMap;
use std::fs;

use quadrille_ecs::{Save, World};
use quadrille_files::SaveFolder;

fn titled(title: &str) -> Save {
    let mut save = World::new().save().unwrap();
    save.metadata_mut().insert("title".into(), title.into());
    save
}

#[test]
fn any_text_names_a_slot_of_its_own_inside_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let folder = SaveFolder::at(root.path().join("new/game"));
    assert!(folder.list().unwrap().is_empty());
    let longest = "🦇".repeat(18);
    let mut names = vec![
        "quick",
        "Quick",
        "+quick",
        "../up",
        "/root",
        "..",
        "a\\b:*?\0\n",
        "con",
        "%41",
        "A",
        "é ",
        "x.json",
        &longest,
    ];
    for name in &names {
        folder.write(name, &titled(name)).unwrap();
    }
    let files = fs::read_dir(folder.path())
        .unwrap()
        .map(|file| file.unwrap().file_name().to_ascii_lowercase());
    assert_eq!(
        files.collect::<std::collections::BTreeSet<_>>().len(),
        names.len()
    );
    fs::write(folder.path().join("slot-Not Ours.save"), "").unwrap();

    names.sort_unstable();
    let slots = folder.list().unwrap();
    assert_eq!(Vec::from_iter(slots.iter().map(|slot| slot.name())), names);
    for slot in slots {
        assert_eq!(slot.metadata().unwrap()["title"], slot.name());
        assert_eq!(
            folder.read(slot.name()).unwrap().metadata()["title"],
            slot.name()
        );
        folder.remove(slot.name()).unwrap();
    }
    assert!(folder.list().unwrap().is_empty());
    for name in ["", &format!("{longest}!")] {
        assert!(
            folder
                .write(name, &titled(""))
                .unwrap_err()
                .to_string()
                .contains("1 to 72 bytes")
        );
    }
}

#[test]
fn an_empty_slot_is_an_error_with_the_nearest_name() {
    let root = tempfile::tempdir().unwrap();
    let folder = SaveFolder::at(root.path());
    folder.write("autosave", &titled("")).unwrap();
    let error = folder.read("autosvae").unwrap_err().to_string();
    assert!(
        error.ends_with("no save in slot `autosvae`\n  help: did you mean `autosave`?"),
        "{error}"
    );
}

#[test]
fn listing_reads_only_the_metadata_and_a_damaged_slot_hides_no_other() {
    let root = tempfile::tempdir().unwrap();
    let folder = SaveFolder::at(root.path());
    folder.write("cut", &titled("Cave")).unwrap();
    let file = fs::File::options()
        .write(true)
        .open(root.path().join("slot-cut.save"))
        .unwrap();
    file.set_len(70).unwrap();
    fs::write(root.path().join("slot-bad.save"), "?").unwrap();
    let slots = folder.list().unwrap();
    assert!(
        slots[0]
            .metadata()
            .unwrap_err()
            .to_string()
            .ends_with("slot-bad.save: the save is cut short")
    );
    assert_eq!(slots[1].metadata().unwrap()["title"], "Cave");
    assert!(folder.read("cut").is_err());
}

#[test]
fn a_games_name_is_one_folder() {
    let [plain, odd] = ["My game", "../x/.."].map(|name| SaveFolder::of_game(name).unwrap());
    assert_eq!(plain.path().file_name().unwrap(), "My+game");
    assert_eq!(odd.path().parent(), plain.path().parent());
}

#[test]
fn a_profile_keeps_its_values_and_those_that_another_wrote() {
    let root = tempfile::tempdir().unwrap();
    let folder = SaveFolder::at(root.path().join("game"));
    let (mut first, mut second) = (folder.profile().unwrap(), folder.profile().unwrap());
    let keys = BTreeMap::from([((1u8, 2u8), "jump".to_owned())]);
    first.set("volume", &0.3f32).unwrap();
    first.set("gone", &true).unwrap();
    second.set("$keys", &keys).unwrap();
    first.remove("gone").unwrap();

    let profile = folder.profile().unwrap();
    assert_eq!(profile.get("volume").unwrap(), Some(0.3f32));
    assert_eq!(profile.get("$keys").unwrap(), Some(keys));
    assert_eq!(profile.get::<bool>("gone").unwrap(), None);
    assert!(
        profile
            .get::<String>("volume")
            .unwrap_err()
            .to_string()
            .contains("profile.json: `volume`: invalid type")
    );
}

#[test]
fn a_damaged_profile_is_reported_and_never_written_over() {
    let root = tempfile::tempdir().unwrap();
    let (folder, file) = (
        SaveFolder::at(root.path()),
        root.path().join("profile.json"),
    );
    let mut profile = folder.profile().unwrap();
    let cut = r#"{"quadrille_profile": 1, "values": {"unlocked": 9"#;
    fs::write(&file, cut).unwrap();
    assert!(
        folder
            .profile()
            .unwrap_err()
            .to_string()
            .contains("profile.json:1:36: ")
    );
    assert!(profile.set("volume", &1).is_err());
    assert_eq!(fs::read_to_string(file).unwrap(), cut);
}

#[test]
fn profiles_that_are_written_at_once_keep_every_change_and_removal() {
    let root = tempfile::tempdir().unwrap();
    let folder = SaveFolder::at(root.path().join("game"));
    let key = |writer, number| format!("{writer}-{number}");
    std::thread::scope(|scope| {
        for writer in 0..3 {
            let mut profile = folder.profile().unwrap();
            scope.spawn(move || {
                (0..20).for_each(|number| profile.set(&key(writer, number), &true).unwrap());
                (0..10).for_each(|number| profile.remove(&key(writer, number)).unwrap());
            });
        }
    });
    let profile = folder.profile().unwrap();
    for (writer, number) in (0..60).map(|place| (place / 20, place % 20)) {
        let value = profile.get(&key(writer, number)).unwrap();
        assert_eq!(value, (number >= 10).then_some(true), "{writer}-{number}");
    }
}

#[test]
fn a_write_clears_the_temporary_files_of_every_slot_and_of_the_profile() {
    let root = tempfile::tempdir().unwrap();
    let left = [".slot-b.save.x7Kq2B", ".profile.json.qwerty"].map(|it| root.path().join(it));
    let kept = [".slot-b.save.backup", ".notes.txt.x7Kq2B"].map(|it| root.path().join(it));
    for file in left.iter().chain(&kept) {
        fs::write(file, "half").unwrap();
    }
    SaveFolder::at(root.path()).write("a", &titled("")).unwrap();
    assert_eq!(
        [left, kept].map(|files| files.map(|it| it.exists())),
        [[false; 2], [true; 2]]
    );
}
