//! Prefabs that only the save has, since no file of the release gives them.

use quadrille::files::Level;

use super::releases::*;
use super::*;

const PREFABS: &str = r#"{ "prefabs": {
    "clerk": { "wallet<u32>": { "pounds": 3, "lint": 1 } },
    "manager": { "is": "clerk", "wallet<u32>": { "lint": 0 }, "harm": 2,
                 "children": [{ "name": "boy", "is": "clerk", "wallet<u32>": { "pounds": 1 } }] },
    "shop": { "till<u32>": { "drawers": [{ "pounds": 2 }], "owner": "./keeper", "image": "till.png", "number": 7 },
              "children": [{ "name": "keeper" }] }
} }"#;

/// A game whose `Start` parses the prefabs, so that a load never sees their text.
fn release(is_new: bool, prefabs: &'static str) -> Game {
    let start = move |world: &mut World| {
        let level = Level::parse("prefabs", prefabs)?.in_folder("town");
        level.spawn(world).map(drop)
    };
    let app = with_types(Folder::with(&[]).app(), is_new);
    app.systems(Start, start).start().unwrap()
}

#[test]
fn types_are_renamed_and_migrated_in_them_once() -> Result {
    let mut save = of_old_release(&release(false, PREFABS).save()?)?;
    for _ in 0..2 {
        let mut game = release(true, "[]");
        assert_eq!(logged(|| game.load(&save).unwrap()).1, "");
        save = game.save()?;
        let world = game.world_mut();
        let [clerk, manager, shop] =
            ["clerk", "manager", "shop"].map(|name| world.spawn_prefab(name, ()).unwrap());
        let boy = world.tree().lookup_from(manager, "boy").unwrap();
        let pence = |entity| world.get::<new::Purse<u32>>(entity).unwrap().pence;
        assert_eq!([clerk, manager, boy].map(pence), [300, 300, 100]);
        assert_eq!(world.get(manager), Some(&Harm(2)));
        let till = world.get::<new::Till<u32>>(shop).unwrap();
        assert_eq!((till.drawers[0].pence, till.serial), (200, 7));
        assert_eq!(till.owner, world.tree().lookup_from(shop, "keeper"));
        assert_eq!(till.image, Some(AssetPath::new("town/till.png")));
    }
    Ok(())
}

#[test]
fn an_unchanged_release_leaves_them_as_they_are() -> Result {
    let mut game = release(false, PREFABS);
    let (checksum, save) = (game.checksum()?, of_old_release(&game.save()?)?);
    game.load(&save)?;
    assert_eq!(game.checksum()?, checksum);
    Ok(())
}

#[test]
fn a_field_or_a_type_that_is_gone_is_named_and_the_rest_spawns() -> Result {
    let prefabs = r#"{ "prefabs": { "bat": { "harm": 4, "vigor": { "now": 1, "max": 2 } } } }"#;
    let mut tree = release(false, prefabs).save()?.to_value()?;
    let resources = tree.field_mut("resources").unwrap();
    let text = r#"{"fangs":2,"harm":4,"vigor":{"now":1,"max":2,"regrowth":3}}"#;
    let saved = resources.field_mut("quadrille:prefabs").unwrap();
    saved.set_field("bat", quadrille::ecs::value::to_value(text)?);

    let mut game = release(true, "[]");
    let log = logged(|| game.load(&Save::from_value(&tree).unwrap()).unwrap()).1;
    assert!(log.contains("`fangs` in the saved prefab `bat`"), "{log}");
    assert!(log.contains("no field `regrowth`"), "{log}");
    let bat = game.world_mut().spawn_prefab("bat", ())?;
    assert_eq!(game.world().get(bat), Some(&Harm(4)));
    assert_eq!(game.world().get(bat), Some(&Vigor { now: 1, max: 2 }));
    Ok(())
}
