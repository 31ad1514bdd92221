//! A level may leave out a type's namespace, and what the engine writes keeps its meaning.

use std::collections::BTreeMap;

use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{from_value, to_value};
use quadrille_level::{KnownNames, Level, Prefabs, SpawnPrefab, dump};

#[component(name = "weather:wind")]
struct Wind(u32);
#[resource(name = "weather:season")]
struct Season(u32);

#[component(name = "weather:drift")]
struct SnowDrift;
#[component(name = "racing:drift")]
struct CarDrift;

#[component]
struct Heat;
#[component(name = "quadrille:heat")]
struct BuiltInHeat;
#[component(name = "weather:heat")]
struct WeatherHeat;

#[component(name = "quadrille:fog")]
struct BuiltInFog;
#[component(name = "weather:fog")]
struct WeatherFog;

fn load(text: &str) -> Result<(World, Vec<Entity>)> {
    let mut world = World::new();
    let spawned = Level::parse("cave.json", text)?.spawn(&mut world)?;
    Ok((world, spawned))
}

/// The full names of the components on the level's first entity.
fn components(text: &str) -> Vec<&'static str> {
    let (world, spawned) = load(text).unwrap();
    let values = world.values_of(spawned[0]).into_iter();
    let mut names = Vec::from_iter(values.map(|(kind, _)| kind.name()));
    names.sort();
    names
}

fn error_of(text: &str) -> String {
    load(text).map(drop).expect_err(text).to_string()
}

#[test]
fn short_name_finds_the_only_type_that_has_it() -> Result {
    let (world, spawned) = load(r#"{"resources": {"season": 2}, "entities": [{"Wind": 3}]}"#)?;
    assert_eq!(world.get::<Wind>(spawned[0]).unwrap().0, 3);
    assert_eq!(world.resource::<Season>()?.0, 2);
    Ok(())
}

#[test]
fn the_games_type_wins_and_then_the_engines() {
    assert_eq!(components(r#"{"heat": true}"#), ["heat"]);
    assert_eq!(components(r#"{"fog": true}"#), ["quadrille:fog"]);
    assert_eq!(components(r#"{"weather:heat": true}"#), ["weather:heat"]);
}

#[test]
fn short_name_of_two_plugins_is_refused_with_both_full_names() {
    assert_eq!(
        error_of(r#"{"wind": 1, "drift": true}"#),
        "cave.json:1:13: ambiguous component `drift` on `/#0`\n  \
         help: write `racing:drift` or `weather:drift`"
    );
    let names = KnownNames::of(&World::new());
    assert_eq!(names.component("Drift"), Some("drift"));
    assert_eq!(names.component("Wind"), Some("weather:wind"));
}

#[test]
fn wrong_names_are_refused() {
    assert!(error_of(r#"{"wnid": 1}"#).ends_with("did you mean `wind`?"));
    assert!(error_of(r#"{"racing:wind": 1}"#).contains("unknown component `racing:wind`"));
    assert!(error_of(r#"{"wind": 1, "weather:wind": 2}"#).contains("duplicate component"));
}

#[test]
fn dump_reads_back_as_the_same_types() -> Result {
    let text = r#"{"resources": {"season": 2}, "entities": [{"wind": 1, "racing:drift": true,
        "heat": true, "quadrille:heat": true, "weather:heat": true, "fog": true, "weather:fog": true}]}"#;
    let dumped = dump(&load(text)?.0)?;
    assert!(dumped.contains(r#""weather:wind": 1"#), "{dumped}");
    assert!(dumped.contains(r#""weather:season": 2"#), "{dumped}");
    assert_eq!(components(&dumped), components(text));
    Ok(())
}

#[test]
fn stored_prefab_names_a_plugins_type_in_full() -> Result {
    let text = r#"{"prefabs": {"gale": {"wind": 9, "fog": true, "children": [{"wind": null}]}}}"#;
    let (mut world, _) = load(text)?;
    assert_eq!(
        Prefabs::of(&world).text("gale"),
        Some(r#"{"weather:wind":9,"fog":true,"children":[{"weather:wind":null}]}"#)
    );
    let gale = world.spawn_prefab("gale", ())?;
    assert_eq!(world.get::<Wind>(gale).unwrap().0, 9);
    Ok(())
}

#[test]
fn saved_prefab_of_a_removed_type_does_not_get_a_new_plugins() -> Result {
    // As a release saved it that had its own `wind` and `drift`, and no plug-ins.
    let saved = BTreeMap::from([("gale", r#"{"wind":9,"drift":true,"heat":true}"#)]);
    let mut world = World::new();
    world.insert_resource(from_value::<Prefabs>(&to_value(&saved)?)?);
    let gale = world.spawn_prefab("gale", ())?;
    assert!(world.get::<Heat>(gale).is_some());
    assert_eq!(world.values_of(gale).len(), 1);
    Ok(())
}
