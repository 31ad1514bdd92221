//! Values in bulk outlive changes to their types. An old save is made by renaming, in its bytes, a
//! type `Was…` to its successor `Now…`.

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Decoder, Value, encode, from_value};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[component]
struct WasGear {
    left: u32,
    right: u32,
}

fn gear_save(successor: &str) -> (Save, Vec<Entity>) {
    let mut world = World::new();
    let gear = |left| WasGear { left, right: 1000 };
    let all = Vec::from_iter(world.spawn_batch((0..300).map(gear)));
    let mut bytes = world.save().unwrap().to_bytes();
    assert!(bytes.len() < world.save_with_tags().unwrap().to_bytes().len());
    while let Some(at) = bytes.windows(8).position(|it| it == b"was_gear") {
        bytes[at..at + 8].copy_from_slice(successor.as_bytes());
    }
    (Save::from_bytes(&bytes).unwrap(), all)
}

/// What the last entity has after a load, and the warnings.
fn last_as<T: quadrille_ecs::Component + Clone>(name: &str) -> (T, Vec<String>) {
    let ((save, all), mut world) = (gear_save(name), World::new());
    let warnings = world.load(&save).unwrap();
    (world.get::<T>(all[299]).unwrap().clone(), warnings)
}

#[test]
fn fields_that_have_changed_places_are_read_by_name() {
    #[component]
    struct NowSwap {
        right: u32,
        left: u32,
    }
    let (gear, warnings) = last_as::<NowSwap>("now_swap");
    assert_eq!((gear.left, gear.right, warnings.len()), (299, 1000, 0));
}

#[test]
fn a_field_may_widen_come_or_go() {
    #[component]
    struct NowWide {
        left: f32,
        #[serde(default)]
        spare: u32,
    }
    let (gear, warnings) = last_as::<NowWide>("now_wide");
    assert_eq!((gear.left, gear.spare), (299.0, 0));
    assert_eq!(
        warnings,
        ["`now_wide` has no field `right`, so its saved value was dropped"]
    );
}

#[test]
fn a_new_version_of_the_same_shape_is_migrated() {
    fn double(_: u32, old: &mut Value) -> Result {
        old.set_field("right", Value::Unsigned(2000));
        Ok(())
    }
    #[component(version = 2, migrate = double)]
    struct NowNext {
        left: u32,
        right: u32,
    }
    let (gear, _) = last_as::<NowNext>("now_next");
    assert_eq!((gear.left, gear.right), (299, 2000));
}

#[test]
fn a_new_version_of_a_type_inside_is_migrated() {
    fn negate(_: u32, old: &mut Value) -> Result {
        *old = Value::Unsigned(u128::from(!from_value::<u32>(old)?));
        Ok(())
    }
    #[data(version = 2, migrate = negate)]
    struct BulkInner(u32);
    #[component]
    struct NowNest {
        left: u32,
        right: BulkInner,
    }
    let (save, all) = gear_save("now_nest");
    let mut tree: Value = Decoder::new(&save.to_bytes()).decode().unwrap();
    let types = tree.field_mut("types").unwrap();
    types.set_field("listed", Value::Seq(Vec::new()));
    let mut world = World::new();
    let save = Save::from_bytes(&encode(&tree).unwrap()).unwrap();
    world.load(&save).unwrap();
    assert_eq!(world.get::<NowNest>(all[299]).unwrap().right.0, !1000);
}

#[test]
fn a_value_that_no_longer_fits_is_named_by_its_entity() {
    #[component]
    struct NowTiny {
        left: u8,
        right: u32,
    }
    let error = World::new().load(&gear_save("now_tiny").0).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot load the save: component `now_tiny`: entity 256v1: invalid value: integer `256`, \
         expected u8 in `left`"
    );
}

#[test]
fn a_hand_written_struct_whose_short_form_has_another_order_is_read_by_name() {
    #[component(manual_serde)]
    #[derive(serde::Serialize)]
    struct NowHand {
        left: u32,
        right: u32,
    }
    struct Either;
    impl<'de> Visitor<'de> for Either {
        type Value = NowHand;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("gear")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<NowHand, A::Error> {
            let (right, left) = (seq.next_element()?.unwrap(), seq.next_element()?.unwrap());
            Ok(NowHand { left, right })
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<NowHand, A::Error> {
            let mut next = || Ok(map.next_entry::<&str, u32>()?.unwrap().1);
            let (left, right) = (next()?, next()?);
            Ok(NowHand { left, right })
        }
    }
    impl<'de> Deserialize<'de> for NowHand {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            input.deserialize_struct("NowHand", &["left", "right"], Either)
        }
    }
    let (gear, _) = last_as::<NowHand>("now_hand");
    assert_eq!((gear.left, gear.right), (299, 1000));
}

#[test]
fn an_untagged_value_may_choose_its_kind_of_number() -> Result {
    #[component]
    #[serde(untagged)]
    enum BulkAmount {
        Whole(u32),
        Part(f32),
    }
    let mut world = World::new();
    let amount = |n| match n {
        100 | 256.. => BulkAmount::Part(0.5),
        _ => BulkAmount::Whole(n),
    };
    world.spawn_batch((0..600).map(amount)).for_each(drop);
    let mut again = World::new();
    again.load(&world.save()?)?;
    assert_eq!(again.checksum(), world.checksum());
    Ok(())
}

#[test]
fn a_column_of_an_unknown_type_is_kept_for_those_who_live() -> Result {
    let ((save, all), mut world) = (gear_save("now_gone"), World::new());
    assert_eq!(world.load(&save)?.len(), 1);
    assert!(save.diff(&world.save()?)?.is_empty());
    world.despawn(all[7])?;
    let differences = save.diff(&world.save()?)?;
    let differences = Vec::from_iter(differences.iter().map(ToString::to_string));
    assert_eq!(differences, ["entity 7v1: only in the first"]);
    Ok(())
}

#[test]
fn a_column_of_an_unknown_type_stays_in_bulk_down_to_one_holder_of_a_page() -> Result {
    #[component]
    struct WasLamp(u32, u32);
    let mut world = World::new();
    let lamps = (0..600).map(|n| WasLamp(n, n / 256 + 1));
    let all = Vec::from_iter(world.spawn_batch(lamps));
    let renamed = |save: Save, old: &[u8], new: &[u8]| {
        let mut bytes = save.to_bytes();
        while let Some(at) = bytes.windows(8).position(|it| it == old) {
            bytes[at..at + 8].copy_from_slice(new);
        }
        Save::from_bytes(&bytes)
    };
    let mut keeper = World::new();
    keeper.load(&renamed(world.save()?, b"was_lamp", b"now_lamp")?)?;
    for &entity in all[257..512].iter().chain([&all[3]]) {
        world.despawn(entity)?;
        keeper.despawn(entity)?;
    }
    // A slot's next owner inherits nothing.
    assert_eq!(world.spawn(()), keeper.spawn(()));
    let saves = [keeper.save()?, keeper.save_with_tags()?];
    let has_bulk = |save: &Save| save.to_bytes().windows(6).any(|it| it == b"shapes");
    assert_eq!(saves.each_ref().map(has_bulk), [true, false]);
    for save in saves {
        let mut again = World::new();
        again.load(&renamed(save, b"now_lamp", b"was_lamp")?)?;
        assert_eq!(again.get::<WasLamp>(all[256]).unwrap().1, 2);
        assert_eq!(again.checksum(), world.checksum());
    }
    Ok(())
}
