//! Saves outlive changes to the game. An old save is made by editing the text of a new one.

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Value, from_value, to_value};

use super::village::*;
use super::{FORMS, edited, text_of, through};
use crate::game::*;

#[component(version = 3, migrate = migrate_purse, renamed_from = "wallet", renamed_from = "pouch")]
#[derive(PartialEq)]
struct Purse {
    #[serde(alias = "coins")]
    pence: u32,
    #[serde(default)]
    locked: bool,
}

/// Version 1 was a bare number of pounds, and version 2 a struct of them.
fn migrate_purse(from: u32, value: &mut Value) -> Result {
    let pounds = if from == 1 {
        Some(value.clone())
    } else {
        value.remove_field("pounds")
    };
    let pounds: u32 = from_value(&pounds.ok_or_else(|| Error::new("no pounds"))?)?;
    value.set_field("pence", to_value(&(pounds * 100))?);
    Ok(())
}

fn double(_: u32, value: &mut Value) -> Result {
    *value = to_value(&(from_value::<u32>(value)? * 2))?;
    Ok(())
}

#[resource(version = 2, migrate = double, renamed_from = "old_tax")]
struct Tax(u32);

#[event(version = 2, migrate = double, renamed_from = "old_toll")]
struct Toll(u32);

#[relation(version = 2, migrate = double, renamed_from = "old_rents")]
struct Rents(u32);

#[state(version = 2, migrate = double, renamed_from = "old_floor")]
struct Floor(u32);

#[component]
struct Crate<T>(T);

const PURSE: &str = r#""purse": {"pence": 7, "locked": true}"#;

fn purse_save() -> (Save, Entity) {
    let mut world = World::new();
    let entity = world.spawn(Purse {
        pence: 7,
        locked: true,
    });
    (world.save().unwrap(), entity)
}

fn old_purse(version: &str, written: &str) -> Result<(Purse, Vec<String>)> {
    let (save, entity) = purse_save();
    let mut world = World::new();
    let warnings = world.load(&edited(
        &save,
        &[(PURSE, written), (r#""purse": 3"#, version)],
    )?)?;
    Ok((world.get::<Purse>(entity).unwrap().clone(), warnings))
}

#[test]
fn old_versions_names_and_fields_are_brought_up_to_date() {
    for (version, written, pence) in [
        ("", r#""wallet": 2"#, 200),
        (r#""pouch": 2"#, r#""pouch": {"pounds": 3}"#, 300),
        (r#""purse": 3"#, r#""purse": {"coins": 4}"#, 4),
    ] {
        assert_eq!(
            old_purse(version, written).unwrap(),
            (
                Purse {
                    pence,
                    locked: false
                },
                vec![]
            )
        );
    }
}

#[test]
fn a_field_that_the_type_has_lost_is_reported() {
    let (_, warnings) =
        old_purse(r#""purse": 3"#, r#""purse": {"pence": 1, "colour": "red"}"#).unwrap();
    assert_eq!(
        warnings,
        ["`purse` has no field `colour`, so its saved value was dropped"]
    );
}

#[test]
fn a_newer_version_and_a_failed_migration_are_refused() {
    let refusal = |version| old_purse(version, PURSE).unwrap_err().to_string();
    let start = "cannot load the save: component `purse`: ";
    assert!(refusal(r#""purse": 4"#).starts_with(&format!(
        "{start}the save has version 4 of it, and this program has version 3"
    )));
    assert_eq!(
        refusal(r#""purse": 2"#),
        format!("{start}entity 0v1: migrating from version 2: no pounds")
    );
}

#[test]
fn every_sort_of_type_is_renamed_and_migrated_with_its_kinds_and_readers() {
    fn collect(tolls: EventReader<Toll>, evicted: Removed<During<Floor>>, mut tax: ResMut<Tax>) {
        tax.0 += tolls
            .iter()
            .map(|toll| toll.0)
            .chain(evicted.iter().map(|(_, floor)| floor.0.0))
            .sum::<u32>();
    }
    let game = |scale: u32| {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        schedule.add_state(Floor(scale)).unwrap();
        schedule.add(collect).unwrap();
        let [a, b, c] = [(); 3].map(|()| world.spawn(During(Floor(scale))));
        world.link(a, Rents(5 * scale), b).unwrap();
        world.insert_resource(Tax(100 * scale));
        world.send(Toll(10 * scale));
        schedule.run(&mut world).unwrap();
        world.send(Toll(20 * scale));
        world.despawn(c).unwrap();
        let floors = world.resource_mut::<States<Floor>>().unwrap();
        floors.push(Floor(3 * scale));
        floors.pop();
        (world, schedule)
    };
    let mut old = game(1).0.save().unwrap().to_value().unwrap();
    old.set_field("versions", Value::Map(vec![]));
    let names = [
        ("tax", "old_tax"),
        ("toll", "old_toll"),
        ("rents", "old_rents"),
        ("floor", "old_floor"),
    ];
    let old = edited(&Save::from_value(&old).unwrap(), &names).unwrap();

    let (mut expected, mut schedule) = game(2);
    let mut world = World::new();
    assert_eq!(world.load(&old).unwrap(), [""; 0]);
    assert_eq!(
        text_of(&world.save().unwrap()),
        text_of(&expected.save().unwrap())
    );
    schedule.run(&mut world).unwrap();
    assert_eq!(world.resource::<Tax>().unwrap().0, 2 * (100 + 10 + 20 + 1));
}

#[test]
fn unknown_data_is_reported_kept_and_written_back_out() {
    let mut village = Village::new(1);
    village.run(26);
    let names = [
        ("life", "zest"),
        ("likes", "zeal"),
        ("chronicle\"", "zine\""),
        ("bite", "zap"),
    ];
    let foreign = edited(&village.world.save().unwrap(), &names).unwrap();

    let mut world = World::new();
    let warnings = world.load(&foreign).unwrap();
    let unknown = Vec::from_iter(
        warnings
            .iter()
            .map(|warning| warning.split(':').next().unwrap()),
    );
    assert_eq!(
        unknown,
        [
            "unknown component `zeal`",
            "unknown component `zest`",
            "unknown resource `zine`",
            "unknown event `zap`"
        ]
    );
    let mut other = World::new();
    other.restore(&world.snapshot());
    for form in FORMS {
        let differences = foreign
            .diff(&through(form, &other.save().unwrap()))
            .unwrap();
        assert!(differences.is_empty(), "{differences:?}");
    }
    other.load(&World::new().save().unwrap()).unwrap();
    assert!(!text_of(&other.save().unwrap()).contains("zest"));
}

#[test]
fn unknown_data_dies_with_its_entity() {
    let (mut world, e) = load(r#"[{"size": 1, "wields": [{"to": "/#1"}]}, {"size": 2}]"#);
    let foreign = edited(
        &world.save().unwrap(),
        &[("\"size\":", "\"zize\":"), ("wields", "zields")],
    )
    .unwrap();
    world.load(&foreign).unwrap();
    world.despawn(e[1]).unwrap();
    let heir = world.spawn(Size(9));
    assert_eq!(heir.to_string(), "1v2");

    let known_again = edited(
        &world.save().unwrap(),
        &[("zize", "size"), ("zields", "wields")],
    )
    .unwrap();
    assert_eq!(
        world.load(&known_again).unwrap(),
        ["some `wields` links were dropped: their targets are not alive"]
    );
    assert_eq!(
        [e[0], heir].map(|e| world.get::<Size>(e).unwrap().0),
        [1, 9]
    );
    assert!(!world.has::<Targets<Wields>>(e[0]));
}

#[test]
fn a_generic_type_that_is_met_only_after_the_load_loses_nothing() {
    let mut world = World::new();
    let old = world.spawn(Crate(1u8));
    let mut unaware = World::new();
    assert_eq!(unaware.load(&world.save().unwrap()).unwrap().len(), 1);
    let new = unaware.spawn(Crate(2u8));
    world.load(&unaware.save().unwrap()).unwrap();
    assert_eq!(
        [old, new].map(|e| world.get::<Crate<u8>>(e).unwrap().0),
        [1, 2]
    );
}

#[test]
fn systems_may_be_added_removed_and_renamed() {
    fn count(mut runs: Local<u32>, mut tax: ResMut<Tax>) {
        *runs += 1;
        tax.0 = tax.0 * 10 + *runs;
    }
    let mut world = World::new();
    world.insert_resource(Tax(0));
    let mut before = Schedule::new();
    before
        .add((count.named("kept"), count.named("removed")))
        .unwrap();
    before.run(&mut world).unwrap();

    let (mut later, mut after) = (World::new(), Schedule::new());
    after
        .add((count.named("added"), count.named("kept")))
        .unwrap();
    later.load(&world.save().unwrap()).unwrap();
    after.run(&mut later).unwrap();
    assert_eq!(later.resource::<Tax>().unwrap().0, 1112);
}
